"""The simplest rule on the input that holds for all of some failures, and for few cases that pass."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from functools import reduce
from itertools import combinations
from operator import and_
from typing import TypeVar

import numpy as np

from mdscheck.diagnosis.traits import N, Trait, Traits
from mdsref.numbers import Array

T = TypeVar("T")

WELL_SUPPORTED = 24
"""One condition that so many failing cases meet is unlikely to be luck."""
_MOST_CONDITIONS = 3
"""A longer rule is no longer simple, and is likely to fit by luck."""
_CASES_FOR_A_CONDITION = 4
"""A rule that has exceptions needs so many failures for each condition after its first."""
_EXCEPTIONS = 4
"""With fewer failures than that, a rule may have only so many exceptions for each. Some rule always has a few more."""
_SHORTLIST = 12
"""How many conditions are tried in combination: those that exclude the most passes."""
_PRICE = 2.5
"""What a condition must gain in log-likelihood. Luck gives about 1, and a rule without exceptions gains this too."""
_PRICE_SHARE = 0.08
"""With many failures a condition must also earn this share of what a perfect rule would."""
_DEARER = {"flag": 1.0, "count": 1.2, "amount": 1.5}
"""A bound that is read off the failures fits them by luck more easily than a flag does."""
_PLAINER = 0.02
"""Decides between rules that are equally good, for the one whose traits come first."""
_NEARLY_ALL = 0.9
_MOST = 0.75
"""Two rules must cover this share of the failures. The rest may be scattered."""
_SURE = 0.25
"""A rule that covers only a part of the failures must cover this share."""
_MARGIN = 1e-9
"""Amounts whose logarithms are this close differ only by rounding."""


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

    Where no conditions were found, ``hinge`` says what variations of the failures have shown.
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

    def __str__(self) -> str:
        rule = " and ".join(self._phrases())
        if not self.pass_:
            return rule or "every input tried"
        share = "most" if self.fail > self.pass_ else "some"
        if rule:
            return f"{share} inputs with {rule}"
        if self.nearly_exact:
            return "almost every input"
        return f"{share} inputs, {self.hinge or 'by no simple rule'}"

    def _phrases(self) -> list[str]:
        def phrase(one: Condition) -> str:
            pinned = replace(one, side=-one.side) in self.conditions or (one.side, one.bound) == (-1, 1)
            return f"{one.trait.name} = {one.bound:.0f}" if pinned and one.trait.kind == "count" else str(one)

        return list(dict.fromkeys(map(phrase, self.conditions)))


class Survey:
    """The traits of inputs that fail and of inputs that pass, as two tables with a column for each trait.

    If most failures are variations of a few ``cases``, only those few count as support for a rule with exceptions.
    ``near`` are further passes, which the target gave on variations of failures. They show which conditions matter.
    """

    def __init__(
        self,
        failures: Sequence[Traits],
        passes: Sequence[Traits],
        cases: int = 0,
        near: Sequence[Traits] = (),
    ) -> None:
        self._cases, self._near = cases or len(failures), near
        self._traits = list(dict.fromkeys(trait for one in failures for trait in one))
        self._given = failures, passes
        self._failures, self._passes = self._table(failures), self._table([*passes, *near])

    def _table(self, rows: Sequence[Traits]) -> Array:
        cells = [[row.get(trait, math.nan) for trait in self._traits] for row in rows]
        return np.array(cells).reshape(len(rows), len(self._traits))

    def region(self) -> Region:
        """The best rule for all the failures, with its amounts at round numbers."""
        best = self._best(self._failures)
        conditions = list(best.conditions)
        for place, condition in enumerate(conditions):
            if condition.trait.kind == "amount":
                conditions[place] = _rounded(condition, self.nearest_pass(condition, conditions))
        return replace(best, conditions=tuple(conditions))

    def regions(self) -> list[Region]:
        """The same, or one rule for each of the `halves`."""
        (failures, passes), first = self._given, self.halves()
        return (
            [Survey(half, passes, self._cases, self._near).region() for half in parted(failures, first)]
            if first
            else [self.region()]
        )

    def sure_region(self) -> Region | None:
        """The rule under which most of the failures lie, and no pass. It has no amounts, which would fit by luck."""
        failing = {one: _bits(self._met(one, self._failures)) for one in self._splits()}
        passing = {one: _bits(self._met(one)) for one in failing}
        count, total = len(self._failures), len(self._passes)
        least = max(_SURE * count, _CASES_FOR_A_CONDITION * _MOST_CONDITIONS)
        found: list[Region] = []
        beam: list[tuple[Condition, ...]] = [()]
        for size in range(1, _MOST_CONDITIONS + 1):
            tried = []
            for conditions in ((*some, one) for some in beam for one in failing if one not in some):
                fail = reduce(and_, (failing[one] for one in conditions)).bit_count()
                pass_ = reduce(and_, (passing[one] for one in conditions)).bit_count()
                if fail >= least:
                    tried.append(Region(conditions, fail, pass_, _gain(fail, pass_, total)))
            found += [replace(one, score=one.fail - size * _PRICE_SHARE * count) for one in tried if not one.pass_]
            mixed = sorted((one for one in tried if one.pass_), key=lambda one: one.pass_ / one.fail**2)
            beam = [one.conditions for one in mixed[:_SHORTLIST]]
        return max(found, key=lambda one: one.score, default=None)

    def _splits(self) -> Iterator[Condition]:
        """Each flag either way, and each count above its few smallest values. A parity would be luck here."""
        for trait, values in zip(self._traits, self._failures.T, strict=True):
            if trait.kind == "flag" and trait.key != "parity":
                yield Condition(trait, 1, 1)
                if trait.otherwise:
                    yield Condition(trait, -1, 0)
            elif trait.kind == "count":
                yield from (Condition(trait, 1, bound) for bound in np.unique(values)[:_SHORTLIST].tolist())

    def nearest_pass(self, condition: Condition, conditions: Sequence[Condition]) -> float | None:
        """The nearest value beyond a condition's bound, among the passes that meet the other ``conditions``."""
        beyond = ~self._met(condition)
        for other in conditions:
            if other != condition:
                beyond &= self._met(other)
        values = self._passes[beyond, self._traits.index(condition.trait)]
        return max(values[np.isfinite(values)].tolist(), key=lambda value: condition.side * value, default=None)

    def halves(self) -> list[bool] | None:
        """Which failures belong to the first of two rules, if that describes them far better than one."""
        whole = self._best(self._failures)
        if not whole.pass_:
            return None
        best, top = None, whole.score + 2 * self._price(len(self._failures))
        for first in self._cuts():
            parts = [self._best(self._failures[chosen]) for chosen in (first, ~first)]
            # Saying which part each failure is in has its own cost.
            score = sum(part.score + part.fail * math.log(part.fail / len(first)) for part in parts)
            ruled = [part for part in parts if part.conditions]
            covered = sum(part.fail for part in ruled) >= _MOST * len(first)
            if covered and 2 * sum(part.pass_ for part in ruled) < whole.pass_ and score > top:
                best, top = first.tolist(), score
        return best

    def _cuts(self) -> Iterator[Array]:
        """Ways to part the failures: by a flag, or beyond the range of the passes."""
        seen = set()
        for trait, failing, passing in zip(self._traits, self._failures.T, self._passes.T, strict=True):
            known = passing[np.isfinite(passing)]
            tails = [failing > known.max(initial=-math.inf), failing < known.min(initial=math.inf)]
            for cut in [failing > 0] if trait.kind == "flag" else tails:
                if 0 < cut.sum() < len(cut) and cut.tobytes() not in seen:
                    seen.add(cut.tobytes())
                    yield cut

    def _met(self, condition: Condition, table: Array | None = None) -> Array:
        """Which rows of this table meet a condition, or else which passes."""
        values = (self._passes if table is None else table)[:, self._traits.index(condition.trait)]
        return np.asarray(condition.side * (values - condition.bound) >= 0)

    def _price(self, failures: int) -> float:
        return max(_PRICE, _PRICE_SHARE * _gain(failures, 0, len(self._passes)))

    def _tightest(self, failures: Array) -> Iterator[tuple[Condition, float]]:
        """Each condition that all these failures meet, and by how much it is less plain than the first."""
        ends = zip(self._traits, failures.min(axis=0).tolist(), failures.max(axis=0).tolist(), strict=True)
        for place, (trait, low, high) in enumerate(ends):
            margin = _MARGIN if trait.kind == "amount" else 0
            if not math.isnan(low) and (trait.kind != "flag" or low):
                yield Condition(trait, 1, low - margin), place * _PLAINER
            if not math.isnan(high) and (trait.kind != "flag" or (not high and trait.otherwise)):
                yield Condition(trait, -1, high + margin), place * _PLAINER

    def _best(self, failures: Array) -> Region:
        count, total, price = len(failures), len(self._passes), self._price(len(failures))
        surcharges = dict(self._tightest(failures))
        members = {one: _bits(self._met(one)) for one in surcharges}
        useful = [one for one in members if members[one].bit_count() < total]
        support = min(count, self._cases)
        few = support < _CASES_FOR_A_CONDITION
        chosen = sorted(useful, key=lambda one: members[one].bit_count())[:_SHORTLIST]
        shortlist = [
            (one, members[one], price * _DEARER[one.trait.kind] + surcharges[one]) for one in useful if one in chosen
        ]
        best = Region((), count, total, _gain(count, total, total))
        # Where nearly everything fails, the few passes are luck unless a rule leaves none of them.
        allowed = 0 if best.nearly_exact else total
        # Variations of a failure often pass, so only cases count as exceptions to what few failures share.
        cases = _bits(np.arange(total) < total - len(self._near))
        for size in range(1, min(_MOST_CONDITIONS, support + 1) + 1):
            supported = size <= 1 + support // _CASES_FOR_A_CONDITION
            allowed = min(allowed, best.pass_ // 2) if supported else 0
            for some in combinations(shortlist, size):
                conditions, sets, prices = zip(*some, strict=True)
                inside = reduce(and_, sets)
                passing, exceptions = inside.bit_count(), (inside & cases).bit_count()
                score = _gain(count, passing, total) - sum(prices)
                # A bound that is read off a few failures always fits them.
                flags = all(one.trait.kind == "flag" for one in conditions)
                lucky = few and exceptions > _EXCEPTIONS * (support if flags else 1)
                if score > best.score and passing <= allowed and not lucky and self._confirmed(conditions, support):
                    best = Region(conditions, count, passing, score)
        return best

    def _confirmed(self, conditions: Sequence[Condition], support: int) -> bool:
        """Whether each condition that so many cases could meet by luck was seen to matter.

        It was if some variation of a failure breaks that condition alone, and passes.
        """

        def is_doubtful(one: Condition) -> bool:
            if one.trait.key == "parity":
                return support < WELL_SUPPORTED
            if one.trait.kind == "flag" and len(conditions) == 1:
                return False
            if not self._near:  # nothing could be asked, so more than one case has to do
                return support == 1
            further = 0 if one.trait.kind == "flag" else WELL_SUPPORTED * (len(conditions) - 1)
            return support < max(_CASES_FOR_A_CONDITION * len(conditions), further)

        broken = [[one for one in conditions if not one.holds(passing)] for passing in self._near]
        return all([one] in broken for one in conditions if is_doubtful(one))


def _bits(members: Array) -> int:
    """A set as the bits of an integer, which are quick to intersect and count."""
    return int.from_bytes(np.packbits(members).tobytes())


def parted(items: Sequence[T], first: Sequence[bool]) -> list[list[T]]:
    """The items that are marked as ``first`` and the others, the larger part in front."""
    halves = [[one for one, side in zip(items, first, strict=True) if side is wanted] for wanted in (True, False)]
    return sorted(halves, key=len, reverse=True)


def _gain(failures: int, inside: int, passes: int) -> float:
    """How unlikely it is that all the failures fall by luck in a region with so many of the passes ``inside``."""
    return failures * math.log((failures + passes) / (failures + inside)) + (0 if inside else _PRICE)


def _rounded(condition: Condition, nearest_pass: float | None) -> Condition:
    """The same condition with the roundest bound that lies between the failures and the nearest pass."""
    limit = condition.bound - condition.side if nearest_pass is None else nearest_pass + condition.side * _MARGIN
    # A failure that lies on a round number, but for rounding, is inside that bound.
    leeway = 2 * _MARGIN * condition.side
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
