"""Tables laid out as a square or a triangle, with labels on one side, both or neither."""

from itertools import pairwise

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block
from mdscheck.files.cells import could_be_labels, is_number, is_word
from mdscheck.files.extras import Extras
from mdscheck.files.grid import Row, fill, read_rows, skip_titles, title_notes
from mdscheck.files.labels import Labels, match, mismatch, quote
from mdscheck.files.sheets import Sheet

_TRIANGLE_SLACK = 1.01
"""Saved distances are rounded, so they may miss the triangle inequality by a little: 1% is allowed."""

_DWARFED = 10
"""A first row whose numbers are all so many times those of the second may be labels, such as 550.12."""

_IF_RAW = "If this is raw data, name a --metric."


def read_matrix(sheet: Sheet, extras: Extras | None) -> Block:
    """The cells of the sheet's table in their places, NaN where there is none, with its labels and notes.

    ``extras`` are its columns besides the labels and the numbers, if it has any.
    """
    lines, notes = extras.without(sheet) if extras else (sheet.quickly(), [])
    everything = read_rows(lines, square=True)
    rows = skip_titles(everything)
    while len(rows) > 2 and _is_footnote(rows[-1], rows[-2]):
        notes.append(f"Skipped the text on line {rows.pop().line}.")
    if len(rows) < 2:
        raise MdscheckError(f"a table needs at least two rows, but nothing follows line {rows[0].line}.")
    widest = max(row.width for row in rows[1:])
    if rows[0].is_wordy and rows[0].first and rows[0].width < min(widest, len(rows)) - 1:
        rows = rows[1:]
    header, body = (rows[0].cells, rows[1:]) if _starts_with_header(rows) else (None, rows)
    labelled = _has_row_labels(header, body)
    block = None
    if header:
        block = _without_diagonal(sheet, header, body) if labelled else _without_blank_row(sheet, header, body)
    block = block or _square(sheet, header, body, labelled=labelled)
    if header:
        sides = "labels on both sides" if labelled else "labels above"
    else:
        sides = "labels on the left" if labelled else "no labels"
    form = f"Read {sheet.form} with {sides}."
    block.notes[:0] = [form, *title_notes(everything, rows[0]), *notes]
    return block


def _is_footnote(last: Row, above: Row) -> bool:
    """One cell of text is a footnote, unless it is the label in the last row of an upper triangle."""
    return last.width == 1 and " " in last.first and above.width > 3 and not np.isnan(above.rest[:-1]).all()


def _starts_with_header(rows: list[Row]) -> bool:
    top, below = rows[0], rows[1:]
    if top.is_wordy:
        return True
    if top.width <= 2 and all(b.width == a.width + 1 for a, b in pairwise(rows)):
        return False
    if top.width == len(below):
        return could_be_labels(top.cells) or match([row.first for row in below], top.cells) is not None
    if is_number(top.first):
        return False
    if _acts_as_distances(top, below):
        raise _labels_or_distances(top)
    if top.first:
        return top.width == len(below) + 1 and is_word(top.first) and not _shrinks(rows)
    firsts = [row.first for row in below]
    if top.words or any(map(is_word, firsts)):
        return True
    # All numbers under an empty corner: labels, or else the first object of a table with a blank diagonal.
    blank_diagonal = all(np.isnan(row.rest[index : index + 1]).all() for index, row in enumerate(below))
    if not blank_diagonal:
        return True
    if not all(firsts):
        return False
    one_triangle = len(below) > 1 and any(np.isnan(part).all() for part in (below[0].rest[1:], below[-1].rest))
    dwarfs = np.fmin.reduce(top.rest, initial=np.inf) > _DWARFED * np.fmax.reduce(below[0].rest, initial=0) > 0
    if not one_triangle and (could_be_labels(firsts) or dwarfs):
        raise _labels_or_distances(top)
    return one_triangle


