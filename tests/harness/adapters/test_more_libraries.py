"""The libraries that `make peers` installs in .envs/more, and releases that an adapter cannot call."""

import os
import subprocess
from functools import cache

import pytest

import mdscheck
from mdscheck.operations import OPERATIONS
from mdscheck.targets.adapted import PLAIN_ARGUMENTS
from support import ROOT, cause_of, cli, failing

PYTHON = ROOT / ".envs" / "more" / ("Scripts" if os.name == "nt" else "bin") / "python"


@pytest.fixture(scope="session")
def judged(absent):
    if not PYTHON.exists():
        absent("run 'make peers'")
    return cache(lambda name, pattern: mdscheck.run(f"{name}@{PYTHON}", pattern=pattern, jobs=1).targets[0])


def details(target, case):
    (result,) = [result for result in target.results if result.case == case]
    return " ".join(check.detail for check in result.failures("MUST"))


def test_orange_loses_an_axis_where_it_changes_solver(judged):
    target = judged("orange", "sizes/dominant-negative[n=20")
    assert [result.case[-4:-1] for result in target.results if result.judged] == ["200", "201"]
    assert failing(target) == {"sizes/dominant-negative[n=201]"}


def test_orange_crashes_on_a_large_tie(judged):
    # Which sizes fail depends on the processor.
    target = judged("orange", "shapes/simplex[n=*,k=2]")
    assert failing(target, "classical.answers")
    assert any("AssertionError" in details(target, case) for case in failing(target))


def test_allel_has_an_absolute_cut_off_and_squares_integers(judged):
    target = judged("allel", "reported/")
    assert cause_of(target, "reported/small-rectangle[1e-5]") == {"units"}
    assert cause_of(target, "reported/sixteen-in-a-byte[uint8]") == {"integer-arithmetic"}
    assert not [case for case in failing(target) if "share" in case or "k44" in case]


def test_igraph_splits_a_tie(judged):
    target = judged("igraph", "reported/*[k=2]")
    assert "should be 2, 2" in details(target, "reported/k44[k=2]")
    assert details(target, "reported/rectangle[k=2]") == ""


def test_rsatoolbox_raises_at_its_limit(judged):
    target = judged("rsatoolbox", "metric/random-start[n=3,max_iter=1]")
    assert failing(target, "metric.answers")
    assert "max_iter must be > 0" in target.findings[0].detail


def test_rsatoolbox_reports_unweighted_stress(judged):
    assert "reported 16," in details(judged("rsatoolbox", "metric/zero-weight"), "metric/zero-weight")


def test_s_gd2_is_faulted_for_its_defects_and_not_for_being_stochastic(judged, tmp_path):
    assert failing(judged("s-gd2", "metric/near-ties"), "metric.input-untouched")
    # Given a copy of the start, it only crashes on integers, and gives NaN for a weight or a start of no size.
    adapter = tmp_path / "copying.py"
    adapter.write_text(
        (ROOT / "harness/mdscheck/adapters/s_gd2_direct.py").read_text(encoding="utf-8")
        + "\nclass Copying(MdsDirect):\n"
        "    def metric(self, D, k, init, max_iter, **more):\n"
        "        return super().metric(D, k, None if init is None else init.copy(), max_iter, **more)\n",
        encoding="utf-8",
    )
    target = mdscheck.run(f"py:{adapter}:Copying@{PYTHON}", jobs=1).targets[0]
    assert sum(result.judged for result in target.results) > 80
    assert failing(target) == {
        "metric/zero-weight",
        "slips/only-zeros-count[metric]",
        "slips/start-is-one-point",
        "stress/storage/types[metric,int8]",
        "stress/storage/types[metric,int64]",
    }
    assert {finding.impact for finding in target.findings if finding.level == "MUST"} == {"no-answer"}


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("orange", "shapes/simplex[n=*,k=2]"),
        ("allel", "reported/"),
        ("igraph", "reported/*[k=2]"),
        ("rsatoolbox", "metric/zero-weight"),
        ("s-gd2", "metric/zero-weight"),
    ],
)
def test_reproducers_show_the_defect_without_mdscheck(judged, name, pattern):
    code = judged(name, pattern).findings[0].reproducer
    done = subprocess.run([PYTHON, "-c", code], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].startswith("AssertionError")


def test_an_old_release_that_the_adapter_cannot_call_gets_no_verdict(absent, tmp_path):
    folder = ROOT / ".envs" / "druid-0.7.3"
    if not folder.exists():
        absent("run 'make peers'")
    done = cli("run", "druid", "-k", "documented/", "--json", tmp_path / "report.json", cwd=folder)
    assert done.returncode == 2
    assert "mdscheck's adapter cannot call version 0.7.3" in done.stderr
    assert "conform" not in done.stdout
    assert not (tmp_path / "report.json").exists()


def test_a_renamed_result_stops_only_the_operation_that_reads_it(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import scipy.optimize\n"
        "fit = scipy.optimize.isotonic_regression\n"
        "scipy.optimize.isotonic_regression = lambda y: {'fitted': fit(y).x}\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(mdscheck.MdscheckError, match=r"cannot call version .* for isotonic.*AttributeError"):
        mdscheck.run("scipy", operation="isotonic", jobs=1)
    assert mdscheck.run("scipy", operation="eigen", pattern="eigen/", jobs=1).passed


def test_every_operation_has_a_plain_call_that_is_valid():
    for operation in OPERATIONS.values():
        args = {name: PLAIN_ARGUMENTS[name] for name in operation.signature.arguments}
        assert operation.problem(operation.signature, args, operation.conventions()).defect is None
