"""Which samples stand somewhere else than in the map that is expected."""

import msgspec
import numpy as np

from mdscheck.operations.pictures import rotation
from mdsref.bounds import Doubles, norm

STANDS_OUT = 10
"""A misplaced sample is at least so many times as far from its place as the typical one."""

_MOST_MISPLACED = 1 / 3
"""If more samples than this share are off, the whole map is."""

_ROUNDS = 4
"""How often the alignment is repeated on the samples that agreed best."""

_ROUNDINGS = 4
"""Saving moves a sample, and the alignment moves its expected place. So many times the first covers both."""

_NEGLIGIBLE = 1e-4
"""A gap below this share of the largest is left over from the alignment."""

_FAR = 0.1
"""A sample of a stress map is misplaced if more steps move it alone by this share of the map's width."""

_AT_ITS_PLACE = 0.1
"""A sample stands in another's place if it is this much nearer to that than to its own."""


class Misplaced(msgspec.Struct, frozen=True):
    """A sample that is ``distance`` from its place, in the map's units, and the one whose place it has, if any."""

    object: int
    label: str
    distance: float
    in_place_of: int | None = None


def aligned(A: Doubles, goal: Doubles, *, scale: bool = False, on: Doubles | None = None) -> Doubles:
    """The map A, moved, turned and mirrored to lie over ``goal``, and resized if ``scale``.

    ``on`` has 1 for each row that counts, and 0 for the others. Without it all count.
    """
    weights = np.ones((len(A), 1)) if on is None else on[:, None]
    own_centre, centre = ((weights * Z).sum(axis=0) / weights.sum() for Z in (A, goal))
    own_size, size = abs(A - own_centre).max() or 1, abs(goal - centre).max() or 1
    own, wanted = (A - own_centre) / own_size, (goal - centre) / size
    turned = own @ rotation(weights * wanted, own)
    factor = size * float(np.vdot(weights * wanted, turned)) / (norm(weights * turned) ** 2 or 1) if scale else own_size
    return np.asarray(turned * factor + centre)


def aligned_on_most(A: Doubles, goal: Doubles, *, scale: bool = False) -> Doubles:
    """As `aligned`, but so that a few rows that are far off do not pull the others away."""
    found = aligned(A, goal, scale=scale)
    for _ in range(_ROUNDS):
        gaps = distances(found, goal)
        best = gaps <= np.quantile(gaps, 1 - _MOST_MISPLACED)
        if best.sum() > A.shape[1]:
            found = aligned(A, goal, scale=scale, on=best.astype(float))
    return found


def distances(A: Doubles, B: Doubles) -> Doubles:
    """The distance between each row of A and that of B, at any scale."""
    return np.asarray(np.hypot.reduce(abs(A - B), axis=1))


def outliers(gaps: Doubles, floor: float) -> list[int]:
    """The few whose gaps are above ``floor`` and far above the others', largest first. Empty if they are many."""
    far = np.flatnonzero(gaps > max(floor, STANDS_OUT * float(np.median(gaps))))
    return [int(i) for i in far[np.argsort(-gaps[far])]] if len(far) <= _MOST_MISPLACED * len(gaps) else []


def find_misplaced(Y: Doubles, expected: Doubles, errors: Doubles) -> list[int]:
    """The rows of Y that are far from ``expected`` while the others agree. ``errors`` bound what saving did."""
    gaps = distances(Y, expected)
    floor = _ROUNDINGS * float(np.hypot.reduce(errors, axis=1).max())
    return outliers(gaps, max(floor, _NEGLIGIBLE * float(gaps.max())))


def moved_far(Y: Doubles, settled: Doubles) -> list[int]:
    """The few rows of the stress map Y that lie far from their places in the ``settled`` map."""
    return outliers(distances(Y, settled), _FAR * float(np.ptp(Y, axis=0).max()))


def describe_misplaced(rows: list[int], Y: Doubles, expected: Doubles, names: tuple[str, ...]) -> tuple[Misplaced, ...]:
    """These rows of the map Y with their ``names``, how far they are from ``expected``, and whose place they have."""
    found = []
    for i in rows:
        gaps = distances(expected[rows], Y[i])
        own, other = float(gaps[rows.index(i)]), int(gaps.argmin())
        found.append(Misplaced(i, names[i], own, rows[other] if gaps[other] < _AT_ITS_PLACE * own else None))
    return tuple(found)
