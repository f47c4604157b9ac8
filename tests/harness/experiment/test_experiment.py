import math
from xml.etree import ElementTree

import msgspec
import pytest

from mdscheck import MdscheckError, experiment
from mdscheck.experiment.conduct import PREDICTIONS, RECORDING
from mdscheck.render.experiment import markdown, plot, text

TARGETS = """
import numpy as np
from mdscheck import ix

def only_classical(D, k):
    return ix.classical_mds(D, k)

def hostile(D, k):
    raise ValueError("<b>|[x](y)\\x1b[2J" + "word " * 100 + "w" * 150)

def crashes(D, k):
    raise KeyError("lost")

def not_finite(D, k):
    return np.full((len(D), k), np.nan)

def misshapen(D, k):
    return np.zeros((len(D) + 1, k))

def huge(D, k):
    return np.arange(len(D) * k).reshape(-1, k) * 1e300

class Unrelated:
    def isotonic(self, x, y):
        return y
"""


@pytest.fixture(scope="module")
def default():
    return experiment.run()


@pytest.fixture
def target(tmp_path):
    (tmp_path / "targets.py").write_text(TARGETS)
    return lambda name: f"py:{tmp_path / 'targets.py'}:{name}"


@pytest.fixture
def edited(tmp_path):
    def edit(old, new):
        original = PREDICTIONS.read_text(encoding="utf-8")
        assert old in original
        (tmp_path / "edited.yaml").write_text(original.replace(old, new, 1), encoding="utf-8")
        return tmp_path / "edited.yaml"

    return edit


def outcomes(found, label="target"):
    return [step.outcomes[label] for step in found.steps]


def test_the_emulator_and_the_recording_hold_every_step(default):
    assert outcomes(default, "emulator") == outcomes(default, "recording") == ["held"] * 6
    assert not default.refuted
    claims = [claim for step in default.steps for claim in step.claims]
    assert claims
    for claim in claims:
        assert claim.observations["emulator"]
        assert claim.observations["emulator"] == claim.observations["recording"]


def test_a_prediction_holds_where_conformance_fails(default):
    assert default.subjects
    for subject in default.subjects:
        levels = [
            {check.level for judgement in step.conformance[subject.label] for check in judgement.failures}
            for step in default.steps
        ]
        assert levels[:5] == [set(), set(), set(), {"SHOULD"}, {"SHOULD"}]
        assert "MUST" in levels[5]
        assert subject.verdict == "fail"


def test_bisection_finds_the_predicted_scale_and_needs_a_live_target(default):
    (found,), (recorded,) = default.collapse.observations.values()
    assert found.values[0] == pytest.approx(math.sqrt(math.sqrt(2) * 1e-12), rel=1e-14, abs=0)
    assert (found.outcome, recorded.outcome) == ("held", "not run")


def test_the_remedy_and_numpy_are_right_at_every_scale_and_ix_is_not(default):
    assert len(default.curves) == 6
    assert {"numpy", default.remedy} <= {curve.target for curve in default.curves}
    lowest = {}
    for curve in default.curves:
        assert (curve.points[0].exponent, curve.points[-1].exponent) == (-96, 96)
        if curve.target in ("numpy", default.remedy):
            assert all(point.right and point.digits > 14 for point in curve.points)
        else:
            lowest[curve.shape] = min(point.exponent for point in curve.points if point.right)
    assert lowest["unit square"] == -19 < lowest["cloud of 12 points"]


def test_the_emulator_has_the_described_shortcomings(default):
    judgements = [j for shortcoming in default.shortcomings for j in shortcoming.judgements["emulator"]]
    assert [[check.level for check in judgement.failures] for judgement in judgements] == [["SHOULD"]] * 6


def test_numpy_conforms_and_so_refutes():
    found = experiment.run("numpy")
    assert found.refuted
    assert outcomes(found)[:2] + outcomes(found)[3:] == ["held", "held", "held", "refuted", "refuted"]
    assert found.subjects[0].verdict == "pass"
    assert "no collapse" in found.collapse.observations["target"][0].note


