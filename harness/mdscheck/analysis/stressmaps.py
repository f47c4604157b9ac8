"""Whether a map is where a stress method ends, by the suite's judge of that, and which method it fits best."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec
import numpy as np

from mdscheck.analysis.methods import Objective
from mdscheck.analysis.placement import STANDS_OUT, aligned, aligned_on_most, moved_far, outliers
from mdscheck.analysis.pulls import Pulls
from mdscheck.analysis.scaled import Scaled
from mdscheck.operations.arrays import Objects, spaced
from mdscheck.operations.stress.descent import STEPS, Descent, descend
from mdscheck.operations.stress.truth import StressTruth
from mdsref.bounds import Doubles, norm
from mdsref.isotonic import Ties
from mdsref.stress import Formula, pair_distances, pairs, square

JUDGED_UP_TO = 2000
"""Every step sorts all pairs. Past this n the steps are taken on a sample, and each point is then checked by itself."""

_SUSPECTS = 100
"""So many points that a sample pulls at most are checked against all others, and as many beside them to compare."""

_STEPS_ALONE = 30
"""So many steps of a misplaced point by itself show where it belongs."""

_COMPARED_ON = 600
"""The objectives are compared on at most so many objects, evenly spaced."""

_LARGE, _STEPS_IF_LARGE = 400, 20
"""Past this size steps are dear, and fewer are taken. A large map has few plateaus."""

_SMALL, _STEPS_IF_SMALL = 100, 400
"""On a table of up to this size steps are cheap, so enough are taken to leave a plateau."""

_FORMULAS: dict[Objective, Formula] = {"metric": "raw", "sammon": "sammon", "nonmetric": "stress-1"}

_OF_CLASSICAL = 0.5
"""A stress method gains at least this share of what can be gained on the classical map, its usual start."""

_PERFECT = 0.01
"""Below this relative stress every objective is met, and methods differ only in where they stop."""

_RIVAL_FACTOR, _RIVAL_MARGIN = 3, 2e-3
"""A map is another objective's if a step gains this much more here than there, as a share of the squared stress."""

_LEVEL_SHARE, _LEVEL_MARGIN = 0.02, 5e-6
"""Stopping rules in use end where a step gains 10⁻³ of the stress or less, or 10⁻⁶ of its square outright."""

_PULLED = 0.05
"""One step moves no point of a converged map by this share of the map's radius."""

_SAME_SIZE = 0.05
"""A metric map may be that of a normalised table, if that gives it the right size to within this share."""

_CLUMP, _APART, _CLUMPED_PAIRS = 0.01, 0.1, 0.1
"""Collapsed: this share of the pairs lie within `_CLUMP` of the map's width, but `_APART` of the table's apart."""

_FLAT = 1e-3
"""An axis this much shorter than the first holds nothing."""

_AT_START = 1e-3
"""A map within this share of its size from the classical one has not left it."""

_ALONG = 0.9
"""The cosine from which a map's departure from its start is a step down the slope of stress."""

_UNIT_RADIUS = 1e-6
"""monoMDS centres its map and gives it a root mean square radius of 1. No other map is that by chance."""


class Convergence(msgspec.Struct, frozen=True, kw_only=True):
    """How near a map is to a local minimum of one ``objective``, on ``objects`` objects.

    ``stress`` and ``further`` are Kruskal's stress-1, Sammon's stress, or for a metric map √(Σ (δ − d)² / Σ δ²).
    """

    objective: Objective
    ties: Ties | None
    converged: bool
    stress: float
    further: float
    """What more steps reach."""
    collapsed: bool
    """The points lie in a few clumps, or in fewer dimensions than the map has."""
    at_start: bool
    """It is the classical map, or one small step from it."""
    normalised: bool
    """It fits the table after that is scaled to a mean square of 1, as R's smacof does."""
    objects: int


