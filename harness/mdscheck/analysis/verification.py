"""``mdscheck verify``: is this map the classical map of this table? It uses the suite's judge and diagnosis."""

from collections.abc import Callable
from typing import Literal

import msgspec
import numpy as np

from mdscheck.analysis.mapstress import MapStress, measure_stress
from mdscheck.cases.loader import parse
from mdscheck.files import Map, Source, Table, read_map, read_table
from mdscheck.judging.trial import Plan, Trial, judge_answer
from mdscheck.operations.classical import Classical
from mdscheck.operations.gram.judge import gram_distance
from mdscheck.operations.pictures import rotation
from mdscheck.operations.problem import SHOULD_LIMIT, SINGLE_EPS, failed, shifted
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer
from mdscheck.report import Cause, Check, Picture
from mdsref.bounds import norm

STAGES = ("reading", "judging", "stress")
"""What ``progress`` is called with, in order."""

Verdict = Literal["pass", "fail", "undecided"]
Relation = Literal["same", "reflection", "rotation", "tie", "different"]

# What a table says about itself is for `inspect`. A saved map has no way to say it.
_NOT_ABOUT_THE_MAP = ("answers", "input-untouched", "signals-non-euclidean", "quiet")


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
    freedom: str = ""
    notes: tuple[str, ...] = ()
    picture: Picture
    second: "Verification | None" = None
    alignment: Alignment | None = None

    @property
    def passed(self) -> bool:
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


def _slacks(saved: Map) -> tuple[float, float]:
    """How far saving can have moved the whole map, and any one point."""
    bound = np.nan_to_num(saved.rounding.bound(saved.values))
    largest = float(bound.max(initial=0))
    rows = np.linalg.norm(bound / (largest or 1), axis=1)
    return largest * norm(rows), largest * float(rows.max())


def _judged(problem: Classical, answer: Answer) -> tuple[Verdict, list[Check]]:
    checks = [c for c in judge_answer(problem, answer) if c.requirement.partition(".")[2] not in _NOT_ABOUT_THE_MAP]
    passed = {check.requirement for check in checks if check.status == "pass"}
    enough = "classical.spectrum" in passed and (
        passed & {"classical.subspace", "classical.gram"} or not problem.table.any()
    )
    return "fail" if failed(checks) else "pass" if enough else "undecided", checks


def _in_single_precision(problem: Classical, answer: Answer) -> tuple[Verdict, list[Check]]:
    """On a large table its tolerance is too wide for a verdict, but a right map usually meets a narrower one."""
    decidable = 0.99e-3 * float(problem.known().values[0]) / (SHOULD_LIMIT * problem.gram.unit(1) or 1)
    narrow = _judged(problem.in_single_precision(min(SINGLE_EPS, decidable / 4)), answer)
    return narrow if narrow[0] == "pass" else _judged(problem.in_single_precision(), answer)


def _near_miss(problem: Classical, answer: Answer, table: Table) -> Cause | None:
    """Ways in which a map that is right to two digits or more can be right for a slightly different question."""
    leeway = float(table.rounding.bound(table.values.max(keepdims=True)).item())
    if not table.rounding.looks_exact and _judged(problem.loosened(leeway=leeway), answer)[0] != "fail":
        evidence = f"It fits a table within the rounding of this one ({table.rounding.description})."
        fix = "Save the table with more digits."
        return Cause("table", "the map was made before the table was saved", fix, evidence)
    if _in_single_precision(problem, answer)[0] == "pass":
        evidence = "It is right to the accuracy of single precision, which is less than the digits that it has."
        return Cause("single", "the work was done in single precision", "Compute in doubles.", evidence)
    return None


