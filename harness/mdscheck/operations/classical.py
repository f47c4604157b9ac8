"""``classical(D, k)``: the classical map of a table."""

from typing_extensions import override

from mdscheck.operations.gram.problem import MapKeys, TableProblem, map_signature, table_strategy
from mdscheck.operations.gram.quantities import MAP_QUANTITIES
from mdscheck.operations.gram.rules import EASED, MAP_RULES
from mdscheck.operations.gram.tolerance import MapConventions, Tolerance
from mdscheck.operations.gram.truth import MapTruth
from mdscheck.operations.record import Operation
from mdscheck.operations.rules import NEAR_SYMMETRIC, Rule
from mdscheck.operations.rulings import FULL_ACCURACY, Ruling, holds
from mdscheck.protocol.messages import Answer
from mdsref.bounds import Doubles, Enclosure

EUCLIDEAN = Rule(
    name="euclidean",
    level="MUST",
    text="A reported statement that the table is Euclidean, or is not, is true.",
    failure="the table is wrongly called Euclidean or non-Euclidean",
)
SIGNALS_NON_EUCLIDEAN = Rule(
    name="signals-non-euclidean",
    level="SHOULD",
    text="Non-Euclidean input is signalled: by a negative eigenvalue, a fit below 1, a warning or a flag.",
    failure="non-Euclidean input gets no signal",
    fix="Return the negative eigenvalues, or warn when the smallest is negative beyond rounding.",
)
QUIET = Rule(
    name="quiet",
    level="SHOULD",
    text="Plain Euclidean input draws no warning, since a warning that is always given signals nothing.",
    failure="Euclidean input draws a warning",
    fix="Judge by B's smallest eigenvalue relative to its largest, not by the signs of B's entries.",
)

CLEARLY = 1e-6
"""An eigenvalue or a gap of this size relative to λ₁ is no accident of rounding."""
_VISIBLY = 1e-9
"""A negative eigenvalue or a lack of fit must be this large to count as a signal, and not as noise."""


class Classical(TableProblem):
    """Beside the map, it judges what the target says about whether the table is Euclidean."""

    @override
    def _rulings(
        self, truth: MapTruth, known: Enclosure, Y: Doubles, answer: Answer, tolerance: Tolerance
    ) -> list[Ruling]:
        return super()._rulings(truth, known, Y, answer, tolerance) + _judge_signals(truth, known, answer, tolerance)


def _judge_signals(truth: MapTruth, known: Enclosure, answer: Answer, tolerance: Tolerance) -> list[Ruling]:
    """Where the table is clearly Euclidean, or clearly not, check what the target says of it."""
    top, lowest = float(known.values[0]), float(known.values[-1])
    claim = bool(answer.values["euclidean"].all()) if "euclidean" in answer.values else None
    rulings = []
    if lowest < -max(CLEARLY * top, tolerance.negligible):
        fact = f"B has the eigenvalue {lowest / top:.3g} λ₁"
        signalled = claim is False or _hints_at_negatives(answer)
        rulings.append(holds(SIGNALS_NON_EUCLIDEAN, ok=signalled, detail=f"{fact}, and nothing says so"))
        if claim is not None:
            rulings.append(holds(EUCLIDEAN, ok=not claim, detail=fact))
    elif top and known.floor >= -FULL_ACCURACY * tolerance.unit and lowest >= -truth.gram.size * tolerance.eps:
        if claim is not None:
            rulings.append(holds(EUCLIDEAN, ok=claim, detail="B has no negative eigenvalue"))
        has_axes = truth.k < truth.gram.n and known.values[truth.k - 1] > CLEARLY * top
        if has_axes and not truth.tie(gap=CLEARLY * top, floor=tolerance.negligible):
            rulings.append(holds(QUIET, ok=not answer.warnings, detail=f"it warns: {' '.join(answer.warnings[:1])}"))
    return rulings


def _hints_at_negatives(answer: Answer) -> bool:
    eigenvalues, fit = answer.values.get("eigenvalues"), answer.values.get("fit")
    if eigenvalues is not None and eigenvalues.real.min(initial=0) < -_VISIBLY * eigenvalues.real.max(initial=0):
        return True
    return bool(answer.warnings) or (fit is not None and bool(fit.real.sum() < 1 - _VISIBLY))


OPERATION = Operation(
    signature=map_signature("classical", "D", "k"),
    keys=MapKeys,
    conventions=MapConventions,
    problem=Classical,
    rules=(NEAR_SYMMETRIC, *MAP_RULES, EUCLIDEAN, SIGNALS_NON_EUCLIDEAN, QUIET),
    quantities=MAP_QUANTITIES,
    eased=EASED,
    strategy=table_strategy,
)
