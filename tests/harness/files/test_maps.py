import csv

import numpy as np
import pandas as pd
import pytest

from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, read_map, read_table, write_map

POINTS = [[-1.5, 0.25], [2.5, -0.75], [-1.25, 0.5]]
BARE = "-1.5,0.25\n2.5,-0.75\n-1.25,0.5\n"


def table_of(labels):
    return read_table(pd.DataFrame(1 - np.eye(3), labels and list(labels), labels and list(labels)))


def rows(labels, order=(0, 1, 2)):
    return "".join(f"{labels[i]},{POINTS[i][0]},{POINTS[i][1]}\n" for i in order)


FORMS = {
    "bare": (BARE, None),
    "named axes": ("x,y\n" + BARE, None),
    "pandas header": ("0,1\n" + BARE, None),
    "pandas index": (",0,1\n" + rows("012"), "012"),
    "labels": (rows("abc"), "abc"),
    "padded labels": (rows(["007", "NA", "1e3"]), ["007", "NA", "1e3"]),
    "fractional labels": (",PC1,PC2\n" + rows(["1.1", "1.10", "-2"]), ["1.1", "1.10", "-2"]),
    "id column": ("sample_id,PC1,PC2\n" + rows(["30", "10", "20"]), ["30", "10", "20"]),
    "write.csv2": (('"",V1,V2\n' + rows("123")).replace(",", ";").replace(".", ","), "123"),
    "write.table": (("V1,V2\n" + rows("123")).replace(",", " "), "123"),
    "mothur axes": (("group,axis1,axis2\n" + rows("123")).replace(",", "\t").replace("\n", "\t\n"), "123"),
    "labels last": ("PC1,PC2,Site\n-1.5,0.25,7\n2.5,-0.75,8\n-1.25,0.5,9\n", "789"),
    "labels last, without a heading": ("PC2,PC1,\n0.25,-1.5,a\n-0.75,2.5,b\n0.5,-1.25,c\n", "abc"),
    "numbers last, without a heading": ("x,y,\n-1.5,0.25,9\n2.5,-0.75,4\n-1.25,0.5,7\n", "947"),
    "metadata": ("ph,id,NMDS2,NMDS1,soil,A1\n7,a,0.25,-1.5,x,2\n6,b,-0.75,2.5,,3\n5,c,0.5,-1.25,x,\n", "abc"),
    "row numbers and labels": (",site,V1,V2\n1,7,-1.5,0.25\n2,8,2.5,-0.75\n3,9,-1.25,0.5\n", "789"),
    "printed": ("  V1 V2\nNew York -1.5 0.25\nOslo 2.5 -0.75\nPlot 3 -1.25 0.5\n", ["New York", "Oslo", "Plot 3"]),
    "typed minus signs": ("id,x,y\na,−1.5,0.25\nb,2.5,(0.75)\nc,1.25-,0.5\n", "abc"),
    "title": ("My map\n\nname,x,y\n" + rows("abc"), "abc"),
}


@pytest.mark.parametrize(("text", "labels"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_map_with_and_without_a_table(saved, text, labels):
    for table in (None, table_of(labels), table_of(None)):
        found = read_map(saved(text), table)
        assert found.values.tolist() == POINTS
        assert found.labels == (labels and tuple(labels))


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (rows("abc", (2, 0, 1)), "abc"),
        (rows(["30", "10", "20"], (2, 0, 1)), ["30", "10", "20"]),
        ("plot,x,y\n" + rows("123", (2, 0, 1)), "123"),
        (rows(["X1a", "b.c", "X007"], (2, 0, 1)), ["1a", "b-c", "007"]),
        (",V1,V2\n" + rows("123", (2, 0, 1)), ["1.0", "2.0", "3.0"]),
        (",V1,V2\n" + rows(["7.0", "10317.1", "1e+05"], (2, 0, 1)), ["007", "10317.100", "100000"]),
        (",V1,V2\n" + rows("123"), "abc"),
        (",V1,V2\n" + rows("123", (2, 0, 1)), None),
        (",V1,V2\n" + rows("123"), "012"),
    ],
)
def test_rows_come_in_the_order_of_the_table(saved, text, labels):
    assert read_map(saved(text), table_of(labels)).values.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("0,1\n3,-1\n-3,0\n", [[0, 1], [3, -1], [-3, 0]]),
        ("0,1\n0,1\n3,-1\n-3,0\n", [[0, 1], [3, -1], [-3, 0]]),
        ("0\n-1.5\n1.5\n", [[0], [-1.5], [1.5]]),
        ("0\n0.0\n-1.5\n1.5\n", [[0], [-1.5], [1.5]]),
    ],
)
def test_only_the_size_of_the_table_tells_a_numeric_header_from_a_point(saved, text, points):
    assert read_map(saved(text), table_of(None)).values.tolist() == points
    with pytest.raises(MdscheckError, match="may be a header that numbers the axes, or a point"):
        read_map(saved(text))


