"""Every reproducer in reports/defects fails on its library, and publishing writes what it should."""

import os
import re
import runpy
import sys

import pytest
from msgspec.structs import replace

import mdscheck
from mdscheck.results.saved import side_by_side
from reproducing import ASSERTIONS, FAILED_ASSERTIONS, reproduce
from support import ROOT

PUBLISH = runpy.run_path(str(ROOT / "tools/publish.py"))
CODE = re.compile(rf"```({'|'.join(ASSERTIONS)})\n(.*?)\n```", re.DOTALL)


def assert_reproducers_fail(page, folder, absent):
    library = PUBLISH["libraries"]()[page.stem]
    python = PUBLISH["interpreter"](library)
    if python and not (ROOT / python).exists():
        if library.environment != PUBLISH["NEWEST_PYTHON"]:
            absent(f"{python} is not installed")
        python = None  # as for R, the older release that the tests use has the same faults
    findings = page.read_text(encoding="utf-8").split("<!-- finding: ")[1:]
    reproduced = [(text.split(" -->")[0].split(), code) for text in findings if (code := CODE.search(text))]
    assert reproduced
    environment = os.environ | {"NODE_PATH": str(ROOT / "node_modules")}
    environment["PATH"] = os.pathsep.join([str(PUBLISH["NEWEST_R"]), os.environ["PATH"]])
    for (cause, _, *marks), (language, code) in ((head, found.groups()) for head, found in reproduced):
        assert code.splitlines()[-1].startswith(ASSERTIONS[language]), cause
        done = reproduce(code, language, folder, python=ROOT / python if python else sys.executable, env=environment)
        if "rounding" in marks and not done.returncode:
            continue  # this machine rounds otherwise than the one that published it
        assert done.returncode, cause
        # A library that crashes does so before the assertion, and the write-up quotes its message.
        text = next(text for text in findings if text.startswith(f"{cause} "))
        if not re.search(r"- Simplest input: .*: (crashed|refused): ", text):
            assert FAILED_ASSERTIONS[language] in done.stderr, (cause, done.stderr)


@pytest.mark.parametrize("page", sorted((ROOT / "reports/defects").glob("*.md")), ids=lambda page: page.stem)
def test_published_reproducers_fail(page, tmp_path, absent):
    assert_reproducers_fail(page, tmp_path, absent)


@pytest.mark.parametrize("name", PUBLISH["libraries"]())
def test_the_notes_are_those_of_the_published_findings(name):
    page = ROOT / "reports/defects" / f"{name}.md"
    causes = re.findall(r"<!-- finding: (\S+)", page.read_text(encoding="utf-8")) if page.exists() else []
    assert not PUBLISH["mismatches"](name, PUBLISH["libraries"]()[name], causes)


def test_publishing_puts_the_safest_first_and_marks_what_is_deliberate(tmp_path, absent):
    (tmp_path / "reports/defects").mkdir(parents=True)
    (tmp_path / "README.md").write_text("before\n<!-- table -->\nold\n<!-- end -->\nafter\n")
    known = PUBLISH["libraries"]()
    known["ix"] = replace(known["ix"], findings={"units": PUBLISH["Note"]("small units", deliberate=True)})
    runs = [mdscheck.run(name, pattern="everyday/substitutions-per-site[n=10") for name in ("ix", "numpy")]
    PUBLISH["publish"](side_by_side(runs), known, tmp_path)
    sound, faulty = [line for line in (tmp_path / "README.md").read_text().splitlines() if line.startswith("| ")][2:]
    assert "right on all" in sound
    assert "| small units (deliberate) |" in faulty
    assert "(reports/defects/ix.md)" in faulty
    assert_reproducers_fail(tmp_path / "reports/defects/ix.md", tmp_path, absent)

    known["ix"] = replace(known["ix"], findings={"renamed": PUBLISH["Note"]("small units")})
    with pytest.raises(SystemExit, match=r"(?s)no note on ix: classical/units/must.*renamed, which is not found"):
        PUBLISH["publish"](side_by_side(runs), known, tmp_path)
