"""Small samples of maps, for reports."""

import numpy as np

from mdscheck.report import Picture
from mdsref.bounds import Doubles, norm
from mdsref.numbers import Array
from mdsref.stress import pair_distances, pairs

# A report holds a picture for each failing case, so each is only a sample.
POINTS = 30
PAIRS = 45
EIGENVALUES = 16

_SKETCHED_AXES = 4
_GOLDEN_RATIO = 0.6180339887
"""Its multiples, modulo 1, follow no pattern that a map could share."""


def _padded(Y: Doubles, width: int) -> Doubles:
    return np.hstack([Y, np.zeros((len(Y), width - Y.shape[1]))])


def rotation(A: Doubles, B: Doubles) -> Doubles:
    """The orthogonal R that minimises ‖A − BR‖."""
    W, _, Zt = np.linalg.svd(B.T @ A)
    return np.asarray(W @ Zt)


def _spread(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _rows(*columns: Array) -> list[tuple[float, float]]:
    return [(float(f"{x:.3g}"), float(f"{y:.3g}")) for x, y in np.column_stack(columns).round(4).tolist()]


def picture(D: Doubles, truth: Doubles, Y: Doubles | None, spectrum: Doubles | None, caption: str) -> Picture:
    """A sample of the true map, of the target's map Y aligned over it, and of the eigenvalues.

    D and both maps are in the same units, with D's entries near 1.
    """
    size = float(np.nanmax(D)) or 1.0
    shown = _spread(len(D), POINTS)
    width = max(2, truth.shape[1], 0 if Y is None else Y.shape[1])
    truth = _padded(truth, width)
    values = []
    if spectrum is not None and spectrum.any():
        half = EIGENVALUES // 2
        places = [i for i in range(len(spectrum)) if i < half or i >= len(spectrum) - half]
        values = [(i + 1, round(float(spectrum[i] / abs(spectrum).max()), 4) + 0.0) for i in places]
    if Y is None:
        return Picture(_rows(truth[shown, :2] / size), spectrum=values, caption=caption)
    if not np.isfinite(Y).all():
        Y, caption = np.nan_to_num(Y), f"{caption} NaN is drawn as 0."
    Y = _padded(Y, width)
    aligned = Y @ rotation(truth, Y)
    given, fitted = D[np.ix_(shown, shown)][pairs(len(shown))], pair_distances(Y[shown])
    order = np.argsort(given, kind="stable")[: np.isfinite(given).sum()]
    some = order[_spread(len(order), PAIRS)]
    shepard = _rows(given[some] / size, fitted[some] / size)
    return Picture(_rows(truth[shown, :2] / size), _rows(aligned[shown, :2] / size), values, shepard, caption)


def sketch(Y: Doubles) -> list[float]:
    """Each column's inner product with one fixed vector, relative to the map's size."""
    probe = (np.arange(1, len(Y) + 1) ** 2 * _GOLDEN_RATIO % 1) - 0.5
    return [round(value, 6) for value in (probe @ Y[:, :_SKETCHED_AXES] / (norm(Y) or 1)).tolist()]
