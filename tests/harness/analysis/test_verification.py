import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import mdscheck
import right
from mdscheck.diagnosis.faults import FAULTS
from mdscheck.render.verification import text
from mdsref.stress import stress
from support import arguments, cli

mds = right.classical()
LABELS = ["007", "NA", "1e3", *"abcdefghi"]


@pytest.fixture
def D():
    return arguments(family="counts", n=12, levels=25, metric="bray-curtis")["D"].round(6)


@pytest.fixture
def table(tmp_path, D):
    pd.DataFrame(D, LABELS, LABELS).to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def saved(folder, Y, style="%.6f", name="map.csv"):
    pd.DataFrame(Y, LABELS).iloc[::-1].to_csv(folder / name, float_format=style)
    return folder / name


@pytest.mark.parametrize("k", [1, 2, 11])
@pytest.mark.parametrize("style", ["%.6f", "%.6g", "%.5e", None])
def test_the_tolerance_follows_the_saved_digits(tmp_path, table, D, style, k):
    assert mdscheck.verify(table, saved(tmp_path, mds(D, k), style)).verdict == "pass"
    wrong = mdscheck.verify(table, saved(tmp_path, 1.001 * mds(D, k), style))
    assert (wrong.verdict, wrong.cause) == ("fail", "the map is right but for a constant factor")


def test_too_few_digits_give_no_verdict_unless_they_are_exact(tmp_path, table, D):
    assert cli("verify", table, saved(tmp_path, mds(D, 2), "%.1f")).returncode == 2
    assert mdscheck.verify([[0, 4], [4, 0]], [[-2], [2]]).verdict == "pass"
    assert mdscheck.verify([[0, 4], [4, 0]], [[-9], [9]]).verdict == "fail"
    assert mdscheck.verify(np.zeros((3, 3)), np.zeros((3, 2))).verdict == "pass"


def test_stress_is_that_of_the_reference(D):
    for table in (D, D.round(1)):
        Y = mds(table, 2)
        found = mdscheck.verify(table, Y).stress
        assert found.raw == pytest.approx(float(stress(table, Y)), rel=1e-12)
        assert found.stress_1 == pytest.approx(float(stress(table, Y, "stress-1")), rel=1e-12)


@pytest.mark.parametrize(
    "name",
    [
        "squared-twice",
        "pca-of-rows",
        "off-centre",
        "row-order",
        "other-axes",
        "root-of-negative",
    ],
)
def test_the_suites_diagnosis_names_the_cause(tmp_path, table, D, name):
    (fault,) = [fault for fault in FAULTS if (fault.operation, fault.id) == ("classical", name)]
    with np.errstate(invalid="ignore"):
        Y = fault.model(D, 11 if name == "root-of-negative" else 2)
    pd.DataFrame(Y, LABELS).to_csv(tmp_path / "map.csv", float_format="%.7f", na_rep="NaN")
    assert mdscheck.verify(table, tmp_path / "map.csv").cause_id == name


@pytest.mark.parametrize("metric", [True, False])
def test_a_stress_map_is_recognised(D, metric):
    from sklearn.manifold import MDS

    found = mdscheck.verify(D, MDS(metric="precomputed", metric_mds=metric, init="classical_mds").fit_transform(D))
    assert (found.verdict, found.looks_like_stress) == ("fail", True)


def test_two_maps_are_related(D):
    Y, turn = mds(D, 2), np.array([[0.6, 0.8], [-0.8, 0.6]])
    others = {"same": Y.round(7), "reflection": Y * [1, -1], "rotation": Y @ turn, "different": Y * [1, 1.01]}
    assert {name: mdscheck.verify(D, Y, other).alignment.relation for name, other in others.items()} == {
        name: name for name in others
    }
    simplex = 1 - np.eye(5)
    assert mdscheck.verify(simplex, mds(simplex, 2), mds(simplex, 4)[:, 2:]).alignment.relation == "tie"


def test_a_map_of_the_unrounded_table_passes_with_a_word_on_why():
    D = arguments(family="tree", n=9)["D"]
    found = mdscheck.verify(D.round(4), mds(D, 2))
    assert (found.verdict, found.excuses) == ("pass", ("table-rounded",))
    assert "before the table was rounded (4 decimals)" in " ".join(text(found).split())


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_units_do_not_matter(D, scale):
    assert mdscheck.verify(D * scale, mds(D, 2) * scale).verdict == "pass"
    assert mdscheck.verify(D * scale, mds(D, 2)[::-1] * scale).verdict == "fail"


