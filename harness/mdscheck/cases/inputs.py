"""From a case's keys to its points or its table: as the doubles to send or, if ``exact``, as fractions.

A family or a file is defined by its doubles, so those are its exact values too.
"""

import inspect
import math
from collections.abc import Callable
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import Any

import numpy as np

from mdscheck.cases import families, seeded
from mdscheck.cases.case import MAX_POINTS, Case
from mdscheck.cases.expressions import IRRATIONAL_DIGITS
from mdscheck.cases.metrics import dissimilarities, euclidean_table
from mdscheck.errors import MdscheckError
from mdsref.graphs import shortest_paths
from mdsref.numbers import Array, fractions, precise
from mdsref.stress import square

MAX_NODES = 1000
MAX_COLUMNS = 1000

POINT_KEYS = frozenset({"points", "family", "turn", "outlier", "offset", "copies", "cells"})
TABLE_KEYS = POINT_KEYS | {"table", "distances", "graph", "file", "metric", "power", "noise", "nudge"}
SOURCES = ("table", "distances", "points", "graph", "file", "family", "matrix", "y")

_FAMILIES = families.POINTS | families.TABLES
_PARAMETERS: dict[str, Callable[[Case], Any]] = {
    "n": lambda case: case.integer("n", low=1),
    "seed": lambda case: label(case),
    "axes": lambda case: _few(case, "axes"),
    "spectrum": lambda case: _few(case, "spectrum"),
    "levels": lambda case: case.integer("levels", low=1, high=MAX_COLUMNS),
    "rest": lambda case: float(case.number("rest", 0)),
}


def label(case: Case) -> int:
    """The seed of everything random in a case."""
    return case.integer("seed", 0, high=2**63)


def _few(case: Case, name: str) -> tuple[float, ...]:
    values = case.array(name)
    if not 1 <= len(values) <= MAX_COLUMNS:
        raise case.error(name, f"{name} takes 1 to {MAX_COLUMNS} numbers")
    return tuple(values.tolist())


@cache
def family_keys(name: str | None) -> tuple[str, ...]:
    return tuple(inspect.signature(_FAMILIES[name]).parameters) if name else ()


def has_points(case: Case) -> bool:
    return case.entry.points is not None or case.entry.family in families.POINTS


@lru_cache(maxsize=4)  # neighbours in a sweep often differ only in k or scale
def _generate(name: str, arguments: tuple[Any, ...]) -> Array:
    return _FAMILIES[name](*arguments)


def _family(case: Case, name: str) -> Array:
    try:
        return _generate(name, tuple(_PARAMETERS[key](case) for key in family_keys(name))).copy()
    except ValueError as error:
        raise case.error("family", str(error)) from None


def number(case: Case, name: str, like: Array) -> Any:
    value = case.number(name)
    return value if like.dtype == object else float(value)


def condensed(case: Case, name: str, exact: bool = False) -> Array:
    """The table that a list in the order 12, 13, ..., 23, ... stands for."""
    values = case.array(name, exact)
    n = (1 + math.isqrt(1 + 8 * len(values))) // 2
    if n * (n - 1) // 2 != len(values):
        raise case.error(name, f"{len(values)} {name} do not fill a triangle; {n} objects have {n * (n - 1) // 2}")
    return square(values, n)


def plain_points(case: Case, exact: bool = False) -> Array:
    """The points before copies, edited cells and scaling."""
    entry = case.entry
    if not has_points(case):
        raise case.error((), f"this needs points, or one of the families {', '.join(families.POINTS)}")
    X = _family(case, entry.family) if entry.family else case.matrix("points", exact and not entry.turn)
    if len(X) > MAX_POINTS:
        raise case.error("points", f"more than {MAX_POINTS:,} points")
    if entry.turn and case.operation != "procrustes" and X.size:
        X = seeded.turned(f"turn {label(case)}", X, entry.turn == "reflection")
    if entry.outlier and X.size:
        X[0, 0] += number(case, "outlier", X)
    return X + number(case, "offset", X) if entry.offset else X


def _copied(case: Case, n: int) -> Array:
    return np.arange(n + case.integer("copies", 0, high=MAX_POINTS - n)) % max(n, 1)


