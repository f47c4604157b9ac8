"""Long runs of numbers in text, parsed at speed and correctly rounded.

Numbers with commas between them are a JSON list, and msgspec's decoder is several times as fast as `float`. JSON is
stricter than `float`, so whatever it refuses is left to be read cell by cell.
"""

import re
import struct

import msgspec
import numpy as np

from mdscheck.files.options import Mark
from mdscheck.files.rounding import Floats

_decode = msgspec.json.Decoder(tuple[float, ...]).decode

_GAPS = re.compile(r"((?:,(?:NA|NaN|nan|)(?=,))++)")
"""A run of missing cells, each with the comma before it."""

_FIRST_CELLS = 4
"""The cells of a run that are kept as text. The first rows of a file give more."""

_LONGEST_CELL = 32
"""Enough characters for a double with every digit, its sign and its exponent."""


def parse_run(text: str, separator: str, mark: Mark | None) -> tuple[Floats, list[str]] | None:
    """The numbers in ``text``, NaN for a missing one, and a few of them as typed. None if any cell is not plain.

    ``mark`` is the decimal mark, if that is known. A ``separator`` of one space stands for any run of white space.
    """
    used: Mark = "comma" if separator != "," and "," in text else "point"
    has_point = "." in text
    if not text.isascii() or (used == "comma" and (has_point or mark == "point")) or (has_point and mark == "comma"):
        return None
    listed = text.replace(",", ".") if used == "comma" else text
    listed = ",".join(listed.split()) if separator == " " else listed.replace(separator, ",")
    try:
        values = _numbers(listed)
    except msgspec.DecodeError:
        try:
            values = _with_gaps(listed)
        except msgspec.DecodeError:
            return None
    return values, _specimens(text, separator, "," if used == "comma" else ".")


def _numbers(listed: str) -> Floats:
    numbers = _decode(f"[{listed}]")
    return np.frombuffer(struct.Struct(f"{len(numbers)}d").pack(*numbers))  # twice as fast as np.array


def _with_gaps(listed: str) -> Floats:
    pieces = _GAPS.split(f",{listed},")
    pieces[-1] = pieces[-1].removesuffix(",")
    parts = []
    for index, piece in enumerate(pieces):
        cells = piece.count(",")
        parts.append(np.full(cells, np.nan) if index % 2 else _numbers(piece[1:]))
        if len(parts[-1]) != cells:
            raise msgspec.DecodeError("JSON takes a cell of spaces for no cell")
    return np.concatenate(parts)


def _specimens(text: str, separator: str, sign: str) -> list[str]:
    """The first cells, and the first one with the decimal ``sign``."""
    between = None if separator == " " else separator
    found = text[: _FIRST_CELLS * _LONGEST_CELL].split(between)[:-1][:_FIRST_CELLS]
    if (at := text.find(sign)) >= 0:
        around = text[max(0, at - _LONGEST_CELL) : at + _LONGEST_CELL]
        found += [cell for cell in around.split(between) if sign in cell][:1]
    return found
