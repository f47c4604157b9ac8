"""A known kind of fault, and what a diagnosis has to work with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mdscheck.cases.case import Case
from mdscheck.operations.problem import Problem
from mdscheck.protocol import Answer, Reply, Request, Session, read_reply
from mdscheck.report import Check
from mdscheck.requirements import BY_ID
from mdscheck.targets import host
from mdscheck.trial import Trial, judge_reply

_STAND_ALONE = ("units", "relabelling", "history", "monotone", "stress", "accuracy")


def aspect(check: Check) -> str:
    """Failed checks of one case that have the same aspect are taken to have one cause."""
    rule = BY_ID[check.requirement]
    return rule.name if rule.fix or rule.name in _STAND_ALONE else "answer"


@dataclass(frozen=True, eq=False)
class Symptom:
    """The failed checks of one aspect of one trial."""

    trial: Trial
    checks: list[Check]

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
    def aspect(self) -> str:
        return aspect(self.checks[0])


@dataclass
class Lab:
    """Lets a diagnosis put control questions to the target. ``thorough`` allows many for one symptom."""

    session: Session
    thorough: bool = False

    def cures(self, symptom: Symptom, problem: Problem, layout: str | None = None) -> bool:
        """Whether the symptom is gone on this other input."""
        if problem.defect or problem.unsupported():
            return False
        reply = self.session.ask(Request(problem.operation, problem.args, layout))
        aspects = ("answer", symptom.aspect)
        checks = judge_reply(problem, reply)
        return isinstance(reply, Answer) and not any(c.status == "fail" and aspect(c) in aspects for c in checks)


Sign = Callable[[Symptom, Lab], str | None]
"""Returns the evidence that a symptom comes from a fault, or None."""


@dataclass(frozen=True)
class Fault:
    """``model`` is an implementation of ``operation`` that has the fault.

    A failure is put down to the fault if the model misses the same requirements by the same amounts.
    Where that cannot be expected, because rounding or a constant decides, ``sign`` looks for other
    evidence. A ``general`` fault's sign applies to every operation.
    """

    id: str
    operation: str
    title: str
    fix: str
    model: Callable[..., Any]
    sign: Sign | None = None
    general: bool = False
    conventions: dict[str, Any] = field(default_factory=dict)


def call(function: Callable[..., Any], request: Request) -> Reply:
    """Ask a trusted function in this process, exactly as a child process would."""
    return read_reply(host.call(function, request.op, request.args, request.layout))
