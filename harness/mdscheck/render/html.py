"""Reports as single HTML files that use no network. The plots are drawn by templates/plots.js."""

from mdscheck.render import measures, pagedata, tablewords, words
from mdscheck.render.page import page
from mdscheck.render.questions import arising
from mdscheck.report import OwnTable, Report
from mdscheck.results.comparison import compare


def html(report: Report) -> str:
    """The report as a whole page: the verdict and the findings, the comparison, and every case."""
    if report.table:
        return _on_table(report.table, report)
    comparison = compare(report)
    return page(
        "report",
        words.headline(report),
        pagedata.of_report(report, comparison),
        scripts=["plots.js", "growth.js", "report.js"],
        styles=["measured.css"],
        measures=measures,
        words=words,
        report=report,
        comparison=comparison,
        questions=arising(comparison),
        swept=any(p.scales for standing in comparison.standings for p in standing.profiles.values()),
    )


def _on_table(table: OwnTable, report: Report) -> str:
    lines = tablewords.lines(report)
    return page(
        "table",
        tablewords.headline(table, lines),
        None,
        scripts=[],
        styles=["measured.css"],
        words=words,
        tablewords=tablewords,
        report=report,
        table=table,
        lines=lines,
        texts={requirement.id: requirement.text for requirement in report.requirements},
    )
