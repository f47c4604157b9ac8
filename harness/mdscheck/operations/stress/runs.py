"""Checks across several runs of a stress method."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mdscheck.protocol.messages import Answer
from mdscheck.report import Check
from mdsref.numbers import Array

if TYPE_CHECKING:
    from mdscheck.operations.stress.problem import StressProblem

Runs = Sequence[tuple["StressProblem", Answer]]

SAME_MAP = 1e-4
"""How far two runs' distances may differ, relative to the largest: room for numerical gradients."""

_RULES = {"repeated": "repeatable", "relabelled": "relabelling", "rescaled": "units", "transformed": "ordinal"}


def never_rises(problem: "StressProblem", runs: Runs) -> Check:
    """``runs`` are of 1, 2, ... steps."""
    path = [problem.misfit(problem.scaled_map(answer)) for _, answer in runs]
    rises = np.diff(path, prepend=path[0])
    step = int(rises.argmax())
    detail = f"step {step + 1} takes the relative stress from {path[step - 1]:.6g} to {path[step]:.6g}"
    return problem.holds("monotone", bool(rises[step] <= 8 * math.sqrt(problem.eps)), detail)


def same_map(problem: "StressProblem", relation: str, order: Array, first: Answer, later: Runs) -> list[Check]:
    """``later`` is the related run and, after a relabelling, a control whose start differs only by rounding."""
    name = _RULES.get(relation)
    if name is None or (problem.start is None and relation != "repeated"):
        return []
    if relation == "relabelled" and problem.conventions.ties == "index" and len(set(problem.used)) < len(problem.used):
        return [problem.skip(name, "under the declared tie rule, labels matter")]

    def change(other: "StressProblem", answer: Answer, rows: Array | slice) -> float:
        before = problem.shape_of(first, rows)
        return float(abs(before - other.shape_of(answer)).max() / (before.max() or 1))

    found = change(*later[0], order if relation == "relabelled" else slice(None))
    ceiling = max(SAME_MAP, 16 * math.sqrt(problem.eps))
    if found > ceiling and any(change(*control, slice(None)) > ceiling / 100 for control in later[1:]):
        return [problem.skip(name, "rounding the start differently changes the map too")]
    return [problem.at_most(name, found, ceiling, f"once {relation}, distances differ by {found:.2g} of the largest")]
