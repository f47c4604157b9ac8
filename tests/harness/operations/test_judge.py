import math

import numpy as np
import pytest

import right
from mdscheck.adapters import exemplary
from mdscheck.judging.trial import judge_reply
from mdscheck.operations.classical import OPERATION
from mdscheck.operations.gram.tolerance import MapConventions, Slack
from mdscheck.operations.rulings import SINGLE
from mdscheck.protocol.messages import Answer, Crash, Refusal
from mdscheck.support import cache
from support import Inline, arguments, case_of, failures, suite

RECTANGLE = {"points": [[0, 0], [3, 0], [3, 4], [0, 4]]}
mds = right.classical()


def judged(entry, reply, **conventions):
    rulings = judge_reply(OPERATION.problem_of(case_of(**entry), MapConventions(**conventions)), reply)
    return {ruling.rule.name: ruling.cited("classical") for ruling in rulings}


def answer(Y, **more):
    return Answer({name: np.asarray(value, dtype=float) for name, value in {"Y": Y, **more}.items()})


@pytest.mark.parametrize("name", right.RIGHT)
def test_no_right_implementation_fails_a_must(name):
    session = right.RIGHT[name]
    results = {case.id: session.checks(case) for case in suite(*session.hello.operations)}
    assert {case: failures(checks) for case, checks in results.items() if failures(checks)} == {}
    assert sum(checks[0].status == "pass" for checks in results.values()) > len(results) / 2


@pytest.mark.parametrize(
    ("stretch", "must", "should"), [(0, "pass", "pass"), (2e-13, "pass", "fail"), (2e-11, "fail", None)]
)
def test_the_two_limits(stretch, must, should):
    checks = judged(RECTANGLE, answer(mds(arguments(**RECTANGLE)["D"], 2) * (1 + stretch)))
    assert checks["spectrum"].status == must
    assert getattr(checks.get("accuracy"), "status", None) == should


def test_a_ratio_near_the_limit_is_decided_in_high_precision():
    entry = {"family": "ratings", "n": 3, "levels": 9, "k": 1}
    D = arguments(**entry)["D"]
    problem = OPERATION.problem_of(case_of(**entry))
    Y, top = mds(D, 1), problem.truth.leading().values[0]
    judge_reply(problem, answer(Y))
    assert "refined" not in vars(problem.truth.gram)
    for ratio, status in ((1021.5, "pass"), (1026.5, "fail")):
        stretched = Y * math.sqrt(1 + ratio * problem.tolerance.unit / top)
        assert {one.rule.name: one.status for one in judge_reply(problem, answer(stretched))}["spectrum"] == status
    assert "refined" in vars(problem.truth.gram)


def test_wrong_axes_fail_where_a_tie_hides_the_map():
    entry = {"family": "cycle", "n": 6, "k": 1}
    Y = mds(arguments(**entry)["D"], 1)
    checks = judged(entry, answer(Y[[1, 0, 2, 3, 4, 5]] if abs(Y[0] - Y[1]) > 0.1 else Y[[0, 2, 1, 3, 4, 5]]))
    assert [checks[name].status for name in ("spectrum", "subspace", "gram")] == ["pass", "fail", "skip"]


def test_a_map_of_zeros_never_passes_in_single_precision():
    checks = judged({"family": "simplex", "n": 900}, answer(np.zeros((900, 2))), precision="float32")
    assert checks["spectrum"].status != "pass"


@pytest.mark.parametrize("size", [1e-320, 1e300, 0])
def test_absurd_maps_fail(size):
    assert judged(RECTANGLE, answer(np.arange(8).reshape(4, 2) * size))["spectrum"].status == "fail"


def test_coincident_objects_must_coincide():
    assert judged({"distances": [0, 0, 0]}, answer(np.zeros((3, 2))))["spectrum"].status == "pass"
    assert judged({"distances": [0, 0, 0]}, answer([[1e-9], [0], [0]]))["spectrum"].status == "fail"


def test_a_refusal_is_acceptable_only_beyond_the_rank_and_a_crash_never():
    assert judged({**RECTANGLE, "k": 2}, Refusal("no"))["answers"].status == "fail"
    assert judged({**RECTANGLE, "k": 3}, Refusal("no"))["answers"].detail == "refused: no"
    assert judged({**RECTANGLE, "k": 3}, Refusal("no"))["answers"].status == "pass"
    assert judged({**RECTANGLE, "k": 3}, Crash("boom"))["answers"].status == "fail"
    assert judged({"distances": [-1]}, Crash("boom"))["refuses-invalid"].status == "fail"
    assert judged({"distances": [-1]}, answer([[np.nan], [np.nan]]))["refuses-invalid"].status == "fail"


