"""The counts of a run, made once for every format."""

from collections import Counter
from dataclasses import dataclass

from mdscheck.report import TargetReport


@dataclass(frozen=True, kw_only=True)
class Tally:
    """Numbers of cases. ``must`` and ``should`` fail a requirement of that level, and one case can be in both."""

    judged: int
    must: int
    should: int
    skipped: Counter[str]
    """Those that were not judged, by the reason."""
    known: int
    """With a failure that the baseline accepts."""
    new: int
    """With a failure that decides the verdict, and that no baseline accepts."""
    everyday: int
    """Judged, and of everyday input."""
    everyday_must: int
    largest_n: int
    """The size up to which every operation was judged, as far as the cases go."""

    @classmethod
    def of(cls, target: TargetReport) -> "Tally":
        """The counts of one target's results."""
        results = target.results
        failures = [failed for result in results if (failed := result.failures())]
        levels = Counter(level for failed in failures for level in {check.level for check in failed})
        skipped = Counter(result.excuse for result in results if not result.judged)
        return cls(
            judged=len(results) - skipped.total(),
            must=levels["MUST"],
            should=levels["SHOULD"],
            skipped=skipped,
            known=sum(any(check.known for check in failed) for failed in failures),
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
