"""Classical MDS in which each object has a weight. Whole-number weights act as repeated objects."""

from typing import Any, NamedTuple

import numpy as np

from mdsref.eigen import Spectrum, symmetric_spectrum
from mdsref.inputs import positive_integer, read_matrix, read_table
from mdsref.numbers import GUARD_DIGITS, precise
from mdsref.outputs import Matrix, plain_matrix, rounded


class Weighted(NamedTuple):
    """A weighted map, and the decomposition that it comes from."""

    embedding: Matrix
    """The spectrum's own embedding, with row i divided by √wᵢ."""
    spectrum: Spectrum
    """That of W^½BW^½, where B is centred with the weights."""


def weighted(D: Any, k: int, weights: Any, digits: int = 50) -> Weighted:
    """The map of the table D with k axes, and its spectrum, to ``digits`` digits.

    ``weights`` holds a positive number for each object, and w is that divided by its sum.
    B = −½(I − 1wᵀ)E(I − w1ᵀ), with Eᵢⱼ = dᵢⱼ².
    """
    k, working = positive_integer(k, "k"), positive_integer(digits, "digits") + GUARD_DIGITS
    table, given = read_table(D), read_matrix([weights], "weights")
    if given.numerators.size != len(table) or given.numerators.min() <= 0:
        raise ValueError(f"weights must hold a positive number for each of the {len(table)} points")
    E, w = rounded(table.squared(), working), rounded(given, working)[0]
    w = w / w.sum()
    means = E @ w
    half, roots = means - means @ w / 2, np.sqrt(w)
    found = symmetric_spectrum((half[:, None] + half - E) / 2 * np.outer(roots, roots), digits)
    return Weighted(plain_matrix(precise(found.embedding(k), working) / roots[:, None]), found)
