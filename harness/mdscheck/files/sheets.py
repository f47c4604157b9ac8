"""Rows of text cells, and delimited text as such rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, Protocol

from mdscheck.errors import MdscheckError
from mdscheck.files.cells import evident_mark, is_grouped, is_number, plain_minus, ungrouped
from mdscheck.files.decimals import parse_run
from mdscheck.files.options import Mark, Reading
from mdscheck.files.rounding import Floats
from mdscheck.files.streams import Content

HEAD = 40
"""How many rows are looked at to tell the separator and the form. Titles must end within them."""

_WIDE, _WIDE_HEAD = 500, 8
"""Rows of more cells than the first figure are no titles, and the second is how many of them tell the form."""

_MAX_LINE = 64 << 20
"""The characters in one line. With `_MAX_SKIPPED` and the limit on objects, it bounds what a file can unpack to."""

_MAX_SKIPPED = 1_000_000
"""The lines of a file that may be blank or comments."""

_PROBED = 2000
"""The characters of each line that are split to find the separator, since every candidate splits them anew."""

_SPACE_BONUS = 0.1
"""Makes the space win when no separator finds a number. It is too small to outweigh a line."""

_COMMON_BONUS = 0.2
"""For a separator that occurs on most lines: it outweighs `_SPACE_BONUS`, but not a line."""

_BOM = "\ufeff"
_BLANK = re.compile(r"[\s,;\x1a]*")
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", " ": "space"}

Line = tuple[int, list[str]]
"""A line's number and its cells, without the empty ones at the end."""


class NumericLine(NamedTuple):
    """A line that is all numbers after its first cell."""

    number: int
    first: str
    rest: Floats
    specimens: list[str]


class Sheet(Protocol):
    """The lines that are not empty. Every iteration starts again from the top."""

    @property
    def form(self) -> str:
        """What it is, for a note."""

    @property
    def separator(self) -> str:
        """What parts its cells; empty in a workbook."""

    @property
    def mark(self) -> Mark | None:
        """Its decimal mark, if that is known."""

    def __iter__(self) -> Iterator[Line]: ...

    def quickly(self) -> Iterator[Line | NumericLine]:
        """The same lines. Past the head, those that are plainly numeric may come parsed."""


@dataclass(frozen=True)
class HeldSheet:
    """A sheet that is in memory, with decimal points."""

    lines: list[Line]
    form: str
    separator: str = ""
    mark: Mark | None = "point"

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    def quickly(self) -> Iterator[Line]:
        """The same lines."""
        return iter(self.lines)


