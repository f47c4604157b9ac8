"""The documented examples of classical MDS, PCA and Procrustes alignment, to 45 digits."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdsref
from mdsref.numbers import context, precise

ctx = context(60)
ROOT2, ROOT3 = ctx.sqrt(2), ctx.sqrt(3)
seeded = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def circulant(row):
    return np.array([np.roll(np.array(row, dtype=object), i) for i in range(len(row))])


COLLINEAR = [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
CROSS = [[2, 0], [-2, 0], [0, 1], [0, -1]]
SQUARE = circulant([0, 1, ROOT2, 1])
C4 = circulant([0, 1, 2, 1])
STAR = [[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]]


def assert_close(actual, expected, scale=1):
    actual, expected = precise(actual, 60), precise(expected, 60)
    assert actual.shape == expected.shape
    assert np.max(abs(actual - expected)) <= scale * ctx.mpf("1e-45")


def assert_close_up_to_signs(actual, expected):
    actual, expected = precise(actual, 60), precise(expected, 60)
    assert_close(actual * np.where((actual * expected).sum(axis=0) < 0, -1, 1), expected)


def test_collinear():
    x = np.array([[-4], [-1], [5]]) * Fraction(1, 3)
    assert_close(mdsref.gram(COLLINEAR), x @ x.T)
    assert_close(mdsref.spectrum(COLLINEAR).values, [Fraction(14, 3), 0, 0])
    assert_close_up_to_signs(mdsref.embedding(COLLINEAR, 1), x)


def test_two_points():
    D = [[0, 4], [4, 0]]
    assert_close(mdsref.gram(D), [[4, -4], [-4, 4]])
    assert_close(mdsref.spectrum(D).values, [8, 0])
    assert_close_up_to_signs(mdsref.embedding(D, 1), [[-2], [2]])
    assert_close_up_to_signs(mdsref.embedding([[0, 1], [1, 0]], 3), [[0.5, 0, 0], [-0.5, 0, 0]])


def test_cross():
    spectrum = mdsref.spectrum(mdsref.distances(CROSS))
    assert_close(spectrum.values, [8, 2, 0, 0])
    assert_close_up_to_signs(spectrum.embedding(2), CROSS)
    scores, variances = mdsref.pca(CROSS, 2)
    assert_close_up_to_signs(scores, CROSS)
    assert_close(variances, [Fraction(8, 3), Fraction(2, 3)])


@pytest.mark.parametrize("side", [1, 2.0**-19, 2.0**-20, 2.0**-21])
def test_square(side):
    D = SQUARE * side
    corners = side * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    assert_close(mdsref.spectrum(D).values, [side**2, side**2, 0, 0], side**2)
    assert_close(mdsref.distances(mdsref.embedding(D, 2)), D, side)
    assert_close(mdsref.distances(mdsref.pca(corners, 2).scores), D, side)


def test_coplanar():
    D = mdsref.distances([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0.5, 0.5, 0]])
    assert_close(mdsref.distances(mdsref.embedding(D, 2)), D)


@pytest.mark.parametrize("k", [2, 3])
def test_four_cycle(k):
    Y = mdsref.embedding(C4, k)
    assert_close(mdsref.gram(C4), circulant([3, 1, -5, 1]) / 4)
    assert_close(mdsref.spectrum(C4).values, [2, 2, 0, -1])
    assert_close(mdsref.distances(Y), circulant([0, ROOT2, 2, ROOT2]))
    assert_close(mdsref.strain(C4, k), [0, 1, 1])
    assert_close(mdsref.mardia(C4, k), Fraction(4, 5))
    assert_close(mdsref.distance_errors(C4, Y)[:2], [2 * (ROOT2 - 1) / 3, ROOT2 - 1])


@pytest.mark.parametrize("k", [2, 3])
def test_star(k):
    Y = mdsref.embedding(STAR, k)
    assert_close(mdsref.gram(STAR)[0, 0], Fraction(-3, 16))
    assert_close(mdsref.spectrum(STAR).values, [2, 2, 0, -0.25])
    assert_close(mdsref.distances(Y), [[2 / ROOT3 if d == 1 else d for d in row] for row in STAR])
    assert_close(mdsref.mardia(STAR, k), Fraction(16, 17))
    assert_close(mdsref.distance_errors(STAR, Y).mean, (2 / ROOT3 - 1) / 2)


def test_six_cycle():
    spectrum = mdsref.spectrum(circulant([0, 1, 2, 3, 2, 1]))
    assert_close(spectrum.values, [6, 6, 1.5, 0, -2, -2])
    assert spectrum.embedding(5)[:, 3:] == mpmath.zeros(6, 2)


def test_smiths_ten_points():
    x = ["2.5", "0.5", "2.2", "1.9", "3.1", "2.3", "2", "1", "1.5", "1.1"]
    y = ["2.4", "0.7", "2.9", "2.2", "3.0", "2.7", "1.6", "1.1", "1.6", "0.9"]
    points = list(zip(x, y, strict=True))
    scores, variances = mdsref.pca(points, 2)
    assert (mpmath.nstr(variances[0], 9), mpmath.nstr(variances[1], 6)) == ("1.28402771", "0.0490834")
    assert_close_up_to_signs(scores, mdsref.embedding(mdsref.distances(points), 2))


def test_truncation():
    signs = np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]])
    spectrum = mdsref.symmetric_spectrum(signs @ np.diag([0, 5, -1, 2]) @ signs / 4)
    assert_close(spectrum.values, [5, 2, 0, -1])
    assert_close(spectrum.strain(1), [4, 1, 5])
    assert_close(ctx.norm(list(spectrum.embedding(1))), ctx.sqrt(5))


def test_far_from_euclidean():
    assert_close(mdsref.symmetric_spectrum(np.diag([40, 40, 0, -25])).mardia(2), Fraction(80, 105))


def test_distance_errors_name_the_first_worst_pair():
    assert mdsref.distance_errors(COLLINEAR, [[0], [1], [6]]) == (2, 3, (0, 2))
    assert mdsref.distance_errors(np.zeros((2, 2)), np.ones((2, 1))) == (0, 0, (0, 1))


def test_a_tiny_distance_error_keeps_its_digits():
    errors = mdsref.distance_errors([[0, 1], [1, 0]], [[0], [1 + Fraction(1, 10**100)]])
    assert_close(errors.largest, "1e-100", 1e-100)


@st.composite
def point_sets(draw, count):
    """Sets of small integer points, of one shape, often with ties and of low rank."""
    n, features = draw(st.integers(2, 6)), draw(st.integers(1, 6))
    flat = draw(st.lists(st.integers(-2, 2), min_size=count * n * features, max_size=count * n * features))
    return np.reshape(flat, (count, n, features))


@seeded
@given(point_sets(1))
def test_pca_keeps_the_distances_and_orders_the_variances(sets):
    (X,) = sets
    n, features = X.shape
    scores, variances = mdsref.pca(X.astype(object) + 10**40, features + 1)
    Y = precise(scores, 60)
    assert_close(mdsref.distances(scores), mdsref.distances(X))
    assert_close(Y.T @ Y / (n - 1), np.diag([*variances, 0]))
    assert list(variances) == sorted(variances, reverse=True)


@seeded
@given(point_sets(2))
def test_procrustes_is_optimal(sets):
    """An orthogonal R is optimal exactly when (BR)ᵀA is symmetric and positive semidefinite."""
    A, B = sets
    rotation, residual = mdsref.procrustes(A, B)
    R = precise(rotation, 60)
    M = (B @ R).T @ A
    assert_close(R.T @ R, np.eye(len(R)))
    assert_close(M, M.T)
    assert mdsref.symmetric_spectrum(M + M.T).values[-1] > -1e-45
    assert_close(residual, ctx.norm(list((A - B @ R).flat)))


def test_procrustes_recovers_a_reflection_of_a_thin_cloud():
    R = np.array([[3, 4], [4, -3]]) * Fraction(1, 5)
    B = np.array([[1, 1], [2, 2 + Fraction(1, 10**25)], [5, 5]])
    rotation, residual = mdsref.procrustes(B @ R, B)
    assert_close(rotation, R)
    assert_close(residual, 0)
