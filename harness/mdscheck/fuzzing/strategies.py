"""The operations' strategies as Hypothesis strategies."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from mdscheck.operations import OPERATIONS
from mdscheck.operations.drawing import Draw, Drawn

T = TypeVar("T")


def entries(operations: Sequence[str]) -> st.SearchStrategy[Drawn]:
    """Entries of a case file for any of these operations, without an id."""

    def entry(draw: Draw) -> Drawn:
        name = draw.choice(operations)
        return {"operation": name} | OPERATIONS[name].strategy(draw)

    return _drawn(entry)


@st.composite
def _drawn(draw: st.DrawFn, function: Callable[[Draw], T]) -> T:
    return function(_HypothesisDraw(draw))


class _HypothesisDraw:
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def integer(self, low: int, high: int) -> int:
        return self._draw(st.integers(low, high))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def several(self, item: Callable[[Draw], T], least: int, most: int) -> list[T]:
        return self._draw(st.lists(_drawn(item), min_size=least, max_size=most))
