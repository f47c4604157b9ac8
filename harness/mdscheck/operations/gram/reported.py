"""Checks on what is reported beside a classical map: eigenvalues, the share explained and the rank."""

import math
from typing import TYPE_CHECKING, get_args

import numpy as np

from mdscheck.operations.problem import UNDECIDED, listed
from mdscheck.protocol.conventions import Listing, Total
from mdscheck.report import Check
from mdsref.bounds import Doubles, Enclosure, norm
from mdsref.numbers import Array

if TYPE_CHECKING:
    from mdscheck.operations.gram.problem import GramProblem


class ReportJudge:
    """``known`` must hold all the eigenvalues."""

    def __init__(self, problem: "GramProblem", known: Enclosure) -> None:
        self.problem, self.known, self.values = problem, known, known.values
        self.size = float(abs(self.values).max())
        self.unit = problem.unit(known)
        self.cutoff = problem.cutoff(known)
        self.approximation = problem.approximation(known)
        self.negligible = problem.negligible(known)
        self.positive = int((self.values > self.negligible).sum())

    def checks(self, values: dict[str, Array]) -> list[Check]:
        judges = {"eigenvalues": self._eigenvalues, "fit": self._fit, "rank": self._rank}
        return [judge(values[name]) for name, judge in judges.items() if name in values and self.size]

    def _expected(self, given: Array, listing: Listing) -> Doubles | None:
        """What a list of this length should hold; None if no such list is allowed."""
        true, m, n = self.values, len(given), len(self.values)
        if listing == "nonzero":
            negative = int((given.real < 0).sum())
            left_out = true[m - negative : n - negative]
            fits = m <= n and (abs(left_out) <= self.negligible).all()
            return np.concatenate([true[: m - negative], true[n - negative :]]) if fits else None
        least = {"all": n, "positive": self.positive}.get(listing, min(self.problem.k, self.positive))
        most = int((true > -self.negligible).sum()) if listing == "positive" else n
        if not least <= m <= most:
            return None
        return np.maximum(true[:m], 0) if listing == "clipped" else true[:m]

    def _error(self, given: Array, listing: Listing, divisor: str) -> float:
        n = len(self.values)
        given = given * {"1": 1, "n": n, "n-1": n - 1}[divisor]
        expected = self._expected(given, listing)
        if expected is None or not np.isfinite(given).all():
            return math.inf
        errors = abs(given - expected)
        return float(np.where(abs(expected) <= self.cutoff, np.minimum(errors, abs(given)), errors).max(initial=0))

    def _eigenvalues(self, reported: Array) -> Check:
        conventions, reported = self.problem.conventions, reported.ravel()
        half = 2.0**-self.problem.shift
        given = reported * half * half

        def detail() -> str:
            text = f"reported {listed(reported)} ({len(reported)} in all), and B has "
            text += f"{self.problem.listed(self.values)} ({len(self.values)} in all)"
            for divisor in ("1", "n", "n-1"):
                for listing in get_args(Listing):
                    if self._error(given, listing, divisor) <= self.problem.limit * self.unit:
                        return f"{text}; right if declared as eigenvalues={listing}, eigenvalue_divisor={divisor}"
            return text

        error = self._error(given, conventions.eigenvalues, conventions.eigenvalue_divisor)
        return self.problem.bounded(
            "eigenvalues",
            error,
            self.unit,
            self.size,
            detail,
            doubt=self.known.radius,
            allowance=self.approximation,
        )

    def _shares(self, reported: Array, total: Total) -> tuple[Doubles, float]:
        """The true value of one overall share, or of a share for each axis, and their denominator."""
        positive = np.maximum(self.values, 0)
        whole = float({"absolute": abs(self.values), "positive": positive, "trace": self.values}[total].sum())
        if not reported.ndim:
            return positive[: self.problem.k].sum() / whole, whole
        count = min(len(self.values), max(len(reported), min(self.problem.k, self.positive)))
        signed = (reported.real < 0).any()
        return (self.values if signed else positive)[:count] / whole, whole

    def _fit(self, reported: Array) -> Check:
        reported = reported.ravel() if reported.ndim else reported

        def miss(total: Total) -> float:
            true = self._shares(reported, total)[0]
            return float(abs(reported - true).max(initial=0)) if true.shape == reported.shape else math.inf

        def detail() -> str:
            text = f"reported {listed(reported.ravel())}, and fit={declared} gives {listed(np.ravel(true))}"
            matches = [total for total in get_args(Total) if miss(total) <= self.problem.limit * unit]
            return f"{text}; it matches fit={matches[0]}" if matches else text

        declared = self.problem.conventions.fit
        true, whole = self._shares(reported, declared)
        n, k = len(self.values), min(self.problem.k, len(self.values))
        size = float(np.max(true))
        # The errors of n eigenvalues add up to at most √n times their Frobenius norm.
        spread = (math.sqrt(k) + math.sqrt(n) * size) / whole
        unit = self.unit * spread
        cut = float(abs(self.values[abs(self.values) <= self.cutoff]).sum())
        allowance = (cut * (1 + size) + k * self.approximation) / whole
        doubt = self.known.radius * spread
        return self.problem.bounded("fit", miss(declared), unit, size, detail, doubt=doubt, allowance=allowance)

    def _rank(self, reported: Array) -> Check:
        # Rounding the distances moves no eigenvalue by more than half of this.
        noise = self.problem.eps * self.problem.gram.size
        rank = float(reported.real.item()) if reported.size == 1 else math.nan
        surely, possibly = ((self.values > noise / 2 + s * self.known.radius).sum() for s in (1, -1))
        if max(surely, self.positive) < rank <= possibly:
            return self.problem.skip("rank", UNDECIDED)
        ok = self.positive <= rank <= max(surely, self.positive) and rank % 1 == 0
        detail = f"reported rank {rank:g}, and {self.positive} eigenvalues are positive beyond rounding"
        return self.problem.holds("rank", bool(ok), detail)


def tail(values: Doubles, keep: int) -> float:
    """The Frobenius norm of what is left after the ``keep`` eigenvalues of largest size."""
    return norm(np.sort(abs(values))[: max(len(values) - keep, 0)])
