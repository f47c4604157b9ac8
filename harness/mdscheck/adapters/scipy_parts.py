"""The parts of SciPy that MDS is built from."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import scipy
from scipy.linalg import eigh, orthogonal_procrustes
from scipy.optimize import isotonic_regression

Array = Any


class Scipy:
    """The ``scipy`` target: an eigensolver, isotonic regression and Procrustes alignment."""

    name = "scipy"
    version = scipy.__version__
    libraries: ClassVar = {"scipy": version}
    # isotonic_regression takes no x. Sorting by x and then by y is the primary tie rule.
    conventions: ClassVar = {"isotonic": {"ties": "primary"}}
    snippets: ClassVar = {
        "eigen": "from scipy.linalg import eigh\nprint(eigh(B))",
        "isotonic": "from scipy.optimize import isotonic_regression\n"
        "print(isotonic_regression(y[np.lexsort((y, x))]).x)",
        "procrustes": "from scipy.linalg import orthogonal_procrustes\nprint(orthogonal_procrustes(B, A)[0])",
    }

    def eigen(self, B: Array) -> Array:
        """The eigenvalues of the symmetric B in ascending order, and its eigenvectors as columns."""
        return eigh(B)

    def isotonic(self, x: Array, y: Array) -> Array:
        """The nondecreasing fit to y against x, in input order."""
        order = np.lexsort((y, x))
        return isotonic_regression(y[order]).x[np.argsort(order)]

    def procrustes(self, A: Array, B: Array) -> Array:
        """The orthogonal R that minimises ‖A − BR‖_F. SciPy takes the map to be turned first."""
        return orthogonal_procrustes(B, A)[0]
