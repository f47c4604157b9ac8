"""The pages of ``inspect`` and ``verify``."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from mdscheck.render.page import page
from mdscheck.render.questions import MIRRORED
from mdscheck.report import Picture
from mdscheck.support.output import one_line, printable

if TYPE_CHECKING:
    from mdscheck.analysis.inspection import Inspection
    from mdscheck.analysis.verification import Verification

_LABEL_WIDTH = 60
"""Labels come from the user's file, and are cut to a length that a plot can show."""

_FIRST, _LAST = 20, 10
"""How many eigenvalues are drawn from each end of a long spectrum."""


def inspection_html(inspection: "Inspection") -> str:
    """The inspection as a whole page: the words of the terminal report, the map, the spectrum and a Shepard plot."""
    from mdscheck.render import inspection as plain

    return page(
        "inspection",
        inspection.name,
        of_inspection(inspection),
        scripts=["plots.js", "inspection.js"],
        inspection=inspection,
        headline=plain.headline(inspection),
        sections={title: list(filter(None, said)) for title, said in plain.sections(inspection).items()},
        questions=[MIRRORED],
    )


def verification_html(verification: "Verification") -> str:
    """The verification as a whole page: the verdict on each map in plain words, its plots, and its checks."""
    from mdscheck.render import verification as plain

    maps = [one for one in (verification, verification.second) if one]
    return page(
        "verification",
        plain.headline(verification),
        [of_picture(one.picture) for one in maps],
        scripts=["plots.js", "verification.js"],
        maps=maps,
        plain=plain,
        questions=[MIRRORED],
    )


def of_inspection(inspection: "Inspection") -> dict[str, Any]:
    """The data for an inspection's plots: the first two axes, the labels, the spectrum's ends and Shepard pairs."""
    values, n = inspection.eigenvalues, inspection.n
    largest = max(map(abs, values)) or 1
    return {
        "points": [_short((*row, 0.0)[:2]) for row in inspection.coordinates],
        "names": [one_line(label, _LABEL_WIDTH) for label in inspection.labels or map(str, range(1, n + 1))],
        "spectrum": [(i + 1, v / largest) for i, v in enumerate(values) if i < _FIRST or i >= n - _LAST],
        "shepard": [_short(pair) for pair in inspection.distortion.shepard],
        "axes": inspection.k,
    }


def _short(values: Iterable[float]) -> list[float]:
    """Five digits are finer than a pixel of any plot, and keep the page small."""
    return [float(f"{value:.5g}") for value in values]


def of_picture(picture: Picture) -> Picture:
    """The picture with a caption that is safe to show."""
    return replace(picture, caption=printable(picture.caption))
