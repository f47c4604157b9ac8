"""The judge of the stress that a method reports."""

import math
from collections.abc import Iterator
from typing import get_args

import numpy as np
from msgspec.structs import replace

from mdscheck.operations.rulings import Precision, Ruling, bounded, skipped
from mdscheck.operations.stress.judge import FULL_RUN
from mdscheck.operations.stress.rules import STRESS
from mdscheck.operations.stress.truth import ORDINAL_FORMULAS, StressConventions, StressTruth
from mdscheck.report import Reason
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties
from mdsref.stress import FORMULAS, Formula, pair_distances

_ROOT_EPS_SHARE = 1 / 128
"""Distances from inner products lose half their digits when points nearly coincide. At the limit this is 8√ε."""
_LAG_FACTOR, _LAG_MARGIN = 1.05, 0.01
"""How far a lagged stress-1 may lie above its limit S/√(1 − S²), after a full run with a loose stop."""
_LAG_FROM_ANY_START = 3.0
"""The most after a short run from an unknown start, whose distances have a cosine of at least 1/3 with the table."""
_SAME_RELATIVE, _SAME_ABSOLUTE = 1e-6, 1e-14
"""When two squared stresses count as one number, in the search for a mix-up."""
_ITERATES = 100
"""How many steps of SMACOF are searched for the map that a wrong stress belongs to."""


def judge_stress(
    truth: StressTruth, Y: Doubles, reported: float, conventions: StressConventions, precision: Precision
) -> Ruling:
    """Whether ``reported``, in the target's own units and formula, is the stress of the scaled map Y."""
    true = _per_disparity(truth, Y) if conventions.stress == "per-disparity" else truth.squared(Y, truth.formula)
    if conventions.units == "normalised" and truth.formula == "raw":
        reported = float(np.ldexp(reported * truth.total / len(truth.pair_weights), 2 * truth.shift))
    claimed = _as_squared(truth, reported, truth.formula, percent=conventions.percent)
    if math.isnan(true):
        return skipped(STRESS, Reason.INAPPLICABLE, "the stress of this map is undefined")
    error, edition = abs(claimed - true), 1
    if conventions.stress == "stress-1-lagged" and claimed >= true:
        error, edition = max(math.sqrt(claimed) - _lagged_ceiling(truth, true), 0), 2

    def detail() -> str:
        value = true if truth.formula == "sammon" else math.sqrt(true)
        if truth.formula == "raw":
            value = np.ldexp(true * truth.total, 2 * truth.shift)
        value = 100 * value if conventions.percent else value
        return f"reported {reported:.9g}, and the map has {value:.9g} ({conventions.stress})"

    ruling = bounded(
        STRESS,
        error,
        unit=len(Y) * precision.eps + math.sqrt(precision.eps) * true * _ROOT_EPS_SHARE,
        limit=precision.limit,
        size=max(true, 1),
        detail=detail,
        allowance=conventions.tolerance * true,
    )
    if ruling.status != "fail":
        return ruling
    # The check is on the scale of the table. What a user sees is the error of the number itself.
    seen = abs(claimed - true) / max(true, precision.eps)
    return replace(ruling, error=seen, edition=edition).because(*_mix_up(truth, Y, reported, claimed))


def _per_disparity(truth: StressTruth, Y: Doubles) -> float:
    """Σ w (f − d)² / Σ w f², with the disparities scaled so that the denominator is the number of pairs."""
    d, w = pair_distances(Y), truth.pair_weights
    fit = truth.disparities(d)
    return float(w @ (fit * np.sqrt(len(w) / (w @ fit**2)) - d) ** 2 / len(w))


def _lagged_ceiling(truth: StressTruth, true: float) -> float:
    """After a Guttman step, a lagged stress is at most the tangent of the angle between the disparities and the
    distances before it. That angle only narrows, from the start's with the table to the sine S at a minimum."""
    if truth.max_iter >= FULL_RUN:
        squared_sine = true
    elif truth.start is None:
        return _LAG_FROM_ANY_START
    else:
        squared_sine = max(truth.squared_sine(truth.start), true)
    return _LAG_FACTOR * math.sqrt(squared_sine / (1 - squared_sine)) + _LAG_MARGIN if squared_sine < 1 else math.inf


def _as_squared(truth: StressTruth, reported: float, formula: Formula, *, percent: bool) -> float:
    """A reported stress on the scale of `StressTruth.squared`."""
    value = reported / 100 if percent else reported
    if formula == "raw":
        return float(np.ldexp(value, -2 * truth.shift) / truth.total)
    return value if formula == "sammon" else value * abs(value)


def _mix_up(truth: StressTruth, Y: Doubles, reported: float, claimed: float) -> tuple[Reason, str]:
    """Which other map or formula a wrong stress belongs to, if any, and the words for it."""

    def matches(value: float, other: float) -> bool:
        return abs(value - other) <= _SAME_RELATIVE * other + _SAME_ABSOLUTE

    if math.isnan(reported):
        return Reason.NOT_FINITE, ""
    for name, other in _earlier_maps(truth):
        if matches(claimed, truth.squared(other, truth.formula)):
            return Reason.EARLIER_MAP, f"; it is the stress of {name}"
    if matches(claimed, 2 * truth.squared(Y, truth.formula)):
        return Reason.PAIRS_TWICE, "; it counts every pair twice"
    tie_rules: list[Ties] = [truth.ties]
    if len(np.unique(truth.used)) < len(truth.used):
        tie_rules += [rule for rule in get_args(Ties) if rule != truth.ties]
    forms = [(name, ties) for name in FORMULAS for ties in (tie_rules if name in ORDINAL_FORMULAS else [truth.ties])]
    for formula, ties in forms:
        value = truth.squared(Y, formula, ties)
        for percent in (False, True):
            if not matches(_as_squared(truth, reported, formula, percent=percent), value):
                continue
            words = [f"stress={formula}", "percent" if percent else "", f"ties={ties}" if ties != truth.ties else ""]
            return Reason.OTHER_FORMULA, f"; it matches {', '.join(filter(None, words))}"
    return Reason.TOO_FAR, ""


def _earlier_maps(truth: StressTruth) -> Iterator[tuple[str, Doubles]]:
    """Maps whose stress a target might report by mistake, with their names."""
    if (Y := truth.start) is None:
        return
    yield "the start", Y
    if not truth.ordinal:
        for step in range(1, int(min(truth.max_iter, _ITERATES))):
            Y = truth.step(Y)
            yield f"SMACOF's iterate {step}", Y
