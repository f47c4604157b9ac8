"""Where a command writes: never over what it reads, and never leaving an earlier verdict in place of its own."""

import contextlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from mdscheck.errors import MdscheckError
from mdscheck.support.output import is_stream

Destinations = Mapping[str, str | Path | None]
"""Files to write, by the option that names each. None stands for one that is not asked for."""

_SOURCE_SUFFIXES = (".py", ".r", ".m", ".js", ".mjs", ".ts", ".rs", ".jl", ".c", ".cpp", ".f90", ".toml")
"""A target may load any file of code, and no output is one."""
_OWN_REPORT = re.compile(
    rb'\A\{"schema_version":|<testsuites name="mdscheck"|aria-label="mdscheck: |Made by mdscheck |'
    rb'<meta name="generator" content="mdscheck"'
)


def check_destinations(destinations: Destinations, inputs: Iterable[str | Path | None] = ()) -> None:
    """Raise an error if an output would land on an input, on another output, on code or on a folder."""
    taken = {_identity(path): "an input" for path in inputs if path}
    for name, destination in destinations.items():
        if destination is None or destination == os.devnull:
            continue
        path, identity = Path(destination), _identity(destination)
        if destination != "-" and path.is_dir():
            raise MdscheckError(f"--{name} {destination}: that is a folder")
        if identity in taken:
            raise MdscheckError(f"--{name} {destination}: that is also {taken[identity]}")
        if path.suffix.lower() in _SOURCE_SUFFIXES and path.is_file():
            raise MdscheckError(f"--{name} {destination}: that is source code, and is left as it is")
        taken[identity] = f"the destination of --{name}"


def _identity(path: str | Path) -> object:
    """The same for two names of one file, also through a link or another letter case."""
    try:
        status = Path(path).stat()
    except OSError:
        return Path(path).resolve()
    return status.st_dev, status.st_ino


def withdraw(destinations: Iterable[str | None]) -> None:
    """Delete the reports that an earlier run left at these places. Any other file stays."""
    for destination in filter(None, destinations):
        path = Path(destination)
        with contextlib.suppress(OSError):
            if not is_stream(destination) and _OWN_REPORT.search(path.read_bytes()):
                path.resolve().unlink()
