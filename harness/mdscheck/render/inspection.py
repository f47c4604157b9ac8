"""The terminal report of ``mdscheck inspect``."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from mdscheck.analysis.examined import Examined, Inspection, Overview
from mdscheck.analysis.inspection import WHOLE_UP_TO
from mdscheck.analysis.witness import Witness
from mdscheck.render.headings import under_headings
from mdscheck.render.samples import NAMED, listing, short_names, worst_fitted
from mdscheck.support.output import plural

_ROUNDS_TO_NONE, _ROUNDS_TO_ALL = 0.0005, 0.9995
"""Beyond these, a share with one decimal would print as 0.0% or 100.0%."""

_SHARE_NOISE = 1e-12
"""A share this close to 1 is taken as 1, since arithmetic alone can leave such a gap."""

_DISTANCE_NOISE = 1e-11
"""An error below this share of the mean distance is put down to arithmetic, and is not listed."""

_NOT_EUCLIDEAN = "is not Euclidean: no points in any number of dimensions have these distances"

_FLOOR_ROOM = 1.005
"""A bound is widened by this before it is rounded to three digits, so that it still holds."""

_NOTICEABLE = 0.1
"""A rule of thumb: negative eigenvalues matter from a tenth of the last axis, or of the spectrum."""


def sections(inspection: Inspection | Overview) -> dict[str, list[str]]:
    """The inspection's evidence as paragraphs, by heading."""
    if isinstance(inspection, Overview):
        return _overview(inspection)
    said = {
        "Caution": _caution,
        "Table": _table,
        "Metric": _metric,
        "Euclidean": _euclidean,
        "Spectrum": _spectrum,
        "Explained": _explained,
        "Corrections": _corrections,
        "Strain": _strain,
        "Distances": _distances,
    }
    return {title: list(paragraphs(inspection)) for title, paragraphs in said.items()}


def text(inspection: Inspection | Overview) -> str:
    """The inspection as text for a terminal: the answer first, then the evidence, in plain words."""
    return under_headings(headline(inspection), sections(inspection)) + "\n"


def headline(inspection: Inspection | Overview) -> str:
    """The inspection's verdict and fit in two sentences."""
    name = "The table" if inspection.name == "the table" else inspection.name
    fit = f"A map in {plural(inspection.k, 'dimension')} explains"
    if isinstance(inspection, Overview):
        verdict = _NOT_EUCLIDEAN if inspection.witness else "may be Euclidean: a quick search found no contradiction"
        return f"{name} {verdict}. {fit} {_percent(inspection.shares[0].total)} of the sum of all eigenvalues."
    needs = plural(inspection.dimensions, "dimension")
    verdict = {
        "exactly": f"is exactly Euclidean, and needs {needs}",
        "within_rounding": f"is Euclidean within its rounding ({inspection.rounding}), and needs {needs}",
        "not_euclidean": _NOT_EUCLIDEAN,
    }[inspection.verdict]
    if inspection.mardia is None:
        return f"{name} {verdict}. All objects coincide."
    return f"{name} {verdict}. {fit} {_percent(inspection.mardia)} (Mardia's fraction)."


def _percent(share: float) -> str:
    """Never 0% or 100% for what is not."""
    if 0 < share < _ROUNDS_TO_NONE:
        return "under 0.1%"
    return "over 99.9%" if _ROUNDS_TO_ALL <= share < 1 - _SHARE_NOISE else f"{share:.1%}"


def _names(inspection: Examined) -> list[str]:
    return short_names(inspection.labels or [f"#{i + 1}" for i in range(inspection.n)])


def _squared(inspection: Examined, value: float) -> str:
    """A squared length in the table's units, even where a double cannot hold it."""
    if inspection.unit == 1 or not value:
        return f"{value:.6g}"
    return f"{Decimal(f'{value:.6g}').normalize() * Decimal(repr(inspection.unit)) ** 2:e}"


def _caution(inspection: Inspection) -> Iterator[str]:
    if inspection.looks_like == "squared":
        yield (
            "These look like squared distances: their square roots fit points in a few dimensions. If so, take the "
            "roots before you make a map, since PCoA squares its input."
        )
    elif inspection.looks_like == "similarities":
        yield (
            "These look like similarities: they behave like distances only when large and small are turned round. "
            "If so, name a conversion, such as --similarity one-minus."
        )


def _corrections(inspection: Inspection) -> Iterator[str]:
    if not inspection.remedies:
        if inspection.shares:
            yield "None is needed. Both constants are 0, and the square root is Euclidean too."
        return
    before = _percent(inspection.shares[-1].total)
    yield f"Each changes the distances, and the share of all eigenvalues that the map explains ({before} as it is):"
    for remedy in inspection.remedies:
        if remedy.constant is None:
            answer = {"yes": "is", "within_rounding": "is within its rounding", "no": "is not"}[remedy.euclidean]
            what = f"The square root, √d, {answer} Euclidean"
        elif remedy.correction == "lingoes":
            what = f"Lingoes, √(d² + 2c) with c = {_squared(inspection, remedy.constant)}"
        else:
            what = f"Cailliez, d + c with c = {remedy.constant:.6g}"
        yield f"  {what}: {_percent(sum(remedy.shares))}{_by_axis(remedy.shares)}"


