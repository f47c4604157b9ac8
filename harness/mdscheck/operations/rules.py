"""What a requirement is, and those that operations of different kinds share.

A requirement's id is an operation's name and a rule's, such as ``classical.spectrum``. Ids are permanent.
"""

from dataclasses import dataclass

from mdscheck.report import Level


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    """``failure`` heads a finding. A rule has a ``fix`` if its failure needs no further diagnosis.

    A pass of a rule ``on_values`` shows that the answer's numbers were really checked. A refusal shows that
    only under a rule that ``asks_for_refusal``; elsewhere it is at most excused.
    """

    name: str
    level: Level
    text: str
    failure: str
    fix: str = ""
    on_values: bool = False
    asks_for_refusal: bool = False


ANSWERS = Rule(
    name="answers",
    level="MUST",
    text="Valid input gets an answer: no crash, hang or refusal. A refusal is acceptable where k exceeds the "
    "number of eigenvalues that are positive beyond rounding.",
    failure="valid input gets no answer",
)
RECORDED = Rule(
    name="recorded",
    level="MUST",
    text="A replay holds an answer to every request.",
    failure="answers are missing from the recording",
    fix="Export the requests again and answer them all, or select the recorded cases with -k or --cases.",
)
SHAPE = Rule(
    name="shape",
    level="MUST",
    text="The answer has a permitted shape. A classical map may leave out columns that would be zero.",
    failure="the answer has the wrong shape",
)
FINITE = Rule(
    name="finite",
    level="MUST",
    text="The answer is real and finite.",
    failure="the answer is not real and finite",
)
INPUT_UNTOUCHED = Rule(
    name="input-untouched",
    level="MUST",
    text="The input is the same after the call.",
    failure="the input is changed",
    fix="Work on a copy of the input.",
)
UNITS = Rule(
    name="units",
    level="MUST",
    text="Rescaling the input by a power of two changes nothing but the scale of the answer. A stress method "
    "that does not declare SMACOF need only be right again.",
    failure="the answer depends on the units",
)
RELABELLING = Rule(
    name="relabelling",
    level="MUST",
    text="Reordering the objects changes nothing but the order of the answer's rows. A stress method "
    "that does not declare SMACOF need only be right again.",
    failure="the answer depends on the order of the objects",
)
HISTORY = Rule(
    name="history",
    level="MUST",
    text="The answer is still right straight after a call with the same or a similar input.",
    failure="the answer depends on earlier calls",
)
REFUSES_INVALID = Rule(
    name="refuses-invalid",
    level="SHOULD",
    text="Invalid input is refused. A crash, a hang or NaN is not a refusal.",
    failure="invalid input is not refused",
    fix="Check shape, finiteness, signs, the diagonal, symmetry (to a relative tolerance) and k first.",
    on_values=True,
    asks_for_refusal=True,
)
RANGE = Rule(
    name="range",
    level="SHOULD",
    text="Input whose size lies outside 2^±100 but within 2^±450 gets a right answer.",
    failure="very large or very small input gets no right answer",
    on_values=True,
)
EXTREME = Rule(
    name="extreme",
    level="SHOULD",
    text="Input whose size lies outside 2^±450 gets a right answer or a refusal.",
    failure="extreme input is neither answered rightly nor refused",
    fix="Divide by a power of two near the largest entry first, or refuse input whose squares leave the range.",
    on_values=True,
    asks_for_refusal=True,
)

UNIVERSAL = (
    ANSWERS,
    RECORDED,
    SHAPE,
    FINITE,
    INPUT_UNTOUCHED,
    UNITS,
    RELABELLING,
    HISTORY,
    REFUSES_INVALID,
    RANGE,
    EXTREME,
)
"""Every operation has these, without naming them."""

NEAR_SYMMETRIC = Rule(
    name="near-symmetric",
    level="SHOULD",
    text="A table that is asymmetric only in its last bits gets a right answer.",
    failure="asymmetry in the last bit is not accepted",
    fix="Compare the table with its transpose to a relative tolerance.",
    on_values=True,
)
ACCURACY = Rule(
    name="accuracy",
    level="SHOULD",
    text="A right answer has full accuracy: no ratio exceeds 64.",
    failure="the answer is right, but short of full accuracy",
)
REPEATABLE = Rule(
    name="repeatable",
    level="SHOULD",
    text="The same call twice gives the same distances.",
    failure="the same call gives another map",
    fix="Seed the solver's random start by default.",
)
ORTHOGONAL = Rule(
    name="orthogonal",
    level="MUST",
    text="The returned matrix has orthonormal columns.",
    failure="the columns are not orthonormal",
)
OPTIMAL = Rule(
    name="optimal",
    level="MUST",
    text="The answer is a least-squares optimum. Where that is not unique, any will do.",
    failure="the answer is not the least-squares optimum",
    on_values=True,
)
