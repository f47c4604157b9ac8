"""Neighbour graphs and shortest paths, in the arithmetic of the input: doubles, fractions or mpmath.

A graph is a symmetric table of edge lengths with ``inf`` where there is no edge, so that an edge
between coincident points is kept.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mdsref.numbers import Array


def shortest_paths(graph: Array) -> Array:
    """The table of shortest path lengths in the graph, by Floyd and Warshall; ``inf`` between components."""
    paths = graph.copy()
    np.fill_diagonal(paths, 0)
    for via in range(len(paths)):
        paths = np.minimum(paths, paths[:, via, None] + paths[via])
    return paths


def neighbour_graphs(D: Array, count: int, tolerance: Any = 0) -> Iterator[Array]:
    """Every graph that joins each point of the table D to its ``count`` nearest, one for each way to break ties.

    Points are joined if either chooses the other. Distances within ``tolerance`` count as tied.
    """
    n = len(D)
    if not 1 <= count < n:
        raise ValueError(f"the number of neighbours must be from 1 to {n - 1}, not {count}")
    others = np.where(np.eye(n, dtype=bool), math.inf, D)
    last = np.sort(others, axis=1)[:, count - 1 : count]
    tied = abs(others - last) <= tolerance
    sure = (others < last) & ~tied
    wanted = count - sure.sum(axis=1)
    sure |= tied & (tied.sum(axis=1) == wanted)[:, None]
    sure |= sure.T
    # A choice matters only through the edges that it adds.
    open_rows = [i for i in range(n) if (tied[i] & ~sure[i]).any()]

    def choose(edges: Array, rows: list[int]) -> Iterator[Array]:
        if not rows:
            yield np.where(edges | edges.T, D, math.inf)
            return
        i = rows[0]
        new = np.flatnonzero(tied[i] & ~sure[i]).tolist()
        least = max(0, wanted[i] - int((tied[i] & sure[i]).sum()))
        for size in range(least, min(wanted[i], len(new)) + 1):
            for chosen in itertools.combinations(new, size):
                more = edges.copy()
                more[i, list(chosen)] = True
                yield from choose(more, rows[1:])

    return choose(sure, open_rows)


def components(graph: Array) -> Array:
    """For each point of the graph, the lowest index in its component."""
    joined = np.asarray(graph < math.inf) | np.eye(len(graph), dtype=bool)
    labels = np.arange(len(graph))
    while ((lowest := np.where(joined, labels, len(graph)).min(axis=1)) < labels).any():
        labels = lowest[lowest]
    return labels


def bridged(graph: Array, D: Array) -> Array:
    """A copy of the graph with every two components joined by their closest pair of points in the table D."""
    component = components(graph)
    joined = graph.copy()
    for first, second in itertools.combinations(np.unique(component), 2):
        between = np.where((component == first)[:, None] & (component == second), D, math.inf)
        i, j = np.unravel_index(between.argmin(), D.shape)
        joined[i, j] = joined[j, i] = D[i, j]
    return joined
