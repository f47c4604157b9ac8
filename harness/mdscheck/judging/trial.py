"""One case on one target: the calls that it makes, the replies, and the checks on them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.expressions import binary_exponent
from mdscheck.operations import PROBLEMS
from mdscheck.operations.problem import Problem, failed
from mdscheck.operations.rules import check
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Crash, Hello, Refusal, Reply, Request, Unrecorded
from mdscheck.report import Check
from mdsref.numbers import Array

Ask = Callable[[Request], Reply]

LATER_CALL = "the first answer is right, and the second is not: "

_RELATION_RULES = {
    "relabelled": "relabelling",
    "rescaled": "units",
    "repeated": "history",
    "similar": "history",
}


@dataclass(frozen=True)
class Plan:
    """The calls of a case. They depend on the case alone, so they can be exported and answered elsewhere."""

    case: Case
    problems: Sequence[Problem]

    @classmethod
    def of(cls, case: Case, conventions: Conventions) -> "Plan":
        first = PROBLEMS[case.operation].of(case, conventions)
        relation = case.entry.relation
        if relation is None or first.defect:
            return cls(case, [first])
        shift = binary_exponent(case.number("factor", 1)) or 0
        return cls(case, [first, *first.related(relation, _order(case, first), shift)])

    @property
    def requests(self) -> list[Request]:
        case = self.case
        return [
            Request(case.operation, problem.args, case.entry.layout, f"{case.id}#{i + 1}" if i else case.id)
            for i, problem in enumerate(self.problems)
        ]

    def exemption(self, hello: Hello) -> str | None:
        """Why this target is not asked, if it is not."""
        first, entry = self.problems[0], self.case.entry
        if entry.dtype not in (None, *hello.dtypes) or entry.layout not in (None, *hello.layouts):
            return "the adapter does not pass on this type or layout of array"
        if entry.relation == "steps" and not first.conventions.smacof:
            return "the target does not declare SMACOF"
        return next(filter(None, (problem.unsupported() for problem in self.problems)), None)


@dataclass(frozen=True)
class Trial:
    plan: Plan
    replies: Sequence[Reply]
    checks: list[Check]
    seconds: float = 0.0

    @property
    def case(self) -> Case:
        return self.plan.case

    @property
    def problem(self) -> Problem:
        return self.plan.problems[0]

    @property
    def answer(self) -> Answer | None:
        """The first reply, if it is an answer of a permitted shape to valid input."""
        reply = self.replies[0] if self.replies else None
        usable = isinstance(reply, Answer) and not self.problem.defect and not _misshapen(self.problem, reply)
        return reply if usable and isinstance(reply, Answer) else None


def _order(case: Case, problem: Problem) -> Array:
    return seeded.permutation(f"order {inputs.label(case)}", problem.n)


def attempt(plan: Plan, hello: Hello, ask: Ask) -> Trial:
    if exemption := plan.exemption(hello):
        return Trial(plan, [], [plan.problems[0].skip("answers", exemption)])
    began = time.perf_counter()
    replies = [ask(request) for request in plan.requests]
    seconds = time.perf_counter() - began
    return Trial(plan, replies, judge(plan, replies), seconds)


def judge(plan: Plan, replies: Sequence[Reply]) -> list[Check]:
    first = plan.problems[0]
    if any(isinstance(reply, Unrecorded) for reply in replies):
        return [first.holds("recorded", False, "the recording has no answer to this exact request")]
    checks = judge_reply(first, replies[0])
    if len(replies) > 1 and isinstance(replies[0], Answer) and _comparable(first, replies[0]):
        with np.errstate(all="ignore"):
            checks += _relate(plan, replies[0], replies[1:], not failed(checks))
    return checks


def _comparable(problem: Problem, reply: Reply) -> bool:
    """Whether this is a finite answer of a permitted shape, to input on which relations are binding."""
    if not isinstance(reply, Answer) or problem.defect or problem.umbrella() not in (None, "weights", "missing"):
        return False
    return not _misshapen(problem, reply) and not _flaw(problem, reply)


def judge_reply(problem: Problem, reply: Reply) -> list[Check]:
    if problem.defect:
        outcome = (
            f"crashed on {problem.defect}: {reply.message}"
            if isinstance(reply, Crash)
            else f"accepted {problem.defect}"
        )
        checks = [problem.holds("refuses-invalid", isinstance(reply, Refusal), outcome)]
        return [_quoting(checks[0], reply)]
    with np.errstate(all="ignore"):
        umbrella = problem.umbrella()
        if isinstance(reply, Answer):
            checks = judge_answer(problem, reply)
        elif isinstance(reply, Refusal):
            ok = umbrella == "extreme" or problem.may_refuse()
            checks = [_quoting(problem.holds("answers", ok, ""), reply)]
        else:
            checks = [problem.holds("answers", False, f"crashed: {getattr(reply, 'message', 'no answer')}")]
    return [_collapsed(f"{problem.operation}.{umbrella}", checks)] if umbrella else checks


def _quoting(made: Check, reply: Reply) -> Check:
    return msgspec.structs.replace(made, detail=f"refused: {reply.message}") if isinstance(reply, Refusal) else made


def _misshapen(problem: Problem, answer: Answer) -> str | None:
    if absent := [name for name in problem.outputs if name not in answer.values]:
        return f"the answer has no {absent[0]!r}"
    return problem.misshapen(answer.values)


def _not_finite(name: str, A: Array) -> str | None:
    if A.dtype.kind == "c":
        return f"{name} is complex"
    bad = ~np.isfinite(A)
    if not bad.any():
        return None
    kind = "NaN" if np.isnan(A).any() else "infinite"
    places = (np.flatnonzero(bad.any(axis=0)) + 1).tolist() if A.ndim == 2 else []
    where = f"column{'s' * (len(places) > 1)} {', '.join(map(str, places[:6]))}{', …' * (len(places) > 6)} of "
    return f"{kind} in {where if places else ''}{name}"


def _flaw(problem: Problem, answer: Answer) -> str | None:
    return next(filter(None, (_not_finite(name, answer.values[name]) for name in problem.outputs)), None)


def judge_answer(problem: Problem, answer: Answer) -> list[Check]:
    shape = _misshapen(problem, answer)
    checks = [
        problem.holds("answers", True, ""),
        problem.holds("input-untouched", not answer.input_changed, "an input array differs after the call"),
        problem.holds("shape", not shape, shape or ""),
    ]
    if shape:
        return checks
    flaw = _flaw(problem, answer)
    return [*checks, problem.holds("finite", not flaw, flaw or ""), *([] if flaw else problem.judge(answer))]


def _collapsed(requirement: str, checks: list[Check], prefix: str = "") -> Check:
    """One check that stands for all the MUST checks in a list: the first failure, or the fewest digits."""
    deciding = [c for c in checks if c.level == "MUST"] or checks
    rated = [c for c in deciding if c.digits is not None]
    worst = next((c for c in deciding if c.status == "fail"), None) or min(
        rated, key=lambda c: c.digits or 0, default=deciding[0]
    )
    detail = prefix + worst.detail if worst.detail else ""
    return check(requirement, worst.status, detail, ratio=worst.ratio, limit=worst.limit, digits=worst.digits)


def _relate(plan: Plan, first: Answer, replies: Sequence[Reply], first_is_right: bool) -> list[Check]:
    """The later answers must be right if the first is, and agree with it where the operation says so."""
    problem, relation = plan.problems[0], plan.case.entry.relation or ""
    later = list(zip(plan.problems[1:], replies, strict=True))
    judged = [judge_reply(other, reply) for other, reply in later]
    checks = []
    if all(_comparable(other, reply) for other, reply in later):
        answers = [(other, reply) for other, reply in later if isinstance(reply, Answer)]
        checks = problem.agreement(relation, _order(plan.case, problem), first, answers)
    if not first_is_right:
        return checks
    binding = [c for made in judged for c in made if c.level == "MUST"]
    if relation not in _RELATION_RULES:
        # These calls have no requirement of their own, so the first failure cites the one that it breaks.
        return checks + [_collapsed(c.requirement, [c], LATER_CALL) for c in binding if c.status == "fail"][:1]
    requirement = f"{problem.operation}.{_RELATION_RULES[relation]}"
    if not binding or any(c.requirement == requirement for c in checks):
        return checks
    return [*checks, _collapsed(requirement, binding, LATER_CALL)]
