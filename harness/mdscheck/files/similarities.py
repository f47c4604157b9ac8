"""Turning a table of similarities into one of distances."""

from dataclasses import dataclass

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.options import Conversion
from mdscheck.files.rounding import Floats
from mdscheck.files.validation import mirror

FORMULAS: dict[Conversion, str] = {
    "one-minus": "1 − s",
    "max-minus": "(the largest s) − s",
    "sqrt": "√(1 − s)",
    "chord": "√(2 − 2s)",
    "gower": "√(s(a, a) + s(b, b) − 2 s(a, b))",
}

_NOISE = 1e-12
"""A computed correlation may pass 1 by this much."""


@dataclass(frozen=True)
class Inherited:
    """What the rounding of the similarities can have done to each distance, and to each squared distance."""

    distance: float = 0.0
    square: float = 0.0


def convert(values: Floats, conversion: Conversion, error: float) -> Inherited:
    """Overwrite the symmetric similarities ``values``, each known to within ``error``, with their distances."""
    diagonal = values.diagonal().copy()
    if conversion == "gower":
        values *= -2
        values += diagonal
        values += diagonal[:, None]
        mirror(values)  # the order of the sums differs between the triangles
        if values.min() < -4 * error - _NOISE * abs(diagonal).max():
            raise MdscheckError("the conversion 'gower' needs each object's similarity to itself on the diagonal.")
        inherited = Inherited(square=4 * error)
    elif conversion == "max-minus":
        np.subtract(values.max(), values, out=values)
        inherited = Inherited(distance=2 * error)
    elif values.max() > 1 + _NOISE:
        raise MdscheckError(
            f"the conversion {conversion!r} needs similarities of at most 1, but one is {values.max():g}. "
            "Use 'max-minus' or 'gower'."
        )
    else:
        factor = 2 if conversion == "chord" else 1
        np.subtract(1, values, out=values)
        values *= factor
        inherited = Inherited(distance=error) if conversion == "one-minus" else Inherited(square=factor * error)
    np.maximum(values, 0, out=values)
    np.fill_diagonal(values, 0)
    if conversion in ("sqrt", "chord", "gower"):
        np.sqrt(values, out=values)
    return inherited
