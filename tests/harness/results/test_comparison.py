import numpy as np
import pytest
from msgspec.structs import replace

import mdscheck
from mdscheck.render import words
from mdscheck.report import Check, Freedom, Reason, Report, Result, TargetReport
from mdscheck.results.comparison import compare, labels
from mdscheck.results.saved import side_by_side

PASS = Check("classical.gram", "MUST", "pass", digits=15.0)
FAIL = Check("classical.gram", "MUST", "fail", digits=1.0, cause="off")
SKIP = Check("classical.gram", "MUST", "skip")
REFUSAL = Check("classical.answers", "MUST", "pass", reason=Reason.REFUSED)


def result(*checks, case="case", operation="classical", **fields):
    return Result(case, operation, 4, 0, list(checks), **fields)


def target(name, *results, declared=None, **fields):
    conventions = {r.operation: declared or {} for r in results}
    return TargetReport(name=name, verdict="pass", results=list(results), conventions=conventions, **fields)


def compared(*targets):
    return compare(Report(mdscheck_version="0", targets=list(targets)))


def textbook(signs=1, power=0.5):
    def mds(D, k):
        H = np.eye(len(D)) - 1 / len(D)
        values, vectors = np.linalg.eigh(-0.5 * H @ D**2 @ H)
        return signs * vectors[:, ::-1][:, :k] * np.maximum(values[::-1][:k], 0) ** power

    return mds


def test_real_runs_tell_a_reflection_from_a_fault():
    variants = textbook(), textbook(signs=-1), textbook(power=1)
    report = side_by_side([mdscheck.run(f, pattern="reported/eight-points[") for f in variants])
    comparison = compare(report)
    plain, mirrored, faulty = (standing.label for standing in comparison.standings)
    assert [(v.reason, v.pair) for v in comparison.variations] == [("a reflection", (plain, mirrored))]
    assert comparison.disputes
    for dispute in comparison.disputes:
        assert ([label for label, _ in dispute.wrong], dispute.right) == ([faulty], (plain, mirrored))


def test_real_sweeps_give_the_working_range():
    runs = [mdscheck.run(t, pattern="scales/cloud") for t in ("numpy", "ix", textbook(power=0.3))]
    exemplary, ix, faulty = (standing.main for standing in compare(side_by_side(runs)).standings)
    assert exemplary.scales.span == (-450, 450)
    assert exemplary.scales.steps[0].outcome == "refused"
    assert -20 < ix.scales.span[0] <= 0 and ix.scales.span[1] >= 450
    assert words.working_range(faulty) == "wrong at every scale"
    assert exemplary.digits > 14 > 2 > faulty.digits


def sweep(name, right, scales=(-200, -50, -10, 0, 10, 50, 200)):
    return [result(PASS if right(s) else FAIL, case=f"{name}[{s}]", scale=s) for s in scales]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (sweep("a", lambda s: s != -50), "2^-10 to 2^200"),
        (sweep("a", lambda s: s > -50) + sweep("b", lambda s: s < 50), "2^-10 to 2^10"),
        (sweep("a", lambda s: True) + sweep("b", lambda s: False), "2^-200 to 2^200*"),
        (sweep("a", lambda s: s != 0), "wrong at scale 1"),
        (sweep("a", lambda s: s > 0, (-200, -100, -20, 30, 200)), "2^30 to 2^200"),
        (sweep("a", lambda s: s > -50, (-200, -6.6, 0, 9.9, 13.6)), "2^-6 to 2^13"),
        (sweep("a", lambda s: True, (-21, -20, -19)), "–"),
    ],
)
def test_working_range(results, expected):
    assert words.working_range(compared(target("t", *results)).standings[0].main) == expected


def test_a_right_answer_that_overwrites_its_input_has_a_working_range():
    overwrites = Check("classical.input-untouched", "MUST", "fail")
    results = [replace(one, checks=[*one.checks, overwrites]) for one in sweep("a", lambda s: True)]
    assert words.working_range(compared(target("t", *results)).standings[0].main) == "2^-200 to 2^200"


def test_a_rotated_map_keeps_its_digits():
    assert result(PASS, Check("classical.axes", "SHOULD", "fail", digits=1.0)).digits == 15


