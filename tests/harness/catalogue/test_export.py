import json
import re
import subprocess
import sys

import numpy as np
import pytest

import mdscheck
from mdscheck import MdscheckError
from mdscheck.adapters import exemplary
from mdscheck.catalogue.explain import explain
from mdscheck.catalogue.export import DIGITS, export, reference_values
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import Suite
from mdscheck.operations import OPERATIONS
from support import Inline, case_of, suite

CASES = """
version: 1
cases:
  - {id: Line, distances: [1, 3, 2], k: 1}
  - {id: line, distances: [2, 6, 4], k: 1}
  - {id: a/../../cloud, family: cloud, axes: [2, 1], n: 9, sweep: {relation: [repeated, relabelled]}}
  - {id: cycle, family: cycle, n: 5, scale: 2^-70}
  - {id: missing, invalid: true, table: [[0, nan], [-inf, inf]], k: 1}
  - {id: empty, invalid: true, table: [], k: 1}
"""

# Neither script uses anything of mdscheck. The first reads the requests, and the second the case files.
PYTHON = """
import base64, json
import numpy as np
print(open("answers-header.jsonl").read().strip())
for request in map(json.loads, open("requests.jsonl")):
    D, k = request["args"]["D"], request["args"]["k"]
    D = np.frombuffer(base64.b64decode(D["data"]), "<f8").reshape(D["shape"])
    reply = {"refused": "invalid"}
    if D.size and np.isfinite(D).all():
        H = np.eye(len(D)) - 1 / len(D)
        values, vectors = np.linalg.eigh(-H @ D**2 @ H / 2)
        reply = {"result": {"Y": (vectors[:, ::-1] * np.sqrt(values[::-1].clip(0)))[:, :k].tolist()}}
    print(json.dumps({"key": request["key"], **reply}))
"""
R = r"""
writeLines(readLines("answers-header.jsonl"))
for (file in jsonlite::fromJSON("index.json")$cases$file) for (call in jsonlite::read_json(file)$calls) {
  reply <- tryCatch({
    Y <- cmdscale(matrix(as.numeric(unlist(call$args$D)), call$shapes$D[[1]], byrow = TRUE), call$args$k)
    rows <- apply(Y, 1, function(row) paste(sprintf("%.17g", row), collapse = ","))
    sprintf('"result":{"Y":[[%s]]}', paste(rows, collapse = "],["))
  }, error = function(e) '"refused":"invalid"')
  cat(sprintf('{"key":"%s",%s}\n', call$key, reply))
}
"""


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "cases.yaml").write_text(CASES)
    return tmp_path / "cases.yaml"


@pytest.fixture
def folder(tmp_path, cases):
    export(tmp_path / "out", Suite.select(cases))
    return tmp_path / "out"


