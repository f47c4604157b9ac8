"""A problem for a stress method. It hands the judges its truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from typing_extensions import override

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.format import Relation
from mdscheck.operations import pictures, validity
from mdscheck.operations.arrays import columns, normalised, shifted
from mdscheck.operations.problem import ORDINARY_RANGE, Reference, SquareProblem
from mdscheck.operations.rules import RELABELLING, REPEATABLE, UNITS, Rule
from mdscheck.operations.rulings import Ruling, holds, skipped
from mdscheck.operations.stress import keys
from mdscheck.operations.stress.judge import FULL_RUN, judge_progress
from mdscheck.operations.stress.reported import judge_stress
from mdscheck.operations.stress.rules import MISSING, SPREAD, STORAGE, WEIGHTS
from mdscheck.operations.stress.runs import change, judge_change, judge_family, judge_path, judge_start
from mdscheck.operations.stress.truth import StressConventions, StressTruth
from mdscheck.protocol.messages import Answer, Args, Signature
from mdscheck.report import Freedom, Picture, Reason
from mdsref import bounds, graphs
from mdsref.bounds import Doubles
from mdsref.numbers import Array
from mdsref.stress import Formula, pair_distances, pairs, stress

_COLLAPSE = 2.0**-20
"""A map has collapsed when it is this much smaller than the table, the start and 1 alike."""
_MOST_STEPS = 50
"""The relation ``steps`` makes one call for each smaller limit, up to this."""
_RESTARTS = 4
"""With the first run, a family has five."""
_ROUNDINGS = 4
"""A few units in the last place: what tells a control's start from the real one, or a point from its neighbour."""


def stress_signature(name: str) -> Signature:
    """The signature of the stress method of this name."""
    return Signature(
        name=name,
        arguments=("D", "k", "init", "max_iter"),
        keywords=("weights", "missing"),
        results=("Y", "stress"),
        optional=("stress",),
    )


