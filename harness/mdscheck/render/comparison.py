"""The terminal report of ``mdscheck compare``."""

from collections.abc import Iterator, Sequence

from mdscheck.render import layout, measured_text, words
from mdscheck.render.layout import WIDTH, shortened, wrapped
from mdscheck.report import VERDICT_WORDS, Report
from mdscheck.results.comparison import Block, Cell, Comparison, Profile, compare
from mdscheck.support.output import one_line, plural

_TITLE_WIDTH = 28
"""The first column of an operation's table, fixed so that the tables line up."""

_LEVEL_WIDTH = 7
"""The part of that column that holds the level: SHOULD and a space."""

_NUMBER_WIDTH = 5
"""The least width of a numbered column, so that short cells line up from table to table."""

_OPERATION_WIDTH = 12
"""The margin for an operation's name in a summary, which fits every built-in name."""

_VERSION_WIDTH = 20
"""A target chooses its own version text, so that is cut to leave room for the other columns."""

_LABEL_WIDTH = 24
"""The most that a label takes beside its conventions, which leaves them most of the line."""

_LEAST_LABEL_WIDTH = 8
"""However little room is left, a shortened label keeps a few letters from each end."""

_DISPUTES = 6
"""Each takes four lines or more, so the rest are left to the HTML and Markdown reports."""

_FEW = 4
"""With more targets than this, only the operation that most of them serve gets a table."""
_LEGEND = (
    "✗12: twelve cases fail. ok: some pass and none fails. skip: every check was skipped. "
    "–: never checked. A target that does not serve an operation has no column."
)


def text(report: Report) -> str:
    """A report of several targets as text: the verdicts, the requirements that some fail, and who is right."""
    if report.table:
        return measured_text.on_table(report.table, report)
    comparison = compare(report)
    shown = [block for block in comparison.blocks if len(block.columns) > 1] or comparison.blocks
    if len(comparison.standings) > _FEW:
        shown = shown[:1]
    blocks = [
        [one_line(words.headline(report), WIDTH)],
        _verdicts(comparison),
        measured_text.against_size(comparison.growth),
        *(lines for block in shown for lines in _matrices(comparison, block)),
        _in_brief(comparison, [block for block in comparison.blocks if block not in shown]),
        wrapped(_LEGEND),
        _conventions(comparison),
        _disputes(comparison),
        _variations(comparison),
    ]
    return "\n\n".join(joined for block in blocks if (joined := "\n".join(block))) + "\n"


def _verdicts(comparison: Comparison) -> Iterator[str]:
    rows = [["", "target", "verdict", "MUST", "SHOULD", "digits", "working range", "time"]]
    notes = []
    for place, standing in enumerate(comparison.standings, 1):
        target, version = standing.target, one_line(standing.target.version, _VERSION_WIDTH)
        rows.append(
            [
                str(place),
                standing.label if version in standing.label else f"{standing.label} {version}",
                VERDICT_WORDS[target.verdict],
                f"{standing.tally.must:,}",
                f"{standing.tally.should:,}",
                words.digits(standing.main),
                words.working_range(standing.main),
                words.seconds(target.seconds),
            ]
        )
        facts = filter(
            None,
            [f"judged {words.scope(target)}", words.everyday(standing.tally), words.gate(target), words.shards(target)],
        )
        notes.append(f"{standing.label}: {'; '.join(facts)}.")
    room = WIDTH - max(map(len, layout.table([[row[0], "", *row[2:]] for row in rows], "><<>>><>")))
    yield from layout.table(
        [[row[0], shortened(row[1], max(room, _LEAST_LABEL_WIDTH)), *row[2:]] for row in rows], "><<>>><>"
    )
    yield ""
    yield from wrapped(f"MUST and SHOULD: failing cases. {words.MEASURES}")
    for note in words.range_notes(comparison.standings) + notes:
        yield from wrapped(note)


def _cell(cell: Cell) -> str:
    return {"fail": f"✗{cell.failed}", "pass": "ok", "skip": "skip"}.get(cell.state, "–")


def _measures(profile: Profile) -> list[str]:
    span = profile.scales and profile.scales.powers
    ends = list(map(str, span)) if span else ["none" if profile.scales else "–"] * 2
    return [words.digits(profile), *ends]


