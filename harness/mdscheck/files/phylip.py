"""PHYLIP and mothur tables: a count, then a name and its distances for each object."""

from collections.abc import Callable
from itertools import product

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, check_room
from mdscheck.files.cells import is_number, not_a_number, parse, specimens, typed_numbers
from mdscheck.files.decimals import parse_run
from mdscheck.files.labels import quote
from mdscheck.files.sheets import HEAD, Line, TextSheet

_Shape = Callable[[int, int], range]
_Naming = Callable[[str], tuple[str, str]]

_NAME_WIDTH = 10
"""Strict PHYLIP gives a name exactly this many characters."""

_LONGEST_COUNT = 30
"""A longer first cell is no count of objects, and ``int`` refuses a huge run of digits."""

_HALF_READ = 0.5
"""A row of the right length with a bad cell counts as half an object, so that its error is the one reported."""

# The columns that row i of n fills.
_SHAPES: tuple[_Shape, ...] = (
    lambda i, n: range(n),
    lambda i, n: range(i),
    lambda i, n: range(i + 1),
    lambda i, n: range(i + 1, n),
    lambda i, n: range(i, n),
)


def _first_word(line: str) -> tuple[str, str]:
    name, *rest = line.split(maxsplit=1)
    return name, "".join(rest)


# A name is one word; or it ends at a tab; or it fills ten characters, as in strict PHYLIP.
_NAMINGS: tuple[_Naming, ...] = (
    _first_word,
    lambda line: line.partition("\t")[::2],
    lambda line: (line[:_NAME_WIDTH], line[_NAME_WIDTH:]),
)


class _Misfit(Exception):
    """A reading failed, after so many objects."""

    def __init__(self, objects: float, message: str) -> None:
        super().__init__(message)
        self.objects = objects


def is_phylip(head: list[Line]) -> bool:
    """Whether the first of a sheet's lines is a count, and not the start of a column or a triangle of numbers."""
    first = [cell for cell in head[0][1] if cell.strip()]
    if len(first) != 1 or not first[0].strip().isdecimal() or len(first[0]) > _LONGEST_COUNT or int(first[0]) < 2:
        return False
    return any(len(cells) > 1 or not is_number(cells[0]) for _, cells in head[1:])


def read_phylip(sheet: TextSheet) -> Block:
    """The sheet's table with its labels, NaN where a triangle gives no cell.

    Each shape is tried. Their rows differ in length, so the wrong ones fail within a row or two.
    """
    n = int(next(iter(sheet))[1][-1])
    check_room(n)
    misfits = []
    for naming, shape in product(_NAMINGS, _SHAPES):
        try:
            return _read(sheet, n, naming, shape)
        except _Misfit as misfit:
            misfits.append((misfit.objects, str(misfit)))
    _, message = max(misfits, key=lambda misfit: misfit[0])
    raise MdscheckError(f"read as a PHYLIP table of {n} objects, {message}")


def _read(sheet: TextSheet, n: int, naming: _Naming, shape: _Shape) -> Block:
    lines = sheet.lines()
    next(lines)
    names: dict[str, None] = {}
    table, typed = np.empty((n, n)), []
    for i in range(n):
        number, line = next(lines, (0, ""))
        if not line:
            raise _Misfit(i, f"the file ends after {i} of them.")
        name, text = naming(line)
        name, columns = name.strip(), shape(i, n)
        parsed = parse_run(text, " ", sheet.mark) if i >= HEAD else None
        if parsed and len(parsed[0]) == len(columns):
            values, shown = parsed
        else:
            cells = text.split()
            while len(cells) < len(columns) and (more := next(lines, (0, ""))[1].split()) and is_number(more[0]):
                cells += more
            if len(cells) != len(columns):
                raise _Misfit(i, f"line {number}: {quote(name)} has {len(cells)} distances, not {len(columns)}.")
            (values, words), shown = parse(cells), specimens(cells)
            for word in words.values():
                raise _Misfit(i + _HALF_READ, str(not_a_number(word, f"line {number}")))
        if name in names:
            raise _Misfit(i + _HALF_READ, f"line {number}: duplicate label {quote(name)}.")
        names[name] = None
        table[i] = np.nan
        table[i, columns.start : columns.stop] = values
        typed += [(number, cell) for cell in shown]
    for number, _ in lines:
        raise _Misfit(n, f"line {number} is one too many.")
    return Block(
        table, tuple(names), notes=["Read a PHYLIP table."], written=typed_numbers(typed, sheet.mark, sheet.separator)
    )
