"""Right implementations that differ in solver, order of summation and basis. None may fail a MUST.

Each module here has a dict of them, called RIGHT.
"""

import importlib
import pkgutil

from right.maps import classical, gram_by_means

__all__ = ["RIGHT", "classical", "gram_by_means", "serving"]

RIGHT = {
    name: session
    for module in pkgutil.iter_modules(__path__)
    for name, session in importlib.import_module(f"right.{module.name}").RIGHT.items()
}


def serving(operation):
    """The right implementations of an operation, by name. An operation without any is an error."""
    found = {name: session for name, session in RIGHT.items() if operation in session.hello.operations}
    assert found, f"tests/right has no implementation of {operation}"
    return found
