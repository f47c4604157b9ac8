"""A conformance harness for multidimensional scaling."""

__version__ = "0.1.0"
