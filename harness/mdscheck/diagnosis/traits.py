"""The properties of an input by which failing cases can be told from passing ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mdscheck.diagnosis.variations import with_units
from mdscheck.judging.plan import Plan
from mdscheck.operations.arrays import normalised
from mdscheck.operations.gram.corrected import Corrected
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.place import Place
from mdscheck.operations.problem import AnyProblem, SquareProblem
from mdscheck.operations.rules import EXTREME, NEAR_SYMMETRIC, RANGE
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.report import Freedom
from mdsref.bounds import row_blocks
from mdsref.numbers import Array

_ALIKE = 1e-12
"""Sums that agree to this share are equal but for rounding."""
_SORTED_UP_TO = 130
"""Past this n, sorting a table to look for equal entries costs more than judging it."""


@dataclass(frozen=True)
class Trait:
    """A flag is 0 or 1, a count is a whole number, and an amount is held as its logarithm to base 10.

    ``name`` is a flag's phrase where it holds, and ``otherwise`` where it does not; a flag without one is
    never cited for its absence. An amount grows with the units of the input to this ``power``.
    """

    key: str
    kind: Literal["flag", "count", "amount"]
    name: str
    otherwise: str = ""
    power: int = 0


Traits = dict[Trait, float]
"""Those that apply to one input, the plainest first."""

N = Trait("n", "count", "n")
_ODD = Trait("parity", "flag", "odd n", "even n")
_MULTIPLES = {
    size: Trait("parity", "flag", f"n a multiple of {size}", f"n not a multiple of {size}") for size in (4, 8, 16, 32)
}
"""Code that works in blocks goes wrong at their edges."""
_RESCALED = Trait("scale", "amount", "largest entry after rescaling", power=1)
_SIZE = Trait("scale", "amount", "largest entry", power=1)
_INTEGER = Trait("type", "flag", "an integer type")
_SINGLE = Trait("type", "flag", "the type float32")
_ZEROS = Trait("zeros", "flag", "only zeros", "a nonzero entry")
_COINCIDENT = Trait("zeros", "flag", "a zero off the diagonal", "no zero off the diagonal")
_DIAGONAL = Trait("zeros", "flag", "only zeros off the diagonal")
_EQUAL = Trait("ties", "flag", "tied entries", "no tied entries")
_ALL_EQUAL = Trait("ties", "flag", "all dissimilarities equal", "unequal dissimilarities")
_ON_SPHERE = Trait("ties", "flag", "all objects equally far from the centroid", "unequal distances from the centroid")
_CURVED = Trait("negative", "flag", "a table that is not Euclidean", "a Euclidean table")
_REMOTE = Trait("outlier", "amount", "largest entry / median entry")
_REPEATED = Trait("ties", "flag", "a repeated point", "no repeated point")
COLUMNS = Trait("columns", "count", "columns")
_WIDE = Trait("columns", "flag", "more columns than rows", "no more columns than rows")
_CONSTANT = Trait("constant", "flag", "a constant column", "no constant column")
_OFFSET = Trait("offset", "amount", "largest entry / spread")
_MIRRORED = Trait("mirror", "flag", "maps of opposite handedness", "maps of the same handedness")
_FLAT = Trait("rank", "flag", "BᵀA singular, as for flat points", "BᵀA of full rank")
_WEIGHTLESS = Trait("weights", "flag", "a weight of 0")
_START_SIZE = Trait("init", "amount", "largest entry of init / largest entry")
_CROWDED_START = Trait("init", "flag", "a repeated point in init")
_PLACED = Trait("new", "count", "new objects")
_RANK = Trait("rank", "count", "rank")
_BEYOND_RANK = Trait("rank", "flag", "k > rank", "k ≤ rank")
_BELOW_RANK = Trait("rank", "flag", "k < rank", "k ≥ rank")
_ALL_AXES = Trait("k", "flag", "k ≥ n", "k < n")
_AXES = Trait("axes", "count", "min(k, rank)")
_CROWDED = Trait("axes", "amount", "min(k, rank) / n")
_NEGATIVE = Trait("negative", "flag", "a negative eigenvalue", "no negative eigenvalue")
_NEGATIVE_KEPT = Trait("negative", "flag", "a negative eigenvalue among the first k")
_DOMINANT = Trait("negative", "flag", "a negative eigenvalue as large in size as the k-th")
_TIE_AT_CUT = Trait("ties", "flag", "eigenvalues k and k + 1 tied", "eigenvalues k and k + 1 apart")
_TIE = Trait("ties", "flag", "tied eigenvalues", "no tied eigenvalues")
_ROUND = Trait("ties", "flag", "the first k eigenvalues all equal", "unequal eigenvalues among the first k")
_SHORTEST = Trait("scale", "amount", "smallest kept eigenvalue", power=2)
_FAINTEST = Trait("scale", "amount", "smallest nonzero |eigenvalue|", power=2)
_THINNESS = Trait("thin", "amount", "smallest kept eigenvalue / λ₁")
_SPECIAL = {
    RANGE: "a size outside 2^±100",
    EXTREME: "a size outside 2^±450",
    NEAR_SYMMETRIC: "asymmetry in the last bits",
}


def count_of(argument: str) -> Trait:
    """The trait that is the value of a whole-number argument, such as k."""
    return Trait(argument, "count", argument)


def traits(plan: Plan) -> Traits:
    """The traits of the first call of a plan, whose input is valid."""
    with np.errstate(all="ignore"):
        return {trait: float(value) for trait, value in _measured(plan) if math.isfinite(value)}


def _measured(plan: Plan) -> Iterator[tuple[Trait, float]]:
    problem = plan.problems[0]
    main = problem.main
    yield N, problem.n
    yield from ((count_of(name), value) for name, value in problem.args.items() if isinstance(value, int))
    arrays = [problem.args[name] for name in with_units(problem)]
    yield _INTEGER, any(A.dtype.kind in "iu" for A in arrays)
    yield _SINGLE, main.dtype == np.float32
    if plan.layout:
        yield Trait("layout", "flag", f"the memory layout {plan.layout}"), True
    if plan.link:
        yield Trait("relation", "flag", f"further calls ({plan.link.relation})"), True
    for name in (*problem.signature.arguments[1:], *problem.signature.keywords):
        if not isinstance(problem.args.get(name), int):
            yield Trait(name, "flag", f"{name} given", f"no {name} given"), problem.args.get(name) is not None
    if isinstance(problem, Place):
        yield _PLACED, len(problem.args["new"])
    if umbrella := problem.umbrella():
        yield Trait(umbrella.name, "flag", _SPECIAL.get(umbrella, f"{umbrella.name} input")), True
    largest = max(float(np.nanmax(main)), -float(np.nanmin(main)))
    yield _ZEROS, not largest
    if isinstance(problem, GramProblem):
        yield from _of_spectrum(problem)
    yield _SIZE, np.log10(largest)
    if isinstance(problem, SquareProblem):
        yield from _of_table(main, largest)
    elif main.ndim == 2:
        yield from _of_points(main.astype(float), largest)
    if isinstance(problem, StressProblem):
        yield from _of_stress(problem, largest)
    yield from _of_lists(problem)
    yield from _of_two_maps(problem, arrays)
    if isinstance(problem, Corrected):
        yield from _of_correction(problem)
    if plan.link and plan.link.relation == "rescaled":
        yield _RESCALED, np.log10(largest) + plan.link.shift * math.log10(2)
    yield _ODD, problem.n % 2
    yield from ((trait, problem.n % size == 0) for size, trait in _MULTIPLES.items())


def _of_table(D: Array, largest: float) -> Iterator[tuple[Trait, float]]:
    n = len(D)
    apart = int(np.count_nonzero(D) - np.count_nonzero(D.diagonal()))
    yield _COINCIDENT, apart < n * (n - 1)
    yield _DIAGONAL, not apart
    sums = np.concatenate([np.square(D[rows] / np.float64(largest)).sum(axis=1) for rows in row_blocks(n)])
    yield _ALL_EQUAL, sums.min() >= (1 - _ALIKE) * (n - 1)
    yield _ON_SPHERE, sums.min() >= (1 - _ALIKE) * sums.max()
    if n <= _SORTED_UP_TO:
        ordered = np.sort(D[D > 0])
        yield _EQUAL, len(np.unique(D)) - len(np.unique(D.diagonal())) < n * (n - 1) // 2
        if ordered.size:
            yield _REMOTE, np.log10(float(ordered[-1]) / float(ordered[len(ordered) // 2]))


def _of_correction(problem: Corrected) -> Iterator[tuple[Trait, float]]:
    yield _CURVED, problem.constant > 0
    yield Trait("scale", "amount", "the least constant", power=problem.power), np.log10(problem.constant)


def _of_stress(problem: StressProblem, largest: float) -> Iterator[tuple[Trait, float]]:
    weights, init = problem.args.get("weights"), problem.args["init"]
    yield _WEIGHTLESS, weights is not None and not weights[np.triu_indices(problem.n, 1)].all()
    if init is not None:
        yield _CROWDED_START, len(np.unique(init, axis=0)) < len(init)
        yield _START_SIZE, np.log10(abs(init.astype(float)).max() / np.float64(largest))


def _of_points(X: Array, largest: float) -> Iterator[tuple[Trait, float]]:
    yield COLUMNS, X.shape[1]
    yield _WIDE, X.shape[1] > len(X)
    yield _REPEATED, len({row.tobytes() for row in X}) < len(X)
    yield _CONSTANT, not np.ptp(X, axis=0).all()
    yield _OFFSET, np.log10(largest / np.ptp(X, axis=0).max())


def _of_two_maps(problem: AnyProblem, maps: list[Array]) -> Iterator[tuple[Trait, float]]:
    if (
        not isinstance(problem, SquareProblem)
        and [A.shape for A in maps] == [problem.main.shape] * 2
        and maps[0].ndim == 2
    ):
        product = normalised(maps[0]).T @ normalised(maps[1])
        yield _MIRRORED, np.linalg.det(product) < 0
        yield _FLAT, np.linalg.matrix_rank(product) < len(product)


def _of_lists(problem: AnyProblem) -> Iterator[tuple[Trait, float]]:
    for name, values in problem.args.items():
        if isinstance(values, np.ndarray) and values.ndim == 1:
            ordered = np.sort(values.astype(float))
            gaps = np.diff(ordered)
            yield Trait("order", "flag", f"{name} out of order", f"{name} in order"), (ordered != values).any()
            yield Trait("ties", "flag", f"ties in {name}", f"no ties in {name}"), not gaps.all()
            yield Trait("ties", "flag", f"a constant {name}", f"unequal values in {name}"), not gaps.any()
            yield Trait("sign", "flag", f"a negative value in {name}", f"no negative value in {name}"), ordered[0] < 0
            smallest = np.log10(gaps[gaps > 0].min(initial=math.inf))
            yield Trait("scale", "amount", f"smallest gap in {name}", power=int(name in problem.scalable)), smallest


def _of_spectrum(problem: MapProblem) -> Iterator[tuple[Trait, float]]:
    values, k, negligible = problem.truth.spectrum().values, problem.k, problem.tolerance.negligible
    rank = int((values > negligible).sum())
    kept, units = min(k, rank), 2 * problem.truth.shift * math.log10(2)
    yield _BEYOND_RANK, k > rank
    yield _ALL_AXES, k >= problem.n
    if len(values) == problem.n:
        yield _RANK, rank
        yield _BELOW_RANK, k < rank
        yield _NEGATIVE, values[-1] < -negligible
        yield _DOMINANT, -values[-1] > max(negligible, values[:k][-1] - negligible)
    yield _NEGATIVE_KEPT, values[:k][-1] < -negligible
    freedom = problem.freedom()
    yield _TIE_AT_CUT, freedom is Freedom.TIE_AT_CUT
    yield _TIE, freedom in (Freedom.TIE_AT_CUT, Freedom.TIE_WITHIN)
    yield _AXES, kept
    yield _ROUND, values[0] - values[:k][-1] <= negligible
    if kept:
        yield _CROWDED, math.log10(kept / problem.n)
        yield _SHORTEST, math.log10(values[kept - 1]) + units
        yield _THINNESS, math.log10(values[kept - 1] / values[0])
    if kept and len(values) == problem.n:
        yield _FAINTEST, math.log10(abs(values)[abs(values) > negligible].min()) + units
