"""``isomap(X, k, n_neighbors)``: the classical map of shortest paths in the neighbour graph."""

import itertools
import math
from functools import cached_property

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.cases.metrics import euclidean_table
from mdscheck.operations import validity
from mdscheck.operations.classical import dimensions
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import failed
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref import bounds, graphs
from mdsref.numbers import Array

MAX_GRAPHS = 256
"""How many ways of breaking ties among neighbours are tried."""


class Isomap(GramProblem):
    operation = "isomap"
    keys = inputs.POINT_KEYS | {"k", "neighbours"}
    scalable = ("X",)

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        X = inputs.points(case, exact)
        if len(X) > inputs.MAX_NODES:
            raise case.error((), f"isomap takes at most {inputs.MAX_NODES:,} points")
        return {"X": X, "k": dimensions(case), "n_neighbors": case.integer("neighbours")}

    def find_defect(self) -> str | None:
        count = self.args["n_neighbors"]
        return (
            validity.points_defect(self.main)
            or validity.count_defect("k", self.k)
            or (None if 1 <= count < self.n else f"{count} neighbours among {self.n} points")
        )

    @cached_property
    def noise(self) -> float:  # type: ignore[override]
        """Each edge is rounded, and a path adds up fewer than n of them."""
        return float(self.main.shape[1] + 4 + self.n) * bounds.EPS / 2

    @cached_property
    def _straight(self) -> Array:
        return euclidean_table(self.main, None)

    @cached_property
    def _graphs(self) -> list[Array]:
        tolerance = self.limit * self.eps * float(self._straight.max())
        every = graphs.neighbour_graphs(self._straight, self.args["n_neighbors"], tolerance)
        return list(itertools.islice(every, MAX_GRAPHS + 1))

    @cached_property
    def _connected(self) -> list[bool]:
        return [bool(graphs.components(graph).max() == 0) for graph in self._graphs]

    def _paths(self, index: int, lengths: Array) -> Array:
        graph = self._graphs[index] if self._connected[index] else graphs.bridged(self._graphs[index], self._straight)
        return graphs.shortest_paths(np.where(graph < math.inf, lengths, math.inf))

    def distances(self, digits: int | None) -> Array:
        return self._paths(0, euclidean_table(self.main, digits) if digits else self._straight)

    def _reading(self, index: int) -> "Isomap":
        """This problem with ties among neighbours broken in one of the possible ways."""
        reading = self.variant({})
        reading.table = self._paths(index, self._straight) if index else self.table
        return reading

    def umbrella(self) -> str | None:
        return super().umbrella() or (None if any(self._connected) else "disconnected")

    def may_refuse(self) -> bool:
        if not all(self._connected) or len(self._graphs) > MAX_GRAPHS:
            return True
        return any(GramProblem.may_refuse(self._reading(index)) for index in range(len(self._graphs)))

    def judge(self, answer: Answer) -> list[Check]:
        tried = []
        for index, connected in enumerate(self._connected[:MAX_GRAPHS]):
            if connected or self.conventions.bridges:
                checks = GramProblem.judge(self._reading(index) if index else self, answer)
                if all(check.status != "fail" for check in checks):
                    return checks
                tried.append(checks)
        if right := [checks for checks in tried if not failed(checks)]:
            return right[0]
        tied_bridge = self.conventions.bridges and not all(self._connected) and self._has_ties()
        if len(self._graphs) > MAX_GRAPHS or tied_bridge:
            return [self.skip("spectrum", "tied distances allow too many graphs to try")]
        return (
            tried[0]
            if tried
            else [self.holds("answers", False, "it maps a disconnected graph, and declares no bridges")]
        )

    def _has_ties(self) -> bool:
        """Whether a bridge between components could have been chosen otherwise."""
        D, graph = self._straight, self._graphs[self._connected.index(False)]
        part = graphs.components(graph)
        blocks = (D[np.ix_(part == a, part == b)] for a, b in itertools.combinations(np.unique(part), 2))
        return any((block <= block.min() * (1 + self.limit * self.eps)).sum() > 1 for block in blocks)

    def freedom(self) -> str:
        return "tied neighbours" if len(self._graphs) > 1 else super().freedom()
