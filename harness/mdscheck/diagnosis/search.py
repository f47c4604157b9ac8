"""From many failed rulings to a few causes, each named only on evidence."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeVar

import numpy as np

from mdscheck.diagnosis.faults import FAULTS
from mdscheck.diagnosis.faults.controls import afresh
from mdscheck.diagnosis.faults.fault import Fault, call
from mdscheck.diagnosis.symptoms import Lab, Symptom, aspect, symptoms
from mdscheck.diagnosis.variations import jittered
from mdscheck.errors import describe
from mdscheck.judging.trial import Trial
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.rules import EIGENVALUES, FIT, GRAM, RANK, SPECTRUM, SUBSPACE
from mdscheck.operations.rules import ACCURACY, ANSWERS
from mdscheck.operations.rulings import failed
from mdscheck.protocol.messages import Answer, Reply, Session, Unrecorded
from mdsref.bounds import norm

T = TypeVar("T")

_SAMPLE = 16
"""How many failures a candidate is tried on before it is chosen."""
_PASS_SAMPLE = 80
"""The same for passes, of which there are many more."""
_RESTARTS = 4
"""A restart for every failure would take too long, so this many stand for all of their kind."""
_RETRIES = 4
"""On so many inputs, new or old, the target is asked again before a cause is named."""
_SEARCHES = 12
"""How many failures of one kind may stay unexplained before the search for their cause is given up."""
_LARGE = 130
"""Past this n, one unexplained failure ends the search."""
_ANY_SIZE = 12
"""A fault that strikes at this n or below is taken to strike at any."""
_TIE_BREAK = 1e-3
"""What a contradiction costs a candidate: enough to decide between equals, and less than one agreement."""
_SAME_SIZE, _NO_SIZE = 1e-3, 1e-5
"""Maps have one size if they agree to the three digits that ratios have, or if both are next to nothing."""

_SAME_MISS = "A model of this fault misses the same requirements by the same amounts."
_ASKED_AGAIN = "Asked again after other calls, the target gets the same input right."


@dataclass(frozen=True, kw_only=True)
class Cause:
    """What a diagnosis concludes about some symptoms. ``known`` is false if it could not name a cause."""

    id: str
    title: str
    fix: str = ""
    evidence: str = ""
    known: bool = True

    @property
    def rests_on_a_model(self) -> bool:
        """Whether all that speaks for it is that a model gives like answers."""
        return self.evidence == _SAME_MISS


Diagnosis = list[tuple[Cause, list[Symptom]]]
_Named = tuple[Fault, str, list[Symptom]]
"""A fault, its evidence, and what it explains."""


def diagnose(failures: Sequence[Symptom], passes: Sequence[Trial], session: Session | None) -> Diagnosis:
    """Group symptoms, which come smallest first, by cause and level. ``passes`` are counter-evidence.

    It raises nothing. If a search goes wrong, its symptoms are left unexplained.
    """
    found = []
    for group in grouped(failures, lambda symptom: (symptom.trial.plan.operation, symptom.rule.level)):
        operation = group[0].trial.plan.operation
        plain = [symptom for symptom in group if _is_plain(symptom)]
        hard = [symptom for symptom in group if not _is_plain(symptom)]
        for some in grouped(plain, lambda symptom: symptom.rule):
            found.append((Cause(id=some[0].rule.name, title=some[0].rule.failure, fix=some[0].rule.fix), some))
        right = [trial for trial in passes if trial.plan.operation == operation]
        try:
            with np.errstate(all="ignore"):
                found += _Search(operation, right, session).causes(hard)
        except Exception as error:
            found += unexplained(hard, f"the search for it stopped on {describe(error)}")
    return found


def shows(trial: Trial, rule: str, cause: str, session: Session) -> bool:
    """Whether a trial's failure of the rule of this name bears the evidence of a cause such as ``classical/units``."""
    operation, _, id = cause.partition("/")
    if operation != trial.plan.operation:
        return False
    search = _Search(operation, [], session)
    found = [one for one in symptoms(trial) if any(ruling.rule.name == rule for ruling in one.cited)]
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        return any(search.evidence(fault, one) for fault in search.faults if fault.id == id for one in found)
    return False


