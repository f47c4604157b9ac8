"""Schoenberg's test, decided exactly: a table is Euclidean if and only if B is positive semidefinite."""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import flint
import numpy as np

from mdsref.eigen import decompose
from mdsref.inputs import read_table
from mdsref.numbers import Array, fractions
from mdsref.rational import Integers, Rational

_FIRST_DIGITS = 24
"""A cheap first try, somewhat finer than a double. The digits are doubled until the sign is settled."""


class Euclidean(NamedTuple):
    """Whether a table is exactly the distances of some points, with the evidence."""

    euclidean: bool
    rank: int
    """The rank of B. For a Euclidean table it is the least dimension that works."""
    witness: tuple[int, ...] | None
    """A vector x with xᵀBx < 0, or None for a Euclidean table."""


def euclidean(D: Any) -> Euclidean:
    """Whether some points have exactly the distances D, with the rank of B and a witness if none do.

    Gᵢⱼ = d₀ᵢ² + d₀ⱼ² − dᵢⱼ² is twice the Gram matrix about point 0. It has the rank of B and smaller entries,
    and yᵀGy = 2xᵀBx for x = y − (Σyᵢ)e₀. Its principal submatrix on a basis of its columns is nonsingular,
    and is positive definite exactly when G is positive semidefinite.
    """
    table = read_table(D)
    order = _farthest_first(table.numerators)
    E = table.squared().numerators[np.ix_(order, order)]
    G = E[0][:, None] + E[0] - E
    G //= math.gcd(*G.flat) or 1
    basis = _column_basis(G)

    x = np.zeros(len(table), dtype=object)
    if (negative := np.flatnonzero(np.diagonal(table.gram().numerators) < 0)).size:
        x[negative[0]] = 1
    elif basis and (y := _negative_direction(G[np.ix_(basis, basis)])) is not None:
        x[[order[i] for i in basis[: len(y)]]] = y
        x[0] = -y.sum()
    else:
        return Euclidean(euclidean=True, rank=len(basis), witness=None)
    divisor = math.gcd(*x) * (1 if x[np.flatnonzero(x)[0]] > 0 else -1)
    return Euclidean(euclidean=False, rank=len(basis), witness=tuple(x // divisor))


def _farthest_first(D: Integers) -> list[int]:
    """The points from 0 on, each the farthest from those before. Spread points tend to hold a witness."""
    order, nearest = [0], D[0].copy()
    while len(order) < len(D):
        nearest[order[-1]] = -1
        order.append(int(np.argmax(nearest)))
        nearest = np.minimum(nearest, D[order[-1]])
    return order


def _column_basis(G: Integers) -> list[int]:
    """The pivot columns of G, whose first row and column are zero."""
    echelon, _, rank = flint.fmpz_mat(G[1:, 1:].tolist()).rref()
    return [1 + next(j for j in count(i) if echelon[i, j] != 0) for i in range(rank)]


def _negative_direction(G: Integers) -> Integers | None:
    """Leading entries of an integer y with yᵀGy < 0, the rest being zero; None if G is positive definite.

    G is nonsingular, so with enough digits the proven radius settles the sign of its least eigenvalue.
    """
    for size, digits in _trials(len(G)):
        block = G[:size, :size]
        spectrum = decompose(Rational(block, 1), digits)
        least, radius = fractions([spectrum.values[-1], spectrum.radius])
        if least < -2 * radius:  # which makes the computed eigenvector itself a negative direction
            return _simplified(block, fractions(spectrum.vectors[:, size - 1].T.tolist()[0]))
        if least > radius and size == len(G):
            break
    return None


def _trials(n: int) -> Iterator[tuple[int, int]]:
    """Sizes and digits to try: small leading blocks, for a sparse witness, then all of G ever more finely."""
    size = 2
    while size < n:
        yield size, _FIRST_DIGITS
        size += (size + 1) // 2
    for doublings in count():
        yield n, _FIRST_DIGITS << doublings


def _simplified(G: Integers, direction: Array) -> Integers:
    """The coarsest rounding to integers of a negative direction that is still one."""
    direction = direction / max(abs(direction))
    scale = 1
    while True:
        y = np.array([round(scale * entry) for entry in direction], dtype=object)
        if y @ G @ y < 0:
            return y
        scale += (scale + 1) // 2
