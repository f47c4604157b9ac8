"""What a user has written survives updates and outputs."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from project import Project

COMMENTED = """\
# one: the top
version: 1  # two: beside the version

# three: above the list
known:
  # four: above the first group
  - reason: "ours 👩‍🔬 🐞"  # five: beside a reason
    # six: inside a group
    requirements: [classical.gram, classical.spectrum]  # seven: beside a list
    cases:
      # eight: above a case
      - documented/scaled-square[2^-19]  # nine: beside a case
      # ten: above the second case
      - documented/scaled-square[2^-20]
      - documented/collinear  # gone: beside a case that passes

  # eleven: above the second group
  - {reason: by hand, rounding: true, requirements: [classical.finite], cases: [documented/two-points]}

  # gone: above a group that passes
  - reason: mended
    requirements: [classical.shape]
    cases: [documented/two-points]
# twelve: the end
"""


def comments(text):
    return [line.partition("# ")[2] for line in text.splitlines() if "# " in line]


def test_an_update_keeps_comments_and_reasons(project):
    project.write("known.yaml", COMMENTED)
    assert project("run", "--update-baseline").returncode == project("run").returncode == 0
    text = project.read("known.yaml")
    assert comments(text) == [comment for comment in comments(COMMENTED) if not comment.startswith("gone")]
    for comment, follows in (("three", "known:"), ("ten", "2^-20"), ("eleven", "by hand")):
        assert follows in text[text.index(f"# {comment}") :].splitlines()[1]
    assert {group["reason"] for group in yaml.safe_load(text)["known"]} == {"ours 👩‍🔬 🐞", "by hand"}
    assert project("run", "--update-baseline").returncode == 0
    assert project.read("known.yaml") == text

    project.edit("lib.py", "1e-8", "0")
    assert project("run", "--update-baseline").returncode == project("run").returncode == 0
    assert [one.partition(":")[0] for one in comments(project.read("known.yaml"))][-2:] == ["eleven", "twelve"]


def test_shards_may_update_at_once(tmp_path):
    project = Project(tmp_path)
    project.edit("pyproject.toml", "documented", "scales/")
    with ThreadPoolExecutor(4) as pool:
        done = pool.map(lambda i: project("run", "--update-baseline", "--shard", f"{i}/4"), range(1, 5))
    assert [one.returncode for one in done] == [0] * 4
    assert project("run").returncode == 0
    assert not list(tmp_path.glob("*.lock"))


@pytest.mark.parametrize("option", ["--json", "--record", "--markdown"])
@pytest.mark.parametrize(
    ("spec", "victim"),
    [
        ("py:lib.py:mds", "lib.py"),
        ("py:lib:mds", "lib.py"),
        ("py:lib.py:mds", "link"),
        ("cmd:sh adapter", "adapter"),
        ("numpy", "cases/c.yaml"),
        ("numpy", "cases/../table.txt"),
    ],
)
def test_an_output_never_lands_on_an_input(tmp_path, option, spec, victim):
    project = Project(tmp_path)
    (tmp_path / "cases").mkdir()
    project.write("cases/c.yaml", "version: 1\ncases: [{id: documented, file: ../table.txt}]")
    project.write("table.txt", "0 1\n1 0\n")
    project.write("adapter", "exit")
    project.write("pyproject.toml", "")
    os.link(tmp_path / "lib.py", tmp_path / "link")
    before = project.read(victim)
    done = project("run", spec, "--cases", "cases", option, victim)
    assert (done.returncode, project.read(victim)) == (2, before)
    assert f"{option} {victim}: that is" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="POSIX devices")
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "ci.log"])
def test_a_log_that_the_shell_opened_is_added_to(tmp_path, name):
    log = tmp_path / "ci.log"
    log.write_text("earlier. Made by mdscheck 0\n")
    command = [sys.executable, "-m", "mdscheck", "run", "numpy", "-k", "collinear", "--markdown", name]
    with log.open("a") as stream:
        assert subprocess.run(command, stdout=stream, stderr=stream, cwd=tmp_path).returncode == 0
        stream.write("later\n")
    text = log.read_text(encoding="utf-8")
    assert text.startswith("earlier") and "## Requirements" in text and text.endswith("later\n")
