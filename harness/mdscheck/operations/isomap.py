"""``isomap(X, k, n_neighbors)``: the classical map of shortest paths in the neighbour graph."""

import itertools
import math
from fractions import Fraction
from functools import cached_property

import numpy as np
from typing_extensions import override

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.format import Num, PointKeys
from mdscheck.cases.metrics import euclidean_table
from mdscheck.operations import drawing, validity
from mdscheck.operations.gram.problem import GramProblem, best_of, map_signature
from mdscheck.operations.gram.quantities import MAP_QUANTITIES
from mdscheck.operations.gram.rules import EASED, MAP_RULES, SPECTRUM
from mdscheck.operations.gram.tolerance import MapConventions
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.record import Operation
from mdscheck.operations.rules import ANSWERS, Rule
from mdscheck.operations.rulings import Ruling, failed, holds, skipped
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Freedom, Reason
from mdsref import bounds, graphs
from mdsref.numbers import Array

DISCONNECTED = Rule(
    name="disconnected",
    level="MUST",
    text="A disconnected neighbour graph is refused, or bridged as declared.",
    failure="a disconnected graph is neither refused nor bridged as declared",
    on_values=True,
    asks_for_refusal=True,
)

MAX_GRAPHS = 256
"""How many ways of breaking ties among neighbours are tried."""


class Keys(PointKeys, frozen=True):
    """Points, the number of axes, and the number of neighbours."""

    k: Num | None = None
    neighbours: Num | None = None


class IsomapConventions(MapConventions, frozen=True):
    """``bridges``: every two components are joined by their closest pair of points."""

    bridges: bool = False


class Isomap(GramProblem[IsomapConventions]):
    """Ties among neighbours allow several graphs. An answer is right if it is the map of any of them."""

    scalable = ("X",)

    @classmethod
    @override
    def arguments(cls, case: Case[Keys], *, exact: bool = False) -> Args:
        X = inputs.points(case, exact=exact)
        if len(X) > inputs.MAX_NODES:
            raise case.error((), f"isomap takes at most {inputs.MAX_NODES:,} points")
        return {"X": X, "k": inputs.dimensions(case), "n_neighbors": case.integer("neighbours")}

    @override
    def find_defect(self) -> str | None:
        count = self.args["n_neighbors"]
        return (
            validity.points_defect(self.main)
            or validity.count_defect("k", self.k)
            or (None if 1 <= count < self.n else f"{count} neighbours among {self.n} points")
        )

    @override
    def _noise(self) -> float:
        """Each edge is rounded, a path adds up fewer than n of them, and squaring doubles its relative error."""
        return float(self.main.shape[1] + 4 + 2 * self.n) * bounds.EPS / 2

    @cached_property
    def _straight(self) -> Array:
        return euclidean_table(self.main, None)

    @cached_property
    def _graphs(self) -> list[Array]:
        tolerance = self.precision.limit * self.precision.eps * float(self._straight.max())
        every = graphs.neighbour_graphs(self._straight, self.args["n_neighbors"], tolerance)
        return list(itertools.islice(every, MAX_GRAPHS + 1))

    @cached_property
    def _connected(self) -> list[bool]:
        return [bool(graphs.components(graph).max() == 0) for graph in self._graphs]

    def _joined(self, index: int) -> Array:
        return self._graphs[index] if self._connected[index] else graphs.bridged(self._graphs[index], self._straight)

    @override
    def _distances(self, digits: int | None) -> Array:
        if not digits:
            return graphs.shortest_paths(self._joined(0))
        from mdsref.inputs import read_matrix

        # Whole numbers add up far faster than mpmath's. No path is longer than all lengths together.
        lengths = read_matrix(euclidean_table(self.main, digits), "D")
        graph = np.where(self._joined(0) < math.inf, lengths.numerators, np.array(lengths.numerators.sum(), object))
        return np.asarray(graphs.shortest_paths(graph) * Fraction(1, lengths.denominator))

    def _truth_of(self, index: int) -> MapTruth:
        """The right map if ties among neighbours are broken as in the graph with this index."""
        return MapTruth.of(graphs.shortest_paths(self._joined(index)), self.k, self._noise()) if index else self.truth

    @override
    def umbrella(self) -> Rule | None:
        return super().umbrella() or (None if any(self._connected) else DISCONNECTED)

    @override
    def has_reference(self) -> bool:
        return any(self._connected)

    @override
    def may_refuse(self) -> bool:
        if not all(self._connected) or len(self._graphs) > MAX_GRAPHS:
            return True
        return any(self._lacks_axes(self._truth_of(index)) for index in range(len(self._graphs)))

    @override
    def judge(self, answer: Answer) -> list[Ruling]:
        usable = [i for i, whole in enumerate(self._connected[:MAX_GRAPHS]) if whole or self.conventions.bridges]
        rulings = best_of(self._judge_against(self._truth_of(index), answer) for index in usable)
        if usable and not failed(rulings):
            return rulings
        tied_bridge = self.conventions.bridges and not all(self._connected) and self._has_tied_bridge()
        if len(self._graphs) > MAX_GRAPHS or tied_bridge:
            return [skipped(SPECTRUM, Reason.INAPPLICABLE, "tied distances allow too many graphs to try")]
        if not usable:
            return [holds(ANSWERS, ok=False, detail="it maps a disconnected graph, and declares no bridges")]
        return rulings

    def _has_tied_bridge(self) -> bool:
        """Whether a bridge between components could have been chosen otherwise."""
        D, part = self._straight, graphs.components(self._graphs[self._connected.index(False)])
        blocks = (D[np.ix_(part == a, part == b)] for a, b in itertools.combinations(np.unique(part), 2))
        near = 1 + self.precision.limit * self.precision.eps
        return any((block <= block.min() * near).sum() > 1 for block in blocks)

    @override
    def freedom(self) -> Freedom:
        return Freedom.NEIGHBOURS if len(self._graphs) > 1 else super().freedom()


def _strategy(draw: drawing.Draw) -> drawing.Drawn:
    keys, n = drawing.points(draw, least=3, most=20)
    return keys | drawing.axes(draw, n) | {"neighbours": draw.integer(1, n - 1)} | drawing.scale(draw)


OPERATION = Operation(
    signature=map_signature("isomap", "X", "k", "n_neighbors"),
    keys=Keys,
    conventions=IsomapConventions,
    problem=Isomap,
    rules=(*MAP_RULES, DISCONNECTED),
    quantities=MAP_QUANTITIES,
    eased=EASED,
    strategy=_strategy,
)
