import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from mdscheck.errors import MdscheckError
from mdscheck.files import read_table

TABLE = [[0, 1.5, 2.25, 4], [1.5, 0, 3, 5.5], [2.25, 3, 0, 6], [4, 5.5, 6, 0]]
ABCD = tuple("abcd")
ROWS = "a,0,1.5,2.25,4\nb,1.5,0,3,5.5\nc,2.25,3,0,6\nd,4,5.5,6,0\n"
CLEAN = ",a,b,c,d\n" + ROWS
BARE = "0,1.5,2.25,4\n1.5,0,3,5.5\n2.25,3,0,6\n4,5.5,6,0\n"
LOWER = "a\nb 1.5\nc 2.25 3\nd 4 5.5 6\n"
STUDY = ("10317.000001", "10317.000020", "10317.000003", "10317.000104")
STUDIES = ("550.1", "550.2", "10317.1", "10317.2")


def relabel(text, labels):
    return "".join(dict(zip(ABCD, labels, strict=True)).get(character, character) for character in text)


FORMS = {
    "clean": (CLEAN, ABCD),
    "Windows": ("\ufeff" + CLEAN.replace("\n", "\r\n"), ABCD),
    "old Mac": (CLEAN.replace("\n", "\r"), ABCD),
    "decimal commas": (CLEAN.replace(",", ";").replace(".", ","), ABCD),
    "short header": (("a,b,c,d\n" + ROWS).replace(",", " "), ABCD),
    "word in the corner": ("#SampleID" + CLEAN.replace(",", "\t"), ABCD),
    "comments": ("# made by, 2\n#x\n" + CLEAN.replace(",", "\t"), ABCD),
    "titles": ("sep=,\nSurvey 2024,,\nRows,4\n,,,,\n" + CLEAN + ",,,,\n", ABCD),
    "title, no header": ("Distances in km\n" + ROWS, ABCD),
    "labels above": ("a,b,c,d\n" + BARE, ABCD),
    "labels on the left": (ROWS, ABCD),
    "no labels": (BARE, None),
    "numbered columns": ("0,1,2,3\n" + BARE, tuple("0123")),
    "numbered rows": (relabel(ROWS, "1234"), tuple("1234")),
    "default row names": (",a,b,c,d\n" + relabel(ROWS, "1234"), ABCD),
    "number-like labels": (relabel(CLEAN, ["007", "NA", "1e3", "7"]), ("007", "NA", "1e3", "7")),
    "fractional labels": (relabel(CLEAN, ["1.1", "1.10", "1.2", "1.3"]), ("1.1", "1.10", "1.2", "1.3")),
    "a study's ids": (relabel(CLEAN, STUDY), STUDY),
    "a study's ids, on the left": (relabel(ROWS, STUDY), STUDY),
    "a study's ids, above": (relabel("a,b,c,d\n" + BARE, STUDY), STUDY),
    "a study's ids, as R writes": (relabel("a,b,c,d\n" + ROWS, STUDY), STUDY),
    "two studies' ids": (relabel(CLEAN, STUDIES), STUDIES),
    "upper, with a space in the last label": (
        ",a,b,c,d d\na,,1.5,2.25,4\nb,,,3,5.5\nc,,,,6\nd d,,,,\n",
        ("a", "b", "c", "d d"),
    ),
    "mangled": (
        ",X1a,b.c,NA.,X007\n" + relabel(ROWS, ["1a", "b-c", "NA", "007"]),
        ("1a", "b-c", "NA", "007"),
    ),
    "mangled alike": (",x.y,x.y.1,c,d\n" + relabel(ROWS, ["x y", "x-y", "c", "d"]), ("x y", "x-y", "c", "d")),
    "columns reversed": (",d,c,b,a\na,4,2.25,1.5,0\nb,5.5,3,0,1.5\nc,6,0,3,2.25\nd,0,6,5.5,4\n", ABCD),
    "lower": (",a,b,c,d\n" + LOWER.replace(" ", ","), ABCD),
    "lower, no header": (LOWER, ABCD),
    "lower, numbered": (relabel(",a,b,c,d\n" + LOWER.replace(" ", ","), "1234"), tuple("1234")),
    "lower, bare": ("0\n1.5 0\n2.25 3 0\n4 5.5 6 0\n", None),
    "lower, as R prints": ("   a b c\n" + LOWER[2:], ABCD),
    "lower, labels above": ("a,b,c,d\n,,,\n1.5,,,\n2.25,3,,\n4,5.5,6,\n", ABCD),
    "upper, labels above": ("a,b,c,d\n,1.5,2.25,4\n,,3,5.5\n,,,6\n,,,\n", ABCD),
    "labels saved as numbers": (",1.0,2.0,3e0,40\n" + relabel(ROWS, ["1", "2", "3", "040"]), ("1", "2", "3", "040")),
    "upper": (",a,b,c,d\na,,1.5,2.25,4\nb,,,3,5.5\nc,,,,6\nd,,,,\n", ABCD),
    "upper, NA": (",a,b,c,d\na,0,1.5,2.25,4\nb,NA,0,3,5.5\nc,NA,NA,0,6\nd,NA,NA,NA,0\n", ABCD),
    "upper, bare": ("0,1.5,2.25,4\n,0,3,5.5\n,,0,6\n,,,0\n", None),
    "upper, shifted": (",b,c,d\na,1.5,2.25,4\nb,,3,5.5\nc,,,6\n", ABCD),
    "blank diagonal": (CLEAN.replace("0", ""), ABCD),
    "dashes on the diagonal": (CLEAN.replace("0", "-"), ABCD),
    "blank diagonal, bare": (BARE.replace("0", ""), None),
    "PHYLIP square": ("  4\n" + ROWS.replace(",", "  "), ABCD),
    "PHYLIP lower": ("4\n" + LOWER, ABCD),
    "PHYLIP upper": ("4\na 1.5 2.25 4\nb 3 5.5\nc 6\nd\n", ABCD),
    "PHYLIP wrapped": ("4\n1\n2 1.5\n3 2.25\n 3\n4 4 5.5\n6\n", tuple("1234")),
    "PHYLIP strict": (
        "4\nSample 1  \nSample 2  1.5\nSample 3  2.25 3\nTen letter4 5.5 6\n",
        ("Sample 1", "Sample 2", "Sample 3", "Ten letter"),
    ),
    "pairs, lower": ("b a 1.5\nc a 2.25\nc b 3\nd a 4\nd b 5.5\nd c 6\n", ABCD),
    "pairs, numbered": ("from,to,km\n1,2,1.5\n1,3,2.25\n1,4,4\n2,3,3\n2,4,5.5\n3,4,6\n", tuple("1234")),
    "pairs, both": (
        "".join(f"{ABCD[i]}\t{ABCD[j]}\t{TABLE[i][j]}\n" for i in range(4) for j in range(4)),
        ABCD,
    ),
    "condensed column": ("1.5\n2.25\n4\n3\n5.5\n6\n", None),
    "condensed, with a heading": ("x\n1.5\n2.25\n4\n3\n5.5\n6\n", None),
    "condensed row": ("1.5,2.25,4,3,5.5,6\n", None),
}


