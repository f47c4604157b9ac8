"""The stress of a user's map, at sizes that the exact reference would be too slow for."""

import math
from collections.abc import Iterable

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdscheck.analysis.mapped import map_distances
from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.arrays import normalised
from mdscheck.operations.gram.lengths import Lengths
from mdsref.bounds import Doubles, exponent, norm, row_blocks
from mdsref.implicit import tiles
from mdsref.isotonic import Ties
from mdsref.stress import Formula, stress

ALL_PAIRS_UP_TO = 4500
"""Stress-1 sorts the pairs. Past this many objects it is taken over a sample of the pairs."""

_SAMPLED_PAIRS = 500_000
"""So many give stress-1 to about three digits."""

_POOLING_ROUNDS = 60
"""Pooling every falling run at once settles most lists in fewer rounds, and far sooner than SciPy loads."""

_WORTH_LOADING = 2_000_000
"""From this many pairs on, SciPy's one round is the quicker."""

_EVERY_FORMULA_UP_TO = 1000
"""The formulas that need a sort of their own are given up to this many objects."""


class MapStress(msgspec.Struct, frozen=True):
    """A map's stress under each formula in use. One that is undefined or was not computed is None.

    ``raw`` is Σ (δ − d)² over i < j. ``stress_1`` is Kruskal's with secondary ties, over ``pairs`` pairs of
    ``objects`` objects.
    """

    raw: float
    stress_1: float | None
    objects: int
    pairs: int
    per_input: float | None = None
    """√(Σ (δ − d)² / Σ δ²)"""
    per_map: float | None = None
    """√(Σ (δ − d)² / Σ d²)"""
    primary: float | None = None
    """Stress-1 with tied dissimilarities free to differ."""
    by_index: float | None = None
    """Stress-1 with tied dissimilarities held to the order of the table."""
    sammon: float | None = None


def misfits(D: Lengths, Y: Doubles) -> Doubles:
    """For each object, the root mean square of D minus its distances in the map Y, which is scaled as D is."""
    return np.sqrt(_row_sums(D, Y)[0] / (len(D) - 1))


def _row_sums(D: Lengths, Y: Doubles) -> tuple[Doubles, float]:
    """Σ (δ − d)² for each row, and Σ δ² over all rows."""
    errors, given = np.zeros(len(D)), 0.0
    for rows, columns in tiles(len(D)):
        block = D.tile(rows, columns)
        given += norm(block) ** 2 * (1 if rows == columns else 2)
        block -= map_distances(Y[rows], Y[columns])
        block *= block
        errors[rows] += block @ np.ones(block.shape[1])
        if rows != columns:
            errors[columns] += np.ones(len(block)) @ block
    return errors, given


def measure_stress(table: Scaled, Y: Doubles) -> tuple[MapStress, Doubles]:
    """The stress of the finite map Y, and what `misfits` gives. All are in the table's units."""
    n, D, shift = len(table), table.table.values, max(table.power, exponent(Y))
    centred = np.ldexp(Y - Y.mean(axis=0), -shift, order="C")
    errors, given = _row_sums(Lengths(D, shift), centred)
    total, mapped = float(errors.sum()), 2 * n * norm(centred) ** 2
    stress_1, pairs = _stress_1(D, normalised(centred))

    def by_reference(formula: Formula, ties: Ties) -> float | None:
        if n > _EVERY_FORMULA_UP_TO:
            return None
        table, points = np.ldexp(D, -shift), np.ldexp(Y, -shift)
        value = stress(table, points, formula, ties=ties, digits=None)
        return None if value is None else float(value)

    found = MapStress(
        raw=float(np.ldexp(total / 2, 2 * shift)),
        stress_1=stress_1,
        objects=n,
        pairs=pairs,
        per_input=math.sqrt(total / given) if given else None,
        per_map=math.sqrt(total / mapped) if mapped else None,
        primary=by_reference("stress-1", "primary"),
        by_index=by_reference("stress-1", "index"),
        sammon=by_reference("sammon", "secondary"),
    )
    return found, np.asarray(np.ldexp(np.sqrt(errors / (n - 1)), shift))


def _above_diagonal(rows: Iterable[Doubles], n: int) -> Doubles:
    entries, start = np.empty(math.comb(n, 2)), 0
    for i, row in enumerate(rows, 1):
        entries[start : start + n - i] = row[i:]
        start += n - i
    return entries


def _pairs(D: Doubles, Y: Doubles) -> tuple[Doubles, Doubles]:
    """The distances in the table and in the map: of all pairs, or of a fixed sample that has every object as often."""
    n = len(D)
    if n <= ALL_PAIRS_UP_TO:
        mapped = (row for rows in row_blocks(n) for row in map_distances(Y[rows], Y))
        return _above_diagonal(D, n), _above_diagonal(mapped, n)
    # Each object is paired with those at some random offsets, round a circle of the objects in random order.
    rng = np.random.default_rng(0)
    circle, offsets = rng.permutation(n), 1 + rng.choice((n - 1) // 2, _SAMPLED_PAIRS // n, replace=False)
    others = circle[(np.argsort(circle)[:, None] + offsets) % n]
    squares = sum(np.square(axis[others] - axis[:, None]) for axis in np.ascontiguousarray(Y.T))
    return np.take_along_axis(D, others, axis=1).ravel(), np.sqrt(squares).ravel()


def _stress_1(D: Doubles, Y: Doubles) -> tuple[float | None, int]:
    """Stress-1 in which tied dissimilarities share a disparity, and the number of pairs that it is over."""
    given, d = _pairs(D, Y)
    order = np.argsort(given)
    given = given[order]
    first = np.concatenate([[True], given[1:] != given[:-1]])
    del given
    d = d[order]
    del order
    total = norm(d)
    if not total:
        return None, len(d)
    d -= _pooled(d, first)
    return norm(d) / total, len(d)


def _pooled(d: Doubles, first: NDArray[np.bool_]) -> Doubles:
    """The nondecreasing fit to d in its order, with one value for each run that begins where ``first`` says."""
    starts = np.flatnonzero(first)
    sums, counts = np.add.reduceat(d, starts), np.diff(starts, append=len(d)).astype(np.int32)
    del starts
    for _ in range(_POOLING_ROUNDS if len(sums) < _WORTH_LOADING else 0):
        means = sums / counts
        rising = np.flatnonzero(np.concatenate([[True], means[1:] > means[:-1]]))
        if len(rising) == len(means):
            return np.repeat(means, counts)
        sums, counts = np.add.reduceat(sums, rising), np.add.reduceat(counts, rising)
    from scipy.optimize import isotonic_regression

    sums /= counts
    return np.repeat(isotonic_regression(sums, weights=counts).x, counts)
