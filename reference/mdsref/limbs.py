"""Fixed-point matrices of any precision, multiplied exactly by the double-precision BLAS.

A matrix is a stack of limbs: matrices of small integers held as doubles, the limb at place p having weight
2^(−WIDTH·p). While every partial sum is an integer below 2⁵³, the BLAS multiplies two limbs without rounding,
in whatever order it adds (Ozaki's splitting).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdsref.rational import Integers

Doubles = NDArray[np.float64]
Mask = NDArray[np.bool]

WIDTH = 20
"""The bits in a limb: few enough that a sum of 2¹⁴ products of carried entries is still exact in a double."""

BASE = 1 << WIDTH
HALF = BASE // 2
"""The largest size of a limb's entries once they are carried."""

CAPACITY = 1 << 52
"""The largest size they may reach before, which keeps every sum exact in a double."""

MAX_ORDER = CAPACITY // HALF**2
"""The longest inner product of carried limbs that stays within the capacity."""

GUARD_PLACES = 2
"""The places that a product keeps beyond those asked for."""

_DOUBLE_LIMBS = 4
"""Enough for 53 bits, however few the first limb holds."""

_PAIR_BYTES = 2 * WIDTH // 8
"""Limbs are converted in pairs, because two of them fill a whole number of bytes."""


def unit(place: int) -> Fraction:
    """The weight BASE^−place of a limb at this place, exactly."""
    return Fraction(BASE) ** -place


@dataclass(frozen=True)
class Fixed:
    """The matrix Σᵢ limbs[i] · BASE^−(top + i). No entry of a limb exceeds ``bound`` in size."""

    limbs: Doubles
    top: int
    bound: int = HALF

    @classmethod
    def identity(cls, n: int) -> "Fixed":
        """The n × n matrix I, as one limb at place 0."""
        return cls(np.eye(n)[None], 0)

    @classmethod
    def from_doubles(cls, values: Doubles, place: int, places: int) -> "Fixed":
        """``values`` · BASE^−place, rounded to a double's precision and to at most ``places`` places."""
        size = int(np.frexp(np.abs(values).max())[1])
        skipped = (WIDTH - 1 - size) // WIDTH
        top = min(place + skipped, places)
        rest = np.ldexp(values, WIDTH * (top - place))
        limbs = np.empty((min(_DOUBLE_LIMBS, places - top + 1), *values.shape))
        for limb in limbs:
            np.rint(rest, out=limb)
            rest -= limb
            rest *= BASE
        return cls(limbs, top)

    @classmethod
    def from_integers(cls, integers: Integers, places: int) -> "Fixed":
        """``integers`` · BASE^−places, exactly, for a result whose entries are at most 1 in size."""
        pairs = places // 2 + 1
        raw = b"".join([value.to_bytes(pairs * _PAIR_BYTES, "big", signed=True) for value in integers.flat])
        words = np.zeros((integers.size, pairs, 8), np.uint8)
        words[:, :, :_PAIR_BYTES] = np.frombuffer(raw, np.uint8).reshape(-1, pairs, _PAIR_BYTES)
        signed = words.view(">i8")[:, :, 0].T.astype(np.int64, order="C") >> (64 - 2 * WIDTH)
        limbs = np.empty((2 * pairs, integers.size))
        limbs[0::2] = (signed >> WIDTH) & (BASE - 1)
        limbs[1::2] = signed & (BASE - 1)
        limbs[0] = signed[0] >> WIDTH
        return cls(limbs.reshape(-1, *integers.shape), places + 1 - 2 * pairs, BASE).carried()

    @classmethod
    def side_by_side(cls, blocks: Sequence["Fixed"]) -> "Fixed":
        """One matrix with the columns of all the blocks, in order. They must have equally many rows."""
        top, last = min(block.top for block in blocks), max(block.last for block in blocks)
        limbs = np.concatenate([block._padded(top, last) for block in blocks], axis=2)
        return cls(limbs, top, max(block.bound for block in blocks))

    @property
    def last(self) -> int:
        """The place of the last limb."""
        return self.top + len(self.limbs) - 1

    def __len__(self) -> int:
        return int(self.limbs.shape[1])

    def __getitem__(self, index: tuple[Any, Any]) -> "Fixed":
        return Fixed(self.limbs[:, index[0], index[1]], self.top, self.bound)

    def __add__(self, other: "Fixed") -> "Fixed":
        return self._combined(other, np.add)

    def __sub__(self, other: "Fixed") -> "Fixed":
        return self._combined(other, np.subtract)

    def transposed(self) -> "Fixed":
        """The matrix with rows and columns exchanged. It shares this one's limbs."""
        return Fixed(self.limbs.swapaxes(1, 2), self.top, self.bound)

    def diagonal(self) -> "Fixed":
        """The diagonal, as one row."""
        return Fixed(np.diagonal(self.limbs, axis1=1, axis2=2)[:, None], self.top, self.bound)

    def masked(self, mask: NDArray[Any]) -> "Fixed":
        """The entrywise product with ``mask``, whose entries keep (1 or True), clear (0 or False) or negate (−1)."""
        return Fixed(self.limbs * mask, self.top, self.bound)

    def carried(self) -> "Fixed":
        """The same matrix with limbs of size at most HALF, and no leading limb of zeros."""
        limbs, top = self.limbs, self.top
        if self.bound > HALF:
            top -= 2  # CAPACITY < HALF · BASE²
            limbs = self._padded(top, self.last)
            carry = np.empty_like(limbs[0])
            for i in range(len(limbs) - 1, 0, -1):
                limb = limbs[i]
                np.rint(np.multiply(limb, 1 / BASE, out=carry), out=carry)
                limbs[i - 1] += carry
                carry *= BASE
                limb -= carry
        first = next((i for i, limb in enumerate(limbs) if limb.any()), len(limbs) - 1)
        return Fixed(limbs[first:], top + first)

    def rounded(self, places: int) -> "Fixed":
        """The matrix to ``places`` places, within one unit of the last."""
        carried = self.carried()
        if carried.top > places:
            return Fixed(np.zeros_like(carried.limbs[:1]), places)
        return Fixed(carried.limbs[: places - carried.top + 1], carried.top)

    def doubles(self, place: int) -> Doubles:
        """The matrix in units of ``place``, to a double's precision relative to its largest entry."""
        carried = self.carried()
        limbs = carried.limbs[:_DOUBLE_LIMBS]
        total: Doubles = limbs[-1]
        for limb in limbs[-2::-1]:
            total = total / BASE + limb
        return np.ldexp(total, WIDTH * (place - carried.top))

    def integers(self, places: int) -> Integers:
        """The matrix, rounded to ``places`` places, in units of the last."""
        rounded = self.rounded(places)
        pairs = (places - rounded.top) // 2 + 1
        limbs = rounded._padded(places + 1 - 2 * pairs, places).reshape(2 * pairs, -1)
        words = (limbs[0::2] * BASE + limbs[1::2]).astype(np.int64)
        for i in range(pairs - 1, 0, -1):  # borrow, which gives the two's complement
            words[i - 1] += words[i] >> (2 * WIDTH)
        octets = words.T.astype(">i8", order="C").view(np.uint8).reshape(-1, pairs, 8)[:, :, -_PAIR_BYTES:]
        head = (words[0] >> (2 * WIDTH)).astype(np.uint8)
        raw = np.column_stack([head, octets.reshape(len(head), -1)])
        chunks = raw.view(f"V{raw.shape[1]}").ravel().tolist()
        values = [int.from_bytes(chunk, "big", signed=True) for chunk in chunks]
        return np.array(values, dtype=object).reshape(self.limbs.shape[1:])

    def exceeds(self, units: int, places: int) -> Mask:
        """Which entries, rounded to ``places`` places, exceed so many units of the last, for units < HALF."""
        rounded = self.rounded(places)
        limbs = rounded._padded(rounded.top, places)
        return np.asarray(limbs[:-1].any(axis=0) | (np.abs(limbs[-1]) > units))

    def entry_bound(self) -> Fraction:
        """An upper bound on the size of every entry."""
        carried = self.carried()
        total = 0
        for limb in carried.limbs:
            total = total * BASE + int(np.abs(limb).max())
        return total * unit(carried.last)

    def _padded(self, top: int, last: int) -> Doubles:
        """A copy of the limbs, with zeros added to cover the places from ``top`` to ``last``."""
        limbs = np.zeros((last - top + 1, *self.limbs.shape[1:]))
        limbs[self.top - top : self.last - top + 1] = self.limbs
        return limbs

    def _combined(self, other: "Fixed", operation: np.ufunc) -> "Fixed":
        if self.bound + other.bound > CAPACITY:
            return self.carried()._combined(other.carried(), operation)
        top = min(self.top, other.top)
        limbs = self._padded(top, max(self.last, other.last))
        shared = limbs[other.top - top : other.last - top + 1]
        operation(shared, other.limbs, out=shared)
        return Fixed(limbs, top, self.bound + other.bound)


