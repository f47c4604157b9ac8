"""The judge of where a stress method ends. Stress is not convex, so the rules are those of any local minimum."""

import math

from mdscheck.operations.rulings import Precision, Ruling, at_most
from mdscheck.operations.stress.rules import BEST_KNOWN, CONVERGES, DESCENT, PERFECT
from mdscheck.operations.stress.truth import StressTruth
from mdsref.bounds import Doubles

FULL_RUN = 100
"""From this many steps on, a method is expected to have converged."""

_LOOSE_STOP = 1e-3
"""The squared relative stress that a loose but legitimate stopping rule may leave above a minimum."""
_EXCESS_LEFT = 0.1
"""The share of its excess squared stress that a start near a minimum may keep."""
_RISE, _ORDINAL_RISE = 1e-6, 1e-4
"""How much relative stress a loose stopping rule may add to that of the start. Ordinal methods stop more loosely."""
_PERFECT = 1e-12
"""A start with less relative stress than this fits exactly, but for rounding."""
_FURTHER_STEPS, _FURTHER_GAIN, _FURTHER_MARGIN = 3, 1.25, 1e-2
"""At a minimum, these steps cannot divide the squared stress by more than this gain, beyond this margin."""
_BEST_FACTOR, _BEST_MARGIN = 1.1, 5e-3
"""How far above the best known relative stress a method's own start should end."""


def stress_noise(precision: Precision) -> float:
    """What rounding can do to a relative stress, when distances come from inner products."""
    return 8 * math.sqrt(precision.eps)


def judge_progress(truth: StressTruth, Y: Doubles, precision: Precision) -> list[Ruling]:
    """The rulings on the scaled map Y, against the start and the best known map."""
    end = truth.misfit(Y)
    best = math.nan if truth.best is None else truth.misfit(truth.best)
    if truth.start is None:
        rulings = [_settled(truth, Y, end)] if truth.max_iter >= FULL_RUN else []
        if truth.best is not None:
            detail = f"relative stress {end:.4g}, and the best known is {best:.4g}"
            rulings.append(at_most(BEST_KNOWN, end, _BEST_FACTOR * best + _BEST_MARGIN, detail))
        return rulings
    start = truth.misfit(truth.start)
    if math.isnan(start):
        return []
    noise = max(stress_noise(precision), _ORDINAL_RISE if truth.ordinal else _RISE)
    detail = f"the relative stress goes from {start:.6g} to {end:.6g}"
    rulings = [at_most(PERFECT if start < _PERFECT else DESCENT, end, start + noise, detail)]
    excess = start**2 - best**2
    if truth.max_iter >= FULL_RUN and excess > 2 * _LOOSE_STOP:
        goal = math.sqrt(best**2 + max(_EXCESS_LEFT * excess, _LOOSE_STOP))
        rulings.append(at_most(CONVERGES, end, goal, f"{detail}; a minimum nearby has {best:.6g}"))
    return rulings


def _settled(truth: StressTruth, Y: Doubles, end: float) -> Ruling:
    """Whichever minimum the target's own start leads to, a few more steps gain little there."""
    for _ in range(_FURTHER_STEPS):
        Y = truth.step(Y)
    further = truth.misfit(Y)
    detail = (
        f"from its own start the relative stress ends at {end:.4g}, and three SMACOF steps take it to {further:.4g}"
    )
    return at_most(CONVERGES, end, math.sqrt(_FURTHER_GAIN * further**2 + _FURTHER_MARGIN), detail)
