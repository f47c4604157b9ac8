"""A sheet or a DataFrame with one object in each row, as columns of text under their headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import check_size
from mdscheck.files.cells import could_be_labels, is_number, is_word, with_minus
from mdscheck.files.labels import Labels, is_counter, match, quote
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import HEAD, Line, Sheet, without_margin
from mdscheck.files.tables import Table
from mdscheck.support.memory import require_memory

_MAX_CELLS = 50_000_000
"""Every cell is held as text until the columns are chosen."""

_CELL_BYTES = 80
"""What a number with every digit takes as a string in a column."""

_PROBED = 200
"""So many cells of a column tell whether it holds numbers."""


@dataclass(frozen=True, eq=False)
class Column:
    """``position`` counts from 1, and is less for a DataFrame's index.

    ``heading`` is None without a header, and empty where the header skips it.
    """

    position: int
    heading: str | None
    cells: Labels

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it holds at least as many numbers as words."""
        probed = self.cells[:_PROBED]
        return sum(map(is_number, probed)) >= sum(map(is_word, probed)) and any(self.cells)

    def __str__(self) -> str:
        if self.position < 1:
            return "the index"
        return quote(self.heading) if self.heading else f"column {self.position}"


@dataclass(frozen=True)
class Frame:
    """Columns of one length. ``lines`` has the number of each row's line, and ``form`` says what was read."""

    columns: list[Column]
    lines: Sequence[int]
    form: str
    notes: list[str] = field(default_factory=list)
    separator: str = ""


def from_dataframe(data: Any) -> Frame:
    """A DataFrame's columns, after those of its index if that does more than count the rows."""
    check_size(max(data.shape) - 1)
    require_memory(_CELL_BYTES * data.size, f"choosing among {data.size:,} cells of a DataFrame")
    index = data.index
    counts = type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)
    levels = [] if counts else [("", index.get_level_values(level)) for level in range(index.nlevels)]
    series = [*levels, *((str(name).strip(), values) for name, values in data.items())]
    columns = [
        Column(position, heading, tuple(str(cell).strip() for cell in values.tolist()))
        for position, (heading, values) in enumerate(series, 1 - len(levels))
    ]
    return Frame(columns, range(1, len(data) + 1), "a DataFrame")


def from_sheet(sheet: Sheet, table: Table | None) -> Frame:
    """The sheet's columns, without titles and footnotes. The map's ``table`` helps to tell a header from a point."""
    lines = _all_lines(sheet)
    notes = []
    start = _first_point(lines, from_right=sheet.separator == " ")
    above, body = lines[:start], lines[start:]
    while len(body) > 1 and len(body[-1][1]) == 1 < len(body[0][1]) - 1 and _is_sentence(body[-1][1][0]):
        notes.append(f"Skipped the text on line {body.pop()[0]}.")
    if above and sheet.separator == " ":
        body = _with_names_joined(body, len(above[-1][1]))
    width = max(len(cells) for _, cells in body)
    if len(above) > 1 and len(above[-2][1]) >= width and len(set(above[-1][1])) < len(set(above[-2][1])):
        notes.append(f"Skipped line {above.pop()[0]}, below the header.")
    if not (above and len(above[-1][1]) >= width) and _is_numeric_header(body, table):
        above.append(body.pop(0))
    elif above and len(above[-1][1]) == 1 < width and sheet.separator == ",":
        _refuse_split_decimals(body)
    headings: list[str | None] = [None] * width
    form = f"{sheet.form} with no header"
    if above and _fits_as_header(above[-1][1], body, width):
        number, cells = above.pop()
        if len(cells) > width and all(map(is_number, body[0][1][1:])) and _numbers_its_axes(cells):
            raise MdscheckError(f"the header on line {number} has {len(cells)} cells, but the rows have {width}.")
        lacking = [""] * (width - len(cells))
        headings = [*cells, *lacking] if lacking and _ends_in_labels(body) else [*lacking, *cells]
        form = f"{sheet.form} with a header on line {number}"
    else:
        _check_widths(body)
    if above:
        notes.append(f"Skipped the text above the data, starting {quote(' '.join(above[0][1]))}.")
    columns = [
        Column(j + 1, heading, tuple(cells[j] if j < len(cells) else "" for _, cells in body))
        for j, heading in enumerate(headings)
    ]
    columns = [column for column in columns if column.heading or any(column.cells)]
    return Frame(columns, [number for number, _ in body], form, notes, sheet.separator)


def _all_lines(sheet: Sheet) -> list[Line]:
    lines: list[Line] = []
    total = 0
    for number, cells in sheet:
        lines.append((number, [with_minus(cell.strip()) for cell in cells]))
        check_size(len(lines) - HEAD)
        total += len(cells)
        if total > _MAX_CELLS:
            raise MdscheckError(f"too large: it may hold {_MAX_CELLS:,} cells.")
    if not lines:
        raise MdscheckError("the file holds no data.")
    return without_margin(lines)


