"""What a run covers, and what it has lost against a baseline. All of it is independent of rounding."""

from collections.abc import Iterator

from mdscheck.judging.examiner import Examiner
from mdscheck.operations import OPERATIONS
from mdscheck.operations.rules import FINITE
from mdscheck.report import TargetReport
from mdscheck.running.baseline.entries import Baseline, Claim

_ENOUGH_ANSWERS = 10
"""A target may leave a value out of an odd answer. If so many answers all lack it, it is no longer reported."""


def claims_of(examiner: Examiner, report: TargetReport, baseline: Baseline) -> dict[str, Claim]:
    """What the target takes on, by operation. Where the run is too small to tell, the baseline's word stands."""
    claims = {}
    for name, conventions in examiner.conventions.items():
        checked = [{check.rule for check in result.checks} for result in report.results if result.operation == name]
        answered = [rules for rules in checked if FINITE.name in rules]
        seen = set().union(*answered)
        if len(answered) < _ENOUGH_ANSWERS and name in baseline.claims:
            seen.update(baseline.claims[name].reports)
        claims[name] = Claim(
            conventions=conventions,
            arrays=(*examiner.hello.dtypes, *examiner.hello.layouts),
            reports=tuple(value for value in OPERATIONS[name].signature.optional if value in seen),
        )
    return claims


def losses(then: dict[str, Claim], now: dict[str, Claim], selected: set[str]) -> Iterator[str]:
    """One sentence for each thing that is no longer covered, in the ``selected`` operations."""
    for name, old in then.items():
        if name not in selected:
            continue
        if name not in now:
            yield f"{name} is no longer served"
            continue
        new, before = now[name], old.conventions.strengths()
        for key, strength in new.conventions.strengths().items():
            if strength < before[key]:
                was, is_now = (str(getattr(claim.conventions, key)).lower() for claim in (old, new))
                yield f"{name} declares {key}={is_now}, and declared {was}"
        if arrays := [one for one in old.arrays if one not in new.arrays]:
            yield f"{name} no longer takes these arrays: {', '.join(arrays)}"
        if reports := [one for one in old.reports if one not in new.reports]:
            yield f"{name} no longer reports {', '.join(reports)}"
