"""Everything about one case, for ``mdscheck show``."""

import difflib
from dataclasses import dataclass, replace
from typing import Any

from mdscheck.cases.case import AnyCase
from mdscheck.catalogue.export import reference_values
from mdscheck.errors import MdscheckError
from mdscheck.judging.audit import audit
from mdscheck.judging.examiner import find_target
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import Paths, Suite, matches
from mdscheck.judging.trial import Trial
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.problem import AnyProblem
from mdscheck.protocol.messages import Reply, Request
from mdscheck.report import TargetReport
from mdscheck.running.runner import started
from mdscheck.support.threads import thread_pools

_LISTED = 12


@dataclass(frozen=True)
class Explanation:
    """A case, its calls and its right answer; and if a target was named, its replies and its report."""

    case: AnyCase
    requests: list[Request]
    defect: str | None
    truth: dict[str, Any]
    replies: list[Reply]
    target: TargetReport | None


def _find(name: str, cases: list[AnyCase]) -> AnyCase:
    found = [case for case in cases if case.id == name] or [case for case in cases if matches(case.id, name)]
    if len(found) == 1:
        return found[0]
    if found:
        listed = "".join(f"\n  {case.id}" for case in found[:_LISTED]) + ("\n  …" if len(found) > _LISTED else "")
        raise MdscheckError(f"{len(found)} cases match {name!r}; name one:{listed}")
    close = difflib.get_close_matches(name, [case.id for case in cases], 1)
    raise MdscheckError(f"no case is named {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))


def _truth(problem: AnyProblem) -> dict[str, Any]:
    """The reference values. A large map has only its leading eigenvalues, since all of them take up to a minute."""
    if problem.defect or problem.n <= CHEAP_UP_TO or not isinstance(problem, GramProblem):
        return reference_values(problem)
    leading = problem.truth.in_units(problem.truth.leading().values[: problem.k])
    return {"leading eigenvalues": leading} | reference_values(problem, without=("eigenvalues", "eigenvalue_radius"))


def explain(
    name: str,
    target: str | None = None,
    *,
    cases: Paths = None,
    operation: str | None = None,
    timeout: float | None = None,
) -> Explanation:
    """The case whose id is or contains ``name``, with this target's answer if one is named."""
    suite = Suite.select(cases, operation, large=True)
    case = _find(name, suite.chosen)
    audit(case)
    plan, replies, report = Plan.of(case), [], None
    if target is not None:
        trials: list[Trial] = []
        with (
            find_target(target, operation, timeout) as found,
            started(found, replace(suite, chosen=[case])) as runner,
            runner.one_thread(),
        ):
            report = runner.report(runner.judge([case], observe=trials.append))
        plan, replies = trials[0].plan, list(trials[0].replies)
        if not replies:
            raise MdscheckError(f"{report.name} skips this case: {trials[0].rulings[0].detail}")
    problem = plan.problems[0]
    with thread_pools(with_scipy=problem.n > CHEAP_UP_TO).limit(limits=1):
        return Explanation(case, plan.requests, problem.defect, _truth(problem), replies, report)
