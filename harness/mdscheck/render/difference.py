"""What changed between two reports, as text."""

from collections import defaultdict
from collections.abc import Iterator

from mdscheck.render import words
from mdscheck.render.terminal import field
from mdscheck.report import BY_HARM, TargetReport, worst
from mdscheck.results.difference import Change, Difference
from mdscheck.support.output import one_line, plural

_LISTED = 5
"""The cases named for each cause unless all are asked for, so that one cause cannot fill the screen."""


def text(differences: list[Difference], *, verbose: bool = False) -> str:
    """For each target's difference, the cases that broke and mended, by cause. ``verbose`` names every case."""
    return "\n\n".join("\n".join(_lines(difference, verbose=verbose)) for difference in differences) + "\n"


def _lines(difference: Difference, *, verbose: bool) -> Iterator[str]:
    changed = {"broke": difference.broke, "worse": difference.worse, "mended": difference.mended}
    counts = {word: len({case for case, _ in changes}) for word, changes in changed.items()}
    counts["no longer covered"] = len(difference.lost)
    outcome = ", ".join(f"{plural(count, 'case')} {word}" for word, count in counts.items() if count)
    yield f"{one_line(difference.old.title)} → {one_line(difference.new.title)}   {outcome or 'nothing changed'}"
    for cases, side in ((difference.added, "new"), (difference.dropped, "old")):
        if cases:
            yield f"{plural(len(cases), 'case')} judged only in the {side} report"
    for word, changes in changed.items():
        yield from _group(word, changes, difference.old if word == "mended" else difference.new, verbose=verbose)
    if difference.lost:
        yield "\nlost    cases that the target now declines, or whose operation it no longer serves"
        yield _cases(difference.lost, verbose=verbose)
    if difference.newer:
        yield f"\n{words.NEWER}\nThe old report is of edition {difference.old.edition}, so these decide nothing."
        yield from _group("found", difference.newer, difference.new, verbose=verbose)


def _cases(cases: list[str], *, verbose: bool) -> str:
    shown = cases if verbose else cases[:_LISTED]
    lines = [one_line(case) for case in shown]
    if len(shown) < len(cases):
        lines.append(f"and {len(cases) - len(shown):,} more")
    return field("cases", "\n".join(lines), wrap=False)


def _group(word: str, changes: list[Change], target: TargetReport, *, verbose: bool) -> Iterator[str]:
    titles = {finding.cause: finding.title for finding in target.findings}
    groups: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for case, check in changes:
        groups[check.level, check.cause].append((case, check))
    impacts = {key: worst(check for _, check in members)[0] for key, members in groups.items()}
    for level, cause in sorted(groups, key=lambda key: (key[0], BY_HARM.index(impacts[key]), key[1])):
        members = groups[level, cause]
        cases = list(dict.fromkeys(case for case, _ in members))
        yield f"\n{word:<8}{level} {one_line(titles.get(cause, cause))} ({plural(len(cases), 'case')})"
        yield field("at worst", impacts[level, cause])
        yield field("checks", ", ".join(sorted({check.requirement for _, check in members})))
        yield _cases(cases, verbose=verbose)
        if word == "worse":
            yield field("the first", words.detail(members[0][1]))
