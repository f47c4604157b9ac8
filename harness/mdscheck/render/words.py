"""The phrases that every format uses, so that they all say the same. Each format escapes them."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from mdscheck.report import VERDICT_WORDS, Check, Declared, Finding, Report, Result, TargetReport, prominence, smallness
from mdscheck.results.comparison import ORDINARY_SCALE, Profile, Standing
from mdscheck.results.disagreements import Dispute, Split
from mdscheck.results.tally import Tally
from mdscheck.support.output import one_line, plural

Tone = Literal["pass", "fail", "known", "incomplete"]

MEASURES = (
    f"Correct digits: the median over ordinary cases (scale within 2^±{ORDINARY_SCALE}) of the fewest in any "
    "check. Working range: the tested scales around 1 that all get right answers."
)
UPDATE = "Run again with --update-baseline to drop the stale entries, and commit the file."

_LISTED_SHARDS = 50


def sentence(text: str) -> str:
    """The text with a capital letter."""
    return text[:1].upper() + text[1:]


def tone(target: TargetReport) -> Tone:
    """``known``: the target does not conform, but the baseline accepts every failure."""
    if target.verdict == "incomplete":
        return "incomplete"
    return "fail" if not target.passed else "known" if target.verdict == "fail" else "pass"


def verdict(target: TargetReport) -> str:
    """Whether the target conforms, in words."""
    return VERDICT_WORDS[target.verdict] + (" (strict)" if target.strict else "")


def gate(target: TargetReport) -> str:
    """How the run stands against its baseline. Empty if it has none."""
    if target.baseline is None:
        return ""
    parts = []
    if new := Tally.of(target).new:
        parts.append(plural(new, "newly failing case"))
    if target.stale:
        parts.append(plural(len(target.stale), "stale baseline entry", "stale baseline entries"))
    return " and ".join(parts) or "no new failures"


def shards(target: TargetReport) -> str:
    """Which part of a run this is. Empty if it is all of it."""
    if len(target.shards) >= target.shard_count:
        return ""
    return f"only shard {', '.join(map(str, target.shards[:_LISTED_SHARDS]))} of {target.shard_count}"


def conforming(report: Report) -> str:
    """How many targets conform, as in 2 of 3."""
    return f"{sum(target.verdict == 'pass' for target in report.targets)} of {len(report.targets)}"


def headline(report: Report) -> str:
    """The one line that opens a report."""
    if len(report.targets) != 1:
        return f"{conforming(report)} targets conform"
    target = report.targets[0]
    return f"{one_line(target.title, 80)}: " + "; ".join(filter(None, [gate(target), verdict(target)]))


def tally(standing: Standing) -> str:
    """A target's counts of cases, as a sentence."""
    target, counts = standing.target, standing.tally
    skipped = counts.skipped.total()
    parts = [
        f"{plural(counts.judged, 'case')} judged in {seconds(target.seconds)}",
        f"{counts.must:,} failing a MUST",
        f"{counts.should:,} failing a SHOULD",
        f"{skipped:,} skipped" if skipped else "",
        shards(target),
    ]
    return ", ".join(filter(None, parts)) + "."


def seconds(value: float) -> str:
    """A duration, in seconds or milliseconds."""
    return f"{value:.1f} s" if value >= 1 else f"{value * 1000:.0f} ms"


def digits(profile: Profile | None) -> str:
    """A profile's correct digits, or a dash."""
    return "–" if profile is None or profile.digits is None else f"{profile.digits:.1f}"


def working_range(profile: Profile | None) -> str:
    """A star marks a range that leaves out some sweeps; see `range_notes`."""
    if profile is None or (scales := profile.scales) is None:
        return "–"
    if scales.powers is None:
        somewhere = any(step.outcome == "right" for step in scales.steps)
        return "wrong at scale 1" if somewhere else "wrong at every scale"
    low, high = scales.powers
    return f"2^{low} to 2^{high}" + ("*" if scales.ignored else "")


def range_notes(ranked: Sequence[Standing]) -> list[str]:
    """The footnotes to the digits and ranges of the targets' main operations."""
    mains = [(standing.label, standing.main) for standing in ranked if standing.main]
    notes = [
        f"* {label}: leaves out {main.scales.ignored} of {main.scales.sweeps} sweeps, wrong even at scale 1."
        for label, main in mains
        if main.scales and main.scales.ignored
    ]
    if others := [f"{main.operation} for {label}" for label, main in mains if main.operation != "classical"]:
        but = "classical MDS, but of " if len(others) < len(mains) else ""
        notes.append(f"Digits and range are those of {but}{', '.join(others)}.")
    if any(main.of_stress for _, main in mains):
        notes.append("A stress method's digits are those of its reported stress.")
    return notes


def declared(conventions: Declared) -> str:
    """One operation's declared conventions; empty if it keeps to the defaults."""
    return ", ".join(key if value is True else f"{key}={value}" for key, value in conventions.items())


def conventions(standing: Standing) -> str:
    """What a target declares, by operation."""
    parts = [f"{p.operation}: {declared(p.conventions)}" for p in standing.profiles.values() if p.conventions]
    return "; ".join(parts) or "the defaults"


def libraries(target: TargetReport) -> str:
    """The names and versions that a target ran with."""
    return ", ".join(f"{name} {version}" for name, version in target.libraries.items())


def wrong(dispute: Dispute) -> str:
    """The targets that are wrong in a dispute, with their counts if there are several."""
    several = len(dispute.wrong) > 1
    return ", ".join(f"{label} ({number:,})" if several else label for label, number in dispute.wrong)


def right(dispute: Dispute) -> str:
    """The targets that are right in a dispute."""
    return ", ".join(dispute.right) or f"none on all; on the example, {', '.join(dispute.right_on_example)}"


def camps(split: Split) -> str:
    """Each value of a convention, with the targets that use it."""
    return "; ".join(f"{value} ({', '.join(labels)})" for value, labels in split.values)


def command(finding: Finding, case: str) -> str:
    """The finding's command, for another of its cases."""
    smallest, other = (f" {shlex.quote(name)}" for name in (finding.smallest, case))
    return finding.command.replace(smallest, other, 1)


def new_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that decide the verdict and that no baseline accepts."""
    causes: dict[str, list[tuple[Result, Check]]] = defaultdict(list)
    for result, check in target.unaccepted():
        causes[check.cause].append((result, check))
    narrowed = []
    for finding in target.findings:
        if failures := causes.get(finding.cause):
            result, check = min(failures, key=lambda failure: smallness(failure[0]))
            narrowed.append(
                replace(
                    finding,
                    count=len({failed.case for failed, _ in failures}),
                    requirements=sorted({failed.requirement for _, failed in failures}),
                    smallest=result.case,
                    detail=check.detail,
                    reproducer=finding.reproducer if result.case == finding.smallest else "",
                    command=command(finding, result.case),
                )
            )
    return sorted(narrowed, key=prominence)


def other_findings(target: TargetReport) -> list[Finding]:
    """The findings that have a failure which is accepted, or which does not decide the verdict."""
    failures = (check for result in target.results for check in result.failures())
    causes = {check.cause for check in failures if check.known or not target.decides(check)}
    return [finding for finding in target.findings if finding.cause in causes]
