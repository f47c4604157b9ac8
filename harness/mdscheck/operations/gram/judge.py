"""The judge of a classical map. It compares invariants and never coordinates; docs/judge.md has the formulas."""

import math
from typing import TYPE_CHECKING

import numpy as np

from mdscheck.operations.problem import failed
from mdscheck.report import Check
from mdsref.bounds import EPS, Doubles, Enclosure, norm

if TYPE_CHECKING:
    from mdscheck.operations.gram.problem import GramProblem


class MapJudge:
    """Y is in the reference's scaled units, and saving can have moved it by ``slack`` in the Frobenius norm."""

    def __init__(self, problem: "GramProblem", known: Enclosure, Y: Doubles, slack: float = 0.0) -> None:
        self.problem, self.known, self.Y, self.slack = problem, known, Y, slack
        self.k = min(problem.k, problem.n)
        self.wanted = np.maximum(known.values[: self.k], 0)
        self.top = float(self.wanted[0])
        self.unit = problem.unit(known)
        self.approximation = problem.approximation(known)
        self.axes, self.lengths, _ = np.linalg.svd(Y, full_matrices=False)
        self.kept = np.zeros(self.k)
        self.kept[: len(self.lengths)] = self.lengths**2
        may_go = self.wanted <= problem.cutoff(known)
        self.dropped = np.logical_or.accumulate(may_go & (self.kept < self.wanted / 2))
        self.longest = math.sqrt(self.top) + slack
        self.saving = slack * (2 * self.longest + slack)

    def checks(self) -> list[Check]:
        if not self.top:
            return [self.problem.holds("spectrum", not self._apart(), "the points coincide, but not on the map")]
        checks = [self._spectrum(), *self._subspace(), self._gram()]
        return checks if failed(checks) else [*checks, *self.problem.accuracy(checks), self._axes()]

    def _apart(self) -> bool:
        return bool(norm(self.Y) > self.slack + math.sqrt(self.problem.limit * self.unit))

    def _spectrum(self) -> Check:
        errors = np.minimum(abs(self.kept - self.wanted), np.where(self.dropped, self.kept, np.inf))
        if self.slack:
            # Saving moves a short axis's eigenvalue less than a long one's.
            errors = np.maximum(errors - self.slack * (2 * np.sqrt(self.wanted) + self.slack), 0)

        def detail() -> str:
            first = max(0, int(errors.argmax()) - 4)
            have, want = (self.problem.listed(v[first:]) for v in (self.kept, self.wanted))
            start = f" from axis {first + 1} on" if first else ""
            miss = errors.max() / self.top
            return f"the map's eigenvalues{start} are {have}, and should be {want} (off by {miss:.2g} λ₁)"

        doubt = self.known.radius + 4 * EPS * self.top
        return self.problem.bounded(
            "spectrum",
            float(errors.max()),
            self.unit,
            self.top,
            detail,
            doubt=doubt,
            allowance=self.approximation,
        )

    def _subspace(self) -> list[Check]:
        problem, truth = self.problem, self.problem.gram
        real = self.lengths**2 > problem.limit * self.unit + self.approximation + 4 * self.slack**2
        if not real.any():
            return []
        if stray := self._stray_point():
            return [problem.holds("subspace", False, stray)]
        U, s = self.axes[:, real], self.lengths[real]
        R = truth.B @ U - U * s**2
        residuals = np.sqrt((R * R).sum(axis=0))
        lowest = max(-self.known.floor, 0)
        units = self.unit + problem.eps * lowest * s[0] / s
        allowances = self.approximation + self.slack * (max(self.top, lowest) + 3 * self.longest**2) / s
        j = int(((residuals - allowances) / units).argmax())
        return [
            problem.bounded(
                "subspace",
                float(residuals[j]),
                float(units[j]),
                self.top,
                lambda: f"axis {j + 1} misses being an eigenvector by {residuals[j] / self.top:.2g} λ₁",
                doubt=truth.error + truth.n * EPS * truth.size / 4,
                allowance=float(allowances[j]),
            )
        ]

    def _stray_point(self) -> str | None:
        """The same test row by row, so that one point cannot spend what saving is allowed on all of them.

        For a right map BY = Y(YᵀY). Row i of the difference is bounded by the rounding of row i and
        by the sizes of row i of B and of Y, which are about √n times smaller than the whole.
        """
        problem, Y = self.problem, self.Y
        if not problem.row_slack:
            return None
        B, moved = problem.gram.B, float(np.ldexp(problem.row_slack, -problem.shift))
        arithmetic = problem.limit * self.unit + self.approximation
        errors = np.linalg.norm(B @ Y - Y @ (Y.T @ Y), axis=1)
        bounds = (
            np.sqrt(np.einsum("ij,ij->i", B, B)) * (self.slack + math.sqrt(self.k * arithmetic))
            + moved * self.longest**2
            + (np.linalg.norm(Y, axis=1) + moved) * self.saving
            + 2 * arithmetic * self.longest * math.sqrt(self.k)
        )
        i = int((errors / bounds).argmax())
        alone = errors[i] / bounds[i] > 1 and np.median(errors / bounds) < 1
        return f"object {i + 1} of the table is out of place" if alone else None

    def _gram(self) -> Check:
        values, k = self.known.values, self.k - int(self.dropped.sum())
        following = values[k] if k < len(values) else self.known.ceiling
        gap = max(values[k - 1] - following - 2 * self.known.radius, self.unit) if k else math.inf
        amplification = 1 + float(self.wanted[k - 1] / gap)
        error = gram_distance(self.Y, self.known.vectors[:, :k] * np.sqrt(self.wanted[:k]))
        return self.problem.bounded(
            "gram",
            error,
            self.unit * amplification,
            self.top,
            lambda: f"YYᵀ is off by {error / self.top:.2g} λ₁",
            doubt=3 * self.known.radius * amplification,
            allowance=self.saving + self.approximation * amplification * math.sqrt(self.k),
        )

    def _axes(self) -> Check:
        m = min(self.Y.shape[1], self.k)
        error = float(abs(self.Y[:, :m].T @ self.Y[:, :m] - np.diag(self.kept[:m])).max(initial=0))
        return self.problem.bounded(
            "axes",
            error,
            self.unit,
            self.top,
            lambda: f"YᵀY is off its sorted diagonal form by {error / self.top:.2g} λ₁",
            allowance=2 * self.saving + self.approximation,
        )


def gram_distance(Y: Doubles, Z: Doubles) -> float:
    """‖YYᵀ − ZZᵀ‖_F, without an n × n matrix when n is large."""
    if len(Y) > 64 and Y.shape[1] + Z.shape[1]:
        Y, Z = np.hsplit(np.linalg.qr(np.hstack([Y, Z]), mode="r"), [Y.shape[1]])
    return norm(Y @ Y.T - Z @ Z.T)
