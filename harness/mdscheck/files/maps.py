"""Reading and writing a map: one row of coordinates for each object."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mdscheck.errors import MdscheckError
from mdscheck.files import points
from mdscheck.files.blocks import Block, Reported
from mdscheck.files.columns import axis_number, choose_axes, choose_variables
from mdscheck.files.labels import Labels, check_distinct, is_counter, mismatch, name_of, one_is_default, pair_off
from mdscheck.files.options import AS_FOUND, Reading
from mdscheck.files.ordination import is_ordination, read_ordination, reported_by
from mdscheck.files.rounding import Floats, Rounding, infer, infer_columns
from mdscheck.files.sources import Source, from_frame, is_frame, named, open_source
from mdscheck.files.tables import Table
from mdscheck.files.validation import list_cells
from mdscheck.support.output import write

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_ESCAPED = ("=", "+", "-", "@", "\t", "\r", "'")

_PERCENT = re.compile(r"(?<![\d.,])(\d{1,3}([.,]\d{1,17})?) ?%")

_PRINTED_AXES = 50
"""Only a map with up to so many axes can have been printed, each column with its own decimals."""

_FEWEST_SHARED = 3
"""With fewer samples in common, any two maps agree."""


@dataclass(frozen=True, eq=False)
class Map:
    """n × k coordinates. Each column is finite, or else all NaN."""

    name: str
    values: Floats
    labels: Labels | None
    rounding: Rounding
    notes: tuple[str, ...]
    errors: Floats
    """For each coordinate, the most that saving can have moved it."""
    axes: tuple[int, ...]
    """The number of each axis from 1, as its heading gives it."""
    headings: Labels | None
    reported: Reported


def read_map(source: Source, table: Table | None = None, reading: Reading = AS_FOUND, *, partial: bool = False) -> Map:
    """Read a map from a file, an array, nested lists, a DataFrame or scikit-bio's ``OrdinationResults``.

    Its rows come in the order of ``table``, if that is given. ``reading`` settles what the file leaves open.
    With ``partial``, a map that shares only some of the table's labels is accepted, and keeps its own order.
    """
    with named(source, "the map") as name:
        block = _read_block(source, table, reading)
        if block.rows and block.columns and block.columns[0] == "axis1":
            block.rows = tuple(
                label.removeprefix("'") if label[1:].startswith(_ESCAPED) else label for label in block.rows
            )
        check_distinct(block.rows or (), "row")
        _check_coordinates(block)
        if table and not (partial and _overlaps(block, table)):
            _align(block, table)
        rounding, errors = _rounding(block)
        reported = block.reported if block.reported.shares is not None else _with_shares_in_headings(block)
        notes = tuple(block.notes)
        return Map(name, block.values, block.rows, rounding, notes, errors, _axes(block), block.columns, reported)


def read_variables(source: Source, reading: Reading = AS_FOUND) -> Block:
    """Raw data with one object in each row, from the same sources as a map. Call it within `named`."""
    if is_frame(source):
        block = choose_variables(points.from_dataframe(source), reading)
    else:
        with open_source(source, reading) as opened:
            if isinstance(opened, Block):
                block = _from_array(opened, reading)
            else:
                block = choose_variables(points.from_sheet(opened, None), reading)
    check_distinct(block.rows or (), "row")

    def describe(i: int, j: int) -> str:
        return f"row {name_of(block.rows, i)}, column {name_of(block.columns, j)}"

    if cells := list_cells(block.values, lambda rows: ~np.isfinite(rows), describe):
        raise MdscheckError(f"missing or infinite values: {cells}.")
    return block


def _read_block(source: Any, table: Table | None, reading: Reading) -> Block:
    if hasattr(source, "proportion_explained") and is_frame(source.samples):
        chosen = reading.columns or reading.labels
        block = (
            _read_block(source.samples, table, reading) if chosen else _from_array(from_frame(source.samples), reading)
        )
        return replace(block, reported=reported_by(source))
    if is_frame(source):
        block = choose_axes(points.from_dataframe(source), table, reading)
        single = any(dtype == np.float32 for dtype in source.dtypes)
        return replace(block, written=[], decimals=(), dtype=np.dtype(np.float32 if single else float))
    with open_source(source, reading) as opened:
        if isinstance(opened, Block):
            return _from_array(opened, reading)
        if is_ordination(opened):
            return _from_array(read_ordination(opened), reading)
        return choose_axes(points.from_sheet(opened, table), table, reading)


def _from_array(block: Block, reading: Reading) -> Block:
    block.writable()  # a result keeps its map, which must not follow later changes to the caller's array
    if block.values.ndim == 1:
        block.values = block.values[:, np.newaxis]
    if not block.values.size:
        raise MdscheckError("there are no points.")
    if reading.columns:
        positions = [str(j + 1) for j in range(block.values.shape[1])]
        if not set(reading.columns) <= set(positions):
            raise MdscheckError(f"its columns have no headings. Choose them by number, from 1 to {len(positions)}.")
        block.values = block.values[:, [positions.index(name) for name in reading.columns]]
        block.columns = tuple(f"axis {name}" for name in reading.columns)
    return block


def _rounding(block: Block) -> tuple[Rounding, Floats]:
    """The rounding of the whole map, and the bound on each coordinate. A column may be coarser than the whole."""
    values = block.values
    rounding = infer(values, block.dtype, block.written)
    errors = np.nan_to_num(rounding.bound(values))
    if not rounding.is_decimal or not 1 < values.shape[1] <= _PRINTED_AXES:
        return rounding, errors
    described = []
    for j, own in enumerate(infer_columns(values, block.dtype, block.decimals)):
        if own and own.is_decimal:
            bound = np.nan_to_num(own.bound(values[:, j]))
            if bound.max() > 2 * errors[:, j].max():
                described.append(f"{own.description} on axis {j + 1}")
            errors[:, j] = np.maximum(errors[:, j], bound)
    if described:
        rounding = replace(rounding, description=f"{rounding.description} ({', '.join(described)})")
    return rounding, errors


def _axes(block: Block) -> tuple[int, ...]:
    numbers = [number for heading in block.columns or () if (number := axis_number(heading)) is not None]
    k = block.values.shape[1]
    if len(set(numbers)) != k:
        return tuple(range(1, k + 1))
    start = min(1, *numbers)  # pandas counts from 0
    return tuple(number + 1 - start for number in numbers)


def _with_shares_in_headings(block: Block) -> Reported:
    """Headings such as "PC1 (23.4%)" report shares too."""
    found = [_PERCENT.search(heading) for heading in block.columns or ()]
    percents = [float(one[1].replace(",", ".")) for one in found if one]
    if len(percents) != block.values.shape[1]:
        return block.reported
    return replace(block.reported, shares=np.array(percents), by_column=True)


def _overlaps(block: Block, table: Table) -> bool:
    """Whether the map names some of the table's samples, but not just those."""
    own, wanted = block.rows or (), table.labels or ()
    return pair_off(wanted, own) is None and len(set(own) & set(wanted)) >= _FEWEST_SHARED


