"""Fitting the simplest rule on the input to what fails and what passes, without believing what luck could give."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, compress
from operator import and_
from typing import TypeVar

import numpy as np

from mdscheck.diagnosis.regions import MARGIN, Condition, Region, rounded
from mdscheck.diagnosis.traits import N, Traits
from mdsref.numbers import Array

T = TypeVar("T")

_MOST_CONDITIONS = 3
"""A longer rule is no longer simple."""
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
_SURPRISE = {"flag": 6.0, "count": 8.0, "amount": 8.0}
"""A condition is believed if luck would give it once in e to this power. About a hundred are tried."""
_PARITY_SURPRISE = 10.0
"""Cases use few sizes, so they often share a divisor."""
_FEW = 8
"""Fewer cases than this, with all their variations, fit a bound on an amount and another bound by luck."""
_MANY = 24
"""A bound on a ratio stands beside other conditions only if so many cases fail."""
_MOST = 0.75
"""Two rules must cover this share of the failures. The rest may be scattered."""
_EXCEPTIONS = 4
"""Two rules that have more passes than this for each failure say too little."""
_SURE, _FEWEST_SURE = 0.25, 12
"""A rule that covers only a part of the failures must cover this share, and so many."""


@dataclass(frozen=True)
class Tried:
    """The traits of inputs that fail, and of inputs that pass."""

    failures: Sequence[Traits] = ()
    passes: Sequence[Traits] = ()


NOTHING = Tried()


class Survey:
    """The ``cases``, and the ``variations`` of their failures that the target was asked about, as tables of traits.

    Cases of one sweep are much alike, so each counts as this ``weight`` of an independent one. Without a weight
    every condition is believed, which serves to choose what to ask next.
    """

    def __init__(self, cases: Tried, variations: Tried = NOTHING, weight: float | None = None) -> None:
        self._cases, self._variations, self._weight = cases, variations, weight
        failures, passes = [*cases.failures, *variations.failures], [*cases.passes, *variations.passes]
        self._traits = list(dict.fromkeys(trait for one in failures for trait in one))
        self._failures, self._passes = self._table(failures), self._table(passes)
        self._passing_cases = _bits(np.arange(len(passes)) < len(cases.passes))

    def _table(self, rows: Sequence[Traits]) -> Array:
        cells = [[row.get(trait, math.nan) for trait in self._traits] for row in rows]
        return np.array(cells).reshape(len(rows), len(self._traits))

    def region(self) -> Region:
        """The best rule for all the failures, with its amounts at round numbers."""
        return self._rounded(self._best(np.ones(len(self._failures), bool)))

    def _rounded(self, best: Region) -> Region:
        conditions = list(best.conditions)
        for place, condition in enumerate(conditions):
            if condition.trait.kind == "amount":
                conditions[place] = rounded(condition, self.nearest_pass(condition, conditions))
        return replace(best, conditions=tuple(conditions))

    def regions(self) -> list[Region]:
        """The same, or one rule for each of the `halves`, the larger first."""
        if not (first := self.halves()):
            return [self.region()]
        halves = sorted([first, [not one for one in first]], key=sum, reverse=True)
        return [self._of(half).region() for half in halves]

    def _of(self, chosen: list[bool]) -> "Survey":
        """The survey with these failures alone."""
        cases = replace(self._cases, failures=list(compress(self._cases.failures, chosen)))
        varied = list(compress(self._variations.failures, chosen[len(self._cases.failures) :]))
        return Survey(cases, replace(self._variations, failures=varied), self._weight)

    def sure_region(self) -> Region | None:
        """The rule under which most of the failures lie, and no pass."""
        failing = {one: _bits(self._met(one, self._failures)) for one in self._splits()}
        passing = {one: _bits(self._met(one, self._passes)) for one in failing}
        count = len(self._failures)
        found: list[Region] = []
        beam: list[tuple[Condition, ...]] = [()]
        for size in range(1, _MOST_CONDITIONS + 1):
            tried = []
            for conditions in ((*some, one) for some in beam for one in failing if one not in some):
                fail = reduce(and_, (failing[one] for one in conditions)).bit_count()
                pass_ = reduce(and_, (passing[one] for one in conditions)).bit_count()
                if fail >= max(_SURE * count, _FEWEST_SURE):
                    tried.append(Region(conditions, fail, pass_, fail - size * _PRICE_SHARE * count))
            found += [one for one in tried if not one.pass_]
            mixed = sorted((one for one in tried if one.pass_), key=lambda one: one.pass_ / one.fail**2)
            beam = [one.conditions for one in mixed[:_SHORTLIST]]
        return self._rounded(max(found, key=lambda one: one.score)) if found else None

    def _splits(self) -> Iterator[Condition]:
        """Each flag either way, each count above its few smallest values, and each size beyond all the passes.

        A parity or a ratio would be luck here.
        """
        for trait, values, passing in zip(self._traits, self._failures.T, self._passes.T, strict=True):
            if trait.kind == "flag" and trait.key != "parity":
                yield Condition(trait, 1, 1)
                if trait.otherwise:
                    yield Condition(trait, -1, 0)
            elif trait.kind == "count":
                yield from (Condition(trait, 1, bound) for bound in np.unique(values)[:_SHORTLIST].tolist())
            elif trait.power:
                for side in (1, -1):
                    beyond = side * values[side * values > np.fmax.reduce(side * passing, initial=-math.inf)]
                    if beyond.size:
                        yield Condition(trait, side, side * (float(beyond.min()) - MARGIN))

    def nearest_pass(self, condition: Condition, conditions: Sequence[Condition]) -> float | None:
        """The nearest value beyond a condition's bound, among the passes that meet the other ``conditions``."""
        beyond = ~self._met(condition, self._passes)
        for other in conditions:
            if other != condition:
                beyond &= self._met(other, self._passes)
        values = self._passes[beyond, self._traits.index(condition.trait)]
        return max(values[np.isfinite(values)].tolist(), key=lambda value: condition.side * value, default=None)

    def halves(self) -> list[bool] | None:
        """Which failures belong to the first of two rules, if that describes them far better than one."""
        whole = self._best(np.ones(len(self._failures), bool))
        if not whole.pass_:
            return None
        best, top = None, whole.score + 2 * self._price(len(self._failures))
        for first in self._cuts():
            parts = [self._best(chosen) for chosen in (first, ~first)]
            # Saying which part each failure is in has its own cost.
            score = sum(part.score + part.fail * math.log(part.fail / len(first)) for part in parts)
            ruled = [part for part in parts if part.conditions]
            covered = sum(part.fail for part in ruled) >= _MOST * len(first)
            exceptions = sum(part.pass_ for part in ruled)
            if covered and exceptions < min(whole.pass_ / 2, _EXCEPTIONS * len(first)) and score > top:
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

    def _met(self, condition: Condition, table: Array) -> Array:
        return np.asarray(condition.side * (table[:, self._traits.index(condition.trait)] - condition.bound) >= 0)

    def _price(self, failures: int) -> float:
        return max(_PRICE, _PRICE_SHARE * _gain(failures, 0, len(self._passes)))

    def _tightest(self, failures: Array) -> Iterator[tuple[Condition, float]]:
        """Each condition that all these failures meet, and by how much it is less plain than the first."""
        ends = zip(self._traits, failures.min(axis=0).tolist(), failures.max(axis=0).tolist(), strict=True)
        for place, (trait, low, high) in enumerate(ends):
            margin = MARGIN if trait.kind == "amount" else 0
            if not math.isnan(low) and (trait.kind != "flag" or low):
                yield Condition(trait, 1, low - margin), place * _PLAINER
            if not math.isnan(high) and (trait.kind != "flag" or (not high and trait.otherwise)):
                yield Condition(trait, -1, high + margin), place * _PLAINER

    def _best(self, chosen: Array) -> Region:
        """The best rule for the ``chosen`` failures."""
        count, total = int(chosen.sum()), len(self._passes)
        cases, price = int(chosen[: len(self._cases.failures)].sum()), self._price(count)
        surcharges = dict(self._tightest(self._failures[chosen]))
        members = {one: _bits(self._met(one, self._passes)) for one in surcharges}
        useful = [one for one in members if members[one].bit_count() < total]
        narrowest = sorted(useful, key=lambda one: members[one].bit_count())[:_SHORTLIST]
        shortlist = [
            (one, members[one], price * _DEARER[one.trait.kind] + surcharges[one]) for one in useful if one in narrowest
        ]
        best = Region((), count, total, _gain(count, total, total))
        # Where nearly everything fails, the few passes are luck unless a rule leaves none of them.
        allowed = 0 if best.nearly_exact else total
        for size in range(1, _MOST_CONDITIONS + 1):
            allowed = min(allowed, best.pass_ // 2)
            for some in combinations(shortlist, size):
                conditions, sets, prices = zip(*some, strict=True)
                passing = reduce(and_, sets).bit_count()
                score = _gain(count, passing, total) - sum(prices)
                if score > best.score and passing <= allowed and self._believed(conditions, sets, cases, count - cases):
                    best = Region(conditions, count, passing, score)
        return best

    def _believed(self, conditions: Sequence[Condition], sets: Sequence[int], cases: int, varied: int) -> bool:
        """Whether each condition, given the others, parts failures from passes more cleanly than luck would.

        ``sets`` are the passes that meet each. So many ``cases`` fail, and so many ``varied`` inputs.
        """
        if self._weight is None:
            return True
        bounds = [condition.trait.kind for condition in conditions if condition.trait.kind != "flag"]
        if cases < _FEW and len(bounds) > 1 and "amount" in bounds:
            return False
        every, inside = _bits(np.ones(len(self._passes), bool)), reduce(and_, sets)
        exceptions = (inside & self._passing_cases).bit_count()
        for place, condition in enumerate(conditions):
            ratio_among_others = condition.trait.kind == "amount" and len(conditions) > 1 and cases < _MANY
            if _is_often_a_proxy(condition) and (exceptions > cases or ratio_among_others):
                return False
            excluded = reduce(and_, (*sets[:place], *sets[place + 1 :]), every) & ~inside
            beyond = (excluded & self._passing_cases).bit_count()
            surprise = self._weight * _surprise(cases, exceptions, beyond)
            # No variation changes the parity of n alone.
            if condition.trait.key != "parity":
                surprise += _surprise(varied, inside.bit_count() - exceptions, excluded.bit_count() - beyond)
            # Faults strike at special inputs, so one rare flag needs little else to speak for it.
            special = len(conditions) == 1 and condition.trait.kind == "flag" and exceptions <= cases
            needed = _PRICE if special else _SURPRISE[condition.trait.kind]
            if surprise < (_PARITY_SURPRISE if condition.trait.key == "parity" else needed):
                return False
        return True


def parted(items: Sequence[T], first: Sequence[bool]) -> list[list[T]]:
    """The items that are marked as ``first`` and the others, the larger part in front."""
    halves = [[one for one, side in zip(items, first, strict=True) if side is wanted] for wanted in (True, False)]
    return sorted(halves, key=len, reverse=True)


def _is_often_a_proxy(condition: Condition) -> bool:
    """Special shapes are mostly small, and have ratios of their own. Such a bound counts only if most inside fail."""
    trait = condition.trait
    return (trait is N and condition.side < 0) or (trait.kind == "amount" and not trait.power)


def _bits(members: Array) -> int:
    """A set as the bits of an integer, which are quick to intersect and count."""
    return int.from_bytes(np.packbits(members).tobytes())


def _gain(failures: int, inside: int, passes: int) -> float:
    """How unlikely it is that all the failures fall by luck in a region with so many of the passes ``inside``."""
    return failures * math.log((failures + passes) / (failures + inside)) + (0 if inside else _PRICE)


def _surprise(failures: int, inside: int, beyond: int) -> float:
    """−log p in Fisher's exact test, where all the failures lie with the passes ``inside``, and none ``beyond``."""

    def log_ways(passes: int) -> float:
        return math.lgamma(failures + passes + 1) - math.lgamma(passes + 1)

    return log_ways(inside + beyond) - log_ways(inside)
