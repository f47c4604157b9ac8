"""A map from its eigenpairs, and the distances in it a block at a time."""

import numpy as np

from mdsref.bounds import Doubles

_CANCELLED = 1e-6
"""A squared distance below this share of the points' squared lengths has lost six digits, and is found again."""


def classical_map(values: Doubles, vectors: Doubles) -> Doubles:
    """The map with these leading eigenpairs. The largest coordinate on each axis is positive."""
    k = vectors.shape[1]
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), range(k)])
    return np.asarray(vectors * signs * np.sqrt(np.maximum(values[:k], 0)) + 0.0)


def map_distances(A: Doubles, B: Doubles) -> Doubles:
    """The distance from each row of A to each row of B, to 12 digits of their size. Both are scaled and centred.

    One matrix product is twice as quick as SciPy's `cdist`, and spares the third of a second that SciPy takes to load.
    """
    a, b = (np.einsum("ij,ij->i", Z, Z) for Z in (A, B))
    squares = np.column_stack([A, a, np.ones(len(A))]) @ np.vstack([-2 * B.T, np.ones(len(B)), b])
    if squares.min() <= _CANCELLED * a.max():
        near = np.flatnonzero(squares <= _CANCELLED * a[:, None])
        i, j = np.divmod(near, len(B))
        squares.flat[near] = sum(np.square(first[i] - second[j]) for first, second in zip(A.T, B.T, strict=True))
    return np.asarray(np.sqrt(squares, out=squares))
