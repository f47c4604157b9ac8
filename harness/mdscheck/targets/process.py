"""A session with a program that speaks the protocol. The program is restarted whenever it is lost."""

import os
import threading
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.protocol.host import PROTOCOL
from mdscheck.protocol.messages import Answer, Crash, Hello, Reply, Request, Signature, read_reply
from mdscheck.support.defaults import default_timeout
from mdscheck.targets.child import Child
from mdscheck.targets.parcels import is_bulky, parcels

_LEAST_START_SECONDS = 15.0
"""Loading a large library can take this long, however short the time allowed for a call."""
_LOG_LINES = 8
"""How much of the log an error quotes."""
# One process runs on each core, so a library's own threads would only get in the way.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
ECHO = Signature(name="echo", arguments=("X",), results=("X",))
# Doubles that text formats often damage: those that need 17 digits, and the ends of the range.
_AWKWARD = np.array(
    [
        [0.1, 1 / 3, -(2**0.5), 1 + 2.0**-52, 1e-16],
        [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 2.0**53 - 1, 0.0],
        [0.30000000000000004, -7.0, 6.02214076e23, 9.313225746154786e-10, 123456789.12345679],
    ]
)
_ECHO_REQUEST = Request(ECHO, {"X": _AWKWARD})


@dataclass(frozen=True)
class Program:
    """How to start a target, and what to tell the user if that fails."""

    label: str
    command: list[str]
    hint: str = ""


class ProcessSession:
    """A `Session` with a child process.

    ``timeout`` is the time allowed for one call, in seconds. If it is None, that follows from the call's size.
    """

    hello: Hello

    def __init__(self, program: Program, timeout: float | None) -> None:
        self.label = program.label
        self._program = program
        self._timeout = timeout
        self._child: Child | None = None
        self._aborted = False
        self._takes_files: bool | None = None
        self._lock = threading.Lock()

    def start(self) -> Child:
        """Start the program, shake hands and check that doubles survive the round trip."""
        self.close()
        with self._lock:
            if self._aborted:
                raise self._cannot_start("the run was stopped")
            try:
                child = self._child = Child(self._program.command, {**_ONE_THREAD, **os.environ})
            except OSError as error:
                raise self._cannot_start(f"{self._program.command[0]}: {error.strerror}") from None
        patience = self._start_seconds
        outcome = child.exchange({"op": "hello", "args": {"protocol": PROTOCOL}}, patience)
        if isinstance(outcome, Crash):
            raise self._cannot_start(outcome.message, outcome.log)
        if "crashed" in outcome[0]:
            raise self._cannot_start(str(outcome[0]["crashed"]), outcome[1])
        try:
            self.hello = msgspec.convert(outcome[0], Hello)
        except msgspec.ValidationError as error:
            raise MdscheckError(f"{self._program.label}: bad handshake: {error}") from None
        if loss := _loss(_exchange(child, _ECHO_REQUEST, _ECHO_REQUEST.message(), patience)):
            raise MdscheckError(
                f"{self._program.label}: the adapter fails the echo, so its library cannot be judged: {loss}"
            )
        return child

    @property
    def _start_seconds(self) -> float:
        return max(self._timeout or default_timeout(0), _LEAST_START_SECONDS)

    def running(self) -> Child:
        """The program, started again if it was lost."""
        return self._child if self._child and self._child.alive else self.start()

    def takes_files(self) -> bool:
        """Whether arrays can be sent in files. A program in a container may say so, and yet not see ours."""
        if self._takes_files is None:
            self._takes_files = self.hello.files and not _loss(self._in_files(_ECHO_REQUEST, self._start_seconds))
        return self._takes_files

    def ask(self, request: Request) -> Reply:
        """Make one call."""
        timeout = self._timeout or default_timeout(request.n)
        if is_bulky(request) and self.takes_files():
            return self._in_files(request, timeout)
        return _exchange(self.running(), request, request.message(), timeout)

    def _in_files(self, request: Request, timeout: float) -> Reply:
        with parcels(request) as message:
            return _exchange(self.running(), request, message, timeout)

    def _cannot_start(self, cause: str, log: str = "") -> MdscheckError:
        lines = [f"{self._program.label} cannot start: {cause}", *log.splitlines()[-_LOG_LINES:], self._program.hint]
        return MdscheckError("\n  ".join(filter(None, lines)))

    def abort(self) -> None:
        """End the session for good, from any thread."""
        with self._lock:
            self._aborted = True
            if self._child:
                self._child.stop()

    def close(self) -> None:
        """End the process. The next request starts a fresh one."""
        if self._child:
            self._child.release()
            self._child = None


def _exchange(child: Child, request: Request, message: dict[str, Any], timeout: float) -> Reply:
    outcome = child.exchange(message, timeout)
    if isinstance(outcome, Crash):
        return outcome
    reply, log = outcome
    return read_reply(reply, request.signature, log)


def _loss(reply: Reply) -> str | None:
    if not isinstance(reply, Answer):
        return "\n  ".join([getattr(reply, "message", ""), *reply.log.splitlines()[-_LOG_LINES:]])
    echoed = reply.values.get("X")
    if echoed is None or echoed.shape != _AWKWARD.shape:
        return f'"X" must come back with the shape {_AWKWARD.shape}'
    for sent, back in zip(_AWKWARD.ravel().tolist(), echoed.ravel().tolist(), strict=True):
        if sent != back:
            return f"{sent!r} came back as {back!r}. Send base64 or 17 significant digits, row by row"
    return None
