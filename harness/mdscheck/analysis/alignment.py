"""How two maps relate, on the samples that they share."""

from typing import Literal

import msgspec
import numpy as np

from mdscheck.analysis.allowances import saving_slack
from mdscheck.analysis.placement import aligned, distances
from mdscheck.files import Map
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.judge import gram_distance
from mdscheck.operations.pictures import rotation
from mdscheck.operations.rulings import DOUBLE
from mdsref.bounds import Doubles, exponent, norm

Relation = Literal["same", "reflection", "rotation", "tie", "size", "different"]

_NAMED = 5
"""How many of the samples that differ most are kept."""

_FEWEST = 2
"""One sample has no shape."""


class Alignment(msgspec.Struct, frozen=True):
    """How two maps relate on their first ``k`` axes. ``residual`` is what alignment leaves, relative to their size."""

    relation: Relation
    k: int
    residual: float
    shared: int
    """The number of samples that both have."""
    disparity: float
    """Procrustes' m², which is 0 for maps of one shape and 1 for unrelated ones, whatever their sizes."""
    furthest: tuple[str, ...]
    """The samples whose places differ most once the sizes agree."""


def align(first: Map, second: Map, names: tuple[str, ...], *, tied: bool) -> Alignment | None:
    """How two finite maps relate; None if they share too few samples.

    ``names`` are those of the first map's rows. ``tied`` says that both are right maps of one kind, which can differ
    only by a tie.
    """
    rows = others = list(range(len(first.values)))
    if first.labels and second.labels:
        place = {label: i for i, label in enumerate(second.labels)}
        rows = [i for i, label in enumerate(first.labels) if label in place]
        others = [place[first.labels[i]] for i in rows]
    elif len(first.values) != len(second.values):
        return None
    if len(rows) < _FEWEST:
        return None
    k = min(first.values.shape[1], second.values.shape[1])
    shift = max(exponent(first.values), exponent(second.values))
    A, B = shifted(first.values[rows, :k], shift), shifted(second.values[others, :k], shift)
    A, B = A - A.mean(axis=0), B - B.mean(axis=0)
    size = max(norm(A), norm(B)) or 1
    eps = max(first.rounding.epsilon, second.rounding.epsilon)
    slacks = [float(np.ldexp(saving_slack(saved.errors).whole, -shift)) for saved in (first, second)]
    slack = sum(slacks) + DOUBLE.limit * len(A) ** 0.5 * eps * size
    resized = aligned(B, A, scale=True)
    relation: Relation
    if gram_distance(A, B) <= slack * (2 * size + slack):
        relation = _rigid(A, B, (slack * size) ** 0.5)
    elif tied:
        relation = "tie"
    else:
        relation = "size" if norm(A - resized) <= slack * max(1, norm(A) / (norm(B) or 1)) else "different"
    order = np.argsort(-distances(A, resized), kind="stable")[: _NAMED if relation in ("tie", "different") else 0]
    disparity = (norm(A - resized) / (norm(A) or 1)) ** 2
    residual = norm(A - B @ rotation(A, B)) / size
    return Alignment(relation, k, residual, len(rows), disparity, tuple(names[rows[i]] for i in order))


def _rigid(A: Doubles, B: Doubles, noise: float) -> Relation:
    # Columns for zero eigenvalues hold noise, whose signs mean nothing.
    real = np.minimum(*(np.linalg.norm(Y, axis=0) for Y in (A, B))) > noise
    if norm((A - B)[:, real]) <= noise:
        return "same"
    mirrored = norm((abs(A) - abs(B))[:, real]) <= noise
    return "reflection" if mirrored or np.linalg.det(rotation(A[:, real], B[:, real])) < 0 else "rotation"
