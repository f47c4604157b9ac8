"""Signs found by asking the target again with one thing changed. Each returns its evidence in words, or None."""

from fractions import Fraction

import numpy as np

from mdscheck.cases.expressions import binary_exponent
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.operations.arrays import as_float, columns
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import ORDINARY_RANGE
from mdscheck.operations.rules import ACCURACY, ANSWERS, UNITS
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.rules import STRESS
from mdscheck.protocol.messages import Answer, Reply

_SEARCHED = (ANSWERS, STRESS, ACCURACY)
"""The aspects that another input can cure."""
_LARGE_UNITS = 40
"""At 2^40, even an axis at rounding level is above any absolute cut-off in use."""
_OTHER_UNITS = (0, 38, -6)
"""Sizes to try, as powers of two: near 1 first; then up and down, since a short axis can be cut off even there."""
_NEAR_ONE = 12
"""Within 2^±this, a wrong stress that other units mend is more likely an iteration that stops sooner."""
_NEIGHBOURS = 4
"""A failure that comes and goes with rounding is not one of scale, so this many scales in a row must fail."""
_FAR = 16
"""Points are far from the origin when that is this many times their spread away."""


def _axes(reply: Reply) -> int:
    Y = reply.values.get("Y") if isinstance(reply, Answer) else None
    return int(columns(Y).any(axis=0).sum()) if Y is not None and Y.ndim in (1, 2) else 0


def more_axes_when_large(symptom: Symptom, lab: Lab) -> bool:
    """Whether axes that are missing from the answer come back in large units."""
    problem = symptom.problem
    if not isinstance(problem, GramProblem) or symptom.trial.answer is None or problem.magnitude >= _LARGE_UNITS:
        return False
    needed = int((problem.truth.spectrum().values[: problem.k] > problem.tolerance.negligible).sum())
    return _axes(symptom.reply) < needed <= _axes(lab.ask(problem.rescaled(_LARGE_UNITS - problem.magnitude)))


def other_units(symptom: Symptom, lab: Lab) -> str | None:
    """The same input in other units gets a right answer."""
    problem, link = symptom.problem, symptom.whole.plan.link
    if symptom.aspect is UNITS and link:
        return f"The same input times 2^{link.shift} gets another answer."
    if symptom.aspect not in _SEARCHED or (symptom.aspect is STRESS and abs(problem.magnitude) < _NEAR_ONE):
        return None

    def right(shift: int) -> bool:
        return lab.cures(symptom, problem.rescaled(shift))

    shifts = [size - problem.magnitude for size in _OTHER_UNITS]
    good, bad = next((shift for shift in shifts if shift and right(shift)), None), 0
    if good is None:
        return "Axes that are zero here come back in larger units." if more_axes_when_large(symptom, lab) else None
    if symptom.fatal:
        return f"Right at scale {_scale(symptom, good)}, wrong at {_scale(symptom, bad)}."
    way = 1 if good > 0 else -1
    if any(right(-way * step) for step in range(_NEIGHBOURS)) or not (right(good + way) or right(good - way)):
        return None
    while lab.thorough and abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if right(middle) else (good, middle)
    if abs(problem.magnitude + bad) > ORDINARY_RANGE:
        cause = "overflow or underflow"
    else:
        cause = (
            "an absolute tolerance or step length" if isinstance(problem, StressProblem) else "an absolute tolerance"
        )
    return f"Right at scale {_scale(symptom, good)}, wrong at {_scale(symptom, bad)}: {cause} is the likely cause."


def _scale(symptom: Symptom, shift: int) -> str:
    """The scale of the failing call, times 2^shift."""
    plan = symptom.whole.plan
    if plan.link and len(symptom.requests) > 1:
        shift += plan.link.shift
    scale = plan.scale or Fraction(1)
    power = binary_exponent(scale)
    return f"{float(scale) * 2.0**shift:.3g}" if power is None else f"2^{power + shift}"


def as_doubles(symptom: Symptom, lab: Lab) -> str | None:
    """Integer input gets a right answer once it is converted."""
    problem = symptom.problem
    if problem.main.dtype.kind == "f" or symptom.aspect not in _SEARCHED:
        return None
    doubles = {name: as_float(problem.args[name]) for name in problem.scalable if problem.args[name] is not None}
    cured = lab.cures(symptom, problem.variant(doubles))
    return f"The same numbers as doubles, in place of {problem.main.dtype}, get a right answer." if cured else None


def recentred(symptom: Symptom, lab: Lab) -> str | None:
    """Points far from the origin get a right answer once they are centred."""
    X = as_float(symptom.problem.main)
    far = symptom.aspect in _SEARCHED and abs(X).max() > _FAR * np.ptp(X, axis=0).max()
    cured = far and lab.cures(symptom, symptom.problem.variant({"X": X - X.mean(axis=0)}))
    return "The same points, moved to the origin, get a right answer." if cured else None


def contiguous(symptom: Symptom, lab: Lab) -> str | None:
    """An array with an unusual layout gets a right answer once it is copied."""
    layout = symptom.trial.plan.layout
    cured = layout and symptom.aspect in _SEARCHED and lab.cures(symptom, symptom.problem)
    return f"A plain copy, in place of a {layout} array, gets a right answer." if cured else None


def afresh(symptom: Symptom, lab: Lab) -> str | None:
    """The same call gets a right answer from a new process."""
    if symptom.aspect is not ANSWERS or not lab.thorough or lab.session is None:
        return None
    lab.session.close()
    cured = lab.cures(symptom, symptom.problem, symptom.trial.plan.layout)
    return "A newly started target gets the same input right." if cured else None
