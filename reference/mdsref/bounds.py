"""Eigenvalues in double precision with a proven error bound: all that a verdict usually needs.

Any solver may propose eigenpairs. They count only once their residual has been bounded.
docs/proof.md gives the argument. Except for `enclose`, matrices should be scaled to entries near 1 (`exponent`).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

EPS = 2.0**-52
"""ε, the distance from 1 to the next double."""

VERSION = 1
"""Raised whenever a change here makes stored enclosures unfit for reuse."""

GRAM_ERROR = 5 * EPS
"""‖gram(D) − B‖_F is at most this times ‖E‖_F."""

_DOUBLE_BITS = 53
"""The significant bits of a double: whole numbers of this length are exact."""

_BLOCK_ENTRIES = 1 << 17
"""So many doubles take 1 MiB, which is meant to fit the processor's cache."""

_LANCZOS_FROM = 600
"""Below this many rows a full decomposition is cheap, and it cannot miss an eigenvalue."""

_ROWS_PER_PAIR = 20
"""Lanczos saves work only if few eigenpairs are wanted: at most one for so many rows."""

_LANCZOS_ROUNDS = 3
"""How often more eigenpairs are sought, so that a hard matrix soon gets the full decomposition."""

_LANCZOS_BASIS = 40
"""The fewest vectors in ARPACK's basis. A wider basis than its default helps with close eigenvalues."""

_LANCZOS_RESTARTS = 40
"""ARPACK gives up after so many restarts, which caps the time lost before the full decomposition."""

_RANDOM_TRACE = 1e-13
"""The weight of a random vector in a guessed start: above ε so that it survives, yet barely spoils the guess."""

_CLUSTER_UNITS = 8
"""A remainder within so many units of √n ε ‖B‖_F is at rounding level, and counts as one cluster."""

CEILING_GAP = 2.0**-10
"""The relative room on each side of a ceiling: far above rounding, so that the Cholesky test can succeed."""

_PLAIN_RANGE = 200
"""Beyond 2^±this a matrix is scaled first, since the squares of its residuals could underflow or overflow."""

SAFETY = 1 + 2.0**-20
"""Covers the rounding of the norms that a bound is made of."""


@dataclass(frozen=True)
class Enclosure:
    """The leading eigenvalues in descending order, each within ``radius`` of the true one.

    The eigenvalues that are not listed lie between ``floor`` and ``ceiling``. The first of them is at least about
    ``following``, where a search has found that.
    """

    values: Doubles
    vectors: Doubles
    radius: float
    ceiling: float
    floor: float
    following: float | None = None

    def widened(self, error: float) -> "Enclosure":
        """The same for any symmetric matrix within ``error`` of this one's."""
        return replace(self, radius=self.radius + error, ceiling=self.ceiling + error, floor=self.floor - error)


def exponent(A: NDArray[Any]) -> int:
    """The e for which the largest entry of A / 2^e has a size in [1, 2); 0 if A is all zeros."""
    largest = max(float(A.max()), -float(A.min())) if A.size else 0.0
    return math.frexp(largest)[1] - 1 if largest else 0


def norm(A: Doubles) -> float:
    """‖A‖_F, the square root of the sum of the squares of all entries."""
    flat = A.ravel(order="K")
    return math.sqrt(flat.dot(flat))


