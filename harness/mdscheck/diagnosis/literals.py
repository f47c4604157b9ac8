"""Arrays as the source code of a language, to the last bit."""

import numpy as np

from mdscheck.diagnosis.languages import Language
from mdsref.numbers import Array

MAX_ENTRIES = 1100
"""The largest array that is printed: a table of 33 objects, or about two screens."""

_ONE_LINE = 80
"""A matrix with fewer characters than this is written on one line."""
_LONGEST_PERIOD = 12
"""An array that repeats up to so many objects is written as those, and the rule that repeats them."""


def _numbers(values: Array, language: Language) -> str:
    return ", ".join(map(repr, values.tolist())).replace("nan", language.nan).replace("inf", language.inf)


def literal(A: Array, language: Language) -> str | None:
    """An expression for a vector or a matrix; None if it is empty or too large to print."""
    if not A.size:
        return None
    if A.ndim == 1:
        return language.vector.format(_numbers(A, language)) if A.size <= MAX_ENTRIES else None
    n, square = len(A), A.shape[1] == len(A)
    if square and n > 3 and language.simplex and (A[0, 1] * (1 - np.eye(n)) == A).all():
        return language.simplex.format(d=_numbers(A[0, 1:2], language), n=n)
    tiled = language.tiled_table if square else language.tiled_rows
    for m in range(1, _LONGEST_PERIOD + 1) if tiled and n > _LONGEST_PERIOD else ():
        places = np.arange(n) % m
        if np.array_equal(A, A[np.ix_(places, places)] if square else A[places], equal_nan=True):
            return tiled.format(few=literal(A[:m, :m] if square else A[:m], language), n=n, m=m)
    if A.size > MAX_ENTRIES:
        return None
    rows = [language.row.format(_numbers(row, language)) for row in A]
    gap = " " if sum(map(len, rows)) < _ONE_LINE else "\n    "
    return language.matrix.format((language.between_rows + gap).join(rows))
