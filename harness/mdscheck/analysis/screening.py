"""Which corrected tables a map may be of, from one pass over the table. It saves time, and decides nothing."""

import math

import numpy as np

from mdscheck.analysis.methods import Correction
from mdscheck.analysis.scaled import Scaled
from mdsref.bounds import Doubles, norm

_NEAR = 0.05
"""A map that is further than this from its own equations is not worth a closer look."""

_SAME_DIRECTION = 0.005
"""The same for directions alone, which say less."""

_BETTER = 0.5
"""A correction must leave at most this share of what the table as it is leaves unexplained."""

_OTHER_LENGTHS = 0.2
"""From this residual on, a map may have other lengths than a classical one, so that only its directions count."""


def likely_corrections(table: Scaled, Y: Doubles) -> list[Correction]:
    """The corrections under which the map Y, in the table's units, comes near to satisfying BY = Y(YᵀY)."""
    Y = table.down(Y - Y.mean(axis=0))
    size = norm(Y) ** 2
    if not 0 < size < math.inf:
        return []
    BY, root = table.centred_products(Y)
    goal = Y @ (Y.T @ Y)
    excess, slope = float(np.vdot(Y, goal - BY)) / size, 2 * float(np.vdot(Y, root)) / size
    added = math.sqrt(max(slope * slope + 2 * excess, 0)) - slope
    products: dict[Correction, Doubles] = {
        "lingoes": BY + excess * Y,
        "cailliez": BY + 2 * added * root + added * added / 2 * Y,
        "sqrt": root * 2.0**-table.power,
    }
    plain = norm(BY - goal) / norm(goal)
    near = [name for name, product in products.items() if norm(product - goal) / norm(goal) < _BETTER * plain]
    near = [name for name in near if norm(products[name] - goal) < _NEAR * norm(goal)]
    return near if near or plain < _OTHER_LENGTHS else _by_direction(Y, BY, root)


def _by_direction(Y: Doubles, BY: Doubles, root: Doubles) -> list[Correction]:
    Q = np.linalg.qr(Y)[0]
    own, other = (product - Q @ (Q.T @ product) for product in (BY, root))
    mixed = own - other * float(np.vdot(own, other)) / (norm(other) ** 2 or 1)
    misses: dict[Correction, float] = {
        "lingoes": norm(own) / (norm(BY) or 1),
        "sqrt": norm(other) / (norm(root) or 1),
        "cailliez": norm(mixed) / (norm(BY) or 1) / _BETTER,
    }
    best = min(misses, key=misses.__getitem__)
    return [best] if misses[best] < _SAME_DIRECTION else []
