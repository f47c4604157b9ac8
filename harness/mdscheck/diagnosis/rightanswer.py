"""One right answer to a problem, for descriptions and reproducers to quote. The judge vouches for it."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import get_args

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.fault import call
from mdscheck.judging.trial import judge_reply
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.reported import judge_stress
from mdscheck.protocol.messages import Answer, Request
from mdscheck.report import Reason
from mdsref.numbers import Array
from mdsref.stress import Formula, stress

_EXEMPLARY = exemplary.Numpy()


@lru_cache(maxsize=4)
def right_answer(problem: AnyProblem) -> Answer | None:
    """The exemplary implementation's results, without those that are optional; None if it has no answer.

    They are right under the default conventions. `right_values` says what is right under the declared ones.
    """
    function = getattr(_EXEMPLARY, problem.signature.name, None)
    reply = call(function, Request(problem.signature, problem.args)) if function else None
    if not isinstance(reply, Answer):
        return None
    return Answer({name: reply.values[name] for name in problem.signature.required})


def right_values(problem: AnyProblem, answer: Answer, name: str) -> Array | None:
    """What the result of this name should be, beside the answer's other results; None if that is not found."""
    if isinstance(problem, StressProblem) and name == "stress":
        return _right_stress(problem, answer)

    def failures(values: dict[str, Array]) -> int:
        rulings = judge_reply(problem, Answer(values))
        unusable = any(ruling.reason in (Reason.MISSHAPEN, Reason.NOT_FINITE) for ruling in rulings)
        return sum(one.status == "fail" and one.rule.level == "MUST" for one in rulings) + int(unusable)

    now = failures(answer.values)
    candidates = (np.asarray(value, dtype=float) for value in _candidates(problem, answer, name))
    return next((value for value in candidates if failures(answer.values | {name: value}) < now), None)


def _candidates(problem: AnyProblem, answer: Answer, name: str) -> Iterator[object]:
    if name in problem.signature.required:
        if name in (reference := problem.reference(17)):
            yield reference[name]()
        elif right := right_answer(problem):
            yield right.values[name]
    elif isinstance(problem, GramProblem):
        yield from _of_spectrum(problem, answer.values[name])


def _right_stress(problem: StressProblem, answer: Answer) -> Array | None:
    """The stress of the answer's map, under the formula that the judge accepts. None if the reported one is right."""
    if problem.misshapen(answer.values) or not np.isfinite(answer.values["Y"]).all():
        return None
    Y, declared = problem.scaled_map(answer), problem.conventions

    def accepted(value: float) -> bool:
        ruling = judge_stress(problem.truth, Y, value, declared, problem.precision)
        return math.isfinite(value) and ruling.status != "fail"

    D, missing = np.nan_to_num(problem.main), np.isnan(problem.main)
    weights = problem.args.get("weights", 1 - np.eye(problem.n)) * ~missing
    values = (
        stress(D, answer.values["Y"], formula, ties=declared.ties, weights=weights, digits=None)
        for formula in get_args(Formula)
    )
    candidates = (factor * float(value) for value in values if value is not None for factor in (1, 100))
    right = None if accepted(answer.values["stress"].real.item()) else next(filter(accepted, candidates), None)
    return None if right is None else np.asarray(right)


def _of_spectrum(problem: MapProblem, given: Array) -> Iterator[object]:
    """Every way in which eigenvalues, shares, a rank or a flag can be reported."""
    values, negligible, n = problem.truth.spectrum().values, problem.tolerance.negligible, problem.n
    values = np.where(abs(values) > negligible, values, 0)
    positive = np.maximum(values, 0)
    lists = [values[: given.size], positive[: given.size], values, values[values != 0], values[values > 0]]
    yield from (problem.truth.in_units(one) / divisor for one in lists for divisor in (1, n, n - 1))
    for total in (abs(values).sum(), positive.sum(), values.sum()):
        yield positive[: given.size] / total if given.ndim else positive[: problem.k].sum() / total
    yield from ((values > 0).sum(), values[-1] >= 0)
