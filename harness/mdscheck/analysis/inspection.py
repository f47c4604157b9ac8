"""``mdscheck inspect``: is this table Euclidean, and how well can k dimensions show it?"""

import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import msgspec
import numpy as np

import mdsref
from mdscheck.analysis.distortion import Distortion, measure_distortion
from mdscheck.analysis.eigenpairs import eigenpairs
from mdscheck.analysis.features import table_of
from mdscheck.analysis.fit import Share, Strain, shares, strain
from mdscheck.analysis.mapstress import misfits
from mdscheck.analysis.remedies import Remedy, remedies
from mdscheck.analysis.resemblance import Resemblance, resemblance
from mdscheck.analysis.scaled import Scaled
from mdscheck.analysis.triangles import Metric, check_triangles
from mdscheck.analysis.witness import Witness, exact_witness, find_witness
from mdscheck.cases.format import Metric as Dissimilarity
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, Source, Table
from mdscheck.files.options import AS_FOUND
from mdscheck.operations.gram.truth import find_tie
from mdscheck.report import Freedom
from mdscheck.support.memory import require_memory
from mdsref.bounds import Doubles, centre, norm

STAGES = ("reading", "eigenvalues", "distances", "triangles", "verdict", "corrections")
"""What ``progress`` is called with, in order."""

_MATRICES = 2
"""How many n × n matrices a whole inspection holds at once, besides the table."""
_EXACT_BITS = 4_000
"""Exact arithmetic is used while n times the bits of an entry stays below this."""
_LEAST_BITS = 16
"""What even a small whole number counts as, since exact elimination lengthens it."""


