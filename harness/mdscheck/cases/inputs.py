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
from mdscheck.cases.case import MAX_POINTS, AnyCase, Case
from mdscheck.cases.expressions import IRRATIONAL_DIGITS
from mdscheck.cases.format import FamilyKeys, PointKeys, TableKeys
from mdscheck.cases.metrics import dissimilarities, euclidean_table
from mdscheck.errors import MdscheckError
from mdsref.graphs import shortest_paths
from mdsref.numbers import Array, fractions, precise
from mdsref.stress import square

MAX_NODES = 1000
MAX_COLUMNS = 1000
MAX_POWER = 9

_EXACT_INTEGERS = 2**53
"""Doubles hold every whole number up to this."""

_FAMILIES = families.POINTS | families.TABLES
_PARAMETERS: dict[str, Callable[[AnyCase], Any]] = {
    "n": lambda case: case.integer("n", low=1),
    "seed": lambda case: label(case),
    "axes": lambda case: _few(case, "axes"),
    "spectrum": lambda case: _few(case, "spectrum"),
    "levels": lambda case: case.integer("levels", low=1, high=MAX_COLUMNS),
    "rest": lambda case: float(case.number("rest", 0)),
}


def label(case: AnyCase) -> int:
    """The seed of everything random in a case."""
    return case.integer("seed", 0, high=2**63)


def _few(case: AnyCase, name: str) -> tuple[float, ...]:
    values = case.array(name)
    if not 1 <= len(values) <= MAX_COLUMNS:
        raise case.error(name, f"{name} takes 1 to {MAX_COLUMNS} numbers")
    return tuple(values.tolist())


@cache
def family_keys(name: str | None) -> tuple[str, ...]:
    """The keys that the family of this name takes; none if there is no family."""
    return tuple(inspect.signature(_FAMILIES[name]).parameters) if name else ()


def _has_points(case: Case[PointKeys]) -> bool:
    return case.entry.points is not None or case.entry.family in families.POINTS


@lru_cache(maxsize=4)  # neighbours in a sweep often differ only in k or scale
def _generate(name: str, arguments: tuple[Any, ...]) -> Array:
    return _FAMILIES[name](*arguments)


def _family(case: AnyCase, name: str) -> Array:
    try:
        return _generate(name, tuple(_PARAMETERS[key](case) for key in family_keys(name))).copy()
    except ValueError as error:
        raise case.error("family", str(error)) from None


def number(case: AnyCase, name: str, like: Array) -> Any:
    """The value of a key in the arithmetic of ``like``: a fraction or a double."""
    value = case.number(name)
    return value if like.dtype == object else float(value)


def condensed(case: AnyCase, name: str, *, exact: bool = False) -> Array:
    """The table that a list in the order 12, 13, ..., 23, ... stands for."""
    values = case.array(name, exact=exact)
    n = (1 + math.isqrt(1 + 8 * len(values))) // 2
    if n * (n - 1) // 2 != len(values):
        raise case.error(name, f"{len(values)} {name} do not fill a triangle; {n} objects have {n * (n - 1) // 2}")
    return square(values, n)


def family_points(case: Case[FamilyKeys]) -> Array:
    """The points of the case's family, as generated."""
    if case.entry.family is None or case.entry.family not in families.POINTS:
        raise case.error((), f"this needs points, or one of the families {', '.join(families.POINTS)}")
    return _family(case, case.entry.family)


def plain_points(case: Case[PointKeys], *, exact: bool = False, turn: bool = True) -> Array:
    """The points before copies, edited cells and scaling. Unless ``turn``, that key is left to the caller."""
    entry = case.entry
    X = family_points(case) if entry.points is None else case.matrix("points", exact=exact and not entry.turn)
    if len(X) > MAX_POINTS:
        raise case.error("points", f"more than {MAX_POINTS:,} points")
    if turn and entry.turn and X.size:
        X = seeded.turned(f"turn {label(case)}", X, mirror=entry.turn == "reflection")
    if entry.outlier and X.size:
        X[0, 0] += number(case, "outlier", X)
    return X + number(case, "offset", X) if entry.offset else X


def _copied(case: AnyCase, n: int) -> Array:
    return np.arange(n + case.integer("copies", 0, high=MAX_POINTS - n)) % max(n, 1)


def points(case: Case[PointKeys], *, exact: bool = False, turn: bool = True) -> Array:
    """The points with every change applied, one to a row. See `plain_points`."""
    X = plain_points(case, exact=exact, turn=turn)
    return in_stated_form(case, _edited(case, X[_copied(case, len(X))] if len(X) else X))


