"""A user's own table in place of the suite. It is read once, and its truth is computed once for all targets."""

import dataclasses
import time
from pathlib import PurePath

import msgspec
import numpy as np

from mdscheck.analysis.features import table_of
from mdscheck.cases.case import MAX_POINTS
from mdscheck.cases.format import DEFAULT_OPERATION, Metric
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, Source
from mdscheck.judging.examiner import Examiner
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial, judge_answer, judge_reply
from mdscheck.operations import OPERATIONS, rules
from mdscheck.operations.gram.problem import MapProblem, TableProblem
from mdscheck.operations.gram.tolerance import MapConventions
from mdscheck.operations.rulings import Ruling, failed, skipped
from mdscheck.protocol.messages import Answer, Reply, Request, Session
from mdscheck.report import Finding, Measure, OwnTable, Reason, Result
from mdscheck.running.explaining import explained
from mdscheck.running.measuring import digits_on_values, held_to_exactness, measure
from mdscheck.support import cache
from mdscheck.support.memory import require_memory
from mdscheck.support.threads import thread_pools
from mdscheck.targets.adapted import plain_request
from mdscheck.targets.memory import Gauge
from mdscheck.targets.parcels import is_bulky
from mdscheck.targets.process import ProcessSession

CASE = "table"
"""The id of the one case."""
MAX_OBJECTS = 20_000
"""Most libraries report eigenvalues, and judging those can take a dense eigenproblem."""

_DEFAULT_AXES = 2
_LEAST_DIGITS = 1
"""A map with fewer correct digits is no approximation, however wide a bound its target declares."""
_THREADS_FROM = 2000
"""On a smaller table the judge's BLAS gains little from threads, and on a busy machine it loses much."""
_JUDGE_TABLES = 8
"""The judge's memory in units of the table's: B, and what it takes to find and prove all its eigenpairs."""
_DIGEST_LENGTH = 12


def checked_operation(operation: str | None) -> str:
    """The operation to run on a table: one that needs nothing but the table and k, and has an exact answer."""
    suitable = [name for name, one in OPERATIONS.items() if one.signature.arguments == ("D", "k")]
    if operation not in (None, *suitable):
        raise MdscheckError(
            f"with --table, the operation must be one of {', '.join(suitable)}, not {operation!r}. "
            "'mdscheck verify --method' judges a saved map of other methods"
        )
    return operation or DEFAULT_OPERATION


@dataclasses.dataclass(frozen=True)
class Sitting:
    """What came of one target's call. ``trial`` has no replies if the target was not asked."""

    trial: Trial
    result: Result
    findings: list[Finding]


