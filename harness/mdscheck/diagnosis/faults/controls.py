"""Signs found by asking the target again with one thing changed."""

import numpy as np

from mdscheck.cases.expressions import binary_exponent
from mdscheck.diagnosis.faults.fault import Lab, Symptom
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import as_float, columns
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.protocol.messages import Answer, Reply

_SEARCHED = ("answer", "stress", "accuracy")


def _axes(reply: Reply) -> int:
    Y = reply.values.get("Y") if isinstance(reply, Answer) else None
    return int(columns(Y).any(axis=0).sum()) if Y is not None and Y.ndim in (1, 2) else 0


def more_axes_when_large(symptom: Symptom, lab: Lab) -> bool:
    problem = symptom.problem
    if not isinstance(problem, GramProblem) or symptom.trial.answer is None or problem.magnitude >= 40:
        return False
    needed = int((problem.known().values[: problem.k] > problem.negligible(problem.known())).sum())
    return _axes(symptom.reply) < needed <= _axes(lab.ask(problem.rescaled(40 - problem.magnitude)))


def other_units(symptom: Symptom, lab: Lab) -> str | None:
    problem = symptom.problem
    if symptom.aspect == "units":
        return f"The same input times {symptom.case.entry.factor} gets another answer."
    # In ordinary units, a wrong stress that other units mend is more likely an iteration that stops sooner.
    if symptom.aspect not in _SEARCHED or (symptom.aspect == "stress" and abs(problem.magnitude) < 12):
        return None

    def right(shift: int) -> bool:
        return lab.cures(symptom, problem.rescaled(shift))

    # Towards entries near 1 first; then up and down, since a short axis can lie under a cut-off even there.
    shifts = [size - problem.magnitude for size in (0, 38, -6)]
    good, bad = next((shift for shift in shifts if shift and right(shift)), None), 0
    if good is None:
        return "Axes that are zero here come back in larger units." if more_axes_when_large(symptom, lab) else None
    # A failure that comes and goes with rounding is not one of scale, so the neighbours must agree.
    way = 1 if good > 0 else -1
    if not symptom.fatal and (
        any(right(-way * step) for step in (0, 1, 2, 3)) or not (right(good + way) or right(good - way))
    ):
        return None
    while lab.thorough and abs(good - bad) > 1 and not symptom.fatal:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if right(middle) else (good, middle)
    fact = f"Right at scale {_scale(symptom, good)}, wrong at {_scale(symptom, bad)}"
    if symptom.fatal:
        return f"{fact}."
    cause = "an absolute tolerance" + " or step length" * isinstance(problem, StressProblem)
    return f"{fact}: {cause if abs(problem.magnitude + bad) <= 100 else 'overflow or underflow'} is the likely cause."


def _scale(symptom: Symptom, shift: int) -> str:
    """The case's scale times 2^shift."""
    case = symptom.case
    scale = case.number("scale", 1) * (case.number("factor", 1) if len(symptom.requests) > 1 else 1)
    power = binary_exponent(scale)
    return f"{float(scale) * 2.0**shift:.3g}" if power is None else f"2^{power + shift}"


def as_doubles(symptom: Symptom, lab: Lab) -> str | None:
    problem = symptom.problem
    if problem.main.dtype.kind == "f" or symptom.aspect not in _SEARCHED:
        return None
    doubles = {name: as_float(problem.args[name]) for name in problem.scalable if problem.args[name] is not None}
    cured = lab.cures(symptom, problem.variant(doubles))
    return f"The same numbers as doubles, in place of {problem.main.dtype}, get a right answer." if cured else None


def recentred(symptom: Symptom, lab: Lab) -> str | None:
    X = as_float(symptom.problem.main)
    far = symptom.aspect in _SEARCHED and abs(X).max() > 16 * np.ptp(X, axis=0).max()
    cured = far and lab.cures(symptom, symptom.problem.variant({"X": X - X.mean(axis=0)}))
    return "The same points, moved to the origin, get a right answer." if cured else None


def contiguous(symptom: Symptom, lab: Lab) -> str | None:
    layout = symptom.case.entry.layout
    cured = layout and symptom.aspect in _SEARCHED and lab.cures(symptom, symptom.problem)
    return f"A plain copy, in place of a {layout} array, gets a right answer." if cured else None


def afresh(symptom: Symptom, lab: Lab) -> str | None:
    if symptom.aspect != "answer" or not lab.thorough or lab.session is None:
        return None
    lab.session.close()
    cured = lab.cures(symptom, symptom.problem, symptom.case.entry.layout)
    return "A newly started target gets the same input right." if cured else None
