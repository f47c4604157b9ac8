"""``run`` and ``compare`` on a user's table."""

import json
import sys
import time

import msgspec
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import mdscheck
from mdscheck import MdscheckError
from mdscheck.adapters.exemplary import classical
from mdscheck.cli.console import render
from mdscheck.cli.parser import FORMATS
from mdscheck.files import Reading
from mdscheck.render import terminal
from mdscheck.results.answers import Grade, grade
from mdscheck.running import study
from mdscheck.support.defaults import default_timeout
from support import Inline, cli

BULKY = 400


def communities(n):
    """Bray–Curtis dissimilarities along two gradients. They are not Euclidean, and their spectrum decays slowly."""
    random = np.random.default_rng(n)
    gaps = random.random((n, 1, 2)) - random.random((30, 2))
    return squareform(pdist(random.poisson(30 * np.exp(-8 * (gaps**2).sum(axis=2))), "braycurtis"))


D = communities(40)


def saved(folder, table=D, name="mine.tsv"):
    labels = [f"patient{i}" for i in range(len(table))]
    rows = ["\t".join([label, *map(repr, row)]) for label, row in zip(labels, table.tolist(), strict=True)]
    (folder / name).write_text("\n".join(["\t".join(["", *labels]), *rows]))
    return folder / name


def only(report):
    (target,) = report.targets
    (result,) = target.results
    return target, result


def inline(function, table=D, conventions=None, **options):
    return only(mdscheck.run(Inline(function, conventions=conventions).target, table=table, **options))


def stretched(by):
    return lambda D, k: classical(D, k)["Y"] * (1 + by)


def overwriting(D, k):
    Y = classical(D, k)["Y"]
    D *= D
    return Y


def refusing(D, k):
    raise ValueError("no")


@pytest.mark.parametrize(
    ("function", "conventions", "expected", "verdict", "digits"),
    [
        (classical, {}, Grade.RIGHT, "pass", (13, 17)),
        (classical, {"oversampling": 0}, Grade.RIGHT, "pass", (13, 17)),
        (stretched(1e-6), {}, Grade.INEXACT, "fail", (5, 6)),
        (stretched(1e-6), {"tolerance": 1e-4}, Grade.APPROXIMATE, "pass", (5, 6)),
        (stretched(1e-7), {"precision": "float32"}, Grade.APPROXIMATE, "pass", (6, 7)),
        (stretched(1e-2), {"tolerance": 1e-4}, Grade.WRONG, "fail", (1, 2)),
        (stretched(1e-2), {"oversampling": 0}, Grade.APPROXIMATE, "incomplete", (1, 2)),
        (stretched(-0.1), {"oversampling": 0}, Grade.WRONG, "fail", (0, 1)),
        (overwriting, {}, Grade.FLAWED, "fail", (13, 17)),
        (lambda D, k: classical(D, k) | {"fit": 1.0}, {}, Grade.FLAWED, "fail", (13, 17)),
        (refusing, {}, Grade.NO_ANSWER, "fail", None),
        (stretched(np.nan), {}, Grade.NO_ANSWER, "fail", None),
        (classical, {"largest_n": 10}, Grade.NOT_JUDGED, "incomplete", None),
    ],
)
def test_an_answer_gets_its_grade_its_verdict_and_its_digits(function, conventions, expected, verdict, digits):
    target, result = inline(function, conventions=conventions)
    assert (grade(result), target.verdict) == (expected, verdict)
    assert result.measure.digits is None if digits is None else digits[0] <= result.measure.digits <= digits[1]


def test_a_should_is_advice_unless_the_run_is_strict():
    target, result = inline(stretched(0))
    assert [check.rule for check in result.failures()] == ["signals-non-euclidean"]
    assert (grade(result), target.passed) == (Grade.RIGHT, True)
    assert not inline(stretched(0), strict=True)[0].passed


@pytest.mark.parametrize("function", [stretched(0.5), refusing])
def test_extreme_units_excuse_nothing(function):
    assert inline(function, D * 1e-40)[0].verdict == "fail"


def test_a_refusal_of_axes_that_do_not_exist_is_no_verdict():
    line = squareform(pdist(np.arange(5.0)[:, None]))
    target, result = inline(refusing, line)
    assert (grade(result), target.verdict) == (Grade.NO_ANSWER, "incomplete")


