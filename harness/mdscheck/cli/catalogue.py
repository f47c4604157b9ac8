"""The commands that list and hand out what mdscheck holds. Each takes its options and returns the exit status."""

from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mdscheck.cli.console import progress_bar, say
from mdscheck.errors import MdscheckError
from mdscheck.support.defaults import TIMEOUT
from mdscheck.support.output import one_line


def targets(options: Namespace) -> int:
    """List the built-in targets, after trying to start each."""
    from mdscheck.judging.examiner import examining
    from mdscheck.running.runner import cores
    from mdscheck.targets.builtin import BUILTINS

    def describe(name: str) -> str:
        builtin = BUILTINS[name]
        try:
            with examining(name, None, TIMEOUT) as examiner:
                hello = examiner.hello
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
    """List the selected cases."""
    from mdscheck.judging.selection import Suite

    suite = Suite.select(options.cases, options.operation, options.pattern, large=bool(options.large))
    if options.cases:
        suite.audit(suite.chosen)
    if options.summary:
        entries = Counter((case.entry.id, one_line(case.entry.shows)) for case in suite.chosen)
        say("\n".join(f"{name:<40}{count:>4}  {shows}" for (name, shows), count in entries.items()), options)
    else:
        say("\n".join(case.id for case in suite.chosen), options)
    return 0


def show(options: Namespace) -> int:
    """Print one case in full."""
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
    """Write the selected cases as files."""
    from mdscheck.catalogue import export as exporting
    from mdscheck.judging.selection import Suite

    suite = Suite.select(options.cases, options.operation, options.pattern, large=bool(options.large))
    with progress_bar() as progress:
        summary = exporting.export(Path(options.folder), suite, progress)
    say(summary, options)
    return 0


def init(options: Namespace) -> int:
    """Write a starter adapter."""
    from mdscheck.catalogue.starter import create

    say(create(options.language, Path(options.folder)), options)
    return 0
