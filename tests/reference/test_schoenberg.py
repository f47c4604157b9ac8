"""The exact decision whether a table is Euclidean."""

from fractions import Fraction

import flint
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdsref
from mdsref.numbers import fractions


def cycle(n):
    steps = np.abs(np.arange(n)[:, None] - np.arange(n))
    return np.minimum(steps, n - steps)


def triangle(longest):
    return [[0, 1, longest], [1, 0, 2], [longest, 2, 0]]


def assert_is_witness(x, D):
    """xᵀBx = −½(Hx)ᵀE(Hx)."""
    assert len(x) == len(D) > 0
    assert all(type(entry) is int for entry in x)
    centred = fractions(x) - Fraction(sum(x), len(x))
    assert centred @ fractions(D) ** 2 @ centred > 0


@pytest.mark.parametrize(
    ("D", "expected"),
    [
        (triangle(3), (True, 1, None)),
        (np.zeros((3, 3)), (True, 0, None)),
        (1 - np.eye(120), (True, 119, None)),
        (cycle(4), (False, 3, (1, -1, 1, -1))),
        ([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, 2], [1, 2, 2, 0]], (False, 3, (1, 0, 0, 0))),
    ],
    ids=["collinear", "coincident", "simplex", "four-cycle", "star"],
)
def test_examples(D, expected):
    assert mdsref.euclidean(D) == expected


@pytest.mark.parametrize("depth", [10, 60, 400])
def test_the_least_departure_from_a_line_is_decided(depth):
    tiny = Fraction(1, 10**depth)
    assert mdsref.euclidean(triangle(3 - tiny)) == (True, 2, None)
    verdict = mdsref.euclidean(triangle(3 + tiny))
    assert verdict[:2] == (False, 2)
    assert_is_witness(verdict.witness, triangle(3 + tiny))


def test_a_long_cycle_has_the_witness_of_a_square():
    assert mdsref.euclidean(cycle(200)) == (False, 199, tuple(np.kron([1, -1, 1, -1], [1] + [0] * 49)))


def test_rounded_planar_distances_have_a_sparse_witness():
    points = np.random.default_rng(0).normal(size=(60, 2))
    D = np.linalg.norm(points[:, None] - points, axis=2)
    verdict = mdsref.euclidean(D)
    assert verdict[:2] == (False, 59)
    assert_is_witness(verdict.witness, D)
    assert np.count_nonzero(verdict.witness) <= 10


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(2, 7), st.integers(0, 6), st.integers(0, 2**32))
def test_agrees_with_the_characteristic_polynomial(n, least, seed):
    """B is positive semidefinite exactly when det(tI + B) has no negative coefficient."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(least, least + 3, (n, n)), 1)
    index = rng.integers(n, size=n + 1)
    D = (upper + upper.T)[np.ix_(index, index)]
    H = (n + 1) * np.eye(n + 1, dtype=int) - 1
    minus_B = flint.fmpz_mat((H @ D**2 @ H).tolist())
    verdict = mdsref.euclidean(D)
    assert verdict.rank == minus_B.rank()
    assert verdict.euclidean == (min(minus_B.charpoly().coeffs()) >= 0) == (verdict.witness is None)
    if verdict.witness:
        assert_is_witness(verdict.witness, D)
