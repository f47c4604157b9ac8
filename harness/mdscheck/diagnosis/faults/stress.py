"""Faulty implementations of metric and non-metric MDS."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.controls import other_units
from mdscheck.diagnosis.faults.fault import Fault, because
from mdscheck.diagnosis.faults.signs import once
from mdscheck.diagnosis.rightanswer import right_answer
from mdscheck.diagnosis.symptoms import Lab, Sign, Symptom, Test
from mdscheck.judging.trial import Trial, flaw
from mdscheck.operations.rules import ANSWERS, RELABELLING, SHAPE, Rule
from mdscheck.operations.stress.judge import is_flat
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.rules import CONVERGES, MISSING, SETTLES, SPREAD, STRESS
from mdscheck.protocol.messages import Answer
from mdscheck.report import Reason
from mdsref.bounds import norm
from mdsref.numbers import Array
from mdsref.stress import Formula, disparities, guttman, pair_distances, pairs, square, stress

Result = tuple[Array, Any]

_SMACOF = {"smacof": True}
_MOST_STEPS = 100
"""Models have no stopping rule, so this keeps them quick."""
_CLEARLY_LESS = 0.9
"""A relative stress that falls to this share has moved by more than a stopping rule explains."""
_SPOILT = 0.1
"""A right map is spoilt if it moves by this share of the way to a failing one's stress."""
_SHRUNK = 0.8
"""Missing pairs that end at this share of their length were pulled in."""
_SHORTER = 0.998
"""Beside such a case, this share is enough."""
_measure = partial(stress, digits=None)
_step = partial(guttman, digits=None)


def _start(D: Array, k: int, init: Array | None) -> Array:
    return np.asarray(exemplary.classical(D, k)["Y"] if init is None else init)


def _iterating(step: Callable[[Array, Array], Array], formula: Formula = "raw") -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = _start(D, k, init)
        for _ in range(min(max_iter, _MOST_STEPS)):
            Y = step(D, Y)
        return Y, _measure(D, Y, formula)

    return model