@pytest.mark.parametrize(
    ("scale", "name", "status"),
    [("2^90", "answers", "fail"), ("2^400", "range", "fail"), ("2^600", "extreme", "pass")],
)
def test_the_level_follows_the_scale(scale, name, status):
    assert {key: check.status for key, check in judged({**RECTANGLE, "scale": scale}, Refusal("no")).items()} == {
        name: status
    }


def test_a_cutoff_frees_only_the_axes_under_it():
    entry = {"family": "spectrum", "n": 6, "spectrum": [1, "1e-4", "1e-9"], "k": 3}
    Y = mds(arguments(**entry)["D"], 3)
    assert not failures(judged(entry, answer(Y[:, :2]), rank_cutoff=1e-7).values())
    assert failures(judged(entry, answer(Y[:, :2])).values())
    assert failures(judged(entry, answer(Y[:, :1]), rank_cutoff=1e-7).values())
    assert failures(judged(entry, answer(Y[:, :2] * (1 + 1e-9)), rank_cutoff=1e-7).values())


def test_a_declared_tolerance_is_held_to():
    Y = mds(arguments(**RECTANGLE)["D"], 2)
    assert not failures(judged(RECTANGLE, answer(Y * (1 + 1e-7)), tolerance=1e-6).values())
    assert failures(judged(RECTANGLE, answer(Y * (1 + 1e-5)), tolerance=1e-6).values())


LISTS = {
    "leading": [6, 6, 1.5, 0, -2],
    "clipped": [6, 6, 1.5, 0, 0],
    "all": [6, 6, 1.5, 0, -2, -2],
    "nonzero": [6, 6, 1.5, -2, -2],
    "positive": [6, 6, 1.5],
}


@pytest.mark.parametrize("declared", LISTS)
def test_eigenvalues_are_held_to_the_declared_convention(declared):
    entry = {"family": "cycle", "n": 6, "k": 5}
    Y = mds(arguments(**entry)["D"], 5)
    accepted = {
        name
        for name, values in LISTS.items()
        if judged(entry, answer(Y, eigenvalues=values), eigenvalues=declared)["eigenvalues"].status == "pass"
    }
    also = {"leading": {"all", "positive"}, "clipped": {"positive"}, "nonzero": {"all"}, "positive": {"clipped"}}
    assert accepted == {declared} | also.get(declared, set())


@pytest.mark.parametrize("declared", ["trace", "positive", "absolute"])
def test_the_share_is_held_to_the_declared_convention(declared):
    entry = {"family": "cycle", "n": 4, "k": 1}
    Y = mds(arguments(**entry)["D"], 1)
    for name, share in {"trace": 2 / 3, "positive": 1 / 2, "absolute": 2 / 5}.items():
        assert (judged(entry, answer(Y, fit=share), fit=declared)["fit"].status == "pass") == (name == declared)


def warning_when(test):
    def function(D, k):
        return {"Y": mds(D, k), "euclidean": not test(D)}

    return function


def in_place(D, k):
    Y = mds(D, k)
    D *= D
    return Y


def violates_triangle(D):
    return (D[:, None] > D[:, :, None] + D + 1e-9).any()


@pytest.mark.parametrize(
    ("function", "case", "requirement"),
    [
        (mds, "documented/c4[k=2]", "signals-non-euclidean"),
        (warning_when(violates_triangle), "documented/c4[k=2]", "euclidean"),
        (warning_when(lambda D: (right.gram_by_means(D) < 0).any()), "documented/collinear", "euclidean"),
        (lambda D, k: np.log(-np.ones(1)).size * mds(D, k), "documented/collinear", "quiet"),
        (lambda D, k: mds((D + D.T) / 2, k), "documented/invalid/asymmetric", "refuses-invalid"),
        (mds, "documented/invalid/negative", "refuses-invalid"),
        (in_place, "documented/collinear", "input-untouched"),
        (lambda D, k: mds(D, k)[:, ::-1], "documented/cross[classical]", "axes"),
        (lambda D, k: mds(D, k).T, "documented/collinear", "shape"),
        (lambda D, k: mds(D, k) + 1e-9j, "documented/collinear", "finite"),
        (
            lambda D, k: mds(D, k) if (D == D.T).all() else int("asymmetric"),
            "reported/one-ulp[1]",
            "near-symmetric",
        ),
    ],
)
def test_mistakes_that_need_no_diagnosis(function, case, requirement):
    (found,) = [one for one in suite() if one.id == case]
    assert f"classical.{requirement}" in {c.requirement for c in Inline(function).checks(found) if c.status == "fail"}


