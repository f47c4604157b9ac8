"""What a map is, why a right one passes, and where a wrong one is wrong."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import mdscheck
import right
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading
from mdscheck.render.verification import text
from support import cailliez_constant, cli, lingoes_constant

mds = right.classical()


def communities(n):
    """Bray–Curtis distances along two gradients."""
    rng = np.random.default_rng(n)
    gaps = (rng.random((n, 1, 2)) - rng.random((40, 2))) * [4, 3]
    X = rng.poisson(np.exp(3 - (gaps**2).sum(axis=2)))
    return cdist(X, X, "braycurtis")


def corrected(D, method):
    off = 1 - np.eye(len(D))
    if method == "lingoes":
        return np.sqrt(D**2 + 2 * lingoes_constant(D) * off)
    return D + cailliez_constant(D) * off if method == "cailliez" else np.sqrt(D)


def named(values):
    labels = [f"s{i}" for i in range(len(values))]
    return pd.DataFrame(values, labels, labels if values.shape[1] == len(values) else None)


def prose(found):
    return " ".join(text(found).split())


@pytest.fixture(scope="module")
def D():
    return communities(30)


@pytest.mark.parametrize("n", [12, 60, 400])
def test_a_table_with_four_decimals_excuses_its_rounding_and_nothing_else(n):
    D = communities(n)
    Y, table = mds(D, 3), D.round(4)
    assert mdscheck.verify(table, Y).excuses == ("table-rounded",)
    stretched = mdscheck.verify(table, Y * [1, 1, 1.01], method="any")
    assert (stretched.verdict, stretched.cause_id) == ("fail", "axis-lengths")
    assert stretched.factors == pytest.approx((1, 1, 1.01), abs=1e-3)
    Y[5, 0] += 0.003
    assert [one.object for one in mdscheck.verify(table, Y).misplaced] == [5]


def test_single_precision_that_nothing_shows_passes_with_a_word(D):
    E = D.astype(np.float32) ** 2
    values, vectors = np.linalg.eigh((E.mean(0) + E.mean(1)[:, None] - E.mean() - E) / 2)
    found = mdscheck.verify(D, vectors[:, :-3:-1].astype(float) * np.sqrt(values[:-3:-1].astype(float)))
    assert (found.verdict, found.excuses) == ("pass", ("single-precision",))
    assert "single precision" in prose(found)


@pytest.mark.parametrize(("table", "points", "coarse"), [(None, 1, "map"), (1, None, "table")])
def test_undecided_says_how_many_digits_are_needed_and_those_are_enough(D, table, points, coarse):
    def verify(more):
        A, B = (
            Z if places is None else Z.round(places + more) for Z, places in ((3 * D, table), (3 * mds(D, 2), points))
        )
        return mdscheck.verify(A, B)

    found = verify(0)
    assert (found.verdict, found.method, found.shortfall.of) == ("undecided", None, coarse)
    assert f"Save the {coarse} with at least {found.shortfall.more} more digit" in prose(found)
    assert verify(found.shortfall.more).passed


@pytest.mark.parametrize("method", ["lingoes", "cailliez", "sqrt"])
def test_corrections_are_recognised_on_a_table_too_large_to_try_them_all(method):
    D = communities(330)
    Y = mds(corrected(D, method), 2)
    assert mdscheck.verify(D, Y.round(5)).method == method
    unit = mdscheck.verify(D, Y / np.linalg.norm(Y, axis=0))
    # Lingoes' constant leaves the directions as they are.
    assert (unit.method, unit.correction) == ("scaled", None if method == "lingoes" else method)


def test_only_the_exact_constant_and_named_scalings_count(D):
    off, Y = 1 - np.eye(len(D)), mds(D, 2)
    for wrong in (mds(D + 1.05 * cailliez_constant(D) * off, 2), 1.01 * Y / np.linalg.norm(Y, axis=0), 2 * Y):
        found = mdscheck.verify(D, wrong, method="any")
        assert (found.verdict, found.method) == ("fail", None)
    assert mdscheck.verify(D, mds(D + 1.05 * cailliez_constant(D) * off, 2)).nearest.method == "cailliez"


def test_skipped_axes_pass_only_if_the_header_or_the_user_names_them(D):
    Y = mds(D, 3)[:, [0, 2]]
    assert mdscheck.verify(D, pd.DataFrame(Y, columns=["PC1", "PC3"])).axes == (1, 3)
    assert mdscheck.verify(D, Y, axes=[1, 3]).passed
    for unnamed in (Y, pd.DataFrame(Y, columns=["PC2", "PC3"]), pd.DataFrame(Y, columns=["V1", "V3"])):
        found = mdscheck.verify(D, unnamed, method="any")
        assert (found.verdict, found.axes) == ("fail", (1, 3))
        assert "add --axes 1,3" in prose(found)
    assert not mdscheck.verify(D, mds(D, 2), axes=[1, 3]).passed


@pytest.mark.parametrize("method", ["classical", "cailliez"])
def test_misplaced_samples_are_named_in_a_turned_map(D, method):
    Y = mds(D if method == "classical" else corrected(D, method), 2) @ [[0.6, 0.8], [0.8, -0.6]]
    Y[[3, 8]], Y[20] = Y[[8, 3]], Y[20] + 0.05
    found = mdscheck.verify(named(D), named(Y), method=method)
    assert {one.label: one.in_place_of for one in found.misplaced} == {"s3": 8, "s8": 3, "s20": None}
    assert "s3 and s8 are swapped" in prose(found)


def test_samples_are_ranked_by_the_error_of_their_distances(D):
    Y = mds(D, 2)
    errors = np.sqrt(((D - cdist(Y, Y)) ** 2).sum(axis=1) / (len(D) - 1))
    found = mdscheck.verify(named(D), named(Y))
    assert found.misfit == pytest.approx(errors) == mdscheck.inspect(D).misfit
    assert f"their distances: s{errors.argmax()} (" in prose(found)


@pytest.mark.parametrize("method", ["metric", "nonmetric"])
def test_scikit_learns_maps_pass_until_two_samples_are_swapped(method):
    from sklearn.manifold import MDS

    D = communities(120)
    Y = MDS(metric="precomputed", metric_mds=method == "metric", init="classical_mds").fit_transform(D)
    assert (mdscheck.verify(D, Y).method, mdscheck.verify(D, Y, method=method).passed) == (method, True)
    ends = [int(Y[:, 0].argmin()), int(Y[:, 0].argmax())]
    Y[ends] = Y[ends[::-1]]
    found = mdscheck.verify(D, Y, method=method)
    assert (found.verdict, {one.object for one in found.misplaced}) == ("fail", set(ends))


def test_a_collapsed_map_is_called_that(D):
    far = np.pad(D, (0, 1), constant_values=5) * (1 - np.eye(len(D) + 1))
    Y = np.vstack([mds(D, 2) * 1e-5, [1, 0]])
    found = mdscheck.verify(far, Y, method="nonmetric")
    assert found.convergence.collapsed
    assert "has collapsed" in prose(found)


def test_two_maps_are_compared_on_the_samples_that_they_share(D):
    whole, part = named(mds(D, 2)), named(mds(D[:20, :20], 2))
    found = mdscheck.verify(named(D), whole, part[::-1])
    assert (found.verdict, found.passed, found.alignment.shared) == ("pass", False, 20)
    assert (found.second.verdict, found.second.method, len(found.second.missing)) == ("undecided", "classical", 10)
    from scipy.spatial import procrustes

    assert found.alignment.disparity == pytest.approx(procrustes(whole[:20], part)[2])
    assert mdscheck.verify(named(D), whole, 3 * whole[5:]).alignment.relation == "size"
    with pytest.raises(MdscheckError, match="it has 20 points"):
        mdscheck.verify(named(D), part)


@pytest.mark.parametrize("dimensions", [3, 30])
def test_all_that_an_ordination_reports_is_checked(D, dimensions):
    import skbio

    def ordination(**changes):
        made = skbio.stats.ordination.pcoa(skbio.DistanceMatrix(D), dimensions=dimensions, warn_neg_eigval=False)
        for name, change in changes.items():
            setattr(made, name, change(getattr(made, name)))
        found = mdscheck.verify(D, made)
        return found.verdict, [claim.right for claim in found.claims]

    assert ordination() == ("pass", [True, True])
    assert ordination(proportion_explained=lambda p: (100 * p).round(2)) == ("pass", [True, True])
    assert ordination(eigvals=lambda values: values * 1.001) == ("fail", [False, True])
    assert ordination(proportion_explained=lambda p: p / p[:2].sum()) == ("fail", [True, False])


def test_shares_in_headings_are_checked(D):
    shares = mdscheck.inspect(D, 3).shares[1].axes
    for error, verdict in ((0, "pass"), (0.003, "fail")):
        headings = [f"PCoA{j + 1} ({shares[j] + error:.1%})" for j in (0, 2)]
        assert mdscheck.verify(D, pd.DataFrame(mds(D, 3)[:, [0, 2]], columns=headings)).verdict == verdict


def test_the_command_takes_its_options_and_a_pipe(tmp_path, D):
    frame = named(mds(np.sqrt(D), 2)).set_axis(["a", "b"], axis=1).assign(ph=7.5)
    frame.to_csv(tmp_path / "map.csv.gz")
    words = ["verify", "-", tmp_path / "map.csv.gz", "--columns", "a,b", "--json", "-"]
    for method, status in (("classical", 1), ("sqrt", 0), ("any", 0)):
        done = cli(*words, "--method", method, input=named(D).to_csv())
        saved = json.loads(done.stdout)
        assert (done.returncode, saved["method"], saved["passed"]) == (status, "sqrt", status == 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "pca"}, "method must be one of"),
        ({"axes": [1, 1]}, "distinct"),
        ({"axes": [1]}, "it has 2 axes"),
        ({"weights": [0] * 30}, "positive weights"),
        ({"transpose": True}, "Name a metric"),
        ({"map_reading": Reading(columns=("x",))}, "by number"),
    ],
)
def test_bad_options(D, options, message):
    with pytest.raises(MdscheckError, match=message):
        mdscheck.verify(D, mds(D, 2), **options)
