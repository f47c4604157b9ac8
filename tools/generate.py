"""Write the files that follow from the code: the JSON Schemas and the requirements page. A test keeps them in step."""

import json
from pathlib import Path
from typing import Any

import msgspec

from mdscheck.cases.format import CaseFile
from mdscheck.operations.rules import OPERATIONS, RULES
from mdscheck.report import Report
from mdscheck.support.output import write

ROOT = Path(__file__).parent.parent

_INTRODUCTION = """\
# Requirements

Every check cites one requirement. Its permanent id is the operation and the name below, such as
`classical.spectrum`. A **MUST** decides the verdict. A **SHOULD** is always shown, and decides the
verdict under `--strict`. [The judge](judge.md) gives the formulas and limits.

Where the input is special (very large or small, asymmetric in its last bits, weighted, incomplete or
disconnected), the one requirement for that kind of input stands for all the MUST checks on it.

<!-- Made by tools/generate.py from harness/mdscheck/requirements.py. -->

| No. | Name | Level | Operations | Requirement |
|--:|---|---|---|---|
"""


def _case_schema() -> dict[str, Any]:
    """The loader takes every scalar as written, so a number is as good as text."""
    schema: dict[str, Any] = json.loads(
        json.dumps(msgspec.json.schema(CaseFile)).replace('"type": "string"', '"type": ["string", "number"]')
    )
    return schema


def _text(schema: dict[str, Any]) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _requirements() -> str:
    rows = (
        f"| {number} | `{rule.name}` | {rule.level} | "
        f"{'all' if rule.operations == OPERATIONS else ', '.join(rule.operations)} | {rule.text} |\n"
        for number, rule in enumerate(RULES, 1)
    )
    return _INTRODUCTION + "".join(rows)


def generated() -> dict[Path, str]:
    return {
        ROOT / "cases/schema.json": _text(_case_schema()),
        ROOT / "harness/mdscheck/report.schema.json": _text(msgspec.json.schema(Report)),
        ROOT / "docs/requirements.md": _requirements(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        write(path, text)
