"""Turning a square of numbers into a valid table, or saying which cells prevent it.

The array is walked in tiles and changed in place, so that no second one of its size is needed.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import SHOWN, Labels, name_of, some
from mdscheck.files.rounding import Floats, Rounding, cancellation
from mdsref.implicit import tiles

_TILE = 250
"""The side of a tile, which then takes 488 KiB: small enough to transpose within the processor's cache."""

_NEARLY_LARGEST = 0.999
"""A diagonal of similarities holds each row's largest value, give or take its rounding."""

_DIAGONAL_NOISE = 1e-5
"""A diagonal entry up to this share of the largest distance is noise: its square changes the tenth digit."""

_EXACT_GAP_CAP = 0.002
"""Between numbers that look exact, a last digit is excused only up to this share of the entry itself."""

_ROUNDED_GAP_CAP = 0.02
"""Between rounded numbers, a last digit is excused only up to this share of the largest entry."""

_BOTH_ROUNDINGS = 2.001
"""Each of two mirror entries may be off by its bound. The rest covers the rounding of the comparison."""


def largest_if_valid(values: Floats) -> float | None:
    """The largest entry of a square that is a valid table as it stands. None if anything is to be mended or refused.

    This reads each entry once, and changes nothing.
    """
    if values.diagonal().any():
        return None
    largest = 0.0
    for columns, rows in tiles(len(values), _TILE):
        upper = values[columns, rows].T.copy()
        if not (values[rows, columns] == upper).all() or upper.min() < 0:  # NaN equals nothing
            return None
        largest = max(largest, float(upper.max()))
    return largest if largest < np.inf else None


def _cell(labels: Labels | None, i: int, j: int) -> str:
    return f"({name_of(labels, i)}, {name_of(labels, j)})"


def _entry(values: Floats, labels: Labels | None, i: int, j: int) -> str:
    return f"{_cell(labels, i, j)} is {repr(float(values[i, j])).removesuffix('.0')}"


