"""Finding the header, the labels and the coordinates of a map in a sheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.cells import could_be_labels, is_number, is_word
from mdscheck.files.grid import Row, fill, read_rows, skip_titles, title_notes
from mdscheck.files.labels import is_counter, match, quote
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import Line, Sheet
from mdscheck.files.sources import Block
from mdscheck.files.tables import Table

_LABEL_HEADING = re.compile(
    r"(.*[\W_])?(id|name|label)s?|#?(sample|object|row|site)(id|names?)?|index|group|Unnamed: 0",
    re.IGNORECASE,
)
_AXIS_HEADING = re.compile(r"x|0|[a-z._ ]*[01]", re.IGNORECASE)

_COUNT_DIGITS = 8
"""A longer count of sites is far past the limit on objects, and is not converted to a number."""


def read_points(sheet: Sheet, table: Table | None) -> Block:
    """The sheet's coordinates in the order of the file. ``columns`` is the whole header, if there is one.

    The map's ``table``, if it is known, helps to tell a header from a point and labels from an axis.
    """
    if next(iter(sheet), (0, [""]))[1][0] == "Eigvals":
        return _read_ordination(iter(sheet))
    everything = read_rows(sheet)
    rows = skip_titles(everything)
    if rows[0].is_wordy and rows[0].width < rows[-1].width - 1:
        rows = rows[1:]
    has_header = rows[0].is_wordy or _is_numeric_header(rows, table)
    header, body = (rows[0].cells, rows[1:]) if has_header else (None, rows)
    if not body:
        raise MdscheckError(f"there are no points below line {rows[0].line}.")
    width = _common_width(body)
    if header and len(header) not in (width - 1, width):
        raise MdscheckError(f"the header on line {rows[0].line} has {len(header)} cells, but the rows have {width}.")
    if rows[0] is not everything[0] and not header and sheet.form.startswith("comma"):
        _refuse_split_decimals(body)
    firsts = [row.first for row in body]
    corner = header[0] if header and len(header) == width and (header[0] or rows[0].is_wordy) else None
    others = np.array([row.rest for row in body])
    labelled = width > 1 and holds_labels(firsts, corner, others, table, headless=bool(header) and corner is None)
    block = _fill(body, labelled=labelled)
    block.columns = header
    form = f"Read {sheet.form}, with {'labels' if labelled else 'an axis'} in the first column"
    form += f" and a header on line {rows[0].line}." if header else " and no header."
    block.notes = [form, *title_notes(everything, rows[0])]
    return block


def _read_ordination(lines: Iterator[Line]) -> Block:
    """The Site section of scikit-bio's ordination format."""
    for number, cells in lines:
        if cells[0] == "Site" and len(cells) == 3 and cells[1].isdecimal() and 0 < len(cells[1]) <= _COUNT_DIGITS:
            body = read_rows(islice(lines, int(cells[1])))
            if len(body) != int(cells[1]) or str(_common_width(body) - 1) != cells[2].strip():
                raise MdscheckError(f"the Site section does not have the size that line {number} states.")
            block = _fill(body, labelled=True)
            block.notes = ["Read the Site section of a scikit-bio ordination."]
            return block
    raise MdscheckError("this ordination has no Site section.")


def _refuse_split_decimals(body: Sequence[Row]) -> None:
    """R's write.csv2 saves one axis as a heading and lines such as 1,25, which also read as two axes."""
    if all(row.width == 2 and is_number(f"{row.first},{row.specimens[0]}") for row in body):
        raise MdscheckError(
            f"line {body[0].line} may be one number with a decimal comma, or two numbers. "
            "Save with decimal points, or name both axes in a header."
        )


def _common_width(body: Sequence[Row]) -> int:
    for row in body:
        if row.width != body[0].width:
            raise MdscheckError(
                f"line {row.line} (starting {quote(row.first)}) has {row.width} cells, "
                f"but line {body[0].line} has {body[0].width}."
            )
    return body[0].width


def _fill(body: Sequence[Row], *, labelled: bool) -> Block:
    for row in body:
        if row.has_gap or not row.first:
            raise MdscheckError(f"line {row.line} has an empty cell.")
    axes = body[0].width - 1 if labelled else body[0].width
    return fill(body, axes, labelled=labelled)


def _is_numeric_header(rows: list[Row], table: Table | None) -> bool:
    """Whether the first row numbers the axes, as pandas' 0,1 does, and is not a point."""
    top, below = rows[0], rows[1:]
    if not top.first:
        return bool(below) and is_counter(top.cells[1:])
    axes = top.cells[1:] if is_word(top.first) else top.cells
    if not axes or not below or not is_counter(axes):
        return False
    if table and len(rows) != len(table.values):
        return True
    if table and table.labels and match(table.labels, [row.first for row in rows]):
        return False
    # A point at exactly (0, 1) among points that all have fractions is not credible.
    if len(axes) > 1 and all("." in cell or "," in cell for row in below for cell in row.specimens):
        return True
    if table:
        return False
    raise MdscheckError(
        f"line {top.line} may be a header that numbers the axes, or a point. Name the axes in a header."
    )


def holds_labels(
    cells: Sequence[str], heading: str | None, others: Floats, table: Table | None, *, headless: bool = False
) -> bool:
    """Whether ``cells``, a map's first column, are labels and not an axis. It is an error if that cannot be told.

    ``heading`` is the column's heading, ``others`` the remaining columns, and ``table`` the map's table if it is
    known. ``headless`` means that there is a header, which skips this column.
    """
    if heading == "" or _LABEL_HEADING.fullmatch(heading or ""):
        return True
    if heading is not None and _AXIS_HEADING.fullmatch(heading) and not all(map(is_word, cells)):
        return bool(table and table.labels and match(table.labels, cells) and not is_counter(cells))
    if table and table.labels and match(table.labels, cells):
        return True
    words = sum(map(is_word, cells))
    padded = any(re.match(r"0\d", cell) for cell in cells)
    if 2 * words > len(cells) or ((words or padded or headless) and could_be_labels(cells)):
        return True
    numbers = [float(cell.replace(",", ".")) for cell in cells if is_number(cell)]
    like_ids = len(set(numbers)) == len(cells) and all(x >= 0 and x.is_integer() for x in numbers)
    counts = like_ids and max(numbers) - min(numbers) == len(cells) - 1 and min(numbers) <= 1 < len(cells) - 1
    if headless or counts or (like_ids and bool((others > np.floor(others)).any())):
        raise MdscheckError(
            f"the first column ({quote(cells[0])}, …) may hold labels or an axis. "
            "Give the file a full header in which that column is called 'label' or 'axis1'."
        )
    return False
