"""The judge of several runs of a stress method, taken together."""

import math
from collections.abc import Sequence

import numpy as np

from mdscheck.cases.format import Relation
from mdscheck.operations.rules import Rule
from mdscheck.operations.rulings import Precision, Ruling, at_most, holds, skipped
from mdscheck.operations.stress.judge import stress_noise
from mdscheck.operations.stress.rules import MONOTONE
from mdscheck.operations.stress.truth import StressTruth
from mdscheck.report import Reason
from mdsref.bounds import Doubles

_SAME_MAP = 1e-4
"""How far two runs' distances may differ, relative to the largest: room for numerical gradients."""
_STEADY = 1e-2
"""A control run must stay within this share of that, or the method amplifies rounding too much to tell."""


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
