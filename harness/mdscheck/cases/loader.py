"""Finding case files, and expanding their sweeps into cases."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from mdscheck.cases.case import Case
from mdscheck.cases.expressions import names
from mdscheck.cases.format import VERSION, CaseFile, Entry
from mdscheck.errors import MdscheckError
from mdscheck.support.yamlfile import Document, plain_words

MAX_CASES = 100_000

_RANGE = re.compile(r"(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})")
_FIELD_TYPES = get_type_hints(Entry)
_SELF_EVIDENT = ("scale", "operation", "family", "metric", "dtype", "layout", "relation", "turn")
_NOT_SWEPT = ("id", "shows", "source", "invalid", "sweep", "expect")


def builtin_folder() -> Path:
    return Path(str(resources.files("mdscases")))


def load(paths: Sequence[str | Path] = ()) -> list[Case]:
    """The cases in these files and folders, or with none given the built-in suite."""
    files = [file for path in paths for file in _files(Path(path))] if paths else _builtin_files()
    cases: dict[str, Case] = {}
    entries: dict[str, Document] = {}
    for file in {file.resolve(): file for file in files}.values():
        document = Document.read(file)
        for position, entry in enumerate(document.convert(CaseFile, VERSION).cases):
            if entry.id in entries:
                cause = f"duplicate id {entry.id!r}, already used in {entries[entry.id].name}"
                raise document.error(("cases", position, "id"), cause)
            entries[entry.id] = document
            for case in _expand(Case(entry.id, entry, {}, document, position), MAX_CASES - len(cases)):
                if cases.setdefault(case.id, case) is not case:
                    raise case.error("sweep", "the sweep gives this case twice")
    return list(cases.values())


def parse(name: str, text: str) -> list[Case]:
    """The cases in a text that has no sweeps."""
    document = Document(name, text)
    entries = document.convert(CaseFile, VERSION).cases
    return [Case(entry.id, entry, {}, document, position) for position, entry in enumerate(entries)]


def digest(cases: Sequence[Case]) -> str:
    """Names the content of a list of cases."""
    content = msgspec.json.encode([(case.id, case.entry) for case in cases])
    return hashlib.sha256(content).hexdigest()[:12]


def _builtin_files() -> list[Path]:
    """Every topic's files, the documented examples first."""
    found = [file for file in builtin_folder().glob("*/*.yaml") if file.parent.name != "experiment"]
    return sorted(found, key=lambda file: (file.parent.name != "documented", file.parts))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if path.resolve() == builtin_folder().resolve():
        return _builtin_files()
    found = sorted(file for file in path.rglob("*") if file.suffix.lower() in (".yaml", ".yml"))
    if not found:
        raise MdscheckError(f"{path}: the folder holds no .yaml files")
    return found


def _values(whole: Case, name: str) -> list[str]:
    given = whole.entry.sweep[name]
    values: list[str] = []
    for text in [given] if isinstance(given, str) else given:
        span = _RANGE.fullmatch(text)
        steps = range(int(span[1]), int(span[2]) + 1) if span else ["".join(text.split())]
        if len(values) + len(steps) > MAX_CASES:
            raise whole.error(("sweep", name), f"more than {MAX_CASES:,} cases")
        values += map(str, steps)
    if not values:
        raise whole.error(("sweep", name), f"the sweep over {name} is empty")
    if name in _FIELD_TYPES and name not in _NOT_SWEPT:
        if name != "operation" and getattr(whole.entry, name) is not None:
            raise whole.error(("sweep", name), f"{name} is both set and swept")
        try:
            msgspec.convert(values, list[_FIELD_TYPES[name]])  # type: ignore[valid-type]
        except msgspec.ValidationError as error:
            cause = plain_words(str(error).partition(" - at")[0], name, CaseFile)
            raise whole.error(("sweep", name), f"{name}: {cause}") from None
    elif name in _FIELD_TYPES or name not in _words(whole.entry):
        raise whole.error(("sweep", name), f"{name!r} is neither a key to sweep nor used in an expression")
    return values


def _words(entry: Entry) -> set[str]:
    def words(value: Any) -> set[str]:
        if isinstance(value, dict | list):
            return set().union(*map(words, value.values() if isinstance(value, dict) else value))
        return names(value) if isinstance(value, str) else set()

    return words(msgspec.to_builtins(msgspec.structs.replace(entry, id="", shows="", source="")))


def _expand(whole: Case, room: int) -> Iterator[Case]:
    sweep = {name: _values(whole, name) for name in whole.entry.sweep}
    if math.prod(map(len, sweep.values())) > room:
        raise whole.error("sweep", f"more than {MAX_CASES:,} cases")
    for combination in itertools.product(*sweep.values()):
        swept = dict(zip(sweep, combination, strict=True))
        label = ",".join(text if name in _SELF_EVIDENT else f"{name}={text}" for name, text in swept.items())
        fields = {name: text for name, text in swept.items() if name in _FIELD_TYPES}
        entry = msgspec.structs.replace(whole.entry, sweep={}, **fields)
        yield Case(f"{whole.id}[{label}]" if swept else whole.id, entry, swept, whole.document, whole.position)