class TextSheet:
    """A text file, streamed so that only one line at a time is held as text."""

    def __init__(self, content: Content, reading: Reading) -> None:
        self._content = content
        self._encoding = reading.encoding or content.encoding()
        head = []
        for number, line in islice(self.lines(), HEAD):
            if "\0" in line:
                raise MdscheckError(
                    f"neither text, a workbook nor .npy: line {number} holds a NUL. "
                    "If it is UTF-16 text, say --encoding utf-16-le."
                )
            head.append(line[:_PROBED])
        self.separator = _separator(head, reading.decimal)
        self.mark = reading.decimal or evident_mark(chain.from_iterable(_split(head, self.separator)))
        self.form = f"{_SEPARATORS[self.separator]}-separated text"
        if not self._encoding.startswith(("utf", "ascii")):
            self.form += f" in {self._encoding}"

    def first_word(self) -> str:
        """What the text starts with, in lower case, even if that looks like a comment."""
        with self._content.text(self._encoding) as file:
            return "".join(file.read(_PROBED).lstrip(_BOM).split()[:1]).lower()

    def whole(self, limit: int) -> str:
        """All the text, which may have ``limit`` characters."""
        with self._content.text(self._encoding) as file:
            text = file.read(limit + 1)
        if len(text) > limit:
            raise MdscheckError(f"too large: a file of this format may hold {limit >> 20} MB.")
        return text.lstrip(_BOM)

    def lines(self) -> Iterator[tuple[int, str]]:
        """The numbered lines, unsplit, without blank ones and comments."""
        skipped = 0
        with self._content.text(self._encoding) as file:
            for number, line in enumerate(iter(partial(file.readline, _MAX_LINE), ""), 1):
                if len(line) == _MAX_LINE:
                    raise MdscheckError(f"too large: line {number} is longer than {_MAX_LINE >> 20} MB.")
                line = plain_minus(line.lstrip(_BOM))
                if not _BLANK.fullmatch(line) and not _is_comment(line):
                    yield number, line
                elif (skipped := skipped + 1) > _MAX_SKIPPED:
                    raise MdscheckError(f"too large: over {_MAX_SKIPPED:,} lines are blank or comments.")

    def __iter__(self) -> Iterator[Line]:
        return self._cells(self.lines())

    def quickly(self) -> Iterator[Line | NumericLine]:
        """The same lines, Past the head, those that are plainly numeric come parsed."""
        lines = self.lines()
        yield from head_of(self._cells(lines))
        for number, line in lines:
            if numeric := self._numeric(number, line):
                yield numeric
            else:
                yield from islice(self._cells(chain([(number, line)], lines)), 1)

    def _numeric(self, number: int, line: str) -> NumericLine | None:
        separator = self.separator
        start = re.match(f' *("[^"]+"|[^"\\s{separator}][^"\t{separator}]*){separator}', line)
        rest = line[start.end() :].rstrip(separator + " \n") if start else ""
        parsed = parse_run(rest, separator, self.mark) if rest and not rest.isspace() else None
        if not start or not parsed:
            return None
        first = start[1].strip('"').strip()
        return NumericLine(number, ungrouped(first, self.mark) if self.mark else first, *parsed)

    def _cells(self, lines: Iterable[tuple[int, str]]) -> Iterator[Line]:
        number = 0

        def texts() -> Iterator[str]:
            nonlocal number
            for number, line in lines:  # noqa: B007
                yield line

        try:
            for cells in _split(texts(), self.separator):
                if trim(cells):
                    yield number, [ungrouped(cell, self.mark) for cell in cells] if self.mark else cells
        except csv.Error as error:
            raise MdscheckError(f"line {number}: {error}. Is a quotation mark left open?") from None


def head_of(lines: Iterable[Line]) -> list[Line]:
    """The first `HEAD` lines, or fewer if they are wide: splitting those into cells is slow."""
    head, wide = [], 0
    for line in lines:
        head.append(line)
        wide += len(line[1]) > _WIDE
        if len(head) == HEAD or wide == _WIDE_HEAD:
            break
    return head


def _is_comment(line: str) -> bool:
    """A label may start with # too, as in ``#SampleID``; separated cells then follow it."""
    if line[0] == "#":
        return line[1:2] in " #" or not any(mark in line for mark in "\t;,")
    return line.startswith("```")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], mark: Mark | None) -> str:
    """The separator that puts a number on the most lines that it splits. ``mark`` is the decimal mark, if known."""

    def score(separator: str) -> float:
        found = sum(
            any(is_number(cell) or is_grouped(cell) or cell.lower() in ("na", "nan") for cell in cells[1:])
            or (len(cells) == 2 and separator != " " and is_number(cells[0]))
            for cells in _split(lines, separator)
        )
        # Spaces occur in titles and labels too, and they are right for a single column.
        if separator == " ":
            return found / 2 + _SPACE_BONUS
        on_most_lines = 2 * sum(separator in line for line in lines) > len(lines)
        return found + _COMMON_BONUS if on_most_lines else found

    # Where commas also part the cells, numbers with decimal commas stand in quotation marks.
    commas_are_decimal = mark == "comma" and not any('",' in line or ',"' in line for line in lines)
    return max((one for one in _SEPARATORS if one != "," or not commas_are_decimal), key=score)


def trim(cells: list[str]) -> list[str]:
    """Take the empty cells off the end of a row, and return it."""
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def indent(cells: list[str]) -> int:
    """How many empty cells a row starts with."""
    return next(index for index, cell in enumerate(cells) if cell.strip())


def margin(lines: Iterable[Line]) -> int:
    """How many columns on the left are empty. A title may stand there, so only rows of several cells count."""
    return min((indent(cells) for _, cells in lines if indent(cells) < len(cells) - 1), default=0)


def without_margin(lines: list[Line]) -> list[Line]:
    """The lines without the empty columns on their left."""
    empty = margin(lines[: 2 * HEAD])
    return [(number, cells[min(empty, indent(cells)) :]) for number, cells in lines] if empty else lines
