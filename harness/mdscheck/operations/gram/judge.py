"""The judge of a classical map. It compares invariants and never coordinates; docs/judge.md has the formulas."""

import math

import numpy as np

from mdscheck.operations.gram.rules import AXES, GRAM, SPECTRUM, SUBSPACE
from mdscheck.operations.gram.tolerance import Tolerance
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.rulings import FULL_ACCURACY, Ruling, accuracy, bounded, failed, holds
from mdsref.bounds import EPS, Doubles, Enclosure, norm

_QUOTED_BEFORE = 4
"""A sentence about the worst axis quotes this many before it."""
_DIRECT_UP_TO = 64
"""Up to this n, forming YYᵀ is quicker than a QR factorisation."""


def judge_map(truth: MapTruth, known: Enclosure, Y: Doubles, tolerance: Tolerance) -> list[Ruling]:
    """The rulings on a scaled map Y. ``known`` holds the truth's eigenpairs, as precisely as they are needed."""
    if known.values[0] <= 0:
        together = norm(Y) <= tolerance.slack + math.sqrt(tolerance.limit * tolerance.unit)
        return [holds(SPECTRUM, ok=together, detail="the points coincide, but not on the map")]
    measured = _Measured(truth, known, Y, tolerance)
    subspace = measured.subspace()
    if any((ruling.ratio or 0) > FULL_ACCURACY for ruling in subspace) and measured.is_exact():
        subspace = []
    rulings = [measured.spectrum(), *subspace, measured.gram()]
    return rulings if failed(rulings) else [*rulings, *accuracy(rulings), measured.axes()]


