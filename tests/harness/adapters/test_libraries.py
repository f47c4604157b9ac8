"""The built-in adapters on their real libraries: each known defect is found and named, and nothing else fails."""

import os
from functools import cache

import pytest

import mdscheck
from support import ROOT, cause_of, failing


@pytest.fixture(scope="session")
def judged(absent):
    @cache
    def run(name, **options):
        try:
            return mdscheck.run(name, **options).targets[0]
        except mdscheck.MdscheckError as error:
            if "cannot start" not in str(error):
                raise
            absent(f"{name} is not installed")

    return run


def causes(target):
    return {finding.cause.removesuffix("/must") for finding in target.findings if finding.level == "MUST"}


def passes(target, requirement):
    return {r.case for r in target.results for c in r.checks if (c.requirement, c.status) == (requirement, "pass")}


def old_sklearn(release):
    return f"sklearn@{ROOT / '.envs' / f'sklearn-{release}' / ('Scripts' if os.name == 'nt' else 'bin') / 'python'}"


def test_numpy_meets_every_requirement(judged):
    target = judged("numpy", strict=True)
    assert (target.verdict, target.findings) == ("pass", [])
    assert all(result.asked for result in target.results)


def test_ix_fails_only_for_its_absolute_tolerance(judged):
    target = judged("ix")
    squares = {f"documented/scaled-square[2^{power}]" for power in (-19, -20, -21)}
    assert squares - failing(target) == {"documented/scaled-square[2^-19]"}
    assert causes(target) == {"classical/units", "features/units", "eigen/units"}
    assert target.findings[0].evidence.startswith("Right at scale 2^-19, wrong at 2^-20")
    assert "documented/invalid/negative" in failing(target, "classical.refuses-invalid", "SHOULD")
    assert "documented/c4[k=2]" in failing(target, "classical.signals-non-euclidean", "SHOULD")


def test_scikit_learn(judged):
    target = judged("sklearn")
    assert cause_of(target, "documented/six-cycle") == {"root-of-negative"}
    assert cause_of(target, "reported/sixteen-in-a-byte[uint8]") == {"integer-arithmetic"}
    assert cause_of(target, "nonmetric/missing") == {"missing-as-zero"}
    assert causes(target) == {
        "classical/root-of-negative",
        "classical/integer-arithmetic",
        "features/one-pass-covariance",
        "features/stopped-early",
        "isotonic/units",
        "nonmetric/missing-as-zero",
        "nonmetric/units",
    }
    assert failing(target, "nonmetric.ordinal", "SHOULD")


@pytest.mark.parametrize(("release", "faulty"), [("1.6.1", True), ("1.7.0", False)])
def test_three_faults_that_scikit_learn_1_7_mended(judged, release, faulty):
    target = judged(old_sklearn(release))
    assert target.version == release
    assert "classical" not in target.conventions
    for requirement in ("metric.stress", "nonmetric.relabelling", "metric.units"):
        assert bool(failing(target, requirement)) == faulty
    assert ({"metric/stale-stress", "nonmetric/row-order", "metric/units"} <= causes(target)) == faulty


def test_scikit_learn_1_8_ignores_k(judged):
    assert cause_of(judged(old_sklearn("1.8.0"), pattern="three-axes"), "metric/three-axes") == {"k-ignored"}
    assert judged("sklearn", pattern="three-axes").verdict == "pass"


def test_kernel_pca_loses_ties(judged):
    target = judged("sklearn-kernel-pca")
    assert target.findings[0].cause == "classical/lost-ties/must"
    assert not [case for case in failing(target) if case.startswith(("documented", "public", "scales", "arrays"))]


def test_scikit_bio(judged):
    target = judged("skbio")
    assert cause_of(target, "reported/close-pair") == {"units"}
    named = {"classical/units", "classical/lost-ties", "classical/share-convention"}
    # On some machines LAPACK also gives up on a simplex.
    assert causes(target) - {"classical/unexplained-answers"} == named


