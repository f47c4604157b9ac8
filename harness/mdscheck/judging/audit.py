"""Checking a case itself, so that a faulty case is never taken for a faulty target."""

from fractions import Fraction
from typing import Any

import msgspec
import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.expressions import binary_exponent, stated_rounding
from mdscheck.judging.trial import Plan
from mdscheck.operations import PROBLEMS
from mdscheck.operations.problem import Problem, Quantities
from mdscheck.protocol.conventions import Conventions
from mdsref.numbers import Array, context, fractions, precise

DIGITS = 50
AGREED_DIGITS = 45
MAX_STATED_N = 300

# A single number that should be zero is compared with this power of the input's size.
_POWERS = {"mean_distance_error": 1, "start_stress": 2, "strain": 4}
_EVERY_CASE = {"id", "shows", "source", "operation", "invalid", "sweep", "expect"}
_EVERY_CASE |= {"seed", "scale", "dtype", "layout", "relation", "factor"}


def audit(case: Case) -> None:
    """Raise an error with file and line unless the case is well formed and its stated answer is right."""
    _check_keys(case)
    plan = Plan.of(case, Conventions())
    problem = plan.problems[0]
    if problem.defect and not case.entry.invalid:
        raise case.error((), f"the input is invalid ({problem.defect}); if that is meant, add 'invalid: true'")
    if case.entry.invalid and not problem.defect:
        raise case.error("invalid", "the input is valid")
    if defect := next(filter(None, (other.defect for other in plan.problems[1:])), None):
        raise case.error("relation", f"the related input is invalid ({defect})")
    if case.entry.expect is not None:
        if problem.defect or problem.n > MAX_STATED_N:
            raise case.error("expect", f"an answer can be stated only for valid input with n ≤ {MAX_STATED_N}")
        _check_stated(case, problem)


def _check_keys(case: Case) -> None:
    entry, kind = case.entry, PROBLEMS[case.operation]
    given = [name for name, value in msgspec.structs.asdict(entry).items() if value is not None]
    sources = [name for name in inputs.SOURCES if name in given]
    if len(sources) != 1:
        choices = ", ".join(name for name in inputs.SOURCES if name in kind.keys)
        raise case.error(tuple(sources[1:2]), f"give exactly one of {choices}")
    for name in given:
        if name not in _EVERY_CASE and name not in kind.keys and name not in inputs.family_keys(entry.family):
            raise case.error(name, f"{name} does not apply to {case.operation} with {entry.family or sources[0]}")
    if entry.relation not in (None, *kind.relations):
        raise case.error("relation", f"{case.operation} has the relations {', '.join(kind.relations)}")
    if (entry.relation == "rescaled") != (entry.factor is not None):
        raise case.error("factor", "factor and 'relation: rescaled' go together")
    if binary_exponent(case.number("factor", 1)) is None:
        raise case.error("factor", "factor must be a power of two, so that rescaling is exact")
    if case.number("scale", 1) <= 0:
        raise case.error("scale", "scale must be positive")


def _check_stated(case: Case, problem: Problem) -> None:
    truth = problem.variant(problem.arguments(case, exact=True)).truth(DIGITS)
    for name, stated in msgspec.structs.asdict(case.entry.expect).items():  # type: ignore[arg-type]
        if stated is None:
            continue
        if ("gram" if name == "witness" else name) not in truth:
            raise case.error(("expect", name), f"{name} is not a quantity of this {case.operation} case")
        power = 0 if case.operation == "nonmetric" else _POWERS.get(name)
        floor = Fraction(0) if power is None else Fraction(2) ** (power * problem.magnitude)
        if cause := _disagreement(case, name, stated, truth, floor):
            raise case.error(("expect", name), f"the stated {name} disagrees with the reference: {cause}")


def exact_array(value: Any) -> Array:
    return fractions(value.tolist() if hasattr(value, "tolist") else value)


def _disagreement(case: Case, name: str, stated: Any, truth: Quantities, floor: Fraction) -> str | None:
    if isinstance(stated, bool):
        return None if stated == truth[name]() else f"it is {str(not stated).lower()}"
    given = np.array(case.values(stated, ("expect", name)), dtype=object)
    if any(isinstance(value, float) for value in given.flat):
        return "it is finite"
    if name == "witness":
        B = exact_array(truth["gram"]())
        if len(given) != len(B):
            return f"it needs {len(B)} entries"
        form = given @ B @ given
        return None if form < -abs(B).max() * (given @ given) / 10**AGREED_DIGITS else f"xᵀBx is {_show(form)}"
    value = truth[name]()
    if value is None:
        return "it is undefined"
    true = exact_array(value)
    if true.shape != given.shape:
        return f"it has shape {true.shape}, not {given.shape}"
    if name == "coordinates":
        true = true * np.where((true * given).sum(axis=0) < 0, -1, 1)
    rounding = np.frompyfunc(stated_rounding, 1, 1)(np.array(stated, dtype=object))
    tolerance = rounding + max([floor, *(abs(value) for value in true.flat)]) / 10**AGREED_DIGITS
    wrong = np.argwhere(np.atleast_1d(abs(true - given) > tolerance))
    if not len(wrong):
        return None
    place = tuple(wrong[0])
    where = f"entry {', '.join(str(i + 1) for i in place)}" if true.ndim else "it"
    return f"{where} is {_show(np.atleast_1d(true)[place])}, not {np.atleast_1d(np.array(stated))[place]}"


def _show(value: Fraction) -> str:
    return str(context(DIGITS).nstr(precise([value])[0], 20))
