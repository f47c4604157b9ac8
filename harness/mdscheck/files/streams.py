"""A file's content as bytes or text that can be read many times: out of a pipe, compression or a QIIME 2 artifact."""

import io
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line

STDIN = "-"

MAX_PIPED = 64 << 30
"""What comes through a pipe is kept in a temporary file, of at most so many bytes: the largest table, as text."""

_DETECTED_UP_TO = 8 << 20
"""The encoding is detected from the whole text. A larger file was written by a program, and is taken as UTF-8."""

_UNICODE, _WINDOWS = ["utf_8", "utf_16"], "cp1252"
"""What Excel and Notepad write in the West. Labels are too short a text to tell code pages apart."""

_ANY_TEXT = 10.0
"""The detector's limit on disorder, set out of reach: a table of numbers is nothing like prose."""

_ARTIFACT_FILES = ("distance-matrix.tsv", "ordination.txt")
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Content:
    """Each call of ``open`` starts at the first byte, after decompression."""

    open: Callable[[], IO[bytes]]
    path: Path | None = None
    """The user's own file, unless the content came through a pipe."""

    def head(self, size: int) -> bytes:
        """The first ``size`` bytes, or all if there are fewer."""
        with _decompressing(), self.open() as stream:
            return stream.read(size)

    def whole(self, limit: int, what: str) -> bytes:
        """All the bytes. More than ``limit`` are an error, which calls the file ``what``."""
        data = self.head(limit + 1)
        if len(data) > limit:
            raise MdscheckError(f"too large: {what} may hold {limit >> 20} MB.")
        return data

    def encoding(self) -> str:
        """The name of the text's encoding."""
        data = self.head(_DETECTED_UP_TO + 1)
        if len(data) > _DETECTED_UP_TO:
            return "utf_8"
        from charset_normalizer import from_bytes

        found = from_bytes(data, cp_isolation=_UNICODE, threshold=_ANY_TEXT, preemptive_behaviour=False).best()
        return found.encoding if found else _WINDOWS

    @contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        """The text from its start, with every kind of line end as a newline."""
        try:
            "".encode(encoding)
        except LookupError:
            raise MdscheckError(f"there is no encoding called {encoding!r}.") from None
        with _decompressing(), io.TextIOWrapper(self.open(), encoding=encoding) as file:
            yield file


@contextmanager
def _decompressing() -> Iterator[None]:
    try:
        yield
    except (MdscheckError, UnicodeError, OSError, MemoryError):
        raise
    except Exception as error:
        # Each decompressor that may be installed has an error class of its own.
        raise MdscheckError(f"cannot read: the compressed data is damaged: {one_line(str(error))}") from None


@contextmanager
def open_content(name: str) -> Iterator[Content]:
    """The content of the file or pipe of this name. `STDIN` is standard input."""
    path = Path(name)
    if name == STDIN or path.is_fifo():
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "piped")
            _drain(name, copy)
            yield _unpacked(copy)
    elif path.is_file():
        yield replace(_unpacked(path), path=path)
    else:
        raise MdscheckError("neither a file nor a pipe." if path.exists() else "no such file.")


def _drain(name: str, copy: Path) -> None:
    with nullcontext(sys.stdin.buffer) if name == STDIN else Path(name).open("rb") as pipe, copy.open("wb") as file:
        while chunk := pipe.read(_CHUNK):
            file.write(chunk)
            if file.tell() > MAX_PIPED:
                raise MdscheckError(f"too large: a pipe may carry {MAX_PIPED >> 30} GB. Save it as a file.")


def _unpacked(path: Path) -> Content:
    if path.stat().st_size == 0:
        raise MdscheckError("the file is empty.")
    member = _artifact_data(path)
    if member is None:
        return Content(lambda: xopen(path, "rb", threads=0))

    def open_member() -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:  # its file stays open for as long as the member does
            return archive.open(member)

    return Content(open_member)


def _artifact_data(path: Path) -> str | None:
    """The name of the table or map in a QIIME 2 artifact. None if the file is no artifact."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as archive:
        members = [PurePosixPath(name) for name in archive.namelist()]
    if not any(member.parts[1:] == ("metadata.yaml",) for member in members):
        return None
    for member in members:
        if member.parts[1:-1] == ("data",) and member.name in _ARTIFACT_FILES:
            return str(member)
    raise MdscheckError("this QIIME 2 artifact holds neither a DistanceMatrix nor PCoAResults.")
