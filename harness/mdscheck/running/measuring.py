"""What one call cost, and how near its answer came to the exact one."""

import dataclasses
from collections.abc import Sequence

import msgspec

from mdscheck.judging.trial import Trial, judge_answer
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.rulings import Ruling, failed
from mdscheck.protocol.messages import Answer, Session
from mdscheck.report import Measure
from mdscheck.targets.process import ProcessSession


def held_to_exactness(problem: MapProblem) -> MapProblem:
    """The problem as it stands for a target that declares no approximation."""
    exact = msgspec.structs.replace(problem.conventions, tolerance=0.0, oversampling=None, precision="float64")
    if exact == problem.conventions:
        return problem
    return dataclasses.replace(problem, conventions=exact, shared_truth=problem.truth)


def measure(trial: Trial, session: Session) -> Measure:
    """The digits and the time of a trial's first call, which was made in this session."""
    problem, answer = trial.problem, trial.answer
    if answer is None:
        return Measure()
    # A declared approximation can be too wide for any check, and the answer's digits would then go unmeasured.
    exact = held_to_exactness(problem) if isinstance(problem, GramProblem) else problem
    rulings = trial.rulings if exact is problem else judge_answer(exact, answer)
    on_values = [ruling for ruling in rulings if ruling.rule.on_values]
    seconds, round_trip = _time(answer, trial.seconds, session)
    return Measure(
        digits=digits_on_values(rulings),
        approximate=exact is not problem and (failed(on_values) or (failed(rulings) and not failed(trial.rulings))),
        seconds=seconds,
        round_trip=round_trip,
    )


def digits_on_values(rulings: Sequence[Ruling]) -> float | None:
    """The fewest correct digits in the answer itself, apart from what is reported beside it."""
    return min((one.digits for one in rulings if one.rule.on_values and one.digits is not None), default=None)


def _time(answer: Answer, waited: float, session: Session) -> tuple[float | None, bool]:
    """The seconds that a call took, and whether they include the transport. No call outlasts the wait for it."""
    if not isinstance(session, ProcessSession):
        return answer.seconds, False
    if answer.seconds is None or answer.seconds > waited:
        return round(waited, 6), True
    return round(answer.seconds, 6), False
