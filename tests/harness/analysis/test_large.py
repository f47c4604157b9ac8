"""verify and inspect past the size at which the Gram matrix is kept, against full decompositions."""

import json
import tracemalloc
from functools import cache

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist

import mdscheck
from mdscheck.adapters import exemplary
from mdscheck.analysis import mapstress, stressmaps
from mdscheck.cases import families
from mdscheck.errors import MdscheckError
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.report import Freedom
from mdscheck.support import memory
from support import cli

N = CHEAP_UP_TO + 100
OFF_DIAGONAL = 1 - np.eye(N)


@cache
def communities(n=N):
    rng = np.random.default_rng(4)
    sites, homes = rng.random((n, 3)) * [1, 0.7, 0.4], rng.random((40, 3))
    counts = 0.2 + 30 * np.exp(-6 * cdist(sites, homes) ** 2) * rng.lognormal(0, 0.2, (n, 40))
    return cdist(counts, counts, "braycurtis")


def gram_of(D, weights=None):
    w = np.full(len(D), 1 / len(D)) if weights is None else weights / weights.sum()
    E = D * D
    means = E @ w
    roots = np.sqrt(w * len(D))
    return (means + means[:, None] - means @ w - E) / 2 * np.outer(roots, roots), roots


def mds(D, k=3, weights=None):
    B, roots = gram_of(D, weights)
    values, vectors = eigsh(B, k, which="LA", v0=np.cos(np.arange(len(D))))
    return (vectors * np.sqrt(values) / roots[:, None])[:, ::-1]


@cache
def spectrum():
    return np.linalg.eigvalsh(gram_of(communities())[0])[::-1]


@cache
def cailliez():
    def lowest(c):
        return np.linalg.eigvalsh(gram_of(communities() + c * OFF_DIAGONAL)[0] + 1)[0]

    return brentq(lowest, 0.1, 3, xtol=1e-15)


CHANGES = {
    "classical": lambda D: D,
    "lingoes": lambda D: np.sqrt(D * D - 2 * spectrum()[-1] * OFF_DIAGONAL),
    "cailliez": lambda D: D + cailliez() * OFF_DIAGONAL,
    "sqrt": np.sqrt,
}


@pytest.mark.parametrize("method", CHANGES)
def test_each_method_is_recognised_and_held_to_its_digits(method):
    D = communities()
    Y = mds(CHANGES[method](D))
    assert mdscheck.verify(D, Y, method=method).passed
    assert mdscheck.verify(D, Y.round(5)).method == method
    assert mdscheck.verify(D, Y / np.linalg.norm(Y, axis=0), method="scaled").passed
    assert mdscheck.verify(D, Y * 1.001, method="any").verdict == "fail"


def test_a_weighted_map():
    D, w = communities(), np.random.default_rng(0).uniform(1, 9, N)
    Y = mds(D, weights=w)
    assert mdscheck.verify(D, Y, method="weighted", weights=w[:, None]).passed
    assert not mdscheck.verify(D, Y, method="weighted", weights=w[::-1, None]).passed


@pytest.mark.parametrize("scale", [1e-300, 1e-7, 1e300])
def test_units_do_not_matter(scale):
    D, Y = communities(), mds(communities())
    assert mdscheck.verify(D * scale, Y * scale).passed
    assert mdscheck.verify(D * scale, Y * scale * 1.01).cause_id == "stretched"


def test_what_is_wrong_is_named():
    D, Y = communities(), mds(communities(), 4)
    skipped = mdscheck.verify(D, Y[:, [0, 1, 3]])
    assert (skipped.verdict, skipped.cause_id, skipped.axes) == ("fail", "other-axes", (1, 2, 4))
    swapped = Y.round(4)
    swapped[[7, 900]] = swapped[[900, 7]]
    assert {sample.object for sample in mdscheck.verify(D, swapped).misplaced} == {7, 900}
    assert mdscheck.verify(D.round(3), Y).excuses == ("table-rounded",)
    assert mdscheck.verify(D.round(4), Y * 1.01).verdict == "fail"
    assert mdscheck.verify(D, np.random.default_rng(0).random((N, 2))).cause_id == "unknown"
    assert not any(mdscheck.verify(D, np.full((N, 2), value)).passed for value in (0, 1, 1e300))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("n", [100, N])
def test_the_map_of_scikit_bios_fsvd_is_called_approximate(n):
    from skbio import DistanceMatrix
    from skbio.stats.ordination import pcoa

    found = mdscheck.verify(communities(n), pcoa(DistanceMatrix(communities(n)), "fsvd", 3, seed=0))
    assert (found.verdict, found.cause_id) == ("fail", "approximate")


def test_two_far_objects_hold_an_axis_that_the_others_do_not_show():
    """The map of the others is made of true eigenvectors, and leaves out a longer axis."""
    X = np.random.default_rng(0).standard_normal((N, 4)) * [3, 2, 1, 0]
    X[:2] = 0
    X[2:] -= X[2:].mean(axis=0)
    X[:2, 3] = 30, -30
    D = cdist(X, X)
    assert mdscheck.verify(D, mds(D)).passed
    assert mdscheck.verify(D, mds(D, 4)[:, [0, 1, 3]]).verdict == "fail"


