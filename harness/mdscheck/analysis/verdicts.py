"""What ``verify`` returns. Objects are numbered from 0, and axes from 1."""

import msgspec

from mdscheck.analysis.alignment import Alignment
from mdscheck.analysis.allowances import Excuse, Shortfall
from mdscheck.analysis.causes import Nearest
from mdscheck.analysis.mapstress import MapStress
from mdscheck.analysis.methods import Asked, Correction, Method, Verdict
from mdscheck.analysis.placement import Misplaced
from mdscheck.analysis.reported import Claim
from mdscheck.analysis.scalings import Scaling
from mdscheck.analysis.stressmaps import Convergence
from mdscheck.report import Check, Freedom

Points = tuple[tuple[float, ...], ...]


class Weights(msgspec.Struct, frozen=True):
    """The least and the greatest weight, as shares of their sum, and whether they came from the map itself."""

    least: float
    greatest: float
    recovered: bool


class Plot(msgspec.Struct, frozen=True, kw_only=True):
    """What a page draws, in the units of the user's files."""

    headings: tuple[str, ...]
    coordinates: Points
    """The map's first axes. An axis of NaN is zero."""
    expected: Points | None
    """Where the samples should be, if the map is not right and that is known."""
    eigenvalues: tuple[float, ...]
    """The table's, descending, in units of ``unit``²: all n, or on a large table only the leading ones."""
    unit: float
    shepard: tuple[tuple[float, float], ...]
    """(given, mapped) for up to 2,000 pairs."""


class Verification(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict on one map as a map of the method ``asked``, and what the map is, whatever was asked."""

    schema_version: int = 2
    table: str
    name: str
    n: int
    k: int
    verdict: Verdict
    passed: bool
    """Whether every map that was given is right."""
    asked: Asked
    method: Method | None
    """None if it is no map that is known, or has too few digits to tell."""
    axes: tuple[int, ...]
    correction: Correction | None = None
    constant: float | None = None
    scaling: Scaling | None = None
    weights: Weights | None = None
    convergence: Convergence | None = None
    excuses: tuple[Excuse, ...] = ()
    shortfall: Shortfall | None = None
    rounding: str
    table_rounding: str
    missing: tuple[str, ...] = ()
    """The table's samples that the map lacks. Only one of two maps that are compared may lack any."""
    extra: tuple[str, ...] = ()
    """The map's samples that the table lacks."""
    checks: list[Check]
    claims: tuple[Claim, ...] = ()
    cause_id: str = ""
    cause: str = ""
    evidence: str = ""
    fix: str = ""
    factors: tuple[float, ...] = ()
    """How many times too long each axis is, where that is all that is wrong."""
    nearest: Nearest | None = None
    misplaced: tuple[Misplaced, ...] = ()
    labels: tuple[str, ...]
    """The table's, or else positions from 1."""
    misfit: tuple[float, ...] = ()
    """For each sample, the root mean square error of its distances, against what its method fits them to."""
    stress: MapStress | None
    looks_like_stress: bool = False
    freedom: Freedom = Freedom.NONE
    notes: tuple[str, ...] = ()
    plot: Plot
    second: "Verification | None" = None
    alignment: Alignment | None = None
