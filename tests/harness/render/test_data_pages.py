import numpy as np
import pytest
from playwright.sync_api import expect

import mdscheck
from mdscheck.render import inspection as inspection_words
from mdscheck.render.datapages import inspection_html, verification_html

CYCLE = np.array([[0, 1, 2, 1], [1, 0, 1, 2], [2, 1, 0, 1], [1, 2, 1, 0]], float)
PLOTS = ["Map", "Spectrum", "Shepard plot"]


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
