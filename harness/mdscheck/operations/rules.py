"""Every requirement that a check can cite. docs/requirements.md is made from this list.

An id is an operation and a rule's name, such as ``classical.spectrum``. Ids are permanent.
"""

from dataclasses import dataclass

from mdscheck.protocol.host import RESULTS
from mdscheck.report import Check, Level, Status

OPERATIONS = tuple(RESULTS)
_GRAM = ("classical", "features", "isomap")
_STRESS = ("metric", "nonmetric")


@dataclass(frozen=True)
class Rule:
    """``failure`` heads a finding. A rule has a ``fix`` if its failure needs no further diagnosis."""

    name: str
    level: Level
    operations: tuple[str, ...]
    text: str
    failure: str
    fix: str = ""


# fmt: off
RULES = (
    Rule("answers", "MUST", OPERATIONS,
         "Valid input gets an answer: no crash, hang or refusal. A refusal is acceptable where k exceeds the "
         "number of eigenvalues that are positive beyond rounding.",
         "valid input gets no answer"),
    Rule("recorded", "MUST", OPERATIONS,
         "A replay holds an answer to every request.",
         "answers are missing from the recording",
         "Export the requests again and answer them all, or select the recorded cases with -k or --cases."),
    Rule("shape", "MUST", OPERATIONS,
         "The answer has a permitted shape. A classical map may leave out columns that would be zero.",
         "the answer has the wrong shape"),
    Rule("finite", "MUST", OPERATIONS,
         "The answer is real and finite.",
         "the answer is not real and finite"),
    Rule("input-untouched", "MUST", OPERATIONS,
         "The input is the same after the call.",
         "the input is changed",
         "Work on a copy of the input."),
    Rule("units", "MUST", OPERATIONS,
         "Rescaling the input by a power of two changes nothing but the scale of the answer.",
         "the answer depends on the units"),
    Rule("relabelling", "MUST", OPERATIONS,
         "Reordering the objects changes nothing but the order of the answer's rows.",
         "the answer depends on the order of the objects"),
    Rule("history", "MUST", OPERATIONS,
         "The answer is still right straight after a call with the same or a similar input.",
         "the answer depends on earlier calls"),
    Rule("refuses-invalid", "SHOULD", OPERATIONS,
         "Invalid input is refused. A crash, a hang or NaN is not a refusal.",
         "invalid input is not refused",
         "Check shape, finiteness, signs, the diagonal, symmetry (to a relative tolerance) and k first."),
    Rule("range", "SHOULD", OPERATIONS,
         "Input whose size lies outside 2^±100 but within 2^±450 gets a right answer.",
         "very large or very small input gets no right answer"),
    Rule("extreme", "SHOULD", OPERATIONS,
         "Input whose size lies outside 2^±450 gets a right answer or a refusal.",
         "extreme input is neither answered rightly nor refused",
         "Divide by a power of two near the largest entry first, or refuse input whose squares leave the range."),
    Rule("near-symmetric", "SHOULD", ("classical", "eigen", *_STRESS),
         "A table that is asymmetric only in its last bits gets a right answer.",
         "asymmetry in the last bit is not accepted",
         "Compare the table with its transpose to a relative tolerance."),
    Rule("accuracy", "SHOULD", (*_GRAM, "eigen", "isotonic", "procrustes"),
         "A right answer has full accuracy: no ratio exceeds 64.",
         "the answer is right, but short of full accuracy"),

    Rule("spectrum", "MUST", _GRAM,
         "The eigenvalues of YᵀY are the k largest of B, with negative ones taken as zero.",
         "the map keeps the wrong eigenvalues"),
    Rule("subspace", "MUST", _GRAM,
         "Each principal axis of the map is an eigenvector of B.",
         "the map's axes are not eigenvectors"),
    Rule("gram", "MUST", _GRAM,
         "YYᵀ is the best approximation of B of rank k, as far as the gap at the cut determines it.",
         "the map's inner products are wrong"),
    Rule("eigenvalues", "MUST", _GRAM,
         "Reported eigenvalues are those of B, under the declared convention.",
         "the reported eigenvalues are wrong"),
    Rule("fit", "MUST", _GRAM,
         "A reported share explained is true under the declared convention.",
         "the reported share explained is wrong"),
    Rule("rank", "MUST", _GRAM,
         "A reported rank counts the eigenvalues that are positive beyond rounding.",
         "the reported rank is wrong"),
    Rule("euclidean", "MUST", ("classical",),
         "A reported statement that the table is Euclidean, or is not, is true.",
         "the table is wrongly called Euclidean or non-Euclidean"),
    Rule("axes", "SHOULD", _GRAM,
         "The columns are the principal axes, longest first.",
         "the columns are not the principal axes in order",
         "Sort the eigenvalues in descending order, and do not rotate the map."),
    Rule("signals-non-euclidean", "SHOULD", ("classical",),
         "Non-Euclidean input is signalled: by a negative eigenvalue, a fit below 1, a warning or a flag.",
         "non-Euclidean input gets no signal",
         "Return the negative eigenvalues, or warn when the smallest is negative beyond rounding."),
    Rule("quiet", "SHOULD", ("classical",),
         "Plain Euclidean input draws no warning, since a warning that is always given signals nothing.",
         "Euclidean input draws a warning",
         "Judge by B's smallest eigenvalue relative to its largest, not by the signs of B's entries."),
    Rule("repeatable", "SHOULD", (*_GRAM, *_STRESS),
         "The same call twice gives the same distances.",
         "the same call gives another map",
         "Seed the solver's random start by default."),
    Rule("centred", "MUST", ("features",),
         "The scores have mean zero.",
         "the scores are not centred"),
    Rule("disconnected", "MUST", ("isomap",),
         "A disconnected neighbour graph is refused, or bridged as declared.",
         "a disconnected graph is neither refused nor bridged as declared"),

    Rule("values", "MUST", ("eigen",),
         "The eigenvalues, in any order, are those of the matrix.",
         "the eigenvalues are wrong"),
    Rule("residual", "MUST", ("eigen",),
         "BV = VΛ.",
         "the vectors are not eigenvectors"),
    Rule("orthogonal", "MUST", ("eigen", "procrustes"),
         "The returned matrix has orthonormal columns.",
         "the columns are not orthonormal"),
    Rule("optimal", "MUST", ("procrustes", "isotonic"),
         "The answer is a least-squares optimum. Where that is not unique, any will do.",
         "the answer is not the least-squares optimum"),

    Rule("stress", "MUST", _STRESS,
         "The reported stress is that of the returned map, under the declared formula and tie rule.",
         "the reported stress is not that of the map"),
    Rule("descent", "MUST", _STRESS,
         "The stress does not end higher than that of the given start.",
         "the stress ends higher than it starts"),
    Rule("perfect", "MUST", _STRESS,
         "A perfect start stays perfect.",
         "a perfect start is spoiled"),
    Rule("converges", "MUST", _STRESS,
         "From near a known minimum, 90% of the excess squared stress is removed. From its own start, the "
         "target ends near some minimum.",
         "the method does not approach a nearby minimum"),
    Rule("guttman", "MUST", ("metric",),
         "One step of a target that declares SMACOF is the Guttman transform.",
         "the step is not the Guttman transform"),
    Rule("monotone", "MUST", _STRESS,
         "The stress of a target that declares SMACOF never rises from one step to the next.",
         "the stress rises between steps"),
    Rule("weights", "MUST", _STRESS,
         "A target that declares weights meets every requirement with them.",
         "weights are mishandled"),
    Rule("missing", "MUST", _STRESS,
         "A target that declares missing values meets every requirement with them.",
         "missing values are mishandled"),
    Rule("spread", "MUST", _STRESS,
         "The map does not collapse to a point.",
         "the map collapses to a point"),
    Rule("ordinal", "SHOULD", ("nonmetric",),
         "An increasing transform of the table changes nothing.",
         "the map depends on the values, and not only on their order",
         "Use the table only through the isotonic fit, from the first step on."),
    Rule("best-known", "SHOULD", _STRESS,
         "From its own start, the target ends within 10% of the best known stress, on the scale of stress-1.",
         "the default start ends well above the best known stress",
         "Start from the classical map, or keep the best of several starts."),
)
# fmt: on

BY_ID = {f"{operation}.{rule.name}": rule for rule in RULES for operation in rule.operations}


def check(
    requirement: str,
    status: Status,
    detail: str = "",
    *,
    ratio: float | None = None,
    limit: float | None = None,
    digits: float | None = None,
) -> Check:
    return Check(requirement, BY_ID[requirement].level, status, ratio, limit, digits, detail)
