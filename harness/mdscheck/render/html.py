"""Reports as single HTML files that use no network. The plots are drawn by templates/plots.js."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import msgspec
from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from mdscheck.render import pagedata, words
from mdscheck.render.questions import MIRRORED, arising
from mdscheck.report import Report
from mdscheck.results.comparison import compare
from mdscheck.support.output import plural, printable

if TYPE_CHECKING:
    from mdscheck.analysis.inspection import Inspection
    from mdscheck.analysis.verification import Verification


def html(report: Report) -> str:
    """The report as a whole page: the verdict and the findings, the comparison, and every case."""
    comparison = compare(report)
    return _page(
        "report",
        words.headline(report),
        pagedata.of_report(report, comparison),
        report=report,
        comparison=comparison,
        questions=arising(comparison),
        swept=any(p.scales for standing in comparison.standings for p in standing.profiles.values()),
    )


def inspection_html(inspection: "Inspection") -> str:
    """The inspection as a whole page: the words of the terminal report, the map, the spectrum and a Shepard plot."""
    from mdscheck.render import inspection as plain

    return _page(
        "inspection",
        inspection.name,
        pagedata.of_inspection(inspection),
        inspection=inspection,
        headline=plain.headline(inspection),
        sections={title: list(filter(None, said)) for title, said in plain.sections(inspection).items()},
        questions=[MIRRORED],
    )


def verification_html(verification: "Verification") -> str:
    """The verification as a whole page: the verdict on each map in plain words, its plots, and its checks."""
    from mdscheck.render import verification as plain

    maps = [one for one in (verification, verification.second) if one]
    return _page(
        "verification",
        plain.headline(verification),
        [pagedata.of_picture(one.picture) for one in maps],
        maps=maps,
        plain=plain,
        questions=[MIRRORED],
    )


def _page(name: str, title: str, data: object, **values: object) -> str:
    script = f"{_source('plots.js')}\n{_source(f'{name}.js')}"
    return (
        _environment()
        .get_template(f"{name}.html")
        .render(
            title=title,
            # In JSON a "<" can stand only inside a string, where its escape means the same.
            data=Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c")),
            style=Markup(_source("style.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            words=words,
            plural=plural,
            **values,
        )
    )


def _source(name: str) -> str:
    return (files("mdscheck.render") / "templates" / name).read_text(encoding="utf-8")


def _as_text(value: object) -> object:
    return printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    return Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
