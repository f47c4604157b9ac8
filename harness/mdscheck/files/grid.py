"""A sheet as rows of numbers, with the text that is needed to find its header and labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import DOUBLE, Block, check_room, check_size
from mdscheck.files.cells import is_grouped, is_word, not_a_number, parse, specimens, typed_numbers
from mdscheck.files.labels import Labels, quote
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import HEAD, Line, NumericLine, Sheet, indent, margin
from mdscheck.support.memory import require_memory

_DATA_WIDTH = 3
"""A row of so many cells with numbers starts the data. One of two may still be a title, such as "Rows,4"."""

_SLAB = 4_200_000
"""The numbers in one slab of rows. That is just over 32 MiB, from where freed memory goes back to the system."""


@dataclass
class Row:
    """One line. The first cell may be a label, so it stays text; the rest are parsed at once."""

    line: int
    first: str
    rest: Floats
    """`fill` takes these away."""
    words: dict[int, str]
    specimens: list[str]
    cells: Labels
    """All the cells as text, for the first rows only."""
    width: int = field(init=False)
    """The number of cells, the first included."""

    def __post_init__(self) -> None:
        self.width = 1 + len(self.rest)

    @property
    def is_wordy(self) -> bool:
        """Whether it reads as a header or a title, and not as data with a stray word."""
        words = sum(not is_grouped(word) for word in self.words.values())
        return words > int(np.count_nonzero(~np.isnan(self.rest)))


class _Slabs:
    """Keeps rows in large arrays. `fill` frees one after another, so that a table is never held twice."""

    def __init__(self, *, square: bool) -> None:
        self._square = square
        self._free = np.empty(0)
        self._held = 0

    def keep(self, numbers: Floats) -> Floats:
        count = len(numbers)
        if count > len(self._free):
            if self._square:
                check_room(count, DOUBLE * self._held)
            if self._held:
                require_memory(2 * DOUBLE * _SLAB, "the next of its rows")
            self._free = np.empty(_SLAB)
        kept, self._free = self._free[:count], self._free[count:]
        kept[:] = numbers
        self._held += count
        return kept


def read_rows(lines: Iterable[Line | NumericLine], *, square: bool) -> list[Row]:
    """The lines of a sheet as rows, without an empty margin on the left. Refuses an empty or oversized sheet.

    ``square`` says that they are a table, so that the length of a row shows early how much memory is needed.
    """
    remaining = iter(lines)
    head = list(islice(remaining, HEAD))
    if not head:
        raise MdscheckError("the file holds no data.")
    empty = margin(line for line in head if not isinstance(line, NumericLine))
    slabs = _Slabs(square=square)
    rows: list[Row] = []
    for line in chain(head, remaining):
        row = _row(line, empty, keep_text=len(rows) < HEAD)
        check_size(max(len(rows), row.width) - HEAD)
        if len(rows) >= HEAD:  # a title or a header is never moved, and would keep its slab for ever
            row.rest = slabs.keep(row.rest)
        rows.append(row)
    return rows


def _row(line: Line | NumericLine, empty: int, *, keep_text: bool) -> Row:
    if isinstance(line, NumericLine):
        return Row(line.number, line.first, line.rest, words={}, specimens=line.specimens, cells=())
    number, cells = line
    first, *rest = cells[min(empty, indent(cells)) :] if empty else cells
    text = tuple(cell.strip() for cell in (first, *rest)) if keep_text else ()
    values, words = parse(rest)
    return Row(number, first.strip(), values, words, specimens(rest), cells=text)


def skip_titles(rows: list[Row]) -> list[Row]:
    """The rows from the header, if it has words, or else from the first that is not a title."""
    wide = min(_DATA_WIDTH, max(row.width for row in rows))
    start = 0
    for index, row in enumerate(rows[:HEAD]):
        if row.is_wordy:
            # Under a wide header with an empty corner, a short row is the start of a triangle.
            if rows[start].first or rows[start].width <= row.width + 1:
                start = index
        elif row.width >= wide and not np.isnan(row.rest).all():
            break
    else:
        # No row is all numbers. Start at the top, so that the first wrong cell gets named.
        start = next((index for index, row in enumerate(rows[:HEAD]) if row.is_wordy), 0)
    # A word alone is a title, unless it starts a lower triangle.
    while start + 1 < min(len(rows), HEAD) and rows[start].width == 1 and is_word(rows[start].first):
        following = [row.width for row in rows[start + 1 : start + 3]]
        if following == [2, 3][: len(following)] and not rows[start + 1].words and rows[start + 1].first:
            break
        start += 1
    return rows[start:]


def title_notes(rows: Sequence[Row], first_used: Row) -> list[str]:
    """A note on what was skipped among ``rows`` above ``first_used``, or no note if that is the first row."""
    if rows[0] is first_used:
        return []
    return [f"Skipped the text above line {first_used.line}, starting {quote(' '.join(rows[0].cells).strip())}."]


def fill(sheet: Sheet, body: Sequence[Row], values: Floats, *, labelled: bool, flush_right: bool = False) -> Block:
    """Move the numbers of the rows ``body`` of a sheet into the new array ``values``, with NaN where a row is short.

    If ``labelled``, the first cell of each row is its label. ``flush_right`` moves short rows to the right, as an
    upper triangle needs. A word among the numbers is an error.
    """
    for target, row in zip(values, body, strict=True):
        if not labelled and is_word(row.first):
            raise not_a_number(row.first, f"line {row.line}, column 1")
        for index, word in row.words.items():
            raise not_a_number(word, f"line {row.line}, column {index + 2}")
        numbers = row.rest if labelled else np.concatenate([parse([row.first])[0], row.rest])
        start = len(target) - len(numbers) if flush_right else 0
        target[:] = np.nan
        target[start : start + len(numbers)] = numbers
        del row.rest
    cells = ((row.line, cell) for row in body for cell in (row.specimens if labelled else [*row.specimens, row.first]))
    labels = tuple(row.first for row in body) if labelled else None
    return Block(values, rows=labels, written=typed_numbers(cells, sheet.mark, sheet.separator))
