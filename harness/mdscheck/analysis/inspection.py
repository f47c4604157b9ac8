"""``mdscheck inspect``: is this table Euclidean, and how well can k dimensions show it?"""

import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import msgspec
import numpy as np

import mdsref
from mdscheck.analysis.distortion import measure_distortion
from mdscheck.analysis.examined import Inspection, Overview
from mdscheck.analysis.features import table_of
from mdscheck.analysis.fit import shares, strain
from mdscheck.analysis.mapped import classical_map
from mdscheck.analysis.mapstress import misfits
from mdscheck.analysis.overview import overview
from mdscheck.analysis.remedies import remedies
from mdscheck.analysis.resemblance import resemblance
from mdscheck.analysis.scaled import Scaled
from mdscheck.analysis.triangles import check_triangles
from mdscheck.analysis.witness import Witness, exact_witness, find_witness
from mdscheck.cases.format import Metric as Dissimilarity
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, Source, Table
from mdscheck.files.options import AS_FOUND
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.truth import find_tie
from mdscheck.report import Freedom
from mdscheck.support.memory import require_memory
from mdsref.bounds import Doubles, centre, norm

STAGES = ("reading", "eigenvalues", "distances", "triangles", "verdict", "corrections")
"""What ``progress`` is called with, in order."""

WHOLE_UP_TO = 20_000
"""All eigenvalues take minutes at this n, and their time grows with its cube."""

_ROWS_PER_AXIS = 50
"""With more axes than one for so many objects, the leading eigenvalues cost nearly as much as all."""
_MATRICES = 2
"""How many n × n matrices a whole inspection holds at once, besides the table."""
_EXACT_BITS = 4_000
"""Exact arithmetic is used while n times the bits of an entry stays below this."""
_LEAST_BITS = 16
"""What even a small whole number counts as, since exact elimination lengthens it."""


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
    quick: bool = False,
    reading: Reading = AS_FOUND,
    progress: Callable[[str], object] | None = None,
) -> Inspection | Overview:
    """Read a table, and examine it and its classical map with k axes.

    Past 20,000 objects, or past 1,100 if ``quick``, only the ends of the spectrum are found, for an `Overview`.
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
    if n > (CHEAP_UP_TO if quick else WHOLE_UP_TO) and k <= min(n, WHOLE_UP_TO) // _ROWS_PER_AXIS and table.largest:
        return overview(scaled, k, announce)
    return _whole(scaled, k, announce)


def _whole(scaled: Scaled, k: int, announce: Callable[[str], object]) -> Inspection:
    table, n = scaled.table, len(scaled)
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
    # An overview need not wait for SciPy to load.
    from mdscheck.analysis.eigenpairs import eigenpairs

    require_memory(_MATRICES * table.table.values.nbytes, f"inspecting {len(table):,} objects without --quick")
    E = table[:]
    E *= E
    arithmetic, noise = table.noise(norm(E))
    values, vectors, lowest = eigenpairs(centre(E), k)
    values[np.abs(values) <= arithmetic] = 0
    return _Spectrum(values, classical_map(values, vectors), lowest, noise)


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
