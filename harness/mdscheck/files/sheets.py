"""Delimited text and workbooks as rows of text cells."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.cells import is_number, specimens
from mdscheck.files.labels import quote, some
from mdscheck.files.rounding import Floats
from mdscheck.support.output import one_line

HEAD = 40
"""How many rows are looked at to tell the separator and the form. Titles must end within them."""

MAX_WORKBOOK_OBJECTS = 2_000
"""Lower than the limit for text, because a worksheet is held in memory with a string for each cell."""

_LONG = 400
"""A line of more characters goes to numpy's parser, whose cost per call is wasted on a short one."""

_PROBED = 2000
"""The characters of each line that are split to find the separator, since every candidate splits them anew."""

_SPACE_BONUS = 0.1
"""Makes the space win when no separator finds a number. It is too small to outweigh a line."""

_COMMON_BONUS = 0.2
"""For a separator that occurs on most lines: it outweighs `_SPACE_BONUS`, but not a line."""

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

    form: str

    def __iter__(self) -> Iterator[Line]: ...


class TextSheet:
    """A text file, streamed so that only one line at a time is held as text."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._separator = _separator([line[:_PROBED] for _, line in islice(self.lines(), HEAD)])
        self.form = f"{_SEPARATORS[self._separator]}-separated text"

    def lines(self) -> Iterator[tuple[int, str]]:
        """The numbered lines, unsplit, without blank ones and comments."""
        with self._path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if not line.isspace() and not _is_comment(line):
                    yield number, line

    def __iter__(self) -> Iterator[Line]:
        return self._cells(self.lines())

    def quickly(self) -> Iterator[Line | NumericLine]:
        """The same lines, but past the head numpy parses those that are long and plainly numeric."""
        lines = self.lines()
        yield from islice(self._cells(lines), HEAD)
        for number, line in lines:
            if len(line) > _LONG and (numeric := self._numeric(number, line)):
                yield numeric
            else:
                yield from islice(self._cells(chain([(number, line)], lines)), 1)

    def _numeric(self, number: int, line: str) -> NumericLine | None:
        separator = self._separator
        start = re.match(f' *("[^"]+"|[^"\\s{separator}][^"\t{separator}]*){separator}', line)
        if not start:
            return None
        rest = line[start.end() :].rstrip(separator + " \n")
        delimiter = None if separator == " " else separator
        if not rest.strip():
            return None
        try:
            numbers = np.loadtxt([rest], delimiter=delimiter, comments=None, ndmin=1)
        except ValueError:
            return None
        typed = specimens(rest[:_LONG].split(delimiter)[:-1])
        return NumericLine(number, start[1].strip('"').strip(), numbers, typed)

    def _cells(self, lines: Iterable[tuple[int, str]]) -> Iterator[Line]:
        number = 0

        def texts() -> Iterator[str]:
            nonlocal number
            for number, line in lines:  # noqa: B007
                yield line

        try:
            for cells in _split(texts(), self._separator):
                if _trim(cells):
                    yield number, cells
        except csv.Error as error:
            raise MdscheckError(f"line {number}: {error}. Is a quotation mark left open?") from None


def _is_comment(line: str) -> bool:
    """A label may start with # too, as in ``#SampleID``; separated cells then follow it."""
    if line[0] == "#":
        return line[1:2] in " #" or not any(mark in line for mark in "\t;,")
    return line.startswith("```")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> str:
    """The separator that puts a number after the first cell on the most lines."""

    def score(separator: str) -> float:
        found = sum(
            any(is_number(cell) or cell.lower() in ("na", "nan") for cell in cells[1:])
            for cells in _split(lines, separator)
        )
        # Spaces occur in titles and labels too, and they are right for a single column.
        if separator == " ":
            return found / 2 + _SPACE_BONUS
        on_most_lines = 2 * sum(separator in line for line in lines) > len(lines)
        return found + _COMMON_BONUS if on_most_lines else found

    return max(_SEPARATORS, key=score)


def _trim(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


class _Worksheet(list[Line]):
    form = ""


def open_workbook(path: Path) -> Sheet:
    """The one worksheet at ``path`` that holds numbers. Formulas give the values that were saved with them."""
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {sheet.title: _read_worksheet(sheet) for sheet in book.worksheets}
    except (MdscheckError, MemoryError):
        raise
    except Exception as error:
        # A damaged workbook fails in the zip, XML or openpyxl layer, each with its own errors.
        raise MdscheckError(f"not a readable .xlsx workbook: {one_line(str(error))}") from None
    filled = [title for title, sheet in sheets.items() if _holds_numbers(sheet)]
    if len(filled) > 1:
        titles = some([quote(title) for title in filled])
        raise MdscheckError(f"several sheets hold numbers: {titles}. Save the one to read by itself.")
    if not filled:
        raise MdscheckError("no sheet holds numbers.")
    return sheets[filled[0]]


def _holds_numbers(sheet: _Worksheet) -> bool:
    return any(is_number(cell) for _, cells in sheet for cell in cells)


def _read_worksheet(source: Any) -> _Worksheet:
    sheet = _Worksheet()
    sheet.form = f"sheet {quote(source.title)}"
    # The size that a sheet declares is often wrong.
    source.reset_dimensions()
    total = 0
    for number, row in enumerate(source.iter_rows(values_only=True), 1):
        if cells := _trim(["" if cell is None else str(cell) for cell in row]):
            sheet.append((number, cells))
        total += len(cells)
        if total > (MAX_WORKBOOK_OBJECTS + HEAD) ** 2:
            raise MdscheckError(f"too large: a workbook may hold {MAX_WORKBOOK_OBJECTS:,} objects. Use CSV.")
    return sheet
