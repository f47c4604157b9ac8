"""The eigenvalues and shares that a map's file reports, before the suite's judge of those."""

import math
from dataclasses import replace
from typing import Literal, get_args

import msgspec
import numpy as np

from mdscheck.analysis.eigenmaps import Match
from mdscheck.files.blocks import Reported
from mdscheck.files.rounding import infer
from mdscheck.operations.gram.matrix import CHEAP_UP_TO
from mdscheck.operations.gram.reported import judge_reported
from mdscheck.operations.gram.tolerance import MapConventions, Total
from mdscheck.operations.rulings import Ruling
from mdsref.bounds import Doubles, Enclosure

_SHOWN = 4
"""How many of the reported and of the true values a report keeps, around the one that is furthest off."""


class Claim(msgspec.Struct, frozen=True, kw_only=True):
    """One list that a file reports. ``given`` and ``true`` are a few values, from axis ``start`` on."""

    what: Literal["eigenvalues", "shares"]
    right: bool
    start: int
    given: tuple[float, ...]
    true: tuple[float, ...]
    total: Total | None = None
    """For shares, the sum that they are of."""


def check_reported(match: Match, reported: Reported) -> list[tuple[Claim, Ruling]]:
    """Each list in ``reported`` with its ruling, for a map that has matched. Any convention in use is accepted."""
    found = []
    if reported.eigenvalues is not None:
        found.append(_eigenvalues(match, reported.eigenvalues))
    if reported.shares is not None:
        found.append(_shares(match, reported.shares, by_column=reported.by_column))
    return found


def _spectrum(match: Match, count: int, *, signs: bool) -> Enclosure:
    """The eigenvalues. If only the leading ones and the trace matter, the rest of a large table's are spread evenly."""
    truth = match.outcome.problem.truth
    if signs or count > truth.k or truth.gram.n <= max(CHEAP_UP_TO, truth.k):
        return truth.complete()
    known, rest = truth.leading(), truth.gram.n - truth.k
    leading = known.values[: truth.k]
    return replace(known, values=np.append(leading, np.full(rest, (truth.gram.trace - leading.sum()) / rest)))


def _rounding(values: Doubles) -> float:
    return float(np.nan_to_num(infer(values, values.dtype).bound(values)).max())


def _ruling(
    match: Match, known: Enclosure, name: str, given: Doubles, error: float, conventions: MapConventions
) -> Ruling:
    """``error`` is what the digits of the reported values add to the tolerance, as a scaled eigenvalue."""
    problem = match.outcome.problem
    tolerance = replace(problem.tolerance, approximation=problem.tolerance.approximation + error)
    values = {"Y": match.attempt.saved.Y, name: given}
    return judge_reported(replace(problem.truth, k=len(given)), known, values, tolerance, conventions)[0]


def _eigenvalues(match: Match, given: Doubles) -> tuple[Claim, Ruling]:
    truth = match.outcome.problem.truth
    known, error = _spectrum(match, len(given), signs=False), float(np.ldexp(_rounding(given), -2 * truth.shift))
    listings = (MapConventions(eigenvalues=listing) for listing in ("clipped", "leading", "nonzero"))
    ruling = min((_ruling(match, known, "eigenvalues", given, error, one) for one in listings), key=_fails)
    true = truth.in_units(known.values if given.min() < 0 else np.maximum(known.values, 0))
    return _claim("eigenvalues", ruling, given, true, None), ruling


def _shares(match: Match, given: Doubles, *, by_column: bool) -> tuple[Claim, Ruling]:
    places = np.array(match.attempt.axes) - 1 if by_column else np.arange(len(given))
    count, tried = int(places.max()) + 1, []
    for total in reversed(get_args(Total)):
        known = _spectrum(match, count, signs=total != "trace")
        positive = np.maximum(known.values, 0)
        whole = float({"absolute": abs(known.values), "positive": positive, "trace": known.values}[total].sum())
        true = np.append(known.values if given.min() < 0 else positive, np.zeros(count))[:count] / whole
        for unit in (100,) if by_column else (1, 100):
            listed = true.copy()
            listed[places] = given / unit
            # The judge spreads an error in the eigenvalues over all the axes that are listed.
            error = _rounding(given) / unit * whole / count
            ruling = _ruling(match, known, "fit", listed, error, MapConventions(fit=total))
            claim = _claim("shares", ruling, given, true[places] * unit, total)
            if claim.right:
                return claim, ruling
            tried.append((abs(math.log((abs(listed).sum() or 1) / (abs(true).sum() or 1))), claim, ruling))
    return min(tried, key=lambda one: one[0])[1:]


def _fails(ruling: Ruling) -> bool:
    return ruling.status == "fail"


def _claim(
    what: Literal["eigenvalues", "shares"], ruling: Ruling, given: Doubles, true: Doubles, total: Total | None
) -> Claim:
    count = min(len(given), len(true))
    worst = int(np.nan_to_num(abs(given[:count] - true[:count]), nan=np.inf).argmax()) if _fails(ruling) else 0
    shown = slice(worst - worst % _SHOWN, min(count, worst - worst % _SHOWN + _SHOWN))
    return Claim(
        what=what,
        right=not _fails(ruling),
        start=shown.start + 1,
        given=tuple(given[shown].tolist()),
        true=tuple(true[shown].tolist()),
        total=total,
    )