@pytest.mark.parametrize(("n", "sampled"), [(40, False), (601, True)])
def test_the_cause_is_named_on_small_and_large_tables(n, sampled):
    def unit_axes(D, k):
        Y = classical(D, k)["Y"]
        return Y / np.linalg.norm(Y, axis=0)

    finding = inline(unit_axes, communities(n))[0].findings[0]
    assert "not scaled by the roots" in finding.title
    assert ("300 of the objects" in finding.evidence) == sampled


def test_the_example_of_the_manual_in_every_format(tmp_path, need):
    need("Rscript")
    outputs = [word for name in FORMATS for word in (f"--{name}", f"out.{name}")]
    table = saved(tmp_path, communities(BULKY))
    done = cli("compare", "sklearn", "skbio-fsvd", "r-cmdscale", "--table", table, "--axes", 3, *outputs, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.startswith("On mine.tsv: 2 right; 1 approximate\n")
    report = mdscheck.load(tmp_path / "out.json")
    assert (report.table.n, report.table.k) == (BULKY, 3)
    for target in report.targets:
        (result,) = target.results
        measure = result.measure
        assert (measure.round_trip, measure.as_text) == (False, False)
        assert 0 < measure.seconds < result.seconds
        assert 0 < measure.idle_bytes <= measure.peak_bytes
        for text in (done.stdout, *((tmp_path / f"out.{name}").read_text() for name in ("markdown", "html", "junit"))):
            assert str(measure.digits) in text
    assert terminal.text(report) == done.stdout


@pytest.mark.parametrize(("name", "program"), [("octave", "octave-cli"), ("druid", "node")])
def test_the_other_built_in_adapters_take_files_and_report_their_time(name, program, need, absent):
    need(program)
    try:
        _, result = only(mdscheck.run(name, table=communities(BULKY)))
    except MdscheckError as error:
        absent(str(error))
    assert grade(result) == {"octave": Grade.RIGHT, "druid": Grade.WRONG}[name]
    assert (result.measure.round_trip, result.measure.as_text) == (False, False)


def test_no_report_holds_the_table_its_labels_its_folder_or_a_map(tmp_path):
    def talkative(D, k):
        print(D[1].tolist())
        return 1.5 * classical(D, k)["Y"]

    report = mdscheck.run(talkative, table=saved(tmp_path))
    _, result = only(report)
    assert (result.picture, result.outline, result.sketch, result.log) == (None, None, [], "")
    texts = [terminal.text(report, verbose=True), *(str(render(report, name)) for name in FORMATS)]
    secrets = ["patient", str(tmp_path), *(repr(value)[:8] for value in D[1, 2:].tolist() if len(repr(value)) > 8)]
    assert [secret for secret in secrets if any(secret in text for text in texts)] == []
    assert len(msgspec.json.encode(report)) < 10_000


def test_time_and_memory_are_those_of_the_call():
    def greedy(D, k):
        if len(D) > 10:
            np.ones(25_000_000)
            time.sleep(0.1)
        return classical(D, k)

    report = mdscheck.compare([greedy, classical], table=D)
    heavy, light = (target.results[0].measure for target in report.targets)
    assert heavy.seconds >= 0.1
    assert light.peak_bytes - light.idle_bytes < 20e6
    assert 190e6 < heavy.peak_bytes - heavy.idle_bytes < 220e6


PLAIN_ADAPTER = """
import json, sys
from mdscheck.adapters.exemplary import classical
from mdscheck.protocol.host import pack, unpack
hello, more = json.loads(sys.argv[1]), json.loads(sys.argv[2])
for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1, "name": "plain", "operations": ["classical"], **hello}
    if request["op"] == "echo":
        reply = {"result": {"X": pack(unpack(request["args"]["X"]))}}
    elif request["op"] == "classical":
        reply = {"result": {"Y": classical(unpack(request["args"]["D"]), request["args"]["k"])["Y"].tolist()}, **more}
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"""


def plain_adapter(folder, hello, more):
    (folder / "plain.py").write_text(PLAIN_ADAPTER)
    return f"cmd:{sys.executable} {folder / 'plain.py'} '{json.dumps(hello)}' '{json.dumps(more)}'"


@pytest.mark.parametrize(
    ("hello", "more"), [({}, {}), ({"files": True}, {"seconds": 1e6}), ({}, {"seconds": "soon"})], ids=str
)
def test_an_adapter_without_a_usable_time_or_files_gets_upper_bounds(tmp_path, hello, more):
    report = mdscheck.run(plain_adapter(tmp_path, hello, more), table=communities(BULKY))
    _, result = only(report)
    assert (grade(result), result.measure.round_trip, result.measure.as_text) == (Grade.RIGHT, True, True)
    assert terminal.text(report).count("≤") == 4


def test_limits_are_stated(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "MAX_POINTS", 39)
    assert "takes no files" in only(mdscheck.run(plain_adapter(tmp_path, {}, {}), table=D))[1].excuse
    monkeypatch.setattr(study, "MAX_OBJECTS", 39)
    with pytest.raises(MdscheckError, match="40 objects, and --table takes at most 39"):
        mdscheck.run("numpy", table=D)


def test_the_time_allowed_grows_with_the_table_and_a_late_call_is_made_once(tmp_path):
    assert [default_timeout(n) for n in (4, 500, 1000, 5000)] == [30, 30, 120, 3000]

    def slow(D, k):
        if len(D) > 10:
            with (tmp_path / "calls").open("a") as calls:
                calls.write("x")
            time.sleep(60)
        return classical(D, k)

    report = mdscheck.run(slow, table=D, timeout=1)
    assert "--timeout gives it longer" in terminal.text(report)
    assert (report.passed, (tmp_path / "calls").read_text()) == (False, "x")


def test_raw_data_similarities_and_corrections(tmp_path):
    (tmp_path / "counts.csv").write_text("site;oak;ash;soil\na;10,5;0;clay\nb;4;5;clay\nc;0;9;sand\nd;1;1;sand\n")
    done = cli("run", "numpy", "--table", "counts.csv", "--metric", "bray-curtis", "--axes", 1, cwd=tmp_path)
    assert done.returncode == 0
    assert "4 objects on 1 axis" in done.stdout
    report = mdscheck.compare(
        ["numpy", "scipy"], table=1 - D, reading=Reading(similarity="one-minus"), operation="cailliez"
    )
    assert [grade(target.results[0]) for target in report.targets] == [Grade.RIGHT, Grade.NOT_JUDGED]
    assert inline(classical, D[:2, :2])[0].table.k == 1


def test_recordings_and_saved_reports_serve_only_their_own_table(tmp_path):
    first = mdscheck.run("numpy", table=D, record=tmp_path / "answers.jsonl")
    replay = f"replay:{tmp_path / 'answers.jsonl'}"
    both = mdscheck.compare([first, replay], table=saved(tmp_path))
    assert both.passed
    assert both.targets[1].results[0].measure.seconds is None
    assert not mdscheck.run(replay, table=2 * D).passed
    for other in ({"table": 2 * D}, {"table": D, "axes": 3}, {}):
        with pytest.raises(MdscheckError, match="cannot be compared"):
            mdscheck.compare([first, "numpy"], **other)


def test_diff_tells_what_broke_on_a_table(tmp_path):
    runs = {"old": (classical, D), "new": (stretched(0.1), D), "other": (classical, 2 * D)}
    for name, (function, table) in runs.items():
        (tmp_path / name).write_bytes(render(mdscheck.run(Inline(function).target, table=table), "json"))
    assert [cli("diff", "old", name, cwd=tmp_path).returncode for name in runs] == [0, 1, 2]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"baseline": "known.yaml"}, "a baseline lists cases"),
        ({"shard": "1/2"}, "--shard selects cases"),
        ({"pattern": "3"}, "give --axes"),
        ({"large": True}, "--large selects cases"),
        ({"operation": "nonmetric"}, "one of classical, lingoes, cailliez"),
        ({"axes": 0}, "from 1 to 39"),
        ({"axes": 40}, "from 1 to 39"),
        ({"axes": 2.5}, "whole number"),
        ({"table": None, "axes": 2}, "need --table"),
        ({"table": "absent.tsv"}, r"absent\.tsv"),
    ],
)
def test_what_does_not_go_with_a_table_is_refused(options, complaint):
    with pytest.raises(MdscheckError, match=complaint):
        mdscheck.run("numpy", **{"table": D} | options)


def test_the_table_and_the_gates_files_are_left_alone(tmp_path):
    table = saved(tmp_path)
    before = table.read_bytes()
    assert cli("run", "numpy", "--table", table, "--json", table).returncode == 2
    assert table.read_bytes() == before
    (tmp_path / "pyproject.toml").write_text('[tool.mdscheck]\ntarget="numpy"\nbaseline="known.yaml"\njson="gate.json"')
    assert cli("run", "--table", "-", cwd=tmp_path, input=table.read_text()).returncode == 0
    assert not (tmp_path / "gate.json").exists()
