"""Everything about one case, for ``mdscheck show``."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mdscheck.cases.case import Case
from mdscheck.catalogue.export import reference_values
from mdscheck.errors import MdscheckError
from mdscheck.judging.audit import audit
from mdscheck.judging.selection import Suite, matches
from mdscheck.judging.trial import Plan
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Reply, Request
from mdscheck.report import TargetReport
from mdscheck.running.runner import Run
from mdscheck.targets.resolve import resolve


@dataclass(frozen=True)
class Explanation:
    case: Case
    requests: list[Request]
    defect: str | None
    truth: dict[str, Any]
    replies: list[Reply]
    target: TargetReport | None


def _find(name: str, cases: list[Case]) -> Case:
    found = [case for case in cases if case.id == name] or [case for case in cases if matches(case.id, name)]
    if len(found) == 1:
        return found[0]
    if found:
        listed = "".join(f"\n  {case.id}" for case in found[:12]) + "\n  …" * (len(found) > 12)
        raise MdscheckError(f"{len(found)} cases match {name!r}; name one:{listed}")
    close = difflib.get_close_matches(name, [case.id for case in cases], 1)
    raise MdscheckError(f"no case is named {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))


def explain(
    name: str, target: str | None, *, cases: Sequence[str] | None, operation: str | None, timeout: float
) -> Explanation:
    suite = Suite.select(cases, operation)
    case = _find(name, suite.chosen)
    audit(case)
    report = None
    calls: list[tuple[str, str, Reply]] = []
    if target is not None:
        with resolve(target, operation, timeout) as resolved:
            report = Run(resolved, Suite(suite.everything, [case], suite.paths), calls=calls).report()
    plan = Plan.of(case, report.conventions[case.operation] if report else Conventions())
    problem = plan.problems[0]
    truth = {} if problem.defect else reference_values(problem)
    return Explanation(case, plan.requests, problem.defect, truth, [reply for _, _, reply in calls], report)