def wanders(cause: str) -> bool:
    """Whether a cause such as ``classical/lost-ties`` is known to strike other inputs on other machines."""
    return any(fault.wanders and fault.id == cause.partition("/")[2] for fault in FAULTS)


def _is_plain(symptom: Symptom) -> bool:
    """Whether the failed requirement says all there is to say."""
    return bool(symptom.aspect.fix)


def grouped(failures: Iterable[Symptom], key: Callable[[Symptom], Hashable]) -> list[list[Symptom]]:
    """The failures that share each key, in their order."""
    groups = defaultdict(list)
    for symptom in failures:
        groups[key(symptom)].append(symptom)
    return list(groups.values())


def unexplained(failures: Iterable[Symptom], why: str = "") -> Diagnosis:
    """Failures without a cause, by their kind. An id depends on nothing but each failure, so baselines can use it."""
    evidence = f"The cause is unknown: {why or 'no model of a known fault explains these answers'}."
    found = []
    for some in grouped(failures, _unexplained_id):
        commonest = Counter(symptom.rule for symptom in some).most_common(1)[0][0]
        # Almost any slip fails these rules, so their own words would point to a cause that is not known.
        title = "the map is wrong" if commonest in (SPECTRUM, SUBSPACE, GRAM) else commonest.failure
        found.append((Cause(id=_unexplained_id(some[0]), title=title, evidence=evidence, known=False), some))
    return found


def _unexplained_id(symptom: Symptom) -> str:
    if symptom.aspect is not ANSWERS or symptom.rule in (EIGENVALUES, FIT, RANK):
        return f"unexplained-{symptom.rule.name}"
    return "unexplained-values" if isinstance(symptom.reply, Answer) else "unexplained-answers"


def recogniser(operation: str) -> Callable[[str, Symptom], bool]:
    """Tells whether a symptom bears the evidence of the cause with an id, without asking the target."""
    search = _Search(operation, [], None)
    return lambda id, symptom: any(search.evidence(fault, symptom) for fault in search.faults if fault.id == id)


def _sample(items: Sequence[T], most: int = _SAMPLE) -> list[T]:
    step = max(1, math.ceil(len(items) / most))
    return list(items[::step])


def _retried(explained: Sequence[Symptom]) -> list[Symptom]:
    """Those failures that are worth asking about again."""
    return _sample([one for one in explained if one.problem.n <= _LARGE and not one.fatal], _RETRIES)


