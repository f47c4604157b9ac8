import hashlib
import json
from collections import Counter
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest
import yaml

import mdscheck
from mdscheck.cases.expressions import evaluate
from mdscheck.cases.loader import builtin_folder
from mdscheck.catalogue.export import every_call
from mdscheck.judging.audit import audit
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import Suite, load_cases
from support import Inline, arguments, cli, suite


def error_for(tmp_path, body, head="version: 1\ncases:\n"):
    path = tmp_path / "cases.yaml"
    path.write_text(head + body, encoding="utf-8")
    with pytest.raises(mdscheck.MdscheckError) as caught:
        chosen = Suite.select(path)
        chosen.audit(chosen.chosen)
    return str(caught.value).removeprefix(str(path))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("010", 10),
        ("1e-12", Fraction(1, 10**12)),
        ("0.1", Fraction(1, 10)),
        ("14/3", Fraction(14, 3)),
        ("2^-20", Fraction(1, 2**20)),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("−sqrt(9/4)", Fraction(-3, 2)),
    ],
)
def test_numbers_mean_what_they_say(text, value):
    assert evaluate(text) == value


def test_irrationals_have_more_than_fifty_digits():
    assert abs(evaluate("sqrt(2)^2") - 2) < Fraction(1, 10**75)
    assert abs(evaluate("2*cos(pi/5)") - evaluate("(1+sqrt(5))/2")) < Fraction(1, 10**75)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9",
        "1e999999999",
        "1/0",
        "__import__('os')",
        "a.b",
        "0x10",
        "1:30",
        "1_000",
        "2^(1/2)",
        "sqrt(-1)",
        "(" * 250,
        "",
        "1 2",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        evaluate(text)


BOMB = "".join(f"  - &a{i} [{', '.join([f'*a{i - 1}'] * 9) if i else 1}]\n" for i in range(10))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("  - id: a\n    distances: [1]\n    sacle: 2\n", ":5: unknown key 'sacle'; did you mean 'scale'?"),
        ("  - id: a\n    table:\n      - [0, 1]\n      - [1]\n", ":6: faulty case a: ragged rows"),
        ("  - {id: a, distances: [1]}\n  - {id: a, distances: [2]}\n", ":4: duplicate id 'a'"),
        ("  - id: a\n    distances: [9^9^9]\n", ":4: faulty case a: '9^9^9': the power is too large"),
        ("  - id: a\n    distances: [1e400]\n", ":4: faulty case a: distances holds a number beyond"),
        (BOMB, ":10: more than 2,000,000 values"),
        ("  - " + "[" * 20 + "]" * 20, ":3: nested more than"),
        pytest.param("  - " + "[" * 100_000, ":3: n", id="very-deep"),
        ("  - !!python/object/apply:os.getcwd []\n", ":3: tags such as"),
        ("  - id: a\n    k: 1\n    k: 2\n", ":5: the key 'k' is given twice"),
        ("  - id: a\n   distances: [1]\n", ":4: not valid YAML"),
        ("  - id: a\n    distances: [1, 2]\n", ":4: faulty case a: 2 distances do not fill a triangle"),
        ("  - id: a\n    distances: [-1]\n", ":3: faulty case a: the input is invalid (a negative entry)"),
        ("  - id: a\n    distances: [1]\n    invalid: true\n", ":5: faulty case a: the input is valid"),
        (
            "  - id: a\n    distances: [1]\n    neighbours: 2\n",
            ":5: faulty case a: neighbours does not apply",
        ),
        (
            "  - id: a\n    family: simplex\n    n: 10^6\n",
            ":5: faulty case a: n must be a whole number from 1 to 5000",
        ),
        (
            "  - id: a\n    family: simplex\n    sweep: {n: 2..999999999}\n",
            ":5: faulty case a: more than 100,000",
        ),
        ("  - id: a\n    distances: [1]\n    sweep: {sacle: [1]}\n", ":5: faulty case a: 'sacle' is neither"),
        ("  - id: a\n    graph: [[0, 1], [2, 3]]\n", ":4: faulty case a: no path joins"),
        ("  - id: a\n    distances: [300]\n    dtype: uint8\n", ":5: faulty case a: the values do not fit"),
        ("  - id: a\n    file: absent.csv\n", ":4: faulty case a:"),
        ("  - id: a\n    points: [1, 2]\n", ":4: points: expected a list, got a single value"),
        ("  - id: a\n    turn: left\n", ":4: turn: 'left' is not one of reflection, rotation"),
        ("  - id: a\n", ":3: faulty case a: give exactly one of"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, body, expected):
    assert error_for(tmp_path, body).startswith(expected)


