"""The documentation's commands and code run as written, and its generated pages follow the code."""

import re
import shlex
import subprocess
import sys

import pytest

import generate
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
MYLIB = "from mdscheck.adapters.exemplary import classical as mds\n"


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [p for p in PAGES if "console" in dict(blocks(p))], ids=lambda page: page.name)
def test_commands_run_as_written(page, tmp_path):
    """A block that starts with a file's name in a comment is that file.

    An ``output`` block quotes lines that the command before it prints, with … for what is left out.
    """
    (tmp_path / "mylib.py").write_text(MYLIB)

    def run(words, status=0):
        done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == status, f"{words}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    printed = ""

    for language, text in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            (tmp_path / named[1]).write_text(text[named.end() :], encoding="utf-8")
        elif language == "python" and ">>>" not in text:
            run(["-c", text])
        elif language == "console":
            for line in text.splitlines():
                command, _, status = line.removeprefix("$ ").partition("  # exits ")
                printed = run(["-m", *shlex.split(command)], int(status or 0))
        elif language == "output":
            for line in filter(None, text.splitlines()):
                quoted = ".*".join(re.escape(part.strip()) for part in line.split("…"))
                assert re.search(quoted, printed), f"{line}\nis not in\n{printed}"


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "reports").rglob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"(?<!\\)\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_generated_files_follow_the_code():
    stale = [path.name for path, text in generate.generated().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run 'make generate'"