def row_blocks(n: int, least: int = 1, width: int | None = None) -> Iterator[slice]:
    """Slices that cut n rows into pieces that fit the processor's cache, but span ``least`` rows or more.

    The rows have n entries each, or else ``width``.
    """
    step = max(least, _BLOCK_ENTRIES // max(width or n, 1))
    return (slice(start, start + step) for start in range(0, n, step))


def gram(D: Doubles) -> Doubles:
    """B = −½HEH for the table D, with Eᵢⱼ = dᵢⱼ²: exactly symmetric, and within `GRAM_ERROR` · ‖E‖_F of the truth."""
    return centre(D * D)


def centre(E: Doubles) -> Doubles:
    """Overwrite the squared distances E with their Gram matrix, and return that same array."""
    n = len(E)
    bits = _DOUBLE_BITS - 1 - n.bit_length()
    top = exponent(E)
    means = np.empty(n)
    for rows in row_blocks(n):
        high = _high_part(E[rows], top, bits)  # sums of these are exact in any order
        means[rows] = (high.sum(axis=1) + (E[rows] - high).sum(axis=1)) / n
    half = means - math.fsum(means.tolist()) / (2 * n)
    for rows in row_blocks(n):
        E[rows] = 0.5 * ((half[rows, None] + half) - E[rows])
    return E


def _high_part(A: Doubles, top: int, bits: int) -> Doubles:
    """A rounded to multiples of 2^(top + 1 − bits). The remainder A − high is exact."""
    pivot = math.ldexp(1.5, top + _DOUBLE_BITS - bits)
    return (A + pivot) - pivot


def product(A: Doubles, X: Doubles) -> tuple[Doubles, float]:
    """AX and a bound on its error in the Frobenius norm, about ε‖AX‖ in place of the usual nε‖A‖‖X‖.

    The high parts are short enough for their product to be exact (Ozaki's splitting).
    """
    n = A.shape[1]
    bits = (_DOUBLE_BITS - n.bit_length()) // 2
    X_high = _high_part(X, exponent(X), bits)
    X_low = X - X_high
    out = np.empty((len(A), X.shape[1]))
    sizes = norm(X), norm(X_low)
    rounded = 0.0
    for rows in row_blocks(len(A), least=X.shape[1]):
        high = _high_part(A[rows], exponent(A[rows]), bits)
        low = A[rows] - high
        out[rows] = high @ X_high + (high @ X_low + low @ X)
        rounded = math.hypot(rounded, norm(high) * sizes[1] + norm(low) * sizes[0])
    return out, EPS * (norm(out) + (n + 1) * rounded)


def enclose(B: Doubles, count: int | None = None, error: float = 0.0, guess: Doubles | None = None) -> Enclosure:
    """At least ``count`` leading eigenvalues (all, if None) of any symmetric matrix within ``error`` of B.

    ``guess`` holds columns that may span the leading eigenvectors. It can save time, and is never trusted.
    """
    if abs(shift := exponent(B)) > _PLAIN_RANGE:
        near_1 = enclose(np.ldexp(B, -shift), count, guess=guess)
        values = np.ldexp(near_1.values, shift)
        radius, ceiling, floor = np.ldexp([near_1.radius, near_1.ceiling, near_1.floor], shift).tolist()
        error += 2 * math.ulp(0)  # scaling back rounds whatever falls among the subnormal numbers
        return Enclosure(values, near_1.vectors, radius + error, ceiling + error, floor - error)
    found = None
    if count is not None and suits_lanczos(len(B), count) and B.any():
        found = _leading(B, count, guess)
    if found is None:
        values, vectors = np.linalg.eigh(B)
        values, vectors = values[::-1].copy(), vectors[:, ::-1].copy()
        radius = _radius(B, values, vectors)
        found = Enclosure(values, vectors, radius, -math.inf, values[-1] - radius)
    return found.widened(error)


def suits_lanczos(n: int, count: int) -> bool:
    """Whether `enclose` seeks so many eigenpairs of a matrix of order n by themselves, before it finds all."""
    return n >= max(_LANCZOS_FROM, _ROWS_PER_PAIR * count)


def skew(V: Doubles) -> float:
    """A bound on ‖VᵀV − I‖₂."""
    n, m = V.shape
    G = V.T @ V
    G.flat[:: m + 1] -= 1
    return float(norm(G) + n * m * EPS)


def _radius(B: Doubles, values: Doubles, V: Doubles) -> float:
    """Kahan's bound: distinct eigenvalues of B lie within ‖BV − VΛ‖ / σ_min(V) of ``values``."""
    BV, error = product(B, V)
    BV -= V * values
    return SAFETY * (norm(BV) + error + EPS * norm(values)) / math.sqrt(1 - skew(V))


def _leading(B: Doubles, count: int, guess: Doubles | None) -> Enclosure | None:
    """Find eigenpairs by Lanczos and prove that none larger was missed. None if no proof is found."""
    from scipy.sparse.linalg import ArpackError

    V: Doubles = np.empty((len(B), 0))
    size = norm(B)
    for attempt in range(_LANCZOS_ROUNDS):
        try:
            more = _lanczos(B, V, size, 2 * attempt, None) if attempt else _lanczos(B, V, size, count, guess)
        except ArpackError:
            return None
        V = np.linalg.qr(np.hstack([V, more]))[0]
        values, rotation = np.linalg.eigh(V.T @ (B @ V))
        values, V = values[::-1].copy(), V @ rotation[:, ::-1]
        radius = _radius(B, values, V)
        level, spread = _remainder(B, values, V, size)
        if spread <= _CLUSTER_UNITS * math.sqrt(len(B)) * EPS * size:
            # All that is left is one cluster: the zeros of Euclidean data, or a simplex's tie.
            tilt = norm(product(V.T.copy(), V)[0] - np.eye(len(values))) + 2 * len(values) * EPS
            excess = spread + tilt * abs(values[0] - level) + max(level - values[-1], 0)
            return Enclosure(values, V, max(radius, excess), level + spread, min(values[-1], 0) - spread)
        for kept in range(count, len(values) + 1):
            last = values[kept - 1]
            ceiling = last - abs(last) * CEILING_GAP - 2 * radius
            if kept == len(values) or values[kept] < ceiling - abs(last) * CEILING_GAP:
                break
        if _all_below(B, values[:kept], V[:, :kept], ceiling, size):
            return Enclosure(values[:kept], V[:, :kept], radius, ceiling, -size)
    return None


def _lanczos(B: Doubles, known: Doubles, size: float, count: int, guess: Doubles | None) -> Doubles:
    """Leading eigenvectors orthogonal to ``known``. The shift makes ARPACK's stopping rule absolute."""
    from scipy.linalg.blas import dsymv
    from scipy.sparse.linalg import LinearOperator, eigsh

    def apply(x: Doubles) -> Doubles:
        x = x - known @ (known.T @ x)
        y: Doubles = dsymv(1.0, B.T, x) + size * x
        return y - known @ (known.T @ y)

    n = len(B)
    operator: Any = LinearOperator(shape=(n, n), matvec=apply, dtype=np.float64)
    start = np.random.default_rng(known.shape[1]).standard_normal(n)
    if guess is not None and guess.shape[1] >= count and 0 < norm(guess) < math.inf:
        # A trace of the random start keeps every eigenvector within reach.
        start = np.linalg.qr(guess)[0].sum(axis=1) + _RANDOM_TRACE * start
    basis_size = max(_LANCZOS_BASIS, 3 * count)
    _, vectors = eigsh(operator, k=count, which="LA", v0=start, ncv=basis_size, maxiter=_LANCZOS_RESTARTS)
    return np.asarray(vectors)


def _remainder(B: Doubles, values: Doubles, V: Doubles, size: float) -> tuple[float, float]:
    """A level c ≥ 0 and a bound on ‖B − V(Λ − c)Vᵀ − cH‖_F."""
    n, m = V.shape
    level = max(0.0, math.fsum([*B.diagonal().tolist(), *(-values).tolist()]) / (n - 1 - m))
    scaled = V * (values - level)
    spread = 0.0
    for rows in row_blocks(n):
        block = B[rows] - scaled[rows] @ V.T + level / n
        block[:, rows][np.diag_indices(len(block))] -= level
        spread = math.hypot(spread, norm(block))
    return level, SAFETY * spread + (m + 3) * EPS * (size + float(np.abs(values - level).sum()))


def _all_below(B: Doubles, values: Doubles, V: Doubles, ceiling: float, size: float) -> bool:
    """Prove that at most len(values) eigenvalues exceed ``ceiling``.

    That holds if ceiling · I − B plus any matrix of that rank is positive definite. A Cholesky
    factorisation that succeeds after a shift by its own worst rounding error proves it (Rump 2006).
    """
    from scipy.linalg.lapack import dpotrf

    n, m = V.shape
    A = (V * (2 * (values - ceiling) + size)) @ V.T
    A -= B
    diagonal = A.diagonal() + ceiling
    rounding = (n + 2) * EPS * np.abs(diagonal).sum() + 6 * (m + 3) * m * EPS * (size + abs(ceiling))
    np.fill_diagonal(A, diagonal - rounding)
    return bool(dpotrf(A.T, overwrite_a=True, clean=False)[1] == 0)
