"""The tool behind 'make mutants'. The run itself takes minutes, and is no part of the tests."""

import math
import signal
from dataclasses import replace

import pytest
import sklearn.manifold
import yaml

from benchmarks import mutants as tool
from benchmarks.mutation import mutants
from mdscheck.adapters import exemplary
from support import case_of, suite

needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="the limit on CPU time needs POSIX")

EXEMPLARY = tool.SUBJECTS["exemplary"]
RECTANGLE = case_of(points=[[0, 0], [3, 0], [3, 4], [0, 4]])
SOURCE = """
LIMIT = 2
def f(x: Literal[1]):
    if x < LIMIT:
        raise ValueError("%d" % (x + 1))
    return -x, -x
"""


def survives(subject, name, *cases):
    (mutant,) = [one for one in tool.mutants_of(subject) if one.name == name]
    return tool.survives(subject, mutant, tool.probes_of(subject, cases))


def test_each_mutant_has_one_change_and_its_own_name():
    results = {}
    for mutant in mutants(SOURCE, "source"):
        scope = {"Literal": {1: int}}
        exec(mutant.code, scope)
        try:
            results[mutant.name] = scope["f"](2)
        except ValueError:
            results[mutant.name] = "refused"
    assert results == {
        "module: LIMIT = 2 → LIMIT = 3": "refused",
        "f: x < LIMIT → not x < LIMIT": "refused",
        "f: x < LIMIT → x <= LIMIT": "refused",
        "f: raise ValueError('%d' % (x + 1)) → pass": (-2, -2),
        "f: return (-x, -x) → return (x, -x)": (2, -2),
        "f: return (-x, -x) → return (-x, x)": (-2, 2),
    }


@needs_timer
def test_a_wrong_map_is_caught_and_the_original_comes_back():
    original = exemplary.classical
    assert not survives(replace(EXEMPLARY, functions=("classical",)), "classical: D * D → D / D", RECTANGLE)
    assert exemplary.classical is original


@needs_timer
def test_a_mutant_survives_until_a_case_shows_it():
    subject, name = replace(EXEMPLARY, functions=("table",)), "table: k < 1 → k <= 1"
    assert survives(subject, name, RECTANGLE)
    assert not survives(subject, name, RECTANGLE, case_of(distances=[1, 3, 2], k=1))


@needs_timer
def test_an_endless_loop_is_caught(monkeypatch):
    monkeypatch.setattr(tool, "HANG_SECONDS", 0.2)
    name = "pooled: len(starts) == len(means) → not len(starts) == len(means)"
    assert not survives(replace(EXEMPLARY, functions=("pooled",)), name, case_of(operation="isotonic", y=[1, 2, 3]))


@needs_timer
def test_a_failure_that_the_original_shares_is_no_catch():
    subject, original = tool.SUBJECTS["sklearn-classical"], sklearn.manifold.ClassicalMDS
    name, negative = "fit_transform: B *= -0.5 → B *= -1.5", case_of(distances=[3, -4, 5], invalid=True)
    assert tool.probes_of(subject, [negative])[0].original.failures
    assert survives(subject, name, negative)
    assert not survives(subject, name, RECTANGLE)
    assert sklearn.manifold.ClassicalMDS is original


@needs_timer
@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("_smacof_single: n_samples * n_components → n_samples / n_components", "slips/own-start-units[metric,2^400]"),
        ("_smacof_single: sum_squared_distances / 2 → sum_squared_distances / 3 (2)", "nonmetric/at-minimum/ratings"),
    ],
    ids=["a broken random start", "a normalised stress 22% too high"],
)
def test_a_slip_in_scikit_learn_is_caught(name, case):
    subject = replace(tool.SUBJECTS["sklearn-smacof"], functions=("_smacof_single",), most_lines=math.inf)
    cases = [one for one in suite() if one.id == case]
    assert cases
    assert not survives(subject, name, *cases)


def test_survivors_and_reasons_must_match():
    assert tool.complaints(["a"], {"why": ["a"]}) == []
    assert tool.complaints(["a", "b"], {"why": ["a", "c"]}) == [
        "survives with no reason: b",
        "has a reason, but is no survivor: c",
    ]


@needs_timer
def test_the_exit_status_says_whether_they_match(monkeypatch, tmp_path):
    monkeypatch.setattr(tool, "SUBJECTS", {"one": replace(EXEMPLARY, functions=("classical",))})
    monkeypatch.setattr(tool, "REASONS", tmp_path / "survivors.yaml")
    monkeypatch.setattr("sys.argv", ["mutants"])
    for cases, reasons, status in [([RECTANGLE], {}, 0), ([], {}, 1), ([RECTANGLE], {"why": ["gone"]}, 1)]:
        monkeypatch.setattr(tool, "suite", cases.copy)
        tool.REASONS.write_text(yaml.safe_dump({"one": reasons}))
        assert tool.main() == status
