"""Which of a frame's columns holds the labels, and which hold the axes or the variables."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block
from mdscheck.files.cells import (
    are_study_ids,
    could_be_labels,
    is_number,
    is_word,
    not_a_number,
    parse,
    specimens,
    typed_numbers,
)
from mdscheck.files.labels import Labels, is_counter, match, quote, some
from mdscheck.files.options import Reading
from mdscheck.files.plink import sample_labels
from mdscheck.files.points import Column, Frame, column_numbers, split_decimals
from mdscheck.files.rounding import Floats
from mdscheck.files.tables import Table

_LABEL_HEADING = re.compile(
    r"(.*[\W_])?(id|name|label)s?|#?(sample|object|row|site|plot|station)[\W_]?(id|names?)?s?|iid|index|group"
    r"|Unnamed: 0",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"([a-z._ ]*?)[._ ]*(\d{1,5})(\s*[(\[].*|[._ ]+\d[\d.,]*[ %.]*)?", re.IGNORECASE)
_AXIS_STEMS = re.compile(r"(.*[._ ])?(pc|pco|pcoa|n?mds|axis|axe|dim|dimension|comp|component|coord|coordinate)")
"""Numbered headings that are surely axes. Others, such as V1 and A1, may be."""

_CENTRED = 0.05
"""An axis has a mean of zero. One with few digits keeps it within this share of its size."""

_MAX_NAMED = 50
"""A header is searched for labels among so many of its first and last columns."""


def axis_number(heading: str) -> int | None:
    """The axis that a heading such as "PC3" or "Axis.1 (23%)" names. None for others: V3 only counts columns."""
    found = _NUMBERED.fullmatch(heading.lower())
    return int(found[2]) if found and _AXIS_STEMS.fullmatch(found[1]) else None


def choose_axes(frame: Frame, table: Table | None, reading: Reading) -> Block:
    """A map's coordinates in the order of the file, with its labels, and the headings of its axes."""
    chosen = [_named(frame, name) for name in reading.columns or ()]
    if frame.separator == "," and not reading.decimal and _could_be_split(frame):
        raise split_decimals(frame.lines[0])
    surely_axes = chosen or [column for column in frame.columns if axis_number(column.heading or "") is not None]
    label = _label_column(frame, surely_axes, table, reading)
    candidates = [column for column in frame.columns if column.is_numeric or column in surely_axes]
    axes = chosen or _axes([column for column in candidates if column is not label])
    return _block(frame, label, axes, reading)


def choose_variables(frame: Frame, reading: Reading) -> Block:
    """Raw data: every column of numbers that does not hold the labels, or else those that ``reading`` names."""
    chosen = [_named(frame, name) for name in reading.columns or ()]
    label = _label_column(frame, chosen, None, reading)
    numeric = [column for column in frame.columns if column is not label and column.is_numeric]
    return _block(frame, label, chosen or [c for c in numeric if not _is_row_count(c)], reading)


def _named(frame: Frame, name: str) -> Column:
    found = [column for column in frame.columns if column.heading == name]
    found = found or [column for column in frame.columns if str(column.position) == name]
    if len(found) != 1:
        known = some([str(column) for column in frame.columns])
        raise MdscheckError(f"{len(found) or 'no'} columns are called {quote(name)}. It has {known}.")
    return found[0]


def _is_row_count(column: Column) -> bool:
    return column.heading in ("", "Unnamed: 0")


def _is_called_labels(column: Column) -> bool:
    return _LABEL_HEADING.fullmatch(column.heading or "") is not None


def _is_called_an_axis(column: Column) -> bool:
    return (column.heading or "").lower() in ("x", "y", "z") or _NUMBERED.fullmatch(column.heading or "") is not None


def _label_column(frame: Frame, axes: Sequence[Column], table: Table | None, reading: Reading) -> Column | None:
    if reading.labels is not None:
        return _named(frame, reading.labels)
    ends = dict.fromkeys([*frame.columns[:_MAX_NAMED], *frame.columns[-_MAX_NAMED:]])
    others = [column for column in ends if column not in axes]
    if len(frame.columns) == 1 or not others:
        return None
    if [column.heading for column in others[:2]] in (["FID", "IID"], ["#FID", "IID"]):
        return others[1]
    if table and table.labels and (found := _matching(others, table.labels)):
        return found
    known = set(table.labels or ()) if table else set()
    distinct = [column for column in others if len(set(column.cells)) == len(column.cells)]
    overlapping = [column for column in distinct if not column.is_numeric and not known.isdisjoint(column.cells)]
    called = [column for column in distinct if _is_called_labels(column) and not _is_row_count(column)]
    worded = [column for column in distinct if not column.is_numeric]
    first = frame.columns[0]
    if first not in axes and first.heading == "" and not is_counter(first.cells) and not overlapping:
        return first
    if first not in axes and not first.is_numeric and not overlapping and not called and not worded:
        return first
    if found := next(iter(overlapping or called or worded), None):
        return found
    last = frame.columns[-1]
    if first.heading and last.heading == "" and last in distinct:
        return last
    return first if first not in axes and _numbers_are_labels(first, frame.columns[1:]) else None


def _matching(columns: list[Column], labels: Labels) -> Column | None:
    """The column that holds just these labels. Rows that are only numbered give way to a column that names them."""
    matching = [
        column
        for column in columns
        if match(labels, column.cells) and not (_is_called_an_axis(column) and is_counter(column.cells))
    ]
    if len({column.cells for column in matching}) <= 1:
        return next((column for column in matching if not _is_row_count(column)), next(iter(matching), None))
    called = [column for column in matching if _is_called_labels(column) and not _is_row_count(column)]
    if len(called) != 1:
        raise MdscheckError(
            f"the table's labels are in {some([str(column) for column in matching])}, in different orders. "
            "Choose one with --labels."
        )
    return called[0]