@dataclass(frozen=True, eq=False)
class Run:
    """More steps on one objective, from the scaled map Y. ``classical`` is the classical map of the same objects."""

    objective: Objective
    truth: StressTruth
    Y: Doubles
    classical: Doubles
    normalised: bool
    sampled: bool
    factor: float
    """What the saved map was multiplied by, to be in the table's units."""
    astray: dict[int, Doubles] = field(default_factory=dict)
    """For a sample of a large map, the objects of all the map that are out of place, each with its place in it."""

    @cached_property
    def descent(self) -> Descent:
        """Where the steps lead."""
        n = len(self.Y)
        return descend(
            self.truth, self.Y, _STEPS_IF_SMALL if n <= _SMALL else STEPS if n <= _LARGE else _STEPS_IF_LARGE
        )

    @cached_property
    def _step(self) -> Doubles:
        """How one step moves each point, apart from changing the size of a non-metric map."""
        after = self.truth.step(self.Y)
        return (after * norm(self.Y) / (norm(after) or 1) if self.truth.ordinal else after) - self.Y

    @cached_property
    def end(self) -> float:
        """The map's relative stress."""
        return self.truth.misfit(self.Y)

    @cached_property
    def _after_step(self) -> float:
        return self.truth.misfit(self.Y + self._step)

    @property
    def is_level(self) -> bool:
        """Whether one more step gains so little that a stopping rule would have ended here."""
        return self.end**2 - self._after_step**2 <= _LEVEL_SHARE * self.end**2 + _LEVEL_MARGIN

    @property
    def gain(self) -> float:
        """The share of the squared stress that one more step removes."""
        return 1 - (self._after_step / self.end) ** 2 if self.end else 0.0

    @cached_property
    def pulled(self) -> list[int]:
        """The few points that stand where no converged map would have them. A sample cannot show that."""
        if self.sampled:
            return []
        return outliers(np.linalg.norm(self._step, axis=1), _PULLED * norm(self.Y) / math.sqrt(len(self.Y)))

    @cached_property
    def strays(self) -> list[int]:
        """The few points that one step pulls at, or that all the steps move far, while the others stay."""
        return self.pulled or moved_far(self.Y, aligned_on_most(self.descent.map, self.Y, scale=True))

    @cached_property
    def beats_classical(self) -> bool:
        """Whether it has gained much of what there is to gain on the classical map."""
        start, end = self.truth.misfit(self.classical) ** 2, self.end**2
        return start > end and start - end >= _OF_CLASSICAL * (start - self.descent.further**2)

    @cached_property
    def converged(self) -> bool:
        """Whether it is near a minimum. The suite's margin alone would admit many a classical map, which is no fit."""
        if not self.is_level:
            return False
        is_minimum = self.descent.further**2 >= (1 - _RIVAL_MARGIN) * self.end**2
        departed = self.beats_classical or self.end <= _PERFECT or is_minimum
        # A minimum that is worse than the classical map is still a minimum.
        poor = self.descent.further >= self.truth.misfit(self.classical)
        return self.descent.settled and (departed or poor) and not self.pulled and not self.astray

    def along_first_step(self) -> float:
        """The cosine between the map's departure from the classical one and a step down this objective."""
        departure = self.Y - aligned(self.classical, self.Y, scale=self.truth.ordinal)
        return float(np.vdot(departure, self._step)) / (norm(departure) * norm(self._step) or 1)

    def disparities(self) -> Doubles:
        """The table that the map's distances are fitted to."""
        truth = self.truth
        return square(truth.disparities(pair_distances(self.Y)), len(self.Y)) if truth.ordinal else truth.table

    def summary(self, *, converged: bool) -> Convergence:
        """What a report says of it."""
        power = 2 if self.objective == "sammon" else 1
        offset = norm(self.Y - aligned(self.classical, self.Y, scale=self.truth.ordinal))
        return Convergence(
            objective=self.objective,
            ties=self.truth.ties if self.truth.ordinal else None,
            converged=converged,
            stress=self.descent.end**power,
            further=self.descent.further**power,
            collapsed=self._collapsed(),
            at_start=not converged and offset <= _AT_START * norm(self.Y),
            normalised=self.normalised,
            objects=len(self.Y),
        )

    def _collapsed(self) -> bool:
        mapped, given = pair_distances(self.Y), self.truth.table[pairs(len(self.Y))]
        clumped = (mapped <= _CLUMP * mapped.max()) & (given >= _APART * given.max())
        own, true = (np.linalg.svd(Z, compute_uv=False) for Z in (self.Y, self.classical))
        flat = own[-1] <= _FLAT * own[0] and true[-1] >= _APART * true[0] and self.descent.end > _PERFECT
        return bool(clumped.mean() >= _CLUMPED_PAIRS or flat)


