import json
from pathlib import Path

import numpy as np
import pytest

import mdscheck
from mdscheck import ix, operations
from mdscheck.experiment.conduct import RECORDING
from mdscheck.protocol.messages import Request
from mdscheck.targets.replay import ReplaySession

DATA = Path(__file__).parent.parent / "data" / "ix"
EXPERIMENT, WIDE = (
    [json.loads(line) for line in (DATA / name).read_text().splitlines()] for name in ("experiment.jsonl", "wide.jsonl")
)
OPERATIONS = {
    "classical_mds": ("classical", "D"),
    "ix_mds_project": ("features", "X"),
    "symmetric_eigen": ("eigen", "B"),
}
SQUARE = ix.pairwise_euclidean([[0, 0], [1, 0], [1, 1], [0, 1]])
assert EXPERIMENT and WIDE, "an empty recording would leave nothing to compare"


def arguments(call):
    return [
        np.array(call["input"], dtype=float).reshape(call["shape"]),
        *([call["k"]] if "k" in call else []),
    ]


def outputs(call):
    return [np.array(call[key], dtype=float) for key in ("output", "eigenvalues", "eigenvectors") if key in call]


def test_every_recording_is_present():
    assert (len(EXPERIMENT), len(WIDE)) == (20, 104)


@pytest.mark.parametrize("call", EXPERIMENT + WIDE, ids=lambda call: call["name"])
def test_the_emulator_equals_the_real_ix(call):
    function, given = getattr(ix, call["function"]), arguments(call)
    if "error" in call:
        (cause,) = (words for words in ("empty", "not square", "k must be") if words in call["error"])
        with pytest.raises(ValueError, match=cause):
            function(*given)
        return
    result = function(*given)
    for ours, real in zip(result if isinstance(result, tuple) else [result], outputs(call), strict=True):
        assert np.array_equal(ours, real, equal_nan=True)
    assert given[0].tobytes() == arguments(call)[0].tobytes()


def test_the_replay_file_is_the_raw_recording():
    session = ReplaySession(RECORDING)
    served = [call for call in EXPERIMENT if call["function"] in OPERATIONS]
    assert len(RECORDING.read_text().splitlines()) - 1 == len(served) == 19
    for call in served:
        operation, name = OPERATIONS[call["function"]]
        answer = session.ask(
            Request(operations.OPERATIONS[operation].signature, dict(zip((name, "k"), arguments(call), strict=False)))
        )
        assert outputs(call)
        assert [(a.shape, a.tobytes()) for a in answer.values.values()] == [
            (a.shape, a.tobytes()) for a in outputs(call)
        ]
    by_name = {call["name"]: call for call in EXPERIMENT}
    assert by_name["1-cross-distances"]["output"] == by_name["1-cross"]["input"]
    assert "a68116992b41f0367923efdb07b77dcea60d69b9" in session.hello.provenance


@pytest.mark.parametrize(("X", "k"), [(np.ones((3, 2)), 0), (np.ones((1, 2)), 1), (np.ones((3, 0)), 1), ([], 1)])
def test_the_table_function_refuses(X, k):
    with pytest.raises(ValueError, match="two or more rows"):
        ix.ix_mds_project(X, k)


def test_the_remedy_gives_the_same_map_in_any_unit():
    Y = ix.classical_mds(SQUARE, 2, relative=True)
    for scale in (2.0**-400, 2.0**-20, 2.0**400):
        assert np.array_equal(ix.classical_mds(SQUARE * scale, 2, relative=True), Y * scale)


def test_the_remedy_survives_a_tolerance_that_underflows():
    tiny = 2.0**-1060
    values, _ = ix.symmetric_eigen(np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]]) * tiny, relative=True)
    assert values.tolist() == [tiny, 0, -tiny]


def test_only_the_remedy_conforms_across_scales():
    verdicts = [
        mdscheck.run(target, pattern="scales/").targets[0].verdict for target in ("ix", "py:mdscheck.ix:Remedied")
    ]
    assert verdicts == ["fail", "pass"]
