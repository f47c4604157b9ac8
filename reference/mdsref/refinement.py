"""Refining LAPACK's eigenvectors to any precision. Nothing here is trusted: ``proof`` checks the result.

Eigenvalues that doubles cannot tell well apart form a cluster. Newton steps separate the clusters from each
other, and then each cluster is shifted to zero, where doubles see more of it, and solved in the same way.
"""

from itertools import pairwise

import numpy as np

from mdsref.limbs import Doubles, Fixed, Mask, product

CLUSTER_GAP = 2.0**-22
"""Neighbours closer than this, relative to the norm, share a cluster. A step gains about log₂(gap/ε) bits."""

NEGLIGIBLE = 8
"""The units of the last place that rounding may leave in an entry that should be zero."""

_STEPS_PER_PLACE = 2
"""A step should gain 30 bits at the least gap and a place holds 20, so this limit only ends a stalled loop."""

_SPARE_STEPS = 4
"""Added to that limit, so that it leaves room when there are few places too."""


def diagonalise(A: Fixed, places: int) -> tuple[Fixed, Fixed]:
    """A row of eigenvalues and a matrix of eigenvectors, to about ``places`` places, for ‖A‖ ≤ ½."""
    A = A.carried()
    estimates, vectors = np.linalg.eigh(A.doubles(A.top))
    splits = np.diff(estimates) > CLUSTER_GAP * np.abs(estimates).max()
    labels = np.concatenate([[0], np.cumsum(splits)])
    L, X = _separate(A, estimates, vectors, labels[:, None] == labels, places)

    coupled = np.any(L.exceeds(NEGLIGIBLE, places) & ~np.eye(len(A), dtype=bool), axis=0)
    edges = {0, len(A)}
    for label in set(labels[coupled].tolist()):
        edges.update(np.searchsorted(labels, [label, label + 1]).tolist())
    values, columns = [], []
    for start, stop in pairwise(sorted(edges)):
        part = slice(start, stop)
        if coupled[part].any():
            cluster_values, rotation = _diagonalise_cluster(L[part, part], places)
            values.append(cluster_values)
            columns.append(product(X[:, part], rotation, places).rounded(places))
        else:
            values.append(L.diagonal()[:, part])
            columns.append(X[:, part])
    return Fixed.side_by_side(values), Fixed.side_by_side(columns)


def _diagonalise_cluster(block: Fixed, places: int) -> tuple[Fixed, Fixed]:
    """Shifting by a diagonal entry leaves a norm no larger than the cluster's width."""
    shift = block[:1, :1].masked(np.eye(len(block)))
    values, vectors = diagonalise(block - shift, places)
    return values + shift.diagonal(), vectors


def _separate(A: Fixed, estimates: Doubles, vectors: Doubles, together: Mask, places: int) -> tuple[Fixed, Fixed]:
    """An orthogonal X and a symmetric L with AX = XL, where L is zero unless two indices are ``together``.

    With Z = AX − XL, G = XᵀX − I and C = ½(XᵀZ + ZᵀX), a Newton step is

        X ← X + X(K − G/2),   Kᵢⱼ = Cᵢⱼ / (λⱼ − λᵢ) between clusters,
        L ← L + C inside them.

    The step is computed in doubles and so has few limbs, which makes it cheap to update Z and G in full.
    """
    n = len(A)
    gaps = np.where(together, np.inf, estimates - estimates[:, None])
    X = Fixed.from_doubles(vectors, 0, places)
    L = Fixed.from_doubles(np.diag(estimates), A.top, places)
    Z = (product(A, X, places) - product(X, L.diagonal(), places, np.multiply)).carried()
    G = product(X.transposed(), X, places) - Fixed.identity(n)
    twice_G = (G + G.transposed()).carried()

    for _ in range(_STEPS_PER_PLACE * places + _SPARE_STEPS):
        separated, orthogonal = _converged(Z, 2 * n, places), _converged(twice_G, 4 * n, places)
        if separated and orthogonal:
            break
        place = twice_G.top if separated else min(twice_G.top, Z.top - A.top)
        F = twice_G.doubles(place) / -4
        dL = None
        if not separated:  # otherwise Z is rounding noise, which small gaps would amplify
            C = vectors.T @ Z.doubles(place + A.top)
            C = (C + C.T) / 2
            F += C / gaps
            dL = Fixed.from_doubles(np.where(together, C, 0.0), place + A.top, places)
        dX = Fixed.from_doubles(vectors @ F, place, places)

        moved = (X + dX).carried()
        Z = Z + product(A, dX, places) - product(dX, L, places)
        if dL is not None:
            Z = Z - product(moved, dL, places)
            L = (L + dL).carried()
        M = product(dX.transposed(), X + moved, places)
        X, Z, twice_G = moved, Z.carried(), (twice_G + M + M.transposed()).carried()
    return L, X


def _converged(residual: Fixed, units: int, places: int) -> bool:
    """Whether the Frobenius norm is within ``units`` units of the last place."""
    return residual.top >= places - 1 and bool(np.linalg.norm(residual.doubles(places)) <= units)
