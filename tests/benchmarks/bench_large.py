"""verify and inspect at the sizes of real studies, against scikit-bio's approximate fsvd, on one thread.

Exits 1 if a target is missed. --quick leaves out n = 30,000, which needs 8 GB of memory and of disk.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import studies
from measure import MDSCHECK, ONE_THREAD, Table, process
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import cdist

from mdscheck.operations.cailliez import estimate_constant
from mdscheck.operations.gram.lengths import Lengths

N, LARGEST = 10_000, 30_000
FSVD = """
import sys, numpy as np
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
found = pcoa(DistanceMatrix(np.load(sys.argv[1])), method="fsvd", dimensions=int(sys.argv[3]), seed=0)
np.save(sys.argv[2], found.samples.values)
"""
COMMUNITIES = {
    "Bray–Curtis": lambda n: studies.bray_curtis(n),
    "Bray–Curtis, 3 clusters, 800 taxa": lambda n: studies.bray_curtis(n, 11, taxa=800, clusters=3, gradients=4),
    "Bray–Curtis, 20 clusters": lambda n: studies.bray_curtis(n, 12, taxa=400, clusters=20, gradients=2, scatter=0.5),
    "Jaccard": lambda n: studies.jaccard(n),
    "Jaccard, 4 clusters, 3,000 taxa": lambda n: studies.jaccard(n, 13, taxa=3000, clusters=4, scatter=1.0),
    "Unweighted UniFrac": studies.unweighted_unifrac,
    "Weighted UniFrac": studies.weighted_unifrac,
    "Aitchison": studies.aitchison,
}


def eigenpairs(E, k, which="LA", weights=None):
    """Of the Gram matrix of these squares, by ARPACK."""
    w = np.ones(len(E)) if weights is None else weights / weights.mean()
    roots = np.sqrt(w)

    def times(x):
        y = E @ (roots * x - w * (roots @ x) / len(E))
        return roots * (w @ y / len(E) - y) / 2

    values, vectors = eigsh(LinearOperator(E.shape, times, dtype=float), k, which=which, v0=np.cos(np.arange(len(E))))
    return values[::-1], vectors[:, ::-1] / roots[:, None]


def classical(E, k=3, weights=None):
    values, vectors = eigenpairs(E, k, weights=weights)
    return vectors * np.sqrt(values)


def hollow(E):
    np.fill_diagonal(E, 0)
    return E


def smacof(D, Y, steps=30):
    for _ in range(steps):
        blocks = []
        for rows in np.array_split(np.arange(len(D)), len(D) // 20):
            pull = D[rows] / np.maximum(cdist(Y[rows], Y), 1e-9)
            blocks.append(pull.sum(axis=1)[:, None] * Y[rows] - pull @ Y)
        Y = np.vstack(blocks) / len(D)
    return Y


class Bench:
    def __init__(self, folder):
        self.table, self.folder, self.runs = Table(), folder, 0
        self.D_file, self.fsvd_map = folder / "D.npy", folder / "fsvd.npy"

    def alone(self, *command, repeats=1, statuses=(0,)):
        self.runs += 1
        return process(command, repeats, statuses, MDSCHECK_CACHE=str(self.folder / f"c{self.runs}"), **ONE_THREAD)

    def fsvd(self, k=3):
        return self.alone(sys.executable, "-c", FSVD, self.D_file, self.fsvd_map, k, repeats=2)

    def verify(self, Y, *options, status=0, repeats=1):
        np.save(self.folder / "Y.npy", Y)
        command = [*MDSCHECK, "verify", self.D_file, self.folder / "Y.npy", *options]
        return self.alone(*command, repeats=repeats, statuses=(status,))

    def row(self, work, cost, theirs, *, bound=False):
        speed, memory = theirs.seconds / cost.seconds, cost.memory / self.D_file.stat().st_size
        measured = f"{cost.seconds:.1f} s, {speed:.1f} × fsvd's speed, {memory:.2f} × the table's memory"
        holds = not bound or (speed >= 2 and memory <= 1.5)
        self.table.row(work, measured, "2 ×, 1.5 ×" if bound else "", holds=holds)

    def right_map(self, name, D, *, bound):
        np.save(self.D_file, D)
        theirs = self.fsvd()
        # A second run would find the slower route's result in the cache.
        cost = self.verify(classical(D * D), repeats=2 if bound else 1)
        self.row(f"{name} (fsvd: {theirs.seconds:.1f} s)", cost, theirs, bound=bound)
        return cost, theirs

    def other_maps(self, D, theirs):
        E, w = D * D, np.random.default_rng(0).uniform(1, 5, len(D))
        Y, swapped = classical(E), np.arange(len(D))
        swapped[[5, 77]] = 77, 5
        self.row("rounded to 5 decimals", self.verify(Y.round(5)), theirs)
        wrong = {
            "fsvd's": np.load(self.fsvd_map),
            "1% too large": 1.01 * Y,
            "two samples swapped": Y[swapped],
            "axes 1 and 3": Y[:, [0, 2]],
            "random": np.random.default_rng(0).standard_normal(Y.shape),
        }
        for name, Z in wrong.items():
            self.row(f"wrong: {name}", self.verify(Z, status=1), theirs)
        np.save(self.folder / "w.npy", w)
        lingoes, cailliez = -eigenpairs(E, 1, "SA")[0][0], estimate_constant(Lengths(D, 0))[0]
        fitted = smacof(D, Y)
        methods = {
            "sqrt": classical(D),
            "scaled": Y / np.linalg.norm(Y, axis=0),
            "lingoes": classical(hollow(E + 2 * lingoes)),
            "cailliez": classical(hollow((D + cailliez) ** 2)),
            "metric": fitted,
        }
        for method, Z in methods.items():
            self.row(f"`--method {method}`", self.verify(Z, "--method", method), theirs)
        weighted = self.verify(classical(E, weights=w), "--method", "weighted", "--weights", self.folder / "w.npy")
        self.row("`--method weighted`", weighted, theirs)
        for method in ("sammon", "nonmetric"):
            self.row(f"`--method {method}` on the classical map", self.verify(Y, "--method", method, status=1), theirs)
        self.row("`inspect --quick`", self.alone(*MDSCHECK, "inspect", self.D_file, "--quick", "-k", 3), theirs)
        self.row("k = 10", self.verify(classical(E, 10)), self.fsvd(10))

    def largest(self, at_n):
        D = studies.bray_curtis(LARGEST)
        np.save(self.D_file, D)
        Y = classical(np.square(D, out=D))
        del D
        cost = self.verify(Y, repeats=2)
        growth, memory = cost.seconds / at_n.seconds, cost.memory / self.D_file.stat().st_size
        measured = f"{cost.seconds:.1f} s, {growth:.1f} × as long, {memory:.2f} × the table's memory"
        self.table.row(f"n = {LARGEST:,}", measured, "9 ×, 1.5 ×", holds=growth <= (LARGEST / N) ** 2 and memory <= 1.5)
        self.table.row("`inspect` there", f"{self.alone(*MDSCHECK, 'inspect', self.D_file, '-k', 3).seconds:.1f} s")


def main(folder):
    bench, costs = Bench(folder), []
    for name, make in COMMUNITIES.items():
        D = make(N)
        cost, theirs = bench.right_map(name, D, bound=True)
        if not costs:
            bench.other_maps(D, theirs)
        costs.append(cost)
    bench.right_map("flat: genotypes at 2,000 markers", studies.genotypes(N), bound=False)
    bench.right_map("flat: uniform noise", studies.noise(N), bound=False)
    if "--quick" not in sys.argv:
        bench.largest(costs[0])
    return 1 if bench.table.missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
