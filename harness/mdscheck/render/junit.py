"""A report as JUnit XML: one suite for each target, and one test for each case."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec

from mdscheck.render import words
from mdscheck.report import Check, Finding, Report, Result, Severity, TargetReport
from mdscheck.results.answers import grade
from mdscheck.results.comparison import labels
from mdscheck.results.tally import Tally
from mdscheck.support.output import one_line, printable


def junit(report: Report) -> str:
    """The report as an XML document, which holds a failure exactly when ``report.passed`` is false."""
    root = Element("testsuites", name="mdscheck")
    for label, target in zip(labels(report.targets), report.targets, strict=True):
        _suite(root, label, target)
    for name in ("tests", "failures", "errors"):
        root.set(name, str(sum(int(suite.attrib[name]) for suite in root)))
    root.set("time", f"{sum(target.seconds for target in report.targets):.3f}")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items()})
    element.text = printable(text) or None
    return element


def _suite(root: Element, label: str, target: TargetReport) -> None:
    suite = _add(root, "testsuite", name=label, time=f"{target.seconds:.3f}")
    properties = _add(suite, "properties")
    facts = {
        "version": target.version,
        "verdict": words.verdict(target),
        "everyday": words.everyday(Tally.of(target)),
        "libraries": words.libraries(target),
    }
    facts |= {
        f"conventions.{operation}": words.declared(declared) for operation, declared in target.conventions.items()
    }
    if target.table and (measure := target.results[0].measure):
        facts |= {"table": target.table.name, "answer": grade(target.results[0])}
        facts |= {name: str(value) for name, value in msgspec.to_builtins(measure).items()}
    for name, value in facts.items():
        if value:
            _add(properties, "property", name=name, value=value)

    if target.gate == "incomplete":
        name = "every shard is present" if target.missing_shards else "enough cases are judged"
        test = _add(suite, "testcase", classname=f"{label}.run", name=name)
        _add(test, "failure", type="incomplete", message=one_line(words.shortfall(target)))
    for loss in target.lost:
        test = _add(suite, "testcase", classname=f"{label}.baseline", name=loss)
        _add(test, "failure", words.UPDATE, type="lost", message=f"lost coverage: {loss}")
    for stale in target.stale:
        test = _add(suite, "testcase", classname=f"{label}.baseline", name=f"{stale.case} {stale.requirement}")
        _add(test, "failure", words.UPDATE, type="stale", message=f"stale baseline entry: {stale.why}")
    findings = {finding.cause: finding for finding in target.findings}
    for place, finding in enumerate(target.findings, 1):
        said = "; ".join(filter(None, [f"{finding.level} {finding.operation}: {finding.title}", words.harm(finding)]))
        _add(properties, "property", name=f"finding.{place}", value=one_line(said))
    for result in target.results:
        classname = f"{label}.{result.operation}"
        test = _add(suite, "testcase", classname=classname, name=result.case, time=f"{result.seconds:.3f}")
        _outcome(test, target, result, findings)

    suite.set("tests", str(len(suite.findall("testcase"))))
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))


def _outcome(test: Element, target: TargetReport, result: Result, findings: dict[str, Finding]) -> None:
    failures = result.failures()
    deciding = [check for check in failures if target.decides(check) or target.is_newer(check)]
    new = [check for check in deciding if target.gates(check) and not check.known]
    if deciding:
        first = (new or deciding)[0]
        found = findings.get(first.cause)
        message = one_line(f"{found.title}: {words.detail(first)}" if found else words.detail(first))
        if new:
            advice = (
                [found.evidence, found.when and f"Fails on: {found.when}", found.fix, words.command(found, result.case)]
                if found
                else []
            )
            body = "\n".join(filter(None, [*map(_line, failures), *advice]))
            _add(test, "failure", body, type=first.requirement, message=message)
        else:
            _add(test, "skipped", message=f"{'known failure' if first.known else words.NEWER.lower()}: {message}")
    elif not result.judged:
        _add(test, "skipped", message=one_line(result.excuse))
    elif failures:
        _add(test, "system-out", "\n".join(map(_line, failures)))
    if new and result.log:
        _add(test, "system-err", result.log)


def _line(check: Check) -> str:
    known = " (known)" if check.known else ""
    return f"{check.level} {check.requirement}{known}, {words.severity(Severity.of(check))}: {check.detail}"
