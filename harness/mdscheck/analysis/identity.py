"""What a map is, and if it is nothing that is known, what is wrong with it. The method asked for plays no part."""

from dataclasses import dataclass

import numpy as np

from mdscheck.analysis import causes
from mdscheck.analysis.causes import Comparison, Geometry
from mdscheck.analysis.eigenmaps import Eigenmaps, Match
from mdscheck.analysis.methods import Method
from mdscheck.analysis.stressmaps import Run, StressMaps

_FEWEST_FOR_STRESS = 3
"""Two objects fit any objective."""

_STRESS_FAULT = "stress-for-classical"


@dataclass(frozen=True, kw_only=True)
class Identity:
    """A map has a ``match`` among classical maps, or is the work of the stress method of ``run``, or neither."""

    match: Match | None = None
    run: Run | None = None
    comparison: Comparison | None = None
    """For a map that is neither, the classical map that it is nearest to."""
    cause: str = ""
    factors: tuple[float, ...] = ()

    @property
    def method(self) -> Method | None:
        """The name that ``--method`` has for it."""
        if self.match:
            return self.match.attempt.method if self.match.outcome.verdict == "pass" else None
        return self.run.objective if self.run else None


def stress_maps(search: Eigenmaps) -> StressMaps | None:
    """The stress methods on the map of this search. None if stress is undefined for it."""
    Y, largest = search.saved.values, search.table.largest
    if len(Y) < _FEWEST_FOR_STRESS or not np.isfinite(Y).all() or not np.ptp(Y, axis=0).any() or not largest:
        return None
    truth = search.plain.saved.problem.truth
    leading = np.ldexp(truth.coordinates()[:, : Y.shape[1]], truth.shift)
    return StressMaps(search.scaled, Y, np.pad(leading, ((0, 0), (0, Y.shape[1] - leading.shape[1]))))


def identify(search: Eigenmaps, stress: StressMaps | None) -> Identity:
    """The identity of the map of this ``search``. ``stress`` is that of `stress_maps`."""
    match = search.identify()
    if match and match.outcome.verdict == "pass":
        # isoMDS may stop after a step so short that single precision would explain it.
        doubtful = match.outcome.excuses and match.attempt.method == "classical"
        run = stress.first_step() if stress and doubtful else None
        return Identity(run=run) if run else Identity(match=match)
    if not np.isfinite(search.saved.values).all():
        return Identity(cause=causes.diagnosed(search.plain) or Geometry.UNKNOWN)
    if match:
        # Too coarse a table leaves any map undecided, even one that has plainly converged.
        run = stress.likely() if stress and match.outcome.excuses else None
        return Identity(run=run) if run and run.converged and run.beats_classical else Identity(match=match)
    if match := causes.other_axes(search):
        return Identity(match=match, cause=Geometry.OTHER_AXES)
    return _without_a_match(search, stress)


def _without_a_match(search: Eigenmaps, stress: StressMaps | None) -> Identity:
    comparison = causes.compare_with_nearest(search)
    if comparison.misplaced and comparison.exact:
        return Identity(comparison=comparison, cause=Geometry.MISPLACED)
    if factors := causes.axis_factors(search):
        if comparison.close and comparison.attempt is not search.plain and not causes.is_uniform(factors):
            return Identity(comparison=comparison, cause=Geometry.NEAR)
        cause = Geometry.STRETCHED if causes.is_uniform(factors) else Geometry.AXIS_LENGTHS
        return Identity(comparison=comparison, cause=cause, factors=factors)
    fault = causes.diagnosed(search.plain)
    if fault and fault != _STRESS_FAULT:
        return Identity(comparison=comparison, cause=fault)
    if not comparison.misplaced and causes.is_approximate(search):
        return Identity(comparison=comparison, cause=Geometry.APPROXIMATE)
    if comparison.close and comparison.attempt is not search.plain:
        return Identity(comparison=comparison, cause=Geometry.MISPLACED if comparison.misplaced else Geometry.NEAR)
    principal = causes.has_principal_axes(search.saved.values)
    # Of the stress methods only vegan's NMDS turns its map to principal axes.
    if stress and (run := stress.likely()) and (run.converged or run.truth.ordinal or not principal):
        return Identity(run=run)
    if comparison.misplaced:
        return Identity(comparison=comparison, cause=Geometry.MISPLACED)
    if comparison.close:
        return Identity(comparison=comparison, cause=Geometry.NEAR)
    return Identity(comparison=comparison, cause=Geometry.OTHER_TABLE if principal else Geometry.UNKNOWN)
