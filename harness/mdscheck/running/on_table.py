"""A run of several targets on a user's own table. They take turns, so that none slows another."""

import contextlib
import os
import time
from collections.abc import Sequence

from msgspec.structs import replace

from mdscheck.files import Source
from mdscheck.judging.examiner import Examiner, find_target
from mdscheck.report import EDITION, Report
from mdscheck.results.saved import check_comparable
from mdscheck.running.options import Options
from mdscheck.running.runner import blank_report, with_texts
from mdscheck.running.study import Study, checked_operation
from mdscheck.support.destinations import check_destinations
from mdscheck.support.output import write
from mdscheck.targets.replay import recording
from mdscheck.targets.resolve import Target


def run_on_table(targets: Sequence[object], source: Source, options: Options, saved: Sequence[Report]) -> list[Report]:
    """A report for each target. Whatever can stop the run is found before the first call on the table."""
    operation = checked_operation(options.operation)
    progress = options.progress or (lambda stage, done, total: None)
    with contextlib.ExitStack() as stack:
        found = [stack.enter_context(find_target(one, operation, options.timeout, options.python)) for one in targets]
        own = [os.fspath(source)] if isinstance(source, str | os.PathLike) and source != "-" else []
        check_destinations(options.destinations, [*own, *(file for target in found for file in target.files)])

        progress("reading", 0, len(found))
        study = Study(
            source, operation, options.axes, reading=options.reading, metric=options.metric, transpose=options.transpose
        )
        check_comparable([study.about, *(report.table for report in saved)])
        progress("starting", 0, len(found))
        examiners = [_started(target, study, stack) for target in found]

        reports = []
        for done, (target, examiner) in enumerate(zip(found, examiners, strict=True)):
            progress(examiner.hello.name, done, len(found))
            reports.append(_report(target, examiner, study, options))
        return reports


def _started(target: Target, study: Study, stack: contextlib.ExitStack) -> Examiner:
    session = target.session()
    stack.callback(session.close)
    stack.callback(session.abort)
    session.start()
    examiner = Examiner(session)
    study.warm_up(examiner)
    return examiner


def _report(target: Target, examiner: Examiner, study: Study, options: Options) -> Report:
    began = time.perf_counter()
    sitting = study.put_to(examiner)
    if options.record:
        write(options.record, recording(examiner.hello, sitting.trial.calls))
    report = replace(
        blank_report(target, examiner),
        strict=options.strict,
        edition=EDITION,
        partial=True,
        table=study.about,
        findings=sitting.findings,
        results=[sitting.result],
        seconds=round(time.perf_counter() - began, 3),
    )
    return with_texts(report.concluded(), {})
