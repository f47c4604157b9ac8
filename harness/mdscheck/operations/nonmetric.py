"""``nonmetric(D, k, init, max_iter)``: a map whose distances follow the order of the table. Its scale is free."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from mdscheck.operations import validity
from mdscheck.operations.problem import Quantities, columns, normalised
from mdscheck.operations.stress import StressProblem
from mdscheck.protocol import Answer
from mdscheck.report import Check
from mdsref.bounds import Doubles, norm
from mdsref.numbers import Array
from mdsref.stress import disparities, pair_distances

COLLAPSE = 2.0**-20
"""A map has collapsed when it is this much smaller than the table, the start and 1 alike."""


class Nonmetric(StressProblem):
    operation = "nonmetric"
    relations = (*StressProblem.relations, "steps", "transformed")
    default_formula = "stress-1"
    slack = 1e-4

    def scaled_map(self, answer: Answer) -> Doubles:
        return normalised(columns(answer.values["Y"]).real)

    def judge(self, answer: Answer) -> list[Check]:
        if not self._used.any():
            return []
        Y, init = columns(answer.values["Y"]), self.args["init"]
        width = float(np.ptp(Y, axis=0).max())
        sizes = [1.0, float(self._filled.max())] + ([] if init is None else [float(np.ptp(init, axis=0).max())])
        spread = width > max(COLLAPSE * min(sizes), self.limit * self.eps * float(abs(Y).max()))
        if not spread and not min(sizes):
            return [self.skip("spread", "the start is a single point")]
        check = self.holds("spread", spread, f"the map is {width:.2g} wide")
        return [check, *super().judge(answer)] if spread else [check]

    def related(self, relation: str, order: Array, shift: int) -> Sequence[Self]:
        if relation != "transformed":
            return super().related(relation, order, shift)
        D = np.ldexp(self.main.astype(float), -self.magnitude)
        return [self.variant({"D": np.ldexp(D * D * D, self.magnitude)})]

    def shape_of(self, answer: Answer, order: Any = slice(None)) -> Doubles:
        distances = super().shape_of(answer, order)
        return distances / (norm(distances) or 1)

    def comparable(self, Y: Doubles, reference: Doubles) -> Doubles:
        scale = norm(pair_distances(reference)) / (norm(pair_distances(Y)) or 1)
        return scale * super().comparable(Y, reference)

    def truth(self, digits: int) -> Quantities:
        D, init = validity.symmetrised(self._filled), self.args["init"]
        fit = {"disparities": lambda: disparities(D, init, self.conventions.ties, digits)}
        return super().truth(digits) | ({} if init is None or self.weights is not None else fit)
