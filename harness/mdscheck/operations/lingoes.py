"""``lingoes(D, k)``: the classical map of √(d² + 2c), with the least c that makes that table Euclidean."""

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.operations.arrays import normalised
from mdscheck.operations.gram.corrected import Corrected, correction
from mdsref import bounds
from mdsref.bounds import Doubles
from mdsref.numbers import Array


def lingoes_constant(D: Array) -> float:
    """c = max(−λₙ, 0) for the symmetric table D, in doubles. It is 0 if λₙ is within rounding of that."""
    B = bounds.gram(normalised(D))
    found = bounds.enclose(np.negative(B, out=B), 1)
    constant = found.values[0] if found.values[0] > found.radius + bounds.EPS * bounds.norm(B) else 0.0
    return float(np.ldexp(constant, 2 * bounds.exponent(D)))


class Lingoes(Corrected):
    """Every eigenvalue but the constant vector's gains c."""

    power = 2

    @override
    def _least(self, D: Doubles) -> float:
        return lingoes_constant(D)

    @override
    def _added(self, D: Doubles, constant: float) -> Doubles:
        return np.asarray(np.sqrt(np.maximum(D * D + 2 * constant, 0)))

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