def strict(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def exported(folder):
    index = strict((folder / "index.json").read_bytes())
    return {entry["id"]: strict((folder / entry["file"]).read_bytes()) for entry in index["cases"]}


def answered(folder, *command):
    answers = folder / "answers.jsonl"
    answers.write_bytes(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    return answers


def replayed(answers, cases):
    target = mdscheck.run(f"replay:{answers}", cases=cases).targets[0]
    failures = {r.case: [c.requirement for c in r.failures("MUST")] for r in target.results if r.failures("MUST")}
    return target.verdict, failures


def reference(pattern):
    (case,) = Suite.select(pattern=pattern).chosen
    return reference_values(Plan.of(case).problems[0])


def test_answers_from_an_independent_python_script_conform(folder, cases):
    assert replayed(answered(folder, sys.executable, "-c", PYTHON), cases) == ("pass", {})


def test_answers_from_r_conform(folder, cases, need):
    (folder / "answer.R").write_text(R)
    assert replayed(answered(folder, need("Rscript"), "answer.R"), cases) == ("pass", {})


def test_a_missing_answer_does_not_conform(folder, cases):
    answers = answered(folder, sys.executable, "-c", PYTHON)
    header, _, *rest = answers.read_text().splitlines()
    answers.write_text("\n".join([header, *rest]))
    assert replayed(answers, cases) == ("fail", {"Line": ["classical.recorded"]})


def test_an_answer_is_stale_once_one_bit_of_its_input_changes(folder, cases):
    answers = answered(folder, sys.executable, "-c", PYTHON)
    cases.write_text(CASES.replace("[1, 3, 2]", "[1 + 2^-52, 3, 2]"))
    assert replayed(answers, cases) == ("fail", {"Line": ["classical.recorded"]})


@pytest.mark.parametrize(("target", "verdict"), [("ix", "fail"), ("numpy", "pass")])
def test_a_recording_replays_to_the_same_checks(tmp_path, target, verdict):
    file = tmp_path / "recorded.jsonl"
    live = mdscheck.run(target, pattern="documented/", record=file).targets[0]
    again = mdscheck.run(f"replay:{file}", pattern="documented/").targets[0]
    first, second = (
        [(r.case, c.requirement, c.status, c.ratio) for r in run.results for c in r.checks] for run in (live, again)
    )
    assert first == second
    assert live.verdict == again.verdict == verdict


def test_a_single_precision_target_finds_its_requests_in_an_export(tmp_path):
    pattern, conventions = "stress/storage/types[metric,int8]", {"precision": "float32"}
    mdscheck.run(Inline(exemplary.metric, "metric", conventions).target, pattern=pattern, record=tmp_path / "asked")
    export(tmp_path, Suite.select(pattern=pattern))
    asked, offered = (
        {line["key"] for line in map(strict, (tmp_path / name).read_text().splitlines()) if "key" in line}
        for name in ("asked", "requests.jsonl")
    )
    assert len(asked) == 3
    assert asked < offered


def test_the_files_are_strict_versioned_json_with_exact_inputs(folder, cases):
    found = exported(folder)
    lines = [strict(line) for line in (folder / "requests.jsonl").read_text().splitlines()]
    assert {item["format_version"] for item in [*found.values(), *lines]} == {1}
    calls = [call for case in found.values() for call in case["calls"]]
    requests = [r for case in Suite.select(cases).chosen for r in Plan.of(case).requests]
    for line, call, request in zip(lines, calls, requests, strict=True):
        assert (line["key"], line["origin"]) == (call["key"], call["origin"]) == (request.key(), request.origin)
        D = np.array(call["args"]["D"], dtype=float).reshape(call["shapes"]["D"])
        assert np.array_equal(D, request.args["D"], equal_nan=True)
    assert found["missing"]["calls"][0]["args"]["D"] == [[0, "NaN"], ["-Infinity", "Infinity"]]


def test_file_names_are_safe_and_differ_in_any_letter_case(folder):
    names = [path.name for path in (folder / "cases").iterdir()]
    assert len(names) == len(exported(folder)) == 7
    assert all(re.fullmatch(r"[a-z0-9_-]+\.json", name) for name in names)


def test_every_operation_exports_with_reference_values(tmp_path):
    firsts = {case.operation: case for case in reversed(suite())}
    seen = []
    export(tmp_path, Suite(suite(), list(firsts.values())), lambda *step: seen.append(step[1:]))
    assert all(case["calls"][0]["reference"] for case in exported(tmp_path).values())
    assert seen[-1] == (len(OPERATIONS), len(OPERATIONS))


def test_reference_values_are_the_known_ones():
    c4 = reference("documented/c4[k=2]")
    assert c4["eigenvalues"] == pytest.approx([2, 2, 0, -1], abs=1e-18)
    assert (c4["strain"], c4["mardia"]) == (1, 0.8)
    assert np.abs(reference("documented/collinear")["coordinates"]).ravel().tolist() == [4 / 3, 1 / 3, 5 / 3]
    assert reference("documented/ordinal-pooled")["disparities"] == [1.5, 3, 1.5]
    assert reference("documented/invalid/negative") == {}
    assert set(reference("scales/square[2^600]")) == {"coordinates", "mardia"}


@pytest.mark.parametrize(
    "entry",
    [
        {"operation": "eigen", "family": "tree", "n": 9, "scale": "2^-300"},
        {"operation": "metric", "family": "tree", "n": 9, "init": "random", "weights": "random", "missing": "1/8"},
        {"operation": "nonmetric", "family": "ratings", "levels": 4, "n": 9, "init": "random"},
        {"operation": "procrustes", "family": "cloud", "n": 9, "axes": [3, 2, 1], "turn": "reflection"}
        | {"noise": 1, "stretch": 40, "move": 7},
    ],
    ids=lambda entry: entry["operation"],
)
def test_the_reference_in_doubles_agrees_with_the_precise_one(entry, monkeypatch):
    problem = Plan.of(case_of(**entry)).problems[0]
    exact = reference_values(problem)
    monkeypatch.setattr(type(problem), "_is_slow_in_high_precision", lambda _: True)
    quick = reference_values(problem)
    assert quick != exact
    for name, value in exact.items():
        assert abs(np.subtract(quick[name], value)).max() <= 1e-12 * np.abs(value).max(), name


@pytest.mark.parametrize("operation", ["eigen", "metric", "nonmetric", "procrustes"])
def test_the_largest_case_needs_no_high_precision(operation):
    problems = [
        Plan.of(case).problems[0] for case in suite(operation) if "n501.k11" in case.id or "eigen/n501" in case.id
    ]
    assert problems
    assert all(problem.doubles_suffice(DIGITS) for problem in problems)


def test_a_large_map_is_shown_with_its_leading_eigenvalues():
    truth = explain("large/many-axes").truth
    assert list(truth) == ["leading eigenvalues", "coordinates"]
    assert truth["leading eigenvalues"] == pytest.approx(np.arange(14, 2, -1) * 1e-6)


def test_the_unit_test_that_the_docs_describe_passes_a_right_answer(folder):
    for case in exported(folder).values():
        for call in case["calls"] * (not case["invalid"]):
            Y, k = np.array(call["reference"]["coordinates"]), call["args"]["k"]
            wanted = np.clip(call["reference"]["eigenvalues"][:k], 0, None)
            assert abs((Y * Y).sum(axis=0) - wanted).max() <= call["eigenvalue_tolerance"] < 1e-10 * wanted[0]


def test_exporting_again_keeps_what_is_the_users(folder, cases):
    mine = [folder / "answers-header.jsonl", folder / "cases" / "notes.json"]
    for path in mine:
        path.write_text("mine")
    export(folder, Suite.select(cases, pattern="cycle"))
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert list(exported(folder)) == ["cycle"]


def test_a_file_that_is_not_from_an_export_is_never_replaced(tmp_path, cases):
    (tmp_path / "index.json").write_text("{}")
    with pytest.raises(MdscheckError, match=r"index\.json: this file is not from an export"):
        export(tmp_path, Suite.select(cases))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.yaml", "index.json"]
    with pytest.raises(MdscheckError, match="cannot write"):
        export(cases, Suite.select(cases))


@pytest.mark.parametrize("pattern", ["metric/weight", "metric/missing", "disconnected", "one-ulp", "scales/square"])
def test_a_call_has_the_level_of_its_requirement(pattern, tmp_path):
    export(tmp_path, Suite.select(pattern=pattern))
    exported = [json.loads(path.read_bytes()) for path in (tmp_path / "cases").iterdir()]
    results = mdscheck.run("numpy", pattern=pattern, jobs=1).targets[0].results
    assert {case["id"]: case["calls"][0]["level"] for case in exported} == {r.case: r.checks[0].level for r in results}
