"""Exact numbers as a mathematician writes them: 14/3, 2*(sqrt(2)-1)/3, 2^-20, 1e-12.

Expressions are parsed into a tree and folded. Nothing is executed.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

from mdsref.numbers import context, fraction

MAX_LENGTH = 300
"""The most characters in an expression, which bounds the size and depth of its tree."""

MAX_BITS = 12_000
"""The most bits in a power: far beyond the range of doubles, yet 9^9^9 cannot use up time and memory."""

IRRATIONAL_DIGITS = 80
"""Well beyond the 50 digits of the reference, so that rounding an irrational does not show in its results."""

_BITS_PER_DIGIT = 4
"""log₂ 10, rounded up."""

Number = Fraction | float
"""A fraction, which for an irrational is right to `IRRATIONAL_DIGITS` digits. Floats are only nan and inf."""

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"\s*(?:(?P<number>{_NUMBER})|(?P<name>[A-Za-z_]\w*)|(?P<sign>\*\*|[-+*/^()]))", re.ASCII)
_DECIMAL = re.compile(r"[-+]?[0-9]*\.([0-9]+)(?:[eE]([-+]?[0-9]+))?")
_SPECIAL = re.compile(r"([-+]?)\.?(nan|inf)", re.IGNORECASE)
_FUNCTIONS = ("sqrt", "sin", "cos")
_ARITHMETIC: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def evaluate(text: str, variables: Mapping[str, Fraction] | None = None) -> Number:
    """The value of the expression ``text``, which may name the ``variables``. Raises ValueError with the cause."""
    if text.isascii() and text.isdigit() and len(text) <= MAX_LENGTH:
        return Fraction(int(text))
    if special := _SPECIAL.fullmatch(text):
        return float(special[1] + special[2])
    tree, literals = _parse(text)
    try:
        return _fold(tree, {**(variables or {}), **literals})
    except ZeroDivisionError:
        raise ValueError("division by zero") from None


def binary_exponent(value: Fraction) -> int | None:
    """The e for which the value is exactly 2^e, if there is one."""
    if value <= 0 or (value.numerator * value.denominator).bit_count() != 1:
        return None
    return value.numerator.bit_length() - value.denominator.bit_length()


def names(text: str) -> set[str]:
    """The words in the expression ``text``: its variables, functions and constants."""
    return set(re.findall(r"(?<![0-9.])[A-Za-z_]\w*", text))


def stated_rounding(text: str) -> Fraction:
    """Half a unit in the last place of a plain decimal; 0 for anything else, which is taken as exact."""
    decimal = _DECIMAL.fullmatch(text)
    return Fraction(10) ** (int(decimal[2] or 0) - len(decimal[1])) / 2 if decimal else Fraction(0)


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[ast.expr, dict[str, Fraction]]:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"longer than {MAX_LENGTH} characters")
    text = text.replace("−", "-").strip()
    words, position = [], 0
    literals: dict[str, Fraction] = {}
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token:
            raise ValueError(f"unexpected {text[position:].strip()[0]!r}")
        position = token.end()
        if token["number"]:
            if abs(int(token["number"].lower().partition("e")[2] or 0)) > MAX_BITS // _BITS_PER_DIGIT:
                raise ValueError("the exponent is too large")
            words.append(f"_{len(literals)}")
            literals[words[-1]] = Fraction(token["number"])
        else:
            words.append(token[0].replace("^", "**"))
    try:
        return ast.parse(" ".join(words).strip(), mode="eval").body, literals
    except (SyntaxError, MemoryError):
        raise ValueError("not a number or an expression such as 14/3, sqrt(2) or 2^-20") from None


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _fold(node: ast.expr, known: Mapping[str, Fraction]) -> Fraction:
    match node:
        case ast.Name(id=name) if name in known:
            return known[name]
        case ast.Name(id="pi"):
            return fraction(+context(IRRATIONAL_DIGITS).pi)
        case ast.Name(id=name):
            raise ValueError(f"unknown name {name!r}")
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _fold(operand, known) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _FUNCTIONS:
            return _function(name, _fold(argument, known))
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            base, power = _fold(left, known), _fold(right, known)
            if power.denominator != 1:
                raise ValueError("a power must be a whole number; write roots with sqrt")
            if max(_bits(base) - 1, 1) * abs(power) > MAX_BITS:
                raise ValueError("the power is too large")
            return base**power.numerator
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
            value = _ARITHMETIC[type(op)](_fold(left, known), _fold(right, known))
            if _bits(value) > 2 * MAX_BITS:
                raise ValueError("the number is too large")
            return value
    raise ValueError(f"only + - * / ^, pi and {', '.join(_FUNCTIONS)} are allowed")


def _function(name: str, value: Fraction) -> Fraction:
    if name != "sqrt":
        ctx = context(IRRATIONAL_DIGITS)
        return fraction(getattr(ctx, name)(ctx.mpf(value.numerator) / value.denominator))
    if value < 0:
        raise ValueError("the root of a negative number")
    shift = _BITS_PER_DIGIT * IRRATIONAL_DIGITS
    return Fraction(math.isqrt(value.numerator * value.denominator << 2 * shift), value.denominator << shift)
