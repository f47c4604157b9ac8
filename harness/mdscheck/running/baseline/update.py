"""Bringing a baseline up to date with a run."""

from dataclasses import replace
from pathlib import Path

from mdscheck.errors import MdscheckError
from mdscheck.protocol.messages import Answer
from mdscheck.report import Check, Result, Severity, TargetReport
from mdscheck.running.baseline import file
from mdscheck.running.baseline.claims import claims_of
from mdscheck.running.baseline.entries import Baseline, Excuse, Key, cause_of
from mdscheck.running.baseline.gate import is_hidden, orphans
from mdscheck.running.baseline.rounding import Retrials
from mdscheck.running.runner import Runner

_RETRIALS = 6
"""Enough to mark a failure that is rare nearby. One that is common there is recognised when the gate meets it."""
_SIGNS_OF_LIFE = 8
"""How many cases of an operation are tried, beyond those selected, for one that gets an answer."""


def update(path: Path, runner: Runner, report: TargetReport) -> Baseline:
    """Record the failures of a run in this file, and return it as it then is. Cases that were not run keep theirs."""
    _check_is_worth_recording(path, runner, report)
    unsteady = _unsteady(runner, report)
    with file.locked(path):
        before = file.read(path, runner.suite, must_exist=False)
        after = _updated(before, runner, report, unsteady)
        file.write(after, runner.suite)
    return after


def _check_is_worth_recording(path: Path, runner: Runner, report: TargetReport) -> None:
    def refusal(why: str) -> MdscheckError:
        return MdscheckError(f"{path} is left as it is: {why}")

    for operation in dict.fromkeys(result.operation for result in report.results):
        results = [result for result in report.results if result.operation == operation]
        lacking = [check for result in results for check in result.failures() if check.impact == "no-answer"]
        answered = any(check.rule == "shape" for result in results for check in result.checks)
        if lacking and not answered and not _answers_anything(runner, operation):
            raise refusal(f"{report.name} answers no call of {operation}, so it is broken: {lacking[0].detail}")
    if report.falls_short(report.edition):
        raise refusal(f"too few of the cases were judged on {report.name}")


def _answers_anything(runner: Runner, operation: str) -> bool:
    if operation in runner.abandoned:
        return False
    cases = [case for case in runner.suite.known if case.operation == operation and not case.entry.invalid]
    replies = (reply for case in cases[:_SIGNS_OF_LIFE] for reply in runner.examiner.examine(case).replies)
    return any(isinstance(reply, Answer) for reply in replies)


def _unsteady(runner: Runner, report: TargetReport) -> set[Key]:
    """The failures that go away, or become much milder, when the input changes in its last bits."""
    retrials, found = Retrials(runner.examiner, runner.served), set()
    for result in report.results:
        failures = {one.requirement: Severity.of(one) for one in result.failures() if report.decides(one)}
        if any(severity.kind == "died" for severity in failures.values()):
            continue
        for requirement, severity in failures.items():
            for nearby in retrials.nearby(result.case, _RETRIALS):
                if requirement not in nearby or severity.worse_than(nearby[requirement]):
                    found.add((result.case, requirement))
                    break
    return found


def _updated(before: Baseline, runner: Runner, report: TargetReport, unsteady: set[Key]) -> Baseline:
    gone = set(orphans(before, runner))
    entries = {key: excuse for key, excuse in before.entries.items() if key not in gone}
    failures = [(result, check) for result in report.results for check in result.failures()]
    cured = _cured_causes(before, report)
    for result in report.results:
        for requirement, excuse in before.by_case.get(result.case, {}).items():
            may_return = excuse.rounding and excuse.cause not in cured
            if not (may_return or is_hidden(result, requirement)):
                entries.pop((result.case, requirement), None)

    # A new failure takes over the reason that was written for its cause, and otherwise the finding's title.
    reasons = {finding.cause: finding.title for finding in report.findings}
    reasons |= {c.cause: reason for r, c in failures if (reason := before.reason_for(r.case, c))}
    for result, check in failures:
        key, old = (result.case, check.requirement), before.entries.get((result.case, check.requirement))
        if report.decides(check):
            entries[key] = _excuse(check, old, reasons.get(check.cause, ""), rounding=key in unsteady)
        elif old:
            entries[key] = old

    selected = {case.operation for case in runner.suite.chosen}
    claims = {name: claim for name, claim in before.claims.items() if name not in selected}
    claims |= {name: one for name, one in claims_of(runner.examiner, report, before).items() if name in selected}
    # An update of only a part must not let the newer edition decide on the rest.
    covered = {case.id for case in runner.suite.chosen}.issuperset(case for case, _ in entries)
    edition = max(before.edition, report.edition) if covered else before.edition
    return replace(before, edition=edition if before.path.exists() else report.edition, claims=claims, entries=entries)


def _excuse(check: Check, old: Excuse | None, reason: str, *, rounding: bool) -> Excuse:
    now = Excuse(reason=reason, cause=cause_of(check), severity=Severity.of(check).rounded(), rounding=rounding)
    if old is None:
        return now
    if old.rounding and old.covers(Severity.of(check)):
        return old
    # Diagnosis of a part of the suite can be less sure, so a cause that is listed stays.
    return replace(now, reason=old.reason, cause=old.cause or now.cause, rounding=rounding or old.rounding)


def _cured_causes(before: Baseline, report: TargetReport) -> set[str]:
    """The causes that nothing fails for any more, although all their cases were run."""
    results: dict[str, Result] = {result.case: result for result in report.results}
    alive = {cause_of(check) for result in report.results for check in result.failures()}
    for (case, requirement), excuse in before.entries.items():
        if case not in results or any(check.requirement == requirement for check in results[case].failures()):
            alive.add(excuse.cause)
    return before.by_cause.keys() - alive
