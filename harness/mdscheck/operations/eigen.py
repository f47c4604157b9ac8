"""``eigen(B)``: all eigenvalues and eigenvectors of a symmetric matrix, judged by LAPACK's ratios."""

import math
from functools import cache
from typing import ClassVar

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.expressions import IRRATIONAL_DIGITS
from mdscheck.cases.format import Matrix, TableKeys, Vector
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import listed, shifted
from mdscheck.operations.problem import Reference, SquareProblem
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import ACCURACY, NEAR_SYMMETRIC, ORTHOGONAL, Rule
from mdscheck.operations.rulings import Ruling, accuracy, bounded
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args, Signature
from mdsref import bounds
from mdsref.numbers import Array, fractions

VALUES = Rule(
    name="values",
    level="MUST",
    text="The eigenvalues, in any order, are those of the matrix.",
    failure="the eigenvalues are wrong",
    on_values=True,
)
RESIDUAL = Rule(
    name="residual",
    level="MUST",
    text="BV = VΛ.",
    failure="the vectors are not eigenvectors",
    on_values=True,
)


class Keys(TableKeys, frozen=True):
    """``matrix`` is taken as it is. Any other input stands for its Gram matrix."""

    sources: ClassVar = (*TableKeys.sources, "matrix")

    matrix: Matrix | None = None


class Eigen(SquareProblem[Conventions]):
    """The eigenvalues may come in any order."""

    scalable = ("B",)

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        if case.entry.matrix is not None:
            return {"B": inputs.finished(case, case.matrix("matrix", exact=exact))}
        D = inputs.plain_table(case, exact=exact)
        if defect := validity.table_defect(D.astype(float)):
            raise case.error((), f"there is no Gram matrix for {defect}; give any other matrix as 'matrix'")
        B = fractions(mdsref.gram(D, IRRATIONAL_DIGITS).tolist()) if exact else bounds.gram(D)
        return {"B": inputs.finished(case, B)}

    @override
    def find_defect(self) -> str | None:
        return validity.symmetric_defect(self.main)

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        count, shape = values["eigenvalues"].size, values["eigenvectors"].shape
        if count == self.n and shape == (self.n, self.n):
            return None
        return f"{count} eigenvalues and vectors of shape {shape} for a matrix of order {self.n}"

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        B = shifted(validity.symmetrised(self.main), self.magnitude)
        given = shifted(answer.values["eigenvalues"].ravel(), self.magnitude)
        V = shifted(answer.values["eigenvectors"], 0)
        known = bounds.enclose(B)
        size, ordered = float(abs(known.values).max()), np.sort(given)[::-1]
        grain, limit = self.n * self.precision.eps, self.precision.limit

        miss = float(abs(ordered - known.values).max())
        residual = float(np.linalg.norm(B @ V - V * given, 2))
        skew = float(np.linalg.norm(V.T @ V - np.eye(self.n), 2))

        def both() -> str:
            have, want = (listed(values, self.magnitude) for values in (ordered, known.values))
            return f"the eigenvalues are {have}, and should be {want} (off by {miss / (size or 1):.2g} ‖B‖)"

        rulings = [
            bounded(VALUES, miss, unit=grain * size, limit=limit, size=size, detail=both, doubt=known.radius),
            bounded(
                RESIDUAL,
                residual,
                unit=grain * size,
                limit=limit,
                size=size,
                detail=lambda: f"‖BV − VΛ‖ is {residual / (size or 1):.2g} ‖B‖",
                doubt=math.sqrt(self.n) * bounds.EPS * size,
            ),
            bounded(ORTHOGONAL, skew, unit=grain, limit=limit, size=1, detail=lambda: f"‖VᵀV − I‖ is {skew:.2g}"),
        ]
        return rulings + accuracy(rulings)

    @override
    def reference(self, digits: int) -> Reference:
        B = validity.symmetrised(self.main)
        if not self.doubles_suffice(digits):
            return {"eigenvalues": lambda: mdsref.symmetric_spectrum(B, digits).values}
        known = cache(lambda: bounds.enclose(shifted(B, self.magnitude)))
        return {
            "eigenvalues": lambda: np.ldexp(known().values, self.magnitude),
            "eigenvalue_radius": lambda: np.asarray(np.ldexp(known().radius, self.magnitude)),
        }


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    if draw.integer(0, 1):
        return drawing.table(draw)[0] | drawing.scale(draw)
    n = draw.integer(1, 6)
    A = drawing.rows(draw, n, n)
    return {"matrix": [[A[min(i, j)][max(i, j)] for j in range(n)] for i in range(n)]} | drawing.scale(draw)


OPERATION = Operation(
    signature=Signature(name="eigen", arguments=("B",), results=("eigenvalues", "eigenvectors")),
    keys=Keys,
    problem=Eigen,
    rules=(NEAR_SYMMETRIC, ACCURACY, VALUES, RESIDUAL, ORTHOGONAL),
    quantities=(Quantity("eigenvalues", Vector, exported=True), Quantity("eigenvalue_radius", None, exported=True)),
    strategy=_strategy,
)
