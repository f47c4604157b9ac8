"""Faulty implementations of PCA scores, eigenpairs, isotonic regression, Procrustes and Isomap."""

import math
from collections.abc import Callable

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.controls import recentred
from mdscheck.diagnosis.faults.fault import Fault
from mdsref import graphs
from mdsref.isotonic import monotone_fit
from mdsref.numbers import Array


def _scores(X: Array, k: int, scatter: Array) -> Array:
    return np.asarray(X @ np.linalg.eigh(scatter)[1][:, ::-1][:, :k])


def _scatter(X: Array) -> Array:
    C = X - X.mean(axis=0)
    return np.asarray(C.T @ C)


def _one_pass(X: Array, k: int) -> Array:
    X, mean = X.astype(float), X.mean(axis=0)
    return _scores(X - mean, k, X.T @ X - len(X) * np.outer(mean, mean))


def _singular_pairs(B: Array) -> tuple[Array, Array]:
    U, values, _ = np.linalg.svd(B)
    return values, U


def _single_pass(x: Array, y: Array) -> Array:
    order = np.argsort(x, kind="stable")
    fit = y[order].astype(float)
    for i in range(1, len(fit)):
        if fit[i] < fit[i - 1]:
            fit[i - 1 : i + 1] = fit[i - 1 : i + 1].mean()
    return fit[np.argsort(order)]


def _unweighted_ties(x: Array, y: Array) -> Array:
    levels, group = np.unique(x, return_inverse=True)
    return monotone_fit(levels, np.bincount(group, y) / np.bincount(group))[group]


def _running_maximum(x: Array, y: Array) -> Array:
    return np.array([y[x <= value].max() for value in x])


def _rotation_only(A: Array, B: Array) -> Array:
    W, _, Zt = np.linalg.svd(B.T @ A)
    W[:, -1] *= np.sign(np.linalg.det(W @ Zt))
    return np.asarray(W @ Zt)


def _isomap(paths: Callable[[Array, Array], Array], fewer: int = 0) -> Callable[[Array, int, int], Array]:
    """``paths`` gets the distances, and which points each point chooses."""

    def model(X: Array, k: int, n_neighbors: int) -> Array:
        D = exemplary.distances(X.astype(float))
        chosen = np.argsort(np.argsort(D - np.eye(len(D)), kind="stable")) <= n_neighbors - fewer
        return np.asarray(exemplary.classical(paths(D, chosen), k)["Y"])

    return model


def _along(lengths: Array, joined: Array) -> Array:
    return graphs.shortest_paths(np.where(joined, lengths, math.inf))


def _directed(D: Array, chosen: Array) -> Array:
    paths = _along(D, chosen)
    return np.asarray(np.minimum(paths, paths.T))


_EITHER = "Join two points if either is among the other's neighbours."

# fmt: off
FAULTS = [
    Fault("pca-uncentred", "features", "the points are not centred", "Subtract each column's mean first.",
          lambda X, k: _scores(X, k, X.T.astype(float) @ X)),
    Fault("scores-uncentred", "features", "the points are projected without subtracting their mean",
          "Project the centred points.", lambda X, k: _scores(X, k, _scatter(X))),
    Fault("standardised", "features", "the columns are standardised, which changes the distances",
          "Centre the columns without scaling them.",
          lambda X, k: exemplary.features(X / np.where(X.std(axis=0) > 0, X.std(axis=0), 1), k)),
    Fault("one-pass-covariance", "features", "the covariance is formed before centring, and cancels",
          "Centre the points, then multiply.", _one_pass, recentred),
    Fault("singular-values", "eigen", "singular values are returned for eigenvalues",
          "Use a symmetric eigensolver, which keeps the signs.", _singular_pairs),
    Fault("vectors-as-rows", "eigen", "the eigenvectors are returned as rows", "Transpose the matrix.",
          lambda B: (exemplary.eigen(B)[0], exemplary.eigen(B)[1].T)),
    Fault("values-sorted-alone", "eigen", "the eigenvalues are sorted without their vectors",
          "Apply the same order to both.", lambda B: (exemplary.eigen(B)[0][::-1], exemplary.eigen(B)[1])),
    Fault("sorted-output", "isotonic", "the fit comes back in sorted order", "Undo the sort by x.",
          lambda x, y: np.sort(exemplary.isotonic(x, y))),
    Fault("x-ignored", "isotonic", "x is ignored, and y is taken in input order", "Sort by x first.",
          lambda x, y: exemplary.isotonic(np.arange(len(y)), y)),
    Fault("ties-primary", "isotonic", "tied x values do not share a value",
          "Pool them, or declare ties=primary.", lambda x, y: monotone_fit(x, y.astype(float), "primary")),
    Fault("ties-by-index", "isotonic", "tied x values are taken in input order",
          "Pool them, or declare ties=index.", lambda x, y: monotone_fit(x, y.astype(float), "index")),
    Fault("ties-unweighted", "isotonic", "a group of tied x values counts as one point",
          "Weight each group's mean by its size.", _unweighted_ties),
    Fault("single-pass", "isotonic", "pooling does not look back",
          "After pooling two blocks, compare the result with the block before.", _single_pass),
    Fault("running-maximum", "isotonic", "violators are raised, and not averaged",
          "Replace them by their mean.", _running_maximum),
    Fault("transposed-rotation", "procrustes", "R is transposed: it takes A to B", "Take the SVD of BᵀA.",
          lambda A, B: exemplary.procrustes(B, A)),
    Fault("no-reflections", "procrustes", "reflections are excluded", "Do not force the determinant to +1.",
          _rotation_only),
    Fault("centred-first", "procrustes", "the maps are centred first", "Do not centre, or declare centres.",
          lambda A, B: exemplary.procrustes(A - A.mean(axis=0), B - B.mean(axis=0))),
    Fault("least-squares", "procrustes", "R is the unconstrained least-squares solution",
          "Use WZᵀ from the SVD BᵀA = WΣZᵀ.", lambda A, B: np.linalg.pinv(np.asarray_chkfinite(B)) @ A),
    Fault("unreachable-at-zero", "isomap", "unreachable pairs are put at distance 0",
          "Refuse a disconnected graph, or bridge it and declare bridges.",
          _isomap(lambda D, chosen: np.nan_to_num(_along(D, chosen | chosen.T), posinf=0))),
    Fault("mutual-neighbours", "isomap", "only mutual neighbours are joined", _EITHER,
          _isomap(lambda D, chosen: _along(D, chosen & chosen.T))),
    Fault("directed-paths", "isomap", "paths follow the neighbour relation one way only", _EITHER, _isomap(_directed)),
    Fault("self-as-neighbour", "isomap", "a point counts as its own neighbour", "Leave the point itself out.",
          _isomap(lambda D, chosen: _along(D, chosen | chosen.T), fewer=1)),
    Fault("hop-counts", "isomap", "edges have length 1", "Give each edge its Euclidean length.",
          _isomap(lambda D, chosen: _along(np.ones_like(D), chosen | chosen.T))),
    Fault("zero-edges-dropped", "isomap", "edges between coincident points are lost",
          "Store edges so that a length of 0 is not read as no edge.",
          _isomap(lambda D, chosen: _along(D, (chosen | chosen.T) & (D > 0)))),
]
# fmt: on
