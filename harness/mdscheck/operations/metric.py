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
from mdscheck.operations.stress.rules import EASED, STRESS_RULES
from mdscheck.operations.stress.truth import ORDINAL_FORMULAS, StressConventions
from mdscheck.protocol.messages import Answer
from mdsref.bounds import norm
from mdsref.stress import guttman, pair_distances

GUTTMAN = Rule(
    name="guttman",
    level="MUST",
    text="One step of a target that declares SMACOF gives the distances of the Guttman transform.",
    failure="the step is not the Guttman transform",
)


class MetricConventions(StressConventions, frozen=True):
    """The stress must compare the map with the table itself."""

    @override
    def contradiction(self) -> str | None:
        if self.stress in ORDINAL_FORMULAS:
            return f"stress={self.stress} fits only the order, which is nonmetric; for √(raw / Σd²), declare per-map"
        if self.smacof and self.units == "free":
            return "a step of SMACOF has a scale; declare units=input or normalised, or leave out smacof"
        return super().contradiction()


class Metric(StressProblem):
    """A single step of a target that declares SMACOF has one right answer, and is judged too."""

    ordinal = False

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        rulings, start = super().judge(answer), self.truth.start
        one_step = self.conventions.smacof and self.truth.max_iter == 1
        if not one_step or start is None or not pair_distances(start).all() or not self.truth.used.any():
            return rulings
        true = pair_distances(self.truth.step(start))
        error, size = norm(pair_distances(self.scaled_map(answer)) - true), norm(true)
        # Distances taken from inner products are only this well conditioned.
        condition = float(abs(start).max() / pair_distances(start).min()) ** 2
        step = bounded(
            GUTTMAN,
            error,
            unit=self.precision.eps * size * (self.n + condition),
            limit=self.precision.limit,
            size=size,
            detail=lambda: f"the distances are off the Guttman transform's by {error / size:.2g} of their size",
        )
        return [*rulings, step]

    @override
    def reference(self, digits: int) -> Reference:
        D, init, reference = validity.symmetrised(self._filled), self.args["init"], super().reference(digits)
        if init is not None:
            used = self._working_digits(digits)
            reference["guttman_step"] = lambda: guttman(D, init, weights=self._weights, digits=used)
        return reference


OPERATION = Operation(
    signature=stress_signature("metric"),
    keys=keys.StressKeys,
    conventions=MetricConventions,
    problem=Metric,
    rules=(*STRESS_RULES, GUTTMAN),
    quantities=(Quantity("start_stress", Num, exported=True, power=2), Quantity("guttman_step", Matrix, exported=True)),
    relations=(*COMMON_RELATIONS, "steps", "restarted", "recast"),
    eased=EASED | {GUTTMAN: 2},
    strategy=keys.strategy,
)
