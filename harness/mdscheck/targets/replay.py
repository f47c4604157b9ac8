"""Recorded answers: saving a target's, and serving them back as a target."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from mdscheck.errors import MdscheckError
from mdscheck.protocol.messages import Hello, Reply, Request, Unrecorded, parse_line, read_reply, reply_message
from mdscheck.report import EDITION
from mdscheck.support.output import read_text

FORMAT_VERSION = 2
MAX_BYTES = 1 << 30

Call = tuple[str, str, Reply]
"""A request's key and origin, and the reply."""


class ReplaySession:
    """Answers are found by the request's content. Its origin only chooses among several answers to it."""

    def __init__(self, path: Path) -> None:
        self._answers: dict[str, dict[str, dict[str, Any]]] = {}
        hello = None
        for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
            if not line.strip():
                continue
            try:
                message = parse_line(line)
                if hello is None:
                    hello, self.edition = _header(message)
                    self.label = f"{path}:{number}"
                elif isinstance(message.get("key"), str):
                    self._answers.setdefault(message["key"], {})[str(message.get("origin"))] = message
                else:
                    raise ValueError('an answer needs the "key" of its request')
            except ValueError as error:
                raise MdscheckError(f"{path}:{number}: {error}") from None
        if hello is None:
            raise MdscheckError(f"{path}: the file is empty")
        self.hello = hello

    def ask(self, request: Request) -> Reply:
        """The recorded reply, or `Unrecorded`."""
        found = self._answers.get(request.key())
        if not found:
            return Unrecorded()
        return read_reply(found.get(request.origin) or next(iter(found.values())), request.signature)

    def start(self) -> None:
        """A recording has no process to start, forget or stop."""

    close = abort = start


def _header(message: dict[str, Any]) -> tuple[Hello, int]:
    """The handshake and the edition. Version 1 has no edition, and is of the first."""
    if message.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise ValueError(f'the first line must describe the target, with "format_version": {FORMAT_VERSION}')
    edition = msgspec.convert(message.get("edition", 1), int)
    if not 1 <= edition <= EDITION:
        raise ValueError(f"this mdscheck has the editions 1 to {EDITION} of the suite, and not {edition}")
    return msgspec.convert(message, Hello), edition


def recording(hello: Hello, calls: Iterable[Call], edition: int = EDITION) -> bytes:
    """The file that replays these calls of the target with this handshake, made for this edition of the suite."""
    lines = [{"format_version": FORMAT_VERSION, "edition": edition, **msgspec.to_builtins(hello)}]
    lines += [
        {"key": key, "origin": origin, **reply_message(reply)}
        for key, origin, reply in calls
        if not isinstance(reply, Unrecorded)
    ]
    return msgspec.json.Encoder().encode_lines(lines)