def _numbers_are_labels(first: Column, others: list[Column]) -> bool:
    """Whether a first column of numbers holds labels and not an axis. It is an error if that cannot be told."""
    cells = first.cells
    if first.heading == "" or _is_called_labels(first):
        return True
    if _is_called_an_axis(first):
        return False
    if any(is_word(cell) or re.match(r"0\d", cell) for cell in cells) and could_be_labels(cells):
        return True
    numbers = column_numbers(first)
    ids = are_study_ids(cells)
    if len(set(numbers.tolist())) < len(cells) or (numbers < 0).any() or ((numbers % 1).any() and not ids):
        return False
    counts = np.ptp(numbers) == len(cells) - 1 and numbers.min() <= 1 < len(cells) - 1
    if ids or counts or any((column_numbers(column) % 1).any() for column in others[:_MAX_NAMED]):
        raise MdscheckError(
            f"the first column ({quote(cells[0])}, …) may hold labels or an axis. "
            "Say which with --labels 1, or name the columns to use with --columns."
        )
    return False


def _families(columns: list[Column]) -> dict[str, list[Column]]:
    """Columns by the stem of their numbered headings. x, y and z are a family too."""
    families = defaultdict(list)
    for column in columns:
        heading = (column.heading or "").lower()
        if found := _NUMBERED.fullmatch(heading):
            families[found[1]].append(column)
        elif heading in ("x", "y", "z"):
            families["x, y, z"].append(column)
    return families


def _axes(numeric: list[Column]) -> list[Column]:
    """The axes among columns of numbers. The others are metadata; where that is in doubt it is an error."""
    numeric = [column for column in numeric if not _is_row_count(column)]
    families = _families(numeric)
    sure = [family for stem, family in families.items() if _AXIS_STEMS.fullmatch(stem)]
    likely = sure or [family for family in families.values() if len(family) > 1]
    if len(likely) > 1:
        firsts = some([str(family[0]) for family in likely])
        raise MdscheckError(f"it has several sets of axes, starting with {firsts}. Choose one with --columns.")
    if sure:
        return sorted(sure[0], key=lambda column: axis_number(column.heading or "") or 0)
    if likely and not any(_is_centred(column) for column in numeric if column not in likely[0]):
        return likely[0]
    if any(map(_is_centred, numeric)) and (odd := [column for column in numeric if _is_positive(column)]):
        raise MdscheckError(
            f"{some([str(column) for column in odd])} may not be an axis, since no value is negative. "
            "Name the axes with --columns."
        )
    return numeric


def _is_centred(column: Column) -> bool:
    values = column_numbers(column)
    return bool(values.any() and abs(values.mean()) <= _CENTRED * abs(values).max() and values.min() < 0)


def _is_positive(column: Column) -> bool:
    values = column_numbers(column)
    return bool(values.any() and values.min() >= 0)


def _could_be_split(frame: Frame) -> bool:
    """Whether two bare columns are the whole parts and the decimals of one, as in -1,25."""
    if len(frame.columns) != 2 or frame.columns[0].heading is not None:
        return False
    wholes, decimals = (column.cells for column in frame.columns)
    fits = all(is_number(f"{whole},{part}") for whole, part in zip(wholes, decimals, strict=True))
    return fits and any(map(float, decimals)) and any(whole.startswith("-") for whole in wholes)


def _block(frame: Frame, label: Column | None, used: list[Column], reading: Reading) -> Block:
    if not used or not frame.lines:
        raise MdscheckError("there are no points." if used or not frame.lines else "no column holds coordinates.")
    values = np.empty((len(frame.lines), len(used)))
    typed = []
    for j, column in enumerate(used):
        values[:, j], words = parse(list(column.cells))
        for row, word in words.items():
            raise not_a_number(word, f"line {frame.lines[row]}, column {column.position}")
        if "" in column.cells:
            raise MdscheckError(f"line {frame.lines[column.cells.index('')]} has an empty cell, in {column}.")
        typed += [(frame.lines[column.cells.index(cell)], cell) for cell in specimens(column.cells)]
    if label and _is_total(label.cells[-1], values):
        raise MdscheckError(f"line {frame.lines[-1]} ({quote(label.cells[-1])}) is a row of totals. Remove it.")
    note = f"Read {frame.form}: numbers from {some([str(column) for column in used])}"
    note += f", and labels from {label}." if label else ", and no labels."
    notes = [note, *frame.notes]
    if left := [str(column) for column in frame.columns if column not in (label, *used) and not _is_row_count(column)]:
        notes.append(f"Left out {some(left)}.")
    return Block(
        values,
        rows=_labels(frame, label) if label else None,
        columns=None if used[0].heading is None else tuple(column.heading or "" for column in used),
        notes=notes,
        written=typed_numbers(typed, reading.decimal, frame.separator),
        decimals=tuple(map(_fixed_decimals, used)),
    )


def _is_total(label: str, values: Floats) -> bool:
    if label.lower().rstrip("s:") not in ("total", "sum", "grand total"):
        return False
    return bool((abs(values[:-1].sum(axis=0) - values[-1]) <= _CENTRED * abs(values[:-1]).max(initial=0)).all())


def _labels(frame: Frame, label: Column) -> Labels:
    if label.heading == "IID" and frame.columns[0].heading in ("FID", "#FID"):
        return sample_labels(frame.columns[0].cells, label.cells)
    return label.cells


def _fixed_decimals(column: Column) -> int | None:
    counts = {len(cell) - 1 - max(cell.find("."), cell.find(",")) for cell in column.cells}
    plain = all(("." in cell or "," in cell) and "e" not in cell.lower() for cell in column.cells)
    return counts.pop() if plain and len(counts) == 1 else None