def product(a: Fixed, b: Fixed, places: int, multiply: Callable[..., Doubles] = np.matmul) -> Fixed:
    """ab, without the pairs of limbs whose places add up to more than ``places`` + GUARD_PLACES.

    Nothing else is rounded, so ``product_error`` bounds the error. With ``np.multiply``, the row b scales the
    columns of a.
    """
    a, b = a.carried(), b.carried()
    inner = a.limbs.shape[2]
    batch = MAX_ORDER // inner
    if len(a.limbs) > batch:
        head, tail = Fixed(a.limbs[:batch], a.top), Fixed(a.limbs[batch:], a.top + batch)
        return product(head, b, places, multiply) + product(tail, b, places, multiply)
    last = min(a.last + b.last, places + GUARD_PLACES)
    count = last - (a.top + b.top) + 1
    shape = (len(a), b.limbs.shape[2])
    if count < 1:
        return Fixed(np.zeros((1, *shape)), last)
    limbs = np.zeros((count, *shape))
    scratch = np.empty((min(count, len(b.limbs)), *shape))
    for i, limb in enumerate(a.limbs[:count]):
        partners = b.limbs[: count - i]
        limbs[i : i + len(partners)] += multiply(limb, partners, out=scratch[: len(partners)])
    return Fixed(limbs, a.top + b.top, min(len(a.limbs), len(b.limbs)) * inner * HALF**2)


def product_error(a: Fixed, places: int) -> Fraction:
    """A bound on each entry's error in ``product(a, b, places)``, for any b.

    Each limb of a misses at most one limb of b at each place beyond the last, and each such pair adds at most
    inner · HALF² units of its place. The sum over the places is less than twice its first term.
    """
    count, _, inner = a.carried().limbs.shape
    return 2 * int(count * inner) * HALF**2 * unit(places + GUARD_PLACES + 1)
