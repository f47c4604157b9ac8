"""Which corrected tables a map may be of, from one pass over the table. It saves time, and decides nothing."""

import math

import numpy as np

from mdscheck.analysis.methods import Correction
from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.gram.matrix import Gram
from mdsref.bounds import Doubles, norm
from mdsref.implicit import tiled_product

_NEAR = 0.05
"""A map that is further than this from its own equations is not worth a closer look."""

_SAME_DIRECTION = 0.005
"""The same for directions alone, which say less."""

_BETTER = 0.5
"""A correction must leave at most this share of what the table as it is leaves unexplained."""

_OTHER_LENGTHS = 0.2
"""From this residual on, a map may have other lengths than a classical one, so that only its directions count."""

_STRETCH_NOISE, _CLEARLY_WORSE = 2, 3
"""A stretch fits if it leaves at most twice what the directions do, and wins if corrections leave three times more."""


def likely_corrections(table: Scaled, gram: Gram, Y: Doubles, *, thorough: bool) -> list[Correction]:
    """The corrections under which the map Y, in the table's units, comes near to satisfying BY = Y(YᵀY).

    ``gram`` is the table's. Unless it is ``thorough``, a map that looks like a stretched classical one gets none.
    """
    Y = table.down(Y - Y.mean(axis=0))
    size = norm(Y) ** 2
    if not 0 < size < math.inf:
        return []
    DY = tiled_product(table.lengths.tile, Y)
    BY, root, goal = gram.times(Y), (DY.mean(axis=0) - DY) / 2, Y @ (Y.T @ Y)
    excess, slope = float(np.vdot(Y, goal - BY)) / size, 2 * float(np.vdot(Y, root)) / size
    added = math.sqrt(max(slope * slope + 2 * excess, 0)) - slope
    # Each has a part that comes from the table, and a multiple of Y. A large multiple would fit any map.
    parts: dict[Correction, tuple[Doubles, float]] = {
        "lingoes": (BY, excess),
        "cailliez": (BY + 2 * added * root, added * added / 2),
        "sqrt": (root * 2.0**-table.power, 0),
    }
    misses = {name: norm(part + multiple * Y - goal) for name, (part, multiple) in parts.items()}
    Q = np.linalg.qr(Y)[0]
    by_direction = _by_direction(Q, BY, root)
    stretch, noise = norm(_across(BY, goal)), gram.product_error * norm(Y)
    fits_stretch = by_direction == ["lingoes"] and stretch <= _STRETCH_NOISE * norm(BY - Q @ (Q.T @ BY)) + noise
    if fits_stretch and not thorough and min(misses.values()) > _CLEARLY_WORSE * stretch + noise:
        return []
    plain = norm(BY - goal)
    near = [name for name, miss in misses.items() if miss < min(_BETTER * plain, _NEAR * norm(parts[name][0]))]
    return near if near or plain < _OTHER_LENGTHS * norm(goal) else by_direction


def _across(A: Doubles, direction: Doubles) -> Doubles:
    """What is left of A when the nearest multiple of ``direction`` is taken away."""
    return A - direction * float(np.vdot(A, direction)) / (norm(direction) ** 2 or 1)


def _by_direction(Q: Doubles, BY: Doubles, root: Doubles) -> list[Correction]:
    own, other = (product - Q @ (Q.T @ product) for product in (BY, root))
    misses: dict[Correction, float] = {
        "lingoes": norm(own) / (norm(BY) or 1),
        "sqrt": norm(other) / (norm(root) or 1),
        "cailliez": norm(_across(own, other)) / (norm(BY) or 1) / _BETTER,
    }
    best = min(misses, key=misses.__getitem__)
    return [best] if misses[best] < _SAME_DIRECTION else []
