"""An emulator of the classical MDS in IX, the Rust library of the GuitarAlchemist project.

It performs the same binary64 operations in the same order, so it gives the same numbers and has the
same faults. Only elementwise work is vectorised, and every sum is a running sum, left to right.
This file imports only numpy, because it also runs as the ``ix`` adapter.
"""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np

Array = Any

STOP = 1e-12
"""IX's own value: it stops when the norm above the diagonal is below this, whatever the units."""

SKIP = 1e-15
"""IX's own value: it does not rotate away an entry below this, whatever the units."""

SWEEPS = 100
"""IX's own limit on the passes over all entries above the diagonal."""

RELATIVE_STOP = 2.0**-52
"""The remedy's `STOP`, relative to the largest entry: the rounding level of a double."""

RELATIVE_SKIP = 2.0**-60
"""The remedy's `SKIP`, likewise: well below `RELATIVE_STOP`, so that skipped entries do not keep it from stopping."""


def _running_sum(A: Array) -> Array:
    """Sums along the last axis. Unlike ``sum``, ``cumsum`` adds strictly in order."""
    return np.cumsum(A, axis=-1)[..., -1] if A.shape[-1] else np.zeros(A.shape[:-1])


def _square_matrix(A: Array) -> Array:
    A = np.array(A, dtype=float)
    if not A.ndim or not len(A):
        raise ValueError("empty input")
    if A.ndim != 2 or len(A) != A.shape[1]:
        raise ValueError("the matrix is not square")
    return A


@np.errstate(all="ignore")
def pairwise_euclidean(X: Array) -> Array:
    """The distances between the rows of X."""
    X = np.asarray(X, dtype=float)
    differences = X[:, None] - X
    D = np.sqrt(_running_sum(differences * differences))
    np.fill_diagonal(D, 0)
    return D


@np.errstate(all="ignore")
def symmetric_eigen(A: Array, *, relative: bool = False) -> tuple[Array, Array]:
    """Cyclic Jacobi on the symmetric A: eigenvalues in descending order, and eigenvectors as columns.

    ``relative`` is the remedy and not IX: both tolerances are then at rounding level, relative to
    the largest entry.
    """
    A = _square_matrix(A)
    n = len(A)
    size = float(abs(A).max()) if relative else 1.0
    stop, skip = (RELATIVE_STOP, RELATIVE_SKIP * size) if relative else (STOP, SKIP)
    # Row p holds column p of A and then column p of V, so that one rotation turns both.
    M = np.hstack([A.T, np.eye(n)])
    A, upper = M[:, :n].T, np.triu_indices(n, 1)
    for _ in range(SWEEPS):
        off = A[upper] / (size or 1.0)
        if math.sqrt(_running_sum(off * off)) < stop or np.isnan(M).all():
            break
        for p, q in zip(*(index.tolist() for index in upper)):  # noqa: B905
            a_pq = A.item(p, q)
            if abs(a_pq) < skip or not a_pq:  # a relative tolerance can underflow to 0
                continue
            a_pp, a_qq = A.item(p, p), A.item(q, q)
            theta = (a_qq - a_pp) / (2 * a_pq)
            w = math.sqrt(1 + theta * theta)
            t = 1 / (theta + w) if theta >= 0 else 1 / (theta - w)
            c = 1 / math.sqrt(1 + t * t)
            s = t * c
            x, y = M[p], M[q]
            M[p], M[q] = c * x - s * y, s * x + c * y
            A[p, p], A[q, q], A[p, q], A[q, p] = a_pp - t * a_pq, a_qq + t * a_pq, 0, 0
            A[p], A[q] = x[:n], y[:n]
    values = A.diagonal().tolist()
    order: list[int] = []
    for i, value in enumerate(values):  # a stable insertion sort, in which NaN equals anything
        place = len(order)
        while place and values[order[place - 1]] < value:
            place -= 1
        order.insert(place, i)
    return np.array(values)[order], M[order, n:].T


@np.errstate(all="ignore")
def classical_mds(D: Array, k: int, *, relative: bool = False) -> Array:
    """The map of D in k columns. Only the shape and k are checked; D is averaged with its transpose.

    ``relative`` is passed to `symmetric_eigen`.
    """
    D = _square_matrix(D)
    n = len(D)
    if not 0 < k < n:
        raise ValueError("k must be at least 1 and less than the number of points")
    mean = 0.5 * (D + D.T)
    E = mean * mean
    # A row's sum runs in eight lanes, so from n = 8 it can differ from the column's in its last bits.
    whole = n - n % 8
    lanes = _running_sum(E[:, :whole].reshape(n, -1 if whole else 0, 8).transpose(0, 2, 1))
    rows = _running_sum(np.hstack([lanes[:, :4] + lanes[:, 4:], E[:, whole:]])) / n
    B = -0.5 * (((E - rows[:, None]) - _running_sum(E.T) / n) + _running_sum(E.ravel()) / (n * n))
    values, vectors = symmetric_eigen(B, relative=relative)
    return vectors[:, :k] * np.sqrt(np.fmax(values[:k], 0))


def ix_mds_project(X: Array, k: int, *, relative: bool = False) -> Array:
    """IX's DuckDB table function: the map of the rows of X, with k capped at the features and at n − 1.

    ``relative`` is passed to `symmetric_eigen`.
    """
    X = np.asarray(X, dtype=float)
    if k < 1 or X.ndim != 2 or len(X) < 2 or not X.shape[1]:
        raise ValueError("expected k of at least 1, two or more rows, and some features")
    return classical_mds(pairwise_euclidean(X), min(k, X.shape[1], len(X) - 1), relative=relative)


class Adapter:
    """The ``ix`` target. Its version is the commit of IX that is emulated."""

    name = "ix (emulator)"
    version = "a681169"
    conventions: ClassVar = {"largest_n": 40}
    reproducers: ClassVar = {
        "classical": "from mdscheck.ix import classical_mds  # in Rust: classical_mds(&D, k)\n"
        "result = {'Y': classical_mds(D, k)}",
        "features": "from mdscheck.ix import ix_mds_project\nresult = {'Y': ix_mds_project(X, k)}",
        "eigen": "from mdscheck.ix import symmetric_eigen  # in Rust: symmetric_eigen(&B)\n"
        "result = dict(zip(('eigenvalues', 'eigenvectors'), symmetric_eigen(B)))",
    }
    relative = False

    def classical(self, D: Array, k: int) -> Array:
        """The map of the table D in k dimensions."""
        return classical_mds(D, k, relative=self.relative)

    def features(self, X: Array, k: int) -> Array:
        """The map of the points in the rows of X, in at most k dimensions."""
        return ix_mds_project(X, k, relative=self.relative)

    def eigen(self, B: Array) -> tuple[Array, Array]:
        """The eigenvalues of the symmetric B in descending order, and its eigenvectors as columns."""
        return symmetric_eigen(B, relative=self.relative)


class Remedied(Adapter):
    """The same solver with tolerances relative to the largest entry. It is not a version of IX."""

    name = "ix with relative tolerances"
    version = ""
    reproducers: ClassVar = {}
    relative = True
