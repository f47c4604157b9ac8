"""The range of scales in which a target works, read from the sweeps of a report."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from mdscheck.report import Reason, Result

Outcome = Literal["right", "refused", "wrong"]

_SWEEP_SCALES, _SWEEP_SPAN = 5, 100
"""A sweep says something about the range if it has so many scales, spanning 2 to this power."""
_WORST_FIRST = ("wrong", "refused", "right")


@dataclass(frozen=True)
class Step:
    """The worst outcome, and the fewest correct digits, at one scale (as log₂)."""

    scale: float
    outcome: Outcome
    digits: float | None


@dataclass(frozen=True)
class WorkingRange:
    """``span`` is the unbroken run of tested scales nearest 1 that get right answers, as log₂.
    It is None if there is no such run, or if scale 1 itself gets no right answer.

    A sweep that is already wrong at scale 1 says nothing about scale. ``ignored`` counts those that
    were left out for that reason, which is done only while at least half of the sweeps remain.
    """

    span: tuple[float, float] | None
    steps: tuple[Step, ...]
    sweeps: int
    ignored: int

    @property
    def powers(self) -> tuple[int, int] | None:
        """The span in whole powers of two, rounded inwards."""
        return self.span and (math.ceil(self.span[0]), math.floor(self.span[1]))


def is_wrong(result: Result) -> bool:
    """Whether valid input got no right answer. Far from scale 1, that fails only a SHOULD."""
    on_the_answer = (check for check in result.failures() if check.rule != "input-untouched")
    return any(check.level == "MUST" or check.rule in ("range", "extreme") for check in on_the_answer)


def is_refused(result: Result) -> bool:
    """Whether the first call was refused, rightly or not."""
    return bool(result.checks) and result.checks[0].reason is Reason.REFUSED


def outcome(result: Result) -> Outcome | None:
    """None if the input is invalid, or if the checks left the answer undecided."""
    if not result.asked or result.checks[0].rule == "refuses-invalid":
        return None
    if is_refused(result):
        return "refused"
    if is_wrong(result):
        return "wrong"
    undecided = result.unchecked or (result.digits is None and any(c.status == "skip" for c in result.checks))
    return None if undecided else "right"


def working_range(results: Iterable[Result]) -> WorkingRange | None:
    """From one operation's results. None if they hold no sweep that reaches far."""
    entries: dict[str, list[Step]] = defaultdict(list)
    for result in results:
        if result.scale is not None and (ending := outcome(result)):
            entries[result.case.partition("[")[0]].append(Step(result.scale, ending, result.digits))
    sweeps = [steps for steps in entries.values() if _reaches_far({step.scale for step in steps})]
    if not sweeps:
        return None
    sound = [steps for steps in sweeps if _works(steps)]
    used = sound if 2 * len(sound) >= len(sweeps) else sweeps
    scales: dict[float, list[Step]] = defaultdict(list)
    for step in (step for steps in used for step in steps):
        scales[step.scale].append(step)
    steps = [
        min(scales[scale], key=lambda step: (_WORST_FIRST.index(step.outcome), step.digits or 0))
        for scale in sorted(scales)
    ]
    runs = [[step.scale for step in run] for key, run in groupby(steps, lambda s: s.outcome) if key == "right"]
    span = min(((run[0], run[-1]) for run in runs), key=lambda ends: max(ends[0], -ends[1])) if _works(steps) else None
    return WorkingRange(span, tuple(steps), len(sweeps), len(sweeps) - len(used))


def _reaches_far(scales: set[float]) -> bool:
    return len(scales) >= _SWEEP_SCALES and max(scales) - min(scales) >= _SWEEP_SPAN


def _works(steps: list[Step]) -> bool:
    """Whether some scale gets a right answer, and scale 1 does if it was tested."""
    right = [step for step in steps if step.outcome == "right"]
    return bool(right) and all(step.outcome == "right" for step in steps if abs(step.scale) < 1)
