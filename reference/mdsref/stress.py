"""Stress in the normalisations in real use, and the Guttman transform.

δ is the table, d the map's distances, f the disparities and w the weights; sums run over i < j.
Every function works to ``digits`` digits, or in doubles if ``digits`` is None.
"""

from functools import lru_cache
from typing import Any, Literal

import numpy as np

from mdsref.isotonic import Ties, monotone_fit
from mdsref.numbers import Array, context, precise

Formula = Literal["raw", "per-input", "per-map", "sammon", "stress-1", "stress-2"]

FORMULAS: dict[Formula, str] = {
    "raw": "Σ w (δ − d)²",
    "per-input": "√(Σ w (δ − d)² / Σ w δ²)",
    "per-map": "√(Σ w (δ − d)² / Σ w d²)",
    "sammon": "Σ (w (δ − d)² / δ) / Σ w δ",
    "stress-1": "√(Σ w (f − d)² / Σ w d²)",
    "stress-2": "√(Σ w (f − d)² / Σ w (d − mean d)²)",
}


@lru_cache(maxsize=16)
def pairs(n: int) -> tuple[Array, Array]:
    """The row and column indices of all pairs of n objects, in the order 12, 13, ..., 23, ..."""
    rows, columns = np.triu_indices(n, 1)
    return rows, columns


def square(condensed: Array, n: int) -> Array:
    """The symmetric n × n table with a zero diagonal that has the entries ``condensed`` in `pairs` order."""
    table = np.zeros((n, n), dtype=condensed.dtype)
    table[pairs(n)] = table.T[pairs(n)] = condensed
    return table


def pair_distances(Y: Array) -> Array:
    """Distances between rows in `pairs` order, in Y's own arithmetic, adding the columns left to right."""
    i, j = pairs(len(Y))
    total = np.zeros(len(i), dtype=Y.dtype)
    for column in Y.T:
        difference = column[i] - column[j]
        total = total + difference * difference
    return np.asarray(np.sqrt(total))


def _terms(D: Any, Y: Any, weights: Any, digits: int | None) -> tuple[Array, Array, Array]:
    """δ, d and w over the pairs of positive weight."""
    D, Y = precise(D, digits), precise(Y, digits)
    if Y.ndim != 2 or D.shape != (len(Y), len(Y)):
        raise ValueError(f"a table of shape {D.shape} does not go with a map of shape {Y.shape}")
    index = pairs(len(Y))
    w = precise(np.ones(len(index[0])), digits) if weights is None else precise(weights, digits)[index]
    used = w > 0
    return D[index][used], pair_distances(Y)[used], w[used]


def disparities(D: Any, Y: Any, ties: Ties = "secondary", digits: int | None = 50) -> Array:
    """The isotonic fit of the distances in map Y against table D under the rule ``ties``, in `pairs` order."""
    delta, d, _ = _terms(D, Y, None, digits)
    return monotone_fit(delta, d, ties)


def stress(
    D: Any,
    Y: Any,
    formula: Formula = "raw",
    *,
    ties: Ties = "secondary",
    weights: Any = None,
    digits: int | None = 50,
) -> Any:
    """The stress of map Y for table D under one of `FORMULAS`; None where that is undefined.

    ``ties`` is the rule for the disparities of stress-1 and stress-2. ``weights`` is an n × n table, or None for
    equal weights.
    """
    if formula not in FORMULAS:
        raise ValueError(f"formula must be one of {', '.join(FORMULAS)}, not {formula!r}")
    delta, d, w = _terms(D, Y, weights, digits)
    if formula == "sammon":
        defined = len(delta) and (delta > 0).all()
        return (w * (delta - d) ** 2 / delta).sum() / (w * delta).sum() if defined else None
    goal = monotone_fit(delta, d, ties, w) if formula.startswith("stress") else delta
    misfit = (w * (goal - d) ** 2).sum()
    if formula == "raw":
        return misfit
    if formula == "per-input":
        sizes = delta
    elif formula == "stress-2":
        sizes = d - (w * d).sum() / w.sum()
    else:
        sizes = d
    total = (w * sizes**2).sum()
    return (misfit / total) ** 0.5 if total > 0 else None


def guttman(D: Any, Y: Any, *, weights: Any = None, digits: int | None = 50) -> Array:
    """The map after one SMACOF step from Y towards the table D, under an n × n table of ``weights`` if one is given.

    It is V⁺C(Y)Y: V is the Laplacian of w, and C that of wδ/d, with 0 where d = 0.
    """
    D, Y = precise(D, digits), precise(Y, digits)
    n = len(Y)
    W = precise(1 - np.eye(n) if weights is None else weights, digits)
    d = square(pair_distances(Y), n)
    used = (d > 0) & (W > 0)
    pull = np.zeros_like(W)
    pull[used] = W[used] * D[used] / d[used]
    CY = np.asarray(pull.sum(axis=1)[:, None] * Y - pull @ Y)
    if weights is None:
        return np.asarray(CY / n)
    # CY is centred, so adding a multiple of 11ᵀ makes V regular and leaves the solution unchanged.
    V = np.diag(W.sum(axis=1)) - W + W.max()
    if digits is None:
        try:
            return np.asarray(np.linalg.solve(V, CY))
        except np.linalg.LinAlgError:  # some objects are tied to the others by no weight
            return np.asarray(np.linalg.lstsq(V, CY)[0])
    ctx = context(digits)
    return np.asarray(precise(ctx.inverse(ctx.matrix(V.tolist())), digits) @ CY)
