"""The keys of case files that operations share. docs/cases.md explains them.

Each operation adds its own keys to one of these types.
"""

from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta

from mdscheck.report import EDITION

VERSION = 1
DEFAULT_OPERATION = "classical"

Num = str
"""A number or an expression, as written."""
Vector = list[Num]
Matrix = list[Vector]

Metric = Literal["euclidean", "manhattan", "chebyshev", "bray-curtis", "jaccard", "correlation"]
Relation = Literal["repeated", "similar", "relabelled", "rescaled", "transformed", "steps", "restarted", "recast"]
Dtype = Literal["float64", "float32", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
Family = Literal[
    "cloud", "polygon", "grid", "counts", "spiral", "ramp",
    "simplex", "cycle", "star", "bipartite", "tree", "ratings", "spectrum", "series",
    "genotypes", "returns", "roads", "judgements",
]  # fmt: skip


class Heading(msgspec.Struct, frozen=True):
    """What must be known of an entry before its other keys can be read."""

    id: Annotated[str, Meta(pattern=r"^\w[\w./+^-]*$", max_length=120)]
    operation: str = DEFAULT_OPERATION
    sweep: dict[str, Num | Vector] = {}


class Entry(Heading, frozen=True, forbid_unknown_fields=True):
    """One problem, or with ``sweep`` one for every combination of the swept values."""

    sources: ClassVar[tuple[str, ...]] = ()
    """The keys that can state the input. A case gives exactly one."""

    shows: str = ""
    source: str = ""
    invalid: bool = False
    expect: Any = None
    """The stated answer, with a key for each of the operation's quantities."""

    seed: Num | None = None
    scale: Num | None = None
    dtype: Dtype | None = None
    layout: Literal["fortran", "strided", "readonly"] | None = None

    # Further calls, and how their answers must relate to the first.
    relation: Relation | None = None
    factor: Num | None = None


class FamilyKeys(Entry, frozen=True):
    """For input that a named family can generate."""

    sources: ClassVar[tuple[str, ...]] = ("family",)
    parameters: ClassVar[tuple[str, ...]] = ("n", "axes", "levels", "spectrum", "rest")
    """The keys that apply only to the families that take them."""

    family: Family | None = None
    n: Num | None = None
    axes: Vector | None = None
    levels: Num | None = None
    spectrum: Vector | None = None
    rest: Num | None = None


class PointKeys(FamilyKeys, frozen=True):
    """For input that is points."""

    sources: ClassVar[tuple[str, ...]] = ("points", "family")

    points: Matrix | None = None
    turn: Literal["rotation", "reflection"] | None = None
    outlier: Num | None = None
    offset: Num | None = None
    copies: Num | None = None
    cells: Matrix | None = None


class TableKeys(PointKeys, frozen=True):
    """For input that is a table of dissimilarities."""

    sources: ClassVar[tuple[str, ...]] = ("table", "distances", "points", "graph", "file", "family")

    table: Matrix | None = None
    distances: Vector | None = None
    graph: Matrix | None = None
    file: str | None = None
    metric: Metric | None = None
    power: Num | None = None
    noise: Num | None = None
    grain: Num | None = None
    nudge: Num | None = None


class CaseFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file of mdscheck cases."""

    version: Literal[1]
    cases: list[dict[str, Any]]
    edition: Annotated[int, Meta(ge=1, le=EDITION)] = 1
    """The edition of the suite that these cases came with."""
    large: bool = False
    """Whether they are run only on request."""
