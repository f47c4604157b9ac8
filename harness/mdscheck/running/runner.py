"""Running cases on a target, with one process on each core, and gathering the report."""

import contextlib
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from threadpoolctl import threadpool_limits

from mdscheck.cases.case import Case
from mdscheck.cases.loader import digest
from mdscheck.diagnosis.findings import Outcome, explained, result_of
from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Suite, in_shard
from mdscheck.judging.trial import Plan, attempt
from mdscheck.protocol.messages import Hello, Reply, Session
from mdscheck.report import TargetReport, verdict
from mdscheck.targets.resolve import Target

Progress = Callable[[str, int, int], None]
"""Called with the target's name, the number of cases done, and the total."""

_CASES_PER_WORKER = 25
_KEPT_PASSES_UP_TO = 12


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Run:
    """One target's way through a suite. ``calls`` collects what a recording needs, if it is a list."""

    target: Target
    suite: Suite
    strict: bool = False
    shard: tuple[int, int] = (1, 1)
    jobs: int | None = None
    progress: Progress | None = None
    calls: list[tuple[str, str, Reply]] | None = None
    hello: Hello = field(init=False)

    def report(self) -> TargetReport:
        began = time.perf_counter()
        workers = min(self.jobs or cores(), math.ceil(len(self.suite.chosen) / _CASES_PER_WORKER))
        with threadpool_limits(1), started(self.target, workers) as (sessions, pool):
            self.hello = sessions[0].hello
            served = self.served(self.hello)
            cases = [case for case in served if in_shard(case.id, self.shard)]
            self.suite.audit(cases)
            outcomes = self._attempt_all(cases, sessions, pool)
            results, findings = explained(outcomes, sessions[0], self.target.spec, self.suite.paths)
        if results and self.shard[1] == 1 and not any(result.judged for result in results):
            raise MdscheckError(f"{self.hello.name} skips every selected case: {results[0].checks[0].detail}")
        hello = self.hello
        return TargetReport(
            name=hello.name,
            verdict=verdict(results, self.strict),
            spec=self.target.spec,
            version=hello.version,
            libraries=hello.libraries,
            language=hello.language,
            provenance=hello.provenance,
            conventions=hello.declared(),
            strict=self.strict,
            suite=digest(self.suite.everything),
            selection=digest(served),
            shards=self.shard[:1],
            shard_count=self.shard[1],
            seconds=round(time.perf_counter() - began, 3),
            findings=findings,
            results=results,
        )

    def served(self, hello: Hello) -> list[Case]:
        served = [case for case in self.suite.chosen if case.operation in hello.operations]
        if not served:
            raise MdscheckError(
                f"no case is selected: {hello.name} serves {', '.join(hello.operations) or 'nothing'}, and the cases "
                f"are for {', '.join(dict.fromkeys(case.operation for case in self.suite.chosen))}"
            )
        return served

    def _attempt_all(self, cases: list[Case], sessions: list[Session], pool: ThreadPoolExecutor) -> list[Outcome]:
        conventions = self.hello.declared()
        order = {case.id: i for i, case in enumerate(self.suite.everything)}
        outcomes: dict[str, Outcome] = {}
        recorded: dict[str, list[tuple[str, str, Reply]]] = {}
        # Workers take cases from both ends, so that large ones overlap with small ones.
        waiting = deque(sorted(cases, key=_size))
        turn = threading.Lock()

        def work(session: Session, take: Callable[[], Case]) -> None:
            while True:
                with turn:
                    if not waiting:
                        return
                    case = take()
                trial = attempt(Plan.of(case, conventions[case.operation]), self.hello, session.ask)
                result = result_of(trial, order[case.id])
                useful = result.failures() or (result.judged and result.n <= _KEPT_PASSES_UP_TO)
                outcomes[case.id] = result, trial if useful else None
                if self.calls is not None:
                    asked = zip(trial.plan.requests, trial.replies, strict=False)
                    recorded[case.id] = [(request.key(), request.origin, reply) for request, reply in asked]
                if self.progress:
                    self.progress(self.hello.name, len(outcomes), len(cases))

        try:
            _all(
                pool.submit(work, session, waiting.pop if i else waiting.popleft) for i, session in enumerate(sessions)
            )
        finally:
            with turn:
                waiting.clear()
        if self.calls is not None:
            self.calls += [call for case in cases for call in recorded[case.id]]
        return [outcomes[case.id] for case in cases]


def _size(case: Case) -> int:
    n = case.entry.n or ""
    return int(n) if n.isdecimal() and int(n) > 64 else 0


def _all(futures: Iterable[Future[Any]]) -> None:
    """Wait for every task, or for the first error. The short waits let Ctrl-C through on Windows."""
    waiting = list(futures)
    while waiting:
        done, left = wait(waiting, 0.2, FIRST_EXCEPTION)
        waiting = list(left)
        for future in done:
            future.result()


@contextlib.contextmanager
def started(target: Target, count: int) -> Iterator[tuple[list[Session], ThreadPoolExecutor]]:
    """Sessions and a thread for each. However the block ends, no process is left."""
    sessions = [target.session() for _ in range(count)]
    with ThreadPoolExecutor(count) as pool:
        try:
            _all(pool.submit(session.start) for session in sessions)
            yield sessions, pool
            _all(pool.submit(session.close) for session in sessions)
        except BaseException:
            for session in sessions:
                session.abort()
            pool.shutdown()
            for session in sessions:
                session.close()
            raise
