"""Moving between doubles, exact fractions and mpmath numbers, without touching mpmath's global precision."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""An array of doubles, or an object array of fractions or mpmath numbers."""

GUARD_DIGITS = 10
"""Carried beyond the digits asked for, so that rounding in intermediate steps stays out of those."""


@cache
def context(digits: int) -> Any:
    """A private mpmath context that carries guard digits beyond ``digits``. Never change its precision."""
    import mpmath

    ctx = mpmath.MPContext()
    ctx.dps = digits + GUARD_DIGITS
    return ctx


def fraction(value: Any) -> Fraction:
    """The exact value of an integer, a float, a fraction, a decimal string or an mpmath number."""
    if hasattr(value, "_mpf_"):
        from mpmath.libmp import to_rational

        numerator, denominator = to_rational(value._mpf_)
        return Fraction(int(numerator), int(denominator))
    return Fraction(value.item() if isinstance(value, np.generic) else value)


def fractions(values: Any) -> Array:
    """An object array of the same shape as ``values``, with each entry at its exact value."""
    return np.asarray(np.frompyfunc(fraction, 1, 1)(np.asarray(values, dtype=object)))


def precise(values: Any, digits: int | None = 50) -> Array:
    """The values as an object array whose arithmetic keeps ``digits`` digits; as doubles if ``digits`` is None."""
    if digits is None:
        return np.asarray(values, dtype=float)
    ctx = context(digits)

    def convert(value: Any) -> Any:
        if isinstance(value, Fraction):
            return ctx.mpf(value.numerator) / value.denominator
        return ctx.mpf(value.item() if isinstance(value, np.generic) else value)

    rows = values.tolist() if hasattr(values, "tolist") else values
    return np.asarray(np.frompyfunc(convert, 1, 1)(np.asarray(rows, dtype=object)))
