"""Adopting mdscheck in CI, as a maintainer would: baselines, shards, pytest, diff and settings."""

import json
import re

import jsonschema
import pytest

import mdscheck
from support import ROOT, cli, failing


def test_known_failures_pass_and_the_file_is_short(project):
    assert project("run").returncode == 0
    assert "      - documented/scaled-square[*]\n" in project.baseline.read_text()
    assert "reason: the answer depends on the units" in project.baseline.read_text()
    assert project("run", "--strict").returncode == 1


def test_a_new_failure_fails_with_its_cause(project):
    project.edit("lib.py", "/ 2)", "/ 1)")
    done = project("run")
    assert done.returncode == 1
    assert "the factor ½ is missing" in done.stdout


def test_a_mended_fault_asks_for_an_update(project):
    project.edit("lib.py", "1e-8", "0")
    done = project("run")
    assert done.returncode == 1
    assert "no longer fails" in done.stdout
    assert "--update-baseline" in done.stdout
    assert "no longer fails" in project.pytest().stdout
    assert project("run", "--update-baseline").returncode == project("run").returncode == 0
    assert "known: []" in project.baseline.read_text()


def test_filters_leave_other_entries_and_reasons_alone(project):
    project.edit("known.yaml", "the answer depends on the units", '"our bug #12: «cut-off»"')
    before = project.baseline.read_text(encoding="utf-8")
    for words in (["-k", "collinear"], ["-k", "documented*2^-20"], ["--shard", "2/3"], []):
        assert project("run", *words).returncode == project("run", "--update-baseline", *words).returncode == 0
        assert project.baseline.read_text(encoding="utf-8") == before


def test_an_entry_for_no_case_fails_and_one_marked_rounding_may_go_either_way(project):
    project.edit("known.yaml", "    cases:\n", "    cases:\n      - documented/collinear\n")
    assert project("run").returncode == 1
    project.edit("known.yaml", "    cases:\n", "    rounding: true\n    cases:\n")
    assert project("run").returncode == project("run", "--update-baseline").returncode == 0
    project.edit("known.yaml", "documented/collinear", "documented/gone")
    assert "matches no case" in project("run").stdout
    assert "test_mds[baseline]" in project.pytest().stdout


def test_other_cases_leave_the_suites_entries_alone(project):
    (project.folder / "mine.yaml").write_text("version: 1\ncases: [{id: documented-by-me, distances: [3, 4, 5]}]")
    before = project.baseline.read_text()
    for more in ([], ["--update-baseline"]):
        assert project("run", "--cases", "mine.yaml", *more).returncode == 0
    assert project.baseline.read_text() == before


def test_a_damaged_baseline_is_not_overwritten(project):
    project.edit("known.yaml", "classical.gram", "classical.gramm")
    before = project.baseline.read_text()
    done = project("run", "--update-baseline")
    assert (done.returncode, project.baseline.read_text()) == (2, before)
    line = 1 + before[: before.index("gramm")].count("\n")
    assert f"known.yaml:{line}: unknown requirement" in done.stderr


def test_cli_pytest_and_shards_agree(project):
    project.edit("lib.py", "np.where(values > 1e-8, values, 0)", "np.where(abs(values) > 1e-8, abs(values), 0)")
    whole = project("run", "--json", "whole.json")
    for i in (1, 2, 3):
        project("run", "--shard", f"{i}/3", "--json", f"{i}.json")
    merged = project("report", "3.json", "1.json", "2.json", "--json", "merged.json")
    tested = project.pytest("-n", "2")
    assert whole.returncode == merged.returncode == tested.returncode == 1

    one, other = (mdscheck.load(project.folder / name).targets[0] for name in ("whole.json", "merged.json"))
    outcomes = [
        [(r.case, [(c.requirement, c.status, c.known) for c in r.checks]) for r in t.results] for t in (one, other)
    ]
    assert outcomes[0] == outcomes[1]
    new = {result.case for result, _ in one.unaccepted()}
    assert set(re.findall(r"^FAILED \S+?\[(\S+)\]", tested.stdout, re.MULTILINE)) == new != set()
    assert set(re.findall(r"^XFAIL \S+?\[(\S+)\]", tested.stdout, re.MULTILINE)) == failing(one) - new != set()
    assert "1 passed" in project.pytest("-k", "collinear").stdout


