"""``mdscheck verify``: what is this map, and is it a right one of the method asked for?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import msgspec
import numpy as np

from mdscheck.analysis.alignment import align
from mdscheck.analysis.asked import Answer, answer_to
from mdscheck.analysis.causes import Geometry
from mdscheck.analysis.distortion import shepard_pairs
from mdscheck.analysis.eigenmaps import OPERATIONS, Eigenmaps, Match
from mdscheck.analysis.explanations import explain
from mdscheck.analysis.features import table_of
from mdscheck.analysis.identity import Identity, identify, stress_maps
from mdscheck.analysis.mapstress import measure_stress, misfits
from mdscheck.analysis.methods import Asked, Verdict
from mdscheck.analysis.placement import aligned_on_most, describe_misplaced
from mdscheck.analysis.reported import Claim, check_reported
from mdscheck.analysis.scaled import Scaled
from mdscheck.analysis.stressmaps import Run, StressMaps
from mdscheck.analysis.verdicts import Plot, Points, Verification, Weights
from mdscheck.analysis.weights import read_weights
from mdscheck.cases.format import Metric
from mdscheck.errors import MdscheckError
from mdscheck.files import Map, Reading, Source, Table, read_map
from mdscheck.files.options import AS_FOUND, check_choice
from mdscheck.operations.arrays import shifted
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.report import Freedom
from mdsref.bounds import Doubles

STAGES = ("reading", "judging", "stress")
"""What ``progress`` is called with, in order."""

_PLOTTED_AXES = 6
"""How many of a map's axes are kept for its page."""


@dataclass(frozen=True)
class _Question:
    method: Asked
    axes: tuple[int, ...] | None
    weights: Doubles | None


def verify(
    distances: "Source | Table",
    coordinates: Source,
    second: "Source | None" = None,
    *,
    method: Asked = "classical",
    axes: Sequence[int] | None = None,
    weights: "Source | None" = None,
    metric: Metric | None = None,
    transpose: bool = False,
    reading: Reading = AS_FOUND,
    map_reading: Reading = AS_FOUND,
    progress: Callable[[str], object] | None = None,
) -> Verification:
    """Judge a map, and perhaps a ``second``, against a table. Each is a path, an array or a DataFrame.

    ``method`` is what the maps must be to pass, ``axes`` the number of each column's axis from 1, and ``weights``
    those of a weighted map. With a ``metric``, ``distances`` is raw data, with its objects in columns if
    ``transpose``. ``reading`` and ``map_reading`` settle what the files leave open. ``progress`` is told each stage.
    """
    announce = progress or (lambda stage: None)
    check_choice("method", method, get_args(Asked))
    announce("reading")
    table = table_of(distances, reading, metric, transpose=transpose)
    sources = [source for source in (coordinates, second) if source is not None]
    maps = [read_map(source, table, map_reading, partial=second is not None) for source in sources]
    plain = Reading(encoding=map_reading.encoding, decimal=map_reading.decimal)
    masses = None if weights is None else read_weights(weights, table, plain)
    question = _Question(method, _checked_axes(axes, maps, table), masses)
    with np.errstate(all="ignore"):
        first, *others = (_on_shared_samples(table, saved, question, announce) for saved in maps)
        return _compared(maps, first, others[0]) if others else first


def _checked_axes(axes: Sequence[int] | None, maps: list[Map], table: Table) -> tuple[int, ...] | None:
    if axes is None:
        return None
    n = len(table.values)
    if len(set(axes)) != len(axes) or not all(isinstance(axis, int | np.integer) and 1 <= axis <= n for axis in axes):
        raise MdscheckError(f"axes must be distinct whole numbers from 1 to {n}, not {list(axes)}.")
    for saved in maps:
        if saved.values.shape[1] != len(axes):
            raise MdscheckError(f"{saved.name}: it has {saved.values.shape[1]} axes, but {len(axes)} are named.")
    return tuple(map(int, axes))


