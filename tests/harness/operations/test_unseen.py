"""Wrong answers that only a size, a sign or a declaration could hide, and right ones that look odd."""

import numpy as np
import pytest

import mdscheck
import right
from mdscheck.adapters import exemplary
from support import Inline, case_of, failures, suite


def centred_in_batches(X, k):
    X = np.array(X, dtype=float)
    return exemplary.features(
        np.vstack([X[i : i + 128] - X[i : i + 128].mean(axis=0) for i in range(0, len(X), 128)]), k
    )


def svd_past_100(B):
    if len(B) <= 100:
        return exemplary.eigen(B)
    U, lengths, _ = np.linalg.svd(B)
    return lengths, U


def by_magnitude(D, k):
    values, vectors = np.linalg.eigh(right.gram_by_means(np.asarray(D, dtype=float)))
    kept = np.argsort(-abs(values))[:k]
    return vectors[:, kept] * np.sqrt(np.maximum(values[kept], 0))


@pytest.mark.parametrize(
    ("function", "operation"),
    [
        (centred_in_batches, "features"),
        (svd_past_100, "eigen"),
        (lambda x, y: exemplary.isotonic(abs(x), y), "isotonic"),
    ],
)
def test_the_covering_cases_reach_a_fault(function, operation):
    session = Inline(function, operation)
    assert any(failures(session.checks(case)) for case in suite(operation) if case.id.startswith("covering/"))


@pytest.mark.parametrize("conventions", [{"oversampling": 0, "largest_n": 12}, {"largest_n": 2}])
def test_a_declaration_earns_a_wrong_method_no_pass(conventions):
    (target,) = mdscheck.run(Inline(by_magnitude, "classical", conventions).target, jobs=1).targets
    assert target.verdict != "pass"


@pytest.mark.parametrize(
    ("error", "must_fail"),
    [
        (lambda: np.ones(2) + np.ones(3), {"metric.answers"}),
        (lambda: np.ones(0).max(), {"metric.answers"}),
        (lambda: exemplary.table(np.ones((1, 1)), 1), set()),
    ],
)
def test_an_accident_is_no_refusal(error, must_fail):
    case = case_of(operation="metric", distances=[0, 0, 0], init="random")
    assert failures(Inline(lambda *args: error(), "metric").checks(case)) == must_fail


@pytest.mark.parametrize(("last", "must_fail"), [(0, set()), (0.5, {"features.eigenvalues"})])
def test_trailing_zeros_are_right(last, must_fail):
    def covariance_pca(X, k):
        values = np.linalg.eigvalsh(np.cov(X.T))[::-1]
        return {"Y": exemplary.features(X, k), "eigenvalues": [*values[:-1], last], "fit": values / values.sum()}

    case = case_of(operation="features", points=[[0, 1, 2, 3], [4, 3, 0, 1]], k=1)
    assert failures(Inline(covariance_pca, "features", {"eigenvalue_divisor": "n-1"}).checks(case)) == must_fail


def test_projecting_may_tilt_a_thin_axis():
    def projected(D, k):
        B = right.gram_by_means(D)
        values, vectors = np.linalg.eigh(B)
        return B @ vectors[:, -k:] / np.sqrt(values[-k:])

    case = case_of(table=[[0, 1, 3, 3], [1, 0, 1, 1], [3, 1, 0, "1e-5"], [3, 1, "1e-5", 0]])
    checks = Inline(projected).checks(case)
    assert failures(checks) == set()
    assert "classical.subspace" not in {check.requirement for check in checks}
