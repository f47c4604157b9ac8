"""Holding a run to a baseline."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mdscheck.diagnosis.findings import Outcome
from mdscheck.operations import OPERATIONS
from mdscheck.report import Check, Reason, Result, Severity, Stale, TargetReport
from mdscheck.running.baseline.claims import claims_of, losses
from mdscheck.running.baseline.entries import Baseline, Excuse, Key, cause_of, operation_of
from mdscheck.running.baseline.rounding import Failures, Retrials
from mdscheck.running.runner import Runner

_RETRIALS = 24
"""A failure that rounding decides evenly stays the same this often in a row once in 16 million times."""
_REAL_CHANGES = 5
"""After so many changes that rounding does not explain, the gate has failed, and asking again only costs time."""
_LEAST_STEADY, _STEADY_SHARE = 3, 0.25
"""How many new cases a wandering fault may take unseen: at least so many, or this share of its entries."""


def applied(
    baseline: Baseline, runner: Runner, outcomes: Sequence[Outcome], report: TargetReport, *, whole: bool = True
) -> TargetReport:
    """The report on these outcomes, with accepted failures marked and with what no longer holds.

    Unless it is the ``whole`` of a run, lost coverage and entries for no case are left out.
    """
    gate = _Gate(baseline, runner, outcomes)
    report = replace(report, baseline=str(baseline.path), baseline_edition=baseline.edition)
    results = [gate.marked(result, report) for result in report.results]
    gone = [entry for result in results for entry in gate.gone(result)]
    eased = [entry for entry in gone if _eased(entry.requirement) > baseline.edition]
    report = replace(report, results=results, stale=[entry for entry in gone if entry not in eased], eased=eased)
    return with_coverage(baseline, runner, report) if whole else report


def with_coverage(baseline: Baseline, runner: Runner, report: TargetReport) -> TargetReport:
    """The report with the coverage that it has lost, and with the entries that match no case."""
    selected = {case.operation for case in runner.suite.chosen}
    lost = losses(baseline.claims, claims_of(runner.examiner, report, baseline), selected)
    stale = [Stale(*key, "matches no case") for key in orphans(baseline, runner)]
    return replace(report, baseline_edition=baseline.edition, lost=list(lost), stale=stale + report.stale)


def orphans(baseline: Baseline, runner: Runner) -> list[Key]:
    """The entries whose case does not exist, or is of another operation."""
    operations = {case.id: case.operation for case in runner.suite.known}
    return [key for key in baseline.entries if operations.get(key[0]) != operation_of(key[1])]


def is_hidden(result: Result, requirement: str) -> bool:
    """Whether a case got no answer that could be held to this requirement. That hides a failure, and mends none."""
    if any(check.reason is Reason.ABANDONED for check in result.checks):
        return True
    reached = any(check.requirement == requirement for check in result.checks)
    return not reached and any(check.impact == "no-answer" for check in result.failures())


def _eased(requirement: str) -> int:
    operation = OPERATIONS[operation_of(requirement)]
    return operation.eased.get(operation.requirements[requirement], 1)


class _Gate:
    def __init__(self, baseline: Baseline, runner: Runner, outcomes: Sequence[Outcome]) -> None:
        self._baseline, self._session = baseline, runner.examiner.session
        self._trials = {outcome.result.case: outcome.trial for outcome in outcomes}
        self._retrials = Retrials(runner.examiner, runner.served)
        self._real_changes: set[str] = set()
        self._steady: Counter[str] = Counter()

    def marked(self, result: Result, report: TargetReport) -> Result:
        def mark(check: Check) -> Check:
            excuse = self._baseline.entries.get((result.case, check.requirement))
            listed = self._baseline.lists(result.case, check)
            if listed or (report.gates(check) and self._is_rounding(result.case, check, excuse)):
                return replace(check, known=True)
            return replace(check, was=excuse.severity if excuse else None)

        if not result.failures():
            return result
        return replace(result, checks=[mark(check) if check.status == "fail" else check for check in result.checks])

    def gone(self, result: Result) -> list[Stale]:
        failing = {check.requirement for check in result.failures()}
        return [
            Stale(result.case, requirement, "no longer fails" if result.judged else "is no longer judged")
            for requirement, excuse in self._baseline.by_case.get(result.case, {}).items()
            if operation_of(requirement) == result.operation
            and not (requirement in failing or excuse.rounding or is_hidden(result, requirement))
            and not (excuse.cause and self._comes_back(result.case, requirement))
        ]

    def _comes_back(self, case: str, requirement: str) -> bool:
        return self._nearby(case, lambda failures: requirement in failures)

    def _is_rounding(self, case: str, check: Check, own: Excuse | None) -> bool:
        """Whether a failure that is new or worse is a listed fault, which rounding has moved here."""
        from mdscheck.diagnosis.search import wanders

        severity = Severity.of(check)
        unsteady = [
            excuse for excuse in self._baseline.by_case.get(case, {}).values() if excuse.rounding and excuse.cause
        ]
        if check.level == "SHOULD" and any(excuse.covers(severity) for excuse in unsteady):
            return True  # a SHOULD is checked only where the MUSTs pass, so it shows whenever one of those goes
        causes = self._listed_causes(case, check)
        if not causes:
            return False

        def as_listed(failures: Failures) -> bool:
            return check.requirement not in failures or bool(own and own.covers(failures[check.requirement]))

        usual = [one for one in causes if any(excuse.covers(severity) for excuse in self._baseline.by_cause[one])]
        if usual and unsteady:
            return True
        # On an input with exact structure, one machine can be lucky where no nearby input is.
        wandering = [one for one in usual if wanders(one) and any(e.rounding for e in self._baseline.by_cause[one])]
        if severity.kind != "died" and self._nearby(case, as_listed, count=not wandering):
            return True
        for cause in wandering:
            self._steady[cause] += 1
            if self._steady[cause] <= max(_LEAST_STEADY, _STEADY_SHARE * len(self._baseline.by_cause[cause])):
                return True
            self._real_changes.add(case)
        return False

    def _listed_causes(self, case: str, check: Check) -> list[str]:
        """Diagnosis can differ between a whole run and a part, so each listed fault is also looked for directly."""
        from mdscheck.diagnosis.search import shows

        listed, trial = self._baseline.by_cause, self._trials[case]
        if cause_of(check) in listed:
            return [cause_of(check)]
        if trial is None or len(self._real_changes) >= _REAL_CHANGES:
            return []
        found = [cause for cause in listed if shows(trial, check.rule, cause, self._session)]
        if not found:
            self._real_changes.add(case)
        return found

    def _nearby(self, case: str, wanted: Callable[[Failures], bool], *, count: bool = True) -> bool:
        """Whether some input next to the case's gives such failures. If ``count``, a no is a real change."""
        if len(self._real_changes) >= _REAL_CHANGES:
            return False
        found = any(map(wanted, self._retrials.nearby(case, _RETRIALS)))
        if count and not found:
            self._real_changes.add(case)
        return found
