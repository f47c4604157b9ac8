"""Checks on one answer of a stress method: the stress that it reports, and the progress that it made."""

import itertools
import math
from typing import TYPE_CHECKING

import numpy as np

from mdscheck.report import Check
from mdsref.bounds import Doubles
from mdsref.isotonic import Ties
from mdsref.stress import FORMULAS, Formula, stress

if TYPE_CHECKING:
    from mdscheck.operations.stress.problem import StressProblem

FULL_RUN = 100
"""From this many steps on, a method is expected to have converged."""
LOOSE_STOP = 1e-3
"""The squared relative stress that a loose but legitimate stopping rule may leave above a minimum."""


def _as_squared(problem: "StressProblem", reported: float, formula: Formula, percent: bool) -> float:
    """A reported stress on the scale of `StressProblem.squared`."""
    value = reported / 100 if percent else reported
    if formula == "raw":
        total = stress(problem.table, np.zeros((problem.n, 1)), weights=problem.weights, digits=None)
        return float(np.ldexp(value, -2 * problem.magnitude) / total)
    return value if formula == "sammon" else value * abs(value)


def reported_stress(problem: "StressProblem", Y: Doubles, reported: float) -> Check:
    conventions, formula = problem.conventions, problem.formula
    true, claimed = problem.squared(Y, formula), _as_squared(problem, reported, formula, conventions.percent)
    if math.isnan(true):
        return problem.skip("stress", "the stress of this map is undefined")
    error = abs(claimed - true)
    if conventions.stress == "stress-1-lagged" and claimed >= true:
        settled = problem.args["max_iter"] >= FULL_RUN and true < 0.5
        error = max(0, math.sqrt(claimed) - 1.1 * math.sqrt(true / (1 - true)) - 0.01) if settled else 0

    def detail() -> str:
        value = stress(problem.table, Y, formula, ties=conventions.ties, weights=problem.weights, digits=None)
        value = np.ldexp(value, 2 * problem.magnitude * (formula == "raw")) * (100 if conventions.percent else 1)
        return f"reported {reported:.9g}, and the map has {value:.9g} ({formula}){_mix_up(problem, Y, reported)}"

    # Distances taken from inner products lose half their digits when points nearly coincide.
    unit = problem.n * problem.eps + math.sqrt(problem.eps) * true / 128
    return problem.bounded("stress", error, unit, max(true, 1), detail, allowance=conventions.tolerance * true)


def _mix_up(problem: "StressProblem", Y: Doubles, reported: float) -> str:
    """Which other map or formula a wrong stress belongs to, if any."""

    def matches(value: float, other: float) -> bool:
        return abs(value - other) <= 1e-6 * other + 1e-14

    declared = problem.conventions
    claimed = _as_squared(problem, reported, problem.formula, declared.percent)
    for name, other in problem.earlier_maps().items():
        if matches(claimed, problem.squared(other, problem.formula)):
            return f"; it is the stress of {name}"
    if matches(claimed, 2 * problem.squared(Y, problem.formula)):
        return "; it counts every pair twice"
    rules: tuple[Ties, ...] = (declared.ties, "secondary", "primary", "index")
    for formula, percent, ties in itertools.product(FORMULAS, (False, True), rules):
        if matches(_as_squared(problem, reported, formula, percent), problem.squared(Y, formula, ties)):
            return f"; it matches stress={formula}{', percent' * percent}{f', ties={ties}' * (ties != declared.ties)}"
    return ""


def progress(problem: "StressProblem", Y: Doubles) -> list[Check]:
    end, best = problem.misfit(Y), math.nan if problem.best is None else problem.misfit(problem.best)
    full_run = problem.args["max_iter"] >= FULL_RUN
    if problem.start is None:
        checks = [_settled(problem, Y, end)] if full_run else []
        detail = f"relative stress {end:.4g}, and the best known is {best:.4g}"
        return checks + (
            [] if problem.best is None else [problem.at_most("best-known", end, 1.1 * best + 5e-3, detail)]
        )
    start = problem.misfit(problem.start)
    if math.isnan(start):
        return []
    noise = max(8 * math.sqrt(problem.eps), problem.rise)
    detail = f"the relative stress goes from {start:.6g} to {end:.6g}"
    checks = [problem.at_most("perfect" if start < 1e-12 else "descent", end, start + noise, detail)]
    excess = start**2 - best**2
    if full_run and excess > 2 * LOOSE_STOP:
        goal = math.sqrt(best**2 + max(0.1 * excess, LOOSE_STOP))
        checks.append(problem.at_most("converges", end, goal, f"{detail}; a minimum nearby has {best:.6g}"))
    return checks


def _settled(problem: "StressProblem", Y: Doubles, end: float) -> Check:
    """Whichever minimum the target's own start leads to, a few more steps gain little there."""
    for _ in range(3):
        Y = problem.step(Y)
    further = problem.misfit(Y)
    detail = (
        f"from its own start the relative stress ends at {end:.4g}, and three SMACOF steps take it to {further:.4g}"
    )
    return problem.at_most("converges", end, math.sqrt(1.25 * further**2 + 10 * LOOSE_STOP), detail)
