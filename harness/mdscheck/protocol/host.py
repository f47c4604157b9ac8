"""Serves a Python function or object over the protocol.

This file runs as a script under the target's own interpreter, where mdscheck need not be
installed. It may import only numpy and the standard library of Python 3.9.
It knows no operation: the harness gives it their signatures, as plain dicts.
"""

from __future__ import annotations

import base64
import faulthandler
import functools
import hashlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import json
import keyword
import os
import pickle
import platform
import sys
import sysconfig
import time
import traceback
import warnings
from pathlib import Path
from typing import Any

import numpy as np

PROTOCOL = 1
DTYPES = ("float64", "float32", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
LAYOUTS = ("fortran", "strided", "readonly")
KEPT_WARNINGS = 5
"""One warning is a signal. A few more help the reader, and a flood does not."""
_FILLER = 7
"""Fills the gaps of a strided array. Any value but 0 makes a read of the raw buffer show."""

_STANDARD_LIBRARY = (Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("platstdlib")))

Signature = dict[str, Any]


def pack(array: Any) -> dict[str, Any]:
    """An array as shape, dtype and base64 of its little-endian bytes, row by row."""
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"shape": array.shape, "dtype": array.dtype.name, "data": base64.b64encode(data).decode()}


def unpack(packed: dict[str, Any]) -> Any:
    """The inverse of `pack`. The array is read-only."""
    if packed["dtype"] not in (*DTYPES, "bool", "complex128"):
        raise ValueError(f"unknown dtype {packed['dtype']!r}")
    flat = np.frombuffer(base64.b64decode(packed["data"]), np.dtype(packed["dtype"]).newbyteorder("<"))
    return flat.reshape(packed["shape"])


def laid_out(array: Any, layout: str | None) -> Any:
    """A copy with the memory layout that the request asks for."""
    if layout == "strided":
        spread = np.full([2 * size for size in array.shape], _FILLER, array.dtype)
        view = spread[(slice(None, None, 2),) * array.ndim]
        view[...] = array
        return view
    copy = np.array(array, order="F" if layout == "fortran" else "C")
    copy.flags.writeable = layout != "readonly"
    return copy


def received(packed: dict[str, Any], layout: str | None) -> Any:
    """An argument of a request, ready for the library. One that comes in a file is held only once."""
    if "file" not in packed:
        return laid_out(unpack(packed), layout)
    array = np.fromfile(packed["file"], "<f8").reshape(packed["shape"])
    return laid_out(array, layout) if layout else array


def contents(args: dict[str, Any]) -> list[Any]:
    """What tells whether the arrays among these arguments have changed, without a second copy of them."""
    arrays = [a for a in args.values() if isinstance(a, np.ndarray)]
    return [(a.shape, hashlib.sha256(a.ravel().data).digest()) for a in arrays]


def named(signature: Signature, result: Any) -> dict[str, Any]:
    """What a function returned, as arrays of doubles by name."""
    names = tuple(signature["results"])
    if not isinstance(result, dict):
        if names[-1] in signature["optional"] and np.ndim(result[0]) < 2:
            names = names[:1]  # the map alone
        if len(names) > 1 and (isinstance(result, np.ndarray) or len(result) != len(names)):
            raise TypeError(f"expected the pair ({', '.join(names)})")
        if names == ("Y",) and isinstance(result, tuple) and np.ndim(result[0]) == 2:
            raise TypeError("expected the map alone, or a dict with the key 'Y'")
        result = dict(zip(names, result if len(names) > 1 else [result]))  # noqa: B905
    arrays = {key: np.asarray(result[key]) for key in (*names, *signature["optional"]) if result.get(key) is not None}
    for key, array in arrays.items():
        if array.dtype.kind not in "biufcO":
            raise TypeError(f"{key} does not hold numbers")
    return {key: a.astype(complex if a.dtype.kind == "c" else float) for key, a in arrays.items()}


