"""Right Procrustes alignments, with and without reflections, scaling and centring."""

import functools

import numpy as np
import scipy.linalg

from mdscheck.adapters import exemplary
from support import Inline


def polar_factor(A, B):
    return scipy.linalg.polar(B.T @ A)[0]


def kabsch(A, B):
    U, _, Vt = scipy.linalg.svd(A.T @ B, lapack_driver="gesvd")
    signs = np.append(np.ones(len(U) - 1), np.sign(np.linalg.det(U) * np.linalg.det(Vt)))
    return Vt.T * signs @ U.T


def by_quaternion(A, B):
    """Horn's method: the rotation is the leading eigenvector of a matrix of order 4."""
    M = B.T @ A
    axis = (M - M.T)[[1, 2, 0], [2, 0, 1]]
    N = np.block([[np.trace(M), axis], [axis[:, None], M + M.T - np.trace(M) * np.eye(3)]])
    w, *v = np.linalg.eigh(N)[1][:, -1]
    return (w * w - np.dot(v, v)) * np.eye(3) + 2 * np.outer(v, v) - 2 * w * np.cross(np.eye(3), v)


def fitting(turn, **conventions):
    """Reports all values from traces, which cancel where the exemplary code's differences do not."""

    def function(A, B):
        A, B = A.astype(float), B.astype(float)
        a, b = (X.mean(axis=0) if conventions.get("centres") else 0 * X[0] for X in (A, B))
        A, B = A - a, B - b
        R = turn(A, B)
        trace, whole = np.trace(R.T @ B.T @ A), (A * A).sum()
        s = trace / (B * B).sum() if conventions.get("scaling") else 1
        squared = max(whole - 2 * s * trace + s * s * (B * B).sum(), 0)
        forms = {"squared": squared, "norm": np.sqrt(squared), "standardised": squared / whole}
        return {"R": R, "scale": s, "shift": a - s * b @ R, "residual": forms[conventions.get("residual", "squared")]}

    return Inline(function, "procrustes", conventions)


def exemplary_with(**conventions):
    return Inline(functools.partial(exemplary.procrustes, **conventions), "procrustes", conventions)


RIGHT = {
    "procrustes-polar": Inline(polar_factor, "procrustes"),
    "procrustes-standardised": fitting(polar_factor, centres=True, scaling=True, residual="standardised"),
    "procrustes-kabsch": fitting(kabsch, reflections=False, residual="norm"),
    "procrustes-umeyama": fitting(kabsch, reflections=False, centres=True, scaling=True),
    "procrustes-quaternion": fitting(by_quaternion, reflections=False, centres=True, dimensions=3),
    "procrustes-differences": exemplary_with(reflections=False, scaling=True),
}
