"""Paragraphs and tables for a terminal."""

import textwrap
from collections.abc import Sequence

from mdscheck.support.output import one_line

WIDTH = 100
"""The columns that every terminal report fits in."""

_PARAGRAPH = 1000
"""A paragraph may quote a target, so it is cut at about ten lines."""


def wrapped(paragraph: str, lead: str = "") -> list[str]:
    """Any text as printable lines, which hang from the end of ``lead``."""
    return textwrap.wrap(
        one_line(paragraph, _PARAGRAPH),
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )


def table(rows: Sequence[Sequence[str]], aligns: str, gap: int = 2) -> list[str]:
    """Printable cells in columns. ``aligns`` has < or > for each."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        (" " * gap).join(f"{cell:{a}{w}}" for cell, a, w in zip(row, aligns, widths, strict=True)).rstrip()
        for row in rows
    ]


def shortened(label: str, width: int) -> str:
    """A label cut to a width. The end is kept, since that is where versions and places differ."""
    half = width // 2
    return label if len(label) <= width else f"{label[: width - half - 1]}…{label[-half:]}"
