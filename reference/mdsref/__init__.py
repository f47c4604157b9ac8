"""The mathematics of multidimensional scaling, from exact input and to any number of digits.

Names are imported on first use, so that a part that works in doubles loads neither mpmath nor FLINT.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mdsref import bounds, graphs, isotonic, stress
    from mdsref.alignment import Alignment, Superposition, procrustes, superimpose
    from mdsref.classical import embedding, gram, mardia, spectrum, strain
    from mdsref.components import Pca, pca
    from mdsref.corrections import Correction, cailliez, lingoes
    from mdsref.eigen import Spectrum, Strain, symmetric_spectrum
    from mdsref.geometry import DistanceErrors, distance_errors, distances
    from mdsref.placing import Placement, place
    from mdsref.schoenberg import Euclidean, euclidean
    from mdsref.weighting import Weighted, weighted

__all__ = [
    "Alignment",
    "Correction",
    "DistanceErrors",
    "Euclidean",
    "Pca",
    "Placement",
    "Spectrum",
    "Strain",
    "Superposition",
    "Weighted",
    "bounds",
    "cailliez",
    "distance_errors",
    "distances",
    "embedding",
    "euclidean",
    "gram",
    "graphs",
    "isotonic",
    "lingoes",
    "mardia",
    "pca",
    "place",
    "procrustes",
    "spectrum",
    "strain",
    "stress",
    "superimpose",
    "symmetric_spectrum",
    "weighted",
]

_SUBMODULES = ("bounds", "graphs", "isotonic", "stress")
_EXPORTS = {
    "alignment": ("Alignment", "Superposition", "procrustes", "superimpose"),
    "classical": ("embedding", "gram", "mardia", "spectrum", "strain"),
    "components": ("Pca", "pca"),
    "corrections": ("Correction", "cailliez", "lingoes"),
    "eigen": ("Spectrum", "Strain", "symmetric_spectrum"),
    "geometry": ("DistanceErrors", "distance_errors", "distances"),
    "placing": ("Placement", "place"),
    "schoenberg": ("Euclidean", "euclidean"),
    "weighting": ("Weighted", "weighted"),
}


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return import_module(f"{__name__}.{name}")
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
