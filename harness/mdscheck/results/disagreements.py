"""Where targets differ: which is right, or why both are. Targets are given by their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, zip_longest

from mdscheck.report import BY_HARM, Declared, Freedom, Result, TargetReport, prominence, smallness
from mdscheck.results.scaling import is_refused, is_wrong, outcome

Targets = Mapping[str, TargetReport]

_COARSE = 1.5e-3
"""Sketches of stress methods have three decimals, and float32 leaves noise below this in a zero column."""
_FINE = 3e-6
"""Other sketches have six decimals. Under a tie all are needed, or a rotation could pass for a reflection."""

_APPROXIMATIONS = ("precision", "tolerance", "rank_cutoff", "oversampling")
"""The conventions by which a target declares that it is less than exact."""

REFLECTION = "a reflection"
_WHY = {
    REFLECTION: "The sign of each axis is arbitrary. The distances are the same.",
    Freedom.TIE_AT_CUT: "Eigenvalues k and k + 1 are equal, so maps with other distances are as good.",
    Freedom.TIE_WITHIN: "Equal eigenvalues fix a space, not its axes. The distances are the same.",
    Freedom.NEIGHBOURS: "Some neighbours are equally near, so more than one graph is right.",
    Freedom.MINIMUM: "Stress has local minima, and each run stops elsewhere.",
    "the number of columns": "A convention: one keeps axes of zero or negligible length, and one drops them.",
    "a permitted refusal": "k exceeds the number of positive eigenvalues: one answers, and one refuses.",
    "a rotation": "One map is off its principal axes, which fails only a SHOULD. The distances agree.",
    "a declared approximation": "A convention: one declares float32, a cut-off or an approximate solver.",
    "rounding": "Both pass their checks. Eigenvalues that are close make the axes sensitive to rounding.",
}


@dataclass(frozen=True)
class Dispute:
    """The cases on which a MUST fails for one cause, while some other target is right.

    ``wrong`` has each target's number of such cases. ``right`` names the targets that are right on
    all of them, and ``right_on_example`` those that are right on the smallest.
    """

    cause: str
    operation: str
    title: str
    count: int
    wrong: tuple[tuple[str, int], ...]
    right: tuple[str, ...]
    example: str
    right_on_example: tuple[str, ...]


@dataclass(frozen=True)
class Variation:
    """The cases on which two right answers differ for one reason. ``pair`` differs so on ``example``.

    ``pairs`` names two targets that differ so for each of the cases.
    """

    reason: str
    why: str
    count: int
    example: str
    pair: tuple[str, str]
    pairs: Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Split:
    """A convention on which targets differ, so that right numbers differ: each value, and who uses it."""

    operation: str
    convention: str
    values: tuple[tuple[str, tuple[str, ...]], ...]


def _shared_cases(targets: Targets) -> list[dict[str, Result]]:
    """The results of each case that several targets were judged on, smallest case first."""
    if len(targets) < 2:
        return []
    cases: dict[str, dict[str, Result]] = defaultdict(dict)
    for label, target in targets.items():
        for result in target.results:
            if result.asked:
                cases[result.case][label] = result
    shared = (results for results in cases.values() if len(results) > 1)
    return sorted(shared, key=lambda results: smallness(next(iter(results.values()))))


def _acceptable(result: Result) -> bool:
    return outcome(result) is not None and not is_wrong(result)


def disputes(targets: Targets) -> tuple[Dispute, ...]:
    """One for each cause of a MUST failure that another target avoids, the most harmful first."""
    titles = {finding.cause: finding.title for target in targets.values() for finding in target.findings}
    wrong: dict[str, Counter[str]] = defaultdict(Counter)
    cases: dict[str, dict[str, tuple[Result, list[str]]]] = defaultdict(dict)
    for results in _shared_cases(targets):
        failures = {label: failed for label, result in results.items() if (failed := result.failures("MUST"))}
        if not failures:
            continue
        doubts = {
            label: {check.requirement for check in result.checks if check.status == "skip"}
            for label, result in results.items()
            if _acceptable(result)
        }
        for label, failed in failures.items():
            at_issue = {check.requirement for check in failed}
            if right := [other for other, skipped in doubts.items() if not at_issue <= skipped]:
                for cause in dict.fromkeys(check.cause or check.requirement for check in failed):
                    wrong[cause][label] += 1
                    cases[cause].setdefault(results[label].case, (results[label], right))
    findings = sorted((one for target in targets.values() for one in target.findings), key=prominence, reverse=True)
    harms = {finding.cause: BY_HARM.index(finding.impact) for finding in findings}
    found = []
    for cause, members in cases.items():
        example, right = next(iter(members.values()))
        always = tuple(label for label in right if all(label in others for _, others in members.values()))
        found.append(
            Dispute(
                cause,
                example.operation,
                titles.get(cause, cause),
                len(members),
                tuple(wrong[cause].items()),
                always,
                example.case,
                tuple(right),
            )
        )
    return tuple(sorted(found, key=lambda dispute: (harms.get(dispute.cause, 0), -dispute.count, dispute.cause)))


def variations(targets: Targets) -> tuple[Variation, ...]:
    """One for each reason why right answers differ, the commonest first."""
    cases: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for results in _shared_cases(targets):
        answers: dict[tuple[float, ...], str] = {}
        for label, result in results.items():
            if result.sketch or (is_refused(result) and _acceptable(result)):
                answers.setdefault(tuple(result.sketch), label)
        for pair in combinations(answers.values(), 2):
            a, b = (results[label] for label in pair)
            approximate = any(_approximates(targets[label].conventions.get(a.operation, {})) for label in pair)
            for reason in _reasons(a, b, approximate=approximate):
                cases[reason].setdefault(a.case, pair)
    ordered = sorted(cases, key=lambda reason: (-len(cases[reason]), reason))
    return tuple(
        Variation(reason, _WHY.get(reason, ""), len(cases[reason]), *next(iter(cases[reason].items())), cases[reason])
        for reason in ordered
    )


def _approximates(declared: Declared) -> bool:
    return any(convention in declared for convention in _APPROXIMATIONS)


def _reasons(a: Result, b: Result, *, approximate: bool) -> Iterator[str]:
    if not (a.sketch and b.sketch):
        yield "a permitted refusal"
        return
    if len(a.sketch) != len(b.sketch):
        yield "the number of columns"
    freedom = a.freedom or b.freedom
    of_distances = freedom is Freedom.MINIMUM
    tolerance = _FINE if freedom and not of_distances else _COARSE
    columns = list(zip_longest(a.sketch, b.sketch, fillvalue=0.0))
    if all(abs(x - y) <= tolerance for x, y in columns):
        return
    if not of_distances and all(abs(abs(x) - abs(y)) <= tolerance for x, y in columns):
        yield REFLECTION
    elif freedom:
        yield freedom
    elif any(check.rule == "axes" for check in a.failures() + b.failures()):
        yield "a rotation"
    else:
        yield "a declared approximation" if approximate else "rounding"


def splits(targets: Targets) -> tuple[Split, ...]:
    """The conventions on which the targets differ, among those that a passing check held them to."""
    if len(targets) < 2:
        return ()
    from mdscheck.operations import OPERATIONS  # only now, so that one target's report is rendered without numpy

    users: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for label, target in targets.items():
        passed = {c.requirement for result in target.results for c in result.checks if c.status == "pass"}
        for operation, declared in target.conventions.items():
            if operation not in OPERATIONS:
                continue
            defaults = OPERATIONS[operation].conventions()
            for convention, rules in defaults.held_by.items():
                if any(f"{operation}.{rule}" in passed for rule in rules):
                    value = declared.get(convention, getattr(defaults, convention))
                    users[operation, convention][str(value).lower()].append(label)
    return tuple(
        Split(*key, tuple((value, tuple(names)) for value, names in values.items()))
        for key, values in users.items()
        if len(values) > 1
    )
