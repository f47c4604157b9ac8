"""The command line: it parses arguments and calls the library. Heavy imports wait until a command needs them."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from mdscheck.cli.parser import parse
from mdscheck.errors import MdscheckError, describe
from mdscheck.support.output import one_line, printable

_SIGNALLED = 128
"""Shells give a program that a signal ended this status, plus the signal's number."""
_SIGPIPE = 13
_NEW_OBJECTS = 20_000
"""Garbage is sought each time so many more objects live. Python's default is 700 or 2,000."""


def _spare_the_collector() -> None:
    """Most objects here live to the end. Searching them for garbage takes a twentieth of a second of each command."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0: conforms. 1: does not. 2: there is no verdict."""
    _spare_the_collector()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for name in ("SIGTERM", "SIGHUP"):
        # A signal that is ignored stays so: that is how nohup protects a run.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        options = parse(argv)
        module, function = options.handler.split(":")
        status: int = getattr(import_module(f"mdscheck.cli.{module}"), function)(options)
        sys.stdout.flush()
    except MdscheckError as error:
        print(f"mdscheck: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("mdscheck: stopped", file=sys.stderr)
        return _SIGNALLED + signal.SIGINT
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _SIGNALLED + _SIGPIPE
    except Exception as error:
        print(f"mdscheck: internal error, so there is no verdict: {one_line(describe(error))}", file=sys.stderr)
        return 2
    return status
