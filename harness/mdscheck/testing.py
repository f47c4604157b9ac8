"""One pytest test for each case, by the same judge as ``mdscheck run``."""

import atexit
import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

import pytest
from threadpoolctl import ThreadpoolController

from mdscheck.cases.case import Case
from mdscheck.diagnosis.findings import explained, result_of
from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Suite
from mdscheck.judging.trial import Plan, attempt
from mdscheck.render.terminal import describe
from mdscheck.render.words import new_findings
from mdscheck.report import TargetReport
from mdscheck.running import baseline as baselines
from mdscheck.running.api import DEFAULT_TIMEOUT
from mdscheck.running.runner import Run
from mdscheck.support.output import one_line
from mdscheck.targets.resolve import resolve

_UPDATE = "Update the baseline with: mdscheck run TARGET --baseline {} --update-baseline"


def conformance(
    target: object,
    *,
    operation: str | None = None,
    cases: str | Path | Sequence[str | Path] | None = None,
    pattern: str | None = None,
    strict: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    baseline: str | Path | None = None,
) -> Callable[..., None]:
    """A test function to assign to a name such as ``test_mds``. The options are those of `mdscheck.run`.

    The target is started now, since it says which operations it serves, and runs until Python exits.
    """
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    try:
        suite = Suite.select(cases, operation, pattern)
        known = baselines.read(Path(baseline)).expanded(suite) if baseline else {}
        run = Run(stack.enter_context(resolve(target, operation, timeout)), suite, strict)
        session = run.target.session()
        stack.callback(session.close)
        session.start()
        served = run.served(session.hello)
    except MdscheckError as error:
        raise pytest.fail.Exception(f"mdscheck: {error}", pytrace=False) from None
    conventions, threads = session.hello.declared(), ThreadpoolController()

    def test(case: Case | None) -> None:
        __tracebackhide__ = True
        if case is None:
            orphans = [f"{entry.case} {entry.requirement} {entry.why}" for entry in baselines.orphans(known, suite)]
            if orphans:
                pytest.fail("\n".join([*map(one_line, orphans), _UPDATE.format(baseline)]), pytrace=False)
            return
        suite.audit([case])
        with threads.limit(limits=1):
            trial = attempt(Plan.of(case, conventions[case.operation]), session.hello, session.ask)
        result = baselines.marked(result_of(trial, 0), known)
        deciding = result.failures(None if strict else "MUST")
        if not all(check.known for check in deciding):
            results, findings = explained([(result, trial)], session, run.target.spec, suite.paths)
            report = TargetReport(
                name=session.hello.name, verdict="fail", strict=strict, findings=findings, results=results
            )
            lines = [line for finding in new_findings(report) for line in describe(finding, report, True)]
            pytest.fail("\n".join(lines), pytrace=False)
        if gone := baselines.mended(result, known):
            pytest.fail(
                f"{', '.join(entry.requirement for entry in gone)} no longer fails. {_UPDATE.format(baseline)}",
                pytrace=False,
            )
        if deciding:
            pytest.xfail(known[case.id, deciding[0].requirement].reason)
        if not result.judged:
            pytest.skip(result.checks[0].detail)

    chosen = [pytest.param(case, id=case.id) for case in served] + [pytest.param(None, id="baseline")] * bool(baseline)
    return pytest.mark.parametrize("case", chosen)(test)
