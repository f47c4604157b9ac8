"""A conformance harness for multidimensional scaling.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mdscheck.errors import MdscheckError

if TYPE_CHECKING:
    from mdscheck import ix
    from mdscheck.analysis.inspection import inspect
    from mdscheck.analysis.verification import verify
    from mdscheck.api import run
    from mdscheck.saved import load

__version__ = "0.1.0"
__all__ = ["MdscheckError", "inspect", "ix", "load", "run", "verify"]

_HOMES = {"run": "api", "load": "saved", "inspect": "analysis.inspection", "verify": "analysis.verification"}


def __getattr__(name: str) -> object:
    if name == "ix":
        return import_module("mdscheck.ix")
    if name in _HOMES:
        return getattr(import_module(f"mdscheck.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'mdscheck' has no attribute {name!r}")
