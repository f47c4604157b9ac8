"""How a step of a stress method would move single points of a map that is too large for whole steps."""

import numpy as np

from mdscheck.analysis.mapped import map_distances
from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.arrays import Objects
from mdscheck.operations.stress.truth import StressTruth
from mdsref.bounds import Doubles, row_blocks
from mdsref.stress import pair_distances, pairs


class Pulls:
    """The objective of ``truth``, which holds the objects ``sample``, on any pairs of the scaled map Y."""

    def __init__(self, table: Scaled, Y: Doubles, truth: StressTruth, sample: Objects) -> None:
        self._table, self._Y, self._truth = table, Y, truth
        if truth.ordinal:
            self._given = np.sort(truth.table[pairs(len(sample))])
            fit = np.sort(truth.disparities(pair_distances(Y[sample])))
            self._fit = np.concatenate([[0], fit, [np.inf]])

    def _goals(self, given: Doubles, mapped: Doubles) -> Doubles:
        """A non-metric pair may have any length that keeps the order of the sample's disparities."""
        if not self._truth.ordinal:
            return given
        order = np.argsort(given, axis=None)  # a search for sorted values is several times as quick
        first, past = (np.empty(given.shape, np.intp) for _ in range(2))
        first.flat[order] = np.searchsorted(self._given, given.flat[order], side="left")
        past.flat[order] = np.searchsorted(self._given, given.flat[order], side="right")
        tied = past > first
        return np.clip(mapped, self._fit[first + tied], self._fit[past + ~tied])

    def moves(self, rows: Objects, columns: Objects, places: Doubles | None = None) -> Doubles:
        """One step of each object of ``rows`` from its place, or from ``places``, while ``columns`` hold still."""
        places, others = self._Y[rows] if places is None else places, self._Y[columns]
        moves = np.empty_like(places)
        for part in row_blocks(len(rows), width=len(columns)):
            given, mapped = self._table[np.ix_(rows[part], columns)], map_distances(places[part], others)
            weights = (rows[part, None] != columns).astype(float)
            if self._truth.formula == "sammon":
                weights = np.divide(weights, given, out=np.zeros_like(given), where=given > 0)
            ratios = np.divide(self._goals(given, mapped), mapped, out=np.zeros_like(given), where=mapped > 0)
            pull = weights * (ratios - 1)
            total = weights.sum(axis=1, keepdims=True)
            moves[part] = (pull.sum(axis=1)[:, None] * places[part] - pull @ others) / np.where(total, total, 1)
        return moves
