"""Products with the Gram matrix of a table, straight from the table: no second n × n matrix is made."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from mdsref.bounds import EPS, Doubles, norm
from mdsref.krylov import Operator

Tile = Callable[[slice, slice], Doubles]
"""Gives a new array with these rows and columns of a symmetric matrix."""

_SIDE = 256
"""A tile fits the processor's cache. Its short sums also keep the bound on their rounding small."""

_SHORT_SUM = 16
"""Centring adds so many terms at a time, and then those sums exactly."""

_OTHER_ROUNDINGS = 40 + 2 * _SHORT_SUM
"""Squaring, weighting and centring twice err by no more than so many terms of a sum do."""


def tiles(n: int) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of square tiles that cover the diagonal of an n × n matrix, and all above it."""
    for top in range(0, n, _SIDE):
        for left in range(top, n, _SIDE):
            yield slice(top, top + _SIDE), slice(left, left + _SIDE)


def tiled_product(tile: Tile, X: Doubles) -> Doubles:
    """A symmetric matrix times X. Each tile is made once, and serves for its mirror image too."""
    X, out = np.ascontiguousarray(X), np.zeros(X.shape)
    for rows, columns in tiles(len(X)):
        A = tile(rows, columns)
        out[rows] += A @ X[columns]
        if rows != columns:
            out[columns] += A.T @ X[rows]
    return out


class ImplicitGram:
    """B = −½P(W^½EW^½)P, where E holds the squares of the ``lengths``, and P takes away the unit vector r.

    With ``weights`` w that sum to 1, r is √w. Without them it is constant, and W is I. ``size`` is ‖W^½EW^½‖_F.
    """

    def __init__(self, lengths: Tile, n: int, weights: Doubles | None = None) -> None:
        self._lengths, self._roots = lengths, None if weights is None else np.sqrt(weights)
        self.centre = np.full(n, 1 / math.sqrt(n)) if self._roots is None else self._roots
        """r, whose eigenvalue is 0."""
        sums = []

        def measured(rows: slice, columns: slice) -> Doubles:
            E = self._squares(rows, columns)
            sums.append(norm(E) ** 2 * (1 if rows == columns else 2))
            return E

        self._means = tiled_product(measured, self.centre)
        self._mean = math.fsum((self._means * self.centre).tolist())
        self.size = math.sqrt(math.fsum(sums))
        squares = (self.size**2 - 2 * norm(self._means) ** 2 + self._mean**2) / 4
        squares += (_SIDE**2 + n) * EPS * self.size**2
        error = (_SIDE + n / _SIDE + _OTHER_ROUNDINGS) * EPS * self.size / 4
        self.operator = Operator(n, self._times, self._column, math.sqrt(squares), self._mean / 2, error)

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
        EX = tiled_product(self._squares, X - self._along_centre(X))
        return np.asarray((self._along_centre(EX) - EX) / 2)

    def _column(self, j: int) -> Doubles:
        return self.tile(slice(j, j + 1), slice(None)).ravel()

    def tile(self, rows: slice, columns: slice) -> Doubles:
        """These rows and columns of B."""
        r, E = self.centre, self._squares(rows, columns)
        half = [self._means[part] - self._mean / 2 * r[part] for part in (rows, columns)]
        E -= np.column_stack([half[0], r[rows]]) @ np.vstack([r[columns], half[1]])
        E *= -0.5
        return E

    def upside_down(self, level: float) -> Operator:
        """−(B + level · rrᵀ). Its leading eigenvalues are minus B's lowest, with r's moved from 0 to ``level``."""
        B = self.operator

        def times(X: Doubles) -> Doubles:
            return -(self._times(X) + level * self._along_centre(X))

        error = B.error + _OTHER_ROUNDINGS * EPS * (self.size + abs(level))
        return Operator(B.n, times, self._column, math.hypot(B.size, level) + error, -(B.trace + level), error)
