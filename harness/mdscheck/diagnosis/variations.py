"""Inputs near a given one, each with one thing changed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mdscheck.operations.arrays import as_float, spaced
from mdscheck.operations.gram.problem import TableProblem
from mdscheck.operations.problem import AnyProblem, SquareProblem
from mdscheck.operations.stress.problem import StressProblem
from mdsref import bounds
from mdsref.numbers import Array

Variation = Callable[[AnyProblem, np.random.Generator], AnyProblem]

_OTHER_SCALES = (2.0**-60, 2.0**-20, 2.0**-6, 0.3, 3.0, 2.0**6, 2.0**20, 2.0**60)
_JITTER = 0.1
"""Enough to break every tie and symmetry, and too little to make a long axis a short one."""
_OCTAVES = 5
"""A random change of units is typically by this power of two."""
_NOISE = 1e-13
"""An eigenvalue below this share of the largest is rounding, and no axis."""


def subset(problem: AnyProblem, rows: Array) -> AnyProblem:
    """The problem with these objects only. An object can be named more than once. Shares still sum to 1."""
    some = problem.related("relabelled", rows, 0)[0]
    lists = {name: A for name, A in problem.args.items() if isinstance(A, np.ndarray) and A.ndim == 1}
    shares = [name for name, A in lists.items() if name not in problem.scalable and math.isclose(A.sum(), 1)]
    some = some.variant({name: some.args[name] / some.args[name].sum() for name in shares}) if shares else some
    same_objects = np.array_equal(np.sort(rows), np.arange(problem.n))
    return _with_best(some, problem, lambda best: best[rows]) if same_objects else some


def mapped(problem: AnyProblem, change: Callable[[Array], Array]) -> AnyProblem:
    """The problem with every argument that has units changed by this function."""
    return problem.variant({name: change(as_float(problem.args[name])) for name in with_units(problem)})


def scaled(problem: AnyProblem, factor: float) -> AnyProblem:
    """The problem in other units."""
    return _with_best(mapped(problem, lambda A: A * factor), problem, lambda best: best * factor)


def _with_best(problem: AnyProblem, original: AnyProblem, change: Callable[[Array], Array]) -> AnyProblem:
    """A stress problem is judged in part against its best known map, so that must follow the change."""
    if isinstance(problem, StressProblem) and isinstance(original, StressProblem) and original.best is not None:
        return replace(problem, best=change(original.best))
    return problem


def with_units(problem: AnyProblem) -> list[str]:
    """The arguments that are given, and change with the units."""
    return [name for name in problem.scalable if problem.args.get(name) is not None]


def counts(problem: AnyProblem) -> dict[str, int]:
    """The arguments that are whole numbers, such as k."""
    return {name: value for name, value in problem.args.items() if isinstance(value, int)}


def neighbours(problem: AnyProblem) -> Iterator[AnyProblem]:
    """A fixed list of changes: of the units, the order, the number of objects and each whole number."""
    n = problem.n
    yield from (scaled(problem, factor) for factor in _OTHER_SCALES)
    yield subset(problem, np.arange(n)[::-1])
    yield from (subset(problem, spaced(n, count)) for count in sorted({n - 1, n // 2} - {0, 1}))
    for name, value in counts(problem).items():
        yield from (problem.variant({name: other}) for other in (value - 1, value + 1))


def jittered(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    """The problem with its values moved a little. A table keeps its rank."""
    main = problem.main.astype(float)
    if isinstance(problem, TableProblem):
        moved = _remade(main, lambda axes: axes + (_factors(axes.shape, rng) - 1) / math.sqrt(len(axes)))
    elif isinstance(problem, SquareProblem):
        upper = np.triu(_factors(main.shape, rng))
        moved = main * (upper + np.triu(upper, 1).T)
    else:
        moved = main.mean(axis=0) + (main - main.mean(axis=0)) * _factors(main.shape, rng)
    return _with_main(problem, moved)


def _factors(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    return 1 + _JITTER * rng.uniform(-1, 1, shape)


def _remade(D: Array, change: Callable[[Array], Array]) -> Array:
    """The table of D's own points after a change to their unit axes. Those of negative eigenvalues count against it."""
    shift = bounds.exponent(D)
    values, vectors = np.linalg.eigh(bounds.gram(np.ldexp(D.astype(float), -shift)))
    axes = abs(values) > _NOISE * abs(values).max()
    points = change(vectors[:, axes])
    upper = np.triu(np.sqrt(abs(np.square(points[:, None] - points) @ values[axes])), 1)
    return np.asarray(np.ldexp(upper + upper.T, shift))


