"""``mdscheck verify``: is this map the classical map of this table? It uses the suite's judge and diagnosis."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import msgspec
import numpy as np

from mdscheck.analysis.mapstress import MapStress, measure_stress
from mdscheck.analysis.scaled import Scaled
from mdscheck.diagnosis.search import Cause, diagnose
from mdscheck.diagnosis.symptoms import symptoms
from mdscheck.files import Map, Source, Table, read_map, read_table
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial, judge_answer
from mdscheck.operations import classical, rules
from mdscheck.operations.arrays import shifted
from mdscheck.operations.classical import Classical
from mdscheck.operations.gram.judge import gram_distance
from mdscheck.operations.gram.rules import GRAM, SPECTRUM, SUBSPACE
from mdscheck.operations.gram.tolerance import MapConventions, Slack
from mdscheck.operations.pictures import rotation
from mdscheck.operations.rulings import DECISIVE, DOUBLE, SINGLE, Precision, Ruling, failed
from mdscheck.protocol.messages import Answer
from mdscheck.report import Check, Freedom, Picture
from mdsref.bounds import norm

STAGES = ("reading", "judging", "stress")
"""What ``progress`` is called with, in order."""

Verdict = Literal["pass", "fail", "undecided"]
Relation = Literal["same", "reflection", "rotation", "tie", "different"]

# What a table says about itself is for `inspect`. A saved map has no way to say it.
_NOT_ABOUT_THE_MAP = (rules.ANSWERS, rules.INPUT_UNTOUCHED, classical.SIGNALS_NON_EUCLIDEAN, classical.QUIET)
_NARROWER = 0.99 / 4
"""A narrowed tolerance stays this far inside the widest that can decide, for the checks that amplify it."""
_NEAR_MISS_DIGITS = 2
_BETTER_FIT = 0.98
"""A map whose stress is below this share of the classical map's was fitted to the distances."""
_PERFECT_FIT, _GOOD_FIT = 1e-6, 0.01
"""Where the classical map is itself perfect, a stress method shows only by stopping a little short."""


class Alignment(msgspec.Struct, frozen=True):
    """How two maps relate on their first ``k`` axes. ``residual`` is what alignment leaves, relative to their size."""

    relation: Relation
    k: int
    residual: float


