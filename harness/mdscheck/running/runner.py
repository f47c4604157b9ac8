"""Running cases on a target, with one process on each core, and gathering the report."""

import contextlib
import dataclasses
import math
import os
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Any

import msgspec

from mdscheck.cases.case import AnyCase
from mdscheck.cases.loader import digest
from mdscheck.diagnosis.findings import Outcome, explained
from mdscheck.errors import MdscheckError
from mdscheck.judging.examiner import Examiner, is_late
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import Suite
from mdscheck.judging.trial import Trial
from mdscheck.judging.turns import Turns
from mdscheck.operations import requirements
from mdscheck.operations.rules import ANSWERS
from mdscheck.operations.rulings import skipped
from mdscheck.protocol.messages import Answer
from mdscheck.report import Reason, Report, Requirement, TargetReport
from mdscheck.running.measuring import measure
from mdscheck.support import version
from mdscheck.support.threads import thread_pools
from mdscheck.targets.resolve import Target

Progress = Callable[[str, int, int], None]
"""Called with the target's name, the number of cases done, and the total."""

_CASES_PER_WORKER = 25
"""Fewer cases than this do not repay the start of another process."""
_SMALL = 64
"""Cases up to this n take about the same time, and stay in the suite's order."""
_HANGS = 3
"""After so many hangs and no answer, a target is taken to hang on everything."""
_POLL_SECONDS = 0.2
"""Short waits let Ctrl-C through on Windows."""


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """A started target and a suite. ``served`` holds the chosen cases whose operations the target serves.

    ``abandoned`` names the operations that are no longer tried, because they only hang.
    """

    def __init__(self, target: Target, suite: Suite, examiners: list[Examiner], pool: ThreadPoolExecutor) -> None:
        self._target, self.suite, self._examiners, self._pool = target, suite, examiners, pool
        self.examiner, self.hello = examiners[0], examiners[0].hello
        self.abandoned: set[str] = set()
        self._answered: set[str] = set()
        self._hangs: Counter[str] = Counter()
        self.served = [case for case in suite.chosen if case.operation in self.hello.operations]
        if not self.served:
            raise MdscheckError(
                f"no case is selected: {self.hello.name} serves {', '.join(self.hello.operations) or 'nothing'}, "
                f"and the cases are for {', '.join(dict.fromkeys(case.operation for case in suite.chosen))}"
            )
        for name, conventions in self.examiner.conventions.items():
            if target.edition > 1 and (contradiction := conventions.contradiction()):
                raise MdscheckError(f"{self.examiner.session.label}: bad conventions for {name}: {contradiction}")
        self._order = {case.id: i for i, case in enumerate(suite.everything)}
        self._digests = digest(suite.everything), digest(self.served)
        self._threads = thread_pools(with_scipy=bool(suite.paths) or any(map(_size, self.served)))

    def one_thread(self) -> contextlib.AbstractContextManager[object]:
        """A block in which the judges' own BLAS leaves the cores to the target's processes."""
        limit: contextlib.AbstractContextManager[object] = self._threads.limit(limits=1)
        return limit

    def judge(
        self,
        cases: Sequence[AnyCase],
        *,
        progress: Progress | None = None,
        observe: Callable[[Trial], None] | None = None,
    ) -> list[Outcome]:
        """The outcomes of some served cases, in their order. ``observe`` sees each trial, on any thread."""
        self.suite.audit(cases)
        outcomes: dict[str, Outcome] = {}
        # Workers take cases from both ends, so that large ones overlap with small ones.
        waiting = deque(sorted(cases, key=_size))
        turn = threading.Lock()

        def work(examiner: Examiner, take: Callable[[], AnyCase]) -> None:
            while True:
                with turn:
                    if not waiting:
                        return
                    case = take()
                trial = self._trial(examiner, case)
                outcomes[case.id] = self._outcome(case, trial, examiner)
                if observe:
                    observe(trial)
                if progress:
                    progress(self.hello.name, len(outcomes), len(cases))

        first, *others = self._examiners
        try:
            tasks = [self._pool.submit(work, first, waiting.popleft)]
            _finish(tasks + [self._pool.submit(work, other, waiting.pop) for other in others])
        finally:
            with turn:
                waiting.clear()
        return [outcomes[case.id] for case in cases]

    def _outcome(self, case: AnyCase, trial: Trial, examiner: Examiner) -> Outcome:
        outcome = Outcome.of(trial, self._order[case.id])
        if not case.large or len(trial.replies) != 1 or trial.problem.defect:
            return outcome
        measured = msgspec.structs.replace(outcome.result, measure=measure(trial, examiner.session))
        return dataclasses.replace(outcome, result=measured)

    def _trial(self, examiner: Examiner, case: AnyCase) -> Trial:
        plan, operation = Plan.of(case, examiner.conventions[case.operation]), case.operation
        if operation in self.abandoned:
            why = f"not tried, since {_HANGS} calls hung and none was answered"
            return Trial(plan, [], [skipped(ANSWERS, Reason.ABANDONED, why)])
        trial = examiner.attempt(plan)
        if any(isinstance(reply, Answer) for reply in trial.replies):
            self._answered.add(operation)
        elif any(map(is_late, trial.replies)):
            self._hangs[operation] += 1
            if not self._answered and self._hangs.total() >= _HANGS:
                self.abandoned.update(self.hello.operations)
            elif operation not in self._answered and self._hangs[operation] >= _HANGS:
                self.abandoned.add(operation)
        return trial

    def report(self, outcomes: Sequence[Outcome], *, strict: bool = False, diagnose: bool = True) -> TargetReport:
        """The report on these outcomes. Without ``diagnose`` it has no findings, and its checks have no causes."""
        examiner = self.examiner
        results, findings = [outcome.result for outcome in outcomes], None
        if diagnose:
            spec, paths = self._target.spec, self.suite.paths
            results, findings = explained(outcomes, examiner.session, spec, paths, ask=not self.abandoned)
        return msgspec.structs.replace(
            blank_report(self._target, examiner),
            strict=strict,
            partial=self.suite.partial,
            suite=self._digests[0],
            selection=self._digests[1],
            findings=findings or [],
            results=results,
        ).concluded()


