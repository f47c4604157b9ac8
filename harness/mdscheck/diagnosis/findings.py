"""From trials to the results and findings of a report."""

import math
import shlex
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from mdscheck.cases.case import Case
from mdscheck.diagnosis.reproducer import reproducer
from mdscheck.judging.trial import Trial
from mdscheck.protocol.messages import Session
from mdscheck.report import Finding, Result, prominence, smallness

Outcome = tuple[Result, Trial | None]
"""A result, with its trial if diagnosis may need it."""


def result_of(trial: Trial, order: int) -> Result:
    case, problem, answer = trial.case, trial.problem, trial.answer
    failures = [check for check in trial.checks if check.status == "fail"]
    wrong = any(check.level == "MUST" for check in failures)
    right = answer is not None and not wrong and not problem.umbrella()
    with np.errstate(all="ignore"):
        sketch, freedom = problem.sketch(answer) if answer and right else ([], "")
        picture = problem.picture(answer) if wrong and trial.replies and not problem.defect else None
    scale = case.number("scale") if case.entry.scale else None
    return Result(
        case=case.id,
        operation=case.operation,
        n=problem.n,
        order=order,
        checks=trial.checks,
        seconds=round(trial.seconds, 5),
        scale=None if scale is None else round(math.log2(scale.numerator) - math.log2(scale.denominator), 2),
        sketch=sketch,
        freedom=freedom,
        log="\n".join(reply.log for reply in trial.replies if reply.log)[: None if failures else 200],
        picture=picture,
    )


def explained(
    outcomes: Sequence[Outcome], session: Session, spec: str, paths: Sequence[str]
) -> tuple[list[Result], list[Finding]]:
    """The results with a cause on every failed check, and one finding for each cause."""
    results = {result.case: result for result, _ in outcomes}
    failing = sorted(((r, t) for r, t in outcomes if t and r.failures()), key=lambda pair: smallness(pair[0]))
    if not failing:
        return list(results.values()), []
    from mdscheck.diagnosis.search import diagnose, symptoms

    passes = [t for r, t in outcomes if t and t.answer and not r.failures("MUST") and not t.problem.umbrella()]
    findings = []
    for cause, group in diagnose([s for _, trial in failing for s in symptoms(trial)], passes, session):
        first = group[0]
        level, operation = first.checks[0].level, first.case.operation
        name = f"{operation}/{cause.id}/{level.lower()}"
        for symptom in group:
            result = results[symptom.case.id]
            checks = [replace(c, cause=name) if c in symptom.cited else c for c in result.checks]
            results[result.case] = replace(result, checks=checks)
        findings.append(
            Finding(
                cause=name,
                level=level,
                operation=operation,
                title=cause.title,
                count=len({symptom.case.id for symptom in group}),
                requirements=sorted({check.requirement for symptom in group for check in symptom.cited}),
                smallest=first.case.id,
                detail=first.cited[0].detail,
                evidence=cause.evidence,
                fix=cause.fix,
                reproducer=reproducer(session.hello, first.requests),
                command=_command(first.case, spec, paths),
            )
        )
    return list(results.values()), sorted(findings, key=prominence)


def _command(case: Case, spec: str, paths: Sequence[str]) -> str:
    words = ["mdscheck", "show", case.id, *filter(None, [spec])]
    if spec.startswith("py:") and case.operation != "classical":
        words += ["--operation", case.operation]
    return shlex.join(words + [word for path in paths for word in ("--cases", path)])
