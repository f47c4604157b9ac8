"""Reading and writing files and text safely."""

import os
import re
import sys
import uuid
from pathlib import Path

from mdscheck.errors import MdscheckError

# C0 and C1 controls but for newline, bidirectional overrides, surrogates, and what XML forbids.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

_LOOK_AHEAD = 4
"""`one_line` reads this many times its width: room for runs of white space, at a bounded cost for a huge text."""


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot drive a terminal or break XML."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, width: int = 300) -> str:
    """Foreign text as one printable line of at most ``width`` characters."""
    line = printable(" ".join(text[: _LOOK_AHEAD * width].split()))
    return line if len(line) <= width else line[: width - 1] + "…"


def plural(number: int, noun: str, nouns: str = "") -> str:
    """The number with its noun, as in "1 case" or "1,200 cases". ``nouns`` is the plural, if not made with an s."""
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def read_text(path: Path, limit: int) -> str:
    """The text of a UTF-8 file of at most ``limit`` bytes. Any other file is an error that names the path."""
    try:
        if path.stat().st_size > limit:
            raise MdscheckError(f"{path}: the file is larger than the limit of {limit >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise MdscheckError(f"{path}: cannot read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise MdscheckError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def is_stdout(destination: str | Path) -> bool:
    """Whether this is ``-``, or another name for wherever standard output goes."""
    return destination == "-" or (str(destination) != os.devnull and _is_open_as(destination, 1))


def is_stream(destination: str | Path) -> bool:
    """Whether this is a device, a pipe or a file that the shell has opened for us. Those are added to, not replaced."""
    path = Path(destination)
    descriptor = path.absolute().parent.as_posix() in ("/dev/fd", "/proc/self/fd")
    return descriptor or is_stdout(destination) or _is_open_as(path, 2) or (path.exists() and not path.is_file())


def _is_open_as(path: str | Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(Path(path).stat(), os.fstat(descriptor))
    except OSError:
        return False


def write(destination: str | Path, content: str | bytes) -> None:
    """Write ``content`` to a file whole or not at all, text as UTF-8. The destination ``-`` is standard output."""
    data = content.encode() if isinstance(content, str) else content
    if is_stdout(destination):
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        if is_stream(destination):
            with Path(destination).open("ab") as stream:
                stream.write(data)
        else:
            _replace(Path(destination).resolve(), data)
    except OSError as error:
        raise MdscheckError(f"{destination}: cannot write: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
