"""Test the tester: every fault model is caught, and named as itself."""

import numpy as np
import pytest

import mdscheck
import right
from mdscheck.diagnosis.faults import FAULTS
from support import Inline


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault.operation}-{fault.id}")
def test_each_fault_fails_and_is_named(fault):
    session = Inline(fault.model, fault.operation, fault.conventions | {"largest_n": 12})
    (target,) = mdscheck.run(session.target, jobs=1).targets
    assert target.verdict == "fail"
    commonest = max((finding for finding in target.findings if finding.level == "MUST"), key=lambda one: one.count)
    assert commonest.cause == f"{fault.operation}/{fault.id}/must"
    assert commonest.evidence


def test_there_are_enough_models():
    classical = sum(fault.operation == "classical" for fault in FAULTS)
    assert classical >= 30
    assert sum(fault.operation not in ("classical", "features", "eigen") for fault in FAULTS) >= 15


def test_an_unknown_fault_is_called_unknown():
    def bent(D, k):
        Y = right.classical()(D, k)
        return Y + 0.01 * np.roll(Y, 1, axis=0) * np.arange(len(Y))[:, None] ** 0.3

    (target,) = mdscheck.run(Inline(bent).target, jobs=1, pattern="shapes/tree").targets
    assert [finding.cause for finding in target.findings if finding.level == "MUST"] == [
        "classical/unexplained-values/must"
    ]
    assert "unknown" in target.findings[0].evidence
