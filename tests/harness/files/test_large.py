"""The fast routes for large tables give what the plain ones would, and lose no check."""

import gzip
import math
import tracemalloc
from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, read_map, read_table
from mdscheck.files.cells import parse
from mdscheck.files.decimals import parse_run
from mdscheck.support import memory

MAPPED = 2100
"""Objects enough for a .npy file to be mapped."""


def cloud(n):
    return squareform(pdist(np.random.default_rng(0).normal(size=(n, 3))))


def test_numbers_at_and_beside_halfway_points_are_rounded_correctly():
    rng = np.random.default_rng(0)
    cells = ["4.9e-324", "2.2250738585072011e-308", "1.7976931348623157e308", "1e-400", "0." + "0" * 400 + "1e400"]
    cells += [str(2**power + step) for power in (53, 54, 63, 64, 65, 80) for step in (-1, 1, 2, 3, 1024, 2049)]
    with localcontext(prec=2000):
        for x in (rng.random(1500) * 10.0 ** rng.choice([-310, -30, -3, 0, 5, 18, 22, 300], 1500)).tolist():
            half = (Decimal(x) + Decimal(math.nextafter(x, math.inf))) / 2
            cells += [repr(-x), f"{x:.18e}", f"{x:.15G}", f"{half:e}", *(f"{half:.{d}e}" for d in (17, 18, 19, 30))]
    values, _ = parse_run("\t".join(cells), "\t", None)
    assert values.tolist() == [float(cell) for cell in cells]


def test_a_run_is_read_as_its_cells_are_or_not_at_all():
    rng = np.random.default_rng(1)
    pieces = ["1", "2.5", "0", "", "", "NA", "nan", " ", " 7", "1,5", "null", "true", "[1]", "1 2", "1_0", ".5", "NAN"]
    taken = 0
    for _ in range(6000):
        separator = str(rng.choice(list(",;\t ")))
        text = separator.join([*rng.choice(pieces, rng.integers(4)), "3"])
        if found := parse_run(text, separator, None):
            values, words = parse(text.split(None if separator == " " else separator))
            assert not words, text
            assert np.array_equal(found[0], values, equal_nan=True), text
            taken += 1
    assert taken > 2000


@pytest.mark.parametrize(
    ("cell", "reading", "message"),
    [
        ("1,5", Reading(), "'1,5' has a comma, but"),
        ("1,5", Reading(decimal="point"), "'1,5' has a comma, but"),
        ("null", Reading(), "line 61, column 66: 'null'"),
        ("", Reading(), r"missing distances at \(61, 66\)"),
        ("1e999", Reading(), "infinite"),
    ],
)
def test_one_odd_cell_far_down_is_named(saved, cell, reading, message):
    rows = [["0" if i == j else "1.5" for j in range(70)] for i in range(70)]
    rows[60][65] = cell
    with pytest.raises(MdscheckError, match=message):
        read_table(saved("\n".join(map("\t".join, rows))), reading)


@pytest.mark.parametrize("kept", [lambda i: slice(None), lambda i: slice(i), lambda i: slice(i + 1, None)])
def test_a_long_phylip_table(saved, kept):
    D = cloud(70)
    lines = [f"{i:<10}" + "  ".join(map(repr, row[kept(i)])) for i, row in enumerate(D.tolist())]
    assert np.array_equal(read_table(saved("\n".join(["70", *lines]))).values, D)


def test_rows_in_several_slabs(saved):
    D = abs(np.arange(MAPPED)[:, None] - np.arange(MAPPED)) % 10
    assert np.array_equal(read_table(saved("\n".join(",".join(map(str, row)) for row in D.tolist()))).values, D)


@pytest.mark.parametrize("place", [(0, 449), (449, 0), (200, 191), (191, 192), (448, 449)])
@pytest.mark.parametrize(
    ("value", "mirrored", "message"),
    [
        (np.nan, True, "missing"),
        (np.nan, False, "missing"),
        (np.inf, True, "infinite"),
        (-1e-300, True, "negative"),
        (77, False, "not symmetric"),
    ],
)
def test_one_bad_entry_is_found_in_any_tile(place, value, mirrored, message):
    D = cloud(450)
    D[place] = value
    if mirrored:
        D[place[::-1]] = value
    with pytest.raises(MdscheckError, match=message):
        read_table(D)


@pytest.mark.parametrize("wrap", [np.asarray, np.transpose, lambda D: pd.DataFrame(D, copy=False)])
def test_a_valid_array_is_neither_copied_nor_locked(wrap):
    D = cloud(1000)
    source = wrap(D)
    tracemalloc.start()
    values = read_table(source).values
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < D.nbytes / 4
    assert np.array_equal(values, D)
    assert (values.flags.c_contiguous, values.flags.writeable, D.flags.writeable) == (True, False, True)


def test_mending_never_changes_what_was_given():
    D = cloud(9)
    noisy, triangle, masked = D + 1e-9 * np.eye(9), np.where(np.tri(9), D, np.nan), np.ma.masked_equal(D, 0)
    reversed_columns = pd.DataFrame(D[:, ::-1].copy(), list("abcdefghi"), list("ihgfedcba"), copy=False)
    for source in (noisy, triangle, triangle.T, masked, reversed_columns):
        before = np.array(source)
        assert np.array_equal(read_table(source).values, D)
        assert np.array_equal(np.array(source), before, equal_nan=True)
    read_table(D, Reading(similarity="max-minus"))
    assert np.array_equal(D, cloud(9))
    assert not np.shares_memory(read_map(D).values, D)


@pytest.mark.parametrize("order", "CF")
def test_a_mapped_file_is_mended_in_memory_alone(tmp_path, order):
    D = cloud(MAPPED)
    given = D.copy(order)
    given[5, 2000] = np.nextafter(given[5, 2000], 0)
    np.save(tmp_path / "d.npy", given)
    assert np.array_equal(read_table(tmp_path / "d.npy").values, D)
    assert np.array_equal(np.load(tmp_path / "d.npy"), given)


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "f4", "u2"])
def test_npy_files_of_any_type_compressed_or_cut_short(tmp_path, saved, dtype):
    D = (100 * cloud(400)).astype(dtype)
    np.save(tmp_path / "d.npy", D)
    data = (tmp_path / "d.npy").read_bytes()
    assert np.array_equal(read_table(saved(gzip.compress(data, 0))).values, D)
    with pytest.raises(MdscheckError, match="ends after 159,999 of its 160,000 numbers"):
        read_table(saved(data[:-1]))


def test_a_table_that_will_not_fit_is_refused_from_its_first_lines(tmp_path, saved, monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda: 100_000_000)
    with (tmp_path / "d.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"shape": (5000, 5000), "descr": "<f8", "fortran_order": False})
    rows = saved(("1," * 5000 + "\n") * 50, "rows.csv")
    for source in (tmp_path / "d.npy", rows, saved("5000\na\nb 1\n"), np.broadcast_to(np.float32(0), (5000, 5000))):
        with pytest.raises(MdscheckError, match=r"not enough memory: .* needs 200 MB, and 100 MB is available"):
            read_table(source)
