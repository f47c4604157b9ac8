"""The findings on a user's table. Nothing is shrunk or drawn, since that would put the table into the report."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from mdscheck.diagnosis.search import Cause, Diagnosis, diagnose, unexplained
from mdscheck.diagnosis.symptoms import Guarded, Symptom, symptoms
from mdscheck.judging.trial import Trial
from mdscheck.operations.arrays import spaced
from mdscheck.operations.rulings import Ruling
from mdscheck.protocol.messages import Session
from mdscheck.report import Check, Finding, Reason, prominence, worst

_SEARCHED_UP_TO = 600
"""The search for a cause runs some twenty models on the table. Up to this n, that takes a few seconds."""
_SAMPLE = 300
"""The objects of a larger table on which it is made in its place."""
_QUICK_SECONDS = 1.0
"""It also makes some twenty control calls, so a target is asked again only if it answered this quickly."""


def explained(trial: Trial, session: Session) -> tuple[list[Check], list[Finding]]:
    """The trial's checks with their causes, and a finding for each cause."""
    operation = trial.plan.operation
    findings = []
    causes: dict[Ruling, str] = {}
    for cause, group in _diagnosis(trial, session):
        rulings = [ruling for symptom in group for ruling in symptom.cited]
        findings.append(_finding(cause, [ruling.cited(operation) for ruling in rulings], trial))
        causes |= dict.fromkeys(rulings, findings[-1].cause)
    checks = [replace(ruling.cited(operation), cause=causes.get(ruling, "")) for ruling in trial.rulings]
    return checks, sorted(findings, key=prominence)


def _diagnosis(trial: Trial, session: Session) -> Diagnosis:
    found = symptoms(trial)
    if trial.problem.n <= _SEARCHED_UP_TO:
        return _searched(found, trial, session)
    plain = [symptom for symptom in found if symptom.aspect.fix]  # these rules say all that there is to say
    hard = [symptom for symptom in found if symptom not in plain]
    diagnosis = diagnose(plain, [], None)
    if hard and all(symptom.reason is not Reason.HUNG for symptom in hard):
        for cause, (alike, *_) in _on_a_sample(trial, session):
            same = [symptom for symptom in hard if (symptom.rule, symptom.reason) == (alike.rule, alike.reason)]
            if cause.known and same:
                evidence = f"The cause was found on {_SAMPLE} of the objects, which fail alike. {cause.evidence}"
                diagnosis.append((dataclasses.replace(cause, evidence=evidence), same))
                hard = [symptom for symptom in hard if symptom not in same]
    return diagnosis + unexplained(hard, f"in a table of over {_SEARCHED_UP_TO} objects, only a sample is searched")


def _searched(found: list[Symptom], trial: Trial, session: Session) -> Diagnosis:
    return diagnose(found, [], Guarded(session) if trial.seconds <= _QUICK_SECONDS else None)


def _on_a_sample(trial: Trial, session: Session) -> Diagnosis:
    problem = trial.problem
    rows = spaced(problem.n, _SAMPLE)
    plan = trial.plan.only(problem.variant({"D": problem.main[np.ix_(rows, rows)]}))
    reply = session.ask(plan.requests[0])
    small = Trial.of(plan, [reply], getattr(reply, "seconds", None) or 0.0)
    return _searched(symptoms(small), small, session)


def _finding(cause: Cause, cited: list[Check], trial: Trial) -> Finding:
    operation, level = trial.plan.operation, cited[0].level
    impact, error = worst(cited)
    return Finding(
        cause=f"{operation}/{cause.id}/{level.lower()}",
        level=level,
        operation=operation,
        title=cause.title,
        count=1,
        requirements=sorted({check.requirement for check in cited}),
        smallest=trial.plan.id,
        detail=cited[0].detail,
        impact=impact,
        everyday=False,
        error=error,
        evidence=cause.evidence,
        fix=cause.fix,
    )