def _with_main(problem: AnyProblem, main: Array) -> AnyProblem:
    return problem.variant({problem.scalable[0]: main.astype(as_float(problem.main).dtype)})


def narrowed(problem: AnyProblem, columns: int) -> AnyProblem:
    """A problem on points with only their first few columns."""
    return problem.variant({name: problem.args[name][:, :columns] for name in with_units(problem)})


def _flattened(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    if isinstance(problem, TableProblem):
        share = rng.random()
        return _with_main(problem, _remade(problem.main, lambda axes: axes * (rng.random(axes.shape[1]) < share)))
    if isinstance(problem, SquareProblem) or problem.main.ndim < 2:
        return problem
    return narrowed(problem, 1 + int(rng.integers(problem.main.shape[1])))


def _coarsened(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    """The values on a grid of a few steps, which makes ties."""
    step = 2.0 ** (problem.magnitude - int(rng.integers(4)))
    return _with_main(problem, np.round(problem.main / step) * step)


def _unchanged(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    return problem


def _nudged(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    return problem.nudged(int(rng.integers(1, 9)))


def _shuffled(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    return subset(problem, rng.permutation(problem.n))


def _rescaled(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    """In other units, which are near the problem's own, or else near 1."""
    return scaled(problem, 2.0 ** (rng.normal(0, _OCTAVES) - problem.magnitude * int(rng.integers(2))))


def _partly_rescaled(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    others = with_units(problem)[1:]
    factor = 2.0 ** rng.normal(0, _OCTAVES)
    return problem.variant({name: as_float(problem.args[name]) * factor for name in others}) if others else problem


def _moved_away(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    if isinstance(problem, SquareProblem):
        return problem
    return mapped(problem, lambda A: A + (np.ptp(A) * rng.normal(size=A.shape[1:])).astype(A.dtype))


def _restarted(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    if not isinstance(problem, StressProblem):
        return problem
    start = np.ldexp(rng.normal(size=(problem.n, problem.args["k"])), problem.magnitude)
    return problem.variant({"init": start if problem.args["init"] is None else None})


def _recounted(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    if not (given := counts(problem)):
        return problem
    name, value = list(given.items())[rng.integers(len(given))]
    return problem.variant({name: int(rng.choice([value // 2, value - 1, value + 1, 2 * value]))})


def _resized(problem: AnyProblem, rng: np.random.Generator) -> AnyProblem:
    n = int(rng.integers(problem.n // 2 + 1, problem.n + problem.n // 2 + 2))
    rows = np.sort(np.resize(rng.permutation(problem.n), n))
    return subset(problem, rows) if n <= problem.n else jittered(subset(problem, rows), rng)


CHANCE = "chance or earlier calls"
SLIGHT: dict[str, Variation] = {
    CHANCE: _unchanged,
    "the last digits of the input": _nudged,
    "the order of the objects": _shuffled,
}
"""Changes that leave the problem what it was, by what a failure hangs on if they cure it."""

IN_OTHER_UNITS: dict[str, Variation] = {"the units": _rescaled}
REAL: dict[str, Variation] = IN_OTHER_UNITS | {
    "the size of one argument against another": _partly_rescaled,
    "where the origin is": _moved_away,
    "the exact values": jittered,
    "whether a start is given": _restarted,
    "the number of objects": _resized,
    "k or another whole number": _recounted,
    "the number of dimensions": _flattened,
    "ties among the values": _coarsened,
}
"""The same for changes that make another problem. The mildest come first."""
