"""Ways in which a broken library could get through the gate."""

import json
import os
import py_compile
import re
from xml.etree.ElementTree import fromstring

import pytest

import mdscheck
from project import LIBRARY, Project

RIGHT = """\
import ctypes
from mdscheck.adapters import exemplary

class Lib:
    conventions = {}

    def classical(self, D, k):
        answer = exemplary.classical(D, k)
        if len(D) == 3:
            pass
        return answer

    def eigen(self, B):
        return exemplary.eigen(B)
"""
SETTINGS = '[tool.mdscheck]\ntarget = "py:lib.py:Lib"\npattern = "{}"\n'
GATED = ("run", "--baseline", "known.yaml")
TEST_FILE = "from mdscheck.testing import conformance\ntest_mds = conformance('py:lib.py:Lib', pattern='{}', {})"


@pytest.fixture
def lib(tmp_path):
    """Makes a project whose library is right but for one change."""

    def make(old="pass", new="pass", pattern="documented"):
        made = Project(tmp_path)
        made.write("lib.py", RIGHT.replace(old, new))
        made.write("pyproject.toml", SETTINGS.format(pattern))
        made.write("test_lib.py", TEST_FILE.format(pattern, "baseline='known.yaml'"))
        return made

    return make


def target(project, *words):
    done = project("run", "--json", "-", *words)
    return done.returncode, json.loads(done.stdout)["targets"][0]


def test_findings_say_how_bad_they_are_and_the_most_harmful_comes_first(lib):
    slips = "answer['Y'] *= 1 + 1e-9 * (k > 1)"
    project = lib("if len(D) == 3:\n            pass", f"{slips}; 1 / (len(D) - 6); answer['Y'] *= len(D) != 2")
    _, report = target(project, "--markdown", "m.md", "--html", "h.html", "--junit", "j.xml")
    findings = [finding for finding in report["findings"] if finding["level"] == "MUST"]
    assert [finding["impact"] for finding in findings] == ["wrong", "no-answer", "inexact"]
    assert findings[2]["count"] > findings[0]["count"]
    assert (findings[0]["error"], "error" in findings[1]) == (1, False)
    assert 1e-9 < findings[2]["error"] < 1e-8
    for text in (project("run").stdout, *map(project.read, ("m.md", "h.html", "j.xml"))):
        assert text.index("wrong, off by 1") < text.index("no answer") < text.index("inexact, off by")


@pytest.mark.parametrize(
    ("before", "after", "worse"),
    [
        ("answer['Y'] *= 1 + 1e-6", "answer['Y'] *= 1000", True),
        ("answer['Y'] *= 1 + 1e-9", "answer['Y'] *= 1 + 1.1e-7", True),
        ("answer['Y'] *= 2", "answer['Y'] *= 1000", True),
        ("raise ValueError", "ctypes.string_at(0)", True),
        ("raise ValueError", "raise IndexError", True),
        ("answer['Y'] *= 1 + 1e-6", "answer['Y'] *= 1 + 3e-6", False),
        ("answer['Y'] *= 1000", "answer['Y'] *= 1 + 1e-6", False),
        ("raise IndexError", "raise ValueError", False),
    ],
)
def test_a_known_failure_may_not_get_worse(lib, before, after, worse):
    project = lib("pass", before, "documented/collinear")
    assert project(*GATED, "--update-baseline", "--json", "old.json").returncode == 0
    project.edit("lib.py", before, after)
    gated, compared = project(*GATED, "--json", "new.json"), project("diff", "old.json", "new.json")
    assert gated.returncode == compared.returncode == project.pytest().returncode == int(worse)
    assert ("it was" in " ".join(gated.stdout.split())) == ("nothing changed" not in compared.stdout) == worse
    assert project(*GATED, "--update-baseline").returncode == project(*GATED).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "loss"),
    [
        ("def eigen", "def eigh", "eigen is no longer served"),
        ("conventions = {}", "conventions = {'largest_n': 6}", "classical declares largest_n=6"),
        ("conventions = {}", "conventions = {'tolerance': 1e-3}", "tolerance=0.001"),
        ("conventions = {}", "conventions = {'precision': 'float32'}", "precision=float32"),
        ("return answer", "return answer['Y']", "no longer reports eigenvalues, fit"),
    ],
)
def test_losing_coverage_fails_the_gate(lib, old, new, loss):
    project = lib()
    assert project(*GATED, "--update-baseline").returncode == 0
    project.edit("lib.py", old, new)
    done = project(*GATED, "--junit", "j.xml", "--markdown", "m.md", "--html", "h.html")
    assert done.returncode == 1
    for text in (done.stdout, project.pytest().stdout, *map(project.read, ("j.xml", "h.html"))):
        assert loss in text
    assert "Lost coverage" in project.read("m.md")
    assert project(*GATED, "--update-baseline").returncode == project(*GATED).returncode == 0
    project.edit("lib.py", new, old)
    assert project(*GATED).returncode == 0


