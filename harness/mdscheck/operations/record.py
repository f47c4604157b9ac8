"""The record that defines an operation. All that the harness knows of one is derived from it."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import msgspec
import numpy as np

from mdscheck.cases.case import AnyCase
from mdscheck.cases.format import Entry, Relation
from mdscheck.operations.drawing import Draw, Drawn
from mdscheck.operations.problem import AnyProblem
from mdscheck.operations.rules import UNIVERSAL, Rule
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Signature

COMMON_RELATIONS: tuple[Relation, ...] = ("repeated", "similar", "relabelled", "rescaled")

_RESERVED = ("hello", "echo", "name", "version", "conventions", "libraries", "snippets")
"""The protocol's own requests, and the attributes by which a Python object describes itself."""


@dataclass(frozen=True)
class Quantity:
    """A value of the right answer, which `Problem.reference` computes.

    ``form`` is how a case may state it under ``expect``; None if it cannot. A number that should be
    zero is compared with the input's size to this ``power``. ``match`` says how a stated value must
    agree: as it is, up to the signs of its columns, or as a vector on which the matrix is negative.
    """

    name: str
    form: Any
    exported: bool = False
    power: int | None = None
    match: Literal["value", "signs", "witness"] = "value"


@dataclass(frozen=True, eq=False, kw_only=True)
class Operation:
    """``rules`` are those beyond the `UNIVERSAL` ones. ``strategy`` draws the keys of a valid case, for fuzzing.

    ``eased`` gives the last edition of the suite in which a rule let pass what the one before it failed.
    """

    signature: Signature
    keys: type[Entry]
    conventions: type[Conventions] = Conventions
    problem: type[AnyProblem]
    rules: tuple[Rule, ...]
    quantities: tuple[Quantity, ...]
    relations: tuple[Relation, ...] = COMMON_RELATIONS
    strategy: Callable[[Draw], Drawn]
    eased: dict[Rule, int] = field(default_factory=dict)

    @property
    def name(self) -> str:
        """As in case files, the protocol and the ids of requirements."""
        return self.signature.name

    @cached_property
    def requirements(self) -> dict[str, Rule]:
        """Every rule that applies, by its permanent id."""
        return {f"{self.name}.{rule.name}": rule for rule in (*UNIVERSAL, *self.rules)}

    @cached_property
    def entry_type(self) -> type[Entry]:
        """``keys``, with this operation's name and with its quantities under ``expect``."""
        stated = [(one.name, one.form | None, None) for one in self.quantities if one.form]
        expect = msgspec.defstruct(f"{self.name}_answer", stated, frozen=True, forbid_unknown_fields=True)
        own: list[Any] = [("operation", Literal[self.name], self.name), ("expect", expect | None, None)]
        return msgspec.defstruct(f"{self.name}_case", own, bases=(self.keys,))  # type: ignore[return-value]

    def problem_of(self, case: AnyCase, conventions: Conventions | None = None) -> AnyProblem:
        """The first call of a case, for a target with these conventions or else the default ones."""
        with np.errstate(all="ignore"):
            problem = self.problem(self.signature, self.problem.arguments(case), conventions or self.conventions())
            return problem.informed_by(case)

    def check(self) -> None:
        """Raise ValueError if the parts of the record do not fit together."""
        rules = [rule.name for rule in (*UNIVERSAL, *self.rules)]
        arguments = {*self.signature.arguments, *self.signature.keywords}
        scalable, held_by = getattr(self.problem, "scalable", ()), self.conventions.held_by
        conditions = {
            "its name must be a word in lower case": re.fullmatch(r"[a-z][a-z0-9_]*", self.name),
            "its name is reserved": self.name not in _RESERVED,
            "it needs a result that is not optional": self.signature.required,
            "its problem leaves an abstract method open": not inspect.isabstract(self.problem),
            "its problem's scalable must name some of its arguments": scalable and arguments.issuperset(scalable),
            "its keys' sources must name some of them": self.keys.sources
            and set(self.keys.sources) <= set(self.keys.__struct_fields__),
            "it needs a MUST of its own on the values": any(
                rule.level == "MUST" and rule.on_values for rule in self.rules
            ),
            "two of its rules share a name": len(set(rules)) == len(rules),
            "its conventions cite a rule that it lacks": all(set(names) <= set(rules) for names in held_by.values()),
        }
        for complaint, met in conditions.items():
            if not met:
                raise ValueError(f"operation {self.name!r}: {complaint}")