def _check_coordinates(block: Block) -> None:
    values = block.values
    kept = ~np.isnan(values).all(axis=0)

    def describe(i: int, j: int) -> str:
        return f"axis {j + 1} of row {name_of(block.rows, i)} is {values[i, j]}"

    if cells := list_cells(values, lambda rows: kept & ~np.isfinite(rows), describe):
        raise MdscheckError(f"missing or infinite coordinates: {cells}.")


def _align(block: Block, table: Table) -> None:
    """Put the rows in the table's order, under the table's labels."""
    own, wanted, n = block.rows or (), table.labels or (), len(table.values)
    comparable = bool(own and wanted) and not one_is_default(own, wanted)
    if len(block.values) != n:
        detail = f" ({mismatch(own, 'the map', wanted, 'the table')})" if comparable else ""
        hint = " It may be transposed: each object needs a row." if block.values.shape[1] == n else ""
        raise MdscheckError(f"it has {len(block.values)} points, but {table.name} has {n}{detail}.{hint}")
    order, how = pair_off(wanted, own) if wanted else None, "by label"
    if order is None and own and (not wanted or is_counter(wanted)):
        numberings = (pair_off([str(i + start) for i in range(n)], own) for start in (0, 1))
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
    rows = np.asarray(values, dtype=float)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    axes = [f"axis{j + 1}" for j in range(rows.shape[1])]
    writer.writerow(axes if labels is None else ["label", *axes])
    for i, point in enumerate(rows.tolist()):
        writer.writerow(point if labels is None else [_escaped(labels[i]), *point])
    write(path, text.getvalue())


def _escaped(label: str) -> str:
    return "'" + label if label.startswith(_ESCAPED) else label
