"""Diagnosis rests on types and not on wording, and cannot cost a verdict."""

import msgspec
import pytest

import mdscheck
from mdscheck.adapters import exemplary
from mdscheck.cli import main
from mdscheck.diagnosis.faults import FAULTS
from mdscheck.judging import trial
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.report import Reason
from mdscheck.results.scaling import working_range
from support import ROOT, Inline, case_of

ONCE_READ_FROM_SENTENCES = ("stale-stress", "pairs-twice", "stress-convention", "zero-over-zero", "history")
ONCE_READ_FROM_SENTENCES += ("eigenvalue-convention", "share-convention", "always-planar")


def causes(target):
    return [(result.case, [(c.requirement, c.status, c.cause) for c in result.checks]) for result in target.results]


def muted(function):
    return lambda *args: [msgspec.structs.replace(ruling, detail="refused: nan") for ruling in function(*args)]


@pytest.mark.parametrize("id", ONCE_READ_FROM_SENTENCES)
def test_rewording_changes_no_cause(id, monkeypatch):
    fault = next(fault for fault in FAULTS if fault.id == id)

    def run():
        session = Inline(fault.model, fault.operation, {"largest_n": 8})
        return mdscheck.run(session.target, jobs=1, pattern="relations/" if id == "history" else None).targets[0]

    plain = run()
    monkeypatch.setattr(trial, "_judge", muted(trial._judge))
    reworded = run()
    assert plain.findings[0].cause == f"{fault.operation}/{id}/must"
    assert plain.findings[0].detail != reworded.findings[0].detail
    assert causes(reworded) == causes(plain)
    assert working_range(reworded.results) == working_range(plain.results)


def test_a_check_names_the_call_that_failed():
    def crashing(D, k, init, max_iter):
        return exemplary.metric(D, k, init, max_iter) if max_iter != 3 else 1 / 0

    case = case_of(operation="metric", family="tree", n=5, init="random", max_iter=6, relation="steps")
    (failure,) = [c for c in Inline(crashing, "metric", {"smacof": True}).checks(case) if c.status == "fail"]
    assert (failure.reason, failure.call) == (Reason.CRASHED, 4)


def test_a_report_of_version_1_gets_its_reasons():
    (target,) = mdscheck.load(ROOT / "tests/data/version-1/report.json").targets
    assert {check.reason for result in target.results for check in result.failures()} == {Reason.TOO_FAR}


def boom(*args, **keywords):
    raise KeyError("boom")


def test_an_error_in_diagnosis_leaves_the_failure_unexplained(monkeypatch):
    monkeypatch.setattr("mdscheck.diagnosis.search._Search.evidence", boom)
    monkeypatch.setattr(GramProblem, "picture", boom)
    (target,) = mdscheck.run("ix", pattern="documented/scaled-square").targets
    (finding,) = target.findings
    assert (target.verdict, finding.cause, finding.count) == ("fail", "classical/unexplained-values/must", 2)
    assert "stopped on KeyError at diagnosis/search.py" in finding.evidence


@pytest.mark.parametrize("place", ["operations.gram.problem.judge_map", "render.terminal.text", "cli.parser._parser"])
def test_an_internal_error_exits_2_with_one_line(place, monkeypatch, capsys):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(f"mdscheck.{place}", boom)
    assert main(["run", "ix", "-k", "documented/scaled-square"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("mdscheck: internal error, so there is no verdict: KeyError at ")