class Verification(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict on one map. It is "undecided" if the map has too few digits to be told from a wrong one."""

    schema_version: int = 1
    table: str
    name: str
    n: int
    k: int
    verdict: Verdict
    rounding: str
    checks: list[Check]
    cause: str = ""
    evidence: str = ""
    fix: str = ""
    stress: MapStress | None
    looks_like_stress: bool = False
    freedom: Freedom = Freedom.NONE
    notes: tuple[str, ...] = ()
    picture: Picture
    second: "Verification | None" = None
    alignment: Alignment | None = None

    @property
    def passed(self) -> bool:
        """Whether every map that was given is right."""
        return self.verdict == "pass" and (self.second is None or self.second.passed)


def verify(
    distances: "Source | Table",
    coordinates: Source,
    second: "Source | None" = None,
    *,
    progress: Callable[[str], object] | None = None,
) -> Verification:
    """Judge a map against a table. Each is a path, an array or a DataFrame."""
    announce = progress or (lambda stage: None)
    announce("reading")
    table = read_table(distances)
    maps = [read_map(source, table) for source in (coordinates, second) if source is not None]
    with np.errstate(all="ignore"):
        first, *others = (_verified(table, saved, announce) for saved in maps)
        if not others:
            return first
        other = others[0]
        if other.name == first.name:
            other = msgspec.structs.replace(other, name="the second map")
        return msgspec.structs.replace(first, second=other, alignment=_aligned(maps, first, other))


def _slack(saved: Map) -> Slack:
    """How far saving can have moved the whole map, and any one point."""
    bound = np.nan_to_num(saved.rounding.bound(saved.values))
    largest = float(bound.max(initial=0))
    rows = np.linalg.norm(bound / (largest or 1), axis=1)
    return Slack(whole=largest * norm(rows), row=largest * float(rows.max()))


def _judged(problem: Classical, answer: Answer) -> tuple[Verdict, list[Ruling]]:
    rulings = [ruling for ruling in judge_answer(problem, answer) if ruling.rule not in _NOT_ABOUT_THE_MAP]
    if failed(rulings):
        return "fail", rulings
    passed = {ruling.rule for ruling in rulings if ruling.status == "pass"}
    enough = SPECTRUM in passed and (SUBSPACE in passed or GRAM in passed or not problem.truth.table.any())
    return "pass" if enough else "undecided", rulings


def _held_to(problem: Classical, precision: Precision) -> Classical:
    return problem.allowing(replace(problem.slack, precision=precision))


def _in_single_precision(problem: Classical, answer: Answer) -> tuple[Verdict, list[Ruling]]:
    """On a large table its tolerance is too wide for a verdict, but a right map usually meets a narrower one."""
    truth = problem.truth
    decidable = DECISIVE * float(truth.leading().values[0]) / (SINGLE.limit * truth.gram.unit(1) or 1)
    narrow = _judged(_held_to(problem, replace(SINGLE, eps=min(SINGLE.eps, _NARROWER * decidable))), answer)
    return narrow if narrow[0] == "pass" else _judged(_held_to(problem, SINGLE), answer)


def _near_miss(problem: Classical, answer: Answer, table: Table) -> Cause | None:
    """Ways in which a map that is right to two digits or more can be right for a slightly different question."""
    leeway = float(table.rounding.bound(table.values.max(keepdims=True)).item())
    lenient = problem.allowing(replace(problem.slack, table=problem.slack.table + leeway))
    if not table.rounding.looks_exact and _judged(lenient, answer)[0] != "fail":
        return Cause(
            id="table",
            title="the map was made before the table was saved",
            fix="Save the table with more digits.",
            evidence=f"It fits a table within the rounding of this one ({table.rounding.description}).",
        )
    if _in_single_precision(problem, answer)[0] == "pass":
        return Cause(
            id="single",
            title="the work was done in single precision",
            fix="Compute in doubles.",
            evidence="It is right to the accuracy of single precision, which is less than the digits that it has.",
        )
    return None


def _cause(problem: Classical, answer: Answer, rulings: list[Ruling], table: Table) -> Cause:
    trial = Trial(Plan(problems=[problem]), [answer], [ruling for ruling in rulings if ruling.rule.level == "MUST"])
    cause = diagnose(symptoms(trial), [], None)[0][0]
    close = all((ruling.digits or 0) >= _NEAR_MISS_DIGITS for ruling in trial.failures)
    return (close and cause.id != "stretched" and _near_miss(problem, answer, table)) or cause


def _verified(table: Table, saved: Map, announce: Callable[[str], object]) -> Verification:
    announce("judging")
    answer = Answer({"Y": saved.values})
    notes = [f"Table: {note}" for note in table.notes] + [f"Map: {note}" for note in saved.notes]
    args = {"D": table.values, "k": saved.values.shape[1]}
    exact = Classical(classical.OPERATION.signature, args, MapConventions(), Slack(table=table.asymmetry))
    problem = exact.allowing(replace(_slack(saved), table=table.asymmetry))
    verdict, rulings = _judged(problem, answer)
    if verdict == "undecided" and (as_exact := _judged(exact, answer))[0] == "pass":
        verdict, rulings = as_exact
    if verdict == "fail" and SINGLE.eps in (table.rounding.epsilon, saved.rounding.epsilon):
        verdict, rulings = _in_single_precision(problem, answer)
        problem = _held_to(problem, SINGLE)
        notes.append("The table or the map is in single precision, so the map is judged to that precision.")

    cause = _cause(problem, answer, rulings, table) if verdict == "fail" else Cause(id="", title="")
    _, noise = Scaled.of(table).noise()
    picture, freedom = problem.picture(answer), problem.truth.tie(gap=2 * noise, floor=noise)
    true_map = np.ldexp(problem.truth.coordinates(), problem.truth.shift)
    del exact, problem  # the Gram matrix makes room for the sorted distances

    announce("stress")
    stress = measure_stress(table.values, saved.values) if np.isfinite(saved.values).all() else None
    stressed = cause.id == "stress-for-classical"
    if not cause.known and stress and stress.stress_1 is not None:
        least = measure_stress(table.values, true_map).stress_1 or 0
        stressed = stress.stress_1 < _BETTER_FIT * least or (least < _PERFECT_FIT and stress.stress_1 < _GOOD_FIT)
    return Verification(
        table=table.name,
        name=saved.name,
        n=len(table.values),
        k=saved.values.shape[1],
        verdict=verdict,
        rounding=saved.rounding.description,
        checks=[ruling.cited(classical.OPERATION.name) for ruling in rulings],
        cause=cause.title,
        evidence=cause.evidence,
        fix="" if stressed else cause.fix,
        stress=stress,
        looks_like_stress=stressed,
        freedom=freedom,
        notes=tuple(notes),
        picture=picture,
    )


def _aligned(maps: list[Map], first: Verification, second: Verification) -> Alignment | None:
    if first.stress is None or second.stress is None:
        return None
    k = min(first.k, second.k)
    shift = int(np.frexp(max(abs(saved.values).max() for saved in maps))[1])
    A, B = (shifted(saved.values[:, :k], shift) for saved in maps)
    R, size = rotation(A, B), max(norm(A), norm(B)) or 1
    eps = max(saved.rounding.epsilon for saved in maps)
    slack = (
        float(np.ldexp(sum(_slack(saved).whole for saved in maps), -shift)) + DOUBLE.limit * len(A) ** 0.5 * eps * size
    )
    # Columns for zero eigenvalues hold noise, whose signs mean nothing.
    real = np.minimum(*(np.linalg.norm(Y, axis=0) for Y in (A, B))) > (slack * size) ** 0.5
    relation: Relation
    if gram_distance(A, B) > slack * (2 * size + slack):
        both_right = first.verdict == second.verdict == "pass"
        # Right maps with as many axes can differ only by a tie, if only within the digits that they have.
        tied = first.k == second.k or Freedom.TIE_AT_CUT in (first.freedom, second.freedom)
        relation = "tie" if both_right and tied else "different"
    elif norm((A - B)[:, real]) <= (slack * size) ** 0.5:
        relation = "same"
    else:
        mirrored = norm((abs(A) - abs(B))[:, real]) <= (slack * size) ** 0.5
        relation = "reflection" if mirrored or np.linalg.det(rotation(A[:, real], B[:, real])) < 0 else "rotation"
    return Alignment(relation, k, norm(A - B @ R) / size)
