"""Signs read from the answer of a stress method, or found by asking it again. Each returns its evidence, or None."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.controls import other_units
from mdscheck.diagnosis.faults.signs import once
from mdscheck.diagnosis.rightanswer import right_answer
from mdscheck.diagnosis.symptoms import Lab, Sign, Symptom
from mdscheck.judging.trial import Trial, flaw
from mdscheck.operations.rules import ANSWERS, SHAPE, Rule
from mdscheck.operations.stress.judge import is_flat
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.rules import CONVERGES, MISSING, SETTLES, STRESS
from mdscheck.protocol.messages import Answer
from mdscheck.report import Reason
from mdsref.bounds import norm
from mdsref.stress import pair_distances, pairs

_CLEARLY_LESS = 0.9
"""A relative stress that falls to this share has moved by more than a stopping rule explains."""
_SPOILT = 0.1
"""A right map is spoilt if it moves by this share of the way to a failing one's stress."""
_SHRUNK = 0.8
"""Missing pairs that end at this share of their length were pulled in."""
_SHORTER = 0.998
"""Beside such a case, this share is enough."""


def is_start(symptom: Symptom, lab: Lab) -> str | None:
    """The map is the start, and other units do not change that."""
    answer, init = symptom.trial.answer, symptom.problem.args["init"]
    if symptom.aspect is not ANSWERS or answer is None or not np.array_equal(answer.values["Y"], init):
        return None
    return None if other_units(symptom, lab) else "The map is the start, bit for bit."


def stops_short(symptom: Symptom, lab: Lab) -> str | None:
    """Started from its own answer, the target reaches a clearly lower stress."""
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule not in (CONVERGES, SETTLES) or not isinstance(problem, StressProblem) or not answer:
        return None
    again = lab.ask(problem.variant({"init": answer.values["Y"].reshape(problem.n, -1)}))
    if not isinstance(again, Answer) or flaw(problem, again) or far_from_any_minimum(symptom, lab):
        return None
    first, second = (problem.truth.misfit(problem.scaled_map(one)) for one in (answer, again))
    goes_on = second < _CLEARLY_LESS * first and not other_units(symptom, lab)
    return f"Started again from its own answer, it goes on from {first:.3g} to {second:.3g}." if goes_on else None


def keeps_a_minimum(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """A method that only stops too soon does no harm to a right map that it is started from."""
    problem = explained[0].problem
    if not isinstance(problem, StressProblem) or not (right := right_answer(problem)):
        return False
    again = lab.ask(problem.variant({"init": right.values["Y"]}))
    if not isinstance(again, Answer) or flaw(problem, again):
        return True
    before, after = (problem.truth.misfit(problem.scaled_map(one)) for one in (right, again))
    failing = problem.truth.misfit(problem.scaled_map(explained[0].trial.answer or right))
    return problem.conventions.units != "input" or after - before < _SPOILT * (failing - before)


def stays_flat(symptom: Symptom, lab: Lab) -> str | None:
    """From its own start, the map leaves an axis unused."""
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or problem.args["init"] is not None or not answer:
        return None
    flat = symptom.rule in (CONVERGES, SETTLES) and is_flat(problem.scaled_map(answer))
    return f"From its own start, the map uses fewer than the {problem.args['k']} axes asked for." if flat else None


def far_from_any_minimum(symptom: Symptom, lab: Lab) -> str | None:
    """From its own start, one step gives what a full run does."""
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule not in (CONVERGES, SETTLES) or problem.args["init"] is not None or not answer:
        return None
    once = lab.ask(problem.variant({"max_iter": 1}))
    same = isinstance(once, Answer) and np.array_equal(once.values.get("Y", ()), answer.values["Y"])
    return "One step and a full run give the same map, which is far from any minimum." if same else None


def pulls_missing(symptom: Symptom, lab: Lab) -> str | None:
    """The missing pairs are shorter than in a right map."""
    share = _length_of_missing(symptom)
    pulled = share is not None and share < _SHORTER
    return f"The missing pairs shrink to {share:.2g} of their length in a right map." if pulled else None


def plainly_pulled(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """In a large map the other pairs hold the missing ones apart. So it is enough that one failure shows it plainly."""
    return any(counts_missing(one, lab) or (_length_of_missing(one) or 1) < _SHRUNK for one in explained)


@once
def _length_of_missing(symptom: Symptom) -> float | None:
    """The length of the missing pairs against the others, as a share of that in a right map."""
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or symptom.rule is not MISSING or not answer:
        return None
    right = (exemplary.nonmetric if problem.ordinal else exemplary.metric)(**problem.args)[0]
    left_out = problem.args["missing"][pairs(problem.n)]
    maps = (pair_distances(Y) for Y in (right, problem.scaled_map(answer)))
    due, found = (norm(d[left_out]) / norm(d[~left_out]) for d in maps)
    return found / due if due else None


def counts_missing(symptom: Symptom, lab: Lab) -> str | None:
    """The reported stress counts the missing pairs as zeros."""
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or "missing" not in problem.args or not answer or flaw(problem, answer):
        return None
    Y = problem.scaled_map(answer)
    d, true = pair_distances(Y), problem.truth.misfit(Y)
    gaps = norm(d[problem.args["missing"][pairs(problem.n)]]) / norm(d)
    with_zeros = np.hypot(gaps, true * np.sqrt(1 - gaps**2))
    reported = answer.values.get("stress", np.nan) / (100 if problem.conventions.percent else 1)
    agrees = true < _CLEARLY_LESS * with_zeros and _CLEARLY_LESS < with_zeros / reported < 1 / _CLEARLY_LESS
    return "The reported stress is that of the map with the missing pairs fitted to 0." if agrees else None


def ranks_missing_last(symptom: Symptom, lab: Lab) -> str | None:
    """The reported stress counts the missing pairs as the largest."""
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or symptom.rule is not MISSING or not answer:
        return None
    D = np.nan_to_num(problem.main, nan=2 * np.nanmax(problem.main))
    filled = replace(problem, args={key: value for key, value in problem.args.items() if key != "missing"} | {"D": D})
    agrees = any(ruling.rule is STRESS and ruling.status == "pass" for ruling in filled.judge(answer))
    exact = problem.conventions.stress != "stress-1-lagged"
    return "The reported stress is right for a table with the largest values in the gaps." if agrees and exact else None


def rule_is(rule: Rule, evidence: str) -> Sign:
    """The sign that gives this evidence for any failure of this rule."""
    return lambda symptom, lab: evidence if symptom.rule is rule else None


def stress_is_nan(symptom: Symptom, lab: Lab) -> str | None:
    """The map is usable, and the reported stress is not finite."""
    answer = symptom.trial.answer
    only_stress = symptom.reason is Reason.NOT_FINITE and answer and not flaw(symptom.problem, answer)
    return "The map is finite, and its stress is well defined." if only_stress else None


def two_columns(symptom: Symptom, lab: Lab) -> str | None:
    """The map has two columns where another number was asked for."""
    Y = getattr(symptom.reply, "values", {}).get("Y")
    planar = symptom.rule is SHAPE and Y is not None and Y.shape == (symptom.problem.n, 2)
    return f"Asked for {symptom.problem.args['k']} columns, it gives 2." if planar else None
