import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from msgspec.structs import replace

from mdscheck.render.badge import badge
from mdscheck.render.comparison import text
from mdscheck.support.output import printable


def test_two_targets_are_named_and_judged(pair):
    lines = [" ".join(line.split()) for line in text(pair).splitlines()]
    assert lines[0] == "1 of 2 targets conform"
    for line in ("classical numpy ix (emulator)", "MUST gram ok ✗2", "wrong ix (emulator)", "right numpy"):
        assert line in lines
    assert any(line.startswith("nonmetric only numpy") for line in lines)


@pytest.mark.parametrize("copies", [1, 7, 15])
def test_it_fits_100_columns(pair, copies):
    targets = [replace(target, name=f"{target.name} " * 9) for target in pair.targets] * copies
    shown = text(replace(pair, targets=targets))
    assert max(map(len, shown.splitlines())) <= 100
    assert shown.count("does not conform") == copies


def test_hostile_text_cannot_drive_a_terminal(hostile):
    shown = text(hostile)
    assert printable(shown) == shown and "\\x1b" in shown


def test_badges(good, bad, pair, gated, incomplete, hostile):
    reports = {
        "conforms for n ≤ 10, on selected cases": good,
        "does not conform, judged for n ≤ 10, on selected cases": bad,
        "1 of 2 conform": pair,
        "known failures for n ≤ 10, on selected cases": gated["known"],
        "new failures": gated["new"],
        "stale baseline": gated["stale"],
        "lost coverage": replace(gated["known"], targets=[replace(gated["known"].targets[0], lost=["x"])]),
        "incomplete": incomplete,
    }
    for message, report in reports.items():
        svg = fromstring(badge(report))
        assert [element.text for element in svg.findall(".//{*}text")] == ["mdscheck", message]
    assert "evil" not in badge(hostile)


def test_renderers_import_neither_numpy_nor_the_judge():
    names = ", ".join(f"mdscheck.render.{n}" for n in ("badge", "comparison", "html", "junit", "markdown"))
    program = f"import sys, {names}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "jinja2" in loaded
    assert not {"numpy", "matplotlib", "mdsref", "mdscheck.operations"} & set(loaded)
