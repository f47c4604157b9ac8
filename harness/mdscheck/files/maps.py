"""Reading and writing a map: one row of coordinates for each object."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import Labels, check_distinct, is_counter, match, mismatch, name_of, one_is_default
from mdscheck.files.points import holds_labels, read_points
from mdscheck.files.rounding import Floats, Rounding, infer
from mdscheck.files.sources import Block, Source, named, open_source
from mdscheck.files.tables import Table
from mdscheck.files.validation import list_cells
from mdscheck.support.output import write

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_ESCAPED = ("=", "+", "-", "@", "\t", "\r", "'")


@dataclass(frozen=True, eq=False)
class Map:
    """n × k coordinates. Each column is finite, or else all NaN."""

    name: str
    values: Floats
    labels: Labels | None
    rounding: Rounding
    notes: tuple[str, ...]


def read_map(source: Source, table: Table | None = None) -> Map:
    """Read a map from a file, an array, nested lists or a DataFrame; in the order of ``table``, if given."""
    with named(source, "the map") as name:
        opened = open_source(source)
        block = _from_array(opened, table) if isinstance(opened, Block) else read_points(opened, table)
        if block.rows and block.columns and block.columns[:2] == ("label", "axis1"):
            block.rows = tuple(
                label.removeprefix("'") if label[1:].startswith(_ESCAPED) else label for label in block.rows
            )
        check_distinct(block.rows or (), "row")
        _check_coordinates(block)
        if table:
            _align(block, table)
        rounding = infer(block.values, block.dtype, block.written)
        return Map(name, block.values, block.rows, rounding, tuple(block.notes))


def _from_array(block: Block, table: Table | None) -> Block:
    if block.values.ndim == 1:
        block.values = block.values[:, np.newaxis]
    if not len(block.values):
        raise MdscheckError("there are no points.")
    # A DataFrame may still have its number-like labels in a column.
    if block.columns and len(block.columns) > 1 and not block.rows:
        cells = tuple(repr(value).removesuffix(".0") for value in block.values[:, 0].tolist())
        if holds_labels(cells, block.columns[0], block.values[:, 1:], table):
            block.rows, block.values = cells, block.values[:, 1:].copy()
            block.notes.append("The first column holds labels.")
    return block


def _check_coordinates(block: Block) -> None:
    values = block.values
    kept = ~np.isnan(values).all(axis=0)

    def describe(i: int, j: int) -> str:
        return f"axis {j + 1} of row {name_of(block.rows, i)} is {values[i, j]}"

    if cells := list_cells(values, lambda row: kept & ~np.isfinite(row), describe):
        raise MdscheckError(f"missing or infinite coordinates: {cells}.")


def _align(block: Block, table: Table) -> None:
    """Put the rows in the table's order, under the table's labels."""
    own, wanted, n = block.rows or (), table.labels or (), len(table.values)
    comparable = bool(own and wanted) and not one_is_default(own, wanted)
    if len(block.values) != n:
        detail = f" ({mismatch(own, 'the map', wanted, 'the table')})" if comparable else ""
        hint = " It may be transposed: each object needs a row." if block.values.shape[1] == n else ""
        raise MdscheckError(f"it has {len(block.values)} points, but {table.name} has {n}{detail}.{hint}")
    order, how = match(wanted, own) if wanted else None, "by label"
    if order is None and own and (not wanted or is_counter(wanted)):
        numberings = (match([str(i + start) for i in range(n)], own) for start in (0, 1))
        order, how = next(filter(None, numberings), None), "by their numbers"
    if order is None and comparable:
        detail = mismatch(own, "the map", wanted, "the table")
        raise MdscheckError(f"its labels do not match those of {table.name}: {detail}.")
    if order is None:
        block.notes.append("Rows were matched by position, since the two do not both name their objects.")
    else:
        block.notes.append(f"Rows were matched to the table {how}.")
        block.values, own = block.values[order], tuple(own[i] for i in order)
    block.rows = (wanted or own) if own else None


def write_map(path: str | Path, values: ArrayLike, labels: Sequence[str] | None) -> None:
    """Write the n × k coordinates ``values``, with their labels if there are any, as a CSV file at ``path``.

    ``read_map`` reads it back exactly, and no label in it is a formula.
    """
    points = np.asarray(values, dtype=float)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    axes = [f"axis{j + 1}" for j in range(points.shape[1])]
    writer.writerow(axes if labels is None else ["label", *axes])
    for i, point in enumerate(points.tolist()):
        writer.writerow(point if labels is None else [_escaped(labels[i]), *point])
    write(path, text.getvalue())


def _escaped(label: str) -> str:
    return "'" + label if label.startswith(_ESCAPED) else label
