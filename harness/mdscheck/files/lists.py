"""Tables stored as lists: condensed distances, or one pair of names and a distance on each line."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, check_size
from mdscheck.files.cells import (
    could_be_labels,
    is_number,
    is_word,
    not_a_number,
    parse,
    specimens,
    typed_numbers,
)
from mdscheck.files.labels import quote
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import Line, Sheet

_SHARED_HASHES = re.compile(r"\d+/\d+")

_CHUNK = 1 << 14
"""The cells that are parsed at once, so that a long list is never held in memory as text."""

_PROBED_CELLS = 8
"""Only so many cells of a single row are tested for words, since it may hold millions."""

_SMALL_TABLE_ROWS = 4
"""Up to this many lines of three numbers could be a small table, so they are not taken for numbered pairs."""


def is_condensed(head: list[Line]) -> bool:
    """Whether the sheet that starts with the lines ``head`` is one row or one column of numbers."""
    one_row = len(head) == 1 and not any(map(is_word, head[0][1][:_PROBED_CELLS]))
    return one_row or all(len(cells) == 1 for _, cells in head)


def read_condensed(sheet: Sheet, head: list[Line]) -> Block:
    """The numbers of a sheet of one row or one column, as a vector. ``head`` is its first lines."""
    header_lines = _header_lines(head) if len(head) > 1 else 0
    lines = islice(sheet, header_lines, None)
    cells = ((number, cell) for number, row in lines for cell in row)
    values, written = _numbers(sheet, cells)
    return Block(values, notes=[f"Read {sheet.form}."], written=written)


def expand(condensed: Floats) -> Floats:
    """The square table of distances listed in the order 12, 13, …, 23, …"""
    n = (1 + math.isqrt(1 + 8 * len(condensed))) // 2
    if n * (n - 1) // 2 != len(condensed):
        raise MdscheckError(
            f"a list of {len(condensed):,} numbers is not a condensed table: {n} objects have "
            f"{n * (n - 1) // 2:,} distances, and {n + 1} have {n * (n + 1) // 2:,}."
        )
    check_size(n)
    table = np.zeros((n, n))
    start = 0
    for i in range(n - 1):
        table[i, i + 1 :] = table[i + 1 :, i] = condensed[start : start + n - 1 - i]
        start += n - 1 - i
    return table


def _pair_cells(head: list[Line]) -> tuple[slice, int]:
    """Where a line has its two names and its distance, and how many cells it has.

    Mash adds a p-value and a count such as 2/1000. R puts the row's number or name in front.
    """
    body = [cells for _, cells in head[1:]]
    if body and all(len(cells) == 5 and _SHARED_HASHES.fullmatch(cells[4]) for cells in body):
        return slice(0, 3), 5
    if len(body) > 1 and all(len(cells) == 4 and cells[0].strip().isdecimal() for cells in body):
        named = all(is_word(cell) for cells in body for cell in cells[1:3])
        if named or len(body) > _SMALL_TABLE_ROWS:
            return slice(1, 4), 4
    return slice(0, 3), 3


def is_pairs(head: list[Line]) -> bool:
    """Whether the first lines of a sheet are name, name, distance, and not a table of two or three objects."""
    part, width = _pair_cells(head)
    body = [cells for _, cells in head[_header_lines(head) :]]
    if not body or len(body[0]) != width or 2 * sum(len(cells) == width for cells in body) <= len(body):
        return False
    body = [cells[part] for cells in body]
    if all(len(cells) > 1 and is_word(cells[1]) for cells in body):
        return is_number(body[0][2])
    names = {cell.strip() for cells in body for cell in cells[:2]}
    return len(body) > _SMALL_TABLE_ROWS and is_number(body[0][2]) and all(names) and could_be_labels(list(names))


def _header_lines(head: list[Line]) -> int:
    """1 if the first line ends in a word without digits, which makes it a header; otherwise 0."""
    heading = head[0][1][-1]
    return 1 if is_word(heading) and not any(map(str.isdigit, heading)) else 0


def read_pairs(sheet: Sheet, head: list[Line]) -> Block:
    """The table of the pairs that the sheet lists, in one direction or in both. ``head`` is its first lines."""
    index: dict[str, int] = {}
    ends: list[int] = []
    chunks = []
    part, width = _pair_cells(head)

    def distances() -> Iterator[tuple[int, str]]:
        for number, cells in islice(sheet, _header_lines(head), None):
            if len(cells) != width:
                raise MdscheckError(f"line {number} has {len(cells)} cells, not two names and a distance.")
            cells = cells[part]
            ends.append(index.setdefault(cells[0].strip(), len(index)))
            ends.append(index.setdefault(cells[1].strip(), len(index)))
            if len(ends) == _CHUNK:
                check_size(len(index))
                chunks.append(np.array(ends, dtype=np.int32))
                ends.clear()
            yield number, cells[2]

    values, written = _numbers(sheet, distances())
    check_size(len(index))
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
    np.fill_diagonal(table, np.nan_to_num(table.diagonal()))
    note = f"Read {sheet.form} with a pair on each line; objects are in order of appearance."
    return Block(table, tuple(labels), notes=[note], written=written)


def _numbers(sheet: Sheet, cells: Iterable[tuple[int, str]]) -> tuple[Floats, list[str]]:
    """Parse a long stream of numbered cells a chunk at a time. Also gives some of them as typed."""
    stream = iter(cells)
    parts: list[Floats] = []
    typed = []
    while chunk := list(islice(stream, _CHUNK)):
        check_size(math.isqrt(len(parts) * _CHUNK))
        texts = [cell for _, cell in chunk]
        values, words = parse(texts)
        for position, word in words.items():
            raise not_a_number(word, f"line {chunk[position][0]}")
        parts.append(values)
        typed += [chunk[texts.index(cell)] for cell in specimens(texts)]
    return np.concatenate(parts), typed_numbers(typed, sheet.mark, sheet.separator)
