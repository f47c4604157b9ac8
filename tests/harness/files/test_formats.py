"""The forms of particular tools, containers and encodings."""

import bz2
import gzip
import io
import os
import threading
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, read_map, read_table

TABLE = [[0, 1.5, 2.25, 4], [1.5, 0, 3, 5.5], [2.25, 3, 0, 6], [4, 5.5, 6, 0]]
ABCD = tuple("abcd")
FRAME = pd.DataFrame(TABLE, list(ABCD), list(ABCD))
CLEAN = FRAME.to_csv()
LONG = FRAME.rename_axis("Var1").reset_index().melt("Var1", var_name="Var2")
TAXA = "#NEXUS\n[a comment]\nBEGIN TAXA; DIMENSIONS ntax=4; TAXLABELS a b 'c' d; END;\nBEGIN DISTANCES;\n"
MEGA = "#mega\n!Title: four;\n!Format DataType=Distance DataFormat={} NTaxa=4;\n[1] #a\n[2] #b_{{g}}\n[3] #c\n[4] #d\n"

FORMS = {
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "Excel's Unicode text": FRAME.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "mash dist": "".join(f"{a}\t{b}\t{d}\t1e-12\t2/1000\n" for a, b, d in LONG.to_numpy()),
    "mash triangle": "\t4\na\nb\t1.5\nc\t2.25\t3\nd\t4\t5.5\t6\n",
    "NEXUS, lower": f"{TAXA}FORMAT triangle=lower; MATRIX\na 0\nb 1.5 0\nc 2.25 3 0\nd 4 5.5 6 0\n;\nEND;",
    "NEXUS, no diagonal": f"{TAXA}FORMAT triangle=lower nodiagonal; MATRIX\na\nb 1.5\nc 2.25 3\nd 4 5.5 6\n;\nEND;",
    "NEXUS, upper": f"{TAXA}FORMAT triangle=upper; MATRIX\na 0 1.5 2.25 4\nb 0 3 5.5\nc 0 6\nd 0\n;\nEND;",
    "MEGA, lower": MEGA.format("LowerLeft") + "[ 1 2 3 4 ]\n[1]\n[2] 1.5\n[3] 2.25 3\n[4] 4 5.5 6\n",
    "MEGA, upper": MEGA.format("UpperRight") + "1.5 2.25 4\n3 5.5\n6\n",
    "write.csv of a long form": LONG.set_axis(range(1, 17)).to_csv(),
    "write.table of a long form": LONG.set_axis(range(1, 17)).to_csv(sep=" ", index_label=False),
    "long form with a title and a comment": "Survey\n"
    + LONG[["value", "Var1", "Var2"]].assign(by="me").to_csv(index=False),
    "two label columns": FRAME.set_index([list("xxyy"), FRAME.index]).rename_axis(["region", "site"]).to_csv(),
    "row numbers and labels": FRAME.rename_axis("site").reset_index().to_csv(),
    "labels last": FRAME.assign(site=FRAME.index).to_csv(index=False),
    "a comment column": FRAME.assign(note=["checked", "", "", ""]).to_csv(),
    "a footnote": CLEAN + "Source: our own survey\n",
    "noise on the diagonal": CLEAN.replace("a,0.0", "a,5.9e-6"),
    "some of the diagonal blank": CLEAN.replace("1.5,0.0", "1.5,"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_table(saved, content):
    table = read_table(saved(content))
    assert (table.values.tolist(), table.labels) == (TABLE, ABCD)


def test_a_long_form_whose_names_are_numbers(saved):
    numbered = LONG.replace(dict(zip(ABCD, "1234", strict=True))).set_axis(range(1, 17))
    for text in (numbered.to_csv(), numbered.to_csv(sep=" ", index_label=False), numbered.to_csv(index=False)):
        assert read_table(saved(text)).values.tolist() == TABLE


@pytest.mark.parametrize(("encoding", "name", "named"), [("cp1252", "São", None), ("cp1251", "Омск", "cp1251")])
def test_windows_text(saved, encoding, name, named):
    path = saved(CLEAN.replace("a", name).encode(encoding))
    assert read_table(path, Reading(encoding=named)).labels[0] == name
    for wrong, message in (("utf-8", "not utf-8 text"), ("zip", "no encoding called 'zip'")):
        with pytest.raises(MdscheckError, match=message):
            read_table(path, Reading(encoding=wrong))


@pytest.mark.parametrize(
    ("far", "near", "mark"),
    [("1.212", "587", "comma"), ("1,212", "587", "point"), ("1.212,0", "587,0", None), ("1 212.0", "587.0", None)],
)
def test_thousands_separators(saved, far, near, mark):
    path = saved(f"0;{near};{far}\n{near};0;{far}\n{far};{far};0\n")
    assert read_table(path, Reading(decimal=mark)).values[0].tolist() == [0, 587, 1212]


def test_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[FORMS["gzip"]])
    writer.start()
    assert read_table(tmp_path / "pipe").values.tolist() == TABLE
    writer.join()


def test_a_compressed_array(saved):
    np.save(buffer := io.BytesIO(), TABLE)
    assert read_table(saved(gzip.compress(buffer.getvalue()), "d.npy.gz")).values.tolist() == TABLE


def artifact(path, name, text):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("uuid/metadata.yaml", "type: any")
        archive.writestr("uuid/provenance/data/distance-matrix.tsv", "not this one")
        archive.writestr(f"uuid/data/{name}", text)
    return path


def test_qiime_artifacts(tmp_path):
    table = read_table(artifact(tmp_path / "d.qza", "distance-matrix.tsv", FRAME.to_csv(sep="\t")))
    ordination = "Eigvals\t1\n9.5\n\nProportion explained\t0\n\nSite\t4\t1\nd\t4.5\nc\t3.5\nb\t2.5\na\t1.5\n"
    found = read_map(artifact(tmp_path / "o.qza", "ordination.txt", ordination), table)
    assert (found.values.ravel().tolist(), found.reported.eigenvalues.tolist()) == ([1.5, 2.5, 3.5, 4.5], [9.5])
    with pytest.raises(MdscheckError, match="neither a DistanceMatrix nor PCoAResults"):
        read_table(artifact(tmp_path / "t.qza", "feature-table.biom", ""))


@pytest.mark.parametrize("individuals", ["abcd", "1122"])
@pytest.mark.parametrize("shape", ["square", "square0", "triangle"])
def test_plink(saved, shape, individuals):
    rows = {"square": TABLE, "square0": np.tril(TABLE), "triangle": [row[:i] for i, row in enumerate(TABLE)]}[shape]
    ids = list(zip("FGFG", individuals, strict=True))
    saved("".join(f"{family}\t{individual}\n" for family, individual in ids), "x.mdist.id")
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows if len(row))
    table = read_table(saved(gzip.compress(text.encode()), "x.mdist.gz"))
    assert table.values.tolist() == TABLE
    points = [f"  {family}  {individual}  0  {i - 1.5}  {i % 2 - 0.5} \n" for i, (family, individual) in enumerate(ids)]
    found = read_map(saved("  FID  IID  SOL  C1  C2 \n" + "".join(points[::-1]), "x.mds"), table)
    assert found.values.tolist() == [[-1.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [1.5, 0.5]]


def test_a_chosen_sheet_with_numbers_for_labels(tmp_path):
    with pd.ExcelWriter(tmp_path / "d.xlsx") as book:
        (2 * FRAME).to_excel(book, sheet_name="miles")
        pd.DataFrame(TABLE, range(7, 11), range(7, 11)).to_excel(book, sheet_name="km")
    table = read_table(tmp_path / "d.xlsx", Reading(sheet="km"))
    assert (table.values.tolist(), table.labels) == (TABLE, ("7", "8", "9", "10"))
    with pytest.raises(MdscheckError, match=r"no sheet is called 'm'\. It has 'miles', 'km'"):
        read_table(tmp_path / "d.xlsx", Reading(sheet="m"))


def test_a_far_cell_in_a_workbook_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(MdscheckError, match="Cell limit"):
        read_table(tmp_path / "d.xlsx")


REFUSALS = {
    "one endless line": (lambda: gzip.compress(b"0" * (65 << 20), 1), "line 1 is longer than 64 MB"),
    "endless blank lines": (lambda: gzip.compress(b"\n" * 2_000_000), "lines are blank"),
    "endless rows": (lambda: gzip.compress(b"1,2.5,3,4,5\n" * 60_000), "limit is 50,000"),
    "cut short": (lambda: FORMS["gzip"][:-12], "cannot read"),
    "damaged": (lambda: FORMS["gzip"][:10] + b"\xff" * 40, "cannot read"),
    "NEXUS without distances": (lambda: "#NEXUS\nBEGIN TREES; END;", "no DISTANCES block"),
    "NEXUS with a short row": (lambda: FORMS["NEXUS, lower"].replace("5.5 6 0", "5.5"), "3 whole rows for 4 taxa"),
    "MEGA with a number too few": (lambda: FORMS["MEGA, upper"][:-2], "4 taxa need 6 distances"),
}


@pytest.mark.parametrize(("content", "message"), REFUSALS.values(), ids=REFUSALS)
def test_refusals(saved, content, message):
    with pytest.raises(MdscheckError, match=f"data.txt: .*({message})"):
        read_table(saved(content()))


@pytest.mark.parametrize(
    ("conversion", "distance"),
    [("one-minus", 1.5), ("max-minus", 1.5), ("sqrt", 1.5**0.5), ("chord", 3**0.5), ("gower", 3**0.5)],
)
def test_similarities(conversion, distance):
    table = read_table([[1, -0.5], [-0.5, 1]], Reading(similarity=conversion))
    assert table.values.tolist() == [[0, distance], [distance, 0]]


def test_a_table_whose_columns_have_their_own_decimals(saved):
    points = np.random.default_rng(0).normal(size=(16, 3))
    D = np.linalg.norm(points[:, None] - points, axis=2)
    table = read_table(saved("\n".join(" ".join(f"{d:.{6 + j % 3}f}" for j, d in enumerate(row)) for row in D)))
    assert (abs(table.values - D) <= table.rounding.bound(table.values) + table.asymmetry).all()


@pytest.mark.parametrize("name", ["a−b", "µ", "É", "Zoë", "北京", "°C"])
def test_utf_8_is_never_taken_for_a_code_page(saved, name):
    assert read_table(saved(f"{name},0,1.5\nb,1.5,0\n")).labels[0] == name
