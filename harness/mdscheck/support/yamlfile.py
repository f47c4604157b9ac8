"""Reading YAML into typed values, with every scalar kept as written and every error given its line.

PyYAML's own typing reads 1e-12 as text and 010 as 8, so only its parser is used.
"""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line, read_text

MAX_BYTES = 16 << 20
MAX_VALUES = 2_000_000
MAX_DEPTH = 12

T = TypeVar("T")
Place = tuple[str | int, ...]


@dataclass
class _Node:
    """A value, the lines of its parts, and its size with all aliases expanded."""

    value: Any
    line: int
    parts: dict[str | int, "_Node"] = field(default_factory=dict)
    size: int = 1
    depth: int = 0


class Document:
    """One parsed file."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._anchors: dict[str, _Node] = {}
        self._count = 0
        self._events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        try:
            roots = [self._node(e, 0) for e in self._events if isinstance(e, yaml.NodeEvent)]
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            raise self._at(mark.line + 1 if mark else 1, f"not valid YAML: {error.problem}") from None
        except yaml.YAMLError as error:
            raise MdscheckError(f"{name}: not valid YAML: {one_line(str(error))}") from None
        roots = [root for root in roots if root.value is not None]
        if len(roots) != 1:
            raise self._at(roots[1].line if roots else 1, "expected exactly one YAML document")
        self._root = roots[0]

    @classmethod
    def read(cls, path: Path) -> "Document":
        """Parse the file at this path."""
        return cls(str(path), read_text(path, MAX_BYTES))

    def error(self, place: Place, cause: str) -> MdscheckError:
        """An error that names the line of a place, which is the keys and positions that lead to it."""
        node = self._root
        for step in place:
            if step not in node.parts:
                break
            node = node.parts[step]
        return self._at(node.line, cause)

    def _at(self, line: int, cause: str) -> MdscheckError:
        return MdscheckError(f"{self.name}:{line}: {cause}")

    def convert(self, kind: type[T], version: int) -> T:
        """The whole file as ``kind``, which must have a ``version`` field from 1 to this value."""
        data = self._root.value
        if not isinstance(data, dict) or data.get("version") not in [str(i + 1) for i in range(version)]:
            raise self.error(("version",), f"expected a mapping with 'version: {version}', the format's version")
        return self.convert_part((), data, kind)

    def convert_part(self, start: Place, data: object, kind: type[T]) -> T:
        """``data``, which stands at ``start`` in the file, as ``kind``."""
        try:
            return msgspec.convert(data, kind, strict=False)
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$")
            place = (*start, *(int(step) if step.isdigit() else step for step in re.findall(r"\w+", path)))
            if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
                place, cause = (*place, unknown[1]), _unknown_key(unknown[1], kind)
            elif names := [step for step in place if isinstance(step, str)]:
                cause = f"{names[-1]}: {plain_words(cause, names[-1], kind)}"
            raise self.error(place, cause) from None

    def _node(self, event: Any, depth: int) -> _Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._at(line, f"the alias *{event.anchor} refers to nothing defined before it")
            node = self._anchors[event.anchor]
            self._spend(node.size, depth + node.depth, line)
            return node
        self._spend(1, depth, line)
        if event.tag:
            raise self._at(line, f"tags such as {event.tag} are not allowed")
        if isinstance(event, yaml.ScalarEvent):
            null = not event.style and event.value in ("", "~", "null")
            node = _Node(None if null else event.value, line)
        else:
            before, items = self._count, []
            while not isinstance(inner := next(self._events), yaml.CollectionEndEvent):
                items.append(self._node(inner, depth + 1))
            if isinstance(event, yaml.SequenceStartEvent):
                node = _Node([item.value for item in items], line, dict(enumerate(items)))
            else:
                parts = self._mapping(items)
                node = _Node({key: part.value for key, part in parts.items()}, line, parts)
            node.size = self._count - before + 1
            node.depth = 1 + max((item.depth for item in items), default=0)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _mapping(self, items: list[_Node]) -> dict[str | int, _Node]:
        parts: dict[str | int, _Node] = {}
        for key, item in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self._at(key.line, "a key must be plain text")
            if key.value in parts:
                raise self._at(key.line, f"the key {key.value!r} is given twice")
            parts[key.value] = _Node(item.value, key.line, item.parts)
        merged = parts.pop("<<", None)
        if merged and not isinstance(merged.value, dict):
            raise self._at(merged.line, "<< takes one mapping")
        return (merged.parts if merged else {}) | parts

    def _spend(self, values: int, depth: int, line: int) -> None:
        self._count += values
        if self._count > MAX_VALUES:
            raise self._at(line, f"more than {MAX_VALUES:,} values, counting what aliases expand to")
        if depth > MAX_DEPTH:
            raise self._at(line, f"nested more than {MAX_DEPTH} levels deep")


def plain_words(cause: str, key: str, kind: type) -> str:
    """A decoding error in YAML's terms, with the choices where a key has some."""
    if cause.startswith("Invalid enum value"):
        schemas = (schema.get("properties", {}).get(key, {}) for schema in msgspec.json.schema(kind)["$defs"].values())
        choices = [
            choice for schema in schemas for one in schema.get("anyOf", [schema]) for choice in one.get("enum", ())
        ]
        return f"{cause.removeprefix('Invalid enum value ')} is not one of {', '.join(map(str, choices))}"
    terms = {
        "str": "a single value",
        "array": "a list",
        "object": "a mapping",
        "bool": "true or false",
        "null": "nothing",
    }

    def translated(match: re.Match[str]) -> str:
        return " or ".join(terms.get(word, word) for word in match[1].removesuffix(" | null").split(" | "))

    return (
        re.sub(r"`([\w |]+)`", translated, cause)
        .replace("Expected", "expected")
        .replace("Object missing required field", "missing the key")
    )


def _unknown_key(key: str, kind: type) -> str:
    schemas = msgspec.json.schema(kind)["$defs"].values()
    known = {name for schema in schemas for name in schema.get("properties", ())} - {key}
    close = difflib.get_close_matches(key.lower(), sorted(known), 1)
    return f"unknown key {key!r}" + (f"; did you mean {close[0]!r}?" if close else "")
