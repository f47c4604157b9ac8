"""An operation is one record: registering it is enough for every command."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import jsonschema
import msgspec
import numpy as np
import pytest
import yaml

import generate
import mdscheck
from mdscheck.cli import main
from mdscheck.operations import OPERATIONS, register
from mdscheck.operations.problem import Problem
from mdscheck.operations.rules import ACCURACY, ANSWERS
from support import arguments, suite

TOY = runpy.run_path(str(Path(__file__).with_name("toy.py")))["OPERATION"]
CASES = """\
version: 1
cases:
  - {id: three, operation: centroid, points: [[9, 9], [0, 0], [1, 0], [5, 3]], skip: 1, expect: {centre: [2, 1]}}
  - {id: none, operation: centroid, points: [[1, 2]], skip: 1, invalid: true}
  - {id: cloud, operation: centroid, family: cloud, axes: [2, 1], relation: relabelled, sweep: {n: 3..5}}
"""
LIBRARY = """\
import numpy as np

class Mean:
    def centroid(self, X):
        if not X.size:
            raise ValueError("no points")
        return X.mean(axis=0)

class Sum(Mean):
    conventions = {"summed": True}

    def centroid(self, X):
        return len(X) * super().centroid(X)

def median(X):
    return np.median(X, axis=0)
"""
MEDIAN = ["py:lib.py:median", "--operation", "centroid"]


@pytest.fixture
def toy(tmp_path, monkeypatch, capsys):
    """Runs a command with the toy operation registered, and gives its status and output."""
    (tmp_path / "cases.yaml").write_text(CASES)
    (tmp_path / "lib.py").write_text(LIBRARY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    register(TOY)
    yield lambda *words: (main(words), "".join(capsys.readouterr()))
    del OPERATIONS["centroid"]


def test_it_runs_and_renders(toy):
    assert toy("run", "py:lib.py:Mean", "--cases", "cases.yaml", "--strict")[0] == 0
    formats = ("json", "junit", "markdown", "html")
    status, shown = toy("run", *MEDIAN, "--cases", "cases.yaml", *(f"--{name}={name}" for name in formats), "-v")
    assert status == 1
    for text in (shown, *(Path(name).read_text(encoding="utf-8") for name in formats)):
        assert "centroid.mean" in text and "mean is wrong" in text
    assert "centre" in toy("show", "three", *MEDIAN, "--cases", "cases.yaml")[1]
    assert "centroid summed" in toy("compare", "py:lib.py:Mean", "py:lib.py:Sum", "--cases", "cases.yaml")[1]


def test_it_exports_and_replays(toy):
    assert toy("export", "out", "--cases", "cases.yaml")[0] == 0
    (call,) = json.loads(next(Path("out/cases").glob("three*")).read_bytes())["calls"]
    assert (call["reference"], call["level"]) == ({"centre": [2, 1]}, "MUST")
    assert toy("run", *MEDIAN, "--cases", "cases.yaml", "--record", "r.jsonl")[0] == 1
    gated = ["run", "replay:r.jsonl", "--cases", "cases.yaml", "--baseline", "known.yaml"]
    assert toy(*gated, "--update-baseline")[0] == toy(*gated)[0] == 0


def test_it_fuzzes(toy):
    assert toy("fuzz", "py:lib.py:Mean", "--seed", "1", "--examples", "60")[0] == 0
    assert toy("fuzz", *MEDIAN, "--seed", "1", "--out", "found")[0] == 1
    assert mdscheck.run(MEDIAN[0], operation="centroid", cases="found").targets[0].results[0].n == 3


def test_it_reaches_the_schema_and_the_requirements(toy):
    jsonschema.validate(yaml.safe_load(CASES), generate.case_schema())
    assert "| `mean` | MUST | centroid |" in generate.requirements_page()
    Path("cases.yaml").write_text(CASES.replace("centre: [2, 1]", "centre: [2, 2]"))
    assert toy("cases", "--cases", "cases.yaml") == (
        2,
        "mdscheck: cases.yaml:3: faulty case three: the stated centre disagrees with the reference: "
        "entry 2 is 1.0, not 2\n",
    )


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"signature": OPERATIONS["eigen"].signature, "problem": OPERATIONS["eigen"].problem}, "taken"),
        ({"signature": msgspec.structs.replace(TOY.signature, name="echo")}, "reserved"),
        ({"signature": msgspec.structs.replace(TOY.signature, name="a.b")}, "a word"),
        ({"signature": msgspec.structs.replace(TOY.signature, arguments=("D",))}, "scalable"),
        ({"problem": Problem}, "abstract"),
        ({"rules": (ACCURACY,)}, "a MUST of its own"),
        ({"rules": (*TOY.rules, ANSWERS)}, "share a name"),
        ({"conventions": OPERATIONS["classical"].conventions}, "a rule that it lacks"),
    ],
)
def test_an_unsound_record_is_refused(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        register(replace(TOY, **change))


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_every_case_makes_the_call_that_the_record_states(operation):
    signature = operation.signature
    for case in suite(operation.name)[::5]:
        names = list(operation.problem_of(case).args)
        assert names == [*signature.arguments, *(name for name in signature.keywords if name in names)]


def test_an_operation_has_only_its_own_keys():
    with pytest.raises(mdscheck.MdscheckError, match="max_iter does not apply to classical"):
        arguments(distances=[1], max_iter=3)
    assert np.array_equal(arguments(distances=[1], max_iter=None)["D"], [[0, 1], [1, 0]])
