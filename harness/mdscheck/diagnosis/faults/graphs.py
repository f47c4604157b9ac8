"""Faulty ways of mapping a neighbour graph that falls apart."""

import math

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.fault import Fault
from mdscheck.diagnosis.faults.signs import disconnected_mishandled
from mdsref import graphs
from mdsref.numbers import Array


def _largest_component(X: Array, k: int, n_neighbors: int) -> Array:
    D = exemplary.distances(X.astype(float))
    graph = next(graphs.neighbour_graphs(D, n_neighbors, 0))
    parts = graphs.components(graph)
    kept = np.flatnonzero(parts == np.bincount(parts).argmax())
    paths = graphs.shortest_paths(np.where(graph < math.inf, D, math.inf))
    return np.asarray(exemplary.classical(paths[np.ix_(kept, kept)], k)["Y"])


FAULTS = [
    Fault(
        id="disconnected-unnoticed",
        operation="isomap",
        title="a disconnected graph gives a part of a map, or NaN",
        fix="Count the graph's components, and refuse or join them if there are several.",
        model=_largest_component,
        sign=disconnected_mishandled,
    ),
]
