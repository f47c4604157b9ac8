"""A problem is one call's arguments. It knows whether they are valid, and how an answer is judged."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from typing_extensions import override

from mdscheck.cases.case import Case
from mdscheck.cases.format import Relation
from mdscheck.operations.arrays import as_float
from mdscheck.operations.rules import EXTREME, NEAR_SYMMETRIC, RANGE, Rule
from mdscheck.operations.rulings import DOUBLE, SINGLE, Precision, Ruling
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args, Signature
from mdscheck.report import Freedom, Picture
from mdsref import bounds
from mdsref.numbers import Array

ORDINARY_RANGE = 100
"""Input within 2^±this is ordinary: even its fourth powers are far from the ends of the doubles."""
_SQUARE_RANGE = 450
"""Within 2^±this, squares and their sums still fit a double."""
_SINGLE_RANGE = 40
"""The same in single precision."""
_SIMILAR = 1 + 2.0**-18
"""How a similar input differs: too little for a loose comparison, and far more than rounding."""
_PRECISE_UP_TO = 120
"""Past this n, high precision takes from seconds to many minutes, so `show` and `export` compute in doubles."""
_DOUBLE_DIGITS = 20
"""Whoever asks for fewer digits than this rounds the result to doubles."""

Reference = dict[str, Callable[[], Any]]
"""The right answer's quantities by name. Each is computed only when it is called."""

Declared = TypeVar("Declared", bound=Conventions, covariant=True)