def test_scikit_bio_fsvd_fails_for_magnitudes_and_not_for_approximating(judged):
    target = judged("skbio-fsvd")
    assert cause_of(target, "reported/one-two-eight[k=2]") == {"picked-by-magnitude"}
    assert causes(target) == {"classical/units", "classical/picked-by-magnitude"}
    assert not [case for case in failing(target) if case.startswith(("spectra/full-rank", "shapes/cloud"))]


@pytest.mark.parametrize("name", ["scipy", "r-cmdscale"])
def test_libraries_that_conform(judged, name):
    assert failing(judged(name)) == set()


def test_vegan(judged):
    target = judged("r-vegan", timeout=10)
    assert cause_of(target, "reported/close-pair") == {"units"}
    assert causes(target) == {f"{name}/units" for name in ("classical", "nonmetric", "lingoes", "cailliez", "weighted")}
    assert "crashed" in next(result for result in target.results if result.case == "nonmetric/tiny").checks[0].detail
    small = ("tiny", ".small.", "2^-", "1e-")
    assert all(any(mark in case for mark in small) for case in failing(target) if "nonmetric" in case)


def test_ape(judged):
    target = judged("r-ape", operation="classical")
    assert cause_of(target, "reported/close-pair") == {"units"}
    assert causes(target) == {"classical/units"}


@pytest.mark.parametrize(
    ("name", "operation", "rules"),
    [
        ("r-cmdscale", "cailliez", ["constant", "eigenvalues", "gram"]),
        ("r-vegan", "procrustes", ["scale", "shift", "residual"]),
        ("sklearn-kernel-pca", "place", ["placed", "empty-axes"]),
        ("scipy-procrustes", "procrustes", ["optimal", "scale", "residual"]),
        ("scipy-align-vectors", "procrustes", ["optimal", "proper", "residual"]),
    ],
)
def test_variants_that_conform(judged, name, operation, rules):
    target = judged(name, operation=operation)
    assert failing(target) == set()
    assert all(len(passes(target, f"{operation}.{rule}")) >= 5 for rule in rules)


def test_the_noisy_constant_of_cmdscale_passes(judged):
    target = judged("r-cmdscale", operation="cailliez")
    assert "corrections/rectangle[cailliez,k=2]" in passes(target, "cailliez.constant")


@pytest.mark.parametrize("operation", ["lingoes", "cailliez"])
def test_ape_cannot_correct_in_large_units(judged, operation):
    target = judged("r-ape", operation=operation, pattern="everyday/corrected/roads")
    assert failing(target)
    assert all(case.endswith(",1000]") for case in failing(target))
    assert f"everyday/corrected/roads[{operation},n=21,1]" in passes(target, f"{operation}.constant")


def test_ade4_fails_only_where_all_objects_coincide(judged):
    assert causes(judged("r-ade4")) == {"classical/all-zeros", "weighted/all-zeros"}


def test_mass(judged):
    target = judged("r-mass")
    assert cause_of(target, "nonmetric/thousandfold") == {"units"}
    assert cause_of(target, "nonmetric/missing-near") == {"missing-as-largest"}
    assert cause_of(target, "everyday/stress/abundances[metric,n=20,k=3]") == {"stops-short"}
    assert cause_of(target, "stress/start-units[nonmetric,init_scale=1e4]") == {"unexplained-values"}
    assert len(causes(target)) == 4


def test_octave(judged):
    target = judged("octave")
    assert causes(target) == {"classical/general-solver"}
    assert [case for case in failing(target) if case.startswith("shapes/polygon")]
    assert not {"documented/collinear", "reported/rectangle[k=2]"} & failing(target)


def test_druid(judged, monkeypatch):
    monkeypatch.chdir(ROOT)
    target = judged("druid")
    assert cause_of(target, "documented/two-points") == {"unscaled-axes"}
    assert "documented/unit-square" not in failing(target)