class Study:
    """One operation on one table. The arguments are those of `mdscheck.run`."""

    def __init__(
        self,
        source: Source,
        operation: str,
        axes: int | None,
        *,
        reading: Reading | None,
        metric: Metric | None,
        transpose: bool,
    ) -> None:
        table = table_of(source, reading or Reading(), metric, transpose=transpose)
        n = len(table.values)
        if n > MAX_OBJECTS:
            raise MdscheckError(
                f"{table.name}: it has {n:,} objects, and --table takes at most {MAX_OBJECTS:,}. "
                "Save a library's map, and give that to 'mdscheck verify'"
            )
        k = min(_DEFAULT_AXES, n - 1) if axes is None else axes
        if isinstance(k, bool) or not isinstance(k, int | np.integer) or not 1 <= k < n:
            raise MdscheckError(f"axes must be a whole number from 1 to {n - 1:,} for {n:,} objects, not {k!r}")
        require_memory(_JUDGE_TABLES * table.values.nbytes, f"judging libraries on {n:,} objects")
        record = OPERATIONS[operation]
        problem = record.problem(record.signature, {"D": table.values, "k": int(k)}, record.conventions())
        assert isinstance(problem, TableProblem)
        self._problem: MapProblem = problem
        self.about = OwnTable(
            name=PurePath(table.name).name,
            n=n,
            k=int(k),
            operation=operation,
            digest=cache.key("table", table.values)[:_DIGEST_LENGTH],
            notes=table.notes,
        )

    def warm_up(self, examiner: Examiner) -> None:
        """Make a tiny call, so that what a library loads or compiles on first use is not timed."""
        if self.about.operation in examiner.conventions:
            examiner.session.ask(plain_request(self._problem.signature))

    def put_to(self, examiner: Examiner) -> Sitting:
        """Make the call, and judge its reply. The target's process is ended first, to leave the judge its memory."""
        session, declared = examiner.session, examiner.conventions.get(self.about.operation)
        conventions = declared if isinstance(declared, MapConventions) else MapConventions()
        problem = dataclasses.replace(self._problem, conventions=conventions)
        plan = Plan(problems=[problem], id=CASE)
        if exemption := self._exemption(examiner, plan):
            trial = Trial(plan, [], [skipped(rules.ANSWERS, Reason.EXEMPT, exemption)])
            return Sitting(trial, self._result(trial, Measure()), [])

        reply, waited, memory = _gauged(session, plan.requests[0])
        session.close()
        problem = dataclasses.replace(problem, shared_truth=self._problem.truth)
        pools = thread_pools(with_scipy=True)
        with np.errstate(all="ignore"), pools.limit(limits=1 if problem.n < _THREADS_FROM else None):
            trial = Trial(plan.only(problem), [reply], _rulings(problem, reply), waited)
            measured = measure(trial, session)
            result = self._result(trial, msgspec.structs.replace(measured, **memory) if trial.answer else measured)
        with np.errstate(all="ignore"), pools.limit(limits=1):
            checks, findings = explained(trial, session)
        session.close()
        return Sitting(trial, msgspec.structs.replace(result, checks=checks, freedom=problem.freedom()), findings)

    def _exemption(self, examiner: Examiner, plan: Plan) -> str | None:
        if self.about.operation not in examiner.conventions:
            return f"the target serves only {', '.join(examiner.conventions) or 'the handshake'}"
        session = examiner.session
        if self.about.n > MAX_POINTS and isinstance(session, ProcessSession) and not session.takes_files():
            return f"the adapter takes no files, and a table of over {MAX_POINTS:,} objects is too long a line"
        return plan.exemption(examiner.hello)

    def _result(self, trial: Trial, measured: Measure) -> Result:
        """It holds no picture and no coordinates. A log may quote the table, so it is kept only for a lost answer."""
        return Result(
            case=CASE,
            operation=self.about.operation,
            n=self.about.n,
            order=0,
            checks=[ruling.cited(self.about.operation) for ruling in trial.rulings],
            seconds=round(trial.seconds, 5),
            unchecked=bool(trial.replies) and not trial.checks_values,
            log="".join(reply.log for reply in trial.replies if not isinstance(reply, Answer)),
            measure=measured,
        )


def _gauged(session: Session, request: Request) -> tuple[Reply, float, dict[str, int | bool]]:
    """The reply, the seconds that it was waited for, and the fields of `Measure` on memory."""
    if not isinstance(session, ProcessSession):
        return session.ask(request), 0.0, {}
    as_text = is_bulky(request) and not session.takes_files()
    with Gauge(session.running().pid) as gauge:
        began = time.perf_counter()
        reply = session.ask(request)
        waited = time.perf_counter() - began
    return reply, waited, {"peak_bytes": gauge.peak, "idle_bytes": gauge.before, "as_text": as_text}


def _rulings(problem: MapProblem, reply: Reply) -> list[Ruling]:
    """The suite lets a SHOULD stand for all checks on input of extreme size. On the user's own, wrong is wrong."""
    if not isinstance(reply, Answer):
        return [msgspec.structs.replace(one, rule=_binding(one.rule)) for one in judge_reply(problem, reply)]
    exact = held_to_exactness(problem)
    rulings = judge_answer(exact, reply)
    if exact is problem or not failed(rulings):
        return rulings
    as_declared = judge_answer(problem, reply)
    digits = digits_on_values(rulings)
    return rulings if digits is not None and digits < _LEAST_DIGITS and not failed(as_declared) else as_declared


def _binding(rule: rules.Rule) -> rules.Rule:
    return rules.ANSWERS if rule in (rules.RANGE, rules.EXTREME) else rule
