"""One case as text: its input, the truth, and a target's answer with every check."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mdscheck.catalogue.explain import Explanation
from mdscheck.protocol.messages import Answer, Refusal, Reply, Unrecorded
from mdscheck.render.terminal import field
from mdscheck.report import VERDICT_WORDS, TargetReport
from mdscheck.support.output import one_line

_INDENT = "  "
_WHOLE = 100
"""An array with more entries is shown by its corners."""


def _value(name: str, value: Any) -> str:
    if isinstance(value, list | np.ndarray):
        style: Any = {"float_kind": lambda x: f"{x + 0.0:>12.7g}", "complex_kind": lambda z: f"{z:.7g}"}
        array = np.asarray(value)
        shown = np.array2string(array, max_line_width=110, threshold=_WHOLE, edgeitems=3, formatter=style)
        value = f"{shown}\n({' × '.join(map(str, array.shape))})" if array.size > _WHOLE else shown
    return field(f"{name:<21}", f"{value:.12g}" if isinstance(value, float) else str(value), wrap=False, indent=_INDENT)


def text(found: Explanation) -> str:
    """What ``mdscheck show`` prints."""
    return "\n".join(_lines(found)) + "\n"


def _lines(found: Explanation) -> Iterator[str]:
    case = found.case
    yield f"{case.id}   {case.operation}"
    yield from filter(
        None, [one_line(case.entry.shows), case.entry.source and f"Source: {one_line(case.entry.source)}"]
    )
    yield f"Defined in {one_line(case.document.name)}"
    yield "\ninput"
    request = found.requests[0]
    yield from (_value(name, value) for name, value in request.args.items())
    notes = {
        "dtype": case.entry.dtype,
        "layout": request.layout,
        "then": case.entry.relation,
        "factor": case.entry.factor,
    }
    yield from (_value(name, note) for name, note in notes.items() if note)
    yield "\ntruth"
    if found.defect:
        yield f"{_INDENT}The input is invalid ({found.defect}), and should be refused."
    yield from (_value(name, value) for name, value in found.truth.items())
    if found.target:
        for number, reply in enumerate(found.replies[:2], 1):
            which = f"answer {number}" if len(found.replies) > 1 else "answer"
            yield f"\n{which} of {one_line(found.target.title)}"
            yield from _reply(reply)
        yield from _checks(found.target)


def _reply(reply: Reply) -> Iterator[str]:
    if isinstance(reply, Answer):
        yield from (_value(name, value if value.ndim else value.item()) for name, value in reply.values.items())
        yield from (_value("warning", warning) for warning in reply.warnings)
    elif isinstance(reply, Unrecorded):
        yield f"{_INDENT}none is recorded"
    else:
        yield _value("refused" if isinstance(reply, Refusal) else "crashed", reply.message)
    if reply.log:
        yield _value("log", reply.log)


def _checks(target: TargetReport) -> Iterator[str]:
    yield f"\nchecks   {VERDICT_WORDS[target.verdict]} on this case"
    for check in target.results[0].checks:
        measures = [f"ratio {check.ratio:g} of {check.limit:g}"] if check.ratio is not None and check.limit else []
        measures += [] if check.digits is None else [f"{check.digits:g} correct digits"]
        status = "FAIL" if check.status == "fail" else check.status
        yield f"{_INDENT}{status:<6}{check.level:<8}{check.requirement:<33}{', '.join(measures)}".rstrip()
        if check.detail:
            yield field("", check.detail, indent=" " * 16)
    for finding in target.findings:
        yield f"\n{finding.level:<8}{finding.title}"
        yield from (
            field(label, words)
            for label, words in (("evidence", finding.evidence), ("how", finding.how), ("usual fix", finding.fix))
            if words
        )
    reproducer = next((finding.reproducer for finding in target.findings if finding.reproducer), "")
    if reproducer:
        yield "\nto reproduce it without mdscheck"
        yield field("", reproducer, wrap=False, indent="")
