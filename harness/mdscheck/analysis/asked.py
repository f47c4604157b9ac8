"""The verdict on a map as one of the method that the user asked for."""

from dataclasses import dataclass

from mdscheck.analysis.causes import Geometry
from mdscheck.analysis.eigenmaps import OPERATIONS, Eigenmaps, Match
from mdscheck.analysis.identity import Identity
from mdscheck.analysis.methods import Asked, Method, Objective, Verdict
from mdscheck.analysis.stressmaps import Run, StressMaps
from mdscheck.errors import MdscheckError
from mdscheck.operations.rulings import holds
from mdscheck.operations.stress.rules import CONVERGES
from mdscheck.report import Check


@dataclass(frozen=True)
class Answer:
    """A verdict, with the match or the run that it rests on."""

    verdict: Verdict
    match: Match | None = None
    run: Run | None = None

    def checks(self) -> list[Check]:
        """The suite's requirements that were ruled on."""
        if self.match:
            return [ruling.cited(OPERATIONS[self.match.attempt.basis].name) for ruling in self.match.outcome.rulings]
        if not self.run:
            return []
        descent = self.run.descent
        detail = f"more steps take the relative stress from {descent.end:.4g} to {descent.further:.4g}"
        ruling = holds(CONVERGES, ok=self.verdict != "fail", detail=detail)
        return [ruling.cited("nonmetric" if self.run.truth.ordinal else "metric")]


def answer_to(asked: Asked, search: Eigenmaps, stress: StressMaps | None, identity: Identity) -> Answer:
    """Whether the map of this ``search`` and ``identity`` is a right one of the method ``asked``."""
    if asked != "any":
        method: Method = asked
    elif identity.match:
        method = identity.match.attempt.method
    else:
        method = identity.method or "classical"
    if method == "metric" or method == "sammon" or method == "nonmetric":
        return _as_stress_map(method, stress, identity)
    return _as_eigenmap(method, search, identity)


def _as_eigenmap(method: Method, search: Eigenmaps, identity: Identity) -> Answer:
    own = identity.match if identity.cause != Geometry.OTHER_AXES else None
    if own and own.attempt.method == method:
        return Answer(own.outcome.verdict, own)
    match = search.as_method(method)
    if match is None:
        if method == "weighted" and not identity.method:
            raise MdscheckError(
                f"{search.saved.name}: no weights that fit this map can be recovered from it. Give them with --weights."
            )
        return Answer("fail")
    # Nothing is excused in a map that is something else without any excuse.
    if identity.method and match.outcome.excuses and not (own and own.outcome.excuses):
        return Answer("fail", Match(match.attempt, match.attempt.saved.strictly))
    return Answer(match.outcome.verdict, match)


def _as_stress_map(objective: Objective, stress: StressMaps | None, identity: Identity) -> Answer:
    if stress is None:
        return Answer("fail")
    run = stress.of(objective)
    if not stress.has_converged(run) or identity.cause == Geometry.MISPLACED:
        return Answer("fail", run=run)
    run = stress.in_full(run)
    return Answer("pass" if run.converged else "fail", run=run)
