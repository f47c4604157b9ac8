"""Signs found by asking the target again with one thing changed. Each returns its evidence in words, or None."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import get_args

import numpy as np
from msgspec import structs

from mdscheck.cases.expressions import binary_exponent
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.diagnosis.variations import mapped, scaled, with_units
from mdscheck.judging.trial import Trial, judge_reply
from mdscheck.operations.arrays import as_float, columns
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.problem import ORDINARY_RANGE
from mdscheck.operations.rules import ACCURACY, ANSWERS, UNITS
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.rules import MISSING, STRESS
from mdscheck.protocol.messages import Answer, Reply, Unrecorded

_SEARCHED = (ANSWERS, STRESS, ACCURACY)
"""The aspects that another input can cure."""
_LARGE_UNITS = 40
"""At 2^40, even an axis at rounding level is above any absolute cut-off in use."""
_OTHER_UNITS = (0, 38, -6)
"""Sizes to try, as powers of two: near 1 first; then up and down, since a short axis can be cut off even there."""
_NEAR_ONE = 12
"""Within 2^±this, a wrong stress that other units mend is more likely an iteration that stops sooner.
The same goes for a failure on missing pairs.
"""
_NEIGHBOURS = 4
"""A failure that comes and goes with rounding is not one of scale, so this many scales in a row must fail."""
_TESTED = 4
"""How many failures, and how many other shapes, a threshold is tested on."""
_ODD_FACTORS = (1.1, 1.3, 1.7)
"""Unlike powers of two, these change the rounding."""
_FAR_UNITS = 90
"""At 2^±this, any absolute tolerance has long been passed, and nothing overflows."""
_REJUDGED = 40
"""How many failures, and how many passes, are judged again under another declaration."""
_RARE = 10
"""Another convention shows on more than one case in so many."""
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
    if lab.session is None:  # there is nobody to ask, so no large table is copied in vain
        return None
    specific = symptom.aspect is STRESS or symptom.rule is MISSING
    if symptom.aspect not in _SEARCHED or (specific and abs(problem.magnitude) < _NEAR_ONE):
        return None
    if isinstance(problem, GramProblem) and _has_ordinary_axes(problem) and not _way_out(symptom, lab):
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
    elif isinstance(problem, StressProblem):
        cause = "an absolute tolerance or step length"
    else:
        cause = "an absolute tolerance" if way > 0 else "an absolute limit or tolerance"
    return f"Right at scale {_scale(symptom, good)}, wrong at {_scale(symptom, bad)}: {cause} is the likely cause."


def threshold_holds(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """The units decide, and not the rounding that comes with them, and they do so for other shapes too."""
    searched = [one for one in explained if len(one.plan.problems) == 1 and not one.fatal][:_TESTED]
    # A target that no longer answers can refute nothing.
    if not searched or isinstance(lab.ask(searched[0].problem), Unrecorded):
        return True
    ways = [way for symptom in searched if (way := _way_out(symptom, lab))]
    if 2 * len(ways) <= len(searched):
        return False
    first = searched[0]
    if isinstance(first.problem, StressProblem):  # a perfect start is right in any units, and so refutes nothing
        passes = [trial for trial in passes if any(ruling.rule is first.rule for ruling in trial.rulings)]
    shapes = [trial.problem for trial in passes if trial.problem.n > 2 and trial.problem.main.any()]
    shapes = shapes[:: max(1, len(shapes) // _TESTED)][:_TESTED]
    far = [shape.rescaled(-ways[0] * _FAR_UNITS - shape.magnitude) for shape in shapes]
    # Overflow sets in further out still, and needs no proof.
    beyond = abs(first.problem.magnitude) > _FAR_UNITS
    return beyond or not far or not all(lab.cures(first, shape) for shape in far)


def _way_out(symptom: Symptom, lab: Lab) -> int:
    """1 if larger units cure a failure however they round, −1 if smaller ones do, and otherwise 0."""
    problem = symptom.problem
    if isinstance(problem, GramProblem) and not isinstance(symptom.reply, Answer) and _has_ordinary_axes(problem):
        # No cut-off is near, so other units can only have turned rounding noise into an axis.
        return 0
    if more_axes_when_large(symptom, lab):
        return 1
    if isinstance(problem, StressProblem):
        # Its judge leaves room for rounding.
        return 1 if problem.magnitude < 0 else -1
    for shift in (size - problem.magnitude for size in _OTHER_UNITS):
        if shift and all(lab.cures(symptom, scaled(problem, 2.0**shift * odd)) for odd in _ODD_FACTORS):
            way = 1 if shift > 0 else -1
            return 0 if any(lab.cures(symptom, scaled(problem, odd**-way)) for odd in _ODD_FACTORS) else way
    return 0


def _has_ordinary_axes(problem: MapProblem) -> bool:
    values = problem.truth.spectrum().values
    lengths = problem.truth.in_units(values[values > problem.tolerance.negligible])
    return bool(lengths.size and (abs(np.log2(lengths)) < _NEAR_ONE).all())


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
    types = [problem.args[name].dtype for name in with_units(problem) if problem.args[name].dtype.kind != "f"]
    if not types or symptom.aspect not in _SEARCHED:
        return None
    cured = lab.cures(symptom, mapped(problem, as_float))
    return f"The same numbers as doubles, in place of {types[0]}, get a right answer." if cured else None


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


def one_declaration_fits(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """Some other declaration makes all these answers right, and none wrong that is right now."""
    if _RARE * len(explained) < len(passes):
        return False
    declared, rule = explained[0].problem.conventions, explained[0].rule
    types = {field.name: field.type for field in structs.fields(declared)}
    names = [name for name, held in declared.held_by.items() if rule.name in held]
    trials = [*(symptom.trial for symptom in explained[:: max(1, len(explained) // _REJUDGED)]), *passes[:_REJUDGED]]
    for values in itertools.product(*(get_args(types[name]) or (False, True) for name in names)):
        other = structs.replace(declared, **dict(zip(names, values, strict=True)))
        rulings = (judge_reply(replace(trial.problem, conventions=other), trial.replies[0]) for trial in trials)
        if not any(one.rule is rule and one.status == "fail" for some in rulings for one in some):
            return True
    return False
