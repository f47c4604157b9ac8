"""A report as a small SVG badge. It holds no text from a target."""

from mdscheck.render import words
from mdscheck.report import Report

_LABEL = "mdscheck"
_COLOURS = {"fail": "#b3261e", "incomplete": "#666", "known": "#8a5a00", "pass": "#1a7433"}
"""From the worst tone to the best: a badge takes the first that any target has."""

_PADDING = 6
"""The pixels on each side of a text, which keep it clear of the edges."""

_NARROW, _WIDE, _USUAL = 3.9, 10, 6.6
"""Rough widths in pixels of Verdana's letters at 11 pixels, since the font cannot be measured here."""


def badge(report: Report) -> str:
    """The SVG text of a badge with the report's verdict, in the colour of its worst target."""
    tones = {words.tone(target) for target in report.targets}
    tone = next(tone for tone in _COLOURS if tone in tones)
    message = _message(report, tone)
    left, right = _width(_LABEL), _width(message)
    texts = "".join(
        f'<text x="{start + _PADDING}" y="14" textLength="{width - 2 * _PADDING}">{text}</text>'
        for text, start, width in ((_LABEL, 0, left), (message, left, right))
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{_LABEL}: {message}"><title>{_LABEL}: {message}</title>'
        f'<rect width="{left + right}" height="20" rx="3" fill="{_COLOURS[tone]}"/>'
        f'<path d="M3 0H{left}V20H3A3 3 0 0 1 0 17V3A3 3 0 0 1 3 0" fill="#3d444d"/>'
        f'<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">{texts}</g></svg>\n'
    )


def _message(report: Report, tone: str) -> str:
    if len(report.targets) > 1:
        return f"{words.conforming(report)} conform{' on one table' if report.table else ''}"
    target = report.targets[0]
    if tone == "fail" and target.baseline is not None:
        if any(target.unaccepted()):
            return "new failures"
        return "lost coverage" if target.lost else "stale baseline"
    if tone == "incomplete" or (tone == "known" and target.verdict == "incomplete"):
        return "incomplete"
    return f"known failures {words.scope(target)}" if tone == "known" else words.verdict(target)


def _width(text: str) -> int:
    """Close enough to Verdana at 11 pixels that ``textLength`` hardly has to stretch it."""
    return 2 * _PADDING + round(sum(map(_letter_width, text)))


def _letter_width(letter: str) -> float:
    if letter in " fijlrt()":
        return _NARROW
    return _WIDE if letter in "mw" else _USUAL