class _Measured:
    """A map's principal axes beside the true ones, and a method for each rule."""

    def __init__(self, truth: MapTruth, known: Enclosure, Y: Doubles, tolerance: Tolerance) -> None:
        self.truth, self.known, self.Y, self.tolerance = truth, known, Y, tolerance
        self.k = min(truth.k, truth.gram.n)
        self.wanted = np.maximum(known.values[: self.k], 0)
        self.top = float(self.wanted[0])
        self.directions, self.lengths, _ = np.linalg.svd(Y, full_matrices=False)
        self.kept = np.zeros(self.k)
        self.kept[: len(self.lengths)] = self.lengths**2
        may_go = self.wanted <= tolerance.cutoff
        self.dropped = np.logical_or.accumulate(may_go & (self.kept < self.wanted / 2))
        self.longest = math.sqrt(self.top) + tolerance.slack
        self.saving = tolerance.slack * (2 * self.longest + tolerance.slack)

    def spectrum(self) -> Ruling:
        tolerance = self.tolerance
        errors = np.minimum(abs(self.kept - self.wanted), np.where(self.dropped, self.kept, np.inf))
        if tolerance.slack:
            # Saving moves a short axis's eigenvalue less than a long one's.
            errors = np.maximum(errors - tolerance.slack * (2 * np.sqrt(self.wanted) + tolerance.slack), 0)

        def detail() -> str:
            first = max(0, int(errors.argmax()) - _QUOTED_BEFORE)
            have, want = (self.truth.listed(values[first:]) for values in (self.kept, self.wanted))
            start = f" from axis {first + 1} on" if first else ""
            miss = errors.max() / self.top
            return f"the map's eigenvalues{start} are {have}, and should be {want} (off by {miss:.2g} λ₁)"

        svd_error = 4 * EPS * self.top
        return bounded(
            SPECTRUM,
            float(errors.max()),
            unit=tolerance.unit,
            limit=tolerance.limit,
            size=self.top,
            detail=detail,
            doubt=self.known.radius + svd_error,
            allowance=tolerance.approximation,
        )

    def subspace(self) -> list[Ruling]:
        tolerance, gram = self.tolerance, self.truth.gram
        real = self.lengths**2 > tolerance.limit * tolerance.unit + tolerance.approximation + 4 * tolerance.slack**2
        if not real.any():
            return []
        if (stray := self._stray_point()) is not None:
            return [holds(SUBSPACE, ok=False, detail=f"object {stray + 1} of the table is out of place")]
        U, s = self.directions[:, real], self.lengths[real]
        R = gram.times(U) - U * s**2
        residuals = np.sqrt((R * R).sum(axis=0))
        lowest = max(-self.known.floor, 0)
        units = tolerance.unit + tolerance.eps * lowest * s[0] / s
        allowances = tolerance.approximation + tolerance.slack * (max(self.top, lowest) + 3 * self.longest**2) / s
        j = int(((residuals - allowances) / units).argmax())
        return [
            bounded(
                SUBSPACE,
                float(residuals[j]),
                unit=float(units[j]),
                limit=tolerance.limit,
                size=self.top,
                detail=lambda: f"axis {j + 1} misses being an eigenvector by {residuals[j] / self.top:.2g} λ₁",
                doubt=gram.product_error,
                allowance=float(allowances[j]),
            )
        ]

    def is_exact(self) -> bool:
        """Whether YYᵀ is right to rounding, with no allowance for the gap. Its axes then need no test.

        Such a map may fail that test: computing it as BVΛ^−½ tilts a thin axis towards the negative ones.
        """
        error = gram_distance(self.Y, self.known.vectors[:, : self.k] * np.sqrt(self.wanted))
        return error <= self.tolerance.limit * self.tolerance.unit

    def _stray_point(self) -> int | None:
        """The same test row by row, so that one point cannot spend what saving is allowed on all of them.

        For a right map BY = Y(YᵀY). Row i of the difference is bounded by the rounding of row i and
        by the sizes of row i of B and of Y, which are about √n times smaller than the whole.
        """
        tolerance, gram, Y = self.tolerance, self.truth.gram, self.Y
        if not tolerance.row_slack:
            return None
        arithmetic = tolerance.limit * tolerance.unit + tolerance.approximation
        errors = np.linalg.norm(gram.times(Y) - Y @ (Y.T @ Y), axis=1)
        bounds = (
            tolerance.row_slack * self.longest**2
            + (np.linalg.norm(Y, axis=1) + tolerance.row_slack) * self.saving
            + 2 * arithmetic * self.longest * math.sqrt(self.k)
        )
        if (errors <= bounds).all():  # the last term costs a pass over the table
            return None
        bounds += gram.row_norms * (tolerance.slack + math.sqrt(self.k * arithmetic))
        i = int((errors / bounds).argmax())
        alone = errors[i] / bounds[i] > 1 and np.median(errors / bounds) < 1
        return i if alone else None

    def gram(self) -> Ruling:
        tolerance, known = self.tolerance, self.known
        k = self.k - int(self.dropped.sum())
        following = known.values[k] if k < len(known.values) else known.ceiling
        gap = max(known.values[k - 1] - following - 2 * known.radius, tolerance.unit) if k else math.inf
        amplification = 1 + float(self.wanted[k - 1] / gap)
        error = gram_distance(self.Y, known.vectors[:, :k] * np.sqrt(self.wanted[:k]))
        return bounded(
            GRAM,
            error,
            unit=tolerance.unit * amplification,
            limit=tolerance.limit,
            size=self.top,
            detail=lambda: f"YYᵀ is off by {error / self.top:.2g} λ₁",
            doubt=3 * known.radius * amplification,
            allowance=self.saving + tolerance.approximation * amplification * math.sqrt(self.k),
        )

    def axes(self) -> Ruling:
        m = min(self.Y.shape[1], self.k)
        error = float(abs(self.Y[:, :m].T @ self.Y[:, :m] - np.diag(self.kept[:m])).max(initial=0))
        return bounded(
            AXES,
            error,
            unit=self.tolerance.unit,
            limit=self.tolerance.limit,
            size=self.top,
            detail=lambda: f"YᵀY is off its sorted diagonal form by {error / self.top:.2g} λ₁",
            allowance=2 * self.saving + self.tolerance.approximation,
        )


def gram_distance(Y: Doubles, Z: Doubles) -> float:
    """‖YYᵀ − ZZᵀ‖_F, without an n × n matrix when n is large."""
    if len(Y) > _DIRECT_UP_TO and Y.shape[1] + Z.shape[1]:
        Y, Z = np.hsplit(np.linalg.qr(np.hstack([Y, Z]), mode="r"), [Y.shape[1]])
    return norm(Y @ Y.T - Z @ Z.T)
