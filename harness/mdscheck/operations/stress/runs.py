"""The judge of several runs of a stress method, taken together."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from mdscheck.cases.format import Relation
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Precision, Ruling, at_most, holds, skipped
from mdscheck.operations.stress.descent import STEPS, Descent, descend
from mdscheck.operations.stress.judge import restless, stress_noise
from mdscheck.operations.stress.rules import MONOTONE, SETTLES, START
from mdscheck.operations.stress.truth import StressTruth
from mdscheck.report import Reason
from mdsref.bounds import Doubles
from mdsref.stress import pair_distances

_SAME_MAP = 1e-4
"""How far two runs' distances may differ, relative to the largest: room for numerical gradients."""
_STEADY = 1e-2
"""A control run must stay within this share of that, or the method amplifies rounding too much to tell."""
_SETTLED_RUNS = 2
"""How many runs of a family must end near a minimum. The others may have stopped on a plateau."""


def judge_family(runs: Sequence[tuple[StressTruth, Doubles]]) -> Ruling:
    """Whether full runs from several starts, each given by its truth and its scaled map, end near minima."""
    found: list[Descent] = []
    for truth, Y in runs:
        if sum(one.settled for one in found) < _SETTLED_RUNS:
            found.append(descend(truth, Y))
    deciding = sorted(found, key=lambda one: one.end / one.ceiling)[_SETTLED_RUNS - 1]
    detail = (
        f"{sum(not one.settled for one in found)} of {len(found)} runs end far from a minimum; in one the relative "
        f"stress is {deciding.end:.4g}, and {STEPS} SMACOF steps take it to {deciding.further:.4g}"
    )
    return replace(at_most(SETTLES, deciding.end, deciding.ceiling, detail), edition=2)


def judge_start(truth: StressTruth, Y: Doubles, other: Doubles) -> Ruling:
    """Whether the start matters. ``other`` is the map from a random start, and Y that from the truth's."""
    assert truth.start is not None
    start, end = truth.misfit(truth.start), truth.misfit(Y)
    ignored = change(pair_distances(Y), pair_distances(other)) <= _STEADY * _SAME_MAP and end > restless(start)
    detail = f"a random start gives the same map, whose relative stress is {end:.4g}; the given start has {start:.4g}"
    return replace(holds(START, ok=not ignored, detail=detail), edition=2)


def judge_path(truth: StressTruth, maps: Sequence[Doubles], precision: Precision) -> Ruling:
    """Whether the stress never rises along the scaled maps after 1, 2, ... steps."""
    path = [truth.misfit(Y) for Y in maps]
    rises = np.diff(path, prepend=path[0])
    step = int(rises.argmax())
    detail = f"step {step + 1} takes the relative stress from {path[step - 1]:.6g} to {path[step]:.6g}"
    return holds(MONOTONE, ok=bool(rises[step] <= stress_noise(precision)), detail=detail)


def change(before: Doubles, after: Doubles) -> float:
    """How far two maps' distances differ, relative to the largest."""
    return float(abs(before - after).max() / (before.max() or 1))


def judge_change(
    rule: Rule, relation: Relation, found: float, controls: Sequence[float], precision: Precision
) -> Ruling:
    """Whether a related run gave the same map. ``controls`` are the changes from starts that differ by rounding."""
    ceiling = max(_SAME_MAP, 16 * math.sqrt(precision.eps))
    if found > ceiling and any(control > _STEADY * ceiling for control in controls):
        return skipped(rule, Reason.INAPPLICABLE, "rounding the start differently changes the map too")
    return at_most(rule, found, ceiling, f"once {relation}, distances differ by {found:.2g} of the largest")
