"""A report as GitHub-flavoured Markdown that fits a job summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mdscheck.render import measures, tablewords, words
from mdscheck.render.questions import arising
from mdscheck.report import Finding, OwnTable, Report
from mdscheck.results.comparison import Cell, Comparison, Standing, compare, standings
from mdscheck.support.output import one_line, plural, printable

MAX_BYTES = 1_000_000
"""GitHub drops a job summary above 1 MiB."""

_CLOSING_BYTES = 200
"""Kept free for the sentence which says that the rest does not fit."""

_ROWS = 100
"""The rows of a table that are shown, so that one table cannot use up the summary."""

_REPRODUCER = 30_000
"""A longer command or reproducer is left out, since a part of one would not run."""

_FOOTNOTES = 2_000
"""The footnotes to a table name many targets, so they may be longer than other text."""

_REQUIREMENTS = 20
"""The failed requirements that a finding lists, which bounds its size in any saved report."""

_LANGUAGE_WIDTH, _OPERATION_WIDTH = 20, 40
"""These names come from a saved report and do not pass through `escape`, so they are cut where they are used."""

_FENCE = 3
"""The fewest backticks that open a block of code."""

MARKS = {"pass": "✅", "fail": "❌", "known": "☑️", "incomplete": "⚠️"}
# Markup anywhere, markup at the start of a line, and what GitHub would turn into a link or an emoji.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$#@]|^[-+=]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^\d+(?=[.)]( |$))")


def escape(text: str, width: int = 600) -> str:
    """Any text as one line of literal Markdown, safe in a heading, a list or a table cell. It is cut at ``width``."""
    return _NUMBERED.sub(r"\g<0>\\", _SPECIAL.sub(r"\\\g<0>", one_line(text, width)))


def code(text: str) -> str:
    """Any text as an inline code span. In a table, use `escape`."""
    line = one_line(text) or "…"
    ticks = _ticks(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def fenced(text: str, language: str = "") -> str:
    """Any text as a block of code that nothing in it can close, marked with ``language`` if that is a plain word."""
    ticks = _ticks(text, _FENCE)
    return f"{ticks}{language if language.isalnum() else ''}\n{printable(text)}\n{ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def table(head: Sequence[str], rows: Iterable[Sequence[str]], aligns: str = "") -> str:
    """A table of the plain texts in ``head`` and ``rows``, escaped here. ``aligns`` has < or > for each column."""
    rule = ["--:" if align == ">" else "---" for align in aligns.ljust(len(head))]
    body = list(rows)
    lines = [list(map(escape, head)), rule, *(list(map(escape, row)) for row in body[:_ROWS])]
    more = f"\n\nAnd {len(body) - _ROWS:,} more." if len(body) > _ROWS else ""
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + more


def _choosing_table(ranked: Sequence[Standing]) -> str:
    rows = []
    for standing in ranked:
        target, (tone, said) = standing.target, words.everyday_standing(standing.tally)
        name = standing.label if target.version in standing.label else f"{standing.label} {target.version}"
        rows.append([name, f"{MARKS[tone]} {said}", words.worst_impact(target), words.bites(target)])
    return table(["Target", "Everyday cases", "At worst", "When it fails"], rows)


def headline_table(report: Report, *, time: bool = True) -> str:
    """A row for each target in the report, with footnotes. ``time`` adds a column for how long each run took."""
    return _headline_table(standings(report), time=time)


def _headline_table(ranked: Sequence[Standing], *, time: bool) -> str:
    head = [
        "Target",
        "Version",
        "Everyday input",
        "Verdict",
        "Cases",
        "Fail a MUST",
        "Fail a SHOULD",
        "Digits",
        "Working range",
    ]
    aligns = "<<<<>>>><"
    rows = [
        [
            s.label,
            s.target.version,
            words.everyday(s.tally) or "–",
            f"{MARKS[words.tone(s.target)]} {words.verdict(s.target)}",
            *(f"{number:,}" for number in (s.tally.judged, s.tally.must, s.tally.should)),
            words.digits(s.main),
            words.working_range(s.main),
        ]
        for s in ranked
    ]
    if time:
        head.append("Time")
        aligns += ">"
        for row, standing in zip(rows, ranked, strict=True):
            row.append(words.seconds(standing.target.seconds))
    return f"{table(head, rows, aligns)}\n\n{_measures(ranked)}"


def _measures(ranked: Sequence[Standing]) -> str:
    return escape(" ".join([words.MEASURES, *words.range_notes(ranked)]), _FOOTNOTES)


def finding(found: Finding, language: str = "", depth: int = 3) -> str:
    """One finding under a heading of this depth: its evidence, the fix, and a reproducer marked as ``language``."""
    scope = f"{escape(found.operation)}, {plural(found.count, 'case')}"
    title = f"{found.level}: {escape(found.title)} ({scope})"
    said = {"When": words.when(found), "How": found.how, "At worst": words.harm(found), "Simplest input": found.example}
    facts = [f"- {label}: {escape(fact)}" for label, fact in said.items() if fact]
    facts += [
        f"- Smallest case: {code(found.smallest)}: {escape(found.detail)}",
        f"- Fails: {', '.join(map(code, found.requirements[:_REQUIREMENTS]))}",
    ]
    if found.fix:
        facts.append(f"- Fix: {escape(found.fix)}")
    blocks = [f"{'#' * depth} {title}", escape(found.evidence), "\n".join(facts)]
    if 0 < len(found.command) <= _REPRODUCER:
        blocks.append(fenced(found.command, "sh"))
    if 0 < len(found.reproducer) <= _REPRODUCER:
        blocks.append(_folded("Reproduce it without the harness", fenced(found.reproducer, language[:_LANGUAGE_WIDTH])))
    return "\n\n".join(filter(None, blocks))


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def markdown(report: Report) -> str:
    """The whole report as a page, the verdict first. Whatever would pass `MAX_BYTES` is left out, from the end."""
    kept, room = [], MAX_BYTES - _CLOSING_BYTES
    for block in filter(None, _on_table(report.table, report) if report.table else _blocks(report, compare(report))):
        room -= len(block.encode()) + 2
        if room < 0:
            kept.append("The rest does not fit a job summary. The HTML and JSON reports have it.")
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _on_table(own: OwnTable, report: Report) -> Iterator[str]:
    lines = tablewords.lines(report)
    yield f"# {escape(tablewords.headline(own, lines))}"
    yield escape(tablewords.about(own, report), _FOOTNOTES)
    rows = ([line.cells[0], f"{MARKS[line.tone]} {line.cells[1]}", *line.cells[2:]] for line in lines)
    yield table(tablewords.HEAD, rows, tablewords.ALIGNS)
    yield " ".join(map(escape, tablewords.footnotes(lines)))
    for line in lines:
        yield f"## {escape(line.label)}"
        yield "\n".join(f"- {remark.kind}: {escape(remark.text, _FOOTNOTES)}" for remark in line.remarks)
        yield escape("; ".join(filter(None, [words.libraries(line.target), line.target.provenance])))
    yield f"Made by mdscheck {escape(report.mdscheck_version)}."


def _growth(comparison: Comparison) -> Iterator[str]:
    if comparison.growth:
        yield f"## {measures.GROWTH}"
        for head, *rows in map(measures.growth_rows, comparison.growth):
            yield table(head, rows, "<" + ">" * (len(head) - 1))
        yield escape(measures.growth_notes(comparison.growth), _FOOTNOTES)


def _blocks(report: Report, comparison: Comparison) -> Iterator[str]:
    ranked = comparison.standings
    alone = len(ranked) == 1
    mark = f"{MARKS[words.tone(ranked[0].target)]} " if alone else ""
    yield f"# {mark}{escape(words.headline(report))}"
    if alone:
        yield escape(words.tally(ranked[0]))
    else:
        yield _choosing_table(ranked)
        yield _headline_table(ranked, time=True)
    for standing in ranked:
        yield from _changes(standing, "" if alone else f"{escape(standing.label)}: ")
    yield from _growth(comparison)
    if alone:
        yield from _findings(ranked[0], "## Findings")
    else:
        yield from _disagreements(comparison)
    yield from _requirements(comparison)
    if not alone:
        for standing in ranked:
            yield from _findings(standing, f"## Findings: {escape(standing.label)}")
    if questions := arising(comparison):
        yield "## Questions"
        yield from (f"**{escape(question)}** {escape(answer)}" for question, answer in questions)
    yield "## Targets" if not alone else "## Target"
    yield table(
        ["Target", "Declared conventions", "Run with"],
        (
            [
                s.label,
                words.conventions(s),
                "; ".join(filter(None, [words.libraries(s.target), s.target.provenance])),
            ]
            for s in ranked
        ),
    )
    yield f"Made by mdscheck {escape(report.mdscheck_version)}."


def _changes(standing: Standing, prefix: str) -> Iterator[str]:
    target = standing.target
    if target.baseline is not None and (new := words.new_findings(target)):
        yield f"## {prefix}New failures, not in {code(target.baseline)}"
        yield from (finding(found, target.language) for found in new)
    if target.stale:
        yield f"## {prefix}Stale baseline entries"
        yield escape(words.UPDATE)
        yield table(["Case", "Requirement", "Why"], ([s.case, s.requirement, s.why] for s in target.stale))
    if target.lost:
        yield f"## {prefix}Lost coverage"
        yield "\n".join(f"- {escape(loss)}" for loss in target.lost[:_ROWS])
        yield escape(words.UPDATE)
    if target.gate == "incomplete":
        yield escape(words.shortfall(target))
    if note := words.newer_edition(target):
        yield f"## {prefix}{words.NEWER}"
        yield escape(note)
        yield from (finding(found, target.language) for found in words.newer_findings(target))


def _findings(standing: Standing, heading: str) -> Iterator[str]:
    """In full, those that decide the verdict. In a table, those that are accepted or do not decide it."""
    target = standing.target
    deciding = words.new_findings(target) if target.baseline is None else []
    others = words.other_findings(target)
    if deciding or others:
        yield heading
    yield from (finding(found, target.language) for found in deciding)
    if others:
        accepted = "are accepted by the baseline or " if target.baseline is not None else ""
        yield f"These {accepted}do not decide the verdict:"
        yield table(
            ["Level", "Operation", "Finding", "At worst", "Cases", "Smallest case", "Fix"],
            ([f.level, f.operation, f.title, words.harm(f), f"{f.count:,}", f.smallest, f.fix] for f in others),
            "<<<<>",
        )


def _disagreements(comparison: Comparison) -> Iterator[str]:
    if comparison.disputes:
        yield "## Where one is wrong and another right"
        yield table(
            ["Cause", "Cases", "Wrong", "Right", "Smallest case"],
            (
                [f"{d.operation}: {d.title}", f"{d.count:,}", words.wrong(d), words.right(d), d.example]
                for d in comparison.disputes
            ),
            "<>",
        )
    yield from agreeable_differences(comparison)


def agreeable_differences(comparison: Comparison) -> Iterator[str]:
    """The section on answers that differ and are both right, block by block."""
    if comparison.variations or comparison.splits:
        yield "## Where they differ and both are right"
    if comparison.variations:
        yield table(
            ["Difference", "Cases", "Why", "Example"],
            (
                [v.reason, f"{v.count:,}", v.why, f"{' and '.join(v.pair)} on {v.example}"]
                for v in comparison.variations
            ),
            "<>",
        )
    if comparison.splits:
        yield table(
            ["Convention", "Who uses which"],
            ([f"{split.operation} {split.convention}", words.camps(split)] for split in comparison.splits),
        )


def _cell(cell: Cell) -> str:
    return {"fail": f"❌ {cell.failed:,}", "pass": "✓", "skip": "skipped"}.get(cell.state, "–")


def _requirements(comparison: Comparison) -> Iterator[str]:
    yield "## Requirements"
    yield (
        "❌ with the number of failing cases; ✓ some cases pass and none fails; – never checked. "
        "A target that does not serve an operation has no column."
    )
    if len(comparison.standings) == 1:
        yield _measures(comparison.standings)
    for block in comparison.blocks:
        ranked = [comparison.standings[i] for i in block.columns]
        profiles = [standing.profiles[block.operation] for standing in ranked]
        rows = [[row.name, row.requirement.level, *(_cell(row.cells[i]) for i in block.columns)] for row in block.rows]
        rows += [
            ["correct digits", "", *map(words.digits, profiles)],
            ["working range", "", *map(words.working_range, profiles)],
            ["time in calls", "", *(words.seconds(profile.seconds) for profile in profiles)],
        ]
        failed = sum(row.failed for row in block.rows)
        name = re.sub(r"[^\w-]", "?", block.operation[:_OPERATION_WIDTH])
        summary = f"{name}: {plural(len(block.rows), 'requirement')}, {failed or 'none'} failed"
        yield _folded(summary, table(["Requirement", "Level", *(standing.label for standing in ranked)], rows))
