"""What can be said of any failure, with a known cause or without: when it happens, how, and on how small an input."""

import contextlib
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from mdscheck.diagnosis import relations
from mdscheck.diagnosis.bounding import Bounder, by_the_cases, independence
from mdscheck.diagnosis.probing import Prober
from mdscheck.diagnosis.regions import Region
from mdscheck.diagnosis.sampling import random_trials
from mdscheck.diagnosis.search import Cause, Diagnosis, grouped, recogniser, unexplained
from mdscheck.diagnosis.shrinking import clearest, shrunk
from mdscheck.diagnosis.survey import Survey, Tried, parted
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.diagnosis.traits import Traits, traits
from mdscheck.judging.trial import Trial
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import INPUT_UNTOUCHED
from mdscheck.operations.stress.problem import StressProblem
from mdscheck.report import Reason, Result, smallness

_INSPECTED = 2
"""How many failures of a finding show whether its cause leaves a mark that new inputs must bear too."""
_STRAY = 0.2
"""A kind of failure that makes up less than this share of what a cause explains may be there by luck."""
_MISSED, _FEW_MISSED = 0.1, 2
"""A model may miss this share of like failures, and so many more, where ties or rounding decide."""
_LISTED_DEFECTS = 4
_MOST_ERRORS = 3
"""If there are more error messages than this, they are taken to vary with the input."""
_NEARLY_COVERED = 0.75
"""Beside rules that cover this share of the failures, the others are a few."""
_DIRECT_METHODS = 10
"""A direct method gets this many times the time of an iterative one. It seldom needs it, and shrinks far better."""


@dataclass(frozen=True, kw_only=True)
class Description:
    """One finding. ``variant`` tells apart those that share a cause's id, and ``example`` is the simplest failure.

    ``among`` is the number of cases that meet the rule in ``when``, less those that fail for another cause.
    """

    cause: Cause
    symptoms: list[Symptom]
    example: Symptom
    variant: str = ""
    when: str = ""
    among: int = 0
    how: str = ""


