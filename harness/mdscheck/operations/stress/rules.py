"""The requirements on a stress method."""

from mdscheck.operations.rules import NEAR_SYMMETRIC, RELABELLING, REPEATABLE, SHAPE, UNITS, Rule

STRESS = Rule(
    name="stress",
    level="MUST",
    text="A reported stress is that of the returned map, under the declared formula and tie rule.",
    failure="the reported stress is not that of the map",
    on_values=True,
)
DESCENT = Rule(
    name="descent",
    level="MUST",
    text="SMACOF does not end above its start. Nor does a full run of another method, unless at another minimum.",
    failure="the stress ends higher than it starts",
    on_values=True,
)
PERFECT = Rule(
    name="perfect",
    level="MUST",
    text="A perfect start stays perfect: under SMACOF at every step, and otherwise after a full run, "
    "unless that ends at another minimum.",
    failure="a perfect start is spoiled",
    on_values=True,
)
CONVERGES = Rule(
    name="converges",
    level="MUST",
    text="From near a known minimum, 90% of the excess squared stress is removed, unless the run ends "
    "near another minimum. From its own start, the target is not left in motion or in a subspace.",
    failure="the method does not approach a nearby minimum",
    on_values=True,
)
MONOTONE = Rule(
    name="monotone",
    level="MUST",
    text="The stress of a target that declares SMACOF never rises from one step to the next.",
    failure="the stress rises between steps",
)
WEIGHTS = Rule(
    name="weights",
    level="MUST",
    text="A target that declares weights meets every requirement with them.",
    failure="weights are mishandled",
    on_values=True,
)
MISSING = Rule(
    name="missing",
    level="MUST",
    text="A target that declares missing values meets every requirement with them.",
    failure="missing values are mishandled",
    on_values=True,
)
SPREAD = Rule(
    name="spread",
    level="MUST",
    text="The map does not collapse to a point.",
    failure="the map collapses to a point",
)
BEST_KNOWN = Rule(
    name="best-known",
    level="SHOULD",
    text="From its own start, the target ends within 10% of the best known stress, on the scale of stress-1.",
    failure="the default start ends well above the best known stress",
    fix="Start from the classical map, or keep the best of several starts.",
)
SETTLES = Rule(
    name="settles",
    level="MUST",
    text="Of five full runs from different starts, at least two end near a local minimum of the declared objective.",
    failure="the method does not end near a minimum",
    on_values=True,
)
START = Rule(
    name="start",
    level="MUST",
    text="A given start is used, unless the target declares that it takes none.",
    failure="the start is ignored",
    fix="Begin at init, or declare start=false.",
)
STORAGE = Rule(
    name="storage",
    level="MUST",
    text="The same numbers in an integer type or another memory layout give the same map.",
    failure="the map depends on how the arrays are stored",
    fix="Copy the table, the start and the weights into contiguous doubles first.",
)

STRESS_RULES = (
    STORAGE,
    SETTLES,
    START,
    NEAR_SYMMETRIC,
    REPEATABLE,
    STRESS,
    DESCENT,
    PERFECT,
    CONVERGES,
    MONOTONE,
    WEIGHTS,
    MISSING,
    SPREAD,
    BEST_KNOWN,
)

EASED = dict.fromkeys((SHAPE, UNITS, RELABELLING, DESCENT, PERFECT, CONVERGES, WEIGHTS, MISSING, BEST_KNOWN), 2)
"""Edition 1 held every method to a path, and to reporting its stress."""
