"""A problem whose answer is a classical map. It hands the judges its truth and its tolerance."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from typing_extensions import override

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.format import Num, Relation, TableKeys
from mdscheck.operations import drawing, pictures, validity
from mdscheck.operations.arrays import columns, shifted
from mdscheck.operations.gram import quantities
from mdscheck.operations.gram.judge import gram_distance, judge_map
from mdscheck.operations.gram.reported import judge_reported
from mdscheck.operations.gram.tolerance import MapConventions, Slack, Tolerance
from mdscheck.operations.gram.truth import REFINE_UP_TO, MapTruth
from mdscheck.operations.problem import Problem, Reference, SquareProblem
from mdscheck.operations.rules import REPEATABLE
from mdscheck.operations.rulings import Precision, Ruling, failed, holds
from mdscheck.protocol.messages import Answer, Args, Signature
from mdscheck.report import Freedom, Picture, Reason
from mdsref.bounds import Doubles, Enclosure
from mdsref.numbers import Array

Declared = TypeVar("Declared", bound=MapConventions, covariant=True)


def map_signature(name: str, *arguments: str) -> Signature:
    """The signature of an operation that takes these arguments and returns a classical map."""
    optional = ("eigenvalues", "fit", "rank", "euclidean")
    return Signature(name=name, arguments=arguments, results=("Y",), optional=optional)


def best_of(attempts: Iterable[list[Ruling]]) -> list[Ruling]:
    """Of the rulings on one answer against several right maps, the first that fail nothing.

    Failing that, it is those with the fewest failures and no failed MUST, or else the first of all, if there are any.
    """
    tried = []
    for rulings in attempts:
        if all(ruling.status != "fail" for ruling in rulings):
            return rulings
        tried.append(rulings)
    if right := [rulings for rulings in tried if not failed(rulings)]:
        return min(right, key=lambda rulings: sum(ruling.status == "fail" for ruling in rulings))
    return tried[0] if tried else []


@dataclass(frozen=True, eq=False)
class GramProblem(Problem[Declared]):
    """A subclass says which table the map is of."""

    slack: Slack = field(default_factory=Slack)
    shared_truth: MapTruth | None = None
    """The truth, if another problem with the same input has computed it already."""

    @abstractmethod
    def _distances(self, digits: int | None) -> Array:
        """The table that the map is of, to so many digits or in doubles."""

    def _noise(self) -> float:
        """A bound on the relative error of the squared distances in doubles, where they are computed."""
        return 0.0

    def _find_truth(self) -> MapTruth:
        return MapTruth.of(self._distances(None), self.k, self._noise())

    def _unit(self, truth: MapTruth) -> float:
        return truth.gram.unit(self.precision.eps)

    def _tolerance_for(self, truth: MapTruth) -> Tolerance:
        return Tolerance.of(truth, self._unit(truth), self.precision, self.conventions, self.slack)

    @property
    def k(self) -> int:
        """The number of axes asked for."""
        return int(self.args["k"])

    @cached_property
    def truth(self) -> MapTruth:
        """The right map."""
        return self.shared_truth or self._find_truth()

    @cached_property
    def tolerance(self) -> Tolerance:
        """How far from the truth an answer may be."""
        return self._tolerance_for(self.truth)

    @cached_property
    @override
    def precision(self) -> Precision:
        return self.slack.precision or super().precision

    def allowing(self, slack: Slack) -> Self:
        """The same problem with this slack in place of its own."""
        return replace(self, slack=slack, shared_truth=self.truth)

    @override
    def variant(self, args: Args) -> Self:
        same_table = args.keys() == {"k"}
        truth = replace(self.truth, k=args["k"]) if same_table else None
        return replace(self, args=self.args | args, shared_truth=truth)

    def scaled_map(self, answer: Answer) -> Doubles:
        """An answer's map in the truth's scaled units."""
        return shifted(columns(answer.values["Y"]).real, self.truth.shift)

    def freedom(self) -> Freedom:
        """What right maps may differ by. Eigenvalues tie if the judge cannot tell them apart."""
        return self.truth.tie(gap=self.tolerance.limit * self.tolerance.unit, floor=self.tolerance.negligible)

    @override
    def may_refuse(self) -> bool:
        return self._lacks_axes(self.truth)

    def _lacks_axes(self, truth: MapTruth) -> bool:
        return self.k >= self.n or bool(truth.leading().values[self.k - 1] <= self._tolerance_for(truth).negligible)

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        Y = columns(values["Y"])
        if Y.ndim == 2 and len(Y) == self.n and Y.shape[1] <= self.k:
            return None
        return f"the map has shape {Y.shape}, and should have {self.n} rows and at most {self.k} columns"

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        return self._judge_against(self.truth, answer)

    def _judge_against(self, truth: MapTruth, answer: Answer) -> list[Ruling]:
        Y = shifted(columns(answer.values["Y"]).real, truth.shift) * truth.gram.roots
        needs_all = len(answer.values) > 1 or self.conventions.oversampling is not None
        known = truth.complete() if needs_all else truth.leading(guess=Y)
        tolerance = self.tolerance if truth is self.truth else self._tolerance_for(truth)
        rulings = self._rulings(truth, known, Y, answer, tolerance)
        if self.n <= REFINE_UP_TO and any(ruling.reason is Reason.UNDECIDED for ruling in rulings):
            return self._rulings(truth, truth.gram.refined, Y, answer, tolerance)
        return rulings

    def _rulings(
        self, truth: MapTruth, known: Enclosure, Y: Doubles, answer: Answer, tolerance: Tolerance
    ) -> list[Ruling]:
        reported = judge_reported(truth, known, answer.values, tolerance, self.conventions)
        return judge_map(truth, known, Y, tolerance) + reported

    @override
    def agreement(
        self, relation: Relation, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Ruling]:
        if relation != "repeated":
            return []
        error = gram_distance(*(self.scaled_map(answer) * self.truth.gram.roots for answer in (first, later[0][1])))
        top = float(self.truth.leading().values[0])
        detail = f"the two maps' inner products differ by {error / (top or 1):.2g} λ₁"
        return [holds(REPEATABLE, ok=error <= 2 * self.tolerance.limit * self.tolerance.unit, detail=detail)]

    @override
    def picture(self, answer: Answer | None) -> Picture:
        truth, caption = self.truth, "The true map."
        if self.freedom() is Freedom.TIE_AT_CUT:
            caption += " A tie crosses the cut, so other maps are right too."
        D, Y = truth.lengths.tile(), self.scaled_map(answer) if answer else None
        return pictures.picture(D, truth.coordinates(), Y, truth.spectrum().values, caption)

    @override
    def sketch(self, answer: Answer) -> tuple[list[float], Freedom]:
        return pictures.sketch(self.scaled_map(answer)), self.freedom()

    @override
    def reference(self, digits: int) -> Reference:
        return quantities.in_doubles(self.truth) if self.doubles_suffice(digits) else self._precise_reference(digits)

    def _precise_reference(self, digits: int) -> Reference:
        return quantities.in_high_precision(lambda: self._distances(digits), min(self.k, self.n - 1), digits)

    @override
    def test_hints(self) -> dict[str, Any]:
        tolerance = float(self.truth.in_units(np.array(self.tolerance.limit * self.tolerance.unit)))
        return {"freedom": self.freedom(), "eigenvalue_tolerance": tolerance if np.isfinite(tolerance) else None}


class MapKeys(TableKeys, frozen=True):
    """A table, and the number of axes."""

    k: Num | None = None


def table_strategy(draw: drawing.Draw) -> drawing.Drawn:
    """The keys of a valid case of a `TableProblem`, drawn for fuzzing."""
    keys, n = drawing.table(draw)
    return keys | drawing.axes(draw, n) | drawing.scale(draw)


class TableProblem(SquareProblem[MapConventions], GramProblem[MapConventions]):
    """A problem whose first arguments are a table D and the number of axes k."""

    scalable: ClassVar[tuple[str, ...]] = ("D",)

    @classmethod
    @override
    def arguments(cls, case: Case[Any], *, exact: bool = False) -> Args:
        return {"D": inputs.table(case, exact=exact), "k": inputs.dimensions(case)}

    @override
    def find_defect(self) -> str | None:
        return validity.table_defect(self.main) or validity.count_defect("k", self.k)

    @override
    def _distances(self, digits: int | None) -> Array:
        D = validity.symmetrised(self.main)
        return D if digits else D.astype(float, copy=False)


MapProblem = GramProblem[MapConventions]
"""Any problem whose answer is a classical map."""
