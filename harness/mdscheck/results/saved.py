"""Saved reports: reading, merging the shards of a run, and telling what changed between two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mdscheck.errors import MdscheckError
from mdscheck.report import (
    SCHEMA_VERSION,
    Check,
    Finding,
    Report,
    TargetReport,
    prominence,
    smallness,
    verdict,
)
from mdscheck.results import migration
from mdscheck.support.output import read_text

MAX_BYTES = 1 << 30


class _Versioned(msgspec.Struct):
    schema_version: int


def load(path: str | Path) -> Report:
    """A report that ``--json`` saved."""
    text = read_text(Path(path), MAX_BYTES)
    try:
        version = msgspec.json.decode(text, type=_Versioned).schema_version
        if not 1 <= version <= SCHEMA_VERSION:
            raise MdscheckError(
                f"{path}: the report has schema version {version}; this mdscheck reads 1 to {SCHEMA_VERSION}"
            )
        report = migration.from_version_1(text) if version == 1 else msgspec.json.decode(text, type=Report)
    except (msgspec.DecodeError, RecursionError) as error:
        raise MdscheckError(f"{path}: not an mdscheck report: {error}") from None
    if not report.targets:
        raise MdscheckError(f"{path}: the report has no targets")
    return report


def side_by_side(reports: Sequence[Report]) -> Report:
    """One report that holds all the targets."""
    requirements = {requirement.id: requirement for report in reports for requirement in report.requirements}
    return replace(
        reports[0],
        requirements=list(requirements.values()),
        shows={entry: text for report in reports for entry, text in report.shows.items()},
        targets=[target for report in reports for target in report.targets],
    )


def merge(reports: Sequence[Report]) -> Report:
    """Join the shards of each run. A run that lacks a shard is incomplete."""
    whole = side_by_side(reports)
    runs: dict[object, list[TargetReport]] = defaultdict(list)
    for index, target in enumerate(whole.targets):
        runs[target.title if target.shard_count > 1 else index].append(target)
    return replace(whole, targets=[_joined(parts) for parts in runs.values()])


def _joined(parts: list[TargetReport]) -> TargetReport:
    first = parts[0]
    if first.shard_count == 1:
        return first
    settings = {
        "cases": "selection",
        "number of shards": "shard_count",
        "--strict": "strict",
        "conventions": "conventions",
    }
    for words, name in settings.items():
        if any(getattr(part, name) != getattr(first, name) for part in parts):
            raise MdscheckError(f"the shards of {first.title} are not of one run: they differ in {words}")
    shards = sorted(shard for part in parts for shard in part.shards)
    if repeated := [shard for shard in shards if shards.count(shard) > 1]:
        raise MdscheckError(f"shard {repeated[0]}/{first.shard_count} of {first.title} is given twice")
    results = sorted((result for part in parts for result in part.results), key=lambda result: result.order)
    sizes = {result.case: smallness(result) for result in results}
    causes: dict[str, list[Finding]] = defaultdict(list)
    for finding in (finding for part in parts for finding in part.findings):
        causes[finding.cause].append(finding)
    findings = [
        replace(
            min(same, key=lambda finding: sizes.get(finding.smallest, (True,))),
            count=sum(finding.count for finding in same),
            requirements=sorted({requirement for finding in same for requirement in finding.requirements}),
        )
        for same in causes.values()
    ]
    outcome = verdict(results, strict=first.strict)
    return replace(
        first,
        verdict=outcome if len(shards) == first.shard_count else "incomplete",
        shards=tuple(shards),
        seconds=sum(part.seconds for part in parts),
        stale=list(dict.fromkeys(stale for part in parts for stale in part.stale)),
        findings=sorted(findings, key=prominence),
        results=results,
    )


@dataclass(frozen=True)
class Difference:
    """What changed for one target. A change is a case and the check that fails on one side only."""

    old: TargetReport
    new: TargetReport
    broke: list[tuple[str, Check]]
    mended: list[tuple[str, Check]]
    added: list[str]
    dropped: list[str]

    @property
    def regressed(self) -> bool:
        """Whether something broke that decides the newer report's verdict."""
        return any(self.new.decides(check) for _, check in self.broke)


def diff(old: Report, new: Report) -> list[Difference]:
    """Targets are paired by name, unless each report has just one."""
    if len(old.targets) == len(new.targets) == 1:
        return [_difference(old.targets[0], new.targets[0])]
    waiting = list(old.targets)
    found = []
    for target in new.targets:
        if before := next((other for other in waiting if other.name == target.name), None):
            waiting.remove(before)
            found.append(_difference(before, target))
    if not found:
        raise MdscheckError("the two reports have no target in common")
    return found


def _difference(old: TargetReport, new: TargetReport) -> Difference:
    before, after = ({result.case: result for result in target.results if result.judged} for target in (old, new))
    shared = [case for case in after if case in before]
    if not shared:
        raise MdscheckError(f"the reports on {old.title} and {new.title} have no case in common")
    broke, mended = [], []
    for case in shared:
        failed_before = {check.requirement for check in before[case].failures()}
        failed_after = {check.requirement for check in after[case].failures()}
        broke += [(case, check) for check in after[case].failures() if check.requirement not in failed_before]
        # A failure that gives way to a crash is hidden, and not mended.
        reached = {check.requirement for check in after[case].checks if check.status == "pass"}
        mended += [
            (case, check) for check in before[case].failures() if check.requirement in reached or not failed_after
        ]
    added, dropped = ([case for case in one if case not in other] for one, other in ((after, before), (before, after)))
    return Difference(old, new, broke, mended, added, dropped)
