"""One plan on one target: the replies, and the rulings that all operations share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from mdscheck.judging.plan import Link, Plan
from mdscheck.operations import rules
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Ruling, failed, holds
from mdscheck.protocol.accidents import is_accident
from mdscheck.protocol.messages import Answer, Crash, Refusal, Reply, Unrecorded
from mdscheck.report import Reason
from mdsref.numbers import Array

_RELATION_RULES = {
    "relabelled": rules.RELABELLING,
    "rescaled": rules.UNITS,
    "repeated": rules.HISTORY,
    "similar": rules.HISTORY,
}
_LISTED_COLUMNS = 6


@dataclass(frozen=True, eq=False)
class Trial:
    """``replies`` is empty if the target is exempt. ``seconds`` is the time spent in its calls."""

    plan: Plan
    replies: Sequence[Reply]
    rulings: list[Ruling]
    seconds: float = 0.0

    @classmethod
    def of(cls, plan: Plan, replies: Sequence[Reply], seconds: float = 0.0) -> "Trial":
        """Judge these replies, one to each of the plan's calls."""
        return cls(plan, replies, _judge(plan, replies), seconds)

    @property
    def problem(self) -> AnyProblem:
        """That of the first call."""
        return self.plan.problems[0]

    @property
    def answer(self) -> Answer | None:
        """The first reply, if it is an answer of a permitted shape to valid input."""
        reply = self.replies[0] if self.replies else None
        if not isinstance(reply, Answer) or self.problem.defect or _misshapen(self.problem, reply):
            return None
        return reply

    @property
    def calls(self) -> list[tuple[str, str, Reply]]:
        """Each request's key and origin with its reply, as a recording holds them."""
        asked = zip(self.plan.requests, self.replies, strict=False)
        return [(request.key(), request.origin, reply) for request, reply in asked]

    @property
    def checks_values(self) -> bool:
        """Whether a MUST fails, or the answer was really held to its values. A refusal must be what a rule asks for."""
        return failed(self.rulings) or any(_reaches_values(ruling) for ruling in self.rulings)

    @property
    def failures(self) -> list[Ruling]:
        """The failed rulings of both levels."""
        return [ruling for ruling in self.rulings if ruling.status == "fail"]


def _reaches_values(ruling: Ruling) -> bool:
    excused = ruling.status == "pass" and ruling.reason is Reason.REFUSED and not ruling.rule.asks_for_refusal
    return ruling.rule.on_values and ruling.status != "skip" and not excused


def _judge(plan: Plan, replies: Sequence[Reply]) -> list[Ruling]:
    if any(isinstance(reply, Unrecorded) for reply in replies):
        return judge_reply(plan.problems[0], Unrecorded())
    first, rulings = replies[0], judge_reply(plan.problems[0], replies[0])
    if plan.link is None or not isinstance(first, Answer) or not _comparable(plan.problems[0], first):
        return rulings
    later = list(zip(plan.problems[1:], replies[1:], strict=True))
    answers = [(other, reply) for other, reply in later if isinstance(reply, Answer) and _comparable(other, reply)]
    across: list[Ruling] = []
    if later and len(answers) == len(later):
        with np.errstate(all="ignore"):
            across = plan.problems[0].agreement(plan.link.relation, plan.link.order, first, answers)
    if not failed(rulings):
        across += _judge_later(plan.link, later, across)
    return rulings + across


def _judge_later(link: Link, later: list[tuple[AnyProblem, Reply]], across: list[Ruling]) -> list[Ruling]:
    """The later answers must be right, as the first is. ``across`` is what the operation has ruled already."""
    binding = [
        replace(ruling, call=call)
        for call, (problem, reply) in enumerate(later, 2)
        for ruling in judge_reply(problem, reply)
        if ruling.rule.level == "MUST"
    ]
    rule = _RELATION_RULES.get(link.relation)
    if rule is None:
        # These calls have no requirement of their own, so the first failure cites the one that it breaks.
        return [ruling for ruling in binding if ruling.status == "fail"][:1]
    if not binding or any(ruling.rule is rule for ruling in across):
        return []
    return [_collapsed(rule, binding)]


def _comparable(problem: AnyProblem, answer: Answer) -> bool:
    """Whether this is a finite answer of a permitted shape, to input on which relations are binding."""
    return not problem.defect and problem.binds_relations() and not flaw(problem, answer)