def test_a_step_that_is_served_only_in_part_is_not_held(target):
    found = experiment.run(target("only_classical"))
    assert outcomes(found) == ["held", "not run", "held", "not run", "held", "not run"]
    assert not found.refuted
    assert "does not serve features" in text(found)


def test_a_missing_answer_is_not_run(tmp_path):
    lines = [line for line in RECORDING.read_text().splitlines() if "documented/collinear" not in line]
    (tmp_path / "less.jsonl").write_text("\n".join(lines))
    assert outcomes(experiment.run(f"replay:{tmp_path / 'less.jsonl'}")) == ["not run"] + ["held"] * 5


@pytest.mark.parametrize(
    ("name", "note"),
    [("crashes", "crashed"), ("not_finite", "finite"), ("misshapen", "shape"), ("huge", "too large")],
)
def test_no_usable_answer_refutes(target, name, note):
    found = experiment.run(target(name))
    assert outcomes(found) == ["refuted", "not run"] + ["refuted"] * 4
    assert note in text(found)
    assert msgspec.json.decode(msgspec.json.encode(found), type=experiment.Experiment) == found


def test_a_target_that_serves_nothing_is_an_error(target):
    with pytest.raises(MdscheckError, match="does not serve classical"):
        experiment.run(target("Unrelated"))


def test_the_predictions_are_data(edited):
    found = experiment.run("ix", predictions=edited("value: 0.276", "value: 0.277"))
    assert outcomes(found) == ["held"] * 3 + ["refuted"] + ["held"] * 2
    assert experiment.run("ix", predictions=edited("* 1e-12)", "* 2e-12)")).refuted


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[documented/collinear]", "[documented/colinear]", "no built-in case"),
        ("quantity: radii", "quantity: radius", "the quantities of"),
        ("value: [2, 2, 0, -1]", "value: [2, 2, 0]", "shape"),
        ("value: 0.276", "value: about", "unknown name"),
        ("value: 0.276", "value: nan", "finite"),
        ("tolerance: 0.0005", "tolerance: -1", "negative"),
        ("tolerance: 0.0005", "tolerence: 1", "did you mean"),
        ("between: [2^-40, 1]", "between: [1, 0]", "smaller first"),
        ("case: documented/unit-square", "case: documented/c4-gram", "not a valid case"),
        ("classical.refuses-invalid", "classical.polite", "unknown requirement"),
    ],
)
def test_a_faulty_prediction_is_an_error_with_its_line(edited, old, new, cause):
    path = edited(old, new)
    line = path.read_text(encoding="utf-8").partition(new)[0].count("\n") + 1
    with pytest.raises(MdscheckError, match=rf"edited\.yaml:{line}: .*{cause}"):
        experiment.run(predictions=path)


def test_both_renderings_say_everything(default):
    terminal, page = text(default), markdown(default, "a plot.svg")
    assert max(map(len, terminal.splitlines())) <= 100
    assert "(a%20plot.svg)" in page
    claims = [claim for step in default.steps for claim in step.claims]
    assert claims and default.subjects
    for rendered in (terminal, page):
        flat = " ".join(rendered.replace("\\", "").split())
        assert all(claim.text in flat for claim in claims)
        assert all(subject.provenance in flat for subject in default.subjects)
        assert all(words in flat for words in ("1.18920712e-6", "right at every scale tried", "fails a MUST"))


def test_a_refusal_refutes_and_its_text_stays_text(target):
    found = experiment.run(target("hostile"))
    assert found.refuted
    assert "\x1b" not in text(found)
    assert max(map(len, text(found).splitlines())) <= 100
    assert r"\<b\>\|\[x\]" in markdown(found, "plot.svg")


def test_the_plot_is_deterministic_svg(default):
    picture = plot(default)
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert picture == plot(default) != plot(msgspec.structs.replace(default, curves=default.curves[1:]))
