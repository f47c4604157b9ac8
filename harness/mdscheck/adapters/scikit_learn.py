"""scikit-learn, offering whatever the installed release has."""

from __future__ import annotations

import inspect
from typing import Any, ClassVar

import numpy as np
import scipy
import sklearn
from sklearn import manifold
from sklearn.decomposition import PCA, KernelPCA
from sklearn.isotonic import IsotonicRegression

Array = Any

_RANK_CUTOFF = 1e-12
"""KernelPCA, which Isomap uses too, sets an eigenvalue below this share of the largest to zero."""

# 1.8 added ClassicalMDS, a classical start for MDS, and new names for two of its parameters.
_MODERN = "metric_mds" in inspect.signature(manifold.MDS).parameters

_STARTS = ("random", "classical_mds")
"""The default start up to 1.9, and that from 1.10 on. Tables of even and odd size take turns, so both are tested."""


def _mds_options(*, is_metric: bool) -> dict[str, Any]:
    if _MODERN:
        return {"metric_mds": is_metric, "metric": "precomputed"}
    return {"metric": is_metric, "dissimilarity": "precomputed"}


def _mds_reproducer(*, is_metric: bool) -> str:
    options = ", ".join(f"{name}={value!r}" for name, value in _mds_options(is_metric=is_metric).items())
    if _MODERN:
        options += f", init={_STARTS!r}[len(D) % 2]"
    return (
        "from sklearn.manifold import MDS\n"
        f"model = MDS(k, {options}, max_iter=max_iter, random_state=0)\n"
        f"Y = model.fit_transform({'D' if is_metric else 'np.nan_to_num(D)'}, init=init)\n"
        "result = {'Y': Y, 'stress': model.stress_}"
    )


def _mds(D: Array, k: int, init: Array, max_iter: int, *, is_metric: bool) -> tuple[Array, float]:
    starts: dict[str, Any] = {} if init is None else {"n_init": 1}
    if _MODERN:
        starts["init"] = _STARTS[len(D) % 2]
    model = manifold.MDS(k, max_iter=max_iter, random_state=0, **starts, **_mds_options(is_metric=is_metric))
    return model.fit_transform(D, init=init), model.stress_


def _classical(D: Array, k: int) -> dict[str, Array]:
    model = manifold.ClassicalMDS(n_components=k, metric="precomputed")
    return {"Y": model.fit_transform(D), "eigenvalues": model.eigenvalues_}


class Sklearn:
    """PCA, MDS, Isomap and IsotonicRegression, and ClassicalMDS in the releases that have it."""

    name = "sklearn"
    version = sklearn.__version__
    libraries: ClassVar = {"scikit-learn": version, "scipy": scipy.__version__}
    conventions: ClassVar = {
        "features": {"eigenvalue_divisor": "n-1"},
        "metric": {"smacof": True},
        "nonmetric": {"smacof": True, "stress": "stress-1-lagged", "missing": True, "distinct": True},
        "isomap": {"bridges": True, "rank_cutoff": _RANK_CUTOFF},
    }
    reproducers: ClassVar = {
        "classical": "from sklearn.manifold import ClassicalMDS\n"
        "model = ClassicalMDS(k, metric='precomputed')\n"
        "result = {'Y': model.fit_transform(D), 'eigenvalues': model.eigenvalues_}",
        "features": "from sklearn.decomposition import PCA\n"
        "model = PCA(k, random_state=0)\nY = model.fit_transform(X)\n"
        "result = {'Y': Y, 'eigenvalues': model.explained_variance_, 'fit': model.explained_variance_ratio_}",
        "metric": _mds_reproducer(is_metric=True),
        "nonmetric": _mds_reproducer(is_metric=False),
        "isomap": "from sklearn.manifold import Isomap\n"
        "result = {'Y': Isomap(n_neighbors=n_neighbors, n_components=k).fit_transform(X)}",
        "isotonic": "from sklearn.isotonic import IsotonicRegression\n"
        "result = {'fit': IsotonicRegression().fit_transform(x, y)}",
    }
    classical = staticmethod(_classical) if _MODERN else None

    def features(self, X: Array, k: int) -> dict[str, Array]:
        """The scores of the rows of X on k principal axes, with each axis's variance and share of the total."""
        model = PCA(k, random_state=0)
        Y = model.fit_transform(X)
        return {"Y": Y, "eigenvalues": model.explained_variance_, "fit": model.explained_variance_ratio_}

    def metric(self, D: Array, k: int, init: Array, max_iter: int) -> tuple[Array, float]:
        """A map of D in k dimensions and its stress, after at most ``max_iter`` steps from ``init``, if given."""
        return _mds(D, k, init, max_iter, is_metric=True)

    def nonmetric(self, D: Array, k: int, init: Array, max_iter: int, missing: Array = None) -> tuple[Array, float]:
        """As `metric`, but fitting only the order of D, without the pairs in the mask ``missing``."""
        # The documented way to mark a missing value is a zero.
        return _mds(D if missing is None else np.where(missing, 0, D), k, init, max_iter, is_metric=False)

    def isomap(self, X: Array, k: int, n_neighbors: int) -> Array:
        """The map of the rows of X in k dimensions, through the graph of each point's ``n_neighbors`` nearest."""
        return manifold.Isomap(n_neighbors=n_neighbors, n_components=k).fit_transform(X)

    def isotonic(self, x: Array, y: Array) -> Array:
        """The nondecreasing fit to y against x, in input order."""
        return IsotonicRegression().fit_transform(x, y)


class KernelPca:
    """Classical MDS by way of KernelPCA, with −½D² as a precomputed kernel."""

    name = "sklearn-kernel-pca"
    version = Sklearn.version
    libraries = Sklearn.libraries
    conventions: ClassVar = {"rank_cutoff": _RANK_CUTOFF}
    reproducers: ClassVar = {
        "classical": "from sklearn.decomposition import KernelPCA\n"
        "model = KernelPCA(k, kernel='precomputed', random_state=0)\n"
        "result = {'Y': model.fit_transform(-0.5 * D * D), 'eigenvalues': model.eigenvalues_}",
        "place": "from sklearn.decomposition import KernelPCA\n"
        "model = KernelPCA(k, kernel='precomputed', random_state=0)\n"
        "result = {'Y': model.fit_transform(-0.5 * D * D), 'Z': model.transform(-0.5 * new * new)}",
    }

    def classical(self, D: Array, k: int) -> dict[str, Array]:
        """The map of the table D in k dimensions, and the eigenvalues of its axes."""
        model = KernelPCA(k, kernel="precomputed", random_state=0)
        # Forming the kernel is the caller's work, so it must not overflow in integers here.
        return {"Y": model.fit_transform(-0.5 * D * D), "eigenvalues": model.eigenvalues_}

    def place(self, D: Array, k: int, new: Array) -> tuple[Array, Array]:
        """The map of D in k dimensions, and in it the objects with the dissimilarities in the rows of ``new``."""
        model = KernelPCA(k, kernel="precomputed", random_state=0)
        return model.fit_transform(-0.5 * D * D), model.transform(-0.5 * new * new)
