"""Checking, matching and quoting the labels of objects."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

from mdscheck.errors import MdscheckError
from mdscheck.support.output import one_line

Labels = tuple[str, ...]

SHOWN = 4
"""How many labels or cells a message names before it only counts them, so that it stays short."""

_QUOTED_WIDTH = 40
"""A quoted label is cut to this length, so that a huge cell cannot swamp a message."""

_PLAIN_NUMBER = re.compile(r"[0-9]{1,14}(\.[0-9]{0,14})?([eE][-+]?[0-9]{1,3})?")
"""It has no more digits than `Decimal` keeps."""

_R_RESERVED = frozenset(
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA".split()  # noqa: SIM905
)


def quote(text: object) -> str:
    """A label or a cell as one short, printable line in quotation marks, fit for a message."""
    return f"'{one_line(str(text), _QUOTED_WIDTH)}'"


def some(items: Sequence[str], total: int | None = None) -> str:
    """The first few items, and how many more there are. ``total`` is the full count if ``items`` is only the start."""
    more = (len(items) if total is None else total) - len(items[:SHOWN])
    return ", ".join(items[:SHOWN]) + (f" and {more:,} more" if more else "")


def name_of(labels: Labels | None, index: int) -> str:
    """The quoted label of the object at ``index``, or its position from 1 if there are no labels."""
    return quote(labels[index]) if labels else str(index + 1)


def check_distinct(labels: Labels, side: str) -> None:
    """Refuse empty and repeated labels. ``side`` is "row" or "column"."""
    if empty := [str(index + 1) for index, label in enumerate(labels) if not label]:
        raise MdscheckError(f"no label on {side} {some(empty)}.")
    if repeated := [quote(label) for label, count in Counter(labels).items() if count > 1]:
        raise MdscheckError(f"duplicate {side} labels: {some(repeated)}. Give each object its own label.")


def is_counter(labels: Sequence[str]) -> bool:
    """Whether these are the labels that a tool makes up: 0, 1, 2 or 1, 2, 3 or V1, V2, V3."""
    return any(
        all(label == f"{prefix}{number}" for number, label in enumerate(labels, start))
        for prefix, start in (("", 0), ("", 1), ("V", 1), ("X", 0), ("X", 1))
    )


def one_is_default(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one of two lists of labels is only numbered. A counter that agrees with the other in part is a slip."""
    return (is_counter(first) or is_counter(second)) and all(map(str.__ne__, first, second))


def match(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """For each wanted label its position among the given ones, or None unless they pair off one to one."""
    if len(wanted) != len(given):
        return None
    spellings: tuple[Callable[[str], str], ...] = (str, _composed, _as_in_r, str.casefold, _as_in_nexus)
    for spell in spellings:
        position = {spell(label): index for index, label in enumerate(given)}
        order = [position.get(spell(label), -1) for label in wanted]
        if -1 not in order and len(set(order)) == len(order):
            return order
    # R tells apart labels that it mangled alike by a suffix, which only their order can undo.
    pairs = zip(map(_as_in_r, wanted), given, strict=True)
    if all(re.fullmatch(re.escape(mangled) + r"(\.\d+)?", label) for mangled, label in pairs):
        return list(range(len(given)))
    return None


def pair_off(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """As `match`, for what are surely labels. A program may have read them as numbers, and written 007 as 7.0."""
    return match(wanted, given) or match(list(map(_as_number, wanted)), list(map(_as_number, given)))


def all_among(labels: Sequence[str], others: Sequence[str]) -> bool:
    """Whether the labels are distinct, and each is one of the others, perhaps as R would mangle it."""
    return len(set(labels)) == len(labels) and set(map(_as_in_r, labels)) <= set(map(_as_in_r, others))


def mismatch(first: Sequence[str], first_name: str, second: Sequence[str], second_name: str) -> str:
    """A phrase that says which labels each of two sides has alone. The names, such as "the map", go into it."""
    parts = []
    for labels, name, others in ((first, first_name, second), (second, second_name, first)):
        known = set(map(_as_in_r, others))
        if alone := [quote(label) for label in labels if _as_in_r(label) not in known]:
            parts.append(f"only in {name}: {some(alone)}")
    return "; ".join(parts) or "some differ only in punctuation, and cannot be told apart"


def _as_number(label: str) -> str:
    return str(Decimal(label).normalize()) if _PLAIN_NUMBER.fullmatch(label) else label


def _as_in_nexus(label: str) -> str:
    return label.replace("_", " ")


def _composed(label: str) -> str:
    return unicodedata.normalize("NFC", label)


def _as_in_r(label: str) -> str:
    """The label after R's ``make.names``."""
    if not re.match(r"[^\W\d_]|\.(?!\d)", label):
        label = "X" + label
    if label in _R_RESERVED:
        return label + "."
    return re.sub(r"[^\w.]", ".", label)
