"""``features(X, k)``: the classical map of the rows of X, which is their PCA scores."""

import math
from functools import cached_property

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.metrics import euclidean_table
from mdscheck.operations import validity
from mdscheck.operations.classical import dimensions
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import shifted
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure
from mdsref.numbers import Array


class Features(GramProblem):
    operation = "features"
    keys = inputs.POINT_KEYS | {"k"}
    scalable = ("X",)

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        return {"X": inputs.points(case, exact), "k": dimensions(case)}

    def find_defect(self) -> str | None:
        return validity.points_defect(self.main) or validity.count_defect("k", self.k)

    @cached_property
    def noise(self) -> float:  # type: ignore[override]
        return float(self.main.shape[1] + 4) * bounds.EPS / 2

    @cached_property
    def magnitude(self) -> int:
        return max(bounds.exponent(self.main), self.shift, key=abs)

    def distances(self, digits: int | None) -> Array:
        return euclidean_table(self.main, digits)

    @cached_property
    def _grain(self) -> float:
        """The rounding of one point, ε · √p · max|X|, in scaled units."""
        return self.eps * math.sqrt(self.main.shape[1]) * float(abs(shifted(self.main, self.shift)).max())

    def unit(self, known: Enclosure) -> float:
        # A stable method may move each point by a few grains, which matters when the origin is far away.
        moved = 16 / self.limit * self._grain * math.sqrt(self.n)
        return super().unit(known) + moved * (math.sqrt(max(known.values[0], 0)) + self.limit * moved)

    def scaled_map(self, answer: Answer) -> Doubles:
        Y = super().scaled_map(answer)
        return np.asarray(Y - Y.mean(axis=0))

    def judge_with(self, known: Enclosure, answer: Answer) -> list[Check]:
        checks = super().judge_with(known, answer)
        mean = super().scaled_map(answer).mean(axis=0)
        if not len(mean) or not known.values[0]:
            return checks
        # Along a short axis the mean is ill determined: a column for a zero eigenvalue may be constant.
        _, lengths, directions = np.linalg.svd(self.scaled_map(answer), full_matrices=False)
        unit = self.unit(known) + self.approximation(known) / self.limit
        units = self._grain + unit / math.sqrt(self.n) / np.maximum(lengths, math.sqrt(self.limit * unit))
        offsets = abs(directions @ mean)
        j = int((offsets / units).argmax())
        size = math.sqrt(known.values[0] / self.n)

        def detail() -> str:
            return f"the mean of the scores is {offsets[j] / size:.2g} times their standard deviation"

        return [*checks, self.bounded("centred", float(offsets[j]), float(units[j]), size, detail)]
