"""Faulty implementations of classical MDS. Each is the right method with one step replaced.

The numbers in a model, such as a cut-off or a count of steps, are typical of real faults and not critical.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults import controls, signs
from mdscheck.diagnosis.faults.fault import Fault, because
from mdscheck.report import Reason
from mdsref.numbers import Array

Pairs = tuple[Array, Array]


def centred(E: Array) -> Array:
    """−½HEH, for any square E."""
    return np.asarray(-0.5 * (E - E.mean(axis=0) - E.mean(axis=1)[:, None] + E.mean()))


def gram(D: Array) -> Array:
    """The Gram matrix of a table."""
    return centred(np.square(D, dtype=float))


def descending(B: Array, k: int = 0) -> Pairs:
    """All eigenvalues of B, largest first, and their vectors. A faulty solver in its place may use k."""
    # LAPACK would print a complaint about infinite entries to standard output.
    values, vectors = np.linalg.eigh(np.asarray_chkfinite(B))
    return values[::-1], vectors[:, ::-1]


def root(values: Array) -> Array:
    """The lengths of the axes that these eigenvalues give."""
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
    """Classical MDS from its four steps. ``finish`` gets the map and all eigenvalues, and makes the answer."""
    values, vectors = solve(gram(D), k)
    return finish(vectors[:, :k] * root(values[:k]), values)


def _by_magnitude(B: Array, k: int) -> Pairs:
    values, vectors = descending(B)
    order = np.argsort(-abs(values), kind="stable")
    return values[order], vectors[:, order]


def _ascending(B: Array, k: int) -> Pairs:
    values, vectors = descending(B)
    return values[::-1], vectors[:, ::-1]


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
    count = k - 1 if lost else k
    return values[:count], vectors[:, :count]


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


def _reporting(name: str, value: Callable[[Array, int], Any]) -> Callable[[Array, Array], Any]:
    return lambda Y, values: {"Y": Y, name: value(values, Y.shape[1])}


_SQUARE = "Square each distance, then centre: B = −½ H (D∘D) H."
_CLAMP = "Take the root of max(λ, 0)."
_BY_VALUE = "Sort the eigenvalues by value, largest first; ask an iterative solver for the largest algebraic ones."

FAULTS = [
    Fault(
        id="root-of-negative",
        operation="classical",
        title="the root of a negative eigenvalue is taken",
        fix=_CLAMP,
        model=partial(mds, root=np.sqrt),
        sign=signs.nan_for_zero,
        general=True,
        wanders=True,
    ),
    Fault(
        id="picked-by-magnitude",
        operation="classical",
        title="eigenvalues are picked by magnitude, so negative ones become axes",
        fix=_BY_VALUE,
        model=partial(mds, solve=_by_magnitude, root=_absolute_root),
        sign=signs.negative_axis,
        either=True,
    ),
    Fault(
        id="root-of-absolute",
        operation="classical",
        title="the root of a negative eigenvalue's absolute value is taken",
        fix=_CLAMP,
        model=partial(mds, root=_absolute_root),
    ),
    Fault(
        id="displaced-by-negative",
        operation="classical",
        title="a large negative eigenvalue displaces a positive one",
        fix=_BY_VALUE,
        model=partial(mds, solve=_by_magnitude),
    ),
    Fault(
        id="displaced-and-rooted",
        operation="classical",
        title="eigenvalues are picked by magnitude, and the root of a negative one is taken",
        fix=f"{_BY_VALUE} {_CLAMP}",
        model=partial(mds, solve=_by_magnitude, root=np.sqrt),
        sign=signs.nan_for_dominant,
    ),
    Fault(
        id="unscaled-axes",
        operation="classical",
        title="the axes are not scaled by the roots of the eigenvalues",
        fix="Multiply eigenvector j by √max(λⱼ, 0).",
        model=partial(mds, root=np.ones_like),
        sign=signs.unit_columns,
        survives=signs.strikes_most,
        general=True,
    ),
    Fault(
        id="general-solver",
        operation="classical",
        title="tied axes are not at right angles, or the answer is complex",
        fix="A solver for general matrices does this. Make B exactly symmetric, and use one for symmetric matrices.",
        model=partial(mds, solve=_general),
        sign=signs.skewed,
        general=True,
        wanders=True,
    ),
    Fault(
        id="lost-ties",
        operation="classical",
        title="tied eigenpairs are lost",
        fix="A partial solver can do this. Count the pairs that come back, and fall back to the full decomposition.",
        model=partial(mds, solve=_one_of_each),
        sign=signs.lost_ties,
        general=True,
        wanders=True,
    ),
    Fault(
        id="integer-arithmetic",
        operation="classical",
        title="integer input is not converted to floating point",
        fix="Convert it first: in an integer type, squares overflow and results are truncated.",
        model=partial(mds, gram=lambda D: centred(D * D)),
        sign=controls.as_doubles,
        general=True,
    ),
    Fault(
        id="memory-layout",
        operation="classical",
        title="the memory layout of the input matters",
        fix="Make a contiguous, writable copy first.",
        model=partial(mds, gram=_raw_buffer),
        sign=controls.contiguous,
        general=True,
    ),
    Fault(
        id="single-precision",
        operation="classical",
        title="the work or its result is held in single precision",
        fix="Compute in doubles.",
        declarable="precision",
        model=_single,
        sign=signs.single_precision,
        general=True,
    ),
    Fault(
        id="rounded-output",
        operation="classical",
        title="the coordinates are rounded to a few decimals",
        fix="Return all the digits.",
        model=partial(mds, finish=lambda Y, values: Y.round(8)),
        sign=signs.few_digits,
        absorbs="units",
        general=True,
    ),
    Fault(
        id="undeclared-cutoff",
        operation="classical",
        title="short axes are dropped by a relative cut-off",
        fix="Keep every positive eigenvalue.",
        declarable="rank_cutoff",
        model=partial(mds, root=lambda values: root(np.where(values > 1e-9 * values[0], values, 0))),
        sign=signs.short_axes_dropped,
        general=True,
    ),
    Fault(
        id="units",
        operation="classical",
        title="the answer depends on the units",
        fix="Make each tolerance relative to the size of the input, or divide by a power of two first.",
        model=partial(mds, root=lambda values: root(np.where(values > 1e-8, values, 0))),
        sign=controls.other_units,
        survives=controls.threshold_holds,
        general=True,
    ),
    Fault(
        id="unsquared",
        operation="classical",
        title="the distances are centred without being squared",
        fix=_SQUARE,
        model=partial(mds, gram=lambda D: centred(D.astype(float))),
    ),
    Fault(
        id="matrix-square",
        operation="classical",
        title="all the objects are mapped to one point",
        fix="Check that B has positive eigenvalues, and that they are kept. A matrix product for D∘D leaves none.",
        model=partial(mds, gram=lambda D: centred(D.astype(float) @ D)),
        survives=signs.strikes_most,
    ),
    Fault(
        id="squared-twice",
        operation="classical",
        title="the distances are squared twice",
        fix=_SQUARE,
        model=partial(mds, gram=lambda D: gram(np.square(D, dtype=float))),
    ),
    Fault(
        id="pca-of-rows",
        operation="classical",
        title="PCA is run on the rows of the table",
        fix=_SQUARE,
        model=partial(mds, gram=_rows_as_points),
    ),
    Fault(
        id="missing-half",
        operation="classical",
        title="the factor ½ is missing, so distances are √2 too long",
        fix=_SQUARE,
        model=partial(mds, gram=lambda D: 2 * gram(D)),
        sign=signs.stretched_by(lambda n: 2**0.5),
        survives=signs.strikes_most,
        general=True,
    ),
    Fault(
        id="wrong-sign",
        operation="classical",
        title="the Gram matrix has the wrong sign",
        fix=_SQUARE,
        model=partial(mds, gram=lambda D: -gram(D)),
    ),
    Fault(
        id="uncentred",
        operation="classical",
        title="the origin is the first object and not the centroid",
        fix=_SQUARE,
        model=partial(mds, gram=_from_first_point),
    ),
    Fault(
        id="no-grand-mean",
        operation="classical",
        title="the grand mean is not added back in double centring",
        fix=_SQUARE,
        model=partial(mds, gram=lambda D: gram(D) + np.square(D, dtype=float).mean() / 2),
    ),
    Fault(
        id="silent-correction",
        operation="classical",
        title="a constant is added to make the table Euclidean (Lingoes)",
        fix="Correct the table only on request.",
        model=partial(mds, gram=_lingoes),
    ),
    Fault(
        id="covariance-scaling",
        operation="classical",
        title="axes are scaled by variances, so distances shrink by √(n − 1)",
        fix="Scale by the eigenvalues of B itself.",
        model=partial(mds, gram=lambda D: gram(D) / (len(D) - 1)),
        sign=signs.stretched_by(lambda n: (n - 1) ** -0.5),
        survives=signs.strikes_most,
        general=True,
    ),
    Fault(
        id="divided-by-n",
        operation="classical",
        title="B is divided by n, so distances shrink by √n",
        fix="Scale by the eigenvalues of B itself.",
        model=partial(mds, gram=lambda D: gram(D) / len(D)),
        sign=signs.stretched_by(lambda n: n**-0.5),
        survives=signs.strikes_most,
        general=True,
    ),
    Fault(
        id="no-root",
        operation="classical",
        title="axes are scaled by the eigenvalues and not by their roots",
        fix=_CLAMP,
        model=partial(mds, root=lambda values: np.maximum(values, 0)),
    ),
    Fault(
        id="smallest-first",
        operation="classical",
        title="the smallest eigenvalues are kept",
        fix=_BY_VALUE,
        model=partial(mds, solve=_ascending),
    ),
    Fault(
        id="rows-for-columns",
        operation="classical",
        title="rows of the eigenvector matrix are taken for eigenvectors",
        fix="The eigenvectors are the columns.",
        model=partial(mds, solve=lambda B, k: (descending(B)[0], descending(B)[1].T)),
    ),
    Fault(
        id="normalised-table",
        operation="classical",
        title="the table is divided by its largest entry, and the map is not scaled back",
        fix="Multiply the map by the same factor.",
        model=partial(mds, gram=lambda D: gram(D / (D.max() or 1))),
    ),
    Fault(
        id="stretched",
        operation="classical",
        title="the map is right but for a constant factor",
        fix="Scale axis j by exactly √λⱼ, and do not rescale the map afterwards.",
        model=partial(mds, finish=lambda Y, values: Y * (1 + 1e-9)),
        sign=signs.stretched,
        survives=signs.one_factor,
        general=True,
    ),
    Fault(
        id="off-centre",
        operation="classical",
        title="the map is right but for a shift",
        fix="Leave the centroid at the origin.",
        model=partial(mds, finish=lambda Y, values: Y - Y[0]),
        sign=signs.off_centre,
    ),
    Fault(
        id="row-order",
        operation="classical",
        title="the rows of the map are in another order than the table's",
        fix="Keep the objects in the order given, or label the rows.",
        model=partial(mds, finish=lambda Y, values: Y[np.argsort(Y[:, 0])]),
        sign=signs.rows_reordered,
    ),
    Fault(
        id="other-axes",
        operation="classical",
        title="the axes are true principal axes, but not the leading ones",
        fix=_BY_VALUE,
        model=partial(mds, solve=_without_second),
        sign=signs.other_axes,
        either=True,
    ),
    Fault(
        id="always-planar",
        operation="classical",
        title="k is ignored, and two axes are returned",
        fix="Pass k on.",
        model=lambda D, k: mds(D, 2),
    ),
    Fault(
        id="stress-for-classical",
        operation="classical",
        title="stress is minimised, which is metric and not classical MDS",
        fix="Use the eigendecomposition, or check this function with --operation metric.",
        model=_stress_minimum,
        sign=signs.stress_minimum,
    ),
    Fault(
        id="stopped-early",
        operation="classical",
        title="the axes are only approximate eigenvectors",
        fix="If the solver iterates or samples, go on until the residual is at rounding level.",
        declarable="tolerance",
        model=partial(mds, solve=_power_steps),
        sign=signs.stopped_early,
        general=True,
    ),
    Fault(
        id="all-zeros",
        operation="classical",
        title="a table of zeros is not handled",
        fix="Return coincident points, or refuse.",
        model=_divides_by_largest,
        sign=signs.degenerate_refused,
        general=True,
    ),
    Fault(
        id="eigenvalues-rooted",
        operation="classical",
        title="the roots of the eigenvalues are reported",
        fix="Report the eigenvalues of B.",
        model=partial(mds, finish=_reporting("eigenvalues", lambda values, k: root(values[:k]))),
    ),
    Fault(
        id="eigenvalues-ascending",
        operation="classical",
        title="the eigenvalues are reported in ascending order",
        fix="Report them largest first, like the columns.",
        model=partial(mds, finish=_reporting("eigenvalues", lambda values, k: values[::-1])),
    ),
    Fault(
        id="eigenvalues-unsigned",
        operation="classical",
        title="negative eigenvalues are reported as positive",
        fix="Keep their signs.",
        model=partial(mds, finish=_reporting("eigenvalues", lambda values, k: abs(values))),
    ),
    Fault(
        id="last-eigenvalue-dropped",
        operation="classical",
        title="the last eigenvalue is left out of the list, in place of the zero one",
        fix="Leave out the eigenvalue that is zero, wherever it stands, or none.",
        model=partial(mds, finish=_reporting("eigenvalues", lambda values, k: values[:-1])),
        sign=signs.last_eigenvalue_dropped,
        conventions={"eigenvalues": "nonzero"},
    ),
    Fault(
        id="eigenvalue-convention",
        operation="classical",
        title="the eigenvalues follow another convention than the declared one",
        fix="Declare the convention that they match.",
        model=partial(mds, finish=_reporting("eigenvalues", lambda values, k: values / len(values))),
        sign=because(Reason.OTHER_LISTING, "They are right under another convention."),
        survives=controls.one_declaration_fits,
        general=True,
    ),
    Fault(
        id="share-of-kept",
        operation="classical",
        title="shares are taken of the kept eigenvalues only",
        fix="Divide by a total over all eigenvalues, which does not change with k.",
        model=partial(
            mds, finish=_reporting("fit", lambda values, k: root(values[:k]) ** 2 / (root(values[:k]) ** 2).sum())
        ),
    ),
    Fault(
        id="share-without-last",
        operation="classical",
        title="the total behind the share explained leaves out the last eigenvalue",
        fix="Sum over all n eigenvalues: the last is not zero unless the table is Euclidean.",
        model=partial(
            mds, finish=_reporting("fit", lambda values, k: (root(values[:k]) ** 2).sum() / abs(values[:-1]).sum())
        ),
    ),
    Fault(
        id="share-convention",
        operation="classical",
        title="the share explained uses another total than the declared one",
        fix="Use one total for every k, and declare it.",
        model=partial(mds, finish=_reporting("fit", lambda values, k: (root(values[:k]) ** 2).sum() / values.sum())),
        sign=because(Reason.OTHER_TOTAL, "It is right under another convention."),
        general=True,
    ),
    Fault(
        id="noise-as-rank",
        operation="classical",
        title="rounding noise is counted as rank",
        fix="Count the eigenvalues above a multiple of n · ε · λ₁.",
        model=partial(mds, finish=_reporting("rank", lambda values, k: (values > 0).sum())),
        sign=signs.rank_too_high,
        general=True,
        wanders=True,
    ),
    Fault(
        id="history",
        operation="classical",
        title="the answer depends on earlier calls, or on chance",
        fix="Keep no state between calls, or key a cache by the exact input.",
        model=_Remembering(),
        sign=controls.afresh,
        general=True,
    ),
]
