"""A target that misbehaves costs only the case at hand."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import mdscheck
from support import ROOT, cli, failing

CASES = """\
version: 1
cases:
  - {id: cycle, family: cycle, sweep: {n: 4..6}}
"""
FUNCTION = """\
import ctypes, os, subprocess, sys, time
import numpy as np
from mdscheck.adapters.exemplary import classical

def f(D, k):
    if len(D) == 5:
        {}
    return classical(D, k)
"""
PROGRAM = """\
import json, sys, time
import numpy as np
from mdscheck.adapters.exemplary import classical
from mdscheck.protocol.host import unpack

for line in sys.stdin:
    request = json.loads(line)
    reply, args = {{"id": request["id"]}}, request["args"]
    if request["op"] == "hello":
        reply |= {{"protocol": 1, "name": "plain", "operations": ["classical"]}} | {hello}
    elif request["op"] == "echo":
        reply["result"] = {{"X": unpack(args["X"]){echo}.tolist()}}
    else:
        reply["result"] = {{"Y": classical(unpack(args["D"]), args["k"])["Y"].tolist()}}
        if args["D"]["shape"][0] == 5:
            {misdeed}
    print(json.dumps(reply), flush=True)
"""


def run(tmp_path, source, spec="py:{}:f", timeout=1.5):
    (tmp_path / "cases.yaml").write_text(CASES)
    (tmp_path / "target.py").write_text(source)
    return mdscheck.run(spec.format(tmp_path / "target.py"), cases=tmp_path / "cases.yaml", timeout=timeout).targets[0]


def run_program(tmp_path, misdeed="pass", hello="{}", echo=""):
    return run(tmp_path, PROGRAM.format(misdeed=misdeed, hello=hello, echo=echo), f"cmd:'{sys.executable}' '{{}}'")


@pytest.mark.parametrize(
    ("misdeed", "detail"),
    [
        ("time.sleep(99)", "no reply within 1.5 s"),
        ("subprocess.run([sys.executable, '-c', 'import time; time.sleep(99)'])", "no reply within"),
        ("ctypes.string_at(0)", "crashed"),
        ("os._exit(0)", "exited with status 0"),
        ("sys.exit(3)", "SystemExit"),
        ("while True: print('x' * 9999)", "no reply within"),
        ("while True: os.write(2, b'x' * 9999)", "no reply within"),
        ("raise np.linalg.LinAlgError('no')", "crashed: LinAlgError: no"),
        ("raise ValueError('no')", "refused: ValueError: no"),
        ("input()", "EOFError"),
        ("D[0, 1] = D[1, 0] = D[0, 1] * (1 + 2**-52)", "differs after the call"),
        ("return None", "no 'Y'"),
        ("return 'map'", "unusable str"),
        ("return [[1, 2], [3]]", "unusable list"),
        ("return np.zeros((5, 2, 2))", "shape"),
        ("return 7", "shape"),
        ("return np.full((5, 2), np.inf)", "infinite in columns 1, 2"),
    ],
)
def test_a_python_function(tmp_path, misdeed, detail):
    target = run(tmp_path, FUNCTION.format(misdeed))
    assert failing(target) == {"cycle[n=5]"}
    assert detail in target.results[1].failures()[0].detail
    assert len(target.results[1].log) < 3000


@pytest.mark.parametrize(
    "noise",
    ["os.write(1, b'from C')", "print('{\"id\": 3} from C')", "os.write(2, b'x' * 50_000_000 + b'from C')"],
)
def test_noise_is_only_a_log(tmp_path, noise):
    target = run(tmp_path, FUNCTION.format(noise), timeout=30)
    assert target.verdict == "pass"
    assert [bool(result.log) for result in target.results] == [False, True, False]


@pytest.mark.parametrize(
    "misdeed",
    [
        "print('{\"id\": oops', flush=True); continue",
        "reply['id'] = 99",
        "del reply['result']",
        "reply['result'] = {'Y': {'shape': [5, 2], 'dtype': 'float64', 'data': 'AAAA'}}",
        "reply['result'] = {'Y': {'shape': [1], 'dtype': 'object', 'data': 'AAAAAAAAAAA='}}",
        "reply['result']['Y'][0][0] = None",
        "reply['result']['Y'] = [{'a': 1}]",
        "print('{\"id\": ' + '[' * 99999, flush=True); continue",
        "while True: print('chatter')",
        "while True: sys.stdout.write('x' * 99999)",
        "sys.stdout.close(); time.sleep(99)",
    ],
)
def test_a_program(tmp_path, misdeed):
    assert failing(run_program(tmp_path, misdeed)) == {"cycle[n=5]"}


def test_a_program_may_chatter_and_reply_with_plain_lists(tmp_path):
    target = run_program(tmp_path, "print('converged'); print('no newline', end='')")
    assert (target.verdict, target.results[1].log) == ("pass", "converged")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"echo": ".astype('f4')"}, "fails the echo.*0.1 came back as"),
        ({"echo": ".T"}, "fails the echo.*shape"),
        ({"hello": "{'protocol': 2}"}, "speaks protocol 2"),
        ({"hello": "{'operations': ['tsne']}"}, "unknown operation"),
        ({"hello": "{'conventions': {'absolute_cutoff': 1e-8}}"}, "bad conventions.*absolute_cutoff"),
        ({"hello": "{'conventions': {'tolerance': 1}}"}, "bad conventions"),
    ],
)
def test_a_bad_adapter_is_not_reported_as_a_wrong_library(tmp_path, change, message):
    with pytest.raises(mdscheck.MdscheckError, match=message):
        run_program(tmp_path, **change)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("sklarn", "Did you mean sklearn?"),
        ("py:absent.py:f", "absent.py"),
        ("py:json:absent", "no attribute 'absent'"),
        ("py:math:pi", "not a function"),
        ("cmd:no-such-program", "no-such-program"),
        ("numpy@/no/python", "/no/python"),
        ("octave@python", "only after a Python target"),
        ("replay:absent.jsonl", "cannot read"),
    ],
)
def test_a_target_that_cannot_start_exits_2(target, message):
    done = cli("run", target, "-k", "collinear")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_missing_library_gives_the_install_command(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    (tmp_path / "site").mkdir()
    for folder in Path(np.__file__).parent.parent.glob("numpy*"):
        (tmp_path / "site" / folder.name).symlink_to(folder)
    python = tmp_path / "bare" / ("Scripts" if os.name == "nt" else "bin") / "python"
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert cli("run", f"numpy@{python}", "-k", "documented", "--strict", env=env).returncode == 0
    done = cli("run", f"sklearn@{python}", env=env)
    assert done.returncode == 2
    assert "pip install scikit-learn" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_run_leaves_no_process(tmp_path, stop):
    hang = "subprocess.run([sys.executable, '-c', 'import time; time.sleep(99)'])"
    (tmp_path / "target.py").write_text(FUNCTION.format(hang))
    command = [sys.executable, "-m", "mdscheck", "run", f"py:{tmp_path}/target.py:f", "--jobs", "2"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as harness:
        while len(family := psutil.Process(harness.pid).children(recursive=True)) < 5:
            assert harness.poll() is None
            time.sleep(0.05)
        harness.send_signal(stop)
        assert harness.communicate(timeout=20)[1] == "mdscheck: stopped\n"
    assert [one for one in psutil.wait_procs(family, 5)[1] if one.status() != psutil.STATUS_ZOMBIE] == []


def test_a_function_or_object_can_be_passed_from_python():
    from mdscheck.adapters.exemplary import classical, eigen

    class Library:
        name, version = "mine", "1.2"
        conventions = {"largest_n": 4, "classical": {"eigenvalues": "all"}}  # noqa: RUF012

        def classical(self, D, k):
            return classical(D, k)

        def eigen(self, B):
            return eigen(B)

    (target,) = mdscheck.run(Library(), pattern="documented", strict=True).targets
    assert (target.title, target.verdict) == ("mine 1.2", "pass")
    assert {result.operation for result in target.results} == {"classical", "eigen"}
    assert {result.n for result in target.results if not result.judged} == {5, 6, 10}
    assert not mdscheck.run(lambda D, k: D[:, :k], pattern="documented").passed
