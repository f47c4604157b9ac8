"""``lingoes(D, k)``: the classical map of √(d² + 2c), with the least c that makes that table Euclidean."""

from dataclasses import replace

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.operations.gram.corrected import Corrected, correction
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import Gram
from mdsref.bounds import Doubles
from mdsref.numbers import Array


def lingoes_constant(D: Lengths) -> float:
    """c = max(−λₙ, 0), scaled as the squares of D are. It is 0 if λₙ is within rounding of that."""
    lowest, _, error = Gram(D).lowest()
    return -lowest if -lowest > error else 0.0


class Lingoes(Corrected):
    """Every eigenvalue but the constant vector's gains c."""

    power = 2

    @override
    def _least(self, D: Lengths) -> float:
        return lingoes_constant(D)

    @override
    def _added(self, D: Lengths, constant: float) -> Lengths:
        return replace(D, change=lambda d: np.sqrt(np.maximum(d * d + 2 * constant, 0)))

    @override
    def _miss(self, constant: float) -> tuple[float, float]:
        return abs(constant - self.scaled_constant), 2 * self.truth.leading().radius

    @override
    def _implied(self, Y: Doubles, excess: float) -> float:
        return excess

    @override
    def _precisely(self, D: Array, digits: int) -> "mdsref.Correction":
        return mdsref.lingoes(D, digits)


OPERATION = correction("lingoes", Lingoes)
