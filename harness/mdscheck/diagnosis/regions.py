"""A rule on the input, and its words."""

import math
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal

from mdscheck.diagnosis.traits import N, Trait, Traits

MARGIN = 1e-9
"""Amounts whose logarithms are this close differ only by rounding."""
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Condition:
    """A trait is at least ``bound`` if ``side`` is 1, and at most ``bound`` if it is −1."""

    trait: Trait
    side: int
    bound: float

    def holds(self, traits: Traits) -> bool:
        """Whether an input with these traits meets it."""
        return self.margin(traits) >= 0

    def margin(self, traits: Traits) -> float:
        """How far inside the bound an input lies; −∞ if the trait does not apply to it."""
        return self.side * (traits[self.trait] - self.bound) if self.trait in traits else -math.inf

    def __str__(self) -> str:
        trait, above = self.trait, self.side > 0
        if trait.kind == "flag":
            return trait.name if above else trait.otherwise
        if trait.kind == "amount":
            return f"{trait.name} {'≥' if above else '≤'} {_amount(self.bound)}"
        if above and trait is N:
            return f"n > {self.bound - 1:.0f}"
        return f"{trait.name} {'≥' if above else '≤'} {self.bound:.0f}"


def _amount(logarithm: float) -> str:
    value = Decimal(f"{Decimal(10) ** Decimal(logarithm):.5e}").normalize()
    return f"{value:f}" if -4 < logarithm < 5 else f"{value:e}".replace("e+", "e")


@dataclass(frozen=True)
class Region:
    """The inputs that meet all the ``conditions``. Of those tried, so many ``fail`` and so many ``pass_``.

    Where some pass, ``hinge`` says what variations of the failures have shown.
    """

    conditions: tuple[Condition, ...]
    fail: int
    pass_: int
    score: float
    hinge: str | None = None

    def holds(self, traits: Traits) -> bool:
        """Whether an input with these traits lies in it."""
        return all(condition.holds(traits) for condition in self.conditions)

    @property
    def nearly_exact(self) -> bool:
        """Whether nearly all its inputs fail."""
        return self.fail >= _NEARLY_ALL * (self.fail + self.pass_)

    @property
    def tells(self) -> bool:
        """Whether it says which inputs fail."""
        return bool(self.conditions) or self.nearly_exact

    @property
    def keys(self) -> list[str]:
        """What its conditions are about, without their thresholds."""
        return sorted({condition.trait.key for condition in self.conditions})

    @property
    def rule(self) -> str:
        """Its conditions in words."""
        return " and ".join(self._phrases())

    def __str__(self) -> str:
        rule = self.rule
        if not self.pass_:
            return rule or "every input tried"
        share = "most" if self.fail > self.pass_ else "some"
        if rule:
            return ", ".join(filter(None, [f"{share} inputs with {rule}", self.hinge]))
        if self.nearly_exact:
            return "almost every input"
        return f"{share} inputs, {self.hinge or 'by no simple rule'}"

    def _phrases(self) -> list[str]:
        def phrase(one: Condition) -> str:
            pinned = replace(one, side=-one.side) in self.conditions or (one.side, one.bound) == (-1, 1)
            return f"{one.trait.name} = {one.bound:.0f}" if pinned and one.trait.kind == "count" else str(one)

        return list(dict.fromkeys(map(phrase, self.conditions)))


def rounded(condition: Condition, nearest_pass: float | None) -> Condition:
    """The same condition with the roundest bound that lies between the failures and the nearest pass."""
    limit = condition.bound - condition.side if nearest_pass is None else nearest_pass + condition.side * MARGIN
    # A failure that lies on a round number, but for rounding, is inside that bound.
    leeway = 2 * MARGIN * condition.side
    inner = condition.bound + leeway
    edge = Decimal(10) ** Decimal(inner)
    for digits in range(-1, 5):
        if digits < 0:
            bound = float(math.floor(inner) if condition.side > 0 else math.ceil(inner))
        else:
            step = Decimal(1).scaleb(edge.adjusted() - digits)
            bound = float(abs((-condition.side * edge).quantize(step, ROUND_CEILING)).log10())
        if condition.side * (bound - limit) > 0:
            return replace(condition, bound=bound - leeway)
    return condition
