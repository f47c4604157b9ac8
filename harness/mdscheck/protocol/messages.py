"""The values that pass between the harness and a target, and their form as JSON."""

import hashlib
import json
from typing import Any, Protocol

import msgspec
import numpy as np

from mdscheck.protocol.conventions import Conventions, by_operation
from mdscheck.protocol.host import EXTRAS, PROTOCOL, RESULTS, pack, unpack
from mdscheck.support.output import one_line
from mdsref.numbers import Array

Args = dict[str, Any]
"""A call's arguments in positional order: arrays, integers or None."""

_KNOWN_RESULTS = {"X", *EXTRAS, *(name for names in RESULTS.values() for name in names)}


class Request(msgspec.Struct, frozen=True):
    """One call. ``origin`` labels it in recordings, and is never sent to a target."""

    op: str
    args: Args
    layout: str | None = None
    origin: str = ""

    def message(self) -> dict[str, Any]:
        args = {key: pack(a) if isinstance(a, np.ndarray) else a for key, a in self.args.items()}
        return {"op": self.op, "args": args} | ({"layout": self.layout} if self.layout else {})

    def key(self) -> str:
        """A digest of the content, by which recorded answers are matched."""
        return hashlib.sha256(msgspec.json.encode(self.message())).hexdigest()[:32]


class Answer(msgspec.Struct, frozen=True):
    values: dict[str, Array]
    warnings: tuple[str, ...] = ()
    input_changed: bool = False
    log: str = ""


class Refusal(msgspec.Struct, frozen=True):
    message: str
    log: str = ""


class Crash(msgspec.Struct, frozen=True):
    """An exception, an unreadable reply or, if ``fatal``, a process that died or had to be stopped."""

    message: str
    log: str = ""
    fatal: bool = False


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
    language: str = ""
    snippets: dict[str, str] = {}
    provenance: str = ""

    def __post_init__(self) -> None:
        if self.protocol != PROTOCOL:
            raise ValueError(f"it speaks protocol {self.protocol}, and this mdscheck speaks {PROTOCOL}")
        nested = [key for key, value in self.conventions.items() if isinstance(value, dict)]
        for name in (*self.operations, *nested):
            if name not in RESULTS:
                raise ValueError(f"unknown operation {name!r}; the operations are {', '.join(RESULTS)}")
        try:
            self.declared()
        except (msgspec.ValidationError, TypeError) as error:
            raise ValueError(f"bad conventions: {error}") from None

    def declared(self) -> dict[str, Conventions]:
        return by_operation(self.conventions, self.operations)


class Session(Protocol):
    """A line to a target, which answers one request at a time. ``hello`` is known once it has started."""

    hello: Hello

    def start(self) -> object: ...

    def ask(self, request: Request) -> Reply: ...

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


def read_reply(message: dict[str, Any], log: str = "") -> Reply:
    if "refused" in message:
        return Refusal(one_line(str(message["refused"])), log)
    if "crashed" in message:
        return Crash(one_line(str(message["crashed"])), log, bool(message.get("fatal")))
    if not isinstance(message.get("result"), dict):
        return Crash('the reply has no "result" object, and neither "refused" nor "crashed"', log)
    try:
        result = message["result"].items()
        values = {key: _array(value) for key, value in result if key in _KNOWN_RESULTS and value is not None}
        warnings = msgspec.convert(message.get("warnings") or [], list[str] | str)
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        return Crash(one_line(f"the reply cannot be read: {type(error).__name__}: {error}"), log)
    texts = [warnings] if isinstance(warnings, str) else warnings[:5]
    return Answer(values, tuple(map(one_line, texts)), bool(message.get("input_changed")), log)


def reply_message(reply: Answer | Refusal | Crash) -> dict[str, Any]:
    """The inverse of `read_reply`, less the log."""
    if isinstance(reply, Refusal):
        return {"refused": reply.message}
    if isinstance(reply, Crash):
        return {"crashed": reply.message, "fatal": reply.fatal}
    notes = {"warnings": reply.warnings, "input_changed": reply.input_changed}
    result = {key: pack(value) for key, value in reply.values.items()}
    return {"result": result} | {key: value for key, value in notes.items() if value}
