"""Signs read from a wrong classical map, for faults whose exact effect depends on rounding.

Each is a `Sign`: it returns its evidence in words, or None. The thresholds only choose what to name.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from mdscheck.diagnosis.faults.controls import more_axes_when_large
from mdscheck.diagnosis.symptoms import Lab, Sign, Symptom
from mdscheck.judging.trial import Trial
from mdscheck.operations import rules
from mdscheck.operations.arrays import columns
from mdscheck.operations.classical import CLEARLY
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.gram.rules import EIGENVALUES, RANK, SPECTRUM, SUBSPACE
from mdscheck.operations.isomap import DISCONNECTED
from mdscheck.operations.rulings import failed
from mdscheck.protocol.messages import Answer, Crash, Refusal
from mdscheck.report import Freedom, Reason
from mdsref.bounds import Doubles, norm, row_blocks
from mdsref.numbers import Array

T = TypeVar("T")

_EQUAL = 1e-9
"""Eigenvalues this close, relative to λ₁, look equal to a solver."""
_SHORT = 1e-3
"""An axis under this share of λ₁ is short enough for a cut-off: the most that can be declared as one."""
_FAR_MORE = 1e3
"""One error is out of all proportion to another when it is this many times larger."""
_MOST_STRETCH = 1e30
"""A map that is off by a larger factor has overflowed or underflowed, and was not merely stretched."""
_SAME_FACTOR, _MOST = 0.01, 0.9
"""Factors are the same if they agree to 1%. Single-precision cases blur a factor near 1, so most must, not all."""
_LARGE_TIE = 6
"""LAPACK loses pairs only in larger ties. A crash on a smaller one lies in the library's own handling of ties."""
_MOST_DECIMALS = 10
"""Beyond this, a coordinate near 1,000 has hardly more decimals to lose."""
_SINGLE_SLACK = 2.0**-10
"""Three digits: what single precision leaves on the suite's hardest tables."""


def once(function: Callable[[Symptom], T]) -> Callable[[Symptom], T]:
    """For what many signs ask of one symptom. The memory is weak, so that it holds on to no Gram matrix."""
    known: WeakKeyDictionary[Symptom, T] = WeakKeyDictionary()

    def remembered(symptom: Symptom) -> T:
        if symptom not in known:
            known[symptom] = function(symptom)
        return known[symptom]

    return remembered


def given_map(symptom: Symptom) -> tuple[MapProblem, Array] | None:
    """The problem and the target's map, if the symptom is about a classical map of a permitted shape."""
    problem, answer = symptom.problem, symptom.trial.answer
    if answer is None or not isinstance(problem, GramProblem) or symptom.aspect is not rules.ANSWERS:
        return None
    return problem, columns(answer.values["Y"])


def is_right(problem: MapProblem, Y: Doubles, k: int | None = None, slack: float = 0.0) -> bool:
    """Whether Y is right, as a map with k axes if that is given, and with this much more slack."""
    asked = problem.allowing(replace(problem.slack, whole=problem.slack.whole + slack))
    asked = asked if k is None else asked.variant({"k": k})
    return bool(np.isfinite(Y).all()) and not failed(asked.judge(Answer({"Y": Y})))


@once
def wrong_map(symptom: Symptom) -> tuple[MapProblem, Doubles] | None:
    """The same, if the map is real, finite and wrong."""
    found = given_map(symptom)
    real = found and found[1].dtype.kind == "f" and np.isfinite(found[1]).all()
    return found if found and real and not is_right(*found) else None


def nan_for_zero(symptom: Symptom, lab: Lab) -> str | None:
    """The map is right once NaN is read as 0."""
    found = given_map(symptom)
    if not found or found[1].dtype.kind == "c":
        return None
    problem, Y = found
    lost = np.isnan(Y).all(axis=0)
    if lost.any() and not lost.all() and is_right(problem, np.where(lost, 0, Y)):
        return "NaN stands only in columns whose eigenvalue is not positive. With zeros there the map is right."
    return None


