"""Small helpers for the arrays that judges handle."""

from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from mdsref import bounds
from mdsref.numbers import Array

Objects = NDArray[np.intp]
"""Some objects, by their rows."""

_LARGEST = 1e60
"""Scaled values are clipped to this, so that their fourth powers are finite."""
_LISTED = 6
"""How many values a sentence quotes."""
_SAFE_POWER = 800
"""Scaled values times a power of two up to this stay within the range of doubles."""


def as_float(A: Array) -> Array:
    """A itself if it holds floating-point numbers of any width, and otherwise as doubles."""
    return A if A.dtype.kind == "f" else A.astype(float)


def halved(A: Array, times: int) -> Array:
    """A / 2^times as a new array. A product gives the same as `np.ldexp`, and on many processors far sooner."""
    return np.asarray(A * 2.0**-times if abs(times) <= _SAFE_POWER else np.ldexp(A, -times))


def shifted(A: Array, shift: int) -> Array:
    """A / 2^shift in doubles, held to sizes whose fourth powers are finite."""
    return np.asarray(np.ldexp(A.astype(float, copy=False), -shift).clip(-_LARGEST, _LARGEST))


def spaced(n: int, most: int) -> Objects:
    """So many of n places, evenly spread; or all, if there are no more."""
    return np.linspace(0, n - 1, min(n, most)).round().astype(np.intp)


def normalised(A: Array) -> Array:
    """A divided by the power of two that brings its largest entry near 1."""
    return shifted(A, bounds.exponent(A))


def columns(Y: Array) -> Array:
    """A map with a flat list taken as one column."""
    return Y[:, None] if Y.ndim == 1 else Y


def listed(values: Array, power: int = 0) -> str:
    """The first few of ``values`` times 2^power, even where that is beyond the range of doubles."""
    shown = [
        Decimal(value) * Decimal(2) ** power if abs(power) > _SAFE_POWER else value * 2.0**power
        for value in values[:_LISTED].tolist()
    ]
    words = [f"{value:.6g}" if value else "0" for value in shown]
    if len(values) > _LISTED:
        words.append("…")
    return ", ".join(words) or "none"
