"""When a fault strikes: a rule from the cases, put to the test on inputs that could refute it."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from mdscheck.diagnosis.probing import SMALL, Prober, depending_on
from mdscheck.diagnosis.regions import Region
from mdscheck.diagnosis.survey import Survey, Tried
from mdscheck.diagnosis.symptoms import Symptom
from mdscheck.diagnosis.traits import Traits, traits
from mdscheck.diagnosis.variations import CHANCE, IN_OTHER_UNITS, SLIGHT
from mdscheck.judging.trial import Trial
from mdscheck.operations.stress.problem import StressProblem

_ROUNDS = 3
"""A rule that gives way is fitted and tested again, so often at most."""
_ENOUGH_FOR_A_FLAG = 10
"""One flag that so many failing cases share needs no walk to test it."""
_ENOUGH_FOR_A_PART = 8
"""A rule that covers only a part of the failing cases must cover so many."""

Measured = tuple[Symptom, Traits]


def independence(failures: Sequence[Symptom]) -> float:
    """What each of these cases counts for, as evidence. The m cases of one sweep count as √m."""
    sweeps = Counter(symptom.whole.plan.id.partition("[")[0] for symptom in failures)
    return sum(map(math.sqrt, sweeps.values())) / len(failures)


class Bounder:
    """Finds the rule for some ``failures``, which come smallest first, against the traits of the cases that pass.

    ``sample`` gives the target's trials on random inputs.
    """

    def __init__(
        self,
        failures: Sequence[Measured],
        passes: Sequence[Traits],
        prober: Prober,
        sample: Callable[[], Sequence[Trial]],
    ) -> None:
        self._failures, self._prober, self._sample = failures, prober, sample
        self._slow = isinstance(failures[0][0].problem, StressProblem)
        self._cases = Tried([measured for _, measured in failures], passes)
        self._weight = independence([symptom for symptom, _ in failures])

    def _survey(self, *, trusting: bool = False) -> Survey:
        variations = Tried(list(self._prober.failures), list(self._prober.passes))
        return Survey(self._cases, variations, None if trusting else self._weight)

    def regions(self, example: Symptom, *, may_part: bool) -> list[Region]:
        """One rule, or two if the failures ``may_part``. The ``example`` is the one that is quickest to ask about."""
        first = self._survey().region()
        if self._slow and self._is_beyond_doubt(first) and first.pass_:
            return [by_the_cases(first, self._cases)]
        starts = [(example, traits(example.plan)), *self._failures]
        self._attack(starts)
        regions = self._survey().regions() if may_part else [self._survey().region()]
        counted = [by_the_cases(region, self._cases) for region in regions]
        # Where only new inputs fail, it is by another fault.
        counted = [region for region in counted if region.fail] or counted
        if first.conditions and self._rests_on_flags(first) and _says_more(first, counted):
            # Failures were found outside it, but they were looked for.
            exceptions = first.pass_ + sum(map(first.holds, self._prober.passes))
            kept = by_the_cases(replace(first, pass_=exceptions), self._cases)
            return [self._qualified(kept, starts), replace(first, conditions=())]
        if not any(region.tells for region in counted):
            return self._without_a_rule(counted[0], starts)
        qualified = [self._qualified(region, starts) for region in counted]
        if any(region.hinge == depending_on(CHANCE) for region in qualified):
            # What such failures share, they share by the order of the calls.
            return [by_the_cases(replace(first, conditions=(), pass_=1, hinge=depending_on(CHANCE)), self._cases)]
        return qualified

    def _qualified(self, region: Region, starts: Sequence[Measured]) -> Region:
        """A rule with exceptions, and what its failures hang on that no trait measures."""
        inside = [symptom for symptom, measured in starts if region.holds(measured) and symptom.problem.n <= SMALL]
        if self._slow or not region.conditions or not region.pass_ or not inside:
            return region
        # Other units would leave a region that bounds the size, and would turn integers into doubles.
        fixed = any(one.trait.power or one.trait.key == "type" for one in region.conditions)
        return replace(region, hinge=self._prober.cure(inside, SLIGHT if fixed else SLIGHT | IN_OTHER_UNITS))

    def _is_beyond_doubt(self, region: Region) -> bool:
        """Whether many cases share one flag, or else nearly all inputs fail."""
        return region.tells and len(region.conditions) <= 1 and self._rests_on_flags(region)

    def _rests_on_flags(self, region: Region) -> bool:
        flags = all(condition.trait.kind == "flag" for condition in region.conditions)
        return flags and len(self._failures) >= _ENOUGH_FOR_A_FLAG

    def _attack(self, starts: Sequence[Measured]) -> None:
        """Find the thresholds of the likeliest rule, and look for failures outside it."""
        prober, symptoms = self._prober, [symptom for symptom, _ in starts]
        prober.renew()
        prober.explore(symptoms[0])
        if len(self._failures) > 1 and not self._slow:
            prober.explore(symptoms[len(symptoms) // 2])
        for turn in range(_ROUNDS):
            survey = self._survey(trusting=True)
            prober.sharpen(survey.region(), survey, starts)
            region = self._survey(trusting=True).region()
            beyond_doubt = self._is_beyond_doubt(region)
            # Even then, a promise that every such input fails is worth a test.
            if not turn and not self._slow and not (beyond_doubt and region.pass_):
                for trial in self._sample():
                    prober.record(trial)
            if beyond_doubt:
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
            if not sure or len(inside) < _ENOUGH_FOR_A_PART:
                break
            prober.renew()
            prober.explore(inside[0])
            prober.wander(inside, sure)
            if not any(map(sure.holds, prober.passes)):
                return [sure, whole]
        prober.renew()
        return [replace(whole, hinge=prober.hinge([symptom for symptom, _ in starts]))]


def _says_more(region: Region, others: Sequence[Region]) -> bool:
    """Whether the others give no rule, or only rules under which most inputs pass, and this one does not."""
    if not any(other.tells for other in others):
        return True
    return region.fail > region.pass_ and all(other.fail < other.pass_ for other in others)


def by_the_cases(region: Region, cases: Tried) -> Region:
    """The region with the counts of cases alone, which a reader can check. An exception that was found stays one."""
    passing = max(sum(map(region.holds, cases.passes)), min(region.pass_, 1))
    return replace(region, fail=sum(map(region.holds, cases.failures)), pass_=passing)
