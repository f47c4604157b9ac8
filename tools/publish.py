"""Rebuild reports/ and the README's table from real runs of every built-in target."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

import mdscheck
from mdscheck import experiment
from mdscheck.catalogue.explain import explain
from mdscheck.render import experiment as experiment_page
from mdscheck.render import markdown, words
from mdscheck.report import Finding, TargetReport
from mdscheck.results.saved import side_by_side
from mdscheck.support.output import plural, write
from mdscheck.targets.builtin import BUILTINS

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"
MADE_BY = "<!-- Made by `make reports`. -->\n"

_IN_OWN_ENVIRONMENT = ("orange", "allel", "igraph", "rsatoolbox", "s-gd2")
_THEIR_PYTHON = Path(".envs/more", "Scripts" if os.name == "nt" else "bin", "python")
"""Made by `make peers`. The path is relative to the checkout, since the reports print it."""

_LONGEST_VALUE = 300
"""A value that prints this long or longer is left out of a write-up, where it would bury the finding."""


def _right_answer(finding: Finding) -> str:
    truth = explain(finding.smallest).truth
    short = json.loads(json.dumps(truth), parse_float=lambda text: float(f"{float(text):.6g}"))
    lines = [f"{name}: {value}" for name, value in short.items() if len(str(value)) < _LONGEST_VALUE]
    return "The reference's values for that case:\n\n" + markdown.fenced("\n".join(lines), "text") if lines else ""


def _write_up(target: TargetReport, notes: dict[str, str]) -> Iterator[str]:
    findings = [finding for finding in target.findings if finding.level == "MUST"]
    judged = [result for result in target.results if result.judged]
    right = sum(not result.failures("MUST") for result in judged)
    yield f"# {markdown.escape(target.title)}: {plural(len(findings), 'finding')}"
    yield (
        f"Run with {markdown.escape(words.libraries(target))}. It meets every MUST on {right:,} of {len(judged):,} "
        "cases. The suite is built from hard inputs, so that share says nothing about everyday data."
    )
    for finding in findings:
        yield markdown.finding(finding, target.language, depth=2)
        yield notes.get(finding.cause.removesuffix("/must"), "")
        yield _right_answer(finding)


def main() -> None:
    """Run every built-in target and the experiment, then overwrite reports/ and the table in README.md."""
    notes = yaml.safe_load((ROOT / "tools/defects.yaml").read_text(encoding="utf-8"))
    specs = [f"{name}@{_THEIR_PYTHON}" if name in _IN_OWN_ENVIRONMENT else name for name in BUILTINS]
    report = side_by_side([mdscheck.run(spec) for spec in specs])
    faulty = {target.spec.partition("@")[0]: target for target in report.targets if target.verdict == "fail"}
    for page in (REPORTS / "defects").glob("*.md"):
        page.unlink()
    for name, target in faulty.items():
        blocks = filter(None, _write_up(target, notes.get(name, {})))
        write(REPORTS / "defects" / f"{name}.md", MADE_BY + "\n\n".join(blocks) + "\n")
    links = ", ".join(f"[{name}](defects/{name}.md)" for name in faulty)
    title, rest = markdown.markdown(report).split("\n", 1)
    write(REPORTS / "comparison.md", f"{MADE_BY}{title}\n\nWrite-ups for maintainers: {links}.\n{rest}")

    outcome = experiment.run()
    write(REPORTS / "experiment.svg", experiment_page.plot(outcome))
    write(REPORTS / "experiment.md", MADE_BY + experiment_page.markdown(outcome, "experiment.svg"))

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    table = markdown.headline_table(report, time=False)
    write(ROOT / "README.md", re.sub(r"(?s)(?<=<!-- table -->\n).*(?=<!-- end -->)", lambda _: table + "\n", readme))


if __name__ == "__main__":
    main()
