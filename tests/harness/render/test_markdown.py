import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from mdscheck.render.markdown import code, escape, fenced, finding, headline_table, markdown, table
from mdscheck.support.output import one_line, printable

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TRICKS = [
    "- item",
    "+ item",
    "1. item",
    "2) item",
    "===",
    "---",
    "# h",
    "> q",
    "a_b_ *c*",
    "![x](y)",
    "a\\",
    "&lt;",
]


def rendered(report):
    return PARSER.render(markdown(report))


def test_the_verdict_comes_first(good, bad, pair, incomplete):
    first = [markdown(report).partition("\n")[0] for report in (good, bad, pair, incomplete)]
    scope = "for n ≤ 10, on selected cases"
    endings = [
        f": conforms {scope}",
        f": does not conform, judged {scope}",
        "1 of 2 targets conform",
        "incomplete: no verdict",
    ]
    assert all(line.endswith(ending) for line, ending in zip(first, endings, strict=True))


def test_a_finding_has_its_evidence_fix_and_reproducer(bad):
    found = bad.targets[0].findings[0]
    assert found.evidence and found.fix and found.command and found.reproducer
    text = finding(found, "python")
    assert text in markdown(bad)
    for part in (escape(found.evidence), escape(found.fix), found.command, f"```python\n{found.reproducer}"):
        assert part in text


def test_a_baseline_puts_what_changed_first(gated):
    lead, _, rest = markdown(gated["new"]).partition("## Findings")
    assert "2 cases with new or worse failures" in lead.partition("\n")[0]
    assert "the answer depends on the units (classical, 1 case)" in lead
    assert "mdscheck show 'documented/scaled-square[2^-21]' ix" in lead
    assert "scaled-square[2^-20]" not in lead and "accepted by the baseline" in rest

    known = markdown(gated["known"])
    assert "no new failures" in known.partition("\n")[0] and "New failures" not in known
    stale = markdown(gated["stale"]).partition("## Requirements")[0]
    assert "no longer fails" in stale and "--update-baseline" in stale


def test_a_comparison_says_who_is_right(pair):
    page = rendered(pair)
    assert "<td>ix (emulator)</td>\n<td>numpy</td>" in page
    assert "Why is my map mirrored?" in page
    assert "Time" in headline_table(pair) and "Time" not in headline_table(pair, time=False)


def test_any_report_fits_a_job_summary(bad):
    target = bad.targets[0]
    huge = replace(target.findings[0], detail="λ" * 10**5, reproducer="λ" * 5_000, evidence="*" * 10**5)
    text = markdown(replace(bad, targets=[replace(target, name="n" * 10**7, findings=[huge] * 200)]))
    assert 900_000 < len(text.encode()) <= 1 << 20
    assert text.count("<details>") == text.count("</details>")
    assert "does not conform" in text[:1000] and "does not fit" in text[-200:]


@pytest.mark.parametrize("text", [*TRICKS, "`", "``a` b", "a | b \\| c", "x\n```\n\x1b<b>"])
def test_pieces_read_back_as_the_text_given(text):
    def inline(source):
        tokens = [token for token in PARSER.parse(source) if token.type == "inline"]
        return [(child.type, child.content) for token in tokens for child in token.children]

    assert inline(escape(text)) == [("text", one_line(text))]
    assert inline(table([text], [[text]])) == [("text", one_line(text))] * 2
    assert inline(code(text)) == [("code_inline", one_line(text))]
    assert [token.content for token in PARSER.parse(fenced(text, "a`\nb"))] == [printable(text) + "\n"]


def test_hostile_text_stays_text(hostile):
    text, page = markdown(hostile), rendered(hostile)
    assert printable(text) == text and "&lt;evil" in page
    for markup in ("<evil", "<img", "</script", "<!--", "<a ", "<s>", "<strong>bold"):
        assert markup not in page
    assert page.count("<h1>") == 1
