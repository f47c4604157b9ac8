"""The verdict on a user's map, in an analyst's words."""

import math
import textwrap
from collections.abc import Iterator

from mdscheck.analysis.causes import Geometry
from mdscheck.analysis.verdicts import Verification
from mdscheck.operations.gram.rules import AXES
from mdscheck.render import mapkinds
from mdscheck.render.headings import WIDTH, under_headings
from mdscheck.render.samples import listing, short_names, worst_fitted
from mdscheck.report import Freedom
from mdscheck.support.output import one_line, plural

_NOTE_WIDTH = 600

_RELATIONS = {
    "same": "are the same",
    "reflection": "differ only by a reflection, since the direction of an axis is arbitrary",
    "rotation": "differ only by a rotation, so all their distances agree",
    "tie": "differ only by a tie: equal eigenvalues cross the cut, and each map takes other axes among them",
    "size": "have the same shape, and differ only in size and orientation",
    "different": "differ by more than a rotation, a reflection, a size or a tie",
}

_TOTALS = {"absolute": "absolute eigenvalues", "positive": "positive eigenvalues", "trace": "all eigenvalues"}


def headline(result: Verification) -> str:
    """What one map is, as a sentence."""
    name, table = one_line(result.name), one_line(result.table)
    name = name.capitalize() if name in ("the map", "the second map") else name
    if result.missing or result.extra:
        return f"{name} has other samples than {table}, so it gets no verdict."
    if result.method:
        wrong = " and ".join(claim.what for claim in result.claims if not claim.right)
        return f"{name} is {mapkinds.what_it_is(result, table)}{f', but its {wrong} are wrong' if wrong else ''}."
    if result.verdict == "pass":
        return f"{name} is a right {mapkinds.NOUNS[result.asked]} of {table}."
    if result.verdict == "undecided":
        whose = table if result.shortfall and result.shortfall.of == "table" else "it"
        return f"Whether {one_line(result.name)} is a right map of {table} is undecided: {whose} has too few digits."
    return f"{name} is not a {mapkinds.NOUNS[result.asked]} of {table}."


def sections(result: Verification) -> dict[str, list[str]]:
    """What follows the headline for one map, as paragraphs by heading. No heading is without one."""
    said = {
        "Verdict": _verdict,
        "Reading it": mapkinds.how_to_read,
        "Wrong": _wrong,
        "Reported": _reported,
        "Convergence": mapkinds.convergence,
        "Samples": _samples,
        "Stress": _stress,
        "Files": _files,
    }
    return {title: found for title, paragraphs in said.items() if (found := list(paragraphs(result)))}


def _verdict(result: Verification) -> Iterator[str]:
    if result.missing or result.extra:
        for labels, which in ((result.missing, "It lacks"), (result.extra, "The table lacks")):
            if labels:
                yield f"{which} {listing(short_names(labels))}."
        kind = mapkinds.what_it_is(result, "their table") if result.method else "no known map of their table"
        yield f"On the {result.n:,} samples that they share, it is {kind}."
    elif result.verdict == "undecided":
        yield _undecided(result)
    elif result.verdict == "pass":
        yield f"It passes as --method {result.asked}."
    else:
        option = _accepting_option(result)
        yield f"It fails as --method {result.asked}." + (f" To accept it, add {option}." if option else "")
    if "table-rounded" in result.excuses:
        yield (
            f"It seems to have been made before the table was rounded ({result.table_rounding}): it differs from "
            "this table's own map by no more than that rounding explains."
        )
    if "single-precision" in result.excuses:
        yield "It is as accurate as work in single precision is, which is less than the digits that it shows."
    if result.method and not result.looks_like_stress and result.freedom is Freedom.TIE_AT_CUT:
        yield "Its last axis ties with the next, so other right maps have other distances."
    if any(check.status == "fail" and check.requirement.endswith(f".{AXES.name}") for check in result.checks):
        yield "Its distances are right, but it is rotated or its columns are not in order of importance."


def _accepting_option(result: Verification) -> str:
    if not result.method or not all(claim.right for claim in result.claims):
        return ""
    if result.convergence and not result.convergence.converged:
        return ""
    options = [] if result.asked in (result.method, "any") else [f"--method {result.method}"]
    if result.cause_id == Geometry.OTHER_AXES:
        options.append(f"--axes {','.join(map(str, result.axes))}")
    return " ".join(options)


def _undecided(result: Verification) -> str:
    if result.shortfall:
        has = result.table_rounding if result.shortfall.of == "table" else result.rounding
        more = plural(result.shortfall.more, "more digit")
        return f"A wrong map could look the same. Save the {result.shortfall.of} with at least {more}: it has {has}."
    return "The arithmetic that it was made in is too coarse for a table of this size. Compute it in double precision."


