import pytest
import yaml

from mdscheck.support.yamledit import Editor

LINES = """\
version: 1
covers:
  classical:
    arrays: [x]
known:
  - reason: a
    requirements: [r]
    cases:
      - c1
      - c2
  - {reason: b, requirements: [r], cases: [c3]}
  - reason: c
    requirements:
      - r
    cases: [c4]""".splitlines()
TEXTS = [[*LINES[:i], "", "  # note", *LINES[i:]] for i in range(len(LINES) + 1)]
TEXTS += [[*LINES[:i], f"{LINES[i]}  # note", *LINES[i + 1 :]] for i in range(len(LINES))]


@pytest.mark.parametrize("lines", TEXTS, ids=range(len(TEXTS)))
def test_a_comment_survives_wherever_it_stands(lines):
    text = "\n".join(lines) + "\n"
    groups = [
        {"reason": group["reason"], "cause": "new", "requirements": ["r", "s"], "cases": [*group["cases"], "z"]}
        for group in yaml.safe_load(text)["known"]
    ]
    editor = Editor("file", text)
    editor.set("covers", {"classical": {"arrays": ["y"]}})
    editor.set_groups("known", groups, title="reason", members="cases")
    assert editor.text().count("# note") == 1
    assert yaml.safe_load(editor.text()) == {"version": 1, "covers": {"classical": {"arrays": ["y"]}}, "known": groups}