@dataclass(frozen=True, eq=False)
class StressProblem(SquareProblem[StressConventions]):
    """No map is *the* answer, so a method is judged by how its map stands to the objective."""

    best: Doubles | None = None
    """The best known map of this very table, in its units."""

    scalable = ("D", "init")
    ordinal: ClassVar[bool]
    same_map_rules: ClassVar[dict[Relation, Rule]] = {
        "repeated": REPEATABLE,
        "relabelled": RELABELLING,
        "rescaled": UNITS,
        "recast": STORAGE,
    }
    """The relations under which the map must not change, with the rule for each."""

    @classmethod
    @override
    def arguments(cls, case: Case[keys.StressKeys], *, exact: bool = False) -> Args:
        return keys.arguments(case, exact=exact)

    @override
    def informed_by(self, case: Case[keys.StressKeys]) -> Self:
        best = keys.best(case)
        if best is None or self.defect:
            return self
        if best.shape != (self.n, self.args["k"]) or not np.isfinite(best).all():
            raise case.error("best", f"best must be a finite map of {self.n} rows and k columns")
        return replace(self, best=inputs.scaled(case, best))

    @cached_property
    def _filled(self) -> Array:
        return np.where(self.args["missing"], 0, self.main) if "missing" in self.args else self.main

    @cached_property
    def _weights(self) -> Array | None:
        if "missing" not in self.args:
            return self.args.get("weights")
        return np.where(self.args["missing"], 0, self.args.get("weights", 1 - np.eye(self.n)))

    @property
    def _formula(self) -> Formula:
        declared = self.conventions.stress
        return "stress-1" if declared == "stress-1-lagged" or declared == "per-disparity" else declared

    @cached_property
    @override
    def magnitude(self) -> int:
        return bounds.exponent(self._filled)

    @cached_property
    def truth(self) -> StressTruth:
        """The objective, and the maps that an answer is measured against."""
        init = self.args["init"] if self.conventions.start else None
        return StressTruth(
            table=shifted(validity.symmetrised(self._filled), self.magnitude),
            shift=self.magnitude,
            weights=self._weights,
            formula=self._formula,
            ties=self.conventions.ties,
            ordinal=self.ordinal,
            start=None if init is None else shifted(init, self.magnitude),
            best=None if self.best is None else shifted(self.best, self.magnitude),
            max_iter=self.args["max_iter"] if self.conventions.iteration_limit else math.inf,
        )

    @override
    def find_defect(self) -> str | None:
        init, k, W = self.args["init"], self.args["k"], self.args.get("weights")
        if defect := validity.table_defect(self._filled) or validity.count_defect("k", k):
            return defect
        if W is not None and (W.shape != self.main.shape or validity.table_defect(W)):
            return "weights that are negative or of another shape"
        if self._weights is not None and graphs.components(np.where(self._weights > 0, 1, math.inf)).max():
            return "weights that split the objects into groups"
        if init is not None and (init.shape != (self.n, k) or not np.isfinite(init).all()):
            return "a start that is not a finite map of n rows and k columns"
        return None

    @override
    def unsupported(self, relation: Relation | None = None) -> str | None:
        if relation == "steps" and not self.conventions.smacof:
            return "the target does not declare SMACOF"
        if not self.conventions.start and self.defect and not self.variant({"init": None}).defect:
            return "the target declares that it takes no start"
        for key in self.signature.keywords:
            if key in self.args and not getattr(self.conventions, key):
                return f"the target does not declare {key}"
        if "missing" in self.args and self.args["init"] is None and self.conventions.missing == "with-start":
            return "the target declares that it needs a start where values are missing"
        needs_distinct = self.conventions.distinct or self._formula == "sammon"
        if needs_distinct and not self.defect and not self.truth.used.all():
            return "the target declares that it needs distinct objects"
        return super().unsupported(relation)

    @override
    def may_refuse(self) -> bool:
        """Stress has no gradient where points of the start coincide, and no scale if all objects do."""
        if self.conventions.raises_at_limit:
            return True
        start = self.truth.start
        degenerate = start is not None and not pair_distances(start).all()
        return degenerate or not self.truth.used.any() or self.args["k"] >= self.n

    @override
    def umbrella(self) -> Rule | None:
        return super().umbrella() or next((rule for rule in (MISSING, WEIGHTS) if rule.name in self.args), None)

    @override
    def binds_relations(self) -> bool:
        return super().umbrella() is None

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        shape, wanted = columns(values["Y"]).shape, (self.n, self.args["k"])
        if shape != wanted:
            return f"the map has shape {shape}, and should have {wanted}"
        return None if np.size(values.get("stress", 0)) == 1 else "the stress is not a single number"

    def scaled_map(self, answer: Answer) -> Doubles:
        """An answer's map in the truth's scaled units."""
        Y, truth = columns(answer.values["Y"]).real, self.truth
        if self.conventions.units == "input":
            return shifted(Y, self.magnitude)
        if self.conventions.units == "normalised":
            return shifted(Y, 0) * math.sqrt(truth.total / len(truth.pair_weights))
        Y = normalised(Y)
        d = pair_distances(Y)
        w = truth.pair_weights if truth.step_weights is None else truth.step_weights[pairs(self.n)]
        return np.asarray(Y * (w @ (truth.table[pairs(self.n)] * d)) / (w @ d**2 or 1))

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        if not self.truth.used.any():
            return []
        spread = self._judge_spread(columns(answer.values["Y"]))
        if spread.status != "pass":
            return [spread]
        Y, rulings = self.scaled_map(answer), [spread]
        if "stress" in answer.values:
            reported = float(answer.values["stress"].real.item())
            rulings.append(judge_stress(self.truth, Y, reported, self.conventions, self.precision))
        return rulings + judge_progress(self.truth, Y, self.precision, smacof=self.conventions.smacof)

    def _judge_spread(self, given: Array) -> Ruling:
        init, width = self.args["init"] if self.conventions.start else None, float(np.ptp(given, axis=0).max())
        least = min(1.0, float(self._filled.max()), math.inf if init is None else float(np.ptp(init, axis=0).max()))
        wide = width > max(_COLLAPSE * least, _ROUNDINGS * self.precision.eps * float(abs(given).max()))
        if not wide and not least:
            return skipped(SPREAD, Reason.INAPPLICABLE, "the start is a single point")
        return holds(SPREAD, ok=wide, detail=f"the map is {width:.2g} wide")

    @override
    def variant(self, args: Args) -> Self:
        return replace(self, args=self.args | args, best=None)

    @override
    def rescaled(self, shift: int) -> Self:
        return replace(super().rescaled(shift), best=None if self.best is None else np.ldexp(self.best, shift))

    @override
    def nudged(self, ulps: int) -> Self:
        return replace(super().nudged(ulps), best=self.best)

    @override
    def _relabelled(self, order: Array) -> Self:
        tables = {key: self.args[key][np.ix_(order, order)] for key in ("D", "weights", "missing") if key in self.args}
        return self.variant(tables | {"init": None if self.args["init"] is None else self.args["init"][order]})

    @override
    def related(self, relation: Relation, order: Array, shift: int) -> Sequence[Self]:
        init = self.args["init"]
        if relation == "steps":
            return [self.variant({"max_iter": steps}) for steps in range(1, min(self.args["max_iter"], _MOST_STEPS))]
        if relation == "restarted":
            return [self._restarted(turn) for turn in range(_RESTARTS if self.args["max_iter"] >= FULL_RUN else 1)]
        if relation in ("relabelled", "recast") and init is not None:
            plain = self.variant({"D": self.main.astype(float), "init": init.astype(float)})
            nudge = 1 + _ROUNDINGS * self.precision.eps * seeded.bell("nudge", *init.shape)
            if relation == "recast":
                return [plain, plain.variant({"init": init * nudge})]
            return [self._relabelled(order), self.variant({"init": init * nudge})]
        return super().related(relation, order, shift)

    def _restarted(self, turn: int) -> Self:
        """Another random start. A full run also gets other labels, so that a seeded own start differs too."""
        problem, init = self, self.args["init"]
        if self.args["max_iter"] >= FULL_RUN:
            problem = self._relabelled(seeded.permutation(f"restart {turn}", self.n))
        if init is None:
            return problem
        return problem.variant({"init": np.ldexp(seeded.bell(f"restart {turn}", *init.shape), bounds.exponent(init))})

    def _shape(self, Y: Doubles) -> Doubles:
        """The distances by which two runs are compared."""
        return pair_distances(Y)

    @override
    def agreement(
        self, relation: Relation, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Ruling]:
        Y, maps = self.scaled_map(first), [problem.scaled_map(answer) for problem, answer in later]
        if relation == "steps":
            return [judge_path(self.truth, [*maps, Y], self.precision)]
        if relation == "restarted":
            return self._judge_restarts(Y, maps, [problem.truth for problem, _ in later])
        rule, used = self.same_map_rules.get(relation), self.truth.used
        on_a_path = self.conventions.smacof or (relation == "recast" and self.truth.max_iter < FULL_RUN)
        if rule is None or not (relation == "repeated" or (on_a_path and self.truth.start is not None)):
            return []
        if relation == "relabelled" and self.conventions.ties == "index" and len(set(used)) < len(used):
            return [skipped(rule, Reason.INAPPLICABLE, "under the declared tie rule, labels matter")]
        found = change(self._shape(Y[order] if relation == "relabelled" else Y), self._shape(maps[0]))
        unnudged = maps[0] if relation == "recast" else Y
        controls = [change(self._shape(unnudged), self._shape(control)) for control in maps[1:]]
        return [judge_change(rule, relation, found, controls, self.precision)]

    def _judge_restarts(self, Y: Doubles, maps: list[Doubles], truths: list[StressTruth]) -> list[Ruling]:
        runs = [(self.truth, Y), *zip(truths, maps, strict=True)]
        if any(math.isnan(truth.misfit(Z)) for truth, Z in runs):
            return []
        if len(runs) > _RESTARTS:
            return [judge_family(runs)]
        return [] if self.truth.start is None else [judge_start(self.truth, Y, maps[0])]

    @override
    def picture(self, answer: Answer | None) -> Picture | None:
        truth = self.truth
        model, caption = (truth.start, "The start.") if truth.best is None else (truth.best, "The best known map.")
        if model is None:
            return None
        Y = None if answer is None else self._drawn_over(self.scaled_map(answer), model)
        D = truth.table if truth.weights is None else np.where(truth.weights > 0, truth.table, math.nan)
        return pictures.picture(D, model - model.mean(axis=0), Y, None, caption)

    def _drawn_over(self, Y: Doubles, model: Doubles) -> Doubles:
        return np.asarray(Y - Y.mean(axis=0))

    @override
    def sketch(self, answer: Answer) -> tuple[list[float], Freedom]:
        shape = self._shape(self.scaled_map(answer))[:, None]
        return [round(value, 3) for value in pictures.sketch(shape)], Freedom.MINIMUM

    @override
    def reference(self, digits: int) -> Reference:
        D, init, ties = validity.symmetrised(self._filled), self.args["init"], self.conventions.ties
        if init is None:
            return {}
        used = self._working_digits(digits)
        return {"start_stress": lambda: stress(D, init, self._formula, ties=ties, weights=self._weights, digits=used)}

    def _working_digits(self, digits: int) -> int | None:
        """Those of the reference: None for doubles, where they suffice and no square leaves their range."""
        return None if self.doubles_suffice(digits) and abs(self.magnitude) <= ORDINARY_RANGE else digits
