"""The lengths that named conventions give to the axes of a classical map."""

import math
from enum import StrEnum

import numpy as np

from mdsref.bounds import Doubles


class Scaling(StrEnum):
    """U holds the unit eigenvectors, λ the eigenvalues and T their sum. vegan's κ is ((n − 1)T)^¼ or T^¼."""

    VEGAN_SPECIES = "vegan-2"
    """U·κ"""
    VEGAN_SITES = "vegan-1"
    """U·√(λ/T)·κ"""
    VEGAN_SYMMETRIC = "vegan-3"
    """U·(λ/T)^¼·κ"""
    UNIT = "unit-length"
    """U"""
    NORMED = "unit-mean-square"
    """U·√n"""
    WHITENED = "unit-variance"
    """U·√(n − 1)"""


def scaled_lengths(roots: Doubles, total: float, n: int) -> list[tuple[Scaling, Doubles]]:
    """Each convention with the lengths of its axes.

    ``roots`` are the lengths √λ of the classical axes, ``total`` is √T, and ``n`` the number of objects.
    """
    ones, share = np.ones(len(roots)), roots / total
    found = [
        (Scaling.UNIT, ones),
        (Scaling.NORMED, ones * math.sqrt(n)),
        (Scaling.WHITENED, ones * math.sqrt(n - 1)),
    ]
    # capscale divides the table by √(n − 1) first if its entries are large, to agree with rda.
    for kappa in (math.sqrt(total * math.sqrt(n - 1)), math.sqrt(total)):
        found += [
            (Scaling.VEGAN_SPECIES, ones * kappa),
            (Scaling.VEGAN_SITES, share * kappa),
            (Scaling.VEGAN_SYMMETRIC, np.sqrt(share) * kappa),
        ]
    return found
