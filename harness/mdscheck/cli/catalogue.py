"""The commands that list and hand out what mdscheck holds."""

from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mdscheck.cli.console import progress_bar, say
from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line


def targets(options: Namespace) -> int:
    from mdscheck.running.runner import cores, started
    from mdscheck.targets.builtin import BUILTINS
    from mdscheck.targets.resolve import resolve

    def describe(name: str) -> str:
        builtin = BUILTINS[name]
        try:
            with resolve(name, None, 60) as target, started(target, 1) as (sessions, _):
                hello = sessions[0].hello
        except MdscheckError:
            return f"{name:<20}{'missing':<17}{builtin.about}\n{'':20}to get it: {builtin.install}"
        return (
            f"{name:<20}{'ready ' + one_line(hello.version):<17}{builtin.about}\n{'':20}{', '.join(hello.operations)}"
        )

    with ThreadPoolExecutor(cores()) as pool:
        for lines in pool.map(describe, BUILTINS):
            say(lines, options)
    return 0


def cases(options: Namespace) -> int:
    from mdscheck.judging.selection import Suite

    suite = Suite.select(options.cases, options.operation, options.pattern)
    if options.cases:
        suite.audit(suite.chosen)
    if options.summary:
        entries = Counter((case.entry.id, one_line(case.entry.shows)) for case in suite.chosen)
        say("\n".join(f"{name:<40}{count:>4}  {shows}" for (name, shows), count in entries.items()), options)
    else:
        say("\n".join(case.id for case in suite.chosen), options)
    return 0


def show(options: Namespace) -> int:
    from mdscheck.catalogue.explain import explain
    from mdscheck.render.explanation import text

    found = explain(
        options.case,
        options.target,
        cases=options.cases,
        operation=options.operation,
        timeout=options.timeout,
    )
    say(text(found), options)
    return 0


def export(options: Namespace) -> int:
    from mdscheck.catalogue import export as exporting
    from mdscheck.judging.selection import Suite

    suite = Suite.select(options.cases, options.operation, options.pattern)
    with progress_bar() as progress:
        summary = exporting.export(Path(options.folder), suite, progress)
    say(summary, options)
    return 0


def init(options: Namespace) -> int:
    from mdscheck.catalogue.starter import create

    say(create(options.language, Path(options.folder)), options)
    return 0
