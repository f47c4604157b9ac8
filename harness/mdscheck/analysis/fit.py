"""What the eigenvalues say about the fit of a map with k axes."""

import math

import msgspec
import numpy as np

from mdsref.bounds import Doubles

_LARGEST_POWER = 225
"""Fourth powers of the unit then lie within 2^±900, which leaves room in a double for the sums that they scale."""

_CONVENTIONS = (
    ("absolute", "sum of absolute eigenvalues", ("Mardia's fraction", "R cmdscale GOF[1]")),
    (
        "positive",
        "sum of positive eigenvalues",
        ("R cmdscale GOF[2]", "ade4", "scikit-bio pcoa, all axes"),
    ),
    (
        "trace",
        "sum of all eigenvalues",
        ("ape Relative_eig", "vegan wcmdscale", "scikit-bio pcoa, fewer axes"),
    ),
)


class Share(msgspec.Struct, frozen=True):
    """The share explained under one convention."""

    convention: str
    denominator: str
    tools: tuple[str, ...]
    axes: tuple[float, ...]
    total: float


class Strain(msgspec.Struct, frozen=True):
    """‖B − YYᵀ‖²_F by cause. The amounts are fourth powers of lengths: None if a double cannot hold them."""

    total: float | None
    too_few_dimensions: float | None
    not_euclidean: float | None
    too_few_dimensions_share: float
    """Of ‖B‖²_F, as is the next."""
    not_euclidean_share: float


def shares(values: Doubles, k: int) -> tuple[Share, ...]:
    """From all eigenvalues in descending order, the share of the first k axes under each convention; () if B = 0."""
    if not values.any():
        return ()
    positive = np.maximum(values, 0)
    sums = np.abs(values).sum(), positive.sum(), values.sum()
    return tuple(_share(convention, values, k, whole) for convention, whole in zip(_CONVENTIONS, sums, strict=True))


def share_of_trace(values: Doubles, k: int, trace: float) -> Share:
    """The one share that needs only the leading eigenvalues."""
    return _share(_CONVENTIONS[-1], values, k, trace)


def _share(convention: tuple[str, str, tuple[str, ...]], values: Doubles, k: int, whole: float) -> Share:
    kept = np.maximum(values[:k], 0)
    return Share(*convention, tuple((kept / whole).tolist()), float(kept.sum() / whole))


def strain(values: Doubles, k: int, power: int) -> Strain:
    """The least strain with k axes, from the descending eigenvalues of a table that was divided by 2^power."""
    dropped = float(np.square(np.maximum(values[k:], 0)).sum())
    negative = float(np.square(np.minimum(values, 0)).sum())
    whole = float(values @ values) or 1.0

    def amount(scaled: float) -> float | None:
        return math.ldexp(scaled, 4 * power) if abs(power) <= _LARGEST_POWER else None

    return Strain(amount(dropped + negative), amount(dropped), amount(negative), dropped / whole, negative / whole)
