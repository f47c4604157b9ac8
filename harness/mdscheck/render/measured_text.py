"""Digits, time and memory in the terminal: on the user's own table, and against n."""

from collections.abc import Iterator, Sequence

from mdscheck.render import layout, measures, tablewords
from mdscheck.report import OwnTable, Report
from mdscheck.results.growth import Series
from mdscheck.support.output import one_line, printable

_LABEL_WIDTH = 32
"""What the other columns leave of a line."""
_SIZES_IN_A_LINE = 3
_KIND_WIDTH = 8
"""SHOULD and two spaces."""


def on_table(table: OwnTable, report: Report, *, verbose: bool = False) -> str:
    """A row for each target, and then what is to be said of each. ``verbose`` adds every check, and any log."""
    found = tablewords.lines(report)
    rows = [[head.lower() for head in tablewords.HEAD]]
    rows += [[layout.shortened(line.cells[0], _LABEL_WIDTH), *line.cells[1:]] for line in found]
    blocks = [
        layout.wrapped(tablewords.headline(table, found)) + layout.wrapped(tablewords.about(table, report)),
        layout.table(rows, tablewords.ALIGNS),
        *([line.label, *said] for line in found if (said := list(_remarks(line, verbose=verbose)))),
        [text for note in tablewords.footnotes(found) for text in layout.wrapped(note)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _remarks(line: tablewords.Line, *, verbose: bool) -> Iterator[str]:
    for remark in line.remarks:
        yield from layout.wrapped(remark.text, f"{remark.kind:<{_KIND_WIDTH}}")
    if verbose:
        (result,) = line.target.results
        for check in result.checks:
            digits = "" if check.digits is None else f"{check.digits:.1f} digits"
            said = "; ".join(filter(None, [f"{check.level} {check.requirement}", digits, check.detail]))
            yield from layout.wrapped(said, f"{check.status:<{_KIND_WIDTH}}")
        yield from printable(result.log).splitlines()


def against_size(all_series: Sequence[Series]) -> Iterator[str]:
    """A table for each series; nothing if there is none."""
    if not all_series:
        return
    yield measures.GROWTH
    for series in all_series:
        rows = measures.growth_rows(series)
        for start in range(1, len(rows[0]), _SIZES_IN_A_LINE):
            part = [
                [f"{layout.shortened(one_line(row[0]), _LABEL_WIDTH):{_LABEL_WIDTH}}", *row[start:][:_SIZES_IN_A_LINE]]
                for row in rows
            ]
            yield ""
            yield from layout.table(part, "<" + ">" * (len(part[0]) - 1), gap=3)
    yield ""
    yield from layout.wrapped(measures.growth_notes(all_series))
