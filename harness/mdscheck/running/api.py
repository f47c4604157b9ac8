"""Runs as calls from Python. The command line is a thin layer over these."""

import math
from collections.abc import Sequence
from pathlib import Path

from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Suite, parse_shard
from mdscheck.operations.rules import BY_ID
from mdscheck.report import Report, Requirement, TargetReport
from mdscheck.running import baseline as baselines
from mdscheck.running.runner import Progress, Run
from mdscheck.support import version
from mdscheck.support.output import write
from mdscheck.targets.replay import recording
from mdscheck.targets.resolve import resolve

DEFAULT_TIMEOUT = 30.0


def run(
    target: object,
    *,
    operation: str | None = None,
    cases: str | Path | Sequence[str | Path] | None = None,
    pattern: str | None = None,
    strict: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    baseline: str | Path | None = None,
    update_baseline: bool = False,
    shard: str | None = None,
    record: str | Path | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Judge a target: a name as on the command line, a function, or an object with a method per operation.

    The options are those of ``mdscheck run``. Raises `MdscheckError` if the run cannot be made.
    """
    if not 0 < timeout < math.inf:
        raise MdscheckError(f"timeout must be a positive number of seconds, not {timeout!r}")
    if jobs is not None and jobs < 1:
        raise MdscheckError(f"jobs must be at least 1, not {jobs!r}")
    if update_baseline and baseline is None:
        raise MdscheckError("updating the baseline needs a baseline file: give --baseline")
    known = baselines.read(Path(baseline), must_exist=not update_baseline) if baseline else None
    suite = Suite.select(cases, operation, pattern)
    with resolve(target, operation, timeout) as resolved:
        job = Run(resolved, suite, strict, parse_shard(shard), jobs, progress, [] if record else None)
        outcome = job.report()
    if record:
        write(record, recording(job.hello, job.calls or []))
    if known is not None:
        if update_baseline:
            known = known.updated(outcome, suite)
            write(known.path, known.text(suite))
        outcome = known.applied(outcome, suite)
    return assemble([outcome], {case.entry.id: case.entry.shows for case in suite.chosen})


def assemble(targets: list[TargetReport], shows: dict[str, str]) -> Report:
    """A report that carries the texts of the requirements and entries that its results cite."""
    results = [result for target in targets for result in target.results]
    cited = {check.requirement for result in results for check in result.checks}
    entries = {result.case.partition("[")[0] for result in results}
    return Report(
        mdscheck_version=version.VERSION,
        requirements=[Requirement(id, rule.level, rule.text) for id, rule in BY_ID.items() if id in cited],
        shows={entry: text for entry, text in shows.items() if entry in entries and text},
        targets=targets,
    )
