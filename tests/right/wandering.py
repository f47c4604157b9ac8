"""Right stress methods that leave SMACOF's path, or that follow other conventions than the default ones."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from mdscheck.adapters import exemplary
from mdsref.isotonic import monotone_fit
from support import Inline

EPOCHS = 30
SLOW_FROM = 130
"""The methods that loop over points in Python leave out larger tables."""


def prepared(D, k, init):
    """The table and the start, both divided by the table's largest entry, and that entry."""
    D = np.asarray(D, dtype=float)
    exemplary.metric(D, k, init, 0)  # refuses what cannot be mapped
    start = exemplary.classical(D, k)["Y"] if init is None else init
    return D / D.max(), start / D.max(), D.max()


def coordinate_descent(D, k, init, max_iter):
    D, Y, unit = prepared(D, k, init)
    for _ in range(max_iter):
        before = Y.copy()
        for i in range(len(Y)):
            away = Y[i] - Y
            d = np.sqrt((away * away).sum(axis=1))
            Y[i] = (Y.sum(axis=0) - Y[i] + (D[i] / np.where(d > 0, d, np.inf)) @ away) / (len(Y) - 1)
        if abs(Y - before).max() < 3e-4:
            break
    return Y * unit, ((pdist(Y) - squareform(D, checks=False)) ** 2).sum() * unit**2


def stochastic(D, k, init, max_iter):
    """Moves disjoint pairs towards their distance, in shrinking steps. The first steps forget the start."""
    D, Y, unit = prepared(D, k, init)
    n, chance = len(D), np.random.default_rng(7)
    for rate in np.geomspace(1, 0.02 / n, min(max_iter, EPOCHS)):
        for _ in range(max(n, 24)):
            i, j = chance.permutation(n)[: n - n % 2].reshape(2, -1)
            away = Y[i] - Y[j]
            d = np.sqrt((away * away).sum(axis=1))
            move = away * (rate * (d - D[i, j]) / np.where(d > 0, 2 * d, np.inf))[:, None]
            Y[i] -= move
            Y[j] += move
    return Y * unit


def best_of_three(solve):
    def function(D, k, init, max_iter):
        starts = np.random.default_rng(5).standard_normal((2, len(D), k)) * float(D.max())
        return min((solve(D, k, start, max_iter) for start in (init, *starts)), key=lambda found: found[1])

    return function


def accelerated(D, k, init, max_iter):
    """Extrapolates from two steps, and does not check that the stress fell."""
    D, Y, unit = prepared(D, k, init)
    previous = Y
    for step in range(max_iter):
        previous, (Y, stress) = Y, exemplary.metric(D, k, Y + step / (step + 6) * (Y - previous), 1)
        if abs(Y - previous).max() < 1e-4:
            break
    return Y * unit, stress * unit**2


def on_principal_axes(Y):
    Y = Y - Y.mean(axis=0)
    return Y @ np.linalg.svd(Y, full_matrices=len(Y) < Y.shape[1])[2].T


def turned(D, k, init, max_iter):
    Y, stress = exemplary.metric(D, k, init, max_iter)
    return on_principal_axes(Y), stress


def like_r_smacof(ties=None):
    """Fits the table scaled to Σwδ² = n(n − 1)/2, and leaves the map in those units. With a tie rule it is ordinal."""

    def function(D, k, init, max_iter, weights=None, missing=None):
        Y = exemplary.metric(D, k, init, 0, weights, missing)[0]
        W = (1 - np.eye(len(D)) if weights is None else weights) * (1 if missing is None else ~missing)
        w, delta = squareform(W, checks=False), squareform(np.nan_to_num(D.astype(float)), checks=False)
        inverse, used, count = np.linalg.inv(np.diag(W.sum(axis=1)) - W + W.max()), w > 0, len(w)
        goal = delta / delta.max()
        goal, Y = goal * np.sqrt(count / (w @ goal**2)), Y / abs(Y).max()
        d = pdist(Y)
        Y, d = (values * (w @ (goal * d)) / (w @ d**2) for values in (Y, d))
        stress = w @ (goal - d) ** 2 / count
        for _ in range(max_iter):
            pull = squareform(w * goal / np.where(d > 0, d, np.inf))
            Y = inverse @ (pull.sum(axis=1)[:, None] * Y - pull @ Y)
            d = pdist(Y)
            if ties:
                goal[used] = monotone_fit(delta[used], d[used], ties, w[used])
                goal *= np.sqrt(count / (w @ goal**2))
            before, stress = stress, w @ (goal - d) ** 2 / count
            if before - stress < 1e-6:
                break
        return Y, np.sqrt(stress)

    return function


def like_meta_mds(D, k, init, max_iter):
    """Takes neither a start nor a limit, and turns and rescales the best map of several."""
    Y, stress = best_of_three(exemplary.nonmetric)(D, k, None, 100)
    return on_principal_axes(Y / abs(Y).max()), stress


def insisting(D, k, init, max_iter):
    """Raises unless it has converged."""
    Y, stress = exemplary.metric(D, k, init, max_iter)
    if not np.array_equal(Y, exemplary.metric(D, k, init, max_iter + 1)[0]):
        raise ValueError("not converged")
    return Y, stress


def unit_wide(D, k, init, max_iter):
    if k not in (2, 3):
        raise NotImplementedError
    Y = exemplary.metric(D, k, init, max_iter)[0]
    return Y / abs(Y).max()


_R = {"units": "normalised", "smacof": True, "weights": True, "missing": True}
_SLOW = {"largest_n": SLOW_FROM}

RIGHT = {
    "metric-coordinate-descent": Inline(coordinate_descent, "metric", _SLOW),
    "metric-stochastic": Inline(stochastic, "metric", _SLOW),
    "metric-restarts": Inline(best_of_three(exemplary.metric), "metric", _SLOW),
    "metric-accelerated": Inline(accelerated, "metric", _SLOW),
    "metric-turned": Inline(turned, "metric", {"smacof": True}),
    "metric-r-smacof": Inline(like_r_smacof(), "metric", _R | {"stress": "per-input"}),
    "metric-insisting": Inline(insisting, "metric", {"raises_at_limit": True}),
    "metric-unit-wide": Inline(unit_wide, "metric", {"units": "free", "axes": [2, 3]}),
    "nonmetric-r-smacof": Inline(
        like_r_smacof("primary"), "nonmetric", _R | {"stress": "per-disparity", "ties": "primary"}
    ),
    "nonmetric-meta-mds": Inline(like_meta_mds, "nonmetric", {"start": False, "iteration_limit": False, **_SLOW}),
}
