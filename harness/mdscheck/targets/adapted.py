"""A session with a built-in adapter, which may not fit the version of the library that is installed.

A renamed argument or result makes every call fail, through no fault of the library. Languages report that in many
ways, so it is told by its effect: the plainest call that there is gets no answer.
"""

import numpy as np
from typing_extensions import override

from mdscheck.errors import MdscheckError
from mdscheck.protocol.messages import Answer, Args, Crash, Reply, Request, Signature
from mdscheck.targets.process import ProcessSession, Program

_POINTS = np.array([[0.0, 0.0], [3.0, 0.5], [3.5, 4.0], [-1.0, 4.5], [1.0, 2.25], [6.0, 2.0]])
_TABLE = np.linalg.norm(_POINTS[:, None] - _POINTS, axis=2)

PLAIN_ARGUMENTS: Args = {
    "D": _TABLE,
    "X": _POINTS,
    "A": _TABLE[3:, 3:],
    "B": _TABLE[:3, :3],  # symmetric for eigen; and as a map it has three axes, as some libraries need
    "x": _POINTS[:, 0],
    "y": _POINTS[:, 1],
    "w": np.ones(len(_POINTS)),
    "new": _TABLE[:2],
    "k": 2,
    "init": None,
    "max_iter": 300,
    "n_neighbors": 3,
}
"""By name, a valid value for every argument of every operation: six points in a plane, without ties, near scale 1."""


def plain_request(signature: Signature) -> Request:
    """The plainest call of an operation."""
    return Request(signature, {name: PLAIN_ARGUMENTS[name] for name in signature.arguments})


class AdaptedSession(ProcessSession):
    """A `ProcessSession` that reports a failed call only once it knows that the adapter can call its library."""

    def __init__(self, program: Program, timeout: float | None) -> None:
        super().__init__(program, timeout)
        self._working: set[str] = set()

    @override
    def ask(self, request: Request) -> Reply:
        """Make one call. Raises `MdscheckError` if it fails, and so does the plainest call of its operation."""
        reply, signature = super().ask(request), request.signature
        if signature.name in self._working or _is_late(reply):
            return reply
        if _failure(reply, signature):
            plain = super().ask(plain_request(signature))
            if _is_late(plain):
                return reply
            if failure := _failure(plain, signature):
                raise MdscheckError(
                    f"{self.label}: mdscheck's adapter cannot call version {self.hello.version} of this library for "
                    f"{signature.name}, so there is no verdict. A plain call gave: {failure}\n"
                    "  Try another version, or an adapter of your own: see 'mdscheck init'."
                )
        self._working.add(signature.name)
        return reply


def _is_late(reply: Reply) -> bool:
    return isinstance(reply, Crash) and reply.late


def _failure(reply: Reply, signature: Signature) -> str | None:
    """Why a reply holds nothing to judge, if it does not."""
    if not isinstance(reply, Answer):
        return getattr(reply, "message", "") or "an error without a message"
    absent = [name for name in signature.required if name not in reply.values or not reply.values[name].size]
    return f"an answer without {absent[0]}" if absent else None
