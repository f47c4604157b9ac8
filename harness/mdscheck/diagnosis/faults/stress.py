"""Faulty implementations of metric and non-metric MDS."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.controls import other_units
from mdscheck.diagnosis.faults.fault import Fault, Lab, Symptom
from mdscheck.diagnosis.faults.signs import detail_says
from mdscheck.judging.trial import judge_reply
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.protocol.messages import Answer
from mdsref.bounds import norm
from mdsref.numbers import Array
from mdsref.stress import Formula, disparities, guttman, pair_distances, pairs, square, stress

Result = tuple[Array, Any]

_SMACOF = {"smacof": True}
_measure = partial(stress, digits=None)
_step = partial(guttman, digits=None)


def _start(D: Array, k: int, init: Array | None) -> Array:
    return np.asarray(exemplary.classical(D, k)["Y"] if init is None else init)


def _iterating(step: Callable[[Array, Array], Array], formula: Formula = "raw") -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = _start(D, k, init)
        for _ in range(min(max_iter, 100)):
            Y = step(D, Y)
        return Y, _measure(D, Y, formula)

    return model


def _reporting(solve: Callable[..., Result], report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = solve(D, k, init, max_iter)[0]
        return Y, report(D, Y)

    return model


def _stale(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
    before = _iterating(_step)(D, k, init, min(max_iter, 100) - 1)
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
    if symptom.aspect != "answer" or answer is None or not np.array_equal(answer.values["Y"], init):
        return None
    return None if other_units(symptom, lab) else "The map is the start, bit for bit."


def _stops_short(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule != "converges" or not isinstance(problem, StressProblem) or not answer or problem.start is None:
        return None
    again = lab.ask(problem.variant({"init": answer.values["Y"].reshape(problem.start.shape)}))
    if not isinstance(again, Answer) or any(c.status == "fail" for c in judge_reply(problem, again)[:4]):
        return None
    first, second = (problem.misfit(problem.scaled_map(one)) for one in (answer, again))
    goes_on = second < 0.9 * first and not other_units(symptom, lab)
    return f"Started again from its own answer, it goes on from {first:.3g} to {second:.3g}." if goes_on else None


def _far_from_any_minimum(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule != "converges" or problem.args["init"] is not None or not answer:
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
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or symptom.rule != "missing" or not answer or problem.start is None:
        return None
    missing = problem.args["missing"][pairs(problem.n)]
    maps = (pair_distances(Y) for Y in (problem.start, problem.scaled_map(answer)))
    before, after = (norm(d[missing]) / norm(d[~missing]) for d in maps)
    shrunk = after < 0.8 * before
    return f"The missing pairs shrink to {after / before:.2g} of their length at the start." if shrunk else None


def _missing_as_largest(D: Array, k: int, init: Array | None, max_iter: int, missing: Array | None = None) -> Result:
    return tuple(exemplary.nonmetric(np.nan_to_num(D, nan=2 * np.nanmax(D)), k, init, max_iter))


def _ranks_missing_last(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if symptom.rule != "missing" or not answer:
        return None
    D = np.nan_to_num(problem.main, nan=2 * np.nanmax(problem.main))
    filled = type(problem)(
        {key: value for key, value in problem.args.items() if key != "missing"} | {"D": D},
        problem.conventions,
    )
    agrees = any(c.requirement.endswith(".stress") and c.status == "pass" for c in filled.judge(answer))
    exact = problem.conventions.stress != "stress-1-lagged"
    return "The reported stress is right for a table with the largest values in the gaps." if agrees and exact else None


def _rule_is(name: str, evidence: str) -> Callable[[Symptom, Lab], str | None]:
    return lambda symptom, lab: evidence if symptom.rule == name else None


def _two_columns(symptom: Symptom, lab: Lab) -> str | None:
    Y = getattr(symptom.reply, "values", {}).get("Y")
    planar = symptom.rule == "shape" and Y is not None and Y.shape == (symptom.problem.n, 2)
    return f"Asked for {symptom.problem.args['k']} columns, it gives 2." if planar else None


def _both(id: str, title: str, fix: str, sign: Any, metric: Any, nonmetric: Any, **conventions: Any) -> list[Fault]:
    models = {"metric": metric, "nonmetric": nonmetric}
    return [Fault(id, op, title, fix, model, sign, conventions=conventions) for op, model in models.items()]


def _stress_1(D: Array, Y: Array) -> Any:
    return _measure(D, Y, "stress-1")


def _planar_start(solve: Callable[..., Result]) -> Callable[..., Result]:
    return lambda D, k, init, max_iter: solve(D, 2 if init is None else k, init, max_iter)


def _unmoved(report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    return _reporting(lambda D, k, init, max_iter: (_start(D, k, init), None), report)


# fmt: off
FAULTS = [
    Fault("stale-stress", "metric", "the stress of an earlier iterate is reported",
          "Compute the stress again after the last update.", _stale,
          detail_says("it is the stress of", "The reported value is exactly the stress of an earlier map.")),
    Fault("pairs-twice", "metric", "the stress counts every pair twice",
          "Sum over i < j, or halve the sum over the whole table.",
          _reporting(exemplary.metric, lambda D, Y: 2 * _measure(D, Y)),
          detail_says("every pair twice", "The reported value is exactly twice the stress.")),
    *_both("stress-convention", "the stress follows another formula or tie rule than the declared one",
           "Declare the convention that it matches.",
           detail_says("it matches stress=", "It is right under another convention."),
           _reporting(exemplary.metric, lambda D, Y: _measure(D, Y, "per-map")),
           _reporting(exemplary.nonmetric, lambda D, Y: _measure(D, Y, "stress-1", ties="primary"))),
    Fault("zero-over-zero", "metric", "the stress is NaN", "Guard the division at a perfect fit.",
          _reporting(exemplary.metric, _zero_over_zero),
          detail_says("reported nan", "The map is finite, and its stress is well defined.")),
    *_both("returns-start", "the start is returned unchanged", "Return the last iterate.",
           _is_start, _unmoved(_measure), _unmoved(_stress_1)),
    *_both("k-ignored", "k is ignored when the library makes its own start", "Pass k on to the start.",
           _two_columns, _planar_start(exemplary.metric), _planar_start(exemplary.nonmetric)),
    Fault("classical-for-stress", "metric", "the classical map is returned, and stress is not minimised",
          "Iterate from the start, or check this function with --operation classical.",
          _reporting(lambda D, k, init, max_iter: (_start(D, k, None), None), _measure)),
    Fault("sammon-for-raw", "metric", "Sammon's stress is minimised, and raw stress is reported",
          "Use unit weights, or declare stress=sammon and report that.", _sammon),
    Fault("wrong-divisor", "metric", "the Guttman transform divides by n − 1", "Divide by n.",
          _iterating(lambda D, Y: _step(D, Y) * len(D) / (len(D) - 1)), conventions=_SMACOF),
    Fault("overshoot", "metric", "the step overshoots, so stress can rise",
          "Go at most twice as far as the Guttman transform.",
          _iterating(lambda D, Y: Y + 2.2 * (_step(D, Y) - Y + Y.mean(axis=0))), conventions=_SMACOF),
    Fault("rows-in-turn", "metric", "rows are updated in place, so their order matters",
          "Compute every row of the step from the same map.", _iterating(_rows_in_turn)),
    Fault("units", "metric", "the answer depends on the units",
          "Stop on the change in stress relative to the stress, or to Σδ².", _absolute_stop, other_units),
    *_both("stops-short", "the iteration stops well short of the minimum",
           "Tighten the stopping rule, and allow all of max_iter.", _stops_short,
           lambda D, k, init, max_iter: exemplary.metric(D, k, init, 1),
           lambda D, k, init, max_iter: exemplary.nonmetric(D, k, init, 1)),
    *_both("own-start-unused", "the library's own start is returned without iterating",
           "Iterate from the start, whoever makes it.", _far_from_any_minimum,
           _random_unless_given(exemplary.metric, _measure), _random_unless_given(exemplary.nonmetric, _stress_1)),
    Fault("weights-ignored", "metric", "the weights are ignored",
          "Use them in the step and in the stress.", _ignoring_weights, conventions={"weights": True}),
    Fault("missing-as-zero", "nonmetric", "a missing pair is fitted as a distance of zero",
          "Give missing pairs the weight 0, in the step and in the stress.",
          _missing_as_zero, _pulls_missing, conventions={"missing": True}),
    Fault("missing-as-largest", "nonmetric", "a missing pair is ranked as the largest dissimilarity",
          "Leave missing pairs out before sorting.", _missing_as_largest, _ranks_missing_last,
          conventions={"missing": True}),
    Fault("metric-for-ordinal", "nonmetric", "the values are fitted, and not their order",
          "Fit the disparities from an isotonic regression.", _reporting(exemplary.metric, _stress_1)),
    Fault("collapse", "nonmetric", "the map shrinks to a point",
          "Normalise the disparities, or the map, at every step.", _iterating(_shrinking, "stress-1"),
          _rule_is("spread", "The map is a million times smaller than its start.")),
    Fault("row-order", "nonmetric", "the answer depends on the order of the objects",
          "Check that the disparities fill both triangles, and that ties are not broken by index.",
          _iterating(_lopsided, "stress-1"),
          _rule_is("relabelling", "The same table and start, with rows reordered, give other distances."), either=True),
]
# fmt: on
