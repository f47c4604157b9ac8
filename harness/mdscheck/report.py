"""The report: everything that a run found, as frozen values. Renderers read nothing else."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from mdscheck.protocol.conventions import Conventions

SCHEMA_VERSION = 1

Level = Literal["MUST", "SHOULD"]
Status = Literal["pass", "fail", "skip"]
Verdict = Literal["pass", "fail", "incomplete"]

VERDICT_WORDS: dict[Verdict, str] = {
    "pass": "conforms",
    "fail": "does not conform",
    "incomplete": "incomplete: no verdict",
}


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    """One requirement on one case.

    ``ratio`` is the error in units of rounding, and passes up to ``limit``. ``cause`` is the id of
    the finding that a failure belongs to. ``known`` marks a failure that the baseline accepts.
    """

    requirement: str
    level: Level
    status: Status
    ratio: float | None = None
    limit: float | None = None
    digits: float | None = None
    detail: str = ""
    cause: str = ""
    known: bool = False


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
    ``sketch`` is a few numbers that tell two right answers apart, and ``freedom`` names what, besides
    signs, right answers to this case may differ by.
    """

    case: str
    operation: str
    n: int
    order: int
    checks: list[Check]
    seconds: float = 0.0
    scale: float | None = None
    sketch: list[float] = []
    freedom: str = ""
    log: str = ""
    picture: Picture | None = None

    def failures(self, level: Level | None = None) -> list[Check]:
        return [check for check in self.checks if check.status == "fail" and level in (None, check.level)]

    @property
    def judged(self) -> bool:
        return any(check.status != "skip" for check in self.checks)

    @property
    def digits(self) -> float | None:
        """The fewest correct digits in any check."""
        return min((check.digits for check in self.checks if check.digits is not None), default=None)


class Cause(msgspec.Struct, frozen=True):
    """What a diagnosis concludes."""

    id: str
    title: str
    fix: str = ""
    evidence: str = ""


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
    conventions: dict[str, Conventions] = {}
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
        return f"{self.name} {self.version}".strip()

    def decides(self, check: Check) -> bool:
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
    id: str
    level: Level
    text: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """``shows`` says what each entry of the suite is for, by its id without the part in brackets."""

    schema_version: Literal[1] = 1
    mdscheck_version: str
    requirements: list[Requirement] = []
    shows: dict[str, str] = {}
    targets: list[TargetReport]

    @property
    def passed(self) -> bool:
        return all(target.passed for target in self.targets)


def verdict(results: list[Result], strict: bool) -> Verdict:
    return "fail" if any(result.failures(None if strict else "MUST") for result in results) else "pass"


def smallness(result: Result) -> tuple[bool, int, float, int]:
    """Orders failures as examples: documented ones first, then by size, then by how ordinary the scale is."""
    return not result.case.startswith("documented/"), result.n, abs(result.scale or 0), result.order


def prominence(finding: Finding) -> tuple[str, int, str]:
    return finding.level, -finding.count, finding.cause
