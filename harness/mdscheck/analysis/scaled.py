"""A table brought to a scale at which its squares neither overflow nor underflow."""

import math
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from mdscheck.files import Rounding, Table
from mdscheck.files.rounding import cancellation
from mdscheck.operations.arrays import halved
from mdscheck.operations.gram.lengths import Lengths
from mdsref.bounds import EPS, Doubles, exponent, row_blocks

_MEASURED_FROM = 50
"""Whole numbers that reach this may be rounded measurements. Smaller ones are taken for counts or ratings."""

_SQUARE_FITS = 480
"""Up to this power of two, a length's square fits a double with room for a sum of thousands."""


@dataclass(frozen=True)
class Scaled:
    """A table divided by 2^power, which is exact. It hands out pieces, so no second table is stored."""

    table: Table
    power: int
    rounding: Rounding
    """The rounding that a verdict must allow for."""
    blur: float
    """What the program that computed the distances can have done to any scaled square."""

    @classmethod
    def of(cls, table: Table) -> "Scaled":
        """Numbers that look exact are taken at their word."""
        power = exponent(np.array(table.largest))
        if table.rounding.looks_exact:
            return cls(table, power, Rounding(), 0.0)
        # The largest scaled square is below 4.
        blur = 4 * cancellation(table.rounding.epsilon) + math.ldexp(table.inherited.square, -2 * power)
        return cls(table, power, table.rounding, blur)

    def as_measured(self) -> "Scaled":
        """Large whole numbers, such as kilometres, as rounded measurements and not counts. Other tables as they are."""
        rounding = self.table.rounding
        measured = rounding.whole and rounding.looks_exact and self.table.largest >= _MEASURED_FROM
        return replace(self, rounding=rounding) if measured else self

    @cached_property
    def lengths(self) -> Lengths:
        """The table as the suite's judge takes it."""
        return Lengths(self.table.values, self.power)

    def __len__(self) -> int:
        return len(self.table.values)

    def __getitem__(self, index: Any) -> Doubles:
        return self.down(self.table.values[index])

    def down(self, lengths: Doubles) -> Doubles:
        """Lengths in the table's units, scaled."""
        return halved(lengths, self.power)

    def up(self, lengths: Any) -> Doubles:
        """Scaled lengths in the table's units."""
        return halved(lengths, -self.power)

    def slack(self, entries: Doubles) -> Doubles:
        """How far from the truth each of these scaled entries can be."""
        slack = self.down(self.rounding.bound(self.up(entries)) + self.table.asymmetry + self.table.inherited.distance)
        return slack + self.blur / (entries + self.blur**0.5) if self.blur else slack

    def noise(self, size: float) -> tuple[float, float]:
        """How far arithmetic can move a scaled eigenvalue, and how far it can together with the table's rounding.

        ``size`` is the Frobenius norm of the scaled squares.
        """
        n = len(self)
        maxima, means, shares = np.empty(n), np.empty(n), np.full(n, 1 / n)
        for rows in row_blocks(n):
            maxima[rows], means[rows] = self.table.values[rows].max(axis=1), self.table.values[rows] @ shares
        return self._noise(size, self.slack(self.down(maxima)), self.down(means))

    def most_noise(self, size: float) -> float:
        """A bound on both parts of `noise` that does not read the table."""
        largest = self.down(np.array([self.table.largest]))
        # The slack from the blur is greatest at a distance of 0, and the rest of it at the largest.
        return self._noise(size, self.slack(largest) + self.blur**0.5, largest)[1]

    def _noise(self, size: float, slack: Doubles, means: Doubles) -> tuple[float, float]:
        """Weyl's inequality, with the largest row sum of the change in E/2 as a bound on its norm."""
        n = len(self)
        moved = n * float((slack * (means + slack / 2)).max()) + n * self.blur
        arithmetic = 2 * math.sqrt(n) * size * EPS
        return arithmetic, moved + arithmetic

    @property
    def unit(self) -> float:
        """Eigenvalues are reported in squares of this length: 1, unless they would not fit a double."""
        if abs(self.power) <= _SQUARE_FITS:
            return 1.0
        return float(f"1e{max(round((self.power - 1) * math.log10(2)), sys.float_info.min_10_exp)}")

    @property
    def square(self) -> float:
        """What a scaled square must be multiplied by to be reported."""
        return float((Fraction(2) ** self.power / Fraction(self.unit)) ** 2)

    def names(self, objects: Any) -> tuple[str, ...]:
        """The labels of these objects, or else their positions from 1."""
        labels = self.table.labels
        return tuple(labels[i] if labels else str(i + 1) for i in objects)
