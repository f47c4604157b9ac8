"""Saved reports: reading them, and merging the shards of a run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mdscheck.errors import MdscheckError
from mdscheck.report import (
    SCHEMA_VERSION,
    Finding,
    OwnTable,
    Report,
    Result,
    TargetReport,
    prominence,
    smallness,
    worst,
)
from mdscheck.results import migration
from mdscheck.support.output import read_text

MAX_BYTES = 1 << 30
MAX_SHARDS = 9999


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
    if any(not 1 <= target.shard_count <= MAX_SHARDS for target in report.targets):
        raise MdscheckError(f"{path}: a run has from 1 to {MAX_SHARDS:,} shards")
    if any(target.table and (len(target.results) != 1 or target.shard_count != 1) for target in report.targets):
        raise MdscheckError(f"{path}: a run on a table has one result and no shards")
    check_comparable(target.table for target in report.targets)
    return report


def check_comparable(tables: Iterable[OwnTable | None]) -> None:
    """Raise an error unless these runs were all on cases, or all asked the same of one table."""
    runs = {table and (table.digest, table.operation, table.k): table for table in tables}
    if len(runs) > 1:
        first, second, *_ = (
            f"{table.name} ({table.operation}, k = {table.k}, digest {table.digest})" if table else "cases"
            for table in runs.values()
        )
        raise MdscheckError(f"the runs cannot be compared: one is on {first}, and another on {second}")


def side_by_side(reports: Sequence[Report]) -> Report:
    """One report that holds all the targets."""
    check_comparable(report.table for report in reports)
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
        runs[(target.title, target.spec) if target.shard_count > 1 else index].append(target)
    return replace(whole, targets=[_joined(parts) for parts in runs.values()])


def _settings(part: TargetReport) -> dict[str, object]:
    """What the shards of one run share. Machines of one CI pool can differ in Python's last version number."""
    python = part.libraries.get("python", "").split(".")[:2]
    return {
        "edition of the suite": part.edition,
        "cases": part.selection,
        "number of shards": part.shard_count,
        "--strict": part.strict,
        "conventions": part.conventions,
        "the target's source": part.fingerprint,
        "libraries": part.libraries | {"python": python},
        "the baseline's edition": part.baseline_edition,
    }


def _joined(parts: list[TargetReport]) -> TargetReport:
    first = parts[0]
    if first.shard_count == 1:
        return first
    for name, value in _settings(first).items():
        if any(_settings(part)[name] != value for part in parts):
            raise MdscheckError(f"the shards of {first.title} are not of one run: they differ in {name}")
    shards = sorted(shard for part in parts for shard in part.shards)
    if repeated := [shard for shard in shards if shards.count(shard) > 1]:
        raise MdscheckError(f"shard {repeated[0]}/{first.shard_count} of {first.title} is given twice")
    results = sorted((result for part in parts for result in part.results), key=lambda result: result.order)
    return replace(
        first,
        shards=tuple(shards),
        missing_shards=tuple(shard for shard in range(1, first.shard_count + 1) if shard not in shards),
        seconds=sum(part.seconds for part in parts),
        stale=list(dict.fromkeys(entry for part in parts for entry in part.stale)),
        eased=[entry for part in parts for entry in part.eased],
        lost=list(dict.fromkeys(loss for part in parts for loss in part.lost)),
        findings=_joined_findings([finding for part in parts for finding in part.findings], results),
        results=results,
    ).concluded()


def _joined_findings(findings: list[Finding], results: list[Result]) -> list[Finding]:
    sizes = {result.case: smallness(result) for result in results}
    causes: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        causes[finding.cause].append(finding)
    joined = []
    for same in causes.values():
        impact, error = worst(same)
        joined.append(
            replace(
                min(same, key=lambda finding: sizes.get(finding.smallest, (True,))),
                count=sum(finding.count for finding in same),
                requirements=sorted({requirement for finding in same for requirement in finding.requirements}),
                when="; or ".join(dict.fromkeys(finding.when for finding in same if finding.when)),
                among=sum(finding.among for finding in same) if len({finding.when for finding in same}) == 1 else 0,
                impact=impact,
                error=error,
                everyday=any(finding.everyday for finding in same),
            )
        )
    return sorted(joined, key=prominence)
