"""The commands that put questions to a target."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from mdscheck.cli.console import destinations, exit_status, prepare_destinations, progress_bar, render, save, say
from mdscheck.cli.data import table_options
from mdscheck.errors import MdscheckError
from mdscheck.render import terminal
from mdscheck.results import saved
from mdscheck.running import api
from mdscheck.support.output import plural, write

_RUN_OPTIONS = (
    "operation",
    "cases",
    "pattern",
    "timeout",
    "baseline",
    "update_baseline",
    "shard",
    "record",
    "jobs",
    "python",
    "table",
    "axes",
)
_READING_OPTIONS = ("metric", "transpose", "similarity", "encoding", "decimal", "sheet", "columns", "labels")


def _keywords(options: Namespace) -> dict[str, Any]:
    given = {name: getattr(options, name, None) for name in _RUN_OPTIONS}
    given |= {"outputs": destinations(options), "large": bool(options.large), "strict": bool(options.strict)}
    if options.table is not None:
        return given | table_options(options)
    if stray := [name for name in _READING_OPTIONS if getattr(options, name)]:
        raise MdscheckError(f"--{stray[0]} says how to read a table, so it needs --table")
    return given


def _inputs(options: Namespace, targets: list[str]) -> list[str | None]:
    cases = [options.cases] if isinstance(options.cases, str) else options.cases or []
    return [
        options.baseline,
        None if options.table == "-" else options.table,
        *map(str, cases),
        *(t.removeprefix("replay:") for t in targets if t.startswith("replay:") or _is_saved(t)),
    ]


def _is_saved(target: str) -> bool:
    return not target.startswith(("py:", "cmd:", "replay:")) and (
        target.lower().endswith(".json") or ("@" not in target and "/" in target and Path(target).is_file())
    )


def run(options: Namespace) -> int:
    """Judge one target. The exit status is 0 if it passes the gate, 1 if it fails, and 2 if too little was judged."""
    prepare_destinations(options, _inputs(options, [options.target]))
    with progress_bar() as progress:
        report = api.run(options.target, progress=progress, **_keywords(options))
    save(report, options)
    say(terminal.text(report, verbose=options.verbose), options)
    if options.update_baseline:
        say(f"\nWrote {options.baseline}. Review it and commit it.", options)
    return exit_status(report)


def compare(options: Namespace) -> int:
    """Judge several targets side by side. The exit status is 0, whatever their verdicts."""
    from mdscheck.render.comparison import text

    prepare_destinations(options, _inputs(options, options.targets))
    targets = [saved.merge([saved.load(target)]) if _is_saved(target) else target for target in options.targets]
    with progress_bar() as progress:
        report = api.compare(targets, progress=progress, **_keywords(options))
    save(report, options)
    if report.table:
        say(terminal.text(report, verbose=options.verbose), options)
    else:
        say(f"{text(report)}\n{terminal.text(report, verbose=True)}" if options.verbose else text(report), options)
    return 0


def experiment(options: Namespace) -> int:
    """Try the predictions about IX. The exit status is 1 if one is refuted."""
    from mdscheck import experiment as experiments
    from mdscheck.render.experiment import html, markdown, text

    prepare_destinations(options)
    outcome = experiments.run(options.target, timeout=options.timeout)
    for name, content in (("json", render(outcome, "json")), ("html", html(outcome)), ("markdown", markdown(outcome))):
        if destination := getattr(options, name):
            write(destination, content)
    say(text(outcome), options)
    return 1 if outcome.refuted else 0


def fuzz(options: Namespace) -> int:
    """Search for a failing input. The exit status is 1 if one is found."""
    from mdscheck.fuzzing import search

    budget = {"examples": options.examples, "seconds": options.seconds, "timeout": options.timeout}
    with progress_bar() as progress:
        found = search.fuzz(
            options.target,
            operation=options.operation,
            seed=options.seed,
            out=options.out,
            progress=progress,
            **budget,
        )
    if found.file is None:
        say(f"No MUST failure in {plural(found.tried, 'input')} (seed {found.seed}).", options)
        return 0
    say(
        f"A MUST failure after {plural(found.tried, 'input')} (seed {found.seed}), saved as {found.file}\n",
        options,
    )
    say(
        "\n"
        + terminal.text(
            api.run(options.target, operation=options.operation, cases=found.file, timeout=options.timeout)
        ),
        options,
    )
    return 1
