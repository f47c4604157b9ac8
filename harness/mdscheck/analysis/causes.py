"""Why a map is not what it should be: from its geometry, and then from the suite's diagnosis."""

import math
from dataclasses import dataclass
from enum import StrEnum

import msgspec
import numpy as np

from mdscheck.analysis.eigenmaps import Attempt, Eigenmaps, Match
from mdscheck.analysis.methods import Method
from mdscheck.analysis.placement import aligned, aligned_on_most, distances, find_misplaced
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.problem import MapProblem
from mdscheck.protocol.messages import Answer
from mdscheck.report import Freedom
from mdsref.bounds import Doubles, norm
from mdsref.krylov import Search

_CLOSE = 0.02
"""A map is close to another if the typical sample is within this share of the radius from its place there."""

_ALONG = 1e-3
"""A column is an eigenvector if it misses being one by at most this share, besides what its digits do."""

_SEARCHED_AXES = 10
"""On a large table, a column is compared with so many axes beyond the map's own."""

_SEARCH_STEPS = 5
"""So many steps put those eigenvalues in their order."""

_SOLVER = 1e-9
"""A solver's own arithmetic leaves an axis its length to this share."""

_MOSTLY = 0.1
"""Wrong lengths are the cause if the right ones leave no more than this share of the error."""

_SAME = 1e-4
"""Lengths that agree to this share are the same, as far as a cause goes."""

NEGATIVE_AXIS = ("picked-by-magnitude", "root-of-absolute", "displaced-by-negative", "large-tables")
"""The suite's faults that make an axis of a negative eigenvalue."""


class Geometry(StrEnum):
    """The causes that a map shows by itself. The others have the ids of the suite's faults."""

    MISPLACED = "misplaced"
    AXIS_LENGTHS = "axis-lengths"
    STRETCHED = "stretched"
    OTHER_AXES = "other-axes"
    OTHER_METHOD = "other-method"
    OTHER_TABLE = "other-table"
    NEAR = "near"
    APPROXIMATE = "approximate"
    REPORTED = "reported"
    NOT_CONVERGED = "not-converged"
    UNKNOWN = "unknown"


class Nearest(msgspec.Struct, frozen=True):
    """The known map that a wrong one is close to, and the largest difference in any coordinate."""

    method: Method
    constant: float | None
    gap: float


@dataclass(frozen=True)
class Comparison:
    """A wrong map beside the attempt that it is nearest to. ``expected`` lies over the map."""

    attempt: Attempt
    expected: Doubles
    close: bool
    exact: bool
    """Whether most samples are just where they should be."""
    misplaced: list[int]

    def nearest(self, Y: Doubles) -> Nearest | None:
        """What a report says of it, for the map Y."""
        flipped = _flipped(self.attempt.expected, Y)
        gap = float(min(abs(Y - expected).max() for expected in (self.expected, flipped)))
        return Nearest(self.attempt.method, self.attempt.constant, gap) if self.close else None


def _flipped(expected: Doubles, Y: Doubles) -> Doubles:
    """The expected map with each axis in the direction that brings most samples nearest to their places in Y."""
    kept, turned = (np.median(abs(Y - Z), axis=0) for Z in (expected, -expected))
    return np.where(kept <= turned, expected, -expected)


def _laid_over(expected: Doubles, Y: Doubles) -> Doubles:
    """Flipping axes is all that most maps need, and a few stray samples cannot mislead it as they can a rotation."""
    ways = (_flipped(expected, Y), aligned_on_most(expected, Y))
    return min(ways, key=lambda way: float(np.median(distances(way, Y))))


def compare_with_nearest(search: Eigenmaps) -> Comparison:
    """The finite map of this search beside the nearest of the attempts, or the plain one if none is close."""
    Y = search.saved.values
    radius = float(np.hypot.reduce(distances(Y, Y.mean(axis=0)))) / math.sqrt(len(Y))
    placed = [(attempt, _laid_over(attempt.expected, Y)) for attempt in search.tried]
    gaps = [float(np.median(distances(expected, Y))) for _, expected in placed]
    # Another method must be clearly nearer than the plain one, which it may differ from by rounding alone.
    best = int(np.argmin(gaps)) if min(gaps) < min(gaps[0] / 2, _CLOSE * radius) else 0
    (attempt, expected), close = placed[best], gaps[best] <= _CLOSE * radius
    tied = attempt.saved.problem.freedom() is Freedom.TIE_AT_CUT
    misplaced = find_misplaced(Y, expected, search.saved.errors) if close and not tied else []
    return Comparison(attempt, expected, close, gaps[best] <= _SAME * radius + 2 * search.saved.errors.max(), misplaced)


def _quotients(search: Eigenmaps) -> Doubles | None:
    """The scaled eigenvalue of each column, if every column is an eigenvector of the table's Gram matrix."""
    truth = search.plain.saved.problem.truth
    Y, errors = (shifted(values, truth.shift) for values in (search.saved.values, search.saved.errors))
    lengths = np.linalg.norm(Y, axis=0)
    if not lengths.all():
        return None
    U = Y / lengths
    BU = truth.gram.times(U)
    quotients = np.einsum("ij,ij->j", U, BU)
    allowed = _ALONG * abs(quotients) + truth.leading().values[0] * np.linalg.norm(errors, axis=0) / lengths
    return quotients if (np.linalg.norm(BU - U * quotients, axis=0) <= allowed).all() else None


