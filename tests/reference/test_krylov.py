"""The bound for large tables, against spectra that are known exactly."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import hadamard

from mdscheck.cases import families
from mdsref.bounds import EPS, gram, norm
from mdsref.implicit import ImplicitGram
from mdsref.krylov import Measures, Operator, Search
from mdsref.numbers import fractions

N = 1024
VECTORS = hadamard(N) / 32
NO_GUESS = np.empty((N, 0))


def operator(B):
    size = norm(B) * (1 + N * N * EPS)
    measures = Measures(size, float(B.trace()), len(B) * EPS * size)
    return Operator(len(B), lambda X: B @ X, lambda j: B[:, j], lambda: measures)


def with_spectrum(leading, rest=0):
    """Whole eigenvalues on Hadamard's vectors give a matrix that doubles hold exactly."""
    values = np.zeros(N) + rest
    values[: len(leading)] = leading
    return (VECTORS * values) @ VECTORS.T, np.sort(values)[::-1]


def assert_encloses(found, values, count):
    m = len(found.values)
    assert m >= count
    assert abs(found.values - values[:m]).max() <= found.radius < 1e-9 * abs(values).max()
    assert found.following - found.radius <= values[m] <= found.ceiling < values[m - 1]
    assert found.floor <= values[-1]


SPECTRA = {
    "distinct": [900, 500, 300, 100, 50],
    "a tie at the cut": [900, 500, 300, 300, 300, 100],
    "a near tie at the cut": [2**30, 2**29, 2**28 + 1, 2**28, 2**20],
    "larger negative ones": [900, 500, 300, 100, -5000, -2000],
    "a long tail": 200000 // np.arange(1, 400) ** 2,
}


@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.parametrize("columns", [[], [0, 1, 2], [0, 1, 3], [1, 2, 3], [4, 5, 6], [0, 0, 0], [1020, 1021, 1022]])
def test_no_guess_misleads(name, columns):
    B, values = with_spectrum(SPECTRA[name])
    assert_encloses(Search(operator(B), 3, VECTORS[:, columns]).leading(), values, 3)


@pytest.mark.parametrize("name", SPECTRA)
def test_a_search_goes_on_to_other_counts(name):
    B, values = with_spectrum(SPECTRA[name])
    search = Search(operator(B), 2, VECTORS[:, [0, 3]])
    for count in (2, 4, 1):
        assert not search.steps or search.turn_to(count)
        assert_encloses(search.leading(), values, count)
    assert not search.turn_to(N // 8)


def test_a_level_under_the_rest_costs_nothing():
    B, values = with_spectrum([900, 500, 300], rest=250)
    search = Search(operator(B), 3, VECTORS[:, :3])
    assert_encloses(search.leading(), values, 3)
    assert search.steps == 1


@pytest.mark.parametrize("hidden", [901, 500, 301, 300, 299])
def test_an_eigenvalue_that_no_step_can_reach_is_not_missed(hidden):
    """Its vector is on one object alone, where the guess and all other columns are zero."""
    B = np.pad(with_spectrum([900, 500, 300, 100])[0], (0, 1))
    B[N, N] = hidden
    blind = Operator(**vars(operator(B)) | {"column": lambda j: B[:, j % N]})
    found = Search(blind, 3, np.pad(VECTORS[:, :3], ((0, 1), (0, 0)))).leading()
    assert found or hidden >= 300
    if found:
        assert_encloses(found, np.sort([900, 500, 300, 100, hidden, 0])[::-1], 3)


def test_a_tie_wider_than_a_block_is_never_cut_short():
    B, values = with_spectrum([900, 500] + [300] * 40)
    if found := Search(operator(B), 3, VECTORS[:, :3]).leading():
        assert len(found.values) == 42
        assert_encloses(found, values, 3)
    else:
        assert Search(operator(B), 2, VECTORS[:, :2]).leading().ceiling >= 300


def test_a_flat_spectrum_is_given_up_soon():
    B, _ = with_spectrum(np.random.default_rng(0).integers(-1000, 1000, N))
    search = Search(operator(B), 3, NO_GUESS)
    assert search.leading() is None
    assert search.steps <= 4


def test_whatever_is_proven_is_true():
    proven = []

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.integers(-6, 12), min_size=2, max_size=30), st.integers(0, 8), st.integers(1, 5), st.randoms())
    def check(hundreds, scatter, count, random):
        rest = np.array([random.randint(-scatter, scatter) for _ in range(32)]).repeat(N // 32)
        B, values = with_spectrum(100 * np.array(hundreds), rest)
        guess = VECTORS[:, random.sample(range(40), count)]
        if B.any() and (found := Search(operator(B), count, guess).leading()):
            assert_encloses(found, values, count)
            proven.append(found)

    check()
    assert len(proven) >= 15


def implicit(D, weights=None):
    return ImplicitGram(lambda rows, columns: D[rows, columns].copy(), len(D), weights)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_ties_of_a_cycle(count):
    n = 1200
    odd = np.arange(1, 12, 2).repeat(2)
    values = np.append(n / (4 * np.sin(np.pi * odd / n) ** 2), -n / (4 * math.sin(2 * math.pi / n) ** 2)) / 4**9
    found = Search(implicit(families.cycle(n) / 2**9).operator, count, np.empty((n, 0))).leading()
    assert len(found.values) == count + count % 2
    assert_encloses(found, values, count)


@pytest.mark.parametrize("weighted", [False, True])
def test_products_are_as_accurate_as_they_say(weighted):
    n, rng = 324, np.random.default_rng(1)
    upper = np.triu(rng.random((n, n)), 1)
    D, x = upper + upper.T, rng.standard_normal(n) + 3
    # Weights whose roots are fractions keep the true product exact.
    roots = fractions(np.repeat([1.0, 7.0], n // 2)) / 90 if weighted else np.full(n, Fraction(1, 18))
    found = implicit(D, (roots**2).astype(float) if weighted else None)
    E = fractions(D) ** 2 * (np.outer(roots, roots) if weighted else 1)
    product = E @ (fractions(x) - roots * (roots @ fractions(x)))
    true = (roots * (roots @ product) - product) / 2
    first, second = (found.operator.times(x[:, None])[:, 0] for _ in range(2))
    B = found.operator.measures()
    for product in (first, second):
        assert norm((fractions(product) - true).astype(float)) <= B.error * norm(x)
    assert abs(B.trace - roots @ E @ roots / 2) <= B.error
    whole = found.tile(slice(None), slice(None))
    assert norm(whole) <= B.size < (1 + 1e-8) * norm(whole)
    assert np.allclose(whole @ x, true.astype(float), rtol=0, atol=1e-11)
    assert weighted or np.allclose(whole, gram(D), rtol=0, atol=1e-14)