def test_ties_and_flat_spectra():
    turn = 2 * np.pi * np.arange(N) / N + 1
    circle = np.column_stack([np.cos(turn), np.sin(turn)]) / (np.sqrt(2) * np.sin(np.pi / N))
    for k, freedom in ((1, Freedom.TIE_AT_CUT), (2, Freedom.TIE_WITHIN)):
        found = mdscheck.verify(families.cycle(N), circle[:, :k])
        assert (found.passed, found.freedom) == (True, freedom)
    upper = np.triu(1 + np.random.default_rng(0).random((N, N)), 1)
    Y = mds(upper + upper.T)
    assert mdscheck.verify(upper + upper.T, Y).passed
    assert not mdscheck.verify(upper + upper.T, Y[:, [0, 2]]).passed
    assert mdscheck.verify(np.zeros((N, N)), np.zeros((N, 2))).passed


def test_no_second_matrix_is_made(monkeypatch):
    monkeypatch.setattr(mapstress, "ALL_PAIRS_UP_TO", 0)
    monkeypatch.setattr(mapstress, "_SAMPLED_PAIRS", 100_000)
    D = communities(2500)
    Y = mds(D)
    mdscheck.verify(communities(), mds(communities()))  # imports are not counted
    tracemalloc.start()
    found = mdscheck.verify(D, Y.round(6))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.passed
    assert peak < D.nbytes / 2
    monkeypatch.undo()
    whole = mdscheck.verify(D, Y.round(6)).stress
    assert (found.stress.pairs, whole.pairs) == (100_000, 2500 * 2499 // 2)
    assert found.stress.stress_1 == pytest.approx(whole.stress_1, rel=0.01)
    assert whole.raw == pytest.approx(np.square(D - cdist(Y.round(6), Y.round(6))).sum() / 2)


@pytest.mark.parametrize("method", ["metric", "nonmetric"])
def test_every_point_of_a_stress_map_is_checked_though_steps_are_on_a_sample(method, monkeypatch):
    for name, value in {"JUDGED_UP_TO": 200, "_COMPARED_ON": 150, "_SUSPECTS": 20}.items():
        monkeypatch.setattr(stressmaps, name, value)
    D = communities(400).round(2)
    Y = getattr(exemplary, method)(D, 2, mds(D, 2), 150)[0]
    found = mdscheck.verify(D, Y, method=method)
    assert (found.passed, found.convergence.objects) == (True, 150)
    moved = Y.copy()
    moved[1] = Y[np.linalg.norm(Y - Y[1], axis=1).argmax()]
    found = mdscheck.verify(D, moved, method=method)
    assert (found.verdict, [sample.object for sample in found.misplaced]) == ("fail", [1])
    assert found.misplaced[0].distance == pytest.approx(np.linalg.norm(moved[1] - Y[1]), rel=0.1)
    assert not mdscheck.verify(D, mds(D, 2), method=method).passed


def test_a_sample_in_which_everything_coincides():
    D, Y = np.zeros((700, 700)), np.zeros((700, 2))
    D[3, 10] = D[10, 3] = Y[17, 0] = np.pi
    assert mdscheck.verify(D, Y).verdict == mdscheck.verify(communities(700), Y, method="metric").verdict == "fail"


def test_the_slower_route_is_refused_if_it_will_not_fit(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 30_000_000)
    with pytest.raises(MdscheckError, match=r"not enough memory: finding eigenvalues .* 1,500 objects needs 36 MB"):
        mdscheck.verify(1 - np.eye(1500), np.eye(1500, 2))


def test_an_overview_agrees_with_the_whole_inspection():
    D = communities()
    quick, whole = mdscheck.inspect(D, 3, quick=True), mdscheck.inspect(D, 3)
    assert quick.eigenvalues == pytest.approx(spectrum()[: len(quick.eigenvalues)], rel=1e-6)
    lowest = spectrum()[::-1][: len(quick.most_negative)]
    assert quick.most_negative == pytest.approx(lowest, rel=0.01)
    assert quick.floor <= lowest[0] <= quick.most_negative[0] + 1e-9
    assert (quick.euclidean, quick.metric.holds) == (False, whole.metric.holds)
    assert quick.shares[0].axes == pytest.approx(whole.shares[-1].axes)
    assert np.allclose(quick.coordinates, whole.coordinates)
    assert mdscheck.verify(D, quick.coordinates).passed
    assert {"dimensions", "strain", "remedies"} < set(quick.left_out)
    assert whole.left_out == ()
    assert whole.remedies[1].constant == pytest.approx(cailliez(), rel=1e-6)


def test_an_overview_claims_only_what_it_found(tmp_path):
    X = np.random.default_rng(0).standard_normal((N, 2))
    D = cdist(X, X)
    np.save(tmp_path / "plane.npy", D)
    done = cli("inspect", "plane.npy", "--quick", "-k", "3", "--json", "o.json", "--html", "o.html", cwd=tmp_path)
    found = json.loads((tmp_path / "o.json").read_text())
    assert (found["euclidean"], found["verdict"], found["most_negative"]) == (None, "open", [])
    assert "may be Euclidean" in done.stdout
    assert "Left out" in (tmp_path / "o.html").read_text(encoding="utf-8")
    D[3, 1000] = D[1000, 3] = D[3, 1000] + 0.01
    assert mdscheck.inspect(D, quick=True).witness.value < 0
