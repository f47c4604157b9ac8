"""How an answer is wrong: the simplest relation between it and the right one.

Each function in `RELATIONS` returns a sentence if its relation holds, and otherwise None.
"""

from collections.abc import Callable, Sequence

import numpy as np

from mdscheck.diagnosis.faults import signs
from mdscheck.diagnosis.rightanswer import right_answer, right_values
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.operations.arrays import columns, listed
from mdscheck.operations.classical import CLEARLY
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import SquareProblem
from mdscheck.operations.rules import ANSWERS
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.operations.stress.rules import MISSING, STRESS, WEIGHTS
from mdscheck.protocol.messages import Answer, Crash, Refusal
from mdscheck.report import Freedom, Reason
from mdsref.bounds import norm
from mdsref.numbers import Array
from mdsref.stress import pair_distances

Relation = Callable[[Symptom], str | None]

_SAMPLE = 8
"""How many failures a relation is tried on. It must hold for more than half of them."""
_TELLING_FROM, _QUICK_UP_TO = 5, 300
"""With fewer objects almost any relation holds, and with more a test is slow."""
_SAME_SHAPE = 0.02
"""Two runs of a stress method that stop near one minimum agree in their distances to this share."""


def _no_answer(symptom: Symptom) -> str | None:
    reply = symptom.reply
    if isinstance(reply, Crash | Refusal) and not symptom.problem.defect:
        return f"It {'refuses' if symptom.reason is Reason.REFUSED else 'crashes'}: {reply.message}"
    return None


def _unusable(symptom: Symptom) -> str | None:
    if symptom.reason in (Reason.MISSHAPEN, Reason.NOT_FINITE):
        return f"The answer cannot be used: {symptom.rulings[0].detail}."
    return None


def _only_reported(symptom: Symptom) -> str | None:
    found = signs.given_map(symptom)
    if found and found[1].dtype.kind == "f" and signs.is_right(*found):
        return f"The map is right, and what is reported with it is not: {symptom.rulings[0].detail}."
    return None


@signs.once
def _reported_stress(symptom: Symptom) -> str | None:
    answer = symptom.trial.answer
    if not answer or "stress" not in answer.values or symptom.rule not in (STRESS, WEIGHTS, MISSING):
        return None
    right = right_values(symptom.problem, answer, "stress")
    if right is None:
        return None
    have, want = answer.values["stress"].real.item(), right.item()
    if want > CLEARLY * abs(have):
        return f"The reported stress is that of the map times {have / want:.6g}."
    return f"The reported stress is {have:.6g}, and that of the map is next to nothing."


def _higher_stress(symptom: Symptom) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if not isinstance(problem, StressProblem) or symptom.aspect is not ANSWERS:
        return None
    if not answer or not (right := right_answer(problem)):
        return None
    have, want = (problem.truth.misfit(problem.scaled_map(one)) for one in (answer, right))
    comparable = problem.ordinal or problem.conventions.units == "input"
    if comparable and have > (1 + _SAME_SHAPE) * want + CLEARLY:
        return f"The map's relative stress is {have:.3g}, where SMACOF reaches {round(want, 6):.3g}."
    return None


def _shared_unevenly(symptom: Symptom) -> str | None:
    if not (found := signs.wrong_map(symptom)) or found[0].freedom() not in (Freedom.TIE_AT_CUT, Freedom.TIE_WITHIN):
        return None
    problem, Y = found[0], np.ldexp(found[1], -found[0].truth.shift)
    due = np.maximum(problem.truth.spectrum().values[: problem.k], 0).sum()
    if abs((Y * Y).sum() - due) <= problem.tolerance.negligible:
        moments = np.linalg.eigvalsh(Y.T @ Y)[::-1][: problem.n]
        if abs(moments - np.maximum(problem.truth.spectrum().values[: len(moments)], 0)).max() > CLEARLY * due:
            return "The map has the right size, but is stretched in one direction and squeezed in another."
    return None


def _collapsed(symptom: Symptom) -> str | None:
    answer = symptom.trial.answer
    Y = answer.values.get("Y") if answer and symptom.aspect is ANSWERS else None
    return "All the objects are mapped to one point." if Y is not None and (Y[0] == Y).all() else None


