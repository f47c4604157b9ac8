"""``procrustes(A, B)``: the orthogonal R that minimises ‖A − BR‖.

R is optimal exactly when RᵀBᵀA is symmetric and positive semidefinite. That test is of first order
in the error, and it holds for every optimum when the alignment is not unique.
"""

import math

import numpy as np

import mdsref
from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.operations import validity
from mdscheck.operations.problem import Problem, Quantities, normalised, shifted
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref import bounds
from mdsref.numbers import Array, precise


class Procrustes(Problem):
    operation = "procrustes"
    keys = inputs.POINT_KEYS | {"other", "noise"}
    outputs = ("R",)
    scalable = ("A", "B")

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        """B is ``other``, or else A, after ``turn`` and with ``noise`` added."""
        entry, A = case.entry, inputs.points(case, exact)
        B = A if entry.other is None else inputs.scaled(case, case.matrix("other", exact))
        if entry.turn and B.size:
            B = seeded.turned(f"turn {inputs.label(case)}", B.astype(float), entry.turn == "reflection")
        if entry.noise:
            wobble = seeded.bell(f"noise {inputs.label(case)}", *B.shape) * float(case.number("noise"))
            B = B.astype(float) + inputs.scaled(case, wobble)
        return {"A": A, "B": B.astype(A.dtype) if A.dtype == np.float32 else B}

    def find_defect(self) -> str | None:
        A, B = self.main, self.args["B"]
        defect = validity.points_defect(A, 1) or validity.points_defect(B, 1)
        return defect or (None if A.shape == B.shape else "maps of different shapes")

    def misshapen(self, values: dict[str, Array]) -> str | None:
        shape = (self.main.shape[1],) * 2
        return None if values["R"].shape == shape else f"R has shape {values['R'].shape}, and should have {shape}"

    def judge(self, answer: Answer) -> list[Check]:
        A, B, R = normalised(self.main), normalised(self.args["B"]), shifted(answer.values["R"], 0)
        d = len(R)
        unit = math.sqrt(self.n + d) * self.eps * bounds.norm(A) * bounds.norm(B)
        if self.conventions.centres:
            A, B = A - A.mean(axis=0), B - B.mean(axis=0)
        M, doubt = bounds.product(B.T, A)
        S = R.T @ M
        error = max(bounds.norm(S - S.T) / 2, -float(np.linalg.eigvalsh(S + S.T)[0]) / 2)
        size, skew = bounds.norm(M), bounds.norm(R.T @ R - np.eye(d))

        def detail() -> str:
            return f"RᵀBᵀA misses being symmetric and semidefinite by {error / (size or 1):.2g} of its size"

        checks = [
            self.bounded("orthogonal", skew, d * self.eps, 1, lambda: f"‖RᵀR − I‖ is {skew:.2g}"),
            self.bounded("optimal", error, unit, size, detail, doubt=doubt),
        ]
        return checks + self.accuracy(checks)

    def truth(self, digits: int) -> Quantities:
        A, B = (precise(self.args[name], digits) for name in self.scalable)
        if self.conventions.centres:
            A, B = A - A.sum(axis=0) / self.n, B - B.sum(axis=0) / self.n
        return {"rotation": lambda: mdsref.procrustes(A, B, digits).rotation}
