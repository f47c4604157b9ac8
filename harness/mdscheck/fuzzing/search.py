"""Try generated cases until one fails a MUST, shrink it, and save it as a case file."""

import contextlib
import hashlib
import json
import math
import secrets
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import yaml
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from mdscheck.cases.case import Case
from mdscheck.cases.format import VERSION
from mdscheck.cases.loader import parse
from mdscheck.errors import MdscheckError
from mdscheck.fuzzing.strategies import ENTRIES, Entry
from mdscheck.judging.trial import Plan, attempt
from mdscheck.operations.problem import failed
from mdscheck.protocol.conventions import Conventions
from mdscheck.running.runner import Progress, started
from mdscheck.support.output import write
from mdscheck.targets.resolve import resolve

DEFAULT_EXAMPLES = 2000
DEFAULT_SECONDS = 35.0
SHRINK_SECONDS = 10.0


@dataclass(frozen=True)
class Outcome:
    """``file`` is the saved case, or None if nothing failed."""

    seed: int
    tried: int
    file: Path | None


class _Failure(Exception):
    pass


class _OutOfTime(BaseException):
    """Not an Exception, so that Hypothesis lets it through and does not take it for a finding."""


def explore(
    operations: Sequence[str],
    fails: Callable[[Case], bool],
    *,
    seed: int,
    examples: int,
    seconds: float = math.inf,
) -> tuple[int, Entry | None]:
    """How many valid cases were tried before the first failure, and the smallest failing entry."""
    deadline, tried = time.monotonic() + seconds, 0
    smallest: Entry | None = None

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.one_of([ENTRIES[op].map(({"operation": op}).__or__) for op in operations]))
    def search(entry: Entry) -> None:
        nonlocal tried, smallest
        if time.monotonic() > deadline + (SHRINK_SECONDS if smallest else 0):
            raise _OutOfTime
        (case,) = parse("fuzz", json.dumps({"version": VERSION, "cases": [{"id": "fuzz", **entry}]}))
        try:
            hypothesis.assume(not Plan.of(case, Conventions()).problems[0].defect)
        except MdscheckError:
            hypothesis.reject()
        tried += smallest is None
        if fails(case):
            smallest = entry
            raise _Failure

    # A target that depends on chance or on earlier calls makes the search flaky. Its last failure stands.
    with contextlib.suppress(_Failure, _OutOfTime, hypothesis.errors.Flaky):
        search()
    return tried, smallest


def fuzz(
    target: object,
    *,
    operation: str | None = None,
    seed: int | None = None,
    out: str | Path = "fuzz-cases",
    examples: int | None = None,
    seconds: float | None = None,
    timeout: float = 10.0,
    progress: Progress | None = None,
) -> Outcome:
    for name, value in {"examples": examples, "seconds": seconds, "timeout": timeout}.items():
        if value is not None and not value > 0:
            raise MdscheckError(f"{name} must be positive, not {value!r}")
    seed = secrets.randbelow(10**6) if seed is None else seed
    seconds = seconds or (math.inf if examples else DEFAULT_SECONDS)
    examples = examples or (DEFAULT_EXAMPLES if seconds == DEFAULT_SECONDS else 10**9)
    with resolve(target, operation, timeout) as resolved, started(resolved, 1) as ((session,), _):
        if resolved.spec.startswith("replay:"):
            raise MdscheckError("a recording cannot answer new inputs, so it cannot be fuzzed")
        hello, conventions, asked = session.hello, session.hello.declared(), 0
        operations = [op for op in hello.operations if operation in (None, op)]
        if not operations:
            raise MdscheckError(f"{hello.name} serves {', '.join(hello.operations)}, and not {operation}")

        def fails(case: Case) -> bool:
            nonlocal asked
            asked += 1
            if progress:
                progress(hello.name, asked, max(asked, min(examples, 100 * DEFAULT_EXAMPLES)))
            return failed(attempt(Plan.of(case, conventions[case.operation]), hello, session.ask).checks)

        with tempfile.TemporaryDirectory() as home:  # so that no .hypothesis folder is left behind
            set_hypothesis_home_dir(home)
            try:
                tried, entry = explore(operations, fails, seed=seed, examples=examples, seconds=seconds)
            finally:
                set_hypothesis_home_dir(None)
    return Outcome(seed, tried, None if entry is None else _save(entry, Path(out), seed))


def _save(entry: Entry, folder: Path, seed: int) -> Path:
    name = f"{entry['operation']}-{hashlib.sha256(json.dumps(entry).encode()).hexdigest()[:8]}"
    case = {
        "id": f"fuzz/{name}",
        "shows": "A MUST failure found by search.",
        "source": f"mdscheck fuzz --seed {seed}",
    }
    path = folder / f"{name}.yaml"
    if not path.exists():  # the same input, perhaps with the user's own notes
        write(
            path,
            yaml.safe_dump({"version": VERSION, "cases": [case | entry]}, sort_keys=False, default_flow_style=None),
        )
    return path
