"""Products with the Gram matrix of a table, straight from the table: no second n × n matrix is made."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mdsref.bounds import EPS, Doubles, norm
from mdsref.krylov import Measures, Operator

Tile = Callable[[slice, slice], Doubles]
"""Gives a new array with these rows and columns of a symmetric matrix."""

_SIDE = 256
"""A tile fits the processor's cache. Its short sums also keep the bound on their rounding small."""

_SHORT_SUM = 16
"""Centring adds so many terms at a time, and then those sums exactly."""

_OTHER_ROUNDINGS = 40 + 2 * _SHORT_SUM
"""Squaring, weighting and centring twice err by no more than so many terms of a sum do."""


def tiles(n: int, side: int = _SIDE) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of square tiles that cover the diagonal of an n × n matrix, and all above it."""
    for top in range(0, n, side):
        for left in range(top, n, side):
            yield slice(top, top + side), slice(left, left + side)


def tiled_product(tile: Tile, X: Doubles) -> Doubles:
    """A symmetric matrix times X. Each tile is made once, and serves for its mirror image too."""
    X, out = np.ascontiguousarray(X), np.zeros(X.shape)
    for rows, columns in tiles(len(X)):
        A = tile(rows, columns)
        out[rows] += A @ X[columns]
        if rows != columns:
            out[columns] += A.T @ X[rows]
    return out


@dataclass(frozen=True)
class _Sums:
    """Of A = W^½EW^½: ``size`` is ‖A‖_F, ``means`` is Ar, and ``mean`` is rᵀAr."""

    size: float
    means: Doubles
    mean: float


class ImplicitGram:
    """B = −½P(W^½EW^½)P, where E holds the squares of the ``lengths``, and P takes away the unit vector r.

    With ``weights`` w that sum to 1, r is √w. Without them it is constant, and W is I.
    """

    def __init__(self, lengths: Tile, n: int, weights: Doubles | None = None) -> None:
        self._lengths, self._roots = lengths, None if weights is None else np.sqrt(weights)
        self.centre = np.full(n, 1 / math.sqrt(n)) if self._roots is None else self._roots
        """r, whose eigenvalue is 0."""
        self._found: _Sums | None = None

    @property
    def operator(self) -> Operator:
        """B, for a search."""
        return Operator(len(self.centre), self._times, self._column, self._measures)

    @property
    def size(self) -> float:
        """‖W^½EW^½‖_F."""
        return self._sums().size

    def _sums(self) -> _Sums:
        return self._found or self._first_pass(np.empty((len(self.centre), 0)))[1]

    def _first_pass(self, X: Doubles) -> tuple[Doubles, _Sums]:
        """W^½EW^½X. The sums are taken on the way, which spares them a pass of their own."""
        squares = []

        def measured(rows: slice, columns: slice) -> Doubles:
            E = self._squares(rows, columns)
            squares.append(norm(E) ** 2 * (1 if rows == columns else 2))
            return E

        product = tiled_product(measured, np.column_stack([X, self.centre]))
        means = product[:, -1].copy()
        self._found = _Sums(math.sqrt(math.fsum(squares)), means, math.fsum((means * self.centre).tolist()))
        return product[:, :-1], self._found

    def _measures(self) -> Measures:
        n, sums = len(self.centre), self._sums()
        squares = (sums.size**2 - 2 * norm(sums.means) ** 2 + sums.mean**2) / 4
        squares += (_SIDE**2 + n) * EPS * sums.size**2
        error = (_SIDE + n / _SIDE + _OTHER_ROUNDINGS) * EPS * sums.size / 4
        return Measures(math.sqrt(squares), sums.mean / 2, error)

    def _squares(self, rows: slice, columns: slice) -> Doubles:
        E = self._lengths(rows, columns)
        E *= E
        if self._roots is not None:
            E *= self._roots[rows, None] * self._roots[columns]
        return E

    def _along_centre(self, X: Doubles) -> Doubles:
        sums = np.add.reduceat(X * self.centre[:, None], range(0, len(X), _SHORT_SUM))
        return np.outer(self.centre, [math.fsum(column) for column in sums.T.tolist()])

    def _times(self, X: Doubles) -> Doubles:
        X = X - self._along_centre(X)
        EX = tiled_product(self._squares, X) if self._found else self._first_pass(X)[0]
        return np.asarray((self._along_centre(EX) - EX) / 2)

    def _column(self, j: int) -> Doubles:
        """Column j of −2B, but for a multiple of one vector, which would take a pass to find."""
        column = self._squares(slice(j, j + 1), slice(None)).ravel()
        return np.asarray(column - (column @ self.centre) * self.centre)

    def tile(self, rows: slice, columns: slice) -> Doubles:
        """These rows and columns of B."""
        r, E, sums = self.centre, self._squares(rows, columns), self._sums()
        half = [sums.means[part] - sums.mean / 2 * r[part] for part in (rows, columns)]
        E -= np.column_stack([half[0], r[rows]]) @ np.vstack([r[columns], half[1]])
        E *= -0.5
        return E

    def upside_down(self, level: float) -> Operator:
        """−(B + level · rrᵀ). Its leading eigenvalues are minus B's lowest, with r's moved from 0 to ``level``."""
        B = self._measures()

        def times(X: Doubles) -> Doubles:
            return -(self._times(X) + level * self._along_centre(X))

        error = B.error + _OTHER_ROUNDINGS * EPS * (self.size + abs(level))
        measures = Measures(math.hypot(B.size, level) + error, -(B.trace + level), error)
        return Operator(len(self.centre), times, self._column, lambda: measures)
