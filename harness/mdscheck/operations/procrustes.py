"""``procrustes(A, B)``: the orthogonal R, and if declared the scale s and the shift t, that bring sBR + t closest to A.

R is optimal exactly when RᵀBᵀA is symmetric and positive semidefinite. Among rotations alone, its smallest
eigenvalue may be negative, but no larger in size than the next. That test is of first order in the error, and it
holds for every optimum when the alignment is not unique.
"""

import math
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal

import msgspec
import numpy as np
from msgspec import Meta
from typing_extensions import override

import mdsref
from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.format import Matrix, Num, PointKeys, Relation, Vector
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import listed, normalised, shifted
from mdscheck.operations.problem import Problem, Reference
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import ACCURACY, OPTIMAL, ORTHOGONAL, Rule
from mdscheck.operations.rulings import Precision, Ruling, accuracy, bounded, failed, holds
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args, Signature
from mdsref import bounds
from mdsref.bounds import Doubles, norm
from mdsref.numbers import Array, precise

PROPER = Rule(
    name="proper",
    level="MUST",
    text="A target that declares no reflections returns a matrix with determinant +1.",
    failure="the rotation reflects",
)
SCALE = Rule(
    name="scale",
    level="MUST",
    text="A reported scale is the least-squares one if scaling is declared, and otherwise 1.",
    failure="the reported scale is wrong",
)
SHIFT = Rule(
    name="shift",
    level="MUST",
    text="A reported shift takes the mean of sBR to that of A if centring is declared, and is otherwise 0.",
    failure="the reported shift is wrong",
)
RESIDUAL = Rule(
    name="residual",
    level="MUST",
    text="A reported residual is the least that the declared fit can leave, in the declared form.",
    failure="the reported residual is wrong",
)

Residual = Literal["squared", "norm", "standardised"]

_PRECISE_COLUMNS = 8
"""High precision takes seconds for more columns than this, and its time grows as their cube."""


class Keys(PointKeys, frozen=True):
    """The points are A. B is ``other``, or else A, after ``turn``, ``noise``, ``stretch`` and ``move``."""

    other: Matrix | None = None
    noise: Num | None = None
    stretch: Num | None = None
    move: Num | None = None


class ProcrustesConventions(Conventions, frozen=True):
    """What is fitted, the form of the residual, and the only number of ``dimensions`` that the target takes."""

    held_by: ClassVar = {
        "centres": ("optimal",),
        "reflections": ("optimal",),
        "scaling": ("scale",),
        "residual": ("residual",),
    }

    centres: bool = False
    reflections: bool = True
    scaling: bool = False
    residual: Residual = "squared"
    dimensions: Annotated[int, Meta(ge=2)] | None = None

    @override
    def strengths(self) -> dict[str, float]:
        return super().strengths() | {"dimensions": self.dimensions is None}


