"""Random numbers that are the same on every machine and numpy release.

The bits come from SHAKE-256. All arithmetic on them is elementwise or exactly summed, and so fixed
by IEEE 754: no BLAS, no numpy reductions and no transcendental functions.
"""

import hashlib
import math

import numpy as np

from mdsref.bounds import Doubles
from mdsref.numbers import Array

_DOUBLE_BITS = 53
"""The significant bits of a double. So many of each 64 random bits are kept, which converts them exactly."""

_MOST_REFLECTION_PAIRS = 4
"""Each reflection is a pass over the points, so their number stops growing with the dimension here."""


def uniform(label: str, *shape: int) -> Doubles:
    """An array of this shape, uniform on [0, 1). The label is the seed, here and in every other function."""
    bits = np.frombuffer(hashlib.shake_256(label.encode()).digest(8 * math.prod(shape)), "<u8")
    return np.asarray((bits >> np.uint64(64 - _DOUBLE_BITS)) * 2.0**-_DOUBLE_BITS).reshape(shape)


def bell(label: str, *shape: int) -> Doubles:
    """An array of this shape, nearly normal with mean 0 and variance 1."""
    # A sum of three uniform numbers has mean 3/2 and variance 1/4.
    a, b, c = uniform(label, 3, *shape)
    return np.asarray(2 * (a + b + c) - 3)


def permutation(label: str, n: int) -> Array:
    """A shuffle of 0 to n − 1 that is never the identity, if n > 1."""
    order = np.argsort(uniform(label, n), kind="stable")
    return order[::-1] if (order == np.arange(n)).all() else order


def dot(x: Doubles, y: Doubles) -> float:
    """The inner product of two vectors. Its terms are summed exactly, so that their order does not matter."""
    return math.fsum((x * y).tolist())


def orthonormal(label: str, n: int, count: int, *, centred: bool = False) -> Doubles:
    """``count`` orthonormal columns of length n, by Gram-Schmidt applied twice. If ``centred``, each sums to zero."""
    basis = [np.full(n, 1 / math.sqrt(n))] if centred else []
    for vector in bell(label, count, n):
        for known in basis * 2:
            vector = vector - dot(vector, known) * known
        basis.append(vector / math.sqrt(dot(vector, vector)))
    columns = basis[1:] if centred else basis
    return np.array(columns).reshape(count, n).T


def turned(label: str, X: Doubles, *, mirror: bool) -> Doubles:
    """The rows of X after an even number of random reflections, which is a rotation; if ``mirror``, an odd number."""
    reflections = 2 * min(X.shape[1], _MOST_REFLECTION_PAIRS)
    if mirror:
        reflections += 1
    for normal in bell(label, reflections, X.shape[1]):
        along = np.array([dot(row, normal) for row in X])
        X = X - (2 / dot(normal, normal)) * along[:, None] * normal
    return X
