"""A problem whose answer is the classical map of a table that a constant has made Euclidean.

A constant is judged by what it does: it is right if the smallest eigenvalue that it leaves is zero, to rounding.
That allows as much error as its conditioning does. The map may be that of any right constant.
"""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import msgspec
import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.cases.format import Num
from mdscheck.operations import validity
from mdscheck.operations.arrays import listed, shifted
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import CHEAP_UP_TO, Gram
from mdscheck.operations.gram.problem import MapKeys, TableProblem, best_of, table_strategy
from mdscheck.operations.gram.quantities import MAP_QUANTITIES
from mdscheck.operations.gram.rules import MAP_RULES
from mdscheck.operations.gram.tolerance import MapConventions
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import NEAR_SYMMETRIC, Rule
from mdscheck.operations.rulings import Ruling, bounded, failed, holds
from mdscheck.protocol.messages import Answer, Signature
from mdsref import bounds
from mdsref.bounds import Doubles
from mdsref.numbers import Array, precise

CONSTANT = Rule(
    name="constant",
    level="MUST",
    text="A reported constant is the least that makes the table Euclidean, as far as rounding determines it.",
    failure="the reported constant is wrong",
)

_NOISE = 2 * bounds.EPS
"""Correcting an entry takes at most three roundings, which move its square by no more than this share."""


@dataclass(frozen=True)
class CorrectedTruth(MapTruth):
    """``lengths`` are the corrected ones. ``constant`` is scaled, as lengths or as their squares are."""

    constant: float


class Corrected(TableProblem):
    """A subclass says how the constant is found and added. Its methods get and give scaled values."""

    power: ClassVar[int]
    """The constant is a length to this power."""

    @abstractmethod
    def _least(self, D: Lengths) -> float:
        """The least constant that makes D Euclidean."""

    @abstractmethod
    def _added(self, D: Lengths, constant: float) -> Lengths:
        """D with every entry corrected."""

    @abstractmethod
    def _miss(self, constant: float) -> tuple[float, float]:
        """How far a constant is from right, as an eigenvalue, and a bound on the error of that figure."""

    @abstractmethod
    def _implied(self, Y: Doubles, excess: float) -> float:
        """How much more than the least constant a map Y of norm 1 shows, if its axes are ``excess`` too long.

        ``excess`` is an eigenvalue: the mean over the axes, each weighted by its own.
        """

    @abstractmethod
    def _precisely(self, D: Array, digits: int) -> "mdsref.Correction":
        """The constant and the corrected table from the reference, in D's own units."""

    @cached_property
    def _scaled(self) -> Lengths:
        if self.shared_truth:
            return replace(self.shared_truth.lengths, change=None)
        return Lengths(validity.symmetrised(self.main).astype(float, copy=False), self.magnitude)

    def _truth_with(self, constant: float) -> CorrectedTruth:
        lengths = self._added(self._scaled, constant)
        return CorrectedTruth(lengths, self.k, lengths.shift, Gram(lengths, _NOISE), constant)

    @override
    def _find_truth(self) -> MapTruth:
        return self._truth_with(self._least(self._scaled))

    @property
    def scaled_constant(self) -> float:
        """The least constant, in the truth's scaled units."""
        assert isinstance(self.truth, CorrectedTruth)
        return self.truth.constant

    @property
    def constant(self) -> float:
        """The least constant, in the table's own units."""
        return float(np.ldexp(self.scaled_constant, self.power * self.truth.shift))

    @override
    def _distances(self, digits: int | None) -> Array:
        if digits is None:
            return self.truth.table
        return precise(self._precisely(validity.symmetrised(self.main), digits).table, digits)

    def _judge_constant(self, constant: float) -> Ruling:
        tolerance, top = self.tolerance, float(self.truth.leading().values[0])
        miss, doubt = self._miss(constant) if math.isfinite(constant) else (math.inf, 0.0)

        def detail() -> str:
            given, least = (
                listed(np.array([c]), self.power * self.magnitude) for c in (constant, self.scaled_constant)
            )
            return f"reported {given}, and the least constant is {least} (off by {miss / (top or 1):.2g} λ₁)"

        # A table whose negative eigenvalues are all under a declared cut-off may be left as it is.
        overlooked = max(tolerance.cutoff, 0) if constant == 0 else 0
        return bounded(
            CONSTANT,
            miss,
            unit=tolerance.unit,
            limit=tolerance.limit,
            size=top,
            detail=detail,
            doubt=doubt,
            allowance=tolerance.approximation + overlooked,
        )

    def _unreported(self, Y: Doubles) -> Iterator[float]:
        """The constants besides the least that a map may have been made with. They may be wrong."""
        if self.conventions.rank_cutoff:
            yield 0.0
        if size := bounds.norm(Y):
            Y = Y / size
            excess = (size * bounds.norm(Y.T @ Y)) ** 2 - float(np.vdot(Y, self.truth.gram.times(Y)))
            yield self.scaled_constant + self._implied(Y, excess)

    def _right_truths(self, answer: Answer) -> Iterator[MapTruth]:
        yield self.truth
        for constant in self._unreported(self.scaled_map(answer)):
            # On a large table the map is the quicker to judge, and a constant that it fails under is of no use.
            if self.n > CHEAP_UP_TO and failed(self._judge_against(self._truth_with(constant), answer)):
                continue
            if self._judge_constant(constant).status != "fail":
                yield self._truth_with(constant)

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        values = dict(answer.values)
        reported = values.pop("constant", None)
        rest = msgspec.structs.replace(answer, values=values)
        truths, rulings = self._right_truths(rest), []
        if reported is not None and (reported.size != 1 or reported.imag.any()):
            rulings = [holds(CONSTANT, ok=False, detail="the constant is not one real number")]
        elif reported is not None:
            constant = float(shifted(reported.real, self.power * self.magnitude).item())
            rulings = [self._judge_constant(constant)]
            if rulings[0].status != "fail":
                truths = iter([self._truth_with(constant), self.truth])
        return rulings + best_of(self._judge_against(truth, rest) for truth in truths)

    @override
    def reference(self, digits: int) -> Reference:
        def constant() -> object:
            if self.doubles_suffice(digits):
                return np.array(self.constant)
            return self._precisely(validity.symmetrised(self.main), digits).constant

        return {"constant": constant} | super().reference(digits)


def correction(name: str, problem: type[Corrected]) -> Operation:
    """The record of the operation of this name, which corrects a table as ``problem`` says."""
    optional = ("constant", "eigenvalues", "fit", "rank")
    return Operation(
        signature=Signature(name=name, arguments=("D", "k"), results=("Y",), optional=optional),
        keys=MapKeys,
        conventions=MapConventions,
        problem=problem,
        rules=(NEAR_SYMMETRIC, *MAP_RULES, CONSTANT),
        quantities=(Quantity("constant", Num, exported=True, power=problem.power), *MAP_QUANTITIES),
        strategy=table_strategy,
    )
