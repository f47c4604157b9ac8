"""Families that imitate the data which people bring. Each takes the case keys that its parameters name.

The constants give typical proportions, and none is critical. They are fixed for good, as all families are.
"""

import numpy as np

from mdscheck.cases import seeded
from mdsref.bounds import Doubles
from mdsref.stress import pair_distances, square

_POPULATIONS, _DRIFT = 4, 0.15
_SECTORS, _DAILY_MOVE = 5, 0.01
_COUNTRY_KM, _DETOUR = (2400, 1500), 0.35
_TRAITS, _DISAGREEMENT = (1, 0.7, 0.4), 0.08


def genotypes(n: int, levels: int, seed: int) -> Doubles:
    """Copies (0, 1 or 2) of an allele at ``levels`` loci, in n individuals of four populations."""
    ancestral = seeded.uniform(f"alleles {seed}", 1, levels)
    frequency = (ancestral + _DRIFT * seeded.bell(f"drift {seed}", _POPULATIONS, levels))[np.arange(n) % _POPULATIONS]
    first, second = seeded.uniform(f"genotypes {seed}", 2, n, levels) < frequency
    return np.asarray(first.astype(float) + second)


def returns(n: int, levels: int, seed: int) -> Doubles:
    """The returns of n assets on ``levels`` days: a market, five sectors, and each asset's own moves."""
    market = (0.5 + seeded.uniform(f"beta {seed}", n, 1)) * seeded.bell(f"market {seed}", 1, levels)
    sector = seeded.bell(f"sectors {seed}", _SECTORS, levels)[np.arange(n) % _SECTORS]
    return np.asarray(_DAILY_MOVE * (market + sector + seeded.bell(f"returns {seed}", n, levels)))


def roads(n: int, seed: int) -> Doubles:
    """Whole kilometres between n towns, up to 35% longer than the straight line."""
    straight = pair_distances(seeded.uniform(f"towns {seed}", n, 2) * _COUNTRY_KM)
    return square(np.ceil(straight * (1 + _DETOUR * seeded.uniform(f"detours {seed}", len(straight)))), n)


def judgements(n: int, levels: int, seed: int) -> Doubles:
    """How different n things with three traits are rated, in whole numbers from 1 to ``levels``."""
    apart = pair_distances(seeded.bell(f"traits {seed}", n, len(_TRAITS)) * _TRAITS)
    felt = apart / apart.max(initial=1) + _DISAGREEMENT * seeded.bell(f"judges {seed}", len(apart))
    return square(np.ceil(levels * felt).clip(1, levels), n)
