"""The commands and their options, and defaults from [tool.mdscheck] in pyproject.toml."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mdscheck.catalogue.starter import LANGUAGES
from mdscheck.cli.dataoptions import add_method, add_reading
from mdscheck.errors import MdscheckError
from mdscheck.support import version
from mdscheck.support.defaults import FUZZ_TIMEOUT, TIMEOUT
from mdscheck.support.destinations import withdraw
from mdscheck.support.output import read_text

FORMATS = {
    "json": "the full report as JSON",
    "junit": "JUnit XML",
    "markdown": "Markdown, sized for a GitHub job summary",
    "html": "one self-contained HTML page",
    "badge": "an SVG badge",
}
_MAX_BYTES = 16 << 20
_SETTINGS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(["target", "operation", "pattern", "baseline", "python", *FORMATS], (str,)),
    "cases": (str, list),
    "large": (bool,),
    "strict": (bool,),
    "timeout": (int, float),
    "jobs": (int,),
}
_SETTINGS_FOR_A_TABLE = ("target", "python", "operation")
_TARGETS = """\
TARGET is one of:
  numpy, ix, sklearn, ...           a built-in adapter; see 'mdscheck targets'
  py:FILE.py:NAME, py:MODULE:NAME   a Python function or object
  cmd:PROGRAM ARGS                  a program that speaks the protocol; see 'mdscheck init'
  replay:FILE                       answers computed elsewhere; see 'mdscheck export'
  TARGET@PYTHON                     a Python target under another interpreter

Exit status: 0 conforms, 1 does not, 2 the run could not be made or is incomplete."""


def _selecting(parser: argparse.ArgumentParser, *, pattern: bool = True) -> None:
    parser.add_argument("--operation", metavar="OP", help="only this operation; also what a plain function computes")
    parser.add_argument("--cases", metavar="PATH", action="append", help="a case file or folder, in place of the suite")
    if pattern:
        parser.add_argument("-k", dest="pattern", help="only cases whose id contains this; * matches anything")
        parser.add_argument("--large", action="store_true", default=None, help="add the cases with over 1,025 objects")


def _timing(parser: argparse.ArgumentParser) -> None:
    about = f"seconds allowed for one call (default {TIMEOUT:g}, and more for large tables; fuzz {FUZZ_TIMEOUT:g})"
    parser.add_argument("--timeout", metavar="S", type=float, help=about)


def _writing(parser: argparse.ArgumentParser, *formats: str) -> None:
    for name in formats:
        parser.add_argument(f"--{name}", metavar="F", help=f"write {FORMATS[name]}; - is standard output")


def _verbose(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-v", "--verbose", action="store_true", help="list every case concerned")


def _running(parser: argparse.ArgumentParser) -> None:
    _selecting(parser)
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help="let SHOULD failures decide too")
    _timing(parser)
    parser.add_argument("--baseline", metavar="F", help="accept the failures listed in this file")
    parser.add_argument("--update-baseline", action="store_true", help="rewrite the baseline, keeping its reasons")
    parser.add_argument("--shard", metavar="I/N", help="run part I of N; 'mdscheck report' merges the parts")
    parser.add_argument("--jobs", metavar="N", type=int, help="target processes (default: one for each core)")
    parser.add_argument("--python", metavar="PYTHON", help="the interpreter for Python targets that name none")
    _writing(parser, *FORMATS)
    _verbose(parser)
    own = parser.add_argument_group("on your own table")
    own.add_argument("--table", metavar="FILE", help="judge and time one call on this table, in place of the suite")
    own.add_argument("--axes", metavar="K", type=int, help="how many axes to ask for (default 2)")
    add_reading(parser, maps=False, name="the --table")


def _parser() -> argparse.ArgumentParser:
    layout: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    about = "Check implementations of multidimensional scaling against a high-precision reference."
    parser = argparse.ArgumentParser("mdscheck", description=about, epilog=_TARGETS, **layout)
    parser.add_argument("--version", action="version", version=f"mdscheck {version.VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=summary, description=summary, epilog=epilog, **layout)
        made.set_defaults(handler=f"{module}:{name}")
        return made

    run = command("run", "runs", "judge an implementation", _TARGETS)
    run.add_argument("target", metavar="TARGET", nargs="?")
    _running(run)
    run.add_argument("--record", metavar="F", help="save the target's answers, for replay:F")

    compare = command("compare", "runs", "judge several implementations side by side", _TARGETS)
    compare.add_argument("targets", metavar="TARGET", nargs="+", help="a target, or a saved .json report")
    _running(compare)

    diff = command("diff", "reports", "list what broke and what was mended between two reports")
    diff.add_argument("old", metavar="OLD.json")
    diff.add_argument("new", metavar="NEW.json")
    _verbose(diff)

    report = command("report", "reports", "merge saved reports and render them again")
    report.add_argument("reports", metavar="REPORT.json", nargs="+")
    _writing(report, *FORMATS)
    _verbose(report)

    inspect = command("inspect", "data", "is this table Euclidean, and how well does it fit k dimensions?")
    inspect.add_argument("distances", metavar="DISTANCES")
    inspect.add_argument("-k", type=int, default=2, help="dimensions (default 2)")
    inspect.add_argument("--coordinates", metavar="F", help="write the classical map as CSV")
    about = "find only the leading and the most negative eigenvalues, as for over 20,000 objects"
    inspect.add_argument("--quick", action="store_true", help=about)
    _writing(inspect, "json", "html")
    add_reading(inspect, maps=False)

    verify = command("verify", "data", "what is this map, and is it a right one of this table?")
    verify.add_argument("distances", metavar="DISTANCES")
    verify.add_argument("map", metavar="COORDINATES")
    verify.add_argument("second", metavar="COORDINATES", nargs="?", help="a second map, to compare with the first")
    add_method(verify)
    _writing(verify, "json", "html")
    add_reading(verify, maps=True)

    fuzz = command("fuzz", "runs", "search for a failing input beyond the suite, and save it as a case", _TARGETS)
    fuzz.add_argument("target", metavar="TARGET")
    fuzz.add_argument("--operation", metavar="OP", help="only this operation")
    fuzz.add_argument("--seed", metavar="N", type=int, help="repeat an earlier search")
    fuzz.add_argument("--out", metavar="DIR", default="fuzz-cases", help="where to save (default fuzz-cases)")
    fuzz.add_argument("--examples", metavar="N", type=int, help="inputs to try (default 2000)")
    fuzz.add_argument(
        "--seconds", metavar="S", type=float, help="time allowed (default 35, or no limit with --examples)"
    )
    _timing(fuzz)

    experiment = command("experiment", "runs", "test the six predictions about IX", _TARGETS)
    experiment.add_argument("target", metavar="TARGET", nargs="?", help="default: the emulator and the recorded IX")
    _timing(experiment)
    _writing(experiment, "json", "html", "markdown")

    export = command("export", "catalogue", "write the requests and reference values as JSON")
    export.add_argument("folder", metavar="DIR")
    _selecting(export)

    command("targets", "catalogue", "list the built-in targets, and which can run here")

    cases = command("cases", "catalogue", "list the cases")
    _selecting(cases)
    cases.add_argument("--summary", action="store_true", help="one line for each sweep, with what it shows")

    show = command("show", "catalogue", "print one case's input and truth, and a target's answer and checks")
    show.add_argument("case", metavar="CASE")
    show.add_argument("target", metavar="TARGET", nargs="?")
    _selecting(show, pattern=False)
    _timing(show)

    init = command("init", "catalogue", "write a starter adapter")
    init.add_argument(
        "language",
        metavar="LANGUAGE",
        type=str.lower,
        choices=LANGUAGES,
        help="%(choices)s",
    )
    init.add_argument("folder", metavar="DIR", nargs="?", default=".")
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The options in these words, or in the process's own, with the settings and defaults filled in."""
    try:
        return _with_settings(_parser().parse_args(argv))
    except (SystemExit, MdscheckError) as error:
        if getattr(error, "code", 2):
            _withdraw_verdicts(argv)
        raise


