"""What the operations that end in a classical map share."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

import mdsref
from mdscheck.operations import pictures
from mdscheck.operations.gram.judge import MapJudge, gram_distance
from mdscheck.operations.gram.reported import ReportJudge, tail
from mdscheck.operations.gram.truth import REFINE_UP_TO, GramTruth, gram_truth
from mdscheck.operations.problem import (
    SHOULD_LIMIT,
    SINGLE_EPS,
    UNDECIDED,
    Problem,
    Quantities,
    columns,
    listed,
    shifted,
)
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check, Picture
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure
from mdsref.numbers import Array, fractions, precise
from mdsref.stress import pair_distances, pairs

CHEAP_UP_TO = 1100
PRECISE_UP_TO = 120
"""Past this n, `show` and `export` give the double-precision reference and its proven radius."""


class GramProblem(Problem):
    noise = 0.0
    """A bound on the relative error of the squares of `table`, where it is computed from the input."""

    slack = 0.0
    """How far saving can have moved the map, in the Frobenius norm and the table's units."""
    row_slack = 0.0
    """How far saving can have moved any one point."""
    leeway = 0.0
    """How far the target's table can be from this one, in any entry."""

    def loosened(self, *, slack: float = 0.0, leeway: float = 0.0) -> Self:
        """The same problem, with more allowed for."""
        problem = copy.copy(self)
        problem.slack, problem.leeway = self.slack + slack, self.leeway + leeway
        return problem

    def in_single_precision(self, eps: float = SINGLE_EPS) -> Self:
        problem = copy.copy(self)
        problem.eps, problem.limit = eps, SHOULD_LIMIT
        return problem

    def variant(self, args: Args) -> Self:
        return super().variant(args).loosened(slack=self.slack, leeway=self.leeway)

    @property
    def k(self) -> int:
        return int(self.args["k"])

    @cached_property
    def table(self) -> Doubles:
        return self.distances(None)

    @abstractmethod
    def distances(self, digits: int | None) -> Array:
        """The table that the map is of, to so many digits or in doubles."""

    @cached_property
    def shift(self) -> int:
        return bounds.exponent(self.table)

    @cached_property
    def gram(self) -> GramTruth:
        return gram_truth(self.table, self.shift, self.noise)

    def known(self, complete: bool | None = None, guess: Doubles | None = None) -> Enclosure:
        """All the eigenvalues if ``complete``, the leading ones if not, and by default all if that is cheap."""
        complete = self.n <= CHEAP_UP_TO if complete is None else complete
        return self.gram.enclosure(self.k, complete or self.conventions.oversampling is not None, guess)

    def in_units(self, eigenvalues: Doubles) -> Doubles:
        return np.ldexp(eigenvalues, 2 * self.shift)

    def listed(self, eigenvalues: Doubles) -> str:
        return listed(eigenvalues, 2 * self.shift)

    def unit(self, known: Enclosure) -> float:
        return self.gram.unit(self.eps)

    def cutoff(self, known: Enclosure) -> float:
        """The eigenvalue up to which an axis may be dropped."""
        declared = self.conventions.rank_cutoff
        return declared * float(known.values[0]) + self.limit * self.unit(known) if declared else -1.0

    def approximation(self, known: Enclosure) -> float:
        """The error that a target which declares an approximate solver is allowed."""
        conventions = self.conventions
        allowed = conventions.tolerance * float(known.values[0])
        if self.leeway:
            moved = float(np.ldexp(self.leeway, -self.shift))
            allowed += self.n * moved * (2 + moved)
        if conventions.oversampling is not None:
            allowed += tail(known.values, self.k + conventions.oversampling)
        return allowed

    def negligible(self, known: Enclosure) -> float:
        """The size up to which an eigenvalue may be taken for zero."""
        return max(self.limit * self.unit(known), self.cutoff(known)) + self.conventions.tolerance * float(
            known.values[0]
        )

    def may_refuse(self) -> bool:
        known = self.known(complete=False)
        return self.k >= self.n or bool(known.values[self.k - 1] <= self.negligible(known))

    def misshapen(self, values: dict[str, Array]) -> str | None:
        Y = columns(values["Y"])
        if Y.ndim == 2 and len(Y) == self.n and Y.shape[1] <= self.k:
            return None
        return f"the map has shape {Y.shape}, and should have {self.n} rows and at most {self.k} columns"

    def scaled_map(self, answer: Answer) -> Doubles:
        return shifted(columns(answer.values["Y"]).real, self.shift)

    def judge(self, answer: Answer) -> list[Check]:
        reports = len(answer.values) > 1
        checks = self.judge_with(self.known(reports, guess=self.scaled_map(answer)), answer)
        if self.n <= REFINE_UP_TO and any(check.detail == UNDECIDED for check in checks):
            return self.judge_with(self.gram.refined, answer)
        return checks

    def judge_with(self, known: Enclosure, answer: Answer) -> list[Check]:
        checks = MapJudge(self, known, self.scaled_map(answer), float(np.ldexp(self.slack, -self.shift))).checks()
        return checks + ReportJudge(self, known).checks(answer.values) if len(answer.values) > 1 else checks

    def agreement(
        self, relation: str, order: Array, first: Answer, later: Sequence[tuple[Self, Answer]]
    ) -> list[Check]:
        if relation != "repeated":
            return []
        known = self.known(complete=False)
        error, top = (
            gram_distance(self.scaled_map(first), self.scaled_map(later[0][1])),
            float(known.values[0]),
        )
        ok = error <= 2 * self.limit * self.unit(known)
        return [self.holds("repeatable", ok, f"the two maps' inner products differ by {error / (top or 1):.2g} λ₁")]

    def true_map(self) -> Doubles:
        """The right map, in the reference's scaled units."""
        known, k = self.known(complete=False), min(self.k, self.n)
        return np.asarray(known.vectors[:, :k] * np.sqrt(np.maximum(known.values[:k], 0)))

    def freedom(self) -> str:
        known = self.known(complete=False)
        values, negligible = np.append(known.values, known.ceiling)[: self.k + 1], self.negligible(known)
        tied = (values[:-1] - values[1:] <= 1e-6 * values[0]) & (values[:-1] > negligible)
        if len(tied) == self.k and tied[-1]:
            return "a tie across the cut"
        return "a rotation within a tie" if tied.any() else ""

    def picture(self, answer: Answer | None) -> Picture:
        Y = self.scaled_map(answer) if answer else None
        caption = "The first two axes of the true map."
        if self.freedom() == "a tie across the cut":
            caption += " A tie crosses the cut, so other maps are right too."
        return pictures.picture(shifted(self.table, self.shift), self.true_map(), Y, self.known().values, caption)

    def sketch(self, answer: Answer) -> tuple[list[float], str]:
        return pictures.sketch(self.scaled_map(answer)), self.freedom()

    def truth(self, digits: int) -> Quantities:
        if digits < 20 and self.n > PRECISE_UP_TO:
            return {
                "eigenvalues": lambda: self.in_units(self.known().values),
                "eigenvalue_radius": lambda: self.in_units(np.array(self.known().radius)),
                "coordinates": lambda: np.ldexp(self.true_map(), self.shift),
            }
        table = cache(lambda: self.distances(digits))
        spectrum = cache(lambda: mdsref.spectrum(table(), digits))
        k = min(self.k, self.n - 1)
        Y = cache(lambda: precise(spectrum().embedding(k), digits))

        def signs() -> tuple[bool, int]:
            """Whether B is semidefinite, and its rank: exactly, unless the input is irrational."""
            if all(value.denominator < 2**128 for value in fractions(table()).flat):
                exact = mdsref.euclidean(table())
                return exact.euclidean, exact.rank
            values = precise(spectrum().values, digits)
            clear = abs(values) > abs(values).max() / 10 ** (digits - 5)
            return not (values[clear] < 0).any(), int(clear.sum())

        def squares() -> Any:
            return precise(table(), digits) ** 2

        def is_metric() -> bool:
            D = precise(table(), digits)
            return all((D - D[via] - D[via, :, None] <= D / 10 ** (digits - 5)).all() for via in range(self.n))

        return {
            "eigenvalues": lambda: spectrum().values,
            "coordinates": Y,
            "strain": lambda: spectrum().strain(k).total,
            "mardia": lambda: spectrum().mardia(k),
            "distances": lambda: pair_distances(Y()),
            "mean_distance_error": lambda: mdsref.distance_errors(table(), Y(), digits).mean,
            "column_norms": lambda: np.sqrt((Y() ** 2).sum(axis=0)),
            "variances": lambda: precise(spectrum().values[:k], digits) / (self.n - 1),
            "gram": lambda: mdsref.gram(table(), digits),
            "row_means": lambda: squares().sum(axis=1) / self.n,
            "grand_mean": lambda: squares().sum() / self.n**2,
            "geodesics": lambda: table()[pairs(self.n)],
            "euclidean": lambda: signs()[0],
            "rank": lambda: signs()[1],
            "triangle_inequality": is_metric,
        }
