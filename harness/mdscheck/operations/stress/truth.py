"""What is known about a stress problem: its objective, its start and the best map found so far."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta
from typing_extensions import override

from mdscheck.protocol.conventions import Conventions
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties, monotone_fit
from mdsref.numbers import Array
from mdsref.stress import Formula, guttman, pair_distances, pairs, square, stress

Reported = Literal["raw", "per-input", "per-map", "sammon", "stress-1", "stress-2", "stress-1-lagged", "per-disparity"]

ORDINAL_FORMULAS = ("stress-1", "stress-2", "stress-1-lagged", "per-disparity")
"""Those that compare the map with disparities, and not with the table itself."""


class StressConventions(Conventions, frozen=True):
    """What a stress method may declare."""

    held_by: ClassVar = {"stress": ("stress",), "percent": ("stress",), "ties": ("stress",)}

    tolerance: Annotated[float, Meta(ge=0, le=1e-2)] = 0.0
    stress: Reported = "raw"
    percent: bool = False
    ties: Ties = "secondary"
    smacof: bool = False
    weights: bool = False
    missing: bool | Literal["with-start"] = False
    distinct: bool = False
    units: Literal["input", "normalised", "free"] = "input"
    start: bool = True
    iteration_limit: bool = True
    raises_at_limit: bool = False

    @override
    def strengths(self) -> dict[str, float]:
        return super().strengths() | {
            "tolerance": -self.tolerance,
            "stress": self.stress != "stress-1-lagged",
            "smacof": self.smacof,
            "weights": self.weights,
            "missing": (False, "with-start", True).index(self.missing),
            "distinct": not self.distinct,
            "units": self.units != "free",
            "start": self.start,
            "iteration_limit": self.iteration_limit,
            "raises_at_limit": not self.raises_at_limit,
        }

    @override
    def contradiction(self) -> str | None:
        if self.smacof and not (self.start and self.iteration_limit):
            return "the steps of SMACOF cannot be shown without a start and an iteration limit; leave out smacof"
        if self.missing == "with-start" and not self.start:
            return "a method that takes no start cannot need one for missing values"
        if self.raises_at_limit and not self.iteration_limit:
            return "a method without an iteration limit cannot raise at it"
        return None


@dataclass(frozen=True, kw_only=True)
class StressTruth:
    """The table and the maps are divided by 2^shift, to lie near 1. A missing pair has the weight 0.

    If ``ordinal``, only the order of the dissimilarities is fitted. ``start`` is None for the
    target's own, and ``max_iter`` is infinite if it takes no limit.
    """

    table: Doubles
    shift: int
    weights: Array | None
    formula: Formula
    ties: Ties
    ordinal: bool
    start: Doubles | None
    best: Doubles | None
    max_iter: float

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

    def squared_sine(self, Y: Doubles) -> float:
        """Of the angle between the table and a map's distances: the least squared relative stress at any scale."""
        d, w = pair_distances(Y), self.pair_weights
        return max(float(1 - (w[w > 0] * self.used @ d[w > 0]) ** 2 / (self.total * (w @ d**2))), 0)

    @cached_property
    def step_weights(self) -> Array | None:
        """The weights under which raw stress is the objective."""
        if self.formula != "sammon":
            return self.weights
        inverse = np.divide(1, self.table, out=np.zeros_like(self.table), where=self.table > 0)
        return inverse if self.weights is None else inverse * self.weights

    @cached_property
    def pair_weights(self) -> Doubles:
        """The weight of each pair, in the order of `pairs`."""
        index = pairs(len(self.table))
        return np.ones(len(index[0])) if self.weights is None else self.weights[index].astype(float)

    @cached_property
    def total(self) -> float:
        """Σ w δ²."""
        return float(self.pair_weights @ self.table[pairs(len(self.table))] ** 2)

    def disparities(self, distances: Doubles) -> Doubles:
        """The monotone fit to a map's distances. A pair without weight keeps its distance."""
        used, fit = self.pair_weights > 0, distances.copy()
        fit[used] = monotone_fit(self.used, distances[used], self.ties, self.pair_weights[used])
        return fit

    def step(self, Y: Doubles) -> Doubles:
        """The map after one step of SMACOF."""
        if not self.ordinal:
            return guttman(self.table, Y, weights=self.step_weights, digits=None)
        d, weights = pair_distances(Y), self.weights
        goal = self.disparities(d)
        if self.formula == "stress-2" and d.all() and (ratio := self.squared(Y, "stress-2")) < 1:
            # Majorising its denominator too gives a step of the same form, with each weight times this factor.
            factor = 1 - ratio + ratio * np.average(d, weights=self.pair_weights) / d
            goal, weights = goal / factor, square(self.pair_weights * factor, len(Y))
        return guttman(square(goal, len(Y)), Y, weights=weights, digits=None)
