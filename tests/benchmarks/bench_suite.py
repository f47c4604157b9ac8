"""The speed of runs and reports, as whole processes on all cores. Exits 1 if a target is missed."""

import subprocess
import sys
import tempfile
from pathlib import Path

import mpmath
from measure import MDSCHECK, Table, process, seconds

import mdscheck
import mdsref
from mdscheck.cases import families
from mdscheck.cli.parser import FORMATS
from mdscheck.operations import OPERATIONS

RENDER = """
import sys, time, mdscheck, mdscheck.cli.runs
from mdscheck.cli.console import FORMATS, render
report = mdscheck.load(sys.argv[1])
began = time.perf_counter()
for name in FORMATS:
    render(report, name)
print(time.perf_counter() - began)
"""

DIAGNOSE = """
import time, mdscheck
from mdscheck.running import runner
explained = runner.explained
def timed(*args, **options):
    began = time.perf_counter()
    found = explained(*args, **options)
    print(time.perf_counter() - began)
    return found
runner.explained = timed
print(mdscheck.run("sklearn").targets[0].seconds)
"""


def small_cases(folder, seeds):
    """Cases that the suite does not hold, with n from 3 to 20 and no table used twice."""
    path = folder / f"small-{seeds}.yaml"
    entry = "  - {{id: {}, family: {}, sweep: {{n: 3..20, seed: 1001..{}}}}}\n"
    kinds = {"cloud": "cloud, axes: [5, 3, 1]", "tree": "tree"}
    path.write_text("version: 1\ncases:\n" + "".join(entry.format(*kind, 1000 + seeds) for kind in kinds.items()))
    return path, 36 * seeds


def main(folder):
    table = Table()
    B = mdsref.gram(families.ratings(50, 1000, 0) / 7)
    with mpmath.workdps(50):
        solve = seconds(lambda: mpmath.eigsy(B), 3)
    table.row("One `mpmath.eigsy` solve, n = 50, 50 digits", f"{solve:.2f} s")

    def run(*words, repeats=3, cache="warm", target="numpy"):
        return process([*MDSCHECK, "run", target, *words], repeats, (0, 1), MDSCHECK_CACHE=str(folder / cache))

    cold = min(run("--operation", "classical", repeats=1, cache=name) for name in ("a", "b", "warm")).seconds
    table.row(
        "Classical suite, empty cache",
        f"{cold:.2f} s, {cold / solve:.1f} solves",
        "under 10",
        holds=cold < 10 * solve,
    )
    warm = run("--operation", "classical").seconds
    table.row(
        "Classical suite, warm cache", f"{warm:.2f} s, {warm / solve:.1f} solves", "under 4", holds=warm < 4 * solve
    )
    whole = run(repeats=4).seconds
    table.row("All operations", f"{whole:.2f} s, {whole / solve:.1f} solves", "under 8", holds=whole < 8 * solve)
    for operation in list(OPERATIONS)[1:]:
        table.row(f"`--operation {operation}`", f"{run('--operation', operation).seconds:.2f} s")
    for seeds in (60, 600):
        path, count = small_cases(folder, seeds)
        cost = run("--cases", path, repeats=1)
        rate = count / cost.seconds
        table.row(
            f"{count:,} new cases, n ≤ 20",
            f"{rate:,.0f} a second, {cost.memory / 1e6:.0f} MB",
            "500 a second",
            holds=rate >= 500,
        )

    numpy = process([sys.executable, "-c", "import numpy"], 9).seconds
    usage = process([*MDSCHECK, "--help"], 9).seconds
    table.row(
        "`--help`",
        f"{usage * 1000:.0f} ms, {usage / numpy:.2f} × importing numpy",
        "at most 3 ×",
        holds=usage <= 3 * numpy,
    )

    for target in ("numpy", "ix"):
        saved = folder / f"{target}.json"
        took = run("--json", saved, target=target, repeats=2).seconds
        if target == "ix":
            table.row("`run ix`", f"{took:.1f} s", "under 60 s", holds=took < 60)
        drawn = min(float(subprocess.check_output([sys.executable, "-c", RENDER, saved])) for _ in range(3))
        work = f"Rendering all {len(FORMATS)} formats for `{target}`"
        table.row(work, f"{drawn:.2f} s, {drawn / took:.2f} of the run", "under 1/3", holds=drawn < took / 3)
    for target in ("sklearn", "skbio", "r-cmdscale", "r-vegan", "octave", "druid"):
        try:
            mdscheck.run(target, pattern="documented/collinear")
        except mdscheck.MdscheckError:
            table.row(f"`run {target}`", "not installed")
        else:
            table.row(f"`run {target}`", f"{run(target=target, repeats=1).seconds:.1f} s")
    diagnosis, total = map(float, subprocess.check_output([sys.executable, "-c", DIAGNOSE]).split())
    added = diagnosis / (total - diagnosis)
    work = "Diagnosis and shrinking in `run sklearn`"
    table.row(work, f"{diagnosis:.1f} s, which adds {added:.2f} of the rest", "at most 1/2", holds=added <= 1 / 2)
    for words in (
        ["cases"],
        ["show", "documented/collinear", "numpy"],
        ["experiment"],
        ["fuzz", "numpy", "--seed", 1],
        ["export", folder / "export"],
    ):
        table.row(
            f"`{words[0]}`",
            f"{process([*MDSCHECK, *words], MDSCHECK_CACHE=str(folder / 'warm')).seconds:.2f} s",
        )
    return 1 if table.missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