def _compared(maps: list[Map], first: Verification, second: Verification) -> Verification:
    if second.name == first.name:
        second = msgspec.structs.replace(second, name="the second map")
    alignment = None
    if first.stress and second.stress:
        kinds = [
            (one.method, one.correction, one.scaling, one.axes[: min(first.k, second.k)]) for one in (first, second)
        ]
        alike = kinds[0] == kinds[1] and first.method not in (None, "weighted") and not first.looks_like_stress
        # Right maps with as many axes can differ only by a tie, if only within the digits that they have.
        exact = first.k == second.k and not first.excuses and not second.excuses
        tied = alike and first.labels == second.labels and not first.extra and not second.extra
        tied = tied and (exact or Freedom.TIE_AT_CUT in (first.freedom, second.freedom))
        alignment = align(maps[0], maps[1], maps[0].labels or first.labels, tied=tied)
    return msgspec.structs.replace(first, second=second, alignment=alignment, passed=first.passed and second.passed)


def _on_shared_samples(
    table: Table, saved: Map, question: _Question, announce: Callable[[str], object]
) -> Verification:
    """A map of other samples than the table's is examined on those that they share, and gets no verdict."""
    if not table.labels or not saved.labels or table.labels == saved.labels:
        return _verified(table, saved, question, announce)
    place = {label: i for i, label in enumerate(saved.labels)}
    kept = [i for i, label in enumerate(table.labels) if label in place]
    labels = tuple(table.labels[i] for i in kept)
    rows = [place[label] for label in labels]
    points = replace(saved, values=saved.values[rows], errors=saved.errors[rows], labels=labels)
    found = _verified(table.among(kept), points, _Question("any", None, None), announce)
    known = set(table.labels)
    return msgspec.structs.replace(
        found,
        verdict="undecided",
        passed=False,
        asked=question.method,
        missing=tuple(label for label in table.labels if label not in place),
        extra=tuple(label for label in saved.labels if label not in known),
    )


def _cause(answer: Answer, identity: Identity, claims: tuple[Claim, ...], run: Run | None) -> str:
    if answer.verdict != "fail":
        return "" if all(claim.right for claim in claims) else Geometry.REPORTED
    if identity.cause:
        return identity.cause
    if identity.run and run and run.objective == identity.run.objective and not run.converged:
        return Geometry.NOT_CONVERGED
    return Geometry.OTHER_METHOD if identity.method else Geometry.UNKNOWN


def _verified(table: Table, saved: Map, question: _Question, announce: Callable[[str], object]) -> Verification:
    announce("judging")
    scaled = Scaled.of(table)
    found, fitted = _examined(scaled, saved, question)  # the Gram matrices are gone before the distances are sorted
    announce("stress")
    if not np.isfinite(saved.values).all():
        return found
    stress, own = measure_stress(scaled, saved.values)
    return msgspec.structs.replace(found, stress=stress, misfit=tuple((own if fitted is None else fitted).tolist()))


def _examined(scaled: Scaled, saved: Map, question: _Question) -> tuple[Verification, Doubles | None]:
    """All but the stress; and each sample's misfit, if the map's method fits something else than the table itself."""
    table, search = scaled.table, Eigenmaps(scaled, saved, question.axes, question.weights, question.method)
    stress = stress_maps(search)
    identity = identify(search, stress)
    answer = answer_to(question.method, search, stress, identity)
    match = identity.match if identity.method else None
    checks = answer.checks()
    claims: tuple[Claim, ...] = ()
    if match and table.largest:
        reported = check_reported(match, saved.reported)
        checks += [ruling.cited(OPERATIONS[match.attempt.basis].name) for _, ruling in reported]
        claims = tuple(claim for claim, _ in reported)

    run = _run_to_report(answer, identity, stress)
    converged = answer.verdict != "fail" if run is answer.run else bool(run and stress and stress.has_converged(run))
    cause_id = _cause(answer, identity, claims, run)
    words = explain(cause_id)
    verdict: Verdict = "fail" if cause_id else answer.verdict
    names = search.scaled.names(range(len(table.values)))
    rows, expected = _places(saved.values, identity, run, converged=converged)
    attempt = match.attempt if match else None
    outcome = (answer.match or match or Match(search.plain, search.plain.saved.strictly)).outcome
    found = Verification(
        table=table.name,
        name=saved.name,
        n=len(table.values),
        k=saved.values.shape[1],
        verdict=verdict,
        passed=verdict == "pass",
        asked=question.method,
        method=identity.method,
        axes=(attempt or search.plain).axes,
        correction=attempt.correction if attempt else None,
        constant=attempt.constant if attempt else None,
        scaling=attempt.scaling if attempt else None,
        weights=_weights(search, question) if identity.method == "weighted" else None,
        convergence=run.summary(converged=converged) if run else None,
        excuses=(match.outcome if match else outcome).excuses,
        shortfall=answer.match.attempt.saved.shortfall(outcome) if answer.match and verdict == "undecided" else None,
        rounding=saved.rounding.description,
        table_rounding=table.rounding.description,
        checks=checks,
        claims=claims,
        cause_id=str(cause_id),
        cause=words.cause,
        evidence=words.evidence,
        fix=words.fix,
        factors=identity.factors,
        nearest=identity.comparison.nearest(saved.values) if identity.comparison else None,
        misplaced=() if expected is None else describe_misplaced(rows, saved.values, expected, names),
        labels=names,
        stress=None,
        looks_like_stress=identity.run is not None,
        freedom=_freedom(scaled, search.plain.saved.problem.truth),
        notes=(*(f"Table: {note}" for note in table.notes), *(f"Map: {note}" for note in saved.notes)),
        plot=_plot(search, expected),
    )
    return found, _fitted_misfits(search, identity, run)


