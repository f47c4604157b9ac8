"""The case file format. cases/schema.json is made from these types, and docs/cases.md explains them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

VERSION = 1

Num = str
"""A number or an expression, as written."""
Vector = list[Num]
Matrix = list[Vector]

Operation = Literal["classical", "features", "eigen", "metric", "nonmetric", "isotonic", "procrustes", "isomap"]
Metric = Literal["euclidean", "manhattan", "chebyshev", "bray-curtis", "jaccard", "correlation"]
Relation = Literal["repeated", "similar", "relabelled", "rescaled", "transformed", "steps"]
Dtype = Literal["float64", "float32", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
Family = Literal[
    "cloud", "polygon", "grid", "counts", "spiral",
    "simplex", "cycle", "star", "bipartite", "tree", "ratings", "spectrum", "series",
]  # fmt: skip


class Expect(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The stated answer. It is checked against the reference, never against a target."""

    row_means: Vector | None = None
    grand_mean: Num | None = None
    gram: Matrix | None = None
    eigenvalues: Vector | None = None
    variances: Vector | None = None
    coordinates: Matrix | None = None
    column_norms: Vector | None = None
    distances: Vector | None = None
    strain: Num | None = None
    mardia: Num | None = None
    mean_distance_error: Num | None = None
    euclidean: bool | None = None
    triangle_inequality: bool | None = None
    rank: Num | None = None
    witness: Vector | None = None
    start_stress: Num | None = None
    disparities: Vector | None = None
    guttman_step: Matrix | None = None
    fit: Vector | None = None
    rotation: Matrix | None = None
    geodesics: Vector | None = None


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One problem, or with ``sweep`` one for every combination of the swept values."""

    id: Annotated[str, Meta(pattern=r"^\w[\w./+^-]*$", max_length=120)]
    shows: str = ""
    source: str = ""
    operation: Operation = "classical"
    invalid: bool = False
    sweep: dict[str, Num | Vector] = {}
    expect: Expect | None = None

    # The input: exactly one of these.
    table: Matrix | None = None
    distances: Vector | None = None
    points: Matrix | None = None
    graph: Matrix | None = None
    file: str | None = None
    family: Family | None = None
    matrix: Matrix | None = None
    y: Vector | None = None

    # Parameters of families.
    n: Num | None = None
    seed: Num | None = None
    axes: Vector | None = None
    levels: Num | None = None
    spectrum: Vector | None = None
    rest: Num | None = None

    # Changes to the input, in the order in which they apply.
    turn: Literal["rotation", "reflection"] | None = None
    outlier: Num | None = None
    offset: Num | None = None
    metric: Metric | None = None
    power: Num | None = None
    noise: Num | None = None
    copies: Num | None = None
    cells: Matrix | None = None
    scale: Num | None = None
    dtype: Dtype | None = None
    nudge: Num | None = None
    layout: Literal["fortran", "strided", "readonly"] | None = None

    # The rest of the call.
    k: Num | None = None
    x: Vector | None = None
    other: Matrix | None = None
    neighbours: Num | None = None
    init: Matrix | Literal["best", "random"] | None = None
    jitter: Num | None = None
    best: Matrix | Literal["points"] | None = None
    max_iter: Num | None = None
    weights: Vector | None = None
    missing: Matrix | None = None

    # Further calls, and how their answers must relate to the first.
    relation: Relation | None = None
    factor: Num | None = None


class CaseFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A file of mdscheck cases."""

    version: Literal[1]
    cases: list[Entry]
