"""A child process that exchanges JSON lines, and that cannot hang, flood or outlive the harness."""

import contextlib
import math
import os
import signal
import subprocess
import tempfile
import threading
import time
from typing import Any

import msgspec

from mdscheck.protocol.messages import Crash, parse_line
from mdscheck.support.output import printable
from mdscheck.targets import family

LOG_BYTES = 2000
"""How much of the end of a target's output is kept with a case."""

_LINE_BYTES = 1 << 26
"""The longest reply, beyond a multiple of the request's length. It bounds what a flood can cost."""
_SPOOL_BYTES = 1 << 24
"""A log that grows past this during a call is cut to its end."""
_WATCH_SECONDS = 0.05
"""How often the deadline and the log are looked at."""


class Child:
    """One running program, started with this command and environment."""

    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        # A file, not a pipe: what was logged before a reply is then there to read when the reply arrives.
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._mark = family.new_mark()
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=env | self._mark,
                start_new_session=True,
            )
        except OSError:
            self._log.close()
            raise
        family.guard(self._process.pid, self._mark)
        self._sent = 0
        self._tail = b""
        self._deadline = math.inf
        self._timed_out = False
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def pid(self) -> int:
        """The id of its process."""
        return self._process.pid

    @property
    def alive(self) -> bool:
        """Whether it can still be asked."""
        return not self._stopped.is_set() and self._process.poll() is None

    def exchange(self, message: dict[str, Any], timeout: float) -> tuple[dict[str, Any], str] | Crash:
        """Send one request. Return its reply and the log, or the reason why there is none."""
        assert self._process.stdin and self._process.stdout
        self._sent += 1
        line = msgspec.json.encode({"id": self._sent, **message})
        self._deadline = time.monotonic() + timeout
        stray = b""
        with contextlib.suppress(OSError):  # a dead process is found by the read below
            self._process.stdin.writelines([line, b"\n"])
            self._process.stdin.flush()
        while text := self._process.stdout.readline(_LINE_BYTES + 4 * len(line)):
            if b'"id"' not in text or b"{" not in text:
                stray = (stray + text[-LOG_BYTES:])[-LOG_BYTES:]
                continue
            self._deadline = math.inf
            try:
                reply = parse_line(text[text.index(b"{") :])
                if reply.get("id") != self._sent:
                    raise ValueError(f"it does not carry the request's id, {self._sent}")
            except ValueError as error:
                self.stop()
                return Crash(f"the reply cannot be read: {error}", self._take_log(text[:200]), fatal=True)
            return reply, self._take_log(stray)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.stop()
        cause = f"no reply within {timeout:g} s" if self._timed_out else _ending(self._process.returncode)
        return Crash(cause, self._take_log(stray), fatal=True, late=self._timed_out)

    def _take_log(self, stray: bytes) -> str:
        with self._lock:
            self._drain()
            text, self._tail = stray + self._tail, b""
        return printable(text[-LOG_BYTES:].decode(errors="replace").strip()) if text else ""

    def _drain(self) -> None:
        """Keep the end of the log, and empty the file."""
        if size := self._log.seek(0, os.SEEK_END):
            self._log.seek(max(0, size - LOG_BYTES))
            self._tail = (self._tail + self._log.read(LOG_BYTES))[-LOG_BYTES:]
            self._log.truncate(0)
            # On Windows the child writes at this shared position, and not at the end.
            self._log.seek(0)

    def _watch(self) -> None:
        while not self._stopped.wait(_WATCH_SECONDS):
            self._timed_out = time.monotonic() > self._deadline
            if self._timed_out or self._process.poll() is not None:
                self.stop()
            with self._lock:
                if not self._log.closed and os.fstat(self._log.fileno()).st_size > _SPOOL_BYTES:
                    self._drain()

    def stop(self) -> None:
        """Kill the process and all that it started. Any thread may call this."""
        with self._lock:
            if not self._stopped.is_set():
                family.end(self._process.pid, self._mark)
                self._stopped.set()
        self._process.kill()
        self._process.wait()

    def release(self) -> None:
        """Let an idle process tidy up and end by itself, then free its streams."""
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self._process.stdin.close()
            self._process.wait(0.5)
        self.stop()
        self._process.stdout.close()
        with self._lock:
            self._log.close()


def _ending(code: int) -> str:
    if code < 0:
        return f"the process died of signal {-code} ({signal.strsignal(-code)})"
    return f"the process exited with status {code}"
