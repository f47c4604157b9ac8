"""Numbers as a reader found them, and the limit on how many objects they may be of."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import Labels
from mdscheck.files.rounding import Floats
from mdscheck.support.memory import require_memory

MAX_OBJECTS = 50_000
"""A table is held in memory as doubles, and one of this many objects takes 20 GB."""

DOUBLE = 8
"""The bytes of one entry."""


@dataclass(frozen=True)
class Reported:
    """What a map's file says besides its coordinates. ``shares`` may be fractions or percentages."""

    eigenvalues: Floats | None = None
    shares: Floats | None = None
    by_column: bool = False
    """The shares are percentages for the map's own columns, and not a list that starts at axis 1."""


@dataclass
class Block:
    """Numbers as they were found, not yet validated. NaN is a missing cell.

    ``values`` is read-only where it is the caller's own array. To change it, go through `writable`.
    """

    values: Floats
    rows: Labels | None = None
    columns: Labels | None = None
    notes: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    """Some of the numbers as they were typed."""
    dtype: np.dtype[Any] = field(default_factory=lambda: np.dtype(float))
    reported: Reported = field(default_factory=Reported)
    decimals: tuple[int | None, ...] = ()
    """For each column of a map, the decimals that all its cells were typed with, if they agree."""

    def writable(self) -> Floats:
        """``values``, after replacing them with a private copy in C order unless they are one."""
        if not (self.values.flags.writeable and self.values.flags.c_contiguous):
            require_memory(self.values.nbytes, "a copy of it")
            self.values = self.values.copy(order="C")
        return self.values


def check_size(objects: int) -> None:
    """Refuse a number of objects past `MAX_OBJECTS`. Call it before allocating."""
    if objects > MAX_OBJECTS:
        raise MdscheckError(f"too large: {objects:,} objects or more, and the limit is {MAX_OBJECTS:,}.")


def check_room(objects: int, held: int = 0) -> None:
    """Refuse a table past the limit, or one that memory will not hold. ``held`` bytes of it are there already."""
    check_size(objects)
    rest = "the rest of " if held else ""
    require_memory(DOUBLE * objects**2 - held, f"{rest}a table of {objects:,} objects")
