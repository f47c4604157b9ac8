"""The experiment for a terminal, as Markdown and as HTML. All show the same blocks."""

import base64
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from mdscheck import ix
from mdscheck.experiment.outcome import Claim, Curve, Experiment, Judgement, Observation, Step
from mdscheck.render.digits_plot import svg
from mdscheck.render.markdown import escape, table
from mdscheck.report import VERDICT_WORDS
from mdscheck.support.output import one_line, plural

_WIDTH = 100
"""The columns that every terminal report fits in."""

_LAST_COLUMN = 40
"""A table's last column holds prose, which wraps best, so it shrinks to this before any other does."""

_PARAGRAPH = 2000
"""A paragraph may quote a target, so it is cut at about twenty lines."""

_COLLAPSE_DIGITS = 9
"""Bisection pins the scale down closely, so it is shown with more digits than other values."""

_TABULATED = (0, -10, -14, -20, -30)
"""The exponents whose digits get a column: scale 1, and scales on both sides of IX's collapse."""

_PARTLY = "run only in part"


class _Heading(NamedTuple):
    text: str


class _Table(NamedTuple):
    """With ``captions``, the first column is long, and a terminal shows it above its rows."""

    head: list[str]
    rows: list[list[str]]
    captions: bool = False


class _Plot(NamedTuple):
    description: str


_Block = _Heading | _Table | _Plot | str


def text(experiment: Experiment) -> str:
    """The experiment as plain text for a terminal: the headline and every table, without the plot."""
    parts = [_wrapped(f"The IX experiment. {_headline(experiment)}")]
    for block in _blocks(experiment):
        if isinstance(block, _Heading):
            parts.append(f"\n{one_line(block.text)}\n{'-' * len(block.text)}")
        elif isinstance(block, _Table):
            parts.append("\n".join(_table_lines(block)))
        elif isinstance(block, str):
            parts.append(_wrapped(block))
    return "\n\n".join(parts) + "\n"


def markdown(experiment: Experiment, plot_name: str = "") -> str:
    """The experiment as a Markdown page.

    ``plot_name`` is the address of `plot`'s picture, relative to the page. Empty leaves it out.
    """
    parts = ["# The IX experiment", f"**{escape(_headline(experiment))}**"]
    for block in _blocks(experiment):
        if isinstance(block, _Heading):
            parts.append(f"## {escape(block.text)}")
        elif isinstance(block, _Table) and block.captions and not any(row[0] for row in block.rows[1:]):
            parts += [escape(block.rows[0][0]), table(block.head[1:], (row[1:] for row in block.rows))]
        elif isinstance(block, _Table):
            parts.append(table(block.head, block.rows))
        elif isinstance(block, str):
            parts.append(escape(block, _PARAGRAPH))
        elif plot_name:
            parts.append(f"![{escape(block.description)}]({quote(plot_name)})")
    return "\n\n".join(parts) + "\n"


def html(experiment: Experiment) -> str:
    """The experiment as a whole page, with its plot."""
    from mdscheck.render.page import page

    kinds = {_Heading: "heading", _Table: "table", _Plot: "plot", str: "paragraph"}
    return page(
        "experiment",
        "The IX experiment",
        None,
        scripts=[],
        headline=_headline(experiment),
        blocks=[(kinds[type(block)], block) for block in _blocks(experiment)],
        plot=base64.b64encode(plot(experiment)).decode(),
        version=experiment.mdscheck_version,
    )


def plot(experiment: Experiment) -> bytes:
    """Correct digits against scale, as SVG. The same experiment gives the same bytes."""
    return svg(experiment.curves)


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(one_line(paragraph, _PARAGRAPH), _WIDTH, break_on_hyphens=False)


