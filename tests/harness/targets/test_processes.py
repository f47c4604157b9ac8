"""A target's processes end when they should, and only then."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mdscheck.support import shell
from mdscheck.targets.child import Child
from support import cli

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX signals and wrappers")

BUSY = "import os\ndef f(D, k):\n    open(f'{os.getpid()}.pid', 'w')\n    while True: pass\n"
SLOW = """\
import os, time
from mdscheck.adapters.exemplary import classical
def f(D, k):
    open(f'{os.getpid()}.pid', 'w')
    while not os.path.exists('go'): time.sleep(0.05)
    return classical(D, k)
"""
RUN = [sys.executable, "-m", "mdscheck", "run", "py:t.py:f", "-k", "documented/collinear"]


def started(folder, harness):
    while not (files := list(folder.glob("*.pid"))):
        assert harness.poll() is None
        time.sleep(0.05)
    return [psutil.Process(int(file.stem)) for file in files]


def survivors(processes):
    left = [one for one in psutil.wait_procs(processes, 5)[1] if one.status() != psutil.STATUS_ZOMBIE]
    for one in left:
        one.kill()
    return left


@posix
@pytest.mark.parametrize("wrapper", ["timeout 3600", "setsid", "env -i setsid -w", "setsid -f"])
def test_the_timeout_reaches_through_a_wrapper(tmp_path, wrapper, need):
    need(wrapper.split()[0])
    (tmp_path / "t.py").write_text(f"{BUSY}f(0, 0)")
    (tmp_path / "wrap.sh").write_text(f"cd '{tmp_path}'; {wrapper} '{sys.executable}' t.py; sleep 99")
    child = Child(["sh", str(tmp_path / "wrap.sh")], dict(os.environ))
    busy = started(tmp_path, child._process)
    assert child.exchange({"op": "hello"}, 0.2).message == "no reply within 0.2 s"
    child.release()
    assert survivors(busy) == []


@posix
def test_a_busy_target_does_not_outlive_a_killed_harness(tmp_path):
    (tmp_path / "t.py").write_text(BUSY)
    with subprocess.Popen(RUN, cwd=tmp_path, start_new_session=True) as harness:
        busy = started(tmp_path, harness)
        os.killpg(harness.pid, signal.SIGKILL)
    assert survivors(busy) == []


@posix
def test_nohup_protects_a_run(tmp_path, need):
    (tmp_path / "t.py").write_text(SLOW)
    with subprocess.Popen([need("nohup"), *RUN], cwd=tmp_path, stdout=subprocess.DEVNULL) as harness:
        started(tmp_path, harness)
        harness.send_signal(signal.SIGHUP)
        time.sleep(0.5)
        (tmp_path / "go").touch()
    assert harness.returncode == 0


def test_the_log_is_rewound_for_a_child_that_does_not_append():
    """On Windows the child writes where the shared position is. Here, clearing O_APPEND does the same."""
    plain = "import fcntl; fcntl.fcntl(2, fcntl.F_SETFL, 0)\n" if os.name != "nt" else ""
    talk = "for i, _ in enumerate(sys.stdin, 1): os.write(2, b'x' * 9); print('{\"id\": %d}' % i, flush=True)"
    child = Child([sys.executable, "-c", f"{plain}import os, sys\n{talk}"], dict(os.environ))
    assert [child.exchange({}, 30)[1] for _ in range(3)] == ["x" * 9] * 3
    child.release()


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"py:C:\src\lib.py:mds", r"py:C:\src\lib.py:mds"),
        ("documented/scaled-square[2^-20]", '"documented/scaled-square[2^-20]"'),
        ("a[n=3,k=2]", '"a[n=3,k=2]"'),
        ('cmd:node "my adapter.mjs"', '"cmd:node ""my adapter.mjs"""'),
        ("my cases\\", '"my cases\\\\"'),
    ],
)
def test_commands_are_quoted_for_windows(word, quoted):
    assert shell.join(["mdscheck", word], "win32") == f"mdscheck {quoted}"


def test_a_default_interpreter_serves_python_targets_only(tmp_path):
    done = cli("run", "numpy", "-k", "collinear", "--python", "/no/python")
    assert (done.returncode, "/no/python" in done.stderr) == (2, True)
    assert cli("run", f"numpy@{sys.executable}", "-k", "collinear", "--python", "/no/python").returncode == 0
