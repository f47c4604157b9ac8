"""What ``inspect`` returns. Objects are numbered from 0, and lengths are in the table's units."""

from typing import Literal

import msgspec

from mdscheck.analysis.distortion import Distortion
from mdscheck.analysis.fit import Share, Strain
from mdscheck.analysis.remedies import Remedy
from mdscheck.analysis.resemblance import Resemblance
from mdscheck.analysis.triangles import Metric
from mdscheck.analysis.witness import Witness


class Examined(msgspec.Struct, frozen=True, kw_only=True):
    """What is found for a table of any size."""

    schema_version: int = 1
    name: str
    n: int
    k: int
    witness: Witness | None
    rounding: str
    taken_as_exact: bool
    """The entries are whole or very short numbers, so no rounding was allowed for."""
    metric: Metric
    eigenvalues: tuple[float, ...]
    """Descending, in units of ``unit``². Those that arithmetic cannot tell from zero are zero."""
    unit: float
    """1, unless the squares of the distances would not fit a double."""
    noise: float
    """The most that rounding can move an eigenvalue."""
    tie_at_cut: bool
    """λ_k and λ_k+1 cannot be told apart, so right maps may differ even in their distances."""
    shares: tuple[Share, ...]
    distortion: Distortion
    labels: tuple[str, ...] | None
    coordinates: tuple[tuple[float, ...], ...]
    """The classical map, n × k. An axis without a positive eigenvalue is zero."""
    notes: tuple[str, ...]
    misfit: tuple[float, ...] = ()
    """For each object, the root mean square error of its distances in the map."""
    left_out: tuple[str, ...] = ()
    """The fields of an `Inspection` that were not computed."""


class Inspection(Examined, frozen=True, kw_only=True):
    """What follows from all n ``eigenvalues``."""

    euclidean: bool
    """True if the table is Euclidean exactly or within the rounding of its digits."""
    verdict: Literal["exactly", "within_rounding", "not_euclidean"]
    """``within_rounding``: the search found no witness that rounding cannot explain."""
    exact_arithmetic: bool
    """Whether exact arithmetic was used. If not, a table that is ``within_rounding`` may be exactly so."""
    dimensions: int
    """The exact rank if the verdict is ``exactly``; otherwise the number of eigenvalues above ``noise``."""
    negative_count: int
    """How many eigenvalues lie below −``noise``."""
    negative_share: float
    """Σ|λ| over the negative eigenvalues, divided by Σ|λ| over all."""
    mardia: float | None
    strain: Strain
    remedies: tuple[Remedy, ...] = ()
    """For a table that is not Euclidean: both corrections and the square root."""
    looks_like: Resemblance | None = None


class Overview(Examined, frozen=True, kw_only=True):
    """What follows from the two ends of the spectrum. ``eigenvalues`` are the leading ones.

    ``shares`` are of the trace, and ``metric`` is about all triples among its ``starts`` most suspect objects.
    """

    euclidean: Literal[False] | None
    """None if no witness was found, which this search cannot take for proof that there is none."""
    verdict: Literal["not_euclidean", "open"]
    most_negative: tuple[float, ...]
    """Estimates of the lowest eigenvalues below −``noise``, the lowest first. The true ones are no higher."""
    floor: float
    """No eigenvalue is below this."""
