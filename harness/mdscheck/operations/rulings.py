"""What a judge decides about one rule, and the few ways of deciding it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from mdscheck.operations.rules import ACCURACY, Rule
from mdscheck.report import Check, Reason, Severity, Status
from mdsref.bounds import EPS


@dataclass(frozen=True)
class Precision:
    """The ε of the arithmetic that a target is held to, and how many units of rounding fail a MUST."""

    eps: float
    limit: float


DOUBLE = Precision(eps=EPS, limit=1024.0)
SINGLE = Precision(eps=2.0**-23, limit=64.0)
FULL_ACCURACY = 64.0
"""The limit of the SHOULD on accuracy. docs/judge.md has the margins that right methods keep from these limits."""

DECISIVE = 1e-3
"""A check can pass only if its tolerance is at most this share of the answer, or a wrong answer could meet it."""
_DECISIVE_ALLOWANCE = 0.05
"""The same for an allowance, which is a worst case that real errors stay far below."""
_LARGEST_RATIO = 1e300
"""Stands for an infinite ratio, which JSON cannot hold."""
_MOST_DIGITS = 17
"""What an error of zero counts as: all that a double has."""


class Ruling(msgspec.Struct, frozen=True):
    """A `Check` before it is tied to an operation. ``detail`` is for people, and no code reads it."""

    rule: Rule
    status: Status
    reason: Reason | None = None
    detail: str = ""
    ratio: float | None = None
    limit: float | None = None
    digits: float | None = None
    error: float | None = None
    call: int = 1
    edition: int = 1

    def because(self, reason: Reason, more: str = "") -> "Ruling":
        """The same ruling with a more exact reason, and ``more`` added to its detail."""
        return msgspec.structs.replace(self, reason=reason, detail=self.detail + more)

    def cited(self, operation: str, edition: int = 1) -> Check:
        """The check that a report holds, for a case of this operation that came with this edition."""
        detail = self.detail
        if detail and self.call > 1:
            detail = f"the first answer is right, and answer {self.call} is not: {detail}"
        check = Check(
            requirement=f"{operation}.{self.rule.name}",
            level=self.rule.level,
            status=self.status,
            ratio=self.ratio,
            limit=self.limit,
            digits=self.digits,
            detail=detail,
            reason=self.reason,
            call=self.call,
        )
        if self.status != "fail":
            return check
        error = self.error and _ratio(self.error, 1, digits=2)
        check = msgspec.structs.replace(check, error=error, edition=max(edition, self.edition))
        return msgspec.structs.replace(check, impact=Severity.of(check).impact)


def failed(rulings: Iterable[Ruling]) -> bool:
    """Whether any of these fails a MUST."""
    return any(ruling.status == "fail" and ruling.rule.level == "MUST" for ruling in rulings)


def holds(rule: Rule, *, ok: bool, detail: str = "", reason: Reason = Reason.UNMET) -> Ruling:
    """A pass if ``ok``, and otherwise a failure with this detail and reason."""
    return Ruling(rule, "pass") if ok else Ruling(rule, "fail", reason, detail)


def skipped(rule: Rule, reason: Reason, detail: str) -> Ruling:
    """A rule that is neither passed nor failed."""
    return Ruling(rule, "skip", reason, detail)


def undecided(rule: Rule) -> Ruling:
    """A rule that is skipped because the reference's own error could tip it either way."""
    return skipped(rule, Reason.UNDECIDED, "too close to the limit for the reference to decide")


def bounded(
    rule: Rule,
    error: float,
    *,
    unit: float,
    limit: float,
    size: float,
    detail: Callable[[], str],
    doubt: float = 0.0,
    allowance: float = 0.0,
) -> Ruling:
    """Compare an error with ``limit`` times a ``unit`` of rounding. ``detail`` is called only on a failure.

    ``size`` is that of the right answer. ``doubt`` bounds the reference's own error, and
    ``allowance`` is what the target's conventions or a saved map's digits add.
    """
    excess = max(error - allowance, 0.0) if error < math.inf else math.inf
    ratio, digits = _ratio(excess, unit), correct_digits(error, size)
    if excess - doubt > limit * unit:
        return Ruling(rule, "fail", Reason.TOO_FAR, detail(), ratio, limit, digits, error / size if size else None)
    if excess + doubt > limit * unit:
        return msgspec.structs.replace(undecided(rule), ratio=ratio, limit=limit)
    if limit * unit > DECISIVE * size or allowance > _DECISIVE_ALLOWANCE * size:
        return Ruling(rule, "skip", Reason.TOO_COARSE, "the tolerance is not far below the answer", ratio, limit)
    return Ruling(rule, "pass", ratio=ratio, limit=limit, digits=digits)


def at_most(rule: Rule, value: float, ceiling: float, detail: str) -> Ruling:
    """Compare a relative value with its ceiling. The ratio is the share of the permitted amount that was used."""
    if value <= ceiling:
        return Ruling(rule, "pass", detail=detail, ratio=_ratio(value, ceiling), limit=1)
    return Ruling(rule, "fail", Reason.TOO_FAR, detail, _ratio(value, ceiling), limit=1, error=value - ceiling)


def accuracy(rulings: Sequence[Ruling]) -> list[Ruling]:
    """The SHOULD on the worst ratio among these rulings; nothing if a MUST fails or none has a ratio."""
    rated = [
        (one.ratio, one.rule.name, one.digits or 0) for one in rulings if one.status == "pass" and one.ratio is not None
    ]
    if not rated or failed(rulings):
        return []
    ratio, name, digits = max(rated)
    if ratio <= FULL_ACCURACY:
        return [Ruling(ACCURACY, "pass", ratio=ratio, limit=FULL_ACCURACY)]
    detail = f"the check {name} has the ratio {ratio:g}"
    return [Ruling(ACCURACY, "fail", Reason.TOO_FAR, detail, ratio, FULL_ACCURACY, error=10**-digits)]


def correct_digits(error: float, size: float) -> float | None:
    """How many digits of an answer of this size an error leaves right; None if the answer is zero."""
    if not size:
        return None
    if not error < size:
        return 0.0
    return round(-math.log10(max(error / size, 10.0**-_MOST_DIGITS)), 1) + 0.0


def _ratio(value: float, unit: float, digits: int = 3) -> float:
    """To so many digits. NaN counts as infinite."""
    if not value:
        return 0.0
    ratio = value / unit if unit else math.inf
    return float(f"{ratio:.{digits}g}") if ratio < _LARGEST_RATIO else _LARGEST_RATIO
