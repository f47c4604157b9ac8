"""The judge of where one run of a stress method ends.

Stress is not convex, so any local minimum will do. Only a target that declares SMACOF is held to a path:
another may wander, restart or stop short of its start, as long as a full run ends near some minimum.
"""

import math
from functools import cache

import numpy as np
from msgspec.structs import replace

from mdscheck.operations.rulings import Precision, Ruling, at_most
from mdscheck.operations.stress.descent import descend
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
"""How much relative stress SMACOF may add to that of the start, by rounding and by how it stops."""
_RESTLESS, _RESTLESS_MARGIN = 1.02, 5e-3
"""A stochastic method never comes to rest. It may end at this multiple of a minimum's stress, or this far above 0."""
_PERFECT = 1e-12
"""A start with less relative stress than this fits exactly, but for rounding."""
_FURTHER_STEPS, _FURTHER_GAIN, _FURTHER_MARGIN = 3, 1.25, 1e-2
"""Even on a plateau, these steps cannot divide the squared stress by more than this gain, beyond this margin."""
_FLAT = 1e-6
"""A map whose last axis is this much shorter than its first has never left a subspace."""
_FLAT_MARGIN = 1e-4
"""The relative stress that an unused axis may cost."""
_BEST_FACTOR, _BEST_MARGIN = 1.1, 5e-3
"""How far above the best known relative stress a method's own start should end."""


def stress_noise(precision: Precision) -> float:
    """What rounding can do to a relative stress, when distances come from inner products."""
    return 8 * math.sqrt(precision.eps)


def restless(stress: float) -> float:
    """The highest relative stress at which a method that has reached this one may end."""
    return math.hypot(_RESTLESS * stress, _RESTLESS_MARGIN)


def judge_progress(truth: StressTruth, Y: Doubles, precision: Precision, *, smacof: bool) -> list[Ruling]:
    """The rulings on the scaled map Y, against the start and the best known map."""
    if truth.start is None:
        return _from_own_start(truth, Y)
    start, end, full_run = truth.misfit(truth.start), truth.misfit(Y), truth.max_iter >= FULL_RUN
    if math.isnan(start) or not (smacof or full_run):
        return []
    detail = f"the relative stress goes from {start:.6g} to {end:.6g}"
    descent = cache(lambda: descend(truth, Y))
    ceiling = start + max(stress_noise(precision), _ORDINAL_RISE if truth.ordinal else _RISE)
    if truth.ordinal and not full_run:  # the first step may lead towards the table itself, as R's smacof does
        ceiling = max(ceiling, math.sqrt(truth.squared_sine(truth.start)))
    elif truth.ordinal or not smacof:
        ceiling = max(ceiling, restless(start))
        if end > ceiling:  # it may have ended at another minimum
            ceiling = max(ceiling, restless(descent().further))
    rulings = [at_most(PERFECT if start < _PERFECT else DESCENT, end, ceiling, detail)]
    best = math.nan if truth.best is None else truth.misfit(truth.best)
    excess = start**2 - best**2
    if full_run and excess > 2 * _LOOSE_STOP:
        goal = math.sqrt(best**2 + max(_EXCESS_LEFT * excess, _LOOSE_STOP))
        if end > goal:
            goal = max(goal, descent().ceiling)
        rulings.append(at_most(CONVERGES, end, goal, f"{detail}; a minimum nearby has {best:.6g}"))
    elif full_run and is_flat(Y) and not is_flat(truth.start):
        rulings.append(_not_a_saddle(truth, Y))
    return rulings


def _from_own_start(truth: StressTruth, Y: Doubles) -> list[Ruling]:
    if truth.max_iter < FULL_RUN:
        return []
    end = truth.misfit(Y)
    rulings = [_not_in_motion(truth, Y, end)]
    if rulings[0].status == "pass" and is_flat(Y):
        rulings = [_not_a_saddle(truth, Y)]
    if truth.best is not None:
        best = truth.misfit(truth.best)
        detail = f"relative stress {end:.4g}, and the best known is {best:.4g}"
        rulings.append(at_most(BEST_KNOWN, end, _BEST_FACTOR * best + _BEST_MARGIN, detail))
    return rulings


def _not_in_motion(truth: StressTruth, Y: Doubles, end: float) -> Ruling:
    """One run may stop on a plateau, so this asks only that a few more steps gain little."""
    for _ in range(_FURTHER_STEPS):
        Y = truth.step(Y)
    further = truth.misfit(Y)
    detail = (
        f"from its own start the relative stress ends at {end:.4g}, and three SMACOF steps take it to {further:.4g}"
    )
    return at_most(CONVERGES, end, math.sqrt(_FURTHER_GAIN * further**2 + _FURTHER_MARGIN), detail)


def is_flat(Y: Doubles) -> bool:
    """Whether a map leaves one of its axes unused."""
    lengths = np.linalg.svd(Y - Y.mean(axis=0), compute_uv=False)
    return bool(lengths[-1] <= _FLAT * lengths[0])


def _not_a_saddle(truth: StressTruth, Y: Doubles) -> Ruling:
    """A metric minimum that leaves an axis unused is the global one, so there no better map may be known."""
    found = descend(truth, Y)
    lower, ceiling = found.further, found.ceiling
    if truth.best is not None and not truth.ordinal and not is_flat(truth.best):
        lower = min(lower, truth.misfit(truth.best))
        ceiling = min(ceiling, _BEST_FACTOR * lower + _FLAT_MARGIN)
    detail = (
        f"the map uses fewer than {Y.shape[1]} axes. Its relative stress is {found.end:.4g}, "
        f"and one with all of them has {lower:.4g}"
    )
    return replace(at_most(CONVERGES, found.end, ceiling, detail), edition=2)