def _acts_as_distances(top: Row, below: list[Row]) -> bool:
    """Whether would-be labels are fractions that obey the triangle inequality, under a damaged first cell."""
    if top.first.isalpha() and top.first.lower() not in ("inf", "nan", "na"):
        return False
    if len(top.rest) != len(below[0].rest) or could_be_labels(top.cells[1:]) or below[0].rest[0] != 0:
        return False
    a, b, c = top.rest[0], top.rest[1:], below[0].rest[1:]
    return bool(((np.abs(a - b) <= _TRIANGLE_SLACK * c) & (c <= _TRIANGLE_SLACK * (a + b))).all())


def _labels_or_distances(top: Row) -> MdscheckError:
    return MdscheckError(
        f"line {top.line} may hold labels or distances. If labels, type a word in the corner cell; "
        "if distances, put zeros all along the diagonal."
    )


def _shrinks(rows: list[Row]) -> bool:
    return all(b.width == a.width - 1 for a, b in pairwise(rows))


def _has_row_labels(header: Labels | None, body: list[Row]) -> bool:
    firsts = [row.first for row in body]
    if 2 * sum(map(is_word, firsts)) > len(body):
        return True
    if header and (not header[0] or match(firsts, header[-len(body) :]) is not None):
        return True
    return all(row.width == len(body) + 1 for row in body[:-1]) and could_be_labels(firsts)


def _without_diagonal(sheet: Sheet, header: Labels, body: list[Row]) -> Block | None:
    """A triangle as R prints it: rows b, c, d under columns a, b, c. Or the same, transposed."""
    rows, columns = tuple(row.first for row in body), header[-len(body) :]
    lower = rows[:-1] == columns[1:] and all(row.width == index + 2 for index, row in enumerate(body))
    upper = rows[1:] == columns[:-1] and np.isnan(body[-1].rest[:-1]).all()
    if not (lower or upper) or len(body) < 2 or max(row.width for row in body) != len(body) + 1:
        return None
    table = np.empty((len(body) + 1, len(body) + 1))
    block = fill(sheet, body, table[1:, :-1] if lower else table[:-1, 1:], labelled=True)
    blank_row, blank_column = (0, -1) if lower else (-1, 0)
    table[blank_row] = table[:, blank_column] = np.nan
    block.values = table
    block.rows = columns[:1] + rows if lower else rows + columns[-1:]
    return block


def _without_blank_row(sheet: Sheet, header: Labels, body: list[Row]) -> Block | None:
    """A triangle with labels only above and a blank diagonal, so that its first or its last row is all blank."""
    n = len(header)
    if len(body) != n - 1:
        return None
    lower = all(row.width == index + 1 for index, row in enumerate(body))
    upper = all(not row.first and row.width == n and np.isnan(row.rest[:i]).all() for i, row in enumerate(body))
    # Rows that end in zeros have their diagonal, and have lost a last row.
    if not (upper or (lower and any(row.rest[-1] for row in body[1:]))):
        return None
    table = np.empty((n, n))
    block = fill(sheet, body, table[1:] if lower else table[:-1], labelled=False)
    table[0 if lower else -1] = np.nan
    block.values, block.columns = table, header
    return block


def _square(sheet: Sheet, header: Labels | None, body: list[Row], *, labelled: bool) -> Block:
    n = len(body)
    widest = max(body, key=lambda row: row.width)
    width = widest.width - 1 if labelled else widest.width
    # Rows that are far too short are read all the same, so that a word among them is named first.
    values = np.empty((n, n if width == n - 1 else width))
    block = fill(sheet, body, values, labelled=labelled, flush_right=n > 1 and _shrinks(body) and width >= n - 1)
    if header:
        has_corner = labelled and (not header[0] or len(header) != n)
        block.columns = header[1:] if has_corner else header
        if len(block.columns) != n:
            detail = f": {mismatch(block.rows, 'the rows', block.columns, 'the header')}" if block.rows else ""
            raise MdscheckError(
                f"not square: the header names {len(block.columns)} columns, but {n} rows follow{detail}. {_IF_RAW}"
            )
    if width > n or width < n - 1:
        raise MdscheckError(
            f"not square: there are {n} rows, from line {body[0].line} to line {body[-1].line}, but the "
            f"longest (line {widest.line}, starting {quote(widest.first)}) has {width} numbers. "
            f"A table has one row and one column for each object. {_IF_RAW}"
        )
    return block
