"""Distances in a map, a block at a time."""

import numpy as np

from mdsref.bounds import Doubles

_CANCELLED = 1e-4
"""A squared distance below this share of the points' squared lengths has lost four digits, and is found again."""


def map_distances(A: Doubles, B: Doubles) -> Doubles:
    """The distance from each row of A to each row of B, to 12 digits. Both are scaled, and best centred.

    One matrix product is twice as quick as SciPy's `cdist`, and spares the third of a second that SciPy takes to load.
    """
    a, b = (np.einsum("ij,ij->i", Z, Z) for Z in (A, B))
    squares = np.column_stack([A, a, np.ones(len(A))]) @ np.vstack([-2 * B.T, np.ones(len(B)), b])
    near = np.flatnonzero(squares <= _CANCELLED * a[:, None])
    if near.size:
        i, j = np.divmod(near, len(B))
        squares.flat[near] = sum(np.square(first[i] - second[j]) for first, second in zip(A.T, B.T, strict=True))
    return np.asarray(np.sqrt(squares, out=squares))
