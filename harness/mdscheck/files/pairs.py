"""Tables with a pair of names and a distance on each line: from mothur, Mash, or R's long form."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, check_room, check_size
from mdscheck.files.cells import could_be_labels, is_heading, is_number, is_word
from mdscheck.files.labels import quote
from mdscheck.files.lists import parse_stream
from mdscheck.files.sheets import Line, Sheet

_CHUNK = 1 << 14
"""The ends of pairs that are held as Python's numbers before they go into an array."""

_SMALL_TABLE_ROWS = 4
"""Up to this many lines of three numbers could be a small table, so they are not taken for numbered pairs."""

_WIDEST = 8
"""A list of pairs has at most so many columns."""

_SHARED_HASHES = re.compile(r"\d+/\d+")
_DISTANCE_HEADING = re.compile(r"value|d|.*(dist|dissim).*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The number of the first line with a pair, and the columns of the names and the distance, from 0."""

    start: int
    names: tuple[int, int]
    distance: int


def find_layout(head: list[Line]) -> Layout | None:
    """The layout of the pairs in a sheet that starts with these lines. None if it is a table of another form."""
    later = [[cell.strip() for cell in cells] for _, cells in head[len(head) // 2 :]]
    width = sorted(map(len, later))[len(later) // 2]
    if not 3 <= width <= _WIDEST:
        return None
    columns = list(zip(*(cells for cells in later if len(cells) == width), strict=True))
    numeric = [j for j, column in enumerate(columns) if 2 * sum(map(is_number, column)) > len(column)]
    worded = [j for j, column in enumerate(columns) if 2 * sum(map(is_word, column)) > len(column)]
    from_mash = width == 5 and all(map(_SHARED_HASHES.fullmatch, columns[4]))
    if from_mash:
        names, distance = (0, 1), 2
    elif len(worded) >= 2 and numeric:
        names, distance = _name_columns(columns, worded), _distance_column(head, numeric, width)
    elif _has_numbered_pairs(head, width):
        names, distance = (width - 3, width - 2), width - 1
    else:
        return None
    for number, cells in head:
        value = cells[distance].strip() if distance < len(cells) else ""
        has_names = len(cells) > max(names) and all(cells[j].strip() for j in names)
        # R's header has no heading for the row numbers, and so ends before the distances.
        is_header = is_heading(value) or (not value and is_heading(cells[-1]) and len(cells) < width > 3)
        if has_names and not is_header and (value or all(is_word(cells[j]) for j in names)):
            return Layout(number, names, distance)
    return None


def _name_columns(columns: list[tuple[str, ...]], worded: list[int]) -> tuple[int, int]:
    """The two columns of words that share most of them, or else the first two."""
    choices = [(a, b) for a in worded for b in worded if a < b]
    return max(choices, key=lambda pair: len(set(columns[pair[0]]) & set(columns[pair[1]])))


def _distance_column(head: list[Line], numeric: list[int], width: int) -> int:
    numbered = all(cells[0].strip().isdecimal() for _, cells in head[len(head) // 2 :])
    candidates = [j for j in numeric if j or not numbered or len(numeric) == 1]
    if len(candidates) > 1:
        header = [*[""] * (width - len(head[0][1])), *head[0][1]]
        candidates = [j for j in candidates if _DISTANCE_HEADING.fullmatch(header[j].strip())]
    if len(candidates) != 1:
        raise MdscheckError("each line has two names and several numbers. Head the right column with 'distance'.")
    return candidates[0]


def _has_numbered_pairs(head: list[Line], width: int) -> bool:
    """Whether the names are numbers, in the last three columns or after R's row numbers."""
    body = [[cell.strip() for cell in cells] for _, cells in head if len(cells) == width and is_number(cells[-1])]
    if len(body) <= _SMALL_TABLE_ROWS or 2 * len(body) <= len(head):
        return False
    names = {cell for cells in body for cell in cells[-3:-1]}
    counted = width == 4 and all(cells[0].isdecimal() for cells in body)
    return (width == 3 or counted) and all(names) and could_be_labels(list(names))


def read_pairs(sheet: Sheet, layout: Layout) -> Block:
    """The table of the pairs that the sheet lists, in one direction or in both."""
    index: dict[str, int] = {}
    ends: list[int] = []
    chunks = []
    needed = max(*layout.names, layout.distance) + 1

    @cache
    def position(name: str) -> int:
        check_size(len(index))
        return index.setdefault(unicodedata.normalize("NFC", name.strip()), len(index))

    def distances() -> Iterator[tuple[int, str]]:
        for number, cells in sheet:
            if number < layout.start:
                continue
            if len(cells) < needed or not all(cells[j] for j in layout.names):
                raise MdscheckError(f"line {number} ({quote(' '.join(cells))}) is not two names and a distance.")
            ends.extend(position(cells[j]) for j in layout.names)
            if len(ends) == _CHUNK:
                chunks.append(np.array(ends, dtype=np.int32))
                ends.clear()
            yield number, cells[layout.distance]

    values, written = parse_stream(sheet, distances())
    check_room(len(index))
    labels = list(index)
    pairs = np.concatenate([*chunks, np.array(ends, dtype=np.int32)]).reshape(-1, 2)
    chunks.clear()
    if len(labels) > 2 and not (pairs[:, 0] == 1).any():
        # A lower triangle starts with the pair (second object, first object).
        labels[:2] = labels[1::-1]
        pairs[pairs < 2] ^= 1
    table = np.full((len(labels), len(labels)), np.nan)
    rows, columns = pairs.T
    table[columns, rows] = values
    table[rows, columns] = values
    for clash in np.flatnonzero((table[rows, columns] != values) & ~np.isnan(values))[:1]:
        i, j = pairs[clash]
        raise MdscheckError(
            f"the pair {quote(labels[i])}, {quote(labels[j])} is listed twice, as {values[clash]} and as {table[i, j]}."
        )
    np.fill_diagonal(table, np.where(np.isnan(table.diagonal()), 0, table.diagonal()))
    note = f"Read {sheet.form} with a pair on each line; objects are in order of appearance."
    return Block(table, tuple(labels), notes=[note], written=written)