def test_a_chance_choice_within_a_tie_is_right_but_not_repeatable():
    rng = np.random.default_rng(0)

    def shuffling(D, k):
        order = rng.permutation(len(D))
        return mds(D[np.ix_(order, order)], k)[np.argsort(order)]

    checks = Inline(shuffling).checks(case_of(family="simplex", n=9, relation="repeated"))
    assert (failures(checks), failures(checks, "SHOULD")) == (set(), {"classical.repeatable"})


def test_a_crash_in_one_of_the_steps_fails():
    def crashing(D, k, init, max_iter):
        return exemplary.metric(D, k, init, max_iter) if max_iter != 7 else 1 / 0

    (case,) = [case for case in suite() if case.id == "metric/never-rises"]
    assert failures(Inline(crashing, "metric", {"smacof": True}).checks(case)) == {"metric.answers"}


def test_relations_are_checked_with_weights_too():
    def slower_when_small(D, k, init, max_iter, weights):
        return exemplary.metric(D, k, init, max_iter if D.max() > 1 else 1, weights)

    relation = {"relation": "rescaled", "factor": "2^-20", "init": "random", "max_iter": 4}
    case = case_of(operation="metric", weights=[1, 2, 1, 3, 1, 2], **RECTANGLE, **relation)
    declared = {"weights": True, "smacof": True}
    assert failures(Inline(exemplary.metric, "metric", declared).checks(case)) == set()
    assert failures(Inline(slower_when_small, "metric", declared).checks(case)) == {"metric.units"}


def test_amplified_rounding_is_not_taken_for_row_order():
    def chaotic(D, k, init, max_iter):
        chance = np.random.default_rng(list(init.tobytes()))
        return exemplary.metric(D, k, init + 0.01 * chance.standard_normal(init.shape), max_iter)

    (case,) = [case for case in suite() if case.id == "metric/relabelled"]
    checks = Inline(chaotic, "metric", {"smacof": True}).checks(case)
    assert {c.requirement: c.status for c in checks}["metric.relabelling"] == "skip"


def test_another_local_minimum_is_no_fault():
    def elsewhere(D, k, init, max_iter):
        starts = np.random.default_rng(3).standard_normal((20, len(D), k))
        return max((exemplary.metric(D, k, start, max_iter) for start in starts), key=lambda found: found[1])

    (case,) = [case for case in suite() if case.id == "metric/own-start/cloud"]
    checks = Inline(elsewhere, "metric").checks(case)
    assert (failures(checks), failures(checks, "SHOULD")) == (set(), {"metric.best-known"})


@pytest.mark.parametrize("damage", ["flip", "truncate", "empty", "swap", "not-a-folder"])
def test_the_cache_never_changes_a_result(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MDSCHECK_CACHE", str(tmp_path / "cache"))
    cases = [case_of(family="tree", n=160, seed=seed) for seed in (1, 2)]
    session = Inline(mds)
    cold = [session.checks(case) for case in cases]
    first, second = sorted(cache.folder().iterdir())
    assert [session.checks(case) for case in cases] == cold
    data = first.read_bytes()
    if damage == "not-a-folder":
        monkeypatch.setenv("MDSCHECK_CACHE", str(first))
    else:
        flipped = data[:-1] + bytes([data[-1] ^ 1])
        first.write_bytes({"flip": flipped, "truncate": data[:999], "empty": b"", "swap": second.read_bytes()}[damage])
    assert [session.checks(case) for case in cases] == cold


def test_a_variant_keeps_its_precision_and_slack():
    slack = Slack(whole=1e-3, row=1e-4, table=1e-5, precision=SINGLE)
    problem = OPERATION.problem_of(case_of(**RECTANGLE)).allowing(slack)
    assert problem.variant({"k": 1}).tolerance == problem.tolerance
    assert problem.variant({"D": problem.main[::-1, ::-1]}).precision == SINGLE
    assert problem.tolerance.row_slack == 1e-4 / 4