def _withdraw_verdicts(argv: Sequence[str] | None) -> None:
    """A command that cannot even be read must not leave an earlier verdict standing. JSON may be its input."""
    lenient = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in FORMATS.keys() - {"json"}:
        lenient.add_argument(f"--{name}", nargs="?")
    withdraw(vars(lenient.parse_known_args(argv)[0]).values())


def _with_settings(options: argparse.Namespace) -> argparse.Namespace:
    if options.command == "run":
        settings = _settings(Path("pyproject.toml"))
        # A baseline and output files belong to the configured target, and not to one named in its place.
        if options.target is not None and settings.get("target", options.target) != options.target:
            settings = {name: settings[name] for name in ("strict", "timeout", "jobs") if name in settings}
        # The other settings are those of a gate on the suite.
        if options.table is not None:
            settings = {name: value for name, value in settings.items() if name in _SETTINGS_FOR_A_TABLE}
        for name, value in settings.items():
            if getattr(options, name) is None:
                setattr(options, name, value)
        if options.target is None:
            raise MdscheckError("name a target, as in 'mdscheck run numpy', or set target in [tool.mdscheck]")
    if options.command in ("fuzz", "experiment") and options.timeout is None:
        options.timeout = FUZZ_TIMEOUT if options.command == "fuzz" else TIMEOUT
    return options


def _settings(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    import tomllib

    try:
        tools = tomllib.loads(read_text(path, _MAX_BYTES)).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MdscheckError(f"{path}: {error}") from None
    settings = tools.get("mdscheck", {}) if isinstance(tools, dict) else {}
    if not isinstance(settings, dict):
        raise MdscheckError(f"{path}: tool.mdscheck must be a table")
    for name, value in settings.items():
        if name not in _SETTINGS:
            raise MdscheckError(f"{path}: [tool.mdscheck] has no option {name!r}; it has {', '.join(_SETTINGS)}")
        if type(value) not in _SETTINGS[name]:
            kinds = " or ".join(kind.__name__ for kind in _SETTINGS[name])
            raise MdscheckError(f"{path}: [tool.mdscheck] {name} must be of type {kinds}, not {value!r}")
    return settings
