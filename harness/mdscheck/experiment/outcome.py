"""What the experiment found, as frozen values. Its renderers read nothing else."""

from typing import Literal

import msgspec

from mdscheck.report import Check, Verdict

Outcome = Literal["held", "refuted", "not run"]


class Observation(msgspec.Struct, frozen=True):
    """One prediction on one case. ``deviation`` is the largest difference from the predicted value."""

    case: str
    outcome: Outcome
    values: tuple[float, ...] = ()
    deviation: float | None = None
    note: str = ""


class Judgement(msgspec.Struct, frozen=True):
    """The conformance checks on one answer. There are none if the target could not be asked."""

    case: str
    checks: list[Check]

    @property
    def failures(self) -> list[Check]:
        """The checks that the answer failed, at either level."""
        return [check for check in self.checks if check.status == "fail"]


class Claim(msgspec.Struct, frozen=True):
    """One prediction and what was seen of it. ``observations`` is by the subject's label, as is every mapping below."""

    text: str
    value: tuple[float, ...]
    tolerance: float
    observations: dict[str, list[Observation]]

    @property
    def refuted(self) -> bool:
        """Whether any subject refuted the prediction on any case."""
        return any(seen.outcome == "refuted" for each in self.observations.values() for seen in each)


class Step(msgspec.Struct, frozen=True):
    """A step has held only if every one of its predictions was run and held."""

    title: str
    outcomes: dict[str, Outcome]
    claims: list[Claim]
    conformance: dict[str, list[Judgement]]


class Shortcoming(msgspec.Struct, frozen=True):
    """A SHOULD that IX is said to fail. Each judgement holds only the check of that requirement."""

    title: str
    requirement: str
    judgements: dict[str, list[Judgement]]


class Subject(msgspec.Struct, frozen=True):
    """``verdict`` is about the conformance of its answers in the steps, and not about the predictions."""

    label: str
    title: str
    provenance: str
    verdict: Verdict


class Point(msgspec.Struct, frozen=True):
    """The answer at the scale 2^exponent. It is ``right`` if it meets every MUST."""

    exponent: int
    digits: float
    right: bool


class Curve(msgspec.Struct, frozen=True):
    """One target's answers for one shape, at each scale that was tried."""

    target: str
    shape: str
    points: list[Point]


class Experiment(msgspec.Struct, frozen=True, kw_only=True):
    """``remedy`` is the target among the curves that is IX's solver with relative tolerances."""

    schema_version: Literal[1] = 1
    mdscheck_version: str
    source: str
    subjects: list[Subject]
    steps: list[Step]
    collapse: Claim
    shortcomings: list[Shortcoming]
    curves: list[Curve]
    remedy: str

    @property
    def refuted(self) -> bool:
        """Whether any prediction was refuted, in a step or about the scale of the collapse."""
        claims = [claim for step in self.steps for claim in step.claims]
        return any(claim.refuted for claim in (*claims, self.collapse))
