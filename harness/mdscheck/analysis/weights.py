"""The weights of a weighted classical map: from a file, or recovered from the map itself."""

import numpy as np

from mdscheck.analysis.scaled import Scaled
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, Source, Table, read_map
from mdsref.bounds import Doubles, norm

RECOVERED_UP_TO = 800
"""Recovering weights solves a dense system of this order."""

_AXES = 3
"""Each axis gives n equations for the n weights. Two are needed for a check, and more than this add little."""

_FEWEST = 8
"""With fewer objects there are hardly more equations than unknowns."""

_DETERMINED = 1e-9
"""A singular value below this share of the largest leaves the weights open, so that many maps would fit."""

_EVIDENCE = 0.1
"""Free weights absorb part of any error. They count if they leave at most this share of what equal weights do."""


def read_weights(source: Source, table: Table, reading: Reading) -> Doubles:
    """One positive weight for each object of the table, from a column of numbers, divided by their sum."""
    found = read_map(source, table, reading)
    if found.values.shape[1] != 1 or not (found.values > 0).all():
        name = "the weights" if found.name == "the map" else found.name
        raise MdscheckError(f"{name}: expected one column of positive weights, with labels if you like.")
    weights = found.values[:, 0] / found.values.max()
    return np.asarray(weights / weights.sum())


def recover_weights(table: Scaled, Y: Doubles) -> Doubles | None:
    """The weights under which the map Y may be classical, or None if the map does not determine positive ones.

    Each axis y of such a map has a weighted mean of 0, and −½E(w∘y) = (w·y²)y plus a constant. That is linear in w.
    """
    n = len(table)
    Y = table.down(Y[:, :_AXES])
    if Y.shape[1] < 2 or not _FEWEST <= n <= RECOVERED_UP_TO or not np.isfinite(Y * Y * Y).all():
        return None
    E = np.square(table[:])
    equations = []
    for y in Y.T:
        block = -E * y / 2 - np.outer(y, y * y)
        equations += [block - block.mean(axis=0), y * np.sqrt(n)]
    system = np.vstack(equations)
    _, sizes, directions = np.linalg.svd(system, full_matrices=False)
    weights = directions[-1] / (directions[-1].sum() or 1)
    if sizes[-2] <= _DETERMINED * sizes[0] or weights.min() <= 0:
        return None
    return np.asarray(weights) if norm(system @ weights) <= _EVIDENCE * norm(system.mean(axis=1)) else None