def _from_points(case: Case[TableKeys], *, exact: bool) -> Array:
    X, metric = plain_points(case, exact=exact), case.entry.metric or "euclidean"
    if not X.size:
        raise case.error("points", "there are no coordinates")
    digits = IRRATIONAL_DIGITS if X.dtype == object else None
    D = euclidean_table(X, digits) if metric == "euclidean" else dissimilarities(precise(X, digits), metric)
    return fractions(D) if digits else D


def _from_graph(case: AnyCase, *, exact: bool) -> Array:
    edges = case.pairs("graph", MAX_NODES, (2, 3), exact=exact)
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


def _from_file(case: AnyCase, name: str) -> Array:
    from mdscheck.files import read_table

    try:
        D = read_table(Path(case.document.name).parent / name).values
    except MdscheckError as error:
        raise case.error("file", str(error)) from None
    if len(D) > MAX_POINTS:
        raise case.error("file", f"more than {MAX_POINTS:,} objects")
    return np.array(D)


def table(case: Case[TableKeys], *, exact: bool = False) -> Array:
    """The table of dissimilarities with every change applied."""
    return finished(case, plain_table(case, exact=exact))


def plain_table(case: Case[TableKeys], *, exact: bool = False) -> Array:
    """The table before edited cells and scaling."""
    entry = case.entry
    if _has_points(case):
        D = _from_points(case, exact=exact)
    elif stray := [key for key in ("turn", "outlier", "offset", "metric") if getattr(entry, key)]:
        raise case.error(stray[0], f"{stray[0]} applies only to points")
    elif entry.family:
        D = _family(case, entry.family)
    elif entry.graph is not None:
        D = _from_graph(case, exact=exact)
    elif entry.file is not None:
        D = _from_file(case, entry.file)
    else:
        D = case.matrix("table", exact=exact) if entry.distances is None else condensed(case, "distances", exact=exact)

    n = len(D)
    if (entry.noise or entry.copies or entry.nudge) and (D.shape != (n, n) or n < 2):
        raise case.error((), "noise, copies and nudge need a square table")
    if entry.power:
        D = reduce(np.multiply, [D] * case.integer("power", low=1, high=MAX_POWER))
    if entry.noise:
        wobble = 2 * seeded.uniform(f"noise {label(case)}", n * (n - 1) // 2) - 1
        D = D.astype(float) * (1 + float(case.number("noise")) * square(wobble, n))
    if entry.grain:
        if case.number("grain") <= 0:
            raise case.error("grain", "grain must be positive")
        D = np.ceil(D.astype(float) / float(case.number("grain"))) * float(case.number("grain"))
    if entry.copies:
        D = D[np.ix_(_copied(case, n), _copied(case, n))]
    return D


def _edited(case: Case[PointKeys], A: Array) -> Array:
    if case.entry.cells:
        for i, j, value in case.pairs("cells", max(A.shape), (3,), exact=A.dtype == object):
            if A.ndim != 2 or i >= A.shape[0] or j >= A.shape[1]:
                raise case.error("cells", f"there is no cell ({i}, {j})")
            A[i, j] = value
    return A


def scaled(case: AnyCase, A: Array) -> Array:
    """A times the case's scale."""
    return A * number(case, "scale", A) if case.entry.scale else A


def in_stated_form(case: AnyCase, A: Array) -> Array:
    """A after the keys scale and dtype."""
    A = scaled(case, A)
    if not case.entry.dtype:
        return A
    cast = A.astype(float).astype(case.entry.dtype)
    if cast.dtype.kind != "f" and not ((cast == A).all() and (abs(A) <= _EXACT_INTEGERS).all()):
        raise case.error("dtype", f"the values do not fit {case.entry.dtype} exactly")
    return cast


def finished(case: Case[TableKeys], A: Array) -> Array:
    """A square input after the keys cells, scale, dtype and nudge."""
    A = in_stated_form(case, _edited(case, A))
    if case.entry.nudge and min(A.shape) > 1:
        A = A.astype(float) if A.dtype.kind != "f" else A
        A[0, 1] += case.integer("nudge") * np.spacing(A[0, 1])
    return A


def dimensions(case: AnyCase) -> int:
    """The key k, which is 2 by default. It may be 0 or less, since some cases are invalid on purpose."""
    return case.integer("k", 2, low=-MAX_POINTS)
