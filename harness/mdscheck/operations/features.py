"""``features(X, k)``: the classical map of the rows of X, which is their PCA scores."""

import math
from functools import cached_property

import numpy as np
from typing_extensions import override

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.format import Num, PointKeys
from mdscheck.cases.metrics import euclidean_table
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.problem import GramProblem, map_signature
from mdscheck.operations.gram.quantities import MAP_QUANTITIES
from mdscheck.operations.gram.rules import EASED, MAP_RULES
from mdscheck.operations.gram.tolerance import MapConventions, Tolerance
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.record import Operation
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Ruling, bounded
from mdscheck.protocol.messages import Answer, Args
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure
from mdsref.numbers import Array

CENTRED = Rule(
    name="centred",
    level="MUST",
    text="The scores have mean zero.",
    failure="the scores are not centred",
)

_GRAINS = 16
"""A stable method may move each point by this many roundings, which matters when the origin is far away."""


class Keys(PointKeys, frozen=True):
    """Points, and the number of axes."""

    k: Num | None = None


class Features(GramProblem[MapConventions]):
    """The scores are centred before they are judged as a map, and their mean is judged apart."""

    scalable = ("X",)

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        return {"X": inputs.points(case, exact=exact), "k": inputs.dimensions(case)}

    @override
    def find_defect(self) -> str | None:
        return validity.points_defect(self.main) or validity.count_defect("k", self.k)

    @cached_property
    @override
    def magnitude(self) -> int:
        return max(bounds.exponent(self.main), self.truth.shift, key=abs)

    @override
    def _distances(self, digits: int | None) -> Array:
        return euclidean_table(self.main, digits)

    @override
    def _noise(self) -> float:
        """One rounding for each term of the sum, and four for the difference, the root and the squares."""
        return float(self.main.shape[1] + 4) * bounds.EPS / 2

    @cached_property
    def _grain(self) -> float:
        """The rounding of one point, ε · √p · max|X|, in scaled units."""
        largest = float(abs(shifted(self.main, self.truth.shift)).max())
        return self.precision.eps * math.sqrt(self.main.shape[1]) * largest

    @override
    def _unit(self, truth: MapTruth) -> float:
        limit, longest = self.precision.limit, math.sqrt(max(truth.leading().values[0], 0))
        moved = _GRAINS / limit * self._grain * math.sqrt(self.n)
        return super()._unit(truth) + moved * (longest + limit * moved)

    @override
    def scaled_map(self, answer: Answer) -> Doubles:
        Y = super().scaled_map(answer)
        return np.asarray(Y - Y.mean(axis=0))

    @override
    def _rulings(
        self, truth: MapTruth, known: Enclosure, Y: Doubles, answer: Answer, tolerance: Tolerance
    ) -> list[Ruling]:
        rulings = super()._rulings(truth, known, Y - Y.mean(axis=0), answer, tolerance)
        if Y.shape[1] and known.values[0]:
            rulings.append(_judge_mean(Y, float(known.values[0]), self._grain, tolerance))
        return rulings


def _judge_mean(Y: Doubles, top: float, grain: float, tolerance: Tolerance) -> Ruling:
    # Along a short axis the mean is ill determined: a column for a zero eigenvalue may be constant.
    n, mean = len(Y), Y.mean(axis=0)
    _, lengths, directions = np.linalg.svd(Y - mean, full_matrices=False)
    unit = tolerance.unit + tolerance.approximation / tolerance.limit
    units = grain + unit / math.sqrt(n) / np.maximum(lengths, math.sqrt(tolerance.limit * unit))
    offsets = abs(directions @ mean)
    j = int((offsets / units).argmax())
    size = math.sqrt(top / n)
    return bounded(
        CENTRED,
        float(offsets[j]),
        unit=float(units[j]),
        limit=tolerance.limit,
        size=size,
        detail=lambda: f"the mean of the scores is {offsets[j] / size:.2g} times their standard deviation",
    )


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    keys, n = drawing.points(draw)
    return keys | drawing.axes(draw, n) | drawing.scale(draw)


OPERATION = Operation(
    signature=map_signature("features", "X", "k"),
    keys=Keys,
    conventions=MapConventions,
    problem=Features,
    rules=(*MAP_RULES, CENTRED),
    quantities=MAP_QUANTITIES,
    eased=EASED,
    strategy=_strategy,
)
