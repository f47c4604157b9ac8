"""What the scripts of an HTML page draw from, packed small: whatever repeats is stored once."""

import base64
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from mdscheck.render import measures, words
from mdscheck.report import Finding, Measure, Outline, Picture, Report, Result, TargetReport
from mdscheck.results.comparison import Comparison, Standing
from mdscheck.results.growth import Series
from mdscheck.results.tally import outcome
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
    pool, several = _Pool(), len(comparison.standings) > 1
    targets = [_target(standing, pool, outlines=several) for standing in comparison.standings]
    differences = defaultdict(list)
    for place, variation in enumerate(comparison.variations):
        for case, pair in variation.pairs.items():
            differences[pool[case]].append(pool[place, pool[" and ".join(pair)]])
    return {
        "reasons": [(words.sentence(variation.reason), variation.why) for variation in comparison.variations],
        "differences": differences,
        "pool": [printable(value) if isinstance(value, str) else value for value in pool],
        "shows": {printable(entry): printable(text) for entry, text in report.shows.items()},
        "targets": targets,
        "growth": [
            _series(series, [standing.label for standing in comparison.standings]) for series in comparison.growth
        ],
    }


def _series(series: Series, labels: list[str]) -> dict[str, Any]:
    curves = [
        {"target": labels.index(label), "points": [_point(own[n]) for n in sorted(own)]}
        for label, own in series.results.items()
    ]
    return {"sizes": series.sizes, "curves": curves}


def _point(result: Result) -> dict[str, Any]:
    measure, fails = result.measure or Measure(), bool(result.failures("MUST"))
    return {
        "n": result.n,
        "seconds": measure.seconds,
        "digits": measure.digits,
        "fails": fails,
        "text": measures.cell(result),
    }


def _target(standing: Standing, pool: _Pool, *, outlines: bool) -> dict[str, Any]:
    target = standing.target
    findings = {finding.cause: finding for finding in target.findings}
    return {
        "label": standing.label,
        "findings": [(printable(f.cause), printable(f.title), _picture(f.picture, pool)) for f in target.findings],
        "results": [_result(result, target, findings, pool) for result in target.results],
        "outlines": [_outline(result.outline, pool) for result in target.results] if outlines else [],
        "scales": {printable(name): p.scales for name, p in standing.profiles.items() if p.scales},
    }


def _result(result: Result, target: TargetReport, findings: dict[str, Finding], pool: _Pool) -> list[Any]:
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
        pool[outcome(result, target)],
    ]
    if failures:
        found = findings.get(failures[0].cause)
        shown = _picture(result.picture, pool)
        row += [pool[words.command(found, result.case) if found else ""], pool[result.log[:_LOG]], shown]
    return row


def _picture(picture: Picture | None, pool: _Pool) -> list[int] | None:
    if picture is None:
        return None
    lists = (picture.truth, picture.answer, picture.spectrum, picture.shepard)
    flat = [tuple(value for point in points for value in point) for points in lists]
    notes = picture.axes, tuple(picture.rows), picture.magnified, picture.agrees
    return [pool[part] for part in (picture.caption, notes, *flat)]


def _outline(outline: Outline | None, pool: _Pool) -> tuple[float, int] | None:
    """The steps go as signed bytes."""
    if outline is None:
        return None
    return outline.unit, pool[base64.b64encode(bytes(step % 256 for step in outline.steps)).decode()]
