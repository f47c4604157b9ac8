"""The least constants that make a table Euclidean, and the tables that they give."""

from typing import Any, NamedTuple

import numpy as np

from mdsref.classical import spectrum
from mdsref.inputs import positive_integer, read_table
from mdsref.numbers import GUARD_DIGITS, context, precise
from mdsref.outputs import Matrix, Number, plain, plain_matrix, rounded

_MOST_STEPS = 100
"""Cailliez's constant converges quadratically, in about ten steps. So many mean a fault, and end in an error."""


class Correction(NamedTuple):
    """A constant, which is 0 for a Euclidean table, and the table corrected by it."""

    constant: Number
    table: Matrix


def lingoes(D: Any, digits: int = 50) -> Correction:
    """The least c ≥ 0 for which √(d² + 2c) off the diagonal of D is Euclidean, and that table, to ``digits`` digits.

    c = max(−λₙ, 0), where λₙ is the smallest eigenvalue of the Gram matrix.
    """
    found = spectrum(D, digits)
    lowest = context(digits).mpf(found.values[-1])
    constant = -lowest if -lowest > found.radius else context(digits).zero
    squares = rounded(read_table(D).squared(), digits) + _off_diagonal(len(found.values)) * (2 * constant)
    return Correction(plain(constant), plain_matrix(np.sqrt(squares)))


def cailliez(D: Any, digits: int = 50) -> Correction:
    """The least c ≥ 0 for which d + c off the diagonal of D is Euclidean, and that table, to ``digits`` digits.

    Adding t to a table T turns its Gram matrix B into B − tHTH + ½t²H. Each step takes the eigenvector v of the
    smallest eigenvalue λ, and adds the positive root of λ − t·vᵀTv + ½t². That never passes the least constant,
    and a Euclidean table stays so when more is added. Raises ``ArithmeticError`` if the steps do not converge.
    """
    working = positive_integer(digits, "digits") + GUARD_DIGITS
    ctx, given = context(working), rounded(read_table(D), working)
    constant = ctx.zero
    for _ in range(_MOST_STEPS):
        table = given + _off_diagonal(len(given)) * constant
        found = spectrum(table, working)
        lowest = ctx.mpf(found.values[-1])
        if -lowest <= found.radius:
            return Correction(plain(constant), plain_matrix(table))
        v = precise(found.vectors, working)[:, -1]
        v = v - v.sum() / len(v)
        slope = -(v @ table @ v)
        constant += ctx.sqrt(slope * slope - 2 * lowest) - slope
    raise ArithmeticError(f"Cailliez's constant did not converge in {_MOST_STEPS} steps")


def _off_diagonal(n: int) -> Any:
    return (1 - np.eye(n, dtype=int)).astype(object)
