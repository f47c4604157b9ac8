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
    """By what their first check says."""
    known: int
    """With a failure that the baseline accepts."""
    new: int
    """With a failure that decides the verdict, and that no baseline accepts."""

    @classmethod
    def of(cls, target: TargetReport) -> "Tally":
        """The counts of one target's results."""
        results = target.results
        failures = [failed for result in results if (failed := result.failures())]
        levels = Counter(level for failed in failures for level in {check.level for check in failed})
        skipped = Counter(result.checks[0].detail if result.checks else "" for result in results if not result.judged)
        return cls(
            judged=len(results) - skipped.total(),
            must=levels["MUST"],
            should=levels["SHOULD"],
            skipped=skipped,
            known=sum(any(check.known for check in failed) for failed in failures),
            new=len({result.case for result, _ in target.unaccepted()}),
        )
