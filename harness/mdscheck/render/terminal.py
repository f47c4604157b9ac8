"""A run as text: the verdict, then one entry for each cause."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from mdscheck.render import measured_text, words
from mdscheck.render.layout import WIDTH
from mdscheck.report import Finding, Report, TargetReport
from mdscheck.results.comparison import Standing, standings
from mdscheck.results.growth import growth
from mdscheck.support.output import one_line, plural, printable

_INDENT = " " * 8
# How much of a list is shown: stale entries, reasons for skipping, and further documented cases.
_LISTED = 10
_SKIP_REASONS = 3
_ALSO = 4
_GATE_WORDS = {"pass": "passes", "fail": "FAILS", "incomplete": "no verdict"}


def field(label: str, value: str, *, wrap: bool = True, indent: str = _INDENT) -> str:
    """A labelled value with a hanging indent. Commands and code are not wrapped, so that they can be copied."""
    lead = indent + (f"{label:<11}" if label else "")
    lines = (
        textwrap.wrap(one_line(value, 600), WIDTH - len(lead), break_on_hyphens=False)
        if wrap
        else printable(value).split("\n")
    )
    return lead + f"\n{' ' * len(lead)}".join(lines)


def text(report: Report, *, verbose: bool = False) -> str:
    """Every target's verdict and findings. ``verbose`` adds each failing case, and reproducers."""
    if report.table:
        return measured_text.on_table(report.table, report, verbose=verbose)
    return "\n\n".join("\n".join(_target(standing, verbose=verbose)) for standing in standings(report)) + "\n"


def gate_failures(target: TargetReport) -> str:
    """Only what makes this run fail its gate, in full."""
    lines = [line for finding in words.new_findings(target) for line in _finding(finding, target, verbose=True)]
    return "\n".join([*lines, *_stale(target)])


def _target(standing: Standing, *, verbose: bool) -> Iterator[str]:
    target = standing.target
    yield f"{one_line(target.title)}   {words.verdict(target)}"
    yield from _summary(standing)
    if series := growth({standing.label: target}):
        yield ""
        yield from measured_text.against_size(series)
    if target.baseline is not None:
        yield ""
        yield f"baseline {one_line(target.baseline)}: {_GATE_WORDS[target.gate]}"
        yield f"{plural(standing.tally.known, 'case')} with known failures; {words.gate(target)}"
        yield from _stale(target)
    findings = words.new_findings(target)
    if verbose or target.baseline is None:
        findings += words.other_findings(target)
    for finding in findings:
        yield ""
        yield from _finding(finding, target, verbose=verbose)
    if note := words.newer_edition(target):
        yield f"\n{words.NEWER}\n{textwrap.fill(note, WIDTH)}"
        for finding in words.newer_findings(target):
            yield ""
            yield from _finding(finding, target, verbose=verbose)
    if findings and not verbose:
        yield "\n--verbose lists every failing case, with code that reproduces each finding."


def _summary(standing: Standing) -> Iterator[str]:
    target = standing.target
    yield textwrap.fill(words.tally(standing), WIDTH)
    checks = (check for result in target.results for check in result.checks if check.level == "MUST")
    rated = [check for check in checks if check.ratio and check.limit and check.limit > 1]
    if rated and not standing.tally.must:
        worst = max(rated, key=lambda check: (check.ratio or 0) / (check.limit or 1))
        yield f"closest to a limit: {one_line(worst.requirement)}, ratio {worst.ratio:g} of {worst.limit:g}"
    users = defaultdict(list)
    for profile in standing.profiles.values():
        if profile.conventions:
            users[words.declared(profile.conventions)].append(profile.operation)
    for declared, operations in users.items():
        yield one_line(f"declared for {', '.join(operations)}: {declared}")
    for reason, count in standing.tally.skipped.most_common(_SKIP_REASONS):
        yield f"not judged, {count:,}: {one_line(reason)}"
    if target.provenance:
        yield textwrap.fill(one_line(target.provenance, 1000), WIDTH)


def _stale(target: TargetReport) -> Iterator[str]:
    for entry in target.stale[:_LISTED]:
        yield f"{_INDENT}{one_line(entry.case)}  {one_line(entry.requirement)}  {one_line(entry.why)}"
    if len(target.stale) > _LISTED:
        yield f"{_INDENT}and {len(target.stale) - _LISTED:,} more"
    yield from (f"{_INDENT}{one_line(loss)}" for loss in target.lost)
    if target.stale or target.lost:
        yield words.UPDATE


def _finding(finding: Finding, target: TargetReport, *, verbose: bool) -> Iterator[str]:
    several = len({result.operation for result in target.results}) > 1
    title = one_line(f"{finding.operation}: {finding.title}" if several else finding.title)
    count = plural(finding.count, "case")
    yield f"{finding.level:<8}{title:<{WIDTH - 10 - len(count)}}  {count}"
    if finding.evidence:
        yield field("", finding.evidence)
    facts = {"when": words.when(finding), "how": finding.how, "at worst": words.harm(finding)}
    yield from (field(label, fact) for label, fact in facts.items() if fact)
    yield field("smallest", finding.smallest, wrap=False)
    yield field(" ", finding.detail)
    failing = [
        (r, c) for r in target.results for c in r.failures() if c.cause == finding.cause and (verbose or not c.known)
    ]
    documented = dict.fromkeys(
        r.case for r, _ in failing if r.case.startswith("documented/") and r.case != finding.smallest
    )
    if documented and finding.level == "MUST" and not verbose:
        yield field("also", " ".join(list(documented)[:_ALSO]))
    if finding.level == "SHOULD" and not (verbose or target.strict):
        return
    if finding.example and finding.level == "MUST":
        yield field("simplest", finding.example)
    yield field("breaks", ", ".join(finding.requirements))
    if finding.fix:
        yield field("usual fix", finding.fix)
    yield field("see it", finding.command, wrap=False)
    if verbose:
        if finding.reproducer:
            yield field("reproduce", finding.reproducer, wrap=False)
        for result, check in failing:
            yield f"{_INDENT}- {one_line(result.case)}  {one_line(check.requirement)}: {one_line(words.detail(check))}"
