"""What changed between two reports."""

from dataclasses import dataclass

from msgspec.structs import replace

from mdscheck.errors import MdscheckError
from mdscheck.report import Check, Reason, Report, Severity, TargetReport
from mdscheck.results.saved import check_comparable

Change = tuple[str, Check]
"""A case, and the check that fails on one side only, or worse on the newer side."""


@dataclass(frozen=True, kw_only=True)
class Difference:
    """What changed for one target.

    ``newer`` is what only the newer report's edition of the suite finds. ``lost`` names the cases
    that were judged, and that the target now declines or no longer serves. ``added`` and ``dropped``
    are the other cases that only one report has judged.
    """

    old: TargetReport
    new: TargetReport
    broke: list[Change]
    worse: list[Change]
    mended: list[Change]
    newer: list[Change]
    lost: list[str]
    added: list[str]
    dropped: list[str]

    @property
    def regressed(self) -> bool:
        """Whether a change decides against the newer report. Edition 1 knew only of what broke."""
        if self.new.edition == 1:
            return any(self.new.decides(check) for _, check in self.broke)
        return bool(self.lost) or any(self.new.decides(check) for _, check in self.broke + self.worse)


def diff(old: Report, new: Report) -> list[Difference]:
    """One difference for each target of both reports. They are paired by name, unless each report has just one."""
    check_comparable([old.table, new.table])
    if len(old.targets) == len(new.targets) == 1:
        return [_difference(old.targets[0], new.targets[0])]
    waiting = list(old.targets)
    found = []
    for target in new.targets:
        if before := next((other for other in waiting if other.name == target.name), None):
            waiting.remove(before)
            found.append(_difference(before, target))
    if not found:
        raise MdscheckError("the two reports have no target in common")
    return found


def _difference(old: TargetReport, new: TargetReport) -> Difference:
    before, after = ({result.case: result for result in target.results if result.asked} for target in (old, new))
    unasked = (Reason.EXEMPT, Reason.OTHER_SPACE, Reason.ABANDONED)
    declined = {r.case for r in new.results if any(c.reason in unasked for c in r.checks)}
    lost = {case for case, result in before.items() if case in declined or result.operation not in new.conventions}
    if not before.keys() & after.keys():
        raise MdscheckError(f"the reports on {old.title} and {new.title} have no case in common")
    broke, worse, mended, newer = [], [], [], []
    for case, result in after.items():
        earlier = {check.requirement: check for check in before[case].failures()} if case in before else {}
        for check in result.failures():
            was = earlier.get(check.requirement)
            if was is None and check.edition > old.edition:
                newer.append((case, check))
            elif was is None and case in before:
                broke.append((case, check))
            elif was and Severity.of(check).worse_than(Severity.of(was)):
                worse.append((case, replace(check, was=Severity.of(was))))
        # A failure that gives way to a crash is hidden, and not mended.
        reached = {check.requirement for check in result.checks if check.status == "pass"}
        mended += [(case, was) for was in earlier.values() if was.requirement in reached or not result.failures()]
    return Difference(
        old=old,
        new=new,
        broke=broke,
        worse=worse,
        mended=mended,
        newer=newer,
        lost=sorted(lost),
        added=[case for case in after if case not in before],
        dropped=[case for case in before if case not in after and case not in lost],
    )
