"""The judge of what is reported beside a classical map: eigenvalues, the share explained and the rank."""

import itertools
import math
from typing import get_args

import numpy as np

from mdscheck.operations.arrays import listed
from mdscheck.operations.gram.rules import EIGENVALUES, FIT, RANK
from mdscheck.operations.gram.tolerance import Divisor, Listing, MapConventions, Tolerance, Total
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.rulings import Ruling, bounded, holds, undecided
from mdscheck.report import Reason
from mdsref.bounds import Doubles, Enclosure
from mdsref.numbers import Array


def judge_reported(
    truth: MapTruth, known: Enclosure, values: dict[str, Array], tolerance: Tolerance, conventions: MapConventions
) -> list[Ruling]:
    """A ruling on each of an answer's ``values`` that describes the spectrum. ``known`` holds all the eigenvalues."""
    if len(values) == 1 or not known.values.any():
        return []
    spectrum = _Spectrum(truth, known, tolerance, conventions)
    judges = {"eigenvalues": spectrum.eigenvalues, "fit": spectrum.fit, "rank": spectrum.rank}
    return [judge(values[name]) for name, judge in judges.items() if name in values]


class _Spectrum:
    """The true eigenvalues, and a method for each rule."""

    def __init__(self, truth: MapTruth, known: Enclosure, tolerance: Tolerance, conventions: MapConventions) -> None:
        self.truth, self.tolerance, self.conventions = truth, tolerance, conventions
        self.values, self.radius = known.values, known.radius
        self.positive = int((self.values > tolerance.negligible).sum())

    def _expected(self, given: Array, listing: Listing) -> Doubles | None:
        """What a list of this length should hold; None if no such list is allowed."""
        true, m, n, negligible = self.values, len(given), len(self.values), self.tolerance.negligible
        most = int((true > -negligible).sum()) if listing == "positive" else n
        if m > most:  # padded with zeros, as the covariance of few points in many dimensions is
            head = self._expected(given[:most], listing)
            return None if head is None else np.pad(head, (0, m - most))
        if listing == "nonzero":
            negative = int((given.real < 0).sum())
            left_out = true[m - negative : n - negative]
            fits = (abs(left_out) <= negligible).all()
            return np.concatenate([true[: m - negative], true[n - negative :]]) if fits else None
        least = {"all": n, "positive": self.positive}.get(listing, min(self.truth.k, self.positive))
        if m < least:
            return None
        return np.maximum(true[:m], 0) if listing == "clipped" else true[:m]

    def _error(self, given: Array, listing: Listing, divisor: Divisor) -> float:
        n = len(self.values)
        given = given * {"1": 1, "n": n, "n-1": n - 1}[divisor]
        expected = self._expected(given, listing)
        if expected is None or not np.isfinite(given).all():
            return math.inf
        errors = abs(given - expected)
        may_go = abs(expected) <= self.tolerance.cutoff
        return float(np.where(may_go, np.minimum(errors, abs(given)), errors).max(initial=0))

    def eigenvalues(self, reported: Array) -> Ruling:
        tolerance, reported = self.tolerance, reported.ravel()
        half = 2.0**-self.truth.shift  # applied twice, since its square may not fit a double
        given = reported * half * half
        ruling = bounded(
            EIGENVALUES,
            self._error(given, self.conventions.eigenvalues, self.conventions.eigenvalue_divisor),
            unit=tolerance.unit,
            limit=tolerance.limit,
            size=float(abs(self.values).max()),
            detail=lambda: (
                f"reported {listed(reported)} ({len(reported)} in all), "
                f"and B has {self.truth.listed(self.values)} ({len(self.values)} in all)"
            ),
            doubt=self.radius,
            allowance=tolerance.approximation,
        )
        if ruling.status == "fail":
            for divisor, listing in itertools.product(get_args(Divisor), get_args(Listing)):
                if self._error(given, listing, divisor) <= tolerance.limit * tolerance.unit:
                    declaration = f"eigenvalues={listing}, eigenvalue_divisor={divisor}"
                    return ruling.because(Reason.OTHER_LISTING, f"; it matches {declaration}")
        return ruling

    def _shares(self, reported: Array, total: Total) -> tuple[Doubles, float]:
        """The true value of one overall share, or of a share for each axis, and their denominator."""
        positive = np.maximum(self.values, 0)
        whole = float({"absolute": abs(self.values), "positive": positive, "trace": self.values}[total].sum())
        if not reported.ndim:
            return positive[: self.truth.k].sum() / whole, whole
        count = max(len(reported), min(self.truth.k, self.positive))
        signed = (reported.real < 0).any()
        return np.pad(self.values if signed else positive, (0, count))[:count] / whole, whole

    def fit(self, reported: Array) -> Ruling:
        tolerance, declared = self.tolerance, self.conventions.fit
        reported = reported.ravel() if reported.ndim else reported

        def miss(total: Total) -> float:
            true = self._shares(reported, total)[0]
            return float(abs(reported - true).max(initial=0)) if true.shape == reported.shape else math.inf

        true, whole = self._shares(reported, declared)
        n, k = len(self.values), min(self.truth.k, len(self.values))
        size = float(np.max(true))
        # The errors of n eigenvalues add up to at most √n times their Frobenius norm.
        spread = (math.sqrt(k) + math.sqrt(n) * size) / whole
        unit = tolerance.unit * spread
        cut = float(abs(self.values[abs(self.values) <= tolerance.cutoff]).sum())
        ruling = bounded(
            FIT,
            miss(declared),
            unit=unit,
            limit=tolerance.limit,
            size=size,
            detail=lambda: f"reported {listed(reported.ravel())}, and fit={declared} gives {listed(np.ravel(true))}",
            doubt=self.radius * spread,
            allowance=(cut * (1 + size) + k * tolerance.approximation) / whole,
        )
        if ruling.status == "fail":
            for total in get_args(Total):
                if miss(total) <= tolerance.limit * unit:
                    return ruling.because(Reason.OTHER_TOTAL, f"; it matches fit={total}")
        return ruling

    def rank(self, reported: Array) -> Ruling:
        # Rounding the distances moves no eigenvalue by more than this.
        noise = self.tolerance.eps * self.truth.gram.size / 2
        rank = float(reported.real.item()) if reported.size == 1 else math.nan
        surely = max(int((self.values > noise + self.radius).sum()), self.positive)
        possibly = int((self.values > noise - self.radius).sum())
        if surely < rank <= possibly:
            return undecided(RANK)
        detail = f"reported rank {rank:g}, and {self.positive} eigenvalues are positive beyond rounding"
        return holds(RANK, ok=self.positive <= rank <= surely and rank % 1 == 0, detail=detail)