@pytest.mark.parametrize(("text", "labels"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_table(saved, text, labels):
    table = read_table(saved(text))
    assert table.values.tolist() == TABLE
    assert table.labels == labels


@pytest.mark.parametrize("text", ["0,4\n4,0", ",a,b\na,0,4\nb,4,0", "a 0 4\nb 4 0", "2\na\nb 4", "a b 4", "4"])
def test_two_objects(saved, text):
    assert read_table(saved(text)).values.tolist() == [[0, 4], [4, 0]]


@pytest.mark.parametrize("text", ["0 3 4\n3 0 5\n4 5 0", "a,b,c\n0,3,4\n3,0,5\n4,5,0", "a b 3\na c 4\nb c 5"])
def test_three_columns_are_pairs_only_if_they_name_objects(saved, text):
    assert squareform(read_table(saved(text)).values).tolist() == [3, 4, 5]


REFUSALS = {
    "asymmetric": (CLEAN.replace("b,1.5", "b,1.7"), r"\('a', 'b'\) is 1.5 but \('b', 'a'\) is 1.7"),
    "3 against 4": ("0,3\n4,0", r"not symmetric: \(1, 2\) is 3 but \(2, 1\) is 4"),
    "zero triangle": ("0,0\n2,0", "One triangle is all zeros"),
    "missing": (CLEAN.replace("5.5", "NA"), r"missing distances at \('b', 'd'\), \('d', 'b'\)"),
    "one blank cell": (CLEAN.replace("3,5.5", "3,"), r"missing distances at \('b', 'd'\)\."),
    "negative": (CLEAN.replace("6", "-6"), r"negative distances: \('c', 'd'\) is -6"),
    "infinite": (CLEAN.replace("6", "inf"), r"infinite distances: \('c', 'd'\)"),
    "diagonal": (CLEAN.replace("3,0", "3,2"), r"diagonal must be zero, but \('c', 'c'\) is 2"),
    "similarity": ("1,-.2,.3\n-.2,1,.5\n.3,.5,1", "similarities"),
    "word": (CLEAN.replace("3,0", "1_0,0"), "line 4, column 3: '1_0' is not a number"),
    "word in a triangle": (",a,b,c,d\na\nb,x\nc,2,3\nd,4,5,6", "line 3, column 2: 'x' is not a number"),
    "duplicate": (CLEAN.replace("c", "a"), "duplicate row labels: 'a'"),
    "unmatched": (",a,b,c,x\n" + ROWS, "only in the rows: 'd'; only in the columns: 'x'"),
    "one number off": (",1,2,3,5\n" + relabel(ROWS, "1234"), "only in the rows: '4'"),
    "total": (CLEAN + "Total,7.75,10,11.25,15.5", "only in the rows: 'Total'"),
    "last row lost": (",a,b,c,d\na\nb,1.5\nc,2.25,3\n", "only in the header: 'd'"),
    "last row lost, labels above": ("a,b,c,d\n0\n1.5,0\n2.25,3,0\n", "names 4 columns, but 3 rows"),
    "raw data": ("site,oak,ash\na,1,2\nb,3,4\nc,5,6\nd,7,8\n", "name a --metric"),
    "first row lost": (BARE.split("\n", 1)[1], "not square"),
    "first cell lost": (BARE[1:], "may hold labels or distances"),
    "labels or distances": (",1,2,3\n1,,1,2\n2,1,,1\n3,2,1,", "may hold labels or distances"),
    "ids or distances": (relabel(CLEAN.replace("0", ""), STUDY), "may hold labels or distances"),
    "two studies' ids or distances": (relabel(CLEAN.replace("0", ""), STUDIES), "may hold labels or distances"),
    "bare triangle": ("1.5\n2.25 3\n4 5.5 6", "triangle without its diagonal"),
    "thousands or decimals": ("0;1,234\n1,234;0", "'1,234' may have a decimal comma or a thousands"),
    "both marks": ("0;1.234;1,5\n1.234;0;2\n1,5;2;0", "has a comma, but '1.234' on line 1 has a point"),
    "thousands points": ("0;587;1.212\n587;0;920\n1.212;920;0", "'1.212' may have a decimal point or a thousands"),
    "thousands points, tabs": ("0\t587\t1.212\n587\t0\t920\n1.212\t920\t0", "--decimal comma"),
    "units": (",a,b\na,0 km,4 km\nb,4 km,0 km", "line 2, column 2: '0 km' is not a number"),
    "PHYLIP short": ("5\n" + LOWER, "ends after 4"),
    "PHYLIP long": ("3\n" + LOWER, "line 5 is one too many"),
    "PHYLIP duplicate": ("3\na\nb 1\na 2 3", "duplicate label 'a'"),
    "PHYLIP huge": ("1000000000\na 0", "limit is 50,000"),
    "too wide": ("0," * 60_000 + "0\n" + "1," * 60_000, "limit is 50,000"),
    "pair left out": ("b a 1\nc a 2", r"missing distances at \('b', 'c'\)"),
    "pair infinite": ("a a inf\nb a 1", "infinite distances"),
    "pair twice": ("b a 1\nb a 2", "'b', 'a' is listed twice"),
    "pair asymmetric": ("b a 1\na b 2", "not symmetric"),
    "condensed length": ("1\n2\n3\n4", "3 objects have 3 distances, and 4 have 6"),
    "empty": ("", "empty"),
    "only comments": ("# nothing\n", "no data"),
    "UTF-16 without its mark": (CLEAN.encode("utf-16-le"), "--encoding utf-16-le"),
}


@pytest.mark.parametrize(("text", "message"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_name_the_file_the_place_and_the_cause(saved, text, message):
    with pytest.raises(MdscheckError, match=f"data.txt: .*{message}"):
        read_table(saved(text))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([[0, 1], [1]], "same length"),
        ([[0, 1, 2], [1, 0, 3]], "2 rows and 3 columns"),
        ([[0]], "at least two"),
        ([], "at least two"),
        (np.zeros((2, 2, 2)), "shape"),
        (np.eye(2) * 1j, "real numbers"),
        (np.ma.masked_equal(TABLE, 3), "missing distances"),
        (np.broadcast_to(0.0, (10**6, 10**6)), "limit is 50,000"),
        (pd.DataFrame({"a": [0, 1], "b": ["x", 0]}), "column 'b' .* 'x'"),
        (-np.ones(45), r"\(1, 5\) is -1 and 86 more"),
        ("no-such-file.csv", "no such file"),
    ],
)
def test_bad_arrays(source, message):
    with pytest.raises(MdscheckError, match=message):
        read_table(source)


@pytest.mark.parametrize("name", ["damaged.npy", "damaged.xlsx"])
def test_damaged_binary_files(saved, name):
    with pytest.raises(MdscheckError, match=f"{name}: not a"):
        read_table(saved(CLEAN, name))


def test_an_object_array_is_not_unpickled(tmp_path):
    np.save(tmp_path / "objects.npy", np.array(TABLE, dtype=object))
    with pytest.raises(MdscheckError, match=r"not a \.npy file of numbers"):
        read_table(tmp_path / "objects.npy")


@pytest.mark.parametrize("condensed", [False, True])
def test_numpy_files_keep_every_bit(tmp_path, distances, condensed):
    array = squareform(distances) if condensed else np.asfortranarray(distances)
    np.save(tmp_path / "d.npy", array)
    np.savetxt(tmp_path / "d.txt", array, header="distances")
    for source in (array, array.tolist(), tmp_path / "d.npy", str(tmp_path / "d.txt")):
        table = read_table(source)
        assert np.array_equal(table.values, distances)
        assert any("pdist" in note for note in table.notes) == condensed


def test_pandas(tmp_path, distances, labels):
    frame = pd.DataFrame(distances, labels, labels)
    frame.to_csv(tmp_path / "d.csv")
    frame.to_csv(tmp_path / "d2.csv", sep=";", decimal=",")
    for source in (frame, frame.reset_index(), frame.iloc[:, ::-1], tmp_path / "d.csv", tmp_path / "d2.csv"):
        table = read_table(source)
        assert np.array_equal(table.values, distances)
        assert table.labels == labels
    assert read_table(pd.DataFrame(distances)).labels is None


def test_scikit_bio(tmp_path, distances, labels):
    matrix = pytest.importorskip("skbio").DistanceMatrix(distances, labels)
    matrix.write(str(tmp_path / "d.tsv"))
    for table in (read_table(matrix), read_table(tmp_path / "d.tsv")):
        assert np.array_equal(table.values, distances)
        assert table.labels == labels


def test_r(tmp_path, need):
    script = """
        m <- as.matrix(dist(cbind(c(0, 8, 2, 12), c(0, 1, 6, 6))))
        dimnames(m) <- rep(list(c("1a", "007", "b c", "NA")), 2)
        write.csv(m, "1"); write.csv2(m, "2"); write.table(m, "3"); write.csv(data.frame(m), "4")
        write.table(m, "5", sep = "\t", quote = FALSE); m[upper.tri(m)] <- NA; write.csv(m, "6")
    """
    subprocess.run([need("Rscript"), "-"], input=script, text=True, cwd=tmp_path, check=True)
    for name in "123456":
        table = read_table(tmp_path / name)
        assert table.labels == ("1a", "007", "b c", "NA")
        error = np.abs(table.values - squareform(pdist([(0, 0), (8, 1), (2, 6), (12, 6)])))
        assert (error <= table.rounding.bound(table.values)).all()
        assert error.max() < 1e-13


@pytest.mark.parametrize("triangle", [np.less, np.greater, np.not_equal])
@pytest.mark.parametrize("header", [True, False])
def test_a_workbook_with_notes_a_title_a_margin_and_a_blank_diagonal(tmp_path, triangle, header):
    labels = ("007", "Oslo", "Rome", "Bern")
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Data")
    sheet.append(["Road distances"])
    sheet.append([None, None, *labels] if header else [])
    for i, row in enumerate(TABLE):
        sheet.append([None, labels[i], *(entry if triangle(i, j) else None for j, entry in enumerate(row))])
    book.save(tmp_path / "d.XLSX")
    table = read_table(tmp_path / "d.XLSX")
    assert (table.values.tolist(), table.labels) == (TABLE, labels)

    book.copy_worksheet(sheet)
    book.save(tmp_path / "two.xlsx")
    with pytest.raises(MdscheckError, match="several sheets hold numbers: 'Data', 'Data Copy'"):
        read_table(tmp_path / "two.xlsx")


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_last_digit_asymmetry_is_reported_and_real_asymmetry_refused(distances, scale):
    given = distances * scale
    given[0, 1] = np.nextafter(given[0, 1], np.inf)
    before = given.copy()
    table = read_table(given)
    assert np.array_equal(table.values, distances * scale)
    assert np.array_equal(given, before)
    assert table.asymmetry == given[0, 1] - given[1, 0]
    assert "last digits" in table.notes[-1]
    given[0, 1] *= 1 + 1e-9
    with pytest.raises(MdscheckError, match="not symmetric"):
        read_table(given)


def test_asymmetry_of_one_printed_digit_in_a_table_of_several_tiles():
    given = squareform(pdist(np.random.default_rng(0).normal(size=(450, 3)))).round(4)
    clean = given.copy()
    given[3, 400] = round(given[3, 400] + 1e-4, 4)
    assert np.array_equal(read_table(given).values, clean)
    given[3, 400] = round(given[3, 400] + 1e-4, 4)
    with pytest.raises(MdscheckError, match=r"\(4, 401\) is .* but \(401, 4\)"):
        read_table(given)


def test_npy_input_loads_only_numpy(tmp_path, distances):
    np.save(tmp_path / "d.npy", distances)
    code = (
        "import sys; from mdscheck.files import read_table; read_table('d.npy');"
        "print(sorted({'pandas', 'scipy', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "[]\n"


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sep": "\t"},
        {"sep": " ", "quoting": 2},
        {"sep": ";", "decimal": ","},
        {"header": False, "index": False},
    ],
)
def test_long_lines_keep_every_bit_and_label(tmp_path, options, lower):
    distances = squareform(pdist(np.random.default_rng(0).normal(size=(70, 3))))
    labels = tuple(("0{}", "a {}", "a,{}", 'a"{}')[i % 4].format(i) for i in range(70))
    frame = pd.DataFrame(distances, labels, labels).where(np.tri(70, dtype=bool) | (not lower))
    frame.to_csv(tmp_path / "d.csv", **options)
    table = read_table(tmp_path / "d.csv")
    assert np.array_equal(table.values, distances)
    assert table.labels == (None if "index" in options else labels)


def test_a_word_far_down_a_large_file_is_named(saved):
    rows = [["0" if i == j else "1.2345678" for j in range(70)] for i in range(70)]
    rows[60][65] = "#REF!"
    with pytest.raises(MdscheckError, match="line 61, column 66: '#REF!'"):
        read_table(saved("\n".join(map(",".join, rows))))
