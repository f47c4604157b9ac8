"""A known kind of fault, and what a diagnosis has to work with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mdscheck.cases.case import Case
from mdscheck.judging.trial import Trial, judge_reply
from mdscheck.operations.problem import Problem
from mdscheck.operations.rules import BY_ID
from mdscheck.protocol import host
from mdscheck.protocol.messages import Answer, Crash, Reply, Request, Session, Unrecorded, read_reply
from mdscheck.report import Check

_STAND_ALONE = ("units", "relabelling", "monotone", "stress", "accuracy")


def aspect(check: Check) -> str:
    """Failed checks of one case that have the same aspect are taken to have one cause."""
    rule = BY_ID[check.requirement]
    if rule.name == "near-symmetric" and not check.detail.startswith("refused"):
        return "answer"
    return rule.name if rule.fix or rule.name in _STAND_ALONE else "answer"


@dataclass(frozen=True, eq=False)
class Symptom:
    """The failed checks of one aspect of one trial.

    Where a relation fails because its second answer is wrong, ``trial`` and ``checks`` are those of
    that call alone. ``cited`` always holds the checks as the report has them.
    """

    trial: Trial
    checks: list[Check]
    cited: list[Check]
    requests: list[Request]

    @property
    def case(self) -> Case:
        return self.trial.case

    @property
    def problem(self) -> Problem:
        return self.trial.problem

    @property
    def reply(self) -> Reply:
        return self.trial.replies[0]

    @property
    def rule(self) -> str:
        return BY_ID[self.checks[0].requirement].name

    @property
    def fatal(self) -> bool:
        """Whether asking again is likely to cost a time-out or a restart."""
        return any(isinstance(reply, Crash) and reply.fatal for reply in self.trial.replies)

    @property
    def aspect(self) -> str:
        return aspect(self.checks[0])


@dataclass
class Lab:
    """Lets a diagnosis put control questions to the target. ``thorough`` allows many for one symptom."""

    session: Session | None
    thorough: bool = False

    def ask(self, problem: Problem, layout: str | None = None) -> Reply:
        if self.session is None or problem.defect or problem.unsupported():
            return Unrecorded()
        return self.session.ask(Request(problem.operation, problem.args, layout))

    def cures(self, symptom: Symptom, problem: Problem, layout: str | None = None) -> bool:
        """Whether the symptom is gone on this other input."""
        reply = self.ask(problem, layout)
        if not isinstance(reply, Answer):
            return False
        aspects = ("answer", "extreme", "near-symmetric", symptom.aspect)
        return not any(c.status == "fail" and aspect(c) in aspects for c in judge_reply(problem, reply))


Sign = Callable[[Symptom, Lab], str | None]
"""Returns the evidence that a symptom comes from a fault, or None."""


@dataclass(frozen=True)
class Fault:
    """``model`` is an implementation of ``operation`` that has the fault.

    A failure is put down to the fault if the model misses the same requirements by the same amounts.
    Where that cannot be expected, because rounding or a constant decides, ``sign`` looks for other
    evidence, in place of that test or, if ``either``, besides it. A ``general`` fault's sign applies
    to every operation.
    """

    id: str
    operation: str
    title: str
    fix: str
    model: Callable[..., Any]
    sign: Sign | None = None
    general: bool = False
    either: bool = False
    conventions: dict[str, Any] = field(default_factory=dict)


def call(function: Callable[..., Any], request: Request) -> Reply:
    """Ask a trusted function in this process, exactly as a child process would."""
    return read_reply(host.call(function, request.op, request.args, request.layout))
