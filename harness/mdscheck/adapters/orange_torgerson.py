"""Orange's classical MDS, which is also the default start of its MDS widget."""

from __future__ import annotations

from typing import Any, ClassVar

import Orange
import scipy
from Orange.projection.manifold import torgerson

Array = Any


class Torgerson:
    """``torgerson``, which chooses between LAPACK and ARPACK by the size of the table."""

    name = "orange"
    version = Orange.__version__
    libraries: ClassVar = {"Orange3": version, "scipy": scipy.__version__}
    reproducers: ClassVar = {
        "classical": "from Orange.projection.manifold import torgerson\nresult = {'Y': torgerson(D, k)}"
    }

    def classical(self, D: Array, k: int) -> Array:
        """The map of the table D in k dimensions."""
        return torgerson(D, k)
