import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import mdsref
from mdscheck.cases import families
from mdsref import bounds
from mdsref.numbers import context, fraction, fractions


def enclosure(D, count=None):
    return bounds.enclose(bounds.gram(D), count, bounds.GRAM_ERROR * bounds.norm(D * D))


def unit(D):
    return math.sqrt(len(D)) * bounds.EPS * bounds.norm(D * D)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(2, 14), st.integers(0, 999), st.integers(0, 17), st.booleans())
def test_the_radius_holds_against_fifty_digits(n, seed, depth, planar):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, 2)) * [1, 10.0**-depth]
    noise = np.triu(rng.random((n, n)), 1) * 10.0**-depth
    D = cdist(X, X) if planar else 1 - np.eye(n) + noise + noise.T
    found = enclosure(D)
    errors = [
        abs(fraction(true) - Fraction(value))
        for true, value in zip(mdsref.spectrum(D).values, found.values, strict=True)
    ]
    assert max(errors) <= found.radius <= 8 * unit(D)


def test_the_product_is_as_accurate_as_it_says():
    rng = np.random.default_rng(0)
    A, X = (
        rng.standard_normal((30, 300)) * 10.0 ** rng.integers(-8, 1, (30, 300)),
        rng.standard_normal((300, 3)),
    )
    result, bound = bounds.product(A, X)
    error = np.array(fractions(result) - fractions(A) @ fractions(X), dtype=float)
    assert bounds.norm(error) <= bound < 2 * bounds.EPS * bounds.norm(result)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("kind", ["cycle", "simplex", "plane", "ratings", "tree", "star"])
def test_leading_eigenvalues_agree_with_all_of_them(kind, count):
    n = 640
    X = families.cloud(n, (2, 1), 0)
    extra = {"ratings": (9, 0), "tree": (0,)}.get(kind, ())
    D = cdist(X, X) if kind == "plane" else families.TABLES[kind](n, *extra)
    D = np.ldexp(D, -bounds.exponent(D))
    some, every = enclosure(D, count), enclosure(D)
    m = len(some.values)
    assert m >= count
    assert some.radius < 16 * unit(D)
    assert abs(some.values - every.values[:m]).max() <= some.radius + every.radius
    assert (every.values[m:] <= some.ceiling + every.radius).all()
    assert every.values[-1] >= some.floor - every.radius
    assert m < n or kind == "star"


@pytest.mark.parametrize("columns", [[0, 1], [0, 2], [3, 4], [-1, -2]])
def test_a_misleading_guess_changes_no_eigenvalue(columns):
    B = bounds.gram(families.tree(640, 0) / 16)
    every = bounds.enclose(B)
    some = bounds.enclose(B, 2, guess=every.vectors[:, columns])
    assert abs(some.values[:2] - every.values[:2]).max() <= some.radius + every.radius


def test_a_missed_eigenvalue_is_never_certified():
    B = bounds.gram(families.cycle(50) / 16)
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(B))
    size = bounds.norm(B)
    assert bounds._all_below(B, values[:2], vectors[:, :2], 0.99 * values[1], size)
    assert not bounds._all_below(B, values[[0, 2]], vectors[:, [0, 2]], 0.99 * values[2], size)
    assert not bounds._all_below(B, values[:1], vectors[:, :1], (1 - 1e-13) * values[0], size)


@pytest.mark.parametrize("shift", [-1070, -540, 540])
def test_a_matrix_far_from_1_is_enclosed(shift):
    found, ctx = bounds.enclose(np.ldexp([[2.0, 1], [1, 3]], shift)), context(50)
    true = ctx.ldexp((5 + ctx.sqrt(5)) / 2, shift)
    assert 0 < abs(true - found.values[0]) <= found.radius < true / 10
