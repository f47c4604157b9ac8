"""The operations. A new one is a module with an `Operation` record, named at the end of this file."""

from mdscheck.operations import (
    cailliez,
    classical,
    eigen,
    features,
    isomap,
    isotonic,
    lingoes,
    metric,
    nonmetric,
    place,
    procrustes,
    weighted,
)
from mdscheck.operations.record import Operation
from mdscheck.operations.rules import Rule

OPERATIONS: dict[str, Operation] = {}


def register(operation: Operation) -> None:
    """Make an operation known to every command. Raises ValueError if its record is not sound."""
    operation.check()
    if operation.name in OPERATIONS:
        raise ValueError(f"operation {operation.name!r}: the name is taken")
    OPERATIONS[operation.name] = operation


def requirements() -> dict[str, Rule]:
    """The rules of all operations, by their permanent ids."""
    return {id: rule for operation in OPERATIONS.values() for id, rule in operation.requirements.items()}


for _module in (
    classical,
    features,
    eigen,
    metric,
    nonmetric,
    isotonic,
    procrustes,
    isomap,
    lingoes,
    cailliez,
    weighted,
    place,
):
    register(_module.OPERATION)
