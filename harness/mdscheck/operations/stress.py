"""What the two stress methods share.

Stress is not convex, so no map is *the* answer. The checks are those that hold at any local minimum.
"""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.conventions import Conventions
from mdscheck.operations import pictures, validity
from mdscheck.operations.classical import SquareProblem, dimensions
from mdscheck.operations.problem import Quantities, columns, shifted
from mdscheck.protocol import Answer, Args
from mdscheck.report import Check, Picture
from mdscheck.requirements import check
from mdsref import bounds, graphs
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties
from mdsref.numbers import Array
from mdsref.stress import FORMULAS, Formula, pair_distances, pairs, stress

DEFAULT_STEPS = 300
SAME_MAP = 1e-4
"""How far two runs' distances may differ, relative to the largest: room for numerical gradients."""


def _best(case: Case, exact: bool = False) -> Array | None:
    if case.entry.best is None:
        return None
    return inputs.plain_points(case, exact) if case.entry.best == "points" else case.matrix("best", exact)


def _start(case: Case, n: int, k: int, exact: bool) -> Array | None:
    entry = case.entry
    if entry.init is None:
        return None
    if entry.init == "random":
        start: Array | None = seeded.bell(f"start {inputs.label(case)}", n, max(k, 0))
    else:
        start = _best(case, exact) if entry.init == "best" else case.matrix("init", exact)
    if start is None:
        raise case.error("init", "init: best needs the key best")
    if entry.jitter:
        wobble = seeded.bell(f"jitter {inputs.label(case)}", *start.shape)
        start = start.astype(float) + float(case.number("jitter")) * wobble
    return inputs.scaled(case, start)


