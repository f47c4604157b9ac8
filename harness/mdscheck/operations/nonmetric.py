"""``nonmetric(D, k, init, max_iter)``: a map whose distances follow the order of the table."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from typing_extensions import override

from mdscheck.cases.format import Num, Relation, Vector
from mdscheck.operations import validity
from mdscheck.operations.arrays import columns, normalised, shifted
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import COMMON_RELATIONS, Operation, Quantity
from mdscheck.operations.rules import Rule
from mdscheck.operations.stress import keys
from mdscheck.operations.stress.problem import StressProblem, stress_signature
from mdscheck.operations.stress.rules import EASED, STRESS_RULES
from mdscheck.operations.stress.truth import ORDINAL_FORMULAS, Reported, StressConventions
from mdscheck.protocol.messages import Answer
from mdsref.bounds import Doubles, norm
from mdsref.numbers import Array
from mdsref.stress import disparities, pair_distances

ORDINAL = Rule(
    name="ordinal",
    level="SHOULD",
    text="An increasing transform of the table changes no step of SMACOF.",
    failure="the map depends on the values, and not only on their order",
    fix="Use the table only through the isotonic fit, from the first step on.",
)


class OrdinalConventions(StressConventions, frozen=True):
    """The default stress is Kruskal's."""

    stress: Reported = "stress-1"

    @override
    def contradiction(self) -> str | None:
        if self.stress not in ORDINAL_FORMULAS:
            return (
                f"stress={self.stress} fits the values, which is metric; declare one of {', '.join(ORDINAL_FORMULAS)}"
            )
        if self.stress == "per-disparity" and self.units != "normalised":
            return "stress=per-disparity depends on the map's scale, so it needs units=normalised"
        return super().contradiction()


class Nonmetric(StressProblem):
    """The scale of the map is free, so maps are normalised before they are compared."""

    ordinal = True
    same_map_rules: ClassVar = StressProblem.same_map_rules | {"transformed": ORDINAL}

    @override
    def scaled_map(self, answer: Answer) -> Doubles:
        Y = columns(answer.values["Y"]).real
        return shifted(Y, 0) if self.conventions.stress == "per-disparity" else normalised(Y)

    @override
    def related(self, relation: Relation, order: Array, shift: int) -> Sequence[Self]:
        if relation != "transformed":
            return super().related(relation, order, shift)
        D = np.ldexp(self.main.astype(float), -self.magnitude)
        return [self.variant({"D": np.ldexp(D * D * D, self.magnitude)})]

    @override
    def _shape(self, Y: Doubles) -> Doubles:
        distances = pair_distances(Y)
        return distances / (norm(distances) or 1)

    @override
    def _drawn_over(self, Y: Doubles, model: Doubles) -> Doubles:
        return norm(pair_distances(model)) / (norm(pair_distances(Y)) or 1) * super()._drawn_over(Y, model)

    @override
    def reference(self, digits: int) -> Reference:
        D, init, reference = validity.symmetrised(self._filled), self.args["init"], super().reference(digits)
        if init is not None and self._weights is None:
            reference["disparities"] = lambda: disparities(D, init, self.conventions.ties, self._working_digits(digits))
        return reference


OPERATION = Operation(
    signature=stress_signature("nonmetric"),
    keys=keys.StressKeys,
    conventions=OrdinalConventions,
    problem=Nonmetric,
    rules=(*STRESS_RULES, ORDINAL),
    quantities=(
        Quantity("start_stress", Num, exported=True, power=0),
        Quantity("disparities", Vector, exported=True, power=0),
    ),
    relations=(*COMMON_RELATIONS, "steps", "transformed", "restarted", "recast"),
    eased=EASED | {ORDINAL: 2},
    strategy=keys.strategy,
)
