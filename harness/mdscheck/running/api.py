"""Runs as calls from Python. The command line is a thin layer over these."""

import time
from pathlib import Path

from msgspec.structs import replace

from mdscheck.errors import MdscheckError
from mdscheck.judging.examiner import find_target
from mdscheck.judging.selection import Paths, Suite, in_shard, parse_shard
from mdscheck.judging.trial import Trial
from mdscheck.operations import requirements
from mdscheck.report import Report, Requirement, TargetReport
from mdscheck.running.baseline import file, gate
from mdscheck.running.baseline.update import update
from mdscheck.running.runner import Progress, started
from mdscheck.support import version
from mdscheck.support.destinations import Destinations, check_destinations
from mdscheck.support.output import write
from mdscheck.targets.replay import Call, recording


def run(
    target: object,
    *,
    operation: str | None = None,
    cases: Paths = None,
    pattern: str | None = None,
    large: bool = False,
    strict: bool = False,
    timeout: float | None = None,
    baseline: str | Path | None = None,
    update_baseline: bool = False,
    shard: str | None = None,
    record: str | Path | None = None,
    jobs: int | None = None,
    python: str | None = None,
    progress: Progress | None = None,
    outputs: Destinations | None = None,
) -> Report:
    """Judge a target: a name as on the command line, a function, or an object with a method per operation.

    The options are those of ``mdscheck run``. ``outputs`` are files that the caller means to write, and
    that must not be among those that the run reads. Raises `MdscheckError` if the run cannot be made.
    """
    if jobs is not None and jobs < 1:
        raise MdscheckError(f"jobs must be at least 1, not {jobs!r}")
    if update_baseline and baseline is None:
        raise MdscheckError("updating the baseline needs a baseline file: give --baseline")
    part, suite = parse_shard(shard), Suite.select(cases, operation, pattern, large=large)
    known = file.read(Path(baseline), suite, must_exist=not update_baseline) if baseline else None
    calls: dict[str, list[Call]] = {}

    def keep(trial: Trial) -> None:
        asked = zip(trial.plan.requests, trial.replies, strict=False)
        calls[trial.plan.id] = [(request.key(), request.origin, reply) for request, reply in asked]

    began = time.perf_counter()
    with find_target(target, operation, timeout, python) as found:
        check_destinations({"record": record, **(outputs or {})}, [baseline, *suite.files, *found.files])
        with started(found, suite, jobs) as runner, runner.one_thread():
            chosen = [case for case in runner.served if in_shard(case.id, part)]
            outcomes = runner.judge(chosen, progress=progress, observe=keep if record else None)
            if record:
                write(
                    record, recording(runner.hello, (call for one in chosen for call in calls[one.id]), found.edition)
                )
            outcome = replace(runner.report(outcomes, strict=strict), shards=part[:1], shard_count=part[1]).concluded()
            if known is not None:
                known = update(known.path, runner, outcome) if update_baseline else known
                outcome = gate.applied(known, runner, outcomes, outcome)
    outcome = replace(outcome, seconds=round(time.perf_counter() - began, 3))
    return _with_texts(outcome, suite)


def _with_texts(target: TargetReport, suite: Suite) -> Report:
    """A report that carries the texts of the requirements and entries that its results cite."""
    cited = {check.requirement for result in target.results for check in result.checks}
    ran = {result.case for result in target.results}
    return Report(
        mdscheck_version=version.VERSION,
        requirements=[Requirement(id, rule.level, rule.text) for id, rule in requirements().items() if id in cited],
        shows={case.entry.id: case.entry.shows for case in suite.chosen if case.id in ran and case.entry.shows},
        targets=[target],
    )
