"""The calls that a case makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mdscheck.cases import inputs, seeded
from mdscheck.cases.case import AnyCase
from mdscheck.cases.expressions import binary_exponent
from mdscheck.cases.format import Relation
from mdscheck.operations import OPERATIONS
from mdscheck.operations.problem import AnyProblem
from mdscheck.protocol.conventions import Conventions
from mdscheck.protocol.messages import Hello, Request
from mdsref.numbers import Array


@dataclass(frozen=True)
class Link:
    """How the later calls relate to the first. ``order`` relabels the objects, and 2^shift rescales them."""

    relation: Relation
    order: Array
    shift: int


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The calls depend only on the case and the declared precision, so they can be exported and answered elsewhere.

    A plan needs no case: problems alone will do. The fields from ``id`` on are a case's.
    """

    problems: Sequence[AnyProblem]
    link: Link | None = None
    id: str = ""
    edition: int = 1
    scale: Fraction | None = None
    dtype: str | None = None
    layout: str | None = None

    @classmethod
    def of(cls, case: AnyCase, conventions: Conventions | None = None) -> "Plan":
        """The calls of a case, to be judged under these conventions or else the default ones."""
        entry, first = case.entry, OPERATIONS[case.operation].problem_of(case, conventions)
        scale = case.number("scale") if entry.scale else None
        plan = cls(
            problems=[first], id=case.id, edition=case.edition, scale=scale, dtype=entry.dtype, layout=entry.layout
        )
        if entry.relation is None or first.defect:
            return plan
        order = seeded.permutation(f"order {inputs.label(case)}", first.n)
        link = Link(entry.relation, order, binary_exponent(case.number("factor", 1)) or 0)
        return replace(plan, problems=[first, *first.related(link.relation, link.order, link.shift)], link=link)

    def only(self, problem: AnyProblem) -> "Plan":
        """The plan that makes this one call in place of its own."""
        return replace(self, problems=[problem], link=None)

    @property
    def operation(self) -> str:
        """The name of the operation that is called."""
        return self.problems[0].signature.name

    @property
    def requests(self) -> list[Request]:
        """One for each problem."""
        first, *later = self.problems
        layout = None if self.link and self.link.relation == "recast" else self.layout
        return [
            Request(first.signature, first.args, self.layout, self.id),
            *(Request(one.signature, one.args, layout, f"{self.id}#{call}") for call, one in enumerate(later, 2)),
        ]

    def exemption(self, hello: Hello) -> str | None:
        """Why the target with this handshake is not asked, if it is not."""
        if self.dtype not in (None, *hello.dtypes) or self.layout not in (None, *hello.layouts):
            return "the adapter does not pass on this type or layout of array"
        relation = self.link.relation if self.link else None
        return next(filter(None, (problem.unsupported(relation) for problem in self.problems)), None)
