"""The speed of verify and inspect against scikit-learn's ClassicalMDS, on one thread with an empty cache.

Exits 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import MDSCHECK, ONE_THREAD, Table, process
from scipy.spatial.distance import cdist

from mdscheck.cases import families

N = 4000
SKLEARN = """
import sys, time, numpy as np
from sklearn.manifold import ClassicalMDS
D = np.load(sys.argv[1])
began = time.perf_counter()
Y = ClassicalMDS(2, metric="precomputed").fit_transform(D)
open(sys.argv[3], "w").write(str(time.perf_counter() - began))
np.save(sys.argv[2], Y)
"""
VERDICT = """
import sys, time, numpy as np
from mdscheck.operations.classical import OPERATION as op
from mdscheck.protocol.messages import Answer
from mdscheck.judging.trial import judge_reply
D, Y = np.load(sys.argv[1]), np.load(sys.argv[2])
began = time.perf_counter()
checks = judge_reply(op.problem(op.signature, {"D": D, "k": 2}, op.conventions()), Answer({"Y": Y}))
open(sys.argv[3], "w").write(str(time.perf_counter() - began))
assert [c.status for c in checks if c.rule.name in ("spectrum", "subspace")] == ["pass", "pass"]
"""


def tables(n):
    """The noise has no gap between its leading eigenvalues, which is the worst case for Lanczos."""
    rng = np.random.default_rng(7)
    X, plane = rng.standard_normal((n, 12)), rng.standard_normal((n, 2)) * [2, 1]
    yield "Manhattan distances", cdist(X, X, "cityblock")
    yield "planar cloud", cdist(plane, plane)
    yield "cycle", families.cycle(n)
    noise = np.triu(1 + rng.random((n, n)), 1)
    yield "uniform noise", noise + noise.T


def main(folder):
    table, runs = Table(), iter(range(1000))
    D_file, Y_file, clock = folder / "D.npy", folder / "Y.npy", folder / "seconds"

    def alone(*command):
        return process(command, MDSCHECK_CACHE=str(folder / f"cache-{next(runs)}"), **ONE_THREAD)

    def script(source):
        cost = alone(sys.executable, "-c", source, D_file, Y_file, clock)
        return cost, float(clock.read_text())

    for name, D in tables(N):
        np.save(D_file, D)
        theirs, their_call = script(SKLEARN)
        table.row(f"ClassicalMDS, {name}", f"{their_call:.1f} s, {theirs.seconds:.1f} s as a process")
        cost, call = script(VERDICT)
        speed, memory = their_call / call, cost.memory / D.nbytes
        table.row(
            "the verdict alone",
            f"{call:.2f} s, {speed:.1f} × faster, {memory:.1f} × memory",
            "3 ×, under 5 ×",
            holds=speed >= 3 and memory < 5,
        )
        cost = alone(*MDSCHECK, "verify", D_file, Y_file)
        speed = theirs.seconds / cost.seconds
        table.row(
            "`verify`",
            f"{cost.seconds:.2f} s, {speed:.1f} × faster, {cost.memory / D.nbytes:.1f} × memory",
            "3 ×",
            holds=speed >= 3,
        )
        cost = alone(*MDSCHECK, "inspect", D_file)
        speed = theirs.seconds / cost.seconds
        table.row("`inspect`", f"{cost.seconds:.2f} s, {speed:.1f} × faster", "1 ×", holds=speed >= 1)
        if name.startswith("Manhattan"):
            np.savetxt(folder / "D.csv", D, fmt="%.17g", delimiter=",")
            table.row(
                "`verify`, CSV with 17 digits",
                f"{alone(*MDSCHECK, 'verify', folder / 'D.csv', Y_file).seconds:.1f} s",
            )
            np.savetxt(folder / "D.csv", D, fmt="%.6f", delimiter=",")
            table.row(
                "`inspect`, CSV with 6 decimals",
                f"{alone(*MDSCHECK, 'inspect', folder / 'D.csv').seconds:.1f} s",
            )

    np.save(D_file, next(tables(30))[1])
    for command in (["inspect", D_file, "--coordinates", folder / "Y.csv"], ["verify", D_file, folder / "Y.csv"]):
        table.row(f"`{command[0]}`, n = 30", f"{alone(*MDSCHECK, *command).seconds:.2f} s")
    return 1 if table.missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
