"""The maps that a case of a stress method states: its start, and the best one known."""

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdsref.numbers import Array


def best(case: Case, exact: bool = False) -> Array | None:
    """Before scaling."""
    if case.entry.best is None:
        return None
    return inputs.plain_points(case, exact) if case.entry.best == "points" else case.matrix("best", exact)


def start(case: Case, n: int, k: int, exact: bool) -> Array | None:
    entry = case.entry
    if entry.init is None:
        return None
    if entry.init == "random":
        Y: Array | None = seeded.bell(f"start {inputs.label(case)}", n, max(k, 0))
    else:
        Y = best(case, exact) if entry.init == "best" else case.matrix("init", exact)
    if Y is None:
        raise case.error("init", "init: best needs the key best")
    if entry.jitter:
        Y = Y.astype(float) + float(case.number("jitter")) * seeded.bell(f"jitter {inputs.label(case)}", *Y.shape)
    return inputs.scaled(case, Y)
