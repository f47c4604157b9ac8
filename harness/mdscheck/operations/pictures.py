"""Small samples of maps, for reports."""

import math

import numpy as np
from msgspec.structs import replace

from mdscheck.operations.arrays import spaced
from mdscheck.report import Outline, Picture
from mdsref.bounds import Doubles, norm
from mdsref.numbers import Array
from mdsref.stress import pair_distances, pairs

# A report holds a picture for each failing case, so each is only a sample.
POINTS = 30
PAIRS = 45
EIGENVALUES = 16
OUTLINED = 16
"""Every case has an outline, so that has fewer points still."""

_STEPS = 50
"""An outline's largest coordinate has so many steps, which are finer than its marks."""
_VISIBLE = 0.03
"""An error of this share of the map's size parts a cross from its ring."""
_AGREES = 1e-14
"""An error below this share is rounding."""
_LOST = 1e100
"""The error of a coordinate that is not finite, which outweighs any other."""
_NOISE = 12
"""The decimals beyond which a true coordinate near 1 is rounding."""

_SKETCHED_AXES = 4
_GOLDEN_RATIO = 0.6180339887
"""Its multiples, modulo 1, follow no pattern that a map could share."""


def _padded(Y: Doubles, width: int) -> Doubles:
    return np.hstack([Y, np.zeros((len(Y), width - Y.shape[1]))])


def rotation(A: Doubles, B: Doubles) -> Doubles:
    """The orthogonal R that minimises ‖A − BR‖."""
    W, _, Zt = np.linalg.svd(B.T @ A)
    return np.asarray(W @ Zt)


def _short(value: float) -> float:
    return float(f"{value:.4g}") + 0.0


def _rows(*columns: Array) -> list[tuple[float, float]]:
    return [(_short(x), _short(y)) for x, y in np.column_stack(columns).tolist()]


def picture(D: Doubles, truth: Doubles, Y: Doubles | None, spectrum: Doubles | None, caption: str) -> Picture:
    """The true map and the target's map Y aligned over it, on the axes and rows where they differ most.

    D and both maps are in the same units, with D's entries near 1. `in_units` brings the picture to the input's.
    """
    width = max(2, truth.shape[1], 0 if Y is None else Y.shape[1])
    truth, bars = _padded(truth, width), _bars(spectrum)
    if Y is None:
        rows = spaced(len(D), POINTS)
        return Picture(_rows(truth[rows, :2].round(_NOISE)), [], bars, caption=caption, rows=(rows + 1).tolist())
    Y, size = _padded(Y, width), float(abs(truth).max()) or 1.0
    lost = ~np.isfinite(Y)
    # A rotation would spread what is not finite over every axis.
    aligned = Y * np.where(np.nansum(Y * truth, axis=0) < 0, -1, 1) if lost.any() else Y @ rotation(truth, Y)
    errors = np.where(lost, _LOST * size, abs(aligned - truth))
    axes = _worst_axes(errors)
    worst = np.argsort(-errors[:, axes].max(axis=1), kind="stable")[: POINTS // 2]
    rows = np.union1d(worst, spaced(len(D), POINTS // 2)) if len(D) > POINTS else np.arange(len(D))
    true, given = truth[rows][:, axes], aligned[rows][:, axes]
    error = float(errors.max()) / size
    agrees = error < _AGREES
    magnified = 0 if agrees or error > _VISIBLE else math.ceil(math.log10(_VISIBLE / error))
    given = true + (given - true) * 10.0**magnified
    return Picture(
        truth=_rows(true.round(_NOISE)),
        answer=[(_if_finite(x), _if_finite(y)) for x, y in _rows(given.round(_NOISE))],
        spectrum=bars,
        shepard=[] if lost.any() else _shepard(D[np.ix_(rows, rows)], Y[rows]),
        caption=caption,
        axes=(axes[0] + 1, axes[1] + 1),
        rows=(rows + 1).tolist(),
        magnified=magnified,
        agrees=agrees,
    )


def _if_finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _worst_axes(errors: Doubles) -> list[int]:
    """The axis with the largest error, and another with a comparable one or else the first."""
    sizes = errors.max(axis=0)
    worst, second = np.argsort(-sizes, kind="stable")[:2].tolist()
    if sizes[worst] < _AGREES:
        return [0, 1]
    if sizes[second] < sizes[worst] / 2 or sizes[second] >= _LOST:
        second = 0 if worst else 1
    return sorted([worst, second])


def _bars(spectrum: Doubles | None) -> list[tuple[int, float]]:
    if spectrum is None or not spectrum.any():
        return []
    half, relative = EIGENVALUES // 2, (spectrum / abs(spectrum).max()).round(4) + 0.0
    return [(i + 1, float(relative[i])) for i in range(len(spectrum)) if i < half or i >= len(spectrum) - half]


def _shepard(D: Doubles, Y: Doubles) -> list[tuple[float, float]]:
    given, fitted = D[pairs(len(D))], pair_distances(Y)
    order = np.argsort(given, kind="stable")[: np.isfinite(given).sum()]
    some = order[spaced(len(order), PAIRS)]
    return _rows(given[some], fitted[some])


def in_units(scaled: Picture, shift: int) -> Picture:
    """The picture with every length multiplied by 2^shift."""

    def length(value: float) -> float:
        return _short(math.ldexp(value, shift))

    return replace(
        scaled,
        truth=[(length(x), length(y)) for x, y in scaled.truth],
        answer=[(x and length(x), y and length(y)) for x, y in scaled.answer],
        shepard=[(length(x), length(y)) for x, y in scaled.shepard],
    )


def outline(Y: Doubles) -> Outline | None:
    """A few rows of a map's first two axes, by which maps are set side by side; None if they are not finite."""
    points = np.zeros((min(len(Y), OUTLINED), 2))
    points[:, : Y.shape[1]] = Y[spaced(len(Y), OUTLINED), :2] if len(Y) > OUTLINED else Y[:, :2]
    unit = float(f"{abs(points).max() / _STEPS:.3g}")
    if not math.isfinite(unit):
        return None
    return Outline(unit, np.rint(points.ravel() / (unit or 1)).astype(int).tolist())


def sketch(Y: Doubles) -> list[float]:
    """Each column's inner product with one fixed vector, relative to the map's size."""
    probe = (np.arange(1, len(Y) + 1) ** 2 * _GOLDEN_RATIO % 1) - 0.5
    return [round(value, 6) for value in (probe @ Y[:, :_SKETCHED_AXES] / (norm(Y) or 1)).tolist()]
