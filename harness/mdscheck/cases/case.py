"""One case: an entry of a case file with its sweep resolved, and typed access to its numbers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from mdscheck.cases.expressions import Number, evaluate
from mdscheck.cases.format import Entry
from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line
from mdscheck.support.yamlfile import Document, Place
from mdsref.numbers import Array

MAX_POINTS = 5000

_OVERFLOW = 2**1024 - 2**970
"""The least number that rounds to infinity as a double."""

Keys = TypeVar("Keys", bound=Entry, covariant=True)


@dataclass(frozen=True)
class Case(Generic[Keys]):
    """``swept`` holds this case's values of the swept names. ``position`` is the entry's place in its file."""

    id: str
    entry: Keys
    swept: dict[str, str]
    document: Document
    position: int
    edition: int = 1
    large: bool = False

    @property
    def operation(self) -> str:
        """The name of the operation that it tests."""
        return self.entry.operation

    def error(self, place: Place | str, cause: str) -> MdscheckError:
        """An error that names the line of this key, or of this place within the entry."""
        steps = (place,) if isinstance(place, str) else place
        if steps and steps[0] in self.swept:
            steps = ("sweep", steps[0])
        return self.document.error(("cases", self.position, *steps), f"faulty case {self.id}: {cause}")

    @cached_property
    def _variables(self) -> dict[str, Fraction]:
        """Swept names, then n, k and scale. Each may use those before it."""
        keys = self.entry.__struct_fields__
        texts = {name: text for name, text in self.swept.items() if name not in keys}
        texts |= {name: getattr(self.entry, name) for name in ("n", "k", "scale") if name in keys}
        known: dict[str, Fraction] = {}
        for name, text in texts.items():
            if text is not None:
                known[name] = self._finite(self._evaluate(text, (name,), known), (name,))
        return known

    def _evaluate(self, text: str, place: Place, known: dict[str, Fraction]) -> Number:
        try:
            return evaluate(text, known)
        except ValueError as error:
            raise self.error(place, f"{one_line(text, 60)!r}: {error}") from None

    def _finite(self, value: Number, place: Place) -> Fraction:
        if isinstance(value, float) or abs(value) >= _OVERFLOW:
            raise self.error(place, f"{place[0]} must be finite and within the range of doubles")
        return value

    def number(self, name: str, default: int | None = None) -> Fraction:
        """The exact value of a key. Without a default, the key must be given."""
        text = getattr(self.entry, name)
        if text is not None:
            return self._finite(self._evaluate(text, (name,), self._variables), (name,))
        if default is None:
            raise self.error((), f"{name} is missing")
        return Fraction(default)

    def integer(self, name: str, default: int | None = None, low: int = 0, high: int = MAX_POINTS) -> int:
        """The value of a key, which must be a whole number from ``low`` to ``high``."""
        value = self.number(name, default)
        if value.denominator != 1 or not low <= value <= high:
            raise self.error(name, f"{name} must be a whole number from {low} to {high}")
        return value.numerator

    def values(self, texts: Any, place: Place) -> Any:
        """Nested lists of expressions as nested lists of exact numbers."""
        if isinstance(texts, str):
            return self._evaluate(texts, place, self._variables)
        for i, row in enumerate(texts):
            if isinstance(row, list) and len(row) != len(texts[0]):
                cause = f"ragged rows: row {i + 1} has {len(row)} entries, and row 1 has {len(texts[0])}"
                raise self.error((*place, i), cause)
        return [self.values(item, (*place, i)) for i, item in enumerate(texts)]

    def array(self, name: str, *, exact: bool = False) -> Array:
        """A list or table as doubles, or as exact fractions."""
        texts = getattr(self.entry, name)
        if texts is None:
            raise self.error((), f"{name} is missing")
        return self._typed(self.values(texts, (name,)), name, exact=exact)

    def _typed(self, values: Any, name: str, *, exact: bool) -> Array:
        try:
            return np.array(values, dtype=object if exact else float)
        except OverflowError:
            raise self.error(name, f"{name} holds a number beyond the range of doubles") from None

    def matrix(self, name: str, *, exact: bool = False) -> Array:
        """Like `array`, but an empty list has no rows and no columns."""
        array = self.array(name, exact=exact)
        return array if array.ndim == 2 else array.reshape(0, 0)

    def pairs(self, name: str, n: int, widths: tuple[int, ...], *, exact: bool = False) -> list[tuple[Any, ...]]:
        """Rows of one of these ``widths`` that start with two of n object numbers, counted from 0."""
        rows = [self.values(row, (name, i)) for i, row in enumerate(getattr(self.entry, name))]
        for i, row in enumerate(rows):
            if len(row) not in widths or not all(0 <= index < n and index % 1 == 0 for index in row[:2]):
                size = " or ".join(map(str, widths))
                raise self.error((name, i), f"expected {size} entries, the first two from 0 to {n - 1}")
        return [(int(i), int(j), *self._typed(rest, name, exact=exact)) for i, j, *rest in rows]


AnyCase = Case[Entry]
"""A case of any operation, with only the keys that all of them have."""
