"""The suite's judge on a saved map, with what its digits, the table's digits and single precision can excuse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np

from mdscheck.analysis.methods import Verdict
from mdscheck.judging.trial import judge_answer
from mdscheck.operations import classical, rules
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.problem import MapProblem
from mdscheck.operations.gram.rules import GRAM, SPECTRUM, SUBSPACE
from mdscheck.operations.gram.tolerance import Slack
from mdscheck.operations.rulings import DECISIVE, DOUBLE, SINGLE, Precision, Ruling, failed
from mdscheck.protocol.messages import Answer
from mdsref.bounds import Doubles, norm
from mdsref.implicit import Tile, tiled_product

Excuse = Literal["table-rounded", "single-precision"]

# What a table says about itself is for `inspect`. A saved map has no way to say it.
_NOT_ABOUT_THE_MAP = (rules.ANSWERS, rules.INPUT_UNTOUCHED, classical.SIGNALS_NON_EUCLIDEAN, classical.QUIET)

_NARROWER = 0.99 / 4
"""A narrowed tolerance stays this far inside the widest that can decide, for the checks that amplify it."""

_ALL_DIGITS = 17
"""No more digits than a double has can be asked for."""


class Shortfall(msgspec.Struct, frozen=True):
    """How many ``more`` digits the map or the table needs for a verdict."""

    of: Literal["map", "table"]
    more: int


@dataclass(frozen=True)
class Outcome:
    """A verdict with its rulings, the problem with the slack that gave it, and what had to be excused."""

    verdict: Verdict
    rulings: list[Ruling]
    problem: MapProblem
    excuses: tuple[Excuse, ...] = ()


def saving_slack(errors: Doubles) -> Slack:
    """How far saving can have moved a whole map, and any one point, given the ``errors`` of its coordinates."""
    largest = float(errors.max(initial=0))
    rows = np.linalg.norm(errors / (largest or 1), axis=1)
    return Slack(whole=largest * norm(rows), row=largest * float(rows.max()))


def judge(problem: MapProblem, Y: Doubles) -> Outcome:
    """The suite's rulings on the map Y. It passes only if enough of them could be decided."""
    rulings = [one for one in judge_answer(problem, Answer({"Y": Y})) if one.rule not in _NOT_ABOUT_THE_MAP]
    if failed(rulings):
        return Outcome("fail", rulings, problem)
    passed = {ruling.rule for ruling in rulings if ruling.status == "pass"}
    enough = SPECTRUM in passed and (SUBSPACE in passed or GRAM in passed or not problem.truth.gram.size)
    return Outcome("pass" if enough else "undecided", rulings, problem)


