"""Digits, time and memory in the reports: on a user's table, and against n."""

from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import mdscheck
from mdscheck.adapters.exemplary import classical
from mdscheck.render import comparison, terminal
from mdscheck.render.html import html
from mdscheck.render.junit import junit
from mdscheck.render.markdown import markdown
from mdscheck.results.comparison import compare
from support import Inline

CASES = """
version: 1
large: true
cases:
  - {id: mine/graded, shows: Known eigenvalues., family: spectrum, spectrum: [8, 4, 2], sweep: {n: [10, 20, 40]}}
  - {id: mine/by-k, family: spectrum, spectrum: [8, 4, 2], sweep: {n: [10, 20], k: [1, 2]}}
  - {id: mine/single, family: spectrum, spectrum: [8, 4, 2], n: 12}
"""


def named(name, function, **conventions):
    session = Inline(function, conventions=conventions)
    session.hello = replace(session.hello, name=name)
    return session.target


def rough(D, k):
    """It is off by 2·10⁻⁶ λ₁, and wrong past 20 objects."""
    return classical(D, k)["Y"] * (1 + 1e-6 if len(D) <= 20 else 2)


TARGETS = [named("exact", classical), named("rough", rough, tolerance=1e-4), named("small", classical, largest_n=10)]


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "cases.yaml"
    path.write_text(CASES)
    return mdscheck.compare(TARGETS, cases=path, large=True)


@pytest.fixture(scope="module")
def on_table():
    points = np.random.default_rng(0).random((30, 3))
    return mdscheck.compare(["numpy", *TARGETS[1:]], table=abs(points[:, None] - points).sum(axis=2))


def test_a_series_holds_the_cases_that_differ_only_in_n(grown, pair):
    found = {series.name: series.sizes for series in compare(grown).growth}
    assert found == {"mine/graded": (10, 20, 40), "mine/by-k[k=1]": (10, 20), "mine/by-k[k=2]": (10, 20)}
    assert compare(pair).growth == ()


def test_text_and_markdown_give_time_and_digits_against_n(grown):
    text = comparison.text(grown)
    row = next(line for line in text.splitlines() if line.startswith("rough  "))
    assert (row.count("ms, ~5."), row.count("ms, ✗ 0.0")) == (2, 1)
    assert max(map(len, text.splitlines())) <= terminal.WIDTH
    assert "| mine/graded | n = 10 | n = 20 | n = 40 |" in markdown(grown)
    assert "n = 40" in terminal.text(replace(grown, targets=grown.targets[:1]))


def test_the_page_plots_time_and_digits_against_n(visit, grown):
    page = visit(html(grown))
    page.get_by_role("link", name="Size", exact=True).click()
    series = page.locator("#growth .series").first
    expect(series.locator("figure > strong")).to_have_text(["Time", "Correct digits"])
    expect(series.locator("tbody th:has(svg.key)")).to_have_text(["exact", "rough", "small"])
    digits = series.locator("figure").nth(1)
    exact, rough, small = (
        [mark.bounding_box() for mark in trace.locator(".point").all()] for trace in digits.locator(".trace").all()
    )
    assert [len(exact), len(rough), len(small)] == [3, 3, 1]
    assert exact[0]["x"] < exact[1]["x"] < exact[2]["x"]
    assert exact[1]["y"] < rough[1]["y"] < rough[2]["y"]
    expect(digits.locator(".point.fails")).to_contain_text("rough, n = 40")
    assert series.locator("figure").first.locator(".point").count() == 7


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_of_a_table_gives_each_answer_and_fits_the_screen(visit, on_table, width):
    page = visit(html(on_table), width)
    expect(page.locator(".measured .chip")).to_have_text(["✓ right", "✗ wrong", "? not judged"])
    expect(page.locator('td[data-name="Peak memory"]').first).to_contain_text("MB")
    expect(page.locator("#target-1")).to_contain_text("does not excuse this answer")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("name", ["grown", "on_table"])
def test_foreign_text_stays_text(visit, poison, request, name):
    report = poison(request.getfixturevalue(name))
    assert compare(report).growth or report.table
    assert visit(html(report)).locator("evil, img").count() == 0
    assert ElementTree.fromstring(junit(report)).find(".//evil") is None
    measured = markdown(report).partition("## Where one is wrong")[0]
    assert "\\<evil" in measured
    assert "<evil" not in measured.replace("\\<", "")
    assert "\x1b" not in comparison.text(report) + terminal.text(report, verbose=True)