def call(function: Any, signature: Signature, args: dict[str, Any], layout: str | None = None) -> dict[str, Any]:
    """Call the function on copies of the arguments, and describe what came of it."""
    given = {key: laid_out(a, layout) if isinstance(a, np.ndarray) else a for key, a in args.items()}
    return call_on(function, signature, given)


def call_on(function: Any, signature: Signature, given: dict[str, Any]) -> dict[str, Any]:
    """The same on the arguments themselves."""
    keywords = {key: given[key] for key in signature["keywords"] if key in given}
    before = contents(given)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        began = time.perf_counter()
        try:
            result = function(*(a for key, a in given.items() if key not in keywords), **keywords)
        except (Exception, SystemExit) as error:
            refused = isinstance(error, ValueError) and not isinstance(error, np.linalg.LinAlgError)
            return {"refused" if refused else "crashed": describe(error)}
    try:
        arrays = named(signature, result)
    except Exception as error:
        return {"crashed": f"returned an unusable {type(result).__name__}: {error}"}
    seconds = time.perf_counter() - began  # a lazy array is computed only when it is read
    notices = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)
    return {
        "result": arrays,
        "warnings": [str(w.message) for w in caught if not issubclass(w.category, notices)][:KEPT_WARNINGS],
        "input_changed": contents(given) != before,
        "seconds": seconds,
    }


def describe(error: BaseException) -> str:
    """An exception in one line, with the place where it was raised."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if place.filename == __file__ else f" ({Path(place.filename).name}:{place.lineno})"
    return f"{type(error).__name__}: {error}{where}"


def functions(target: Any, operation: str, known: list[str]) -> dict[str, Any]:
    """The ``known`` operations that a target serves, with their functions. A plain function serves ``operation``."""
    served = {op: getattr(target, op) for op in known if callable(getattr(target, op, None))}
    if not served and not callable(target):
        raise TypeError(f"it is not a function, and has none of the methods {', '.join(known)}")
    return served or {operation: target}


def greeting(target: Any, operations: list[str], name: str) -> dict[str, Any]:
    """The handshake of a target that serves these operations. ``name`` is used if it has none."""
    libraries = {"python": platform.python_version(), "numpy": np.__version__}
    return {
        "protocol": PROTOCOL,
        "name": str(getattr(target, "name", name)),
        "version": str(getattr(target, "version", "")),
        "operations": operations,
        "conventions": getattr(target, "conventions", {}),
        "libraries": {**libraries, **getattr(target, "libraries", {})},
        "dtypes": DTYPES,
        "layouts": LAYOUTS,
        "files": True,
        "language": "python",
        "snippets": getattr(target, "snippets", {}),
        "reproducers": getattr(target, "reproducers", {}),
        "fingerprint": fingerprint(target),
    }


def fingerprint(target: Any) -> str:
    """A digest of the file that defines the target, so that shards of two targets are told apart; or nothing."""
    while isinstance(target, functools.partial):
        target = target.func
    try:
        lines, start = inspect.findsource(target if inspect.isroutine(target) else type(target))
    except (OSError, TypeError):
        return ""
    return hashlib.sha256(f"{start} {''.join(lines)}".encode(errors="replace")).hexdigest()[:12]


def is_installed(file: str) -> bool:
    """Whether a file belongs to Python or to an installed package, and not to the user."""
    path = Path(file)
    packaged = "site-packages" in path.parts or "dist-packages" in path.parts
    return packaged or any(path.is_relative_to(folder) for folder in _STANDARD_LIBRARY)


def distrust_bytecode() -> None:
    """Compile the user's modules afresh. A cached .pyc misses an edit of equal length within the same second."""
    cached = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if is_installed(loader.path):
            return cached(loader, name)
        return loader.source_to_code(loader.get_data(loader.path), loader.path)

    importlib.machinery.SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def add_to_path(*folders: Path) -> None:
    """Search these folders first. But a user's random.py must not hide the standard library's."""
    standard = [entry for entry in sys.path if entry and is_installed(entry) and "-packages" not in entry]
    sys.path[:] = [*standard, *map(str, folders), *(entry for entry in sys.path if entry not in standard)]


