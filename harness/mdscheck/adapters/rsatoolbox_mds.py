"""rsatoolbox's weighted SMACOF."""

from __future__ import annotations

from importlib import metadata
from typing import Any, ClassVar

import sklearn
from rsatoolbox.util.weighted_mds import Weighted_MDS

Array = Any


def _reproducer(*, is_metric: bool) -> str:
    return (
        "from rsatoolbox.util.weighted_mds import Weighted_MDS\n"
        f"model = Weighted_MDS(k, metric={is_metric}, dissimilarity='precomputed', max_iter=max_iter, random_state=0)\n"
        "model.fit(D, init=init, weight=locals().get('weights'))\n"
        "result = {'Y': model.embedding_, 'stress': model.stress_}"
    )


def _fitted(D: Array, k: int, init: Array, max_iter: int, weights: Array, *, is_metric: bool) -> Any:
    starts = {} if init is None else {"n_init": 1}
    model = Weighted_MDS(k, metric=is_metric, dissimilarity="precomputed", max_iter=max_iter, random_state=0, **starts)
    return model.fit(D, init=init, weight=weights)


class WeightedMds:
    """``Weighted_MDS``.

    It raises when it reaches ``max_iter``. That is not declared, since its documentation promises a map.
    A step with weights takes time in n⁴, so larger tables would be judged by the speed of the machine.
    """

    name = "rsatoolbox"
    version = metadata.version("rsatoolbox")
    libraries: ClassVar = {"rsatoolbox": version, "scikit-learn": sklearn.__version__}
    conventions: ClassVar = {"largest_n": 65, "weights": True, "metric": {"smacof": True}}
    reproducers: ClassVar = {"metric": _reproducer(is_metric=True), "nonmetric": _reproducer(is_metric=False)}

    def metric(self, D: Array, k: int, init: Array, max_iter: int, weights: Array = None) -> tuple[Array, float]:
        """A map of D in k dimensions and its stress, after at most ``max_iter`` steps from ``init``, if given."""
        model = _fitted(D, k, init, max_iter, weights, is_metric=True)
        return model.embedding_, model.stress_

    def nonmetric(self, D: Array, k: int, init: Array, max_iter: int, weights: Array = None) -> Array:
        """As `metric`, but fitting only the order of D. Its stress is a raw sum that no convention describes."""
        return _fitted(D, k, init, max_iter, weights, is_metric=False).embedding_
