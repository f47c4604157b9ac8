"""Making plain mpmath results. Calling ``mpmath.mpf`` would round them to the global precision."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import mpmath
import numpy as np

from mdsref.numbers import Array, context
from mdsref.rational import Rational

Number: TypeAlias = Any
"""An ``mpmath.mpf``."""

Matrix: TypeAlias = Any
"""An ``mpmath.matrix``."""


def plain(value: Any) -> Number:
    """A number of any mpmath context as an ``mpmath.mpf``, with its whole mantissa."""
    return mpmath.mp.make_mpf(value._mpf_)


def plain_matrix(rows: Iterable[Iterable[Any]]) -> Matrix:
    """Rows of numbers of any mpmath context as an ``mpmath.matrix``, with their whole mantissas."""
    return mpmath.matrix([[plain(value) for value in row] for row in rows])


def dyadic(integers: Iterable[int], exponent: int) -> list[Number]:
    """Each integer times 2^exponent, exactly."""
    make, normalise = mpmath.mp.make_mpf, mpmath.libmp.from_man_exp
    return [make(normalise(integer, exponent)) for integer in integers]


def rounded(matrix: Rational, digits: int) -> Array:
    """An object array of the entries in the private context for ``digits``."""
    ctx = context(digits)
    return np.asarray(np.frompyfunc(ctx.fdiv, 2, 1)(matrix.numerators, ctx.convert(matrix.denominator)))
