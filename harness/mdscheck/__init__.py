"""A conformance harness for multidimensional scaling.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module

from mdscheck.errors import MdscheckError
from mdscheck.support.version import VERSION

TYPE_CHECKING = False  # importing typing would load modules that a user's files can hide; see __main__
if TYPE_CHECKING:
    from mdscheck import ix
    from mdscheck.analysis.inspection import inspect
    from mdscheck.analysis.verification import verify
    from mdscheck.results.saved import load
    from mdscheck.running.api import compare, run

__version__ = VERSION
__all__ = ["MdscheckError", "compare", "inspect", "ix", "load", "run", "verify"]

_HOMES = {
    "run": "running.api",
    "compare": "running.api",
    "load": "results.saved",
    "inspect": "analysis.inspection",
    "verify": "analysis.verification",
}


def __getattr__(name: str) -> object:
    if name == "ix":
        return import_module("mdscheck.ix")
    if name in _HOMES:
        return getattr(import_module(f"mdscheck.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mdscheck' has no attribute {name!r}")
