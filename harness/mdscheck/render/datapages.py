"""The pages of ``inspect`` and ``verify``. templates/data.js draws their plots, with D3."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mdscheck.render.page import page
from mdscheck.render.samples import short_names, whole_names

if TYPE_CHECKING:
    from mdscheck.analysis.examined import Inspection, Overview
    from mdscheck.analysis.verdicts import Verification

_FIRST, _LAST = 20, 10
"""How many eigenvalues are drawn from each end of a long spectrum."""

_AXES = 6
"""How many of a map's axes a page offers."""

_FILES: dict[str, Any] = {"scripts": ["d3.min.js", "datamap.js", "data.js"], "styles": ["data.css"]}


def inspection_html(inspection: "Inspection | Overview") -> str:
    """The inspection as a whole page: the map, the words of the terminal report, the spectrum and a Shepard plot."""
    from mdscheck.render import inspection as plain

    shares = inspection.shares[0].axes if inspection.shares else [0.0] * inspection.k
    view = _samples(inspection.labels or [str(i + 1) for i in range(inspection.n)], inspection.misfit) | {
        "headings": [f"Axis {j + 1} ({share:.1%})" for j, share in enumerate(shares[:_AXES])],
        "points": _rows(inspection.coordinates),
        "expected": None,
        "misplaced": [],
        "spectrum": _spectrum(
            inspection.eigenvalues, inspection.n, inspection.unit, getattr(inspection, "most_negative", None)
        ),
        "shepard": _rows(inspection.distortion.shepard),
    }
    sections = {title: list(filter(None, said)) for title, said in plain.sections(inspection).items()}
    values: dict[str, Any] = {"inspection": inspection, "headline": plain.headline(inspection), "sections": sections}
    return page("inspection", inspection.name, [view], **_FILES, **values)


def verification_html(verification: "Verification") -> str:
    """The verification as a whole page: what each map is, the map itself, and the evidence."""
    from mdscheck.render import verification as plain

    maps = [one for one in (verification, verification.second) if one]
    views = [
        _samples(one.labels, one.misfit)
        | {
            "headings": _headings(one),
            "points": _rows(one.plot.coordinates),
            "expected": one.plot.expected and _rows(one.plot.expected),
            "misplaced": [sample.object for sample in one.misplaced],
            "spectrum": _spectrum(one.plot.eigenvalues, one.n, one.plot.unit),
            "shepard": _rows(one.plot.shepard),
        }
        for one in maps
    ]
    return page("verification", plain.headline(verification), views, **_FILES, maps=maps, plain=plain)


def _headings(result: "Verification") -> list[str]:
    """pandas heads its columns 0, 1, 2, which would make poor titles."""
    named = zip(short_names(result.plot.headings), result.axes, strict=False)
    return [f"Axis {axis}" if heading.isdecimal() else heading for heading, axis in named]


def _samples(labels: Sequence[str], misfit: Sequence[float]) -> dict[str, Any]:
    return {"names": whole_names(labels), "short": short_names(labels), "misfit": _short(misfit)}


def _spectrum(values: Sequence[float], n: int, unit: float, lowest: Sequence[float] | None = None) -> dict[str, Any]:
    """The bars to draw, with what the caption must say of those that are left out or were never computed.

    ``lowest`` are the most negative eigenvalues, if ``values`` are only the leading ones and these were sought too.
    """
    whole = len(values) == n
    shown = [(i + 1, v) for i, v in enumerate(values) if i < _FIRST or (whole and i >= n - _LAST)]
    shown += reversed([(n - i, value) for i, value in enumerate(lowest or ())])
    return {"bars": shown, "n": n, "known": len(values), "unit": unit, "ends": lowest is not None}


def _rows(rows: Iterable[Sequence[float]]) -> list[list[float]]:
    return [_short(row[:_AXES]) for row in rows]


def _short(values: Iterable[float]) -> list[float]:
    """Seven digits are finer than a pixel at the deepest zoom, and keep the page small."""
    return [float(f"{value:.7g}") for value in values]
