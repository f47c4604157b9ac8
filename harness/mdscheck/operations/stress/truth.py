"""What is known about a stress problem: its objective, its start and the best map found so far."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from typing_extensions import override

from mdscheck.protocol.conventions import Conventions
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties, monotone_fit
from mdsref.numbers import Array
from mdsref.stress import Formula, guttman, pair_distances, pairs, square, stress

Reported = Literal["raw", "per-input", "per-map", "sammon", "stress-1", "stress-2", "stress-1-lagged"]


class StressConventions(Conventions, frozen=True):
    """What a stress method may declare."""

    held_by: ClassVar = {"stress": ("stress",), "percent": ("stress",), "ties": ("stress",)}

    tolerance: Annotated[float, Meta(ge=0, le=1e-2)] = 0.0
    stress: Reported = "raw"
    percent: bool = False
    ties: Ties = "secondary"
    smacof: bool = False
    weights: bool = False
    missing: bool = False
    distinct: bool = False

    @override
    def strengths(self) -> dict[str, float]:
        return super().strengths() | {
            "tolerance": -self.tolerance,
            "stress": self.stress != "stress-1-lagged",
            "smacof": self.smacof,
            "weights": self.weights,
            "missing": self.missing,
            "distinct": not self.distinct,
        }


@dataclass(frozen=True, kw_only=True)
class StressTruth:
    """The table and the maps are divided by 2^shift, to lie near 1. A missing pair has the weight 0.

    If ``ordinal``, only the order of the dissimilarities is fitted.
    """

    table: Doubles
    shift: int
    weights: Array | None
    formula: Formula
    ties: Ties
    ordinal: bool
    start: Doubles | None
    best: Doubles | None
    max_iter: int

    @cached_property
    def used(self) -> Doubles:
        """The dissimilarities that count."""
        given: Doubles = self.table[pairs(len(self.table))]
        return given if self.weights is None else given[self.weights[pairs(len(self.table))] > 0]

    def squared(self, Y: Doubles, formula: Formula, ties: Ties | None = None) -> float:
        """A map's stress as a squared fraction, free of units; nan where it is undefined."""
        formula = "per-input" if formula == "raw" else formula
        value = stress(self.table, Y, formula, ties=ties or self.ties, weights=self.weights, digits=None)
        return math.nan if value is None else float(value if formula == "sammon" else value * value)

    def misfit(self, Y: Doubles) -> float:
        """A map's relative stress: the root of the objective that the target declares it minimises."""
        return math.sqrt(self.squared(Y, "raw" if self.formula == "per-map" else self.formula))

    def step(self, Y: Doubles) -> Doubles:
        """The map after one step of SMACOF."""
        if not self.ordinal:
            return guttman(self.table, Y, weights=self.weights, digits=None)
        n, goal = len(Y), pair_distances(Y)
        used = slice(None) if self.weights is None else self.weights[pairs(n)] > 0
        weights = None if self.weights is None else self.weights[pairs(n)][used]
        goal[used] = monotone_fit(self.used, goal[used], self.ties, weights)
        return guttman(square(goal, n), Y, weights=self.weights, digits=None)
