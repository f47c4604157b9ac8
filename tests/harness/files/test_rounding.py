import numpy as np
import pandas as pd
import pytest

from mdscheck.files import read_map, read_table

TRUTH = np.random.default_rng(1).normal(size=(60, 2)) * [30, 0.3]


def assert_sound_and_tight(found, truth, within=1.3):
    """No entry moved further than its bound, and in each column some entry came near it."""
    used = np.abs(found.values - truth) / found.rounding.bound(found.values)
    assert used.max() <= 1
    assert used.max(axis=0).min() >= 1 / within


@pytest.mark.parametrize(
    ("form", "scale", "description"),
    [
        ("%.6f", 1, "6 decimals"),
        ("%.4f", 100, "4 decimals"),
        ("%.1f", 1, "1 decimal"),
        ("%.0f", 100, "whole numbers"),
        ("%.6g", 1, "6 significant digits"),
        ("%.6g", 1e7, "6 significant digits"),
        ("%.3e", 1e-200, "4 significant digits"),
        ("%.3e", 1e200, "4 significant digits"),
        ("%.12g", 1, "12 significant digits"),
    ],
)
def test_printed_digits(tmp_path, form, scale, description):
    np.savetxt(tmp_path / "y.txt", TRUTH * scale, fmt=form)
    found = read_map(tmp_path / "y.txt")
    assert found.rounding.description == description
    assert_sound_and_tight(found, TRUTH * scale)


def test_rounded_first_and_then_stored_in_any_way(tmp_path):
    rounded = TRUTH.round(3)
    np.savetxt(tmp_path / "long.txt", rounded)
    np.savetxt(tmp_path / "padded.txt", rounded, fmt="%.6f")
    pd.DataFrame(rounded).to_csv(tmp_path / "stripped.csv")
    files = list(tmp_path.iterdir())
    assert len(files) == 3
    for source in (rounded, rounded.astype(np.float32), pd.DataFrame(rounded), *files):
        found = read_map(source)
        assert found.rounding.description == "3 decimals"
        assert_sound_and_tight(found, TRUTH)


def test_float32_is_recognised_wherever_it_went(tmp_path):
    single = TRUTH.astype(np.float32)
    np.savetxt(tmp_path / "long.txt", single)
    pd.DataFrame(single).to_csv(tmp_path / "shortest.csv")
    files = list(tmp_path.iterdir())
    assert len(files) == 2
    for source in (single, single.astype(float), *files):
        found = read_map(source)
        assert (found.rounding.description, found.rounding.epsilon) == ("float32", 2.0**-23)
        assert_sound_and_tight(found, TRUTH, within=3)


def test_float32_that_was_also_rounded():
    found = read_map(TRUTH.round(6).astype(np.float32))
    assert_sound_and_tight(found, TRUTH, within=3)


def test_full_precision():
    rounding = read_map(TRUTH).rounding
    assert rounding.description == "full precision"
    assert np.array_equal(rounding.bound(TRUTH), np.abs(TRUTH) * 2.0**-53)


def test_trailing_zeros_count_when_the_values_are_few(saved):
    rounding = read_map(saved("1.500000,0.000000\n-2.000000,1.000000\n")).rounding
    assert rounding.description == "6 decimals"
    assert rounding.bound([1.5, 0]) == pytest.approx(5e-7)


@pytest.mark.parametrize(
    ("distances", "whole", "looks_exact"),
    [
        ([1, 1, 3], True, True),
        ([3313, 2963, 1318], True, True),
        ([1.5, 2, 0.5], False, True),
        ([1e-200, 1e-200, 3e-200], False, True),
        ([1e200, 1e200, 3e200], False, True),
        ([1.23457e9, 2.34568e9, 3.10001e9], True, False),
        ([1, 1, 1.41], False, False),
    ],
)
def test_numbers_that_look_exact(distances, whole, looks_exact):
    rounding = read_table(distances).rounding
    assert (rounding.whole, rounding.looks_exact) == (whole, looks_exact)


def test_one_fraction_among_many_whole_numbers_is_found():
    condensed = np.ones(300 * 299 // 2)
    condensed[0], condensed[31_234] = 2, 1.001
    rounding = read_table(condensed).rounding
    assert (rounding.whole, rounding.decimals) == (False, 3)