def _factor(symptom: Symptom) -> str | None:
    factor = signs.stretch(symptom)
    return f"The map is the right one times {factor:.12g}." if factor else None


def _shift(symptom: Symptom) -> str | None:
    found = signs.wrong_map(symptom)
    if found and signs.off_centre(symptom, Lab(None)):
        return f"The map is the right one, moved by ({listed(found[1].mean(axis=0))})."
    return None


def _fewer_axes(symptom: Symptom) -> str | None:
    if not (found := signs.wrong_map(symptom)):
        return None
    (problem, Y), used = found, found[1].any(axis=0)
    kept = int(used.sum())
    if 0 < kept < problem.k and signs.is_right(problem, Y[:, used], kept):
        return f"The map is the right one for k = {kept}: the further axes are missing or zero."
    return None


def _axis_factors(symptom: Symptom) -> str | None:
    if not (found := signs.wrong_map(symptom)):
        return None
    problem, Y = found
    true = np.ldexp(np.linalg.norm(problem.truth.coordinates(), axis=0), problem.truth.shift)
    count = min(Y.shape[1], int((problem.truth.spectrum().values[: problem.k] > problem.tolerance.negligible).sum()))
    factors = np.linalg.norm(Y[:, :count], axis=0) / true[:count]
    if factors.all() and (abs(factors - 1) > 10 * CLEARLY).any() and signs.is_right(problem, Y[:, :count] / factors):
        return f"Each axis has the right direction, and its length is the right one times {listed(factors)}."
    return None


def _other_axes(symptom: Symptom) -> str | None:
    if not (found := signs.wrong_map(symptom)):
        return None
    problem, values = found[0], found[0].truth.spectrum().values
    Y, negligible = np.ldexp(found[1], -problem.truth.shift), problem.tolerance.negligible
    Y = Y[:, (Y * Y).sum(axis=0) > negligible]
    squares = (Y * Y).sum(axis=0)
    if not len(squares) or norm((problem.truth.gram.times(Y) - Y * squares) / np.sqrt(squares)) > negligible:
        return None
    if norm(Y.T @ Y - np.diag(squares)) > negligible:
        return None
    have, want = problem.truth.listed(squares), problem.truth.listed(values[: problem.k])
    return f"The axes are true principal axes, but those of the eigenvalues {have} in place of {want}."


def _some_rows(symptom: Symptom) -> str | None:
    found = signs.wrong_map(symptom)
    if not found or signs.nearly_tied_at_cut(found[0]):
        return None
    Y, true = np.ldexp(found[1], -found[0].truth.shift), found[0].truth.coordinates()
    apart = abs(Y @ Y.T - true @ true.T) > found[0].tolerance.negligible
    rows: list[int] = []
    while apart.any() and 2 * len(rows) < len(Y):
        rows.append(int(apart.sum(axis=1).argmax()))
        apart[rows[-1]] = apart[:, rows[-1]] = False
    if apart.any() or not rows or 2 * len(rows) >= len(Y):
        return None
    zero = ", and zero" if not Y[rows].any() else ""
    return f"Of the {len(Y)} rows, only these are wrong{zero}: {listed(np.sort(rows) + 1)}."


def _reordered_rows(symptom: Symptom) -> str | None:
    return signs.rows_reordered(symptom, Lab(None)) and "The map has the right points in another order."


