import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from mdsref import graphs
from mdsref.isotonic import isotonic
from mdsref.numbers import context, fraction
from mdsref.stress import guttman, stress

D = [[0, 1, 8], [1, 0, 2], [8, 2, 0]]
Y = [[0], [2], [3]]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("formula", "power", "exact"),
    [
        ("raw", 1, Fraction(27)),
        ("per-input", 2, Fraction(27, 69)),
        ("per-map", 2, Fraction(27, 14)),
        ("sammon", 1, (1 + Fraction(25, 8) + Fraction(1, 2)) / 11),
        ("stress-1", 2, Fraction(1, 28)),
        ("stress-2", 2, Fraction(1, 4)),
    ],
)
def test_each_formula_to_45_digits(formula, power, exact):
    assert abs(fraction(stress(D, Y, formula)) ** power / exact - 1) < Fraction(1, 10**45)
    assert stress(D, Y, formula, digits=None) ** power == pytest.approx(float(exact), rel=1e-14)


def test_stress_1_is_undefined_for_a_point():
    assert stress(D, [[1], [1], [1]], "stress-1") is None


def by_min_max(x, y):
    """The fit at x is the largest over left ends of the smallest mean over right ends."""

    def mean(low, high):
        inside = [value for key, value in zip(x, y, strict=True) if low <= key <= high]
        return Fraction(sum(inside), len(inside))

    return [max(min(mean(low, high) for high in x if high >= key) for low in x if low <= key) for key in x]


@quick
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-9, 9)), min_size=1, max_size=9))
def test_isotonic_regression_is_exact_under_each_tie_rule(pairs):
    x, y = map(list, zip(*pairs, strict=True))
    assert isotonic(x, y).tolist() == by_min_max(x, y)
    assert isotonic(x, y, "index").tolist() == by_min_max(list(zip(x, itertools.count())), y)
    assert isotonic(x, y, "primary").tolist() == by_min_max(list(zip(x, y, itertools.count())), y)


@quick
@given(st.integers(0, 999))
def test_the_weighted_guttman_step_lowers_stress_in_either_precision(seed):
    rng = np.random.default_rng(seed)
    table, W = (A + A.T for A in np.triu(rng.random((2, 5, 5)) + 0.1, 1))
    start = rng.standard_normal((5, 2))
    step = guttman(table, start, weights=W)
    assert stress(table, step, weights=W) < stress(table, start, weights=W)
    assert np.allclose(step.astype(float), guttman(table, start, weights=W, digits=None), atol=1e-13)
    assert abs(guttman(table, start, weights=1 - np.eye(5)) - guttman(table, start)).max() < context(50).mpf(10) ** -48


@quick
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=3, max_size=5), st.integers(1, 2))
def test_neighbour_graphs_are_exactly_those_of_some_tie_break(points, count):
    table, n = cdist(points, points), len(points)

    def choices(i):
        others = [j for j in range(n) if j != i]
        nearest = sorted(table[i, others])[:count]
        return [c for c in itertools.combinations(others, count) if sorted(table[i, list(c)]) == nearest]

    expected = {
        frozenset(frozenset((i, j)) for i, chosen in enumerate(choice) for j in chosen)
        for choice in itertools.product(*map(choices, range(n)))
    }
    found = {
        frozenset(map(frozenset, np.argwhere(g < math.inf).tolist())) for g in graphs.neighbour_graphs(table, count)
    }
    assert expected
    assert found == expected


def test_paths_and_bridges():
    X = np.random.default_rng(1).standard_normal((20, 2))
    table = cdist(X, X)
    (graph,) = graphs.neighbour_graphs(table, 1)
    assert np.allclose(graphs.shortest_paths(graph), shortest_path(graph))
    assert graphs.components(graph).max() > 0
    assert graphs.components(graphs.bridged(graph, table)).max() == 0
