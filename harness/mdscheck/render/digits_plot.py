"""The plot of correct digits against scale, as SVG that needs no script and no style sheet."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from mdscheck.experiment.outcome import Curve
from mdscheck.support.output import one_line


class _Look(NamedTuple):
    colour: str
    dashes: str
    radius: float


# Line and size tell the targets apart without colour. The colours are Okabe and Ito's.
# The first marks are the largest, so that all show where curves coincide.
_LOOKS = [
    _Look("#D55E00", "none", 5.5),
    _Look("#56B4E9", "6 3", 3.6),
    _Look("#000000", "2 3", 1.8),
    _Look("#009E73", "8 3 2 3", 2.6),
]

_DETAIL = (-32, 0)
"""The exponents that are drawn at full width, because IX loses its digits between them."""
_SQUEEZE = 8
"""The other exponents are drawn this many times closer, so that 2^±96 fits beside the detail."""
_TICKS = (-96, -64, *range(_DETAIL[0], _DETAIL[1] + 1, 4), 48, 96)
_DIGITS = (-1, 18)
"""The range of the vertical axis, with room for a mark at 0 and at 17."""

# The layout, in pixels. A panel has its title above it and its ticks below.
_WIDTH, _LEFT, _RIGHT = 820, 56, 806
_LINE, _PANEL, _BETWEEN = 20, 180, 56
_LEGEND_COLUMNS = 3
_NAME_WIDTH, _TITLE_WIDTH = 32, 60
"""Names in the legend and titles of panels are cut to these lengths, to stay within the figure."""


def svg(curves: Sequence[Curve]) -> bytes:
    """The curves as SVG, a panel for each shape, on an opaque white ground so that it reads on a dark page too."""
    shapes = list(dict.fromkeys(curve.shape for curve in curves))
    looks = dict(zip(dict.fromkeys(curve.target for curve in curves), itertools.cycle(_LOOKS)))
    top = (len(looks) // _LEGEND_COLUMNS + 3) * _LINE
    height = top + len(shapes) * (_PANEL + _BETWEEN)
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {_WIDTH} {height}")
    root.set("font-family", "sans-serif")
    root.set("font-size", "13")
    _add(root, "rect", width=_WIDTH, height=height, fill="white")
    _legend(root, looks)
    for place, shape in enumerate(shapes):
        panel = _add(root, "g", transform=f"translate(0 {top + place * (_PANEL + _BETWEEN)})")
        _frame(panel, shape)
        for curve in curves:
            if curve.shape == shape:
                _draw(panel, curve, looks[curve.target])
    _text(root, "log₂ of the scale (compressed in the shaded parts)", (_LEFT + _RIGHT) / 2, height - 14, "middle")
    return bytes(tostring(root, encoding="utf-8"))


def _add(parent: Element, tag: str, **attributes: float | str) -> Element:
    values = {name.replace("_", "-"): v if isinstance(v, str) else f"{v:.4g}" for name, v in attributes.items()}
    return SubElement(parent, tag, values)


def _text(parent: Element, text: str, x: float, y: float, anchor: str = "start") -> None:
    _add(parent, "text", x=x, y=y, text_anchor=anchor).text = text


def _squeezed(exponent: float) -> float:
    inside = min(max(exponent, _DETAIL[0]), _DETAIL[1])
    return inside + (exponent - inside) / _SQUEEZE


def _x(exponent: float) -> float:
    first, last = _squeezed(_TICKS[0]) - 1, _squeezed(_TICKS[-1]) + 1
    return _LEFT + (_RIGHT - _LEFT) * (_squeezed(exponent) - first) / (last - first)


def _y(digits: float) -> float:
    return _PANEL * (_DIGITS[1] - digits) / (_DIGITS[1] - _DIGITS[0])


def _line(parent: Element, points: Sequence[tuple[float, float]], look: _Look) -> None:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    _add(parent, "polyline", points=path, fill="none", stroke=look.colour, stroke_dasharray=look.dashes)


def _mark(parent: Element, x: float, y: float, look: _Look, *, filled: bool = True) -> None:
    _add(parent, "circle", cx=x, cy=y, r=look.radius, stroke=look.colour, fill=look.colour if filled else "white")


def _legend(root: Element, looks: dict[str, _Look]) -> None:
    keys = [*looks.items(), ("hollow: fails a MUST", _Look("#000000", "0 99", 4))]
    for place, (name, look) in enumerate(keys):
        row, column = divmod(place, _LEGEND_COLUMNS)
        x, y = _LEFT + column * (_RIGHT - _LEFT) / _LEGEND_COLUMNS, (row + 1) * _LINE
        _line(root, [(x, y), (x + 30, y)], look)
        _mark(root, x + 15, y, look, filled=place < len(looks))
        _text(root, one_line(name, _NAME_WIDTH), x + 36, y + 4)


def _frame(panel: Element, shape: str) -> None:
    grid = _Look("#dddddd", "none", 0)
    for start, end in ((_LEFT, _x(_DETAIL[0])), (_x(_DETAIL[1]), _RIGHT)):
        _add(panel, "rect", x=start, width=end - start, height=_PANEL, fill="#f0f0f0")
    for tick in _TICKS:
        _line(panel, [(_x(tick), 0), (_x(tick), _PANEL)], grid)
        _text(panel, str(tick).replace("-", "−"), _x(tick), _PANEL + 16, "middle")
    for digits in range(0, _DIGITS[1], 4):
        _line(panel, [(_LEFT, _y(digits)), (_RIGHT, _y(digits))], grid)
        _text(panel, str(digits), _LEFT - 6, _y(digits) + 4, "end")
    _text(panel, one_line(shape, _TITLE_WIDTH), _LEFT, -8)
    _text(_add(panel, "g", transform="rotate(-90)"), "correct digits", -_PANEL / 2, _LINE, "middle")


def _draw(panel: Element, curve: Curve, look: _Look) -> None:
    points = [(_x(point.exponent), _y(point.digits)) for point in curve.points]
    _line(panel, points, look)
    for (x, y), point in zip(points, curve.points, strict=True):
        _mark(panel, x, y, look, filled=point.right)
