"""Orthogonal Procrustes alignment."""

from typing import Any, NamedTuple

import numpy as np

from mdsref.inputs import positive_integer, read_matrix
from mdsref.numbers import context
from mdsref.outputs import Matrix, Number, plain, plain_matrix, rounded


class Alignment(NamedTuple):
    """The best way to turn one map B onto another A, and the misfit that remains."""

    rotation: Matrix
    """An orthogonal R that minimises ‖A − BR‖_F. It may be a reflection."""
    residual: Number
    """The minimum of ‖A − BR‖_F."""


def procrustes(A: Any, B: Any, digits: int = 50) -> Alignment:
    """The orthogonal R that brings the points B closest to the points A, and its residual, to ``digits`` digits.

    R = WZᵀ, from the singular value decomposition BᵀA = WΣZᵀ. Neither matrix is centred or scaled.
    """
    # BᵀA squares the condition of the points, so it is decomposed to twice the digits.
    working = 2 * positive_integer(digits, "digits")
    target, source = read_matrix(A, "A"), read_matrix(B, "B")
    shapes = target.numerators.shape, source.numerators.shape
    if shapes[0] != shapes[1]:
        raise ValueError(f"A and B must have the same shape, but have {shapes[0]} and {shapes[1]}")
    ctx = context(working)
    W, _, Zt = ctx.svd_r(ctx.matrix(rounded(source.transposed() @ target, working).tolist()))
    R = np.array((W * Zt).tolist(), dtype=object)
    misfit = rounded(target, working) - rounded(source, working) @ R
    return Alignment(plain_matrix(R), plain(ctx.sqrt(ctx.fsum(misfit.flat, squared=True))))
