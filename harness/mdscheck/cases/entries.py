"""From one entry as written to its cases: typing its keys by its operation, and expanding its sweep."""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec

from mdscheck.cases.case import AnyCase, Case
from mdscheck.cases.expressions import names
from mdscheck.cases.format import CaseFile, Entry, Heading
from mdscheck.errors import MdscheckError
from mdscheck.support.yamlfile import Document, Place, plain_words

MAX_CASES = 100_000

Formats = Mapping[str, type[Entry]]
"""The keys of each operation's cases, by its name."""

_RANGE = re.compile(r"(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})")
_SELF_EVIDENT = ("scale", "operation", "family", "metric", "dtype", "layout", "relation", "turn")
"""Swept keys whose values go into an id without their name."""
_PROSE = ("id", "shows", "source")
_NOT_SWEPT = (*_PROSE, "invalid", "sweep", "expect")


class WrittenEntry:
    """The entry at ``position`` in a file, with its ``keys`` as plain text, lists and mappings."""

    def __init__(self, document: Document, position: int, keys: dict[str, Any], formats: Formats) -> None:
        self._document, self._position, self._formats = document, position, formats
        self._keys = _without_nulls(keys)
        self._heading = document.convert_part(("cases", position), self._keys, Heading)
        self.id = self._heading.id

    def cases(self, room: int, file: CaseFile) -> Iterator[AnyCase]:
        """One case for each combination of the swept values in this ``file``. More than ``room`` is an error."""
        sweep = {name: self._values(name) for name in self._heading.sweep}
        if math.prod(map(len, sweep.values())) > room:
            raise self._error(("sweep",), f"more than {MAX_CASES:,} cases")
        entries = {name: self._typed(name) for name in sweep.get("operation", [self._heading.operation])}
        for entry, (name, values) in itertools.product(entries.values(), sweep.items()):
            self._check_swept(entry, name, values)
        for combination in itertools.product(*sweep.values()):
            swept = dict(zip(sweep, combination, strict=True))
            entry = entries[swept.get("operation", self._heading.operation)]
            keys = {name: text for name, text in swept.items() if name in entry.__struct_fields__}
            label = ",".join(text if name in _SELF_EVIDENT else f"{name}={text}" for name, text in swept.items())
            id = f"{self.id}[{label}]" if swept else self.id
            entry = msgspec.structs.replace(entry, sweep={}, **keys)
            yield Case(id, entry, swept, self._document, self._position, file.edition, file.large)

    def _error(self, place: Place, cause: str) -> MdscheckError:
        return self._document.error(("cases", self._position, *place), f"faulty case {self.id}: {cause}")

    def _typed(self, operation: str) -> Entry:
        if operation not in self._formats:
            place = ("sweep", "operation") if "operation" in self._heading.sweep else ("operation",)
            raise self._error(place, f"the operation {operation!r} is not one of {', '.join(self._formats)}")
        kind = self._formats[operation]
        for key in self._keys:
            if key not in _types(kind) and any(key in _types(other) for other in self._formats.values()):
                raise self._error((key,), f"{key} does not apply to {operation}")
        return self._document.convert_part(("cases", self._position), self._keys | {"operation": operation}, kind)

    def _values(self, name: str) -> list[str]:
        given = self._heading.sweep[name]
        values: list[str] = []
        for text in [given] if isinstance(given, str) else given:
            span = _RANGE.fullmatch(text)
            steps = range(int(span[1]), int(span[2]) + 1) if span else ["".join(text.split())]
            if len(values) + len(steps) > MAX_CASES:
                raise self._error(("sweep", name), f"more than {MAX_CASES:,} cases")
            values += map(str, steps)
        if not values:
            raise self._error(("sweep", name), f"the sweep over {name} is empty")
        return values

    def _check_swept(self, entry: Entry, name: str, values: list[str]) -> None:
        types, place = _types(type(entry)), ("sweep", name)
        if name in _NOT_SWEPT or (name not in types and name not in self._words()):
            raise self._error(place, f"{name!r} is neither a key to sweep nor used in an expression")
        if name == "operation" or name not in types:
            return
        if name in self._keys:
            raise self._error(place, f"{name} is both set and swept")
        try:
            msgspec.convert(values, list[types[name]])  # type: ignore[valid-type]
        except msgspec.ValidationError as error:
            cause = plain_words(str(error).partition(" - at")[0], name, type(entry))
            raise self._error(place, f"{name}: {cause}") from None

    def _words(self) -> set[str]:
        return _words_in([value for key, value in self._keys.items() if key not in _PROSE])


@cache
def _types(kind: type[Entry]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(kind)}


def _without_nulls(keys: dict[str, Any]) -> dict[str, Any]:
    """``key: null`` removes a key that was inherited through an anchor, in the entry or in its stated answer."""
    given = {key: value for key, value in keys.items() if value is not None}
    if isinstance(given.get("expect"), dict):
        given["expect"] = _without_nulls(given["expect"])
    return given


def _words_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        return _words_in(list(value.values()))
    if isinstance(value, list):
        return set().union(*map(_words_in, value))
    return names(value) if isinstance(value, str) else set()
