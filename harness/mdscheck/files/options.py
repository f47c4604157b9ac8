"""What a user can say about a file, where the file itself leaves it open."""

from dataclasses import dataclass
from typing import Literal, get_args

from mdscheck.errors import MdscheckError

Mark = Literal["point", "comma"]
Conversion = Literal["one-minus", "max-minus", "sqrt", "chord", "gower"]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read one file. Whatever is None is taken from the file."""

    encoding: str | None = None
    sheet: str | None = None
    """The name of a workbook's sheet."""
    decimal: Mark | None = None
    """The decimal mark. The other mark then separates thousands."""
    columns: tuple[str, ...] | None = None
    """The columns of a map or of raw data that hold its numbers, by heading or by position from 1."""
    labels: str | None = None
    """The column that holds the labels, in the same way."""
    similarity: Conversion | None = None
    """How a table of similarities becomes one of distances."""

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, get_args(Mark))
        check_choice("similarity", self.similarity, get_args(Conversion))


def check_choice(name: str, value: str | None, choices: tuple[str, ...]) -> None:
    """Refuse a ``value`` for the option ``name`` that is neither None nor among ``choices``."""
    if value is not None and value not in choices:
        raise MdscheckError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


AS_FOUND = Reading()
"""Everything is taken from the file."""
