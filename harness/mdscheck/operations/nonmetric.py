"""``nonmetric(D, k, init, max_iter)``: a map whose distances follow the order of the table. Its scale is free."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from mdscheck.operations import validity
from mdscheck.operations.problem import Quantities, columns, normalised
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.protocol.messages import Answer
from mdsref.bounds import Doubles, norm
from mdsref.isotonic import monotone_fit
from mdsref.numbers import Array
from mdsref.stress import disparities, guttman, pair_distances, pairs, square


class Nonmetric(StressProblem):
    operation = "nonmetric"
    relations = (*StressProblem.relations, "steps", "transformed")
    default_formula = "stress-1"
    rise = 1e-4

    def scaled_map(self, answer: Answer) -> Doubles:
        return normalised(columns(answer.values["Y"]).real)

    def step(self, Y: Doubles) -> Doubles:
        goal = pair_distances(Y)
        used = slice(None) if self.weights is None else self.weights[pairs(self.n)] > 0
        weights = None if self.weights is None else self.weights[pairs(self.n)][used]
        goal[used] = monotone_fit(self.used, goal[used], self.conventions.ties, weights)
        return guttman(square(goal, self.n), Y, weights=self.weights, digits=None)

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
