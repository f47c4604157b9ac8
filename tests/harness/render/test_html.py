from msgspec.structs import replace
from playwright.sync_api import expect

from mdscheck.render.html import html
from mdscheck.support.output import printable

PLOTS = ["Map", "Spectrum", "Shepard plot"]


def open_everything(page):
    """Returns once the toggle events, which fill the details, have all been handled."""
    page.evaluate(
        """Promise.all([...document.querySelectorAll('details:not([open])')].map(one => new Promise(done => {
            one.addEventListener('toggle', () => done());
            one.open = true;
        })))"""
    )


def test_the_verdict_and_the_first_finding_come_first(visit, bad):
    page = visit(html(bad))
    expect(page.locator("h1")).to_contain_text("does not conform")
    assert page.locator("h2").all_inner_texts()[:3] == ["Findings", "Requirements", "Cases"]
    first = page.locator(".finding").first
    expect(first.locator("figure > strong")).to_have_text(PLOTS)
    found = bad.targets[0].findings[0]
    assert first.locator("pre").all_inner_texts() == [found.command, found.reproducer]


def test_a_failure_opens_by_keyboard(visit, bad):
    page = visit(html(bad))
    page.get_by_label("Case or requirement").focus()
    page.keyboard.type("square 2^-21")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    case = page.locator("#case-list details")
    expect(case.locator("figure > strong")).to_have_text(PLOTS)
    expect(case.locator("pre")).to_have_text("mdscheck show 'documented/scaled-square[2^-21]' ix")
    assert case.locator(".ring").count() == case.locator(".cross").count() == 4


def test_cases_are_filtered(visit, pair):
    page, rows = visit(html(pair)), "#case-list summary code"
    failing = [result for result in pair.targets[1].results if result.failures("MUST")]
    assert any(result.operation == "classical" for result in failing)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(rows)).to_have_count(50)
    page.get_by_label("Outcome").select_option("must")
    expect(page.locator(rows)).to_have_text([result.case for result in failing])
    page.locator("#filter-target").select_option("0")
    expect(page.locator(rows)).to_have_count(0)
    page.locator('a[data-requirement="classical.gram"]').click()
    expect(page.locator(rows)).to_have_text([r.case for r in failing if r.operation == "classical"])


def test_digits_are_plotted_against_scale(visit, swept):
    plots = visit(html(swept)).locator("#scale figure")
    expect(plots.locator("strong")).to_have_text(["numpy", "ix (emulator)"])
    assert len(swept.targets) == 2
    for place, target in enumerate(swept.targets):
        assert target.results
        assert plots.nth(place).locator(".dot, .cross, .box").count() == len(target.results)
    assert plots.first.locator(".cross").count() == 0 < plots.last.locator(".cross").count()


def test_baselines_and_shards_are_shown(visit, gated, incomplete):
    expect(visit(html(gated["new"])).locator("header")).to_contain_text("2 cases with new or worse failures")
    expect(visit(html(gated["stale"])).locator("#findings")).to_contain_text("no longer fails")
    expect(visit(html(gated["known"])).locator("#case-list .level.known")).to_have_count(4)
    expect(visit(html(incomplete)).locator("header")).to_contain_text("only shard 1 of 3")


def test_fourteen_targets_fit_a_phone_in_light_and_dark(visit, pair):
    page = visit(html(replace(pair, targets=pair.targets * 7)), width=360)
    open_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    papers = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2


def assert_inert(page):
    open_everything(page)
    assert page.locator("evil, img, [onclick], [onerror]").count() == 0
    assert page.locator("script").count() == 2
    shown = page.locator("main").text_content()
    assert '<evil onclick="x">' in shown and "{{ 7*7 }}" in shown and printable(shown) == shown
    assert page.locator("figure").count() >= 3


def test_hostile_text_stays_text(visit, hostile):
    assert_inert(visit(html(hostile)))
