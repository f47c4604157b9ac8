"""From many failed checks to a few causes, each named only on evidence."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from mdscheck.diagnosis.faults import FAULTS
from mdscheck.diagnosis.faults.fault import Fault, Lab, Symptom, aspect, call
from mdscheck.judging.trial import LATER_CALL, Plan, Trial, judge, judge_reply
from mdscheck.operations.gram.problem import CHEAP_UP_TO
from mdscheck.operations.problem import failed, shifted
from mdscheck.operations.rules import BY_ID
from mdscheck.protocol.messages import Session
from mdscheck.report import Cause, Check
from mdsref.bounds import norm

T = TypeVar("T")

_SAMPLE = 16
_SEARCHES = 12
"""How many failures of one kind may stay unexplained before the search for their cause is given up."""
_LARGE = 130
"""Past this n, one unexplained failure ends the search."""

_ACROSS_CALLS = ("units", "relabelling", "ordinal", "repeatable", "monotone")
_SAME_MISS = "A model of this fault misses the same requirements by the same amounts."
_UNKNOWN = "The cause is unknown: no model of a known fault explains these answers."


def symptoms(trial: Trial) -> list[Symptom]:
    groups: dict[str, list[Check]] = defaultdict(list)
    for check in trial.checks:
        if check.status == "fail":
            groups[LATER_CALL if check.detail.startswith(LATER_CALL) else aspect(check)].append(check)
    found = []
    for name, checks in groups.items():
        requests = trial.plan.requests
        if name == LATER_CALL:
            later = zip(trial.plan.problems[1:], trial.replies[1:], strict=True)
            calls = (Trial(Plan(trial.case, [other]), [reply], judge_reply(other, reply)) for other, reply in later)
            alone = next(one for one in calls if failed(one.checks))
            wrong = [check for check in alone.checks if check.status == "fail" and check.level == "MUST"]
            found.append(Symptom(alone, wrong, checks, requests))
        else:
            found.append(Symptom(trial, checks, checks, requests if name in _ACROSS_CALLS else requests[:1]))
    return found


def diagnose(
    failures: Sequence[Symptom], passes: Sequence[Trial], session: Session | None
) -> list[tuple[Cause, list[Symptom]]]:
    """Group symptoms, which come smallest first, by cause and level. ``passes`` are counter-evidence."""
    groups: dict[tuple[str, str], list[Symptom]] = defaultdict(list)
    for symptom in failures:
        groups[symptom.case.operation, symptom.checks[0].level].append(symptom)
    found = []
    with np.errstate(all="ignore"):
        for (operation, _), group in groups.items():
            right = [trial for trial in passes if trial.case.operation == operation]
            found += _Search(operation, right, session).causes(group)
    return found


def _sample(items: Sequence[T], most: int = _SAMPLE) -> list[T]:
    return list(items[:: -(-len(items) // most) or 1])


class _Search:
    """Takes the smallest failure, picks the fault that explains it and most others, and repeats."""

    def __init__(self, operation: str, passes: list[Trial], session: Session | None) -> None:
        self.faults = [fault for fault in FAULTS if fault.general or fault.operation == operation]
        self.passes = passes
        self.lab, self.thorough = Lab(session), Lab(session, thorough=True)
        self._memo: dict[tuple[str, Symptom], str | None] = {}
        self._modelled: dict[tuple[str, int], Trial] = {}

    def causes(self, failures: list[Symptom]) -> list[tuple[Cause, list[Symptom]]]:
        found = []
        by_rule: dict[tuple[str, bool], list[Symptom]] = defaultdict(list)
        pending: list[Symptom] = []
        for symptom in failures:
            (by_rule[symptom.checks[0].requirement, True] if _is_plain(symptom) else pending).append(symptom)
        tries: Counter[tuple[str, ...]] = Counter()
        while pending:
            first = pending[0]
            kind = (
                *(check.requirement for check in first.checks),
                type(first.reply).__name__,
                str(first.problem.n > _LARGE),
            )
            fault, explained = self._explain(pending, not tries[kind]) if tries[kind] < _SEARCHES else (None, [])
            if fault is None:
                tries[kind] += _SEARCHES if first.problem.n > _LARGE or first.fatal else 1
                by_rule[first.checks[0].requirement, False].append(pending.pop(0))
                continue
            evidence = (fault.sign and fault.sign(first, self.thorough)) or self._evidence(fault, first)
            found.append((Cause(fault.id, fault.title, fault.fix, evidence or ""), explained))
            self.faults.remove(fault)
            done = set(explained)
            pending = [symptom for symptom in pending if symptom not in done]
        for (requirement, plain), group in by_rule.items():
            rule = BY_ID[requirement]
            unknown = "The cause is unknown, beyond the message below." if rule.name == "answers" else _UNKNOWN
            if plain:
                found.append((Cause(rule.name, rule.failure, rule.fix), group))
            else:
                found.append((Cause(f"unexplained-{rule.name}", rule.failure, evidence=unknown), group))
        return found

    def _explain(self, pending: list[Symptom], restart: bool) -> tuple[Fault | None, list[Symptom]]:
        first, sample = pending[0], [pending[0], *_sample([s for s in pending[1:] if s.problem.n <= _LARGE])]
        candidates = [fault for fault in self.faults if self._evidence(fault, first)]
        scores = [self._support(fault, sample, len(pending)) for fault in candidates]
        if any(scores):
            best = candidates[scores.index(max(scores))]
            return best, [symptom for symptom in pending if self._evidence(best, symptom)]
        # A restart for every failure would take too long, so a few stand for all of their kind.
        history = next((fault for fault in self.faults if fault.id == "history"), None)
        if restart and history and history.sign and not first.fatal:
            alike = [symptom for symptom in pending if symptom.aspect == first.aspect]
            if all(history.sign(symptom, self.thorough) for symptom in _sample(alike)[:4]):
                return history, alike
        return None, []

    def _support(self, fault: Fault, sample: list[Symptom], failures: int) -> float:
        """How many sampled failures a fault explains; 0 if the target contradicts most of what its model predicts."""
        agreed = sum(bool(self._evidence(fault, symptom)) for symptom in sample)
        if fault.sign and not fault.either:
            return agreed
        passes = _sample(self.passes, 5 * _SAMPLE)
        differ = sum(failed(self._model(fault, symptom.trial).checks) for symptom in sample) - agreed
        absent = sum(failed(self._model(fault, trial).checks) for trial in passes)
        # Both samples are scaled to the cases that they stand for.
        contradicted = absent * len(self.passes) / max(len(passes), 1) > agreed * failures / len(sample)
        if (contradicted or differ > 2 * agreed) and not (fault.sign and fault.sign(sample[0], self.lab)):
            return 0
        return agreed - (differ + absent) / 1000

    def _model(self, fault: Fault, trial: Trial) -> Trial:
        key = fault.id, id(trial)
        if key not in self._modelled:
            replies = [call(fault.model, request) for request in trial.plan.requests]
            self._modelled[key] = Trial(trial.plan, replies, judge(trial.plan, replies))
        return self._modelled[key]

    def _evidence(self, fault: Fault, symptom: Symptom) -> str | None:
        if (fault.id, symptom) not in self._memo:
            modelled = (fault.either or not fault.sign) and self._same_miss(fault, symptom)
            self._memo[fault.id, symptom] = _SAME_MISS if modelled else fault.sign and fault.sign(symptom, self.lab)
        return self._memo[fault.id, symptom]

    def _same_miss(self, fault: Fault, symptom: Symptom) -> bool:
        """Ratios do not depend on the basis, so they compare two wrong answers where coordinates cannot."""
        if symptom.aspect == "accuracy" or symptom.problem.n > CHEAP_UP_TO:
            return False
        model = self._model(fault, symptom.trial)
        if not math.isclose(_size(model), _size(symptom.trial), rel_tol=1e-3, abs_tol=1e-5 + symptom.problem.eps**0.5):
            return False
        modelled = {check.requirement: check for check in model.checks}
        shared = [
            (check, modelled[check.requirement])
            for check in symptom.trial.checks
            if check.requirement in modelled and aspect(check) == symptom.aspect
        ]
        return symptom.checks[0].requirement in modelled and all(
            (ours.status, ours.ratio) == (theirs.status, theirs.ratio) and (ours.ratio or ours.detail == theirs.detail)
            for ours, theirs in shared
            if "fail" in (ours.status, theirs.status)
        )


def _size(trial: Trial) -> float:
    """The size of a map in the input's units. A map that is too large can miss by as much as one too small."""
    Y = trial.answer.values.get("Y") if trial.answer else None
    return 0.0 if Y is None else norm(np.nan_to_num(shifted(Y.real, trial.problem.magnitude)))


def _is_plain(symptom: Symptom) -> bool:
    """Whether the failed requirement says all there is to say."""
    return symptom.aspect != "answer" and bool(BY_ID[symptom.checks[0].requirement].fix)