def _verified(table: Table, saved: Map, announce: Callable[[str], object]) -> Verification:
    announce("judging")
    answer = Answer({"Y": saved.values})
    notes = [f"Table: {note}" for note in table.notes] + [f"Map: {note}" for note in saved.notes]
    exact = Classical({"D": table.values, "k": saved.values.shape[1]}, Conventions()).loosened(leeway=table.asymmetry)
    exact.known(complete=False, guess=exact.scaled_map(answer))  # computed once, before the problem is copied
    problem = exact.loosened()
    problem.slack, problem.row_slack = _slacks(saved)
    verdict, checks = _judged(problem, answer)
    if verdict == "undecided" and (as_exact := _judged(exact, answer))[0] == "pass":
        verdict, checks = as_exact
    if verdict == "fail" and SINGLE_EPS in (table.rounding.epsilon, saved.rounding.epsilon):
        verdict, checks = _in_single_precision(problem, answer)
        problem = problem.in_single_precision()
        notes.append("The table or the map is in single precision, so the map is judged to that precision.")

    cause = _diagnosed(problem, answer, checks) if verdict == "fail" else Cause("", "")
    close = all((check.digits or 0) >= 2 for check in checks if check.status == "fail")
    if verdict == "fail" and close and cause.id != "stretched":
        cause = _near_miss(problem, answer, table) or cause
    picture, freedom = problem.picture(answer), problem.freedom()
    true_map = np.ldexp(problem.true_map(), problem.shift)
    del exact, problem  # the Gram matrix makes room for the sorted distances

    announce("stress")
    stress = measure_stress(table.values, saved.values) if np.isfinite(saved.values).all() else None
    stressed = cause.id == "stress-for-classical"
    if cause.id.startswith("unexplained") and stress and stress.stress_1 is not None:
        # Where the classical map is itself perfect, a stress method shows only by stopping a little short.
        classical = measure_stress(table.values, true_map).stress_1 or 0
        stressed = stress.stress_1 < 0.98 * classical or (classical < 1e-6 and stress.stress_1 < 0.01)
    return Verification(
        table=table.name,
        name=saved.name,
        n=len(table.values),
        k=saved.values.shape[1],
        verdict=verdict,
        rounding=saved.rounding.description,
        checks=checks,
        cause=cause.title,
        evidence=cause.evidence,
        fix=cause.fix * (not stressed),
        stress=stress,
        looks_like_stress=stressed,
        freedom=freedom,
        notes=tuple(notes),
        picture=picture,
    )


def _diagnosed(problem: Classical, answer: Answer, checks: list[Check]) -> Cause:
    from mdscheck.diagnosis.search import diagnose, symptoms

    (case,) = parse("verify", "{version: 1, cases: [{id: verify}]}")
    trial = Trial(Plan(case, [problem]), [answer], [check for check in checks if check.level == "MUST"])
    return diagnose(symptoms(trial), [], None)[0][0]


def _aligned(maps: list[Map], first: Verification, second: Verification) -> Alignment | None:
    if first.stress is None or second.stress is None:
        return None
    k = min(first.k, second.k)
    shift = int(np.frexp(max(abs(saved.values).max() for saved in maps))[1])
    A, B = (shifted(saved.values[:, :k], shift) for saved in maps)
    R, size = rotation(A, B), max(norm(A), norm(B)) or 1
    eps = max(saved.rounding.epsilon for saved in maps)
    slack = float(np.ldexp(sum(_slacks(saved)[0] for saved in maps), -shift)) + 1024 * len(A) ** 0.5 * eps * size
    # Columns for zero eigenvalues hold noise, whose signs mean nothing.
    real = np.minimum(*(np.linalg.norm(Y, axis=0) for Y in (A, B))) > (slack * size) ** 0.5
    relation: Relation
    if gram_distance(A, B) > slack * (2 * size + slack):
        both_right = first.verdict == second.verdict == "pass"
        relation = "tie" if both_right and "a tie across the cut" in (first.freedom, second.freedom) else "different"
    elif norm((A - B)[:, real]) <= (slack * size) ** 0.5:
        relation = "same"
    else:
        mirrored = norm((abs(A) - abs(B))[:, real]) <= (slack * size) ** 0.5
        relation = "reflection" if mirrored or np.linalg.det(rotation(A[:, real], B[:, real])) < 0 else "rotation"
    return Alignment(relation, k, norm(A - B @ R) / size)
