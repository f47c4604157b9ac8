"""Digits, time and memory as text, and the rows of a table of them against n. Each format escapes them."""

from collections.abc import Iterable

from mdscheck.report import Measure, Result
from mdscheck.results.growth import Series

DIGITS = "Digits: the map's correct digits, against the exact answer. About 15 is full accuracy."
TIME = (
    "Time: one call of the library, without starting it or sending the input, "
    "and with one BLAS thread unless the environment sets more."
)
MEMORY = (
    "Peak memory: the most that the target's processes held, with the interpreter, the library and one copy of the "
    "table. Idle is the part that they held before the table came."
)
GROWTH = "Time and correct digits against n"
_MARKS = "A cell gives the time and then the digits. ~ marks a declared approximation, and ✗ a failed MUST."
_ROUND_TRIP = "≤ before a time: the adapter reports none, so this includes sending the input."
_AS_TEXT = "≤ before a peak: the adapter takes no files, so this includes the table as text."


def digits(measure: Measure) -> str:
    """The correct digits, or a dash."""
    return "–" if measure.digits is None else f"{measure.digits:.1f}"


def time(measure: Measure) -> str:
    """The time of the call to two or three digits, or a dash."""
    if measure.seconds is None:
        return "–"
    value, unit = (measure.seconds, "s") if measure.seconds >= 1 else (measure.seconds * 1000, "ms")
    decimals = 0 if value >= 10 else 1 if value >= 1 else 2
    return f"{'≤ ' if measure.round_trip else ''}{value:,.{decimals}f} {unit}"


def size(count: int | None) -> str:
    """A number of bytes, or a dash."""
    if not count:
        return "–"
    return f"{count / 1e9:.2f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def peak(measure: Measure) -> str:
    """The peak memory, or a dash."""
    return f"{'≤ ' if measure.as_text else ''}{size(measure.peak_bytes)}"


def caveats(measures: Iterable[Measure | None]) -> list[str]:
    """The footnotes to those figures that are only upper bounds."""
    given = [measure for measure in measures if measure]
    needed = {_ROUND_TRIP: any(one.round_trip for one in given), _AS_TEXT: any(one.as_text for one in given)}
    return [note for note, applies in needed.items() if applies]


def cell(result: Result | None) -> str:
    """The time and the digits of one case, with a mark if it fails or is an approximation."""
    if result is None or result.measure is None:
        return "–"
    measure, mark = result.measure, ""
    if result.failures("MUST"):
        mark = "✗ "
    elif measure.approximate:
        mark = "~"
    if measure.digits is None and measure.seconds is None:
        return f"{mark}no answer"
    return f"{time(measure)}, {mark}{digits(measure)}"


def growth_rows(series: Series) -> list[list[str]]:
    """A heading of sizes, and then a row for each target."""
    head = [series.name, *(f"n = {n:,}" for n in series.sizes)]
    return [head, *([label, *(cell(own.get(n)) for n in series.sizes)] for label, own in series.results.items())]


def growth_notes(all_series: Iterable[Series]) -> str:
    """What the figures of these series mean."""
    results = (result for series in all_series for own in series.results.values() for result in own.values())
    return " ".join([_MARKS, TIME, DIGITS, *caveats(result.measure for result in results)])
