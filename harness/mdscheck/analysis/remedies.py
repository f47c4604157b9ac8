"""What would make a table Euclidean: Lingoes' constant, Cailliez's, or its square root; and the shares after each."""

from typing import Any, Literal

import msgspec
import numpy as np

from mdscheck.analysis.methods import Correction
from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.cailliez import cailliez_constant, estimate_constant
from mdsref.bounds import EPS, Doubles, centre, norm, row_blocks

_DENSE_UP_TO = 600
"""Up to this n the suite's own constant and full decompositions are quick. Beyond it, Krylov methods are used."""

_TOLERANCE = 1e-7
"""The relative accuracy of those methods. Reports print six digits."""

_ROWS_PER_AXIS = 60
"""With fewer rows than this for each axis, a full decomposition is the quicker."""

_LEADING = 10
"""So many eigenvalues of the square root tell whether it has few dimensions."""

_NEARLY_ALL = 0.999
"""The share of the trace that few dimensions must hold."""


class Remedy(msgspec.Struct, frozen=True, kw_only=True):
    """One way to change the table, and the map that it gives."""

    correction: Correction
    constant: float | None
    """Lingoes' is in units of ``unit``², and Cailliez's in the table's. The square root has none."""
    euclidean: Literal["yes", "within_rounding", "no"]
    shares: tuple[float, ...]
    """Of each of the k axes, over the sum of all eigenvalues."""


def remedies(table: Scaled, values: Doubles, k: int) -> tuple[Remedy, ...]:
    """The three remedies for a table that is not Euclidean. ``values`` are all its scaled eigenvalues, descending."""
    n, lingoes = len(table), max(-float(values[-1]), 0.0)
    centred = np.delete(values, np.abs(values).argmin())  # the constant vector's zero gains nothing
    raised = np.append(centred + lingoes, 0)
    D = table.lengths
    cailliez = cailliez_constant(D) if n <= _DENSE_UP_TO else estimate_constant(D, _TOLERANCE)[0]
    B, root = centre(np.square(table[:])), centre(table[:])
    for rows in row_blocks(n):
        B[rows] += 2 * cailliez * root[rows] - cailliez**2 / (2 * n)
    B[np.diag_indices(n)] += cailliez**2 / 2
    corrected = _shares(B, k)
    del B
    return (
        Remedy(
            correction="lingoes",
            constant=lingoes * table.square,
            euclidean="yes",
            shares=tuple((raised[:k] / raised.sum()).tolist()),
        ),
        Remedy(correction="cailliez", constant=float(table.up(cailliez)), euclidean="yes", shares=corrected),
        Remedy(correction="sqrt", constant=None, euclidean=_root_is_euclidean(table, root), shares=_shares(root, k)),
    )


def root_has_few_dimensions(table: Scaled) -> bool:
    """Whether a few axes hold nearly all of the square root's map, as they do if the table holds squares."""
    count = min(_LEADING, (len(table) - 1) // 2)
    return count > 0 and sum(_shares(centre(table[:]), count)) >= _NEARLY_ALL


def _shares(B: Doubles, k: int) -> tuple[float, ...]:
    n = len(B)
    if n <= max(_DENSE_UP_TO, _ROWS_PER_AXIS * k):
        values = np.linalg.eigvalsh(B)
    else:
        from scipy.linalg.blas import dsymv
        from scipy.sparse.linalg import LinearOperator, eigsh

        start = np.random.default_rng(0).standard_normal(n)
        operator: Any = LinearOperator(shape=(n, n), matvec=lambda x: dsymv(1.0, B.T, x), dtype=np.float64)
        # An eigenvalue's error is the square of its vector's.
        values = eigsh(operator, k, which="LA", v0=start, tol=_TOLERANCE**0.5, return_eigenvectors=False)
    return tuple((np.maximum(np.sort(values)[::-1][:k], 0) / np.trace(B)).tolist())


def _root_is_euclidean(table: Scaled, root: Doubles) -> Literal["yes", "within_rounding", "no"]:
    """By Cholesky's factorisation, after a shift by what arithmetic and then rounding can do to an eigenvalue."""
    from scipy.linalg.lapack import dpotrf

    n = len(table)
    arithmetic = 2 * n * EPS * norm(root)

    def holds(shift: float) -> bool:
        A = root.copy()
        A[np.diag_indices(n)] += shift
        return bool(dpotrf(A.T, overwrite_a=True, clean=False)[1] == 0)

    if holds(arithmetic):
        return "yes"
    rounding = max(float(table.slack(table[rows]).sum(axis=1).max()) for rows in row_blocks(n)) / 2
    return "within_rounding" if rounding > arithmetic and holds(arithmetic + rounding) else "no"