def points(case: Case, exact: bool = False) -> Array:
    X = plain_points(case, exact)
    return finished(case, X[_copied(case, len(X))] if len(X) else X)


def _from_points(case: Case, exact: bool) -> Array:
    X, metric = plain_points(case, exact), case.entry.metric or "euclidean"
    if not X.size:
        raise case.error("points", "there are no coordinates")
    digits = IRRATIONAL_DIGITS if X.dtype == object else None
    D = euclidean_table(X, digits) if metric == "euclidean" else dissimilarities(precise(X, digits), metric)
    return fractions(D) if digits else D


def _from_graph(case: Case, exact: bool) -> Array:
    edges = case.pairs("graph", MAX_NODES, (2, 3), exact)
    n = 1 + max((max(edge[:2]) for edge in edges), default=0)
    graph = np.full((n, n), math.inf, dtype=object if exact else float)
    for i, j, *length in edges:
        if length and not length[0] >= 0:
            raise case.error("graph", f"the edge from {i} to {j} must not have a negative length")
        graph[i, j] = graph[j, i] = min(graph[i, j], length[0] if length else 1)
    D = shortest_paths(graph)
    if (D[0] == math.inf).any():
        raise case.error("graph", f"no path joins nodes 0 and {D[0].argmax()}; nodes count from 0")
    return D


def _from_file(case: Case, name: str) -> Array:
    from mdscheck.files import read_table

    try:
        D = read_table(Path(case.document.name).parent / name).values
    except MdscheckError as error:
        raise case.error("file", str(error)) from None
    if len(D) > MAX_POINTS:
        raise case.error("file", f"more than {MAX_POINTS:,} objects")
    return np.array(D)


def table(case: Case, exact: bool = False) -> Array:
    return finished(case, plain_table(case, exact))


def plain_table(case: Case, exact: bool = False) -> Array:
    """The table before edited cells and scaling."""
    entry = case.entry
    if has_points(case):
        D = _from_points(case, exact)
    elif stray := [key for key in ("turn", "outlier", "offset", "metric") if getattr(entry, key)]:
        raise case.error(stray[0], f"{stray[0]} applies only to points")
    elif entry.family:
        D = _family(case, entry.family)
    elif entry.graph is not None:
        D = _from_graph(case, exact)
    elif entry.file is not None:
        D = _from_file(case, entry.file)
    else:
        D = case.matrix("table", exact) if entry.distances is None else condensed(case, "distances", exact)

    n = len(D)
    if (entry.noise or entry.copies or entry.nudge) and (D.shape != (n, n) or n < 2):
        raise case.error((), "noise, copies and nudge need a square table")
    if entry.power:
        D = reduce(np.multiply, [D] * case.integer("power", low=1, high=9))
    if entry.noise:
        wobble = 2 * seeded.uniform(f"noise {label(case)}", n * (n - 1) // 2) - 1
        D = D.astype(float) * (1 + float(case.number("noise")) * square(wobble, n))
    if entry.copies:
        D = D[np.ix_(_copied(case, n), _copied(case, n))]
    return D


def scaled(case: Case, A: Array) -> Array:
    return A * number(case, "scale", A) if case.entry.scale else A


def finished(case: Case, A: Array) -> Array:
    """Apply the keys cells, scale, dtype and nudge."""
    entry = case.entry
    for i, j, value in case.pairs("cells", max(A.shape), (3,), A.dtype == object) if entry.cells else ():
        if A.ndim != 2 or i >= A.shape[0] or j >= A.shape[1]:
            raise case.error("cells", f"there is no cell ({i}, {j})")
        A[i, j] = value
    A = scaled(case, A)
    if entry.dtype:
        cast = A.astype(float).astype(entry.dtype)
        if cast.dtype.kind != "f" and not ((cast == A).all() and (abs(A) <= 2**53).all()):
            raise case.error("dtype", f"the values do not fit {entry.dtype} exactly")
        A = cast
    if entry.nudge and min(A.shape) > 1:
        A = A.astype(float) if A.dtype.kind != "f" else A
        A[0, 1] += case.integer("nudge") * np.spacing(A[0, 1])
    return A
