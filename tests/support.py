"""Helpers that many tests share."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import msgspec
import yaml

from mdscheck.cases.loader import load, parse
from mdscheck.diagnosis.faults.fault import call
from mdscheck.judging.trial import Plan, attempt
from mdscheck.protocol import host
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Hello
from mdscheck.targets.resolve import Target

ROOT = Path(__file__).parent.parent


class Inline:
    """A session with a function in this process. It is quicker than a child, and for trusted code only."""

    def __init__(self, function, operation="classical", conventions=None):
        self.function = function
        greeting = host.greeting(None, [operation], "inline") | {"conventions": conventions or {}}
        self.hello = msgspec.convert(greeting, Hello)
        self.conventions = self.hello.declared()[operation]

    def ask(self, request):
        return call(self.function, request)

    def start(self):
        if hasattr(self.function, "last"):  # the one model that keeps state
            self.function.last = None

    close = abort = start

    @property
    def target(self):
        return Target("", lambda: self)

    def checks(self, case):
        return attempt(Plan.of(case, self.conventions), self.hello, self.ask).checks


@cache
def suite(operation=None):
    return [case for case in load() if operation in (None, case.operation)]


def case_of(**entry):
    return parse("inline", yaml.safe_dump({"version": 1, "cases": [{"id": "inline", **entry}]}))[0]


def arguments(**entry):
    return Plan.of(case_of(**entry), Conventions()).problems[0].args


def failures(checks, level="MUST"):
    return {check.requirement for check in checks if check.status == "fail" and check.level == level}


def failing(target, requirement="", level="MUST"):
    """The ids of the cases on which a target's report fails a requirement."""
    return {r.case for r in target.results for c in r.failures(level) if requirement in ("", c.requirement)}


def cause_of(target, case):
    """The ids of the faults named for a case's MUST failures."""
    (result,) = [result for result in target.results if result.case == case]
    return {check.cause.split("/")[1] for check in result.failures("MUST")}


def cli(*words, cwd=None, **options):
    command = [sys.executable, "-m", "mdscheck", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8", cwd=cwd, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done
