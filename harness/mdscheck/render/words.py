"""The phrases that every format uses, so that they all say the same. Each format escapes them."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec.structs import replace

from mdscheck.report import (
    BY_HARM,
    EDITION,
    VERDICT_WORDS,
    Check,
    Declared,
    Finding,
    Impact,
    Report,
    Result,
    Severity,
    TargetReport,
    prominence,
    smallness,
    worst,
)
from mdscheck.results.comparison import ORDINARY_SCALE, Profile, Standing
from mdscheck.results.disagreements import Dispute, Split
from mdscheck.results.tally import Outcome, Tally
from mdscheck.support import shell
from mdscheck.support.output import one_line, plural

Tone = Literal["pass", "fail", "known", "incomplete"]

MEASURES = (
    f"Correct digits: the median over ordinary cases (scale within 2^±{ORDINARY_SCALE}) of the fewest in any "
    "check. Working range: the tested scales around 1 that all get right answers."
)
NEWER = "Only in a newer edition"
UPDATE = "If that is intended, run again with --update-baseline, and commit the file."
IMPACTS: dict[Impact, str] = {"wrong": "wrong", "no-answer": "no answer", "inexact": "inexact"}
OUTCOMES: dict[Outcome, str] = {
    "new": "new or worse",
    "must": "fail a MUST",
    "newer": "fail only in a newer edition",
    "known": "known",
    "should": "fail only a SHOULD",
    "pass": "pass",
    "skip": "not judged",
}
LISTED_HAZARDS = 3
"""How many findings a summary of a target names."""

_LISTED_SHARDS = 50
_BEYOND_MEASURE = 1e100
"""An error this large stands for an infinite one, such as that of a list of the wrong length."""


def sentence(text: str) -> str:
    """The text with a capital letter."""
    return text[:1].upper() + text[1:]


def tone(target: TargetReport) -> Tone:
    """``known``: the target passes its gate, although it is not shown to conform."""
    if target.gate != "pass":
        return target.gate
    return "pass" if target.verdict == "pass" else "known"


def scope(target: TargetReport) -> str:
    """What a verdict speaks for, as in "for n ≤ 40". It holds no text from the target."""
    if target.table:
        return "on one table"
    used = {result.operation for result in target.results}
    declared = {key for name, conventions in target.conventions.items() if name in used for key in conventions}
    parts = [f"for n ≤ {Tally.of(target).largest_n:,}"]
    if "axes" in declared:
        parts.append("for some k")
    if "dimensions" in declared:
        parts.append("in one number of dimensions")
    if "precision" in declared:
        parts.append("in single precision")
    if declared & {"tolerance", "oversampling"}:
        parts.append("as an approximation")
    if target.partial or len(target.shards) < target.shard_count:
        parts.append("on selected cases")
    return ", ".join(parts)


def verdict(target: TargetReport) -> str:
    """Whether the target conforms and within what scope, in words."""
    said = VERDICT_WORDS[target.verdict]
    if target.verdict != "incomplete":
        said += f" {scope(target)}" if target.verdict == "pass" else f", judged {scope(target)}"
    return f"{said} (strict)" if target.strict else said


def shortfall(target: TargetReport) -> str:
    """Why a run has no verdict."""
    if target.missing_shards:
        absent = ", ".join(map(str, target.missing_shards[:_LISTED_SHARDS]))
        return f"{target.title} has no verdict: of {target.shard_count} shards, {absent} missing"
    if target.table:
        (result,) = target.results
        approximate = result.measure and result.measure.approximate
        why = "the approximation that it declares is too wide to pass or fail" if approximate else result.excuse
        return f"{target.title} has no verdict on this table: {why}"
    counts = Tally.of(target)
    why = "".join(f"; {reason}" for reason, _ in counts.skipped.most_common(1))
    if not counts.judged:
        return f"{target.title} has no verdict: it skips every selected case{why}"
    return f"{target.title} has no verdict: only {counts.judged:,} of {len(target.results):,} cases were judged{why}"


def gate(target: TargetReport) -> str:
    """How the run stands against its baseline. Empty if it has none."""
    if target.baseline is None:
        return ""
    parts = []
    if new := Tally.of(target).new:
        parts.append(plural(new, "case with a new or worse failure", "cases with new or worse failures"))
    if target.stale:
        parts.append(plural(len(target.stale), "stale baseline entry", "stale baseline entries"))
    if target.lost:
        parts.append("lost coverage")
    return " and ".join(parts) or "no new failures"


def harm(finding: Finding) -> str:
    """How bad a finding is at worst. Empty for a SHOULD that measures nothing."""
    if finding.impact == "no-answer":
        return "no answer"
    if finding.error is None:
        return "wrong" if finding.level == "MUST" else ""
    return f"{finding.impact}, {_off_by(finding.error)}"


def when(finding: Finding) -> str:
    """The inputs that fail, with how many cases of that kind do. Empty for a report that is too old to say."""
    if finding.among <= finding.count:
        return finding.when
    return f"{finding.when} ({finding.count:,} of {finding.among:,} such cases)"


def severity(how_bad: Severity) -> str:
    """A failure's kind, with its error if it has one."""
    return how_bad.kind if how_bad.error is None else f"{how_bad.kind}, {_off_by(how_bad.error)}"


def _off_by(error: float) -> str:
    return f"off by {error:.2g}" if error < _BEYOND_MEASURE else "off beyond measure"


def detail(check: Check) -> str:
    """What a check found and, if it has got worse, what it was."""
    if check.was is None:
        return check.detail
    return f"now {severity(Severity.of(check))}; it was {severity(check.was)}: {check.detail}"


