"""A run as text: the verdict, then one entry for each cause."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from mdscheck.render import words
from mdscheck.report import Finding, Report, TargetReport
from mdscheck.support.output import one_line, plural, printable

WIDTH = 100
_INDENT = " " * 8
_LISTED = 10


def field(label: str, value: str, wrap: bool = True, indent: str = _INDENT) -> str:
    """A labelled value with a hanging indent. Commands and code are not wrapped, so that they can be copied."""
    lead = indent + (f"{label:<11}" if label else "")
    lines = (
        textwrap.wrap(one_line(value, 600), WIDTH - len(lead), break_on_hyphens=False)
        if wrap
        else printable(value).split("\n")
    )
    return lead + f"\n{' ' * len(lead)}".join(lines)


def text(report: Report, verbose: bool = False) -> str:
    return "\n\n".join("\n".join(_target(target, verbose)) for target in report.targets) + "\n"


def _target(target: TargetReport, verbose: bool) -> Iterator[str]:
    yield f"{one_line(target.title)}   {words.verdict(target)}"
    yield from _summary(target)
    findings = target.findings
    if target.baseline is not None:
        yield from _against_baseline(target)
        findings = findings if verbose else words.new_findings(target)
    for finding in findings:
        yield ""
        yield from describe(finding, target, verbose)
    if findings and not verbose:
        yield "\n--verbose lists every failing case, with code that reproduces each finding."


def _summary(target: TargetReport) -> Iterator[str]:
    results = target.results
    must = sum(bool(result.failures("MUST")) for result in results)
    should = sum(bool(result.failures("SHOULD")) for result in results)
    skipped = Counter(result.checks[0].detail for result in results if not result.judged)
    parts = [
        f"{must:,} fail a MUST",
        f"{should:,} fail a SHOULD",
        *[f"{skipped.total():,} skipped"] * bool(skipped),
    ]
    parts += filter(None, [words.shards(target)])
    yield f"{plural(len(results), 'case')} in {target.seconds:.1f} s: {', '.join(parts)}"
    rated = [
        c for result in results for c in result.checks if c.level == "MUST" and c.ratio and c.limit and c.limit > 1
    ]
    if rated and not must:
        worst = max(rated, key=lambda check: (check.ratio or 0) / (check.limit or 1))
        yield f"closest to a limit: {worst.requirement}, ratio {worst.ratio:g} of {worst.limit:g}"
    declared = defaultdict(list)
    for operation in dict.fromkeys(result.operation for result in results):
        declared[str(target.conventions.get(operation, ""))].append(operation)
    yield from (f"declared for {', '.join(ops)}: {conventions}" for conventions, ops in declared.items() if conventions)
    for reason, count in skipped.most_common(3):
        yield f"skipped {count:,}: {one_line(reason)}"
    if target.provenance:
        yield textwrap.fill(one_line(target.provenance, 1000), WIDTH)


def _against_baseline(target: TargetReport) -> Iterator[str]:
    known = sum(any(check.known for check in result.checks) for result in target.results)
    new = len({result.case for result, _ in target.unaccepted()})
    stale = len({entry.case for entry in target.stale})
    yield ""
    yield f"baseline {one_line(target.baseline or '')}: {'passes' if target.passed else 'FAILS'}"
    yield f"{plural(known, 'case')} with known failures, {new:,} with new ones, {stale:,} listed that no longer hold"
    for entry in target.stale[:_LISTED]:
        yield f"{_INDENT}{one_line(entry.case)}  {one_line(entry.requirement)}  {one_line(entry.why)}"
    if len(target.stale) > _LISTED:
        yield f"{_INDENT}and {len(target.stale) - _LISTED:,} more"
    if target.stale:
        yield "Update the baseline: run again with --update-baseline, and commit the file."


def describe(finding: Finding, target: TargetReport, verbose: bool) -> Iterator[str]:
    several = len({result.operation for result in target.results}) > 1
    title = one_line(f"{finding.operation}: " * several + finding.title)
    count = plural(finding.count, "case")
    yield f"{finding.level:<8}{title:<{WIDTH - 10 - len(count)}}  {count}"
    if finding.evidence:
        yield field("", finding.evidence)
    yield field("smallest", finding.smallest, wrap=False)
    yield field(" ", finding.detail)
    failing = [
        (r, c) for r in target.results for c in r.failures() if c.cause == finding.cause and (verbose or not c.known)
    ]
    documented = dict.fromkeys(
        r.case for r, _ in failing if r.case.startswith("documented/") and r.case != finding.smallest
    )
    if documented and finding.level == "MUST" and not verbose:
        yield field("also", " ".join(list(documented)[:4]))
    if finding.level == "SHOULD" and not (verbose or target.strict):
        return
    yield field("breaks", ", ".join(finding.requirements))
    if finding.fix:
        yield field("usual fix", finding.fix)
    yield field("see it", finding.command, wrap=False)
    if verbose:
        if finding.reproducer:
            yield field("reproduce", finding.reproducer, wrap=False)
        for result, check in failing:
            yield f"{_INDENT}- {one_line(result.case)}  {one_line(check.requirement)}: {one_line(check.detail)}"
