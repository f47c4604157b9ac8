"""Rebuild reports/ and the README's table from real runs of every built-in target."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import yaml

import mdscheck
from mdscheck import experiment
from mdscheck.render import experiment as experiment_page
from mdscheck.render import markdown, words
from mdscheck.report import Finding, Report, TargetReport
from mdscheck.results.comparison import compare
from mdscheck.results.saved import side_by_side
from mdscheck.results.tally import Tally
from mdscheck.support.output import plural, write
from mdscheck.targets.builtin import BUILTINS

ROOT = Path(__file__).parent.parent
MADE_BY = "<!-- Made by `make reports`. -->\n"
NEWEST_R = ROOT / ".envs" / "r" / "bin"
NEWEST_PYTHON = "newest"
"""The environment with releases that need a newer Python than the project does."""

_SCRIPTS = "Scripts" if os.name == "nt" else "bin"
_BY_SAFETY = ("pass", "known", "fail", "incomplete")
_EVERYDAY = (
    "Everyday cases are inputs as users bring them; a target is tried on those of the operations that it serves. "
    "The other cases are built to be hard."
)


class Note(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is known of one finding beyond the run. ``short`` says in a few words which input it strikes.

    A ``deliberate`` one is a threshold or a trade-off that the authors chose. One that depends on ``rounding``
    strikes other inputs on other machines. ``upstream`` says where it is fixed, or known.
    """

    short: str
    note: str = ""
    upstream: str = ""
    deliberate: bool = False
    rounding: bool = False


