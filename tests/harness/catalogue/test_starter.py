import contextlib
import re
import shlex
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from mdscheck import MdscheckError
from mdscheck.catalogue.starter import LANGUAGES, create
from mdscheck.judging.examiner import examining
from mdscheck.operations import OPERATIONS
from mdscheck.protocol.messages import Refusal, Request
from mdscheck.targets.parcels import is_bulky
from mdscheck.targets.process import ECHO

CLASSICAL = OPERATIONS["classical"].signature
PROGRAMS = {"r": "Rscript", "octave": "octave-cli", "javascript": "node", "julia": "julia", "rust": "rustc"}
TIMES_K = {
    "python": "return D * k",
    "r": "list(Y = D * k)",
    "octave": "result.Y = D * k;",
    "javascript": "return { Y: D.map((row) => row.map((x) => x * k)) };",
    "julia": "return (Y = D * k,)",
    "rust": "Ok(Matrix { data: d.data.iter().map(|x| x * k as f64).collect(), ..d })",
}


@pytest.fixture
def started(tmp_path, monkeypatch, need):
    """Follows the printed instructions. Starting a session makes the handshake and the exact echo."""
    monkeypatch.chdir(tmp_path)

    @contextlib.contextmanager
    def start(language, folder, body=None, changes=()):
        if language in PROGRAMS:
            need(PROGRAMS[language])
        words = create(language, folder)
        if body:
            (file,) = folder.glob("adapter.*")
            source, places = re.subn(r"(?m)\S.*PLACEHOLDER.*", body, file.read_text())
            assert places == 1
            file.write_text(source)
        for old, new in changes:
            (file,) = folder.glob("adapter.*")
            assert old in file.read_text()
            file.write_text(file.read_text().replace(old, new))
        *builds, run = (shlex.split(line) for line in words.splitlines() if line.startswith("  "))
        for build in builds:
            assert subprocess.run(build, capture_output=True, check=True).stderr == b""
        assert run[:2] == ["mdscheck", "run"]
        with examining(run[2], None, 30) as examiner:
            yield examiner.session

    return start


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_shakes_hands_echoes_and_says_that_it_is_a_placeholder(started, language):
    with started(language, Path("my adapter's folder")) as session:
        assert (session.hello.operations, session.hello.language) == (["classical"], language)
        X = np.frombuffer(np.random.default_rng(0).bytes(8 * 700)).reshape(7, 100)
        X = np.where(np.isnan(X), -0.0, X)
        assert session.ask(Request(ECHO, {"X": X})).values["X"].tobytes() == X.tobytes()
        reply = session.ask(Request(CLASSICAL, {"D": 1 - np.eye(2), "k": 1}))
        assert isinstance(reply, Refusal)
        assert "not implemented" in reply.message


@pytest.mark.parametrize("language", LANGUAGES)
def test_awkward_arrays_reach_the_function_and_come_back(started, language):
    shapes = [(0, 0), (1, 1), (2, 0), (1, 3), (3, 1), (2, 3)]
    tables = [np.arange(float(np.prod(shape))).reshape(shape) / 3 for shape in shapes]
    with started(language, Path(), TIMES_K[language]) as session:
        for D in [*tables, np.array([[np.nan, np.inf], [-np.inf, 5e-324]])]:
            Y = session.ask(Request(CLASSICAL, {"D": D, "k": 2})).values["Y"]
            assert np.array_equal(Y, 2 * D, equal_nan=True)

        large = np.random.default_rng(0).random((3, 50_000))
        request, began = Request(CLASSICAL, {"D": large, "k": 2}), time.perf_counter()
        answer = session.ask(request)
        assert is_bulky(request)
        assert session.takes_files()
        assert np.array_equal(answer.values["Y"], 2 * large)
        assert 0 < answer.seconds < time.perf_counter() - began


PLACING = {
    "python": ('return {"Y": D, "Z": new}', [("classical(self, D: Any, k: int", "place(self, D, k, new")]),
    "r": ("list(Y = D, Z = new)", [("classical", "place"), ("(D, k)", "(D, k, new)")]),
    "octave": ("result.Y = D; result.Z = new;", [("classical", "place"), ("(D, k)", "(D, k, new)")]),
    "javascript": ("return { Y: D, Z: added };", [("classical", "place"), ("{ D, k }", "{ D, k, new: added }")]),
    "julia": ("return (Y = D, Z = new)", [("classical", "place"), ("(; D, k)", "(; D, k, new)")]),
    "rust": ("Ok(d)", [('"classical"', '"place"'), ('("k")?)?)]', '("k")?)?), ("Z", args.matrix("new"))]')]),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_can_place_new_objects(started, language):
    args = {"D": 1 - np.eye(2), "k": 2, "new": np.array([[1.0, 2.0]])}
    with started(language, Path(), *PLACING[language]) as session:
        assert session.hello.operations == ["place"]
        values = session.ask(Request(OPERATIONS["place"].signature, args)).values
    assert (values["Y"].tolist(), values["Z"].tolist()) == ([[0, 1], [1, 0]], [[1, 2]])


def test_a_file_is_never_overwritten(tmp_path):
    (tmp_path / "adapter.py").write_text("mine")
    with pytest.raises(MdscheckError, match=r"adapter\.py: .*exists already"):
        create("python", tmp_path)
    assert (tmp_path / "adapter.py").read_text() == "mine"


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(MdscheckError, match="'cobol'"):
        create("cobol", tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(MdscheckError, match="cannot write"):
        create("r", tmp_path / "file")
