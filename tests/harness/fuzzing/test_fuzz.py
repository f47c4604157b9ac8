import pytest

import mdscheck
import right
from mdscheck.diagnosis.faults import FAULTS
from mdscheck.fuzzing.search import explore, fuzz
from mdscheck.operations import OPERATIONS
from support import Inline, cli, failures

EXPOSED = ["classical/picked-by-magnitude", "features/pca-uncentred", "eigen/singular-values", "metric/stale-stress"]
EXPOSED += ["nonmetric/row-order", "isotonic/single-pass", "procrustes/no-reflections", "isomap/mutual-neighbours"]
EXPOSED += ["lingoes/constant-doubled", "cailliez/added-to-squares", "weighted/plain-centring", "place/own-means"]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_fault_is_found_shrunk_and_saved(operation, tmp_path):
    (fault,) = [one for one in FAULTS if one.operation == operation and f"{operation}/{one.id}" in EXPOSED]
    target = Inline(fault.model, fault.operation, fault.conventions).target
    found = fuzz(target, seed=1, out=tmp_path, examples=500)
    (report,) = mdscheck.run(target, cases=found.file).targets
    assert report.verdict == "fail"
    assert report.results[0].n <= 5


@pytest.mark.parametrize("operation", OPERATIONS)
def test_right_implementations_raise_no_alarm(operation):
    sessions = right.serving(operation).values()
    fails = lambda case: any(failures(session.checks(case)) for session in sessions)  # noqa: E731
    assert explore([operation], fails, seed=0, examples=60) == (60, None)


def test_a_seed_repeats_the_search_and_leaves_only_the_case(tmp_path):
    runs = [cli("fuzz", "ix", "--operation", "classical", "--seed", 5, "--out", out, cwd=tmp_path) for out in "ab"]
    assert [done.returncode for done in runs] == [1, 1]
    first, second = (next((tmp_path / out).iterdir()).read_text() for out in "ab")
    assert first == second
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_a_right_target_exits_0_within_its_budget(tmp_path):
    done = cli("fuzz", "numpy", "--seed", 1, "--examples", 150, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "No MUST failure in 150 inputs (seed 1).\n")
    assert cli("fuzz", "numpy", "--seconds", 0.3, cwd=tmp_path).returncode == 0
    assert list(tmp_path.iterdir()) == []
