"""What a command shows and saves: text, progress and files."""

import contextlib
import os
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import Any

import msgspec

from mdscheck.cli.parser import FORMATS
from mdscheck.errors import MdscheckError
from mdscheck.report import Report
from mdscheck.support.destinations import check_destinations, withdraw
from mdscheck.support.output import is_stdout, one_line, write

_COLOURS = {
    r"^MUST\b|^broke\b|^worse\b|(?<=   )does not conform|\bFAILS$": "1;31",
    r"^SHOULD\b|(?<=   )incomplete.*": "33",
    r"^mended\b|(?<=   )conforms\b|(?<=: )passes$": "1;32",
}
_WRITTEN = (*FORMATS, "coordinates", "record")


def say(text: str, options: Namespace) -> None:
    """Print for people. If a file goes to standard output, this goes to standard error."""
    stream = sys.stderr if any(map(is_stdout, filter(None, destinations(options).values()))) else sys.stdout
    if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        for pattern, code in _COLOURS.items():
            text = re.sub(pattern, rf"\033[{code}m\g<0>\033[0m", text, flags=re.MULTILINE)
    print(text.rstrip("\n"), file=stream)


def destinations(options: Namespace) -> dict[str, str | None]:
    """The files that a command will write, by option."""
    return {name: getattr(options, name, None) for name in _WRITTEN}


def prepare_destinations(options: Namespace, inputs: Iterable[str | None] = ()) -> None:
    """Before any work: check that no output lands on one of these inputs, and withdraw earlier reports."""
    check_destinations(destinations(options), inputs)
    withdraw(getattr(options, name, None) for name in FORMATS)


def exit_status(report: Report) -> int:
    """0 if every target passes its gate, and 1 if one fails. One without a verdict is an error."""
    for target in report.targets:
        if target.gate == "incomplete":
            from mdscheck.render.words import shortfall

            raise MdscheckError(shortfall(target))
    return 0 if report.passed else 1


def save(subject: msgspec.Struct, options: Namespace, html: str = "html:html") -> None:
    """Write the formats asked for. ``html`` names the module and the function that draw this kind of subject."""
    for name in FORMATS:
        if destination := getattr(options, name, None):
            write(destination, render(subject, name, html))


def render(subject: msgspec.Struct, name: str, html: str = "html:html") -> str | bytes:
    """A report or a verdict in the format of this name. See `save`."""
    if name == "json":
        return msgspec.json.encode(subject) + b"\n"
    module, function = html.split(":") if name == "html" else (name, name)
    renderer: Callable[[Any], str] = getattr(import_module(f"mdscheck.render.{module}"), function)
    return renderer(subject)


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """A bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda label, done, total: bar.update(task, description=one_line(label, 40), completed=done, total=total)


@contextlib.contextmanager
def stages(names: Sequence[str]) -> Iterator[Callable[[str], None] | None]:
    """A function to call with the name of each of these stages as it starts; None without a terminal."""
    with progress_bar() as bar:
        yield bar and (lambda stage: bar(stage, names.index(stage), len(names)))
