"""``centroid(X)``: the mean of some points. A whole operation in one module, to show what one needs."""

from typing import ClassVar

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.format import Num, PointKeys, Vector
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import shifted
from mdscheck.operations.problem import Problem
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import bounded
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Signature
from mdsref.numbers import precise

MEAN = Rule(
    name="mean", level="MUST", text="The answer is the mean of the points.", failure="the mean is wrong", on_values=True
)


class Keys(PointKeys, frozen=True):
    skip: Num | None = None


class CentroidConventions(Conventions, frozen=True):
    held_by: ClassVar = {"summed": ("mean",)}

    summed: bool = False


class Centroid(Problem):
    scalable = ("X",)

    @classmethod
    def arguments(cls, case, *, exact=False):
        return {"X": inputs.points(case, exact=exact)[case.integer("skip", 0) :]}

    def find_defect(self):
        return validity.points_defect(self.main, least=1)

    def misshapen(self, values):
        return None if values["centre"].shape == self.main.shape[1:] else "it needs one number for each axis"

    def reference(self, digits):
        divisor = 1 if self.conventions.summed else self.n
        return {"centre": lambda: precise(self.main, digits).sum(axis=0) / divisor}

    def judge(self, answer):
        true, given = (shifted(A, self.magnitude) for A in (self.reference(30)["centre"](), answer.values["centre"]))
        error, unit = float(np.abs(given - true).max()), self.n * self.precision.eps
        return [bounded(MEAN, error, unit=unit, limit=self.precision.limit, size=1, detail=lambda: f"off by {error}")]


OPERATION = Operation(
    signature=Signature(name="centroid", arguments=("X",), results=("centre",)),
    keys=Keys,
    conventions=CentroidConventions,
    problem=Centroid,
    rules=(MEAN,),
    quantities=(Quantity("centre", Vector, exported=True),),
    strategy=lambda draw: drawing.points(draw)[0] | drawing.scale(draw),
)
