"""One pytest test for each case, by the same runner as ``mdscheck run``."""

import atexit
import contextlib
from collections.abc import Callable
from pathlib import Path

import pytest
from msgspec.structs import replace

from mdscheck.cases.case import AnyCase
from mdscheck.diagnosis.findings import Outcome
from mdscheck.errors import MdscheckError
from mdscheck.judging.examiner import find_target
from mdscheck.judging.selection import Paths, Suite
from mdscheck.render import terminal, words
from mdscheck.report import Result
from mdscheck.running.baseline import file, gate
from mdscheck.running.baseline.entries import Baseline
from mdscheck.running.runner import Runner, started


def conformance(
    target: object,
    *,
    operation: str | None = None,
    cases: Paths = None,
    pattern: str | None = None,
    large: bool = False,
    strict: bool = False,
    timeout: float | None = None,
    baseline: str | Path | None = None,
) -> Callable[..., None]:
    """A test function to assign to a name such as ``test_mds``. The options are those of `mdscheck.run`.

    The target is started now, since it says which operations it serves, and runs until Python exits.
    """
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    try:
        suite = Suite.select(cases, operation, pattern, large=large)
        known = file.read(Path(baseline), suite) if baseline else None
        runner = stack.enter_context(started(stack.enter_context(find_target(target, operation, timeout)), suite, 1))
    except MdscheckError as error:
        raise pytest.fail.Exception(f"mdscheck: {error}", pytrace=False) from None

    tests = _Tests(runner, known, strict=strict)

    def test(case: AnyCase | str) -> None:
        __tracebackhide__ = True
        with runner.one_thread():
            if isinstance(case, str):
                tests.of_the_whole(case)
            else:
                tests.of_case(case)

    chosen = [pytest.param(case, id=case.id) for case in runner.served]
    wholes = ["scope", "baseline"] if known else ["scope"]
    return pytest.mark.parametrize("case", chosen + [pytest.param(name, id=name) for name in wholes])(test)


class _Tests:
    def __init__(self, runner: Runner, baseline: Baseline | None, *, strict: bool) -> None:
        self._runner, self._baseline, self._strict = runner, baseline, strict
        self._results: dict[str, Result] = {}

    def of_case(self, case: AnyCase) -> None:
        __tracebackhide__ = True
        runner, baseline = self._runner, self._baseline
        outcomes = runner.judge([case])
        result = self._results[case.id] = outcomes[0].result
        report = runner.report(outcomes, strict=self._strict, diagnose=False)
        deciding = [check for check in result.failures() if report.decides(check)]
        if not all(baseline and baseline.lists(case.id, check) for check in deciding):
            report = runner.report(outcomes, strict=self._strict)
        if baseline:
            report = gate.applied(baseline, runner, outcomes, report, whole=False)
        if report.gate == "fail":
            pytest.fail(terminal.gate_failures(report), pytrace=False)
        for check in report.results[0].failures():
            if report.is_newer(check):
                pytest.xfail(f"only a newer edition of the suite finds this: {check.detail}")
            if baseline and report.decides(check):
                pytest.xfail(baseline.reason_for(case.id, check))
        if not result.judged:
            pytest.skip(result.excuse)

    def of_the_whole(self, name: str) -> None:
        """Other processes may have run some of the cases, so this one runs those that it has not seen."""
        __tracebackhide__ = True
        runner = self._runner
        unseen = runner.judge([case for case in runner.served if case.id not in self._results])
        self._results |= {outcome.result.case: outcome.result for outcome in unseen}
        report = runner.report([Outcome(result, None) for result in self._results.values()], diagnose=False)
        if self._baseline:
            report = gate.with_coverage(self._baseline, runner, report)
        if name == "scope" and report.falls_short(report.gate_edition):
            pytest.fail(words.shortfall(report), pytrace=False)
        if name == "baseline" and (report.lost or report.stale):
            pytest.fail(terminal.gate_failures(replace(report, results=[])), pytrace=False)