class _Search:
    """Takes the smallest failure, picks the fault that explains it and most others, and repeats."""

    def __init__(self, operation: str, passes: list[Trial], session: Session | None) -> None:
        self.faults = [fault for fault in FAULTS if fault.general or fault.operation == operation]
        self._by_id = {fault.id: fault for fault in self.faults}
        self._named: list[Fault] = []
        self.passes = passes
        self.lab, self.thorough = Lab(session), Lab(session, thorough=True)
        self._memo: dict[tuple[str, Symptom], str | None] = {}
        self._modelled: dict[tuple[str, Trial], Trial] = {}

    def causes(self, failures: list[Symptom]) -> Diagnosis:
        found, left, pending = [], [], list(failures)
        tries: Counter[object] = Counter()
        while pending:
            first = pending[0]
            large = first.problem.n > _LARGE
            kind = (*(ruling.rule for ruling in first.rulings), type(first.reply), large)
            best = self._explain(pending, restart=not tries[kind]) if tries[kind] < _SEARCHES else None
            if best is None:
                tries[kind] += _SEARCHES if large or first.fatal else 1
                left.append(pending.pop(0))
                continue
            fault, explained = best
            evidence = (fault.sign and fault.sign(first, self.thorough)) or self.evidence(fault, first)
            self._named.append(fault)
            found.append((fault, evidence or _ASKED_AGAIN, explained))
            self.faults.remove(fault)
            done = set(explained)
            pending = [symptom for symptom in pending if symptom not in done]
        named = []
        for fault, evidence, some in self._without_echoes(found):
            fix = _advice(fault, some[0]) if self._may_declare(fault, some[0], left) else fault.fix
            named.append((Cause(id=fault.id, title=fault.title, fix=fix, evidence=evidence), some))
        return named + unexplained(left)

    def _without_echoes(self, found: list[_Named]) -> list[_Named]:
        """Where a target keeps state, that can leave the mark of any fault. A new process tells."""
        history = next((some for fault, _, some in found if fault.id == "history"), None)
        if history is None:
            return found
        kept = []
        for fault, evidence, some in found:
            tried = [] if some is history or fault.wanders else _retried(some)
            if 2 * sum(bool(afresh(one, self.thorough)) for one in tried) > len(tried):
                history += some
            else:
                kept.append((fault, evidence, some))
        history.sort(key=lambda symptom: symptom.problem.n)
        return kept

    def _may_declare(self, fault: Fault, symptom: Symptom, unknown: Sequence[Symptom]) -> bool:
        """A convention would hide a bug if like failures are unexplained, or if the target follows it only at times."""
        if not fault.declarable or any(other.kind == symptom.kind for other in unknown):
            return False
        passes = _sample(self.passes, _PASS_SAMPLE) if fault.either else []
        return not any(failed(self._model(fault, trial).rulings) for trial in passes)

    def _explain(self, pending: list[Symptom], *, restart: bool) -> tuple[Fault, list[Symptom]] | None:
        """The best fault for the first symptom, with all that it explains. ``restart`` allows new processes."""
        first, sample = pending[0], [pending[0], *_sample([s for s in pending[1:] if s.problem.n <= _LARGE])]
        candidates = [fault for fault in self.faults if self.evidence(fault, first)]
        scored = [(self._support(fault, sample, len(pending)), fault) for fault in candidates]
        alike = [symptom for symptom in pending if symptom.aspect is first.aspect]
        history = self._by_id["history"]
        for score, fault in sorted(scored, key=lambda pair: -pair[0]):
            if not score:
                break
            explained = [symptom for symptom in pending if self._accounts_for(fault, symptom)]
            if not fault.wanders and self._comes_and_goes(explained):
                return history, alike if self._comes_and_goes(alike) else explained
            own_test = fault.survives
            if own_test(explained, self.passes, self.lab) if own_test else self._generalises(fault, explained):
                return fault, explained
            self.faults.remove(fault)
        if not restart or history not in self.faults or first.fatal:
            return None
        return (history, alike) if all(afresh(one, self.thorough) for one in _sample(alike)[:_RESTARTS]) else None

    def _comes_and_goes(self, explained: list[Symptom]) -> bool:
        """Whether most of these failures go when the target is merely asked again. Their marks then mislead."""
        tried = _retried(explained)
        cured = sum(self.lab.cures(one, one.problem, one.plan.layout) for one in tried)
        return self._by_id["history"] in self.faults and 2 * cured > len(tried)

    def _generalises(self, fault: Fault, explained: list[Symptom]) -> bool:
        """Whether a fault still explains the target once the inputs have lost their ties and symmetries.

        On a regular simplex, or with two objects, many faults give the same answer. So they do where it is blank.
        """
        if not fault.sign and all(_is_blank(symptom.reply) for symptom in explained):
            return False
        rng, votes = np.random.default_rng(0), 0
        for symptom in islice(cycle(_retried(explained)), _RETRIES):
            trial = self.lab.trial(symptom.plan, jittered(symptom.problem, rng))
            if trial is None or any(isinstance(reply, Unrecorded) for reply in trial.replies):
                continue
            again = next((one for one in symptoms(trial) if one.kind == symptom.kind), None)
            if again and self._accounts_for(fault, again):
                votes += 1
            elif not fault.sign:
                votes -= failed(self._model(fault, trial).rulings)
            elif again and not any(self.evidence(other, again) for other in self._named):
                votes -= 1
        return votes >= 0

    def _accounts_for(self, fault: Fault, symptom: Symptom) -> bool:
        absorbed = (other for other in self.faults if other.id == fault.absorbs)
        return any(self.evidence(one, symptom) for one in (fault, *absorbed))

    def _support(self, fault: Fault, sample: list[Symptom], failures: int) -> float:
        """How many sampled failures a fault explains; 0 if the target contradicts most of what its model predicts."""
        agreed = sum(bool(self.evidence(fault, symptom)) for symptom in sample)
        if fault.absorbs and 2 * agreed > len(sample):
            return sum(self._accounts_for(fault, symptom) for symptom in sample) + _TIE_BREAK
        if fault.sign and not fault.either:
            return agreed
        # Small tables that pass say nothing against a fault that sets in above some size.
        least = min(symptom.problem.n for symptom in sample)
        relevant = self.passes if least <= _ANY_SIZE else [one for one in self.passes if one.problem.n >= least]
        passes = _sample(relevant, _PASS_SAMPLE)
        differ = sum(failed(self._model(fault, symptom.trial).rulings) for symptom in sample) - agreed
        absent = sum(failed(self._model(fault, trial).rulings) for trial in passes)
        # Both samples are scaled to the cases that they stand for.
        contradicted = absent * len(relevant) / max(len(passes), 1) > agreed * failures / len(sample)
        if (contradicted or differ > 2 * agreed) and not (fault.sign and fault.sign(sample[0], self.lab)):
            return 0
        return agreed - _TIE_BREAK * (differ + absent)

    def _model(self, fault: Fault, trial: Trial) -> Trial:
        if (fault.id, trial) not in self._modelled:
            replies = [call(fault.model, request) for request in trial.plan.requests]
            self._modelled[fault.id, trial] = Trial.of(trial.plan, replies)
        return self._modelled[fault.id, trial]

    def evidence(self, fault: Fault, symptom: Symptom) -> str | None:
        if (fault.id, symptom) not in self._memo:
            modelled = (fault.either or not fault.sign) and self._same_miss(fault, symptom)
            self._memo[fault.id, symptom] = _SAME_MISS if modelled else fault.sign and fault.sign(symptom, self.lab)
        return self._memo[fault.id, symptom]

    def _same_miss(self, fault: Fault, symptom: Symptom) -> bool:
        """Ratios do not depend on the basis, so they compare two wrong answers where coordinates cannot."""
        if symptom.aspect is ACCURACY or symptom.problem.n > CHEAP_UP_TO:
            return False
        model, trial = self._model(fault, symptom.trial), symptom.trial
        noise = _NO_SIZE + math.sqrt(symptom.problem.precision.eps)
        if not math.isclose(_size(model), _size(trial), rel_tol=_SAME_SIZE, abs_tol=noise):
            return False
        if symptom.problem.n > _LARGE:
            # A large table's bounds tighten as more of its spectrum is computed, and ratios with them.
            trial = Trial.of(trial.plan, trial.replies)
        modelled = {ruling.rule: ruling for ruling in model.rulings}
        shared = [
            (ruling, modelled[ruling.rule])
            for ruling in trial.rulings
            if ruling.rule in modelled and aspect(ruling) is symptom.aspect
        ]
        return symptom.rule in modelled and all(
            (ours.status, ours.ratio) == (theirs.status, theirs.ratio)
            and (ours.ratio or _outline(trial.replies[ours.call - 1]) == _outline(model.replies[theirs.call - 1]))
            for ours, theirs in shared
            if "fail" in (ours.status, theirs.status)
        )