def _by_axis(shares: Sequence[float]) -> str:
    """The shares as a sum in brackets, or nothing if there is only one."""
    axes = " + ".join(f"{axis:.1%}" for axis in shares[:NAMED]) + (" + …" if len(shares) > NAMED else "")
    return f" ({axes})" if len(shares) > 1 else ""


def _table(inspection: Examined) -> Iterator[str]:
    exact = ", taken as exact" if inspection.taken_as_exact else ""
    yield f"Valid: {plural(inspection.n, 'object')}; {inspection.rounding}{exact}."
    yield " ".join(inspection.notes)


def _metric(inspection: Inspection | Overview) -> Iterator[str]:
    metric = inspection.metric
    if not metric.holds and (worst := metric.worst):
        names = _names(inspection)
        a, via, b = (names[i] for i in worst.objects)
        legs = " + ".join(f"{leg:.15g}" for leg in worst.legs)
        yield f"No. The worst triple: {a} to {b} is {worst.direct:.15g}, but by way of {via} only {legs}."
    elif metric.exhaustive:
        beyond = "" if inspection.taken_as_exact or inspection.verdict == "exactly" else " beyond rounding"
        yield f"Yes: no triple breaks the triangle inequality{beyond}."
    else:
        yield "No violation of the triangle inequality was found."
    if isinstance(inspection, Overview):
        yield f"Only the triples among the {metric.starts:,} most suspect objects were checked."
    elif not metric.exhaustive:
        yield (
            f"Not all triples were checked: only every distance from the {metric.starts:,} most suspect "
            "objects, against every detour."
        )


def _euclidean(inspection: Inspection) -> Iterator[str]:
    if inspection.witness:
        yield from _witness(inspection, inspection.witness)
    elif inspection.verdict == "exactly":
        yield "Yes, decided in exact arithmetic."
    else:
        yield (
            "Within rounding: no contradiction was found that rounding cannot explain. "
            + (
                "Taken digit for digit it is not exactly Euclidean, as is usual for rounded distances."
                if inspection.exact_arithmetic
                else "The table is too large for exact arithmetic, so this was checked in double precision."
            )
        )
        noise = _squared(inspection, inspection.noise)
        yield f"The dimensions are the eigenvalues above {noise}, the most that rounding can add."


def _witness(inspection: Examined, witness: Witness) -> Iterator[str]:
    names = _names(inspection)

    def group(sign: int) -> str:
        members = sorted(
            ((sign * weight, names[i]) for weight, i in zip(witness.weights, witness.objects, strict=True)),
            key=lambda member: -member[0],
        )
        named = [f"{label} ({weight})" for weight, label in members if weight > 0]
        return listing(named)

    mass = sum(weight for weight in witness.weights if weight > 0) ** 2
    yield f"No. The witness is {plural(len(witness.objects), 'object')} in two groups, with these weights:"
    yield f"  {group(1)}"
    yield f"  {group(-1)}"
    value = _squared(inspection, witness.value / mass)
    excuse = (
        ""
        if inspection.taken_as_exact
        else f" Rounding can account for at most {_squared(inspection, witness.allowance / mass)}."
    )
    yield (
        f"By the table, the squared distance between the groups' weighted centres is {value}, and a square "
        f"cannot be negative.{excuse}"
    )


def _spectrum(inspection: Inspection) -> Iterator[str]:
    values, noise = inspection.eigenvalues, inspection.noise
    positive = [value for value in values if value > noise]
    negative = [value for value in reversed(values) if value < -noise]
    for title, part in (("positive", positive), ("negative", negative)):
        if part:
            shown = [_squared(inspection, value) for value in part[:NAMED]]
            yield f"{len(part):,} {title}: {listing(shown, total=len(part))}"
    if rest := [value for value in values if abs(value) <= noise]:
        span = f", from {_squared(inspection, rest[-1])} to {_squared(inspection, rest[0])}"
        yield f"{len(rest):,} " + (f"within what rounding can do{span}" if any(rest) else "zero")
    yield from _tie(inspection)
    if values[-1] < 0:
        yield f"Do the negative eigenvalues matter? {_negatives(inspection)}"


def _tie(inspection: Examined) -> Iterator[str]:
    if inspection.tie_at_cut:
        yield (
            f"Eigenvalues {inspection.k} and {inspection.k + 1} tie, as far as the digits tell, so right "
            "maps from different tools may differ even in their distances."
        )


