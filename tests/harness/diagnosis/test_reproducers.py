"""Reproducers run as they stand, fail while the fault is there, and pass once it is mended."""

import warnings

import pytest

import mdscheck
from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults import FAULTS
from reproducing import ASSERTIONS, FAILED_ASSERTIONS, reproduce
from support import ROOT, Inline

LIBRARY = """
import numpy as np
from neighbour import FACTOR

def mds(D, k):
    E = np.square(D, dtype=float)
    values, vectors = np.linalg.eigh(-0.5 * (E - E.mean(0) - E.mean(1)[:, None] + E.mean()))
    return FACTOR * (vectors * np.sqrt(values.clip(0)))[:, ::-1][:, :k]

class Adapter:
    def classical(self, D, k):
        return {"Y": mds(D, k)}

class Talkative(Adapter):
    snippets = {"classical": "print('called with', k)"}
"""


@pytest.mark.parametrize(
    ("file", "spec"),
    [
        ("lib.py", "py:lib.py:Adapter"),
        ("lib.py", "py:lib:mds"),
        ("lib.py", "py:lib.py:Talkative"),
        ("src/lib.py", "py:src/lib.py:mds"),
        ("my-lib.py", "py:my-lib.py:mds"),
        ("it's here/random.py", "py:it's here/random.py:Adapter"),
    ],
)
def test_every_way_of_naming_a_python_target(tmp_path, monkeypatch, file, spec):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    library = tmp_path / file
    library.parent.mkdir(exist_ok=True)
    library.write_text(LIBRARY)
    library.with_name("neighbour.py").write_text("FACTOR = 2")
    code = mdscheck.run(spec, pattern="documented/two-points").targets[0].findings[0].reproducer
    assert "mdscheck" not in code
    assert "should be 4.0 apart" in code
    done = reproduce(code, "python", tmp_path)
    assert done.stderr.splitlines()[-1] == "AssertionError"
    assert ("called with 1" in done.stdout) == spec.endswith("Talkative")
    library.with_name("neighbour.py").write_text("FACTOR = 1")
    assert reproduce(code, "python", tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("name", "pattern", "level"),
    [
        ("sklearn", "nonmetric/missing-near", "MUST"),
        ("r-mass", "thousandfold", "MUST"),
        ("r-cmdscale", "documented/invalid/negative", "SHOULD"),
        ("octave", "shapes/polygon", "MUST"),
        ("druid", "documented/invalid/negative", "SHOULD"),
        ("druid", "two-points", "MUST"),
    ],
)
def test_each_language(tmp_path, monkeypatch, absent, name, pattern, level):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("NODE_PATH", str(ROOT / "node_modules"))
    try:
        (target,) = mdscheck.run(name, pattern=pattern).targets
    except mdscheck.MdscheckError as error:
        absent(str(error))
    code = next(finding.reproducer for finding in target.findings if finding.level == level)
    assert "mdscheck" not in code
    assert code.splitlines()[-1].startswith(ASSERTIONS[target.language])
    assert FAILED_ASSERTIONS[target.language] in reproduce(code, target.language, tmp_path).stderr


def test_a_snippet_of_protocol_1_is_shown_with_the_right_value():
    session = Inline(next(fault.model for fault in FAULTS if fault.id == "missing-half"))
    session.hello = type(session.hello)(1, "old", ["classical"], language="r", snippets={"classical": "print(f(D, k))"})
    code = mdscheck.run(session.target, pattern="documented/two-points").targets[0].findings[0].reproducer
    assert code.splitlines()[-2:] == ["print(f(D, k))", "# Objects 1 and 2 should be 4.0 apart."]


def test_a_reserved_word_is_no_variable_in_javascript(tmp_path, need):
    need("node")
    session = Inline(lambda D, k, new: [2 * part for part in exemplary.place(D, k, new)], "place")
    call = "var result = { Y: D.map((row) => [2 * row[0]]), Z: added };"
    session.hello = type(session.hello)(1, "js", ["place"], language="javascript", reproducers={"place": call})
    code = mdscheck.run(session.target, jobs=1).targets[0].findings[0].reproducer
    assert "AssertionError" in reproduce(code, "javascript", tmp_path).stderr


@pytest.mark.parametrize("pattern", ["documented/invalid/negative", "documented/c4[k=2]", "documented/two-points"])
def test_refusals_signals_and_untouched_input_are_asserted(pattern):
    def careless(D, k):
        Y = exemplary.classical(abs(D), k)["Y"]
        D *= 1 + (D[0, 1] == 4)
        return Y

    def careful(D, k):
        answer = exemplary.classical(D, k)
        if answer["eigenvalues"][-1] < -0.5:
            warnings.warn("not Euclidean", stacklevel=1)
        return answer

    (finding,) = mdscheck.run(Inline(careless).target, pattern=pattern).targets[0].findings
    with pytest.raises(AssertionError):
        exec(finding.reproducer, {"classical": careless})
    exec(finding.reproducer, {"classical": careful})