def judge_reply(problem: AnyProblem, reply: Reply) -> list[Ruling]:
    """The rulings on any reply to one call, whether its input is valid or not."""
    if isinstance(reply, Unrecorded):
        return [Ruling(rules.RECORDED, "fail", Reason.UNRECORDED, "the recording has no answer to this exact request")]
    if problem.defect:
        return [_judge_invalid(problem.defect, reply)]
    with np.errstate(all="ignore"):
        umbrella = problem.umbrella()
        if isinstance(reply, Answer):
            rulings = judge_answer(problem, reply)
        elif isinstance(reply, Refusal):
            rulings = [_judge_refusal(rules.ANSWERS, reply, permitted=may_refuse(problem))]
        else:
            rulings = [Ruling(rules.ANSWERS, "fail", _crash_reason(reply), f"crashed: {reply.message}")]
    if umbrella is None:
        return rulings
    if not problem.binds_relations():
        return [_collapsed(umbrella, rulings)]
    # On ordinary input with weights or gaps, overwriting an argument says nothing about either.
    apart = [replace(ruling, edition=2) for ruling in rulings if ruling.rule is rules.INPUT_UNTOUCHED]
    return [_collapsed(umbrella, [ruling for ruling in rulings if ruling.rule is not rules.INPUT_UNTOUCHED]), *apart]


def may_refuse(problem: AnyProblem) -> bool:
    """Whether a refusal of this valid input is acceptable."""
    return problem.umbrella() is rules.EXTREME or problem.may_refuse()


def _judge_refusal(rule: Rule, refusal: Refusal, *, permitted: bool) -> Ruling:
    if is_accident(refusal.message):
        return Ruling(rule, "fail", Reason.CRASHED, f"crashed: {refusal.message}", edition=2 if permitted else 1)
    return Ruling(rule, "pass" if permitted else "fail", Reason.REFUSED, f"refused: {refusal.message}")


def _judge_invalid(defect: str, reply: Answer | Refusal | Crash) -> Ruling:
    if isinstance(reply, Refusal):
        return _judge_refusal(rules.REFUSES_INVALID, reply, permitted=True)
    if isinstance(reply, Crash):
        return Ruling(rules.REFUSES_INVALID, "fail", _crash_reason(reply), f"crashed on {defect}: {reply.message}")
    return Ruling(rules.REFUSES_INVALID, "fail", Reason.UNMET, f"accepted {defect}")


def _crash_reason(crash: Crash) -> Reason:
    if crash.late:
        return Reason.HUNG
    return Reason.DIED if crash.fatal else Reason.CRASHED


def judge_answer(problem: AnyProblem, answer: Answer) -> list[Ruling]:
    """The rulings on an answer to valid input: first that it can be judged, then the operation's own."""
    shape = _misshapen(problem, answer)
    rulings = [
        holds(rules.ANSWERS, ok=True),
        holds(rules.INPUT_UNTOUCHED, ok=not answer.input_changed, detail="an input array differs after the call"),
        holds(rules.SHAPE, ok=not shape, detail=shape, reason=Reason.MISSHAPEN),
    ]
    if shape:
        return rulings
    not_finite = _not_finite(problem, answer)
    rulings.append(holds(rules.FINITE, ok=not not_finite, detail=not_finite, reason=Reason.NOT_FINITE))
    return rulings if not_finite else rulings + problem.judge(answer)


def flaw(problem: AnyProblem, answer: Answer) -> str:
    """Why an answer cannot be measured; empty if it is real, finite and of a permitted shape."""
    return _misshapen(problem, answer) or _not_finite(problem, answer)


def _misshapen(problem: AnyProblem, answer: Answer) -> str:
    if absent := [name for name in problem.signature.required if name not in answer.values]:
        return f"the answer has no {absent[0]!r}"
    return problem.misshapen(answer.values) or ""


def _not_finite(problem: AnyProblem, answer: Answer) -> str:
    for name in problem.signature.required:
        A = answer.values[name]
        if A.dtype.kind == "c":
            return f"{name} is complex"
        if not np.isfinite(A).all():
            return f"{'NaN' if np.isnan(A).any() else 'infinite'} in {_bad_columns(A)}{name}"
    return ""


def _bad_columns(A: Array) -> str:
    if A.ndim != 2:
        return ""
    places = [str(j + 1) for j in np.flatnonzero(~np.isfinite(A).all(axis=0))]
    shown = places if len(places) <= _LISTED_COLUMNS else [*places[:_LISTED_COLUMNS], "…"]
    return f"{'columns' if len(places) > 1 else 'column'} {', '.join(shown)} of "


def _collapsed(rule: Rule, rulings: list[Ruling]) -> Ruling:
    """One ruling that stands for all the MUSTs in a list: the first failure, or the one with the fewest digits.

    A failure that an older edition finds too goes first. An answer whose values were not reached is skipped.
    """
    deciding = [ruling for ruling in rulings if ruling.rule.level == "MUST"]
    if failures := [ruling for ruling in deciding if ruling.status == "fail"]:
        return replace(min(failures, key=lambda ruling: ruling.edition), rule=rule)
    if passes := [ruling for ruling in deciding if ruling.status == "pass" and ruling.rule.on_values]:
        return replace(min(passes, key=lambda ruling: math.inf if ruling.digits is None else ruling.digits), rule=rule)
    return replace(next((ruling for ruling in deciding if ruling.status == "skip"), deciding[0]), rule=rule)
