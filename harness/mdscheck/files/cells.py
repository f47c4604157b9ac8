"""What a text cell holds: a number, a missing value or a word."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.labels import quote
from mdscheck.files.options import Mark
from mdscheck.files.rounding import Floats

_NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d{1,4})?\s*")
_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")
_GROUPED = re.compile(r"\s*[-+]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?\s*")
_ACCOUNTED = re.compile(r"\((\d+[.,]\d+)\)|(\d+[.,]\d+)-")
_MINUS = re.compile(r'(?<![^\s,;"])−(?=[\d.])|(?<=\d[eE])−')
_POINTED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_STUDY = re.compile(r"[1-9]\d{2,5}\.")
_UNDER_MARK: dict[Mark, re.Pattern[str]] = {
    "point": re.compile(r"\s*[-+]?[1-9]\d{0,2}([,'’\s])\d{3}(\1\d{3})*(\.\d+)?\s*"),
    "comma": re.compile(r"\s*[-+]?[1-9]\d{0,2}([.'’\s])\d{3}(\1\d{3})*(,\d+)?\s*"),
}
"""Numbers with thousands separators, by their decimal mark."""
_SEPARATOR: dict[Mark, re.Pattern[str]] = {"point": re.compile(r"[,'’\s]"), "comma": re.compile(r"[.'’\s]")}
_MISSING = dict.fromkeys(("", "-", "–", "—", "NA", "N/A", "n/a", "NaN", "nan"), "nan")

_HUNDREDS = 100
"""Whole numbers from here on, among numbers such as 1.212, suggest that the point separates thousands."""

_SPECIMENS = 16
"""The cells of a row that are kept as text: enough to show how numbers are typed, at little cost in memory."""


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with a decimal point or a decimal comma."""
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a mark for a missing one."""
    return not is_number(cell) and cell.strip() not in _MISSING


def is_heading(cell: str) -> bool:
    """Whether the cell is a word that could stand above numbers, and not a damaged number or a spreadsheet's error."""
    return is_word(cell) and not any(map(str.isdigit, cell)) and not re.fullmatch(r"#.*[!?]|#N/A|-?inf.*", cell, re.I)


def is_grouped(cell: str) -> bool:
    """Whether the cell is a number with thousands separators, which is refused by that name."""
    return _GROUPED.fullmatch(cell) is not None


def evident_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark that a number such as 1.234,5 or 1 234 gives away; None if no cell has separators that do."""
    cells = [cell for cell in cells if is_grouped(cell) or "’" in cell]
    for cell in cells:
        marks = [mark for mark, pattern in _UNDER_MARK.items() if pattern.fullmatch(cell)]
        if len(marks) == 1 and not is_number(cell):
            return marks[0]
    return None


def ungrouped(cell: str, mark: Mark) -> str:
    """The cell without its thousands separators, if it is a number that has them under this decimal mark."""
    return _SEPARATOR[mark].sub("", cell) if _UNDER_MARK[mark].fullmatch(cell) else cell


def plain_minus(text: str) -> str:
    """The text with a hyphen for each typographic minus sign that belongs to a number."""
    return _MINUS.sub("-", text) if "−" in text else text


def with_minus(cell: str) -> str:
    """The cell with a plain minus sign, if it is a negative number as accountants write it: (1.5) or 1.5-."""
    found = _ACCOUNTED.fullmatch(cell)
    return f"-{found[1] or found[2]}" if found else cell


def could_be_labels(cells: Sequence[str]) -> bool:
    """Whether cells are distinct, and either the ids of a study or free of numbers with a fraction or a sign."""
    measured = (is_number(cell) and any(mark in cell for mark in ".,-") for cell in cells)
    return len(set(cells)) == len(cells) and (not any(measured) or are_study_ids(cells))


def are_study_ids(cells: Sequence[str]) -> bool:
    """Whether cells are such as 10317.0001: one study's number, a point and a sample's, as Qiita names samples."""
    study = _STUDY.match(cells[0]) if len(cells) > 1 else None
    return study is not None and all(cell.startswith(study[0]) for cell in cells)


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
    hint = " If it has thousands separators, name the decimal mark with --decimal." if is_grouped(cell) else ""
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


def typed_numbers(cells: Iterable[tuple[int, str]], mark: Mark | None, separator: str) -> list[str]:
    """The numbers, as typed, among pairs of a line number and a cell.

    It refuses them if a comma or a point in them is ambiguous. ``mark`` is the decimal mark, if that is known, and
    ``separator`` is what parts the cells.
    """
    numbers = [(line, cell.strip()) for line, cell in cells if is_number(cell)]
    commas, points = ([(line, cell) for line, cell in numbers if sign in cell] for sign in ",.")
    advice = "Name the decimal mark with --decimal point or --decimal comma."
    if commas and points:
        raise MdscheckError(
            f"line {commas[0][0]}: {quote(commas[0][1])} has a comma, but {quote(points[0][1])} on line "
            f"{points[0][0]} has a point. {'Save with one decimal mark.' if mark else advice}"
        )
    if not mark and commas and all(_THOUSANDS.fullmatch(cell) for _, cell in commas):
        line, cell = commas[0]
        raise MdscheckError(f"line {line}: {quote(cell)} may have a decimal comma or a thousands separator. {advice}")
    if not mark and points and all(_POINTED.fullmatch(cell) for _, cell in points):
        wholes = [abs(float(cell)) for _, cell in numbers if "." not in cell]
        # Semicolons part the cells where the comma is the decimal mark.
        if wholes and (separator == ";" or max(wholes) >= _HUNDREDS):
            line, cell = points[0]
            raise MdscheckError(
                f"line {line}: {quote(cell)} may have a decimal point or a thousands separator. {advice}"
            )
    return [cell for _, cell in numbers]
