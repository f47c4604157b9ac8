"""An upgrade must not change a gate. tests/data/version-1 was written by the first release."""

import json
import shutil

import pytest

import mdscheck
from mdscheck.report import EDITION
from project import Project
from support import ROOT, cli, failing

STORED = ROOT / "tests/data/version-1"
SQUARES = ("-k", "documented/scaled-square")
NEWER_CASES = "version: 1\nedition: 2\ncases: [{id: documented/newer, distances: [3, 4, 5], scale: 2^-30}]"
OLDER_CASES = "version: 1\ncases: [{id: documented/older, distances: [3, 4, 5]}]"


def test_files_of_format_version_1_open_whole():
    old = mdscheck.load(STORED / "report.json").targets[0]
    replayed = mdscheck.run(f"replay:{STORED / 'answers.jsonl'}", pattern=SQUARES[1], baseline=STORED / "baseline.yaml")
    assert replayed.passed
    assert failing(replayed.targets[0]) == failing(old) != set()
    assert (old.edition, replayed.targets[0].edition, old.findings[0].impact) == (1, 1, "wrong")


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["report", "report.json"], 0),
        (["report", "skipped-1.json", "skipped-2.json"], 0),
        (["report", "skipped-1.json"], 2),
        (["diff", "report.json", "report.json"], 0),
        (["run", "replay:answers.jsonl", *SQUARES], 1),
        (["run", "replay:narrow.jsonl", "-k", "documented/"], 0),
        (["run", "ix", *SQUARES, "--baseline", "baseline.yaml"], 0),
        (["run", "numpy", *SQUARES, "--baseline", "baseline.yaml"], 1),
    ],
)
def test_they_give_the_status_that_they_gave_then(words, status):
    assert cli(*words, cwd=STORED).returncode == status


@pytest.fixture
def upgraded(tmp_path):
    """A project with a baseline of edition 1, and a case that it fails of edition 2."""
    project = Project(tmp_path)
    (tmp_path / "cases").mkdir()
    project.write("cases/older.yaml", OLDER_CASES)
    project.write("cases/newer.yaml", NEWER_CASES)
    project.write("known.yaml", "version: 1\n")
    project.edit("pyproject.toml", "pattern", 'cases = "cases"\npattern')
    project.edit("test_lib.py", "pattern", 'cases="cases", pattern')
    return project


def test_what_only_a_newer_edition_finds_decides_nothing_until_the_update(upgraded):
    done = upgraded("run", "--markdown", "m.md", "--html", "h.html", "--junit", "j.xml")
    assert (done.returncode, upgraded.pytest().returncode) == (0, 0)
    for text in (done.stdout, upgraded.read("m.md"), upgraded.read("h.html")):
        assert "documented/newer" in text.partition("Only in a newer edition")[2]
    assert 'failures="0"' in upgraded.read("j.xml")

    upgraded.edit("lib.py", "/ 2)", "/ 1)")
    assert upgraded("run").returncode == 1
    upgraded.edit("lib.py", "/ 1)", "/ 2)")
    upgraded.edit("lib.py", "1e-8", "0")
    assert upgraded("run", "--update-baseline").returncode == 0
    assert f"edition: {EDITION}\n" in upgraded.read("known.yaml")
    upgraded.edit("lib.py", "> 0", "> 1e-8")
    assert upgraded("run").returncode == 1


def test_an_update_of_a_part_keeps_the_edition(tmp_path):
    shutil.copy(STORED / "baseline.yaml", tmp_path)
    for pattern, edition in (("collinear", 1), ("documented/scaled-square", EDITION)):
        mdscheck.run("ix", pattern=pattern, baseline=tmp_path / "baseline.yaml", update_baseline=True)
        assert f"edition: {edition}\n" in (tmp_path / "baseline.yaml").read_text()


def test_a_recording_is_judged_on_its_own_editions_cases(upgraded):
    upgraded.write("pyproject.toml", "")
    assert upgraded("run", "py:lib.py:mds", "--cases", "cases", "--record", "r.jsonl").returncode == 1
    header, *answers = upgraded.read("r.jsonl").splitlines()
    assert json.loads(header)["edition"] == EDITION
    assert upgraded("run", "replay:r.jsonl", "--cases", "cases", "--json", "new.json").returncode == 1

    first = {key: value for key, value in json.loads(header).items() if key != "edition"} | {"format_version": 1}
    upgraded.write("r.jsonl", "\n".join([json.dumps(first), *(one for one in answers if "older" in one)]))
    assert upgraded("run", "replay:r.jsonl", "--cases", "cases", "--json", "old.json").returncode == 0
    done = upgraded("diff", "old.json", "new.json")
    assert (done.returncode, "Only in a newer edition" in done.stdout) == (0, True)


def test_files_of_a_later_edition_are_refused(upgraded):
    upgraded.write("known.yaml", f"version: 2\nedition: {EDITION + 1}\n")
    done = upgraded("run")
    assert (done.returncode, "known.yaml:2: edition" in done.stderr) == (2, True)
