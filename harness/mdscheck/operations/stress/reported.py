"""The judge of the stress that a method reports."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from mdscheck.operations.rulings import Precision, Ruling, bounded, skipped
from mdscheck.operations.stress.judge import FULL_RUN
from mdscheck.operations.stress.rules import STRESS
from mdscheck.operations.stress.truth import StressConventions, StressTruth
from mdscheck.report import Reason
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties
from mdsref.stress import FORMULAS, Formula, stress

_ROOT_EPS_SHARE = 1 / 128
"""Distances from inner products lose half their digits when points nearly coincide. At the limit this is 8√ε."""
_LAG_FACTOR, _LAG_MARGIN = 1.1, 0.01
"""How far a lagged stress-1 may lie above its limit S/√(1 − S²), after a full run with a loose stop."""
_LAG_BOUNDED_UP_TO = 0.5
"""Past this squared stress, that limit grows too steeply to bound anything."""
_SAME_RELATIVE, _SAME_ABSOLUTE = 1e-6, 1e-14
"""When two squared stresses count as one number, in the search for a mix-up."""
_ITERATES = 100
"""How many steps of SMACOF are searched for the map that a wrong stress belongs to."""


def judge_stress(
    truth: StressTruth, Y: Doubles, reported: float, conventions: StressConventions, precision: Precision
) -> Ruling:
    """Whether ``reported``, in the target's own units and formula, is the stress of the scaled map Y."""
    true = truth.squared(Y, truth.formula)
    claimed = _as_squared(truth, reported, truth.formula, percent=conventions.percent)
    if math.isnan(true):
        return skipped(STRESS, Reason.INAPPLICABLE, "the stress of this map is undefined")
    error = abs(claimed - true)
    if conventions.stress == "stress-1-lagged" and claimed >= true:
        settled = truth.max_iter >= FULL_RUN and true < _LAG_BOUNDED_UP_TO
        ceiling = _LAG_FACTOR * math.sqrt(true / (1 - true)) + _LAG_MARGIN if settled else math.inf
        error = math.sqrt(claimed) - ceiling if math.sqrt(claimed) > ceiling else 0

    def detail() -> str:
        value = stress(truth.table, Y, truth.formula, ties=truth.ties, weights=truth.weights, digits=None)
        value = np.ldexp(value, 2 * truth.shift) if truth.formula == "raw" else value
        value = 100 * value if conventions.percent else value
        return f"reported {reported:.9g}, and the map has {value:.9g} ({truth.formula})"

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
    return replace(ruling, error=seen).because(*_mix_up(truth, Y, reported, claimed))


def _as_squared(truth: StressTruth, reported: float, formula: Formula, *, percent: bool) -> float:
    """A reported stress on the scale of `StressTruth.squared`."""
    value = reported / 100 if percent else reported
    if formula == "raw":
        total = stress(truth.table, np.zeros((len(truth.table), 1)), weights=truth.weights, digits=None)
        return float(np.ldexp(value, -2 * truth.shift) / total)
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
    tie_rules: tuple[Ties, ...] = (truth.ties, "secondary", "primary", "index")
    for formula, percent, ties in itertools.product(FORMULAS, (False, True), tie_rules):
        if matches(_as_squared(truth, reported, formula, percent=percent), truth.squared(Y, formula, ties)):
            words = [f"stress={formula}", "percent" if percent else "", f"ties={ties}" if ties != truth.ties else ""]
            return Reason.OTHER_FORMULA, f"; it matches {', '.join(filter(None, words))}"
    return Reason.TOO_FAR, ""


def _earlier_maps(truth: StressTruth) -> Iterator[tuple[str, Doubles]]:
    """Maps whose stress a target might report by mistake, with their names."""
    if (Y := truth.start) is None:
        return
    yield "the start", Y
    if not truth.ordinal:
        for step in range(1, min(truth.max_iter, _ITERATES)):
            Y = truth.step(Y)
            yield f"SMACOF's iterate {step}", Y
