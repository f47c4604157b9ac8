"""Reports of earlier schema versions, brought up to the current one."""

import msgspec
from msgspec.structs import replace

from mdscheck.report import SCHEMA_VERSION, Check, Reason, Report

_REASONS_BY_WORDING = {
    "refused:": Reason.REFUSED,
    "crashed: no reply within": Reason.HUNG,
    "crashed: the process": Reason.DIED,
    "crashed": Reason.CRASHED,
    "NaN in": Reason.NOT_FINITE,
    "infinite in": Reason.NOT_FINITE,
    "too close to the limit": Reason.UNDECIDED,
    "the tolerance is not far": Reason.TOO_COARSE,
}
"""Version 1 gave reasons only as sentences. Its wording is fixed now, so their beginnings can be relied on."""
_REASONS_BY_RULE = {
    "recorded": Reason.UNRECORDED,
    "shape": Reason.MISSHAPEN,
    "finite": Reason.NOT_FINITE,
}
_LATER_CALL = "the first answer is right, and the second is not: "


def from_version_1(text: str) -> Report:
    """The report that this JSON holds. Raises `msgspec.DecodeError` if it is none."""
    report = msgspec.convert(msgspec.json.decode(text) | {"schema_version": SCHEMA_VERSION}, Report)
    targets = [
        replace(target, results=[replace(one, checks=list(map(_typed, one.checks))) for one in target.results])
        for target in report.targets
    ]
    return replace(report, targets=targets)


def _typed(check: Check) -> Check:
    return replace(check, reason=_reason(check), call=2 if check.detail.startswith(_LATER_CALL) else 1)


def _reason(check: Check) -> Reason | None:
    for start, reason in _REASONS_BY_WORDING.items():
        if check.detail.removeprefix(_LATER_CALL).startswith(start):
            return reason
    if check.status == "skip":
        return Reason.EXEMPT if check.rule == "answers" else Reason.INAPPLICABLE
    if check.status == "fail":
        return _REASONS_BY_RULE.get(check.rule, Reason.UNMET if check.ratio is None else Reason.TOO_FAR)
    return None
