import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
INSTALL, RUN = ACTION["runs"]["steps"]


@pytest.fixture
def step(need, tmp_path):
    """Runs a step as GitHub does, in a project that selects a few cases. Gives its status and summary."""
    (tmp_path / "temp").mkdir()
    (tmp_path / "temp/mdscheck").symlink_to(sys.prefix)  # as if the first step had been run

    def run(step=RUN, **inputs):
        given = {name: spec.get("default") for name, spec in ACTION["inputs"].items()}
        given |= {"python": sys.executable, **inputs}
        env = {name: given[re.fullmatch(r"\$\{\{ inputs\.(\w+) }}", v)[1]] for name, v in step["env"].items()}
        files = {name: tmp_path / name for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
        for path in files.values():
            path.write_text("earlier\n")
        settings = f"[tool.mdscheck]\npattern = 'documented'\ntarget = {json.dumps(given['target'])}\n"
        (tmp_path / "pyproject.toml").write_text(settings)
        env |= {
            "GITHUB_ACTION_PATH": str(ROOT),
            "RUNNER_TEMP": str(tmp_path / "temp"),
            "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
            **{name: str(path) for name, path in files.items()},
        }
        command = [need("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        status = subprocess.run(command, cwd=tmp_path, env=os.environ | env).returncode
        if step is RUN:
            assert files["GITHUB_OUTPUT"].read_text() == f"earlier\nstatus={status}\n"
        return status, files["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8")

    return run


def test_actionlint_accepts_the_example(need):
    done = subprocess.run([need("actionlint"), ".github/workflows/example.yml"], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stdout.decode() + done.stderr.decode()


def test_inputs_reach_the_shell_only_through_the_environment():
    assert "${{" not in INSTALL["run"] + RUN["run"]


def test_it_installs_apart_and_runs_the_target_under_the_users_interpreter(step, tmp_path, absent):
    python = ROOT / ".envs/sklearn-1.6.1/bin/python"
    if not python.exists():
        absent("run 'make peers'")

    def packages():
        return sorted(path.name for path in python.parents[1].glob("lib/*/site-packages/*"))

    before = packages()
    (tmp_path / "temp/mdscheck").unlink()
    assert step(INSTALL, target="sklearn", python=str(python))[0] == 0
    assert packages() == before
    assert step(target="sklearn", python=str(python))[0] == 0
    assert json.loads((tmp_path / "mdscheck-report/report.json").read_bytes())["targets"][0]["version"] == "1.6.1"


def test_a_pass_writes_every_format(step, tmp_path):
    status, summary = step(target="numpy", strict="true", shard="2/3", directory="my reports")
    folder = tmp_path / "my reports"
    assert (status, summary) == (0, "earlier\n" + (folder / "summary.md").read_text(encoding="utf-8"))
    assert {path.suffix for path in folder.iterdir()} == {".md", ".xml", ".json", ".html", ".svg"}
    (target,) = json.loads((folder / "report.json").read_bytes())["targets"]
    assert (target["strict"], target["shards"]) == (True, [2])


def test_a_failure_keeps_its_status_and_reaches_the_summary(step, tmp_path):
    (tmp_path / "known failures.yaml").write_text("version: 1\n")
    status, summary = step(target="ix", baseline="known failures.yaml")
    assert status == 1 and "New failures" in summary and "depends on the units" in summary

    status, summary = step(target="$(touch made); --help")
    assert status == 2 and "could not make the run" in summary and "New failures" not in summary
    assert not (tmp_path / "made").exists()


def test_strict_must_be_true_or_false(step):
    assert step(target="numpy", strict="yes")[0] == 2
