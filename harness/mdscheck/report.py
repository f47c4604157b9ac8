"""The report: everything that a run found, as frozen values. Renderers read nothing else."""

import math
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Literal

import msgspec

SCHEMA_VERSION = 2
EDITION = 2
"""Of the suite. It rises when cases are added or checks change, so that an upgrade cannot fail a user's gate."""

WRONG_FROM = 1e-3
"""A relative error above this leaves under three correct digits."""
MUCH_WORSE = 100
"""An error that grows by this factor has lost two digits."""

Level = Literal["MUST", "SHOULD"]
Status = Literal["pass", "fail", "skip"]
Verdict = Literal["pass", "fail", "incomplete"]
Impact = Literal["wrong", "no-answer", "inexact"]
Kind = Literal["inexact", "refused", "crashed", "unusable", "died", "wrong"]

BY_HARM: tuple[Impact, ...] = ("wrong", "no-answer", "inexact")
"""A wrong answer comes first, because it goes unnoticed."""

VERDICT_WORDS: dict[Verdict, str] = {
    "pass": "conforms",
    "fail": "does not conform",
    "incomplete": "incomplete: no verdict",
}


Declared = dict[str, bool | int | float | str | tuple[int, ...]]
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
    OTHER_SPACE = "other-space"
    ABANDONED = "abandoned"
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


_NO_ANSWER: dict[Reason | None, Kind] = {
    Reason.REFUSED: "refused",
    Reason.UNRECORDED: "refused",
    Reason.CRASHED: "crashed",
    Reason.DIED: "died",
    Reason.HUNG: "died",
    Reason.MISSHAPEN: "unusable",
    Reason.NOT_FINITE: "unusable",
}
_RANKS: dict[Kind, int] = {"inexact": 0, "refused": 1, "crashed": 2, "unusable": 2, "died": 3, "wrong": 3}
"""A change to another kind is for the worse, unless that has a lower rank."""


class Severity(msgspec.Struct, frozen=True, omit_defaults=True):
    """How bad a failure is. ``error`` is relative to the right answer, where one was measured."""

    kind: Kind
    error: float | None = None

    @classmethod
    def of(cls, check: "Check") -> "Severity":
        """That of a failed check."""
        if check.reason in _NO_ANSWER:
            return cls(_NO_ANSWER[check.reason])
        return cls("inexact" if check.error is not None and check.error <= WRONG_FROM else "wrong", check.error or None)

    @property
    def impact(self) -> Impact:
        """What it means to a user."""
        return self.kind if self.kind in ("wrong", "inexact") else "no-answer"

    def worse_than(self, other: "Severity") -> bool:
        """Whether this is a worse kind of failure, or has two digits fewer."""
        if self.kind != other.kind:
            return _RANKS[self.kind] >= _RANKS[other.kind]
        return bool(self.error and other.error and self.error >= MUCH_WORSE * other.error)

    def rounded(self) -> "Severity":
        """With only the error's order of magnitude, rounded down so that no loss of two digits can hide."""
        return Severity(self.kind, self.error and float(f"1e{math.floor(math.log10(self.error))}"))


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    """One requirement on one case.

    ``ratio`` is the error in units of rounding, and passes up to ``limit``. ``call`` numbers the call
    that the check is about, where a case makes several. ``edition`` is the first that can fail it so.

    A failure has an ``impact``, an ``error`` relative to the right answer if that was measured, and
    the id of its finding in ``cause``. ``known`` marks one that the baseline accepts, and ``was``
    one that the baseline lists as milder.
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
    edition: int = 1
    impact: Impact | None = None
    error: float | None = None
    cause: str = ""
    known: bool = False
    was: Severity | None = None

    @property
    def rule(self) -> str:
        """The requirement's name without its operation."""
        return self.requirement.partition(".")[2]


class Picture(msgspec.Struct, frozen=True, omit_defaults=True):
    """The part of a wrong map that is most wrong, in the input's units, to few digits.

    ``truth`` and ``answer`` are points on the two ``axes``, the answer aligned over the truth, and ``rows`` number
    their objects. All count from 1. An answer's coordinate is None where it is not finite. An error too
    small to see is drawn 10^``magnified`` times larger, and ``agrees`` marks a map that has none.
    ``spectrum`` holds (position, true eigenvalue over the largest one's size).
    ``shepard`` holds (dissimilarity, distance in the target's map).
    """

    truth: list[tuple[float, float]]
    answer: list[tuple[float | None, float | None]] = []
    spectrum: list[tuple[int, float]] = []
    shepard: list[tuple[float, float]] = []
    caption: str = ""
    axes: tuple[int, int] = (1, 2)
    rows: list[int] = []
    magnified: int = 0
    agrees: bool = False


