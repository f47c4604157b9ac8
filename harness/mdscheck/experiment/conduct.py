"""Running the experiment on its subjects, and on the targets that they are compared with."""

import contextlib
from pathlib import Path

from mdscheck import ix
from mdscheck.errors import MdscheckError
from mdscheck.experiment import predictions as stated
from mdscheck.experiment.outcome import (
    Claim,
    Curve,
    Experiment,
    Observation,
    Outcome,
    Shortcoming,
    Step,
    Subject,
)
from mdscheck.experiment.probe import Probe
from mdscheck.judging.examiner import examining
from mdscheck.report import Verdict
from mdscheck.support import version
from mdscheck.support.defaults import TIMEOUT

PREDICTIONS = stated.FOLDER / "predictions.yaml"
RECORDING = stated.FOLDER / "ix-recording.jsonl"

_EMULATOR = "A Python emulator that performs IX's floating-point operations in IX's order. It is not IX itself."
_REMEDY = "py:mdscheck.ix:Remedied"


def run(target: str | None = None, *, timeout: float = TIMEOUT, predictions: Path = PREDICTIONS) -> Experiment:
    """Try the predictions on a target or, with none, on the emulator and on the recording of the real IX."""
    plan, cases = stated.read(predictions)
    with contextlib.ExitStack() as stack:
        probes: dict[str, Probe] = {}

        def probe(spec: str) -> Probe:
            if spec not in probes:
                probes[spec] = Probe(stack.enter_context(examining(spec, None, timeout)), cases)
            return probes[spec]

        specs = {"emulator": "ix", "recording": f"replay:{RECORDING}"} if target is None else {"target": target}
        subjects = {label: probe(spec) for label, spec in specs.items()}
        steps = [_step(step, subjects) for step in plan.steps]
        _check_something_ran(steps, subjects)
        swept = {probe(spec).hello.name: probe(spec) for spec in ("ix", "numpy", _REMEDY)}
        if target not in (None, "ix", "numpy", _REMEDY):
            swept[f"{subjects['target'].hello.name} (target)"] = subjects["target"]
        curves = [
            Curve(name, shape, each.sweep(id, plan.sweep.shifts))
            for shape, id in plan.sweep.shapes.items()
            for name, each in swept.items()
        ]
        return Experiment(
            mdscheck_version=version.VERSION,
            source=plan.source,
            subjects=[_subject(label, each, steps) for label, each in subjects.items()],
            steps=steps,
            collapse=_claim(plan.collapse, {label: [p.bisect(plan.collapse)] for label, p in subjects.items()}),
            shortcomings=[_shortcoming(shortcoming, subjects) for shortcoming in plan.shortcomings],
            curves=[curve for curve in curves if curve.points],
            remedy=ix.Remedied.name,
        )


def _claim(prediction: stated.Prediction | stated.Collapse, seen: dict[str, list[Observation]]) -> Claim:
    value = tuple(stated.numbers(prediction.value).ravel().tolist())
    return Claim(prediction.claim, value, float(stated.numbers(prediction.tolerance)), seen)


def _step(step: stated.Step, subjects: dict[str, Probe]) -> Step:
    claims = [
        _claim(p, {label: [probe.observe(p, id) for id in p.cases] for label, probe in subjects.items()})
        for p in step.predictions
    ]
    conformance = {label: [probe.judgement(id) for id in step.cases] for label, probe in subjects.items()}
    return Step(step.title, {label: _outcome(claims, label) for label in subjects}, claims, conformance)


def _outcome(claims: list[Claim], label: str) -> Outcome:
    found = {seen.outcome for claim in claims for seen in claim.observations[label]}
    return "refuted" if "refuted" in found else "not run" if "not run" in found else "held"


def _check_something_ran(steps: list[Step], subjects: dict[str, Probe]) -> None:
    for label, probe in subjects.items():
        seen = [each for step in steps for claim in step.claims for each in claim.observations[label]]
        if seen and all(each.outcome == "not run" for each in seen):
            raise MdscheckError(f"every step is not run on {probe.hello.name}: {seen[0].note}")


def _subject(label: str, probe: Probe, steps: list[Step]) -> Subject:
    hello = probe.hello
    judgements = [judgement for step in steps for judgement in step.conformance[label]]
    verdict: Verdict = "pass" if all(judgement.checks for judgement in judgements) else "incomplete"
    if any(check.level == "MUST" for judgement in judgements for check in judgement.failures):
        verdict = "fail"
    provenance = hello.provenance or (_EMULATOR if hello.name == ix.Adapter.name else "")
    return Subject(label, f"{hello.name} {hello.version}".strip(), provenance, verdict)


def _shortcoming(stated_one: stated.Shortcoming, subjects: dict[str, Probe]) -> Shortcoming:
    requirement = stated_one.requirement
    found = {label: [p.judgement(id, requirement) for id in stated_one.cases] for label, p in subjects.items()}
    return Shortcoming(stated_one.title, requirement, found)
