"""The plot of correct digits against scale."""

import io
import itertools
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mdscheck.experiment.outcome import Curve
from mdscheck.support.output import one_line

# Line and marker tell the targets apart without colour. The colours are Okabe and Ito's.
# The first markers are the largest, so that all show where curves coincide.
_LOOKS: list[dict[str, Any]] = [
    {"color": "#D55E00", "linestyle": "-", "marker": "o", "markersize": 9},
    {"color": "#56B4E9", "linestyle": "--", "marker": "s", "markersize": 5.5},
    {"color": "#000000", "linestyle": ":", "marker": "^", "markersize": 3},
    {"color": "#009E73", "linestyle": "-.", "marker": "D", "markersize": 4},
]

_DETAIL = (-32, 0)
"""The exponents that are drawn at full width, because IX loses its digits between them."""

_SQUEEZE = 8
"""The other exponents are drawn this many times closer, so that 2^±96 fits beside the detail."""

_LEGEND_COLUMNS = 4
"""A legend of up to this many keys takes one row. A longer one gets a column less, to leave room for names."""

_NAME_WIDTH, _TITLE_WIDTH = 36, 60
"""Names in the legend and titles of panels are cut to these lengths, to stay within the figure."""

_SETTINGS = {"svg.hashsalt": "mdscheck", "text.parse_math": False, "font.size": 10}


def svg(curves: Sequence[Curve]) -> bytes:
    """The curves as SVG, a panel for each shape, on an opaque white ground so that it reads on a dark page too."""
    shapes = list(dict.fromkeys(curve.shape for curve in curves))
    looks = dict(zip(dict.fromkeys(curve.target for curve in curves), itertools.cycle(_LOOKS)))
    with matplotlib.style.context(["default", _SETTINGS]):
        figure = Figure((8.5, 1 + 2.5 * len(shapes)), facecolor="white", layout="constrained")
        panels = figure.subplots(max(len(shapes), 1), sharex=True, squeeze=False)[:, 0]
        for panel, shape in zip(panels, shapes, strict=False):
            _frame(panel, shape)
            for curve in curves:
                if curve.shape == shape:
                    _draw(panel, curve, looks[curve.target])
        panels[-1].set_xlabel("log₂ of the scale (compressed in the shaded parts)")
        keys = [Line2D([], [], **look) for look in looks.values()]
        keys.append(Line2D([], [], color="black", linestyle="", marker="o", markerfacecolor="white"))
        names = [*(one_line(name, _NAME_WIDTH) for name in looks), "hollow: fails a MUST"]
        columns = _LEGEND_COLUMNS if len(keys) <= _LEGEND_COLUMNS else _LEGEND_COLUMNS - 1
        figure.legend(keys, names, loc="outside upper center", ncols=columns, frameon=False)
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()


def _position(exponent: float) -> float:
    inside = min(max(exponent, _DETAIL[0]), _DETAIL[1])
    return inside + (exponent - inside) / _SQUEEZE


def _frame(panel: Axes, shape: str) -> None:
    ticks = [-96, -64, *range(_DETAIL[0], _DETAIL[1] + 1, 4), 48, 96]
    panel.set_xticks([_position(tick) for tick in ticks], [str(tick).replace("-", "−") for tick in ticks])
    left, right = _position(ticks[0]) - 1, _position(ticks[-1]) + 1
    for span in ((left, _DETAIL[0]), (_DETAIL[1], right)):
        panel.axvspan(*span, color="#f0f0f0", linewidth=0)
    panel.set(xlim=(left, right), ylim=(-1, 18), yticks=range(0, 17, 4), ylabel="correct digits")
    panel.set_title(one_line(shape, _TITLE_WIDTH), loc="left")
    panel.grid(color="#dddddd", linewidth=0.6)
    panel.spines[["top", "right"]].set_visible(False)


def _draw(panel: Axes, curve: Curve, look: dict[str, Any]) -> None:
    x, y = [_position(point.exponent) for point in curve.points], [point.digits for point in curve.points]
    panel.plot(x, y, linewidth=1.2, **look)
    wrong = [not point.right for point in curve.points]
    hollow: dict[str, Any] = {"linestyle": "", "markerfacecolor": "white"}
    panel.plot(x, y, markevery=wrong, **look | hollow)
