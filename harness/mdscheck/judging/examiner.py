"""Putting cases to a target. The suite, pytest, fuzzing and the experiment all do it through an `Examiner`."""

import contextlib
import time
from collections.abc import Iterator

import msgspec

from mdscheck.cases.case import AnyCase
from mdscheck.cases.format import DEFAULT_OPERATION
from mdscheck.errors import MdscheckError
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial
from mdscheck.judging.turns import Turns
from mdscheck.operations import OPERATIONS
from mdscheck.operations.rules import ANSWERS
from mdscheck.operations.rulings import skipped
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Crash, Hello, Reply, Request, Session
from mdscheck.report import Reason
from mdscheck.targets.resolve import Target, resolve


class Examiner:
    """A session that has started, with the conventions that its target declares for each operation.

    The examiners of one run share their ``turns``.
    """

    def __init__(self, session: Session, turns: Turns | None = None) -> None:
        self.session, self.hello, self._turns = session, session.hello, turns or Turns()
        try:
            self.conventions = _declared(self.hello)
        except ValueError as error:
            raise MdscheckError(f"{session.label}: bad handshake: {error}") from None

    def examine(self, case: AnyCase) -> Trial:
        """Make the calls of a case whose operation the target serves, and judge the replies."""
        return self.attempt(Plan.of(case, self.conventions[case.operation]))

    def attempt(self, plan: Plan) -> Trial:
        """The same for a plan. A target that is exempt from it is not asked."""
        if exemption := plan.exemption(self.hello):
            reason = Reason.OTHER_SPACE if plan.problems[0].in_other_space() else Reason.EXEMPT
            return Trial(plan, [], [skipped(ANSWERS, reason, exemption)])
        began = time.perf_counter()
        replies: list[Reply] = []
        for request in plan.requests:
            # One hang fails the case, and its other calls would only cost as much again.
            replies.append(replies[-1] if replies and is_late(replies[-1]) else self._ask(request))
        return Trial.of(plan, replies, time.perf_counter() - began)

    def _ask(self, request: Request) -> Reply:
        """A late call may only have lacked its share of the machine, so it is made again, alone."""
        with self._turns.together():
            reply = self.session.ask(request)
        if is_late(reply):
            with self._turns.alone():
                reply = self.session.ask(request)
        return reply


def is_late(reply: Reply) -> bool:
    """Whether the call ran out of time."""
    return isinstance(reply, Crash) and reply.late


def find_target(
    target: object, operation: str | None, timeout: float | None, python: str | None = None
) -> contextlib.AbstractContextManager[Target]:
    """`resolve`, for every registered operation. ``operation`` says what a plain function computes."""
    signatures = [one.signature for one in OPERATIONS.values()]
    return resolve(target, operation or DEFAULT_OPERATION, signatures, timeout, python)


@contextlib.contextmanager
def examining(target: object, operation: str | None, timeout: float | None) -> Iterator[Examiner]:
    """An examiner with one process of this target. However the block ends, no process is left."""
    with find_target(target, operation, timeout) as found:
        session = found.session()
        try:
            session.start()
            yield Examiner(session)
        finally:
            session.close()


def _declared(hello: Hello) -> dict[str, Conventions]:
    """A top-level key applies to every operation that has it. A mapping under an operation's name overrides it."""
    nested = {name: value for name, value in hello.conventions.items() if isinstance(value, dict)}
    shared = {key: value for key, value in hello.conventions.items() if key not in nested}
    for name in (*hello.operations, *nested):
        if name not in OPERATIONS:
            raise ValueError(f"unknown operation {name!r}; the operations are {', '.join(OPERATIONS)}")
    known = {key for one in OPERATIONS.values() for key in one.conventions.__struct_fields__}
    declared = {}
    for name in hello.operations:
        keys = shared | nested.get(name, {})
        if unknown := sorted(keys.keys() - known):
            raise ValueError(f"bad conventions: there is no convention {unknown[0]!r}")
        given = {key: value for key, value in keys.items() if value is not None}
        try:
            declared[name] = msgspec.convert(given, OPERATIONS[name].conventions)
        except msgspec.ValidationError as error:
            raise ValueError(f"bad conventions: {error}") from None
    return declared
