"""Fixed-point arithmetic, on which the proof rests, against Python's integers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdsref.limbs import BASE, HALF, MAX_ORDER, Fixed, product, product_error, unit
from mdsref.numbers import fractions

PLACES = 5
ONE = BASE**PLACES
seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)

entries = st.integers(-ONE, ONE) | st.sampled_from([0, 1, -1, ONE, -ONE, ONE // 2, HALF, -HALF - 1])
matrices = st.lists(entries, min_size=9, max_size=9).map(lambda x: np.array(x, dtype=object).reshape(3, 3))


def value(matrix):
    return sum(fractions(limb) * unit(matrix.top + i) for i, limb in enumerate(matrix.limbs))


@seeded
@given(matrices)
def test_integers_survive_the_round_trip(a):
    fixed = Fixed.from_integers(a, PLACES)
    assert (value(fixed) * ONE == a).all()
    assert (fixed.integers(PLACES) == a).all()
    assert (fixed.exceeds(8, PLACES) == (abs(a) > 8)).all()
    assert abs(a).max() <= fixed.entry_bound() * ONE


@seeded
@given(matrices, matrices, st.integers(0, PLACES))
def test_sums_are_exact_and_rounding_is_within_a_unit(a, b, places):
    difference = Fixed.from_integers(a, PLACES) - Fixed.from_integers(b, PLACES)
    assert (value(difference.carried()) * ONE == a - b).all()
    assert np.abs(difference.carried().limbs).max() <= HALF
    assert abs(value(difference.rounded(places)) - value(difference)).max() <= unit(places)


@seeded
@given(matrices, matrices, st.integers(0, 2 * PLACES))
def test_products_are_within_their_bound(a, b, places):
    A, B = Fixed.from_integers(a, PLACES), Fixed.from_integers(b, PLACES)
    error = product_error(A, places)
    assert abs(value(product(A, B, places)) - value(A) @ value(B)).max() <= error
    assert abs(value(product(A, B[:1, :], places, np.multiply)) - value(A) * value(B)[0]).max() <= error


@pytest.mark.parametrize("inner", [MAX_ORDER // 3, MAX_ORDER])
def test_the_longest_products_of_the_largest_limbs_are_exact(inner):
    row = Fixed(np.full((7, 1, inner), HALF - 1.0), 1)
    exact = inner * value(row[:, :1]).item() ** 2
    assert value(product(row, row.transposed(), 14)).item() == exact
    assert 0 < exact - value(product(row, row.transposed(), 4)).item() <= product_error(row, 4)


@seeded
@given(st.floats(-1e12, 1e12), st.integers(0, 8))
def test_doubles_are_rounded_to_the_places(x, place):
    fixed = Fixed.from_doubles(np.array([[x]]), place, PLACES)
    assert abs(value(fixed) - fractions(x) * unit(place)).item() <= unit(PLACES) / 2
    assert np.abs(fixed.limbs).max() <= HALF
