"""The experiment's questions to one target."""

import math

import numpy as np

from mdscheck.cases.case import AnyCase
from mdscheck.experiment.outcome import Judgement, Observation, Point
from mdscheck.experiment.predictions import Collapse, Prediction, numbers
from mdscheck.experiment.quantities import measure, signed_like
from mdscheck.judging.examiner import Examiner
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial, flaw
from mdscheck.operations.problem import AnyProblem
from mdscheck.protocol.messages import Answer, Crash, Refusal, Unrecorded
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

    def __init__(self, examiner: Examiner, cases: dict[str, AnyCase]) -> None:
        self.hello, self._examiner, self._cases = examiner.hello, examiner, cases
        self._trials: dict[str, Trial] = {}

    def observe(self, prediction: Prediction, id: str) -> Observation:
        """What the target's answer to the case with this id makes of a prediction."""
        try:
            seen = _measured(prediction.quantity, self._trial(id), float(self._cases[id].number("scale", 1)))
        except NoValue as lack:
            return lack.observation(id)
        value = numbers(prediction.value)
        seen = signed_like(seen, value) if prediction.quantity == "coordinates" else seen
        return _compared(id, seen, value, prediction.tolerance)

    def judgement(self, id: str, requirement: str | None = None) -> Judgement:
        """The checks on the same answer: all of them, or those of one requirement."""
        try:
            checks = [ruling.cited(self._cases[id].operation) for ruling in self._trial(id).rulings]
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
            deciding = [ruling for ruling in trial.rulings if ruling.rule.level == "MUST"] or trial.rulings
            digits = [ruling.digits for ruling in deciding if ruling.digits is not None]
            right = bool(digits) and not any(ruling.status == "fail" for ruling in deciding)
            points.append(Point(exponent, min(digits, default=0.0), right))
        return points

    def _plan(self, id: str) -> Plan:
        case = self._cases[id]
        return Plan.of(case, self._examiner.conventions.get(case.operation))

    def _problem(self, id: str) -> AnyProblem:
        return self._plan(id).problems[0]

    def _trial(self, id: str) -> Trial:
        if id not in self._trials:
            self._trials[id] = self._attempt(id, self._problem(id))
        return self._trials[id]

    def _attempt(self, id: str, problem: AnyProblem) -> Trial:
        if problem.signature.name not in self.hello.operations:
            raise NoValue(f"the target does not serve {problem.signature.name}", asked=False)
        trial = self._examiner.attempt(self._plan(id).only(problem))
        if not trial.replies:
            raise NoValue(trial.rulings[0].detail, asked=False)
        if isinstance(trial.replies[0], Unrecorded):
            raise NoValue("the recording has no answer", asked=False)
        return trial


def _measured(quantity: str, trial: Trial, scale: float) -> Array:
    problem, reply = trial.problem, trial.replies[0]
    if isinstance(reply, Refusal | Crash):
        raise NoValue(f"{'refused' if isinstance(reply, Refusal) else 'crashed'}: {reply.message}")
    assert isinstance(reply, Answer)
    if unusable := flaw(problem, reply):
        raise NoValue(unusable)
    value = measure(quantity, problem, reply, scale)
    if not np.isfinite(value).all():
        raise NoValue("the answer is too large to measure")
    return value


def _compared(case: str, seen: Array, value: Array, tolerance: str) -> Observation:
    deviation = float(abs(seen - value).max())
    held = deviation <= numbers(tolerance)
    return Observation(case, "held" if held else "refuted", tuple((seen.ravel() + 0.0).tolist()), deviation)
