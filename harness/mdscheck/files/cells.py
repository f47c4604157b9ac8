"""What a text cell holds: a number, a missing value or a word."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import quote
from mdscheck.files.rounding import Floats

_NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d{1,4})?\s*")
_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")
_GROUPED = re.compile(r"\s*[-+]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?\s*")
_MISSING = dict.fromkeys(("", "-", "–", "—", "NA", "N/A", "n/a", "NaN", "nan"), "nan")

_SPECIMENS = 16
"""The cells of a row that are kept as text: enough to show how numbers are typed, at little cost in memory."""


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a mark for a missing one."""
    return not is_number(cell) and cell.strip() not in _MISSING


def is_grouped(cell: str) -> bool:
    """Whether the cell is a number with thousands separators, which is refused by that name."""
    return _GROUPED.fullmatch(cell) is not None


def could_be_labels(cells: Sequence[str]) -> bool:
    """Whether cells are distinct, and none of them is a number with a fraction or a sign."""
    measured = (is_number(cell) and any(mark in cell for mark in ".,-") for cell in cells)
    return len(set(cells)) == len(cells) and not any(measured)


def parse(cells: list[str]) -> tuple[Floats, dict[int, str]]:
    """The cells as correctly rounded doubles, NaN where there is no number; and the words by position."""
    joined = "".join(cells)
    texts = [cell.replace(",", ".") for cell in cells] if "," in joined else cells
    # Python alone reads 1_000 as a number.
    if "_" not in joined:
        for attempt in (texts, map(_MISSING.get, texts, texts)):
            try:
                return np.fromiter(map(float, attempt), float, len(cells)), {}
            except ValueError:
                continue
    values = [float(text) if is_number(cell) else np.nan for cell, text in zip(cells, texts, strict=True)]
    return np.array(values), {index: cell for index, cell in enumerate(cells) if is_word(cell)}


def not_a_number(cell: str, place: str) -> MdscheckError:
    """The error to raise for the word ``cell`` where a number belongs. ``place`` is such as "line 3, column 2"."""
    hint = " Save numbers without thousands separators." if is_grouped(cell) else ""
    return MdscheckError(f"{place}: {quote(cell)} is not a number.{hint}")


def specimens(cells: Sequence[str]) -> list[str]:
    """A few cells that show how the numbers are typed: the first ones, and one for each decimal mark."""
    found = list(cells[:_SPECIMENS])
    if len(cells) > _SPECIMENS:
        joined = "".join(cells)
        if "." in joined:
            found.append(next(cell for cell in cells if "." in cell))
        if "," in joined:
            commas = [cell for cell in cells if "," in cell]
            found.append(next((cell for cell in commas if not _THOUSANDS.fullmatch(cell)), commas[0]))
    return found


def typed_numbers(cells: Iterable[tuple[int, str]]) -> list[str]:
    """The numbers, as typed, among pairs of a line number and a cell. Refuses them if a comma in them is ambiguous."""
    numbers = [(line, cell.strip()) for line, cell in cells if is_number(cell)]
    if commas := [(line, cell) for line, cell in numbers if "," in cell]:
        first = f"line {commas[0][0]}: {quote(commas[0][1])}"
        if point := next(((line, cell) for line, cell in numbers if "." in cell), None):
            raise MdscheckError(
                f"{first} has a comma, but {quote(point[1])} on line {point[0]} has a point. "
                "Save with one decimal mark and without thousands separators."
            )
        if all(_THOUSANDS.fullmatch(cell) for _, cell in commas):
            raise MdscheckError(
                f"{first} may have a decimal comma or a thousands separator. "
                "Save with decimal points and without thousands separators."
            )
    return [cell for _, cell in numbers]
