"""``weighted(D, k, w)``: the classical map in which object i counts wᵢ times. The weights sum to 1.

W^½Y is judged as the classical map of W^½BW^½, where B is centred with the weights.
"""

import math
from dataclasses import replace
from functools import cache
from typing import Self

import numpy as np
from typing_extensions import override

import mdsref
from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.format import Num, Vector
from mdscheck.operations import drawing
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import Gram
from mdscheck.operations.gram.problem import MapKeys, TableProblem, table_strategy
from mdscheck.operations.gram.quantities import MAP_QUANTITIES, of_spectrum
from mdscheck.operations.gram.rules import MAP_RULES
from mdscheck.operations.gram.tolerance import MapConventions, Tolerance
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.problem import Reference
from mdscheck.operations.record import Operation
from mdscheck.operations.rules import NEAR_SYMMETRIC
from mdscheck.protocol.messages import Args, Signature
from mdsref.numbers import Array, fractions

_MOST_HALVINGS = 60
"""An object that is lighter than the heaviest by more than 2^60 is lost in any sum of doubles."""
_STATED = ("eigenvalues", "eigenvalue_radius", "coordinates", "distances", "strain", "mardia")
"""The quantities of a classical map that keep their meaning under weights."""


class Keys(MapKeys, frozen=True):
    """``weights`` are divided by their sum. Without them, each is a random number from 2^−``halvings`` to 2."""

    weights: Vector | None = None
    halvings: Num | None = None


def _weights(case: Case[Keys], n: int, *, exact: bool) -> Array:
    if case.entry.weights is None:
        size, depth = seeded.uniform(f"weights {inputs.label(case)}", 2, n)
        halvings = case.integer("halvings", 2, high=_MOST_HALVINGS)
        w = np.ldexp(1 + size, -(depth * (halvings + 1)).astype(int))
    elif case.entry.halvings is None:
        w = case.array("weights", exact=exact)
    else:
        raise case.error("halvings", "give weights or halvings, and not both")
    if not all(math.isfinite(weight) for weight in w):
        return np.asarray(w)
    given = fractions(w)
    shares = given / (abs(given).sum() or 1)
    return np.asarray(shares if exact else shares.astype(float))


class Weighted(TableProblem):
    """A light object's place is known less well than a heavy one's, and is judged in proportion."""

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        args = super().arguments(case, exact=exact)
        return args | {"w": _weights(case, len(args["D"]), exact=exact)}

    @override
    def find_defect(self) -> str | None:
        w = self.args["w"]
        if defect := super().find_defect():
            return defect
        if w.shape != (self.n,):
            return f"{w.size} weights for {self.n} objects"
        return None if np.isfinite(w).all() and w.min() > 0 else "a weight that is not positive and finite"

    @override
    def _find_truth(self) -> MapTruth:
        lengths, w = Lengths(self._distances(None), self.magnitude), self.args["w"]
        return MapTruth(lengths, self.k, self.magnitude, Gram(lengths, weights=w / math.fsum(w)))

    @override
    def _tolerance_for(self, truth: MapTruth) -> Tolerance:
        """Saving moves row i of W^½Y by √wᵢ times as much as it moves the point, and the wᵢ sum to 1."""
        slack, heaviest = self.slack, math.sqrt(self.args["w"].max() / self.args["w"].sum())
        whole = min(heaviest * slack.whole, slack.row or math.inf)
        slack = replace(slack, whole=whole, row=heaviest * slack.row, table=slack.table / self.n)
        return Tolerance.of(truth, self._unit(truth), self.precision, self.conventions, slack)

    @override
    def _relabelled(self, order: Array) -> Self:
        return super()._relabelled(order).variant({"w": self.args["w"][order]})

    @override
    def _precise_reference(self, digits: int) -> Reference:
        k = min(self.k, self.n - 1)
        found = cache(lambda: mdsref.weighted(self._distances(digits), k, self.args["w"], digits))
        return of_spectrum(lambda: found().spectrum, lambda: found().embedding, k, digits)


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    return table_strategy(draw) | drawing.maybe(draw, 2, halvings=lambda d: d.integer(0, 40))


OPERATION = Operation(
    signature=Signature(
        name="weighted", arguments=("D", "k", "w"), results=("Y",), optional=("eigenvalues", "fit", "rank")
    ),
    keys=Keys,
    conventions=MapConventions,
    problem=Weighted,
    rules=(NEAR_SYMMETRIC, *MAP_RULES),
    quantities=tuple(quantity for quantity in MAP_QUANTITIES if quantity.name in _STATED),
    strategy=_strategy,
)
