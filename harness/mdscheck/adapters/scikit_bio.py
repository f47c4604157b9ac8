"""scikit-bio's principal coordinate analysis, with either of its solvers."""

from __future__ import annotations

from typing import Any, ClassVar

import scipy
import skbio
from skbio.stats.distance import DissimilarityMatrixError, DistanceMatrixError
from skbio.stats.ordination import pcoa

Array = Any


class Eigh:
    """``pcoa`` with its exact solver."""

    name = "skbio"
    method = "eigh"
    version = skbio.__version__
    libraries: ClassVar = {"scikit-bio": version, "scipy": scipy.__version__}
    conventions: ClassVar[dict[str, Any]] = {"eigenvalues": "clipped", "fit": "trace"}

    @property
    def snippets(self) -> dict[str, str]:
        """By operation, the code that repeats a call without the harness."""
        return {
            "classical": "from skbio import DistanceMatrix\nfrom skbio.stats.ordination import pcoa\n"
            f"result = pcoa(DistanceMatrix(D), method={self.method!r}, dimensions=k, seed=0)\n"
            "print(result.samples, result.proportion_explained)"
        }

    def classical(self, D: Array, k: int) -> dict[str, Array]:
        """The map of the table D in k dimensions, with the eigenvalues and the share that each axis explains."""
        try:
            result = pcoa(skbio.DistanceMatrix(D), method=self.method, dimensions=k, seed=0)
        except (DistanceMatrixError, DissimilarityMatrixError) as error:  # its own way to refuse
            raise ValueError(str(error)) from None
        return {"Y": result.samples, "eigenvalues": result.eigvals, "fit": result.proportion_explained}


class Fsvd(Eigh):
    """``pcoa`` with its randomised solver."""

    name = "skbio-fsvd"
    method = "fsvd"
    conventions: ClassVar = {**Eigh.conventions, "oversampling": 2}