def load_file(path: Path) -> Any:
    """The module in a file. It gets its own name if that leads to it, so that other processes can import it."""
    found = importlib.util.find_spec(path.stem) if "." not in path.stem else None
    if found and found.origin and Path(found.origin).resolve() == path.resolve():
        return importlib.import_module(path.stem)
    loader = importlib.machinery.SourceFileLoader(f"mdscheck_target_{path.stem}", str(path.resolve()))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def load(kind: str, source: str, name: str) -> Any:
    """The object called ``name`` in ``source``, which is a pickle, a module or a file. A class is instantiated."""
    if kind == "pickle":  # written a moment ago by the harness, for a function passed from Python
        sys.path[:], pickled = pickle.loads(Path(source).read_bytes())
        return pickle.loads(pickled)
    if kind == "module":
        add_to_path(Path.cwd())
        module = importlib.import_module(source)
    else:
        if kind == "file":
            add_to_path(Path(source).resolve().parent, Path.cwd())
        module = load_file(Path(source))
    target = functools.reduce(getattr, name.split("."), module)
    return target() if isinstance(target, type) else target


def reproducers(kind: str, source: str, name: str, target: Any, operations: list[str]) -> dict[str, str]:
    """By operation, code that calls a loaded target without the harness. The first arguments are those of `load`."""
    path, head = Path(source), name.split(".")[0]
    if kind == "pickle":
        return {}
    unnamed = None if kind == "module" else sys.modules.get(f"mdscheck_target_{path.stem}")
    folders = list(dict.fromkeys([path.parent.as_posix() if kind == "file" else ".", "."]))
    lines = ["import sys", f"sys.path += {folders!r}" if unnamed else f"sys.path[:0] = {folders!r}"]
    if kind == "builtin":
        parts = path.relative_to(Path(__file__).parent.parent).with_suffix("").parts
        lines = [f"from mdscheck.{'.'.join(parts)} import {head}"]
    elif kind == "module":
        lines.append(f"from {source} import {head}")
    elif unnamed or not path.stem.isidentifier() or keyword.iskeyword(path.stem):
        lines += ["import runpy", f"{head} = runpy.run_path({source!r})[{head!r}]"]
    else:
        lines.append(f"from {path.stem} import {head}")
    module = unnamed or sys.modules[source if kind == "module" else path.stem]
    is_class = isinstance(functools.reduce(getattr, name.split("."), module), type)
    callee = f"{name}()" if is_class else name
    methods = {op: f"{callee}.{op}" if callable(getattr(target, op, None)) else callee for op in operations}
    return {op: "\n".join([*lines, f"result = {method}(...)"]) for op, method in methods.items()}


def serve(kind: str, source: str, name: str, operation: str, signatures_as_json: str) -> None:
    """Answer requests until standard input ends. The first three arguments are those of `load`."""
    signatures = {signature["name"]: signature for signature in json.loads(signatures_as_json)}
    # The protocol keeps the real streams. Whatever the target prints, even from C, goes to the log.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable()
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]

    distrust_bytecode()

    served: dict[str, Any] = {}
    for line in requests:
        request = json.loads(line)
        layout = request.get("layout")
        args = {key: received(a, layout) if isinstance(a, dict) else a for key, a in request["args"].items()}
        if request["op"] == "hello":
            try:
                target = load(kind, source, name)
                served = functions(target, operation, list(signatures))
                reply = greeting(target, list(served), name)
                reply["reproducers"] = reproducers(kind, source, name, target, list(served)) | reply["reproducers"]
            except Exception as error:
                reply = {"crashed": describe(error)}
        elif request["op"] == "echo":
            reply = {"result": args}
        else:
            reply = call_on(served[request["op"]], signatures[request["op"]], args)
        text = json.dumps({"id": request["id"], **reply}, default=lambda a: pack(np.asarray(a)))
        replies.write(text + "\n")
        replies.flush()


if __name__ == "__main__":
    serve(*sys.argv[1:])
