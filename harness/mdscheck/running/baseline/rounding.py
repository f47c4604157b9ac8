"""Telling a failure that hangs on rounding from one that does not.

Another machine rounds differently. So does this one, if the input is changed in its last bits.
"""

from collections.abc import Iterator
from dataclasses import replace

from mdscheck.cases.case import AnyCase
from mdscheck.judging.examiner import Examiner
from mdscheck.judging.plan import Plan
from mdscheck.protocol.messages import Crash, Unrecorded
from mdscheck.report import Severity

Failures = dict[str, Severity]
"""The failures of one trial, by requirement."""


class Retrials:
    """Puts cases to a target again with their input moved by a few units in the last place, and remembers that."""

    def __init__(self, examiner: Examiner, cases: list[AnyCase]) -> None:
        self._examiner = examiner
        self._cases = {case.id: case for case in cases}
        self._seen: dict[tuple[str, int], Failures | None] = {}

    def nearby(self, case: str, count: int) -> Iterator[Failures]:
        """What fails on each of up to ``count`` such inputs. They end at one that costs a process or has no answer."""
        plan = Plan.of(self._cases[case], self._examiner.conventions[self._cases[case].operation])
        for turn in range(count):
            if (case, turn) not in self._seen:
                self._seen[case, turn] = self._failures(plan, turn)
            if (failures := self._seen[case, turn]) is None:
                return
            yield failures

    def _failures(self, plan: Plan, turn: int) -> Failures | None:
        ulps = (turn // 2 + 1) * (-1) ** turn  # 1, -1, 2, -2, ...
        trial = self._examiner.attempt(replace(plan, problems=[problem.nudged(ulps) for problem in plan.problems]))
        lost = any(isinstance(one, Unrecorded) or (isinstance(one, Crash) and one.fatal) for one in trial.replies)
        if lost or not trial.replies or trial.problem.defect != plan.problems[0].defect:
            return None
        checks = (ruling.cited(plan.operation) for ruling in trial.failures)
        return {check.requirement: Severity.of(check) for check in checks}
