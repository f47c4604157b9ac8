"""How far saving can have moved each number, inferred from the digits that the numbers have."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdscheck.support.output import plural

Floats = NDArray[np.float64]

_SAMPLE = 2048
"""Counting digits means printing each number, so it is done on a sample of this size."""

_COLUMN_SAMPLE = 64
"""The same for one column, of which there may be many."""

_FEW_SHORT = 4
"""So many entries do not all end in a zero by chance."""

_BLOCK = 1 << 14
"""The entries that are scanned at once, few enough to stay in the processor's cache."""

_STRAYS_PER_BLOCK = 8
"""How many entries with more decimals a block adds to the sample, which has to stay small."""

_FULL_DIGITS = 16
"""Every decimal of up to 15 digits survives in a double, so one that needs more counts as not rounded."""

_MOST_DECIMALS = 17
"""No double needs more than 17 digits, so more decimals than this come from small numbers, not a fixed format."""

_GRID_DIGITS = 12
"""With more digits, the rounding of doubles comes too near a step of the last place to search for strays."""

_CONVERTED_DIGITS = 10
"""A converted number is shortened to this, far enough below 16 digits that a match is hardly chance."""

_FEW_ULPS = 4
"""What a few roundings can add up to, in units of the last binary place."""

_FEW_VALUES = 12
"""With fewer distinct values, all may end in zero by chance, so the values alone understate the digits."""

_FEW_STEPS = 20
"""Values that are at most so many steps of one size look like scores or counts, not rounded measurements."""

_ROUNDED_DIGITS = 4
"""Whole numbers that all end in zeros are taken as rounded only if they have this many significant digits."""

_WHOLE_BELOW = 1e15
"""The last power of ten below 2⁵³, beyond which a double is whole whatever it stood for."""

_SMALLEST_ENTRIES = 4
"""The spacing of float32 is taken at the last of so many smallest entries, so that one stray cannot decide."""

_FLOAT32_EPSILON = 2.0**-23
"""The distance from 1 to the next float32."""

_FLOAT32_DIGITS = 8
"""Numbers with fewer digits are about as coarse as float32, so they cannot show that they went through it."""

_FLOAT32_LOW, _FLOAT32_HIGH = 1e-37, 1e38
"""The powers of ten just inside the range of normal float32 numbers."""

_NEAR_FLOAT32_BITS = 16
"""Lying near float32 values is believed if the odds of that by chance are below 2⁻¹⁶."""

_SHORTEST_FLOAT32_BITS = 8
"""Fewer bits of evidence suffice if every number is also spelled just as its float32 prints."""

_CANCELLATION_ULPS = 256
"""The terms that cancel grow with the points' distance from the origin, so many roundings are allowed for."""

_CANCELLATION_CAP = 2.0**-21
"""Holds float32 to four times its epsilon, since the full allowance would blur the fifth digit of a square."""

_DECADE_NUDGE = 1e-13
"""Keeps a power of ten in its own decade, whichever way its logarithm rounds."""

_LOWEST_POWER = -350
"""Below the last digit of the smallest double, 5e-324, even when that is written with 17 digits."""

_HIGHEST_POWER = 308
"""The decade of the largest double."""

_HALF_POWERS = np.array([float(f"5e{power - 1}") for power in range(_LOWEST_POWER, _HIGHEST_POWER + 1)])
"""Half a unit of each decimal place, from 10^`_LOWEST_POWER` up."""


