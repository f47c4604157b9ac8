"""From trials to the results and findings of a report."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from mdscheck.cases.format import DEFAULT_OPERATION
from mdscheck.diagnosis.reproducer import reproducer
from mdscheck.diagnosis.symptoms import Symptom, symptoms
from mdscheck.judging.trial import Trial
from mdscheck.operations.rulings import failed
from mdscheck.protocol.messages import Session
from mdscheck.report import Finding, Result, prominence, smallness, worst
from mdscheck.support import shell

_PASSING_LOG = 200
"""How much of the log is kept with a case that passes."""
_EVIDENCE_UP_TO = 12
"""Trials that pass are kept as counter-evidence only up to this n, so that models are quick on them."""


@dataclass(frozen=True)
class Outcome:
    """A result, with its trial if diagnosis may need it."""

    result: Result
    trial: Trial | None

    @classmethod
    def of(cls, trial: Trial, order: int) -> "Outcome":
        """The outcome of the case that stands at this place in the suite."""
        plan, log = trial.plan, "\n".join(reply.log for reply in trial.replies if reply.log)
        scale = plan.scale and round(math.log2(plan.scale.numerator) - math.log2(plan.scale.denominator), 2)
        result = Result(
            case=plan.id,
            operation=plan.operation,
            n=trial.problem.n,
            order=order,
            checks=[ruling.cited(plan.operation, plan.edition) for ruling in trial.rulings],
            seconds=round(trial.seconds, 5),
            scale=None if scale is None else float(scale),
            unchecked=bool(trial.replies) and not trial.checks_values,
            log=log if trial.failures else log[:_PASSING_LOG],
        )
        # An illustration that cannot be made must not cost the verdict.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            result = _illustrated(result, trial)
        useful = trial.failures or (result.asked and result.n <= _EVIDENCE_UP_TO)
        return cls(result, trial if useful else None)


def _illustrated(result: Result, trial: Trial) -> Result:
    problem, answer = trial.problem, trial.answer
    if failed(trial.rulings):
        return result if problem.defect else replace(result, picture=problem.picture(answer))
    if answer is None or problem.umbrella():
        return result
    sketch, freedom = problem.sketch(answer)
    return replace(result, sketch=sketch, freedom=freedom)


def explained(
    outcomes: Sequence[Outcome], session: Session, spec: str, paths: Sequence[str], *, ask: bool = True
) -> tuple[list[Result], list[Finding]]:
    """The results with a cause on every failed check, and one finding for each cause.

    ``spec`` and ``paths`` name the target and the case files in the commands that findings give.
    Unless ``ask``, the target is asked nothing more.
    """
    results = {outcome.result.case: outcome.result for outcome in outcomes}
    trials = [outcome.trial for outcome in outcomes if outcome.trial]
    failing = sorted((trial for trial in trials if trial.failures), key=lambda trial: smallness(results[trial.plan.id]))
    if not failing:
        return list(results.values()), []
    from mdscheck.diagnosis.search import diagnose  # a run without failures need not load the models

    passes = [trial for trial in trials if trial.answer and not failed(trial.rulings) and not trial.problem.umbrella()]
    findings = []
    found = [symptom for trial in failing for symptom in symptoms(trial)]
    for cause, group in diagnose(found, passes, session if ask else None):
        first = group[0]
        plan, level = first.whole.plan, first.rule.level
        name = f"{plan.operation}/{cause.id}/{level.lower()}"
        for symptom in group:
            results[symptom.whole.plan.id] = _with_cause(results[symptom.whole.plan.id], symptom, name)
        cited = [ruling.cited(plan.operation) for symptom in group for ruling in symptom.cited]
        impact, error = worst(cited)
        findings.append(
            Finding(
                cause=name,
                level=level,
                operation=plan.operation,
                title=cause.title,
                count=len({symptom.whole for symptom in group}),
                requirements=sorted({check.requirement for check in cited}),
                smallest=plan.id,
                detail=cited[0].detail,
                impact=impact,
                error=error,
                everyday=any(results[symptom.whole.plan.id].everyday for symptom in group),
                evidence=cause.evidence,
                fix=cause.fix,
                reproducer=reproducer(session.hello, first.requests),
                command=_command(plan.id, plan.operation, spec, paths),
            )
        )
    return list(results.values()), sorted(findings, key=prominence)


def _with_cause(result: Result, symptom: Symptom, cause: str) -> Result:
    pairs = zip(result.checks, symptom.whole.rulings, strict=True)
    checks = [replace(check, cause=cause) if ruling in symptom.cited else check for check, ruling in pairs]
    return replace(result, checks=checks)


def _command(case: str, operation: str, spec: str, paths: Sequence[str]) -> str:
    words = ["mdscheck", "show", case, *filter(None, [spec])]
    if spec.startswith("py:") and operation != DEFAULT_OPERATION:
        words += ["--operation", operation]
    return shell.join(words + [word for path in paths for word in ("--cases", path)])