class Describer:
    """Describes the failures of one operation.

    ``results`` are all its cases, and ``measure`` gives the traits of a valid one by its id.
    The target is asked through
    ``lab``, for about so many ``seconds`` for each finding.
    """

    def __init__(self, results: Sequence[Result], measure: Callable[[str], Traits], lab: Lab, seconds: float) -> None:
        self._measure, self._lab, self._seconds = measure, lab, seconds
        self._sizes = {result.case: smallness(result) for result in results}
        self._traits = cache(lambda symptom: traits(symptom.plan))
        self._regions: dict[Symptom, Region] = {}
        self._sampled: list[Trial] = []
        self._bears = recogniser(results[0].operation)
        # A case that says nothing about a MUST, as one of extreme size, is no pass. A right answer is one,
        # even if the input was written to.
        self._passes = [
            result
            for result in results
            if result.judged
            and any(check.level == "MUST" for check in result.checks)
            and all(check.rule == INPUT_UNTOUCHED.name for check in result.failures("MUST"))
        ]

    def described(self, diagnosis: Diagnosis) -> list[Description]:
        """The findings. It raises nothing: what cannot be described keeps its cause and its smallest case."""
        with contextlib.suppress(Exception):
            diagnosis = self._with_same_errors(self._without_coincidences(self._without_strays(diagnosis)))
            binding = [group for _, group in diagnosis if group[0].rule.level == "MUST"]
            self._regions = {group[0]: self._survey(group).region() for group in binding if len(binding) > 1}
        named = [cause.id for cause, _ in diagnosis if cause.known]
        found = []
        for cause, group in diagnosis:
            described = [Description(cause=cause, symptoms=group, example=group[0])]
            with contextlib.suppress(Exception):
                described = list(self._describe(cause, group, named))
            found += described
        return found

    def _smallest_first(self, failures: Iterable[Symptom]) -> list[Symptom]:
        return sorted(failures, key=lambda symptom: (self._sizes[symptom.whole.plan.id], symptom.rule.name))

    def _passing(self, group: Sequence[Symptom]) -> list[Traits]:
        failed = {ruling.rule.name for symptom in group for ruling in symptom.cited}
        clear = (one for one in self._passes if not any(check.rule in failed for check in one.failures()))
        return [self._measure(result.case) for result in clear]

    def _tried(self, group: Sequence[Symptom]) -> Tried:
        return Tried([self._traits(symptom) for symptom in group], self._passing(group))

    def _survey(self, group: Sequence[Symptom]) -> Survey:
        return Survey(self._tried(group), weight=independence(group))

    def _without_strays(self, diagnosis: Diagnosis) -> Diagnosis:
        """Take from each cause the few failures of another kind, if more of that kind are unexplained."""
        binding = [(cause, group) for cause, group in diagnosis if group[0].rule.level == "MUST"]
        unknown = [symptom for cause, group in binding if not cause.known for symptom in group]
        rivals = Counter(symptom.kind for symptom in unknown)
        kept, strays = [pair for pair in diagnosis if pair[1][0].rule.level != "MUST"], []
        for cause, group in (pair for pair in binding if pair[0].known):
            counts = Counter(symptom.kind for symptom in group)
            # The cause's evidence was read from its first failure.
            odd = {kind for kind in counts if counts[kind] < min(_STRAY * len(group), rivals[kind])} - {group[0].kind}
            kept.append((cause, [symptom for symptom in group if symptom.kind not in odd]))
            strays += [symptom for symptom in group if symptom.kind in odd]
        return kept + unexplained(self._smallest_first(unknown + strays)) if strays else diagnosis

    def _without_coincidences(self, diagnosis: Diagnosis) -> Diagnosis:
        """Withdraw each cause that explains only a few of many similar failures, and regroup what is unexplained."""
        binding = [(cause, group) for cause, group in diagnosis if group[0].rule.level == "MUST"]
        unknown = [symptom for cause, group in binding if not cause.known for symptom in group]
        refuted = [pair for pair in binding if pair[0].known and self._is_coincidence(*pair, unknown)]
        if not refuted:
            return diagnosis
        freed = {*unknown, *(symptom for _, group in refuted for symptom in group)}
        regrouped = unexplained(self._smallest_first(freed))
        return self._without_coincidences([pair for pair in diagnosis if pair[1][0] not in freed] + regrouped)

    def _is_coincidence(self, cause: Cause, explained: list[Symptom], unknown: list[Symptom]) -> bool:
        kinds = {symptom.kind for symptom in explained}
        similar = [symptom for symptom in unknown if symptom.kind in kinds]
        if len(similar) <= len(explained):
            # A model that misses many failures which are wrong in the same way is not the target's code.
            missed = cause.rests_on_a_model and len(similar) > _FEW_MISSED + _MISSED * len(explained)
            return missed and relations.shared(explained, similar)
        # A cause that is outnumbered, and cannot be tested, is not named.
        with contextlib.suppress(Exception):
            return relations.shared(explained, similar) or self._on_similar_input(explained, similar)
        return True

    def _on_similar_input(self, explained: list[Symptom], similar: list[Symptom]) -> bool:
        own = self._survey(explained).region()
        if own.fail < own.pass_ or sum(own.holds(self._traits(symptom)) for symptom in similar) > len(explained):
            return True
        theirs = self._survey(similar).region()
        inside = sum(theirs.holds(self._traits(symptom)) for symptom in explained)
        return theirs.fail > theirs.pass_ and 2 * inside > len(explained)

    def _with_same_errors(self, diagnosis: Diagnosis) -> Diagnosis:
        """Give each named cause the unexplained failures that raise its error, on input that meets its rule."""
        binding = [(cause, group) for cause, group in diagnosis if group[0].rule.level == "MUST"]
        left = [one for cause, group in binding if not cause.known for one in group]
        found = [pair for pair in diagnosis if pair[1][0].rule.level != "MUST"]
        for cause, group in (pair for pair in binding if pair[0].known):
            complaints = {one.complaint for one in group if not one.fatal and not one.problem.defect} - {None}
            same = [one for one in left if one.complaint in complaints]
            regions = self._parts(cause, group) if same else {}
            same = [one for one in same if any(region.holds(self._traits(one)) for region in regions)]
            left = [one for one in left if one not in same]
            found.append((cause, self._smallest_first(group + same) if same else group))
        unchanged = len(left) == sum(len(group) for cause, group in binding if not cause.known)
        return diagnosis if unchanged else found + unexplained(self._smallest_first(left))

    def _describe(self, cause: Cause, group: list[Symptom], named: Sequence[str]) -> Iterator[Description]:
        if group[0].problem.defect:
            yield Description(cause=cause, symptoms=group, example=group[0], when=_defects(group))
            return
        if group[0].rule.level == "SHOULD":
            region = self._advisory_region(cause, group, named)
            among = len({symptom.whole for symptom in group}) + region.pass_
            yield Description(cause=cause, symptoms=group, example=clearest(group)[0], when=str(region), among=among)
            return
        elsewhere = [region for other, region in self._regions.items() if other is not group[0]]
        errors = sorted(grouped(group, lambda symptom: symptom.complaint), key=len, reverse=True)
        if not cause.known and group[0].complaint and len(errors) <= _MOST_ERRORS:
            # One error message is one fault, whatever input raises it.
            for place, part in enumerate(errors):
                variant = _slug(part[0].complaint or "") if place else ""
                yield replace(self._finding(cause, self._parts(cause, part), elsewhere, named), variant=variant)
            return
        parts = self._parts(cause, group)
        keys = [set(region.keys) for region in parts]
        clear = all(region.conditions and region.fail > region.pass_ for region in parts)
        if cause.known or len(parts) == 1 or not clear or set.intersection(*keys):
            yield self._finding(cause, parts, elsewhere, named)
            return
        for place, (region, part) in enumerate(parts.items()):
            others = [*elsewhere, *(other for other in parts if other is not region)]
            variant = "".join(f"+{key}" for key in region.keys) if place else ""
            yield replace(self._finding(unexplained(part)[0][0], {region: part}, others, named), variant=variant)

    def _advisory_region(self, cause: Cause, group: list[Symptom], named: Sequence[str]) -> Region:
        """The rule for failures of a SHOULD. The target is asked only if the cases give none."""
        region = self._survey(group).region()
        if region.tells:
            return region
        # Some rules apply only to some calls, such as those without a start. That is no luck, however few fail.
        rule, arguments = group[0].cited[0].rule.name, group[0].problem.signature.arguments
        held, exempt = [self._traits(symptom) for symptom in group], list[Traits]()
        for result in self._passes:
            (held if any(check.rule == rule for check in result.checks) else exempt).append(self._measure(result.case))
        given = [
            {trait: one[trait] for trait in one if trait.kind == "flag" and trait.key in arguments} for one in held
        ]
        scope = Survey(Tried(given, exempt)).region()
        if scope.conditions:
            return by_the_cases(scope, self._tried(group))
        prober = self._prober(group, self._likeness(cause, group, region, (), named))
        return replace(region, hinge=prober.hinge(group))

    def _parts(self, cause: Cause, group: list[Symptom]) -> dict[Region, list[Symptom]]:
        """The failures under one rule or two, the larger part first.

        Those of a known cause stay one finding, and each part is tested later. So any parting will do for them.
        """

        def survey(some: list[Symptom]) -> Survey:
            return Survey(self._tried(some)) if cause.known else self._survey(some)

        whole = survey(group)
        if not (first := whole.halves()):
            return {whole.region(): group}
        return {survey(half).region(): half for half in parted(group, first)}

    def _finding(
        self, cause: Cause, parts: Mapping[Region, list[Symptom]], others: Sequence[Region], named: Sequence[str]
    ) -> Description:
        group = self._smallest_first(symptom for part in parts.values() for symptom in part)

        def prober(own: Region) -> Prober:
            beside = [other for other in (*others, *parts) if other is not own and other.conditions]
            return self._prober(group, self._likeness(cause, group, own, beside, named))

        probers = {region: prober(region) for region in parts}
        main, largest = next(iter(parts.items()))
        relation, holding = relations.commonest(largest) or (None, largest)
        starts = [one for one in clearest(largest)[: len(holding)] if relation and relation(one)] or holding
        example = shrunk(starts, probers[main], lambda symptom: not relation or bool(relation(symptom)))
        passes = self._passing(group)
        regions, sample = [], partial(self._sample, example.problem)
        for region, part in parts.items():
            bounder = Bounder([(symptom, self._traits(symptom)) for symptom in part], passes, probers[region], sample)
            regions += bounder.regions(example if region is main else part[0], may_part=len(parts) == 1)
        when, passing = _worded(regions, Tried([self._traits(symptom) for symptom in group], passes))
        return Description(
            cause=cause,
            symptoms=group,
            example=example,
            when=when,
            among=len({symptom.whole for symptom in group}) + passing,
            how=relations.told(example, relation, holding),
        )

    def _sample(self, like: AnyProblem) -> list[Trial]:
        """Trials on random inputs, which serve all the findings of the operation."""
        self._sampled = self._sampled or list(random_trials(like, self._lab, self._seconds * _DIRECT_METHODS))
        return self._sampled

    def _prober(self, group: Sequence[Symptom], alike: Callable[[Symptom], bool]) -> Prober:
        seconds = self._seconds * (1 if isinstance(group[0].problem, StressProblem) else _DIRECT_METHODS)
        return Prober(self._lab, alike, {ruling.rule for symptom in group for ruling in symptom.rulings}, seconds)

    def _likeness(
        self, cause: Cause, group: list[Symptom], own: Region, beside: Sequence[Region], named: Sequence[str]
    ) -> Callable[[Symptom], bool]:
        """Whether a failure of some new input belongs to this finding, and not to another."""
        kinds = {symptom.kind for symptom in group}
        unmarked = {symptom.kind for symptom in clearest(group)[:_INSPECTED] if not self._bears(cause.id, symptom)}
        complaints = {symptom.complaint for symptom in group}
        marked = {symptom.kind for symptom in clearest(group)[:_INSPECTED]} - unmarked

        def alike(symptom: Symptom) -> bool:
            if symptom.kind not in kinds or symptom.reason is Reason.UNRECORDED:
                return False
            if symptom.complaint not in complaints:
                return False
            if symptom.complaint and not cause.known:
                return True
            measured = self._traits(symptom)
            if not own.holds(measured) and any(region.holds(measured) for region in beside):
                return False
            if symptom.kind in marked:
                return self._bears(cause.id, symptom)
            return not any(self._bears(other, symptom) for other in named if other != cause.id)

        return alike


