"""Reading a table of distances."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files import lists, pairs, phylip, phylogenetic, plink, similarities, validation
from mdscheck.files.blocks import Block, check_size
from mdscheck.files.extras import find_extras
from mdscheck.files.labels import Labels, check_distinct, is_counter, mismatch, one_is_default, pair_off
from mdscheck.files.matrix import read_matrix
from mdscheck.files.options import AS_FOUND, Conversion, Reading
from mdscheck.files.ordination import is_ordination
from mdscheck.files.rounding import Floats, Rounding, infer, infer_coarsest
from mdscheck.files.sheets import Sheet, TextSheet, head_of
from mdscheck.files.sources import Source, named, open_source

_PRINTED_UP_TO = 300
"""No larger table is printed by R, column by column."""


@dataclass(frozen=True, eq=False)
class Table:
    """A valid table: n × n doubles, finite, symmetric and nonnegative, with a zero diagonal and n ≥ 2.

    ``values`` is read-only and in C order. It may share its memory with the array or the .npy file that it came from.
    """

    name: str
    values: Floats
    labels: Labels | None
    rounding: Rounding
    notes: tuple[str, ...]
    largest: float
    asymmetry: float = 0.0
    """The largest difference between the two triangles as they were saved. The lower one was kept."""
    inherited: similarities.Inherited = field(default_factory=similarities.Inherited)
    """For a table that was converted from similarities, what their rounding can have done."""

    def among(self, objects: Sequence[int]) -> "Table":
        """The table of these objects alone. Without labels, they keep their positions in this table as labels."""
        values = self.values[np.ix_(objects, objects)]
        labels = tuple(self.labels[i] if self.labels else str(i + 1) for i in objects)
        return replace(self, values=values, labels=labels, largest=float(values.max()))


def read_table(source: "Source | Table", reading: Reading = AS_FOUND) -> Table:
    """Read and validate a table from a file, an array (square or condensed), nested lists or a DataFrame.

    ``reading`` settles what the file leaves open.
    """
    if isinstance(source, Table):
        return source
    with named(source, "the table") as name, open_source(source, reading) as opened:
        block = opened if isinstance(opened, Block) else _read_sheet(opened, source)
        _make_square(block)
        labels = _settle_labels(block)
        largest = None if reading.similarity else validation.largest_if_valid(block.values)
        if largest is None:
            table = _mended(name, block, labels, reading.similarity)
        else:
            values = block.values if block.values.flags.c_contiguous else block.values.T
            rounding = infer(values, block.dtype, block.written, largest)
            table = Table(name, values, labels, rounding, tuple(block.notes), largest)
    table.values.flags.writeable = False
    return table


def _mended(name: str, block: Block, labels: Labels | None, conversion: Conversion | None) -> Table:
    """The table in a block that is not valid as it stands: filled, cleared of noise and converted, or else refused."""
    values = block.writable()
    notes = block.notes + validation.complete(values)
    if conversion:
        validation.check_finite(values, labels)
    else:
        epsilon = float(np.finfo(np.float32).eps) if block.dtype == "float32" else Rounding.epsilon
        notes += validation.check_entries(values, labels, epsilon)
    rounding = _rounding(block)
    asymmetry = validation.symmetrise(values, labels, rounding)
    largest = float(values.max())
    if asymmetry:
        notes.append(
            f"The two triangles differ in their last digits, by at most {asymmetry:.2g}. The lower one was used."
        )
        rounding = infer(values, block.dtype, block.written, None if conversion else largest)
    table = Table(name, values, labels, rounding, tuple(notes), largest, asymmetry)
    return _converted(table, conversion) if conversion else table


def _rounding(block: Block) -> Rounding:
    """R prints each column with its own decimals, so that the triangles differ by the coarser column's last digit."""
    values = block.values
    if block.written and len(values) <= _PRINTED_UP_TO and (values != values.T).any():
        return infer_coarsest(values, block.dtype, block.written)
    return infer(values, block.dtype, block.written)


def _converted(table: Table, conversion: Conversion) -> Table:
    values, rounding = table.values, table.rounding
    largest = np.array([max(values.max(), -values.min())])
    error = table.asymmetry + (0 if rounding.looks_exact else rounding.bound(largest).item())
    inherited = similarities.convert(values, conversion, error)
    notes = (*table.notes, f"Each similarity s became the distance {similarities.FORMULAS[conversion]}.")
    kept = Rounding(f"from similarities with {rounding.description}")
    return replace(table, rounding=kept, notes=notes, largest=float(values.max()), asymmetry=0.0, inherited=inherited)


def _read_sheet(sheet: Sheet, source: Source) -> Block:
    if isinstance(sheet, TextSheet) and (first := sheet.first_word()) in ("#nexus", "#mega"):
        return phylogenetic.read_nexus(sheet) if first == "#nexus" else phylogenetic.read_mega(sheet)
    head = head_of(sheet)
    if not head:
        raise MdscheckError("the file holds no data.")
    if is_ordination(sheet):
        raise MdscheckError("this is an ordination, and not a table of distances. Give the table first.")
    if isinstance(source, str | os.PathLike) and (ids := plink.id_file(Path(source))):
        return plink.read_plink(sheet, ids)
    if isinstance(sheet, TextSheet) and phylip.is_phylip(head):
        return phylip.read_phylip(sheet)
    if lists.is_condensed(head):
        return lists.read_condensed(sheet, head)
    extras = find_extras(head)
    if not extras and (layout := pairs.find_layout(head)):
        return pairs.read_pairs(sheet, layout)
    return read_matrix(sheet, extras)


def _make_square(block: Block) -> None:
    if block.values.ndim == 1:
        block.values = lists.expand(block.values)
        block.notes.append(
            "The list was taken as condensed in the order 12, 13, …, 23, …, as in SciPy's pdist and R's dist."
        )
    rows, columns = block.values.shape
    if rows != columns:
        raise MdscheckError(f"not square: {rows} rows and {columns} columns. A table has one of each for every object.")
    if rows < 2:
        raise MdscheckError("a table needs at least two objects.")
    check_size(rows)


def _settle_labels(block: Block) -> Labels | None:
    """One label for each object, with the columns put in the order of the rows."""
    rows, columns = block.rows, block.columns
    for labels, side in ((rows, "row"), (columns, "column")):
        check_distinct(labels or (), side)
    if not rows or not columns or rows == columns:
        return rows or columns
    if (order := pair_off(rows, columns)) is not None:
        if order != sorted(order):
            for row in block.writable():
                row[:] = row[order]
            block.notes.append("The columns were put in the order of the rows, by label.")
        return rows
    if one_is_default(rows, columns):
        block.notes.append("One side is only numbered, so the labels of the other side were used.")
        return rows if is_counter(columns) else columns
    raise MdscheckError(f"row and column labels differ: {mismatch(rows, 'the rows', columns, 'the columns')}.")
