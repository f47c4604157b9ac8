"""Maps that vegan, ape, ade4 and MASS make, of a Bray–Curtis table and of one with large entries."""

import json
import subprocess
from pathlib import Path

import pytest

import mdscheck
from mdscheck.render.verification import text

TABLES = {
    "varespec": "data(varespec); write_maps(vegdist(varespec), rowSums(varespec))",
    "swiss": "write_maps(dist(swiss[1:30, ], 'manhattan'), swiss$Education[1:30])",
}
MAPS = {
    **dict.fromkeys(["cmdscale", "printed", "metadata", "axes13", "ade4_li"], ("classical", None, None)),
    **dict.fromkeys(["add", "ape_cailliez"], ("cailliez", "cailliez", None)),
    "ape_lingoes": ("lingoes", "lingoes", None),
    "sqrt": ("sqrt", "sqrt", None),
    "capscale0": ("scaled", None, "unit-length"),
    "capscale1": ("scaled", None, "vegan-1"),
    "capscale2": ("scaled", None, "vegan-2"),
    "capscale3": ("scaled", None, "vegan-3"),
    "capscale_lingoes": ("scaled", "lingoes", "vegan-2"),
    "capscale_sqrt": ("scaled", "sqrt", "vegan-2"),
    "ade4_l1": ("scaled", None, "unit-mean-square"),
    "wcmdscale": ("weighted", None, None),
    **dict.fromkeys(["metaMDS", "isoMDS"], ("nonmetric", None, None)),
    "sammon": ("sammon", None, None),
}


@pytest.fixture(scope="module", params=TABLES)
def folder(request, tmp_path_factory, need):
    made = tmp_path_factory.mktemp(request.param)
    script = f"{Path(__file__).with_name('maps.R').read_text()}\n{TABLES[request.param]}"
    subprocess.run([need("Rscript"), "-"], input=script, text=True, cwd=made, check=True, capture_output=True)
    return made


def verify(folder, name, table="table", **options):
    return mdscheck.verify(folder / f"{table}.csv", folder / f"{name}.csv", **options)


@pytest.mark.parametrize("table", ["table", "table4"])
@pytest.mark.parametrize("name", MAPS)
def test_each_map_is_named_and_passes_as_that_and_not_by_default(folder, name, table):
    method = MAPS[name][0]
    found = verify(folder, name, table)
    assert (found.method, found.correction, found.scaling) == MAPS[name]
    assert found.passed == (method == "classical")
    said = " ".join(text(found).split())
    assert (f"add --method {method}." in said) == (method != "classical")
    assert not any(jargon in said for jargon in ("YYᵀ", "λ", "unknown"))
    assert verify(folder, name, table, method=method).passed


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("add", "lingoes"),
        ("ape_lingoes", "cailliez"),
        ("cmdscale", "scaled"),
        ("cmdscale", "sqrt"),
        ("cmdscale", "metric"),
        ("cmdscale", "nonmetric"),
        ("sammon", "metric"),
        ("metaMDS", "sammon"),
        ("cut_off", "nonmetric"),
        ("cut_off", "any"),
    ],
)
def test_no_map_passes_as_another_method(folder, name, method):
    assert verify(folder, name, method=method).verdict == "fail"


def test_constants_and_stresses_are_those_that_r_reports(folder):
    figures = json.loads((folder / "figures.json").read_text())
    remedies = mdscheck.inspect(folder / "table.csv").remedies
    ours = {
        "metaMDS": verify(folder, "metaMDS").stress.primary,
        "isoMDS": 100 * verify(folder, "isoMDS").stress.by_index,
        "sammon": verify(folder, "sammon").stress.sammon,
        "cailliez": verify(folder, "add").constant,
        "lingoes": verify(folder, "ape_lingoes").constant,
    }
    # Distances that differ only beyond the 15 digits of the file are ties for us, and are none for R.
    assert ours == pytest.approx(figures, rel=1e-3)
    assert [remedy.constant for remedy in remedies[:2]] == pytest.approx([figures["lingoes"], figures["cailliez"]])


def test_a_run_that_was_cut_off_is_told_what_more_steps_reach(folder):
    found = verify(folder, "cut_off")
    assert (found.method, found.convergence.converged) == ("nonmetric", False)
    assert found.convergence.further < 0.8 * found.convergence.stress == pytest.approx(0.8 * found.stress.primary)


def test_weights_are_checked_if_they_are_given(folder):
    assert verify(folder, "wcmdscale").weights.recovered
    given = verify(folder, "wcmdscale", method="weighted", weights=folder / "weights.csv")
    assert (given.passed, given.weights.recovered) == (True, False)
    assert not verify(folder, "wcmdscale", method="weighted", weights=range(1, given.n + 1)).passed
