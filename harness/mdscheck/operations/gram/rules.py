"""The requirements on a classical map."""

from mdscheck.operations.rules import ACCURACY, REPEATABLE, Rule

SPECTRUM = Rule(
    name="spectrum",
    level="MUST",
    text="The eigenvalues of YᵀY are the k largest of B, with negative ones taken as zero.",
    failure="the map keeps the wrong eigenvalues",
    on_values=True,
)
SUBSPACE = Rule(
    name="subspace",
    level="MUST",
    text="Each principal axis of the map is an eigenvector of B.",
    failure="the map's axes are not eigenvectors",
    on_values=True,
)
GRAM = Rule(
    name="gram",
    level="MUST",
    text="YYᵀ is the best approximation of B of rank k, as far as the gap at the cut determines it.",
    failure="the map's inner products are wrong",
    on_values=True,
)
EIGENVALUES = Rule(
    name="eigenvalues",
    level="MUST",
    text="Reported eigenvalues are those of B, under the declared convention.",
    failure="the reported eigenvalues are wrong",
)
FIT = Rule(
    name="fit",
    level="MUST",
    text="A reported share explained is true under the declared convention.",
    failure="the reported share explained is wrong",
)
RANK = Rule(
    name="rank",
    level="MUST",
    text="A reported rank counts the eigenvalues that are positive beyond rounding.",
    failure="the reported rank is wrong",
)
AXES = Rule(
    name="axes",
    level="SHOULD",
    text="The columns are the principal axes, longest first.",
    failure="the columns are not the principal axes in order",
    fix="Sort the eigenvalues in descending order, and do not rotate the map.",
)

MAP_RULES = (ACCURACY, SPECTRUM, SUBSPACE, GRAM, EIGENVALUES, FIT, RANK, AXES, REPEATABLE)

EASED = dict.fromkeys((ACCURACY, SUBSPACE, EIGENVALUES, FIT), 2)
"""Edition 1 failed trailing zeros in a list, and tilted axes in a map whose inner products were right."""