class StressProblem(SquareProblem):
    keys = inputs.TABLE_KEYS | {"k", "init", "jitter", "best", "max_iter", "weights", "missing"}
    scalable = ("D", "init")
    default_formula: ClassVar[Formula]
    slack: ClassVar[float]
    """How much stress, on the scale of stress-1, a loose stopping rule may leave or add."""

    best: Doubles | None = None
    """The best known map, in the table's scaled units."""

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        D, k = inputs.table(case, exact), dimensions(case)
        steps = case.integer("max_iter", DEFAULT_STEPS, low=1, high=100_000)
        args: Args = {"D": D, "k": k, "init": _start(case, len(D), k, exact), "max_iter": steps}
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
        problem, best = super().of(case, conventions), _best(case)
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
    def _used(self) -> Doubles:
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
        if not self.defect and (self.conventions.distinct or self.formula == "sammon") and not self._used.all():
            return "the target declares that it needs distinct objects"
        return super().unsupported()

    def may_refuse(self) -> bool:
        """Stress has no gradient where points of the start coincide, and no scale if all objects do."""
        degenerate = self.start is not None and not pair_distances(self.start).all()
        return degenerate or not self._used.any() or self.args["k"] >= self.n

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

    def as_squared(self, reported: float, formula: Formula, percent: bool) -> float:
        """A reported stress on the scale of `squared`."""
        value = reported / 100 if percent else reported
        if formula == "raw":
            total = stress(self.table, np.zeros((self.n, 1)), weights=self.weights, digits=None)
            return float(np.ldexp(value, -2 * self.magnitude) / total)
        return value if formula == "sammon" else value * abs(value)

    def misfit(self, Y: Doubles) -> float:
        """The root of the objective that the target declares it minimises."""
        return math.sqrt(self.squared(Y, "raw" if self.formula == "per-map" else self.formula))

    def earlier_maps(self) -> dict[str, Doubles]:
        """Maps whose stress a target might report by mistake, by description."""
        return {} if self.start is None else {"the start": self.start}

    def judge(self, answer: Answer) -> list[Check]:
        if not self._used.any():
            return []
        Y = self.scaled_map(answer)
        return [
            self._reported(Y, float(answer.values["stress"].real.item())),
            *self._progress(self.misfit(Y)),
        ]

    def _reported(self, Y: Doubles, reported: float) -> Check:
        conventions = self.conventions
        true, claimed = (
            self.squared(Y, self.formula),
            self.as_squared(reported, self.formula, conventions.percent),
        )
        if math.isnan(true):
            return self.skip("stress", "the stress of this map is undefined")
        # Distances taken from inner products lose half their digits when points nearly coincide.
        unit = self.n * self.eps + math.sqrt(self.eps) * true / 128
        error = abs(claimed - true)
        if conventions.stress == "stress-1-lagged" and claimed >= true:
            settled = self.args["max_iter"] >= DEFAULT_STEPS and true < 0.5
            error = max(0, math.sqrt(claimed) - 1.1 * math.sqrt(true / (1 - true)) - 0.01) if settled else 0

        def matches(value: float, other: float) -> bool:
            return abs(value - other) <= 1e-6 * other + 1e-14

        def detail() -> str:
            text = f"reported {reported:.9g}, and the map has {self._true_stress(Y):.9g} ({self.formula})"
            for name, other in self.earlier_maps().items():
                if matches(claimed, self.squared(other, self.formula)):
                    return f"{text}; it is the stress of {name}"
            if matches(claimed, 2 * true):
                return f"{text}; it counts every pair twice"
            rules: tuple[Ties, ...] = (conventions.ties, "secondary", "primary", "index")
            for formula, percent, ties in itertools.product(FORMULAS, (False, True), rules):
                if matches(self.as_squared(reported, formula, percent), self.squared(Y, formula, ties)):
                    rule = "" if ties == conventions.ties else f", ties={ties}"
                    return f"{text}; it matches stress={formula}{', percent' * percent}{rule}"
            return text

        return self.bounded("stress", error, unit, max(true, 1), detail, allowance=conventions.tolerance * true)

    def _true_stress(self, Y: Doubles) -> float:
        value = stress(self.table, Y, self.formula, ties=self.conventions.ties, weights=self.weights, digits=None)
        in_units = np.ldexp(value, 2 * self.magnitude) if self.formula == "raw" else value
        return float(in_units * (100 if self.conventions.percent else 1))

    def at_most(self, name: str, value: float, ceiling: float, detail: str) -> Check:
        """A check whose ratio is the share of the permitted stress that was used."""
        ratio = float(f"{value / ceiling:.3g}") if value < 1e100 else 1e300
        ok = value <= ceiling
        return check(f"{self.operation}.{name}", "pass" if ok else "fail", detail, ratio=ratio, limit=1)

    def _progress(self, end: float) -> list[Check]:
        noise = max(8 * math.sqrt(self.eps), self.slack)
        best = math.nan if self.best is None else self.misfit(self.best)
        if self.start is None:
            detail = f"relative stress {end:.4g}, and the best known is {best:.4g}"
            return [] if self.best is None else [self.at_most("best-known", end, 1.1 * best + 5e-3, detail)]
        start = self.misfit(self.start)
        if math.isnan(start):
            return []
        detail = f"the relative stress goes from {start:.6g} to {end:.6g}"
        checks = [self.at_most("perfect" if start < 1e-12 else "descent", end, start + noise, detail)]
        if start > 1.2 * best + 0.01:
            share = 0.01 if best < 1e-12 and not self.formula.startswith("stress") else 0.1
            goal = math.sqrt(best**2 + share * (start**2 - best**2))
            checks.append(self.at_most("converges", end, goal + noise, f"{detail}; a minimum nearby has {best:.6g}"))
        return checks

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
        return super().related(relation, order, shift)

    def shape_of(self, answer: Answer, order: Any = slice(None)) -> Doubles:
        """The distances by which two runs are compared."""
        return pair_distances(self.scaled_map(answer)[order])

    def agreement(
        self, relation: str, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Check]:
        if relation == "steps":
            path = [self.misfit(self.scaled_map(answer)) for _, answer in [*later, (self, first)]]
            rises = np.diff(path, prepend=path[0])
            step = int(rises.argmax())
            detail = f"step {step + 1} takes the relative stress from {path[step - 1]:.6g} to {path[step]:.6g}"
            return [
                self.holds("monotone", bool(rises[step] <= 8 * math.sqrt(self.eps)), detail)
            ] * self.conventions.smacof
        name = {
            "repeated": "repeatable",
            "relabelled": "relabelling",
            "rescaled": "units",
            "transformed": "ordinal",
        }.get(relation)
        if name is None or (self.start is None and relation != "repeated"):
            return []
        if relation == "relabelled" and self.conventions.ties == "index" and len(set(self._used)) < len(self._used):
            return [self.skip(name, "under the declared tie rule, labels matter")]
        other, answer = later[0]
        before = self.shape_of(first, order if relation == "relabelled" else slice(None))
        change = float(abs(before - other.shape_of(answer)).max() / (before.max() or 1))
        ceiling = max(SAME_MAP, 16 * math.sqrt(self.eps))
        return [
            self.at_most(name, change, ceiling, f"once {relation}, distances differ by {change:.2g} of the largest")
        ]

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