def test_a_later_format_is_refused(tmp_path):
    assert "version: 1" in error_for(tmp_path, "", head="version: 2\ncases: []\n")


@pytest.mark.parametrize(
    "stated",
    [
        "eigenvalues: [14/3 + 1e-43, 0, 0]",
        "eigenvalues: [4.66666, 0, 0]",
        "coordinates: [[4/3], [-1/3], [5/3]]",
        "euclidean: false",
        "rank: 2",
        "witness: [1, -1, 0]",
        "strain: 1/10^40",
        "eigenvalues: [14/3]",
    ],
)
def test_a_wrong_stated_answer_is_a_faulty_case(tmp_path, stated):
    body = f"  - id: a\n    distances: [1, 3, 2]\n    k: 1\n    expect:\n      {stated}\n"
    assert error_for(tmp_path, body).startswith(":7: faulty case a: the stated")


def test_a_faulty_case_exits_2_and_blames_no_target(tmp_path):
    path = tmp_path / "c.yaml"
    path.write_text("version: 1\ncases:\n  - {id: a, distances: [4], k: 1, expect: {eigenvalues: [16, 0]}}\n")
    done = cli("run", "numpy", "--cases", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "entry 1 is 8.0, not 16" in done.stderr


def test_a_case_can_point_to_a_table_file(tmp_path):
    (tmp_path / "t.csv").write_text(",a,b,c\na,0,1,3\nb,1,0,2\nc,3,2,0\n")
    (tmp_path / "c.yaml").write_text(
        "version: 1\ncases:\n  - {id: a, file: t.csv, expect: {eigenvalues: [14/3, 0, 0]}}\n"
    )
    assert mdscheck.run("numpy", cases=tmp_path).passed


def test_sweeps_give_readable_ids(tmp_path):
    path = tmp_path / "c.yaml"
    path.write_text("version: 1\ncases:\n  - {id: a, family: cycle, sweep: {n: 3..4, k: [n - 1], scale: [2^-20]}}\n")
    assert [case.id for case in load_cases([path])] == ["a[n=3,k=n-1,2^-20]", "a[n=4,k=n-1,2^-20]"]


def test_every_built_in_case_is_sound_and_says_what_it_shows():
    for case in suite():
        audit(case)
        assert case.entry.shows, case.id
    assert Counter(case.operation for case in suite())["classical"] >= 1500


def test_the_built_in_files_fit_the_schema():
    schema = json.loads((builtin_folder() / "schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for name in {case.document.name for case in suite()}:
        validator.validate(yaml.safe_load(Path(name).read_text(encoding="utf-8")))
    assert not validator.is_valid({"version": 1, "cases": [{"id": "a", "sacle": 1}]})


def test_seeded_inputs_are_the_same_everywhere():
    """Recorded answers and baselines rest on these bits. A changed digest needs a new family name."""
    entries = [
        {"family": "cloud", "n": 9, "axes": [3, 2, 1], "turn": "rotation", "noise": "1e-3", "seed": 4},
        {"family": "spectrum", "n": 12, "spectrum": [3, 2, -0.01], "rest": 1},
        {"family": "counts", "n": 7, "levels": 9, "metric": "correlation"},
        {"family": "ratings", "n": 6, "levels": 5},
        *({"family": family, "n": 11} for family in ("polygon", "spiral", "tree")),
    ]
    digest = hashlib.sha256(b"".join(arguments(**entry)["D"].astype("<f8").tobytes() for entry in entries))
    assert digest.hexdigest()[:16] == "1532781e4803346b"


def test_an_export_holds_the_requests_under_any_conventions():
    declared = {"precision": "float32", "stress": "sammon", "ties": "primary", "weights": True, "smacof": True}
    for case in [*suite()[::31], *(case for case in suite() if case.entry.relation)]:
        theirs = Inline(None, case.operation, declared).examiner.conventions[case.operation]
        exported = {request.key() for _, request in every_call(Plan.of(case), case)}
        assert {request.key() for request in Plan.of(case, theirs).requests} <= exported, case.id