def _wrong(result: Verification) -> Iterator[str]:
    if result.cause_id in ("", Geometry.OTHER_METHOD, Geometry.NOT_CONVERGED, Geometry.REPORTED):
        yield from _misplaced(result)
        return
    yield " ".join(filter(None, [f"{result.cause[0].upper()}{result.cause[1:]}.", result.evidence]))
    yield from _misplaced(result)
    if result.cause_id == Geometry.STRETCHED and result.factors:
        yield f"It is {result.factors[0]:.6g} times as large as it should be."
    elif result.factors:
        factors = [(axis, f"{factor:.5g}") for axis, factor in zip(result.axes, result.factors, strict=True)]
        wrong = [f"axis {axis} is {factor} times as long as it should be" for axis, factor in factors if factor != "1"]
        yield f"Here {listing(wrong)}."
    elif result.nearest and (not result.misplaced or result.nearest.method != "classical"):
        near = result.nearest
        kind = mapkinds.eigenmap(near.method, near.constant, "the table")
        yield f"The nearest right map is a {kind}. No coordinate is more than {near.gap:.2g} from it."
        if near.method == "lingoes":
            yield "mothur's pcoa applies Lingoes' correction unasked, and its maps can be a little off."
    yield result.fix


def _misplaced(result: Verification) -> Iterator[str]:
    if not result.misplaced:
        return
    names = short_names(result.labels)
    places = {one.object: one.in_place_of for one in result.misplaced}
    said = []
    for one in result.misplaced:
        other = one.in_place_of
        if other is None:
            said.append(f"{names[one.object]} is {one.distance:.3g} from its place")
        elif places.get(other) != one.object:
            said.append(f"{names[one.object]} stands in the place of {names[other]}")
        elif one.object < other:
            said.append(f"{names[one.object]} and {names[other]} are swapped")
    if said:
        yield f"Misplaced: {listing(said, '; ')}."


def _reported(result: Verification) -> Iterator[str]:
    for claim in result.claims:
        total = f", as shares of the sum of {_TOTALS[claim.total]}" if claim.total else ""
        if claim.right:
            yield f"The file's {claim.what} are right{total}."
        else:
            given, true = (", ".join(f"{value:.6g}" for value in values) for values in (claim.given, claim.true))
            start = f" from axis {claim.start} on" if claim.start > 1 else ""
            yield f"The file's {claim.what}{start} are {given}, and should be {true}{total}."


def _samples(result: Verification) -> Iterator[str]:
    if said := worst_fitted(result.labels, result.misfit, max(given for given, _ in result.plot.shepard)):
        yield said


def stress_rows(result: Verification) -> list[tuple[str, str]]:
    """The map's stress under each formula that is defined for it, with the formula and who reports it."""
    stress = result.stress
    if stress is None:
        return []
    sample = f", on a sample of {stress.pairs:,} pairs" if stress.pairs < math.comb(result.n, 2) else ""
    rows = [(f"{stress.raw:.7g}", "raw stress, Σ(δ − d)²: scikit-learn's metric MDS")]

    def add(value: float | None, what: str, unit: int = 1) -> None:
        if value is not None:
            rows.append((f"{value * unit:.7g}", what))

    add(stress.per_input, "√(Σ(δ − d)² / Σδ²)")
    add(stress.per_map, "√(Σ(δ − d)² / Σd²): mothur's nmds")
    add(stress.sammon, "Sammon's stress: MASS sammon")
    add(stress.primary, "Kruskal's stress-1, tied distances free to differ: vegan metaMDS, monoMDS")
    add(stress.stress_1, f"Kruskal's stress-1, tied distances kept equal{sample}")
    add(stress.by_index, "Kruskal's stress-1 in percent, ties in the table's order: MASS isoMDS", 100)
    return rows


def _stress(result: Verification) -> Iterator[str]:
    if rows := stress_rows(result):
        yield "Tools report different formulas. Here δ is a distance in the table, and d one in the map."
        width = max(len(value) for value, _ in rows)
        yield from (f"  {value:{width}}  {what}" for value, what in rows)


def _files(result: Verification) -> Iterator[str]:
    yield f"{plural(result.n, 'sample')} and {plural(result.k, 'axis', 'axes')}, saved with {result.rounding}."
    yield from (one_line(note, _NOTE_WIDTH) for note in result.notes)


def relation(result: Verification) -> str:
    """How the two maps relate; empty if there is one."""
    alignment, second = result.alignment, result.second
    if alignment is None or second is None:
        return ""
    scopes = []
    if result.k != second.k:
        scopes.append(f"their first {plural(alignment.k, 'axis', 'axes')}")
    if any(one.missing or one.extra for one in (result, second)):
        scopes.append(f"the {alignment.shared:,} samples that they share")
    start = f"On {' and '.join(scopes)}, the" if scopes else "The"
    said = f"{start} two maps {_RELATIONS[alignment.relation]}."
    if not alignment.furthest:
        return said
    return (
        f"{said} Procrustes' m² is {alignment.disparity:.3g}, where 0 is the same shape and 1 is no likeness. "
        f"They differ most at {listing(short_names(alignment.furthest))}."
    )


def text(result: Verification) -> str:
    """What ``mdscheck verify`` prints."""
    blocks = [under_headings(headline(one), sections(one)) for one in (result, result.second) if one]
    return "\n\n".join(filter(None, [*blocks, textwrap.fill(relation(result), WIDTH)])) + "\n"
