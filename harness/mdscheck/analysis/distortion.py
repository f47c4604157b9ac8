"""How a map's distances depart from the table's."""

import msgspec
import numpy as np

from mdscheck.analysis.mapped import map_distances
from mdscheck.analysis.scaled import Scaled
from mdsref.bounds import Doubles, row_blocks

_WORST = 5
"""How many of the most distorted pairs are kept: few enough for a report to list them all."""

_SHEPARD = 2_000
"""The most points in a Shepard plot, so that a report does not grow with the square of the table's size."""


class Pair(msgspec.Struct, frozen=True):
    """Two objects, with their distance in the table (``given``) and in the map (``mapped``)."""

    objects: tuple[int, int]
    labels: tuple[str, ...]
    given: float
    mapped: float


class Distortion(msgspec.Struct, frozen=True):
    """How far a map's distances are from the table's. All lengths are in the table's units."""

    mean_distance: float
    mean_error: float
    """The mean of |given − mapped| over all pairs."""
    worst: tuple[Pair, ...]
    """The pairs with the largest such error, among all pairs."""
    shepard: tuple[tuple[float, float], ...]
    """(given, mapped) for every pair; or for the worst and a fixed random sample, 2,000 in all."""


def measure_distortion(table: Scaled, Y: Doubles) -> Distortion:
    """The errors of the map Y over all pairs, a block of rows at a time. Y is on the table's reduced scale."""
    n = len(table)
    count = n * (n - 1) // 2
    total = error = 0.0
    leaders: list[tuple[float, int, int]] = []
    for rows in row_blocks(n):
        given = table[rows, rows.start :]
        errors = np.abs(given - map_distances(Y[rows], Y[rows.start :]))
        below = np.tril_indices(len(given))
        given[below] = errors[below] = 0
        total, error = total + given.sum(), error + errors.sum()
        flat = errors.ravel()
        beyond = np.flatnonzero(flat > (-leaders[-1][0] if len(leaders) == _WORST else 0))
        for place in beyond[np.argsort(-flat[beyond], kind="stable")[:_WORST]].tolist():
            i, j = divmod(place, errors.shape[1])
            leaders.append((-flat[place], rows.start + i, rows.start + j))
        leaders = sorted(leaders)[:_WORST]

    worst = tuple(Pair((i, j), table.names((i, j)), *_lengths(table, Y, i, j)) for _, i, j in leaders)
    shepard = shepard_pairs(table, Y, [pair.objects for pair in worst])
    return Distortion(float(table.up(total / count)), float(table.up(error / count)), worst, shepard)


def shepard_pairs(table: Scaled, Y: Doubles, first: list[tuple[int, int]]) -> tuple[tuple[float, float], ...]:
    """(given, mapped) in the table's units, for the pairs ``first`` and a fixed sample of others. Y is scaled."""
    i, j = np.array(_sample(len(table), first)).T
    mapped = table.up(np.linalg.norm(Y[i] - Y[j], axis=1))
    return tuple(zip(table.table.values[i, j].tolist(), mapped.tolist(), strict=True))


def _lengths(table: Scaled, Y: Doubles, i: int, j: int) -> tuple[float, float]:
    return float(table.table.values[i, j]), float(table.up(np.linalg.norm(Y[i] - Y[j])))


def _sample(n: int, first: list[tuple[int, int]]) -> list[tuple[int, int]]:
    count = n * (n - 1) // 2
    places = np.random.default_rng(0).choice(count, min(count, _SHEPARD), replace=False)
    starts = np.cumsum(np.arange(n))
    j = np.searchsorted(starts, places, side="right")
    pairs = zip((places - starts[j - 1]).tolist(), j.tolist(), strict=True)
    return sorted(list(dict.fromkeys([*first, *pairs]))[:_SHEPARD])
