"""Checking a case itself, so that a faulty case is never taken for a faulty target."""

from fractions import Fraction
from typing import Any

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import AnyCase
from mdscheck.cases.expressions import binary_exponent, stated_rounding
from mdscheck.cases.format import FamilyKeys
from mdscheck.judging.plan import Plan
from mdscheck.operations import OPERATIONS
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.record import Quantity
from mdsref.numbers import Array, context, fractions, precise

DIGITS = 50
AGREED_DIGITS = 45
"""A stated fraction or expression must agree this far. The digits beyond it are the reference's own margin."""
MAX_STATED_N = 300
"""Past this n, the high-precision reference takes more than a second for each case."""
_QUOTED_DIGITS = 20


def audit(case: AnyCase) -> None:
    """Raise an error with file and line unless the case is well formed and its stated answer is right."""
    _check_keys(case)
    problem, *related = Plan.of(case).problems
    if problem.defect and not case.entry.invalid:
        raise case.error((), f"the input is invalid ({problem.defect}); if that is meant, add 'invalid: true'")
    if case.entry.invalid and not problem.defect:
        raise case.error("invalid", "the input is valid")
    if defect := next(filter(None, (other.defect for other in related)), None):
        raise case.error("relation", f"the related input is invalid ({defect})")
    if case.entry.expect is not None:
        if problem.defect or problem.n > MAX_STATED_N:
            raise case.error("expect", f"an answer can be stated only for valid input with n ≤ {MAX_STATED_N}")
        _check_stated(case, problem)


def _check_keys(case: AnyCase) -> None:
    entry, relations = case.entry, OPERATIONS[case.operation].relations
    sources = [name for name in entry.sources if getattr(entry, name) is not None]
    if len(sources) != 1:
        raise case.error(tuple(sources[1:2]), f"give exactly one of {', '.join(entry.sources)}")
    if isinstance(entry, FamilyKeys):
        for name in entry.parameters:
            if getattr(entry, name) is not None and name not in inputs.family_keys(entry.family):
                raise case.error(name, f"{name} does not apply to {case.operation} with {entry.family or sources[0]}")
    if entry.relation not in (None, *relations):
        raise case.error("relation", f"{case.operation} has the relations {', '.join(relations)}")
    if (entry.relation == "rescaled") != (entry.factor is not None):
        raise case.error("factor", "factor and 'relation: rescaled' go together")
    if binary_exponent(case.number("factor", 1)) is None:
        raise case.error("factor", "factor must be a power of two, so that rescaling is exact")
    if case.number("scale", 1) <= 0:
        raise case.error("scale", "scale must be positive")


def _check_stated(case: AnyCase, problem: AnyProblem) -> None:
    reference = problem.variant(problem.arguments(case, exact=True)).reference(DIGITS)
    for quantity in OPERATIONS[case.operation].quantities:
        name, stated = quantity.name, getattr(case.entry.expect, quantity.name, None)
        if stated is None:
            continue
        if name not in reference:
            raise case.error(("expect", name), f"{name} is not a quantity of this {case.operation} case")
        floor = Fraction(0) if quantity.power is None else Fraction(2) ** (quantity.power * problem.magnitude)
        if cause := _disagreement(case, quantity, stated, reference[name](), floor):
            raise case.error(("expect", name), f"the stated {name} disagrees with the reference: {cause}")


def _disagreement(case: AnyCase, quantity: Quantity, stated: Any, value: Any, floor: Fraction) -> str | None:
    """How a stated quantity differs from the reference's ``value``. ``floor`` is the least size to compare with."""
    if isinstance(stated, bool):
        return None if stated == value else f"it is {str(not stated).lower()}"
    given = np.array(case.values(stated, ("expect", quantity.name)), dtype=object)
    if any(isinstance(number, float) for number in given.flat):
        return "it is finite"
    if value is None:
        return "it is undefined"
    true = fractions(value.tolist() if hasattr(value, "tolist") else value)
    if quantity.match == "witness":
        return _fails_to_witness(given, true)
    if true.shape != given.shape:
        return f"it has shape {true.shape}, not {given.shape}"
    if quantity.match == "signs":
        true = true * np.where((true * given).sum(axis=0) < 0, -1, 1)
    rounding = np.frompyfunc(stated_rounding, 1, 1)(np.array(stated, dtype=object))
    tolerance = rounding + max([floor, *(abs(number) for number in true.flat)]) / 10**AGREED_DIGITS
    wrong = np.argwhere(np.atleast_1d(abs(true - given) > tolerance))
    if not len(wrong):
        return None
    place = tuple(wrong[0])
    where = f"entry {', '.join(str(i + 1) for i in place)}" if true.ndim else "it"
    return f"{where} is {_show(np.atleast_1d(true)[place])}, not {np.atleast_1d(np.array(stated))[place]}"


def _fails_to_witness(x: Array, B: Array) -> str | None:
    if len(x) != len(B):
        return f"it needs {len(B)} entries"
    form = x @ B @ x
    return None if form < -abs(B).max() * (x @ x) / 10**AGREED_DIGITS else f"xᵀBx is {_show(form)}"


def _show(value: Fraction) -> str:
    return str(context(DIGITS).nstr(precise([value])[0], _QUOTED_DIGITS))
