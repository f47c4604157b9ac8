"""The stress of a user's map, at sizes that the exact reference would be too slow for."""

import math

import msgspec
import numpy as np

from mdsref.bounds import Doubles, exponent, norm, row_blocks

ALL_PAIRS_UP_TO = 4500
"""Stress-1 sorts the pairs. Past this many objects it is taken over an evenly spaced sample of them."""


class MapStress(msgspec.Struct, frozen=True):
    """``raw`` is Σ (δ − d)² over i < j. ``stress_1`` is Kruskal's, over ``objects`` objects; None if undefined."""

    raw: float
    stress_1: float | None
    objects: int


def measure_stress(D: Doubles, Y: Doubles) -> MapStress:
    """The raw stress and the stress-1 of the finite map Y for the table D, both in the same units."""
    from scipy.spatial.distance import cdist

    shift = max(exponent(D), exponent(Y))
    scaled = np.ldexp(Y, -shift)
    raw = sum(norm(np.ldexp(D[rows], -shift) - cdist(scaled[rows], scaled)) ** 2 for rows in row_blocks(len(D))) / 2
    step = math.ceil(len(D) / ALL_PAIRS_UP_TO)
    sample = np.ldexp(Y[::step], -exponent(Y))
    return MapStress(float(np.ldexp(raw, 2 * shift)), _stress_1(D[::step, ::step], sample), len(sample))


def _stress_1(D: Doubles, Y: Doubles) -> float | None:
    """Tied dissimilarities share a disparity."""
    from scipy.optimize import isotonic_regression
    from scipy.spatial.distance import pdist

    given = np.concatenate([row[i + 1 :] for i, row in enumerate(D)])
    order = np.argsort(given)
    given = given[order]
    first = np.concatenate([[True], given[1:] != given[:-1]])
    del given
    d = pdist(Y)[order]
    del order
    total = norm(d)
    if not total:
        return None
    if first.all():
        d -= isotonic_regression(d).x
    else:
        starts = np.flatnonzero(first)
        counts = np.diff(starts, append=len(d)).astype(np.int32)
        means = np.add.reduceat(d, starts) / counts
        del starts
        d -= np.repeat(isotonic_regression(means, weights=counts).x, counts)
    return norm(d) / total
