"""``isotonic(x, y)``: the nondecreasing least-squares fit, judged against exact fractions."""

import math
from functools import cached_property
from typing import ClassVar

import numpy as np
from typing_extensions import override

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.format import FamilyKeys, Num, Vector
from mdscheck.operations import drawing
from mdscheck.operations.arrays import shifted
from mdscheck.operations.problem import Problem, Reference
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import ACCURACY, OPTIMAL
from mdscheck.operations.rulings import FULL_ACCURACY, Ruling, bounded
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Args, Signature
from mdsref import bounds
from mdsref.isotonic import Ties, isotonic
from mdsref.numbers import Array


class Keys(FamilyKeys, frozen=True):
    """A family's first two columns are x and y. Without x, y is taken in order."""

    sources: ClassVar = ("family", "y")

    x: Vector | None = None
    y: Vector | None = None
    offset: Num | None = None
    outlier: Num | None = None


class IsotonicConventions(Conventions, frozen=True):
    """``ties``: how equal values of x are treated."""

    held_by: ClassVar = {"ties": ("optimal",)}

    ties: Ties = "secondary"


class Isotonic(Problem[IsotonicConventions]):
    """The fit is unique, so it is compared value by value."""

    scalable = ("y", "x")

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        def offset(A: Array) -> Array:
            return A + inputs.number(case, "offset", A) if case.entry.offset else A

        if case.entry.family:
            columns = offset(inputs.family_points(case)).T
            if len(columns) < 2:
                raise case.error("family", "isotonic needs two columns")
            x, y = columns[:2]
        else:
            y = offset(case.array("y", exact=exact))
            x = np.arange(len(y)).astype(y.dtype) if case.entry.x is None else case.array("x", exact=exact)
        if case.entry.outlier and len(y):
            outlier = inputs.number(case, "outlier", y)
            y[0 if outlier > 0 else -1] += outlier
        return {"x": inputs.in_stated_form(case, x), "y": inputs.in_stated_form(case, y)}

    @override
    def find_defect(self) -> str | None:
        x, y = self.args["x"], self.main
        if x.shape != y.shape or not len(y):
            return f"{len(x)} values of x and {len(y)} of y"
        return None if np.isfinite(x).all() and np.isfinite(y).all() else "an entry that is not finite"

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        fit = values["fit"]
        if fit.size == self.n == max(fit.shape, default=1):
            return None
        return f"the fit has shape {fit.shape} for {self.n} values"

    @cached_property
    def _fit(self) -> Array:
        return isotonic(self.args["x"], self.main, self.conventions.ties)

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        y, true = shifted(self.main, self.magnitude), shifted(self._fit, self.magnitude)
        given = answer.values["fit"].ravel()
        errors = abs(shifted(given, self.magnitude) - true)
        grain = math.sqrt(self.n) * self.precision.eps

        def at(i: int) -> str:
            return f"value {i + 1} is {given[i]:.17g}, and should be {float(self._fit[i]):.17g}"

        size, worst = float(abs(y).max()), int(errors.argmax())
        optimal = bounded(
            OPTIMAL,
            errors[worst],
            unit=grain * size,
            limit=self.precision.limit,
            size=size,
            detail=lambda: at(worst),
            doubt=bounds.EPS * size,
        )
        if optimal.status == "fail":
            return [optimal]
        # Full accuracy means that a small value is not lost beside large ones in other blocks.
        block = np.unique(true, return_inverse=True)[1]
        sizes = np.full(self.n, bounds.EPS**2 * size)
        np.maximum.at(sizes, block, abs(y))
        i = int(np.nan_to_num(errors / sizes[block]).argmax())
        local = float(sizes[block[i]])
        return [
            optimal,
            bounded(ACCURACY, errors[i], unit=grain * local, limit=FULL_ACCURACY, size=local, detail=lambda: at(i)),
        ]

    @override
    def reference(self, digits: int) -> Reference:
        return {"fit": lambda: self._fit}


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    def pair(draw: drawing.Draw) -> tuple[int, object]:
        return draw.integer(0, 8), draw.choice([drawing.whole, drawing.thin, drawing.near_one])(draw)

    pairs = draw.several(pair, 1, 25)
    return {"x": [x for x, _ in pairs], "y": [y for _, y in pairs]} | drawing.scale(draw)


OPERATION = Operation(
    signature=Signature(name="isotonic", arguments=("x", "y"), results=("fit",)),
    keys=Keys,
    conventions=IsotonicConventions,
    problem=Isotonic,
    rules=(ACCURACY, OPTIMAL),
    quantities=(Quantity("fit", Vector, exported=True),),
    strategy=_strategy,
)
