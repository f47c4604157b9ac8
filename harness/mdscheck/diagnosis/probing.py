"""Asking the target about inputs near a failing one, to test a rule and to find its thresholds."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice

import numpy as np

from mdscheck.diagnosis.regions import Condition, Region
from mdscheck.diagnosis.survey import Survey
from mdscheck.diagnosis.symptoms import Lab, Symptom, symptoms
from mdscheck.diagnosis.traits import COLUMNS, N, Traits, count_of, traits
from mdscheck.diagnosis.variations import CHANCE, REAL, SLIGHT, Variation, counts, narrowed, neighbours, scaled, subset
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial
from mdscheck.operations.arrays import spaced
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import failed
from mdscheck.operations.stress.problem import StressProblem

SMALL = 64
"""Up to this n a call costs next to nothing, so all the neighbours of an input are tried."""
_HALVINGS = 12
"""Enough to find a size up to 4,096 exactly, or an amount within 2^±100 to a few percent."""
_CLOSE_ENOUGH = 0.01
"""The logarithm of the ratio within which a threshold on an amount is known: about 2%."""
_FAR = 6
"""A bound on a size is first tried so many decades beyond the failure, where one that is luck gives way."""
_COPIES = (2, 4)
_STEPS = 60
"""How many inputs a walk tries."""
_STARTS, _TRIES, _SLIGHT_TRIES = 4, 8, 3
"""A walk starts from so many failures. To see whether one kind of change cures them, it is made so often."""


def is_comparable(trial: Trial) -> bool:
    """Whether a trial is one of valid input on which a MUST could have failed."""
    if trial.problem.defect or not trial.checks_values:
        return False
    return any(ruling.rule.level == "MUST" for ruling in trial.rulings)


@dataclass
class Prober:
    """Tries inputs for one finding for so many ``seconds``, and keeps the traits of those that fail so or pass.

    ``alike`` says whether a symptom is the finding's. An input that fails in another way counts as neither.
    ``rules`` are those that the finding fails.
    """

    lab: Lab
    alike: Callable[[Symptom], bool]
    rules: set[Rule]
    seconds: float
    failures: list[Traits] = field(default_factory=list)
    passes: list[Traits] = field(default_factory=list)
    _spent: float = 0.0
    _rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def renew(self) -> None:
        """Allow as much time again."""
        self._spent = 0.0

    def attempt(self, model: Plan, problem: AnyProblem) -> Symptom | None:
        """The finding's symptom, if it shows when ``problem`` takes the place of the first call in ``model``."""
        if self._spent > self.seconds:
            return None
        began = time.perf_counter()
        trial = self.lab.trial(model, problem)
        self._spent += time.perf_counter() - began
        return self.record(trial) if trial else None

    def record(self, trial: Trial) -> Symptom | None:
        """The finding's symptom, if this trial shows it."""
        found = next((one for one in symptoms(trial) if not one.fatal and self.alike(one)), None)
        if found:
            self.failures.append(traits(found.plan))
        elif is_comparable(trial) and not failed(trial.rulings) and self._could_fail(trial):
            self.passes.append(traits(trial.plan))
        return found

    def _could_fail(self, trial: Trial) -> bool:
        """Some rules on stress need a best known map, which most changes lose. A pass without them says little."""
        return not isinstance(trial.problem, StressProblem) or any(one.rule in self.rules for one in trial.rulings)

    def repeats(self, symptom: Symptom) -> bool:
        """Whether a failure comes again when its input is rebuilt. If not, other inputs can tell nothing."""
        if symptom.fatal or symptom.problem.defect:
            return False
        passes = len(self.passes)
        again = self.attempt(symptom.plan, subset(symptom.problem, np.arange(symptom.problem.n)))
        del self.passes[passes:]
        return again is not None

    def explore(self, symptom: Symptom) -> None:
        """Change one thing at a time in a failing input, so that a rule which fits the suite by luck is refuted."""
        if symptom.problem.n <= SMALL and self.repeats(symptom):
            for problem in neighbours(symptom.problem):
                self.attempt(symptom.plan, problem)
            if symptom.plan.layout:
                self.attempt(replace(symptom.plan, layout=None), symptom.problem)

    def wander(self, failures: Sequence[Symptom], region: Region) -> None:
        """Walk at random among failing inputs, away from what the known ones share by luck.

        Most steps start from a failure that lies furthest out on one of the region's conditions.
        """
        reached = [(one, traits(one.plan)) for one in _starts(failures) if self.repeats(one)]
        changes, rng = list(REAL.values()), self._rng
        for condition in islice(cycle([None, *region.conditions]), _STEPS if reached else 0):
            choice = reached
            if condition:
                edge = min(condition.margin(known) for _, known in reached)
                choice = [pair for pair in reached if condition.margin(pair[1]) == edge]
            last, _ = choice[rng.integers(len(choice))]
            problem = last.problem
            while problem is last.problem:
                problem = changes[rng.integers(len(changes))](problem, rng)
            # A table of zeros fails for reasons of its own.
            if problem.n <= SMALL and problem.main.any() and (found := self.attempt(last.plan, problem)):
                reached.append((found, self.failures[-1]))

    def hinge(self, failures: Sequence[Symptom]) -> str | None:
        """What these failures hang on, in words; or that no change cures them."""
        before = len(self.failures)
        if cure := self.cure(failures, SLIGHT | REAL):
            return cure
        return "and every variation of them that was tried" if len(self.failures) >= before + _SLIGHT_TRIES else None

    def cure(self, failures: Sequence[Symptom], changes: Mapping[str, Variation]) -> str | None:
        """The first of these kinds of change that cures one of the failures, in words."""
        starts = _starts(failures) or [one for one in failures[:1] if not one.fatal]
        passes = len(self.passes)
        for cure, change in changes.items():
            for symptom in islice(cycle(starts), _TRIES if cure in REAL else _SLIGHT_TRIES):
                self.attempt(symptom.plan, change(symptom.problem, self._rng))
                if len(self.passes) > passes:
                    # The change is the cure only if the input itself still fails.
                    self.renew()
                    return depending_on(cure if self.attempt(symptom.plan, symptom.problem) else CHANCE)
        return None

    def sharpen(self, region: Region, survey: Survey, failures: Sequence[tuple[Symptom, Traits]]) -> None:
        """Close the gap at each threshold of a region, starting from the failure that lies nearest to it."""
        for condition in region.conditions:
            trait = condition.trait
            symptom, known = min(failures, key=lambda one: (abs(condition.margin(one[1])), one[0].problem.n))
            nearest = survey.nearest_pass(condition, region.conditions)
            if nearest is not None and _moved(symptom.problem, condition, 0, 0) and self.repeats(symptom):
                far = known[trait] - condition.side * _FAR * trait.power
                if not trait.power or not self._fails_at(symptom, condition, known[trait], far):
                    self._bisect(symptom, condition, known[trait], nearest)
            elif trait is N and condition.side < 0 and symptom.problem.n <= SMALL and self.repeats(symptom):
                # Few failures are small by chance. If so, they fail too with each object repeated.
                for copies in _COPIES:
                    self.attempt(symptom.plan, subset(symptom.problem, np.tile(np.arange(symptom.problem.n), copies)))

    def overstep(self, region: Region, failures: Sequence[tuple[Symptom, Traits]]) -> None:
        """Move several failures just past each bound on a count, since it was found on one shape alone."""
        for condition in (one for one in region.conditions if one.trait.kind == "count"):
            for place in spaced(len(failures), _STARTS):
                symptom, known = failures[place]
                if not symptom.fatal and condition.holds(known) and condition.bound - condition.side > 0:
                    self._fails_at(symptom, condition, known[condition.trait], condition.bound - condition.side)

    def _bisect(self, symptom: Symptom, condition: Condition, start: float, good: float) -> None:
        whole, bad = condition.trait.kind == "count", start
        for _ in range(_HALVINGS):
            if abs(good - bad) <= (1 if whole else _CLOSE_ENOUGH):
                return
            middle = (good + bad) // 2 if whole else (good + bad) / 2
            good, bad = (good, middle) if self._fails_at(symptom, condition, start, middle) else (middle, bad)

    def _fails_at(self, symptom: Symptom, condition: Condition, start: float, goal: float) -> bool:
        problem = _moved(symptom.problem, condition, start, goal)
        return bool(problem and self.attempt(symptom.plan, problem))


def depending_on(cure: str) -> str:
    """The words for failures that this kind of change cures."""
    return f"depending on {cure}"


def _starts(failures: Sequence[Symptom]) -> list[Symptom]:
    """A few small failures, which differ as much as their order by size makes them."""
    small = [one for one in failures if one.problem.n <= SMALL and not one.fatal]
    return [small[place] for place in spaced(len(small), _STARTS)]


def _moved(problem: AnyProblem, condition: Condition, start: float, goal: float) -> AnyProblem | None:
    """The problem with a trait moved from its own value, ``start``, to ``goal``; None if that cannot be done."""
    trait = condition.trait
    if trait is N:
        # More objects can only be had by repeating some, which would change other traits too.
        return subset(problem, spaced(problem.n, int(goal) or problem.n)) if condition.side > 0 else None
    if trait is COLUMNS:
        return narrowed(problem, int(goal) or 1) if condition.side > 0 else None
    if trait.power:
        return scaled(problem, math.pow(10, (goal - start) / trait.power))
    name = next((name for name in counts(problem) if count_of(name) == trait), None)
    return problem.variant({name: int(goal)}) if name else None
