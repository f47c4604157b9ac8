"""Helpers that many tests share."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import msgspec
import yaml

from mdscheck.diagnosis.faults.fault import call
from mdscheck.judging.examiner import Examiner
from mdscheck.judging.plan import Plan
from mdscheck.judging.selection import load_cases, parse_cases
from mdscheck.operations import cailliez, lingoes
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.protocol import host
from mdscheck.protocol.messages import Hello
from mdscheck.targets.resolve import Target

ROOT = Path(__file__).parent.parent


def lingoes_constant(D):
    return lingoes.lingoes_constant(Lengths(D.astype(float), 0))


def cailliez_constant(D):
    return cailliez.cailliez_constant(Lengths(D.astype(float), 0))


class Inline:
    """A session with a function in this process. It is quicker than a child, and for trusted code only."""

    label = "inline"

    def __init__(self, function, operation="classical", conventions=None):
        self.function = function
        greeting = host.greeting(None, [operation], "inline") | {"conventions": conventions or {}}
        self.hello = msgspec.convert(greeting, Hello)
        self.examiner = Examiner(self)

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
        return [ruling.cited(case.operation) for ruling in self.examiner.examine(case).rulings]


@cache
def suite(operation=None):
    cases = [case for case in load_cases() if operation in (None, case.operation) and not case.large]
    assert cases, f"the suite has no case of {operation}"
    return cases


def case_of(**entry):
    return parse_cases("inline", yaml.safe_dump({"version": 1, "cases": [{"id": "inline", **entry}]}))[0]


def arguments(**entry):
    return Plan.of(case_of(**entry)).problems[0].args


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
