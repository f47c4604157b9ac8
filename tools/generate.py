"""Write the files that follow from the code: covering cases, JSON Schemas and the requirements page."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from covering import case_file
from designs import DESIGNS
from mdscheck.cases.format import VERSION
from mdscheck.operations import OPERATIONS
from mdscheck.operations.rules import Rule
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

<!-- Made by tools/generate.py from the operations' records. -->

| Name | Level | Operations | Requirement |
|---|---|---|---|
"""


def case_schema() -> dict[str, Any]:
    """The JSON Schema of a case file: an entry has the keys of one operation."""
    entries, definitions = msgspec.json.schema_components([one.entry_type for one in OPERATIONS.values()])
    schema = {
        "title": "A file of mdscheck cases",
        "type": "object",
        "properties": {
            "version": {"const": VERSION},
            "edition": {"type": "integer"},
            "large": {"type": "boolean"},
            "cases": {"type": "array", "items": {"anyOf": entries}},
        },
        "required": ["version", "cases"],
        "additionalProperties": False,
        "$defs": definitions,
    }
    # The loader takes every scalar as written, so a number is as good as text.
    widened: dict[str, Any] = json.loads(json.dumps(schema).replace('"type": "string"', '"type": ["string", "number"]'))
    return widened


def _text(schema: dict[str, Any]) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def requirements_page() -> str:
    """The text of docs/requirements.md."""
    users: dict[Rule, list[str]] = defaultdict(list)
    for operation in OPERATIONS.values():
        for rule in operation.requirements.values():
            users[rule].append(operation.name)
    rows = (
        f"| `{rule.name}` | {rule.level} | {'all' if names == list(OPERATIONS) else ', '.join(names)} | {rule.text} |\n"
        for rule, names in users.items()
    )
    return _INTRODUCTION + "".join(rows)


def generated() -> dict[Path, str]:
    """The text that each generated file should have."""
    covering = {ROOT / f"cases/covering/{design.operation}.yaml": case_file(design) for design in DESIGNS}
    return covering | {
        ROOT / "cases/schema.json": _text(case_schema()),
        ROOT / "harness/mdscheck/report.schema.json": _text(msgspec.json.schema(Report)),
        ROOT / "docs/requirements.md": requirements_page(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        write(path, text)
