"""Errors that no library raises on purpose.

In Python, numpy's shape errors are ValueErrors, as refusals are. R and Octave have one kind of error.
So the only way to tell such an accident from a refusal is by what the language or numpy says.
"""

import re

_WORDINGS = (
    # Python, numpy and pandas
    "could not be broadcast|could not broadcast|non-broadcastable|cannot be broadcast",
    "mismatch in its core dimension|does not have enough dimensions|not aligned: ",
    "cannot reshape array|shape mismatch|inhomogeneous shape|setting an array element with a sequence",
    "input array dimensions|input arrays must have (the )?same|need at least one array to",
    "zero-size array to reduction|of an empty sequence|(arg|argument) is (an )?empty",
    "values to unpack|math domain error|truth value of an (empty )?array|cannot convert float NaN",
    "negative dimensions are not allowed|is out of bounds for|out of bounds \\(|is read-only",
    "Shape of passed values is|does not match length of index|Length mismatch: Expected axis",
    # R
    "subscript out of bounds|non-conformable|incorrect number of (dimensions|subscripts)",
    "missing value where TRUE/FALSE needed|argument (is )?of length (0|zero)|invalid 'length' argument",
    "not equal to array extent|length of 'dimnames'|replacement has |object '.+' not found|could not find function",
    "on an object with (no|less than two) dimensions|non-numeric argument to|dim\\(X\\) must have a positive length",
    "invalid 'row.names' length|arguments imply differing number of rows|must be the same length as the vector",
    # Octave, MATLAB and Julia
    "nonconformant arguments|out of bound[; ]|'.+' undefined|(vertical|horizontal) dimensions mismatch",
    "Index (exceeds|in position)|Arrays have incompatible sizes|BoundsError",
)
_ACCIDENT = re.compile("|".join(_WORDINGS))


def is_accident(message: str) -> bool:
    """Whether the message of a refusal is one that the language or its array library gives for a bug."""
    return bool(_ACCIDENT.search(message))
