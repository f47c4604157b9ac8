"""Running cases on a target, with one process on each core, and gathering the report."""

import contextlib
import math
import os
import shlex
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from mdscheck.cases.case import Case
from mdscheck.cases.loader import digest
from mdscheck.errors import MdscheckError
from mdscheck.protocol import Hello, Reply, Session
from mdscheck.report import Finding, Result, TargetReport, prominence, smallness, verdict
from mdscheck.reproducer import reproducer
from mdscheck.selection import Suite, in_shard
from mdscheck.targets.resolve import Target
from mdscheck.trial import Plan, Trial, attempt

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
            results, findings = self.explain(outcomes, sessions[0])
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

    def _attempt_all(
        self, cases: list[Case], sessions: list[Session], pool: ThreadPoolExecutor
    ) -> list[tuple[Result, Trial | None]]:
        conventions = self.hello.declared()
        order = {case.id: i for i, case in enumerate(self.suite.everything)}
        outcomes: dict[str, tuple[Result, Trial | None]] = {}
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

    def explain(
        self, outcomes: Sequence[tuple[Result, Trial | None]], session: Session
    ) -> tuple[list[Result], list[Finding]]:
        """The results with a cause on every failed check, and one finding for each cause."""
        results = {result.case: result for result, _ in outcomes}
        failing = sorted(((r, t) for r, t in outcomes if t and r.failures()), key=lambda pair: smallness(pair[0]))
        if not failing:
            return list(results.values()), []
        from mdscheck.diagnosis import diagnose, symptoms

        passes = [t for r, t in outcomes if t and t.answer and not r.failures("MUST") and not t.problem.umbrella()]
        findings = []
        for cause, group in diagnose([s for _, trial in failing for s in symptoms(trial)], passes, session):
            first = group[0]
            level, operation = first.checks[0].level, first.case.operation
            name = f"{operation}/{cause.id}/{level.lower()}"
            for symptom in group:
                result = results[symptom.case.id]
                checks = [replace(c, cause=name) if c in symptom.cited else c for c in result.checks]
                results[result.case] = replace(result, checks=checks)
            findings.append(
                Finding(
                    cause=name,
                    level=level,
                    operation=operation,
                    title=cause.title,
                    count=len({symptom.case.id for symptom in group}),
                    requirements=sorted({check.requirement for symptom in group for check in symptom.cited}),
                    smallest=first.case.id,
                    detail=first.cited[0].detail,
                    evidence=cause.evidence,
                    fix=cause.fix,
                    reproducer=reproducer(session.hello, first.requests),
                    command=self._command(first.case),
                )
            )
        return list(results.values()), sorted(findings, key=prominence)

    def _command(self, case: Case) -> str:
        words = ["mdscheck", "show", case.id, *filter(None, [self.target.spec])]
        if self.target.spec.startswith("py:") and case.operation != "classical":
            words += ["--operation", case.operation]
        return shlex.join(words + [word for path in self.suite.paths for word in ("--cases", path)])


def result_of(trial: Trial, order: int) -> Result:
    case, problem, answer = trial.case, trial.problem, trial.answer
    failures = [check for check in trial.checks if check.status == "fail"]
    wrong = any(check.level == "MUST" for check in failures)
    right = answer is not None and not wrong and not problem.umbrella()
    with np.errstate(all="ignore"):
        sketch, freedom = problem.sketch(answer) if answer and right else ([], "")
        picture = problem.picture(answer) if wrong and trial.replies and not problem.defect else None
    scale = case.number("scale") if case.entry.scale else None
    return Result(
        case=case.id,
        operation=case.operation,
        n=problem.n,
        order=order,
        checks=trial.checks,
        seconds=round(trial.seconds, 5),
        scale=None if scale is None else round(math.log2(scale.numerator) - math.log2(scale.denominator), 2),
        sketch=sketch,
        freedom=freedom,
        log="\n".join(reply.log for reply in trial.replies if reply.log)[: None if failures else 200],
        picture=picture,
    )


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