class Inspection(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that ``inspect`` found. Objects are numbered from 0; lengths are in the table's units."""

    schema_version: int = 1
    name: str
    n: int
    k: int
    euclidean: bool
    """True if the table is Euclidean exactly or within the rounding of its digits."""
    verdict: Literal["exactly", "within_rounding", "not_euclidean"]
    """``within_rounding``: the search found no witness that rounding cannot explain."""
    exact_arithmetic: bool
    """Whether exact arithmetic was used. If not, a table that is ``within_rounding`` may be exactly so."""
    witness: Witness | None
    dimensions: int
    """The exact rank if the verdict is ``exactly``; otherwise the number of eigenvalues above ``noise``."""
    rounding: str
    taken_as_exact: bool
    """The entries are whole or very short numbers, so no rounding was allowed for."""
    metric: Metric
    eigenvalues: tuple[float, ...]
    """All n, descending, in units of ``unit``². Those that arithmetic cannot tell from zero are zero."""
    unit: float
    """1, unless the squares of the distances would not fit a double."""
    noise: float
    """The most that rounding can move an eigenvalue."""
    negative_count: int
    """How many eigenvalues lie below −``noise``."""
    negative_share: float
    """Σ|λ| over the negative eigenvalues, divided by Σ|λ| over all."""
    tie_at_cut: bool
    """λ_k and λ_k+1 cannot be told apart, so right maps may differ even in their distances."""
    shares: tuple[Share, ...]
    mardia: float | None
    strain: Strain
    distortion: Distortion
    labels: tuple[str, ...] | None
    coordinates: tuple[tuple[float, ...], ...]
    """The classical map, n × k. An axis without a positive eigenvalue is zero."""
    notes: tuple[str, ...]
    remedies: tuple[Remedy, ...] = ()
    """For a table that is not Euclidean: both corrections and the square root."""
    looks_like: Resemblance | None = None
    misfit: tuple[float, ...] = ()
    """For each object, the root mean square error of its distances in the map."""


@dataclass(frozen=True)
class _Spectrum:
    values: Doubles
    coordinates: Doubles
    lowest: Doubles
    noise: float


def inspect(
    source: "Source | Table",
    k: int = 2,
    *,
    metric: Dissimilarity | None = None,
    transpose: bool = False,
    reading: Reading = AS_FOUND,
    progress: Callable[[str], object] | None = None,
) -> Inspection:
    """Read a table, and examine it and its classical map with k axes.

    With a ``metric``, ``source`` is raw data, with its objects in columns if ``transpose``. ``reading`` settles what
    the file leaves open. ``progress`` is told the name of each stage as it starts.
    """
    announce = progress or (lambda stage: None)
    k = _checked(k)
    announce("reading")
    table = table_of(source, reading, metric, transpose=transpose)
    scaled = Scaled.of(table)
    n = len(scaled)
    if k > n:
        raise MdscheckError(f"k is {k}, but {table.name} has only {n} objects.")

    announce("eigenvalues")
    spectrum = _solve(scaled, k)
    values, noise = spectrum.values, spectrum.noise
    announce("distances")
    distortion = measure_distortion(scaled, spectrum.coordinates)
    announce("triangles")
    heaviest = np.argsort(-np.abs(spectrum.lowest), kind="stable").tolist()
    distorted = [i for pair in distortion.worst[:2] for i in pair.objects]
    triangles = check_triangles(scaled, heaviest[:4] + distorted + heaviest)

    announce("verdict")
    suspects = triangles.worst.objects if triangles.worst and not triangles.holds else ()
    witness = find_witness(scaled, spectrum.lowest, suspects)
    notes = table.notes + (_whole_number_note(scaled, spectrum, suspects) if witness else ())
    exact = not witness and _is_affordable(table)
    rank, witness = _decide_exactly(scaled) if exact else (None, witness)
    explained = shares(values, k)
    announce("corrections")
    cures = remedies(scaled, values, k) if witness else ()
    odd = cures and not triangles.holds
    coordinates = scaled.up(spectrum.coordinates)
    return Inspection(
        name=table.name,
        n=n,
        k=k,
        euclidean=witness is None,
        verdict="not_euclidean" if witness else "within_rounding" if rank is None else "exactly",
        exact_arithmetic=exact,
        witness=witness,
        dimensions=int((values > noise).sum()) if rank is None else rank,
        rounding=table.rounding.description,
        taken_as_exact=table.rounding.looks_exact,
        metric=triangles if rank is None else msgspec.structs.replace(triangles, holds=True),
        eigenvalues=tuple((values * scaled.square).tolist()),
        unit=scaled.unit,
        noise=noise * scaled.square,
        negative_count=int((values < -noise).sum()),
        negative_share=float(np.maximum(-values, 0).sum() / (np.abs(values).sum() or 1)),
        tie_at_cut=find_tie(values, k, gap=2 * noise, floor=noise) is Freedom.TIE_AT_CUT,
        shares=explained,
        mardia=explained[0].total if explained else None,
        strain=strain(values, k, scaled.power),
        distortion=distortion,
        labels=table.labels,
        coordinates=tuple(map(tuple, coordinates.tolist())),
        notes=notes,
        remedies=cures,
        looks_like=resemblance(scaled, root_is_euclidean=cures[-1].euclidean != "no") if odd else None,
        misfit=tuple(scaled.up(misfits(scaled.lengths, spectrum.coordinates)).tolist()),
    )


def _checked(k: int) -> int:
    if not isinstance(k, int | np.integer) or k < 1:
        raise MdscheckError(f"k must be a whole number of at least 1, not {k!r}.")
    return operator.index(k)


def _solve(table: Scaled, k: int) -> _Spectrum:
    require_memory(_MATRICES * table.table.values.nbytes, f"finding all eigenvalues for {len(table):,} objects")
    E = table[:]
    E *= E
    arithmetic, noise = table.noise(norm(E))
    values, vectors, lowest = eigenpairs(centre(E), k)
    values[np.abs(values) <= arithmetic] = 0
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), range(k)])
    coordinates = vectors * signs * np.sqrt(np.maximum(values[:k], 0)) + 0.0
    return _Spectrum(values, coordinates, lowest, noise)


def _is_affordable(table: Table) -> bool:
    n, rounding = len(table.values), table.rounding
    if n > _EXACT_BITS // _LEAST_BITS:
        return False
    positive = table.values[table.values > 0]
    if not positive.size:
        return True
    if rounding.is_decimal and rounding.decimals is not None:
        bits = np.log2(positive.max()) + rounding.decimals * np.log2(10)
    else:
        bits = np.log2(positive.max()) - np.log2(positive.min()) + sys.float_info.mant_dig
    return bool(n * bits <= _EXACT_BITS)


def _decide_exactly(scaled: Scaled) -> tuple[int | None, Witness | None]:
    """The rank if the table is exactly Euclidean; or a witness if it is not and has no rounding to blame."""
    table = scaled.table
    meaning = repr if table.rounding.is_decimal else float
    exact = np.array([[Fraction(meaning(entry)) for entry in row] for row in table.values.tolist()])
    euclidean, rank, x = mdsref.euclidean(exact)
    if euclidean:
        return rank, None
    blameless = table.rounding.looks_exact and table.rounding.is_decimal
    return None, exact_witness(scaled, exact, x) if x and blameless else None


def _whole_number_note(scaled: Scaled, spectrum: _Spectrum, suspects: tuple[int, ...]) -> tuple[str, ...]:
    """Large whole numbers, such as kilometres, may be rounded measurements and not counts."""
    measured = scaled.as_measured()
    if measured is scaled or find_witness(measured, spectrum.lowest, suspects):
        return ()
    return ("If these whole numbers are rounded measurements, that rounding could explain the witness.",)
