"""Ending a target with all that it started, even if the harness itself is killed.

Run as a script, this is the guardian. It reads "+ PID MARK" and "- PID MARK" lines from the harness,
and when they end, it kills the families that are left. So it imports nothing from mdscheck.
"""

import atexit
import contextlib
import os
import subprocess
import sys
import threading
import uuid
from functools import cache

_MARK = "MDSCHECK_FAMILY"
"""An environment variable. Every descendant inherits it, whichever group or session it moves to."""
_SWEEPS = 10
"""A process can start another between being found and being killed, so the search is repeated."""

_telling = threading.Lock()


def new_mark() -> dict[str, str]:
    """What to add to a new target's environment."""
    return {_MARK: uuid.uuid4().hex}


def guard(pid: int, mark: dict[str, str]) -> None:
    """Have this target's family killed if the harness ends first."""
    _tell(f"+ {pid} {mark[_MARK]}")


def end(pid: int, mark: dict[str, str]) -> None:
    """Kill this target's family now."""
    _kill(pid, mark[_MARK])
    _tell(f"- {pid} {mark[_MARK]}")


def _kill(pid: int, mark: str) -> None:
    import psutil

    for _ in range(_SWEEPS):
        family = set()
        for other in psutil.pids():
            with contextlib.suppress(psutil.Error, OSError):  # it has ended, or belongs to another user
                process = psutil.Process(other)
                in_session = sys.platform != "win32" and os.getsid(other) == pid
                if (in_session or process.environ().get(_MARK) == mark) and process.status() != psutil.STATUS_ZOMBIE:
                    family |= {process, *process.children(recursive=True)}
        if not family:
            return
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()


def _tell(line: str) -> None:
    with _telling, contextlib.suppress(OSError, ValueError):
        pipe = _guardian().stdin
        assert pipe
        pipe.write(f"{line}\n".encode())


@cache
def _guardian() -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    guardian = subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        bufsize=0,
        start_new_session=True,
    )
    atexit.register(guardian.communicate)
    return guardian


def _watch() -> None:
    families = {}
    for line in sys.stdin:
        sign, pid, mark = line.split()
        families[mark] = int(pid) if sign == "+" else None
    for mark, leader in families.items():
        if leader:
            _kill(leader, mark)


if __name__ == "__main__":
    _watch()
