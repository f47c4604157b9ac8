"""Finding case files and reading their entries."""

import hashlib
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import msgspec

from mdscheck.cases.case import AnyCase
from mdscheck.cases.entries import MAX_CASES, Formats, WrittenEntry
from mdscheck.cases.format import VERSION, CaseFile
from mdscheck.errors import MdscheckError
from mdscheck.support.yamlfile import Document


def builtin_folder() -> Path:
    """Where the built-in cases are installed."""
    return Path(str(resources.files("mdscases")))


def load(formats: Formats, paths: Sequence[str | Path] = ()) -> list[AnyCase]:
    """The cases in these files and folders, or with none given the built-in suite."""
    files = [file for path in paths for file in _files(Path(path))] if paths else _builtin_files()
    distinct = {file.resolve(): file for file in files}.values()
    return cases_in([Document.read(file) for file in distinct], formats)


def cases_in(documents: Sequence[Document], formats: Formats) -> list[AnyCase]:
    """The cases of these parsed files, with their sweeps expanded. Ids must be distinct."""
    cases: dict[str, AnyCase] = {}
    homes: dict[str, Document] = {}
    for document in documents:
        content = document.convert(CaseFile, VERSION)
        for position, keys in enumerate(content.cases):
            entry = WrittenEntry(document, position, keys, formats)
            if entry.id in homes:
                cause = f"duplicate id {entry.id!r}, already used in {homes[entry.id].name}"
                raise document.error(("cases", position, "id"), cause)
            homes[entry.id] = document
            for case in entry.cases(MAX_CASES - len(cases), content):
                if cases.setdefault(case.id, case) is not case:
                    raise case.error("sweep", "the sweep gives this case twice")
    return list(cases.values())


def digest(cases: Sequence[AnyCase]) -> str:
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
