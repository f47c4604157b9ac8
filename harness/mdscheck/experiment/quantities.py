"""What a prediction can be about. Each quantity is measured in doubles, as the lesson would have."""

from collections.abc import Callable

import numpy as np

import mdsref
from mdscheck.operations.arrays import columns
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.problem import AnyProblem
from mdscheck.protocol.messages import Answer
from mdsref.numbers import Array, precise
from mdsref.stress import pair_distances, pairs

Measure = Callable[[MapProblem, Array], Array]
"""From the problem and its map, padded with zero columns to k."""


def signed_like(Y: Array, model: Array) -> Array:
    """Y with each column's sign chosen to match the model's."""
    return Y * np.where((Y * model).sum(axis=0) < 0, -1, 1)


def _error_against_pca(problem: MapProblem, Y: Array) -> Array:
    scores = precise(mdsref.pca(problem.main, problem.k).scores.tolist(), None)
    return np.asarray(abs(signed_like(Y, scores) - scores).max())


def _mean_distance_error(problem: MapProblem, Y: Array) -> Array:
    return np.asarray(abs(pair_distances(Y) - problem.truth.table[pairs(problem.n)]).mean())


_OF_A_MAP: dict[str, Measure] = {
    "coordinates": lambda _, Y: Y,
    "distances": lambda _, Y: pair_distances(Y),
    "radii": lambda _, Y: np.sort(np.linalg.norm(Y, axis=1)),
    "last_column": lambda _, Y: Y[:, -1],
    "column_squares": lambda _, Y: (Y * Y).sum(axis=0),
    "mean_distance_error": _mean_distance_error,
}
QUANTITIES = {
    "classical": _OF_A_MAP,
    "features": _OF_A_MAP | {"error_against_pca": _error_against_pca},
}


def names(operation: str) -> list[str]:
    """The quantities that can be predicted for a case of this operation."""
    return ["eigenvalues"] if operation == "eigen" else list(QUANTITIES.get(operation, ()))


def measure(quantity: str, problem: AnyProblem, answer: Answer, scale: float) -> Array:
    """The quantity in units of ``scale``. The answer must be real and of a permitted shape."""
    if not isinstance(problem, GramProblem):
        return np.sort(answer.values["eigenvalues"].ravel() / scale)[::-1]
    Y = columns(answer.values["Y"])
    padded = np.pad(Y, [(0, 0), (0, problem.k - Y.shape[1])])
    with np.errstate(all="ignore"):
        value = QUANTITIES[problem.signature.name][quantity](problem, padded) / scale
        return value / scale if quantity == "column_squares" else value
