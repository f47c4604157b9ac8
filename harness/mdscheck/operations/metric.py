"""``metric(D, k, init, max_iter)``: a map that minimises stress."""

from mdscheck.operations import validity
from mdscheck.operations.problem import Quantities
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.protocol.messages import Answer
from mdscheck.report import Check
from mdsref.bounds import Doubles, norm
from mdsref.stress import guttman, pair_distances


class Metric(StressProblem):
    operation = "metric"
    relations = (*StressProblem.relations, "steps")
    default_formula = "raw"
    rise = 1e-6

    def step(self, Y: Doubles) -> Doubles:
        return guttman(self.table, Y, weights=self.weights, digits=None)

    def earlier_maps(self) -> dict[str, Doubles]:
        maps, Y = super().earlier_maps(), self.start
        for step in range(1, min(self.args["max_iter"], 100)):
            if Y is not None:
                Y = maps[f"SMACOF's iterate {step}"] = self.step(Y)
        return maps

    def judge(self, answer: Answer) -> list[Check]:
        checks = super().judge(answer)
        if not self.conventions.smacof or self.args["max_iter"] > 1 or self.start is None or self.may_refuse():
            return checks
        true, Y = self.step(self.start), self.scaled_map(answer)
        error, size = norm(Y - Y.mean(axis=0) - true), norm(true)
        # Distances taken from inner products are only this well conditioned.
        condition = float(abs(self.start).max() / pair_distances(self.start).min()) ** 2

        def detail() -> str:
            return f"the map is off the Guttman transform by {error / size:.2g} of its size"

        return [*checks, self.bounded("guttman", error, self.eps * size * (self.n + condition), size, detail)]

    def truth(self, digits: int) -> Quantities:
        D, init = validity.symmetrised(self._filled), self.args["init"]
        step = {"guttman_step": lambda: guttman(D, init, weights=self.weights, digits=digits)}
        return super().truth(digits) | ({} if init is None else step)
