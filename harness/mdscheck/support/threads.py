"""Holding BLAS to one thread. On a busy machine its threads wait for each other, and a second becomes minutes."""

import importlib

from threadpoolctl import ThreadpoolController


def thread_pools(*, with_scipy: bool) -> ThreadpoolController:
    """The pools of this process, to be limited.

    SciPy brings a BLAS of its own, and a limit does not reach a library that is loaded after it. Loading it takes
    a tenth of a second, which work on small tables alone need not spend.
    """
    if with_scipy:
        importlib.import_module("scipy.linalg")
    return ThreadpoolController()
