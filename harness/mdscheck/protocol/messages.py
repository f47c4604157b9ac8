"""The values that pass between the harness and a target, and their form as JSON."""

import hashlib
import json
import math
from collections.abc import Callable
from typing import Any, Protocol

import msgspec
import numpy as np

from mdscheck.protocol.host import KEPT_WARNINGS, PROTOCOL, pack, unpack
from mdscheck.support.output import one_line
from mdsref.numbers import Array

Args = dict[str, Any]
"""A call's arguments in positional order: arrays, integers or None."""

_KEY_LENGTH = 32
"""Hexadecimal digits of a request's digest: 128 bits, so that two requests never share one."""


class Signature(msgspec.Struct, frozen=True, kw_only=True):
    """How an operation is called.

    A Python function gets ``arguments`` by position, and ``keywords`` by name where a case has them.
    It returns ``results`` in that order, or a dict. ``optional`` names what an answer may leave out.
    """

    name: str
    arguments: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    results: tuple[str, ...]
    optional: tuple[str, ...] = ()

    @property
    def required(self) -> list[str]:
        """The results that must be present and finite."""
        return [name for name in self.results if name not in self.optional]


class Request(msgspec.Struct, frozen=True):
    """One call. ``origin`` labels it in recordings, and is never sent to a target."""

    signature: Signature
    args: Args
    layout: str | None = None
    origin: str = ""

    @property
    def n(self) -> int:
        """The most rows in any argument."""
        return max((len(a) for a in self.args.values() if isinstance(a, np.ndarray) and a.ndim), default=0)

    def message(self, packed: Callable[[Array], dict[str, Any]] = pack) -> dict[str, Any]:
        """The request as it is sent, less its id. ``packed`` gives an array's form."""
        args = {key: packed(a) if isinstance(a, np.ndarray) else a for key, a in self.args.items()}
        return {"op": self.signature.name, "args": args} | ({"layout": self.layout} if self.layout else {})

    def key(self) -> str:
        """A digest of the content, by which recorded answers are matched."""
        return hashlib.sha256(msgspec.json.encode(self.message())).hexdigest()[:_KEY_LENGTH]


class Answer(msgspec.Struct, frozen=True):
    """The results by name, and what else the call did. ``seconds`` is its time, if the adapter reports that."""

    values: dict[str, Array]
    warnings: tuple[str, ...] = ()
    input_changed: bool = False
    log: str = ""
    seconds: float | None = None


class Refusal(msgspec.Struct, frozen=True):
    """The library rejected the input on purpose."""

    message: str
    log: str = ""


class Crash(msgspec.Struct, frozen=True):
    """An exception, an unreadable reply or, if ``fatal``, a process that died or had to be stopped.

    ``late`` marks one that was stopped because its time was up.
    """

    message: str
    log: str = ""
    fatal: bool = False
    late: bool = False


class Unrecorded(msgspec.Struct, frozen=True):
    """A replay holds no answer to this request."""

    log: str = ""


Reply = Answer | Refusal | Crash | Unrecorded


class Hello(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a target says about itself in the handshake."""

    protocol: int
    name: str
    operations: list[str]
    version: str = ""
    conventions: dict[str, Any] = {}
    libraries: dict[str, str] = {}
    dtypes: tuple[str, ...] = ("float64",)
    layouts: tuple[str, ...] = ()
    files: bool = False
    language: str = ""
    snippets: dict[str, str] = {}
    reproducers: dict[str, str] = {}
    provenance: str = ""
    fingerprint: str = ""

    def __post_init__(self) -> None:
        if self.protocol != PROTOCOL:
            raise ValueError(f"it speaks protocol {self.protocol}, and this mdscheck speaks {PROTOCOL}")


class Session(Protocol):
    """A line to a target, which answers one request at a time. ``hello`` is known once it has started."""

    label: str
    """What an error about the handshake calls the target."""
    hello: Hello

    def start(self) -> object:
        """Shake hands, or raise `MdscheckError`."""

    def ask(self, request: Request) -> Reply:
        """Make one call. Whatever the target does, that is a reply and not an exception."""

    def close(self) -> None:
        """Forget all earlier calls. The next request starts afresh."""

    def abort(self) -> None:
        """End the session for good, from any thread."""


def parse_line(line: bytes | str) -> dict[str, Any]:
    """One JSON object. Bare NaN and Infinity are accepted, since many languages write them."""
    try:
        message = json.loads(line)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(message, dict):
        raise ValueError("not a JSON object")
    return message


def _array(value: Any) -> Array:
    array = np.asarray(unpack(value) if isinstance(value, dict) else value)
    if array.dtype.kind != "c":
        return array.astype(float)
    return array if array.imag.any() else array.real


def read_reply(message: dict[str, Any], signature: Signature, log: str = "") -> Reply:
    """A parsed reply as a value. Results that the signature does not name are ignored."""
    if "refused" in message:
        return Refusal(one_line(str(message["refused"])), log)
    if "crashed" in message:
        return Crash(
            one_line(str(message["crashed"])), log, fatal=bool(message.get("fatal")), late=bool(message.get("late"))
        )
    if not isinstance(message.get("result"), dict):
        return Crash('the reply has no "result" object, and neither "refused" nor "crashed"', log)
    try:
        result, wanted = message["result"].items(), (*signature.results, *signature.optional)
        values = {key: _array(value) for key, value in result if key in wanted and value is not None}
        warnings = msgspec.convert(message.get("warnings") or [], list[str] | str)
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        return Crash(one_line(f"the reply cannot be read: {type(error).__name__}: {error}"), log)
    texts = [warnings] if isinstance(warnings, str) else warnings[:KEPT_WARNINGS]
    return Answer(values, tuple(map(one_line, texts)), bool(message.get("input_changed")), log, _seconds(message))


def _seconds(message: dict[str, Any]) -> float | None:
    """No verdict rests on the time, so one that makes no sense is only left out."""
    seconds = message.get("seconds")
    if isinstance(seconds, bool) or not isinstance(seconds, int | float):
        return None
    return seconds if 0 <= seconds < math.inf else None


def reply_message(reply: Answer | Refusal | Crash) -> dict[str, Any]:
    """The inverse of `read_reply`, less the log and the time."""
    if isinstance(reply, Refusal):
        return {"refused": reply.message}
    if isinstance(reply, Crash):
        return {"crashed": reply.message, "fatal": reply.fatal, "late": reply.late}
    notes = {"warnings": reply.warnings, "input_changed": reply.input_changed}
    result = {key: pack(value) for key, value in reply.values.items()}
    return {"result": result} | {key: value for key, value in notes.items() if value}