def test_an_incomplete_or_mixed_set_of_shards_is_no_pass(project):
    for i in (1, 2):
        assert project("run", "--shard", f"{i}/3", "--json", f"{i}.json").returncode == 0
    project("run", "--shard", "3/3", "-k", "c4", "--json", "other.json")
    done = project("report", "1.json", "2.json", "--json", "-")
    assert (done.returncode, json.loads(done.stdout)["targets"][0]["verdict"]) == (2, "incomplete")
    assert "given twice" in project("report", "1.json", "2.json", "2.json").stderr
    assert "not of one run" in project("report", "1.json", "2.json", "other.json").stderr


def test_diff_lists_what_broke_and_what_was_mended(project):
    project("run", "--json", "old.json")
    project.edit("lib.py", "1e-8", "0")
    project("run", "--json", "new.json")
    forward, backward = project("diff", "old.json", "new.json"), project("diff", "new.json", "old.json")
    assert (forward.returncode, backward.returncode) == (0, 1)
    assert "mended  MUST the answer depends on the units (3 cases)" in forward.stdout
    assert "broke   MUST" in backward.stdout
    assert "nothing changed" in project("diff", "old.json", "old.json").stdout
    assert project("compare", "old.json", "new.json", "numpy", "-k", "documented").returncode == 0


def test_settings_are_checked_and_belong_to_their_target(project):
    assert project("run", "numpy", "-k", "collinear").returncode == 0
    project.edit("pyproject.toml", "pattern", "patern")
    assert "no option 'patern'" in project("run").stderr


def test_json_alone_goes_to_standard_output_and_fits_its_schema():
    done = cli("run", "ix", "-k", "documented", "--json", "-")
    report = json.loads(done.stdout)
    jsonschema.validate(report, json.loads((ROOT / "harness/mdscheck/report.schema.json").read_text(encoding="utf-8")))
    assert (done.returncode, report["schema_version"], report["targets"][0]["verdict"]) == (1, 2, "fail")
    assert "numpy" in report["targets"][0]["libraries"]
    assert "does not conform" in done.stderr


def test_results_do_not_depend_on_the_number_of_processes():
    one, two = (mdscheck.run("ix", pattern="scales", jobs=jobs).targets[0] for jobs in (1, 2))
    assert [(r.case, r.checks) for r in one.results] == [(r.case, r.checks) for r in two.results]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "name a target"),
        (["run", "numpy", "-k", "nothing-is-called-this"], "no case is selected"),
        (["run", "ix", "--operation", "metric"], "ix (emulator) serves"),
        (["run", "numpy", "--operation", "tsne"], "operation must be"),
        (["run", "numpy", "--shard", "4/3"], "shard must be"),
        (["run", "numpy", "--timeout", "0"], "timeout must be"),
        (["run", "numpy", "--baseline", "absent.yaml"], "--update-baseline to create"),
        (["run", "numpy", "--json", "a", "--html", "a"], "also the destination of --json"),
        (["run", "numpy", "--json", "."], "is a folder"),
        (["report", "text.json"], "not an mdscheck report"),
        (["report", "later.json"], "schema version 3"),
        (["inspect", "text.json", "--json", "text.json"], "also an input"),
        (["show", "documented/colinear"], "did you mean 'documented/collinear'"),
        (["compare", "numpy", "-k", "collinear"], "two or more"),
    ],
)
def test_a_run_that_cannot_be_made_exits_2(tmp_path, words, message):
    (tmp_path / "text.json").write_text("hello")
    (tmp_path / "later.json").write_text('{"schema_version": 3}')
    done = cli(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_text_from_a_target_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "t.py").write_text(
        'def f(D, k):\n    print("\\x1b[2J")\n    raise ValueError("\\x1b]0;x\\x07\\ud800")\n'
    )
    for words in (
        ["run", "py:t.py:f", "-k", "collinear", "-v", "--json", "r.json"],
        ["show", "documented/collinear", "py:t.py:f"],
    ):
        shown = cli(*words, cwd=tmp_path).stdout
        assert "\\x1b]0;x" in shown
        assert "\x1b" not in shown
