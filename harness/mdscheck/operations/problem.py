"""What every operation provides. A problem is one call's arguments, and knows how to judge an answer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from mdscheck.cases.case import Case
from mdscheck.operations.rules import check
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check, Picture
from mdsref import bounds
from mdsref.numbers import Array

MUST_LIMIT = 1024.0
SHOULD_LIMIT = 64.0
SINGLE_EPS = 2.0**-23
SIMILAR = 1 + 2.0**-18
"""How a similar input differs: too little for a loose comparison, and far more than rounding."""

UNDECIDED = "too close to the limit for the reference to decide"

Quantities = dict[str, Callable[[], Any]]


class Problem(ABC):
    operation: ClassVar[str]
    keys: ClassVar[frozenset[str]]
    """The case keys that apply, beyond those of every case and of its family."""
    outputs: ClassVar[tuple[str, ...]] = ("Y",)
    """The results that must be present and finite."""
    relations: ClassVar[tuple[str, ...]] = ("repeated", "similar", "relabelled", "rescaled")
    scalable: ClassVar[tuple[str, ...]]
    """The arguments that carry units. The first is the main input."""

    def __init__(self, args: Args, conventions: Conventions) -> None:
        self.args = args
        self.conventions = conventions
        self.main: Array = args[self.scalable[0]]
        self.n = len(self.main)
        single = conventions.precision == "float32" or self.main.dtype == np.float32
        self.eps = SINGLE_EPS if single else bounds.EPS
        self.limit = SHOULD_LIMIT if single else MUST_LIMIT

    @classmethod
    @abstractmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        """The call that a case states."""

    @classmethod
    def of(cls, case: Case, conventions: Conventions) -> Self:
        with np.errstate(all="ignore"):
            return cls(cls.arguments(case), conventions)

    @abstractmethod
    def find_defect(self) -> str | None:
        """Why the input is invalid, if it is."""

    @abstractmethod
    def misshapen(self, values: dict[str, Array]) -> str | None:
        """What is wrong with the shape of the outputs, if anything."""

    @abstractmethod
    def judge(self, answer: Answer) -> list[Check]:
        """Check a finite answer of a permitted shape to valid input."""

    @abstractmethod
    def truth(self, digits: int) -> Quantities:
        """The reference's values, by the names that a case's ``expect`` uses."""

    @cached_property
    def defect(self) -> str | None:
        return self.find_defect()

    @cached_property
    def magnitude(self) -> int:
        """The binary exponent of the input's size."""
        return bounds.exponent(self.main)

    def unsupported(self) -> str | None:
        """Why the declared conventions exempt the target from this call, if they do."""
        largest = self.conventions.largest_n
        if largest and self.n > largest:
            return f"the target declares n ≤ {largest}"
        if self.eps == SINGLE_EPS and not self.defect and abs(self.magnitude) > 40:
            return "single precision is judged only within 2^±40"
        return None

    def may_refuse(self) -> bool:
        return False

    def umbrella(self) -> str | None:
        """The one rule that stands for all MUST checks on this input, if the input is special."""
        size = abs(self.magnitude)
        return "extreme" if size > 450 else "range" if size > 100 else None

    def variant(self, args: Args) -> Self:
        return type(self)(self.args | args, self.conventions)

    def rescaled(self, shift: int) -> Self:
        given = {name: self.args[name] for name in self.scalable if self.args[name] is not None}
        return self.variant({name: np.ldexp(as_float(value), shift) for name, value in given.items()})

    def relabelled(self, order: Array) -> Self:
        return self.variant({name: self.args[name][order] for name in self.scalable})

    def similar(self) -> Self:
        changed = as_float(self.main).copy()
        changed[self.n // 2 :] *= SIMILAR
        return self.variant({self.scalable[0]: changed})

    def related(self, relation: str, order: Array, shift: int) -> Sequence[Self]:
        """The further calls that a relation makes."""
        if relation == "relabelled":
            return [self.relabelled(order)]
        if relation == "rescaled":
            return [self.rescaled(shift)]
        return [self.similar() if relation == "similar" else self]

    def agreement(
        self, relation: str, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Check]:
        """Checks across calls, beyond each answer being right by itself."""
        return []

    def picture(self, answer: Answer | None) -> Picture | None:
        return None

    def sketch(self, answer: Answer) -> tuple[list[float], str]:
        """See `Result.sketch` and `Result.freedom`."""
        return [], ""

    def holds(self, name: str, ok: bool, detail: str) -> Check:
        return check(f"{self.operation}.{name}", "pass" if ok else "fail", "" if ok else detail)

    def skip(self, name: str, detail: str) -> Check:
        return check(f"{self.operation}.{name}", "skip", detail)

    def bounded(
        self,
        name: str,
        error: float,
        unit: float,
        size: float,
        detail: Callable[[], str],
        *,
        doubt: float = 0.0,
        allowance: float = 0.0,
        limit: float | None = None,
    ) -> Check:
        """Compare an error with ``limit`` units of rounding.

        ``size`` is that of the right answer. ``doubt`` bounds the reference's own error, and
        ``allowance`` is what the target's conventions or a saved map's digits add.
        """
        limit = limit or self.limit
        excess = max(error - allowance, 0.0) if error < math.inf else math.inf
        ratio = min(excess / unit if unit else math.inf if excess else 0.0, 1e300)
        ratio = float(f"{ratio:.3g}")
        requirement = f"{self.operation}.{name}"
        digits = correct_digits(error, size)
        if excess - doubt > limit * unit:
            return check(requirement, "fail", detail(), ratio=ratio, limit=limit, digits=digits)
        if excess + doubt > limit * unit:
            return check(requirement, "skip", UNDECIDED, ratio=ratio, limit=limit)
        if limit * unit > 1e-3 * size or allowance > 0.05 * size:
            return check(requirement, "skip", "the tolerance is not far below the answer", ratio=ratio, limit=limit)
        return check(requirement, "pass", ratio=ratio, limit=limit, digits=digits)

    def accuracy(self, checks: list[Check]) -> list[Check]:
        """The SHOULD check on the worst ratio, if the MUST checks pass."""
        rated = [(c.ratio, c.requirement) for c in checks if c.status == "pass" and c.ratio is not None]
        if not rated or failed(checks):
            return []
        ratio, worst = max(rated)
        ok = ratio <= SHOULD_LIMIT
        detail = "" if ok else f"{worst} has the ratio {ratio:g}"
        return [
            check(
                f"{self.operation}.accuracy",
                "pass" if ok else "fail",
                detail,
                ratio=ratio,
                limit=SHOULD_LIMIT,
            )
        ]


def failed(checks: list[Check]) -> bool:
    return any(c.status == "fail" and c.level == "MUST" for c in checks)


def correct_digits(error: float, size: float) -> float | None:
    if not size:
        return None
    return round(-math.log10(max(error / size, 1e-17)), 1) + 0.0 if error < size else 0.0


def as_float(A: Array) -> Array:
    return A if A.dtype.kind == "f" else A.astype(float)


def shifted(A: Array, shift: int) -> Array:
    """A / 2^shift in doubles, held to sizes whose fourth powers are finite."""
    return np.asarray(np.ldexp(A.astype(float, copy=False), -shift).clip(-1e60, 1e60))


def normalised(A: Array) -> Array:
    return shifted(A, bounds.exponent(A))


def columns(Y: Array) -> Array:
    """A flat list is taken as one column."""
    return Y[:, None] if Y.ndim == 1 else Y


def listed(values: Array, power: int = 0) -> str:
    """The first few of ``values`` times 2^power, even where that is beyond the range of doubles."""
    shown = [
        Decimal(value) * Decimal(2) ** power if abs(power) > 800 else value * 2.0**power
        for value in values[:6].tolist()
    ]
    return ", ".join(f"{value:.6g}" if value else "0" for value in shown) + ", …" * (len(values) > 6) or "none"
