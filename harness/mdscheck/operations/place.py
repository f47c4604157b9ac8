"""``place(D, k, new)``: the classical map Y of a table, and new objects Z on its axes. It is also landmark MDS.

Z is judged against the target's own Y, so that no choice of signs or within a tie matters.
"""

import math
from functools import cache, cached_property
from typing import Self

import msgspec
import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.format import Matrix, Num
from mdscheck.operations import drawing, validity
from mdscheck.operations.arrays import columns, shifted
from mdscheck.operations.gram.problem import MapKeys, TableProblem
from mdscheck.operations.gram.quantities import MAP_QUANTITIES
from mdscheck.operations.gram.rules import MAP_RULES
from mdscheck.operations.gram.tolerance import MapConventions, Tolerance
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import Operation, Quantity
from mdscheck.operations.rules import NEAR_SYMMETRIC, Rule
from mdscheck.operations.rulings import DECISIVE, Ruling, bounded, failed, holds
from mdscheck.protocol.messages import Answer, Args, Signature
from mdsref import bounds
from mdsref.bounds import Doubles
from mdsref.numbers import Array, precise

PLACED = Rule(
    name="placed",
    level="MUST",
    text="On each axis of the returned map, a new object lies where Gower's formula puts it.",
    failure="new objects are out of place",
    on_values=True,
)
EMPTY_AXES = Rule(
    name="empty-axes",
    level="MUST",
    text="New objects lie at zero on an axis whose eigenvalue is negative, zero or rounding noise.",
    failure="new objects are placed on an axis that the map does not have",
)


class Keys(MapKeys, frozen=True):
    """``new`` has a row for each new object. Without it, the last ``held_out`` objects of the table are the new."""

    new: Matrix | None = None
    held_out: Num | None = None


class Place(TableProblem):
    """The new objects are judged only if the map is right."""

    scalable = ("D", "new")

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        args = super().arguments(case, exact=exact)
        if case.entry.new is None:
            D = args["D"]
            n = len(D) - case.integer("held_out", 1, high=len(D))
            return args | {"D": D[:n, :n].copy(), "new": D[n:, :n].copy()}
        if case.entry.held_out is not None:
            raise case.error("held_out", "give new or held_out, and not both")
        return args | {"new": inputs.in_stated_form(case, case.matrix("new", exact=exact))}

    @override
    def find_defect(self) -> str | None:
        new = self.args["new"]
        if defect := super().find_defect() or validity.points_defect(new, 1):
            return defect
        if new.shape[1] != self.n:
            return f"dissimilarities to {new.shape[1]} of {self.n} objects"
        return "a negative entry" if new.min() < 0 else None

    @cached_property
    @override
    def magnitude(self) -> int:
        return max(bounds.exponent(self.main), bounds.exponent(self.args["new"]), key=abs)

    @override
    def _relabelled(self, order: Array) -> Self:
        return super()._relabelled(order).variant({"new": self.args["new"][:, order]})

    @override
    def misshapen(self, values: dict[str, Array]) -> str | None:
        if complaint := super().misshapen(values):
            return complaint
        have, want = columns(values["Z"]).shape, (len(self.args["new"]), columns(values["Y"]).shape[1])
        return None if have == want else f"Z has shape {have}, and should have {want}"

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        """A diagnosis may leave Z out, to ask about the map alone."""
        values = dict(answer.values)
        Z = values.pop("Z", None)
        rulings = super().judge(msgspec.structs.replace(answer, values=values))
        if Z is None or failed(rulings):
            return rulings
        Z, new = (shifted(A, self.truth.shift) for A in (columns(Z), self.args["new"]))
        placement = _Placement(self.truth, new, self.scaled_map(answer), Z, self.tolerance)
        return rulings + placement.placed() + placement.empty_axes()

    @override
    def _precise_reference(self, digits: int) -> Reference:
        k = min(self.k, self.n - 1)
        found = cache(lambda: mdsref.place(self._distances(digits), k, self.args["new"], digits))

        def distances() -> Array:
            Y, Z = (precise(points, digits) for points in found())
            return np.asarray(np.sqrt(((Z[:, None] - Y) ** 2).sum(axis=2)))

        return super()._precise_reference(digits) | {"placed": lambda: found().placed, "new_distances": distances}