def _table_lines(block: _Table) -> Iterator[str]:
    """Each column is as wide as its cells, and the widest ones wrap until the table fits."""
    given = block.rows if block.captions else [block.head, *block.rows]
    first_column = 1 if block.captions else 0
    rows = [[one_line(cell) for cell in row[first_column:]] for row in given]
    widths = [max(1, *map(len, column)) for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * len(widths) > _WIDTH:
        widths[-1 if widths[-1] > _LAST_COLUMN else widths.index(max(widths))] -= 1
    for whole, row in zip(given, rows, strict=True):
        if block.captions and whole[0]:
            yield _wrapped(whole[0])
        cells = [textwrap.wrap(cell, w, break_on_hyphens=False) for cell, w in zip(row, widths, strict=True)]
        for i in range(max(map(len, cells))):
            parts = ("".join(cell[i : i + 1]).ljust(w) for cell, w in zip(cells, widths, strict=True))
            yield f"  {'  '.join(parts)}".rstrip()


def _headline(experiment: Experiment) -> str:
    sentences = []
    for subject in experiment.subjects:
        outcomes = [_standing(step, subject.label) for step in experiment.steps]
        parts = []
        if "held" in outcomes:
            parts.append(f"{outcomes.count('held')} of {plural(len(outcomes), 'step')} held")
        for other in ("refuted", _PARTLY, "not run"):
            if found := [str(i) for i, outcome in enumerate(outcomes, 1) if outcome == other]:
                noun = "steps" if len(found) > 1 else "step"
                parts.append(f"{noun} {', '.join(found)} {other}")
        if any(seen.outcome == "refuted" for seen in experiment.collapse.observations[subject.label]):
            parts.append("the scale of the collapse refuted")
        name = subject.title if subject.label == "target" else f"The {subject.label}"
        sentences.append(f"{name}: {'; '.join(parts)}.")
    return " ".join(sentences)


def _blocks(experiment: Experiment) -> Iterator[_Block]:
    yield from _overview(experiment)
    for number, step in enumerate(experiment.steps, 1):
        yield _Heading(f"Step {number}: {step.title}")
        yield _claims(step.claims)
        yield _judgements("Conformance", {"Conformance of the same answers:": step.conformance})
    yield _Heading("The scale of the collapse, by bisection")
    yield _claims([experiment.collapse], digits=_COLLAPSE_DIGITS)
    yield from _scales(experiment)
    yield from _remedy(experiment)
    if experiment.shortcomings:
        yield _Heading("The SHOULD failures that the lesson describes")
        titled = {s.title: s.judgements for s in experiment.shortcomings}
        yield _judgements("Behaviour", titled)


def _overview(experiment: Experiment) -> Iterator[_Block]:
    yield (
        f"The predictions are those of {experiment.source}. They say what IX does, right or wrong, so a "
        "prediction can hold while the same answer fails conformance."
    )
    for subject in experiment.subjects:
        yield f"The {subject.label} is {subject.title}. {subject.provenance}"
    head, rows = ["Step"], [[f"{i} {step.title}"] for i, step in enumerate(experiment.steps, 1)]
    for subject in experiment.subjects:
        head += [f"{subject.label.capitalize()}: prediction", "conformance"]
        for row, step in zip(rows, experiment.steps, strict=True):
            row += [_step_outcome(step, subject.label), _step_conformance(step.conformance[subject.label])]
    yield _Table(head, rows)
    verdicts = (f"{VERDICT_WORDS[subject.verdict]} ({subject.label})" for subject in experiment.subjects)
    yield f"The verdict on these answers alone: {'; '.join(verdicts)}."


def _outcomes(step: Step, label: str) -> list[str]:
    return [seen.outcome for claim in step.claims for seen in claim.observations[label]]


def _standing(step: Step, label: str) -> str:
    outcome = step.outcomes[label]
    return _PARTLY if outcome == "not run" and "held" in _outcomes(step, label) else outcome


def _step_outcome(step: Step, label: str) -> str:
    outcomes, outcome = _outcomes(step, label), step.outcomes[label]
    share = outcomes.count(outcome)
    return outcome if share == len(outcomes) else f"{outcome} ({share} of {len(outcomes)})"


def _step_conformance(judgements: Sequence[Judgement]) -> str:
    if levels := [check.level for judgement in judgements for check in judgement.failures]:
        return f"fails a {min(levels)}"
    asked = [bool(judgement.checks) for judgement in judgements]
    return "passes" if all(asked) else "passes where run" if any(asked) else "not run"


def _grouped(caption: str, rows: list[list[str]]) -> list[list[str]]:
    """The caption in a first column, and a case named only once."""
    grouped = []
    for i, (case, *rest) in enumerate(rows):
        repeated = i > 0 and rows[i - 1][0] == case
        name = "" if repeated else case.removeprefix("documented/")
        grouped.append([caption if i == 0 else "", name, *rest])
    return grouped


def _claims(claims: Sequence[Claim], digits: int = 5) -> _Table:
    rows = []
    for claim in claims:
        cases = zip(*claim.observations.values(), strict=True)
        found = [
            [seen.case, label, seen.outcome, _observed(seen, digits)]
            for each in cases
            for label, seen in zip(claim.observations, each, strict=True)
        ]
        rows += _grouped(f"{claim.text} Tolerance {_number(claim.tolerance, 3)}.", found)
    return _Table(["Prediction", "Case", "Subject", "Outcome", "Observed"], rows, captions=True)


def _number(value: float, digits: int) -> str:
    return f"{value:.{digits}g}".replace("e-0", "e-")


def _observed(seen: Observation, digits: int) -> str:
    if seen.deviation is None:
        return seen.note
    values = ", ".join(_number(value, digits) for value in seen.values)
    return f"{values} ({f'off by {_number(seen.deviation, 2)}' if seen.deviation else 'exactly'})"


def _judgements(title: str, groups: dict[str, dict[str, list[Judgement]]]) -> _Table:
    """Subjects with the same finding on a case share a row."""
    rows = []
    for caption, by_subject in groups.items():
        found = []
        for each in zip(*by_subject.values(), strict=True):
            findings = [_finding(judgement) for judgement in each]
            shared = len(each) == 2 and findings[0] == findings[1]
            labels = ["both"] if shared else by_subject
            found += [[each[0].case, label, *finding] for label, finding in zip(labels, findings, strict=False)]
        rows += _grouped(caption, found)
    return _Table([title, "Case", "Subject", "Result", "Detail"], rows, captions=True)


def _finding(judgement: Judgement) -> tuple[str, str]:
    if not judgement.checks:
        return "not run", ""
    if not judgement.failures:
        return "passes", ""
    worst = min(judgement.failures, key=lambda check: check.level)
    return f"fails a {worst.level}", f"{worst.requirement}: {worst.detail}"


def _scales(experiment: Experiment) -> Iterator[_Block]:
    yield _Heading("Correct digits against scale")
    yield (
        "Each shape is multiplied by powers of two, which is exact. An answer is right if it meets every "
        "MUST, and its digits are the fewest in any of those checks."
    )
    yield _Plot("Correct digits against scale, for each shape and target. The table below gives the figures.")
    tried = {point.exponent for curve in experiment.curves for point in curve.points}
    shown = [exponent for exponent in _TABULATED if exponent in tried]
    rows = []
    for curve in experiment.curves:
        digits = {point.exponent: f"{point.digits:.1f}" for point in curve.points}
        rows.append([curve.shape, curve.target, *(digits.get(e, "–") for e in shown), _where_right(curve)])
    yield _Table(["Shape", "Target", *(f"2^{exponent}" for exponent in shown), "Right"], rows)


def _remedy(experiment: Experiment) -> Iterator[_Block]:
    points = [p for curve in experiment.curves if curve.target == experiment.remedy for p in curve.points]
    if not points:
        return
    wrong, exponents = sum(not point.right for point in points), [point.exponent for point in points]
    result = f"wrong on {wrong} of the" if wrong else "right at every scale tried: all"
    stop, skip = (f"2^{math.log2(tolerance):.0f}" for tolerance in (ix.RELATIVE_STOP, ix.RELATIVE_SKIP))
    yield _Heading("A remedy")
    yield (
        f"IX's Jacobi solver stops when the norm of the entries above the diagonal is below {ix.STOP:g}, "
        f"and skips an entry below {ix.SKIP:g}, whatever the units. Let m be the matrix's largest absolute "
        f"entry, or 1 if all are zero. Stop when the norm of those entries, each divided by m, is below "
        f"{stop}, and skip an entry that is zero or below {skip} m."
    )
    yield (
        f"With only that change, the emulator is {result} {len(points)} inputs from 2^{min(exponents)} to "
        f"2^{max(exponents)}, with at least {min(point.digits for point in points):.1f} correct digits. "
        "The change was not tried in IX itself."
    )


def _where_right(curve: Curve) -> str:
    right = [point for point in curve.points if point.right]
    if len(right) == len(curve.points):
        return f"at all {len(right)} scales"
    unbroken = right and curve.points[-len(right) :] == right
    return f"from 2^{right[0].exponent} up" if unbroken else f"at {len(right)} of {len(curve.points)} scales"
