"""A session with a program that speaks the protocol. The program is restarted whenever it is lost."""

import os
import threading
from dataclasses import dataclass

import msgspec
import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.protocol.host import PROTOCOL
from mdscheck.protocol.messages import Answer, Crash, Hello, Reply, Request, Signature, read_reply
from mdscheck.targets.child import Child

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


@dataclass(frozen=True)
class Program:
    """How to start a target, and what to tell the user if that fails."""

    label: str
    command: list[str]
    hint: str = ""


class ProcessSession:
    """A `Session` with a child process. ``timeout`` is the time allowed for one call, in seconds."""

    hello: Hello

    def __init__(self, program: Program, timeout: float) -> None:
        self.label = program.label
        self._program = program
        self._timeout = timeout
        self._child: Child | None = None
        self._aborted = False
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
        patience = max(self._timeout, _LEAST_START_SECONDS)
        outcome = child.exchange({"op": "hello", "args": {"protocol": PROTOCOL}}, patience)
        if isinstance(outcome, Crash):
            raise self._cannot_start(outcome.message, outcome.log)
        if "crashed" in outcome[0]:
            raise self._cannot_start(str(outcome[0]["crashed"]), outcome[1])
        try:
            self.hello = msgspec.convert(outcome[0], Hello)
        except msgspec.ValidationError as error:
            raise MdscheckError(f"{self._program.label}: bad handshake: {error}") from None
        if loss := _loss(self._exchange(child, Request(ECHO, {"X": _AWKWARD}), patience)):
            raise MdscheckError(
                f"{self._program.label}: the adapter fails the echo, so its library cannot be judged: {loss}"
            )
        return child

    def ask(self, request: Request) -> Reply:
        """Make one call, after starting the program again if it was lost."""
        child = self._child if self._child and self._child.alive else self.start()
        return self._exchange(child, request, self._timeout)

    @staticmethod
    def _exchange(child: Child, request: Request, timeout: float) -> Reply:
        outcome = child.exchange(request.message(), timeout)
        if isinstance(outcome, Crash):
            return outcome
        message, log = outcome
        return read_reply(message, request.signature, log)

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
