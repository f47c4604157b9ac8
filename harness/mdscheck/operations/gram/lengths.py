"""A table that hands out scaled and corrected pieces, so that a large one is never copied."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdscheck.operations.arrays import halved
from mdsref.bounds import Doubles

ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Lengths:
    """The symmetric table ``given``, divided by 2^shift. Then ``change``, if any, maps each entry off the diagonal."""

    given: Doubles
    shift: int
    change: Callable[[Doubles], Doubles] | None = None

    def __len__(self) -> int:
        return len(self.given)

    def tile(self, rows: slice = ALL, columns: slice = ALL) -> Doubles:
        """A new array with these rows and columns."""
        piece = halved(self.given[rows, columns], self.shift)
        if self.change is None:
            return piece
        piece = self.change(piece)
        offset = (columns.start or 0) - (rows.start or 0)
        np.fill_diagonal(piece[max(offset, 0) :, max(-offset, 0) :], 0)
        return piece

    @cached_property
    def longest(self) -> float:
        """The largest entry, if ``change`` keeps their order."""
        longest = halved(self.given.max(keepdims=True), self.shift)
        return float((self.change(longest) if self.change else longest).item())