def test_digits_are_the_median_of_ordinary_cases_and_a_crash_has_none():
    crash = Check("classical.answers", "MUST", "fail")
    results = [result(PASS), result(PASS, FAIL), result(crash), *[result(PASS, scale=40)] * 3]
    assert compared(target("t", *results)).standings[0].main.digits == 1.0


@pytest.mark.parametrize(
    ("identities", "expected"),
    [
        ([("a", "1", "a"), ("b", "1", "b")], ["a", "b"]),
        ([("a", "1", "a@x"), ("a", "2", "a@y"), ("b", "1", "b")], ["a 1", "a 2", "b"]),
        ([("a", "1", "a@x"), ("a", "1", "a@y")], ["a@x", "a@y"]),
        ([("a", "1", "a"), ("a", "1", "a")], ["a 1 #1", "a 1 #2"]),
        ([("a", "", ""), ("a", "", ""), ("a #1", "", "")], ["a #1", "a #2", "a #1 #3"]),
    ],
)
def test_labels_are_distinct(identities, expected):
    assert labels([target(name, version=v, spec=spec) for name, v, spec in identities]) == expected


def test_only_what_was_checked_passes():
    eigen = result(Check("eigen.values", "MUST", "pass"), operation="eigen")
    comparison = compared(
        target("passes", result(PASS), result(SKIP)),
        target("fails", result(PASS, FAIL, FAIL), result(PASS)),
        target("skips", result(SKIP)),
        target("never", result(REFUSAL)),
        target("other", eigen),
    )
    block = comparison.blocks[0]
    (row,) = (row for row in block.rows if row.name == "gram")
    assert [cell.state for cell in row.cells] == ["pass", "fail", "skip", "unchecked", "unserved"]
    assert (row.cells[1].passed, row.cells[1].failed) == (1, 1)
    assert block.columns == (0, 1, 2, 3)


@pytest.mark.parametrize(
    ("a", "b", "freedom", "expected"),
    [
        ([0.3, 0.1], [0.300001, 0.099999], "", []),
        ([0.3, 1e-5], [0.3, -7e-6], "", []),
        ([0.3, 0.1], [0.300001, -0.1], "", ["a reflection"]),
        ([0.3, 0.1], [-0.3, 0.1], "a tie across the cut", ["a reflection"]),
        ([0.3, 0.1], [-0.3005, 0.0985], "a rotation within a tie", ["a rotation within a tie"]),
        ([0.3, 0.0], [0.3], "", ["the number of columns"]),
        ([0.3, 7e-5], [-0.3], "", ["a reflection", "the number of columns"]),
        ([0.3, 0.1], [0.29, 0.12], "", ["rounding"]),
    ],
)
def test_why_right_answers_differ(a, b, freedom, expected):
    targets = [target(str(i), result(PASS, sketch=s, freedom=Freedom(freedom))) for i, s in enumerate((a, b))]
    assert [variation.reason for variation in compared(*targets).variations] == expected


def test_conventions_and_refusals_explain_differences():
    stress = result(Check("metric.stress", "MUST", "pass"), case="s", operation="metric")
    exact = target("exact", result(PASS, sketch=[0.3]), stress)
    loose = {"tolerance": 1e-2, "stress": "sammon", "fit": "trace"}
    comparison = compared(exact, target("loose", result(PASS, sketch=[0.2]), stress, declared=loose))
    assert [variation.reason for variation in comparison.variations] == ["a declared approximation"]
    assert [(s.convention, words.camps(s)) for s in comparison.splits] == [("stress", "raw (exact); sammon (loose)")]
    assert compared(exact, target("refuses", result(REFUSAL))).variations[0].reason == "a permitted refusal"


def test_a_target_that_was_not_checked_is_not_called_right():
    shape = replace(PASS, requirement="classical.shape")
    wrong = target("wrong", result(FAIL))
    assert not compared(wrong, target("skips", result(SKIP)), target("half", result(shape, SKIP))).disputes
    assert not compared(wrong, wrong).disputes


def test_each_can_be_right_where_the_other_is_wrong():
    a = target("a", result(FAIL, case="x"), result(PASS, case="y"))
    b = target("b", result(PASS, case="x"), result(FAIL, case="y"))
    (dispute,) = compared(a, b).disputes
    assert (dispute.count, dispute.right, dispute.example, dispute.right_on_example) == (2, (), "x", ("b",))
