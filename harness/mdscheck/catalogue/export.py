"""The suite as files: requests to answer elsewhere, and cases for any language's own unit tests.

docs/replay.md describes the formats.
"""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mdscheck.cases.case import AnyCase
from mdscheck.cases.loader import digest
from mdscheck.errors import MdscheckError
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import Suite
from mdscheck.judging.trial import may_refuse
from mdscheck.operations import OPERATIONS
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import ANSWERS, REFUSES_INVALID
from mdscheck.protocol.host import PROTOCOL
from mdscheck.protocol.messages import Hello, Request
from mdscheck.running.runner import Progress
from mdscheck.support import shell, version
from mdscheck.support.output import plural, write
from mdscheck.support.threads import thread_pools
from mdscheck.targets.replay import recording
from mdsref.numbers import Array, precise

FORMAT_VERSION = 1
DIGITS = 19
"""Two more than a double needs, so that rounding to one is almost always correct."""

REQUESTS, HEADER, INDEX = "requests.jsonl", "answers-header.jsonl", "index.json"

_MARK = b'{"format":"mdscheck-'


def export(folder: Path, suite: Suite, progress: Progress | None = None) -> str:
    """Write the chosen cases under ``folder``, and return a summary. The index is written last."""
    cases = suite.chosen
    suite.audit(cases)
    files = [f"cases/{_file_name(case.id)}" for case in cases]
    for name in (REQUESTS, INDEX, *files):
        _check_is_ours(folder / name)
    requests: list[bytes] = []
    with thread_pools(with_scipy=True).limit(limits=1):
        for done, (case, file) in enumerate(zip(cases, files, strict=True), 1):
            plan, calls = Plan.of(case), []
            for problem, request in every_call(plan, case):
                label = {"key": request.key(), "origin": request.origin}
                requests.append(_line("request", label | request.message()))
                calls.append(label | _call(problem))
            write(folder / file, _line("case", _case(case, plan, calls)))
            if progress:
                progress("export", done, len(cases))
    write(folder / REQUESTS, b"".join(requests))
    if not (folder / HEADER).exists():
        operations = list(dict.fromkeys(case.operation for case in cases))
        write(folder / HEADER, recording(Hello(PROTOCOL, "my-library", operations), []))
    listing = [
        {"id": case.id, "operation": case.operation, "valid": not case.entry.invalid, "file": file}
        for case, file in zip(cases, files, strict=True)
    ]
    about = {"mdscheck_version": version.VERSION, "suite": digest(suite.everything)}
    write(folder / INDEX, _line("index", about | {"cases": listing}))
    return _summary(folder, suite, len(requests))


def every_call(plan: Plan, case: AnyCase) -> list[tuple[AnyProblem, Request]]:
    """The calls of a case's plan, and then any others that a target gets if it declares single precision."""
    calls = list(zip(plan.problems, plan.requests, strict=True))
    if plan.link is None:
        return calls
    single = Plan.of(case, msgspec.structs.replace(plan.problems[0].conventions, precision="float32"))
    keys = {request.key() for request in plan.requests}
    return calls + [call for call in zip(single.problems, single.requests, strict=True) if call[1].key() not in keys]


def reference_values(problem: AnyProblem, *, without: Collection[str] = ()) -> dict[str, Any]:
    """The right answer's quantities, as plain doubles and lists. Invalid input has none.

    A quantity that is undefined, beyond the range of doubles or named in ``without`` is left out.
    """
    if problem.defect or not problem.has_reference():
        return {}
    values = {}
    with np.errstate(all="ignore"):
        reference = problem.reference(DIGITS)
        for name in (one.name for one in OPERATIONS[problem.signature.name].quantities if one.exported):
            value = reference[name]() if name in reference and name not in without else None
            if value is not None and np.isfinite(doubles := _doubles(value)).all():
                values[name] = doubles.tolist()
    return values


def _doubles(value: Any) -> Array:
    plain = isinstance(value, np.ndarray) and value.dtype != object
    return np.asarray(value if plain else precise(value, DIGITS), dtype=float)


def _case(case: AnyCase, plan: Plan, calls: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "id": case.id,
        "operation": case.operation,
        "shows": case.entry.shows,
        "source": case.entry.source,
        "invalid": plan.problems[0].defect,
        "relation": case.entry.relation,
        "calls": calls,
    }


def _call(problem: AnyProblem) -> dict[str, Any]:
    arrays = {name: a for name, a in problem.args.items() if isinstance(a, np.ndarray)}
    call: dict[str, Any] = {
        "args": problem.args | {name: _nested(a) for name, a in arrays.items()},
        "shapes": {name: a.shape for name, a in arrays.items()},
        "dtypes": {name: a.dtype.name for name, a in arrays.items()},
        "reference": reference_values(problem),
    }
    if problem.defect:
        return call | {"level": REFUSES_INVALID.level}
    with np.errstate(all="ignore"):
        call |= {"level": (problem.umbrella() or ANSWERS).level, "may_refuse": may_refuse(problem)}
        return call | problem.test_hints() if call["reference"] else call


def _nested(A: Array) -> Any:
    """JSON has no NaN or infinity, so those become the words that most languages parse."""
    if np.isfinite(A).all():
        return A.tolist()
    cells = A.astype(object)
    cells[np.isnan(A)], cells[np.isposinf(A)], cells[np.isneginf(A)] = "NaN", "Infinity", "-Infinity"
    return cells.tolist()


def _line(kind: str, content: dict[str, Any]) -> bytes:
    return msgspec.json.encode({"format": f"mdscheck-{kind}", "format_version": FORMAT_VERSION, **content}) + b"\n"


def _file_name(case_id: str) -> str:
    """Readable, safe on any file system, and the same whichever other cases are exported."""
    words = re.sub(r"[^a-z0-9-]+", "_", case_id.lower()).strip("_-")[:80]
    return f"{words}_{hashlib.sha256(case_id.encode()).hexdigest()[:12]}.json"


def _check_is_ours(path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(len(_MARK))
    except FileNotFoundError:
        return
    except OSError as error:
        raise MdscheckError(f"{path}: cannot write: {error.strerror}") from None
    if start != _MARK:
        raise MdscheckError(f"{path}: this file is not from an export; move it, or choose another folder")


def _summary(folder: Path, suite: Suite, requests: int) -> str:
    cases = len(suite.chosen)
    command = ["mdscheck", "run", f"replay:{folder / 'answers.jsonl'}"]
    command += [word for path in suite.paths for word in ("--cases", path)]
    filtered = "\nAdd the --operation and -k options that you gave to export." if cases < len(suite.everything) else ""
    return (
        f"Exported {plural(cases, 'case')} to {folder}:\n"
        f"  {INDEX:22}lists cases/*.json: inputs and reference values for your own unit tests\n"
        f"  {REQUESTS:22}{plural(requests, 'request')}, one a line\n"
        f"  {HEADER:22}the first line of an answers file\n"
        f"Copy {HEADER} to answers.jsonl, edit its name and operations, and add a line for each\n"
        f'request, such as {{"key": "...", "result": {{"Y": [[0.5], [-0.5]]}}}}. Then:\n'
        f"  {shell.join(command)}{filtered}\n"
    )