def test_a_large_table_gets_the_same_judge():
    X = np.random.default_rng(0).standard_normal((1300, 4)) * [4, 3, 2, 1]
    D = cdist(X, X, "cityblock")
    Y = mds(D, 3)
    assert mdscheck.verify(D, Y[:, :2]).verdict == "pass"
    assert mdscheck.verify(D, Y[:, :2].astype(np.float32)).verdict == "pass"
    assert mdscheck.verify(D, Y[:, [0, 2]]).verdict == "fail"
    Y[[0, 1]] = Y[[1, 0]]
    assert mdscheck.verify(D, Y[:, :2].round(6)).verdict == "fail"


def test_maps_saved_by_scikit_learn_and_scikit_bio_verify(tmp_path, table, D):
    import skbio
    from sklearn.manifold import ClassicalMDS

    np.savetxt(tmp_path / "sklearn.txt", ClassicalMDS(metric="precomputed").fit_transform(D))
    skbio.stats.ordination.pcoa(skbio.DistanceMatrix(D, LABELS), dimensions=12, warn_neg_eigval=False).write(
        tmp_path / "o.txt"
    )
    done = cli(
        "verify",
        table,
        tmp_path / "sklearn.txt",
        tmp_path / "o.txt",
        "--json",
        "-",
        "--html",
        tmp_path / "v.html",
    )
    assert done.returncode == 0
    assert json.loads(done.stdout)["alignment"]["relation"] in ("same", "reflection")


def test_maps_saved_by_r_verify(tmp_path, need):
    script = """D <- as.matrix(eurodist) / 7; Y <- cmdscale(D, 3)
    write.csv(D, "d1"); write.csv(Y, "y1"); write.csv2(D, "d2"); write.csv2(Y, "y2")
    write.table(D, "d3"); write.table(round(Y, 3), "y3")"""
    subprocess.run([need("Rscript"), "-"], input=script, text=True, cwd=tmp_path, check=True)
    assert [mdscheck.verify(tmp_path / f"d{i}", tmp_path / f"y{i}").verdict for i in (1, 2, 3)] == ["pass"] * 3


def test_the_map_that_inspect_writes_verifies(tmp_path, table):
    assert cli("inspect", table, "-k", 3, "--coordinates", "m.csv", "--html", "i.html", cwd=tmp_path).returncode == 0
    assert cli("verify", table, "m.csv", cwd=tmp_path).stdout.startswith("m.csv is a right classical map")


@pytest.mark.parametrize("n", [30, 700])
def test_a_single_precision_table_is_judged_to_that_precision(n):
    from sklearn.manifold import ClassicalMDS

    D = arguments(family="counts", n=n, levels=25, metric="bray-curtis", dtype="float32")["D"]
    Y = ClassicalMDS(metric="precomputed").fit_transform(D)
    assert mdscheck.verify(D, Y).verdict == "pass"
    assert mdscheck.verify(D, 1.001 * Y).verdict != "pass"


def test_one_misplaced_point_shows_among_many_with_few_digits():
    X = np.random.default_rng(0).standard_normal((1000, 3)) * [3, 2, 1]
    D = cdist(X, X)
    Y = mds(D, 2).round(2)
    assert mdscheck.verify(D, Y).verdict == "pass"
    Y[17, 0] += 0.2
    assert [c.detail for c in mdscheck.verify(D, Y).checks if c.status == "fail"] == [
        "object 18 of the table is out of place"
    ]


def test_a_change_of_units_keeps_a_tables_rounding():
    X = np.random.default_rng(0).standard_normal((30, 3)) * 10
    found = mdscheck.inspect(cdist(X, X).round(2) / 100)
    assert (found.verdict, found.dimensions, found.rounding) == ("within_rounding", 3, "4 decimals")
    assert mdscheck.inspect(np.array([[0, 1, 3], [1, 0, 2], [3, 2, 0]]) * 0.1).euclidean
    assert not mdscheck.inspect(arguments(family="cycle", n=6)["D"] * 0.1).euclidean


@pytest.mark.parametrize(
    ("excess", "decimals", "tied"), [(0, None, True), (1e-8, None, False), (1e-3, None, False), (1e-4, 4, True)]
)
def test_inspect_and_verify_agree_on_ties(excess, decimals, tied):
    corners = np.array([[0, 0], [1, 0], [1, 1 + excess], [0, 1 + excess]])
    D = np.linalg.norm(corners[:, None] - corners, axis=-1)
    D = D if decimals is None else D.round(decimals)
    found = mdscheck.inspect(D, k=1)
    verified = mdscheck.verify(D, np.array(found.coordinates))
    assert verified.passed
    assert found.tie_at_cut == (verified.freedom == "a tie across the cut") == tied
