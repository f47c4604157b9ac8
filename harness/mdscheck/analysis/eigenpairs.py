"""All eigenvalues and a few eigenvectors of a symmetric matrix, from one tridiagonalisation."""

import numpy as np
from scipy.linalg import eig_banded, eigvalsh_tridiagonal, lapack

from mdsref.bounds import EPS, Doubles


def eigenpairs(B: Doubles, k: int) -> tuple[Doubles, Doubles, Doubles]:
    """The eigenvalues in descending order, the vectors of the first k, and that of the last. Destroys B."""
    n = len(B)
    work = int(lapack.dsytrd_lwork(n, lower=1)[0])
    reflectors, diagonal, beside, tau, _ = lapack.dsytrd(B.T, lower=1, lwork=work, overwrite_a=1)
    values = np.asarray(eigvalsh_tridiagonal(diagonal, beside, lapack_driver="sterf"), dtype=float)
    wanted = [0, *range(n - k, n)]
    vectors = _by_inverse_iteration(diagonal, beside, values[wanted]) if 4 * k < n else None
    if vectors is None:
        # Divide and conquer, which is sure on ties. Older SciPy offers it only for banded matrices.
        band = np.array([diagonal, np.append(beside, 0)])
        vectors = np.asarray(eig_banded(band, lower=True)[1][:, wanted], dtype=float)
    # LAPACK's dormtr, which SciPy does not wrap, is this call.
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], tau, vectors[1:], 64 * (k + 66))[0]
    return values[::-1], vectors[:, :0:-1], vectors[:, 0]


def _by_inverse_iteration(diagonal: Doubles, beside: Doubles, values: Doubles) -> Doubles | None:
    """Eigenvectors of a tridiagonal matrix for known eigenvalues, or None unless they check out.

    LAPACK's subset drivers find the eigenvalues again by bisection, and can then lose tied ones.
    """
    n = len(diagonal)
    Z, _ = lapack.dstein(diagonal, beside, values, np.ones(n, np.int32), np.full(n, n, np.int32))
    residual = (diagonal[:, None] - values) * Z
    residual[1:] += beside[:, None] * Z[:-1]
    residual[:-1] += beside[:, None] * Z[1:]
    tolerance = 8 * n**0.5 * EPS
    accurate = np.linalg.norm(residual, axis=0).max() <= tolerance * np.abs(values).max()
    orthonormal = np.abs(Z.T @ Z - np.eye(len(values))).max() <= tolerance
    return np.asarray(Z) if accurate and orthonormal else None