def _advice(fault: Fault, symptom: Symptom) -> str:
    """A fault's fix, with the convention that would excuse it if the target can declare that and has not."""
    declared, name = symptom.problem.conventions, fault.declarable
    if hasattr(declared, name) and getattr(declared, name) == getattr(type(declared)(), name):
        return f"{fault.fix} If it is meant, declare {name}."
    return fault.fix


def _is_blank(reply: Reply) -> bool:
    """Whether the main result of an answer holds nothing but zeros and NaN."""
    return isinstance(reply, Answer) and not np.nan_to_num(next(iter(reply.values.values()))).any()


def _size(trial: Trial) -> float:
    """The size of a map in the input's units. A map that is too large can miss by as much as one too small."""
    Y = trial.answer.values.get("Y") if trial.answer else None
    return 0.0 if Y is None else norm(np.nan_to_num(shifted(Y.real, trial.problem.magnitude)))


def _outline(reply: Reply) -> object:
    """What two failures without a ratio must share: the target's own message, or the shape and its bad columns."""
    if not isinstance(reply, Answer):
        return type(reply), getattr(reply, "message", "")
    return [
        (A.shape, A.dtype.kind, np.isfinite(np.atleast_2d(A)).all(axis=0).tolist())
        for A in list(reply.values.values())[:1]
    ]
