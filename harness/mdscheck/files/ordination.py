"""scikit-bio's ordinations, which QIIME 2 also writes: coordinates, with eigenvalues and shares."""

from itertools import islice
from typing import Any

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, Reported
from mdscheck.files.cells import not_a_number, parse
from mdscheck.files.grid import fill, read_rows
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import Line, NumericLine, Sheet

_COUNT_DIGITS = 8
"""A longer count is far past the limit on objects, and is not converted to a number."""


def is_ordination(sheet: Sheet) -> bool:
    """Whether the sheet starts as scikit-bio's ordination format does."""
    return next(iter(sheet), (0, [""]))[1][0] == "Eigvals"


def read_ordination(sheet: Sheet) -> Block:
    """The Site section of an ordination file, with the eigenvalues and shares above it."""
    lines = sheet.quickly()
    vectors: dict[str, Floats] = {}
    for line in lines:
        if isinstance(line, NumericLine):
            continue
        number, (title, *sizes) = line
        if not sizes or not all(size.strip().isdecimal() and len(size) <= _COUNT_DIGITS for size in sizes):
            continue
        count = int(sizes[0])
        if title in ("Eigvals", "Proportion explained") and count:
            vectors[title] = _vector(next(lines, (number + 1, [])), count)
        elif title == "Site" and count:
            body = read_rows(islice(lines, count), square=False)
            if len(body) != count or any(row.width != int(sizes[-1]) + 1 for row in body):
                raise MdscheckError(f"the Site section does not have the size that line {number} states.")
            block = fill(sheet, body, np.empty((count, int(sizes[-1]))), labelled=True)
            block.reported = Reported(vectors.get("Eigvals"), vectors.get("Proportion explained"))
            block.notes = ["Read a scikit-bio ordination."]
            return block
    raise MdscheckError("this ordination has no Site section.")


def _vector(line: Line | NumericLine, count: int) -> Floats:
    number, cells, rest = (line.number, [line.first], line.rest) if isinstance(line, NumericLine) else (*line, [])
    values, words = parse(cells)
    for word in words.values():
        raise not_a_number(word, f"line {number}")
    values = np.concatenate([values, rest])
    if len(values) != count:
        raise MdscheckError(f"line {number} has {len(values)} numbers, and the line above it says {count}.")
    return values


def reported_by(results: Any) -> Reported:
    """The eigenvalues and shares in scikit-bio's ``OrdinationResults``."""
    eigenvalues, shares = (
        None if vector is None else np.array(vector, dtype=float)
        for vector in (results.eigvals, results.proportion_explained)
    )
    return Reported(eigenvalues, shares)
