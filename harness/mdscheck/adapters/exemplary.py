"""Every operation in plain numpy, meeting every MUST and every SHOULD.

Three habits do most of that: check the input, divide it by a power of two so that no tolerance or
square depends on the units, and sort eigenvalues by value.
"""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

Array = Any

_LARGEST_EXPONENT = 480
"""Squares then lie within 2^±960, which leaves room to sum them in doubles, whose range is about 2^±1022."""

_SYMMETRY_ULPS = 8
"""Mirror entries that were computed separately may differ by a few roundings, and are accepted."""

_NOISE_ROUNDINGS = 32
"""An eigenvalue within so many times √n ε ‖E‖_F of zero may be rounding alone, and is taken for zero."""

_LEAST_PROGRESS = 1e-6
"""A step that lowers the stress by a smaller share than this is taken to have converged."""

_PERFECT_FIT = 1e-14
"""A normalised squared stress below this means distances right to about 7 digits, and ends the descent."""


def checked(A: Array, ndim: int = 2) -> tuple[Array, float]:
    """A in doubles with entries near 1, and the power of two that it was divided by. It must have ``ndim`` axes."""
    A = np.asarray(A, dtype=float)
    if A.ndim != ndim or not A.size or not np.isfinite(A).all():
        raise ValueError(f"expected a finite, nonempty array of {ndim} dimensions")
    exponent = int(np.frexp(abs(A).max())[1])
    if abs(exponent) > _LARGEST_EXPONENT:
        raise ValueError("the squares of this input are beyond the range of doubles")
    return A * 2.0**-exponent, 2.0**exponent


def symmetric(A: Array) -> tuple[Array, float]:
    """As `checked`, for a matrix A that must be symmetric up to rounding. It is averaged with its transpose."""
    eps = np.finfo(np.float32 if A.dtype == np.float32 else float).eps
    A, unit = checked(A)
    if len(A) != A.shape[1] or (abs(A - A.T) > _SYMMETRY_ULPS * eps * abs(A)).any():
        raise ValueError("expected a symmetric matrix")
    return (A + A.T) / 2, unit


def table(D: Array, k: int) -> tuple[Array, float]:
    """As `symmetric`, for a table D of dissimilarities that is to be mapped in k dimensions. Refuses a bad D or k."""
    D, unit = symmetric(D)
    if len(D) < 2 or D.min() < 0 or D.diagonal().any():
        raise ValueError("expected two or more objects, no negative entry and a zero diagonal")
    if k < 1:
        raise ValueError("k must be at least 1")
    return D, unit


def distances(Y: Array) -> Array:
    """The square table of Euclidean distances between the rows of Y."""
    differences = Y[:, None] - Y
    return np.sqrt(np.einsum("ijk,ijk->ij", differences, differences))


def centred(A: Array, w: Array = None) -> Array:
    """The symmetric A less its row and column means, which are weighted by w if that is given."""
    means = A.mean(axis=1) if w is None else A @ w
    return A - (means[:, None] + means - (means.mean() if w is None else means @ w))


def noise(D: Array) -> float:
    """How far rounding can move an eigenvalue of the Gram matrix of D."""
    return float(_NOISE_ROUNDINGS * np.sqrt(len(D)) * np.finfo(float).eps * np.linalg.norm(D * D))


def mapped(B: Array, k: int, unit: float) -> dict[str, Array]:
    """What `classical` returns, from the Gram matrix B of a table that was divided by ``unit``."""
    values, vectors = np.linalg.eigh(B)
    values, vectors = values[::-1], vectors[:, ::-1]
    kept = np.maximum(values[:k], 0)
    fit = kept.sum() / abs(values).sum() if values.any() else None
    return {"Y": vectors[:, :k] * np.sqrt(kept) * unit, "eigenvalues": values * unit**2, "fit": fit}


def classical(D: Array, k: int) -> dict[str, Array]:
    """The map of the table D in k dimensions, all eigenvalues in descending order, and Mardia's fraction."""
    D, unit = table(D, k)
    return mapped(centred(D * D) / -2, k, unit)


def lingoes(D: Array, k: int) -> dict[str, Array]:
    """As `classical`, for √(d² + 2c) with the least constant c that makes that Euclidean. It also returns c."""
    D, unit = table(D, k)
    B = centred(D * D) / -2
    constant = max(-np.linalg.eigvalsh(B)[0], 0)
    return {**mapped(B + constant * centred(np.eye(len(D))), k, unit), "constant": constant * unit**2}


