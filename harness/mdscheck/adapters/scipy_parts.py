"""The parts of SciPy that MDS is built from."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import scipy
from scipy.linalg import eigh, orthogonal_procrustes
from scipy.optimize import isotonic_regression
from scipy.spatial import procrustes
from scipy.spatial.transform import Rotation

Array = Any


class Scipy:
    """The ``scipy`` target: an eigensolver, isotonic regression and Procrustes alignment."""

    name = "scipy"
    version = scipy.__version__
    libraries: ClassVar = {"scipy": version}
    # isotonic_regression takes no x. Sorting by x and then by y is the primary tie rule.
    conventions: ClassVar = {"isotonic": {"ties": "primary"}}
    reproducers: ClassVar = {
        "eigen": "from scipy.linalg import eigh\nresult = dict(zip(('eigenvalues', 'eigenvectors'), eigh(B)))",
        "isotonic": "from scipy.optimize import isotonic_regression\n"
        "order = np.lexsort((y, x))\nresult = {'fit': isotonic_regression(y[order]).x[np.argsort(order)]}",
        "procrustes": "from scipy.linalg import orthogonal_procrustes\nresult = {'R': orthogonal_procrustes(B, A)[0]}",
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


class Spatial:
    """The ``scipy-procrustes`` target: ``scipy.spatial.procrustes``, which centres, standardises and scales."""

    name = "scipy-procrustes"
    version = Scipy.version
    libraries = Scipy.libraries
    conventions: ClassVar = {"centres": True, "scaling": True, "residual": "standardised"}

    def procrustes(self, A: Array, B: Array) -> dict[str, Array]:
        """The disparity, and the R and the scale that SciPy applied to B, which it does not return itself."""
        _, fitted, disparity = procrustes(A, B)
        A, B = (X - X.mean(axis=0, dtype=float) for X in (A, B))
        # With B = UΣVᵀ, the columns of fittedᵀU are those of RᵀV, ever shorter. QR keeps the direction of each.
        U, _, Vt = np.linalg.svd(B)
        Q, T = np.linalg.qr(fitted.T @ U, mode="complete")
        Q[:, np.flatnonzero(T.diagonal() < 0)] *= -1
        scale = np.linalg.norm(fitted) * np.linalg.norm(A) / np.linalg.norm(B)
        return {"R": (Q @ Vt).T, "scale": scale, "residual": disparity}


class AlignVectors:
    """The ``scipy-align-vectors`` target: Kabsch's method, as ``Rotation.align_vectors`` has it."""

    name = "scipy-align-vectors"
    version = Scipy.version
    libraries = Scipy.libraries
    conventions: ClassVar = {"reflections": False, "residual": "norm", "dimensions": 3}
    reproducers: ClassVar = {
        "procrustes": "from scipy.spatial.transform import Rotation\n"
        "rotation, rssd = Rotation.align_vectors(A, B)\nresult = {'R': rotation.as_matrix().T, 'residual': rssd}"
    }

    def procrustes(self, A: Array, B: Array) -> dict[str, Array]:
        """The rotation that brings the rows of B closest to those of A, and the norm of what remains."""
        rotation, rssd = Rotation.align_vectors(A, B)[:2]
        return {"R": rotation.as_matrix().T, "residual": rssd}
