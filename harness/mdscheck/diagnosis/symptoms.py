"""What a diagnosis has to work with: failed rulings grouped into symptoms, and a target to ask again."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial, judge_reply
from mdscheck.operations import rules
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Ruling
from mdscheck.operations.stress.rules import MONOTONE, STRESS
from mdscheck.protocol.messages import Answer, Crash, Refusal, Reply, Request, Session, Unrecorded
from mdscheck.report import Level, Reason

_STAND_ALONE = (rules.UNITS, rules.RELABELLING, rules.ACCURACY, MONOTONE, STRESS)
"""Rules that can fail for a cause of their own, whatever is wrong with the answer."""
_LIVES = 4
"""How many of a target's processes may die of the questions that one diagnosis asks."""
_QUICK_UP_TO = 40
"""No method needs long for so many objects."""


def aspect(ruling: Ruling) -> Rule:
    """Failures of one case that have the same aspect are taken to have one cause.

    `ANSWERS` stands for all that concerns the answer itself: that there is one, and that it is right.
    """
    if ruling.rule is rules.NEAR_SYMMETRIC and ruling.reason is not Reason.REFUSED:
        return rules.ANSWERS
    return ruling.rule if ruling.rule.fix or ruling.rule in _STAND_ALONE else rules.ANSWERS


@dataclass(frozen=True, eq=False, kw_only=True)
class Symptom:
    """The failures of one aspect of a trial, which is ``whole``. ``cited`` holds them as the report does.

    ``trial`` and ``rulings`` are the same again, unless a relation fails because a later answer is
    wrong. They are then those of that call alone. ``requests`` are the calls that show the failure.
    """

    whole: Trial
    cited: list[Ruling]
    trial: Trial
    rulings: list[Ruling]
    requests: list[Request]

    @property
    def problem(self) -> AnyProblem:
        """That of the failing call."""
        return self.trial.problem

    @property
    def plan(self) -> Plan:
        """The failing call, with the calls that it is compared with if the failure lies between them."""
        between = len(self.requests) > 1 and self.trial is self.whole
        return self.trial.plan if between else self.trial.plan.only(self.problem)

    @property
    def kind(self) -> tuple[Level, Rule, bool]:
        """Failures of one kind have the same level and aspect, and either all have an answer or none has."""
        return self.rule.level, self.aspect, isinstance(self.reply, Answer)

    @property
    def reply(self) -> Reply:
        """The reply to the failing call."""
        return self.trial.replies[0]

    @property
    def complaint(self) -> str | None:
        """The target's error message without its numbers, which may vary with the input; None if it answers."""
        return re.sub(r"\d+", "", self.reply.message) if isinstance(self.reply, Crash | Refusal) else None

    @property
    def rule(self) -> Rule:
        """The first that fails."""
        return self.rulings[0].rule

    @property
    def reason(self) -> Reason | None:
        """Why that rule fails."""
        return self.rulings[0].reason

    @property
    def aspect(self) -> Rule:
        """What all its failures concern."""
        return aspect(self.rulings[0])

    @property
    def fatal(self) -> bool:
        """Whether asking again is likely to cost a time-out or a restart."""
        return any(isinstance(reply, Crash) and reply.fatal for reply in self.trial.replies)


def symptoms(trial: Trial) -> list[Symptom]:
    """A trial's failures, grouped by call and aspect."""
    groups: dict[tuple[int, Rule], list[Ruling]] = defaultdict(list)
    for ruling in trial.failures:
        groups[ruling.call, aspect(ruling)].append(ruling)
    return [_symptom(trial, call, rulings) for (call, _), rulings in groups.items()]


