"""From what a user names as the target to a way of opening sessions with it."""

import contextlib
import difflib
import functools
import math
import os
import re
import shlex
import sys
import tempfile
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mdscheck.errors import MdscheckError
from mdscheck.protocol import host
from mdscheck.protocol.messages import Session, Signature
from mdscheck.report import EDITION
from mdscheck.targets.adapted import AdaptedSession
from mdscheck.targets.builtin import BUILTINS
from mdscheck.targets.process import ProcessSession, Program
from mdscheck.targets.replay import ReplaySession

_PYTHON_TARGET = re.compile(r"py:(?P<source>.+?):(?P<name>[\w.]+)(?:@(?P<python>.+))?")
_FORMS = "py:FILE.py:NAME, py:MODULE:NAME, cmd:PROGRAM ARGS or replay:FILE"


@dataclass(frozen=True)
class Target:
    """``spec`` names the target on a command line. It is empty for an object passed from Python.

    ``files`` are those that it is known to read. A recording holds the cases of one ``edition`` only.
    """

    spec: str
    session: Callable[[], Session]
    files: Sequence[str] = ()
    edition: int = EDITION


@contextlib.contextmanager
def resolve(
    target: object, operation: str, signatures: Sequence[Signature], timeout: float | None, python: str | None = None
) -> Iterator[Target]:
    """The target that a name, a function or an object stands for, usable until the block ends.

    ``operation`` says what a plain Python function computes, and ``signatures`` what an object may serve.
    ``python`` runs a Python target whose name gives no interpreter. Without a ``timeout``, a call's size sets it.
    """
    if timeout is not None and not 0 < timeout < math.inf:
        raise MdscheckError(f"timeout must be a positive number of seconds, not {timeout!r}")
    hosting = _Hosting(operation, signatures, python)
    if isinstance(target, Target):
        yield target
    elif not isinstance(target, str):
        with _pickled(target, hosting) as program:
            yield Target("", lambda: ProcessSession(program, timeout))
    elif target.startswith("replay:"):
        replay = ReplaySession(Path(target.removeprefix("replay:")))
        yield Target(target, lambda: replay, [target.removeprefix("replay:")], replay.edition)
    else:
        program = _program(target, hosting)
        files = [word for word in program.command if os.path.isfile(word)]  # noqa: PTH113
        session = AdaptedSession if target.partition("@")[0] in BUILTINS else ProcessSession
        yield Target(target, lambda: session(program, timeout), files)


@dataclass(frozen=True)
class _Hosting:
    operation: str
    signatures: Sequence[Signature]
    python: str | None

    def command(self, python: str | None, kind: str, source: str, name: str) -> list[str]:
        """The command that runs `host.serve` under this interpreter, or under our own."""
        interpreter = os.path.expanduser(python or self.python or sys.executable)  # noqa: PTH111
        signatures = msgspec.json.encode(self.signatures).decode()
        return [interpreter, host.__file__, kind, source, name, self.operation, signatures]


def _program(spec: str, hosting: _Hosting) -> Program:
    if spec.startswith("cmd:"):
        try:
            words = shlex.split(spec[4:].replace("\\", "\\\\") if os.name == "nt" else spec[4:])
        except ValueError as error:
            raise MdscheckError(f"{spec}: {error}") from None
        if not words:
            raise MdscheckError("cmd: needs a program, as in 'cmd:Rscript adapter.R'")
        return Program(spec, words)
    if match := _PYTHON_TARGET.fullmatch(spec):
        source, name = match["source"], match["name"]
        kind = "file" if source.endswith(".py") else "module"
        return Program(spec, hosting.command(match["python"], kind, source, name))

    name, at, python = spec.partition("@")
    if name not in BUILTINS:
        close = "".join(f" Did you mean {guess}?" for guess in difflib.get_close_matches(name, BUILTINS, 1))
        raise MdscheckError(f"unknown target {spec!r}.{close} Use a name from 'mdscheck targets', or {_FORMS}.")
    builtin = BUILTINS[name]
    if at and not (builtin.is_python and python):
        raise MdscheckError(f"{spec}: @ takes a Python interpreter, and only after a Python target")
    hosted = hosting.command(python, "builtin", str(builtin.file), builtin.entry)
    return Program(spec, hosted if builtin.is_python else builtin.command(), f"To get it: {builtin.install}")


@contextlib.contextmanager
def _pickled(target: object, hosting: _Hosting) -> Iterator[Program]:
    import pickle

    import cloudpickle

    parts = _parts(target)
    name = getattr(parts[-1], "__name__", type(parts[-1]).__name__)
    # A module loaded from a path, as pytest loads test files, cannot be imported again by its name.
    modules = {module for part in parts if (module := _own_module(part))}
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        pickled = cloudpickle.dumps(target)
    except Exception as error:
        raise MdscheckError(f"{name} cannot be sent to a child process ({error}); name it as {_FORMS}") from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    with tempfile.TemporaryDirectory(prefix="mdscheck-") as folder:
        file = Path(folder, "target")
        file.write_bytes(pickle.dumps((sys.path, pickled)))
        yield Program(name, hosting.command(sys.executable, "pickle", str(file), name))


def _parts(target: object) -> list[object]:
    """The target or, if it is a partial application, its arguments and last its function."""
    if isinstance(target, functools.partial):
        return [*target.args, *target.keywords.values(), *_parts(target.func)]
    return [target]


def _own_module(part: object) -> types.ModuleType | None:
    """The module that defines this, if it is the user's own."""
    module = sys.modules.get(getattr(part, "__module__", None) or "")
    file = getattr(module, "__file__", None)
    return module if file and not host.is_installed(file) else None
