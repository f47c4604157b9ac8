"""Reports as single HTML files that use no network. The plots are drawn by templates/plots.js."""

from mdscheck.render import pagedata, words
from mdscheck.render.page import page
from mdscheck.render.questions import arising
from mdscheck.report import Report
from mdscheck.results.comparison import compare


def html(report: Report) -> str:
    """The report as a whole page: the verdict and the findings, the comparison, and every case."""
    comparison = compare(report)
    return page(
        "report",
        words.headline(report),
        pagedata.of_report(report, comparison),
        scripts=["plots.js", "report.js"],
        words=words,
        report=report,
        comparison=comparison,
        questions=arising(comparison),
        swept=any(p.scales for standing in comparison.standings for p in standing.profiles.values()),
    )
