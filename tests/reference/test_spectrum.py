"""The proven spectrum against mpmath's own solver, and against closed forms at sizes beyond its reach."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import accumulate

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdsref
from mdsref import eigen
from mdsref.limbs import Fixed
from mdsref.numbers import context, fraction, fractions, precise

TEN = Fraction(10)


def rotated(values, rng):
    """A rational matrix with exactly these eigenvalues: their diagonal, reflected twice."""
    n = len(values)
    B = np.diag(fractions(values))
    for _ in range(2):
        v = np.array([rng.randint(-9, 9) or 1 for _ in range(n)], dtype=object)
        H = np.eye(n, dtype=object) - np.outer(v, v) * Fraction(2, v @ v)
        B = H @ B @ H
    return B


def symmetric(n, entry):
    upper = np.triu(np.array([[entry() for _ in range(n)] for _ in range(n)], dtype=object), 1)
    return upper + upper.T


def cloud(n, rng, spreads):
    points = np.array([[rng.gauss(0, spread) for spread in spreads] for _ in range(n)])
    return np.linalg.norm(points[:, None] - points, axis=2)


def exact_ties(n, rng):
    return rotated([rng.randint(-1, 2) for _ in range(n)], rng)


def near_ties(n, rng):
    return rotated([rng.choice([-1, 0, 1]) + TEN ** -rng.randint(0, 70) for _ in range(n)], rng)


def nested_clusters(n, rng):
    step = rng.randint(1, 20)
    return rotated([sum(rng.randint(0, 1) * TEN ** (-step * j) for j in range(6)) for _ in range(n)], rng)


def chain_of_small_gaps(n, rng):
    gap = Fraction(2) ** -rng.choice([21, 22, 23, 52, rng.randint(1, 220)])
    return rotated([-1, *accumulate(gap * Fraction(rng.uniform(0.5, 2)) for _ in range(n - 1))], rng)


def graded(n, rng):
    step = rng.randint(1, 40)
    return rotated([rng.choice([-1, 1]) * Fraction(2) ** (-step * i) for i in range(n)], rng)


def nearly_diagonal(n, rng):
    coupling = symmetric(n, lambda: rng.randint(-1, 1) * TEN ** -rng.randint(5, 65))
    return coupling + np.diag([rng.randint(0, 2) for _ in range(n)])


def generic(n, rng):
    return symmetric(n, rng.random)


def rounded_euclidean(n, rng):
    return cloud(n, rng, [10.0 ** -rng.randint(0, 9) for _ in range(rng.randint(1, 3))])


def rounded_polygon(n, rng):
    return rng.uniform(1, 2) * np.sin(np.pi * cycle(n) / n)


def near_simplex(n, rng):
    return symmetric(n, lambda: 1 + rng.randint(0, 1) * TEN ** -rng.randint(1, 70))


def duplicates(n, rng):
    index = [rng.randrange(n // 2 + 1) for _ in range(n)]
    return rng.choice([generic, rounded_euclidean])(n, rng)[np.ix_(index, index)]


def sixty_decades(n, rng):
    return symmetric(n, lambda: 10.0 ** rng.uniform(-30, 30))


def extreme_scale(n, rng):
    return rng.choice([generic, rounded_euclidean])(n, rng) * 2.0 ** rng.choice([-600, 600])


MATRICES = [exact_ties, near_ties, nested_clusters, chain_of_small_gaps, graded, nearly_diagonal]
TABLES = [generic, rounded_euclidean, rounded_polygon, near_simplex, duplicates, sixty_decades, extreme_scale]


def cycle(n):
    steps = np.abs(np.arange(n)[:, None] - np.arange(n))
    return np.minimum(steps, n - steps)


def exact_gram(D):
    H = np.eye(len(D), dtype=object) - Fraction(1, len(D))
    return -H @ fractions(D) ** 2 @ H / 2


def assert_encloses(spectrum, expected, digits=50):
    """Each value is within the radius of its expected one, and the radius is as small as promised."""
    expected = sorted(map(fraction, expected), reverse=True)
    values, radius = fractions(spectrum.values), fraction(spectrum.radius)
    assert list(values) == sorted(values, reverse=True)
    assert max(abs(values - expected)) <= radius <= max(map(abs, expected)) / 10**digits


def assert_decomposes(spectrum, B, digits=50):
    finer = digits + 50
    ctx = context(finer)
    B, Q, values = (precise(M, finer) for M in (B, spectrum.vectors, spectrum.values))
    assert_encloses(spectrum, ctx.eigsy(ctx.matrix(B.tolist()), eigvals_only=True), digits)
    assert max(ctx.norm(list(column)) for column in (B @ Q - Q * values).T) <= spectrum.radius
    assert abs(Q.T @ Q - np.eye(len(B))).max() <= ctx.mpf(10) ** -digits


def check_family(family, n, seed, digits):
    M = family(n, random.Random(seed))
    if family in TABLES:
        assert_decomposes(mdsref.spectrum(M, digits), exact_gram(M), digits)
    else:
        assert_decomposes(mdsref.symmetric_spectrum(M, digits), M, digits)


@pytest.mark.parametrize("family", MATRICES + TABLES)
@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(n=st.integers(2, 10), seed=st.integers(0, 2**32), digits=st.sampled_from([50, 50, 1, 15, 53, 120]))
def test_agrees_with_eigsy(family, n, seed, digits):
    check_family(family, n, seed, digits)


def test_precision_beyond_the_range_of_doubles():
    check_family(near_ties, 6, seed=1, digits=700)


@pytest.mark.parametrize("n", [129, 200])
def test_cycle(n):
    """B is circulant: λⱼ = −½ Σₘ dₘ² cos(2πjm/n) for j ≠ 0."""
    ctx, D = context(80), cycle(n)
    cosines = [ctx.cospi(ctx.mpf(2 * m) / n) for m in range(n)]
    squares = (D[0] ** 2).tolist()
    expected = [-ctx.fdot(squares, [cosines[j * m % n] for m in range(n)]) / 2 for j in range(1, n)]
    assert_encloses(mdsref.spectrum(D), [0, *expected])


def test_simplex():
    assert_encloses(mdsref.spectrum(3 * (1 - np.eye(160))), [0] + [Fraction(9, 2)] * 159)


def test_hypercube():
    """Hamming distances on the d-cube have d eigenvalues nd/4 and d(d − 1)/2 eigenvalues −n/4."""
    d, n = 8, 256
    D = np.bitwise_count(np.arange(n)[:, None] ^ np.arange(n))
    nonzero = [n * d // 4] * d + [-n // 4] * math.comb(d, 2)
    assert_encloses(mdsref.spectrum(D), nonzero + [0] * (n - len(nonzero)))


def test_coincident_points_have_an_exact_spectrum():
    spectrum = mdsref.spectrum(np.zeros((3, 3)))
    assert (spectrum.values, spectrum.radius, spectrum.vectors) == ((0, 0, 0), 0, mpmath.eye(3))
    assert spectrum.embedding(2) == mpmath.zeros(3, 2)
    assert spectrum.strain(1) == (0, 0, 0)
    assert spectrum.mardia(1) is None


def test_matrix_of_one_entry():
    assert_encloses(mdsref.symmetric_spectrum([["-0.1"]]), [Fraction(-1, 10)])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda values, X: (values + Fixed(np.ones((1, 1, 5)), 7), X),
        lambda values, X: (values[:, ::-1], X),
        lambda values, X: (values[:, [0, 0, 2, 3, 4]], X[:, [0, 0, 2, 3, 4]]),
    ],
    ids=["values off by 2^-140", "values misplaced", "eigenpair repeated"],
)
def test_a_faulty_solver_cannot_get_past_the_proof(monkeypatch, spoil):
    diagonalise = eigen.diagonalise
    monkeypatch.setattr(eigen, "diagonalise", lambda A, places: spoil(*diagonalise(A, places)))
    with pytest.raises(ArithmeticError, match="could not prove 50 digits"):
        mdsref.spectrum(generic(5, random.Random(0)))


def test_threads_at_different_precisions_do_not_interfere():
    D = rounded_euclidean(8, random.Random(0))

    def solve(digits):
        Y = mdsref.embedding(D, 2, digits)
        return Y.tolist(), mdsref.procrustes(Y, Y[:, ::-1], digits).rotation.tolist()

    precisions = [10, 50, 90] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, precisions)) == list(map(solve, precisions))
