"""What a target may declare about itself. It is then held to that, and every report shows it."""

import math
from typing import Annotated, ClassVar, Literal

import msgspec
from msgspec import Meta


class Conventions(msgspec.Struct, frozen=True, omit_defaults=True):
    """The conventions that every operation has. Each adds its own, and docs/targets.md explains them all."""

    held_by: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The conventions that change the numbers returned, with the names of the rules that hold a target to them."""

    precision: Literal["float64", "float32"] = "float64"
    largest_n: Annotated[int, Meta(ge=2)] | None = None
    axes: Annotated[tuple[Annotated[int, Meta(ge=1)], ...], Meta(min_length=1)] | None = None

    def strengths(self) -> dict[str, float]:
        """How much each convention that can narrow the target's claim leaves of it. More is a wider claim."""
        return {
            "precision": self.precision == "float64",
            "largest_n": self.largest_n or math.inf,
            "axes": len(set(self.axes)) if self.axes else math.inf,
        }

    def contradiction(self) -> str | None:
        """Why these conventions would make the target serve another operation, or contradict each other."""
        return None
