"""Which cases a run takes."""

import fnmatch
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from mdscheck.cases import loader
from mdscheck.cases.case import AnyCase
from mdscheck.cases.entries import Formats
from mdscheck.cases.format import VERSION
from mdscheck.errors import MdscheckError
from mdscheck.judging.audit import audit
from mdscheck.operations import OPERATIONS
from mdscheck.operations.drawing import Drawn
from mdscheck.support.yamlfile import Document

Paths = str | Path | Sequence[str | Path] | None
"""Case files and folders as a caller may give them. None stands for the built-in suite."""


def _formats() -> Formats:
    return {name: operation.entry_type for name, operation in OPERATIONS.items()}


def load_cases(paths: Sequence[str | Path] = ()) -> list[AnyCase]:
    """The cases in these files and folders, or with none given the built-in suite."""
    return loader.load(_formats(), paths)


def parse_cases(name: str, text: str) -> list[AnyCase]:
    """The cases in the text of a case file. Errors call it ``name``."""
    return loader.cases_in([Document(name, text)], _formats())


def drawn_case(entry: Drawn) -> AnyCase:
    """The case with the keys that a strategy has drawn."""
    (case,) = parse_cases("fuzz", json.dumps({"version": VERSION, "cases": [{"id": "fuzz", **entry}]}))
    return case


def matches(case_id: str, pattern: str) -> bool:
    """A pattern is part of an id, in any letter case. ``*`` stands for any text, and brackets for themselves."""
    return fnmatch.fnmatchcase(case_id.lower(), f"*{pattern.lower().replace('[', '[[]')}*")


def parse_shard(text: str | None) -> tuple[int, int]:
    """The numbers in a text such as 2/3. None is the whole run, 1/1."""
    match = re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise MdscheckError(f"shard must be I/N with I from 1 to N, such as 2/3, not {text!r}")
    return int(match[1]), int(match[2])


def in_shard(case_id: str, shard: tuple[int, int]) -> bool:
    """By a hash of the id, so that a case keeps its shard when others are added."""
    return zlib.crc32(case_id.encode()) % shard[1] == shard[0] - 1


@dataclass(frozen=True)
class Suite:
    """``everything`` is what was loaded, and ``chosen`` what the filters leave of it."""

    everything: list[AnyCase]
    chosen: list[AnyCase]
    paths: tuple[str, ...] = ()
    partial: bool = False
    """Whether it is less than the built-in cases of whole operations."""

    @classmethod
    def select(
        cls,
        cases: Paths = None,
        operation: str | None = None,
        pattern: str | None = None,
        *,
        large: bool = False,
    ) -> "Suite":
        """Load the cases, and choose those of this operation whose ids match the pattern. There must be some.

        Those of a file that is marked as large are left out, unless ``large``.
        """
        if operation not in (None, *OPERATIONS):
            raise MdscheckError(f"operation must be one of {', '.join(OPERATIONS)}, not {operation!r}")
        paths = (str(cases),) if isinstance(cases, str | Path) else tuple(map(str, cases or ()))
        everything = load_cases(paths)
        chosen = [
            case
            for case in everything
            if operation in (None, case.operation) and (not pattern or matches(case.id, pattern))
        ]
        if chosen and not large and all(case.large for case in chosen):
            raise MdscheckError("only large cases are selected; add --large to run them")
        chosen = [case for case in chosen if large or not case.large]
        if not chosen:
            filters = [operation and f"the operation {operation}", pattern and f"the pattern {pattern!r}"]
            by = " and ".join(filter(None, filters))
            raise MdscheckError(f"no case is selected by {by}" if by else "no case is selected")
        return cls(everything, chosen, paths, partial=bool(paths or pattern))

    def as_of(self, edition: int) -> "Suite":
        """The suite without the chosen cases that came after this edition."""
        chosen = [case for case in self.chosen if case.edition <= edition]
        if not chosen:
            raise MdscheckError(f"no case is selected: the recording is of edition {edition}, and they came later")
        return replace(self, chosen=chosen)

    @property
    def files(self) -> set[Path]:
        """Every file that the cases are read from."""
        homes = {(case.document.name, getattr(case.entry, "file", None)) for case in self.everything}
        return {Path(home) for home, _ in homes} | {Path(home).parent / table for home, table in homes if table}

    @cached_property
    def known(self) -> list[AnyCase]:
        """The cases that a baseline may name. Running other cases in place of the suite only filters it out."""
        ids = {case.entry.id for case in self.everything}
        return self.everything + [case for case in (load_cases() if self.paths else ()) if case.entry.id not in ids]

    def audit(self, cases: Sequence[AnyCase]) -> None:
        """Users' cases are checked in full. The tests do that for the built-in ones."""
        for case in cases:
            if self.paths or case.entry.expect:
                audit(case)