def _matrices(comparison: Comparison, block: Block) -> Iterator[list[str]]:
    """One operation's table, in several parts if its columns do not fit. Numbers stand for long names."""
    standings = [comparison.standings[i] for i in block.columns]
    failed = [row for row in block.rows if row.failed]
    clean = [row for row in block.rows if not row.failed]
    titles = [one_line(block.operation, _TITLE_WIDTH)]
    name_width = _TITLE_WIDTH - _LEVEL_WIDTH
    titles += [f"{row.requirement.level:{_LEVEL_WIDTH}}{one_line(row.name, name_width)}" for row in failed]
    columns = [[_cell(row.cells[i]) for row in failed] for i in block.columns]
    if clean:
        titles.append(f"of {plural(len(clean), 'other' if failed else 'requirement')}")
        for i, column in zip(block.columns, columns, strict=True):
            passed = sum(row.cells[i].state == "pass" for row in clean)
            column.append(f"{passed} ok")
    profiles = [standing.profiles[block.operation] for standing in standings]
    if any(profile is not standing.main for profile, standing in zip(profiles, standings, strict=True)):
        measures = zip(*map(_measures, profiles), strict=True)
        for title, values in zip(("digits", "works from 2^", "up to 2^"), measures, strict=True):
            if set(values) != {"–"}:
                titles.append(title)
                columns = [[*column, value] for column, value in zip(columns, values, strict=True)]

    def table(heads: Sequence[str], part: slice, gap: int) -> list[str]:
        headed = [[head, *column] for head, column in zip(heads, columns, strict=True)][part]
        rows = zip([f"{title:{_TITLE_WIDTH}}" for title in titles], *headed, strict=True)
        return layout.table(list(rows), "<" + ">" * len(headed), gap)

    named = table([standing.label for standing in standings], slice(None), 2)
    if max(map(len, named)) <= WIDTH:
        yield named
        return
    numbers = [f"#{i + 1}".rjust(_NUMBER_WIDTH) for i in block.columns]
    step = (WIDTH - _TITLE_WIDTH) // (1 + max(len(cell) for column in [numbers, *columns] for cell in column))
    for start in range(0, len(columns), step):
        yield table(numbers, slice(start, start + step), 1)


def _in_brief(comparison: Comparison, blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        failing, clean = [], []
        for i in block.columns:
            label = comparison.standings[i].label
            if len(block.columns) == 1:
                label = f"only {label}"
            if failed := [f"{row.name} {_cell(row.cells[i])}" for row in block.rows if row.cells[i].failed]:
                failing.append(f"{label}: {', '.join(failed)}")
            else:
                clean.append(label)
        parts = [f"{', '.join(clean)}: no failure", *failing] if clean else failing
        yield from wrapped("; ".join(parts), f"{one_line(block.operation, _TITLE_WIDTH):{_OPERATION_WIDTH}} ")


def _conventions(comparison: Comparison) -> Iterator[str]:
    yield "Declared conventions"
    width = min(_LABEL_WIDTH, max(len(standing.label) for standing in comparison.standings))
    for standing in comparison.standings:
        yield from wrapped(words.conventions(standing), f"  {shortened(standing.label, width):{width}}  ")


def _disputes(comparison: Comparison) -> Iterator[str]:
    if not comparison.disputes:
        if any(len(block.columns) > 1 for block in comparison.blocks):
            yield "No target fails a MUST on a case where another is right."
        elif len(comparison.standings) > 1:
            yield "The targets have no operation in common."
        return
    yield "Where one is wrong and another right"
    for dispute in comparison.disputes[:_DISPUTES]:
        yield from wrapped(f"{dispute.operation}: {dispute.title} ({plural(dispute.count, 'case')})", "  ")
        yield from wrapped(words.wrong(dispute), "    wrong     ")
        yield from wrapped(words.right(dispute), "    right     ")
        yield from wrapped(dispute.example, "    smallest  ")
    if rest := comparison.disputes[_DISPUTES:]:
        cases = plural(max(dispute.count for dispute in rest), "case")
        yield f"  And {plural(len(rest), 'cause')} of at most {cases}; --html and --markdown list them."


def _variations(comparison: Comparison) -> Iterator[str]:
    if comparison.variations or comparison.splits:
        yield "Where they differ and both are right"
    for variation in comparison.variations:
        example = f"{' and '.join(variation.pair)} on {variation.example}"
        yield from wrapped(f"{variation.reason} ({plural(variation.count, 'case')}), as {example}", "  ")
        yield from wrapped(variation.why, "    ")
    if len(comparison.standings) > _FEW and comparison.splits:
        named = ", ".join(f"{split.operation} {split.convention}" for split in comparison.splits)
        yield from wrapped(f"conventions, as declared above: {named}", "  ")
        return
    for split in comparison.splits:
        yield f"  a convention: {one_line(split.operation, _TITLE_WIDTH)} {split.convention}"
        yield from wrapped(words.camps(split), "    ")
