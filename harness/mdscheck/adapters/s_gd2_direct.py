"""s_gd2's metric MDS by stochastic gradient descent."""

from __future__ import annotations

from importlib import metadata
from typing import Any, ClassVar

import s_gd2
from scipy.spatial.distance import squareform

Array = Any


class MdsDirect:
    """``mds_direct``, which follows its own schedule of steps and reports no stress."""

    name = "s-gd2"
    version = metadata.version("s_gd2")
    libraries: ClassVar = {"s_gd2": version}
    conventions: ClassVar = {"weights": True, "iteration_limit": False, "axes": [2, 3]}
    reproducers: ClassVar = {
        "metric": "import s_gd2\nfrom scipy.spatial.distance import squareform\n"
        "w = squareform(weights, checks=False) if 'weights' in locals() else None\n"
        "Y = s_gd2.mds_direct(len(D), squareform(D, checks=False), w, num_dimensions=k, init=init, random_seed=0)\n"
        "result = {'Y': Y}"
    }

    def metric(self, D: Array, k: int, init: Array, max_iter: int, weights: Array = None) -> Array:
        """A map of D in k dimensions, from ``init`` if given. ``max_iter`` is not used."""
        # It takes the upper triangles. With checks, SciPy's refusals would pass for its own.
        w = None if weights is None else squareform(weights, checks=False)
        return s_gd2.mds_direct(len(D), squareform(D, checks=False), w, num_dimensions=k, init=init, random_seed=0)