def test_an_axis_of_whole_numbers_is_an_axis_if_the_header_says_so(saved):
    assert read_map(saved("x,y\n1,0.5\n2,0.25\n3,1\n"), table_of("123")).values[:, 0].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("123"), "may hold labels or an axis"),
        (rows(["550.1", "550.2", "550.4"]), "may hold labels or an axis"),
        (rows("abx"), "only in the map: 'x'; only in the table: 'c'"),
        (rows("aba"), "duplicate row labels: 'a'"),
        (rows("abc", (0, 1)), r"2 points, but the table has 3 \(only in the table: 'c'\)"),
        ("-1.5,2.5,-1.25\n0.25,-0.75,0.5", "transposed"),
        ("0,1\n-1.5,0.25\n2.5,-0.75", "2 points, but the table has 3"),
        (BARE.replace("2.5", "nan"), "axis 1 of row 2 is nan"),
        (BARE.replace("2.5", "oops"), "line 2, column 1: 'oops' is not a number"),
        (BARE.replace("-1.5", ""), "line 1 has an empty cell"),
        (BARE.replace(",0.5", ""), "line 3 .* has 1 cells"),
        ("x\n-1,5\n2,75\n-1,25\n", "one number with a decimal comma, or two"),
        ("-1,5\n2,75\n-1,25\n", "one number with a decimal comma, or two"),
        ("a,b,depth\n-1.5,0.25,3.5\n2.5,-0.75,4\n-1,0.5,8\n", "'depth' may not be an axis"),
        ("-1.5,0.25,1\n2.5,-0.75,2\n-1,0.5,3\n", "column 3 may not be an axis"),
        ("PC1,NMDS1\n" + BARE, "several sets of axes"),
        ("id,x,y\n" + rows("abc") + "Total,-0.25,0", "row of totals"),
        ("name,x,y,z\n" + rows("abc"), "header on line 1 has 4 cells"),
    ],
)
def test_refusals(saved, text, message):
    with pytest.raises(MdscheckError, match=message):
        read_map(saved(text), table_of("abc"))


@pytest.mark.parametrize("mark", ["nan", "NaN", "NA"])
def test_a_whole_column_of_nan_is_kept(saved, mark):
    found = read_map(saved(f",V1,V2\na,1.25,{mark}\nb,-1,{mark}\nc,0,{mark}\n"))
    np.testing.assert_array_equal(found.values, [[1.25, np.nan], [-1, np.nan], [0, np.nan]])


def test_arrays_frames_and_workbooks(tmp_path):
    frame = pd.DataFrame(POINTS, index=pd.Index([30, 10, 20], name="id"), columns=["x", "y"])
    frame[::-1].to_excel(tmp_path / "y.xlsx")
    np.save(tmp_path / "y.npy", POINTS)
    table = table_of(["30", "10", "20"])
    for source in (POINTS, frame[::-1], frame[::-1].reset_index(), tmp_path / "y.xlsx", tmp_path / "y.npy"):
        assert read_map(source, table).values.tolist() == POINTS
    assert read_map([1, 2, 4]).values.tolist() == [[1], [2], [4]]


def test_a_scikit_bio_ordination(tmp_path, distances, labels):
    skbio = pytest.importorskip("skbio")
    result = skbio.stats.ordination.pcoa(skbio.DistanceMatrix(distances, labels), dimensions=2)
    result.write(str(tmp_path / "ordination.txt"))
    for source in (tmp_path / "ordination.txt", result):
        found = read_map(source)
        assert np.array_equal(found.values, result.samples)
        assert np.array_equal(found.reported.eigenvalues, result.eigvals)
        assert found.labels == labels
        assert np.array_equal(read_map(source, reading=Reading(columns=("2",))).values, result.samples[["PC2"]])


@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize(
    "labels", [None, ("=1+1", "'=1+1", "-2", "@a", "007", "NA", 'a;1;"b",\nc', "# x"), tuple("12345678")]
)
def test_write_map_round_trips_and_writes_no_formula(tmp_path, labels, k):
    values = np.random.default_rng(k).normal(size=(8, k)) * 1e-7
    write_map(tmp_path / "y.csv", values, labels)
    found = read_map(tmp_path / "y.csv")
    assert np.array_equal(found.values, values)
    assert found.labels == labels
    with (tmp_path / "y.csv").open(newline="") as file:
        written = list(csv.reader(file))
    assert len(written) == 1 + len(values)
    assert not labels or not any(row[0].startswith(tuple("=+-@")) for row in written)


def test_options_settle_what_is_ambiguous(saved):
    assert read_map(saved("-1,5\n2,75\n"), reading=Reading(decimal="comma")).values.tolist() == [[-1.5], [2.75]]
    assert read_map(saved("-1,5\n2,75\n"), reading=Reading(decimal="point")).values.tolist() == [[-1, 5], [2, 75]]
    path, table = saved(",rank,u,v\n1,3,-1.5,0.25\n2,1,2.5,-0.75\n3,2,-1.25,0.5\n"), table_of("123")
    with pytest.raises(MdscheckError, match=r"in different orders\. Choose one with --labels"):
        read_map(path, table)
    assert read_map(path, table, Reading(labels="1", columns=("u", "4"))).values.tolist() == POINTS
    assert read_map(path, table, Reading(labels="rank")).values.tolist() == [*POINTS[1:], POINTS[0]]


@pytest.mark.parametrize("n", [5, 40])
def test_each_column_has_its_own_decimals(saved, n):
    truth = np.random.default_rng(n).normal(size=(n, 2))
    found = read_map(saved("PC1 PC2\n" + "".join(f"{x:.9f} {y:.6f}\n" for x, y in truth)))
    assert found.errors.max(axis=0) == pytest.approx([5e-10, 5e-7], rel=1e-3)
    assert (abs(found.values - truth) <= found.errors).all()
