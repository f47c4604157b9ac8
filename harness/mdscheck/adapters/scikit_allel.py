"""scikit-allel's principal coordinate analysis."""

from __future__ import annotations

from typing import Any, ClassVar

import allel
import scipy

Array = Any


class Pcoa:
    """``pcoa``, which takes no k and returns every axis whose eigenvalue is not negative."""

    name = "allel"
    version = allel.__version__
    libraries: ClassVar = {"scikit-allel": version, "scipy": scipy.__version__}
    conventions: ClassVar = {"fit": "positive"}
    reproducers: ClassVar = {
        "classical": "import allel\nY, shares = allel.pcoa(D)\nresult = {'Y': Y[:, :k], 'fit': shares[:k]}"
    }

    def classical(self, D: Array, k: int) -> dict[str, Array]:
        """The first k axes of the map of the table D, with the share that each explains."""
        Y, shares = allel.pcoa(D)
        return {"Y": Y[:, :k], "fit": shares[:k]}
