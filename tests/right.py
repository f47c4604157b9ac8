"""Right implementations that differ in solver, order of summation and basis. None may fail a MUST."""

import math

import numpy as np
import scipy.linalg
from scipy.optimize import isotonic_regression, minimize
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path
from scipy.spatial.distance import cdist, pdist, squareform

from mdscheck import ix
from mdscheck.adapters import exemplary
from support import Inline


def gram_by_means(D):
    E = np.square(D, dtype=float)
    return -0.5 * (E - E.mean(axis=0) - E.mean(axis=1)[:, None] + E.mean())


def gram_by_products(D):
    H = np.eye(len(D)) - 1 / len(D)
    return -0.5 * H @ np.square(D, dtype=float) @ H


def gram_in_two_passes(D):
    A = -0.5 * np.square(D, dtype=float)
    A -= np.cumsum(A[::-1], axis=0)[-1] / len(A)
    return A - np.cumsum(A, axis=1)[:, -1:] / len(A)


def gram_by_exact_sums(D):
    E = np.square(D, dtype=float)
    means = np.array([math.fsum(row) for row in E.tolist()]) / len(E)
    return (means[:, None] + means - E - math.fsum(means) / len(E)) / 2


def by_shifted_svd(B):
    shift = np.abs(B).sum(axis=1).max()
    U, values, _ = scipy.linalg.svd(B + shift * np.eye(len(B)), lapack_driver="gesvd")
    return (values - shift)[::-1], U[:, ::-1]


def in_random_basis(B):
    """Gives a random basis of every tie, on both sides of the cut."""
    Q = np.linalg.qr(np.random.default_rng(len(B)).standard_normal(B.shape))[0]
    values, vectors = np.linalg.eigh(Q.T @ B @ Q)
    return values, Q @ vectors


def lapack(driver):
    return lambda B: scipy.linalg.eigh(B, lower=False, driver=driver)


def classical(gram=gram_by_means, solve=np.linalg.eigh, finish=lambda Y, values: Y):
    def function(D, k):
        values, vectors = solve(gram(D))
        values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
        return finish(vectors * np.sqrt(np.maximum(values, 0)), values)

    return function


def rotated(Y, values):
    return Y @ np.linalg.qr(np.random.default_rng(1).standard_normal((Y.shape[1],) * 2))[0]


def without_zero_columns(Y, values):
    return Y[:, values > len(Y) * 2.0**-52 * values[0]]


def refusing_beyond_rank(Y, values):
    if values[-1] <= len(Y) * 2.0**-52 * values[0]:
        raise ValueError("too few positive eigenvalues")
    return Y


def reversed_rows(D, k):
    return classical()(D[::-1, ::-1], k)[::-1]


def single_precision(D, k):
    unit = 2.0 ** np.frexp(float(D.max()))[1]
    E = np.square((D / unit).astype(np.float32))
    return classical(lambda D: -(E - E.mean(0) - E.mean(1)[:, None] + E.mean()) / 2, lapack("evd"))(D, k) * unit


def ordinal_goal(delta, d):
    _, group, counts = np.unique(delta, return_inverse=True, return_counts=True)
    return isotonic_regression(np.bincount(group, d) / counts, weights=counts).x[group]


def objective(flat, delta, k, ordinal):
    """Squared relative stress, and its gradient."""
    Y = flat.reshape(-1, k)
    d = pdist(Y)
    goal = ordinal_goal(delta, d) if ordinal else delta
    total = d @ d if ordinal else delta @ delta
    value = (d - goal) @ (d - goal) / total
    slope = squareform(2 * (d - goal - ordinal * value * d) / total / np.where(d > 0, d, np.inf))
    return value, (slope.sum(axis=1)[:, None] * Y - slope @ Y).ravel()


def lbfgs(flat, steps, *args):
    options = {"maxiter": steps, "ftol": 1e-13, "gtol": 1e-10}
    return minimize(objective, flat, args, "L-BFGS-B", jac=True, options=options).x


def gradient_descent(flat, steps, *args):
    length, (value, gradient) = 1.0, objective(flat, *args)
    for _ in range(steps):
        while length > 1e-9:
            trial = objective(flat - length * gradient, *args)
            if trial[0] <= value - 0.3 * length * gradient @ gradient:
                flat, (value, gradient), length = flat - length * gradient, trial, 1.5 * length
                break
            length /= 2
        if value < 1e-20:
            break
    return flat