@dataclass(frozen=True)
class Rounding:
    """The digits that a set of numbers was saved with.

    The numbers do not say whether decimals or significant digits were fixed, so each entry gets the
    larger of the two bounds. The rule that was not used gives the smaller one, and costs nothing.
    """

    description: str = "full precision"
    decimals: int | None = None
    """The last decimal place that any entry uses (−1 for tens); None if only the binary format rounded."""
    digits: int | None = None
    """The most significant digits that any entry has; None if only the binary format rounded."""
    epsilon: float = 2.0**-52
    """The machine epsilon of the binary format that the numbers went through."""
    whole: bool = False
    """All entries are whole numbers below 10¹⁵."""
    looks_exact: bool = False
    """Whole numbers, or at most 20 steps of one size, like 1.5 and −2. ``bound`` ignores this."""
    ceiling: float = math.inf
    """A largest entry such as the 1 of Bray–Curtis, which is as exact as the entries just below it."""

    @property
    def is_decimal(self) -> bool:
        """Whether each double stands for the short decimal that it prints as."""
        return self.digits is not None and self.digits < _FULL_DIGITS and self.epsilon == Rounding.epsilon

    def bound(self, values: ArrayLike) -> Floats:
        """For each of these saved entries, the most that it can differ from the number before saving."""
        size = np.abs(np.asarray(values, dtype=float))
        if self.decimals is None or self.digits is None:
            return np.asarray(size * (self.epsilon / 2))
        # Under fixed decimals not even the largest entry has a coarser last digit.
        largest = np.fmax.reduce(size, axis=None, initial=0)
        if largest == self.ceiling:
            largest /= 2
        leading = _decade(largest if _decade(largest) < self.digits - self.decimals else np.fmin(size, largest))
        place = np.fmax(leading + (1 - self.digits), -self.decimals)
        index = np.minimum(place - _LOWEST_POWER, len(_HALF_POWERS) - 1).astype(np.intp)
        # A printed number was rounded to binary twice: before it was saved, and when it was read.
        return np.asarray(_HALF_POWERS[index] + size * self.epsilon)


def cancellation(epsilon: float) -> float:
    """What |x|² − 2x·y + |y|² can do to a squared distance, relative to the largest, at this machine ``epsilon``."""
    return min(_CANCELLATION_ULPS * epsilon, _CANCELLATION_CAP)


def _decade(size: ArrayLike) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.floor(np.log10(size) + _DECADE_NUDGE))


def infer(values: Floats, dtype: np.dtype[Any], written: Sequence[str] = (), largest: float | None = None) -> Rounding:
    """The rounding of ``values``, which were stored as ``dtype``. ``written`` are some entries as typed.

    ``largest`` is given for a valid table: it is its largest entry, and spares reading all of both triangles.
    Digits are counted in a sample. That can only find too few, which errs towards a wider bound.
    """
    flat = values.reshape(-1)
    picked = flat if flat.size <= _SAMPLE else flat[np.linspace(0, flat.size - 1, _SAMPLE).astype(np.intp)]
    if largest is None:
        extremes = [np.fmax.reduce(flat, initial=0), np.fmin.reduce(flat, initial=0)]
        blocks = [flat[start : start + _BLOCK] for start in range(0, flat.size, _BLOCK)]
    else:
        extremes, blocks = [largest, 0], [row[:i] for i, row in enumerate(values)]
    sample = _magnitudes(picked, extremes, flat[:_SAMPLE])
    if not sample.size:
        return Rounding("all zeros", whole=True, looks_exact=True)
    narrow = dtype.kind == "f" and dtype.itemsize < 8
    if not narrow:
        dtype = np.dtype(float)
    rounding = _from_sample(sample, dtype)
    if (rounding.digits or 0) >= _FULL_DIGITS and (converted := _converted(sample, blocks)):
        return converted
    if rounding.decimals is not None and rounding.digits is not None and rounding.digits <= _GRID_DIGITS:
        sample = _magnitudes(sample, _off_the_grid(blocks, rounding.decimals, rounding.epsilon))
        rounding = _from_sample(sample, dtype)
    if not narrow and not rounding.whole and _went_through_float32(sample, rounding):
        return _as_float32(sample, rounding)
    if not written and (rounding.digits or 0) >= _FULL_DIGITS:
        return Rounding()
    if extremes[1] >= 0 and not rounding.looks_exact:
        rounding = _under_ceiling(rounding, sample, dtype)
    rounding = _with_fixed_decimals(rounding, sample, written)
    return _with_trailing_zeros(rounding, written) if sample.size < _FEW_VALUES else rounding


