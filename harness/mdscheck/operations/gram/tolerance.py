"""How far a classical map may be from the truth: what a target declares, what saving costs, and the sum of it."""

import math
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta
from typing_extensions import override

from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.rulings import Precision
from mdscheck.protocol.conventions import Conventions
from mdsref.bounds import norm

Listing = Literal["leading", "clipped", "all", "nonzero", "positive"]
Divisor = Literal["1", "n", "n-1"]
Total = Literal["absolute", "positive", "trace"]


class MapConventions(Conventions, frozen=True):
    """What a target may declare about a classical map. The caps keep a declaration from excusing a wrong one."""

    held_by: ClassVar = {"eigenvalues": ("eigenvalues",), "eigenvalue_divisor": ("eigenvalues",), "fit": ("fit",)}

    rank_cutoff: Annotated[float, Meta(ge=0, le=1e-3)] = 0.0
    tolerance: Annotated[float, Meta(ge=0, le=1e-2)] = 0.0
    oversampling: Annotated[int, Meta(ge=0)] | None = None
    eigenvalues: Listing = "leading"
    eigenvalue_divisor: Divisor = "1"
    fit: Total = "absolute"

    @override
    def strengths(self) -> dict[str, float]:
        oversampling = math.inf if self.oversampling is None else self.oversampling
        own = {"rank_cutoff": -self.rank_cutoff, "tolerance": -self.tolerance, "oversampling": oversampling}
        return super().strengths() | own


@dataclass(frozen=True)
class Slack:
    """What must be allowed for in a map that was saved to a file. Lengths are in the table's units."""

    whole: float = 0.0
    """How far saving can have moved the map, in the Frobenius norm."""
    row: float = 0.0
    """How far saving can have moved any one point."""
    table: float = 0.0
    """How far the table that the map was made from can be from this one, in any entry."""
    precision: Precision | None = None
    """The arithmetic that the map was made in, where its table does not show that."""


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """Everything that a judge may allow, in the truth's scaled units."""

    eps: float
    limit: float
    unit: float
    """One unit of rounding in an eigenvalue. A check fails beyond ``limit`` of them."""
    approximation: float
    """The error in an eigenvalue that an approximate solver or an uncertain table adds."""
    cutoff: float
    """The eigenvalue up to which an axis may be dropped; negative if none may."""
    negligible: float
    """The size up to which an eigenvalue may be taken for zero."""
    slack: float
    row_slack: float

    @classmethod
    def of(
        cls, truth: MapTruth, unit: float, precision: Precision, conventions: MapConventions, slack: Slack
    ) -> "Tolerance":
        """The tolerance for this truth, given one unit of rounding."""
        top, rounding = float(truth.leading().values[0]), precision.limit * unit
        whole, row, moved = np.ldexp([slack.whole, slack.row, slack.table], -truth.shift).tolist()
        cutoff = conventions.rank_cutoff * top + rounding if conventions.rank_cutoff else -1.0
        approximation = conventions.tolerance * top
        if moved:
            # Scaled entries are below 2, unless a constant was added to them.
            longest = max(2, truth.lengths.longest)
            approximation += truth.gram.n * moved * (longest + moved)
        if conventions.oversampling is not None:
            sizes = np.sort(abs(truth.complete().values))
            approximation += norm(sizes[: max(len(sizes) - truth.k - conventions.oversampling, 0)])
        return cls(
            eps=precision.eps,
            limit=precision.limit,
            unit=unit,
            approximation=approximation,
            cutoff=cutoff,
            negligible=max(rounding, cutoff) + conventions.tolerance * top,
            slack=whole,
            row_slack=row,
        )
