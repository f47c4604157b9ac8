"""What a baseline holds."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mdscheck.protocol.conventions import Conventions
from mdscheck.report import EDITION, Check, Severity

Key = tuple[str, str]
"""A case and a requirement."""


@dataclass(frozen=True, kw_only=True)
class Excuse:
    """One accepted failure. ``rounding`` lets it come and go.

    An entry that was typed, or that version 1 wrote, has no ``cause``, and no ``severity`` to be held to.
    """

    reason: str
    cause: str = ""
    severity: Severity | None = None
    rounding: bool = False

    def covers(self, severity: Severity) -> bool:
        """Whether a failure of this severity is no worse than the accepted one."""
        return self.severity is None or not severity.worse_than(self.severity)


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What a target took on for one operation: its conventions, its ``arrays``, and the values that it ``reports``."""

    conventions: Conventions
    arrays: tuple[str, ...]
    reports: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """The file at ``path``, written for this ``edition`` of the suite. ``claims`` is by operation."""

    path: Path
    edition: int = EDITION
    claims: dict[str, Claim] = field(default_factory=dict)
    entries: dict[Key, Excuse] = field(default_factory=dict)

    @cached_property
    def by_cause(self) -> dict[str, list[Excuse]]:
        """The entries that name a cause."""
        groups = defaultdict(list)
        for excuse in self.entries.values():
            if excuse.cause:
                groups[excuse.cause].append(excuse)
        return dict(groups)

    @cached_property
    def by_case(self) -> dict[str, dict[str, Excuse]]:
        """The entries of each case, by requirement."""
        groups: dict[str, dict[str, Excuse]] = defaultdict(dict)
        for (case, requirement), excuse in self.entries.items():
            groups[case][requirement] = excuse
        return dict(groups)

    def lists(self, case: str, check: Check) -> bool:
        """Whether this very failure has an entry, and is no worse than that says."""
        excuse = self.entries.get((case, check.requirement))
        return excuse is not None and excuse.covers(Severity.of(check))

    def reason_for(self, case: str, check: Check) -> str:
        """The reason written for this failure, or else for another with its cause; empty if there is none."""
        if own := self.entries.get((case, check.requirement)):
            return own.reason
        return next((excuse.reason for excuse in self.by_cause.get(cause_of(check), ())), "")


def cause_of(check: Check) -> str:
    """A failed check's cause without its level, as in ``classical/units``."""
    return check.cause.rpartition("/")[0]


def operation_of(requirement: str) -> str:
    """The operation in a requirement's id."""
    return requirement.partition(".")[0]
