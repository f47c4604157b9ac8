"""A sheet of a workbook, in any of Excel's forms or OpenDocument's, as rows of text cells."""

import io
import zipfile
from collections.abc import Sequence

from mdscheck.errors import MdscheckError
from mdscheck.files.cells import evident_mark, is_number, plain_minus, ungrouped
from mdscheck.files.labels import quote, some
from mdscheck.files.options import Mark, Reading
from mdscheck.files.sheets import HEAD, HeldSheet, Sheet, trim
from mdscheck.files.streams import Content
from mdscheck.support.output import one_line

MAX_WORKBOOK_OBJECTS = 2_000
"""Lower than the limit for text, because a worksheet is held in memory with a string for each cell."""

_MAX_BYTES = 512 << 20
"""The most that a workbook may unpack to: twice what a table of `MAX_WORKBOOK_OBJECTS` does."""


def open_workbook(content: Content, reading: Reading) -> Sheet:
    """The sheet that ``reading`` names, or else the only one that holds numbers. Formulas give their saved values."""
    from python_calamine import CalamineError, CalamineWorkbook

    name = reading.sheet
    file = io.BytesIO(content.whole(_MAX_BYTES, "a workbook"))
    if zipfile.is_zipfile(file) and sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > _MAX_BYTES:
        raise MdscheckError(f"too large: a workbook may unpack to {_MAX_BYTES >> 20} MB. Use CSV.")
    file.seek(0)
    filled: dict[str, Sheet] = {}
    try:
        book = CalamineWorkbook.from_filelike(file)
        if name is not None and name not in book.sheet_names:
            raise MdscheckError(f"no sheet is called {quote(name)}. It has {some(list(map(quote, book.sheet_names)))}.")
        for title in book.sheet_names if name is None else [name]:
            source = book.get_sheet_by_name(title, load_merged_cells=False)
            if (source.total_height + 1) * (source.total_width + 1) > (MAX_WORKBOOK_OBJECTS + HEAD) ** 2:
                raise MdscheckError(f"too large: a workbook may hold {MAX_WORKBOOK_OBJECTS:,} objects. Use CSV.")
            grid: Sequence[Sequence[object]] = source.to_python(skip_empty_area=False, preserve_errors=True)
            typed = (cell for row in grid[:HEAD] for cell in row if isinstance(cell, str))
            mark, rows = reading.decimal or evident_mark(typed), enumerate(grid, 1)
            lines = [(number, cells) for number, row in rows if (cells := trim([_text(cell, mark) for cell in row]))]
            if any(is_number(cell) for _, cells in lines for cell in cells):
                filled[title] = HeldSheet(lines, f"sheet {quote(title)}")
    except CalamineError as error:
        raise MdscheckError(f"not a readable workbook: {one_line(str(error))}") from None
    if len(filled) > 1:
        raise MdscheckError(
            f"several sheets hold numbers: {some(list(map(quote, filled)))}. "
            "Choose one with --sheet, or with --map-sheet for a map."
        )
    if not filled:
        raise MdscheckError("no sheet holds numbers." if name is None else f"sheet {quote(name)} holds no numbers.")
    return next(iter(filled.values()))


def _text(cell: object, mark: Mark | None) -> str:
    """A workbook stores whole numbers as doubles, and the label 7 must not become 7.0. ``mark`` is for typed text."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    text = plain_minus(str(cell))
    number = ungrouped(text, mark) if mark else text
    return number.replace(",", ".") if mark == "comma" and is_number(number) else number
