import re

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

import mdscheck
import right
from mdscheck.render import inspection as inspection_words
from mdscheck.render.datapages import inspection_html, verification_html
from mdscheck.support.output import printable

CYCLE = np.array([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]], float)
mds = right.classical()


def study(n, k=2):
    """A table in thousands and its map, under long names that differ only in the middle."""
    X = np.random.default_rng(n).standard_normal((n, 4)) * [4000, 3000, 2000, 1000]
    names = [f"cohort-2024-faecal-sample-{i:04}-sequencing-run-one" for i in range(n)]
    D = cdist(X, X, "cityblock")
    return pd.DataFrame(D, names, names), pd.DataFrame(mds(D, k), names, [f"PC{j + 1}" for j in range(k)])


def ticks(page):
    return [float(tick.replace("−", "-")) for tick in page.locator(".map .x .tick text").all_text_contents()]


@pytest.fixture(scope="module")
def small():
    table, points = study(33, k=3)
    return points, verification_html(mdscheck.verify(table, points))


def test_any_sample_is_found_by_keyboard_alone(visit, small):
    points, html = small
    page = visit(html)
    page.keyboard.press("Tab")
    for name in points.index:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(name[-25:])
        page.keyboard.press("Enter")
        said, place = page.get_by_role("status").inner_text().split(" is at (")
        assert said == name
        assert float(place.split(",")[0].replace("−", "-")) == pytest.approx(points.PC1[name], rel=1e-3)
        assert page.locator(".tag.picked").text_content() == name


def test_the_map_is_large_in_the_units_of_the_data_and_zooms(visit, small):
    points, html = small
    page = visit(html)
    assert page.locator(".map > svg").bounding_box()["width"] > 800
    whole = ticks(page)
    assert min(whole) < points.PC1.min() / 2 < points.PC1.max() / 2 < max(whole)
    page.get_by_role("button", name="Zoom in").click()
    page.locator(".map > svg").press("+")
    assert np.ptp(ticks(page)) < np.ptp(whole) / 2
    zoomed = ticks(page)
    for _ in range(4):
        page.locator(".map > svg").press("ArrowRight")
    assert min(ticks(page)) > min(zoomed)
    page.get_by_role("button", name="Reset").click()
    assert ticks(page) == whole
    page.get_by_label("Up").select_option(label="PC3")
    expect(page.locator(".map .title")).to_have_text(["PC1", "PC3"])


def test_a_sample_that_is_found_in_a_zoomed_map_is_named_by_a_tap_on_a_phone(visit, small):
    points, html = small
    page = visit(html, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    page.get_by_label("Find a sample").fill("-0007-")
    page.locator(".ranking button").click()
    halo, field = page.locator(".halo").bounding_box(), page.locator(".map .field").bounding_box()
    x, y = halo["x"] + halo["width"] / 2, halo["y"] + halo["height"] / 2
    assert (x, y) == pytest.approx((field["x"] + field["width"] / 2, field["y"] + field["height"] / 2), abs=2)
    page.mouse.click(field["x"] - 30, y)
    expect(page.locator(".halo")).to_have_count(0)
    page.mouse.click(x + 3, y + 3)
    expect(page.get_by_role("status")).to_contain_text(points.index[7])


def test_a_large_page_marks_two_swapped_samples_and_does_not_pass_off_part_of_the_spectrum(visit):
    table, points = study(1150)
    points.iloc[[301, 777]] = points.iloc[[777, 301]].to_numpy()
    page = visit(verification_html(mdscheck.verify(table, points)))
    expect(page.locator(".stray")).to_have_count(2)
    assert set(page.locator(".tag.wrong").all_text_contents()) == set(points.index[[301, 777]])
    expect(page.locator(".charts figcaption").first).to_contain_text("Only the first 2 of the table's 1,150")


def test_no_name_hides_a_dot(visit):
    table, points = study(60)
    page = visit(verification_html(mdscheck.verify(table.to_numpy(), points.to_numpy())))
    path = page.locator(".map .dots").get_attribute("d")
    x, y = np.array(re.findall(r"M([\d.]+) ([\d.]+)", path), float).T
    boxes = page.locator(".tag").evaluate_all(
        "tags => tags.map((tag) => tag.getBBox()).map((box) => [box.x, box.y, box.width, box.height])"
    )
    assert len(boxes) > 40
    for left, top, width, height in boxes:
        assert not ((left < x) & (x < left + width) & (top < y) & (y < top + height)).any()


def test_a_crowd_shows_every_sample_and_names_few_of_many_misplaced_ones(visit):
    table, points = study(9)
    points.iloc[[0, 1]] = points.iloc[[1, 0]].to_numpy()
    found = mdscheck.verify(table, points.set_axis([0, 1], axis=1))
    n, wrong = 6000, 1000
    places = tuple(map(tuple, np.random.default_rng(0).normal(size=(n, 2)).tolist()))
    crowd = replace(
        found,
        n=n,
        labels=tuple(f"s{i}" for i in range(n)),
        misfit=(1.0,) * n,
        misplaced=tuple(replace(found.misplaced[0], object=i) for i in range(wrong)),
        plot=replace(found.plot, coordinates=places, expected=places[::-1]),
    )
    page = visit(verification_html(crowd))
    assert sum(layer.get_attribute("d").count("M") for layer in page.locator(".map .dots").all()) == n - wrong
    expect(page.locator(".stray")).to_have_count(wrong)
    assert 0 < page.locator(".tag").count() < 20
    expect(page.locator(".map .title")).to_have_text(["Axis 1", "Axis 2"])


def test_inspection(visit):
    inspection = mdscheck.inspect(CYCLE)
    page = visit(inspection_html(inspection), width=360)
    expect(page.locator("header")).to_contain_text(inspection_words.headline(inspection))
    assert (
        page.locator(".said").last.inner_text().split() == inspection_words.text(inspection).split("\n\n", 1)[1].split()
    )
    expect(page.locator("figure > strong")).to_have_text(["Spectrum", "Shepard plot"])
    assert page.locator("rect.below").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(("scale", "k"), [(0, 2), (1e-300, 1), (1e300, 3)])
def test_inspection_of_odd_tables(visit, scale, k):
    page = visit(inspection_html(mdscheck.inspect(CYCLE * scale, k)))
    assert page.locator(".map .dots").get_attribute("d").count("M") == 4


def test_two_maps_each_get_their_verdict_and_their_plots(visit):
    Y = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
    page = visit(verification_html(mdscheck.verify(CYCLE, Y, Y * [1, np.nan])))
    expect(page.locator("h1 .chip")).to_have_text(["✓ passes as classical", "✗ fails as classical"])
    expect(page.locator("figure")).to_have_count(6)


def test_hostile_labels_and_headings_stay_text(visit):
    evil = '</script><evil onclick="x"><img src=x onerror=alert(1)>\x1b[2J\u202e{{ 7*7 }}'
    table, points = study(9, k=3)
    names = [f"{i}{evil}" for i in range(9)]
    table = table.set_axis(names).set_axis(names, axis=1)
    points = points.set_axis(names[::-1]).set_axis([f"{axis}<evil>" for axis in "abc"], axis=1)
    for html in (inspection_html(mdscheck.inspect(table)), verification_html(mdscheck.verify(table, points))):
        page = visit(html)
        page.get_by_label("Find a sample").fill("3</script>")
        assert page.locator("evil, img, [onclick], [onerror]").count() == 0
        assert page.locator("script").count() == 2
        shown = page.locator("main").text_content()
        assert '<evil onclick="x">' in shown and "{{ 7*7 }}" in shown and printable(shown) == shown
