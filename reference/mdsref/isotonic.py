"""Isotonic regression by pooling adjacent violators."""

from typing import Any, Literal

import numpy as np

from mdsref.numbers import Array, fractions

Ties = Literal["secondary", "primary", "index"]
"""What equal x values mean: one shared value, no constraint among them, or the order of the input."""

_COMPILED_FROM = 200
"""From this length on, SciPy's loop repays the cost of calling it."""


def isotonic(x: Any, y: Any, ties: Ties = "secondary", weights: Any = None) -> Array:
    """The nondecreasing least-squares fit to y against x, as exact fractions in input order.

    ``ties`` says what equal x values mean. ``weights`` has a positive number for each value, or is None for equal
    weights.
    """
    x, y = fractions(x), fractions(y)
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError(f"x and y must be lists of one length, not of shapes {x.shape} and {y.shape}")
    return monotone_fit(x, y, ties, None if weights is None else fractions(weights))


def monotone_fit(x: Array, y: Array, ties: Ties = "secondary", weights: Array | None = None) -> Array:
    """The fit of `isotonic`, from the same arguments, in the arithmetic of y: doubles, fractions or mpmath numbers."""
    if len(y) >= _COMPILED_FROM and x.dtype == y.dtype == float:
        return _in_doubles(x, y, ties, np.ones(len(y)) if weights is None else weights.astype(float))
    keys, values = x.tolist(), y.tolist()
    masses = [1] * len(keys) if weights is None else weights.tolist()
    rank = list(zip(keys, values, strict=True)) if ties == "primary" else keys
    order = sorted(range(len(keys)), key=rank.__getitem__)

    blocks: list[tuple[Any, Any, int]] = []  # weighted sum, weight, length
    total, mass, length = 0, 0, 0
    for position, i in enumerate(order, 1):
        total, mass, length = total + masses[i] * values[i], mass + masses[i], length + 1
        if ties == "secondary" and position < len(order) and keys[order[position]] == keys[i]:
            continue
        while blocks and blocks[-1][0] * mass > total * blocks[-1][1]:
            before = blocks.pop()
            total, mass, length = total + before[0], mass + before[1], length + before[2]
        blocks.append((total, mass, length))
        total, mass, length = 0, 0, 0

    fit = np.empty_like(y)
    fit[order] = [mean for total, mass, length in blocks for mean in [total / mass] * length]
    return fit


def _in_doubles(x: Array, y: Array, ties: Ties, weights: Array) -> Array:
    from scipy.optimize import isotonic_regression

    order = np.lexsort((y, x)) if ties == "primary" else np.argsort(x, kind="stable")
    is_first = np.diff(x[order], prepend=-np.inf) > 0 if ties == "secondary" else np.ones(len(x), dtype=bool)
    group = np.cumsum(is_first) - 1
    masses = np.bincount(group, weights[order])
    fit = np.empty_like(y)
    fit[order] = isotonic_regression(np.bincount(group, (weights * y)[order]) / masses, weights=masses).x[group]
    return fit
