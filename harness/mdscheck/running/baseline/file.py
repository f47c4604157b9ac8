"""The baseline's file: its format, reading it, and rewriting it."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Suite
from mdscheck.operations import OPERATIONS, requirements
from mdscheck.report import EDITION, Kind, Severity
from mdscheck.running.baseline.entries import Baseline, Claim, Excuse, Key, operation_of
from mdscheck.support import output, yamlfile
from mdscheck.support.yamlfile import Document

VERSION = 2

_LOCK_SECONDS = 60
"""How long to wait for other shards. Each holds the lock only while it writes."""
_NEW_FILE = """\
# Failures that mdscheck accepts. --update-baseline keeps your reasons and comments.
version: 2
"""


class Group(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Each of these cases fails each of these requirements. ``name[*]`` is every case of a sweep."""

    reason: str = ""
    cause: str = ""
    failure: Kind | None = None
    error: Annotated[float, Meta(gt=0)] | None = None
    rounding: bool = False
    requirements: list[str]
    cases: list[str]


class Covered(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A `Claim` as it is written."""

    declares: dict[str, Any] = {}
    arrays: list[str] = []
    reports: list[str] = []


class BaselineFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Version 1 has only ``known``, whose groups have no cause, failure or error."""

    version: Literal[1, 2]
    edition: Annotated[int, Meta(ge=1)] = 1
    covers: dict[str, Covered] | None = None
    known: list[Group] | None = None


def read(path: Path, suite: Suite, *, must_exist: bool = True) -> Baseline:
    """The baseline in a file, with its wildcards expanded for this suite. An entry that names its case wins."""
    if not path.exists():
        if must_exist:
            raise MdscheckError(f"{path}: no such baseline; add --update-baseline to create it")
        return Baseline(path=path)
    return _parsed(Document.read(path), path, suite)


def _parsed(document: Document, path: Path, suite: Suite) -> Baseline:
    content = document.convert(BaselineFile, VERSION)
    if content.edition > EDITION:
        raise document.error(("edition",), f"edition {content.edition} of the suite needs a newer mdscheck")
    sweeps, known = _sweeps(suite), requirements()
    wild: dict[Key, Excuse] = {}
    named: dict[Key, Excuse] = {}
    for i, group in enumerate(content.known or []):
        severity = Severity(group.failure, group.error) if group.failure else None
        excuse = Excuse(reason=group.reason, cause=group.cause, severity=severity, rounding=group.rounding)
        for j, requirement in enumerate(group.requirements):
            if requirement not in known:
                raise document.error(("known", i, "requirements", j), f"unknown requirement {requirement!r}")
            for case in group.cases:
                if members := sweeps.get((case, operation_of(requirement))):
                    wild |= {(member, requirement): excuse for member in members}
                else:
                    named[case, requirement] = excuse
    claims = {name: _claim(document, name, covered) for name, covered in (content.covers or {}).items()}
    return Baseline(path=path, edition=content.edition, claims=claims, entries=wild | named)


def _claim(document: Document, name: str, covered: Covered) -> Claim:
    if name not in OPERATIONS:
        raise document.error(("covers", name), f"unknown operation {name!r}")
    conventions = document.convert_part(("covers", name, "declares"), covered.declares, OPERATIONS[name].conventions)
    return Claim(conventions=conventions, arrays=tuple(covered.arrays), reports=tuple(covered.reports))


def _sweeps(suite: Suite) -> dict[tuple[str, str], list[str]]:
    """The cases of each sweep, by wildcard and operation."""
    members = defaultdict(list)
    for case in suite.known:
        if case.swept:
            members[case.entry.id + "[*]", case.operation].append(case.id)
    return members


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes from updating this baseline meanwhile."""
    import filelock

    lock = filelock.SoftFileLock(f"{path.resolve()}.lock", timeout=_LOCK_SECONDS)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise MdscheckError(f"{path}: another update holds {lock.lock_file}; if none is running, delete it") from None
    except OSError as error:
        raise MdscheckError(f"{path}: cannot write: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def write(baseline: Baseline, suite: Suite) -> None:
    """Make the file hold this baseline, and keep its comments and the order of its groups."""
    from mdscheck.support.yamledit import Editor

    path = baseline.path
    editor = Editor(str(path), output.read_text(path, yamlfile.MAX_BYTES) if path.exists() else _NEW_FILE)
    covers = {
        name: Covered(
            msgspec.json.decode(msgspec.json.encode(claim.conventions)), list(claim.arrays), list(claim.reports)
        )
        for name, claim in sorted(baseline.claims.items())
    }
    editor.set("version", VERSION)
    editor.set("edition", baseline.edition, before="known")
    editor.set("covers", msgspec.to_builtins(covers), before="known")
    groups = _groups(baseline, suite, named=set(editor.notes("known", "cases")))
    editor.set_groups("known", msgspec.to_builtins(groups), title="reason", members="cases")
    text = editor.text()
    if _parsed(Document(str(path), text), path, suite) != baseline:
        raise MdscheckError(f"{path} is left as it is: its layout cannot be kept. Write out its anchors and aliases")
    output.write(path, text)


def _groups(baseline: Baseline, suite: Suite, named: set[str]) -> list[Group]:
    """A whole sweep becomes a wildcard, unless one of its cases must stay ``named``."""
    failing: dict[tuple[Excuse, str], list[str]] = defaultdict(list)
    for (case, requirement), excuse in baseline.entries.items():
        failing[excuse, case].append(requirement)
    members: dict[tuple[Excuse, tuple[str, ...]], set[str]] = defaultdict(set)
    for (excuse, case), failed in failing.items():
        members[excuse, tuple(sorted(failed))].add(case)

    sweeps, groups = _sweeps(suite), []
    for (excuse, required), cases in members.items():
        for (wildcard, operation), swept in sweeps.items():
            if operation_of(required[0]) == operation and len(swept) > 1 and cases - named >= set(swept):
                cases = cases.difference(swept) | {wildcard}
        groups.append(
            Group(
                reason=excuse.reason,
                cause=excuse.cause,
                failure=excuse.severity.kind if excuse.severity else None,
                error=excuse.severity.error if excuse.severity else None,
                rounding=excuse.rounding,
                requirements=list(required),
                cases=sorted(cases, key=_natural),
            )
        )
    return sorted(groups, key=lambda one: (one.reason, one.rounding, one.failure or "", -(one.error or 0), one.cases))


def _natural(text: str) -> list[str | int]:
    """Orders n=9 before n=10. The split puts numbers at the odd places."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", text))]
