"""Ways in which the gate could fail a library that has not changed."""

import functools
import os
import platform
import re
from typing import ClassVar

import numpy as np
import pytest

import mdscheck
from mdscheck.adapters import exemplary
from mdscheck.render import words
from project import Project
from support import cli

KERNELS = ("Haswell", "Sandybridge", "Nehalem")
SPOILED = """\
from mdscheck.adapters.scikit_bio import Eigh

class Spoiled(Eigh):
    def classical(self, D, k):
        answer = super().classical(D, k)
        {}
        return answer
"""
RIGHT = "from mdscheck.adapters.exemplary import classical\n"

x86 = pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="these are kernels for x86")


def on(kernel):
    return os.environ | {"OPENBLAS_CORETYPE": kernel}


@x86
@pytest.mark.parametrize("name", ["sklearn", "skbio"])
def test_a_baseline_holds_on_other_kernels(name, tmp_path):
    gated = ("run", name, "--strict", "--baseline", tmp_path / "known.yaml", "--json", tmp_path / "report.json")
    failing = set()
    for kernel in KERNELS:
        done = cli(*gated, *(["--update-baseline"] if kernel == KERNELS[0] else []), env=on(kernel))
        assert done.returncode == 0, done.stdout
        results = mdscheck.load(tmp_path / "report.json").targets[0].results
        failing.add(frozenset((result.case, check.requirement) for result in results for check in result.failures()))
    assert len(failing) > 1, "the kernels made no difference, so nothing was tested"


@x86
def test_a_fault_that_is_accepted_by_cause_hides_no_other(tmp_path):
    project = Project(tmp_path)
    project.write("lib.py", SPOILED.format("pass"))
    project.write("pyproject.toml", "")
    project.edit("test_lib.py", '"py:lib.py:mds"', '"py:lib.py:Spoiled"')
    project.edit("test_lib.py", "documented", "shapes/simplex")
    gated = ("run", "py:lib.py:Spoiled", "--baseline", "known.yaml", "-k", "shapes/simplex")
    assert cli(*gated, "--update-baseline", cwd=tmp_path, env=on("Haswell")).returncode == 0
    assert re.search(r"cause: classical/lost-ties\n(.*\n)+? +rounding: true", project.read("known.yaml"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBLAS_CORETYPE", "Nehalem")
        assert project(*gated, "--shard", "2/3").returncode == project.pytest().returncode == 0
        for fault in (
            "answer['Y'] = answer['Y'] * (1 + 1e-6 * (len(D) == 9))",
            "answer['Y'] = answer['Y'].iloc[:, :1] if k < 4 else answer['Y']",
            "__import__('ctypes').string_at(0) if len(D) == 9 else 0",
        ):
            project.write("lib.py", SPOILED.format(fault))
            assert project(*gated).returncode == 1, fault


def test_a_late_call_is_asked_again(tmp_path):
    slow_once = "import os, time\ndef f(D, k):\n    if not os.path.exists('asked'):\n        open('asked', 'w')\n"
    (tmp_path / "t.py").write_text(f"{RIGHT}{slow_once}        time.sleep(99)\n    return classical(D, k)")
    assert cli("run", "py:t.py:f", "-k", "documented", "--timeout", 2, cwd=tmp_path).returncode == 0


def test_the_second_call_has_the_machine_to_itself(tmp_path):
    crowded = """
import os, pathlib, time
def f(D, k):
    mine = pathlib.Path(f"{os.getpid()}.busy")
    mine.touch()
    if len(D) == 9:
        for _ in range(20):
            time.sleep(0.02)
            if any(time.time() - other.stat().st_mtime < 0.015 for other in pathlib.Path().glob("*.busy")):
                time.sleep(99)
    time.sleep(0.01)
    return classical(D, k)
"""
    (tmp_path / "t.py").write_text(RIGHT + crowded)
    (tmp_path / "c.yaml").write_text(
        "version: 1\ncases: [{id: a, family: cycle, n: 9}, {id: b, family: tree, n: 5, sweep: {seed: 1..400}}]"
    )
    done = cli("run", "py:t.py:f", "--cases", "c.yaml", "--timeout", 1.5, "--jobs", 2, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_a_target_that_hangs_on_everything_is_given_up(tmp_path):
    (tmp_path / "t.py").write_text("import time\ndef f(D, k):\n    open('calls', 'a').write('.')\n    time.sleep(99)")
    gated = ("run", "py:t.py:f", "--timeout", 0.3)
    done = cli(*gated, cwd=tmp_path, timeout=120)
    assert (done.returncode, "calls hung and none was answered" in done.stdout) == (1, True)
    assert len((tmp_path / "calls").read_text()) < 20
    assert cli(*gated, "--baseline", "k.yaml", "--update-baseline", cwd=tmp_path, timeout=120).returncode == 2


@pytest.mark.parametrize("file", ["lib.py", "src/my-lib.py"])
@pytest.mark.parametrize(
    "call",
    [
        "joblib.Parallel(2)([joblib.delayed(work)(D, k)])[0]",
        "multiprocessing.get_context('spawn').Pool(1).apply(work, (D, k))",
    ],
    ids=["joblib", "spawn"],
)
def test_a_function_may_start_processes(tmp_path, file, call):
    (tmp_path / "src").mkdir()
    work = "def work(D, k):\n    return classical(D, k)\n"
    (tmp_path / file).write_text(f"import joblib, multiprocessing\n{RIGHT}{work}def f(D, k):\n    return {call}")
    done = cli("run", f"py:{file}:f", "-k", "documented/collinear", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_a_partial_application_is_a_function():
    def scaled(D, k, finish, factor):
        return finish(exemplary.classical(D, k)["Y"]) * factor

    for factor, passed in ((-1, True), (2, False)):
        target = functools.partial(scaled, finish=lambda Y: np.flip(Y, 1), factor=factor)
        report = mdscheck.run(target, pattern="documented/collinear")
        assert (report.passed, report.targets[0].name) == (passed, "scaled")


@pytest.mark.parametrize("spec", ["numpy", "py:random.py:classical", "py:lib.py:classical", "py:lib:classical"])
def test_a_users_module_does_not_hide_the_standard_library(tmp_path, spec):
    for name in ("random", "lib", "json", "typing", "pathlib", "signal"):
        (tmp_path / f"{name}.py").write_text(f"import numpy.random\n{RIGHT}")
    assert cli("run", spec, "-k", "documented/collinear", cwd=tmp_path).returncode == 0


def test_an_alignment_for_the_plane_alone_can_conform():
    class Plane:
        conventions: ClassVar = {"dimensions": 2}
        procrustes = staticmethod(exemplary.procrustes)

    (target,) = mdscheck.run(Plane()).targets
    assert 2 * sum(result.judged for result in target.results) < len(target.results)
    assert target.verdict == "pass"
    assert "in one number of dimensions" in words.verdict(target)
    Plane.conventions = {"dimensions": 77}
    assert mdscheck.run(Plane()).targets[0].verdict == "incomplete"
