"""The spectrum of an exact symmetric matrix, with a proven radius, and what follows from it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np

from mdsref import proof
from mdsref.inputs import positive_integer, read_symmetric
from mdsref.limbs import MAX_ORDER, WIDTH, Fixed, unit
from mdsref.numbers import context
from mdsref.outputs import Matrix, Number, dyadic, plain, plain_matrix
from mdsref.rational import Rational
from mdsref.refinement import NEGLIGIBLE, diagonalise

_ATTEMPTS = 4
"""Each attempt adds a limb. The first should suffice, so repeated failure means a fault, and ends in an error."""

_SPARE_BITS = 10
"""Room for the constant factors that the estimate of the radius in `decompose` leaves out."""


class Strain(NamedTuple):
    """The least ‖B − YYᵀ‖²_F in k dimensions: the sum of the squares of the eigenvalues not kept."""

    discarded: Number
    """The part from positive eigenvalues: too few dimensions."""
    negative: Number
    """The part from negative eigenvalues: not Euclidean."""
    total: Number


@dataclass(frozen=True)
class Spectrum:
    """The eigendecomposition B = QΛQᵀ. The methods count an eigenvalue within the radius of zero as zero."""

    values: tuple[Number, ...]
    """The eigenvalues in descending order."""
    vectors: Matrix
    """Q, an eigenvector in each column, with ‖QᵀQ − I‖₂ ≤ 10^−digits and ‖BQ − QΛ‖₂ ≤ radius."""
    radius: Number
    """A proven bound on each eigenvalue's error, at most 10^−digits of the largest eigenvalue's size."""
    digits: int = 50

    def embedding(self, k: int) -> Matrix:
        """Y = Q_k max(Λ_k, 0)^½, with n rows and k columns."""
        k = positive_integer(k, "k")
        ctx = context(self.digits)
        roots = [ctx.sqrt(value) for value in self._positive()[:k]]
        padding = [ctx.zero] * (k - len(roots))
        return plain_matrix(
            [ctx.fmul(root, self.vectors[i, j]) for j, root in enumerate(roots)] + padding
            for i in range(len(self.values))
        )

    def strain(self, k: int) -> Strain:
        """The strain of the best map with k axes: Σ_{i>k} max(λᵢ, 0)², Σ min(λᵢ, 0)² and their sum."""
        ctx = context(self.digits)
        discarded = ctx.fsum(self._positive()[positive_integer(k, "k") :], squared=True)
        negative = ctx.fsum(self._negative(), squared=True)
        return Strain(plain(discarded), plain(negative), plain(discarded + negative))

    def mardia(self, k: int) -> Number | None:
        """The share that k axes explain, Σ_{i≤k} max(λᵢ, 0) / Σ |λᵢ|, or None when B = 0."""
        ctx = context(self.digits)
        kept = ctx.fsum(self._positive()[: positive_integer(k, "k")])
        total = ctx.fsum(self._positive() + self._negative(), absolute=True)
        return plain(kept / total) if total else None

    def _positive(self) -> list[Number]:
        return [value for value in self.values if value > self.radius]

    def _negative(self) -> list[Number]:
        floor = context(self.digits).fneg(self.radius, exact=True)
        return [value for value in self.values if value < floor]


def symmetric_spectrum(B: Any, digits: int = 50) -> Spectrum:
    """All eigenvalues and eigenvectors of the symmetric matrix B, with a radius proven to ``digits`` digits."""
    return decompose(read_symmetric(B, "B"), digits)


def decompose(B: Rational, digits: int) -> Spectrum:
    """The spectrum of the exact symmetric B to ``digits`` digits. Raises ``ArithmeticError`` if it is not proven."""
    digits = positive_integer(digits, "digits")
    n = len(B)
    if n > MAX_ORDER:
        raise ValueError(f"the matrix may have at most {MAX_ORDER} rows, but has {n}")
    norm_squared = B.squared().numerators.sum()
    if norm_squared == 0:
        return Spectrum((mpmath.mp.zero,) * n, mpmath.eye(n), mpmath.mp.zero, digits)

    # ⅛ < ‖B‖_F / 2^exponent ≤ ½. The radius is some n units, and the largest eigenvalue at least ‖B‖_F / √n.
    exponent = math.isqrt(norm_squared).bit_length() - B.denominator.bit_length() + 2
    needed = math.ceil((digits * math.log2(10) + 1.5 * math.log2(n) + _SPARE_BITS) / WIDTH)
    for places in range(needed, needed + _ATTEMPTS):
        if spectrum := _attempt(B, exponent, places, digits):
            return spectrum
    raise ArithmeticError(f"could not prove {digits} digits of the spectrum of this {n} x {n} matrix")


def _attempt(B: Rational, exponent: int, places: int, digits: int) -> Spectrum | None:
    """Solve B / 2^exponent to ``places`` places, and return the result if it is proven to ``digits``."""
    n = len(B)
    shift = WIDTH * places - exponent
    A = Fixed.from_integers((B.numerators << max(shift, 0)) // (B.denominator << max(-shift, 0)), places)
    row, X = diagonalise(A, places)
    row = row.rounded(places).masked(row.exceeds(NEGLIGIBLE, places))  # gives most zero eigenvalues as 0
    X = _oriented(X.rounded(places))

    tolerance = Fraction(1, 10**digits)
    orthogonality = proof.orthogonality_bound(X, places)
    if orthogonality > tolerance:
        return None
    # In units of the last place. Each entry of A was rounded by less than 1, which adds at most n‖X‖₂.
    residual = proof.residual_bound(A, row, X, places) / unit(places) + n * (1 + orthogonality)
    radius = math.ceil(proof.eigenvalue_radius(residual, orthogonality))
    values = row.integers(places)[0]
    if radius > tolerance * (max(abs(values)) - radius):
        return None

    order = np.argsort(-values, kind="stable")
    vectors = [dyadic(entries, -WIDTH * places) for entries in X[:, order].integers(places).tolist()]
    return Spectrum(tuple(dyadic(values[order], -shift)), mpmath.matrix(vectors), dyadic([radius], -shift)[0], digits)


def _oriented(X: Fixed) -> Fixed:
    """The columns, signed so that the first entry of each that is clearly not zero is positive."""
    doubles = X.doubles(0)
    first = np.argmax(np.abs(doubles) > 2.0**-WIDTH, axis=0)
    return X.masked(np.sign(doubles[first, np.arange(len(X))]))
