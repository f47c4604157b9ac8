"""Each kind of wrong stress method fails a MUST, and no declaration hides one."""

from dataclasses import replace

import numpy as np
import pytest

import mdscheck
from mdscheck.adapters import exemplary
from mdscheck.errors import MdscheckError
from mdscheck.judging.plan import Plan
from mdscheck.operations.stress.descent import descend
from mdsref.stress import disparities, guttman, square, stress
from right.wandering import like_r_smacof
from support import Inline, case_of, failures, suite

BOTH = {"weights": True, "missing": True}


def capped(solve, most):
    return lambda D, k, init, max_iter: solve(D, k, init, min(max_iter, most))


def until_a_gain_of_a_tenth(D, k, init, max_iter):
    Y, before = exemplary.metric(D, k, init, 1)
    for _ in range(max_iter - 1):
        Y, after = exemplary.metric(D, k, Y, 1)
        if after > 0.9 * before:
            break
        before = after
    return Y


def weights_as_mask(D, k, init, max_iter, weights=None):
    return exemplary.nonmetric(D, k, init, max_iter, None if weights is None else weights > 0)[0]


def gaps_drop_weights(D, k, init, max_iter, weights=None, missing=None):
    return exemplary.metric(D, k, init, max_iter, weights if missing is None else None, missing)[0]


def own_start_fits_gaps_as_zeros(D, k, init, max_iter, weights=None, missing=None):
    return exemplary.metric(np.nan_to_num(D), k, init, max_iter, weights, None if init is None else missing)[0]


def three_axes_move(D, k, init, max_iter):
    Y = exemplary.metric(D, k, init, 0)[0]
    for _ in range(min(max_iter, 60)):
        Y[:, :3] = exemplary.metric(D, k, Y, 1)[0][:, :3]
    return Y


def starts_on_a_line(D, k, init, max_iter):
    return exemplary.metric(D, k, np.outer(np.arange(len(D)), np.eye(k)[0]) if init is None else init, max_iter)


def unweighted_disparities(D, k, init, max_iter, weights=None):
    if weights is None or init is None:
        return exemplary.nonmetric(D, k, init, max_iter, weights)[0]
    Y = init
    for _ in range(min(max_iter, 60)):
        Y = guttman(square(disparities(D, Y, digits=None), len(D)), Y, weights=weights, digits=None)
    return Y


def start_keeps_its_type(D, k, init, max_iter):
    return exemplary.metric(D, k, init, max_iter)[0].astype(float if init is None else init.dtype)


def map_alone(solve):
    return lambda *args: solve(*args)[0]


def reporting(factor):
    def function(D, k, init, max_iter):
        Y, value = exemplary.nonmetric(D, k, init, max_iter)
        return Y, factor * value

    return function


