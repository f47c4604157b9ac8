"""One pytest test for each case, by the same runner as ``mdscheck run``."""

import atexit
import contextlib
from collections.abc import Callable
from pathlib import Path

import pytest

from mdscheck.cases.case import AnyCase
from mdscheck.errors import MdscheckError
from mdscheck.judging.examiner import find_target
from mdscheck.judging.selection import Paths, Suite
from mdscheck.render import terminal
from mdscheck.running import baseline as baselines
from mdscheck.running.runner import started
from mdscheck.support.defaults import TIMEOUT


def conformance(
    target: object,
    *,
    operation: str | None = None,
    cases: Paths = None,
    pattern: str | None = None,
    strict: bool = False,
    timeout: float = TIMEOUT,
    baseline: str | Path | None = None,
) -> Callable[..., None]:
    """A test function to assign to a name such as ``test_mds``. The options are those of `mdscheck.run`.

    The target is started now, since it says which operations it serves, and runs until Python exits.
    """
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    try:
        suite = Suite.select(cases, operation, pattern)
        known = baselines.read(Path(baseline), suite) if baseline else None
        runner = stack.enter_context(started(stack.enter_context(find_target(target, operation, timeout)), suite, 1))
    except MdscheckError as error:
        raise pytest.fail.Exception(f"mdscheck: {error}", pytrace=False) from None

    def test(case: AnyCase | None) -> None:
        __tracebackhide__ = True
        outcomes = runner.judge([case] if case else [])
        report = runner.report(outcomes, strict=strict, diagnose=False)
        if any((known.applied(report, orphans=False) if known else report).unaccepted()):
            report = runner.report(outcomes, strict=strict)
        report = known.applied(report, orphans=case is None) if known else report
        if not report.passed:
            pytest.fail(terminal.gate_failures(report), pytrace=False)
        for result in report.results:
            if known and (accepted := [check for check in result.failures() if report.decides(check)]):
                pytest.xfail(known.entries[result.case, accepted[0].requirement].reason)
            if not result.judged:
                pytest.skip(result.checks[0].detail)

    chosen = [pytest.param(case, id=case.id) for case in runner.served]
    if known:
        chosen.append(pytest.param(None, id="baseline"))
    return pytest.mark.parametrize("case", chosen)(test)
