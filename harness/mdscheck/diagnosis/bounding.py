"""When a fault strikes: a rule from the cases, put to the test on inputs that could refute it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from mdscheck.diagnosis.probing import Prober
from mdscheck.diagnosis.regions import Region
from mdscheck.diagnosis.survey import Survey, Tried
from mdscheck.diagnosis.symptoms import Symptom
from mdscheck.diagnosis.traits import Traits, traits
from mdscheck.operations.stress.problem import StressProblem

_ROUNDS = 3
"""A rule that gives way is fitted and tested again, so often at most."""
_ENOUGH_FOR_A_FLAG = 10
"""One flag that so many failing cases share needs no walk to test it."""

Measured = tuple[Symptom, Traits]


def independence(failures: Sequence[Symptom]) -> float:
    """What each of these cases counts for, as evidence. The m cases of one sweep count as √m."""
    sweeps = Counter(symptom.whole.plan.id.partition("[")[0] for symptom in failures)
    return sum(map(math.sqrt, sweeps.values())) / len(failures)


class Bounder:
    """Finds the rule for some ``failures``, which come smallest first, against the traits of the cases that pass."""

    def __init__(self, failures: Sequence[Measured], passes: Sequence[Traits], prober: Prober) -> None:
        self._failures, self._prober = failures, prober
        self._cases = Tried([measured for _, measured in failures], passes)
        self._weight = independence([symptom for symptom, _ in failures])

    def _survey(self, *, trusting: bool = False) -> Survey:
        variations = Tried(list(self._prober.failures), list(self._prober.passes))
        return Survey(self._cases, variations, None if trusting else self._weight)

    def regions(self, example: Symptom, *, may_part: bool) -> list[Region]:
        """One rule, or two if the failures ``may_part``. The ``example`` is the one that is quickest to ask about."""
        first = self._survey().region()
        if self._is_beyond_doubt(first) and first.pass_:
            return [by_the_cases(first, self._cases)]
        starts = [(example, traits(example.plan)), *self._failures]
        self._attack(starts)
        regions = self._survey().regions() if may_part else [self._survey().region()]
        counted = [by_the_cases(region, self._cases) for region in regions]
        # Where only new inputs fail, it is by another fault.
        counted = [region for region in counted if region.fail] or counted
        return counted if any(region.tells for region in counted) else self._without_a_rule(counted[0], starts)

    def _is_beyond_doubt(self, region: Region) -> bool:
        """Whether many cases share one flag, or else nearly all inputs fail."""
        simple = len(region.conditions) <= 1 and all(one.trait.kind == "flag" for one in region.conditions)
        return region.tells and simple and len(self._failures) >= _ENOUGH_FOR_A_FLAG

    def _attack(self, starts: Sequence[Measured]) -> None:
        """Find the thresholds of the likeliest rule, and look for failures outside it."""
        prober, symptoms = self._prober, [symptom for symptom, _ in starts]
        prober.renew()
        prober.explore(symptoms[0])
        if len(self._failures) > 1 and not isinstance(symptoms[0].problem, StressProblem):  # those are too slow
            prober.explore(symptoms[len(symptoms) // 2])
        for _ in range(_ROUNDS):
            survey = self._survey(trusting=True)
            prober.sharpen(survey.region(), survey, starts)
            region = self._survey(trusting=True).region()
            if self._is_beyond_doubt(region):
                return
            prober.overstep(region, starts)
            prober.wander(symptoms, region)
            if all(map(region.holds, prober.failures)) and region.keys == self._survey().region().keys:
                return

    def _without_a_rule(self, whole: Region, starts: Sequence[Measured]) -> list[Region]:
        """Where no rule covers all failures: one under which every input fails, or else what the failures hang on."""
        prober = self._prober
        for _ in range(_ROUNDS):
            sure = self._survey().sure_region()
            inside = [symptom for symptom, measured in starts if sure and sure.holds(measured)]
            if not sure or len(inside) < _ENOUGH_FOR_A_FLAG:
                break
            prober.renew()
            prober.explore(inside[0])
            prober.wander(inside, sure)
            if not any(map(sure.holds, prober.passes)):
                return [sure, whole]
        prober.renew()
        return [replace(whole, hinge=prober.hinge([symptom for symptom, _ in starts]))]


def by_the_cases(region: Region, cases: Tried) -> Region:
    """The region with the counts of cases alone, which a reader can check. An exception that was found stays one."""
    passing = max(sum(map(region.holds, cases.passes)), min(region.pass_, 1))
    return replace(region, fail=sum(map(region.holds, cases.failures)), pass_=passing)
