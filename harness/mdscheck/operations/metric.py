"""``metric(D, k, init, max_iter)``: a map that minimises stress."""

from typing_extensions import override

from mdscheck.cases.format import Matrix, Num
from mdscheck.operations import validity
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import COMMON_RELATIONS, Operation, Quantity
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Ruling, bounded
from mdscheck.operations.stress import keys
from mdscheck.operations.stress.problem import StressProblem, stress_signature
from mdscheck.operations.stress.rules import STRESS_RULES
from mdscheck.operations.stress.truth import StressConventions
from mdscheck.protocol.messages import Answer
from mdsref.bounds import norm
from mdsref.stress import guttman, pair_distances

GUTTMAN = Rule(
    name="guttman",
    level="MUST",
    text="One step of a target that declares SMACOF is the Guttman transform.",
    failure="the step is not the Guttman transform",
)


class Metric(StressProblem):
    """A single step of a target that declares SMACOF has one right answer, and is judged too."""

    ordinal = False

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        rulings, start = super().judge(answer), self.truth.start
        if not self.conventions.smacof or self.truth.max_iter > 1 or start is None or self.may_refuse():
            return rulings
        true, Y = self.truth.step(start), self.scaled_map(answer)
        error, size = norm(Y - Y.mean(axis=0) - true), norm(true)
        # Distances taken from inner products are only this well conditioned.
        condition = float(abs(start).max() / pair_distances(start).min()) ** 2
        step = bounded(
            GUTTMAN,
            error,
            unit=self.precision.eps * size * (self.n + condition),
            limit=self.precision.limit,
            size=size,
            detail=lambda: f"the map is off the Guttman transform by {error / size:.2g} of its size",
        )
        return [*rulings, step]

    @override
    def reference(self, digits: int) -> Reference:
        D, init, reference = validity.symmetrised(self._filled), self.args["init"], super().reference(digits)
        if init is not None:
            reference["guttman_step"] = lambda: guttman(D, init, weights=self._weights, digits=digits)
        return reference


OPERATION = Operation(
    signature=stress_signature("metric"),
    keys=keys.StressKeys,
    conventions=StressConventions,
    problem=Metric,
    rules=(*STRESS_RULES, GUTTMAN),
    quantities=(Quantity("start_stress", Num, exported=True, power=2), Quantity("guttman_step", Matrix, exported=True)),
    relations=(*COMMON_RELATIONS, "steps"),
    strategy=keys.strategy,
)