def _freedom(scaled: Scaled, truth: MapTruth) -> Freedom:
    """The ties that the table's digits cannot rule out. Most tables plainly have none, which spares a pass."""
    if truth.tie(gap=2 * scaled.most_noise(truth.gram.size), floor=0) is Freedom.NONE:
        return Freedom.NONE
    _, noise = scaled.noise(truth.gram.size)
    return truth.tie(gap=2 * noise, floor=noise)


def _run_to_report(answer: Answer, identity: Identity, stress: StressMaps | None) -> Run | None:
    """That of the method asked for, or of the map's own. A map that is nothing known may be an early NMDS."""
    if answer.run and (answer.verdict != "fail" or not identity.run or identity.run.objective == answer.run.objective):
        return answer.run
    if identity.run or not stress or identity.cause not in (Geometry.UNKNOWN, Geometry.OTHER_TABLE):
        return identity.run
    return stress.of("nonmetric") if stress.takes_whole_steps else None


def _places(Y: Doubles, identity: Identity, run: Run | None, *, converged: bool) -> tuple[list[int], Doubles | None]:
    """The misplaced rows of the map Y, and where all rows should be if that is known and they are not."""
    if run and run.astray:
        expected = Y.copy()
        expected[list(run.astray)] = list(run.astray.values())
        return list(run.astray), expected
    if identity.run and run and not converged and len(run.Y) == len(Y):
        return run.strays, aligned_on_most(run.descent.map, Y, scale=True)
    if comparison := identity.comparison:
        return comparison.misplaced if identity.cause == Geometry.MISPLACED else [], comparison.expected
    return [], None


def _weights(search: Eigenmaps, question: _Question) -> Weights:
    assert search.weights is not None
    return Weights(float(search.weights.min()), float(search.weights.max()), recovered=question.weights is None)


def _fitted_misfits(search: Eigenmaps, identity: Identity, run: Run | None) -> Doubles | None:
    if identity.match and identity.method not in (None, "classical", "weighted"):
        attempt = identity.match.attempt
        truth = attempt.saved.problem.truth
        Y = shifted(search.saved.values / attempt.factors, truth.shift)
        return np.ldexp(misfits(truth.lengths, Y), truth.shift)
    if not identity.run or not run or not (run.truth.ordinal or run.normalised):
        return None
    if len(run.Y) == len(search.scaled):
        return search.scaled.up(misfits(Lengths(run.disparities(), 0), run.Y))
    return search.scaled.up(misfits(search.scaled.lengths, search.scaled.down(search.saved.values * run.factor)))


def _plot(search: Eigenmaps, expected: Doubles | None) -> Plot:
    saved, table = search.saved, search.scaled
    Y = np.nan_to_num(saved.values)
    truth = search.plain.saved.problem.truth
    values = truth.spectrum().values
    headings = saved.headings or tuple(f"Axis {axis}" for axis in search.plain.axes)

    def points(values: Doubles) -> Points:
        return tuple(map(tuple, values[:, :_PLOTTED_AXES].tolist()))

    return Plot(
        headings=headings[:_PLOTTED_AXES],
        coordinates=points(Y),
        expected=None if expected is None else points(expected),
        eigenvalues=tuple((values * table.square).tolist()),
        unit=table.unit,
        shepard=shepard_pairs(table, shifted(Y, table.power), []),
    )
