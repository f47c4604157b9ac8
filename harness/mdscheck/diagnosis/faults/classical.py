"""Faulty implementations of classical MDS. Each is the right method with one step replaced."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults import controls, signs
from mdscheck.diagnosis.faults.fault import Fault, Sign
from mdsref.numbers import Array

Pairs = tuple[Array, Array]


def centred(E: Array) -> Array:
    return np.asarray(-0.5 * (E - E.mean(axis=0) - E.mean(axis=1)[:, None] + E.mean()))


def gram(D: Array) -> Array:
    return centred(np.square(D, dtype=float))


def descending(B: Array, k: int = 0) -> Pairs:
    # LAPACK would print a complaint about infinite entries to standard output.
    values, vectors = np.linalg.eigh(np.asarray_chkfinite(B))
    return values[::-1], vectors[:, ::-1]


def root(values: Array) -> Array:
    return np.asarray(np.sqrt(np.maximum(values, 0)))


def mds(
    D: Array,
    k: int,
    *,
    gram: Callable[[Array], Array] = gram,
    solve: Callable[[Array, int], Pairs] = descending,
    root: Callable[[Array], Array] = root,
    finish: Callable[[Array, Array], Any] = lambda Y, values: Y,
) -> Any:
    values, vectors = solve(gram(D), k)
    return finish(vectors[:, :k] * root(values[:k]), values)


def _by_magnitude(B: Array, k: int) -> Pairs:
    values, vectors = descending(B)
    order = np.argsort(-abs(values), kind="stable")
    return values[order], vectors[:, order]


def _without_second(B: Array, k: int) -> Pairs:
    values, vectors = descending(B)
    return np.delete(values, 1), np.delete(vectors, 1, axis=1)


def _absolute_root(values: Array) -> Array:
    return np.asarray(np.sqrt(abs(values)))


def _general(B: Array, k: int) -> Pairs:
    values, vectors = np.linalg.eig(B)
    order = np.argsort(-values.real)
    return values[order], vectors[:, order]


def _one_of_each(B: Array, k: int) -> Pairs:
    """Like a partial solver that gives up inside a large cluster."""
    values, vectors = descending(B)
    lost = 1 < k < len(B) - 2 and values[k - 2] - values[k + 1] < 1e-12 * values[0] < 1e-6 * values[k]
    return values[: k - lost], vectors[:, : k - lost]


def _power_steps(B: Array, k: int) -> Pairs:
    V = np.random.default_rng(0).standard_normal((len(B), min(k, len(B))))
    shifted = B - min(np.linalg.eigvalsh(B)[0], 0) * np.eye(len(B))
    for _ in range(60):
        V = np.linalg.qr(shifted @ V)[0]
    return (V * (B @ V)).sum(axis=0), V


def _lingoes(D: Array) -> Array:
    B = gram(D)
    return np.asarray(B - min(np.linalg.eigvalsh(B)[0], 0) * (np.eye(len(B)) - 1 / len(B)))


def _from_first_point(D: Array) -> Array:
    E = np.square(D, dtype=float)
    return np.asarray((E[0] + E[:, :1] - E) / 2)


def _rows_as_points(D: Array) -> Array:
    X = D - D.mean(axis=0)
    return np.asarray(X @ X.T)


def _raw_buffer(D: Array) -> Array:
    """Like native code that is handed a pointer and assumes packed rows."""
    return gram(np.lib.stride_tricks.as_strided(D, strides=(len(D) * D.itemsize, D.itemsize)))


def _single(D: Array, k: int) -> Array:
    return np.asarray(mds(D, k, gram=lambda D: gram(D).astype(np.float32)))


def _stress_minimum(D: Array, k: int) -> Array:
    return np.asarray(exemplary.metric(D, k, None, 300)[0])


def _divides_by_largest(D: Array, k: int) -> Array:
    unit = 1 / float(D.max())
    return np.asarray(mds(D * unit, k) / unit)


class _Remembering:
    """Reuses the last answer when the input is close to the last input."""

    def __init__(self) -> None:
        self.last: tuple[Array, int, Array] | None = None

    def __call__(self, D: Array, k: int) -> Array:
        last = self.last
        if not last or (last[0].shape, last[1]) != (D.shape, k) or not np.allclose(last[0], D, atol=0):
            last = self.last = D, k, mds(D, k)
        return last[2]


def _fault(id: str, title: str, fix: str, sign: Sign | None = None, general: bool = False, **steps: Any) -> Fault:
    return Fault(id, "classical", title, fix, steps.get("model") or partial(mds, **steps), sign, general)


def _reporting(name: str, value: Callable[[Array, int], Any]) -> Callable[[Array, Array], Any]:
    return lambda Y, values: {"Y": Y, name: value(values, Y.shape[1])}


_SQUARE = "Square each distance, then centre: B = −½ H (D∘D) H."
_CLAMP = "Take the root of max(λ, 0)."
_BY_VALUE = "Sort the eigenvalues by value, largest first; ask an iterative solver for the largest algebraic ones."

# fmt: off
FAULTS = [
    _fault("root-of-negative", "the root of a negative eigenvalue is taken", _CLAMP,
           signs.nan_for_zero, True, root=np.sqrt),
    Fault("picked-by-magnitude", "classical", "eigenvalues are picked by magnitude, so negative ones become axes",
          _BY_VALUE, partial(mds, solve=_by_magnitude, root=_absolute_root), signs.negative_axis, either=True),
    _fault("root-of-absolute", "the root of a negative eigenvalue's absolute value is taken", _CLAMP,
           root=_absolute_root),
    _fault("displaced-by-negative", "a large negative eigenvalue displaces a positive one", _BY_VALUE,
           solve=_by_magnitude),
    _fault("large-tables", "large tables go to a solver that picks eigenvalues by magnitude", _BY_VALUE,
           model=lambda D, k: mds(D, k, solve=_by_magnitude, root=_absolute_root) if len(D) > 500 else mds(D, k)),
    _fault("unscaled-axes", "the axes are not scaled by the roots of the eigenvalues",
           "Multiply eigenvector j by √max(λⱼ, 0).", signs.unit_columns, True, root=np.ones_like),
    _fault("general-solver", "a general eigensolver gives skewed or complex axes",
           "Make B exactly symmetric, and use a solver for symmetric matrices.", signs.skewed, True, solve=_general),
    _fault("lost-ties", "a partial eigensolver loses tied eigenpairs",
           "Check how many pairs came back, and fall back to the full decomposition.",
           signs.lost_ties, True, solve=_one_of_each),
    _fault("integer-arithmetic", "integer input is not converted to floating point",
           "Convert it first: in an integer type, squares overflow and results are truncated.",
           controls.as_doubles, True, gram=lambda D: centred(D * D)),
    _fault("memory-layout", "the memory layout of the input matters",
           "Make a contiguous, writable copy first.", controls.contiguous, True, gram=_raw_buffer),
    _fault("single-precision", "the work is done in single precision",
           "Compute in doubles, or declare precision=float32.", signs.single_precision, True, model=_single),
    _fault("rounded-output", "the coordinates are rounded to a few decimals",
           "Return all the digits.", signs.few_digits, True, finish=lambda Y, values: Y.round(8)),
    _fault("undeclared-cutoff", "short axes are dropped by a relative cut-off",
           "Keep every positive eigenvalue, or declare rank_cutoff.", signs.short_axes_dropped, True,
           root=lambda values: root(values) * (values > 1e-9 * values[0])),
    _fault("units", "the answer depends on the units",
           "Make each tolerance relative to the size of the input, or divide by a power of two first.",
           controls.other_units, True, root=lambda values: root(values) * (values > 1e-8)),
    _fault("unsquared", "the distances are centred without being squared", _SQUARE,
           gram=lambda D: centred(D.astype(float))),
    _fault("matrix-square", "the distances are squared with a matrix product", _SQUARE,
           gram=lambda D: centred(D.astype(float) @ D)),
    _fault("squared-twice", "the distances are squared twice", _SQUARE,
           gram=lambda D: gram(np.square(D, dtype=float))),
    _fault("pca-of-rows", "PCA is run on the rows of the table", _SQUARE, gram=_rows_as_points),
    _fault("missing-half", "the factor ½ is missing, so distances are √2 too long", _SQUARE,
           signs.stretched_by(lambda n: 2**0.5), True, gram=lambda D: 2 * gram(D)),
    _fault("wrong-sign", "the Gram matrix has the wrong sign", _SQUARE, gram=lambda D: -gram(D)),
    _fault("uncentred", "the origin is the first object and not the centroid", _SQUARE, gram=_from_first_point),
    _fault("silent-correction", "a constant is added to make the table Euclidean (Lingoes)",
           "Correct the table only on request.", gram=_lingoes),
    _fault("covariance-scaling", "axes are scaled by variances, so distances shrink by √(n − 1)",
           "Scale by the eigenvalues of B itself.", signs.stretched_by(lambda n: (n - 1) ** -0.5), True,
           gram=lambda D: gram(D) / (len(D) - 1)),
    _fault("divided-by-n", "B is divided by n, so distances shrink by √n",
           "Scale by the eigenvalues of B itself.", signs.stretched_by(lambda n: n**-0.5), True,
           gram=lambda D: gram(D) / len(D)),
    _fault("no-root", "axes are scaled by the eigenvalues and not by their roots", _CLAMP,
           root=lambda values: np.maximum(values, 0)),
    _fault("smallest-first", "the smallest eigenvalues are kept", _BY_VALUE,
           solve=lambda B, k: tuple(np.flip(part, -1) for part in descending(B))),
    _fault("rows-for-columns", "rows of the eigenvector matrix are taken for eigenvectors",
           "The eigenvectors are the columns.", solve=lambda B, k: (descending(B)[0], descending(B)[1].T)),
    _fault("normalised-table", "the table is divided by its largest entry, and the map is not scaled back",
           "Multiply the map by the same factor.", gram=lambda D: gram(D / (D.max() or 1))),
    _fault("stretched", "the map is right but for a constant factor",
           "Scale axis j by exactly √λⱼ, and do not rescale the map afterwards.",
           signs.stretched, True, finish=lambda Y, values: Y * (1 + 1e-9)),
    _fault("off-centre", "the map is right but for a shift", "Leave the centroid at the origin.",
           signs.off_centre, finish=lambda Y, values: Y - Y[0]),
    _fault("row-order", "the rows of the map are in another order than the table's",
           "Keep the objects in the order given, or label the rows.",
           signs.rows_reordered, finish=lambda Y, values: Y[np.argsort(Y[:, 0])]),
    Fault("other-axes", "classical", "the axes are true principal axes, but not the leading ones", _BY_VALUE,
          partial(mds, solve=_without_second), signs.other_axes, either=True),
    _fault("always-planar", "k is ignored, and two axes are returned",
           "Pass k on.", model=lambda D, k: mds(D, 2)),
    _fault("stress-for-classical", "stress is minimised, which is metric and not classical MDS",
           "Use the eigendecomposition, or check this function with --operation metric.",
           signs.stress_minimum, model=_stress_minimum),
    _fault("stopped-early", "an iterative eigensolver stops before it has converged",
           "Iterate until the residual is at rounding level, or declare tolerance.",
           signs.stopped_early, True, solve=_power_steps),
    _fault("all-zeros", "a table of zeros is not handled",
           "Return coincident points, or refuse.", signs.degenerate_refused, True, model=_divides_by_largest),
    _fault("eigenvalues-rooted", "the roots of the eigenvalues are reported",
           "Report the eigenvalues of B.", finish=_reporting("eigenvalues", lambda values, k: root(values[:k]))),
    _fault("eigenvalues-ascending", "the eigenvalues are reported in ascending order",
           "Report them largest first, like the columns.",
           finish=_reporting("eigenvalues", lambda values, k: values[::-1])),
    _fault("eigenvalues-unsigned", "negative eigenvalues are reported as positive",
           "Keep their signs.", finish=_reporting("eigenvalues", lambda values, k: abs(values))),
    _fault("eigenvalue-convention", "the eigenvalues follow another convention than the declared one",
           "Declare the convention that they match.",
           signs.detail_says("right if declared", "They are right under another convention."), True,
           finish=_reporting("eigenvalues", lambda values, k: values / len(values))),
    _fault("share-of-kept", "shares are taken of the kept eigenvalues only",
           "Divide by a total over all eigenvalues, which does not change with k.",
           finish=_reporting("fit", lambda values, k: root(values[:k]) ** 2 / (root(values[:k]) ** 2).sum())),
    _fault("share-convention", "the share explained uses another total than the declared one",
           "Use one total for every k, and declare it.",
           signs.detail_says("it matches fit=", "It is right under another convention."), True,
           finish=_reporting("fit", lambda values, k: (root(values[:k]) ** 2).sum() / values.sum())),
    _fault("noise-as-rank", "rounding noise is counted as rank",
           "Count the eigenvalues above a multiple of n · ε · λ₁.",
           signs.rank_too_high, True, finish=_reporting("rank", lambda values, k: (values > 0).sum())),
    _fault("history", "the answer depends on earlier calls, or on chance",
           "Keep no state between calls, or key a cache by the exact input.",
           controls.afresh, True, model=_Remembering()),
]
# fmt: on
