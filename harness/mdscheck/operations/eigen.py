"""``eigen(B)``: all eigenvalues and eigenvectors of a symmetric matrix, judged by LAPACK's ratios."""

import math

import numpy as np

import mdsref
from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.operations import validity
from mdscheck.operations.classical import SquareProblem
from mdscheck.operations.problem import Quantities, listed, shifted
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref import bounds
from mdsref.numbers import Array, fractions


class Eigen(SquareProblem):
    operation = "eigen"
    keys = inputs.TABLE_KEYS | {"matrix"}
    outputs = ("eigenvalues", "eigenvectors")
    scalable = ("B",)

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        """``matrix`` is taken as it is. Any other input stands for its Gram matrix."""
        if case.entry.matrix is not None:
            return {"B": inputs.finished(case, case.matrix("matrix", exact))}
        D = inputs.plain_table(case, exact)
        if defect := validity.table_defect(D.astype(float)):
            raise case.error((), f"there is no Gram matrix for {defect}; give any other matrix as 'matrix'")
        return {"B": inputs.finished(case, fractions(mdsref.gram(D, 70).tolist()) if exact else bounds.gram(D))}

    def find_defect(self) -> str | None:
        return validity.symmetric_defect(self.main)

    def misshapen(self, values: dict[str, Array]) -> str | None:
        count, shape = values["eigenvalues"].size, values["eigenvectors"].shape
        if count == self.n and shape == (self.n, self.n):
            return None
        return f"{count} eigenvalues and vectors of shape {shape} for a matrix of order {self.n}"

    def judge(self, answer: Answer) -> list[Check]:
        B = shifted(validity.symmetrised(self.main), self.magnitude)
        given, V = (
            shifted(answer.values["eigenvalues"].ravel(), self.magnitude),
            shifted(answer.values["eigenvectors"], 0),
        )
        known = bounds.enclose(B)
        size, ordered = float(abs(known.values).max()), np.sort(given)[::-1]
        unit = self.n * self.eps * size
        doubt = math.sqrt(self.n) * bounds.EPS * size

        miss = float(abs(ordered - known.values).max())

        def both() -> str:
            have, want = (listed(values, self.magnitude) for values in (ordered, known.values))
            return f"the eigenvalues are {have}, and should be {want} (off by {miss / (size or 1):.2g} ‖B‖)"

        residual = float(np.linalg.norm(B @ V - V * given, 2))
        skew = float(np.linalg.norm(V.T @ V - np.eye(self.n), 2))
        checks = [
            self.bounded("values", miss, unit, size, both, doubt=known.radius),
            self.bounded(
                "residual",
                residual,
                unit,
                size,
                lambda: f"‖BV − VΛ‖ is {residual / (size or 1):.2g} ‖B‖",
                doubt=doubt,
            ),
            self.bounded("orthogonal", skew, self.n * self.eps, 1, lambda: f"‖VᵀV − I‖ is {skew:.2g}"),
        ]
        return checks + self.accuracy(checks)

    def truth(self, digits: int) -> Quantities:
        return {"eigenvalues": lambda: mdsref.symmetric_spectrum(validity.symmetrised(self.main), digits).values}
