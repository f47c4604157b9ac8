"""What changed between two reports, as text."""

from collections import defaultdict
from collections.abc import Iterator

from mdscheck.render.terminal import field
from mdscheck.report import Check, TargetReport
from mdscheck.results.saved import Difference
from mdscheck.support.output import one_line, plural

_LISTED = 5
"""The cases named for each cause unless all are asked for, so that one cause cannot fill the screen."""


def text(differences: list[Difference], *, verbose: bool = False) -> str:
    """For each target's difference, the cases that broke and mended, by cause. ``verbose`` names every case."""
    return "\n\n".join("\n".join(_lines(difference, verbose=verbose)) for difference in differences) + "\n"


def _lines(difference: Difference, *, verbose: bool) -> Iterator[str]:
    broke, mended = (len({case for case, _ in changes}) for changes in (difference.broke, difference.mended))
    outcome = f"{plural(broke, 'case')} broke, {mended:,} mended" if broke or mended else "nothing changed"
    yield f"{one_line(difference.old.title)} → {one_line(difference.new.title)}   {outcome}"
    for cases, side in ((difference.added, "new"), (difference.dropped, "old")):
        if cases:
            yield f"{plural(len(cases), 'case')} judged only in the {side} report"
    yield from _group("broke", difference.broke, difference.new, verbose=verbose)
    yield from _group("mended", difference.mended, difference.old, verbose=verbose)


def _group(word: str, changes: list[tuple[str, Check]], target: TargetReport, *, verbose: bool) -> Iterator[str]:
    titles = {finding.cause: finding.title for finding in target.findings}
    groups: dict[tuple[str, str], list[tuple[str, Check]]] = defaultdict(list)
    for case, check in changes:
        groups[check.level, check.cause].append((case, check))
    for (level, cause), members in sorted(groups.items()):
        cases = list(dict.fromkeys(case for case, _ in members))
        yield f"\n{word:<8}{level} {one_line(titles.get(cause, cause))} ({plural(len(cases), 'case')})"
        yield field("checks", ", ".join(sorted({check.requirement for _, check in members})))
        shown = cases if verbose else cases[:_LISTED]
        lines = [one_line(case) for case in shown]
        if len(shown) < len(cases):
            lines.append(f"and {len(cases) - len(shown):,} more")
        yield field("cases", "\n".join(lines), wrap=False)
