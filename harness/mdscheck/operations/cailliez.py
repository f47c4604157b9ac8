"""``cailliez(D, k)``: the classical map of d + c, with the least c that makes that table Euclidean.

The corrected Gram matrix is B − cHDH + ½c²H. With I for the last H it is M(c), and c is the largest root of
det M(c) = 0. The constant vector gives M the eigenvalue ½c², so that on a Euclidean table c is a double root at 0,
of which the usual eigenproblem of order 2n finds only half the digits.
"""

import math
from dataclasses import replace

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.operations.gram.corrected import Corrected, correction
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import CHEAP_UP_TO, Gram
from mdsref.bounds import EPS, Doubles, norm
from mdsref.implicit import ImplicitGram, tiled_product
from mdsref.krylov import orthonormal
from mdsref.numbers import Array

_MOST_STEPS = 100
"""The constant converges quadratically, in about six steps. So many mean a fault, and end in an error."""

_WIDTH, _MOST_COLUMNS, _KEPT = 8, 240, 60
"""The estimate adds a few columns at a time. When it has the most, it keeps so many from each end of the spectrum."""

_MOST_PASSES = 500
"""An estimate that needs more is left as it is, for the proven steps to finish."""

_MARGIN = 0.01
"""An estimate is taken so far inside the rounding of a product that no further step is needed."""


def _plus(D: Lengths, constant: float) -> Lengths:
    return replace(D, change=lambda d: abs(d + constant))


def _rise_by(rise: float, slope: float) -> float:
    """What to add to the constant so that a Rayleigh quotient with this slope in it rises by so much."""
    return math.sqrt(max(slope * slope + 2 * rise, 0)) - slope


def _step(D: Lengths, constant: float, V: Doubles, rise: float) -> float:
    """What to add to the constant so that tr(VᵀBV) rises by so much, for centred columns V with ‖V‖_F = 1."""
    return _rise_by(rise, constant - float(np.vdot(V, tiled_product(D.tile, V))))


def estimate_constant(D: Lengths, accuracy: float = 0.0) -> tuple[float, Doubles]:
    """For a large table, the constant within a growing subspace A, and the vector that needs it. Nothing is proven.

    It is sought to this relative ``accuracy``, or to rounding. It is never too large beyond rounding, since a subspace
    can only miss what is negative. R is −½HDH.
    """
    n, constant = len(D), 0.0
    gram, root = (ImplicitGram(lengths.tile, n).operator for lengths in (D, replace(D, change=np.sqrt)))
    block = np.random.default_rng(0).standard_normal((n, _WIDTH))
    ones, A, BA, RA = np.full((n, 1), 1 / math.sqrt(n)), np.empty((n, 0)), np.empty((n, 0)), np.empty((n, 0))
    for _ in range(_MOST_PASSES):
        block = orthonormal(block, np.hstack([ones, A]))
        A, BA, RA = np.hstack([A, block]), np.hstack([BA, gram.times(block)]), np.hstack([RA, root.times(block)])
        constant, values, U = _in_subspace(A.T @ BA, A.T @ RA, constant)
        V = A @ U[:, :_WIDTH]
        block = BA @ U[:, :_WIDTH] + 2 * constant * (RA @ U[:, :_WIDTH]) - V * values[:_WIDTH]
        # The error of an eigenvalue is about the square of its residual, over the gap to the next.
        error = gram.measures().error + 2 * constant * root.measures().error
        if norm(block[:, 0]) ** 2 <= (_MARGIN * error + accuracy * constant**2) * (values[1] - values[0]) + error**2:
            break
        if len(values) >= _MOST_COLUMNS:
            ends = np.hstack([U[:, :_KEPT], U[:, -_KEPT:]])
            A, BA, RA = A @ ends, BA @ ends, RA @ ends
    return constant, V[:, :1]


def _in_subspace(B: Doubles, R: Doubles, constant: float) -> tuple[float, Doubles, Doubles]:
    """The least c from ``constant`` on with no eigenvalue of B + 2cR below −½c², and that matrix's eigenpairs."""
    for _ in range(_MOST_STEPS):
        values, U = np.linalg.eigh(B + 2 * constant * R)
        rise = -values[0] - constant**2 / 2
        if rise <= len(B) * EPS * abs(values).max():
            break
        constant += _rise_by(rise, constant + 2 * float(U[:, 0] @ R @ U[:, 0]))
    return constant, values, U


def cailliez_constant(D: Lengths) -> float:
    """The least c ≥ 0 for which d + c is Euclidean to rounding, scaled as D is.

    It takes the steps of `mdsref.cailliez`, each of which needs one eigenpair of order n.
    """
    constant, vector = estimate_constant(D) if len(D) > CHEAP_UP_TO else (0.0, None)
    for _ in range(_MOST_STEPS):
        lowest, vector, error = Gram(_plus(D, constant)).lowest(vector)
        if lowest >= -error:
            return constant
        constant += _step(D, constant, vector - vector.mean(), -lowest)
    raise ArithmeticError(f"Cailliez's constant did not converge in {_MOST_STEPS} steps")


class Cailliez(Corrected):
    """A constant is right if it is not negative and the smallest eigenvalue of M(c) is zero, both to rounding."""

    power = 1

    @override
    def _least(self, D: Lengths) -> float:
        return cailliez_constant(D)

    @override
    def _added(self, D: Lengths, constant: float) -> Lengths:
        return _plus(D, constant)

    @override
    def _miss(self, constant: float) -> tuple[float, float]:
        if self.scaled_constant**2 / 2 <= self.tolerance.unit:
            # The root lies within the noise of the double one, and is then no better determined than that.
            return (constant - self.scaled_constant) ** 2 / 2, 0.0
        lowest, _, error = Gram(_plus(self._scaled, constant)).lowest()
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
