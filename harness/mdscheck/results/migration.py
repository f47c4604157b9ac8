"""Reports of earlier schema versions, brought up to the current one."""

from typing import Any

import msgspec
from msgspec.structs import replace

from mdscheck.report import SCHEMA_VERSION, Check, Reason, Report, Severity, TargetReport, prominence, worst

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
    data = msgspec.json.decode(text) | {"schema_version": SCHEMA_VERSION}
    targets = msgspec.convert(data, _Outline).targets
    data["targets"] = [
        target | {"edition": 1, "findings": [one | {"impact": "wrong", "everyday": False} for one in _findings(target)]}
        for target in targets
    ]
    report = msgspec.convert(data, Report)
    return replace(report, targets=[_target(target) for target in report.targets])


class _Outline(msgspec.Struct):
    targets: list[dict[str, Any]]


def _findings(target: dict[str, Any]) -> list[dict[str, Any]]:
    return msgspec.convert(target.get("findings", []), list[dict[str, Any]])


def _target(target: TargetReport) -> TargetReport:
    results = [replace(result, checks=[_typed(check) for check in result.checks]) for result in target.results]
    failures = [check for result in results for check in result.failures()]
    findings = []
    for finding in target.findings:
        impact, error = worst([check for check in failures if check.cause == finding.cause] or [finding])
        findings.append(replace(finding, impact=impact, error=error))
    return replace(target, results=results, findings=sorted(findings, key=prominence))


def _typed(check: Check) -> Check:
    check = replace(check, reason=_reason(check), call=2 if check.detail.startswith(_LATER_CALL) else 1)
    if check.status != "fail":
        return check
    # No correct digit says only that the error is 1 or more.
    check = replace(check, error=float(f"{10 ** -abs(check.digits):.2g}") if check.digits else None)
    return replace(check, impact="inexact" if check.rule == "accuracy" else Severity.of(check).impact)


def _reason(check: Check) -> Reason | None:
    for start, reason in _REASONS_BY_WORDING.items():
        if check.detail.removeprefix(_LATER_CALL).startswith(start):
            return reason
    if check.status == "skip":
        return Reason.EXEMPT if check.rule == "answers" else Reason.INAPPLICABLE
    if check.status == "fail":
        return _REASONS_BY_RULE.get(check.rule, Reason.UNMET if check.ratio is None else Reason.TOO_FAR)
    return None
