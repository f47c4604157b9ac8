"""Known failures: a file that lets a CI gate report only what has changed."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Suite
from mdscheck.operations import OPERATIONS, requirements
from mdscheck.report import Result, Stale, TargetReport
from mdscheck.support.yamlfile import Document

VERSION = 1

Key = tuple[str, str]
"""A case and a requirement."""


class Group(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each of these cases fails each of these requirements. ``name[*]`` is every case of a sweep."""

    requirements: list[str]
    cases: list[str]
    reason: str = ""
    rounding: bool = False


class BaselineFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file of known failures."""

    version: Literal[1]
    known: list[Group] | None = None


@dataclass(frozen=True)
class Excuse:
    """Why a failure is accepted, and whether it may come and go."""

    reason: str
    rounding: bool = False


def read(path: Path, suite: Suite, *, must_exist: bool = True) -> "Baseline":
    """The baseline in a file, with its wildcards expanded for this suite. An entry that names its case wins."""
    if not path.exists():
        if must_exist:
            raise MdscheckError(f"{path}: no such baseline; add --update-baseline to create it")
        return Baseline(path, suite, {})
    document, sweeps, known = Document.read(path), _sweeps(suite), requirements()
    wild: dict[Key, Excuse] = {}
    named: dict[Key, Excuse] = {}
    for i, group in enumerate(document.convert(BaselineFile, VERSION).known or []):
        excuse = Excuse(group.reason, group.rounding)
        for j, requirement in enumerate(group.requirements):
            if requirement not in known:
                raise document.error(("known", i, "requirements", j), f"unknown requirement {requirement!r}")
            for case in group.cases:
                if members := sweeps.get((case, requirement.partition(".")[0])):
                    wild |= {(member, requirement): excuse for member in members}
                else:
                    named[case, requirement] = excuse
    return Baseline(path, suite, wild | named)


def _sweeps(suite: Suite) -> dict[tuple[str, str], list[str]]:
    """The cases of each sweep, by wildcard and operation."""
    members = defaultdict(list)
    for case in suite.known:
        if case.swept:
            members[case.entry.id + "[*]", case.operation].append(case.id)
    return members


@dataclass(frozen=True)
class Baseline:
    """The accepted failures of the file at ``path``, one entry for each case and requirement."""

    path: Path
    suite: Suite
    entries: dict[Key, Excuse]

    def applied(self, target: TargetReport, *, orphans: bool = True) -> TargetReport:
        """The report with accepted failures marked, and with the entries that no longer hold.

        Without ``orphans``, entries that match no case are left out of those.
        """
        stale = _orphans(self.entries, self.suite) if orphans else []
        stale += [entry for result in target.results for entry in _mended(result, self.entries)]
        results = [_marked(result, self.entries) for result in target.results]
        return replace(target, baseline=str(self.path), stale=stale, results=results)

    def updated(self, target: TargetReport) -> "Baseline":
        """Drop what is stale and add what is new. Entries for cases that were not run stay."""
        entries = dict(self.entries)
        titles = {finding.cause: finding.title for finding in target.findings}
        failures = [(r.case, c) for r in target.results for c in r.failures() if target.decides(c)]
        # A new failure with the cause of a listed one takes over the reason that was written for it.
        reasons = titles | {
            c.cause: entries[case, c.requirement].reason for case, c in failures if (case, c.requirement) in entries
        }
        for stale in self.applied(target).stale:
            del entries[stale.case, stale.requirement]
        for case, check in failures:
            entries.setdefault((case, check.requirement), Excuse(reasons.get(check.cause, "")))
        return Baseline(self.path, self.suite, entries)

    def text(self) -> str:
        """The content of the file."""
        failing: dict[tuple[Excuse, str], list[str]] = defaultdict(list)
        for (case, requirement), excuse in self.entries.items():
            failing[excuse, case].append(requirement)
        groups: dict[tuple[str, bool, tuple[str, ...]], set[str]] = defaultdict(set)
        for (excuse, case), failed in failing.items():
            groups[excuse.reason, excuse.rounding, tuple(sorted(failed))].add(case)

        sweeps = _sweeps(self.suite)
        lines = [
            "# Failures that mdscheck accepts. --update-baseline rewrites this file and keeps the reasons.",
            "# Add 'rounding: true' to a group whose failures come and go with the machine.",
            f"version: {VERSION}",
            "known:" if groups else "known: []",
        ]
        for (reason, rounding, required), cases in sorted(groups.items()):
            for (wildcard, operation), members in sweeps.items():
                if required[0].startswith(f"{operation}.") and len(members) > 1 and cases.issuperset(members):
                    cases = cases.difference(members) | {wildcard}
            lines.append(f"  - reason: {_quoted(reason)}")
            if rounding:
                lines.append("    rounding: true")
            lines += [f"    requirements: [{', '.join(required)}]", "    cases:"]
            lines += [f"      - {_quoted(case)}" for case in sorted(cases, key=_natural)]
        return "\n".join(lines) + "\n"


def _marked(result: Result, entries: dict[Key, Excuse]) -> Result:
    if not result.failures():
        return result
    checks = [replace(c, known=c.status == "fail" and (result.case, c.requirement) in entries) for c in result.checks]
    return replace(result, checks=checks)


def _mended(result: Result, entries: dict[Key, Excuse]) -> list[Stale]:
    """The listed failures of a case that have gone."""
    failing = {check.requirement for check in result.failures()}
    listed = (
        requirement
        for requirement in OPERATIONS[result.operation].requirements
        if (result.case, requirement) in entries
    )
    return [
        Stale(result.case, requirement, "no longer fails")
        for requirement in listed
        if requirement not in failing and not entries[result.case, requirement].rounding
    ]


def _orphans(entries: dict[Key, Excuse], suite: Suite) -> list[Stale]:
    operations = {case.id: case.operation for case in suite.known}
    return [Stale(*key, "matches no case") for key in entries if operations.get(key[0]) != key[1].partition(".")[0]]


def _quoted(text: str) -> str:
    plain = re.fullmatch(r"\w[\w ,./+^*=()\[\]-]*", text) and text == text.strip() and text != "null"
    return text if plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _natural(text: str) -> list[str]:
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"([0-9]+)", text)]
