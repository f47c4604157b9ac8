"""What one target's answer to one input comes to, for a user who wants to rely on it."""

from enum import StrEnum

from mdscheck.report import Reason, Result, worst

_ON_THE_MAP = ("answers", "recorded", "shape", "finite", "spectrum", "subspace", "gram", "constant")
"""The rules that the map itself must meet. The others concern what is reported beside it, or the input."""


class Grade(StrEnum):
    """From best to worst, and then those that say nothing."""

    RIGHT = "right"
    APPROXIMATE = "approximate"
    FLAWED = "right map, with a fault"
    INEXACT = "inexact"
    WRONG = "wrong"
    NO_ANSWER = "no answer"
    NOT_JUDGED = "not judged"


def grade(result: Result) -> Grade:
    """The grade of a measured result whose answer is a classical map. No SHOULD changes it."""
    failures = result.failures("MUST")
    approximate = result.measure is not None and result.measure.approximate
    if not failures:
        if any(check.reason is Reason.REFUSED for check in result.checks):
            return Grade.NO_ANSWER
        return Grade.APPROXIMATE if approximate else Grade.RIGHT if result.judged else Grade.NOT_JUDGED
    on_the_map = [check for check in failures if check.rule in _ON_THE_MAP]
    if not on_the_map and not approximate:
        return Grade.FLAWED
    impact = worst(on_the_map or failures)[0]
    return {"wrong": Grade.WRONG, "inexact": Grade.INEXACT, "no-answer": Grade.NO_ANSWER}[impact]