class _Placement:
    """The new objects on the principal axes of the target's map, all scaled, and a method for each rule."""

    def __init__(self, truth: MapTruth, new: Doubles, Y: Doubles, Z: Doubles, tolerance: Tolerance) -> None:
        self.truth, self.tolerance, self.Z = truth, tolerance, Z
        squares, means = new * new, np.square(truth.lengths.tile()).mean(axis=1)
        self.products = (means - squares) / 2
        self.sizes = np.linalg.norm(means + squares, axis=1, keepdims=True)
        U, lengths, Vt = np.linalg.svd(Y, full_matrices=False)
        real = lengths**2 > tolerance.negligible
        self.U, self.lengths, self.V = U[:, real], lengths[real], Vt[real].T
        self.strays = np.linalg.norm(Z - Z @ self.V @ self.V.T, axis=1)

    def placed(self) -> list[Ruling]:
        tolerance, s = self.tolerance, self.lengths
        if not len(s):
            return []
        true = (self.products - self.products.mean(axis=1, keepdims=True)) @ self.U / s
        errors = abs(self.Z @ self.V - true)
        # Axis j is known to an angle of unit / sⱼ², by which the rest of the products leaks into it. A coordinate
        # on a shorter axis l leaks by unit / (sⱼsₗ), and the shortest axes are those of rounding noise.
        unit = tolerance.unit + tolerance.approximation / tolerance.limit
        leaks = (abs(true) / s).sum(axis=1) + self.strays / math.sqrt(unit)
        units = unit / s * (self.sizes / s**2 + leaks[:, None])
        sizes = np.linalg.norm(true, axis=1) + s[0] / math.sqrt(len(self.U))
        ratios = errors / units
        telling = (ratios > tolerance.limit) | (tolerance.limit * units <= DECISIVE * sizes[:, None])
        i, j = np.unravel_index(np.where(telling, ratios, -1).argmax(), ratios.shape)

        def detail() -> str:
            have, want = np.ldexp([self.Z[i] @ self.V[:, j], true[i, j]], self.truth.shift) * np.sign(true[i, j] or 1)
            return f"on axis {j + 1}, new object {i + 1} is at {have:.12g}, and should be at {want:.12g}"

        error, unit, size = map(float, (errors[i, j], units[i, j], sizes[i]))
        return [bounded(PLACED, error, unit=unit, limit=tolerance.limit, size=size, detail=detail)]

    def empty_axes(self) -> list[Ruling]:
        """An axis that is above one unit of rounding, but too short to count as real, may be used or not."""
        tolerance, size, width, real = self.tolerance, self.truth.gram.size, self.Z.shape[1], len(self.lengths)
        if width == real or (self.truth.leading().values[real:width] > tolerance.unit).any():
            return []
        # As much as the map itself may hold on such an axis, and more in proportion for an object far away.
        reach = np.maximum(self.sizes[:, 0] / size, 1) if size else 1
        excess = self.strays - math.sqrt(tolerance.limit * tolerance.unit + tolerance.approximation) * reach
        i = int(excess.argmax())
        detail = f"new object {i + 1} lies {np.ldexp(self.strays[i], self.truth.shift):.3g} outside the map's axes"
        return [holds(EMPTY_AXES, ok=bool(excess[i] <= 0), detail=detail)]


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    keys, n = drawing.table(draw)
    n += keys.get("copies", 0)
    if n < 3 or draw.integer(0, 3) == 3:
        keys["new"] = [[abs(value) for value in row] for row in drawing.rows(draw, draw.integer(1, 2), n)]
    else:
        keys["held_out"] = draw.integer(1, min(3, n - 2))
    return keys | drawing.axes(draw, n - keys.get("held_out", 0)) | drawing.scale(draw)


OPERATION = Operation(
    signature=Signature(
        name="place", arguments=("D", "k", "new"), results=("Y", "Z"), optional=("eigenvalues", "fit", "rank")
    ),
    keys=Keys,
    conventions=MapConventions,
    problem=Place,
    rules=(NEAR_SYMMETRIC, *MAP_RULES, PLACED, EMPTY_AXES),
    quantities=(*MAP_QUANTITIES, Quantity("placed", None, exported=True), Quantity("new_distances", Matrix, power=1)),
    strategy=_strategy,
)
