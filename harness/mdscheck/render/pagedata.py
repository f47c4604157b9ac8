"""What the scripts of an HTML page draw from, packed small: whatever repeats is stored once."""

from collections.abc import Hashable, Iterable
from typing import Any

from mdscheck.render import words
from mdscheck.report import Finding, Picture, Report, Result
from mdscheck.results.comparison import Comparison, Standing
from mdscheck.support.output import printable

_LOG = 2_000
"""The characters kept of a failing case's log, so that a talkative target cannot swell the page."""


class _Pool(dict[Hashable, int]):
    """Numbers values in the order in which they are first seen."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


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