def _first_point(lines: list[Line], *, from_right: bool) -> int:
    """The index of the first line that has numbers where the later lines have them.

    Where spaces part the cells, a name may be several, so places are counted ``from_right``.
    """
    head = [cells[::-1] if from_right else cells for _, cells in lines[: 2 * HEAD]]
    later = [cells for cells in head[len(head) // 2 :] if any(map(is_number, cells))]
    if not later:
        raise MdscheckError(f"there are no points below line {lines[0][0]}.")
    numeric = [
        j
        for j in range(max(map(len, later)))
        if 2 * sum(j < len(cells) and is_number(cells[j]) for cells in later) >= len(later)
    ]
    for index, cells in enumerate(head):
        present = [cells[j] for j in numeric if j < len(cells)]
        numbers = sum(map(is_number, present))
        if numbers >= max(1, sum(map(is_word, present))) and len(cells) > numeric[:2][-1]:
            return index
    raise MdscheckError("no column holds numbers all the way down.")


def _with_names_joined(body: list[Line], headings: int) -> list[Line]:
    """R prints a name such as New York without quotation marks. Its header says how many cells are not the name."""
    names = [cells[:-headings] for _, cells in body]
    are_names = all(name and is_word(name[0]) and all(map(_could_be_in_a_name, name)) for name in names)
    if not are_names:
        return body
    return [(number, [" ".join(cells[:-headings]), *cells[-headings:]]) for number, cells in body]


def _could_be_in_a_name(cell: str) -> bool:
    return is_word(cell) or cell.isdecimal()


def _is_sentence(cell: str) -> bool:
    return is_word(cell) and " " in cell


def _fits_as_header(cells: list[str], body: list[Line], width: int) -> bool:
    """R leaves out the heading of the labels. Whatever else is shorter than the rows is a title."""
    if len(cells) != width - 1:
        return len(cells) >= width
    firsts = [row[0] for _, row in body]
    return width > 2 or all(is_word(cell) or cell.isdecimal() for cell in firsts)


def _ends_in_labels(body: list[Line]) -> bool:
    """Whether the column without a heading is the last one, and not the first as in R."""
    firsts, lasts = ([cells[end] for _, cells in body] for end in (0, -1))
    return all(map(is_number, firsts)) and not could_be_labels(firsts) and could_be_labels(lasts)


def _numbers_its_axes(headings: list[str]) -> bool:
    """Whether the last heading is that of an axis, which cannot be empty all the way down as a comment can."""
    return re.fullmatch(r"[xyz]|.*\d", headings[-1], re.IGNORECASE) is not None


def _check_widths(body: list[Line]) -> None:
    first, reference = body[0]
    for number, cells in body:
        if len(cells) != len(reference):
            raise MdscheckError(
                f"line {number} (starting {quote(cells[0])}) has {len(cells)} cells, "
                f"but line {first} has {len(reference)}."
            )


def _refuse_split_decimals(body: list[Line]) -> None:
    """R's write.csv2 saves one axis as a heading and lines such as 1,25, which also read as two columns."""
    if all(len(cells) <= 2 and is_number(",".join(cells)) for _, cells in body):
        raise split_decimals(body[0][0])


def split_decimals(line: int) -> MdscheckError:
    """The error for a ``line`` such as 1,25."""
    return MdscheckError(
        f"line {line} may be one number with a decimal comma, or two numbers. Say which with --decimal comma or "
        "--decimal point."
    )


def _is_numeric_header(lines: list[Line], table: Table | None) -> bool:
    """Whether the first line numbers the axes, as pandas' 0,1 does, and is not a point."""
    (number, top), below = lines[0], [cells for _, cells in lines[1:]]
    if not top[0]:
        return bool(below) and is_counter(top[1:])
    axes = top[1:] if is_word(top[0]) else top
    if not axes or not below or not is_counter(axes):
        return False
    if table and len(lines) != len(table.values):
        return True
    if table and table.labels and match(table.labels, [cells[0] for _, cells in lines]):
        return False
    # A point at exactly (0, 1) among points that all have fractions is not credible.
    if len(axes) > 1 and all("." in cell or "," in cell for cells in below for cell in cells[1:]):
        return True
    if table:
        return False
    raise MdscheckError(f"line {number} may be a header that numbers the axes, or a point. Name the axes in a header.")


def column_numbers(column: Column) -> Floats:
    """The numbers in a column, without its other cells."""
    return np.array([float(cell.replace(",", ".")) for cell in column.cells if is_number(cell)])