def _worded(regions: Sequence[Region], cases: Tried) -> tuple[str, int]:
    """The regions in words, and the number of passing cases that the words cover, if they cover most failures."""
    ruled = [region for region in regions if region.conditions] or regions[:1]
    # Two parts can end with the same rule, and then the one that promises less is true of both.
    by_rule = {region.rule: region for region in sorted(ruled, key=lambda region: region.pass_ / (region.fail or 1))}
    words = [str(by_rule[rule]) for rule in dict.fromkeys(region.rule for region in ruled)]
    failing, passing = (
        sum(any(region.holds(one) for region in ruled) for one in side) for side in (cases.failures, cases.passes)
    )
    if failing < _NEARLY_COVERED * len(cases.failures):
        hinges = [region.hinge for region in regions if region.hinge]
        return "; or ".join([*words, ", ".join(["others", *hinges[:1]])]), 0
    if len(ruled) < len(regions) and ruled[0].conditions:
        words.append("a few others")
    return "; or ".join(words), passing


def _slug(complaint: str) -> str:
    """What tells one error from another in an id. It holds no text from the target."""
    return f"+{zlib.crc32(complaint.encode(errors='replace')):08x}"


def _defects(group: Sequence[Symptom]) -> str:
    defects = list(dict.fromkeys(symptom.problem.defect or "" for symptom in group))
    more = ["others"] if len(defects) > _LISTED_DEFECTS else []
    return f"invalid input: {'; '.join(defects[:_LISTED_DEFECTS] + more)}"
