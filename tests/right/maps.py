"""Right classical maps, PCA scores, eigenpairs and Isomaps."""

import math

import numpy as np
import scipy.linalg
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path
from scipy.spatial.distance import cdist

from mdscheck import ix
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


def projected_scores(X, k):
    X = X.astype(float)
    C = X - X.mean(axis=0)
    V = np.linalg.eigh(C.T @ C)[1][:, ::-1][:, :k]
    return X @ V - X.mean(axis=0) @ V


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
    "isomap-dijkstra": Inline(isomap_by_dijkstra, "isomap"),
}