WRONG = {
    "capped at 5": (capped(exemplary.metric, 5), "metric", {}, "settles"),
    "capped at 10": (capped(exemplary.metric, 10), "metric", {}, "settles"),
    "ordinal, capped at 10": (capped(exemplary.nonmetric, 10), "nonmetric", {}, "settles"),
    "a loose stop": (until_a_gain_of_a_tenth, "metric", {}, "settles"),
    "weights as a mask": (weights_as_mask, "nonmetric", {"weights": True}, "weights"),
    "unweighted disparities": (unweighted_disparities, "nonmetric", {"weights": True}, "weights"),
    "a start on a line": (starts_on_a_line, "metric", {}, "converges"),
    "gaps drop the weights": (gaps_drop_weights, "metric", BOTH, "missing"),
    "gaps without a start": (own_start_fits_gaps_as_zeros, "metric", BOTH, "missing"),
    "three axes move": (three_axes_move, "metric", {}, "settles"),
    "an integer map": (start_keeps_its_type, "metric", {}, "storage"),
    "start ignored": (lambda D, k, init, max_iter: exemplary.metric(D, k, None, max_iter), "metric", {}, "start"),
    "secondary for primary": (map_alone(exemplary.nonmetric), "nonmetric", {"ties": "primary"}, "descent"),
    "primary for secondary": (map_alone(like_r_smacof("primary")), "nonmetric", {}, "descent"),
    "stress-1 for stress-2": (map_alone(exemplary.nonmetric), "nonmetric", {"stress": "stress-2"}, "descent"),
    "raw for Sammon's": (map_alone(exemplary.metric), "metric", {"stress": "sammon"}, "descent"),
    "ordinal behind free units": (map_alone(exemplary.nonmetric), "metric", {"units": "free"}, "descent"),
    "cut off behind no limit": (capped(exemplary.metric, 5), "metric", {"iteration_limit": False}, "settles"),
    "a lagged stress of millions": (reporting(1e6), "nonmetric", {"stress": "stress-1-lagged"}, "stress"),
    "a lagged stress 22% too high": (reporting(1.22), "nonmetric", {"stress": "stress-1-lagged"}, "stress"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_method_fails(name):
    function, operation, conventions, rule = WRONG[name]
    session = Inline(function, operation, conventions | {"largest_n": 40})
    assert any(f"{operation}.{rule}" in failures(session.checks(case)) for case in suite(operation))


@pytest.mark.parametrize(
    ("operation", "conventions", "cause"),
    [
        ("metric", {"stress": "stress-1"}, "fits only the order"),
        ("nonmetric", {"stress": "raw"}, "fits the values"),
        ("metric", {"smacof": True, "start": False}, "cannot be shown without a start"),
        ("metric", {"raises_at_limit": True, "iteration_limit": False}, "cannot raise"),
    ],
)
def test_a_declaration_that_contradicts_the_operation_is_refused(operation, conventions, cause):
    with pytest.raises(MdscheckError, match=cause):
        mdscheck.run(Inline(exemplary.metric, operation, conventions).target, jobs=1, pattern="near-perfect")


def never_converges(D, k, init, max_iter, weights=None, missing=None):
    raise ValueError("not converged")


def test_raising_at_every_limit_earns_no_pass():
    (target,) = mdscheck.run(Inline(never_converges, "metric", {"raises_at_limit": True}).target, jobs=1).targets
    assert target.verdict != "pass"


@pytest.mark.parametrize(
    ("keys", "judged"),
    [
        ({}, False),
        ({"weights": "random"}, False),
        ({"missing": [[0, 1]]}, False),
        ({"scale": "2^200"}, False),
        ({"scale": "2^600"}, True),
        ({"k": 0, "invalid": True}, True),
    ],
)
def test_raising_at_the_limit_is_not_judged_unless_a_refusal_is_asked_for(keys, judged):
    session = Inline(never_converges, "metric", BOTH | {"raises_at_limit": True})
    trial = session.examiner.examine(case_of(operation="metric", family="tree", n=6, **keys))
    assert not trial.failures
    assert trial.checks_values == judged


def test_overwriting_the_start_is_not_blamed_on_the_weights():
    def in_place(D, k, init, max_iter, weights):
        init[:], value = exemplary.metric(D, k, init, max_iter, weights)
        return init, value

    case = case_of(operation="metric", family="tree", n=6, init="random", weights="random")
    assert failures(Inline(in_place, "metric", {"weights": True}).checks(case)) == {"metric.input-untouched"}


def test_the_stored_minima_are_minima():
    objectives = {
        "sammon": {"formula": "sammon"},
        "stress-2": {"formula": "stress-2"},
        "primary-ties": {"ties": "primary"},
    }
    cases = [case for case in suite() if "/at-minimum/" in case.id]
    assert cases
    for case in cases:
        truth = replace(Plan.of(case).problems[0].truth, **objectives.get(case.id.split("/")[2].partition("[")[0], {}))
        found = descend(truth, truth.start, steps=200)
        assert found.end <= 1.001 * found.further, case.id


def test_a_step_never_raises_stress_2():
    problem = Plan.of(case_of(operation="nonmetric", family="tree", n=9, init="random", weights="random")).problems[0]
    truth = replace(problem.truth, formula="stress-2")
    maps = [exemplary.nonmetric(truth.table, 2, truth.start, 10)[0]]
    for _ in range(20):
        maps.append(truth.step(maps[-1]))
    path = [stress(truth.table, Y, "stress-2", weights=truth.weights, digits=None) for Y in maps]
    assert (np.diff(path) < 0).all()