def loose_smacof(flat, steps, delta, k, ordinal):
    """Stops as soon as a step gains less than 1e-4 of Σδ²."""
    value, gradient = objective(flat, delta, k, ordinal)
    for _ in range(steps):
        flat = flat - gradient * (delta @ delta) / (2 * len(flat) / k)
        before, (value, gradient) = value, objective(flat, delta, k, ordinal)
        if before - value < 1e-4:
            break
    return flat


def minimising(optimise, *, ordinal):
    def function(D, k, init, max_iter):
        D = np.asarray(D, dtype=float)
        start, unit = exemplary.classical(D, k)["Y"] if init is None else init, D.max()
        delta = squareform(D / unit, checks=False)
        flat = optimise((start / unit).ravel(), max_iter, delta, k, ordinal)
        value = objective(flat, delta, k, ordinal)[0]
        return flat.reshape(-1, k) * unit, math.sqrt(value) if ordinal else value * (delta @ delta) * unit**2

    return function


def projected_scores(X, k):
    X = X.astype(float)
    C = X - X.mean(axis=0)
    V = np.linalg.eigh(C.T @ C)[1][:, ::-1][:, :k]
    return X @ V - X.mean(axis=0) @ V


def polar_factor(A, B):
    return scipy.linalg.polar(B.T @ A)[0]


def isomap_by_dijkstra(X, k, n_neighbors):
    """Breaks ties towards the last point."""
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    nearest = len(X) - 1 - np.argsort(D[:, ::-1], kind="stable")[:, :n_neighbors]
    graph = np.full_like(D, np.inf)
    np.put_along_axis(graph, nearest, np.take_along_axis(D, nearest, 1), 1)
    paths = shortest_path(csgraph_from_dense(graph, null_value=np.inf), "D", directed=False)
    if np.isinf(paths).any():
        raise ValueError("disconnected")
    return classical()(paths, k)


SMALL = {"largest_n": 260}

RIGHT = {
    "divide-and-conquer": Inline(classical()),
    "qr-iteration": Inline(classical(gram_by_products, lapack("ev")), conventions=SMALL),
    "bisection": Inline(classical(gram_in_two_passes, lapack("evx")), conventions=SMALL),
    "exact-sums": Inline(classical(gram_by_exact_sums, lapack("evd"))),
    "shifted-svd": Inline(classical(solve=by_shifted_svd), conventions=SMALL),
    "jacobi": Inline(ix.Remedied().classical, conventions={"largest_n": 16}),
    "random-basis": Inline(classical(gram_in_two_passes, in_random_basis)),
    "rotated": Inline(classical(gram_by_products, finish=rotated)),
    "reflected": Inline(classical(finish=lambda Y, values: -Y[:, ::-1]), conventions=SMALL),
    "no-zero-columns": Inline(classical(finish=without_zero_columns), conventions=SMALL),
    "refuses-beyond-rank": Inline(classical(finish=refusing_beyond_rank), conventions=SMALL),
    "reversed-rows": Inline(reversed_rows, conventions=SMALL),
    "declared-single": Inline(single_precision, conventions={"precision": "float32", **SMALL}),
    "declared-cutoff": Inline(
        classical(finish=lambda Y, values: Y[:, values > 1e-7 * values[0]]),
        conventions={"rank_cutoff": 1e-7, **SMALL},
    ),
    "scores-by-distances": Inline(lambda X, k: classical()(cdist(X, X), k), "features"),
    "scores-by-projection": Inline(projected_scores, "features"),
    "eigen-qr": Inline(lambda B: lapack("ev")(B.astype(float)), "eigen"),
    "eigen-jacobi": Inline(ix.Remedied().eigen, "eigen", {"largest_n": 20}),
    "metric-lbfgs": Inline(minimising(lbfgs, ordinal=False), "metric"),
    "metric-gradient-descent": Inline(minimising(gradient_descent, ordinal=False), "metric"),
    "metric-loose-smacof": Inline(minimising(loose_smacof, ordinal=False), "metric"),
    "nonmetric-lbfgs": Inline(minimising(lbfgs, ordinal=True), "nonmetric"),
    "nonmetric-gradient-descent": Inline(minimising(gradient_descent, ordinal=True), "nonmetric"),
    "isotonic-scipy": Inline(ordinal_goal, "isotonic"),
    "procrustes-polar": Inline(polar_factor, "procrustes"),
    "isomap-dijkstra": Inline(isomap_by_dijkstra, "isomap"),
}


def serving(operation):
    """The right implementations of an operation, by name. An operation without any is an error."""
    found = {name: session for name, session in RIGHT.items() if operation in session.hello.operations}
    assert found, f"tests/right.py has no implementation of {operation}"
    return found
