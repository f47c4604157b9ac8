import itertools
from fractions import Fraction

import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from mdscheck.analysis.inspection import STAGES, Inspection, inspect
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading
from mdscheck.render.inspection import text

C4 = squareform([1, 2, 1, 1, 2, 1])
STAR = squareform([1, 1, 1, 2, 2, 2])
TRIANGLE = squareform([1, 3, 1])


def cloud(n, dimensions=2, metric="euclidean"):
    return squareform(pdist(np.random.default_rng(n).normal(size=(n, dimensions)), metric))


def gram(D):
    H = np.eye(len(D)) - 1 / len(D)
    return -0.5 * H @ D**2 @ H


def assert_witness_holds(found, D, rounding=0):
    """In exact arithmetic, with every distance moved by ``rounding`` in the direction that helps it most."""
    witness = found.witness
    assert (found.euclidean, found.verdict, sum(witness.weights)) == (False, "not_euclidean", 0)
    value = lenient = 0
    for (i, a), (j, b) in itertools.combinations(zip(witness.objects, witness.weights, strict=True), 2):
        distance = Fraction(float(D[i, j]))
        value -= a * b * distance**2
        lenient -= a * b * (distance - Fraction(rounding) * (1 if a * b > 0 else -1)) ** 2
    assert lenient < 0
    assert witness.value == pytest.approx(float(value / Fraction(found.unit) ** 2), rel=1e-6)


def test_the_four_cycle():
    found = inspect(pd.DataFrame(C4, list("abcd"), list("abcd")))
    assert found.eigenvalues == pytest.approx((2, 2, 0, -1))
    assert (found.witness.labels, found.witness.weights) == (tuple("abcd"), (1, -1, 1, -1))
    assert (found.metric.holds, found.metric.exhaustive, found.negative_count) == (True, True, 1)
    assert found.mardia == pytest.approx(4 / 5)
    firsts = {share.convention: share.axes[0] for share in found.shares}
    assert firsts == pytest.approx({"trace": 2 / 3, "positive": 1 / 2, "absolute": 2 / 5})
    assert (found.strain.too_few_dimensions, found.strain.not_euclidean) == pytest.approx((0, 1))
    assert found.distortion.mean_error == pytest.approx(2 * (2**0.5 - 1) / 3)
    assert pdist(found.coordinates) == pytest.approx([2**0.5, 2, 2**0.5, 2**0.5, 2, 2**0.5])
    assert not found.tie_at_cut
    narrow = inspect(C4, 1)
    assert narrow.tie_at_cut
    assert narrow.strain.too_few_dimensions == pytest.approx(4)


@pytest.mark.parametrize("scale", [1, 0.1, 0.25, 1000, 2.0**-100, 1e-200, 1e200, 1e-310, 5e307])
@pytest.mark.parametrize(("table", "mardia"), [(C4, 4 / 5), (STAR, 16 / 17), (TRIANGLE, 27 / 32)])
def test_short_numbers_are_not_excused_as_rounding_at_any_scale(table, mardia, scale):
    found = inspect(table * scale)
    assert_witness_holds(found, table * scale)
    assert found.mardia == pytest.approx(mardia)
    assert msgspec.json.decode(msgspec.json.encode(found), type=Inspection) == found
    assert "is not Euclidean" in text(found)


@pytest.mark.parametrize("scale", [1e-200, 1e-100, 1, 1e100, 1e200])
def test_a_cloud_at_any_scale(scale):
    D = cloud(12, 3)
    found = inspect(D * scale, 3)
    assert (found.verdict, found.dimensions, found.metric.holds) == ("within_rounding", 3, True)
    expected = np.linalg.eigvalsh(gram(D))[::-1]
    assert np.array(found.eigenvalues) / (scale / found.unit) ** 2 == pytest.approx(expected, abs=1e-12)
    assert pdist(np.array(found.coordinates) / scale) == pytest.approx(squareform(D), rel=1e-12)


@pytest.mark.parametrize(
    ("distances", "rank"),
    [([4], 1), ([1, 3, 2], 1), ([0.1, 0.3, 0.2], 1), ([3, 5, 4, 4, 5, 3], 2), ([0] * 3, 0)],
)
def test_exactly_euclidean(distances, rank):
    found = inspect(distances)
    assert (found.verdict, found.dimensions, found.witness) == ("exactly", rank, None)
    assert (found.mardia is None) == (rank == 0)
    assert "exactly Euclidean" in text(found)


@pytest.mark.parametrize("n", [8, 60, 300])
@pytest.mark.parametrize("form", ["%.2f", "%.6f", "%.4g", "%.15g", "%.18e"])
def test_rounding_alone_never_gives_a_witness(tmp_path, n, form):
    np.savetxt(tmp_path / "d.txt", cloud(n), fmt=form)
    found = inspect(tmp_path / "d.txt")
    assert (found.euclidean, found.verdict, found.dimensions) == (True, "within_rounding", 2)
    assert found.metric.holds
    assert found.negative_count == 0


