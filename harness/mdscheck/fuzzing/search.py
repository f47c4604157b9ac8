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
from hypothesis.configuration import set_hypothesis_home_dir

from mdscheck.cases.case import AnyCase
from mdscheck.cases.format import VERSION
from mdscheck.errors import MdscheckError
from mdscheck.fuzzing.strategies import entries
from mdscheck.judging.examiner import examining
from mdscheck.judging.selection import drawn_case
from mdscheck.operations import OPERATIONS
from mdscheck.operations.drawing import Drawn
from mdscheck.operations.rulings import failed
from mdscheck.running.runner import Progress
from mdscheck.support.defaults import FUZZ_TIMEOUT
from mdscheck.support.output import write

DEFAULT_EXAMPLES = 2000
DEFAULT_SECONDS = 35.0
SHRINK_SECONDS = 10.0
"""With the default search, this keeps a whole run under a minute."""
_UNLIMITED = 10**9
_LONGEST_BAR = 200_000
"""The total that a progress bar shows when only time limits the search."""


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
    fails: Callable[[AnyCase], bool],
    *,
    seed: int,
    examples: int,
    seconds: float = math.inf,
) -> tuple[int, Drawn | None]:
    """How many valid cases were tried before the first failure, and the smallest failing entry."""
    deadline, tried = time.monotonic() + seconds, 0
    smallest: Drawn | None = None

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
    @hypothesis.given(entries(operations))
    def search(entry: Drawn) -> None:
        nonlocal tried, smallest
        if time.monotonic() > deadline + (SHRINK_SECONDS if smallest else 0):
            raise _OutOfTime
        case = drawn_case(entry)
        try:
            hypothesis.assume(not OPERATIONS[case.operation].problem_of(case).defect)
        except MdscheckError:
            hypothesis.reject()
        if smallest is None:
            tried += 1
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
    timeout: float = FUZZ_TIMEOUT,
    progress: Progress | None = None,
) -> Outcome:
    """Search for a MUST failure of a target, and save it under ``out``. The options are those of ``mdscheck fuzz``."""
    for name, value in {"examples": examples, "seconds": seconds}.items():
        if value is not None and not value > 0:
            raise MdscheckError(f"{name} must be positive, not {value!r}")
    seed = secrets.randbelow(10**6) if seed is None else seed
    seconds = seconds or (math.inf if examples else DEFAULT_SECONDS)
    examples = examples or (DEFAULT_EXAMPLES if seconds == DEFAULT_SECONDS else _UNLIMITED)
    if isinstance(target, str) and target.startswith("replay:"):
        raise MdscheckError("a recording cannot answer new inputs, so it cannot be fuzzed")
    with examining(target, operation, timeout) as examiner:
        hello, asked = examiner.hello, 0
        operations = [op for op in hello.operations if operation in (None, op)]
        if not operations:
            raise MdscheckError(f"{hello.name} serves {', '.join(hello.operations)}, and not {operation}")

        def fails(case: AnyCase) -> bool:
            nonlocal asked
            asked += 1
            if progress:
                progress(hello.name, asked, max(asked, min(examples, _LONGEST_BAR)))
            return failed(examiner.examine(case).rulings)

        with tempfile.TemporaryDirectory() as home:  # so that no .hypothesis folder is left behind
            set_hypothesis_home_dir(home)
            try:
                tried, entry = explore(operations, fails, seed=seed, examples=examples, seconds=seconds)
            finally:
                set_hypothesis_home_dir(None)
    return Outcome(seed, tried, None if entry is None else _save(entry, Path(out), seed))


def _save(entry: Drawn, folder: Path, seed: int) -> Path:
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
