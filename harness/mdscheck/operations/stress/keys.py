"""The case keys of a stress method, the call that they state, and how they are drawn for fuzzing."""

import math
from typing import Literal

import numpy as np

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import Case
from mdscheck.cases.format import Matrix, Num, TableKeys, Vector
from mdscheck.operations import drawing
from mdscheck.protocol.messages import Args
from mdsref.numbers import Array
from mdsref.stress import square

DEFAULT_STEPS = 300
MAX_STEPS = 100_000
_WEIGHT_LEVELS = 5
"""Random weights are powers of two, from 1/4 to 4."""


class StressKeys(TableKeys, frozen=True):
    """A table, the rest of the call, and the best map known."""

    k: Num | None = None
    init: Matrix | Literal["best", "random"] | None = None
    jitter: Num | None = None
    init_scale: Num | None = None
    best: Matrix | Literal["points"] | None = None
    max_iter: Num | None = None
    weights: Vector | Literal["random", "inverse-square"] | None = None
    missing: Matrix | Num | None = None


def arguments(case: Case[StressKeys], *, exact: bool) -> Args:
    """The call that a case states: as doubles, or if ``exact`` as fractions."""
    D, k = inputs.table(case, exact=exact), inputs.dimensions(case)
    steps = case.integer("max_iter", DEFAULT_STEPS, low=1, high=MAX_STEPS)
    args: Args = {"D": D, "k": k, "init": _start(case, len(D), k, exact=exact), "max_iter": steps}
    if case.entry.weights == "random":
        levels = np.floor(_WEIGHT_LEVELS * _per_pair(case, "weights", len(D))).astype(int)
        args["weights"] = square(np.ldexp(1.0, levels - _WEIGHT_LEVELS // 2), len(D))
    elif case.entry.weights == "inverse-square":
        squares = D.astype(float) ** 2
        args["weights"] = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    elif case.entry.weights is not None:
        args["weights"] = inputs.condensed(case, "weights", exact=exact)
    if case.entry.missing is not None:
        args["missing"] = _missing(case, D.shape)
        args["D"] = np.where(args["missing"], 0 if exact else math.nan, D)
    return args


def _per_pair(case: Case[StressKeys], name: str, n: int) -> Array:
    return seeded.uniform(f"{name} {inputs.label(case)}", n * (n - 1) // 2)


def _missing(case: Case[StressKeys], shape: tuple[int, ...]) -> Array:
    """The pairs that are listed or, for a number, that share of all pairs at random."""
    if isinstance(case.entry.missing, str):
        if shape != (shape[0], shape[0]):
            raise case.error("missing", "a share of missing pairs needs a square table")
        return square(_per_pair(case, "missing", shape[0]) < float(case.number("missing")), shape[0])
    mask = np.zeros(shape, dtype=bool)
    for i, j in case.pairs("missing", min(shape), (2,)):
        mask[i, j] = mask[j, i] = i != j
    return mask


def best(case: Case[StressKeys], *, exact: bool = False) -> Array | None:
    """The best known map before scaling, if the case states one."""
    if case.entry.best is None:
        return None
    return inputs.plain_points(case, exact=exact) if case.entry.best == "points" else case.matrix("best", exact=exact)


def _start(case: Case[StressKeys], n: int, k: int, *, exact: bool) -> Array | None:
    entry = case.entry
    if entry.init is None:
        return None
    if entry.init == "random":
        Y: Array | None = seeded.bell(f"start {inputs.label(case)}", n, max(k, 0))
    else:
        Y = best(case, exact=exact) if entry.init == "best" else case.matrix("init", exact=exact)
    if Y is None:
        raise case.error("init", "init: best needs the key best")
    if entry.jitter:
        Y = Y.astype(float) + float(case.number("jitter")) * seeded.bell(f"jitter {inputs.label(case)}", *Y.shape)
    if entry.init_scale:
        Y = Y * inputs.number(case, "init_scale", Y)
    return inputs.in_stated_form(case, Y) if entry.relation == "recast" else inputs.scaled(case, Y)


def strategy(draw: drawing.Draw) -> drawing.Drawn:
    """The keys of a valid case. Starts are random: at a special one, rounding can decide where a right method goes."""
    families: list[drawing.Drawn] = [
        {"family": "cloud", "axes": [3, 2]},
        {"family": "tree"},
        {"family": "ratings", "levels": 4},
        {"family": "cycle"},
    ]
    keys = draw.choice(families) | {"n": draw.integer(5, 12), "seed": drawing.seed(draw)}
    keys |= {"k": draw.integer(2, 3), "init": "random"}
    relation = draw.choice([None, "relabelled", "rescaled", "steps"])
    if relation is None:
        return keys | {"max_iter": draw.integer(1, 30)} | drawing.scale(draw)
    keys |= {"max_iter": draw.integer(2, 3), "relation": relation}
    if relation == "rescaled":
        keys["factor"] = f"2^{draw.integer(-60, 60)}"
    return keys
