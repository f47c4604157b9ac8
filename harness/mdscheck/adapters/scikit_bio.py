"""scikit-bio's principal coordinate analysis, with either of its solvers."""

from __future__ import annotations

import inspect
import re
from typing import Any, ClassVar

import numpy as np
import scipy
import skbio
from skbio.stats.distance import DissimilarityMatrixError, DistanceMatrixError
from skbio.stats.ordination import pcoa

Array = Any

_PARAMETERS = inspect.signature(pcoa).parameters
_AXES = "dimensions" if "dimensions" in _PARAMETERS else "number_of_dimensions"  # renamed in 0.7.0
# Before 0.6.3 there is no seed, and the randomised solver draws from numpy's global generator.
_SEED = {"seed": 0} if "seed" in _PARAMETERS else {}

_RELEASE = tuple(int(part) for part in re.findall(r"\d+", skbio.__version__)[:3])
_EIGH_TOTAL = "trace" if _RELEASE >= (0, 7, 1) else "positive"
"""What the exact solver's shares are of. Since 0.7.1 it computes only k eigenvalues, so it cannot sum the rest."""


class Eigh:
    """``pcoa`` with its exact solver."""

    name = "skbio"
    method = "eigh"
    version = skbio.__version__
    libraries: ClassVar = {"scikit-bio": version, "scipy": scipy.__version__}
    conventions: ClassVar[dict[str, Any]] = {"eigenvalues": "clipped", "fit": _EIGH_TOTAL}

    @property
    def reproducers(self) -> dict[str, str]:
        """By operation, the code that repeats a call without the harness."""
        before, seed = ("", ", seed=0") if _SEED else ("np.random.seed(0)\n", "")
        return {
            "classical": "from skbio import DistanceMatrix\nfrom skbio.stats.ordination import pcoa\n"
            f"{before}found = pcoa(DistanceMatrix(D), method={self.method!r}, {_AXES}=k{seed})\n"
            "result = {'Y': found.samples, 'eigenvalues': found.eigvals, 'fit': found.proportion_explained}"
        }

    def classical(self, D: Array, k: int) -> dict[str, Array]:
        """The map of the table D in k dimensions, with the eigenvalues and the share that each axis explains."""
        np.random.seed(0)
        try:
            result = pcoa(skbio.DistanceMatrix(D), method=self.method, **{_AXES: k}, **_SEED)
        except (DistanceMatrixError, DissimilarityMatrixError) as error:  # its own way to refuse
            raise ValueError(str(error)) from None
        return {"Y": result.samples, "eigenvalues": result.eigvals, "fit": result.proportion_explained}


class Fsvd(Eigh):
    """``pcoa`` with its randomised solver."""

    name = "skbio-fsvd"
    method = "fsvd"
    conventions: ClassVar = {**Eigh.conventions, "fit": "trace", "oversampling": 2}
