"""The report: everything that a run found, as frozen values. Renderers read nothing else."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Literal

import msgspec

SCHEMA_VERSION = 2

Level = Literal["MUST", "SHOULD"]
Status = Literal["pass", "fail", "skip"]
Verdict = Literal["pass", "fail", "incomplete"]

VERDICT_WORDS: dict[Verdict, str] = {
    "pass": "conforms",
    "fail": "does not conform",
    "incomplete": "incomplete: no verdict",
}


Declared = dict[str, bool | int | float | str]
"""The conventions of one operation that differ from the defaults."""


class Reason(StrEnum):
    """Why a check ended as it did. Code reads this, and never the sentence in `Check.detail`."""

    # What came back in place of a usable answer. A permitted refusal passes, and has this reason too.
    REFUSED = "refused"
    CRASHED = "crashed"
    DIED = "died"
    HUNG = "hung"
    UNRECORDED = "unrecorded"
    MISSHAPEN = "misshapen"
    NOT_FINITE = "not-finite"

    # An answer that is wrong.
    TOO_FAR = "too-far"
    UNMET = "unmet"

    # A reported value that would be right as something else.
    OTHER_LISTING = "other-listing"
    OTHER_TOTAL = "other-total"
    OTHER_FORMULA = "other-formula"
    EARLIER_MAP = "earlier-map"
    PAIRS_TWICE = "pairs-twice"

    # A check that is skipped.
    EXEMPT = "exempt"
    UNDECIDED = "undecided"
    TOO_COARSE = "too-coarse"
    INAPPLICABLE = "inapplicable"


class Freedom(StrEnum):
    """What, besides the signs of their axes, right answers to a case may differ by."""

    NONE = ""
    TIE_AT_CUT = "a tie across the cut"
    TIE_WITHIN = "a rotation within a tie"
    NEIGHBOURS = "tied neighbours"
    MINIMUM = "another minimum, objective or stopping rule"


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    """One requirement on one case.

    ``ratio`` is the error in units of rounding, and passes up to ``limit``. ``call`` numbers the call
    that the check is about, where a case makes several. ``cause`` is the id of the finding that a
    failure belongs to. ``known`` marks a failure that the baseline accepts.
    """

    requirement: str
    level: Level
    status: Status
    ratio: float | None = None
    limit: float | None = None
    digits: float | None = None
    detail: str = ""
    reason: Reason | None = None
    call: int = 1
    cause: str = ""
    known: bool = False

    @property
    def rule(self) -> str:
        """The requirement's name without its operation."""
        return self.requirement.partition(".")[2]


class Picture(msgspec.Struct, frozen=True, omit_defaults=True):
    """A sample of a wrong map, in units of the table's largest entry, to few digits.

    ``truth`` and ``answer`` are points in the plane, the answer aligned over the truth.
    ``spectrum`` holds (position from 1, true eigenvalue over the largest one's size).
    ``shepard`` holds (dissimilarity, distance in the target's map).
    """

    truth: list[tuple[float, float]]
    answer: list[tuple[float, float]] = []
    spectrum: list[tuple[int, float]] = []
    shepard: list[tuple[float, float]] = []
    caption: str = ""


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """One case on one target.

    ``order`` is the case's place in the suite. ``scale`` is log₂ of its scale, if it has one.
    ``sketch`` is a few numbers that tell two right answers apart.
    """

    case: str
    operation: str
    n: int
    order: int
    checks: list[Check]
    seconds: float = 0.0
    scale: float | None = None
    sketch: list[float] = []
    freedom: Freedom = Freedom.NONE
    log: str = ""
    picture: Picture | None = None

    def failures(self, level: Level | None = None) -> list[Check]:
        """The failed checks of this level, or of both."""
        return [check for check in self.checks if check.status == "fail" and level in (None, check.level)]

    @property
    def judged(self) -> bool:
        """Whether any check passed or failed."""
        return any(check.status != "skip" for check in self.checks)

    @property
    def digits(self) -> float | None:
        """The fewest correct digits in any check."""
        return min((check.digits for check in self.checks if check.digits is not None), default=None)


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """All failures of one level that share a cause, and the smallest case that shows it.

    ``reproducer`` is code in the target's language, and ``command`` shows the case with mdscheck.
    """

    cause: str
    level: Level
    operation: str
    title: str
    count: int
    requirements: list[str]
    smallest: str
    detail: str
    evidence: str = ""
    fix: str = ""
    reproducer: str = ""
    command: str = ""


class Stale(msgspec.Struct, frozen=True):
    """A baseline entry that no longer holds."""

    case: str
    requirement: str
    why: str


class TargetReport(msgspec.Struct, frozen=True, kw_only=True):
    """One target's run. ``spec`` is how the command line named it, and ``selection`` what was run.

    ``verdict`` is about conformance alone. With a baseline, `passed` can hold although it is "fail".
    """

    name: str
    verdict: Verdict
    spec: str = ""
    version: str = ""
    libraries: dict[str, str] = {}
    language: str = ""
    provenance: str = ""
    conventions: dict[str, Declared] = {}
    strict: bool = False
    suite: str = ""
    selection: str = ""
    shards: tuple[int, ...] = (1,)
    shard_count: int = 1
    seconds: float = 0.0
    baseline: str | None = None
    stale: list[Stale] = []
    findings: list[Finding] = []
    results: list[Result]

    @property
    def title(self) -> str:
        """The name and the version."""
        return f"{self.name} {self.version}".strip()

    def decides(self, check: Check) -> bool:
        """Whether a failure of this check counts against the verdict."""
        return check.level == "MUST" or self.strict

    def unaccepted(self) -> Iterator[tuple[Result, Check]]:
        """The failures that decide the verdict and that no baseline accepts."""
        for result in self.results:
            yield from ((result, c) for c in result.failures() if self.decides(c) and not c.known)

    @property
    def passed(self) -> bool:
        """Whether a CI gate lets this run through."""
        return self.verdict != "incomplete" and not self.stale and not any(self.unaccepted())


class Requirement(msgspec.Struct, frozen=True):
    """The text of a requirement, so that a saved report explains itself."""

    id: str
    level: Level
    text: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """``shows`` says what each entry of the suite is for, by its id without the part in brackets."""

    schema_version: Literal[2] = 2
    mdscheck_version: str
    requirements: list[Requirement] = []
    shows: dict[str, str] = {}
    targets: list[TargetReport]

    @property
    def passed(self) -> bool:
        """Whether a CI gate lets every target through."""
        return all(target.passed for target in self.targets)


def verdict(results: list[Result], *, strict: bool) -> Verdict:
    """The verdict on these results. If ``strict``, a failed SHOULD counts too."""
    return "fail" if any(result.failures(None if strict else "MUST") for result in results) else "pass"


def smallness(result: Result) -> tuple[bool, int, float, int]:
    """Orders failures as examples: documented ones first, then by size, then by how ordinary the scale is."""
    return not result.case.startswith("documented/"), result.n, abs(result.scale or 0), result.order


def prominence(finding: Finding) -> tuple[str, int, str]:
    """Orders findings: MUST before SHOULD, then by how many cases they fail."""
    return finding.level, -finding.count, finding.cause