def with_texts(target: TargetReport, shows: dict[str, str]) -> Report:
    """A report of one target that carries the texts of the requirements that its results cite."""
    cited = {check.requirement for result in target.results for check in result.checks}
    return Report(
        mdscheck_version=version.VERSION,
        requirements=[Requirement(id, rule.level, rule.text) for id, rule in requirements().items() if id in cited],
        shows=shows,
        targets=[target],
    )


def blank_report(target: Target, examiner: Examiner) -> TargetReport:
    """A report that says what the target is, and has no results yet."""
    hello = examiner.hello
    return TargetReport(
        name=hello.name,
        verdict="incomplete",
        spec=target.spec,
        fingerprint=hello.fingerprint,
        version=hello.version,
        libraries=hello.libraries,
        language=hello.language,
        provenance=hello.provenance,
        conventions=msgspec.to_builtins(examiner.conventions),
        edition=target.edition,
        results=[],
    )


@contextlib.contextmanager
def started(target: Target, suite: Suite, jobs: int | None = None) -> Iterator[Runner]:
    """A runner with up to ``jobs`` processes, or one for each core. However the block ends, no process is left."""
    suite, turns = suite.as_of(target.edition), Turns()
    count = min(jobs or cores(), math.ceil(len(suite.chosen) / _CASES_PER_WORKER))
    sessions = [target.session() for _ in range(count)]
    with ThreadPoolExecutor(count) as pool:
        try:
            _finish(pool.submit(session.start) for session in sessions)
            yield Runner(target, suite, [Examiner(session, turns) for session in sessions], pool)
        except BaseException:
            for session in sessions:
                session.abort()
            pool.shutdown()
            raise
        finally:
            for session in sessions:
                session.close()


def _size(case: AnyCase) -> int:
    n = getattr(case.entry, "n", None) or ""
    return int(n) if n.isdecimal() and int(n) > _SMALL else 0


def _finish(tasks: Iterable[Future[Any]]) -> None:
    """Wait for every task, or for the first error."""
    waiting = list(tasks)
    while waiting:
        done, left = wait(waiting, _POLL_SECONDS, FIRST_EXCEPTION)
        waiting = list(left)
        for task in done:
            task.result()
