"""``mdscheck inspect`` on a large table: the two ends of its spectrum, from a few passes and with no second matrix."""

from collections.abc import Callable

import msgspec
import numpy as np

from mdscheck.analysis.distortion import measure_distortion
from mdscheck.analysis.examined import Inspection, Overview
from mdscheck.analysis.fit import share_of_trace
from mdscheck.analysis.mapped import classical_map
from mdscheck.analysis.mapstress import misfits
from mdscheck.analysis.scaled import Scaled
from mdscheck.analysis.triangles import Metric, check_triangles
from mdscheck.analysis.witness import find_witness
from mdscheck.operations.gram.matrix import Gram
from mdscheck.operations.gram.truth import find_tie
from mdscheck.report import Freedom
from mdsref.bounds import Doubles
from mdsref.krylov import Search

_LISTED = 6
"""So many eigenvalues are sought at each end, besides those of the map."""

_SETTLED = 1e-4
"""An eigenvalue whose residual is this share of it is right to about six digits."""

_ROUGHLY = 0.03
"""The same for about two digits, which is what the negative ones are sought to."""

_MOST_STEPS = 14
"""The negative eigenvalues are left as they are after so many passes in all."""

_SUSPECTS = 300
"""All triples among so many objects are checked."""

_LEFT_OUT = tuple(field for field in Inspection.__struct_fields__ if field not in Overview.__struct_fields__)


def overview(table: Scaled, k: int, announce: Callable[[str], object]) -> Overview:
    """Examine a large table that is not all zeros, and its map with k axes. ``announce`` is told each stage."""
    announce("eigenvalues")
    gram = Gram(table.lengths)
    arithmetic, noise = table.noise(gram.size)
    search = gram.search(k)
    values, vectors = _leading(gram, search)
    values = np.where(abs(values) > arithmetic, values, 0)
    negative, lowest = _most_negative(search, noise)
    Y = classical_map(values, vectors)

    announce("distances")
    distortion = measure_distortion(table, Y)
    announce("triangles")
    distorted = [i for pair in distortion.worst for i in pair.objects]
    triangles = _check_among(table, [*distorted, *np.argsort(-abs(lowest))[:_SUSPECTS].tolist()])
    announce("verdict")
    suspects = triangles.worst.objects if triangles.worst and not triangles.holds else ()
    witness = find_witness(table, lowest, suspects, small=not negative.size)
    following = np.append(values[:k], search.values[k])
    return Overview(
        name=table.table.name,
        n=len(table),
        k=k,
        euclidean=False if witness else None,
        verdict="not_euclidean" if witness else "open",
        witness=witness,
        rounding=table.table.rounding.description,
        taken_as_exact=table.table.rounding.looks_exact,
        metric=triangles,
        eigenvalues=tuple((values * table.square).tolist()),
        most_negative=tuple((negative * table.square).tolist()),
        floor=search.floor() * table.square,
        unit=table.unit,
        noise=noise * table.square,
        tie_at_cut=find_tie(following, k, gap=2 * noise, floor=noise) is Freedom.TIE_AT_CUT,
        shares=(share_of_trace(values, k, gram.trace),),
        distortion=distortion,
        labels=table.table.labels,
        coordinates=tuple(map(tuple, table.up(Y).tolist())),
        notes=table.table.notes,
        misfit=tuple(table.up(misfits(table.lengths, Y)).tolist()),
        left_out=_LEFT_OUT,
    )


def _settled(search: Search, which: slice, share: float) -> Doubles:
    """These values of the search, up to the first whose residual is more than this share of it."""
    values = search.values[which]
    unsettled = np.linalg.norm(search.pairs(which)[1], axis=0) > share * abs(values)
    return values[~np.logical_or.accumulate(unsettled)]


def _leading(gram: Gram, search: Search) -> tuple[Doubles, Doubles]:
    """The map's eigenvalues with any more that have settled, and the map's vectors to full precision."""
    k = search.count
    while search.columns_left:
        search.improve()
        V, residuals = search.pairs(slice(k))
        if search.is_rounding(residuals):
            return np.append(search.values[:k], _settled(search, slice(k, k + _LISTED), _SETTLED)), V
    found = gram.leading_by(search)
    return found.values[:k], found.vectors[:, :k]


def _most_negative(search: Search, noise: float) -> tuple[Doubles, Doubles]:
    """Estimates of the eigenvalues below −noise, and the vector of the lowest eigenvalue."""
    last = slice(None, -_LISTED - 1, -1)
    while search.columns_left and search.steps < _MOST_STEPS and not _settled(search, last, _ROUGHLY).size:
        search.improve(lowest=True)
    values = search.values[last][: max(1, len(_settled(search, last, _ROUGHLY)))]
    return values[values < -noise], search.pairs(slice(-1, None))[0][:, 0]


def _check_among(table: Scaled, suspects: list[int]) -> Metric:
    """The triangle inequality, for all triples among these objects."""
    objects = np.unique(suspects)
    found = check_triangles(Scaled.of(table.table.among(objects.tolist())), range(len(objects)))
    assert found.worst
    worst = msgspec.structs.replace(found.worst, objects=tuple(objects[list(found.worst.objects)].tolist()))
    return msgspec.structs.replace(found, exhaustive=False, worst=worst)
