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


class Superposition(NamedTuple):
    """The R, s and t that bring sBR + t closest to A, and the misfit that remains."""

    rotation: Matrix
    scale: Number
    shift: tuple[Number, ...]
    residual: Number
    """The minimum of ‖A − sBR − t‖_F."""


def procrustes(A: Any, B: Any, digits: int = 50) -> Alignment:
    """The orthogonal R that brings the points B closest to the points A, and its residual, to ``digits`` digits.

    It is `superimpose` with reflections, and with neither matrix centred or scaled.
    """
    found = superimpose(A, B, digits)
    return Alignment(found.rotation, found.residual)


def superimpose(
    A: Any, B: Any, digits: int = 50, *, reflections: bool = True, scaling: bool = False, centres: bool = False
) -> Superposition:
    """The least-squares fit of sBR + t to the points A, with R orthogonal, to ``digits`` digits.

    R = WZᵀ, from the singular value decomposition BᵀA = WΣZᵀ. Without ``reflections``, the last column of W changes
    its sign if that makes det R = 1. With ``scaling``, s = tr(RᵀBᵀA) / ‖B‖², unless B is zero; otherwise it is 1.
    With ``centres``, both matrices are centred first; otherwise t is 0.
    """
    # BᵀA squares the condition of the points, so it is decomposed to twice the digits.
    working = 2 * positive_integer(digits, "digits")
    given = read_matrix(A, "A"), read_matrix(B, "B")
    shapes = [points.numerators.shape for points in given]
    if shapes[0] != shapes[1]:
        raise ValueError(f"A and B must have the same shape, but have {shapes[0]} and {shapes[1]}")
    target, source = (points.centred() if centres else points for points in given)
    ctx = context(working)
    W, _, Zt = ctx.svd_r(ctx.matrix(rounded(source.transposed() @ target, working).tolist()))
    if not reflections and ctx.det(W * Zt) < 0:
        W[:, W.cols - 1] *= -1
    R = np.array((W * Zt).tolist(), dtype=object)
    goal, turned = rounded(target, working), rounded(source, working) @ R
    scale = (goal * turned).sum() / (turned * turned).sum() if scaling and source.numerators.any() else ctx.one
    shift = rounded(given[0] - target, working)[0] - rounded(given[1] - source, working)[0] @ R * scale
    residual = ctx.sqrt(ctx.fsum((goal - turned * scale).flat, squared=True))
    return Superposition(plain_matrix(R), plain(scale), tuple(map(plain, shift)), plain(residual))
