"""Faulty implementations of metric and non-metric MDS."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults import stresssigns
from mdscheck.diagnosis.faults.controls import other_units
from mdscheck.diagnosis.faults.fault import Fault, because
from mdscheck.diagnosis.symptoms import Sign, Test
from mdscheck.operations.rules import RELABELLING
from mdscheck.operations.stress.rules import SPREAD
from mdscheck.report import Reason
from mdsref.bounds import norm
from mdsref.numbers import Array
from mdsref.stress import Formula, disparities, guttman, square, stress

Result = tuple[Array, Any]

_SMACOF = {"smacof": True}
_MOST_STEPS = 100
"""Models have no stopping rule, so this keeps them quick."""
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


def _from_a_line(solve: Callable[..., Result]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        line = np.pad(np.arange(len(D))[:, None] * float(D.max()), ((0, 0), (0, k - 1)))
        return solve(D, k, line if init is None else init, max_iter)

    return model


def _random_unless_given(solve: Callable[..., Result], report: Callable[[Array, Array], Any]) -> Callable[..., Result]:
    def model(D: Array, k: int, init: Array | None, max_iter: int) -> Result:
        Y = np.random.default_rng(0).standard_normal((len(D), k)) * D.max()
        return (Y, report(D, Y)) if init is None else solve(D, k, init, max_iter)

    return model


def _missing_as_largest(D: Array, k: int, init: Array | None, max_iter: int, missing: Array | None = None) -> Result:
    return tuple(exemplary.nonmetric(np.nan_to_num(D, nan=2 * np.nanmax(D)), k, init, max_iter))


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
        sign=stresssigns.stress_is_nan,
    ),
    *_both(
        id="returns-start",
        title="the start is returned unchanged",
        fix="Return the last iterate.",
        sign=stresssigns.is_start,
        metric=_unmoved(_measure),
        nonmetric=_unmoved(_stress_1),
    ),
    *_both(
        id="k-ignored",
        title="k is ignored when the library makes its own start",
        fix="Pass k on to the start.",
        sign=stresssigns.two_columns,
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
        title="the map comes out n / (n − 1) times too large",
        fix="The Guttman transform is B(X)X / n: check its divisor, and that nothing is added to it.",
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
        sign=stresssigns.stops_short,
        survives=stresssigns.keeps_a_minimum,
        metric=lambda D, k, init, max_iter: exemplary.metric(D, k, init, 1),
        nonmetric=lambda D, k, init, max_iter: exemplary.nonmetric(D, k, init, 1),
    ),
    *_both(
        id="own-start-unused",
        title="the library's own start is returned without iterating",
        fix="Iterate from the start, whoever makes it.",
        sign=stresssigns.far_from_any_minimum,
        metric=_random_unless_given(exemplary.metric, _measure),
        nonmetric=_random_unless_given(exemplary.nonmetric, _stress_1),
    ),
    *_both(
        id="flat-start",
        title="the library's own start lies in a subspace, which no step leaves",
        fix="Give every axis of the start some spread.",
        sign=stresssigns.stays_flat,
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
        sign=lambda symptom, lab: stresssigns.pulls_missing(symptom, lab) or stresssigns.counts_missing(symptom, lab),
        survives=stresssigns.plainly_pulled,
        conventions={"missing": True},
    ),
    Fault(
        id="missing-as-largest",
        operation="nonmetric",
        title="a missing pair is ranked as the largest dissimilarity",
        fix="Leave missing pairs out before sorting.",
        model=_missing_as_largest,
        sign=stresssigns.ranks_missing_last,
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
        sign=stresssigns.rule_is(SPREAD, "The map is a million times smaller than its start."),
    ),
    Fault(
        id="row-order",
        operation="nonmetric",
        title="the answer depends on the order of the objects",
        fix="Check that the disparities fill both triangles, and that ties are not broken by index.",
        model=_iterating(_lopsided, "stress-1"),
        sign=stresssigns.rule_is(RELABELLING, "The same table and start, with rows reordered, give other distances."),
        either=True,
        conventions=_SMACOF,
    ),
]
