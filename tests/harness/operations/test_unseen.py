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


def drops_thin_axes_beside_a_tie(D, k):
    Y = exemplary.classical(D, k)["Y"]
    values = (Y * Y).sum(axis=0)
    return Y * (values > 1e-6 * values[0]) if k > 2 and np.isclose(values[0], values[1], atol=0) else Y


def by_magnitude(D, k):
    values, vectors = np.linalg.eigh(right.gram_by_means(np.asarray(D, dtype=float)))
    kept = np.argsort(-abs(values))[:k]
    return vectors[:, kept] * np.sqrt(np.maximum(values[kept], 0))


@pytest.mark.parametrize(
    ("function", "operation"),
    [
        (centred_in_batches, "features"),
        (svd_past_100, "eigen"),
        (drops_thin_axes_beside_a_tie, "classical"),
        (lambda x, y: exemplary.isotonic(abs(x), y), "isotonic"),
    ],
)
def test_the_covering_cases_reach_a_fault(function, operation):
    session = Inline(function, operation)
    assert any(failures(session.checks(case)) for case in suite(operation) if case.id.startswith("covering/"))


def nearly_equal_as_equal(D, k, w):
    return exemplary.weighted(D, k, np.ones(len(w)) if np.ptp(w) < 1e-4 else w)["Y"]


def snapped(D, k, new):
    Y, Z = exemplary.place(D, k, new)
    newcomers, twins = np.nonzero(new == 0)
    Z[newcomers] = Y[twins]
    return Y, Z


def whole_batches_only(D, k, new):
    Y, Z = exemplary.place(D, k, new)
    Z[len(Z) // 128 * 128 or len(Z) :] = 0
    return Y, Z


def aligned_if_close(A, B):
    return np.eye(A.shape[1]) if np.allclose(A, B, atol=1e-5 * abs(A).max()) else exemplary.procrustes(A, B)


@pytest.mark.parametrize(
    ("function", "operation", "name"),
    [
        (nearly_equal_as_equal, "weighted", "weighted/nearly-equal"),
        (snapped, "place", "place/not-a-copy"),
        (whole_batches_only, "place", "place/batches"),
        (lambda X, k: exemplary.features(X[:, :500], k), "features", "features/many-columns"),
        (lambda D, k: exemplary.classical(D, min(k, 50))["Y"], "classical", "shortcuts/every-axis"),
        (lambda X, k, count: exemplary.isomap(X, k, min(count, 30)), "isomap", "shortcuts/every-axis"),
        (aligned_if_close, "procrustes", "shortcuts/nearly-aligned"),
    ],
)
def test_a_shortcut_shows(function, operation, name):
    session = Inline(function, operation)
    assert any(failures(session.checks(case)) for case in suite(operation) if case.id.startswith(name))


@pytest.mark.parametrize("conventions", [{"oversampling": 0, "largest_n": 12}, {"largest_n": 2}])
def test_a_declaration_earns_a_wrong_method_no_pass(conventions):
    (target,) = mdscheck.run(Inline(by_magnitude, "classical", conventions).target, jobs=1).targets
    assert target.verdict != "pass"


def test_enough_alignments_are_in_space_to_clear_a_method_that_takes_no_others():
    (target,) = mdscheck.run(right.RIGHT["procrustes-quaternion"].target, jobs=1).targets
    assert target.verdict == "pass"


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