def _other_table(symptom: Symptom) -> str | None:
    found = signs.wrong_map(symptom)
    if not found or not isinstance(symptom.problem, SquareProblem):
        return None
    (problem, Y), D = found, symptom.problem.main.astype(float)
    tables = {"the squares": D * D, "the roots": np.sqrt(D), "the rounded values": D.round(), "the floors": D // 1}
    for name, table in tables.items():
        other = problem.variant({problem.scalable[0]: table})
        if not other.defect and signs.is_right(other, Y):
            return f"The map is the right one for {name} of the dissimilarities."
    return None


def _plain_values(symptom: Symptom) -> str | None:
    """For answers other than classical maps, which can be set beside one right answer."""
    answer, problem = symptom.trial.answer, symptom.problem
    if answer is None or symptom.aspect is not ANSWERS or isinstance(problem, GramProblem):
        return None
    right, name = right_answer(problem), problem.signature.required[0]
    if right is None or right.values[name].shape != answer.values[name].shape:
        return None
    have, want = answer.values[name].real, right.values[name]
    return _same_shape(columns(have), columns(want)) if name == "Y" else _entry_by_entry(name, have, want)


def _same_shape(Y: Array, right: Array) -> str | None:
    have, want = pair_distances(Y), pair_distances(right)
    factor = norm(have) / (norm(want) or 1)
    if abs(factor - 1) > _SAME_SHAPE and norm(have - factor * want) < _SAME_SHAPE * norm(have):
        return f"The map has the shape of a right one, and is {factor:.3g} times as large."
    return None


def _entry_by_entry(name: str, have: Array, want: Array) -> str | None:
    def same(A: Array, B: Array) -> bool:
        return A.shape == B.shape and bool(norm(A - B) <= CLEARLY * norm(want))

    if same(have, want):
        return None
    factor, shift = float((have * want).sum() / (want * want).sum()), float((have - want).mean())
    wrong = np.flatnonzero(abs(have - want) > CLEARLY * abs(want).max())
    relations = {
        "is all zeros": not have.any(),
        f"is the right one times {factor:.6g}": same(have, factor * want),
        f"is the right one plus {shift:.6g}": same(have, want + shift),
        "is the transpose of the right one": same(have.T, want),
        "has the right values in another order": same(np.sort(have, axis=None), np.sort(want, axis=None)),
        f"is wrong only at the places {listed(wrong + 1)}": have.ndim == 1 and 0 < 2 * len(wrong) < len(have),
    }
    return next((f"The result {name} {relation}." for relation, holds in relations.items() if holds), None)


RELATIONS: tuple[Relation, ...] = (
    _no_answer,
    _unusable,
    _only_reported,
    _reported_stress,
    _collapsed,
    _factor,
    _shift,
    _fewer_axes,
    _axis_factors,
    _other_axes,
    _some_rows,
    _reordered_rows,
    _other_table,
    _plain_values,
    _shared_unevenly,
    _higher_stress,
)
"""The simplest first."""


def told(example: Symptom, common: Relation | None, holding: Sequence[Symptom]) -> str:
    """How a finding's example is wrong: by the ``common`` relation, or else by the first that holds.

    Unless the same words are true of the failures that are ``holding`` it, they are said of the example alone.
    """
    usable = RELATIONS if example.problem.n <= _QUICK_UP_TO else ()
    said = (common and common(example)) or next(filter(None, (relation(example) for relation in usable)), "")
    if not said or (common and all(common(symptom) == said for symptom in holding)):
        return said
    return f"On the simplest input, {said[0].lower()}{said[1:]}"


def shared(some: Sequence[Symptom], others: Sequence[Symptom]) -> bool:
    """Whether two groups of failures are mostly wrong in one way: by one error message, or by one relation."""
    if complaints := {symptom.complaint for symptom in some} - {None}:
        return sum(symptom.complaint in complaints for symptom in others) > len(some)
    ours, theirs = commonest(some), commonest(others)
    return bool(ours and theirs and ours[0] is theirs[0])


def commonest(failures: Sequence[Symptom]) -> tuple[Relation, list[Symptom]] | None:
    """The relation that holds for most of a sample of these failures, with those that it holds for."""
    usable = [one for one in failures if one.problem.n <= _QUICK_UP_TO or not isinstance(one.reply, Answer)]
    usable = [one for one in usable if one.problem.n >= _TELLING_FROM] or usable
    sample = usable[:: max(1, len(usable) // _SAMPLE)][:_SAMPLE]
    best: tuple[Relation, list[Symptom]] | None = None
    for relation in RELATIONS:
        holding = [symptom for symptom in sample if relation(symptom)]
        if 2 * len(holding) > len(sample) and (best is None or len(holding) > len(best[1])):
            best = relation, holding
        if len(holding) == len(sample):
            break
    return best
