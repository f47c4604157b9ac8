"""Naming a user's samples in a report."""

from collections import Counter
from collections.abc import Sequence

from mdscheck.support.output import one_line

NAMED = 6
"""The items of a list that are shown before the rest are only counted, so that it stays near one line."""

_WIDTH = 28
"""Labels are cut to about this, so that a pair of them fits on a line with its distances."""

_WHOLE = 300
"""No more of a label than this is ever shown."""

_NOISE = 1e-9
"""An error below this share of the largest distance is put down to arithmetic."""


def whole_names(labels: Sequence[str]) -> list[str]:
    """Each label as one printable line."""
    return [one_line(label, _WHOLE) for label in labels]


def short_names(labels: Sequence[str]) -> list[str]:
    """Each label cut in the middle, since long ones often differ only at their ends. One that would clash is kept."""
    whole = whole_names(labels)
    half = _WIDTH // 2
    short = [name if len(name) <= _WIDTH else f"{name[: half - 1]}…{name[-half:]}" for name in whole]
    counts = Counter(short)
    return [cut if counts[cut] == 1 else name for cut, name in zip(short, whole, strict=True)]


def listing(items: Sequence[str], separator: str = ", ", total: int | None = None) -> str:
    """The first few items, and how many more there are. ``total`` is the full count if ``items`` is only the start."""
    more = (len(items) if total is None else total) - len(items[:NAMED])
    return separator.join(items[:NAMED]) + (f" and {more:,} more" if more else "")


def worst_fitted(labels: Sequence[str], misfit: Sequence[float], longest: float) -> str:
    """A sentence on the samples with the largest ``misfit``; empty if all are noise beside the ``longest`` distance."""
    if not misfit or max(misfit) <= _NOISE * longest:
        return ""
    names, order = short_names(labels), sorted(range(len(misfit)), key=lambda i: -misfit[i])
    worst = ", ".join(f"{names[i]} ({misfit[i]:.3g})" for i in order[: NAMED - 1])
    median = misfit[order[len(order) // 2]]
    return f"Fitted worst, by the typical error of their distances: {worst}. The median sample has {median:.3g}."
