"""PLINK's tables: bare numbers, whose labels are in a file beside them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, check_room
from mdscheck.files.grid import fill, read_rows
from mdscheck.files.labels import Labels
from mdscheck.files.sheets import Sheet
from mdscheck.support.output import one_line, read_text

_COMPRESSED = (".gz", ".zst")
_MAX_ID_BYTES = 16 << 20


def id_file(table: Path) -> Path | None:
    """The ``.id`` file that lies beside a table, if there is one."""
    stem = table.with_suffix("") if table.suffix in _COMPRESSED else table
    beside = stem.with_name(f"{stem.name}.id")
    return beside if beside.is_file() else None


def sample_labels(families: Sequence[str], individuals: Sequence[str]) -> Labels:
    """The individuals' ids, with their families' in front if they need that to be distinct."""
    if len(set(individuals)) == len(individuals):
        return tuple(individuals)
    return tuple(f"{family} {individual}" for family, individual in zip(families, individuals, strict=True))


def read_plink(sheet: Sheet, ids: Path) -> Block:
    """A square, a square whose upper half is zeros, or a lower triangle, under the labels in the file ``ids``."""
    lines = [line.split() for line in read_text(ids, _MAX_ID_BYTES).splitlines() if line.strip() and line[0] != "#"]
    labels = sample_labels([cells[0] for cells in lines], [cells[:2][-1] for cells in lines])
    n = len(labels)
    check_room(n)
    rows = read_rows(sheet.quickly(), square=True)
    widths = [row.width for row in rows]
    if widths not in ([n] * n, list(range(1, n)), list(range(1, n + 1))):
        raise MdscheckError(
            f"{one_line(ids.name)} names {n} samples, but the {len(rows)} rows here are no square or triangle for them."
        )
    table = np.empty((n, n))
    block = fill(sheet, rows, table[n - len(rows) :], labelled=False)
    block.values = table
    if len(rows) < n:
        table[0] = np.nan
    elif not any(row[i + 1 :].any() for i, row in enumerate(block.values)):
        for i, row in enumerate(block.values):
            row[i + 1 :] = np.nan
    block.rows = labels
    block.notes = [f"Read a PLINK table, with the labels in {one_line(ids.name)}."]
    return block