def _likely_eigenvalues(problem: MapProblem, least: float) -> Doubles:
    """All of a small table's, or estimates down to the ``least``. The judge proves those that count."""
    if problem.n <= CHEAP_UP_TO:
        return problem.variant({"k": problem.n}).truth.leading().values
    count = min(problem.n, problem.k + _SEARCHED_AXES)
    search = problem.truth.gram.search(count, problem.truth.leading().vectors)
    while search.columns_left and search.steps < _SEARCH_STEPS and not _ordered(search, least):
        search.improve()
    return search.values if search.steps else problem.variant({"k": count}).truth.leading().values


def _ordered(search: Search, least: float) -> bool:
    """Whether the values down to the ``least``, and the next, have settled."""
    wanted = slice(int((search.values >= (1 - _SAME) * least).sum()) + 1)
    return bool(search.steps) and norm(search.pairs(wanted)[1]) <= _CLOSE * least


def other_axes(search: Eigenmaps) -> Match | None:
    """The match of the map with axes that nothing says it has, such as 1 and 3."""
    quotients, problem = _quotients(search), search.plain.saved.problem
    if quotients is None or quotients.min() <= problem.tolerance.negligible:
        return None
    leading = problem.truth.leading().values[: problem.k]
    if problem.n > CHEAP_UP_TO and quotients.min() > (1 - _SAME) * leading[-1]:
        return None
    values = _likely_eigenvalues(problem, float(quotients.min()))
    axes: list[int] = []
    for quotient in quotients:
        axes.append(next(int(j) + 1 for j in np.argsort(abs(values - quotient), kind="stable") if j + 1 not in axes))
    match = None if sorted(axes) == sorted(search.plain.axes) else search.with_axes(tuple(axes))
    return match if match and match.outcome.verdict == "pass" else None


def axis_factors(search: Eigenmaps) -> tuple[float, ...]:
    """How many times too long each axis is, if that is all that is wrong. Otherwise empty."""
    Y, expected = search.saved.values, search.plain.expected
    own, true = (np.hypot.reduce(abs(Z), axis=0) for Z in (Y, expected))
    real = true > _CLOSE * true.max()
    if not real.any() or not own[real].all():
        return ()
    # An axis that holds next to nothing has no factor of its own.
    factors = np.where(real, own / np.where(real, true, 1), own[0] / true[0])
    if not (np.isfinite(factors).all() and factors.all()):
        return ()
    before, after = (distances(aligned(expected, Z), Z).max() for Z in (Y, Y / factors))
    explains = after <= _MOSTLY * before + 2 * np.hypot.reduce(search.saved.errors / factors, axis=1).max()
    return tuple(factors.tolist()) if explains and abs(factors - 1).max() > _SAME else ()


def is_uniform(factors: tuple[float, ...]) -> bool:
    """Whether these factors are all one and the same."""
    return max(factors) / min(factors) - 1 <= _SAME


def has_principal_axes(Y: Doubles) -> bool:
    """Whether the map is centred, with uncorrelated columns in descending length, as every classical map is."""
    Y = Y / (abs(Y).max() or 1)
    G, allowed = Y.T @ Y, _ALONG * norm(Y) ** 2
    straight = abs(G - np.diag(np.sort(G.diagonal())[::-1])).max() < allowed
    return bool(straight and Y.shape[1] > 1 and len(Y) * norm(Y.mean(axis=0)) ** 2 < _ALONG * allowed)


def is_approximate(search: Eigenmaps) -> bool:
    """Whether each axis has just the length that a randomised solver gives to its direction u on this table: √‖Bu‖."""
    truth = search.plain.saved.problem.truth
    Y, errors = (shifted(values, truth.shift) for values in (search.saved.values, search.saved.errors))
    lengths = np.linalg.norm(Y, axis=0)
    if not lengths.all():
        return False
    misses = abs(np.linalg.norm(truth.gram.times(Y), axis=0) / lengths**3 - 1)
    rounding = np.linalg.norm(errors, axis=0) / lengths
    return bool((misses <= np.minimum(_SOLVER + rounding, _ALONG)).all())


def diagnosed(attempt: Attempt) -> str | None:
    """The id of the fault that the suite's diagnosis finds in a plain classical map that fails. None if it has none."""
    from mdscheck.diagnosis.search import diagnose
    from mdscheck.diagnosis.symptoms import symptoms
    from mdscheck.judging.plan import Plan
    from mdscheck.judging.trial import Trial

    outcome = attempt.saved.strictly
    musts = [ruling for ruling in outcome.rulings if ruling.rule.level == "MUST"]
    trial = Trial(Plan(problems=[outcome.problem]), [Answer({"Y": attempt.saved.Y})], musts)
    found = next((cause.id for cause, _ in diagnose(symptoms(trial), [], None) if cause.known), None)
    return None if found in NEGATIVE_AXIS and not _has_negative_axis(attempt) else found


def _has_negative_axis(attempt: Attempt) -> bool:
    """The suite goes by the length of an axis, which a map of another method can have by chance."""
    truth = attempt.saved.problem.truth
    Q = np.linalg.qr(np.nan_to_num(shifted(attempt.saved.Y, truth.shift)))[0]
    return bool(np.linalg.eigvalsh(Q.T @ (truth.gram.times(Q)))[0] < 0)
