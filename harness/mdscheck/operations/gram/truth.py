"""The right map of a table, computed only as far as a verdict needs."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mdscheck.operations.arrays import listed
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import CHEAP_UP_TO, Gram
from mdscheck.report import Freedom
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure

REFINE_UP_TO = 400
"""The largest n at which an undecided check is tried again in high precision."""

_REMEMBER_UP_TO = 64
"""Small tables are kept in memory, since a sweep over k or scale asks about the same one many times."""


@dataclass(frozen=True)
class MapTruth:
    """The classical map of ``lengths`` with k axes. They are scaled: divided by 2^shift, to lie near 1."""

    lengths: Lengths
    k: int
    shift: int
    gram: Gram

    @classmethod
    def of(cls, table: Doubles, k: int, noise: float = 0.0) -> "MapTruth":
        """The truth for a table in its own units. ``noise`` is that of `Gram`."""
        lengths = Lengths(table, bounds.exponent(table))
        if len(table) > _REMEMBER_UP_TO:
            return cls(lengths, k, lengths.shift, Gram(lengths, noise))
        return cls(lengths, k, lengths.shift, _remembered(lengths.tile().tobytes(), len(table), noise))

    @property
    def table(self) -> Doubles:
        """The whole table that the map is of, in its own units. A changed one is made anew."""
        return np.ldexp(self.lengths.tile(), self.shift) if self.lengths.change else self.lengths.given

    def leading(self, guess: Doubles | None = None) -> Enclosure:
        """At least the first k eigenpairs. ``guess`` is a map that may be close to them, which saves time."""
        return self.gram.enclosure(self.k, complete=False, guess=guess)

    def complete(self) -> Enclosure:
        """All the eigenvalues, and at least k vectors."""
        return self.gram.enclosure(self.k, complete=True)

    def spectrum(self) -> Enclosure:
        """All the eigenvalues if that is cheap, and otherwise the leading ones."""
        return self.complete() if self.gram.n <= CHEAP_UP_TO else self.leading()

    def coordinates(self) -> Doubles:
        """The right map, scaled."""
        known, k = self.leading(), min(self.k, self.gram.n)
        return np.asarray(known.vectors[:, :k] * np.sqrt(np.maximum(known.values[:k], 0)) / self.gram.roots)

    def tie(self, *, gap: float, floor: float) -> Freedom:
        """See `find_tie`. Both bounds are scaled."""
        known = self.leading()
        following = known.ceiling if known.following is None else known.following
        return find_tie(np.append(known.values, following), self.k, gap=gap, floor=floor)

    def in_units(self, eigenvalues: Doubles) -> Doubles:
        """Scaled eigenvalues in the table's own units."""
        return np.ldexp(eigenvalues, 2 * self.shift)

    def listed(self, eigenvalues: Doubles) -> str:
        """The first few of these scaled eigenvalues as text, in the table's own units."""
        return listed(eigenvalues, 2 * self.shift)


def find_tie(values: Doubles, k: int, *, gap: float, floor: float) -> Freedom:
    """How ties among descending eigenvalues free a map of k axes.

    Two eigenvalues tie if they are at most ``gap`` apart. Those up to ``floor`` give no axis, and so no tie.
    """
    values = values[: k + 1]
    tied = (values[:-1] - values[1:] <= gap) & (values[:-1] > floor)
    if len(tied) == k and tied[-1]:
        return Freedom.TIE_AT_CUT
    return Freedom.TIE_WITHIN if tied.any() else Freedom.NONE


@lru_cache(maxsize=128)
def _remembered(data: bytes, n: int, noise: float) -> Gram:
    return Gram(Lengths(np.frombuffer(data).reshape(n, n), 0), noise)
