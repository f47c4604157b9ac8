"""Dissimilarities between the rows of a table, in its own arithmetic and with sums in a fixed order."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from mdscheck.cases.format import Metric
from mdsref.bounds import exponent
from mdsref.numbers import Array
from mdsref.stress import pair_distances, pairs, square


def euclidean_table(X: Array, digits: int | None) -> Array:
    """Distances to so many digits, or in doubles and safe from overflow."""
    if digits:
        from mdsref.inputs import read_matrix
        from mdsref.outputs import rounded

        squares = read_matrix(X, "X").squared_distances()
        return square(np.sqrt(rounded(replace(squares, numerators=squares.numerators[pairs(len(X))]), digits)), len(X))
    X = X.astype(float, copy=False)
    shift = exponent(X)
    return np.asarray(np.ldexp(dissimilarities(np.ldexp(X, -shift), "euclidean"), shift))


def dissimilarities(X: Array, metric: Metric) -> Array:
    """The table of this metric between the rows of X. Where it would be 0/0, it is 0."""
    i, j = pairs(len(X))

    def over_columns(term: Callable[[Array, Array], Any], combine: Any = np.add) -> Any:
        return reduce(combine, (term(column[i], column[j]) for column in X.T), np.zeros(len(i), X.dtype))

    def share(part: Array, whole: Array) -> Any:
        return part / np.where(whole == 0, 1, whole)

    match metric:
        case "euclidean":
            values = pair_distances(X)
        case "manhattan":
            values = over_columns(lambda a, b: abs(a - b))
        case "chebyshev":
            values = over_columns(lambda a, b: abs(a - b), np.maximum)
        case "bray-curtis":
            values = share(over_columns(lambda a, b: abs(a - b)), over_columns(lambda a, b: abs(a + b)))
        case "jaccard":
            one = X.flat[0] * 0 + 1
            values = share(
                over_columns(lambda a, b: (a != 0) ^ (b != 0)) * one,
                over_columns(lambda a, b: (a != 0) | (b != 0)),
            )
        case "correlation":
            centred = X - (reduce(np.add, X.T) / X.shape[1])[:, None]
            lengths = np.sqrt(reduce(np.add, (centred * centred).T))
            chords = pair_distances(share(centred, lengths[:, None]))
            values = chords * chords / 2
    return square(values, len(X))