class Outline(msgspec.Struct, frozen=True, array_like=True):
    """The first two axes of a few rows of a map as it was returned, in steps of ``unit``: x, y, x, y and so on."""

    unit: float
    steps: list[int]


class Measure(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one call cost and gave.

    ``digits`` are those of the answer itself against the exact one, whatever the target declares. It is
    ``approximate`` if it is not exact, and the target declares that it need not be.
    ``seconds`` is the library's call or, if the adapter reports no time, the ``round_trip``.
    ``peak_bytes`` is the most resident memory of the target's processes, and ``idle_bytes`` the same before the
    call. If the input had to be sent ``as_text``, the peak includes that.
    """

    digits: float | None = None
    approximate: bool = False
    seconds: float | None = None
    round_trip: bool = False
    peak_bytes: int | None = None
    idle_bytes: int | None = None
    as_text: bool = False


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """One case on one target.

    ``order`` is the case's place in the suite. ``scale`` is log₂ of its scale, if it has one.
    ``sketch`` is a few numbers that tell two right answers apart. ``unchecked`` marks valid input
    whose answer failed nothing, but whose values no check could reach.
    A large case and a user's own table have a ``measure``.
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
    outline: Outline | None = None
    unchecked: bool = False
    measure: Measure | None = None

    def failures(self, level: Level | None = None) -> list[Check]:
        """The failed checks of this level, or of both."""
        return [check for check in self.checks if check.status == "fail" and level in (None, check.level)]

    @property
    def asked(self) -> bool:
        """Whether any check passed or failed."""
        return any(check.status != "skip" for check in self.checks)

    @property
    def judged(self) -> bool:
        """Whether the case says anything about the target."""
        return not self.unchecked and self.asked

    @property
    def everyday(self) -> bool:
        """Whether its input is as users really bring it, and not built to be hard."""
        return self.case.startswith("everyday/")

    @property
    def excuse(self) -> str:
        """Why it was not judged, in words."""
        skips = (check.detail for check in self.checks if check.status == "skip")
        refused = any(check.reason is Reason.REFUSED for check in self.checks)
        return next(skips, "a refusal is permitted here" if refused else "there is nothing to measure")

    @property
    def digits(self) -> float | None:
        """The fewest correct digits in any check but that of the axes: a rotated map is no less exact."""
        measured = (check.digits for check in self.checks if check.rule != "axes")
        return min((digits for digits in measured if digits is not None), default=None)


class Finding(msgspec.Struct, frozen=True, omit_defaults=True):
    """All failures of one level that share a cause, and the smallest case that shows it.

    ``when`` says which inputs fail, and ``among`` how many cases are such inputs, or is 0 if that is not known.
    ``example`` states the simplest input that was found to fail. ``how``, ``picture`` and ``reproducer``, which is
    code in the target's language, are about that input. ``command`` shows the smallest case with mdscheck.
    ``impact`` and ``error`` are the worst among its failures, and ``everyday`` says whether one is on such input.
    """

    cause: str
    level: Level
    operation: str
    title: str
    count: int
    requirements: list[str]
    smallest: str
    detail: str
    impact: Impact
    everyday: bool
    error: float | None = None
    evidence: str = ""
    fix: str = ""
    when: str = ""
    among: int = 0
    how: str = ""
    example: str = ""
    picture: Picture | None = None
    reproducer: str = ""
    command: str = ""


class Stale(msgspec.Struct, frozen=True):
    """A baseline entry that no longer holds."""

    case: str
    requirement: str
    why: str


class OwnTable(msgspec.Struct, frozen=True, kw_only=True):
    """The user's table that a run took in place of the suite. ``notes`` say how its file was read."""

    name: str
    n: int
    k: int
    operation: str
    digest: str
    notes: tuple[str, ...] = ()


class TargetReport(msgspec.Struct, frozen=True, kw_only=True):
    """One target's run. ``spec`` is how the command line named it, and ``selection`` what was run.

    ``verdict`` is about conformance alone. With a baseline, `passed` can hold although it is "fail".
    ``eased`` is like ``stale``, for entries that only a newer edition no longer finds. ``lost`` says
    what the baseline covered and this run does not. A run on a ``table`` has one result.
    """

    name: str
    verdict: Verdict
    spec: str = ""
    fingerprint: str = ""
    version: str = ""
    libraries: dict[str, str] = {}
    language: str = ""
    provenance: str = ""
    conventions: dict[str, Declared] = {}
    strict: bool = False
    edition: int = EDITION
    suite: str = ""
    selection: str = ""
    partial: bool = False
    table: OwnTable | None = None
    shards: tuple[int, ...] = (1,)
    shard_count: int = 1
    missing_shards: tuple[int, ...] = ()
    seconds: float = 0.0
    baseline: str | None = None
    baseline_edition: int | None = None
    stale: list[Stale] = []
    eased: list[Stale] = []
    lost: list[str] = []
    findings: list[Finding] = []
    results: list[Result]

    @property
    def title(self) -> str:
        """The name and the version."""
        return f"{self.name} {self.version}".strip()

    @property
    def gate_edition(self) -> int:
        """The edition that the gate goes by: that of the baseline, if it is older."""
        return min(self.edition, self.baseline_edition or self.edition)

    def decides(self, check: Check) -> bool:
        """Whether a failure of this check counts against the verdict."""
        return (check.level == "MUST" or self.strict) and check.edition <= self.edition

    def gates(self, check: Check) -> bool:
        """Whether a failure of this check fails the gate, unless the baseline accepts it."""
        return self.decides(check) and check.edition <= self.gate_edition

    def is_newer(self, check: Check) -> bool:
        """Whether a failure of this check would fail the gate, but that only a newer edition finds it."""
        return (check.level == "MUST" or self.strict) and check.edition > self.gate_edition and not check.known

    def unaccepted(self) -> Iterator[tuple[Result, Check]]:
        """The failures that fail the gate."""
        for result in self.results:
            yield from ((result, c) for c in result.failures() if self.gates(c) and not c.known)

    def falls_short(self, edition: int) -> bool:
        """Whether too little was judged to clear the target: under half of the cases, or in edition 1 nothing."""
        if any(check.reason is Reason.ABANDONED for result in self.results for check in result.checks):
            return True
        if edition == 1:
            return self.shard_count == 1 and bool(self.results) and not any(result.asked for result in self.results)
        own = [one for one in self.results if not any(check.reason is Reason.OTHER_SPACE for check in one.checks)]
        return 2 * sum(result.judged for result in own) < len(own) if own else bool(self.results)

    def concluded(self) -> "TargetReport":
        """This report with the verdict that its results give."""
        verdict: Verdict = "incomplete" if self.missing_shards or self.falls_short(self.edition) else "pass"
        if not self.missing_shards and any(self.decides(c) for result in self.results for c in result.failures()):
            verdict = "fail"
        return msgspec.structs.replace(self, verdict=verdict)

    @property
    def gate(self) -> Verdict:
        """What a CI gate makes of this run, and so the exit status."""
        if not self.missing_shards and (self.stale or self.lost or any(self.unaccepted())):
            return "fail"
        return "incomplete" if self.missing_shards or self.falls_short(self.gate_edition) else "pass"

    @property
    def passed(self) -> bool:
        """Whether a CI gate lets this run through."""
        return self.gate == "pass"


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
    def table(self) -> OwnTable | None:
        """The user's table that all the targets were run on, or None for a run on cases."""
        return self.targets[0].table if self.targets else None

    @property
    def passed(self) -> bool:
        """Whether a CI gate lets every target through."""
        return all(target.passed for target in self.targets)


def worst(failures: Iterable[Check | Finding]) -> tuple[Impact, float | None]:
    """The most harmful impact and the largest error among some failures."""
    failures = list(failures)
    impact = min((one.impact or "wrong" for one in failures), key=BY_HARM.index)
    return impact, max((one.error for one in failures if one.error is not None), default=None)


def smallness(result: Result) -> tuple[bool, int, float, int]:
    """Orders failures as examples: documented ones first, then by size, then by how ordinary the scale is."""
    return not result.case.startswith("documented/"), result.n, abs(result.scale or 0), result.order


def prominence(finding: Finding) -> tuple[str, int, int, str]:
    """Orders findings: MUST before SHOULD, then by harm, then by how many cases they fail."""
    return finding.level, BY_HARM.index(finding.impact), -finding.count, finding.cause