class _Fit:
    """The best fit in doubles, and a method for each reported value. A is divided by 2^``a``, and B by 2^``b``."""

    def __init__(self, A: Array, B: Array, conventions: ProcrustesConventions, precision: Precision) -> None:
        self.conventions, self.limit = conventions, precision.limit
        self.a, self.b = bounds.exponent(A), bounds.exponent(B)
        if not conventions.scaling:
            self.a = self.b = bounds.exponent(np.vstack([A, B]))
        A, B = shifted(A, self.a), shifted(B, self.b)
        (self.n, d), self.norm_a, self.norm_b = A.shape, norm(A), norm(B)
        self.eps = math.sqrt((self.n + d) * d) * precision.eps
        self.mean_a, self.mean_b = (X.mean(axis=0) if conventions.centres else np.zeros(d) for X in (A, B))
        A, B = A - self.mean_a, B - self.mean_b
        self.spread_a, self.spread_b = norm(A), norm(B)
        W, values, Zt = np.linalg.svd(B.T @ A)
        if not conventions.reflections and np.linalg.det(W @ Zt) < 0:
            values[-1] *= -1
            W[:, -1] *= -1
        self.trace, self.rotation = float(values.sum()), W @ Zt
        self._centred = A, B

    def superposition(self) -> "mdsref.Superposition":
        """What `mdsref.superimpose` finds, in doubles."""
        (A, B), R = self._centred, self.rotation
        s = self.trace / self.spread_b**2 if self.conventions.scaling and self.spread_b else 1.0
        shift, residual = self.mean_a - s * self.mean_b @ R, norm(A - s * B @ R)
        return mdsref.Superposition(
            R, np.ldexp(s, self.a - self.b), tuple(np.ldexp(shift, self.a)), np.ldexp(residual, self.a)
        )

    @property
    def is_undefined(self) -> bool:
        """Whether the scale or the residual has a divisor that is zero to rounding."""
        no_scale = self.conventions.scaling and self.spread_b <= self.limit * self.eps * self.norm_b
        standardised = self.conventions.residual == "standardised"
        return no_scale or (standardised and self.spread_a <= self.limit * self.eps * self.norm_a)

    def rulings(self, values: dict[str, Array], R: Doubles) -> list[Ruling]:
        """One for each value that is reported beside an optimal R."""
        s, s_unit = 1.0, self.eps
        if self.conventions.scaling:
            # On a line and without reflections the best scale can be negative, and a target may stop at 0.
            stopped = "scale" in values and not values["scale"].any()
            s = (max(self.trace, 0) if stopped else self.trace) / self.spread_b**2
            s_unit = self.eps * self.norm_b * (self.norm_a + abs(s) * self.norm_b) / self.spread_b**2
        extent = self.norm_a + abs(s) * self.norm_b
        rulings = []
        if "scale" in values:
            size = self.spread_a / self.spread_b if self.conventions.scaling else 1
            rulings.append(self._compare(SCALE, values["scale"], s, power=self.a - self.b, unit=s_unit, size=size))
        if "shift" in values:
            true, size = self.mean_a - s * self.mean_b @ R, extent / math.sqrt(self.n)
            unit = self.eps * size + s_unit * norm(self.mean_b)
            rulings.append(self._compare(SHIFT, values["shift"], true, power=self.a, unit=unit, size=size))
        if "residual" in values:
            rulings.append(self._residual(values["residual"], s, self.eps * extent**2))
        return [msgspec.structs.replace(ruling, edition=2) for ruling in rulings]

    def _residual(self, reported: Array, s: float, unit: float) -> Ruling:
        """The unit is that of the sum of squares, from which the usual formula subtracts nearly all."""
        size = self.spread_a**2 + (s * self.spread_b) ** 2
        true = max(size - 2 * s * self.trace, 0)
        if self.conventions.residual == "norm":
            # The same tolerance on the squares, since x² − y² = (x − y)(x + y).
            total = math.sqrt(true) + norm(shifted(reported.real, self.a))
            unit = unit / (max(total, math.sqrt(self.limit * unit)) or 1)
            return self._compare(RESIDUAL, reported, math.sqrt(true), power=self.a, unit=unit, size=math.sqrt(size))
        whole, power = (self.spread_a**2, 0) if self.conventions.residual == "standardised" else (1, 2 * self.a)
        return self._compare(RESIDUAL, reported, true / whole, power=power, unit=unit / whole, size=size / whole)

    def _compare(self, rule: Rule, reported: Array, true: Any, *, power: int, unit: float, size: float) -> Ruling:
        """``true``, ``unit`` and ``size`` are divided by 2^power, and ``reported`` is not."""
        reported, true = reported.ravel(), np.ravel(true)

        def detail() -> str:
            return f"reported {listed(reported)}, and the declared fit gives {listed(true, power)}"

        if reported.shape != true.shape or reported.imag.any() or not np.isfinite(reported).all():
            return holds(rule, ok=False, detail=detail())
        error = norm(shifted(reported.real, power) - true)
        return bounded(rule, error, unit=unit, limit=self.limit, size=size, detail=detail)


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
        if entry.stretch:
            B = B * inputs.number(case, "stretch", B)
        if entry.move:
            B = B + inputs.scaled(case, np.full(B.shape, inputs.number(case, "move", B)))
        return {"A": A, "B": B.astype(A.dtype) if A.dtype == np.float32 else B}

    @override
    def find_defect(self) -> str | None:
        A, B = self.main, self.args["B"]
        defect = validity.points_defect(A, 1) or validity.points_defect(B, 1)
        return defect or (None if A.shape == B.shape else "maps of different shapes")

    @override
    def in_other_space(self) -> bool:
        return self.conventions.dimensions not in (None, self.main.shape[-1])

    @override
    def unsupported(self, relation: Relation | None = None) -> str | None:
        if self.in_other_space():
            return f"the target declares {self.conventions.dimensions} dimensions"
        return super().unsupported(relation)

    @cached_property
    def _fit(self) -> _Fit:
        return _Fit(self.main, self.args["B"], self.conventions, self.precision)

    @override
    def may_refuse(self) -> bool:
        return self._fit.is_undefined

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        shape = (self.main.shape[1],) * 2
        return None if values["R"].shape == shape else f"R has shape {values['R'].shape}, and should have {shape}"

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        A, B, R = normalised(self.main), normalised(self.args["B"]), shifted(answer.values["R"], 0)
        d, eps, limit = len(R), self.precision.eps, self.precision.limit
        unit = math.sqrt(self.n + d) * eps * norm(A) * norm(B)
        if self.conventions.centres:
            A, B = A - A.mean(axis=0), B - B.mean(axis=0)
        M, doubt = bounds.product(B.T, A)
        S = R.T @ M
        values = np.linalg.eigvalsh(S + S.T) / 2
        lowest, shape = values[0], "semidefinite"
        if not self.conventions.reflections:
            lowest, shape = values[:2].mean() if d > 1 else 0, "semidefinite but for its smallest eigenvalue"
        error = max(norm(S - S.T) / 2, -float(lowest))
        size, skew = norm(M), norm(R.T @ R - np.eye(d))

        def detail() -> str:
            return f"RᵀBᵀA misses being symmetric and {shape} by {error / (size or 1):.2g} of its size"

        rulings = [
            bounded(ORTHOGONAL, skew, unit=d * eps, limit=limit, size=1, detail=lambda: f"‖RᵀR − I‖ is {skew:.2g}"),
            bounded(OPTIMAL, error, unit=unit, limit=limit, size=size, detail=detail, doubt=doubt),
        ]
        if not self.conventions.reflections and rulings[0].status != "fail":
            rulings.append(holds(PROPER, ok=bool(np.linalg.det(R) > 0), detail="det R is −1"))
        rulings += accuracy(rulings)
        if len(answer.values) == 1 or failed(rulings) or self._fit.is_undefined:
            return rulings
        return rulings + self._fit.rulings(answer.values, R)

    @override
    def _is_slow_in_high_precision(self) -> bool:
        return bool(self.main.shape[1] > _PRECISE_COLUMNS)

    @override
    def reference(self, digits: int) -> Reference:
        A, B, declared = self.main, self.args["B"], self.conventions

        @cache
        def fit(**options: bool) -> "mdsref.Superposition":
            if self.doubles_suffice(digits):
                return _Fit(A, B, msgspec.convert(options, ProcrustesConventions), self.precision).superposition()
            return mdsref.superimpose(A, B, digits, **options)

        def own() -> "mdsref.Superposition":
            return fit(reflections=declared.reflections, scaling=declared.scaling, centres=declared.centres)

        def similar() -> "mdsref.Superposition":
            return fit(scaling=True, centres=True)

        def residual(found: "mdsref.Superposition", form: Residual, *, centred: bool = False) -> Any:
            length, points = precise([found.residual], digits)[0], precise(A, digits)
            if form != "standardised":
                return length if form == "norm" else length**2
            whole = ((points - points.sum(axis=0) / self.n if centred else points) ** 2).sum()
            return length**2 / whole if whole else None

        return {
            "rotation": lambda: own().rotation,
            "residual": lambda: residual(own(), declared.residual, centred=declared.centres),
            "proper_rotation": lambda: fit(reflections=False).rotation,
            "proper_residual": lambda: residual(fit(reflections=False), "squared"),
            "fitted_scale": lambda: similar().scale,
            "fitted_shift": lambda: similar().shift,
            "standardised_residual": lambda: residual(similar(), "standardised", centred=True),
        }


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    keys, n = drawing.points(draw)
    if "points" in keys:
        keys["other"] = drawing.rows(draw, n, len(keys["points"][0]))
    else:
        keys |= {"turn": draw.choice(["rotation", "reflection"])} | drawing.maybe(draw, 2, noise=drawing.thin)
    return keys | drawing.maybe(draw, stretch=drawing.thin, move=drawing.whole) | drawing.scale(draw)


OPERATION = Operation(
    signature=Signature(
        name="procrustes", arguments=("A", "B"), results=("R",), optional=("scale", "shift", "residual")
    ),
    keys=Keys,
    conventions=ProcrustesConventions,
    problem=Procrustes,
    rules=(ACCURACY, ORTHOGONAL, OPTIMAL, PROPER, SCALE, SHIFT, RESIDUAL),
    quantities=(
        Quantity("rotation", Matrix, exported=True),
        Quantity("residual", Num, exported=True, power=2),
        Quantity("proper_rotation", Matrix, exported=True),
        Quantity("proper_residual", Num, exported=True, power=2),
        Quantity("fitted_scale", Num, exported=True, power=0),
        Quantity("fitted_shift", Vector, exported=True, power=1),
        Quantity("standardised_residual", Num, exported=True, power=0),
    ),
    strategy=_strategy,
)
