"""What a target may declare about itself. It is then held to that, and every report shows it."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

Listing = Literal["leading", "clipped", "all", "nonzero", "positive"]
Total = Literal["absolute", "positive", "trace"]


class Conventions(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The conventions of one operation. docs/targets.md explains each."""

    precision: Literal["float64", "float32"] = "float64"
    largest_n: Annotated[int, Meta(ge=2)] | None = None
    rank_cutoff: Annotated[float, Meta(ge=0, le=1e-3)] = 0.0
    tolerance: Annotated[float, Meta(ge=0, le=1e-2)] = 0.0
    oversampling: Annotated[int, Meta(ge=0)] | None = None
    eigenvalues: Listing = "leading"
    eigenvalue_divisor: Literal["1", "n", "n-1"] = "1"
    fit: Total = "absolute"
    stress: Literal["raw", "per-input", "per-map", "sammon", "stress-1", "stress-2", "stress-1-lagged"] | None = None
    percent: bool = False
    ties: Literal["secondary", "primary", "index"] = "secondary"
    smacof: bool = False
    weights: bool = False
    missing: bool = False
    distinct: bool = False
    centres: bool = False
    bridges: bool = False

    def __str__(self) -> str:
        declared = msgspec.to_builtins(self).items()
        return ", ".join(key if value is True else f"{key}={value}" for key, value in declared)


def by_operation(declared: dict[str, Any], operations: list[str]) -> dict[str, Conventions]:
    """Top-level keys apply to every operation; a mapping under an operation's name overrides them."""
    shared = {key: value for key, value in declared.items() if not isinstance(value, dict)}
    return {op: msgspec.convert({**shared, **declared.get(op, {})}, Conventions) for op in operations}
