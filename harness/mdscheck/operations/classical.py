"""``classical(D, k)``: the classical map of a table."""

from typing import Self

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import MAX_POINTS, Case
from mdscheck.operations import validity
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import SHOULD_LIMIT, SIMILAR, Problem, as_float
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref.bounds import Enclosure
from mdsref.numbers import Array

CLEARLY = 1e-6
"""An eigenvalue of this size relative to λ₁ is no accident of rounding."""


def dimensions(case: Case) -> int:
    return case.integer("k", 2, low=-MAX_POINTS)


class SquareProblem(Problem):
    """A problem whose main input has a row and a column for each object."""

    def umbrella(self) -> str | None:
        exact = np.array_equal(self.main, self.main.T, equal_nan=True)
        return super().umbrella() or (None if exact else "near-symmetric")

    def relabelled(self, order: Array) -> Self:
        return self.variant({self.scalable[0]: self.main[np.ix_(order, order)]})

    def similar(self) -> Self:
        changed = as_float(self.main).copy()
        i, j = self.n // 2, self.n // 2 - 1
        changed[i, j] = changed[j, i] = changed[i, j] * SIMILAR
        return self.variant({self.scalable[0]: changed})


class Classical(SquareProblem, GramProblem):
    operation = "classical"
    keys = inputs.TABLE_KEYS | {"k"}
    scalable = ("D",)

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        return {"D": inputs.table(case, exact), "k": dimensions(case)}

    def find_defect(self) -> str | None:
        return validity.table_defect(self.main) or validity.count_defect("k", self.k)

    def distances(self, digits: int | None) -> Array:
        D = validity.symmetrised(self.main)
        return D if digits else D.astype(float, copy=False)

    def judge_with(self, known: Enclosure, answer: Answer) -> list[Check]:
        return super().judge_with(known, answer) + self._signals(known, answer)

    def _signals(self, known: Enclosure, answer: Answer) -> list[Check]:
        """Where the table is clearly Euclidean, or clearly not, check what the target says of it."""
        top, lowest, values = float(known.values[0]), float(known.values[-1]), answer.values
        claim = bool(values["euclidean"].all()) if "euclidean" in values else None
        if lowest < -max(CLEARLY * top, self.negligible(known)):
            eigenvalues = values.get("eigenvalues", np.zeros(1)).real
            signalled = (
                bool(answer.warnings)
                or claim is False
                or eigenvalues.min(initial=0) < -1e-9 * eigenvalues.max(initial=0)
                or ("fit" in values and values["fit"].real.sum() < 1 - 1e-9)
            )
            fact = f"B has the eigenvalue {lowest / top:.3g} λ₁"
            checks = [self.holds("signals-non-euclidean", bool(signalled), f"{fact}, and nothing says so")]
            return checks + ([] if claim is None else [self.holds("euclidean", not claim, f"{fact}")])
        if not top or known.floor < -SHOULD_LIMIT * self.unit(known) or lowest < -self.gram.size * self.eps:
            return []
        checks = [] if claim is None else [self.holds("euclidean", claim, "B has no negative eigenvalue")]
        if self.k < self.n and known.values[self.k - 1] > CLEARLY * top and not self.freedom():
            checks.append(self.holds("quiet", not answer.warnings, f"it warns: {' '.join(answer.warnings[:1])}"))
        return checks