def _reporting(solve: Callable[..., Result], report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = solve(D, k, init, max_iter)[0]
        return Y, report(D, Y)

    return model


def _stale(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
    before = _iterating(_step)(D, k, init, min(max_iter, _MOST_STEPS) - 1)
    return _step(D, before[0]), before[1]


def _absolute_stop(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
    Y = _start(D, k, init)
    for _ in range(max_iter):
        before, Y = Y, _step(D, Y)
        if _measure(D, before) - _measure(D, Y) < 1e-9:
            break
    return Y, _measure(D, Y)


def _rows_in_turn(D: Array, Y: Array) -> Array:
    Y = Y.astype(float)
    for i in range(len(Y)):
        Y[i] = _step(D, Y)[i] + Y.mean(axis=0)
    return Y


def _sammon(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
    Y = exemplary.metric(D, k, init, max_iter, weights=np.divide(D.max(), D, where=D > 0, out=np.zeros(D.shape)))[0]
    return Y, _measure(D, Y)


def _ignoring_weights(D: Array, k: int, init: Array | None, max_iter: int, weights: Array | None = None) -> Result:
    return tuple(exemplary.metric(D, k, init, max_iter))


def _missing_as_zero(D: Array, k: int, init: Array | None, max_iter: int, missing: Array | None = None) -> Result:
    return tuple(exemplary.nonmetric(np.nan_to_num(D), k, init, max_iter))


def _zero_over_zero(D: Array, Y: Array) -> Any:
    raw = _measure(D, Y)
    return raw if raw > 1e-26 * (D * D).sum() else np.nan


def _shrinking(D: Array, Y: Array) -> Array:
    """Without normalised disparities, and pulled a little towards the origin."""
    return 0.5 * _step(square(disparities(D, Y, digits=None), len(D)), Y)


def _lopsided(D: Array, Y: Array) -> Array:
    """Disparities in the upper triangle only, and the table itself in the lower."""
    goal = square(disparities(D, Y, digits=None), len(D))
    return _step(np.triu(goal) * (norm(D) / norm(goal)) + np.tril(D), Y)


def _is_start(symptom: Symptom, lab: Lab) -> str | None:
    answer, init = symptom.trial.answer, symptom.problem.args["init"]
    if symptom.aspect is not ANSWERS or answer is None or not np.array_equal(answer.values["Y"], init):
        return None
    return None if other_units(symptom, lab) else "The map is the start, bit for bit."


def _stops_short(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule not in (CONVERGES, SETTLES) or not isinstance(problem, StressProblem) or not answer:
        return None
    again = lab.ask(problem.variant({"init": answer.values["Y"].reshape(problem.n, -1)}))
    if not isinstance(again, Answer) or flaw(problem, again) or _far_from_any_minimum(symptom, lab):
        return None
    first, second = (problem.truth.misfit(problem.scaled_map(one)) for one in (answer, again))
    goes_on = second < _CLEARLY_LESS * first and not other_units(symptom, lab)
    return f"Started again from its own answer, it goes on from {first:.3g} to {second:.3g}." if goes_on else None


def _keeps_a_minimum(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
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


def _from_a_line(solve: Callable[..., Result]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        line = np.pad(np.arange(len(D))[:, None] * float(D.max()), ((0, 0), (0, k - 1)))
        return solve(D, k, line if init is None else init, max_iter)

    return model


def _stays_flat(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or problem.args["init"] is not None or not answer:
        return None
    flat = symptom.rule in (CONVERGES, SETTLES) and is_flat(problem.scaled_map(answer))
    return f"From its own start, the map uses fewer than the {problem.args['k']} axes asked for." if flat else None


def _far_from_any_minimum(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule not in (CONVERGES, SETTLES) or problem.args["init"] is not None or not answer:
        return None
    once = lab.ask(problem.variant({"max_iter": 1}))
    same = isinstance(once, Answer) and np.array_equal(once.values.get("Y", ()), answer.values["Y"])
    return "One step and a full run give the same map, which is far from any minimum." if same else None


def _random_unless_given(solve: Callable[..., Result], report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = np.random.default_rng(0).standard_normal((len(D), k)) * D.max()
        return (Y, report(D, Y)) if init is None else solve(D, k, init, max_iter)

    return model


def _pulls_missing(symptom: Symptom, lab: Lab) -> str | None:
    share = _length_of_missing(symptom)
    pulled = share is not None and share < _SHORTER
    return f"The missing pairs shrink to {share:.2g} of their length in a right map." if pulled else None


def _plainly_pulled(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """In a large map the other pairs hold the missing ones apart. So it is enough that one failure shows it plainly."""
    return any(_counts_missing(one, lab) or (_length_of_missing(one) or 1) < _SHRUNK for one in explained)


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


def _counts_missing(symptom: Symptom, lab: Lab) -> str | None:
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


def _missing_as_largest(D: Array, k: int, init: Array | None, max_iter: int, missing: Array | None = None) -> Result:
    return tuple(exemplary.nonmetric(np.nan_to_num(D, nan=2 * np.nanmax(D)), k, init, max_iter))


def _ranks_missing_last(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or symptom.rule is not MISSING or not answer:
        return None
    D = np.nan_to_num(problem.main, nan=2 * np.nanmax(problem.main))
    filled = replace(problem, args={key: value for key, value in problem.args.items() if key != "missing"} | {"D": D})
    agrees = any(ruling.rule is STRESS and ruling.status == "pass" for ruling in filled.judge(answer))
    exact = problem.conventions.stress != "stress-1-lagged"
    return "The reported stress is right for a table with the largest values in the gaps." if agrees and exact else None


def _rule_is(rule: Rule, evidence: str) -> Sign:
    return lambda symptom, lab: evidence if symptom.rule is rule else None


def _stress_is_nan(symptom: Symptom, lab: Lab) -> str | None:
    answer = symptom.trial.answer
    only_stress = symptom.reason is Reason.NOT_FINITE and answer and not flaw(symptom.problem, answer)
    return "The map is finite, and its stress is well defined." if only_stress else None


def _two_columns(symptom: Symptom, lab: Lab) -> str | None:
    Y = getattr(symptom.reply, "values", {}).get("Y")
    planar = symptom.rule is SHAPE and Y is not None and Y.shape == (symptom.problem.n, 2)
    return f"Asked for {symptom.problem.args['k']} columns, it gives 2." if planar else None


def _both(
    *, id: str, title: str, fix: str, sign: Sign, metric: Any, nonmetric: Any, survives: Test | None = None
) -> list[Fault]:
    fault = partial(Fault, id=id, title=title, fix=fix, sign=sign, survives=survives)
    return [fault(operation="metric", model=metric), fault(operation="nonmetric", model=nonmetric)]


def _stress_1(D: Array, Y: Array) -> Any:
    return _measure(D, Y, "stress-1")


def _planar_start(solve: Callable[..., Result]) -> Callable[..., Result]:
    return lambda D, k, init, max_iter: solve(D, 2 if init is None else k, init, max_iter)


def _unmoved(report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    return _reporting(lambda D, k, init, max_iter: (_start(D, k, init), None), report)


FAULTS = [
    Fault(
        id="stale-stress",
        operation="metric",
        title="the stress of an earlier iterate is reported",
        fix="Compute the stress again after the last update.",
        model=_stale,
        sign=because(Reason.EARLIER_MAP, "The reported value is exactly the stress of an earlier map."),
    ),
    Fault(
        id="pairs-twice",
        operation="metric",
        title="the stress counts every pair twice",
        fix="Sum over i < j, or halve the sum over the whole table.",
        model=_reporting(exemplary.metric, lambda D, Y: 2 * _measure(D, Y)),
        sign=because(Reason.PAIRS_TWICE, "The reported value is exactly twice the stress."),
    ),
    *_both(
        id="stress-convention",
        title="the stress follows another formula or tie rule than the declared one",
        fix="Declare the convention that it matches.",
        sign=because(Reason.OTHER_FORMULA, "It is right under another convention."),
        metric=_reporting(exemplary.metric, lambda D, Y: _measure(D, Y, "per-map")),
        nonmetric=_reporting(exemplary.nonmetric, lambda D, Y: _measure(D, Y, "stress-1", ties="primary")),
    ),
    Fault(
        id="zero-over-zero",
        operation="metric",
        title="the stress is NaN",
        fix="Guard the division at a perfect fit.",
        model=_reporting(exemplary.metric, _zero_over_zero),
        sign=_stress_is_nan,
    ),
    *_both(
        id="returns-start",
        title="the start is returned unchanged",
        fix="Return the last iterate.",
        sign=_is_start,
        metric=_unmoved(_measure),
        nonmetric=_unmoved(_stress_1),
    ),
    *_both(
        id="k-ignored",
        title="k is ignored when the library makes its own start",
        fix="Pass k on to the start.",
        sign=_two_columns,
        metric=_planar_start(exemplary.metric),
        nonmetric=_planar_start(exemplary.nonmetric),
    ),
    Fault(
        id="classical-for-stress",
        operation="metric",
        title="the classical map is returned, and stress is not minimised",
        fix="Iterate from the start, or check this function with --operation classical.",
        model=_reporting(lambda D, k, init, max_iter: (_start(D, k, None), None), _measure),
    ),
    Fault(
        id="sammon-for-raw",
        operation="metric",
        title="Sammon's stress is minimised, and raw stress is reported",
        fix="Use unit weights, or declare stress=sammon and report that.",
        model=_sammon,
    ),
    Fault(
        id="wrong-divisor",
        operation="metric",
        title="the Guttman transform divides by n − 1",
        fix="Divide by n.",
        model=_iterating(lambda D, Y: _step(D, Y) * len(D) / (len(D) - 1)),
        conventions=_SMACOF,
    ),
    Fault(
        id="overshoot",
        operation="metric",
        title="the step overshoots, so stress can rise",
        fix="Go at most twice as far as the Guttman transform.",
        model=_iterating(lambda D, Y: Y + 2.2 * (_step(D, Y) - Y + Y.mean(axis=0))),
        conventions=_SMACOF,
    ),
    Fault(
        id="rows-in-turn",
        operation="metric",
        title="rows are updated in place, so their order matters",
        fix="Compute every row of the step from the same map.",
        model=_iterating(_rows_in_turn),
        conventions=_SMACOF,
    ),
    Fault(
        id="units",
        operation="metric",
        title="the answer depends on the units",
        fix="Stop on the change in stress relative to the stress, or to Σδ².",
        model=_absolute_stop,
        sign=other_units,
        conventions=_SMACOF,
    ),
    *_both(
        id="stops-short",
        title="a run ends short of the minimum, and a second run from there goes on",
        fix="Check that the stopping rule is tight, that all of max_iter is allowed, and that nothing is kept stale.",
        sign=_stops_short,
        survives=_keeps_a_minimum,
        metric=lambda D, k, init, max_iter: exemplary.metric(D, k, init, 1),
        nonmetric=lambda D, k, init, max_iter: exemplary.nonmetric(D, k, init, 1),
    ),
    *_both(
        id="own-start-unused",
        title="the library's own start is returned without iterating",
        fix="Iterate from the start, whoever makes it.",
        sign=_far_from_any_minimum,
        metric=_random_unless_given(exemplary.metric, _measure),
        nonmetric=_random_unless_given(exemplary.nonmetric, _stress_1),
    ),
    *_both(
        id="flat-start",
        title="the library's own start lies in a subspace, which no step leaves",
        fix="Give every axis of the start some spread.",
        sign=_stays_flat,
        metric=_from_a_line(exemplary.metric),
        nonmetric=_from_a_line(exemplary.nonmetric),
    ),
    Fault(
        id="weights-ignored",
        operation="metric",
        title="the weights are ignored",
        fix="Use them in the step and in the stress.",
        model=_ignoring_weights,
        conventions={"weights": True},
    ),
    Fault(
        id="missing-as-zero",
        operation="nonmetric",
        title="a missing pair is fitted as a distance of zero",
        fix="Give missing pairs the weight 0, in the step and in the stress.",
        model=_missing_as_zero,
        sign=lambda symptom, lab: _pulls_missing(symptom, lab) or _counts_missing(symptom, lab),
        survives=_plainly_pulled,
        conventions={"missing": True},
    ),
    Fault(
        id="missing-as-largest",
        operation="nonmetric",
        title="a missing pair is ranked as the largest dissimilarity",
        fix="Leave missing pairs out before sorting.",
        model=_missing_as_largest,
        sign=_ranks_missing_last,
        conventions={"missing": True},
    ),
    Fault(
        id="metric-for-ordinal",
        operation="nonmetric",
        title="the values are fitted, and not their order",
        fix="Fit the disparities from an isotonic regression.",
        model=_reporting(exemplary.metric, _stress_1),
    ),
    Fault(
        id="collapse",
        operation="nonmetric",
        title="the map shrinks to a point",
        fix="Normalise the disparities, or the map, at every step.",
        model=_iterating(_shrinking, "stress-1"),
        sign=_rule_is(SPREAD, "The map is a million times smaller than its start."),
    ),
    Fault(
        id="row-order",
        operation="nonmetric",
        title="the answer depends on the order of the objects",
        fix="Check that the disparities fill both triangles, and that ties are not broken by index.",
        model=_iterating(_lopsided, "stress-1"),
        sign=_rule_is(RELABELLING, "The same table and start, with rows reordered, give other distances."),
        either=True,
        conventions=_SMACOF,
    ),
]
