"""The experiment's questions to one target."""

import math

import numpy as np

from mdscheck.cases.case import Case
from mdscheck.experiment.outcome import Judgement, Observation, Point
from mdscheck.experiment.predictions import Collapse, Prediction, numbers
from mdscheck.experiment.quantities import measure, signed_like
from mdscheck.judging.trial import Plan, Trial, attempt
from mdscheck.operations import PROBLEMS
from mdscheck.operations.problem import Problem
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Answer, Crash, Refusal, Session, Unrecorded
from mdsref.numbers import Array


class NoValue(Exception):
    """Why a quantity could not be measured."""

    def __init__(self, note: str, *, asked: bool = True) -> None:
        self.note, self.asked = note, asked

    def observation(self, case: str) -> Observation:
        """A target that was asked and gave no usable answer refutes a prediction of one."""
        return Observation(case, "refuted" if self.asked else "not run", note=self.note)


class Probe:
    """Each case is asked once, so that a prediction and the conformance checks see the same answer."""

    def __init__(self, session: Session, cases: dict[str, Case]) -> None:
        self.hello, self._ask, self._cases = session.hello, session.ask, cases
        self._conventions = self.hello.declared()
        self._trials: dict[str, Trial] = {}

    def observe(self, prediction: Prediction, id: str) -> Observation:
        try:
            seen = _measured(prediction.quantity, self._trial(id), float(self._cases[id].number("scale", 1)))
        except NoValue as lack:
            return lack.observation(id)
        value = numbers(prediction.value)
        seen = signed_like(seen, value) if prediction.quantity == "coordinates" else seen
        return _compared(id, seen, value, prediction.tolerance)

    def judgement(self, id: str, requirement: str | None = None) -> Judgement:
        try:
            checks = self._trial(id).checks
        except NoValue:
            checks = []
        return Judgement(id, [check for check in checks if requirement in (None, check.requirement)])

    def bisect(self, collapse: Collapse) -> Observation:
        """The least scale at which the map has not collapsed, to neighbouring doubles."""
        problem, limit = self._problem(collapse.case), numbers(collapse.error)

        def collapsed(scale: float) -> bool:
            scaled = problem.variant({problem.scalable[0]: problem.main * scale})
            try:
                return bool(_measured("mean_distance_error", self._attempt(collapse.case, scaled), scale) > limit)
            except NoValue as lack:
                raise NoValue(f"at the scale {scale:.3g}, {lack.note}", asked=lack.asked) from None

        low, high = numbers(collapse.between).tolist()
        try:
            if collapsed(high):
                raise NoValue(f"the map is wrong even at the scale {high:.3g}")
            if not collapsed(low):
                raise NoValue(f"no collapse, even at the scale {low:.3g}")
            while low < (middle := math.sqrt(low * high) if high > 2 * low else (low + high) / 2) < high:
                low, high = (middle, high) if collapsed(middle) else (low, middle)
        except NoValue as lack:
            return lack.observation(collapse.case)
        return _compared(collapse.case, np.array(high), numbers(collapse.value), collapse.tolerance)

    def sweep(self, id: str, exponents: list[int]) -> list[Point]:
        """Scales at which the target cannot be asked are left out. No answer counts as no correct digit."""
        problem, points = self._problem(id), []
        for exponent in exponents:
            try:
                trial = self._attempt(id, problem.rescaled(exponent))
            except NoValue:
                continue
            deciding = [check for check in trial.checks if check.level == "MUST"] or trial.checks
            digits = [check.digits for check in deciding if check.digits is not None]
            right = bool(digits) and not any(check.status == "fail" for check in deciding)
            points.append(Point(exponent, min(digits, default=0.0), right))
        return points

    def _problem(self, id: str) -> Problem:
        case = self._cases[id]
        return PROBLEMS[case.operation].of(case, self._conventions.get(case.operation, Conventions()))

    def _trial(self, id: str) -> Trial:
        if id not in self._trials:
            self._trials[id] = self._attempt(id, self._problem(id))
        return self._trials[id]

    def _attempt(self, id: str, problem: Problem) -> Trial:
        if problem.operation not in self.hello.operations:
            raise NoValue(f"the target does not serve {problem.operation}", asked=False)
        trial = attempt(Plan(self._cases[id], [problem]), self.hello, self._ask)
        if not trial.replies:
            raise NoValue(trial.checks[0].detail, asked=False)
        if isinstance(trial.replies[0], Unrecorded):
            raise NoValue("the recording has no answer", asked=False)
        return trial


def _measured(quantity: str, trial: Trial, scale: float) -> Array:
    problem, reply = trial.problem, trial.replies[0]
    if isinstance(reply, Refusal | Crash):
        raise NoValue(f"{'refused' if isinstance(reply, Refusal) else 'crashed'}: {reply.message}")
    assert isinstance(reply, Answer)
    for name in problem.outputs:
        if name not in reply.values:
            raise NoValue(f"the answer has no {name!r}")
        if reply.values[name].dtype.kind == "c" or not np.isfinite(reply.values[name]).all():
            raise NoValue(f"{name} is not real and finite")
    if flaw := problem.misshapen(reply.values):
        raise NoValue(flaw)
    value = measure(quantity, problem, reply, scale)
    if not np.isfinite(value).all():
        raise NoValue("the answer is too large to measure")
    return value


def _compared(case: str, seen: Array, value: Array, tolerance: str) -> Observation:
    deviation = float(abs(seen - value).max())
    held = deviation <= numbers(tolerance)
    return Observation(case, "held" if held else "refuted", tuple((seen.ravel() + 0.0).tolist()), deviation)
