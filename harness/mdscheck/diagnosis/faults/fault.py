"""A known kind of fault."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from mdscheck.diagnosis.symptoms import Sign, Test
from mdscheck.protocol import host
from mdscheck.protocol.messages import Reply, Request, read_reply
from mdscheck.report import Reason


@dataclass(frozen=True, kw_only=True)
class Fault:
    """``model`` is an implementation of ``operation`` that has the fault, and declares ``conventions``.

    A failure is put down to the fault if the model misses the same requirements by the same amounts.
    Where that cannot be expected, because rounding or a constant decides, ``sign`` looks for other
    evidence, in place of that test or, if ``either``, besides it. A ``general`` fault's sign applies
    to every operation. One that ``wanders`` strikes other inputs on other machines.

    A fault is named only if it ``survives`` that test, where it has one. ``declarable`` is the convention by
    which a target can own up to it. Once it is named, it also ``absorbs`` the symptoms of the fault with that id,
    which it brings about.
    """

    id: str
    operation: str
    title: str
    fix: str
    model: Callable[..., Any]
    sign: Sign | None = None
    survives: Test | None = None
    declarable: str = ""
    absorbs: str = ""
    general: bool = False
    either: bool = False
    wanders: bool = False
    conventions: dict[str, Any] = field(default_factory=dict)


def because(reason: Reason, evidence: str) -> Sign:
    """The sign that gives this evidence for a failure with this reason, which the judge has found already."""
    return lambda symptom, lab: evidence if symptom.reason is reason else None


def call(function: Callable[..., Any], request: Request) -> Reply:
    """Ask a trusted function in this process, exactly as a child process would."""
    message = host.call(function, msgspec.structs.asdict(request.signature), request.args, request.layout)
    return read_reply(message, request.signature)
