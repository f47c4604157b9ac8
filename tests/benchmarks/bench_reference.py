"""Measure ``mdsref.spectrum`` at 50 digits against mpmath and Arb, and print a Markdown table.

Both sides of a comparison run in one fresh process, on one thread, and times are its CPU seconds.
``spectrum`` is timed from the table to the mpmath results, proof included; its rivals are given the Gram
matrix ready made. Each row reports the worst of three kinds of table. The exit status is 1 if a target is
missed.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, NamedTuple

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

Runs = dict[str, Future[Any]]
"""A measurement for each kind of table."""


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
        return np.asarray(upper + upper.T)
    if kind == "planar cloud":
        points = rng.normal(size=(n, 2))
        return np.asarray(np.linalg.norm(points[:, None] - points, axis=2))
    steps = np.abs(np.arange(n)[:, None] - np.arange(n))
    return np.asarray(np.minimum(steps, n - steps), dtype=float)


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


def side_by_side(kind: str, n: int, rival: Callable[[Array], float]) -> tuple[float, float]:
    D = table(kind, n)
    return rival(D), time_spectrum(D)


def medium_and_large(kind: str) -> tuple[float, float, float]:
    """The seconds at both sizes, and the peak resident gigabytes of the process."""
    medium, large = time_spectrum(table(kind, MEDIUM)), time_spectrum(table(kind, LARGE))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return medium, large, peak / 1e9


def speedup(n: int, against: str, target: int, runs: Runs) -> Row:
    times = {kind: run.result() for kind, run in runs.items()}
    kind, (theirs, ours) = min(times.items(), key=lambda item: item[1][0] / item[1][1])
    measured = f"{theirs / ours:.1f} times faster ({kind}: {ours:.3g} s against {theirs:.3g} s)"
    wanted = f"{target} times faster" if target > 1 else "faster"
    return Row(f"n = {n}", against, wanted, measured, theirs > target * ours)


def growth(runs: Runs) -> list[Row]:
    results = {kind: run.result() for kind, run in runs.items()}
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


def measure(*, quick: bool, jobs: int) -> list[Row]:
    eigsy = f"`mpmath.eigsy` ({mpmath.libmp.BACKEND} backend)"
    contests = [] if quick else [(MEDIUM, eigsy, 150, time_eigsy)]
    contests.append((MEDIUM, '`acb_mat.eig(right=True, algorithm="approx")`', 8, time_arb))
    contests += [(n, eigsy, 1, time_eigsy) for n in SMALL_SIZES]

    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:

        def start(work: Callable[..., object], *arguments: object) -> Runs:
            return {kind: pool.submit(work, kind, *arguments) for kind in KINDS}

        started = [(n, against, target, start(side_by_side, n, rival)) for n, against, target, rival in contests]
        large = [] if quick else growth(start(medium_and_large))
        return [speedup(*contest) for contest in started] + large


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out eigsy at n = 200, and n = 1,000")
    parser.add_argument("--jobs", type=int, default=2, help="comparisons to run at once (default: 2)")
    options = parser.parse_args(argv)

    rows = measure(quick=options.quick, jobs=options.jobs)
    print("| Work | Against | Target | Measured, worst of three tables | Met |\n|---|---|---|---|---|")
    for row in rows:
        print("|", " | ".join([*row[:-1], "yes" if row.met else "no"]), "|")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
