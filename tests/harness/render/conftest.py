import msgspec
import pytest
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

import mdscheck
from mdscheck.report import Report, Stale
from mdscheck.results.saved import merge, side_by_side

HOSTILE = (
    '</script></title><evil onclick="x">&amp;\'"><img src=x onerror=alert(1)>]]><!-- '
    "\x1b[2J\x00\u202e\r\n# **bold** [link](x) `a` | \\| ``` ~~s~~ {{ 7*7 }}"
)


@pytest.fixture(scope="session")
def good():
    return mdscheck.run("numpy", pattern="documented")


@pytest.fixture(scope="session")
def bad():
    return mdscheck.run("ix", pattern="documented")


@pytest.fixture(scope="session")
def pair(good, bad):
    return side_by_side([good, bad])


@pytest.fixture(scope="session")
def swept():
    return side_by_side([mdscheck.run(name, pattern="scales/cloud") for name in ("numpy", "ix")])


@pytest.fixture(scope="session")
def gated(tmp_path_factory):
    """Runs of one target against a baseline that is whole, that lacks a case, and that lists too much."""
    path = tmp_path_factory.mktemp("baseline") / "known.yaml"
    options = {"pattern": "documented", "baseline": path}
    mdscheck.run("ix", pattern="documented/scaled-*-20", baseline=path, update_baseline=True)
    new = mdscheck.run("ix", **options)
    known = mdscheck.run("ix", **options, update_baseline=True)
    return {"known": known, "new": new, "stale": mdscheck.run("numpy", **options)}


@pytest.fixture(scope="session")
def incomplete():
    return merge([mdscheck.run("numpy", pattern="documented", shard="1/3")])


@pytest.fixture(scope="session")
def poison():
    """Puts markup and control characters into every free text of a value, the keys of mappings included."""

    def poisoned(value, key=""):
        if key in ("level", "status", "verdict", "relation", "reason", "freedom", "impact", "kind"):
            return value
        if isinstance(value, str):
            return value + HOSTILE
        if isinstance(value, list | tuple):
            return [poisoned(item) for item in value]
        if isinstance(value, dict) and key == "conventions":
            return {poisoned(name): declared for name, declared in value.items()}
        if isinstance(value, dict):
            free = key in ("libraries", "shows")
            return {poisoned(k) if free else k: poisoned(item, k) for k, item in value.items()}
        return value

    return lambda value: msgspec.convert(poisoned(msgspec.to_builtins(value)), type(value))


@pytest.fixture(scope="session", params=[1, 2], ids=["one target", "two targets"])
def hostile(request, pair, poison) -> Report:
    targets = [
        replace(
            target,
            baseline="known.yaml",
            stale=[Stale("case", "requirement", "why")],
            lost=["loss"],
            results=[replace(result, log="log") for result in target.results],
        )
        for target in pair.targets[-request.param :]
    ]
    return poison(replace(pair, targets=targets))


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
    page.on("request", lambda request: request.url.startswith((path.as_uri(), "data:")) or troubles.append(request.url))

    def load(text, width=1280):
        path.write_text(text, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield load
    context.close()
    assert not troubles
