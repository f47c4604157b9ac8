"""A run on the suite or on case files, with its baseline and its recording."""

import time
from pathlib import Path

from msgspec.structs import replace

from mdscheck.judging.examiner import find_target
from mdscheck.judging.selection import Suite, in_shard, parse_shard
from mdscheck.judging.trial import Trial
from mdscheck.report import Report
from mdscheck.running.baseline import file, gate
from mdscheck.running.baseline.update import update
from mdscheck.running.options import Options
from mdscheck.running.runner import started, with_texts
from mdscheck.support.destinations import check_destinations
from mdscheck.support.output import write
from mdscheck.targets.replay import Call, recording


def run_on_cases(target: object, options: Options) -> Report:
    """The report on one target."""
    part = parse_shard(options.shard)
    suite = Suite.select(options.cases, options.operation, options.pattern, large=options.large)
    baseline, record = options.baseline, options.record
    known = file.read(Path(baseline), suite, must_exist=not options.update_baseline) if baseline else None
    calls: dict[str, list[Call]] = {}

    def keep(trial: Trial) -> None:
        calls[trial.plan.id] = trial.calls

    began = time.perf_counter()
    with find_target(target, options.operation, options.timeout, options.python) as found:
        check_destinations(options.destinations, [baseline, *suite.files, *found.files])
        with started(found, suite, options.jobs) as runner, runner.one_thread():
            chosen = [case for case in runner.served if in_shard(case.id, part)]
            outcomes = runner.judge(chosen, progress=options.progress, observe=keep if record else None)
            if record:
                made = (call for case in chosen for call in calls[case.id])
                write(record, recording(runner.hello, made, found.edition))
            outcome = runner.report(outcomes, strict=options.strict)
            outcome = replace(outcome, shards=part[:1], shard_count=part[1]).concluded()
            if known is not None:
                known = update(known.path, runner, outcome) if options.update_baseline else known
                outcome = gate.applied(known, runner, outcomes, outcome)
    outcome = replace(outcome, seconds=round(time.perf_counter() - began, 3))
    return with_texts(outcome, {case.entry.id: case.entry.shows for case in chosen if case.entry.shows})