def infer_columns(values: Floats, dtype: np.dtype[Any], typed: Sequence[int | None] = ()) -> list[Rounding | None]:
    """Each column's own rounding, or None where it has too few values to tell.

    R chooses the decimals of each column by itself. ``typed`` has those that each was typed with, where known.
    """
    found: list[Rounding | None] = []
    for j, column in enumerate(values.T):
        sample = _magnitudes(column[:_COLUMN_SAMPLE])
        decimals = typed[j] if typed else None
        # 3.0 is how Python writes 3.
        if decimals is not None and 1 < decimals < _FULL_DIGITS and sample.size:
            digits = max(1, decimals + 1 + int(_decade(np.nanmax(abs(column)))))
            found.append(Rounding(plural(decimals, "decimal"), decimals, digits))
        else:
            found.append(infer(column[:_COLUMN_SAMPLE], dtype) if sample.size >= _FEW_VALUES else None)
    return found


def infer_coarsest(values: Floats, dtype: np.dtype[Any], written: Sequence[str]) -> Rounding:
    """As `infer`, but if the columns have different decimals, the rounding of the one with the fewest."""
    whole = infer(values, dtype, written)
    columns = [one for one in infer_columns(values, dtype) if one and one.is_decimal and not one.looks_exact]
    largest = np.array([abs(values).max()])
    return max([whole, *columns], key=lambda one: one.bound(largest).item())


def _under_ceiling(rounding: Rounding, sample: Floats, dtype: np.dtype[Any]) -> Rounding:
    """A largest entry of 1, 10 or 100 has lost its zeros, and says nothing about the digits that were kept."""
    top = float(sample[-1])
    if sample.size < 2 or not rounding.is_decimal or top != float(f"1e{_decade(top):.0f}"):
        return rounding
    below = _from_sample(sample[:-1], dtype)
    return rounding if below.looks_exact else replace(below, ceiling=top)


def _with_fixed_decimals(rounding: Rounding, sample: Floats, written: Sequence[str]) -> Rounding:
    """Where the few largest entries end in zeros, as 1.10 does, the others show that the decimals are fixed."""
    decimals, digits = rounding.decimals, rounding.digits
    if decimals is None or digits is None or not rounding.is_decimal or not 0 < decimals <= _MOST_DECIMALS:
        return rounding
    needed = decimals + 1 + int(_decade(sample[-1]))
    typed = {-int(Decimal(text.replace(",", ".")).as_tuple().exponent) for text in written if text.strip("-0.,")}
    # With significant digits fixed, these small entries would have had more decimals.
    short = int((sample < 10.0 ** (digits - decimals - 1)).sum())
    if needed <= digits or needed >= _FULL_DIGITS or (typed != {decimals} and short < _FEW_SHORT):
        return rounding
    return replace(rounding, description=plural(decimals, "decimal"), digits=needed)


def _converted(sample: Floats, blocks: list[Floats]) -> Rounding | None:
    """Short decimals that a change of units has moved by an ulp or two, like 0.08259999999999999."""
    short = np.array([float(f"{value:.{_CONVERTED_DIGITS}g}") for value in sample.tolist()])
    epsilon = _FEW_ULPS * Rounding.epsilon
    if (abs(short - sample) > epsilon * sample).any():
        return None
    rounding = replace(_from_sample(_magnitudes(short), np.dtype(float)), epsilon=epsilon, whole=False)
    return None if _off_the_grid(blocks, rounding.decimals or 0, epsilon) else rounding


def _magnitudes(*parts: ArrayLike) -> Floats:
    sizes = np.abs(np.concatenate(parts, dtype=float))
    return np.array(sorted(set(sizes[np.isfinite(sizes) & (sizes > 0)].tolist())))


def _count(numbers: Iterable[Decimal]) -> tuple[int, int]:
    """The most decimals and the most significant digits among the numbers."""
    parts = [number.as_tuple() for number in numbers]
    return max(-int(part.exponent) for part in parts), max(len(part.digits) for part in parts)