@dataclass(frozen=True, eq=False)
class Problem(ABC, Generic[Declared]):
    """An operation implements the abstract methods. The others have defaults that suit rows of points."""

    signature: Signature
    args: Args
    conventions: Declared

    scalable: ClassVar[tuple[str, ...]]
    """The arguments that carry units. The first is the main input."""

    @classmethod
    @abstractmethod
    def arguments(cls, case: Case[Any], *, exact: bool = False) -> Args:
        """The call that a case states: as doubles, or if ``exact`` as fractions."""

    @abstractmethod
    def find_defect(self) -> str | None:
        """Why the input is invalid, if it is."""

    @abstractmethod
    def misshapen(self, values: dict[str, Array]) -> str | None:
        """What is wrong with the shape of an answer's values, if anything."""

    @abstractmethod
    def judge(self, answer: Answer) -> list[Ruling]:
        """The rulings on a finite answer of a permitted shape to valid input."""

    @abstractmethod
    def reference(self, digits: int) -> Reference:
        """The right answer's quantities, to so many digits."""

    def informed_by(self, case: Case[Any]) -> Self:
        """This problem with whatever the case tells the judge and not the target."""
        return self

    @property
    def main(self) -> Array:
        """The main input."""
        main: Array = self.args[self.scalable[0]]
        return main

    @property
    def n(self) -> int:
        """The number of objects."""
        return len(self.main)

    @cached_property
    def precision(self) -> Precision:
        """Single if the target declares it or the input has it."""
        return SINGLE if self.conventions.precision == "float32" or self.main.dtype == np.float32 else DOUBLE

    @cached_property
    def defect(self) -> str | None:
        """The result of `find_defect`, computed once."""
        return self.find_defect()

    @cached_property
    def magnitude(self) -> int:
        """The binary exponent of the input's size."""
        return bounds.exponent(self.main)

    def unsupported(self, relation: Relation | None = None) -> str | None:
        """Why the declared conventions exempt the target from this call under this relation, if they do."""
        largest = self.conventions.largest_n
        if largest and self.n > largest:
            return f"the target declares n ≤ {largest}"
        axes = self.conventions.axes
        if axes and not self.defect and self.args.get("k", axes[0]) not in axes:
            return f"the target declares k = {', '.join(map(str, axes))}"
        if self.precision == SINGLE and not self.defect and abs(self.magnitude) > _SINGLE_RANGE:
            return f"single precision is judged only within 2^±{_SINGLE_RANGE}"
        return None

    def in_other_space(self) -> bool:
        """Whether the target declares points of another dimension. Such a case does not count towards coverage."""
        return False

    def may_refuse(self) -> bool:
        """Whether a refusal of this valid input is acceptable."""
        return False

    def umbrella(self) -> Rule | None:
        """The one rule that stands for all MUST checks on this input, if the input is special."""
        if abs(self.magnitude) > _SQUARE_RANGE:
            return EXTREME
        return RANGE if abs(self.magnitude) > ORDINARY_RANGE else None

    def binds_relations(self) -> bool:
        """Whether the answers to related calls are compared. On special input they are not."""
        return self.umbrella() is None

    def doubles_suffice(self, digits: int) -> bool:
        """Whether a reference that is asked for to so many digits is computed in doubles, to be quick."""
        return digits < _DOUBLE_DIGITS and self._is_slow_in_high_precision()

    def _is_slow_in_high_precision(self) -> bool:
        return self.n > _PRECISE_UP_TO

    def has_reference(self) -> bool:
        """Whether the default conventions define a right answer to this valid input."""
        return True

    def variant(self, args: Args) -> Self:
        """The problem with these arguments replaced, held to the same standard."""
        return replace(self, args=self.args | args)

    def rescaled(self, shift: int) -> Self:
        """The problem with everything that has units multiplied by 2^shift."""
        given = {name: self.args[name] for name in self.scalable if self.args[name] is not None}
        return self.variant({name: np.ldexp(as_float(value), shift) for name, value in given.items()})

    def nudged(self, ulps: int) -> Self:
        """The same problem but for rounding: its floating-point input is scaled by so many units in the last place."""
        given = {name: self.args[name] for name in self.scalable if self.args[name] is not None}
        floats = {name: A for name, A in given.items() if A.dtype.kind == "f"}
        return self.variant({name: A * A.dtype.type(1 + ulps * np.finfo(A.dtype).eps) for name, A in floats.items()})

    def related(self, relation: Relation, order: Array, shift: int) -> Sequence[Self]:
        """The further calls that a relation makes. ``order`` serves to relabel, and ``shift`` to rescale."""
        if relation == "relabelled":
            return [self._relabelled(order)]
        if relation == "rescaled":
            return [self.rescaled(shift)]
        return [self._similar() if relation == "similar" else self]

    def _relabelled(self, order: Array) -> Self:
        return self.variant({name: self.args[name][order] for name in self.scalable})

    def _similar(self) -> Self:
        changed = as_float(self.main).copy()
        changed[self.n // 2 :] *= _SIMILAR
        return self.variant({self.scalable[0]: changed})

    def agreement(
        self, relation: Relation, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Ruling]:
        """Rulings across the first answer and those to the `related` calls, beyond each being right by itself."""
        return []

    def picture(self, answer: Answer | None) -> Picture | None:
        """A drawing of a wrong answer, or of the truth alone if there is no answer."""
        return None

    def sketch(self, answer: Answer) -> tuple[list[float], Freedom]:
        """A few numbers that tell right answers apart, and what those may differ by."""
        return [], Freedom.NONE

    def test_hints(self) -> dict[str, Any]:
        """What an export adds to the reference values, for those who write their own tests."""
        return {}


class SquareProblem(Problem[Declared]):
    """A problem whose main input has a row and a column for each object."""

    @override
    def umbrella(self) -> Rule | None:
        exact = np.array_equal(self.main, self.main.T, equal_nan=True)
        return super().umbrella() or (None if exact else NEAR_SYMMETRIC)

    @override
    def _relabelled(self, order: Array) -> Self:
        return self.variant({self.scalable[0]: self.main[np.ix_(order, order)]})

    @override
    def _similar(self) -> Self:
        changed = as_float(self.main).copy()
        i, j = self.n // 2, self.n // 2 - 1
        changed[i, j] = changed[j, i] = changed[i, j] * _SIMILAR
        return self.variant({self.scalable[0]: changed})


AnyProblem = Problem[Conventions]
"""A problem of any operation."""