@dataclass(frozen=True, eq=False)
class SavedMap:
    """A map Y in the table's units, as an answer to ``problem``. ``errors`` bound what saving did to each entry."""

    problem: MapProblem
    Y: Doubles
    errors: Doubles
    blur: Tile | None
    """What the table's rounding can do to half of each scaled square. None if the table is exact."""
    single: bool
    """Whether the table or the map shows that it went through single precision."""

    @cached_property
    def _slack(self) -> Slack:
        shift = self.problem.truth.shift
        errors = np.ldexp(shifted(self.errors, shift), shift)  # held to sizes that the judge can square
        return replace(saving_slack(errors), table=self.problem.slack.table)

    @cached_property
    def strictly(self) -> Outcome:
        """The outcome when only the map's own digits are allowed for."""
        outcome = judge(self.problem.allowing(self._slack), self.Y)
        if outcome.verdict == "undecided" and (as_exact := judge(self.problem, self.Y)).verdict == "pass":
            return as_exact
        return outcome

    @cached_property
    def leniently(self) -> Outcome:
        """The outcome with the fewest excuses that let the map pass; failing that, with those that leave it open."""
        best = self.strictly
        if best.verdict != "fail" or not np.isfinite(self.Y).all():
            return best
        for excuses in self._excuses():
            outcome = self._excused(excuses)
            if outcome.verdict == "pass":
                return outcome
            # Single precision that nothing shows is believed only if it fits.
            if outcome.verdict == "undecided" and best.verdict == "fail" and (self.single or not _in_single(excuses)):
                best = outcome
        return best

    def _excuses(self) -> Iterator[tuple[Excuse, ...]]:
        if self.single:
            yield ("single-precision",)
        if self.blur:
            yield ("table-rounded",)
        if not self.single:
            yield ("single-precision",)
        if self.blur:
            yield ("table-rounded", "single-precision")

    def _excused(self, excuses: tuple[Excuse, ...]) -> Outcome:
        slack, (residual, bound) = self._slack, self._residuals
        if "table-rounded" in excuses:
            moved, entries = self._from_table
            slack, bound = replace(slack, table=slack.table + moved), bound + entries
        precision = SINGLE if _in_single(excuses) else DOUBLE
        truth = self.problem.truth
        arithmetic = precision.limit * precision.eps * truth.gram.size * abs(self._weighted(self.Y)).max()
        # A norm lets one point, or one short axis, spend what is allowed for all. Each entry is held to its own share.
        if (residual > bound + arithmetic).any():
            return self.strictly
        for held in self._single_precisions() if precision is SINGLE else [None]:
            outcome = judge(self.problem.allowing(replace(slack, precision=held)), self.Y)
            if outcome.verdict == "pass":
                break
        return replace(outcome, excuses=excuses)

    def _single_precisions(self) -> list[Precision]:
        """On a large table its tolerance is too wide for a verdict, but a right map usually meets a narrower one."""
        truth = self.problem.truth
        decidable = DECISIVE * float(truth.leading().values[0]) / (SINGLE.limit * truth.gram.unit(1) or 1)
        return [replace(SINGLE, eps=min(SINGLE.eps, _NARROWER * decidable)), SINGLE]

    def _weighted(self, lengths: Doubles) -> Doubles:
        """Coordinates on the scale of the Gram matrix."""
        return np.asarray(shifted(lengths, self.problem.truth.shift) * self.problem.truth.gram.roots)

    @cached_property
    def _residuals(self) -> tuple[Doubles, Doubles]:
        """|BY − Y(YᵀY)|, which is zero for a right map, and the most that saving the map can make of each entry."""
        gram, Y, H = self.problem.truth.gram, self._weighted(self.Y), self._weighted(self.errors)
        G, size = Y.T @ Y, abs(Y) + H
        bound = gram.sizes_times(H)
        bound += H @ abs(G) + size @ (H.T @ size + size.T @ H)
        return abs(gram.times(Y) - Y @ G), bound

    @cached_property
    def _from_table(self) -> tuple[float, Doubles]:
        """What the table's rounding can do: as the slack of the suite's judge, and to each residual."""
        assert self.blur
        truth = self.problem.truth
        roots = truth.gram.roots
        weights = roots * roots / (roots * roots).sum()
        columns = np.hstack([weights, abs(self._weighted(self.Y)) * roots])
        products = tiled_product(self.blur, columns)
        # By Weyl's inequality no eigenvalue moves by more than the largest row sum. The judge allows 2n per unit.
        moved = float(np.ldexp(products[:, 0].max() / 2, truth.shift))
        return moved, roots * (products[:, 1:] + weights.T @ products[:, 1:])

    def shortfall(self, outcome: Outcome) -> Shortfall | None:
        """The digits that would let a right map pass, where ``outcome`` is undecided. None if no digits would."""
        truth, slack = self.problem.truth, outcome.problem.slack
        right = np.ldexp(truth.coordinates(), truth.shift)
        table_limits = "table-rounded" in outcome.excuses
        for more in range(1, _ALL_DIGITS):
            share = 10.0**-more
            finer = replace(slack, whole=slack.whole * share, row=slack.row * share, table=slack.table * share)
            if judge(self.problem.allowing(finer), right).verdict == "pass":
                return Shortfall("table" if table_limits else "map", more)
        return None


def _in_single(excuses: tuple[Excuse, ...]) -> bool:
    return "single-precision" in excuses