def _from_sample(sample: Floats, dtype: np.dtype[Any]) -> Rounding:
    shortest = [Decimal(np.format_float_scientific(value, trim="-")) for value in sample.astype(dtype)]
    decimals, digits = _count(shortest)
    epsilon = float(np.finfo(dtype).eps)
    whole = decimals <= 0 and bool(sample[-1] < _WHOLE_BELOW)
    # The smallest entries of a float32 array show whether it was rounded to some decimals as well.
    low = sample[:_SMALLEST_ENTRIES].astype(dtype)[-1]
    uses_all_digits = dtype.itemsize < 8 and digits > np.finfo(dtype).precision + 1
    if uses_all_digits and 10.0**-decimals <= _FEW_ULPS * np.spacing(low):
        return Rounding(dtype.name, epsilon=epsilon, whole=whole, looks_exact=whole)
    if digits >= _FULL_DIGITS:
        return Rounding(decimals=decimals, digits=digits)
    steps = [int(number.scaleb(decimals)) for number in shortest]
    # Under fixed decimals the largest entries have the most digits, and use the last place.
    spare = len(str(steps[-1])) - digits
    allowed_spare = 1 if len(steps) < _FEW_VALUES else 0
    fixed = (0 < decimals <= _MOST_DECIMALS and spare <= allowed_spare) or (whole and spare == 0)
    counts = whole and (spare + max(0, -decimals) == 0 or digits < _ROUNDED_DIGITS)
    if counts:
        description = "whole numbers"
    else:
        description = plural(decimals, "decimal") if fixed and decimals > 0 else _significant(digits)
    looks_exact = counts or steps[-1] <= _FEW_STEPS * math.gcd(*steps)
    if counts:
        decimals, digits = 0, len(str(int(sample[-1])))
    return Rounding(description, decimals, digits, epsilon, whole, looks_exact)


def _off_the_grid(blocks: list[Floats], decimals: int, epsilon: float) -> list[float]:
    """Some of the entries that have more decimals than the sample showed. It is empty only if there are none."""
    found: list[float] = []
    with np.errstate(all="ignore"):
        for block in blocks:
            steps = block * 10.0 ** (decimals // 2)  # in two factors, since one could overflow
            steps *= 10.0 ** (decimals - decimals // 2)
            found += block[abs(steps - np.rint(steps)) > _FEW_ULPS * epsilon * abs(steps)][:_STRAYS_PER_BLOCK].tolist()
            if len(found) >= _SAMPLE:
                break
    return found


def _went_through_float32(sample: Floats, rounding: Rounding) -> bool:
    """Whether long numbers all lie nearer to a float32 than chance would put them."""
    if (rounding.digits or 0) < _FLOAT32_DIGITS or not _FLOAT32_LOW < sample[0] <= sample[-1] < _FLOAT32_HIGH:
        return False
    single, bound = sample.astype(np.float32), rounding.bound(sample)
    bits = np.log2(np.maximum(np.spacing(single) / (2 * bound), 1)).sum()
    if bits > _NEAR_FLOAT32_BITS and (np.abs(sample - single) <= bound).all():
        return True
    return bool(bits > _SHORTEST_FLOAT32_BITS) and _are_shortest_float32(sample)


def _are_shortest_float32(sample: Floats) -> bool:
    return all(float(str(np.float32(value))) == value for value in sample.tolist())


def _as_float32(sample: Floats, rounding: Rounding) -> Rounding:
    single = np.dtype(np.float32)
    if (sample.astype(single) == sample).all():
        return _from_sample(sample, single)
    printed = "" if _are_shortest_float32(sample) else f", to {rounding.description}"
    return replace(rounding, description=f"float32{printed}", epsilon=_FLOAT32_EPSILON)


def _with_trailing_zeros(rounding: Rounding, written: Sequence[str]) -> Rounding:
    """Believe the zeros of 1.500000. With many values, zeros that all share are padding instead."""
    numbers = [number for text in written if (number := Decimal(text.replace(",", ".")))]
    if not numbers or rounding.decimals is None or rounding.digits is None:
        return rounding
    decimals, digits = _count(numbers)
    # 3.0 is how Python writes 3, and numpy writes 19 digits whatever the number.
    if digits <= rounding.digits or decimals == 1 or decimals <= rounding.decimals or digits >= _FULL_DIGITS:
        return rounding
    exponents = any("e" in text.lower() for text in written)
    description = _significant(digits) if exponents else plural(decimals, "decimal")
    return replace(rounding, description=description, decimals=decimals, digits=digits)


def _significant(digits: int) -> str:
    return plural(digits, "significant digit")
