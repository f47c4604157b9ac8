"""Exact matrices: Python integers over one denominator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]
"""An object array of Python integers."""


@dataclass(frozen=True)
class Rational:
    """The matrix ``numerators / denominator``. The denominator is positive, and need not be the least."""

    numerators: Integers
    denominator: int

    def __len__(self) -> int:
        return len(self.numerators)

    def __matmul__(self, other: "Rational") -> "Rational":
        return Rational(self.numerators @ other.numerators, self.denominator * other.denominator)

    def __sub__(self, other: "Rational") -> "Rational":
        difference = self.numerators * other.denominator - other.numerators * self.denominator
        return Rational(difference, self.denominator * other.denominator)

    def transposed(self) -> "Rational":
        """The matrix with rows and columns exchanged, over the same denominator."""
        return Rational(self.numerators.T, self.denominator)

    def squared(self) -> "Rational":
        """The square of each entry."""
        return Rational(self.numerators * self.numerators, self.denominator**2)

    def centred(self) -> "Rational":
        """HM, with H = I − 11ᵀ/n: each column less its mean."""
        n = len(self)
        return Rational(n * self.numerators - self.numerators.sum(axis=0), n * self.denominator)

    def gram(self) -> "Rational":
        """B = −½HEH, where E holds the squares of this table's entries."""
        E = self.squared().centred().transposed().centred()
        return Rational(-E.numerators, 2 * E.denominator)

    def squared_distances(self) -> "Rational":
        """‖yᵢ − yⱼ‖² = ‖yᵢ‖² + ‖yⱼ‖² − 2yᵢᵀyⱼ between the rows."""
        inner = self @ self.transposed()
        norms = np.diagonal(inner.numerators)
        return Rational(norms[:, None] + norms - 2 * inner.numerators, inner.denominator)
