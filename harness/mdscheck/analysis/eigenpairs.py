"""All eigenvalues and a few eigenvectors of a symmetric matrix, from one reduction to a band.

LAPACK's reduction to tridiagonal form reads the whole matrix once per column, and waits on memory. Stopping
at a band (Bischof, Lang and Sun 2000) turns that work into matrix products and takes half the time. The
vectors come from inverse iteration, because LAPACK's subset drivers can lose tied eigenpairs.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eig_banded, eigvals_banded, lapack

from mdsref.bounds import EPS, Doubles

_BAND = 48
"""The diagonals kept below the main one: a trade between fast matrix products and a cheap band to solve."""

_TILE = 3 * _BAND
"""The rows updated at once: enough for a fast product, and few, so that little of the upper triangle is computed."""

_ITERATIONS = 3
"""The shift is within rounding of the eigenvalue, so few steps are needed. The result is checked."""

_ROWS_PER_VECTOR = 4
"""Inverse iteration costs a factorisation for each vector, so it is used only with more rows than this for each."""

_RESIDUAL_OFFSETS = 8
"""The residual allowed, in units of the shift's offset, which is itself at rounding level."""


def eigenpairs(B: Doubles, k: int) -> tuple[Doubles, Doubles, Doubles]:
    """The eigenvalues in descending order, the vectors of the first k, and that of the last. Destroys B."""
    n = len(B)
    factors = _reduce(B)
    band = np.array([np.pad(B.diagonal(-i), (0, i)) for i in range(min(n, _BAND + 1))])
    values = np.asarray(eigvals_banded(band, lower=True), dtype=float)[::-1]
    wanted = np.array([*range(k), n - 1])
    vectors = _by_inverse_iteration(band, values[wanted]) if _ROWS_PER_VECTOR * k < n else None
    if vectors is None:
        vectors = np.asarray(eig_banded(band, lower=True)[1][:, n - 1 - wanted], dtype=float)
    for start, T in reversed(factors.items()):
        V = _reflectors(B, start)
        vectors[start:] -= V @ (T @ (V.T @ vectors[start:]))
    return values, vectors[:, :k], vectors[:, k]


def _reduce(B: Doubles) -> dict[int, Doubles]:
    """Make the lower triangle a band by steps I − VTVᵀ. Each V is stored below the band, each T returned."""
    n = len(B)
    factors = {}
    for start in range(_BAND, n - 1, _BAND):
        panel = B[start:, start - _BAND : start]
        panel[:], T, _ = lapack.dgeqrt(min(panel.shape), panel)
        factors[start] = T
        V, A = _reflectors(B, start), B[start:, start:]
        X = V @ T
        W = np.zeros_like(X)
        for top, end in _strips(start, n):
            W[top:end] += A[top:end, :end] @ X[:end]
            W[:top] += A[top:end, :top].T @ X[top:end]
        W -= V @ (X.T @ W) / 2
        left, right = np.hstack([V, W]), np.hstack([W, V])
        for top, end in _strips(start, n):
            A[top:end, :end] -= left[top:end] @ right[:end].T
    return factors


def _reflectors(B: Doubles, start: int) -> Doubles:
    V = np.tril(B[start:, start - _BAND : start], -1)[:, : len(B) - start]
    np.fill_diagonal(V, 1)
    return V


def _strips(start: int, n: int) -> Iterator[tuple[int, int]]:
    """Ranges of rows, counted from ``start``. They never move, so their diagonal tiles stay up to date."""
    for top in range(start - start % _TILE, n, _TILE):
        yield max(top - start, 0), top + _TILE - start


def _by_inverse_iteration(band: Doubles, values: Doubles) -> Doubles | None:
    """Eigenvectors of a band matrix for known eigenvalues, or None unless they check out."""
    width, n = len(band) - 1, band.shape[1]
    # A shift just outside a cluster of tied eigenvalues favours none of its vectors.
    offset = n**0.5 * EPS * np.abs(values).max()
    Z = np.random.default_rng(0).standard_normal((n, len(values)))
    if not offset:
        return np.eye(n, len(values))
    general = np.zeros((3 * width + 1, n), order="F")
    for i, diagonal in enumerate(band):
        general[2 * width + i] = diagonal
        general[2 * width - i, i:] = diagonal[: n - i]
    for j, value in enumerate(values):
        general[2 * width] = band[0] - (value + offset)
        factors, pivots, singular = lapack.dgbtrf(general, width, width)
        if singular:
            return None
        for _ in range(_ITERATIONS):
            z = lapack.dgbtrs(factors, width, width, Z[:, j], pivots)[0]
            for _ in range(2):  # a second pass removes what rounding left of the earlier vectors
                z -= Z[:, :j] @ (Z[:, :j].T @ z)
            Z[:, j] = z / np.linalg.norm(z)
    residual = (band[0][:, None] - values) * Z
    for i in range(1, width + 1):
        residual[i:] += band[i, :-i, None] * Z[:-i]
        residual[:-i] += band[i, :-i, None] * Z[i:]
    return Z if np.linalg.norm(residual, axis=0).max() <= _RESIDUAL_OFFSETS * offset else None
