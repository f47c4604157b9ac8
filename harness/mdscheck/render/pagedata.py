"""What the scripts of an HTML page draw from, packed small: whatever repeats is stored once."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from mdscheck.render import words
from mdscheck.report import Finding, Picture, Report, Result
from mdscheck.results.comparison import Comparison, Standing
from mdscheck.support.output import one_line, printable

if TYPE_CHECKING:
    from mdscheck.analysis.inspection import Inspection

_LOG = 2_000
"""The characters kept of a failing case's log, so that a talkative target cannot swell the page."""

_LABEL_WIDTH = 60
"""Labels come from the user's file, and are cut to a length that a plot can show."""

_FIRST, _LAST = 20, 10
"""How many eigenvalues are drawn from each end of a long spectrum."""


class _Pool(dict[Hashable, int]):
    """Numbers values in the order in which they are first seen."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


def of_inspection(inspection: "Inspection") -> dict[str, Any]:
    """The data for an inspection's plots: the first two axes, the labels, the spectrum's ends and Shepard pairs."""
    values, n = inspection.eigenvalues, inspection.n
    largest = max(map(abs, values)) or 1
    return {
        "points": [_short((*row, 0.0)[:2]) for row in inspection.coordinates],
        "names": [one_line(label, _LABEL_WIDTH) for label in inspection.labels or map(str, range(1, n + 1))],
        "spectrum": [(i + 1, v / largest) for i, v in enumerate(values) if i < _FIRST or i >= n - _LAST],
        "shepard": [_short(pair) for pair in inspection.distortion.shepard],
        "axes": inspection.k,
    }


def _short(values: Iterable[float]) -> list[float]:
    """Five digits are finer than a pixel of any plot, and keep the page small."""
    return [float(f"{value:.5g}") for value in values]


def of_picture(picture: Picture) -> Picture:
    """The picture with a caption that is safe to show."""
    return replace(picture, caption=printable(picture.caption))


def of_report(report: Report, comparison: Comparison) -> dict[str, Any]:
    """The data for a report's list of cases and its plots, with the targets in the comparison's order.

    Numbers in a result are places in ``pool``; report.js names the fields.
    """
    pool = _Pool()
    targets = [_target(standing, pool) for standing in comparison.standings]
    return {
        "pool": [printable(value) if isinstance(value, str) else value for value in pool],
        "shows": {printable(entry): printable(text) for entry, text in report.shows.items()},
        "targets": targets,
    }


def _target(standing: Standing, pool: _Pool) -> dict[str, Any]:
    target = standing.target
    findings = {finding.cause: finding for finding in target.findings}
    return {
        "label": standing.label,
        "findings": [(printable(finding.cause), printable(finding.title)) for finding in target.findings],
        "results": [_result(result, findings, pool) for result in target.results],
        "scales": {printable(name): p.scales for name, p in standing.profiles.items() if p.scales},
    }


def _result(result: Result, findings: dict[str, Finding], pool: _Pool) -> list[Any]:
    failures = result.failures()
    passes = tuple(pool[check.requirement] for check in result.checks if check.status == "pass")
    others = tuple(
        pool[pool[c.requirement], c.level, c.status, c.known, pool[words.detail(c)], pool[c.cause], c.ratio, c.limit]
        if c.status == "fail"
        else pool[pool[c.requirement], c.level, c.status, False, pool[c.detail]]
        for c in result.checks
        if c.status != "pass"
    )
    row: list[Any] = [
        pool[result.case],
        pool[result.operation],
        result.n,
        result.digits,
        pool[passes],
        pool[others],
        int(result.judged),
    ]
    if failures:
        found = findings.get(failures[0].cause)
        shown = result.picture and [pool[part] for part in _parts(result.picture)]
        row += [pool[words.command(found, result.case) if found else ""], pool[result.log[:_LOG]], shown]
    return row


def _parts(picture: Picture) -> Iterable[Hashable]:
    yield picture.caption
    for points in (picture.truth, picture.answer, picture.spectrum, picture.shepard):
        yield tuple(value for point in points for value in point)