def nan_for_dominant(symptom: Symptom, lab: Lab) -> str | None:
    """NaN stands where the eigenvalues that are largest in size are negative, and the other columns are right."""
    found = given_map(symptom)
    if not found or found[1].dtype.kind == "c":
        return None
    (problem, Y), values = found, found[0].truth.spectrum().values
    lost, negligible = np.isnan(Y).all(axis=0), problem.tolerance.negligible
    edge = np.sort(abs(values))[::-1][: problem.k][-1]
    surely, possibly = (values < -edge - negligible).sum(), (values <= negligible - edge).sum()
    kept = int((~lost).sum())
    if lost.any() and surely <= lost.sum() <= possibly and (not kept or is_right(problem, Y[:, ~lost], kept)):
        return "There is a column of NaN for each negative eigenvalue among the k that are largest in size."
    return None


def unit_columns(symptom: Symptom, lab: Lab) -> str | None:
    """The columns have length 1, and the right ones do not."""
    if not (found := wrong_map(symptom)):
        return None
    lengths = np.linalg.norm(found[1], axis=0)
    true = np.ldexp(np.linalg.norm(found[0].truth.coordinates(), axis=0), found[0].truth.shift)[: len(lengths)]
    if (abs(true - 1) > _FAR_MORE * abs(lengths[: len(true)] - 1) + 1e-13).any() and (
        (abs(lengths - 1) < CLEARLY + found[0].slack.whole) | (lengths == 0)
    ).all():
        return "Every column has length 1, whatever its eigenvalue."
    return None


@once
def stretch(symptom: Symptom) -> float | None:
    """The factor by which the map is too large, if that is all that is wrong with it."""
    if not (found := wrong_map(symptom)) or not found[1].any():
        return None
    problem, Y = found
    factor = norm(np.ldexp(Y, -problem.truth.shift)) / (norm(problem.truth.coordinates()) or 1)
    if not 1 / _MOST_STRETCH < factor < _MOST_STRETCH:
        return None
    return factor if is_right(problem, Y / factor, slack=2 * problem.slack.whole / factor) else None


def stretched_by(factor: Callable[[int], float]) -> Sign:
    """The sign that the map is right but for one particular ``factor``, which is a function of n."""

    def sign(symptom: Symptom, lab: Lab) -> str | None:
        found, n = stretch(symptom), symptom.problem.n
        # Far less than the 1/(2n) by which √n and √(n − 1) differ.
        same = found and factor(n) != 1 and abs(found / factor(n) - 1) < 0.1 / n**1.5 + CLEARLY
        return f"Divided by {found:.6g}, the map is right." if same else None

    return sign


def stretched(symptom: Symptom, lab: Lab) -> str | None:
    """The map is right but for any one factor."""
    found = stretch(symptom)
    return f"Divided by {found:.15g}, the map is right." if found else None


