"""Measure ``mdsref.spectrum`` at 50 digits against mpmath and Arb, and print a Markdown table.

Times are CPU seconds of this process on one thread. ``spectrum`` is timed from the table to the mpmath
results, proof included; its rivals are given the Gram matrix ready made. Each row reports the worst of three
kinds of table, and the exit status is 1 if a target is missed.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import flint
import mpmath
import numpy as np
from threadpoolctl import threadpool_limits

import mdsref
from mdsref.numbers import Array

DIGITS = 50
KINDS = ("generic", "planar cloud", "cycle")
SMALL_SIZES = (10, 20, 50, 100)
MEDIUM, LARGE = 200, 1000


class Row(NamedTuple):
    work: str
    against: str
    target: str
    measured: str
    met: bool


def table(kind: str, n: int) -> Array:
    rng = np.random.default_rng(n)
    if kind == "generic":
        upper = np.triu(rng.uniform(1, 2, (n, n)), 1)
        return upper + upper.T
    if kind == "planar cloud":
        points = rng.normal(size=(n, 2))
        return np.linalg.norm(points[:, None] - points, axis=2)
    steps = np.abs(np.arange(n)[:, None] - np.arange(n))
    return np.minimum(steps, n - steps).astype(float)


def seconds(work: Callable[[], object]) -> float:
    """The median of up to five runs, none started after the first two seconds."""
    times: list[float] = []
    with threadpool_limits(1):
        while len(times) < 5 and sum(times) < 2:
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return float(np.median(times))


def time_spectrum(D: Array) -> float:
    return seconds(lambda: mdsref.spectrum(D, DIGITS))


def time_eigsy(D: Array) -> float:
    ctx = mpmath.MPContext()
    ctx.dps = DIGITS
    B = ctx.matrix(mdsref.gram(D, DIGITS).tolist()).apply(ctx.mpf)
    return seconds(lambda: ctx.eigsy(B))


def time_arb(D: Array) -> float:
    flint.ctx.dps, flint.ctx.threads = DIGITS, 1
    B = flint.acb_mat([[flint.arb(entry) for entry in row] for row in mdsref.gram(D, DIGITS).tolist()])
    return seconds(lambda: B.eig(right=True, algorithm="approx"))


def speedup(n: int, against: str, rival: Callable[[Array], float], target: int) -> Row:
    times = {kind: (rival(table(kind, n)), time_spectrum(table(kind, n))) for kind in KINDS}
    kind, (theirs, ours) = min(times.items(), key=lambda item: item[1][0] / item[1][1])
    measured = f"{theirs / ours:.1f} times faster ({kind}: {ours:.3g} s against {theirs:.3g} s)"
    wanted = f"{target} times faster" if target > 1 else "faster"
    return Row(f"n = {n}", against, wanted, measured, theirs > target * ours)


def measure_large(kind: str) -> tuple[float, float, float]:
    """The seconds at both sizes and the peak resident gigabytes. Needs a process of its own."""
    medium, large = time_spectrum(table(kind, MEDIUM)), time_spectrum(table(kind, LARGE))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return medium, large, peak / 1e9


def growth() -> list[Row]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        results = dict(zip(KINDS, pool.map(measure_large, KINDS), strict=True))
    kind, (medium, large, _) = max(results.items(), key=lambda item: item[1][1] / item[1][0])
    peak = max(gigabytes for _, _, gigabytes in results.values())
    work, cubic = f"n = {LARGE:,}", (LARGE // MEDIUM) ** 3
    measured = f"{large / medium:.0f} times ({kind}: {large:.3g} s against {medium:.3g} s)"
    return [
        Row(
            work,
            f"itself at n = {MEDIUM}",
            f"at most {cubic} times as long",
            measured,
            large <= cubic * medium,
        ),
        Row(f"{work}, peak memory", "", "under 4 GB", f"{peak:.2f} GB", peak < 4),
    ]


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out eigsy at n = 200, and n = 1,000")
    quick = parser.parse_args(argv).quick

    eigsy = f"`mpmath.eigsy` ({mpmath.libmp.BACKEND} backend)"
    rows = [] if quick else [speedup(MEDIUM, eigsy, time_eigsy, 150)]
    rows.append(speedup(MEDIUM, '`acb_mat.eig(right=True, algorithm="approx")`', time_arb, 8))
    rows += [speedup(n, eigsy, time_eigsy, 1) for n in SMALL_SIZES]
    rows += [] if quick else growth()

    print("| Work | Against | Target | Measured, worst of three tables | Met |\n|---|---|---|---|---|")
    for row in rows:
        print("|", " | ".join([*row[:-1], "yes" if row.met else "no"]), "|")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
