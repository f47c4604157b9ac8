import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

import mdscheck
from mdscheck.render import inspection as inspection_words
from mdscheck.render.html import html, inspection_html, verification_html
from mdscheck.support.output import printable

CYCLE = np.array([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]], float)
PLOTS = ["Map", "Spectrum", "Shepard plot"]


@pytest.fixture(scope="module")
def browser(need):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page, which must log no error and request nothing but itself."""
    context, path, troubles = browser.new_context(), tmp_path / "page.html", []
    page = context.new_page()
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))

    def load(text, width=1280):
        path.write_text(text, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield load
    context.close()
    assert not troubles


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


def test_inspection(visit):
    inspection = mdscheck.inspect(CYCLE)
    page = visit(inspection_html(inspection), width=360)
    expect(page.locator("header")).to_contain_text(inspection_words.headline(inspection))
    assert (
        page.locator("main").inner_text().split()[:30]
        == inspection_words.text(inspection).split("\n\n", 1)[1].split()[:30]
    )
    expect(page.locator("figure > strong")).to_have_text(PLOTS)
    assert page.locator("rect.negative").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("scale", "k"), [(0, 2), (1e-300, 1), (1e300, 3)])
def test_inspection_of_odd_tables(visit, scale, k):
    page = visit(inspection_html(mdscheck.inspect(CYCLE * scale, k)))
    assert page.locator("figure").first.locator(".dot").count() == 4


def test_verification(visit):
    Y = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]]) @ [[0.6**0.5, 0.4**0.5], [-(0.4**0.5), 0.6**0.5]]
    page = visit(verification_html(mdscheck.verify(CYCLE, Y, Y * [1, 0.5])))
    expect(page.locator("h1 .chip")).to_have_text(["✓ right", "✗ wrong"])
    expect(page.locator("figure > strong")).to_have_text(PLOTS * 2)


def test_hostile_text_in_a_table_or_map_stays_text(visit, poison):
    inspection = replace(mdscheck.inspect(CYCLE), labels=tuple("abcd"), notes=("note",))
    assert_inert(visit(inspection_html(poison(inspection))))
    assert_inert(visit(verification_html(poison(mdscheck.verify(CYCLE, CYCLE[:, :2] * 2**0.5)))))
