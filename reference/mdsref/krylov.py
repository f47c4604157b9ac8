"""Proven leading eigenvalues of a matrix that is known only by its products, in a few passes over it.

A block Krylov basis takes up the large eigenvalues of both signs. The Frobenius norm and the trace then bound all
that it has missed. docs/proof.md gives the argument.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdsref.bounds import CEILING_GAP, EPS, SAFETY, Doubles, Enclosure, enclose, norm, skew

_SPARE_COLUMNS = 12
"""A block has at least so many more columns than are wanted. A pass waits on memory, so these cost little."""

_LANES = 8
"""Products are quickest if the width is a multiple of the doubles that a processor takes at once."""

_SKETCHED = 192
"""So many columns cost a fifth of a pass, and show the large eigenvalues about as well as two passes do."""

_ROWS_PER_COLUMN = 8
"""A basis of n/8 columns has cost about as much as the Cholesky test, which needs no gap in the spectrum."""

_MOST_COLUMNS = 4096
"""Past this, the small eigenproblems cost more than the passes."""

_FIRST_STEPS, _MOST_STEPS = 3, 40
"""The first steps show how fast the bound falls. Eigenvalues that stand out converge in far fewer than the most."""

_WIDER, _AMPLE = 4, 1.5
"""A block is at most so many times as wide as the last, and else has so many times the columns that seem needed."""

_MOST_ROUNDS = 5
"""Two or three make a block orthonormal. The proof measures how well they did."""

_CEILING_SHARE = 1 / 8
"""A ceiling lies this share of the way from the last eigenvalue that is kept to the bound on the others."""

_DOUBT, _SQUARED_DOUBT = 5, 8
"""The constants of η and of what it can do to a square, in docs/proof.md."""

_MOST_DOUBT = 1e-3
"""Those constants hold while η is at most this share of the norm."""


@dataclass(frozen=True)
class Measures:
    """``size`` bounds a matrix's Frobenius norm. ``error`` bounds that of ``trace``, and of a unit vector's image."""

    size: float
    trace: float
    error: float


@dataclass(frozen=True)
class Operator:
    """A symmetric matrix B of order n. ``times`` multiplies columns by B.

    ``column`` gives about one column of B, as a start that is worth a pass. ``measures`` is not called before the
    first product, so that one pass can serve for both.
    """

    n: int
    times: Callable[[Doubles], Doubles]
    column: Callable[[int], Doubles]
    measures: Callable[[], Measures]


def orthonormal(block: Doubles, basis: Doubles) -> Doubles:
    """Orthonormal columns at right angles to the orthonormal ``basis``, which together with it span ``block``."""
    block = block - basis @ (basis.T @ block)
    # What is left of a converged column is rounding noise, which only further rounds put at right angles.
    for _ in range(_MOST_ROUNDS):
        block = np.linalg.qr(block)[0]
        overlap = basis.T @ block
        block -= basis @ overlap
        if norm(overlap) ** 2 <= EPS:
            break
    return block


class Search:
    """A growing orthonormal basis A, with W = BA and T = AᵀW. ``values`` are T's eigenvalues in descending order.

    ``count`` eigenpairs are wanted. ``guess`` holds columns that may span them. It saves time, and is never trusted.
    """

    def __init__(self, operator: Operator, count: int, guess: Doubles) -> None:
        self.operator, self.count = operator, count
        self.steps, self.values = 0, np.empty(0)
        n, self._width = operator.n, _block_width(count)
        self._guess = guess[:, : self._width] if 0 < norm(guess) < math.inf else guess[:, :0]
        self._unsampled = iter(np.random.default_rng(0).permutation(n).tolist())
        # Columns that are never written take no memory.
        most = min(n // _ROWS_PER_COLUMN, _MOST_COLUMNS)
        self._basis, self._images = np.empty((n, most), order="F"), np.empty((n, most), order="F")
        self._overlaps = self._projected = self._squared = self._rotation = np.empty((0, 0))

    @cached_property
    def _measures(self) -> Measures:
        return self.operator.measures()

    def turn_to(self, count: int) -> bool:
        """Go on towards another number of eigenpairs. False if a new search would serve better."""
        width = _block_width(count)
        if not width <= len(self.values) <= self._basis.shape[1] - width:
            return False
        self.count, self._width, self.steps = count, width, 1
        return True

    @property
    def columns_left(self) -> int:
        """How many more columns are worth their cost; 0 if not a whole block is."""
        left = self._basis.shape[1] - len(self.values)
        return left if left >= self._width and self.steps < _MOST_STEPS else 0

    def _filled(self, block: Doubles, width: int) -> Doubles:
        """The block with so many columns. Any that it lacks are columns of B, taken at random."""
        more = [self.operator.column(next(self._unsampled)) for _ in range(width - block.shape[1])]
        return np.column_stack([block[:, :width], *more])

    def _start(self) -> Doubles:
        """The guess, and beside it the directions that hold the most of some columns of B.

        It is wider than later blocks, since one pass often suffices for a right map.
        """
        guess, width = np.linalg.qr(self._guess)[0], min(self._width + _LANES, self.columns_left)
        sample = np.empty((max(_SKETCHED, width), self.operator.n))
        for row in sample:
            row[:] = self.operator.column(next(self._unsampled))
        known = sample @ guess
        directions = np.linalg.eigh(sample @ sample.T - known @ known.T)[1][:, ::-1][:, : width - guess.shape[1]]
        return np.hstack([guess, sample.T @ directions])

    def _add(self, block: Doubles) -> None:
        """Add a block to the basis, with one pass over the matrix."""
        start, end = len(self.values), len(self.values) + block.shape[1]
        block = orthonormal(block, self._basis[:, :start])
        image = self.operator.times(block)
        A, W = self._basis[:, :end], self._images[:, :end]
        A[:, start:], W[:, start:] = block, image
        self._overlaps = _bordered(self._overlaps, A.T @ block)
        self._projected = _bordered(self._projected, A.T @ image)
        self._squared = _bordered(self._squared, W.T @ image)
        values, rotation = np.linalg.eigh(self._projected)
        self.values, self._rotation = values[::-1], rotation[:, ::-1]
        self.steps += 1

    def improve(self, *, lowest: bool = False) -> None:
        """Take one step towards the leading eigenpairs, or the ``lowest``. There must be `columns_left`."""
        which = slice(-self._width, None) if lowest else slice(self._width)
        self._add(self.pairs(which)[1] if self.steps else self._start())

    def pairs(self, which: slice) -> tuple[Doubles, Doubles]:
        """The vectors V that belong to these `values`, and their residuals BV − VΘ."""
        p, U = len(self.values), np.ascontiguousarray(self._rotation[:, which])
        V = self._basis[:, :p] @ U
        return V, self._images[:, :p] @ U - V * self.values[which]

    def is_rounding(self, residuals: Doubles) -> bool:
        """Whether these residuals are within the rounding of the products that they come from."""
        return norm(residuals) <= self._measures.error * math.sqrt(len(self.values))

    def first_block(self) -> tuple[Doubles, Doubles]:
        """Orthonormal columns that span the guess, and their products with B."""
        return self._basis[:, : self._width].copy(), self._images[:, : self._width].copy()

    def leading(self) -> Enclosure | None:
        """At least ``count`` leading eigenpairs, with proof that none is missed. None if the spectrum is too flat.

        Narrow blocks make the pairs converge. Wide ones then take up as much of the rest as the proof needs.
        """
        if self.steps and (found := self._attempt()[0]):
            return found
        wide, width, before = 0, 0, math.inf
        while self.columns_left:
            start = len(self.values)
            if wide:
                # Past the few large eigenvalues, new columns take up more than the images of old ones do.
                images = self._images[:, start - width : start][:, : self._width + _LANES]
                self._add(self._filled(images, min(wide, self.columns_left)))
            else:
                self.improve()
            found, converged = self._attempt()
            if found or not self._measures.size:
                return found
            kept, width = self._kept(), len(self.values) - start
            level, spread = self._remainder()
            # Each column takes up less than those before it, so at least this many more are needed.
            excess = spread**2 - max(float(self.values[kept - 1]) - level, 0) ** 2
            needed = excess * width / max(before - spread**2, EPS * spread**2)
            if self.steps >= _FIRST_STEPS and needed > self.columns_left:
                break
            wide = (
                int(min(max(_AMPLE * needed, self._width + _LANES), _WIDER * width)) if converged and excess > 0 else 0
            )
            before = spread**2
        return None

    def _attempt(self) -> tuple[Enclosure | None, bool]:
        """The proof from the basis as it stands, if it closes; and whether the wanted pairs have converged."""
        V, residuals = self.pairs(slice(self._kept()))
        if not self.is_rounding(residuals):
            return None, False
        return self._proven(V, norm(residuals), sum(self._remainder())), True

    def _kept(self) -> int:
        """How many values to keep, so that no tie is split."""
        values = self.values[self.count - 1 :]
        return self.count + int(np.argmax(values[:-1] - values[1:] > CEILING_GAP * abs(values[:-1])))

    def _doubt(self) -> float:
        """η, which bounds the error of T in the Frobenius norm."""
        n, p = self.operator.n, len(self.values)
        tilt = norm(self._overlaps - np.eye(p)) + n * p * EPS
        return _DOUBT * (self._measures.error * math.sqrt(p) + tilt * self._measures.size)

    def _squared_doubt(self) -> float:
        return _SQUARED_DOUBT * self._measures.size * self._doubt()

    def _remainder(self) -> tuple[float, float]:
        """A level c, and a bound on how far from c any eigenvalue is of the part of B at right angles to the basis."""
        rest = self.operator.n - len(self.values)
        level = (self._measures.trace - float(np.trace(self._projected))) / rest
        squares = self._measures.size**2 - 2 * float(np.trace(self._squared)) + norm(self._projected) ** 2
        return level, SAFETY * math.sqrt(max(squares - rest * level**2, 0) + self._squared_doubt())

    def _coupling(self) -> Doubles:
        """RᵀR, for the residual R = W − AT."""
        return self._squared - self._projected.T @ self._projected

    def floor(self) -> float:
        """A proven lower bound on every eigenvalue."""
        level, spread = self._remainder()
        coupling = math.sqrt(max(float(np.trace(self._coupling())), 0) + self._squared_doubt())
        lowest = enclose(self._projected, error=self._doubt()).floor
        return max(min(lowest, level - spread) - SAFETY * coupling, -self._measures.size)

    def _proven(self, V: Doubles, residual: float, remainder: float) -> Enclosure | None:
        """The enclosure of the leading pairs with these vectors, given the highest that the remainder can reach."""
        p, kept = len(self.values), V.shape[1]
        values, following = self.values[:kept].copy(), float(self.values[kept])
        rounding = (self._measures.error + 3 * (p + 1) * EPS * self._measures.size) * math.sqrt(p)
        if self._doubt() > _MOST_DOUBT * self._measures.size:
            return None
        radius = SAFETY * (residual + rounding) / math.sqrt(1 - skew(V))
        ceiling = float(values[-1] - _CEILING_SHARE * (values[-1] - max(remainder, following)))
        room = ceiling - remainder
        if room <= 0 or ceiling >= values[-1] - 2 * radius:
            return None
        # B has no more eigenvalues above the ceiling than this Schur complement has.
        schur = self._projected + self._coupling() / room
        small = enclose((schur + schur.T) / 2, error=self._doubt() + self._squared_doubt() / room)
        if small.values[kept] + small.radius >= ceiling:
            return None
        return Enclosure(values, V, radius, ceiling, self.floor(), following)


def _block_width(count: int) -> int:
    return math.ceil((count + _SPARE_COLUMNS) / _LANES) * _LANES


def _bordered(M: Doubles, columns: Doubles) -> Doubles:
    """The symmetric matrix that has M in its corner, and these last columns."""
    upper = np.zeros((len(columns), len(columns)))
    upper[: len(M), : len(M)], upper[:, len(M) :] = M, columns
    return np.triu(upper) + np.triu(upper, 1).T