def _overview(overview: Overview) -> dict[str, list[str]]:
    share, floor = overview.shares[0], _squared(overview, float(f"{overview.floor * _FLOOR_ROOM:.3g}"))
    unsure = f"No witness was found, but small negative eigenvalues can hide from this search. None is below {floor}."
    return {
        "Table": list(_table(overview)),
        "Metric": list(_metric(overview)),
        "Euclidean": list(_witness(overview, overview.witness)) if overview.witness else [unsure],
        "Spectrum": list(_ends(overview)),
        "Explained": [
            f"{_percent(share.total)}{_by_axis(share.axes)} of the {share.denominator}",
            f"  as in {'; '.join(share.tools)}",
        ],
        "Distances": list(_distances(overview)),
        "Left out": [
            "All that needs every eigenvalue: the number of dimensions, the count and share of the negative ones, "
            "the shares under other conventions, the strain, the corrections, and the warning about squares or "
            f"similarities. Without --quick, they are found for up to {WHOLE_UP_TO:,} objects."
        ],
    }


def _ends(overview: Overview) -> Iterator[str]:
    yield f"Leading: {listing([_squared(overview, value) for value in overview.eigenvalues])}"
    yield from _tie(overview)
    if negative := overview.most_negative:
        shown = [_squared(overview, float(f"{value:.3g}")) for value in negative]
        yield f"Most negative: about {listing(shown)}. These are estimates, and the true ones can only be lower."
        axes = [value for value in overview.eigenvalues[: overview.k] if value > 0]
        yield f"The lowest is {-negative[0] / axes[-1]:.2g} times the size of the eigenvalue of axis {len(axes)}."
    else:
        yield "No negative eigenvalue was found beyond what rounding can do."


def _negatives(inspection: Inspection) -> str:
    if inspection.euclidean:
        return "No. They are no larger than the rounding of the table can make them."
    values = inspection.eigenvalues
    axis = min(inspection.k, sum(value > 0 for value in values))
    ratio = -values[-1] / values[axis - 1]
    size = f"{ratio:.3g} times" if ratio >= 1 else f"{_percent(ratio)} of"
    if ratio >= 1:
        answer = f"Yes: axis {axis} shows less than what no map can show."
    elif ratio >= _NOTICEABLE or inspection.negative_share >= _NOTICEABLE:
        answer = "Somewhat: trust the broad layout, and check single distances against the table."
    else:
        answer = "Little, for this map."
    return (
        f"{answer} The largest is {size} the eigenvalue of axis {axis}, and together they are "
        f"{_percent(inspection.negative_share)} of the spectrum. More dimensions cannot remove them."
    )


def _explained(inspection: Inspection) -> Iterator[str]:
    shares = inspection.shares
    if not shares:
        return
    totals = {f"{share.total:.1%}" for share in shares}
    for share in shares if len(totals) > 1 else shares[:1]:
        split = _by_axis(share.axes)
        if len(totals) == 1:
            yield f"{_percent(share.total)}{split}, under each of the three usual conventions."
            return
        yield f"{_percent(share.total)}{split} of the {share.denominator}"
        yield f"  as in {'; '.join(share.tools)}"
    answer = (
        "Why do the percentages differ between tools? They divide the same eigenvalues by different sums, "
        "which agree only when none is negative."
    )
    if shares[-1].total > 1:
        answer += " Negative ones shrink the plain sum, so that share can pass 100%."
    yield answer


def _strain(inspection: Inspection) -> Iterator[str]:
    strain = inspection.strain
    dropped, negative = strain.too_few_dimensions_share, strain.not_euclidean_share
    if not dropped + negative:
        yield "None, in double precision."
        return
    total = "" if strain.total is None else f"{strain.total:.6g}, which is "
    cause = "rounding" if inspection.euclidean else "not being Euclidean"
    yield (
        f"{total}{_percent(dropped + negative)} of the sum of squared eigenvalues. Of that, "
        f"{_percent(dropped / (dropped + negative))} comes from too few dimensions and "
        f"{_percent(negative / (dropped + negative))} from {cause}."
    )


def _distances(inspection: Examined) -> Iterator[str]:
    distortion = inspection.distortion
    noise = _DISTANCE_NOISE * distortion.mean_distance
    worst = [pair for pair in distortion.worst if abs(pair.given - pair.mapped) > noise]
    if not worst:
        yield "The map reproduces every distance."
        return
    share = _percent(distortion.mean_error / distortion.mean_distance)
    error = f"{distortion.mean_error:.3g}"
    yield f"The map is off by {error} on average, {share} of the mean distance. Most distorted:"
    objects = _names(inspection)
    names = [" to ".join(objects[i] for i in pair.objects) for pair in worst]
    width = max(map(len, names))
    for name, pair in zip(names, worst, strict=True):
        change = pair.mapped - pair.given
        yield f"  {name:{width}}   table {pair.given:<9.6g} map {pair.mapped:<9.6g} {change:+.3g}"
    yield worst_fitted(objects, inspection.misfit, distortion.mean_distance)
