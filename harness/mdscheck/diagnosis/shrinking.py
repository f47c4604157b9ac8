"""The smallest input that shows a failure: few objects, round numbers, and an error that is plain to the eye."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mdscheck.diagnosis.literals import MAX_ENTRIES
from mdscheck.diagnosis.probing import Prober
from mdscheck.diagnosis.symptoms import Symptom
from mdscheck.diagnosis.variations import counts, mapped, scaled, subset
from mdscheck.operations.arrays import spaced
from mdscheck.operations.problem import AnyProblem, SquareProblem

_ATTEMPTS = 24
"""The inputs that are tried in each stage."""
_STARTS = 6
"""The failures that are tried as a start, in search of one that does not hang on rounding."""
_PLAIN = 0.01
"""An error of this size shows in the second digit. A larger one is no plainer."""
_KEPT_SHARE = 0.5
"""A smaller input must keep this share of an error that is not plain."""
_NUDGES = (1, -2, 3)
"""A failure hangs on rounding if it goes away when the input is moved by these units in the last place."""
_COSTLY = 64
"""Past this n, one nudge has to do."""
_FEW = 12
"""Up to this n, each object is dropped in turn. Above it, a few objects are repeated in place of many."""
_MOST_DIGITS = 3


def plainness(symptom: Symptom) -> float:
    """How easily a failure is seen: its relative error up to `_PLAIN`, which no answer at all also has."""
    errors = [ruling.error for ruling in symptom.rulings]
    return min(_PLAIN, max(_PLAIN if error is None else error for error in errors))


def clearest(failures: Sequence[Symptom]) -> list[Symptom]:
    """These failures, which come smallest first, with the plain ones in front."""
    return sorted(failures, key=lambda symptom: -math.floor(math.log10(plainness(symptom) or 1e-99)))


def shrunk(failures: Sequence[Symptom], prober: Prober, keeps: Callable[[Symptom], bool]) -> Symptom:
    """The failure of the simplest input that can be reached from one of these, or else the clearest of them.

    ``keeps`` says whether a failure still shows what the example should.
    """
    ordered = clearest(failures)

    def is_steady(symptom: Symptom) -> bool:
        nudges = _NUDGES if symptom.problem.n <= _COSTLY else _NUDGES[:1]
        return all(prober.attempt(symptom.plan, symptom.problem.nudged(ulps)) for ulps in nudges)

    starts = [symptom for symptom in ordered[:_STARTS] if prober.repeats(symptom)]
    if not starts:
        return ordered[0]
    steady = next(filter(is_steady, starts), None)
    best = steady or starts[0]
    least = plainness(best) * _KEPT_SHARE
    for simpler in (_smaller_counts, _fewer_objects, _smaller_counts, _fewer_objects, _repeated_objects, _rounder):
        candidates, attempts = simpler(best.problem), 0
        while attempts < _ATTEMPTS and (problem := next(candidates, None)):
            # A table of zeros fails for reasons of its own.
            found = prober.attempt(best.plan, problem) if problem.main.any() else None
            attempts += 1
            if found and plainness(found) >= least and keeps(found) and (not steady or is_steady(found)):
                best = found
                candidates = simpler(best.problem) if simpler in (_fewer_objects, _smaller_counts) else iter(())
    return best


def _fewer_objects(problem: AnyProblem) -> Iterator[AnyProblem]:
    n = problem.n
    if n <= _FEW:
        yield from (subset(problem, np.delete(np.arange(n), i)) for i in reversed(range(n)) if n > 2)
    else:
        sizes = sorted({_FEW // 2, n // 2, n - n // 4, n - n // 16 - 1, n - 1})
        yield from (subset(problem, spaced(n, size)) for size in sizes)


def _smaller_counts(problem: AnyProblem) -> Iterator[AnyProblem]:
    for name, value in counts(problem).items():
        yield from (problem.variant({name: less}) for less in sorted({1, value // 2, value - 1}) if 0 < less < value)


def _repeated_objects(problem: AnyProblem) -> Iterator[AnyProblem]:
    """Where the number of objects matters, a few of them over and over can be written in a few lines."""
    n = problem.n
    too_wide = not isinstance(problem, SquareProblem) and problem.main[:3].size > MAX_ENTRIES
    if n > _FEW and not too_wide:
        yield from (subset(problem, np.resize(spaced(n, few), n)) for few in range(3, _FEW + 1))
        yield from (subset(problem, np.resize(np.arange(few), n)) for few in range(3, _FEW + 1))


def _rounder(problem: AnyProblem) -> Iterator[AnyProblem]:
    largest = float(np.nanmax(abs(problem.main)))
    if problem.main.dtype != float or not largest:
        return
    power = math.floor(math.log10(largest))
    for digits in range(1, _MOST_DIGITS + 1):
        if not 0 <= power <= 1:
            yield _rounded(scaled(problem, 10.0**-power), digits - 1)
        yield _rounded(problem, digits - 1 - power)
    # Points far from the origin need their leading digits too.
    yield _rounded(problem, 0)


def _rounded(problem: AnyProblem, decimals: int) -> AnyProblem:
    # Python rounds to the nearest double of a decimal number, which prints short. numpy need not.
    return mapped(problem, np.vectorize(lambda value: round(float(value), decimals) + 0.0))
