"""The triangle inequality."""

from collections.abc import Sequence

import msgspec
import numpy as np

from mdscheck.analysis.scaled import Scaled
from mdsref.bounds import row_blocks

_BUDGET = 600**3
_LEAST_STARTS = 8


class Triple(msgspec.Struct, frozen=True):
    """Objects a, via and b, with the direct distance from a to b and the two legs of the detour."""

    objects: tuple[int, ...]
    labels: tuple[str, ...]
    direct: float
    legs: tuple[float, float]


class Metric(msgspec.Struct, frozen=True):
    holds: bool
    """No triple that was checked breaks the triangle inequality by more than rounding can."""
    exhaustive: bool
    starts: int
    """Every distance from this many objects was compared with every detour."""
    worst: Triple | None
    """The checked triple that breaks it most, or comes nearest to that. None for two objects."""


def check_triangles(table: Scaled, suspects: Sequence[int]) -> Metric:
    """Check all triples, or on a large table those from as many of the first ``suspects`` as time allows."""
    n = len(table)
    starts = list(dict.fromkeys(suspects))[: max(_LEAST_STARTS, _BUDGET // n**2)]
    if n < 3:
        return Metric(True, True, n, None)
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
    return Metric(bool(excess.max() <= 0), len(starts) == n, len(starts), worst)
