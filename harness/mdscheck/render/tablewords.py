"""What every format says of a run on the user's own table. Each format escapes it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mdscheck.render import measures
from mdscheck.render.words import Tone, declared, sentence
from mdscheck.report import Finding, Freedom, Measure, OwnTable, Reason, Report, Result, TargetReport
from mdscheck.results.answers import Grade, grade
from mdscheck.results.comparison import labels
from mdscheck.support.output import one_line, plural

HEAD = ("Target", "Answer", "Digits", "Time", "Peak memory", "Idle")
ALIGNS = "<<>>>>"

_NAME_WIDTH, _VERSION_WIDTH = 60, 20
_TONES: dict[Grade, Tone] = {Grade.RIGHT: "pass", Grade.APPROXIMATE: "known", Grade.NOT_JUDGED: "incomplete"}
_METHODS = {"lingoes": "Classical MDS with Lingoes' correction", "cailliez": "Classical MDS with Cailliez's correction"}
_APPROXIMATIONS = ("precision", "tolerance", "oversampling")


@dataclass(frozen=True)
class Remark:
    """``kind`` is a level, or a word for what is neither."""

    kind: str
    text: str


@dataclass(frozen=True)
class Line:
    """One target."""

    label: str
    target: TargetReport
    grade: Grade
    measure: Measure
    remarks: list[Remark]

    @property
    def tone(self) -> Tone:
        """The colour of its grade."""
        return _TONES.get(self.grade, "fail")

    @property
    def cells(self) -> list[str]:
        """Its texts under `HEAD`."""
        version, measure = one_line(self.target.version, _VERSION_WIDTH), self.measure
        name = self.label if version in self.label else f"{self.label} {version}"
        costs = [measures.time(measure), measures.peak(measure), measures.size(measure.idle_bytes)]
        return [name, self.grade.value, measures.digits(measure), *costs]


def lines(report: Report) -> list[Line]:
    """One for each target, in the report's order."""
    found = []
    for label, target in zip(labels(report.targets), report.targets, strict=True):
        (result,) = target.results
        found.append(Line(label, target, grade(result), result.measure or Measure(), list(_remarks(target, result))))
    return found


def headline(table: OwnTable, found: list[Line]) -> str:
    """The one line that opens the report."""
    name = one_line(table.name, _NAME_WIDTH)
    if len(found) == 1:
        return f"{found[0].cells[0]} on {name}: {found[0].grade}"
    return f"On {name}: {tally(found)}"


def tally(found: list[Line]) -> str:
    """How many targets have each grade."""
    counts = Counter(line.grade for line in found)
    return "; ".join(f"{counts[one]} {one}" for one in Grade if counts[one])


def about(table: OwnTable, report: Report) -> str:
    """What was asked, how the file was read, and what that leaves open."""
    method = _METHODS.get(table.operation, "Classical MDS")
    said = [f"{method}: {plural(table.n, 'object')} on {plural(table.k, 'axis', 'axes')}.", *table.notes]
    if any(result.freedom is Freedom.TIE_AT_CUT for target in report.targets for result in target.results):
        said.append(f"Eigenvalues {table.k} and {table.k + 1} tie, so right maps may differ even in their distances.")
    return " ".join(said)


def footnotes(found: list[Line]) -> list[str]:
    """What the columns mean."""
    return [measures.DIGITS, measures.TIME, measures.MEMORY, *measures.caveats(line.measure for line in found)]


def _remarks(target: TargetReport, result: Result) -> Iterator[Remark]:
    if result.measure and result.measure.approximate:
        conventions = target.conventions.get(result.operation, {})
        said = declared({key: value for key, value in conventions.items() if key in _APPROXIMATIONS})
        if result.failures("MUST"):
            bound = "which does not excuse this answer."
        elif result.judged:
            bound = "and keeps within it."
        else:
            bound = "whose bound is too wide on this table to pass or fail it. Go by its digits."
        yield Remark("note", f"It declares an approximation ({said}), {bound}")
    elif not result.judged:
        refusal = next((check.detail for check in result.checks if check.reason is Reason.REFUSED), None)
        if refusal:
            yield Remark("note", f"{sentence(refusal)} (That is permitted, and fewer --axes may get an answer.)")
        else:
            yield Remark("note", f"{sentence(result.excuse)}.")
    for finding in target.findings:
        yield Remark(finding.level, _finding(finding, strict=target.strict))
    if any(check.reason is Reason.HUNG for check in result.checks):
        yield Remark("note", "It may only be slow: --timeout gives it longer.")
    if result.log:
        yield Remark("log", one_line(result.log))


def _finding(finding: Finding, *, strict: bool) -> str:
    said = [f"{sentence(finding.title)}: {finding.detail.removesuffix('.')}."]
    if finding.level == "MUST":
        said += [finding.evidence, finding.fix and f"Usual fix: {finding.fix}"]
    else:
        said.append("This fails a strict run." if strict else "This is advice, and does not make the map wrong.")
    return " ".join(filter(None, said))
