"""Targets side by side, as frozen values that are computed from a report and shared by all renderers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mdscheck.report import Declared, Report, Requirement, Result, Status, TargetReport
from mdscheck.results.disagreements import Dispute, Split, Variation, disputes, splits, variations
from mdscheck.results.growth import Series, growth
from mdscheck.results.scaling import WorkingRange, is_wrong, working_range
from mdscheck.results.tally import Tally
from mdscheck.support.output import one_line

ORDINARY_SCALE = 10
"""A case is ordinary if its scale lies within 2^±10."""

_LABEL_WIDTH = 60

State = Literal["pass", "fail", "skip", "unchecked", "unserved"]


@dataclass(frozen=True)
class Cell:
    """One requirement on one target, in numbers of cases."""

    served: bool
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @property
    def state(self) -> State:
        """What the cell shows. One failure outweighs any number of passes."""
        if self.failed or self.passed:
            return "fail" if self.failed else "pass"
        return "skip" if self.skipped else "unchecked" if self.served else "unserved"


@dataclass(frozen=True)
class Row:
    """``cells`` has one entry for each target of the report."""

    requirement: Requirement
    cells: tuple[Cell, ...]

    @property
    def name(self) -> str:
        """The requirement's name without its operation."""
        return self.requirement.id.partition(".")[2]

    @property
    def failed(self) -> bool:
        """Whether any target fails it."""
        return any(cell.failed for cell in self.cells)


@dataclass(frozen=True)
class Profile:
    """One operation on one target.

    ``digits`` is the median, over ordinary cases, of the fewest correct digits in any check. A wrong
    answer that could not be measured counts as 0. ``seconds`` is the time spent in calls.
    If ``of_stress``, the digits are those of a reported stress.
    """

    operation: str
    digits: float | None
    scales: WorkingRange | None
    conventions: Declared
    seconds: float
    of_stress: bool


@dataclass(frozen=True)
class Standing:
    """One target, with a profile for each operation that was run."""

    label: str
    target: TargetReport
    tally: Tally
    profiles: dict[str, Profile]

    @property
    def main(self) -> Profile | None:
        """Classical MDS if it was run, or else the first operation that was."""
        return self.profiles.get("classical") or next(iter(self.profiles.values()), None)


@dataclass(frozen=True)
class Block:
    """One operation. ``columns`` are the places in the report of the targets that were run on it."""

    operation: str
    columns: tuple[int, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Comparison:
    """The targets, a block of requirements for each operation, and where the targets differ."""

    standings: tuple[Standing, ...]
    blocks: tuple[Block, ...]
    disputes: tuple[Dispute, ...]
    variations: tuple[Variation, ...]
    splits: tuple[Split, ...]
    growth: tuple[Series, ...]


def compare(report: Report) -> Comparison:
    """Everything that the formats show of a report's targets side by side."""
    ranked = standings(report)
    named = {standing.label: standing.target for standing in ranked}
    return Comparison(ranked, _blocks(report, ranked), disputes(named), variations(named), splits(named), growth(named))


def labels(targets: Sequence[TargetReport]) -> list[str]:
    """Distinct printable names: each target's name, with its version, spec or place if that is needed."""
    choices = [[one_line(text, _LABEL_WIDTH) for text in (t.name, t.title, t.spec)] for t in targets]
    taken = Counter(text for options in choices for text in set(options))
    names = []
    for place, options in enumerate(choices, 1):
        name = next((text for text in options if text and taken[text] == 1), None)
        while name is None or name in names:
            name = f"{name or options[1]} #{place}".strip()
        names.append(name)
    return names


def standings(report: Report) -> tuple[Standing, ...]:
    """One for each target, in the report's order."""
    return tuple(map(_standing, labels(report.targets), report.targets))


def _standing(label: str, target: TargetReport) -> Standing:
    operations: dict[str, list[Result]] = {operation: [] for operation in target.conventions}
    for result in target.results:
        operations.setdefault(result.operation, []).append(result)
    profiles = {
        operation: Profile(
            operation,
            _median_digits(results),
            working_range(results),
            target.conventions.get(operation, {}),
            sum(result.seconds for result in results),
            of_stress=any(check.rule == "stress" for result in results for check in result.checks),
        )
        for operation, results in operations.items()
        if results
    }
    return Standing(label, target, Tally.of(target), profiles)


def _median_digits(results: list[Result]) -> float | None:
    ordinary = [(r, r.digits) for r in results if abs(r.scale or 0) <= ORDINARY_SCALE]
    if all(digits is None for _, digits in ordinary) and not all(is_wrong(result) for result, _ in ordinary):
        # It answers, with nothing that has digits. Its few crashes are then no measure of it.
        return None
    values = sorted(digits or 0.0 for result, digits in ordinary if digits is not None or is_wrong(result))
    return values[(len(values) - 1) // 2] if values else None


def _blocks(report: Report, ranked: Sequence[Standing]) -> tuple[Block, ...]:
    requirements = {requirement.id: requirement for requirement in report.requirements}
    tallies = []
    for target in report.targets:
        tally: dict[str, Counter[Status]] = defaultdict(Counter)
        for result in target.results:
            statuses: dict[str, Status] = {}
            for check in result.checks:
                if check.requirement not in requirements:
                    requirements[check.requirement] = Requirement(check.requirement, check.level, "")
                if statuses.get(check.requirement, "pass") == "pass" or check.status == "fail":
                    statuses[check.requirement] = check.status
            for name, status in statuses.items():
                tally[name][status] += 1
        tallies.append(tally)

    rows: dict[str, list[Row]] = defaultdict(list)
    for name, requirement in sorted(requirements.items(), key=lambda item: item[1].level):
        operation = name.partition(".")[0]
        cells = tuple(
            Cell(
                operation in standing.target.conventions or operation in standing.profiles,
                *(tally[name][status] for status in ("pass", "fail", "skip")),
            )
            for standing, tally in zip(ranked, tallies, strict=True)
        )
        if any(tally[name] for tally in tallies):
            rows[operation].append(Row(requirement, cells))
    users = Counter(operation for standing in ranked for operation in standing.profiles)
    return tuple(
        Block(
            operation,
            tuple(i for i, s in enumerate(ranked) if operation in s.profiles),
            tuple(rows[operation]),
        )
        for operation, _ in users.most_common()
    )