class StressMaps:
    """The three objectives on one map. Both maps are finite and in the table's units."""

    def __init__(self, table: Scaled, Y: Doubles, classical: Doubles) -> None:
        self._table, self._given, self._classical = table, Y, classical

    @property
    def takes_whole_steps(self) -> bool:
        """Whether the table is small enough for steps on all of it."""
        return len(self._table) <= JUDGED_UP_TO

    @cached_property
    def _sample(self) -> Objects:
        """The objects that the objectives are compared on. They do not all coincide, in the table or in the map."""
        sample, Y = spaced(len(self._table), _COMPARED_ON), self._given
        if self._table[np.ix_(sample, sample)].any() and np.ptp(Y[sample], axis=0).any():
            return sample
        furthest = divmod(int(self._table.table.values.argmax()), len(Y))
        return np.union1d(sample, [*furthest, *Y.argmin(axis=0), *Y.argmax(axis=0)])

    def _run(self, objective: Objective, ties: Ties, sample: Objects) -> Run:
        n = len(self._table)
        D, Y = self._table[np.ix_(sample, sample)], self._given[sample]
        width = abs(Y - Y.mean(axis=0)).max()
        Y = (Y - Y.mean(axis=0)) / width
        given, mapped = D[pairs(len(D))], pair_distances(Y)
        fitting = float(given @ mapped / (mapped @ mapped)) or 1.0
        size, as_normalised = float(self._table.down(width)), width * math.sqrt(given @ given / len(given))
        normalised = objective == "metric" and abs(as_normalised / fitting - 1) < min(
            _SAME_SIZE, abs(size / fitting - 1)
        )
        # Only the shape of a non-metric map counts.
        size = fitting if objective == "nonmetric" else as_normalised if normalised else size
        truth = StressTruth(
            table=D,
            shift=self._table.power,
            weights=None if objective != "sammon" or given.all() else (D > 0).astype(float),
            formula=_FORMULAS[objective],
            ties=ties,
            ordinal=objective == "nonmetric",
            start=None,
            best=None,
            max_iter=math.inf,
        )
        classical = self._table.down(self._classical[sample])
        factor = float(self._table.up(size) / width)
        return Run(objective, truth, Y * size, classical - classical.mean(axis=0), bool(normalised), len(D) < n, factor)

    @cached_property
    def runs(self) -> list[Run]:
        """A run for each objective, and for each rule for ties if the table has any."""
        found = [self._run(objective, "secondary", self._sample) for objective in _FORMULAS]
        given = found[0].truth.used
        distinct = len(np.unique(given))
        # If all distances are equal, primary ties would let any map fit.
        if 1 < distinct < len(given):
            found.insert(-1, self._run("nonmetric", "primary", self._sample))
        return found

    def of(self, objective: Objective) -> Run:
        """The run of this objective that the map is nearest to the end of."""
        return min((run for run in self.runs if run.objective == objective), key=lambda run: run.gain)

    @cached_property
    def nearest(self) -> Run:
        """The run that gains least. A perfect fit is called metric, which says the most."""
        metric = self.of("metric")
        if metric.end > _PERFECT or not metric.is_level:
            return min(self.runs, key=lambda run: run.gain)
        sammon = self.of("sammon")
        return sammon if sammon.gain <= _RIVAL_MARGIN < metric.gain else metric

    def has_converged(self, run: Run) -> bool:
        """Whether the map is a minimum of this run's objective, and not merely near one because it is another's."""
        own = run.end <= _PERFECT or run.gain <= _RIVAL_FACTOR * self.nearest.gain + _RIVAL_MARGIN
        return own and run.converged

    def in_full(self, run: Run) -> Run:
        """The same run on all objects. If they are too many, the same run with those that are `astray`."""
        n = len(self._table)
        if not self.takes_whole_steps:
            return replace(run, astray=self._astray(run))
        return run if len(run.Y) == n else self._run(run.objective, run.truth.ties, np.arange(n))

    def _astray(self, run: Run) -> dict[int, Doubles]:
        Y, everyone = self._table.down(self._given * run.factor), np.arange(len(self._table))
        sample, usual = self._sample, spaced(len(Y), _SUSPECTS)
        rough = np.linalg.norm(Pulls(self._table, Y, run.truth, sample).moves(everyone, sample), axis=1)
        suspects = np.argsort(-rough)[:_SUSPECTS]
        # An object that is unlike all others needs disparities of its own.
        sample = np.union1d(sample, suspects)
        pulls = Pulls(self._table, Y, self._run(run.objective, run.truth.ties, sample).truth, sample)
        own, others = (np.linalg.norm(pulls.moves(rows, everyone), axis=1) for rows in (suspects, usual))
        radius = norm(run.Y) / math.sqrt(len(run.Y))
        strays = suspects[own > max(_PULLED * radius, STANDS_OUT * float(np.median(others)))]
        places = Y[strays]
        for _ in range(_STEPS_ALONE):
            places = places + pulls.moves(strays, sample, places)
        return dict(zip(strays.tolist(), self._table.up(places) / run.factor, strict=True))

    def likely(self) -> Run | None:
        """The run of the method that made the map, even if that stopped early. None if nothing points to one."""
        if self.nearest.gain <= _RIVAL_MARGIN or self.nearest.converged or self.nearest.beats_classical:
            return self.nearest
        radius = norm(self._given) / math.sqrt(len(self._given))
        from_vegan = abs(radius - 1) < _UNIT_RADIUS and abs(self._given.mean(axis=0)).max() < _UNIT_RADIUS
        if from_vegan and self._given.shape[1] > 1:
            return self._with_primary_ties()
        if not self.takes_whole_steps:  # the sample would hardly hold any strays
            return None
        # A few samples that are far out of place can make a converged map fit worse than the classical one.
        return next((run for run in (self.nearest, self.of("nonmetric")) if run.strays), None)

    def _with_primary_ties(self) -> Run:
        """vegan's rule. Without ties the two rules are one."""
        return next(run for run in self.runs if run.truth.ordinal)

    def first_step(self) -> Run | None:
        """The run of a method that made the map by one tiny step from the classical map, if one did."""
        if len(self._table) > _LARGE:
            return None
        run = max(self.runs, key=Run.along_first_step)
        return run if run.along_first_step() > _ALONG and not run.converged else None
