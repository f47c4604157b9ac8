"""Numbers as a reader found them, and the limit on how many objects they may be of."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import Labels
from mdscheck.files.rounding import Floats

MAX_OBJECTS = 20_000
"""A table is held in memory as doubles, and one of this many objects takes 3.2 GB."""


@dataclass(frozen=True)
class Reported:
    """What a map's file says besides its coordinates. ``shares`` may be fractions or percentages."""

    eigenvalues: Floats | None = None
    shares: Floats | None = None
    by_column: bool = False
    """The shares are percentages for the map's own columns, and not a list that starts at axis 1."""


@dataclass
class Block:
    """Numbers as they were found, not yet validated. ``values`` is a private copy; NaN is a missing cell."""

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


def check_size(objects: int) -> None:
    """Refuse a number of objects past `MAX_OBJECTS`. Call it before allocating."""
    if objects > MAX_OBJECTS:
        raise MdscheckError(f"too large: {objects:,} objects or more, and the limit is {MAX_OBJECTS:,}.")
