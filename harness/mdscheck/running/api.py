"""Runs as calls from Python. The command line is a thin layer over these."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdscheck.cases.format import Metric
from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Paths
from mdscheck.report import Report
from mdscheck.results.saved import check_comparable, side_by_side
from mdscheck.running.on_cases import run_on_cases
from mdscheck.running.options import Options
from mdscheck.running.runner import Progress
from mdscheck.support.destinations import Destinations

if TYPE_CHECKING:
    from mdscheck.files import Reading, Source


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
    table: "Source | None" = None,
    axes: int | None = None,
    metric: Metric | None = None,
    transpose: bool = False,
    reading: "Reading | None" = None,
    progress: Progress | None = None,
    outputs: Destinations | None = None,
) -> Report:
    """Judge a target: a name as on the command line, a function, or an object with a method per operation.

    The options are those of ``mdscheck run``. ``table`` is a path, an array or a DataFrame to run in place of
    the suite, and is read as `mdscheck.inspect` reads it. ``outputs`` are files that the caller means to write, and
    that must not be among those that the run reads. Raises `MdscheckError` if the run cannot be made.
    """
    options = Options(
        operation=operation,
        cases=cases,
        pattern=pattern,
        large=large,
        strict=strict,
        timeout=timeout,
        baseline=baseline,
        update_baseline=update_baseline,
        shard=shard,
        record=record,
        jobs=jobs,
        python=python,
        table=table,
        axes=axes,
        metric=metric,
        transpose=transpose,
        reading=reading,
        progress=progress,
        outputs=outputs,
    )
    (report,) = _reports([target], options, [])
    return report


def compare(targets: Sequence[object], **options: Any) -> Report:
    """Judge targets one after another, with the options of `run`. A `Report` among them is taken as it is."""
    if isinstance(targets, str):
        raise MdscheckError(f"give the targets as a list, as in [{targets!r}, 'numpy']")
    given = Options(**options)
    if given.update_baseline or given.record:
        raise MdscheckError("a baseline or a recording belongs to one target: write it with 'mdscheck run'")
    saved = [target for target in targets if isinstance(target, Report)]
    live = [target for target in targets if not isinstance(target, Report)]
    if len(live) + sum(len(report.targets) for report in saved) < 2:
        raise MdscheckError("compare needs two or more targets")
    made = iter(_reports(live, given, saved))
    return side_by_side([target if isinstance(target, Report) else next(made) for target in targets])


def _reports(targets: Sequence[object], options: Options, saved: Sequence[Report]) -> list[Report]:
    """One for each target. They are to stand beside the ``saved`` ones, which is checked before any call."""
    if options.table is not None:
        from mdscheck.running.on_table import run_on_table  # the readers load only when they are needed

        return run_on_table(targets, options.table, options, saved)
    if targets:
        check_comparable([None, *(report.table for report in saved)])
    return [run_on_cases(target, options) for target in targets]
