"""Signs found by asking the target again with one thing changed."""

from mdscheck.faults.fault import Lab, Symptom
from mdscheck.operations.problem import as_float
from mdscheck.protocol import Crash

_SEARCHED = ("answer", "stress", "accuracy")


def other_units(symptom: Symptom, lab: Lab) -> str | None:
    problem = symptom.problem
    if symptom.aspect == "units":
        return f"The same input times {symptom.case.entry.factor} gets another answer."
    if symptom.aspect not in _SEARCHED or problem.main.dtype.kind != "f" or problem.main.itemsize < 8:
        return None

    def right(shift: int) -> bool:
        return lab.cures(symptom, problem.rescaled(shift))

    # Towards entries near 1 first; then up and down, since a short axis can lie under a cut-off even there.
    shifts = [size - problem.magnitude for size in (0, 40, -6)]
    good, bad = next((shift for shift in shifts if shift and right(shift)), None), 0
    if good is None:
        return None
    while lab.thorough and abs(good - bad) > 1 and not (isinstance(symptom.reply, Crash) and symptom.reply.fatal):
        middle = (good + bad) // 2
        good, bad = (middle, bad) if right(middle) else (good, middle)
    scale = symptom.case.number("scale", 1)
    power = scale.numerator.bit_length() - scale.denominator.bit_length()
    exact = (scale.numerator * scale.denominator).bit_count() == 1
    prefix, power = ("", power) if exact else (f"{symptom.case.entry.scale} × ", 0)
    cause = "an absolute tolerance" if abs(problem.magnitude + bad) <= 100 else "overflow or underflow"
    return f"Right at scale {prefix}2^{power + good}, wrong at {prefix}2^{power + bad}: {cause} is the likely cause."


def as_doubles(symptom: Symptom, lab: Lab) -> str | None:
    problem = symptom.problem
    if problem.main.dtype.kind == "f" or symptom.aspect not in _SEARCHED:
        return None
    doubles = {name: as_float(problem.args[name]) for name in problem.scalable if problem.args[name] is not None}
    cured = lab.cures(symptom, problem.variant(doubles))
    return f"The same numbers as doubles, in place of {problem.main.dtype}, get a right answer." if cured else None


def contiguous(symptom: Symptom, lab: Lab) -> str | None:
    layout = symptom.case.entry.layout
    cured = layout and symptom.aspect in _SEARCHED and lab.cures(symptom, symptom.problem)
    return f"A plain copy, in place of a {layout} array, gets a right answer." if cured else None


def afresh(symptom: Symptom, lab: Lab) -> str | None:
    if symptom.aspect == "history":
        return "A first call is answered rightly, and the one straight after it is not."
    if symptom.aspect != "answer" or not lab.thorough:
        return None
    lab.session.close()
    cured = lab.cures(symptom, symptom.problem, symptom.case.entry.layout)
    return "A newly started target gets the same input right." if cured else None
