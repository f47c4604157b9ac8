"""Asking the target about inputs near a failing one, to test a rule and to find its thresholds."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mdscheck.diagnosis.regions import Condition, Region, Survey
from mdscheck.diagnosis.symptoms import Lab, Symptom, symptoms
from mdscheck.diagnosis.traits import N, Traits, count_of, traits
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial
from mdscheck.operations.arrays import as_float, spaced
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rulings import failed
from mdscheck.operations.stress.problem import StressProblem
from mdsref.numbers import Array

_SMALL = 64
"""Up to this n a call costs next to nothing, so all the neighbours of an input are tried."""
_HALVINGS = 12
"""Enough to find a size up to 4,096 exactly, or an amount within 2^±100 to a few percent."""
_CLOSE_ENOUGH = 0.01
"""The logarithm of the ratio within which a threshold on an amount is known: about 2%."""
_COPIES = (2, 4)
_OTHER_SCALES = (2.0**-60, 2.0**-20, 2.0**-6, 0.3, 3.0, 2.0**6, 2.0**20, 2.0**60)


def subset(problem: AnyProblem, rows: Array) -> AnyProblem:
    """The problem with these objects only. An object can be named more than once. Shares still sum to 1."""
    some = problem.related("relabelled", rows, 0)[0]
    lists = {name: A for name, A in problem.args.items() if isinstance(A, np.ndarray) and A.ndim == 1}
    shares = [name for name, A in lists.items() if name not in problem.scalable and math.isclose(A.sum(), 1)]
    return some.variant({name: some.args[name] / some.args[name].sum() for name in shares}) if shares else some


def mapped(problem: AnyProblem, change: Callable[[Array], Array]) -> AnyProblem:
    """The problem with every argument that has units changed by this function."""
    given = {name: problem.args[name] for name in problem.scalable if problem.args.get(name) is not None}
    return problem.variant({name: change(as_float(value)) for name, value in given.items()})


def scaled(problem: AnyProblem, factor: float) -> AnyProblem:
    """The problem in other units."""
    return mapped(problem, lambda A: A * factor)


def counts(problem: AnyProblem) -> dict[str, int]:
    """The arguments that are whole numbers, such as k."""
    return {name: value for name, value in problem.args.items() if isinstance(value, int)}


def is_comparable(trial: Trial) -> bool:
    """Whether a trial is one of valid input on which a MUST could have failed."""
    if trial.problem.defect or not trial.checks_values:
        return False
    return any(ruling.rule.level == "MUST" for ruling in trial.rulings)


@dataclass
class Prober:
    """Tries inputs for one finding for so many ``seconds``, and keeps the traits of those that fail so or pass.

    ``alike`` says whether a symptom is the finding's. An input that fails in another way counts as neither.
    """

    lab: Lab
    alike: Callable[[Symptom], bool]
    seconds: float
    failures: list[Traits] = field(default_factory=list)
    passes: list[Traits] = field(default_factory=list)
    _spent: float = 0.0

    def renew(self) -> None:
        """Allow as much time again."""
        self._spent = 0.0

    def attempt(self, model: Plan, problem: AnyProblem) -> Symptom | None:
        """The finding's symptom, if it shows when ``problem`` takes the place of the first call in ``model``."""
        session = self.lab.session
        if session is None or problem.defect or problem.n > CHEAP_UP_TO or self._spent > self.seconds:
            return None
        plan = _replanned(model, problem)
        if plan.exemption(session.hello):
            return None
        began = time.perf_counter()
        trial = Trial.of(plan, [session.ask(request) for request in plan.requests])
        self._spent += time.perf_counter() - began
        found = next((one for one in symptoms(trial) if not one.fatal and self.alike(one)), None)
        if found:
            self.failures.append(traits(found.plan))
        elif is_comparable(trial) and not failed(trial.rulings) and not _judged_leniently(model, problem):
            self.passes.append(traits(plan))
        return found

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
        if symptom.problem.n <= _SMALL and self.repeats(symptom):
            for problem in _neighbours(symptom.problem):
                self.attempt(symptom.plan, problem)
            if symptom.plan.layout:
                self.attempt(replace(symptom.plan, layout=None), symptom.problem)

    def sharpen(self, region: Region, survey: Survey, failures: Sequence[tuple[Symptom, Traits]]) -> None:
        """Close the gap at each threshold of a region, starting from the failure that lies nearest to it."""
        for condition in region.conditions:
            trait = condition.trait
            symptom, known = min(failures, key=lambda one: (condition.side * one[1][trait], one[0].problem.n))
            nearest = survey.nearest_pass(condition, region.conditions)
            if nearest is not None and _moved(symptom.problem, condition, 0, 0) and self.repeats(symptom):
                self._bisect(symptom, condition, known[trait], nearest)
            elif trait is N and condition.side < 0 and symptom.problem.n <= _SMALL and self.repeats(symptom):
                # Few failures are small by chance. If so, they fail too with each object repeated.
                for copies in _COPIES:
                    self.attempt(symptom.plan, subset(symptom.problem, np.tile(np.arange(symptom.problem.n), copies)))

    def _bisect(self, symptom: Symptom, condition: Condition, start: float, good: float) -> None:
        whole, bad = condition.trait.kind == "count", start
        for _ in range(_HALVINGS):
            if abs(good - bad) <= (1 if whole else _CLOSE_ENOUGH):
                return
            middle = (good + bad) // 2 if whole else (good + bad) / 2
            problem = _moved(symptom.problem, condition, start, middle)
            fails = problem and self.attempt(symptom.plan, problem)
            good, bad = (good, middle) if fails else (middle, bad)


def _judged_leniently(model: Plan, problem: AnyProblem) -> bool:
    """A stress case knows its best map. With objects left out that is lost, and a pass then says little."""
    return isinstance(problem, StressProblem) and problem.n != model.problems[0].n


def _moved(problem: AnyProblem, condition: Condition, start: float, goal: float) -> AnyProblem | None:
    """The problem with a trait moved from its own value, ``start``, to ``goal``; None if that cannot be done."""
    trait = condition.trait
    if trait is N:
        # More objects can only be had by repeating some, which would change other traits too.
        return subset(problem, spaced(problem.n, int(goal) or problem.n)) if condition.side > 0 else None
    if trait.power:
        return scaled(problem, math.pow(10, (goal - start) / trait.power))
    name = next((name for name in counts(problem) if count_of(name) == trait), None)
    return problem.variant({name: int(goal)}) if name else None


def _neighbours(problem: AnyProblem) -> Iterator[AnyProblem]:
    n = problem.n
    yield from (scaled(problem, factor) for factor in _OTHER_SCALES)
    yield subset(problem, np.arange(n)[::-1])
    yield from (subset(problem, spaced(n, count)) for count in sorted({n - 1, n // 2} - {0, 1}))
    for name, value in counts(problem).items():
        yield from (problem.variant({name: other}) for other in (value - 1, value + 1))


def _replanned(model: Plan, problem: AnyProblem) -> Plan:
    dtype = None if problem.main.dtype == float else problem.main.dtype.name
    plan = replace(model.only(problem), dtype=dtype)
    if not (link := model.link):
        return plan
    link = replace(link, order=np.argsort(link.order[: problem.n])) if problem.n < len(link.order) else link
    link = replace(link, order=np.arange(problem.n)[::-1]) if problem.n > len(link.order) else link
    return replace(plan, problems=[problem, *problem.related(link.relation, link.order, link.shift)], link=link)