@pytest.mark.parametrize("n", [10, 200, 700])
def test_one_slightly_wrong_cell_is_found_though_the_spectrum_hides_it(n):
    D = cloud(n).round(3)
    D[2, 7] = D[7, 2] = round(D[2, 7] + 0.05, 3)
    found = inspect(D)
    assert_witness_holds(found, D, rounding=0.0005)
    assert set(found.witness.objects) >= {2, 7}
    assert len(found.witness.objects) <= 5
    assert found.distortion.worst[0].objects == (2, 7)
    assert found.metric.exhaustive == (n < 700)
    assert ("Not all triples" in text(found)) == (n == 700)


def test_a_metric_that_is_not_euclidean():
    D = cloud(150, 6, "cityblock").round(2)
    found = inspect(D)
    assert found.metric.holds
    assert_witness_holds(found, D, rounding=0.005)


def test_whole_numbers_that_only_exact_arithmetic_can_fault():
    D = squareform([4e14 + 1, 8e14 + 3, 4e14 + 1])
    assert_witness_holds(inspect(D), D)


def test_rounded_kilometres_are_not_euclidean_but_the_report_says_why():
    found = inspect((cloud(10) * 1000).round())
    assert not found.euclidean
    assert "rounding could explain" in found.notes[-1]


def test_the_worst_triple_and_pairs_agree_with_brute_force():
    D = squareform(np.random.default_rng(0).uniform(1, 9, 14 * 13 // 2))
    found = inspect(D)
    a, via, b = max(
        (triple for triple in itertools.permutations(range(14), 3) if triple[0] < triple[2]),
        key=lambda t: D[t[0], t[2]] - D[t[0], t[1]] - D[t[1], t[2]],
    )
    worst = found.metric.worst
    assert not found.metric.holds
    assert worst.objects == (a, via, b)
    assert [worst.direct, *worst.legs] == D[[a, a, via], [b, via, b]].tolist()
    assert len(found.distortion.shepard) == 91


def test_distortion_over_several_blocks():
    D = cloud(500, 4)
    found = inspect(D).distortion
    errors = np.abs(squareform(D) - pdist(inspect(D).coordinates))
    assert found.mean_error == pytest.approx(errors.mean())
    assert [abs(pair.given - pair.mapped) for pair in found.worst] == pytest.approx(np.sort(errors)[:-6:-1])
    assert len(set(found.shepard)) == 2000


@pytest.mark.parametrize("k", [2, 3])
def test_tied_eigenvalues_keep_all_their_axes(k):
    for n in [*range(4, 41), 300]:
        Y = np.array(inspect((1 - np.eye(n)) / 3, k).coordinates) * 3
        assert pytest.approx(np.eye(k) / 2, abs=1e-12) == Y.T @ Y
        assert Y.sum(axis=0) == pytest.approx(0, abs=1e-12)


def test_an_axis_without_a_positive_eigenvalue_is_zero():
    hops = np.abs(np.arange(6)[:, None] - np.arange(6))
    found = inspect(np.minimum(hops, 6 - hops), 5)
    assert found.eigenvalues == pytest.approx((6, 6, 1.5, 0, -2, -2))
    assert not np.array(found.coordinates)[:, 3:].any()


@pytest.mark.parametrize("k", [0, -1, 1.5, 5])
def test_a_bad_k(k):
    with pytest.raises(MdscheckError, match=r"^k "):
        inspect(C4, k)


def test_progress_hears_every_stage():
    heard = []
    inspect(C4, progress=heard.append)
    assert tuple(heard) == STAGES


def test_the_report_answers_first_and_is_safe_to_print():
    labels = ["\x1b[31mred", "b" * 500, "c\nd"]
    report = text(inspect(pd.DataFrame(TRIANGLE, labels, labels)))
    assert report.startswith("The table is not Euclidean")
    assert "\x1b" not in report
    assert max(map(len, report.splitlines())) <= 100
    prose = " ".join(report.split())
    assert r"\x1b[31mred to c d is 3, but by way of bbb" in prose
    assert "Do the negative eigenvalues matter?" in prose
    assert "Why do the percentages differ" in prose
    assert "percentages differ" not in text(inspect([3, 5, 4]))


@pytest.mark.parametrize(("n", "k"), [(49, 2), (50, 3), (97, 5), (146, 40), (333, 4)])
def test_the_spectrum_and_the_map_agree_with_a_full_decomposition(n, k):
    D = cloud(n, 60, "cityblock")
    values, vectors = np.linalg.eigh(gram(D))
    found = inspect(D, k)
    Y, expected = np.array(found.coordinates), vectors[:, -k:] * np.sqrt(values[-k:])
    assert found.eigenvalues == pytest.approx(values[::-1], abs=1e-12 * values[-1])
    assert np.abs(Y @ Y.T - expected @ expected.T).max() < 1e-12 * values[-1]


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_cancellation_in_scikit_learn_distances_is_not_a_finding(dimensions):
    metrics = pytest.importorskip("sklearn.metrics")
    points = np.random.default_rng(0).normal(size=(120, dimensions)) + 5
    found = inspect(metrics.pairwise_distances(points))
    assert (found.euclidean, found.metric.holds, found.dimensions) == (True, True, dimensions)


@pytest.mark.parametrize("style", ["%.2f", "%g"])
def test_a_cell_of_one_does_not_coarsen_a_table_with_two_decimals(tmp_path, style):
    D = np.minimum(cloud(14) / 2 + 0.14, 1).round(2) * (1 - np.eye(14))
    np.savetxt(tmp_path / "d.txt", D, fmt=style)
    found = inspect(tmp_path / "d.txt")
    assert (D.max(), found.rounding) == (1, "2 decimals")
    assert_witness_holds(found, D, rounding=0.005)


def test_the_corrections_of_the_four_cycle():
    lingoes, cailliez, root = inspect(C4).remedies
    assert (lingoes.constant, cailliez.constant, root.euclidean) == (pytest.approx(1), pytest.approx(2**0.5), "yes")
    assert [*lingoes.shares, *cailliez.shares, *root.shares] == pytest.approx([0.5] * 6)
    assert inspect(TRIANGLE**2).remedies[2].euclidean == "no"
    assert inspect([3, 4, 5]).remedies == ()


@pytest.mark.parametrize("n", [40, 640])
def test_each_correction_makes_the_table_just_euclidean_and_gives_its_shares(n):
    D, off = cloud(n, 5, "chebyshev"), 1 - np.eye(n)
    lingoes, cailliez, root = inspect(D, 3).remedies
    tables = (np.sqrt(D**2 + 2 * lingoes.constant * off), D + cailliez.constant * off, np.sqrt(D))
    for remedy, table in zip((lingoes, cailliez, root), tables, strict=True):
        values = np.linalg.eigvalsh(gram(table))[::-1]
        assert remedy.shares == pytest.approx(values[:3] / values.sum(), rel=1e-5)
        assert (remedy.euclidean == "yes") == (values[-1] > -1e-6 * values[0])
        assert remedy is root or abs(values[-2]) < 1e-6 * values[0]


def test_squares_and_similarities_are_noticed_and_dissimilarities_are_not():
    X = np.random.default_rng(1).poisson(np.exp(3 - (np.linspace(0, 5, 30)[:, None] - np.linspace(0, 5, 20)) ** 2))
    bray = squareform(pdist(X, "braycurtis"))
    tables = {
        "squared": [cloud(20, 3) ** 2, (cloud(200) ** 2).round(3)],
        "similarities": [np.exp(-(cloud(20) ** 2)) - np.eye(20), 1 - bray - np.eye(30)],
        None: [bray, cloud(20, 4, "cityblock"), squareform(np.random.default_rng(0).uniform(1, 3, 190))],
    }
    assert {kind: [inspect(D).looks_like for D in some] for kind, some in tables.items()} == {
        kind: [kind] * len(some) for kind, some in tables.items()
    }


@pytest.mark.parametrize(
    ("metric", "theirs"),
    [("euclidean",) * 2, ("manhattan", "cityblock"), ("bray-curtis", "braycurtis"), ("correlation",) * 2],
)
def test_raw_data_under_a_named_metric(tmp_path, metric, theirs):
    X = pd.DataFrame(np.random.default_rng(0).poisson(5, (9, 6)), list("abcdefghi"), [f"otu{j}" for j in range(6)])
    X.assign(soil="clay").to_csv(tmp_path / "rows.csv")
    X.T.to_csv(tmp_path / "columns.csv")
    expected = pytest.approx(inspect(pdist(X, theirs)).eigenvalues, abs=1e-10)
    for source, transpose in ((X, False), (tmp_path / "rows.csv", False), (tmp_path / "columns.csv", True)):
        found = inspect(source, metric=metric, transpose=transpose)
        assert (found.labels, found.eigenvalues) == (tuple(X.index), expected)


def test_rounded_correlations_are_euclidean_within_the_rounding_that_they_pass_on():
    X = np.random.default_rng(0).normal(size=(25, 4))
    for conversion, S in (("chord", np.corrcoef(X)), ("sqrt", np.corrcoef(X)), ("gower", X[:, :3] @ X[:, :3].T)):
        found = inspect(S.round(3), reading=Reading(similarity=conversion))
        assert (found.verdict, found.dimensions) == ("within_rounding", 3)
    assert not inspect(np.corrcoef(X).round(3), reading=Reading(similarity="one-minus")).euclidean