class Library(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """``name`` is what its version is the version of. ``environment`` names the folder in .envs/ that it runs in."""

    name: str = ""
    environment: str = ""
    about: str = ""
    findings: dict[str, Note] = {}


Libraries = dict[str, Library]


def libraries() -> Libraries:
    """The entry of tools/defects.yaml for each built-in target, or an empty one."""
    written = msgspec.convert(yaml.safe_load((ROOT / "tools/defects.yaml").read_text(encoding="utf-8")), Libraries)
    return {name: written.get(name, Library()) for name in BUILTINS}


def interpreter(library: Library) -> str | None:
    """The Python that a library runs under, relative to the project; None for that of this process."""
    return f".envs/{library.environment}/{_SCRIPTS}/python" if library.environment else None


def _builtin(target: TargetReport) -> str:
    return target.spec.partition("@")[0]


def _title(target: TargetReport, library: Library) -> str:
    return f"{library.name or target.name} {target.version}"


def _key(cause: str, library: Library) -> str | None:
    """That of the note on a finding with this id: its own, or else that for its cause in any operation."""
    operation, _, anywhere = cause.replace("/must", "").partition("/")
    return next((key for key in (f"{operation}/{anywhere}", anywhere) if key in library.findings), None)


def _note(finding: Finding, library: Library) -> Note:
    key = _key(finding.cause, library)
    return library.findings[key] if key else Note(short=f"{finding.operation}: {finding.when}")


def mismatches(name: str, library: Library, causes: Sequence[str]) -> list[str]:
    """The findings that have no note, and the notes that have no finding although rounding cannot explain that."""
    keys = {cause: _key(cause, library) for cause in causes}
    unused = [key for key, note in library.findings.items() if key not in keys.values() and not note.rounding]
    return [
        *(f"tools/defects.yaml has no note on {name}: {cause}" for cause, key in keys.items() if key is None),
        *(f"tools/defects.yaml has a note on {name}: {key}, which is not found" for key in unused),
    ]


def _write_up(target: TargetReport, library: Library) -> Iterator[str]:
    findings, counts = words.hazards(target), Tally.of(target)
    yield f"# {markdown.escape(_title(target, library))}: {plural(len(findings), 'finding')}"
    yield (
        f"Run with {markdown.escape(words.libraries(target))}. Everyday cases: {words.everyday_standing(counts)[1]}. "
        f"Of all {counts.judged:,} cases, most of them built to be hard, {counts.must:,} fail a MUST. {library.about}"
    ).strip()
    for finding in findings:
        note = _note(finding, library)
        marks = " rounding" if note.rounding else ""
        yield f"<!-- finding: {finding.cause} {finding.impact}{marks} -->\n" + markdown.finding(
            finding, target.language, 2
        )
        yield f"**Deliberate, and not a defect.** {note.note}" if note.deliberate else note.note
        yield "Which inputs fail depends on the processor and the LAPACK build." if note.rounding else ""
        yield f"**Upstream.** {note.upstream}" if note.upstream else ""


def _shorts(findings: Sequence[Finding], library: Library) -> list[str]:
    notes = (_note(finding, library) for finding in findings)
    return list(dict.fromkeys(f"{note.short} (deliberate)" if note.deliberate else note.short for note in notes))


def _summary(report: Report, known: Libraries, folder: str, *, brief: bool) -> str:
    """The table of all targets, the safest first. ``folder`` leads from the page to the write-ups.

    If ``brief``, a library that fails on everyday input has its other faults counted, and not named.
    """
    rows = []
    for target in report.targets:
        library, (tone, said) = known[_builtin(target)], words.everyday_standing(Tally.of(target))
        findings = words.hazards(target)
        everyday = _shorts([finding for finding in findings if finding.everyday], library)
        hard = [short for short in _shorts(findings, library) if short not in everyday]
        if brief and everyday and hard:
            hard = [f"{len(hard)} more"]
        name = markdown.escape(_title(target, library))
        cells = (
            f"[{name}]({folder}{_builtin(target)}.md)" if findings else name,
            f"{markdown.MARKS[tone]} {said}",
            markdown.escape("; ".join(everyday)),
            markdown.escape("; ".join(hard)) or ("" if everyday else "none found"),
        )
        rows.append((_BY_SAFETY.index(tone), bool(findings), f"| {' | '.join(cells)} |"))
    lines = ["| Library | Everyday cases | What goes wrong there | On hard input |", "| --- | --- | --- | --- |"]
    return "\n".join(lines + [row for *_, row in sorted(rows, key=lambda row: row[:2])]) + f"\n\n{_EVERYDAY}"


def _comparison(report: Report, known: Libraries) -> Iterator[str]:
    compared = compare(report)
    yield "# The libraries compared"
    yield "Each name that is a link leads to a write-up for the library's maintainers, with reproducers."
    yield _summary(report, known, "defects/", brief=False)
    yield "## Verdicts on the whole suite"
    yield "One fault can fail hundreds of cases, so the counts do not rank the libraries."
    yield markdown.headline_table(report, time=False)
    yield from markdown.agreeable_differences(compared)
    yield "For every case and requirement, name some targets: `mdscheck compare sklearn r-cmdscale --html page.html`."


def publish(report: Report, known: Libraries, root: Path) -> None:
    """Write the comparison and the write-ups under ``root``/reports, and the table in its README.md.

    If notes and findings do not match, it then exits with a list of the mismatches.
    """
    errors = []
    for page in (root / "reports/defects").glob("*.md"):
        page.unlink()
    for target in report.targets:
        library = known[_builtin(target)]
        if words.hazards(target):
            blocks = filter(None, _write_up(target, library))
            write(root / "reports/defects" / f"{_builtin(target)}.md", MADE_BY + "\n\n".join(blocks) + "\n")
        errors += mismatches(_builtin(target), library, [finding.cause for finding in words.hazards(target)])
    write(root / "reports/comparison.md", MADE_BY + "\n\n".join(_comparison(report, known)) + "\n")
    readme = (root / "README.md").read_text(encoding="utf-8")
    table = _summary(report, known, "reports/defects/", brief=True)
    write(root / "README.md", re.sub(r"(?s)(?<=<!-- table -->\n).*(?=<!-- end -->)", lambda _: table + "\n", readme))
    if errors:
        sys.exit("\n".join(errors))


def main() -> None:
    """Run every built-in target and the experiment, then overwrite reports/ and the table in README.md."""
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(NEWEST_R), os.environ["PATH"]])
    outcome = experiment.run()
    write(ROOT / "reports/experiment.svg", experiment_page.plot(outcome))
    write(ROOT / "reports/experiment.md", MADE_BY + experiment_page.markdown(outcome, "experiment.svg"))

    known, runs = libraries(), []
    for name, library in known.items():
        print(name, file=sys.stderr)
        runs.append(mdscheck.run("@".join(filter(None, [name, interpreter(library)]))))
    publish(side_by_side(runs), known, ROOT)


if __name__ == "__main__":
    main()
