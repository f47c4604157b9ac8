"""Principal component analysis."""

from typing import Any, NamedTuple

import mpmath

from mdsref.eigen import decompose
from mdsref.inputs import positive_integer, read_matrix
from mdsref.numbers import context
from mdsref.outputs import Matrix, Number, plain, rounded


class Pca(NamedTuple):
    """The points on their principal axes, and the variance along each axis."""

    scores: Matrix
    """A row for each point and a column for each of the k leading components."""
    variances: tuple[Number, ...]
    """σᵢ² / (n − 1) in descending order, one for each feature."""


def pca(X: Any, k: int, digits: int = 50) -> Pca:
    """The scores on k axes and all variances of the points in the rows of X, to ``digits`` digits.

    The scores are U_k Σ_k, where HX = UΣVᵀ: classical MDS of the distances between the rows. The squares σᵢ² are
    the eigenvalues of both HX(HX)ᵀ and (HX)ᵀHX, and the smaller of the two is decomposed.
    """
    k = positive_integer(k, "k")
    centred = read_matrix(X, "X").centred()
    n, features = centred.numerators.shape
    if n < 2:
        raise ValueError("X must have at least 2 rows, but has 1")
    wide = n <= features
    spectrum = decompose(centred @ centred.transposed() if wide else centred.transposed() @ centred, digits)
    ctx = context(spectrum.digits)
    variances = [plain(ctx.fdiv(value, n - 1)) for value in spectrum.values if value > spectrum.radius]
    if wide:
        scores = spectrum.embedding(k)
    else:
        scores = mpmath.matrix(n, k)
        axes = spectrum.vectors.T.tolist()[: min(k, len(variances))]
        for i, point in enumerate(rounded(centred, spectrum.digits)):
            for j, axis in enumerate(axes):
                scores[i, j] = plain(ctx.fdot(point, axis))
    return Pca(scores, (*variances, *[mpmath.mp.zero] * (features - len(variances))))
