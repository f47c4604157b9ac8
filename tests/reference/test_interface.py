"""What the library accepts, refuses, returns and imports."""

import doctest
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest

import mdsref
from mdsref.inputs import read_matrix
from mdsref.numbers import context

PAIR = [[0, 1], [1, 0]]
TRIANGLE = [[0, 2, 4], [2, 0, 7], [4, 7, 0]]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([[0.1, 5e-324, -1e308]], [Fraction(0.1), Fraction(1, 2**1074), Fraction(-1e308)]),
        ([[2.0**60, 2.0**80]], [2**60, 2**80]),
        ([[2**70 + 1, 0.5]], [2**70 + 1, Fraction(1, 2)]),
        ([["0.1", Decimal("1e-3"), Fraction(1, 3)]], [Fraction(1, 10), Fraction(1, 1000), Fraction(1, 3)]),
        (np.array([[0.1]], np.float32), [Fraction(13421773, 2**27)]),
        (np.array([[2**64 - 1]], np.uint64), [2**64 - 1]),
        (np.array([[2.5]], np.longdouble), [Fraction(5, 2)]),
        ([[np.int8(-128), np.float16(0.25), True]], [-128, Fraction(1, 4), 1]),
        (context(90).matrix([[2**200 + 1, -0.75]]), [2**200 + 1, Fraction(-3, 4)]),
    ],
)
def test_entries_are_read_exactly(values, expected):
    matrix = read_matrix(values, "X")
    assert [Fraction(entry, matrix.denominator) for entry in matrix.numerators[0]] == expected


@pytest.mark.parametrize(
    ("D", "message"),
    [
        ([[0, -1], [-1, 0]], "must not be negative, but D[0, 1] = -1"),
        ([[0, 0], [2, 0]], "must be symmetric, but D[0, 1] = 0 and D[1, 0] = 2"),
        ([[0, 0.1], ["0.1", 0]], "must be symmetric"),
        ([[0, 1], [1, 3]], "must have a zero diagonal, but D[1, 1] = 3"),
        ([[0, 1, 2], [1, 0, 3]], "must be square, but is 2 x 3"),
        ([[0, 1], [1]], "rows of equal length"),
        ([], "must be a matrix"),
        (None, "must be a matrix"),
        ([[0]], "at least 2 points"),
        (np.array([[0, np.nan], [np.nan, 0]]), "finite real numbers, but D[0, 1] = nan"),
        *[([[0, 1], [bad, 0]], "finite real numbers, but D[1, 0]") for bad in (mpmath.inf, 1j, "one", None)],
    ],
)
@pytest.mark.parametrize("function", [mdsref.spectrum, mdsref.euclidean])
def test_invalid_tables_are_refused(function, D, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        function(D)


@pytest.mark.parametrize("bad", [0, -1, 1.0, True, None])
@pytest.mark.parametrize("function", [mdsref.embedding, mdsref.strain, mdsref.mardia, mdsref.pca])
def test_bad_k_and_digits_are_refused(function, bad):
    with pytest.raises(ValueError, match="k must be a positive integer"):
        function(PAIR, bad)
    with pytest.raises(ValueError, match="digits must be a positive integer"):
        function(PAIR, 1, bad)


@pytest.mark.parametrize(
    ("function", "message"),
    [(mdsref.procrustes, "same shape"), (mdsref.distance_errors, "a row for each of the 2 points")],
)
def test_mismatched_shapes_are_refused(function, message):
    with pytest.raises(ValueError, match=message):
        function(PAIR, TRIANGLE)


def every_kind_of_result():
    spectrum = mdsref.spectrum(TRIANGLE)
    Y = spectrum.embedding(2)
    scores, variances = mdsref.pca(TRIANGLE * 2, 2)
    rotation, residual = mdsref.procrustes(TRIANGLE, mdsref.distances(Y))
    matrices = [spectrum.vectors, Y, scores, rotation, mdsref.gram(TRIANGLE), mdsref.distances(Y)]
    assert all(isinstance(matrix, mpmath.matrix) for matrix in matrices)
    numbers = [
        *spectrum.values,
        spectrum.radius,
        *spectrum.strain(1),
        spectrum.mardia(1),
        *variances,
        residual,
    ]
    return [*numbers, *mdsref.distance_errors(TRIANGLE, Y)[:2], *(x for matrix in matrices for x in matrix)]


def test_results_are_plain_and_ignore_the_global_precision():
    expected = every_kind_of_result()
    assert expected
    assert all(isinstance(number, mpmath.mpf) for number in expected)
    with mpmath.workprec(2):
        assert every_kind_of_result() == expected
        assert mpmath.mp.prec == 2


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import mdsref.bounds", {"mpmath", "flint", "mdscheck"}),
        ("import mdsref; mdsref.spectrum([[0, 1], [1, 0]])", {"scipy", "flint", "mdscheck"}),
    ],
)
def test_imports_are_lazy(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "mdsref" in loaded.split()
    assert not unwanted & set(loaded.split())


def test_every_export_exists():
    assert mdsref.__all__
    assert all(getattr(mdsref, name).__name__.endswith(name) for name in mdsref.__all__)
    assert not hasattr(mdsref, "missing")


def test_the_documentation_is_true():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed
