"""Plausible bugs of independent implementations, written by a model that had not read diagnosis/faults/.

Each is a right implementation with one slip. ``BUGS`` maps a name to its operation and function.
"""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, pdist, squareform

BUGS = {}


def bug(operation="classical"):
    def register(function):
        BUGS[function.__name__] = operation, function
        return function

    return register


def gram(D):
    E = np.square(D, dtype=float)
    return -0.5 * (E - E.mean(axis=0) - E.mean(axis=1)[:, None] + E.mean())


def eigenpairs(B):
    values, vectors = np.linalg.eigh(B)
    return values[::-1], vectors[:, ::-1]


def embed(B, k):
    values, vectors = eigenpairs(B)
    return vectors[:, :k] * np.sqrt(np.maximum(values[:k], 0))


def cmds(D, k):
    return embed(gram(D), k)


@bug()
def kilometres(D, k):
    return cmds(D / 1000, k)


@bug()
def last_row_unfilled(D, k):
    Y = cmds(D, k)
    Y[-1] = 0
    return Y


@bug()
def first_point_at_origin(D, k):
    Y = cmds(D, k)
    return Y - Y[0]


@bug()
def skips_first_axis(D, k):
    """As Laplacian eigenmaps must."""
    return cmds(D, k + 1)[:, 1:]


@bug()
def three_axis_buffer(D, k):
    Y = cmds(D, k)
    Y[:, 3:] = 0
    return Y


@bug()
def blocks_of_sixteen(D, k):
    """The remainder after the last full block is never copied out."""
    Y = cmds(D, k)
    if len(D) > 16:
        Y[len(D) // 16 * 16 :] = 0
    return Y


@bug()
def rows_sorted(D, k):
    Y = cmds(D, k)
    return Y[np.argsort(Y[:, 0])]


@bug()
def column_major_reshape(D, k):
    Y = cmds(D, k)
    return Y.ravel(order="F").reshape(Y.shape)


@bug()
def rounded_output(D, k):
    return cmds(D, k).round(6)


@bug()
def normalised_and_not_restored(D, k):
    return cmds(D / (D.max() or 1), k)


@bug()
def duplicates_dropped(D, k):
    return cmds(*(D[np.ix_(keep, keep)] for keep in [np.sort(np.unique(D, axis=0, return_index=True)[1])]), k)


@bug()
def zeros_taken_as_missing(D, k):
    D = D.astype(float)
    missing = (D == 0) & ~np.eye(len(D), dtype=bool)
    return cmds(np.where(missing, D.mean(), D), k)


@bug()
def silently_corrected(D, k):
    values = eigenpairs(gram(D))[0]
    if values[-1] < -1e-9 * values[0]:
        return cmds(np.sqrt(np.square(D, dtype=float) - 2 * values[-1] * (1 - np.eye(len(D)))), k)
    return cmds(D, k)


@bug()
def crashes_on_rank_one(D, k):
    values, vectors = eigenpairs(gram(D))
    kept = values > 1e-12 * values[0]
    return (vectors[:, kept].squeeze() * np.sqrt(values[kept]))[:, :k]


@bug()
def one_axis_crash(D, k):
    Y = cmds(D, k)
    Y[:, 1] *= np.sign(Y[0, 1]) or 1
    return Y


@bug()
def small_second_axis(D, k):
    Y = cmds(D, k)
    return Y / np.arange(1, Y.shape[1] + 1)


@bug()
def output_in_input_type(D, k):
    return cmds(D, k).astype(D.dtype)


@bug()
def outliers_clipped(D, k):
    positive = D[D > 0]
    return cmds(np.minimum(D, 3 * np.median(positive)) if positive.size else D, k)


@bug()
def landmarks_above_twenty(D, k):
    if len(D) <= 20:
        return cmds(D, k)
    E, L = np.square(D[:, :20], dtype=float), cmds(D[:20, :20], k)
    return 0.5 * (E[:20].mean(axis=0) - E) @ np.linalg.pinv(L, 1e-6).T


@bug()
def even_sizes_only(D, k):
    """A loop unrolled by two leaves the last column out of the row sums."""
    E = np.square(D, dtype=float)
    means = E[:, : len(D) // 2 * 2].sum(axis=1) / len(D)
    return embed(-0.5 * (E - means - means[:, None] + means.mean()), k)


@bug()
def ridge(D, k):
    B = gram(D)
    return embed(B + 1e-4 * np.trace(B) * np.eye(len(B)), k)


@bug()
def rejects_triangle_violations(D, k):
    D = D.astype(float)
    if (D[:, :, None] > (D[:, None, :] + D[None]) * (1 + 1e-6)).any():
        raise ValueError("not a metric")
    return cmds(D, k)


@bug("features")
def median_centred(X, k):
    U, s, _ = np.linalg.svd(X - np.median(X.astype(float), axis=0), full_matrices=False)
    return (U * s)[:, :k]


@bug("features")
def wide_data_transposed(X, k):
    C = X - X.astype(float).mean(axis=0)
    U, s, _ = np.linalg.svd(C.T if X.shape[1] > len(X) else C, full_matrices=False)
    return (U * s)[:, :k]


@bug("eigen")
def diagonal_shortcut(B):
    if np.count_nonzero(B) == np.count_nonzero(B.diagonal()):
        return np.sort(B.diagonal())[::-1], np.eye(len(B))
    return eigenpairs(B.astype(float))


def smacof(D, Y, steps):
    for _ in range(steps):
        d = squareform(pdist(Y))
        ratio = np.divide(D, d, out=np.zeros_like(d), where=d > 0)
        Y = (ratio.sum(axis=1)[:, None] * Y - ratio @ Y) / len(D)
    return Y


def raw_stress(D, Y):
    return np.square(squareform(D, checks=False) - pdist(Y)).sum()


@bug("metric")
def unit_radius_output(D, k, init, max_iter):
    Y = smacof(D, cmds(D, k) if init is None else init, max_iter)
    Y = Y / np.sqrt(np.square(Y).sum() / len(Y))
    return Y, raw_stress(D, Y)


@bug("metric")
def own_start_is_zero(D, k, init, max_iter):
    Y = smacof(D, np.zeros((len(D), k)) if init is None else init, max_iter)
    return Y, raw_stress(D, Y)


@bug("isotonic")
def fitted_values_left_sorted(x, y):
    _, group, counts = np.unique(x, return_inverse=True, return_counts=True)
    return np.sort(isotonic_regression(np.bincount(group, y) / counts, weights=counts).x[group])


@bug("procrustes")
def determinant_fix_on_first_axis(A, B):
    W, _, Zt = np.linalg.svd(B.T.astype(float) @ A)
    if np.linalg.det(W @ Zt) < 0:
        W[:, 0] *= -1
    return W @ Zt


@bug("isomap")
def hop_counts(X, k, n_neighbors):
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    graph = np.zeros(D.shape)
    np.put_along_axis(graph, np.argsort(D, kind="stable")[:, :n_neighbors], 1, 1)
    paths = shortest_path(graph, directed=False)
    if np.isinf(paths).any():
        raise ValueError("disconnected")
    return cmds(paths, k)
