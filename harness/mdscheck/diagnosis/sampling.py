"""Random inputs of an operation, on which a rule that was read from the suite's cases can be refuted."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from mdscheck.diagnosis.symptoms import Lab
from mdscheck.errors import MdscheckError
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import drawn_case
from mdscheck.judging.trial import Trial
from mdscheck.operations import OPERATIONS
from mdscheck.operations.drawing import Draw
from mdscheck.operations.problem import AnyProblem

T = TypeVar("T")

_INPUTS = 100
"""Of a fault that strikes one input in twenty, so many show a few failures."""
_ZEROS = 0.2
"""The share of entries that are made 0, where shortcuts go wrong."""


def random_trials(like: AnyProblem, lab: Lab, seconds: float) -> Iterator[Trial]:
    """The target's trials on inputs that the fuzzer could draw for this problem's operation, the same each time."""
    name, draw, deadline = like.signature.name, _SeededDraw(), time.monotonic() + seconds
    for _ in range(_INPUTS if lab.session else 0):
        if time.monotonic() > deadline:
            return
        with contextlib.suppress(MdscheckError):  # some draws make no valid case
            plan = Plan.of(drawn_case({"operation": name} | OPERATIONS[name].strategy(draw)), like.conventions)
            if trial := lab.trial(plan, plan.problems[0]):
                yield trial


class _SeededDraw:
    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)

    def integer(self, low: int, high: int) -> int:
        if low < 0 < high and self._rng.random() < _ZEROS:
            return 0
        return int(self._rng.integers(low, high + 1))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def several(self, item: Callable[[Draw], T], least: int, most: int) -> list[T]:
        return [item(self) for _ in range(self.integer(least, most))]
