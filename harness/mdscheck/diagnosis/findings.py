"""From trials to the results and findings of a report."""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from mdscheck.cases.format import DEFAULT_OPERATION
from mdscheck.diagnosis.probing import is_comparable
from mdscheck.diagnosis.symptoms import Guarded, Lab, Symptom, symptoms
from mdscheck.diagnosis.traits import Traits, traits
from mdscheck.judging.trial import Trial
from mdscheck.operations import pictures
from mdscheck.operations.arrays import columns
from mdscheck.operations.gram.problem import GramProblem
from mdscheck.operations.gram.rules import EIGENVALUES, FIT, RANK
from mdscheck.operations.rulings import failed
from mdscheck.operations.stress.rules import STRESS
from mdscheck.protocol.messages import Hello, Session
from mdscheck.report import Finding, Picture, Result, prominence, smallness, worst
from mdscheck.support import shell

if TYPE_CHECKING:
    from mdscheck.diagnosis.descriptions import Description

_ON_REPORTED_VALUES = (EIGENVALUES, FIT, RANK, STRESS)
_PASSING_LOG = 200
"""How much of the log is kept with a case that passes."""
_KEPT_UP_TO = 40
"""A trial that passes is kept up to this n. Of a larger one only the traits are, to save memory."""
_EVIDENCE_UP_TO = 12
"""Trials that pass serve as counter-evidence only up to this n, so that models are quick on them."""
_LEAST_SECONDS, _SHARE_OF_CALLS = 0.5, 0.01
"""The time in which a target may be asked to shrink one finding, and again to bound it: this share of the
run's calls, if that is more."""


@dataclass(frozen=True)
class Outcome:
    """A result, with what diagnosis may need of it: its trial, or else the traits of its input."""

    result: Result
    trial: Trial | None
    traits: Traits | None = None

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
        kept, measured = trial.failures or (result.asked and result.n <= _KEPT_UP_TO), None
        # An illustration that cannot be made must not cost the verdict.
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            result = _illustrated(result, trial)
            if not kept and is_comparable(trial):
                measured = traits(plan)
        return cls(result, trial if kept else None, measured)


def _illustrated(result: Result, trial: Trial) -> Result:
    problem, answer = trial.problem, trial.answer
    if problem.defect:
        return result
    if answer and "Y" in answer.values:
        result = replace(result, outline=pictures.outline(columns(answer.values["Y"]).real))
    if failed(trial.rulings):
        return replace(result, picture=_picture(trial))
    if answer is None or problem.umbrella():
        return result
    sketch, freedom = problem.sketch(answer)
    return replace(result, sketch=sketch, freedom=freedom)


def _picture(trial: Trial) -> Picture | None:
    """The drawing of the call that fails, in the input's units."""
    call = max(ruling.call for ruling in trial.failures)
    only_reported = all(one.rule in _ON_REPORTED_VALUES for one in trial.failures if one.rule.level == "MUST")
    if call > 1:
        trial = Trial(trial.plan.only(trial.plan.problems[call - 1]), [trial.replies[call - 1]], [])
    problem = trial.problem
    picture = problem.picture(trial.answer)
    shift = problem.truth.shift if isinstance(problem, GramProblem) else problem.magnitude
    if picture and only_reported:
        picture = replace(picture, answer=[], shepard=[], magnified=0, agrees=True)
    return picture and pictures.in_units(picture, shift)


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
    findings = []
    with np.errstate(all="ignore"):
        for described in _descriptions(outcomes, failing, Lab(Guarded(session) if ask else None)):
            finding = _finding(described, results, session.hello)
            findings.append(replace(finding, command=_command(finding.smallest, finding.operation, spec, paths)))
            for symptom in described.symptoms:
                results[symptom.whole.plan.id] = _with_cause(results[symptom.whole.plan.id], symptom, finding.cause)
    return list(results.values()), sorted(findings, key=prominence)


def _descriptions(outcomes: Sequence[Outcome], failing: Sequence[Trial], lab: Lab) -> Iterator["Description"]:
    # A run without failures need not load the models.
    from mdscheck.diagnosis.descriptions import Describer
    from mdscheck.diagnosis.search import diagnose

    by_case = {outcome.result.case: outcome for outcome in outcomes}

    @cache
    def measure(case: str) -> Traits:
        outcome = by_case[case]
        return traits(outcome.trial.plan) if outcome.trial else outcome.traits or {}

    small = [outcome.trial for outcome in outcomes if outcome.trial and outcome.result.n <= _EVIDENCE_UP_TO]
    passes = [trial for trial in small if trial.answer and not failed(trial.rulings) and not trial.problem.umbrella()]
    diagnosis = diagnose([symptom for trial in failing for symptom in symptoms(trial)], passes, lab.session)
    seconds = max(_LEAST_SECONDS, _SHARE_OF_CALLS * sum(outcome.result.seconds for outcome in outcomes))
    for operation in dict.fromkeys(trial.plan.operation for trial in failing):
        results = [outcome.result for outcome in outcomes if outcome.result.operation == operation]
        own = [(cause, group) for cause, group in diagnosis if group[0].whole.plan.operation == operation]
        yield from Describer(results, measure, lab, seconds).described(own)


def _finding(described: "Description", results: Mapping[str, Result], hello: Hello) -> Finding:
    from mdscheck.diagnosis.reproducer import example, reproducer

    cause, group = described.cause, described.symptoms
    plan, level = group[0].whole.plan, group[0].rule.level
    cited = [ruling.cited(plan.operation) for symptom in group for ruling in symptom.cited]
    impact, error = worst(cited)
    finding = Finding(
        cause=f"{plan.operation}/{cause.id}/{level.lower()}{described.variant}",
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
        when=described.when,
        among=described.among,
        how=described.how,
    )
    shown = described.example
    with contextlib.suppress(Exception):
        finding = replace(finding, example=example(shown))
        finding = replace(finding, reproducer=reproducer(hello, shown))
        if level == "MUST" and not shown.problem.defect:
            finding = replace(finding, picture=_picture(shown.trial))
    return finding


def _with_cause(result: Result, symptom: Symptom, cause: str) -> Result:
    pairs = zip(result.checks, symptom.whole.rulings, strict=True)
    checks = [replace(check, cause=cause) if ruling in symptom.cited else check for check, ruling in pairs]
    return replace(result, checks=checks)


def _command(case: str, operation: str, spec: str, paths: Sequence[str]) -> str:
    words = ["mdscheck", "show", case, *filter(None, [spec])]
    if spec.startswith("py:") and operation != DEFAULT_OPERATION:
        words += ["--operation", operation]
    return shell.join(words + [word for path in paths for word in ("--cases", path)])
