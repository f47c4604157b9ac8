"""The right map of a table: its Gram matrix and proven eigenvalues, computed only as far as a verdict needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

import mdsref
from mdscheck.operations.arrays import listed
from mdscheck.report import Freedom
from mdscheck.support import cache
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure

REFINE_UP_TO = 400
"""The largest n at which an undecided check is tried again in high precision."""

CHEAP_UP_TO = 1100
"""Up to this n, all the eigenvalues cost little more than the leading ones."""

_REMEMBER_UP_TO = 64
"""Small tables are kept in memory, since a sweep over k or scale asks about the same one many times."""
_STORE_FROM = 150
"""From this n on, reading the cache is quicker than computing."""
_STORE_REFINED_FROM = 21
"""The same for the high-precision spectrum."""
_REFINED_DIGITS = 25
"""Well past what a double holds, so that only the rounding to doubles is left in doubt."""


class Gram:
    """The Gram matrix B of the table divided by 2^shift. ``size`` is ‖E‖_F, and ``error`` bounds that of B.

    ``noise`` bounds the relative error of squared distances that were computed and not given. With ``weights``
    that sum to 1, the centring is weighted, and W^½BW^½ and W^½EW^½ take the places of B and E.
    """

    def __init__(self, D: Doubles, shift: int, noise: float = 0.0, weights: Doubles | None = None) -> None:
        self._table, self._shift, self._noise, self._weights = D, shift, noise, weights
        self.n = len(D)
        E = np.ldexp(D, -shift)
        E *= E
        if weights is None:
            self.size = bounds.norm(E)
            self.error = (bounds.GRAM_ERROR + noise / 2) * self.size
            self.B = bounds.centre(E)
        else:
            self.size = math.sqrt(np.einsum("ij,ij,j->i", E, E, weights) @ weights)
            # Each weighted mean is a sum of n positive terms, and three such means go into an entry.
            self.error = (2 * bounds.GRAM_ERROR + self.n * bounds.EPS + noise / 2) * self.size
            self.B = _centre_with(E, weights)
        self._found: dict[tuple[int, bool], Enclosure] = {}

    @cached_property
    def roots(self) -> Doubles:
        """The column of √wᵢ, which takes a map to the one that B belongs to. Without weights it holds ones."""
        return np.ones((self.n, 1)) if self._weights is None else np.sqrt(self._weights)[:, None]

    def unit(self, eps: float) -> float:
        """u = √n · ε · ‖E‖_F."""
        return math.sqrt(self.n) * eps * self.size

    def enclosure(self, k: int, *, complete: bool, guess: Doubles | None = None) -> Enclosure:
        """At least k eigenvectors, and either all eigenvalues or at least the leading k."""
        k = self.n if self.n < _STORE_FROM else min(k, self.n)
        complete = complete or self.n < _STORE_FROM
        if found := self._found.get((k, True)) or self._found.get((k, complete)):
            return found

        def compute() -> Enclosure:
            return bounds.enclose(self.B, None if complete else k, self.error, guess)

        found = compute() if self.n < _STORE_FROM else self._stored(f"{complete} {self.error}", k, self.B, compute)
        return self._found.setdefault((k, complete), found)

    @cached_property
    def refined(self) -> Enclosure:
        """The spectrum from the high-precision reference, rounded to doubles."""
        D = np.ldexp(self._table, -self._shift)

        def compute() -> Enclosure:
            if self._weights is None:
                exact = mdsref.spectrum(D, _REFINED_DIGITS)
            else:
                exact = mdsref.weighted(D, 1, self._weights, _REFINED_DIGITS).spectrum
            values = np.array(exact.values, dtype=float)
            radius = bounds.EPS * abs(values).max() + self._noise / 2 * self.size
            vectors = np.array(exact.vectors.tolist(), dtype=float)
            return Enclosure(values, vectors, radius, -math.inf, values[-1] - radius)

        if self.n < _STORE_REFINED_FROM or self._weights is not None:
            return compute()
        return self._stored(f"refined {self._noise}", self.n, D, compute)

    def _stored(self, kind: str, k: int, content: Doubles, compute: Callable[[], Enclosure]) -> Enclosure:
        name = cache.key(f"enclosure {bounds.VERSION} {kind} {k}", content)
        flat = cache.fetch(name)
        if flat is None:
            found = compute()
            parts = [found.radius, found.ceiling, found.floor], found.vectors[:, :k].ravel(), found.values
            flat = np.concatenate(parts)
            cache.store(name, flat)
        end = 3 + self.n * k
        return Enclosure(flat[end:], flat[3:end].reshape(self.n, k), *flat[:3].tolist())


def _centre_with(E: Doubles, weights: Doubles) -> Doubles:
    """Overwrite the squared distances E with W^½BW^½, and return that same array."""
    means, roots = E @ weights, np.sqrt(weights)
    half = means - means @ weights / 2
    for rows in bounds.row_blocks(len(E)):
        E[rows] = 0.5 * ((half[rows, None] + half) - E[rows]) * (roots[rows, None] * roots)
    return E


@dataclass(frozen=True)
class MapTruth:
    """The classical map of ``table`` with k axes. Lengths are scaled: divided by 2^shift, to lie near 1."""

    table: Doubles
    k: int
    shift: int
    gram: Gram

    @classmethod
    def of(cls, table: Doubles, k: int, noise: float = 0.0) -> "MapTruth":
        """The truth for a table in its own units. ``noise`` is that of `Gram`."""
        shift = bounds.exponent(table)
        if len(table) > _REMEMBER_UP_TO:
            return cls(table, k, shift, Gram(table, shift, noise))
        return cls(table, k, shift, _remembered(np.ldexp(table, -shift).tobytes(), len(table), noise))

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
        return find_tie(np.append(known.values, known.ceiling), self.k, gap=gap, floor=floor)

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
    return Gram(np.frombuffer(data).reshape(n, n), 0, noise)
