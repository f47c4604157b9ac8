"""``procrustes(A, B)``: the orthogonal R that minimises ‖A − BR‖.

R is optimal exactly when RᵀBᵀA is symmetric and positive semidefinite. That test is of first order
in the error, and it holds for every optimum when the alignment is not unique.
"""

import math
from typing import ClassVar

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.format import Matrix, Num, PointKeys
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import normalised, shifted
from mdscheck.operations.problem import Problem, Reference
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import ACCURACY, OPTIMAL, ORTHOGONAL
from mdscheck.operations.rulings import Ruling, accuracy, bounded
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args, Signature
from mdsref import bounds
from mdsref.numbers import Array, precise


class Keys(PointKeys, frozen=True):
    """The points are A. B is ``other``, or else A, after ``turn`` and with ``noise`` added."""

    other: Matrix | None = None
    noise: Num | None = None


class ProcrustesConventions(Conventions, frozen=True):
    """``centres``: both maps are centred first."""

    held_by: ClassVar = {"centres": ("optimal",)}

    centres: bool = False


class Procrustes(Problem[ProcrustesConventions]):
    """R is judged by the conditions for an optimum, and never against the reference's own R."""

    scalable = ("A", "B")

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        entry, A = case.entry, inputs.points(case, exact=exact, turn=False)
        B = A if entry.other is None else inputs.scaled(case, case.matrix("other", exact=exact))
        if entry.turn and B.size:
            B = seeded.turned(f"turn {inputs.label(case)}", B.astype(float), mirror=entry.turn == "reflection")
        if entry.noise:
            wobble = seeded.bell(f"noise {inputs.label(case)}", *B.shape) * float(case.number("noise"))
            B = B.astype(float) + inputs.scaled(case, wobble)
        return {"A": A, "B": B.astype(A.dtype) if A.dtype == np.float32 else B}

    @override
    def find_defect(self) -> str | None:
        A, B = self.main, self.args["B"]
        defect = validity.points_defect(A, 1) or validity.points_defect(B, 1)
        return defect or (None if A.shape == B.shape else "maps of different shapes")

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        shape = (self.main.shape[1],) * 2
        return None if values["R"].shape == shape else f"R has shape {values['R'].shape}, and should have {shape}"

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        A, B, R = normalised(self.main), normalised(self.args["B"]), shifted(answer.values["R"], 0)
        d, eps, limit = len(R), self.precision.eps, self.precision.limit
        unit = math.sqrt(self.n + d) * eps * bounds.norm(A) * bounds.norm(B)
        if self.conventions.centres:
            A, B = A - A.mean(axis=0), B - B.mean(axis=0)
        M, doubt = bounds.product(B.T, A)
        S = R.T @ M
        error = max(bounds.norm(S - S.T) / 2, -float(np.linalg.eigvalsh(S + S.T)[0]) / 2)
        size, skew = bounds.norm(M), bounds.norm(R.T @ R - np.eye(d))

        def detail() -> str:
            return f"RᵀBᵀA misses being symmetric and semidefinite by {error / (size or 1):.2g} of its size"

        rulings = [
            bounded(ORTHOGONAL, skew, unit=d * eps, limit=limit, size=1, detail=lambda: f"‖RᵀR − I‖ is {skew:.2g}"),
            bounded(OPTIMAL, error, unit=unit, limit=limit, size=size, detail=detail, doubt=doubt),
        ]
        return rulings + accuracy(rulings)

    @override
    def reference(self, digits: int) -> Reference:
        A, B = (precise(self.args[name], digits) for name in self.scalable)
        if self.conventions.centres:
            A, B = A - A.sum(axis=0) / self.n, B - B.sum(axis=0) / self.n
        return {"rotation": lambda: mdsref.procrustes(A, B, digits).rotation}


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    keys, n = drawing.points(draw)
    if "points" in keys:
        keys["other"] = drawing.rows(draw, n, len(keys["points"][0]))
    else:
        keys |= {"turn": draw.choice(["rotation", "reflection"])} | drawing.maybe(draw, 2, noise=drawing.thin)
    return keys | drawing.scale(draw)


OPERATION = Operation(
    signature=Signature(name="procrustes", arguments=("A", "B"), results=("R",)),
    keys=Keys,
    conventions=ProcrustesConventions,
    problem=Procrustes,
    rules=(ACCURACY, ORTHOGONAL, OPTIMAL),
    quantities=(Quantity("rotation", Matrix, exported=True),),
    strategy=_strategy,
)