def cailliez(D: Array, k: int) -> dict[str, Array]:
    """As `classical`, for d + c with the least constant c that makes that Euclidean. It also returns c."""
    D, unit = table(D, k)
    B, identity, constant = centred(D * D) / -2, np.eye(len(D)), 0.0
    # On a Euclidean table the constant is a double root, of which an eigensolver finds only half the digits.
    if np.linalg.eigvalsh(B)[0] < -noise(D):
        constant = np.linalg.eigvals(np.block([[0 * B, 2 * B], [-identity, 2 * centred(D)]])).real.max()
    return {**mapped(centred((D + constant * (1 - identity)) ** 2) / -2, k, unit), "constant": constant * unit}


def weighted(D: Array, k: int, w: Array) -> dict[str, Array]:
    """As `classical`, with the positive weight wᵢ on object i."""
    (D, unit), (w, _) = table(D, k), checked(w, 1)
    if len(w) != len(D) or w.min() <= 0:
        raise ValueError("expected a positive weight for each object")
    w = w / w.sum()
    roots = np.sqrt(w)[:, None]
    found = mapped(centred(D * D, w) / -2 * (roots * roots.T), k, unit)
    return {**found, "Y": found["Y"] / roots}


def place(D: Array, k: int, new: Array) -> tuple[Array, Array]:
    """The map of D in k dimensions, and in it the objects whose dissimilarities to the old are the rows of ``new``."""
    (D, unit), (new, new_unit) = table(D, k), checked(new)
    if new.shape[1] != len(D) or new.min() < 0:
        raise ValueError("expected a dissimilarity from each new object to each old one, and none negative")
    Y = classical(D, k)["Y"]
    values = (Y * Y).sum(axis=0)
    products = ((D * D).mean(axis=1) - (new * new_unit / unit) ** 2) / 2
    products -= products.mean(axis=1, keepdims=True)
    return Y * unit, products @ Y / np.where(values > noise(D), values, np.inf) * unit


def features(X: Array, k: int) -> Array:
    """The scores of the points in the rows of X on their first k principal axes."""
    X, unit = checked(X)
    if len(X) < 2 or k < 1:
        raise ValueError("expected two or more points, and k of at least 1")
    U, lengths, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return U[:, :k] * lengths[:k] * unit


def eigen(B: Array) -> tuple[Array, Array]:
    """The eigenvalues of the symmetric B in ascending order, and its eigenvectors as columns."""
    B, unit = symmetric(B)
    values, vectors = np.linalg.eigh(B)
    return values * unit, vectors


def procrustes(
    A: Array, B: Array, *, reflections: bool = True, scaling: bool = False, centres: bool = False
) -> dict[str, Array]:
    """The orthogonal R, scale s and shift t that bring sBR + t closest to A, and the sum of squares that remains.

    Without ``reflections`` det R is 1, without ``scaling`` s is 1, and without ``centres`` t is 0.
    """
    (A, a), (B, b) = checked(A), checked(B)
    if A.shape != B.shape:
        raise ValueError("the maps differ in shape")
    mean_a, mean_b = (X.mean(axis=0) if centres else np.zeros(X.shape[1]) for X in (A, B))
    A, B = A - mean_a, B - mean_b
    W, _, Zt = np.linalg.svd(B.T @ A)
    if not reflections and np.linalg.det(W @ Zt) < 0:
        W[:, -1] *= -1
    R = W @ Zt
    s = (A * (B @ R)).sum() / (B * B).sum() * a / b if scaling and B.any() else 1.0
    shift, misfit = a * mean_a - s * b * mean_b @ R, a * A - s * b * B @ R
    return {"R": R, "scale": s, "shift": shift, "residual": (misfit * misfit).sum()}


def pooled(group: Array, y: Array, w: Array) -> Array:
    """The isotonic fit to y with weights w, in which the values of one ``group`` (numbered from 0) are equal."""
    total, mass = np.bincount(group, w * y), np.bincount(group, w)
    lengths = np.ones(len(total), dtype=int)
    while True:
        means = total / mass
        starts = np.concatenate([[True], means[1:] >= means[:-1]]).nonzero()[0]
        if len(starts) == len(means):
            return means.repeat(lengths)[group]
        total, mass, lengths = (np.add.reduceat(values, starts) for values in (total, mass, lengths))


def isotonic(x: Array, y: Array) -> Array:
    """The nondecreasing least-squares fit to y against x, in input order. Equal x values share a fitted value."""
    y, unit = checked(y, 1)
    if x.shape != y.shape or not np.isfinite(x).all():
        raise ValueError("x must be finite and as long as y")
    return pooled(np.unique(x, return_inverse=True)[1], y, np.ones(len(y))) * unit