def _symptom(whole: Trial, call: int, cited: list[Ruling]) -> Symptom:
    requests = whole.plan.requests
    if call > 1:
        alone = Trial.of(whole.plan.only(whole.plan.problems[call - 1]), [whole.replies[call - 1]])
        wrong = [ruling for ruling in alone.failures if ruling.rule.level == "MUST"]
        return Symptom(whole=whole, cited=cited, trial=alone, rulings=wrong, requests=requests)
    across_calls = len(requests) > 1 and cited[0] not in judge_reply(whole.problem, whole.replies[0])
    shown = requests if across_calls else requests[:1]
    return Symptom(whole=whole, cited=cited, trial=whole, rulings=cited, requests=shown)


class Guarded:
    """A `Session` that stops asking a target once that has cost a time-out or a few processes.

    A large input may only be slow, so the first time-out on one stops only the questions that are large.
    """

    def __init__(self, session: Session) -> None:
        self.label, self.hello = session.label, session.hello
        self._session, self._lives, self._slow = session, _LIVES, False

    def ask(self, request: Request) -> Reply:
        """The target's reply, or `Unrecorded` from then on."""
        large = any(len(value) > _QUICK_UP_TO for value in request.args.values() if isinstance(value, np.ndarray))
        if self._lives <= 0 or (large and self._slow):
            return Unrecorded()
        reply = self._session.ask(request)
        if isinstance(reply, Crash) and reply.fatal:
            self._slow |= reply.late
            self._lives -= _LIVES if reply.late and not large else 1
        return reply

    def start(self) -> object:
        """As the target's own session does."""
        return self._session.start()

    def close(self) -> None:
        """As the target's own session does."""
        self._session.close()

    def abort(self) -> None:
        """As the target's own session does."""
        self._session.abort()


@dataclass(frozen=True)
class Lab:
    """Lets a diagnosis put control questions to the target. ``thorough`` allows many for one symptom."""

    session: Session | None
    thorough: bool = False

    def ask(self, problem: AnyProblem, layout: str | None = None) -> Reply:
        """The target's reply to this problem; `Unrecorded` if there is no target, or it is exempt."""
        if self.session is None or problem.defect or problem.unsupported():
            return Unrecorded()
        return self.session.ask(Request(problem.signature, problem.args, layout))

    def trial(self, model: Plan, problem: AnyProblem) -> Trial | None:
        """The trial in which ``problem`` takes the place of the first call in ``model``; None if it cannot be made."""
        if self.session is None or problem.defect or problem.n > CHEAP_UP_TO:
            return None
        plan = _replanned(model, problem)
        if plan.exemption(self.session.hello):
            return None
        return Trial.of(plan, [self.session.ask(request) for request in plan.requests])

    def cures(self, symptom: Symptom, problem: AnyProblem, layout: str | None = None) -> bool:
        """Whether the symptom is gone on this other input. One call cannot show that of a failure between calls."""
        reply = self.ask(problem, layout) if len(symptom.plan.problems) == 1 else None
        if not isinstance(reply, Answer):
            return False
        aspects = (rules.ANSWERS, rules.EXTREME, rules.NEAR_SYMMETRIC, symptom.aspect)
        return not any(one.status == "fail" and aspect(one) in aspects for one in judge_reply(problem, reply))


def _replanned(model: Plan, problem: AnyProblem) -> Plan:
    dtype = None if problem.main.dtype == float else problem.main.dtype.name
    plan = replace(model.only(problem), dtype=dtype)
    if not (link := model.link):
        return plan
    link = replace(link, order=np.argsort(link.order[: problem.n])) if problem.n < len(link.order) else link
    link = replace(link, order=np.arange(problem.n)[::-1]) if problem.n > len(link.order) else link
    return replace(plan, problems=[problem, *problem.related(link.relation, link.order, link.shift)], link=link)


Sign = Callable[[Symptom, Lab], str | None]
"""Returns the evidence that a symptom comes from a fault, or None."""

Test = Callable[[Sequence[Symptom], Sequence[Trial], Lab], bool]
"""Whether a fault still stands, given all the symptoms that it would explain and some trials that pass."""
