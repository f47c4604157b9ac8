"""Proof that a table is not Euclidean: a few objects, and weights x with xᵀBx < 0.

For weights that sum to zero, xᵀBx = −½ Σ xᵢxⱼdᵢⱼ², so a witness needs only the objects that it names.
It counts only if it stays negative when rounding shortens every distance between weights of one sign
and lengthens every other.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.arrays import Objects
from mdsref.bounds import EPS, Doubles, gram, row_blocks

_SUBSETS = (3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256)
"""How many of the heaviest objects are tried, the fewest first, because a small witness is easier to read."""

_PRUNED_UP_TO = 48
"""Pruning may solve an eigenproblem for each object at each step, so a larger witness is left as it is."""

_FEWEST_OBJECTS = 3
"""Any two objects fit on a line, so no witness is smaller."""

_SUM_TOLERANCE = 1e-6
"""Centred weights sum to zero up to rounding. A sum above this share of their sizes shows that they are noise."""

_LEAST_SQUARED_NORM = 0.25
"""A unit vector that centring leaves with under half its length was mostly the constant vector."""

_SMALL_WEIGHTS = range(1, 13)
"""The largest weights that are tried first, one by one, so that a reader can check the witness by hand."""

_FINEST_POWER = 12
"""Weights go up to 10¹², well within the whole numbers that a double holds exactly."""


class Witness(msgspec.Struct, frozen=True):
    """Whole weights that sum to zero, on the named objects; every other object has weight zero."""

    objects: tuple[int, ...]
    labels: tuple[str, ...]
    weights: tuple[int, ...]
    value: float
    """xᵀBx, in the unit of the eigenvalues."""
    allowance: float
    """The most that rounding and arithmetic can have lowered ``value``."""


def find_witness(table: Scaled, lowest: Doubles, suspects: Sequence[int], *, small: bool = False) -> Witness | None:
    """A small witness that the table's rounding cannot explain, or None if none is found.

    ``lowest`` is the eigenvector of the least eigenvalue. ``suspects`` is a triple that breaks the triangle
    inequality, which is tried first, or else empty. If the witness must be ``small``, the whole table is not tried.
    """
    for objects, x in _candidates(table, lowest, suspects):
        if not (small and len(objects) == len(table)) and _proves(table, objects, x):
            return _in_whole_numbers(table, *_pruned(table, objects, x))
    return None


def exact_witness(table: Scaled, exact: NDArray[Any], x: Sequence[int]) -> Witness:
    """The witness for weights x with xᵀBx < 0 that only exact arithmetic sees. ``exact`` is the table as fractions."""
    total = sum(x)
    centred = [len(x) * weight - total for weight in x]
    divisor = math.gcd(*centred)
    objects = [i for i, weight in enumerate(centred) if weight]
    weights = np.array([centred[i] // divisor for i in objects], dtype=object)
    value = -(weights @ exact[np.ix_(objects, objects)] ** 2 @ weights) / (2 * Fraction(table.unit) ** 2)
    return Witness(tuple(objects), table.names(objects), tuple(weights), float(value), 0.0)


def _candidates(table: Scaled, lowest: Doubles, suspects: Sequence[int]) -> Iterator[tuple[Objects, Doubles]]:
    heaviest = np.argsort(-np.abs(lowest), kind="stable")
    subsets = [np.array(suspects)] if suspects else []
    for objects in (*subsets, *(heaviest[:size] for size in _SUBSETS if size < len(table))):
        yield _best_on(table, np.sort(objects))
    yield np.arange(len(table)), lowest - lowest.mean()


def _best_on(table: Scaled, objects: Objects) -> tuple[Objects, Doubles]:
    """The lowest eigenvector of these objects' table, once rounding has done its best against it."""
    D = table[np.ix_(objects, objects)]
    x = np.linalg.eigh(gram(D))[1][:, 0]
    x = np.linalg.eigh(gram(_most_lenient(table, D, x, slice(None))))[1][:, 0]
    return objects, x - x.mean()


def _most_lenient(table: Scaled, D: Doubles, x: Doubles, rows: slice) -> Doubles:
    """These rows of the table, moved within their rounding so as to make xᵀBx largest."""
    return np.asarray(np.maximum(D - np.outer(np.sign(x[rows]), np.sign(x)) * table.slack(D), 0))


def _measure(table: Scaled, objects: Objects, x: Doubles) -> tuple[float, float]:
    """xᵀBx, and the most that rounding and this very sum can have lowered it."""
    value = allowance = 0.0
    size = np.abs(x)
    for rows in row_blocks(len(x)):
        D = table[rows] if len(x) == len(table) else table[np.ix_(objects[rows], objects)]
        E = D * D
        change = np.abs(np.square(_most_lenient(table, D, x, rows)) - E)
        value -= float(x[rows] @ (E @ x)) / 2
        allowance += float(size[rows] @ ((change + (len(x) + 4) * EPS * (E + change)) @ size)) / 2
    return value, allowance


def _proves(table: Scaled, objects: Objects, x: Doubles) -> bool:
    # The constant vector has eigenvalue 0, and is nothing but noise once it is centred.
    if abs(x.sum()) > _SUM_TOLERANCE * np.abs(x).sum() or x @ x < _LEAST_SQUARED_NORM:
        return False
    value, allowance = _measure(table, objects, x)
    return value < -allowance


def _pruned(table: Scaled, objects: Objects, x: Doubles) -> tuple[Objects, Doubles]:
    """Drop the lightest objects one at a time, while the rest still prove it."""
    while _FEWEST_OBJECTS < len(objects) <= _PRUNED_UP_TO:
        smaller = (_best_on(table, np.delete(objects, i)) for i in np.argsort(np.abs(x)))
        found = next((candidate for candidate in smaller if _proves(table, *candidate)), None)
        if found is None:
            break
        objects, x = found
    return objects, x


def _in_whole_numbers(table: Scaled, objects: Objects, x: Doubles) -> Witness | None:
    """The coarsest rounding of x that still proves it. Whole weights sum to zero exactly."""
    x = x / x[np.argmax(np.abs(x))]
    # Each try on a large table is a pass over it, so those start fine enough to succeed.
    small = _SMALL_WEIGHTS if len(x) <= _SUBSETS[-1] else ()
    first_power = 2 if small else 3
    for scale in (*small, *(10**power for power in range(first_power, _FINEST_POWER + 1))):
        weights = np.diff(np.rint(np.cumsum(x * scale)), prepend=0)
        if weights.sum() or not weights.any():
            continue
        kept, weights = objects[weights != 0], weights[weights != 0]
        weights *= np.sign(weights[0])
        value, allowance = _measure(table, kept, weights)
        if value < -allowance:
            whole = tuple(int(weight) for weight in weights)
            names = table.names(kept)
            return Witness(tuple(kept.tolist()), names, whole, value * table.square, allowance * table.square)
    return None
