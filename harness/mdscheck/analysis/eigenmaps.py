"""Which classical map a saved map is: of which table, with which axes, and under which scaling."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from mdscheck.analysis.allowances import Outcome, SavedMap
from mdscheck.analysis.methods import Asked, Basis, Correction, Method
from mdscheck.analysis.scaled import Scaled
from mdscheck.analysis.scalings import Scaling, scaled_lengths
from mdscheck.analysis.screening import likely_corrections
from mdscheck.analysis.weights import recover_weights
from mdscheck.files import Map
from mdscheck.operations import cailliez, classical, lingoes, weighted
from mdscheck.operations.arrays import halved, shifted
from mdscheck.operations.gram.corrected import Corrected
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.matrix import Gram
from mdscheck.operations.gram.problem import GramProblem, MapProblem
from mdscheck.operations.gram.tolerance import MapConventions, Slack
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.record import Operation
from mdscheck.operations.rulings import SINGLE
from mdscheck.protocol.messages import Args
from mdsref.bounds import Doubles
from mdsref.implicit import Tile

_UNSCREENED_UP_TO = 300
"""Up to this n every corrected table is made, so that even a map with errors is compared with the nearest."""

_SIMILAR_LENGTH = 0.05
"""A scaling is tried if it gives each axis its length to this share. The judge then holds it to the exact one."""

OPERATIONS: dict[Basis, Operation] = {
    "classical": classical.OPERATION,
    "sqrt": classical.OPERATION,
    "lingoes": lingoes.OPERATION,
    "cailliez": cailliez.OPERATION,
    "weighted": weighted.OPERATION,
}
"""The suite's operation whose judge rules on each basis."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """One thing that a map may be. ``saved`` has it as a plain classical map, with any skipped axes filled in."""

    basis: Basis
    axes: tuple[int, ...]
    scaling: Scaling | None
    factors: Doubles
    """What each of the map's columns was divided by, to undo its scaling."""
    saved: SavedMap

    @property
    def method(self) -> Method:
        """The name that ``--method`` has for it."""
        return "scaled" if self.scaling else self.basis

    @property
    def correction(self) -> Correction | None:
        """What was done to the table."""
        return None if self.basis == "classical" or self.basis == "weighted" else self.basis

    @property
    def constant(self) -> float | None:
        """The constant of Lingoes or Cailliez, in the table's units."""
        problem = self.saved.problem
        return problem.constant if isinstance(problem, Corrected) else None

    @cached_property
    def expected(self) -> Doubles:
        """The map that it would be if it were right, up to a rotation, in the map's own units."""
        truth = self.saved.problem.truth
        coordinates = np.ldexp(truth.coordinates(), truth.shift)
        padded = np.pad(coordinates, ((0, 0), (0, max(self.axes) - coordinates.shape[1])))
        return np.asarray(padded[:, np.array(self.axes) - 1] * self.factors)


@dataclass(frozen=True)
class Match:
    """An attempt, and how it came out."""

    attempt: Attempt
    outcome: Outcome


