"""The terminal layout of ``inspect`` and ``verify``: the answer first, then paragraphs beside their headings."""

import textwrap
from collections.abc import Mapping, Sequence

from mdscheck.support.output import printable

WIDTH = 100
"""The columns that every terminal report fits in."""

_MARGIN = 13
"""The columns for the headings, which hold the longest and a gap."""


def under_headings(headline: str, sections: Mapping[str, Sequence[str]]) -> str:
    """The headline and each section as text. A paragraph that starts with a space is an item of a list."""
    blocks = [textwrap.fill(printable(headline), WIDTH, break_on_hyphens=False)]
    for title, paragraphs in sections.items():
        if lines := [line for paragraph in paragraphs for line in _wrap(paragraph)]:
            margins = [title, *[""] * (len(lines) - 1)]
            blocks.append("\n".join(f"{left:{_MARGIN}}{line}" for left, line in zip(margins, lines, strict=True)))
    return "\n\n".join(blocks)


def _wrap(paragraph: str) -> list[str]:
    hanging = "    " if paragraph.startswith(" ") else ""
    return textwrap.wrap(printable(paragraph), WIDTH - _MARGIN, subsequent_indent=hanging, break_on_hyphens=False)