def test_diff_notices_lost_coverage(lib):
    project = lib()
    project("run", "--json", "old.json")
    project.edit("lib.py", "def eigen", "def eigh")
    project("run", "--json", "new.json")
    done = project("diff", "old.json", "new.json")
    assert (done.returncode, "no longer covered" in done.stdout) == (1, True)


@pytest.mark.parametrize(("declared", "pattern"), [("'largest_n': 2", "shapes/"), ("'oversampling': 0", "simplex")])
def test_too_few_judged_cases_give_no_verdict(lib, declared, pattern):
    project = lib("conventions = {}", f"conventions = {{{declared}}}", pattern)
    status, report = target(project, "--badge", "b.svg", "--junit", "j.xml")
    assert (status, report["verdict"]) == (2, "incomplete")
    assert "incomplete" in project.read("b.svg")
    assert fromstring(project.read("j.xml")).get("failures") == "1"
    assert project(*GATED, "--update-baseline").returncode == 2
    assert not project.baseline.exists()

    assert {project("run", "--shard", f"{i}/2", "--json", f"{i}.json").returncode for i in (1, 2)} == {2}
    assert project("report", "1.json", "2.json").returncode == 2
    project.write("test_lib.py", TEST_FILE.format(pattern, ""))
    assert re.findall(r"^FAILED \S+\[(\S+)\]", project.pytest("-n", "2").stdout, re.MULTILINE) == ["scope"]


def test_the_scope_stands_beside_the_verdict(lib):
    project = lib("conventions = {}", "conventions = {'largest_n': 40}", "")
    done = project("run", "--badge", "b.svg", "--markdown", "m.md", "--html", "h.html", "--junit", "j.xml")
    assert done.returncode == 0
    for text in (done.stdout, *map(project.read, ("b.svg", "m.md", "h.html", "j.xml"))):
        assert re.search(r"conforms for n ≤ 40(?![\d,])", text)
    assert "Operations: classical, eigen." in " ".join(done.stdout.split())


@pytest.mark.parametrize("words", [[], ["-k", "documented/scaled"], ["--shard", "1/2"]])
@pytest.mark.parametrize("breakage", ["import absent", "raise ValueError('not implemented')"])
def test_a_library_that_answers_nothing_is_not_recorded(project, breakage, words):
    before = project.read("known.yaml")
    project.edit("lib.py", "    E = ", f"    {breakage}\n    E = ")
    done = project("run", "--update-baseline", *words)
    assert (done.returncode, project.read("known.yaml")) == (2, before)
    assert "answers no call of classical" in done.stderr


def test_a_crash_that_hides_a_failure_keeps_its_reason(project):
    project.edit("known.yaml", "the answer depends on the units", "our bug 12")
    project.edit("lib.py", "    E = ", "    assert D.max() > 1e-3\n    E = ")
    assert project("run", "--update-baseline", "-k", "documented/scaled-square").returncode == 0
    assert "our bug 12" in project.read("known.yaml")


@pytest.mark.parametrize("other", ["py:other.py:mds", "edited"])
def test_shards_of_different_targets_are_not_merged(project, other):
    project("run", "py:lib.py:mds", "-k", "documented/c", "--shard", "1/2", "--json", "1.json")
    project.write("other.py", LIBRARY)
    if other == "edited":
        other = "py:lib.py:mds"
        project.edit("lib.py", "1e-8", "0")
    project("run", other, "-k", "documented/c", "--shard", "2/2", "--json", "2.json")
    assert project("report", "1.json", "2.json").returncode == 2


@pytest.mark.parametrize("spec", ["py:lib:mds", "py:adapter.py:mds"])
def test_a_quick_edit_of_equal_length_is_seen(project, spec, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    project.write("adapter.py", "from lib import mds")
    py_compile.compile(project.folder / "lib.py")
    assert project("run", spec, "-k", "collinear").returncode == 0
    status = (project.folder / "lib.py").stat()
    project.edit("lib.py", "/ 2)", "/ 1)")
    os.utime(project.folder / "lib.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert project("run", spec, "-k", "collinear").returncode == 1


@pytest.mark.parametrize("words", [["py:absent.py:f"], ["-k", "no-such-case"], ["--timeout", "soon"], ["--jobs", "0"]])
def test_no_earlier_verdict_outlives_a_run_without_one(project, words):
    outputs = {"--junit": "j.xml", "--badge": "b.svg", "--markdown": "m.md", "--html": "h.html"}
    options = [word for pair in outputs.items() for word in pair]
    assert project("run", *options).returncode == 0
    assert project("run", *words, *options).returncode == 2
    assert [name for name in outputs.values() if (project.folder / name).exists()] == []
    project.write("m.md", "my notes")
    assert project("run", *words, *options).returncode == 2
    assert project.read("m.md") == "my notes"


def test_python_gets_the_incomplete_verdict_too():
    report = mdscheck.run("ix", pattern="n=1001")
    assert (report.passed, report.targets[0].verdict) == (False, "incomplete")
