"""What makes an input invalid."""

import numpy as np

from mdsref.implicit import tiles
from mdsref.numbers import Array

_ULPS = 4
"""Mirror entries this close differ only by how they were computed, so the table counts as symmetric."""


def points_defect(X: Array, least: int = 2) -> str | None:
    """Why X is not at least so many finite points, if it is not."""
    if X.ndim != 2 or len(X) < least or not X.shape[1]:
        return f"an array of shape {X.shape}"
    return None if np.isfinite(X).all() else "an entry that is not finite"


def symmetric_defect(A: Array, least: int = 1) -> str | None:
    """Why A is not a finite symmetric matrix of at least this order, if it is not."""
    if defect := points_defect(A, least):
        return defect
    if len(A) != A.shape[1]:
        return "a table that is not square"
    if _is_symmetric(A) or (A.dtype.kind == "f" and (abs(A - A.T) <= _ULPS * np.spacing(abs(A))).all()):
        return None
    return "an asymmetric table"


def table_defect(D: Array) -> str | None:
    """Why D is not a table of dissimilarities, if it is not."""
    if defect := symmetric_defect(D, 2):
        return defect
    if D.min() < 0:
        return "a negative entry"
    return "a nonzero diagonal" if D.diagonal().any() else None


def count_defect(name: str, value: int) -> str | None:
    """A complaint about the argument of this name, unless its value is positive."""
    return f"{name} = {value}" if value < 1 else None


def _is_symmetric(A: Array) -> bool:
    return all((A[rows, columns] == A[columns, rows].T).all() for rows, columns in tiles(len(A)))


def symmetrised(A: Array) -> Array:
    """A itself, or if its last bits are asymmetric the larger of each pair."""
    return A if _is_symmetric(A) else np.maximum(A, A.T)
