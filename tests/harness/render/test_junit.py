from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
import xmlschema

import mdscheck
from mdscheck.render.junit import junit

SCHEMA = xmlschema.XMLSchema(Path(__file__).with_name("junit.xsd"))


def parsed(report):
    """Every document is valid, counts truly, and fails exactly when the gate does."""
    root = fromstring(junit(report))
    SCHEMA.validate(root)
    assert root.findall("testsuite/testcase")
    for element in (root, *root):
        assert int(element.get("tests")) == len(element.findall(".//testcase"))
        assert int(element.get("failures")) == len(element.findall(".//failure"))
    assert (root.get("failures") == "0") == report.passed
    return root


def names(root, outcome):
    return {test.get("name") for test in root.findall(f".//testcase[{outcome}]")}


def test_one_test_for_each_case(pair):
    assert len(pair.targets) == 2
    assert names(parsed(pair), "failure")
    for suite, target in zip(parsed(pair), pair.targets, strict=True):
        assert target.results
        assert [test.get("name") for test in suite.iter("testcase")] == [r.case for r in target.results]
        assert names(suite, "failure") == {r.case for r in target.results if r.failures("MUST")}


def test_a_failure_gives_its_cause_and_its_own_command(bad):
    failure = parsed(bad).find(".//testcase[@name='documented/scaled-square[2^-21]']/failure")
    assert failure.get("message").startswith("the answer depends on the units")
    assert "mdscheck show 'documented/scaled-square[2^-21]' ix" in failure.text


@pytest.mark.parametrize("strict", [False, True])
def test_should_fails_only_under_strict(strict):
    root = parsed(mdscheck.run("ix", pattern="documented/c4[k=2]", strict=strict))
    assert (bool(names(root, "failure")), bool(names(root, "system-out"))) == (strict, not strict)


def test_baselines(gated, bad):
    failing = names(parsed(bad), "failure")
    assert any("2^-20" not in case for case in failing)
    assert names(parsed(gated["known"]), "skipped") == failing
    new = parsed(gated["new"])
    assert names(new, "failure") == {case for case in failing if "2^-20" not in case}
    assert {failure.get("type") for failure in parsed(gated["stale"]).iter("failure")} == {"stale"}


def test_missing_shards_fail(incomplete):
    assert parsed(incomplete).find(".//failure").get("message").endswith("has no verdict: of 3 shards, 2, 3 missing")


def test_hostile_text_stays_text(hostile):
    root = parsed(hostile)
    assert any('<evil onclick="x">' in name and "\\x1b" in name for name in names(root, "failure"))
