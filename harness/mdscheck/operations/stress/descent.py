"""How far a map is from a local minimum of its stress."""

import math
from dataclasses import dataclass

from mdscheck.cases import seeded
from mdscheck.operations.stress.truth import StressTruth
from mdsref.bounds import Doubles, norm

STEPS = 50
"""Enough to gain most of what a cut-off run has left, and too few to reach another basin."""
_JITTER = 0.01
"""A step never leaves the subspace of its map, so the map is first shaken by this share of its size."""
_SETTLED_GAIN, _SETTLED_MARGIN = 1.25, 1e-3
"""Near a minimum, the steps cannot divide the squared stress by more than this gain, beyond this margin.

docs/judge.md has what right methods and cut-off ones make of that limit.
"""


@dataclass(frozen=True)
class Descent:
    """The relative stress of a map, and the least that further steps reach, with the map that has it."""

    end: float
    further: float
    map: Doubles

    @property
    def ceiling(self) -> float:
        """The highest relative stress that counts as near this minimum."""
        return math.sqrt(_SETTLED_GAIN * self.further**2 + _SETTLED_MARGIN)

    @property
    def settled(self) -> bool:
        """Whether the map was near a local minimum."""
        return self.end <= self.ceiling


def descend(truth: StressTruth, Y: Doubles, steps: int = STEPS) -> Descent:
    """Shake the scaled map Y, and take so many steps of SMACOF on the truth's objective."""
    Y = Y - Y.mean(axis=0)
    Z = Y + _JITTER * norm(Y) / math.sqrt(Y.size) * seeded.bell("descent", *Y.shape)
    for _ in range(steps):
        Z = truth.step(Z)
    end, further = truth.misfit(Y), truth.misfit(Z)
    return Descent(end, further, Z) if further < end else Descent(end, end, Y)
