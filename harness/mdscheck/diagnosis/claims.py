"""What a reproducer asserts: one thing that is true of every right answer, and false of the answer that was given."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mdscheck.diagnosis.languages import Language
from mdscheck.diagnosis.literals import literal
from mdscheck.diagnosis.rightanswer import right_answer, right_values
from mdscheck.diagnosis.symptoms import Symptom
from mdscheck.operations import rules
from mdscheck.operations.arrays import columns, listed, spaced
from mdscheck.operations.classical import QUIET, SIGNALS_NON_EUCLIDEAN
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.protocol.messages import Answer
from mdscheck.report import WRONG_FROM, Freedom
from mdsref.numbers import Array
from mdsref.stress import Formula, stress

_RESOLUTION = 1e-14
"""A difference below this share of a value cannot be asserted: right answers differ by as much."""
_ROOM = 4
"""A tolerance is at least this many times smaller than the error that it must catch."""
_SEARCHED_ROWS = 60
"""How many rows are searched for the pair whose distance is most wrong."""
_SAME_MAP = ("repeated", "relabelled", "rescaled", "transformed")
"""The relations under which the shape of a map stays the same."""
_WORSE, _FLOOR = 1.1, 1e-3
"""A stress is clearly above another if it exceeds this multiple of it, and this much more."""


@dataclass(frozen=True)
class Claim:
    """``says`` it in words, and ``condition`` in code, after the statements in ``setup``.

    ``around`` is a template that holds the last call. ``earlier`` are statements that follow the first of two calls.
    """

    says: str
    condition: str
    setup: tuple[str, ...] = ()
    around: str = "{call}"
    earlier: tuple[str, ...] = ()


def claim(symptom: Symptom, language: Language) -> Claim | None:
    """The plainest claim that a failure breaks; None if the language has no words for any."""
    if not language.require:
        return None
    if symptom.problem.defect:
        return _refusal(symptom, language) if language.attempt else None
    if symptom.rule is rules.INPUT_UNTOUCHED:
        names = ", ".join(name for name, value in symptom.problem.args.items() if isinstance(value, np.ndarray))
        keep, same = language.keep.format(names=names), language.unchanged.format(names=names)
        return Claim("The input should be as it was.", same, around=f"{keep}\n{{call}}") if keep else None
    if symptom.rule in (SIGNALS_NON_EUCLIDEAN, QUIET):
        return _warning(symptom, language) if language.listen else None
    return next(chain(_between_calls(symptom, language), _of_one_call(symptom, language)), None)


def _refusal(symptom: Symptom, language: Language) -> Claim:
    # Only letters and spaces of the target's message are quoted, so that it cannot end the string.
    accident = max(re.findall("[A-Za-z ]+", getattr(symptom.reply, "message", "")), key=len, default="not refused")
    says = f"This input has {symptom.problem.defect}, and should be refused."
    return Claim(says, language.refused.format(accident=accident.strip()), around=language.attempt)


def _warning(symptom: Symptom, language: Language) -> Claim:
    if symptom.rule is QUIET:
        return Claim(
            "This table is Euclidean, so no warning is due.", language.negation.format("warned"), (), language.listen
        )
    says = "This table is not Euclidean. A warning should say so, unless the results do."
    return Claim(says, "warned", around=language.listen)


def _tolerance(error: float, size: float) -> float | None:
    """A power of ten that catches this error in a value of this size; None if the error is too small."""
    error = min(error, size or error) if math.isfinite(error) else size or 1.0
    if error <= _RESOLUTION * size or not error:
        return None
    return float(f"1e{math.floor(math.log10(min(error / _ROOM, WRONG_FROM * size or math.inf)))}")


def _rounded(value: float, tolerance: float) -> float:
    return round(float(value), 2 - round(math.log10(tolerance))) + 0.0


def _near(says: str, value: str, have: float, want: float, size: float, language: Language) -> Iterator[Claim]:
    if value and math.isfinite(want) and (tolerance := _tolerance(abs(have - want), size)):
        right = _rounded(want, tolerance)
        condition = language.near.format(value=value, right=right, tolerance=tolerance)
        yield Claim(says.format(right), condition, (language.take_map,))


def _of_one_call(symptom: Symptom, language: Language) -> Iterator[Claim]:
    problem, right = symptom.problem, right_answer(symptom.problem)
    values = symptom.reply.values if isinstance(symptom.reply, Answer) else {}
    if "Y" in problem.signature.required:
        Y = columns(values["Y"]) if "Y" in values else None
        if Y is not None and problem.misshapen(values):
            yield from _of_shape(problem.n, problem.args["k"], Y, language)
        if right and isinstance(problem, GramProblem):
            yield from _of_classical_map(problem.freedom(), Y, columns(right.values["Y"]), language)
        if right and isinstance(problem, StressProblem):
            yield from _of_misfit(problem, Y, right.values["Y"], language)
        if Y is None or not np.isfinite(Y).all():
            yield Claim("The map should be finite.", f"{language.size} < {language.inf}", (language.take_map,))
    if "eigenvectors" in problem.signature.required and language.rebuilt:
        yield from _of_decomposition(problem.scalable[0], problem.main, values, language)
    answer = symptom.trial.answer
    for name in (name for name in (values or problem.signature.required) if name != "Y"):
        want = right_values(problem, answer, name) if answer else (right.values if right else {}).get(name)
        if want is not None:
            yield from _of_values(name, values.get(name), want, language)
    yield from _not_this(symptom, language)


def _of_shape(n: int, k: int, Y: Array, language: Language) -> Iterator[Claim]:
    if len(Y) != n:
        yield Claim(f"The map should have {n} rows.", f"{language.rows} == {n}", (language.take_map,))
    elif Y.shape[-1] != k:
        relation = "<=" if Y.shape[-1] > k else "=="
        yield Claim(f"The map should have {k} columns.", f"{language.columns} {relation} {k}", (language.take_map,))


def _lengths(Y: Array) -> Array:
    """Along the last axis, without overflow or underflow."""
    return np.asarray(np.hypot.reduce(abs(Y), axis=-1, initial=0))


def _worst(have: Array, want: Array) -> tuple[int, ...]:
    """The place of the largest error, or of the largest value among those that are lost."""
    lost = ~np.isfinite(have)
    return tuple(
        map(int, np.unravel_index((np.where(lost, want, -1) if lost.any() else abs(have - want)).argmax(), want.shape))
    )


def _of_classical_map(freedom: Freedom, Y: Array | None, right: Array, language: Language) -> Iterator[Claim]:
    Y, first = np.full_like(right, math.nan) if Y is None else Y, language.first
    size = float(_lengths(right.ravel()))
    # A solver may turn tied axes anew on each call, and so happen to get any one distance right.
    if freedom is Freedom.TIE_WITHIN:
        yield from _of_eigenvalues(Y, right, language)
    # Under a tie at the cut, right maps share only their eigenvalues.
    if size and freedom is not Freedom.TIE_AT_CUT:
        rows = spaced(len(Y), _SEARCHED_ROWS)
        have, want = (_lengths(Z[rows, None] - Z[rows]) for Z in (Y, right))
        a, b = _worst(have, want)
        i, j = int(rows[a]), int(rows[b])
        says, value = (
            f"Objects {i + 1} and {j + 1} should be {{}} apart.",
            language.apart.format(i=i + first, j=j + first),
        )
        yield from _near(says, value, have[a, b], want[a, b], want.max(), language)
        have, want = _lengths(Y), _lengths(right)
        (i,) = _worst(have, want)
        says = f"Object {i + 1} should be {{}} from the origin."
        yield from _near(says, language.radius.format(i=i + first), have[i], want[i], size, language)
    yield from _of_eigenvalues(Y, right, language)


def _of_eigenvalues(Y: Array, right: Array, language: Language) -> Iterator[Claim]:
    size = float(_lengths(right.ravel()))
    says = "The root of the sum of the squared coordinates should be {}."
    yield from _near(says, language.size, float(_lengths(Y.ravel())), size, size, language)
    moments = [float(np.linalg.norm(Z.conj().T @ Z)) for Z in (Y, right)]
    says = "The root of the sum of the squares of the map's eigenvalues should be {}."
    yield from _near(says, language.moment, moments[0], moments[1], moments[1], language)


def _of_misfit(problem: StressProblem, Y: Array | None, right: Array, language: Language) -> Iterator[Claim]:
    code, weights = language.ordinal_misfit if problem.ordinal else language.misfit, problem.args.get("weights")
    in_other_units = not problem.ordinal and problem.conventions.units != "input"
    if not code or in_other_units or (weights is not None and "{weights}" not in code):
        return
    used = (1 - np.eye(problem.n) if weights is None else weights) * np.isfinite(problem.main)

    def misfit(Z: Array | None) -> float:
        if Z is None or not np.isfinite(Z).all():
            return math.inf
        formula: Formula = "stress-1" if problem.ordinal else "per-input"
        value = stress(np.nan_to_num(problem.main), Z, formula, ties="primary", weights=used, digits=None)
        return math.inf if value is None else float(value)

    have, want = misfit(Y), misfit(right)
    if have > _WORSE * want + _FLOOR:
        limit = float(f"{min((have + want) / 2, 2 * want + 0.1):.3g}")
        says = f"SMACOF reaches a relative stress of {round(want, 6):.3g} here."
        setup = language.take_map, code.format(weights="1" if weights is None else "weights")
        yield Claim(says, f"misfit <= {limit}", setup)


def _of_decomposition(name: str, B: Array, values: dict[str, Array], language: Language) -> Iterator[Claim]:
    w, V = values.get("eigenvalues"), values.get("eigenvectors")
    error = math.inf
    if w is not None and V is not None and V.shape == B.shape and w.size == len(B):
        error = float(abs(V * w.ravel() @ V.T - B).max())
    if tolerance := _tolerance(error, float(abs(B).max())):
        vectors, eigenvalues = map(language.result.format, ("eigenvectors", "eigenvalues"))
        rebuilt = language.rebuilt.format(vectors=vectors, values=eigenvalues, matrix=name)
        yield Claim(f"V Λ Vᵀ should be {name}.", f"{rebuilt} <= {tolerance}")


def _all_near(name: str, values: Array, tolerance: float, language: Language) -> str | None:
    right = literal(np.array([_rounded(value, tolerance) for value in values.ravel()]), language)
    value = language.result.format(name)
    return right and language.all_near.format(value=value, count=values.size, right=right, tolerance=tolerance)


def _of_values(name: str, have: Array | None, want: Array, language: Language) -> Iterator[Claim]:
    error = math.inf if have is None or have.size != want.size else float(abs(have.ravel() - want.ravel()).max())
    tolerance = _tolerance(error, float(abs(want).max(initial=0)))
    if tolerance and (condition := _all_near(name, want, tolerance, language)):
        yield Claim(f"The result {name} should be {listed(want.ravel())}.", condition)


def _between_calls(symptom: Symptom, language: Language) -> Iterator[Claim]:
    """Two calls that should give one map, but for its size and the order of its rows."""
    link, replies = symptom.plan.link, symptom.trial.replies
    maps = [columns(one.values["Y"]) for one in replies[:2] if isinstance(one, Answer) and "Y" in one.values]
    if link and link.relation in _SAME_MAP and len(maps) == 2:
        rows = spaced(len(maps[0]), _SEARCHED_ROWS)
        later = np.argsort(link.order)[rows] if link.relation == "relabelled" else rows
        first, second = (_lengths(Y[some, None] - Y[some]) for Y, some in zip(maps, (rows, later), strict=True))
        longest = _worst(first, np.zeros_like(first))
        pair = _worst(first / first[longest], second / second[longest])
        error = abs(first[pair] / first[longest] - second[pair] / second[longest])

        def ratio(some: Array) -> str:
            places = [(some[a] + language.first, some[b] + language.first) for a, b in (pair, longest)]
            return " / ".join(language.apart.format(i=i, j=j) for i, j in places)

        if tolerance := _tolerance(error, 1):
            says = f"Both maps should have one shape: this ratio is {first[pair] / first[longest]:.6g} in the first."
            condition = language.near.format(value=ratio(later), right="ratio", tolerance=tolerance)
            earlier = language.take_map, language.assign.format("ratio", ratio(rows))
            yield Claim(says, condition, (language.take_map,), earlier=earlier)


def _not_this(symptom: Symptom, language: Language) -> Iterator[Claim]:
    """The last resort, where right answers have no simple thing in common."""
    if isinstance(symptom.reply, Answer):
        name = next((name for name in symptom.reply.values if name == symptom.rule.name), None)
        name = name or next(iter(symptom.reply.values), "")
        wrong = symptom.reply.values.get(name, np.empty(0))
        error = symptom.rulings[0].error or WRONG_FROM
        size = float(abs(wrong).max(initial=0))
        tolerance = _tolerance(error * size, size) if wrong.dtype.kind == "f" and math.isfinite(size) else None
        if tolerance and (same := _all_near(name, wrong, tolerance, language)):
            yield Claim(f"This {name} is wrong: {symptom.rulings[0].detail}.", language.negation.format(same))
