"""The counts of a run, made once for every format."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from mdscheck.report import Impact, Result, TargetReport, worst

Outcome = Literal["new", "must", "newer", "known", "should", "pass", "skip"]


def outcome(result: Result, target: TargetReport) -> Outcome:
    """The one heading that a case stands under. A failure of the gate is ``new`` if there is a baseline."""
    failures = result.failures()
    if not failures:
        return "pass" if result.judged else "skip"
    if target.baseline is not None and any(target.gates(check) and not check.known for check in failures):
        return "new"
    if any(map(target.is_newer, failures)):
        return "newer"
    if any(check.known for check in failures):
        return "known"
    return "must" if result.failures("MUST") else "should"


@dataclass(frozen=True, kw_only=True)
class Tally:
    """Numbers of cases. ``must`` and ``should`` fail a requirement of that level, and one case can be in both."""

    judged: int
    must: int
    should: int
    skipped: Counter[str]
    """Those that were not judged, by the reason."""
    known: int
    """With a failure that the baseline accepts, and no new one."""
    new: int
    """With a failure that decides the verdict, and that no baseline accepts."""
    everyday: int
    """Judged, and of everyday input."""
    everyday_must: int
    everyday_impacts: Counter[Impact]
    """Those of them that fail a MUST, by their worst impact."""
    outcomes: Counter[Outcome]
    """Every case, once."""
    largest_n: int
    """The size up to which every operation was judged, as far as the cases go."""

    @classmethod
    def of(cls, target: TargetReport) -> "Tally":
        """The counts of one target's results."""
        results = target.results
        failures = [failed for result in results if (failed := result.failures())]
        levels = Counter(level for failed in failures for level in {check.level for check in failed})
        skipped = Counter(result.excuse for result in results if not result.judged)
        outcomes = Counter(outcome(result, target) for result in results)
        return cls(
            judged=len(results) - skipped.total(),
            must=levels["MUST"],
            should=levels["SHOULD"],
            skipped=skipped,
            known=outcomes["known"],
            outcomes=outcomes,
            everyday_impacts=Counter(worst(must)[0] for r in results if r.everyday and (must := r.failures("MUST"))),
            everyday=sum(result.everyday and result.judged for result in results),
            everyday_must=sum(result.everyday and bool(result.failures("MUST")) for result in results),
            largest_n=_largest_n(target),
            new=len({result.case for result, _ in target.unaccepted()}),
        )


def _largest_n(target: TargetReport) -> int:
    limits = [max((result.n for result in target.results if result.judged), default=0)]
    for operation, declared in target.conventions.items():
        limit = declared.get("largest_n")
        if isinstance(limit, int) and any(r.operation == operation and r.n > limit for r in target.results):
            limits.append(limit)
    return min(limits)
