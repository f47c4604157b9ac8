"""The reference values of a classical map: those that a case may state, and those that are exported."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

import mdsref
from mdscheck.cases.format import Matrix, Num, Vector
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import Quantity
from mdsref.numbers import Array, fractions, precise
from mdsref.stress import pair_distances, pairs

MAP_QUANTITIES = (
    Quantity("row_means", Vector),
    Quantity("grand_mean", Num),
    Quantity("gram", Matrix),
    Quantity("eigenvalues", Vector, exported=True),
    Quantity("eigenvalue_radius", None, exported=True),
    Quantity("variances", Vector),
    Quantity("coordinates", Matrix, exported=True, match="signs"),
    Quantity("column_norms", Vector),
    Quantity("distances", Vector),
    Quantity("geodesics", Vector),
    Quantity("strain", Num, exported=True, power=4),
    Quantity("mardia", Num, exported=True),
    Quantity("mean_distance_error", Num, power=1),
    Quantity("euclidean", bool),
    Quantity("triangle_inequality", bool),
    Quantity("rank", Num),
    Quantity("witness", Vector, match="witness"),
)

_RATIONAL_BITS = 128
"""A fraction with a longer denominator is taken for a rounded irrational."""
_GUARD_DIGITS = 5
"""The last few digits of the working precision may be rounding."""


def in_doubles(truth: MapTruth) -> Reference:
    """The eigenvalues with their proven radius, and the map: quick, where high precision would be slow."""
    return {
        "eigenvalues": lambda: truth.in_units(truth.complete().values),
        "eigenvalue_radius": lambda: truth.in_units(np.array(truth.complete().radius)),
        "coordinates": lambda: np.ldexp(truth.coordinates(), truth.shift),
    }


def of_spectrum(
    spectrum: Callable[[], "mdsref.Spectrum"], embedding: Callable[[], Any], k: int, digits: int
) -> Reference:
    """The quantities that need only a spectrum and its map with k axes, to so many digits."""
    return {
        "eigenvalues": lambda: spectrum().values,
        "coordinates": lambda: precise(embedding(), digits),
        "strain": lambda: spectrum().strain(k).total,
        "mardia": lambda: spectrum().mardia(k),
        "distances": lambda: pair_distances(precise(embedding(), digits)),
    }


def in_high_precision(make_table: Callable[[], Array], k: int, digits: int) -> Reference:
    """Every quantity of the map with k axes, to so many digits. The table is made only if one is asked for."""
    table = cache(make_table)
    spectrum = cache(lambda: mdsref.spectrum(table(), digits))
    Y = cache(lambda: precise(spectrum().embedding(k), digits))
    noise = 10 ** (digits - _GUARD_DIGITS)

    def signs() -> tuple[bool, int]:
        """Whether B is semidefinite, and its rank: exactly, unless the input is irrational."""
        if all(value.denominator < 2**_RATIONAL_BITS for value in fractions(table()).flat):
            exact = mdsref.euclidean(table())
            return exact.euclidean, exact.rank
        values = precise(spectrum().values, digits)
        clear = abs(values) > abs(values).max() / noise
        return not (values[clear] < 0).any(), int(clear.sum())

    def squares() -> Any:
        return precise(table(), digits) ** 2

    def is_metric() -> bool:
        D = precise(table(), digits)
        return all((D - D[via] - D[via, :, None] <= D / noise).all() for via in range(len(D)))

    def gram() -> Any:
        return mdsref.gram(table(), digits)

    return of_spectrum(spectrum, Y, k, digits) | {
        "mean_distance_error": lambda: mdsref.distance_errors(table(), Y(), digits).mean,
        "column_norms": lambda: np.sqrt((Y() ** 2).sum(axis=0)),
        "variances": lambda: precise(spectrum().values[:k], digits) / (len(table()) - 1),
        "gram": gram,
        "witness": gram,
        "row_means": lambda: squares().sum(axis=1) / len(table()),
        "grand_mean": lambda: squares().sum() / len(table()) ** 2,
        "geodesics": lambda: table()[pairs(len(table()))],
        "euclidean": lambda: signs()[0],
        "rank": lambda: signs()[1],
        "triangle_inequality": is_metric,
    }
