"""What the two stress methods share.

Stress is not convex, so no map is *the* answer. The checks are those that hold at any local minimum.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from mdscheck.cases import inputs, seeded, starts
from mdscheck.cases.case import Case
from mdscheck.operations import pictures, validity
from mdscheck.operations.classical import SquareProblem, dimensions
from mdscheck.operations.problem import Quantities, columns, shifted
from mdscheck.operations.rules import check
from mdscheck.operations.stress.judge import progress, reported_stress
from mdscheck.operations.stress.runs import never_rises, same_map
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check, Picture
from mdsref import bounds, graphs
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties
from mdsref.numbers import Array
from mdsref.stress import Formula, pair_distances, pairs, stress

DEFAULT_STEPS = 300
COLLAPSE = 2.0**-20
"""A map has collapsed when it is this much smaller than the table, the start and 1 alike."""


class StressProblem(SquareProblem):
    keys = inputs.TABLE_KEYS | {"k", "init", "jitter", "best", "max_iter", "weights", "missing"}
    scalable = ("D", "init")
    default_formula: ClassVar[Formula]
    rise: ClassVar[float]
    """How much stress, on the scale of stress-1, a loose stopping rule may add to that of the start."""

    best: Doubles | None = None
    """The best known map, in the table's scaled units."""

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        D, k = inputs.table(case, exact), dimensions(case)
        steps = case.integer("max_iter", DEFAULT_STEPS, low=1, high=100_000)
        args: Args = {"D": D, "k": k, "init": starts.start(case, len(D), k, exact), "max_iter": steps}
        if case.entry.weights is not None:
            args["weights"] = inputs.condensed(case, "weights", exact)
        if case.entry.missing is not None:
            args["missing"] = np.zeros(D.shape, dtype=bool)
            for i, j in case.pairs("missing", min(D.shape), (2,)):
                args["missing"][i, j] = args["missing"][j, i] = i != j
            args["D"] = np.where(args["missing"], 0 if exact else math.nan, D)
        return args

    @classmethod
    def of(cls, case: Case, conventions: Conventions) -> Self:
        problem, best = super().of(case, conventions), starts.best(case)
        if best is not None and not problem.defect:
            if best.shape != (problem.n, problem.args["k"]) or not np.isfinite(best).all():
                raise case.error("best", f"best must be a finite map of {problem.n} rows and k columns")
            problem.best = shifted(inputs.scaled(case, best), problem.magnitude)
        return problem

    @cached_property
    def _filled(self) -> Array:
        return np.where(self.args["missing"], 0, self.main) if "missing" in self.args else self.main

    @cached_property
    def magnitude(self) -> int:
        return bounds.exponent(self._filled)

    @cached_property
    def table(self) -> Doubles:
        return shifted(validity.symmetrised(self._filled), self.magnitude)

    @cached_property
    def weights(self) -> Array | None:
        if "missing" not in self.args:
            return self.args.get("weights")
        return np.where(self.args["missing"], 0, self.args.get("weights", 1 - np.eye(self.n)))

    @cached_property
    def start(self) -> Doubles | None:
        return None if self.args["init"] is None else shifted(self.args["init"], self.magnitude)

    @cached_property
    def used(self) -> Doubles:
        """The dissimilarities that count."""
        given: Doubles = self.table[pairs(self.n)]
        return given if self.weights is None else given[self.weights[pairs(self.n)] > 0]

    @property
    def formula(self) -> Formula:
        declared = self.conventions.stress or self.default_formula
        return "stress-1" if declared == "stress-1-lagged" else declared

    def find_defect(self) -> str | None:
        init, k, W = self.args["init"], self.args["k"], self.args.get("weights")
        if defect := validity.table_defect(self._filled) or validity.count_defect("k", k):
            return defect
        if W is not None and (W.shape != self.main.shape or validity.table_defect(W)):
            return "weights that are negative or of another shape"
        if self.weights is not None and graphs.components(np.where(self.weights > 0, 1, math.inf)).max():
            return "weights that split the objects into groups"
        if init is not None and (init.shape != (self.n, k) or not np.isfinite(init).all()):
            return "a start that is not a finite map of n rows and k columns"
        return None

    def unsupported(self) -> str | None:
        for key in ("weights", "missing"):
            if key in self.args and not getattr(self.conventions, key):
                return f"the target does not declare {key}"
        if not self.defect and (self.conventions.distinct or self.formula == "sammon") and not self.used.all():
            return "the target declares that it needs distinct objects"
        return super().unsupported()

    def may_refuse(self) -> bool:
        """Stress has no gradient where points of the start coincide, and no scale if all objects do."""
        degenerate = self.start is not None and not pair_distances(self.start).all()
        return degenerate or not self.used.any() or self.args["k"] >= self.n

    def umbrella(self) -> str | None:
        return super().umbrella() or next((key for key in ("missing", "weights") if key in self.args), None)

    def misshapen(self, values: dict[str, Array]) -> str | None:
        shape, wanted = columns(values["Y"]).shape, (self.n, self.args["k"])
        if shape != wanted:
            return f"the map has shape {shape}, and should have {wanted}"
        return None if np.size(values.get("stress", ())) == 1 else "the answer lacks a single number for the stress"

    def scaled_map(self, answer: Answer) -> Doubles:
        return shifted(columns(answer.values["Y"]).real, self.magnitude)

    def squared(self, Y: Doubles, formula: Formula, ties: Ties | None = None) -> float:
        """A stress as a squared fraction, free of units; nan where it is undefined."""
        formula = "per-input" if formula == "raw" else formula
        value = stress(self.table, Y, formula, ties=ties or self.conventions.ties, weights=self.weights, digits=None)
        return math.nan if value is None else float(value if formula == "sammon" else value * value)

    def misfit(self, Y: Doubles) -> float:
        """The root of the objective that the target declares it minimises."""
        return math.sqrt(self.squared(Y, "raw" if self.formula == "per-map" else self.formula))

    def earlier_maps(self) -> dict[str, Doubles]:
        """Maps whose stress a target might report by mistake, by description."""
        return {} if self.start is None else {"the start": self.start}

    @abstractmethod
    def step(self, Y: Doubles) -> Doubles:
        """One step of SMACOF from a map."""

    def judge(self, answer: Answer) -> list[Check]:
        if not self.used.any():
            return []
        given, init = columns(answer.values["Y"]), self.args["init"]
        width = float(np.ptp(given, axis=0).max())
        sizes = [1.0, float(self._filled.max())] + ([] if init is None else [float(np.ptp(init, axis=0).max())])
        if width <= max(COLLAPSE * min(sizes), 4 * self.eps * float(abs(given).max())):
            collapsed = self.holds("spread", False, f"the map is {width:.2g} wide")
            return [collapsed if min(sizes) else self.skip("spread", "the start is a single point")]
        Y, reported = self.scaled_map(answer), float(answer.values["stress"].real.item())
        return [self.holds("spread", True, ""), reported_stress(self, Y, reported), *progress(self, Y)]

    def at_most(self, name: str, value: float, ceiling: float, detail: str) -> Check:
        """A check whose ratio is the share of the permitted stress that was used."""
        ratio = float(f"{value / ceiling:.3g}") if value < 1e100 else 1e300
        ok = value <= ceiling
        return check(f"{self.operation}.{name}", "pass" if ok else "fail", detail, ratio=ratio, limit=1)

    def rescaled(self, shift: int) -> Self:
        problem = super().rescaled(shift)
        problem.best = self.best
        return problem

    def relabelled(self, order: Array) -> Self:
        tables = {key: self.args[key][np.ix_(order, order)] for key in ("D", "weights", "missing") if key in self.args}
        return self.variant(tables | {"init": None if self.start is None else self.args["init"][order]})

    def related(self, relation: str, order: Array, shift: int) -> Sequence[Self]:
        if relation == "steps":
            return [self.variant({"max_iter": steps}) for steps in range(1, min(self.args["max_iter"], 50))]
        if relation == "relabelled" and self.start is not None:
            nudge = 1 + 4 * self.eps * seeded.bell("nudge", *self.start.shape)
            return [self.relabelled(order), self.variant({"init": self.args["init"] * nudge})]
        return super().related(relation, order, shift)

    def shape_of(self, answer: Answer, order: Any = slice(None)) -> Doubles:
        """The distances by which two runs are compared."""
        return pair_distances(self.scaled_map(answer)[order])

    def agreement(
        self, relation: str, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Check]:
        if relation == "steps":
            return [never_rises(self, [*later, (self, first)])]
        return same_map(self, relation, order, first, later)

    def picture(self, answer: Answer | None) -> Picture | None:
        reference, caption = (self.start, "The start.") if self.best is None else (self.best, "The best known map.")
        if reference is None:
            return None
        Y = None if answer is None else self.comparable(self.scaled_map(answer), reference)
        D = self.table if self.weights is None else np.where(self.weights > 0, self.table, math.nan)
        return pictures.picture(D, reference - reference.mean(axis=0), Y, None, caption)

    def comparable(self, Y: Doubles, reference: Doubles) -> Doubles:
        return np.asarray(Y - Y.mean(axis=0))

    def sketch(self, answer: Answer) -> tuple[list[float], str]:
        shape = self.shape_of(answer)[:, None]
        return [round(value, 3) for value in pictures.sketch(shape)], "another minimum, objective or stopping rule"

    def truth(self, digits: int) -> Quantities:
        if self.args["init"] is None:
            return {}
        D, ties = validity.symmetrised(self._filled), self.conventions.ties
        return {
            "start_stress": lambda: stress(
                D, self.args["init"], self.formula, ties=ties, weights=self.weights, digits=digits
            )
        }
