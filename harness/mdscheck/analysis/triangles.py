"""The triangle inequality."""

from collections.abc import Sequence

import msgspec
import numpy as np

from mdscheck.analysis.scaled import Scaled
from mdsref.bounds import row_blocks

_BUDGET = 600**3
"""The comparisons that are made, to bound the time: enough for all triples of 600 objects."""

_LEAST_STARTS = 8
"""Checked whatever the budget: room for the four heaviest objects and the two worst pairs that `inspect` names."""


class Triple(msgspec.Struct, frozen=True):
    """Objects a, via and b, with the direct distance from a to b and the two legs of the detour."""

    objects: tuple[int, ...]
    labels: tuple[str, ...]
    direct: float
    legs: tuple[float, float]


class Metric(msgspec.Struct, frozen=True):
    """Whether a table obeys the triangle inequality, and how much of it was checked."""

    holds: bool
    """No triple that was checked breaks the triangle inequality by more than rounding can."""
    exhaustive: bool
    starts: int
    """Every distance from this many objects was compared with every detour."""
    worst: Triple | None
    """The checked triple that breaks it most, or comes nearest to that. None for two objects."""


def check_triangles(table: Scaled, suspects: Sequence[int]) -> Metric:
    """Whether the table obeys the triangle inequality, with its worst triple.

    ``suspects`` lists the objects, the most suspect first. On a large table only the triples that start from the
    first of them are checked.
    """
    n = len(table)
    starts = list(dict.fromkeys(suspects))[: max(_LEAST_STARTS, _BUDGET // n**2)]
    if n < 3:
        return Metric(holds=True, exhaustive=True, starts=n, worst=None)
    direct = table[starts]
    longest = direct + table.slack(direct)
    longest[range(len(starts)), starts] = np.inf
    detour = np.full_like(direct, np.inf)
    for rows in row_blocks(n):
        onward = table[rows]
        onward += table.slack(onward)
        np.fill_diagonal(onward[:, rows], np.inf)
        for shortest, first in zip(detour, longest[:, rows], strict=True):
            np.minimum(shortest, (onward + first[:, None]).min(axis=0), out=shortest)
    excess = direct - table.slack(direct) - detour
    excess[range(len(starts)), starts] = -np.inf
    row, b = divmod(int(excess.argmax()), n)
    second = table[b] + table.slack(table[b])
    second[b] = np.inf
    via = int((longest[row] + second).argmin())
    a, b = sorted((starts[row], b))
    D = table.table.values
    worst = Triple((a, via, b), table.names((a, via, b)), float(D[a, b]), (float(D[a, via]), float(D[via, b])))
    return Metric(holds=bool(excess.max() <= 0), exhaustive=len(starts) == n, starts=len(starts), worst=worst)
