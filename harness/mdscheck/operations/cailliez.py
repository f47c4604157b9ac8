"""``cailliez(D, k)``: the classical map of d + c, with the least c that makes that table Euclidean.

The corrected Gram matrix is B − cHDH + ½c²H. With I for the last H it is M(c), and c is the largest root of
det M(c) = 0. The constant vector gives M the eigenvalue ½c², so that on a Euclidean table c is a double root at 0,
of which the usual eigenproblem of order 2n finds only half the digits.
"""

import math

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.operations.arrays import normalised
from mdscheck.operations.gram.corrected import Corrected, correction
from mdsref import bounds
from mdsref.bounds import Doubles
from mdsref.numbers import Array

_MOST_STEPS = 100
"""The constant converges quadratically, in about six steps. So many mean a fault, and end in an error."""


def _lowest(D: Doubles, constant: float, guess: Doubles | None = None) -> tuple[float, Doubles, float]:
    """The smallest eigenvalue of the corrected Gram matrix among centred vectors, its vector, and its error."""
    E = np.square(D + constant)
    np.fill_diagonal(E, 0)
    size = bounds.norm(E)
    B = bounds.centre(E)
    # The constant vector's eigenvalue goes from 0 to the mean of the others, out of the way.
    B += np.trace(B) / (len(B) - 1) / len(B)
    found = bounds.enclose(np.negative(B, out=B), 1, bounds.EPS * size, guess)
    return -float(found.values[0]), found.vectors[:, :1], found.radius


def _step(D: Doubles, constant: float, V: Doubles, rise: float) -> float:
    """What to add to the constant so that tr(VᵀBV) rises by so much, for centred columns V with ‖V‖_F = 1."""
    slope = constant - float(np.vdot(V, D @ V))
    return math.sqrt(max(slope * slope + 2 * rise, 0)) - slope


def cailliez_constant(D: Array) -> float:
    """The least c ≥ 0 for which d + c is Euclidean to rounding, for the symmetric table D, in doubles.

    It takes the steps of `mdsref.cailliez`, each of which needs one eigenpair of order n.
    """
    scaled, constant, vector = normalised(D), 0.0, None
    for _ in range(_MOST_STEPS):
        lowest, vector, error = _lowest(scaled, constant, vector)
        if lowest >= -error:
            return float(np.ldexp(constant, bounds.exponent(D)))
        constant += _step(scaled, constant, vector - vector.mean(), -lowest)
    raise ArithmeticError(f"Cailliez's constant did not converge in {_MOST_STEPS} steps")


class Cailliez(Corrected):
    """A constant is right if it is not negative and the smallest eigenvalue of M(c) is zero, both to rounding."""

    power = 1

    @override
    def _least(self, D: Doubles) -> float:
        return cailliez_constant(D)

    @override
    def _added(self, D: Doubles, constant: float) -> Doubles:
        return np.asarray(abs(D + constant))

    @override
    def _miss(self, constant: float) -> tuple[float, float]:
        if self.scaled_constant**2 / 2 <= self.tolerance.unit:
            # The root lies within the noise of the double one, and is then no better determined than that.
            return (constant - self.scaled_constant) ** 2 / 2, 0.0
        lowest, _, error = _lowest(self._scaled, constant)
        square = constant * constant / 2
        miss = max(-lowest, square if constant < 0 else min(lowest, square))
        return miss, error + self.truth.gram.error

    @override
    def _implied(self, Y: Doubles, excess: float) -> float:
        return _step(self._scaled, self.scaled_constant, Y - Y.mean(axis=0), excess)

    @override
    def _precisely(self, D: Array, digits: int) -> "mdsref.Correction":
        return mdsref.cailliez(D, digits)


OPERATION = correction("cailliez", Cailliez)
