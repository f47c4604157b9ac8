"""Faulty implementations of PCA scores, eigenpairs, isotonic regression and Isomap."""

import math
from collections.abc import Callable

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.controls import recentred
from mdscheck.diagnosis.faults.fault import Fault
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.operations.rules import ANSWERS
from mdscheck.operations.rulings import failed
from mdscheck.protocol.messages import Answer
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


def _paired_wrongly(symptom: Symptom, lab: Lab) -> str | None:
    answer, problem = symptom.trial.answer, symptom.problem
    if answer is None or symptom.aspect is not ANSWERS:
        return None
    values, vectors = answer.values["eigenvalues"].ravel(), answer.values["eigenvectors"]
    paired = np.empty_like(values)
    paired[np.argsort((vectors * (problem.main @ vectors)).sum(axis=0))] = np.sort(values)
    cured = not failed(problem.judge(Answer(answer.values | {"eigenvalues": paired})))
    return "With the eigenvalues in another order, the answer is right." if cured else None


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

FAULTS = [
    Fault(
        id="pca-uncentred",
        operation="features",
        title="the points are not centred",
        fix="Subtract each column's mean first.",
        model=lambda X, k: _scores(X, k, X.T.astype(float) @ X),
    ),
    Fault(
        id="scores-uncentred",
        operation="features",
        title="the points are projected without subtracting their mean",
        fix="Project the centred points.",
        model=lambda X, k: _scores(X, k, _scatter(X)),
    ),
    Fault(
        id="standardised",
        operation="features",
        title="the columns are standardised, which changes the distances",
        fix="Centre the columns without scaling them.",
        model=lambda X, k: exemplary.features(X / np.where(X.std(axis=0) > 0, X.std(axis=0), 1), k),
    ),
    Fault(
        id="one-pass-covariance",
        operation="features",
        title="the covariance is formed before centring, and cancels",
        fix="Centre the points, then multiply.",
        model=_one_pass,
        sign=recentred,
        wanders=True,
    ),
    Fault(
        id="singular-values",
        operation="eigen",
        title="singular values are returned for eigenvalues",
        fix="Use a symmetric eigensolver, which keeps the signs.",
        model=_singular_pairs,
    ),
    Fault(
        id="vectors-as-rows",
        operation="eigen",
        title="the eigenvectors are returned as rows",
        fix="Transpose the matrix.",
        model=lambda B: (exemplary.eigen(B)[0], exemplary.eigen(B)[1].T),
    ),
    Fault(
        id="values-sorted-alone",
        operation="eigen",
        title="the eigenvalues are in another order than their vectors",
        fix="Apply the same order to both.",
        model=lambda B: (exemplary.eigen(B)[0][::-1], exemplary.eigen(B)[1]),
        sign=_paired_wrongly,
    ),
    Fault(
        id="sorted-output",
        operation="isotonic",
        title="the fit comes back in sorted order",
        fix="Undo the sort by x.",
        model=lambda x, y: np.sort(exemplary.isotonic(x, y)),
    ),
    Fault(
        id="x-ignored",
        operation="isotonic",
        title="x is ignored, and y is taken in input order",
        fix="Sort by x first.",
        model=lambda x, y: exemplary.isotonic(np.arange(len(y)), y),
    ),
    Fault(
        id="ties-primary",
        operation="isotonic",
        title="tied x values do not share a value",
        fix="Pool them, or declare ties=primary.",
        model=lambda x, y: monotone_fit(x, y.astype(float), "primary"),
    ),
    Fault(
        id="ties-by-index",
        operation="isotonic",
        title="tied x values are taken in input order",
        fix="Pool them, or declare ties=index.",
        model=lambda x, y: monotone_fit(x, y.astype(float), "index"),
    ),
    Fault(
        id="ties-unweighted",
        operation="isotonic",
        title="a group of tied x values counts as one point",
        fix="Weight each group's mean by its size.",
        model=_unweighted_ties,
    ),
    Fault(
        id="single-pass",
        operation="isotonic",
        title="pooling does not look back",
        fix="After pooling two blocks, compare the result with the block before.",
        model=_single_pass,
    ),
    Fault(
        id="running-maximum",
        operation="isotonic",
        title="violators are raised, and not averaged",
        fix="Replace them by their mean.",
        model=_running_maximum,
    ),
    Fault(
        id="unreachable-at-zero",
        operation="isomap",
        title="unreachable pairs are put at distance 0",
        fix="Refuse a disconnected graph, or bridge it and declare bridges.",
        model=_isomap(lambda D, chosen: np.nan_to_num(_along(D, chosen | chosen.T), posinf=0)),
    ),
    Fault(
        id="mutual-neighbours",
        operation="isomap",
        title="only mutual neighbours are joined",
        fix=_EITHER,
        model=_isomap(lambda D, chosen: _along(D, chosen & chosen.T)),
    ),
    Fault(
        id="directed-paths",
        operation="isomap",
        title="paths follow the neighbour relation one way only",
        fix=_EITHER,
        model=_isomap(_directed),
    ),
    Fault(
        id="self-as-neighbour",
        operation="isomap",
        title="a point counts as its own neighbour",
        fix="Leave the point itself out.",
        model=_isomap(lambda D, chosen: _along(D, chosen | chosen.T), fewer=1),
    ),
    Fault(
        id="hop-counts",
        operation="isomap",
        title="edges have length 1",
        fix="Give each edge its Euclidean length.",
        model=_isomap(lambda D, chosen: _along(np.ones_like(D), chosen | chosen.T)),
    ),
    Fault(
        id="zero-edges-dropped",
        operation="isomap",
        title="edges between coincident points are lost",
        fix="Store edges so that a length of 0 is not read as no edge.",
        model=_isomap(lambda D, chosen: _along(D, (chosen | chosen.T) & (D > 0))),
    ),
]
