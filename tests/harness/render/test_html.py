import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import mdscheck
import right
from mdscheck import experiment
from mdscheck.render import experiment as experiment_page
from mdscheck.render.html import html
from mdscheck.results.saved import side_by_side
from mdscheck.support.output import printable
from support import Inline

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


def open_rows(page):
    return page.locator("#case-list details[open] > summary code")


def test_a_filter_and_its_open_case_survive_a_reload(visit, pair):
    page = visit(html(pair))
    page.get_by_label("Outcome").select_option("pass")
    page.get_by_role("button", name="Show more").click()
    row = page.locator("#case-list summary").nth(30)
    row.click()
    shown, count = row.inner_text(), page.locator("#case-count").inner_text().split(" match")[0]
    page.reload()
    expect(page.get_by_label("Outcome")).to_have_value("pass")
    expect(page.locator("#case-count")).to_contain_text(count)
    assert page.locator("#case-list details[open] > summary").all_inner_texts() == [shown]
    expect(open_rows(page)).to_be_in_viewport()


def test_a_finding_and_its_cases_survive_a_reload(visit, pair):
    page = visit(html(pair))
    page.locator(".group details.more > summary").click()
    folded = page.locator("details.more .finding").first
    folded.locator("summary").click()
    page.reload()
    expect(page.locator(".finding[open]")).to_have_count(1)
    expect(folded.locator("dl")).to_be_in_viewport()
    folded.get_by_role("link", name="List the cases").click()
    page.reload()
    found = next(one for one in pair.targets[1].findings if one.level == "SHOULD")
    expect(page.locator("#case-list details")).to_have_count(found.count)


def test_code_is_copied(visit, bad):
    page = visit(html(bad))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button = page.locator(".finding").first.locator("button.copy").last
    button.click()
    expect(button).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == bad.targets[0].findings[0].reproducer


def with_third_axis(factor):
    return lambda D, k: right.classical()(D, k) * np.where(np.arange(min(k, len(D))) == 2, factor, 1)


def one_row_moved(D, k):
    Y = right.classical()(D, k)
    Y[61] *= 1 + 1e-6
    return Y


@pytest.mark.parametrize(
    ("function", "axis", "mark", "said"),
    [
        (with_third_axis(0.5), "axis 3", ".cross", "aligned over it"),
        (with_third_axis(np.nan), "axis 3", ".box", "NaN or infinite on axis 3"),
        (one_row_moved, "axis", ".cross", "times larger"),
    ],
)
def test_the_picture_shows_the_fault_in_the_units_of_the_input(visit, tmp_path, function, axis, mark, said):
    cases = tmp_path / "cases.yaml"
    cases.write_text("version: 1\ncases: [{id: far, family: cloud, n: 100, axes: [5, 3, 1], k: 3, scale: 1000}]")
    report = mdscheck.run(Inline(function).target, cases=cases)
    page = visit(html(report))
    page.locator("#case-list summary").click()
    figure = page.locator("#case-list figure").first
    expect(figure).to_contain_text(axis)
    expect(figure).to_contain_text(said)
    expect(figure.locator("svg")).to_contain_text("000")
    centres = "marks => marks.map(one => one.getBBox()).map(box => [box.x + box.width / 2, box.y + box.height / 2])"
    rings, marks = (np.array(figure.locator(name).evaluate_all(centres)) for name in (".ring", mark))
    assert abs(rings - marks).max() > 3


def test_new_and_known_cases_are_apart_and_add_up(visit, gated):
    page, (target,) = visit(html(gated["new"])), gated["new"].targets
    counts = {
        chip.get_attribute("class"): int(chip.locator("b").inner_text()) for chip in page.locator(".counts a").all()
    }
    new = {result.case for result, _ in target.unaccepted()}
    assert (counts["chip new"], counts["chip known"], sum(counts.values())) == (len(new), 2, len(target.results))
    assert set(page.locator(".finding.new > summary .level").all_inner_texts()) == {"NEW"}
    assert set(page.locator(".finding.known > summary .level").all_inner_texts()) == {"KNOWN"}
    page.locator(".counts .new").click()
    expect(page.locator("#case-list summary .level")).to_have_text(["✗ NEW"] * len(new))
    assert set(page.locator("#case-list summary code").all_inner_texts()) == new


def test_a_comparison_opens_with_what_decides_a_choice(visit):
    def without_integers(D, k):
        return right.classical()(D, k).astype(D.dtype)

    targets = [Inline(one, conventions={"largest_n": 30}).target for one in (right.classical(), without_integers)]
    page = visit(html(side_by_side([mdscheck.run(one, pattern="everyday/", jobs=1) for one in targets])))
    sound, faulty = page.locator("main table").first.locator("tbody tr").all()
    expect(faulty).to_be_in_viewport()
    expect(sound).to_contain_text("right on all")
    expect(faulty.locator("td")).to_contain_text(["wrong on", "wrong", "an integer type"])


def test_right_maps_stand_side_by_side_with_the_reason_that_they_differ(visit):
    functions = right.classical(), right.classical(finish=lambda Y, values: -Y)
    runs = [mdscheck.run(Inline(one).target, pattern="reported/rectangle[k=2]") for one in functions]
    page = visit(html(side_by_side(runs)))
    page.locator("#case-list summary").first.click()
    maps = page.locator("#case-list .beside figure")
    expect(maps.locator("figcaption")).to_have_text(["✓ Right."] * 2)
    expect(page.locator("#case-list .reason")).to_contain_text("A reflection")
    first, second = ([dot.get_attribute("cx") for dot in one.locator(".dot").all()] for one in maps.all())
    assert len(first) == 4
    assert first != second


def test_the_experiment_has_a_page_with_its_plot(visit):
    page = visit(experiment_page.html(experiment.run()), width=360)
    expect(page.locator("header")).to_contain_text("6 of 6 steps held")
    assert page.get_by_role("img").evaluate("image => image.complete && image.naturalWidth > 0")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
