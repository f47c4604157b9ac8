"""Random numbers that are the same on every machine and numpy release.

The bits come from SHAKE-256. All arithmetic on them is elementwise or exactly summed, and so fixed
by IEEE 754: no BLAS, no numpy reductions and no transcendental functions.
"""

import hashlib
import math

import numpy as np

from mdsref.bounds import Doubles
from mdsref.numbers import Array


def uniform(label: str, *shape: int) -> Doubles:
    """Uniform on [0, 1). The label is the seed."""
    bits = np.frombuffer(hashlib.shake_256(label.encode()).digest(8 * math.prod(shape)), "<u8")
    return np.asarray((bits >> np.uint64(11)) * 2.0**-53).reshape(shape)


def bell(label: str, *shape: int) -> Doubles:
    """Nearly normal, with mean 0 and variance 1."""
    a, b, c = uniform(label, 3, *shape)
    return np.asarray(2 * (a + b + c) - 3)


def permutation(label: str, n: int) -> Array:
    """A shuffle that is never the identity, if n > 1."""
    order = np.argsort(uniform(label, n), kind="stable")
    return order[::-1] if (order == np.arange(n)).all() else order


def dot(x: Doubles, y: Doubles) -> float:
    return math.fsum((x * y).tolist())


def orthonormal(label: str, n: int, count: int, centred: bool = False) -> Doubles:
    """``count`` orthonormal columns of length n, by Gram-Schmidt applied twice."""
    basis = [np.full(n, 1 / math.sqrt(n))] if centred else []
    for vector in bell(label, count, n):
        for known in basis * 2:
            vector = vector - dot(vector, known) * known
        basis.append(vector / math.sqrt(dot(vector, vector)))
    return np.array(basis[centred:]).reshape(count, n).T


def turned(label: str, X: Doubles, mirror: bool) -> Doubles:
    """X after an even number of random reflections, which is a rotation, or an odd number."""
    for normal in bell(label, 2 * min(X.shape[1], 4) + mirror, X.shape[1]):
        along = np.array([dot(row, normal) for row in X])
        X = X - (2 / dot(normal, normal)) * along[:, None] * normal
    return X
