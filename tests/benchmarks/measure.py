"""Timing whole processes, and printing figures beside their targets."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import mdscheck
import mdsref

# pip has compiled the libraries that mdscheck is compared with, and would compile mdscheck too.
for package in (mdscheck, mdsref):
    compileall.compile_dir(Path(package.__file__).parent, quiet=1)

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
MDSCHECK = [sys.executable, "-m", "mdscheck"]

# A child's peak memory starts at its parent's, so a small go-between starts the process that is measured.
_GO_BETWEEN = """
import os, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - began, memory, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    memory: float


def process(command, repeats=1, statuses=(0,), **env):
    """The best wall time of some runs, with its peak memory in bytes."""
    costs = []
    for _ in range(repeats):
        words = [sys.executable, "-c", _GO_BETWEEN, *map(str, command)]
        seconds, memory, status = subprocess.check_output(words, env=os.environ | env, text=True).split()
        if int(status) not in statuses:
            raise RuntimeError(f"{command} exited with {status}")
        costs.append(Cost(float(seconds), float(memory)))
    return min(costs)


def seconds(function, repeats=1):
    def once():
        began = time.perf_counter()
        function()
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


class Table:
    """Markdown rows, printed as they are measured."""

    def __init__(self):
        self.missed = 0
        print("| Work | Measured | Target |\n|---|---|---|")

    def row(self, work, measured, target="", *, holds=True):
        if not holds:
            self.missed += 1
        print(f"| {work} | {measured} | {target}{'' if holds else ' **missed**'} |", flush=True)