class Eigenmaps:
    """The search among classical maps for one saved map. Each table is decomposed only when it is needed.

    ``axes`` are the only axes to accept, if the user named them. ``weights`` are the user's, if there are any.
    """

    def __init__(
        self, scaled: Scaled, saved: Map, axes: tuple[int, ...] | None, weights: Doubles | None, asked: Asked
    ) -> None:
        self.table, self.saved, self._given_weights = scaled.table, saved, weights
        self.scaled = scaled
        # Where a corrected map with other lengths would pass, no shortcut may miss one.
        self._thorough = asked in ("scaled", "any")
        leading = tuple(range(1, saved.values.shape[1] + 1))
        self._choices = [axes] if axes else [leading]
        if not axes and saved.axes != leading and max(saved.axes) <= len(scaled):
            self._choices.insert(0, saved.axes)
        self._attempts: dict[Basis, list[Attempt]] = {}
        self._finite = bool(np.isfinite(saved.values).all())

    @cached_property
    def weights(self) -> Doubles | None:
        """The user's weights, or else those that the map implies."""
        if self._given_weights is not None or not self._finite:
            return self._given_weights
        return recover_weights(self.scaled, self.saved.values)

    @property
    def plain(self) -> Attempt:
        """The map as a classical map of the table as it is."""
        return self.attempts("classical")[0]

    @property
    def tried(self) -> list[Attempt]:
        """Every attempt that has been made so far."""
        return list(chain.from_iterable(self._attempts.values()))

    def identify(self) -> Match | None:
        """What the map is. One that needs no excuse goes first, and one that is undecided last."""
        return self._best(self._likely) or self._best(lambda: iter(self.attempts("weighted")))

    def as_method(self, method: Method) -> Match | None:
        """The best match among maps of this method, even if it fails. None if there is none to compare with."""
        if method == "scaled":
            attempts = [one for one in self._likely() if one.scaling]
        else:
            attempts = [
                one for basis in OPERATIONS if basis == method for one in self.attempts(basis) if not one.scaling
            ]
        first = Match(attempts[0], attempts[0].saved.leniently) if attempts else None
        return self._best(lambda: iter(attempts)) or first

    def with_axes(self, axes: tuple[int, ...]) -> Match | None:
        """The match of the map with these axes of the plain classical map, if there is one."""
        return self._best(lambda: self._scalings("classical", self._problem("classical", max(axes)), axes))

    def _best(self, attempts: Callable[[], Iterator[Attempt]]) -> Match | None:
        for attempt in attempts():
            if attempt.saved.strictly.verdict == "pass":
                return Match(attempt, attempt.saved.strictly)
        for verdict in ("pass", "undecided"):
            for attempt in attempts():
                if attempt.saved.leniently.verdict == verdict:
                    return Match(attempt, attempt.saved.leniently)
        return None

    def _likely(self) -> Iterator[Attempt]:
        yield from self.attempts("classical")
        for basis in self._other_bases:
            yield from self.attempts(basis)

    @cached_property
    def _other_bases(self) -> list[Basis]:
        given: list[Basis] = [] if self._given_weights is None else ["weighted"]
        if not self._finite or not self.table.largest:
            return []
        if len(self.scaled) <= _UNSCREENED_UP_TO:
            return [*given, "lingoes", "cailliez", "sqrt"]
        gram = self.plain.saved.problem.truth.gram
        return [*given, *likely_corrections(self.scaled, gram, self.saved.values, thorough=self._thorough)]

    def attempts(self, basis: Basis) -> list[Attempt]:
        """The attempts on one basis: for each choice of axes the plain map, and any scaling whose lengths fit."""
        if basis == "weighted" and self.weights is None:
            return []
        if basis not in self._attempts:
            found: list[Attempt] = []
            self._attempts[basis] = found
            for axes in self._choices:
                found += self._scalings(basis, self._problem(basis, max(axes)), axes)
        return self._attempts[basis]

    def _problem(self, basis: Basis, k: int) -> MapProblem:
        if earlier := self._attempts.get(basis):
            return earlier[0].saved.problem.variant({"k": k})
        D, moved = self.table.values, self.table.asymmetry
        args: Args = {"D": D, "k": k}
        if basis == "weighted":
            args["w"] = self.weights
        if basis == "sqrt" and moved:
            # What moves half a square as much, at the judge's longest entry.
            moved /= math.sqrt(self.table.largest)
        operation = OPERATIONS[basis]
        problem = operation.problem(operation.signature, args, MapConventions())
        assert isinstance(problem, GramProblem)
        return replace(problem, slack=Slack(table=moved), shared_truth=self._truth(basis, k))

    def _truth(self, basis: Basis, k: int) -> MapTruth | None:
        """For a plain map, one that takes the table as checked, and copies nothing. The others find their own."""
        if basis == "classical":
            lengths, shift = self.scaled.lengths, self.scaled.power
        elif basis == "sqrt":
            shift = self.scaled.power // 2
            lengths = Lengths(self.table.values, 2 * shift, np.sqrt)
        else:
            return None
        return MapTruth(lengths, k, shift, Gram(lengths))

    def _scalings(self, basis: Basis, problem: MapProblem, axes: tuple[int, ...]) -> Iterator[Attempt]:
        Y, truth, n = self.saved.values, problem.truth, len(self.scaled)
        yield self._attempt(basis, problem, axes, None, np.ones(len(axes)))
        if not self._finite or basis == "weighted" or max(axes) > n:
            return
        values = truth.leading().values[np.array(axes) - 1]
        if values.min() <= problem.tolerance.negligible:
            return
        roots = np.ldexp(np.sqrt(values), truth.shift)
        total = math.ldexp(math.sqrt(truth.gram.trace), truth.shift)
        largest = abs(Y).max() or 1
        lengths = largest * np.linalg.norm(Y / largest, axis=0)
        options = [(abs(lengths / wanted - 1).max(), name, wanted) for name, wanted in scaled_lengths(roots, total, n)]
        for miss, name, wanted in sorted(options, key=lambda option: option[0]):
            if miss <= _SIMILAR_LENGTH:
                yield self._attempt(basis, problem, axes, name, wanted / roots)

    def _attempt(
        self, basis: Basis, problem: MapProblem, axes: tuple[int, ...], scaling: Scaling | None, factors: Doubles
    ) -> Attempt:
        Y, errors = self.saved.values / factors, self.saved.errors / factors
        if axes != tuple(range(1, len(axes) + 1)) and self._finite:
            Y, errors = _with_skipped_axes(problem, Y, errors, axes)
        elif self._finite:
            problem.truth.leading(guess=shifted(Y, problem.truth.shift) * problem.truth.gram.roots)
        single = SINGLE.eps in (self.table.rounding.epsilon, self.saved.rounding.epsilon)
        blur = self._blur(basis, problem, derived=basis in ("lingoes", "cailliez") or scaling is not None)
        return Attempt(basis, axes, scaling, factors, SavedMap(problem, Y, errors, blur, single))

    def _blur(self, basis: Basis, problem: MapProblem, *, derived: bool) -> Tile | None:
        """A constant or a scaling that is ``derived`` from the rounded table can be off by as much again."""
        table = self.scaled.as_measured()
        if table.table.rounding.looks_exact and table is self.scaled:
            return None
        shift = problem.truth.shift

        def blur(rows: slice, columns: slice) -> Doubles:
            D = table[rows, columns]
            slack = table.slack(D)
            if basis == "sqrt":
                change = halved(slack / 2, 2 * shift - table.power)
            else:
                longer = problem.truth.lengths.tile(rows, columns) if basis == "cailliez" else D
                change = halved(slack * (longer + slack / 2), 2 * (shift - table.power))
            return np.asarray(2 * change if derived else change)

        return blur


def _with_skipped_axes(
    problem: MapProblem, Y: Doubles, errors: Doubles, axes: tuple[int, ...]
) -> tuple[Doubles, Doubles]:
    """A map of the leading axes with Y's columns in their places, and its errors.

    The others are the true axes, taken at right angles to Y, since equal eigenvalues leave a choice.
    """
    truth, k = problem.truth, max(axes)
    known, places = truth.leading(), np.array(axes) - 1
    values, V = np.maximum(known.values[:k], 0), known.vectors[:, :k]
    skipped = np.setdiff1d(np.arange(k), places)
    rest = np.linalg.svd(V.T @ (shifted(Y, truth.shift) * truth.gram.roots))[0][:, len(axes) :]
    rest = rest @ np.linalg.eigh(rest.T @ (values[:, None] * rest))[1][:, ::-1]
    whole, bounds = np.empty((len(Y), k)), np.empty((len(Y), k))
    whole[:, places], bounds[:, places] = Y, errors
    whole[:, skipped] = np.ldexp(V @ rest * np.sqrt(values[skipped]) / truth.gram.roots, truth.shift)
    bounds[:, skipped] = errors.max()
    return whole, bounds