def strikes_most(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """A fault in the scaling of every map shows more often than not. On a few inputs, its mark is chance."""
    return len(explained) >= len(passes)


def one_factor(explained: Sequence[Symptom], passes: Sequence[Trial], lab: Lab) -> bool:
    """The maps are all off by the same factor. With one axis, or tied ones, any wrong scaling looks like a factor."""
    excess = [(stretch(symptom) or 1) - 1 for symptom in explained]
    usual = float(np.median(excess))
    same = np.isclose(excess, usual, rtol=0, atol=_SAME_FACTOR * min(abs(usual), 1 + usual))
    shaped = (isinstance(one.problem, GramProblem) and _has_shape(one.problem) for one in explained)
    return bool(same.mean() > _MOST) and (lab.session is None or abs(usual) < _SHORT or any(shaped))


def _has_shape(problem: MapProblem) -> bool:
    """Whether some axis is clearly shorter than the first, and not negligible."""
    values = problem.truth.spectrum().values[: problem.k]
    return bool(((values > 0.01 * values[0]) & (values < 0.9 * values[0])).any())


def nearly_tied_at_cut(problem: MapProblem) -> bool:
    """Whether eigenvalues k and k + 1 are too close for the right map to be one map."""
    gap = CLEARLY * problem.truth.leading().values[0]
    return problem.truth.tie(gap=gap, floor=problem.tolerance.negligible) is Freedom.TIE_AT_CUT


def off_centre(symptom: Symptom, lab: Lab) -> str | None:
    """The map is right once it is centred."""
    found = wrong_map(symptom)
    cured = found and is_right(found[0], found[1] - found[1].mean(axis=0))
    return "Moved so that its centroid is at the origin, the map is right." if cured else None


def rows_reordered(symptom: Symptom, lab: Lab) -> str | None:
    """The map is right once its rows are matched by their distance from the origin."""
    if not (found := wrong_map(symptom)) or nearly_tied_at_cut(found[0]):
        return None
    problem, Y = found
    have, want = (np.linalg.norm(Z, axis=1) for Z in (np.ldexp(Y, -problem.truth.shift), problem.truth.coordinates()))
    restored = np.empty_like(Y)
    restored[np.argsort(want)] = Y[np.argsort(have)]
    moved = int((restored != Y).any(axis=1).sum())
    return f"With {moved} rows moved, the map is right." if is_right(problem, restored) else None


def other_axes(symptom: Symptom, lab: Lab) -> str | None:
    """The axes are eigenvectors, and the last is clearly shorter than the one that belongs there."""
    statuses = {ruling.rule: ruling.status for ruling in symptom.trial.rulings}
    if (statuses.get(SPECTRUM), statuses.get(SUBSPACE)) != ("fail", "pass"):
        return None
    if not (found := wrong_map(symptom)):
        return None
    problem, known = found[0], found[0].truth.spectrum()
    kept = np.linalg.svd(np.ldexp(found[1], -problem.truth.shift), compute_uv=False) ** 2
    skipped = len(kept) and _SHORT * known.values[0] < kept[-1] < 0.99 * known.values[len(kept) - 1]
    return "Each axis is an eigenvector of the right length, and a longer one is left out." if skipped else None


def negative_axis(symptom: Symptom, lab: Lab) -> str | None:
    """An axis has the length of a negative eigenvalue, to the 10% that an approximate solver reaches.

    This is for such solvers and for very large tables, which no exact model matches.
    """
    if not (found := wrong_map(symptom)) or not found[1].size:
        return None
    problem, values = found[0], found[0].truth.spectrum().values
    U, lengths, _ = np.linalg.svd(np.ldexp(found[1], -problem.truth.shift), full_matrices=False)
    BU, kept = problem.truth.gram.times(U), lengths**2
    # For any mix of eigenvectors with eigenvalues ±λ, ‖Bu‖ is λ and uᵀBu is less.
    turned = (abs(np.linalg.norm(BU, axis=0) / kept - 1) < 0.1) & ((U * BU).sum(axis=0) < 0.99 * kept)
    by_value, by_size = abs(values[: len(kept)]), np.sort(abs(values))[::-1][: len(kept)]
    if len(values) == problem.n:
        closer = norm(kept - by_size) <= norm(kept - np.sort(by_value)[::-1]) + _EQUAL * values[0]
        turned &= (values[-1] < -0.8 * kept) & closer
    else:
        turned &= (U * BU).sum(axis=0) < 0
    turned &= kept > problem.tolerance.negligible
    return f"Axis {turned.argmax() + 1} takes its length from a negative eigenvalue." if turned.any() else None


def skewed(symptom: Symptom, lab: Lab) -> str | None:
    """The answer is complex, or its axes are eigenvectors that are not at right angles."""
    answer = symptom.trial.answer
    if answer and symptom.aspect is rules.ANSWERS and any(value.dtype.kind == "c" for value in answer.values.values()):
        Y = columns(answer.values["Y"])
        # A column with no real part is the root of a negative eigenvalue, whatever the solver.
        rooted = Y.imag.any() and not (Y.imag.any(axis=0) & Y.real.any(axis=0)).any()
        return None if rooted else "The answer holds complex numbers, which a symmetric solver never gives."
    if not (found := wrong_map(symptom)):
        return None
    problem = found[0]
    Y = np.ldexp(found[1], -problem.truth.shift)
    Y = Y[:, (Y * Y).sum(axis=0) > problem.tolerance.negligible]
    squares = (Y * Y).sum(axis=0)
    if (
        len(squares) < 2
        or norm((problem.truth.gram.times(Y) - Y * squares) / np.sqrt(squares)) > problem.tolerance.negligible
    ):
        return None
    # A general solver gets the eigenvalues right, and skews only the vectors that share one.
    if (
        abs(np.sort(squares)[::-1] - problem.truth.spectrum().values[: len(squares)]).max()
        > problem.tolerance.negligible
    ):
        return None
    cosine = abs(Y.T @ Y / np.sqrt(np.outer(squares, squares)) - np.eye(len(squares))).max()
    # Two columns that are one vector were copied, and not found by any solver.
    if problem.precision.limit * problem.precision.eps < cosine < 1 - _EQUAL:
        return f"Each column is an eigenvector of the right length, but two meet at a cosine of {cosine:.2g}, not 0."
    return None


def lost_ties(symptom: Symptom, lab: Lab) -> str | None:
    """Columns are missing where the cut falls in a cluster of three or more eigenvalues."""
    problem = symptom.problem
    if not isinstance(problem, GramProblem) or symptom.aspect is not rules.ANSWERS or problem.k >= problem.n - 1:
        return None
    known = problem.truth.spectrum()
    tied = int((abs(known.values - known.values[problem.k - 1]) <= _EQUAL * known.values[0]).sum())
    if not nearly_tied_at_cut(problem) or tied < 3:
        return None
    if found := given_map(symptom):
        count = found[1].shape[1]
        if 0 < count < problem.k and is_right(problem, found[1], count):
            return f"Only {count} of {problem.k} columns come back, out of {tied} tied eigenvalues. Those are right."
    # With no pair at all, the library usually trips over the empty result.
    tripped = isinstance(symptom.reply, Crash | Refusal) and tied >= _LARGE_TIE
    empty = tripped or (found and not found[1].shape[1])
    if empty and lab.cures(symptom, problem.variant({"k": problem.n - 1})):
        return f"The cut falls among {tied} tied eigenvalues. Asked for all axes, the target gets the table right."
    return None


def short_axes_dropped(symptom: Symptom, lab: Lab) -> str | None:
    """Only short axes are missing, and larger units do not bring them back."""
    if not (found := wrong_map(symptom)):
        return None
    (problem, Y), values = found, found[0].truth.spectrum().values
    kept = int(Y.any(axis=0).sum())
    if (
        not 0 < kept < min(problem.k, problem.n)
        or values[kept] > _SHORT * values[0]
        or not is_right(problem, Y[:, :kept], kept)
    ):
        return None
    if more_axes_when_large(symptom, lab):
        return None
    return f"An axis at {values[kept] / values[0]:.2g} λ₁ is dropped. The others are right."


def single_precision(symptom: Symptom, lab: Lab) -> str | None:
    """The coordinates lie on the grid of float32."""
    if not (found := wrong_map(symptom)):
        return None
    problem, Y = found
    if Y.any() and (Y.astype(np.float32) == Y).all() and is_right(problem, Y, slack=_SINGLE_SLACK * norm(Y)):
        return "Every coordinate is a single-precision number, and the map is right to a few digits."
    return None


def few_digits(symptom: Symptom, lab: Lab) -> str | None:
    """The coordinates have few decimals."""
    if not (found := wrong_map(symptom)):
        return None
    problem, Y = found
    if problem.slack.whole or not Y.any() or abs(Y).max() > _FAR_MORE:
        return None
    decimals = next((places for places in range(_MOST_DECIMALS + 1) if (Y.round(places) == Y).all()), 0)
    if decimals > 1 and is_right(problem, Y, slack=0.5 * 10.0**-decimals * Y.size**0.5):
        return f"Every coordinate has at most {decimals} decimals, and the map is right to that many."
    return None


def stopped_early(symptom: Symptom, lab: Lab) -> str | None:
    """An unconverged axis has its Rayleigh quotient as its squared length, and is no eigenvector."""
    if not (found := wrong_map(symptom)):
        return None
    problem, known = found[0], found[0].truth.spectrum()
    Y = np.ldexp(found[1], -problem.truth.shift)
    squares = (Y * Y).sum(axis=0)
    if not Y[:, :1].any() or squares[0] < known.values[0] / 2:
        return None
    BY = problem.truth.gram.times(Y)
    residual = norm(BY - Y * squares) / squares[0] ** 1.5
    consistent = abs((Y * BY).sum(axis=0) - squares**2).max() <= problem.tolerance.negligible * squares[0]
    # An iterate lies in the range of B, so it is centred. Axes with some rows zeroed can be consistent too.
    centred = norm(Y.mean(axis=0)) <= CLEARLY * norm(Y)
    if consistent and centred and residual * squares[0] > problem.tolerance.negligible:
        return f"Each axis is scaled by its own Rayleigh quotient, yet the residual is {residual:.2g} λ₁."
    return None


def stress_minimum(symptom: Symptom, lab: Lab) -> str | None:
    """A SMACOF step moves the map ten times less than it moves the classical one."""
    if not (found := wrong_map(symptom)):
        return None
    problem = found[0]
    D, Y = problem.truth.lengths, np.ldexp(found[1], -problem.truth.shift)
    pull, reference = (stress_slope(D, Z) for Z in (Y, problem.truth.coordinates()))
    if pull < 0.1 * reference and reference > CLEARLY:
        return f"The map is nearly stationary for raw stress: a SMACOF step moves it by {pull:.2g} of its size."
    return None


def stress_slope(D: Lengths, Y: Doubles) -> float:
    """How far one Guttman step moves a map, relative to its size. Unlike `guttman`, it takes a sample of many rows."""
    from scipy.spatial.distance import cdist

    Y = Y - Y.mean(axis=0)
    moved = size = 0.0
    for rows in list(row_blocks(len(Y)))[:: math.ceil(len(Y) / CHEAP_UP_TO)]:
        d = cdist(Y[rows], Y)
        pull = np.divide(D.tile(rows), d, out=d, where=d > 0)
        moved = math.hypot(moved, norm((pull.sum(axis=1)[:, None] * Y[rows] - pull @ Y) / len(Y) - Y[rows]))
        size = math.hypot(size, norm(Y[rows]))
    return moved / size if size else 1.0


def degenerate_refused(symptom: Symptom, lab: Lab) -> str | None:
    """A table of zeros gets no finite answer."""
    problem = symptom.problem
    if not isinstance(problem, GramProblem) or symptom.rule not in (rules.ANSWERS, rules.FINITE):
        return None
    known = problem.truth.spectrum()
    return None if known.values[0] else "All the objects coincide, and there is no finite answer."


def rank_too_high(symptom: Symptom, lab: Lab) -> str | None:
    """The reported rank counts eigenvalues that are zero within rounding."""
    found = given_map(symptom)
    if not found or symptom.rule is not RANK or not isinstance(symptom.reply, Answer):
        return None
    known = found[0].truth.spectrum()
    negligible, rank = found[0].tolerance.negligible, symptom.reply.values["rank"].real.sum()
    extra = (known.values > negligible).sum() < rank <= (known.values > -negligible).sum()
    return "The eigenvalues that it counts in excess are zero within rounding." if extra else None


def last_eigenvalue_dropped(symptom: Symptom, lab: Lab) -> str | None:
    """All eigenvalues but one are listed, and the one left out is negative."""
    found = given_map(symptom)
    if not found or symptom.rule is not EIGENVALUES or not isinstance(symptom.reply, Answer):
        return None
    problem, true = found[0], found[0].truth.spectrum().values
    listed = np.ldexp(symptom.reply.values["eigenvalues"].real.ravel(), -2 * problem.truth.shift)
    negligible = problem.tolerance.negligible
    if len(listed) != len(true) - 1 or true[-1] >= -negligible or abs(listed - true[:-1]).max() > negligible:
        return None
    return f"The list holds a zero eigenvalue, and lacks {problem.truth.listed(true[-1:])}."


def disconnected_mishandled(symptom: Symptom, lab: Lab) -> str | None:
    """A disconnected graph gets too few rows, or NaN."""
    if symptom.rule is not DISCONNECTED:
        return None
    marks = {Reason.MISSHAPEN: "lacks rows", Reason.NOT_FINITE: "is not finite"}
    mark = symptom.reason and marks.get(symptom.reason)
    return f"The neighbour graph is disconnected, and the map {mark}." if mark else None
