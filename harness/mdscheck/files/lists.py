"""Tables stored as one list of condensed distances."""

import math
from collections.abc import Iterable
from itertools import islice

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import DOUBLE, Block, check_room, check_size
from mdscheck.files.cells import (
    is_heading,
    is_word,
    not_a_number,
    parse,
    specimens,
    typed_numbers,
)
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import Line, Sheet
from mdscheck.files.validation import mirror
from mdscheck.support.memory import require_memory

_CHUNK = 1 << 14
"""The cells that are parsed at once, so that a long list is never held in memory as text."""

_PROBED_CELLS = 8
"""Only so many cells of a single row are tested for words, since it may hold millions."""


def is_condensed(head: list[Line]) -> bool:
    """Whether the sheet that starts with the lines ``head`` is one row or one column of numbers."""
    one_row = len(head) == 1 and not any(map(is_word, head[0][1][:_PROBED_CELLS]))
    return one_row or all(len(cells) == 1 for _, cells in head)


def read_condensed(sheet: Sheet, head: list[Line]) -> Block:
    """The numbers of a sheet of one row or one column, as a vector. ``head`` is its first lines."""
    lines = islice(sheet, 1 if len(head) > 1 and is_heading(head[0][1][-1]) else 0, None)
    cells = ((number, cell) for number, row in lines for cell in row)
    values, written = parse_stream(sheet, cells)
    return Block(values, notes=[f"Read {sheet.form}."], written=written)


def expand(condensed: Floats) -> Floats:
    """The square table of distances listed in the order 12, 13, …, 23, …"""
    n = (1 + math.isqrt(1 + 8 * len(condensed))) // 2
    if n * (n - 1) // 2 != len(condensed):
        raise MdscheckError(
            f"a list of {len(condensed):,} numbers is not a condensed table: {n} objects have "
            f"{n * (n - 1) // 2:,} distances, and {n + 1} have {n * (n + 1) // 2:,}."
        )
    check_room(n)
    table = np.zeros((n, n))
    start = 0
    for i in range(n - 1):
        table[i, i + 1 :] = condensed[start : start + n - 1 - i]
        start += n - 1 - i
    mirror(table.T)
    return table


def parse_stream(sheet: Sheet, cells: Iterable[tuple[int, str]]) -> tuple[Floats, list[str]]:
    """Parse a long stream of numbered cells a chunk at a time. Also gives some of them as typed."""
    stream = iter(cells)
    parts: list[Floats] = []
    typed = []
    while chunk := list(islice(stream, _CHUNK)):
        check_size(math.isqrt(len(parts) * _CHUNK))
        require_memory(DOUBLE * len(parts) * _CHUNK, "joining its numbers")
        texts = [cell for _, cell in chunk]
        values, words = parse(texts)
        for position, word in words.items():
            raise not_a_number(word, f"line {chunk[position][0]}")
        parts.append(values)
        typed += [chunk[texts.index(cell)] for cell in specimens(texts)]
    return np.concatenate(parts), typed_numbers(typed, sheet.mark, sheet.separator)
