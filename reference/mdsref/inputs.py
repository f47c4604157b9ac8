"""Checking arguments, and reading matrices at their exact value."""

import math
from fractions import Fraction
from numbers import Integral
from typing import Any

import mpmath
import numpy as np

from mdsref.numbers import Array, fraction
from mdsref.rational import Rational

_DOUBLE_BITS = 53
"""The significant bits of a double: its mantissa times 2⁵³ is a whole number."""


def positive_integer(value: int, name: str) -> int:
    """The value as a plain int if it is 1 or more. Otherwise a ValueError, which calls it ``name``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a positive integer, but is {value!r}")
    return int(value)


def read_matrix(values: Any, name: str) -> Rational:
    """The exact value of a nonempty matrix of finite real numbers. A ValueError calls the matrix ``name``."""
    return _exact(_entries(values, name), name)


def read_symmetric(values: Any, name: str) -> Rational:
    """The exact value of a matrix that must be exactly symmetric. A ValueError calls the matrix ``name``."""
    return _symmetric(_entries(values, name), name)


def read_table(values: Any) -> Rational:
    """The exact value of a table of two or more points: symmetric and nonnegative, with a zero diagonal."""
    entries = _entries(values, "D")
    table = _symmetric(entries, "D")
    if len(table) < 2:
        raise ValueError("D must have at least 2 points, but has 1")
    if at := _first(np.diag(np.diagonal(table.numerators) != 0)):
        raise ValueError(f"D must have a zero diagonal, but {_quote(entries, 'D', at)}")
    if at := _first(table.numerators < 0):
        raise ValueError(f"D must not be negative, but {_quote(entries, 'D', at)}")
    return table


def _entries(values: Any, name: str) -> Array:
    rows = values.tolist() if hasattr(values, "tolist") else values
    try:
        entries = np.array(rows, dtype=object)
    except ValueError as error:
        raise ValueError(f"{name} must be a matrix with rows of equal length") from error
    if entries.ndim != 2 or entries.size == 0:
        raise ValueError(f"{name} must be a matrix with rows of equal length, but has shape {entries.shape}")
    return entries


def _symmetric(entries: Array, name: str) -> Rational:
    rows, columns = entries.shape
    if rows != columns:
        raise ValueError(f"{name} must be square, but is {rows} x {columns}")
    matrix = _exact(entries, name)
    if at := _first(matrix.numerators != matrix.numerators.T):
        quotes = f"{_quote(entries, name, at)} and {_quote(entries, name, at[::-1])}"
        raise ValueError(f"{name} must be symmetric, but {quotes}")
    return matrix


def _exact(entries: Array, name: str) -> Rational:
    types = set(map(type, entries.flat))
    if types == {int}:
        return Rational(entries, 1)
    if types == {float} and np.isfinite(doubles := entries.astype(float)).all():
        return _from_doubles(doubles)
    exact = [_entry(entries, name, at) for at in np.ndindex(entries.shape)]
    denominator = math.lcm(*{int(value.denominator) for value in exact})
    numerators = [int(value.numerator * (denominator // value.denominator)) for value in exact]
    return Rational(np.array(numerators, dtype=object).reshape(entries.shape), denominator)


def _from_doubles(doubles: Array) -> Rational:
    """The common case, without a ``Fraction`` for each entry."""
    mantissas, exponents = np.frexp(doubles)
    least = min(int(exponents.min()), _DOUBLE_BITS)
    integers = np.ldexp(mantissas, _DOUBLE_BITS).astype(np.int64).astype(object)
    return Rational(integers << (exponents - least).astype(object), 1 << (_DOUBLE_BITS - least))


def _entry(entries: Array, name: str, at: tuple[int, ...]) -> Fraction:
    value = entries[at]
    try:
        if isinstance(value, np.floating):  # a long double has no Python counterpart
            return Fraction(*value.as_integer_ratio())
        if hasattr(value, "_mpf_") and not mpmath.isfinite(value):  # mpmath 1.3 reads ∞ as 0
            raise OverflowError(value)
        return fraction(value)
    except (ArithmeticError, TypeError, ValueError):
        raise ValueError(f"{name} must hold finite real numbers, but {_quote(entries, name, at)}") from None


def _first(mask: Array) -> tuple[int, ...]:
    """The position of the first true entry, or () if there is none."""
    return tuple(np.argwhere(mask)[0].tolist()) if mask.any() else ()


def _quote(entries: Array, name: str, at: tuple[int, ...]) -> str:
    return f"{name}[{at[0]}, {at[1]}] = {entries[at]}"