def isomap(X: Array, k: int, n_neighbors: int) -> Array:
    """The map in k dimensions of the path lengths between the rows of X, each joined to its ``n_neighbors`` nearest."""
    X, unit = checked(X)
    if not 1 <= n_neighbors < len(X):
        raise ValueError("n_neighbors must be from 1 to n − 1")
    D = distances(X)
    joined = np.eye(len(X), dtype=bool)
    np.put_along_axis(joined, np.argsort(np.where(joined, np.inf, D))[:, :n_neighbors], values=True, axis=1)
    paths = np.where(joined | joined.T, D, np.inf)
    for via in range(len(X)):
        paths = np.minimum(paths, paths[:, via, None] + paths[via])
    if np.isinf(paths).any():
        raise ValueError("the neighbour graph is disconnected")
    return classical(paths, k)["Y"] * unit


def smacof(
    D: Array, k: int, init: Array, max_iter: int, weights: Array, missing: Array, *, ordinal: bool
) -> tuple[Array, float]:
    """A map of D in k dimensions and its stress, after at most ``max_iter`` steps of majorisation.

    It starts from the map ``init``, or from the classical map if that is None. ``weights`` and the mask ``missing``
    are n × n, or None. The steps lead towards the table itself and the stress is raw; if ``ordinal``, they lead
    towards the disparities and it is stress-1.
    """
    D, unit = table(D if missing is None else np.where(missing, 0, D), k)
    n = len(D)
    W = 1 - np.eye(n) if weights is None else np.asarray(weights, dtype=float)
    if W.shape != D.shape or not (W >= 0).all():
        raise ValueError("weights must be nonnegative and of the table's shape")
    W = W if missing is None else np.where(missing, 0, W)
    laplacian = np.diag(W.sum(axis=1)) - W
    if not (W * D).any() or np.linalg.matrix_rank(laplacian) < n - 1:
        raise ValueError("the weighted pairs must join all the objects, and not all be at distance 0")
    inverse = np.linalg.inv(laplacian + W.max())
    i, j = np.nonzero(np.triu(W))
    w, goal, group = W[i, j], D[i, j], np.unique(D[i, j], return_inverse=True)[1]
    size = np.sqrt(w @ goal**2)

    if init is None:
        init = classical(np.where(W > 0, D, goal.mean()) * (1 - np.eye(n)), k)["Y"] * unit
    Y = np.asarray(init, dtype=float) / unit
    if Y.shape != (n, k) or not np.isfinite(Y).all() or not np.ptp(Y, axis=0).any():
        raise ValueError("the start must be a finite map of n rows and k columns, and not a single point")

    before, pull = np.inf, np.zeros((n, n))
    for step in range(max_iter + 1):
        differences = Y[i] - Y[j]
        d = np.sqrt(np.einsum("ij,ij->i", differences, differences))
        goal = pooled(group, d, w) if ordinal else goal
        stress = w @ (goal - d) ** 2 / (w @ d**2 if ordinal else size**2)
        if step == max_iter or stress > before * (1 - _LEAST_PROGRESS) or (step and stress < _PERFECT_FIT):
            break
        before = stress
        pull[i, j] = pull[j, i] = w * goal * (size / np.sqrt(w @ goal**2)) / np.where(d > 0, d, np.inf)
        Y = inverse @ (pull.sum(axis=1)[:, None] * Y - pull @ Y)
    return Y * unit, np.sqrt(stress) if ordinal else stress * (size * unit) ** 2


def metric(D: Array, k: int, init: Array, max_iter: int, weights: Array = None, missing: Array = None) -> Array:
    """A map that fits the values in D, and its raw stress. The arguments are those of `smacof`."""
    return smacof(D, k, init, max_iter, weights, missing, ordinal=False)


def nonmetric(D: Array, k: int, init: Array, max_iter: int, weights: Array = None, missing: Array = None) -> Array:
    """A map that fits the order of the values in D, and its stress-1. The arguments are those of `smacof`."""
    return smacof(D, k, init, max_iter, weights, missing, ordinal=True)


class Numpy:
    """The ``numpy`` target, which serves each operation with this module's function of the same name."""

    name = "numpy"
    version = np.__version__
    conventions: ClassVar = {
        **{name: {"eigenvalues": "all"} for name in ("classical", "lingoes", "cailliez", "weighted")},
        "metric": {"smacof": True, "weights": True, "missing": True},
        "nonmetric": {"smacof": True, "weights": True, "missing": True},
    }

    def __init__(self) -> None:
        maps = (classical, lingoes, cailliez, weighted, place, features, isomap)
        for operation in (*maps, eigen, metric, nonmetric, isotonic, procrustes):
            setattr(self, operation.__name__, operation)