def newer_edition(target: TargetReport) -> str:
    """What heads the part of a run that its baseline or recording is too old to decide. Empty if there is none."""
    short = target.falls_short(EDITION) and not target.falls_short(target.gate_edition)
    if not (target.eased or short or newer_findings(target)):
        return ""
    source = "recording" if target.edition == target.gate_edition and target.edition < EDITION else "baseline"
    said = f"The {source} is of edition {target.gate_edition} of the suite. This decides nothing until it is updated."
    if target.eased:
        said += f" {plural(len(target.eased), 'listed failure is', 'listed failures are')} no longer found."
    return f"{said} Too few cases are judged for a verdict." if short else said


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


def everyday(counts: Tally) -> str:
    """Whether a target is right on everyday input. Empty if it was not judged on any."""
    if counts.everyday_must:
        return f"not right on {counts.everyday_must:,} of {plural(counts.everyday, 'everyday case')}"
    return f"right on all {plural(counts.everyday, 'everyday case')}" if counts.everyday else ""


def everyday_standing(counts: Tally) -> tuple[Tone, str]:
    """What a user of ordinary data can expect. It is ``known`` if answers are at worst inexact."""
    if not counts.everyday:
        return "incomplete", "not tried"
    impacts = counts.everyday_impacts
    if not impacts:
        return "pass", f"right on all {counts.everyday:,}"
    said = ", ".join(f"{IMPACTS[impact]} on {impacts[impact]:,}" for impact in BY_HARM if impacts[impact])
    return "known" if impacts.keys() == {"inexact"} else "fail", f"{said} of {counts.everyday:,}"


def hazards(target: TargetReport) -> list[Finding]:
    """The MUST findings as a user meets them: those on everyday input first, and then by harm."""
    binding = [finding for finding in target.findings if finding.level == "MUST"]
    return sorted(binding, key=lambda finding: (not finding.everyday, prominence(finding)))


def worst_impact(target: TargetReport) -> str:
    """The most harmful impact of any MUST finding."""
    return IMPACTS[worst(found)[0]] if (found := hazards(target)) else "–"


def bite(finding: Finding) -> str:
    """What a finding does and when, in one phrase."""
    return f"{finding.operation}, {IMPACTS[finding.impact]}: {finding.when or finding.title}"


def bites(target: TargetReport) -> str:
    """The first few `hazards`, each as its `bite`."""
    found = hazards(target)
    more = [f"And {len(found) - LISTED_HAZARDS} more"] if len(found) > LISTED_HAZARDS else []
    return ". ".join([*(sentence(bite(finding)) for finding in found[:LISTED_HAZARDS]), *more]) or "–"


def tally(standing: Standing) -> str:
    """A target's counts of cases, as a sentence."""
    target, counts = standing.target, standing.tally
    parts = [
        f"{counts.judged:,} of {plural(len(target.results), 'case')} judged in {seconds(target.seconds)}",
        f"{counts.must:,} failing a MUST",
        f"{counts.should:,} failing a SHOULD",
        shards(target),
    ]
    ordinary = f"It is {everyday(counts)}. " if counts.everyday else ""
    return (
        f"{ordinary}{', '.join(filter(None, parts))}. Operations: {one_line(', '.join(standing.profiles)) or 'none'}."
    )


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
    """The finding's command, for another of its cases. It is quoted for the shell of the machine that ran it."""
    platform = "win32" if f' "{finding.smallest}"' in finding.command else sys.platform
    if f" '{finding.smallest}'" in finding.command:
        platform = "linux"
    smallest, other = (f" {shell.quote(name, platform)}" for name in (finding.smallest, case))
    return finding.command.replace(smallest, other, 1)


def new_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that fail the gate."""
    return _narrowed(target, lambda check: target.gates(check) and not check.known)


def newer_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that only a newer edition finds."""
    return _narrowed(target, target.is_newer)


def other_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that are accepted, or are of a level that does not decide."""
    return sorted(known_findings(target) + advisory_findings(target), key=prominence)


def known_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that the baseline accepts, in cases that have no new one."""
    return _narrowed(_without_new_cases(target), lambda check: check.known)


def advisory_findings(target: TargetReport) -> list[Finding]:
    """The findings, narrowed to the failures that decide nothing, in cases that are not new against a baseline."""

    def advisory(check: Check) -> bool:
        return not (check.known or target.gates(check) or target.is_newer(check))

    return _narrowed(_without_new_cases(target), advisory)


def _without_new_cases(target: TargetReport) -> TargetReport:
    if target.baseline is None:
        return target
    new = {result.case for result, _ in target.unaccepted()}
    return replace(target, results=[result for result in target.results if result.case not in new])


def _narrowed(target: TargetReport, keep: Callable[[Check], bool]) -> list[Finding]:
    causes: dict[str, list[tuple[Result, Check]]] = defaultdict(list)
    for result in target.results:
        for check in filter(keep, result.failures()):
            causes[check.cause].append((result, check))
    narrowed = []
    for finding in target.findings:
        if failures := causes.get(finding.cause):
            result, check = min(failures, key=lambda failure: smallness(failure[0]))
            impact, error = worst(failed for _, failed in failures)
            narrowed.append(
                replace(
                    finding,
                    count=len({failed.case for failed, _ in failures}),
                    requirements=sorted({failed.requirement for _, failed in failures}),
                    smallest=result.case,
                    detail=detail(check),
                    impact=impact,
                    error=error,
                    everyday=any(failed.everyday for failed, _ in failures),
                    among=finding.among if len({failed.case for failed, _ in failures}) == finding.count else 0,
                    command=command(finding, result.case),
                )
            )
    return sorted(narrowed, key=prominence)
