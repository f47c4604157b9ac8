"""The CPU time and the memory of reading tables, as whole processes on one thread. Exits 1 if a target is missed."""

import gzip
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from measure import ONE_THREAD, Cost, Table, process
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix

from mdscheck.files import read_table

N, LARGE = 4000, 10_000
REPEATS = 3
OURS = "import sys; from mdscheck.files import read_table; read_table(sys.argv[1])"
THEIRS = "import sys; from skbio import DistanceMatrix; DistanceMatrix.read(sys.argv[1])"
IDS = [f"10317.{i:06}" for i in range(N)]


def communities(n):
    """Bray–Curtis distances of counts along a gradient."""
    rng = np.random.default_rng(3)
    expected = 30 * np.exp(-(((rng.random((n, 1)) - rng.random(40)) / 0.25) ** 2))
    return squareform(pdist(rng.poisson(expected + 0.2), "braycurtis"))


def tables():
    rng = np.random.default_rng(5)
    yield "Bray–Curtis", communities(N)
    yield "Jaccard, from single precision", squareform(pdist(rng.random((N, 90)) < 0.3, "jaccard").astype("f4"))
    yield "Euclidean, over 12 decades", squareform(pdist(rng.normal(size=(N, 3)) * 10 ** rng.uniform(-8, 4, (N, 1))))


def write_rows(path, D, first, row):
    with path.open("w") as file:
        file.write(first + "\n")
        file.writelines(row(i, values.tolist()) + "\n" for i, values in enumerate(D))


def other_forms(folder, D):
    """Each form's name, its file, and the table that the file states."""
    path, short = folder / "table", D.round(4)

    def joined(values, separator):
        return separator.join(map(repr, values))

    header = ",".join(f'"{name}"' for name in ["", *IDS])
    write_rows(path, D, header, lambda i, row: f'"{IDS[i]}",{joined(row, ",")}')
    yield "CSV with quoted labels", path, D
    write_rows(path, short, header, lambda i, row: f'"{IDS[i]}",{joined(row, ",")}')
    yield "CSV with 4 decimals", path, short
    write_rows(path, D, header.replace(",", ";"), lambda i, row: f'"{IDS[i]}";{joined(row, ";").replace(".", ",")}')
    yield "semicolons and decimal commas", path, D
    write_rows(path, D, header, lambda i, row: f'"{IDS[i]}",{"NA," * i}{joined(row[i:], ",")}')
    yield "an upper triangle, with NA below", path, D
    write_rows(path, short, str(N), lambda i, row: "\t".join([IDS[i], joined(row[:i], "\t")]))
    yield "mothur's lower triangle, 4 decimals", path, short
    np.savetxt(path, D)
    yield "numpy's `savetxt`", path, D
    DistanceMatrix(D, IDS).write(str(path))
    with path.open("rb") as plain, gzip.open(folder / "table.gz", "wb", compresslevel=1) as packed:
        shutil.copyfileobj(plain, packed)
    yield "QIIME text, gzip", folder / "table.gz", D
    with zipfile.ZipFile(folder / "table.qza", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("0/metadata.yaml", "type: DistanceMatrix\n")
        archive.write(path, "0/data/distance-matrix.tsv")
    yield "QIIME 2 artifact", folder / "table.qza", D


def cost_of(code, path):
    """The least CPU time of some runs, the system's included, with its peak memory."""

    def spent():
        times = os.times()
        return times.children_user + times.children_system

    costs = []
    for _ in range(REPEATS):
        before = spent()
        memory = process([sys.executable, "-c", code, path], **ONE_THREAD).memory
        costs.append(Cost(spent() - before, memory))
    return min(costs)


def main(folder):
    table = Table()

    def figures(cost, D):
        return f"{cost.seconds:.2f} s, {cost.memory / (8 * D.size):.2f} × memory"

    path = folder / "table"
    for name, D in tables():
        DistanceMatrix(D.astype(float), IDS).write(str(path))
        ours, theirs = cost_of(OURS, path), cost_of(THEIRS, path)
        speed, exact = theirs.seconds / ours.seconds, np.array_equal(read_table(path).values, D)
        table.row(
            f"QIIME text, n = {N:,}, {name}",
            f"{figures(ours, D)}; scikit-bio {figures(theirs, D)}; {speed:.1f} × faster",
            "3 ×, exact",
            holds=speed >= 3 and exact,
        )
    for name, file, D in other_forms(folder, communities(N)):
        table.row(name, figures(cost_of(OURS, file), D), "exact", holds=np.array_equal(read_table(file).values, D))
    D = communities(LARGE)
    for name, change in (("every digit", np.asarray), ("6 decimals", lambda D: D.round(6)), ("float32", np.float32)):
        np.save(folder / "table.npy", change(D))
        cost = cost_of(OURS, folder / "table.npy")
        table.row(f"`.npy`, n = {LARGE:,}, {name}", figures(cost, D), "under 1.2 ×", holds=cost.memory < 1.2 * D.nbytes)
    return 1 if table.missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