def list_cells(
    values: Floats, wrong: Callable[[Floats], NDArray[np.bool_]], describe: Callable[[int, int], str]
) -> str:
    """A phrase that describes the first few wrong cells of ``values`` and counts the others. Empty if none is wrong.

    ``wrong`` turns some rows into a mask of their wrong cells, and ``describe`` a row and column number into words.
    """
    shown: list[str] = []
    total = 0
    step = max(1, _TILE**2 // max(1, values.shape[1]))
    for top in range(0, len(values), step):
        places = np.argwhere(wrong(values[top : top + step]))
        shown += [describe(top + i, j) for i, j in places[: SHOWN - len(shown)].tolist()]
        total += len(places)
    return some(shown, total)


def complete(values: Floats) -> list[str]:
    """Fill a blank diagonal and a blank triangle of ``values`` in place, and return notes that say so."""
    notes = []
    n = len(values)
    if np.isnan(values.diagonal()).all():
        np.fill_diagonal(values, 0)
        notes.append("The diagonal is blank, and was taken as zero.")
    elif np.isnan(values.diagonal()).any() and not np.nan_to_num(values.diagonal()).any():
        np.fill_diagonal(values, 0)
        notes.append("Blank cells on the diagonal were taken as zero.")
    for given, view in (("lower", values), ("upper", values.T)):
        if all(np.isnan(view[i, i + 1 :]).all() for i in range(n - 1)):
            mirror(view)
            notes.append(f"Only the {given} triangle is given, and it was mirrored.")
            break
    return notes


def mirror(values: Floats) -> None:
    """Copy the lower triangle over the upper one."""
    for columns, rows in tiles(len(values), _TILE):
        tile = values[rows, columns]
        values[columns, rows] = tile.T if rows != columns else np.where(np.tri(len(tile)), tile, tile.T)


def check_finite(values: Floats, labels: Labels | None) -> tuple[float, float]:
    """Refuse missing and infinite entries, which ``labels`` name. Return the lowest and the highest entry."""
    lowest, highest = values.min(), values.max()
    if np.isnan(lowest):
        cells = list_cells(values, np.isnan, lambda i, j: _cell(labels, i, j))
        raise MdscheckError(f"missing distances at {cells}. Classical MDS needs one for every pair.")
    if np.isinf(lowest) or np.isinf(highest):
        raise MdscheckError(f"infinite distances: {list_cells(values, np.isinf, partial(_entry, values, labels))}.")
    return float(lowest), float(highest)


def check_entries(values: Floats, labels: Labels | None, epsilon: float) -> list[str]:
    """Refuse missing, infinite and negative entries, and a diagonal that is more than arithmetic noise.

    ``epsilon`` is that of the format the values came in, and ``labels`` name the cells in an error. Noise on the
    diagonal is set to zero, and the notes that are returned say so.
    """
    with_value = partial(_entry, values, labels)
    lowest, highest = check_finite(values, labels)
    notes = []
    diagonal = values.diagonal()
    if diagonal.any():
        wrong = np.flatnonzero(np.abs(diagonal) > highest * max(cancellation(epsilon) ** 0.5, _DIAGONAL_NOISE))
        cells = some([with_value(i, i) for i in wrong[:SHOWN].tolist()], len(wrong))
        if len(wrong) == len(values) and (diagonal >= values.max(axis=1) * _NEARLY_LARGEST).all():
            raise MdscheckError(
                f"this looks like a table of similarities, since the diagonal holds each row's largest "
                f"value: {cells}. Name a conversion with --similarity, such as chord for correlations."
            )
        if len(wrong):
            hint = " If this is a triangle without its diagonal, add one." if len(wrong) == len(values) else ""
            raise MdscheckError(f"the diagonal must be zero, but {cells}.{hint}")
        notes.append(f"Noise of up to {np.abs(diagonal).max():.2g} on the diagonal was taken as zero.")
        np.fill_diagonal(values, 0)
    if lowest < 0 and (cells := list_cells(values, lambda rows: rows < 0, with_value)):
        raise MdscheckError(f"negative distances: {cells}.")
    return notes


def symmetrise(values: Floats, labels: Labels | None, rounding: Rounding) -> float:
    """Copy the lower triangle of ``values`` over the upper, and return the largest difference between them.

    A difference that ``rounding`` cannot explain is an error, in which ``labels`` name the cells.
    """
    largest = max(values.max(), -values.min())
    allowed_noise = 0.0 if rounding.looks_exact else cancellation(rounding.epsilon)
    worst, total = 0.0, 0
    shown: list[str] = []
    for columns, rows in tiles(len(values), _TILE):
        lower, upper = values[rows, columns], values[columns, rows].T
        if (lower == upper).all():
            continue
        gap = np.abs(lower - upper)
        widest = float(gap.max())
        worst = max(worst, widest)
        if widest / largest <= allowed_noise:
            continue
        size = np.maximum(abs(lower), abs(upper))
        # A last digit that is a sizeable part of the distance, as in 3 against 4, is no excuse.
        cap = _EXACT_GAP_CAP * size if rounding.looks_exact else _ROUNDED_GAP_CAP * largest
        last_digit = gap <= np.minimum(_BOTH_ROUNDINGS * rounding.bound(size), cap)
        noise = (gap / largest) * (size / largest) <= allowed_noise
        real = ~(last_digit | noise)
        places = np.argwhere(np.tril(real) if rows == columns else real) + np.array([rows.start, columns.start])
        shown += [
            f"{_entry(values, labels, j, i)} but {_entry(values, labels, i, j)}"
            for i, j in places[: SHOWN - len(shown)].tolist()
        ]
        total += len(places)
    if total:
        zeros = any(not any(row[:i].any() for i, row in enumerate(view)) for view in (values, values.T))
        advice = (
            "One triangle is all zeros: if it is only filler, leave it blank."
            if zeros
            else "That is more than a last digit. Correct the cells, or average the two triangles yourself."
        )
        raise MdscheckError(f"not symmetric: {some(shown, total)}. {advice}")
    if worst:
        mirror(values)
    return worst
