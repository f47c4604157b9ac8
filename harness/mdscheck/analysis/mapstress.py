"""The stress of a user's map, at sizes that the exact reference would be too slow for."""

import math

import msgspec
import numpy as np

from mdsref.bounds import Doubles, exponent, norm, row_blocks
from mdsref.isotonic import Ties
from mdsref.stress import Formula, stress

ALL_PAIRS_UP_TO = 4500
"""Stress-1 sorts the pairs. Past this many objects it is taken over an evenly spaced sample of them."""

_EVERY_FORMULA_UP_TO = 1000
"""The formulas that need a sort of their own are given up to this many objects."""


class MapStress(msgspec.Struct, frozen=True):
    """A map's stress under each formula in use. One that is undefined or was not computed is None.

    ``raw`` is Σ (δ − d)² over i < j. ``stress_1`` is Kruskal's with secondary ties, over ``objects`` objects.
    """

    raw: float
    stress_1: float | None
    objects: int
    per_input: float | None = None
    """√(Σ (δ − d)² / Σ δ²)"""
    per_map: float | None = None
    """√(Σ (δ − d)² / Σ d²)"""
    primary: float | None = None
    """Stress-1 with tied dissimilarities free to differ."""
    by_index: float | None = None
    """Stress-1 with tied dissimilarities held to the order of the table."""
    sammon: float | None = None


def misfits(D: Doubles, Y: Doubles) -> Doubles:
    """For each object, the root mean square of D minus its distances in the map Y. Both are in the same units."""
    errors, _, _, shift = _row_sums(D, Y)
    return np.asarray(np.ldexp(np.sqrt(errors / (len(D) - 1)), shift))


def _row_sums(D: Doubles, Y: Doubles) -> tuple[Doubles, float, float, int]:
    """Σ (δ − d)² for each row, then Σ δ² and Σ d² over all rows, with lengths divided by 2 to the returned power."""
    from scipy.spatial.distance import cdist

    shift = max(exponent(D), exponent(Y))
    scaled = np.ldexp(Y - Y.mean(axis=0), -shift)
    errors, given = np.empty(len(D)), 0.0
    for rows in row_blocks(len(D)):
        block = np.ldexp(D[rows], -shift)
        given += norm(block) ** 2
        block -= cdist(scaled[rows], scaled)
        errors[rows] = np.einsum("ij,ij->i", block, block)
    return errors, given, 2 * len(D) * norm(scaled) ** 2, shift


def measure_stress(D: Doubles, Y: Doubles) -> tuple[MapStress, Doubles]:
    """The stress of the finite map Y for the table D, both in the same units, and what `misfits` gives."""
    n = len(D)
    errors, given, mapped, shift = _row_sums(D, Y)
    total = float(errors.sum())
    step = math.ceil(n / ALL_PAIRS_UP_TO)
    sample = np.ldexp(Y[::step], -exponent(Y))

    def by_reference(formula: Formula, ties: Ties) -> float | None:
        if n > _EVERY_FORMULA_UP_TO:
            return None
        table, points = np.ldexp(D, -shift), np.ldexp(Y, -shift)
        value = stress(table, points, formula, ties=ties, digits=None)
        return None if value is None else float(value)

    found = MapStress(
        raw=float(np.ldexp(total / 2, 2 * shift)),
        stress_1=_stress_1(D[::step, ::step], sample),
        objects=len(sample),
        per_input=math.sqrt(total / given) if given else None,
        per_map=math.sqrt(total / mapped) if mapped else None,
        primary=by_reference("stress-1", "primary"),
        by_index=by_reference("stress-1", "index"),
        sammon=by_reference("sammon", "secondary"),
    )
    return found, np.asarray(np.ldexp(np.sqrt(errors / (n - 1)), shift))


def _stress_1(D: Doubles, Y: Doubles) -> float | None:
    """Tied dissimilarities share a disparity."""
    from scipy.optimize import isotonic_regression
    from scipy.spatial.distance import pdist

    given = np.concatenate([row[i + 1 :] for i, row in enumerate(D)])
    order = np.argsort(given)
    given = given[order]
    first = np.concatenate([[True], given[1:] != given[:-1]])
    del given
    d = pdist(Y)[order]
    del order
    total = norm(d)
    if not total:
        return None
    if first.all():
        d -= isotonic_regression(d).x
    else:
        starts = np.flatnonzero(first)
        counts = np.diff(starts, append=len(d)).astype(np.int32)
        means = np.add.reduceat(d, starts) / counts
        del starts
        d -= np.repeat(isotonic_regression(means, weights=counts).x, counts)
    return norm(d) / total
