"""A store for slow results in the user's cache folder. Whatever is wrong with it, the result is a miss.

An entry is raw doubles behind a checksum of its key and content, so reading one runs no code.
"""

import contextlib
import hashlib
import os
from pathlib import Path

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.support.output import write
from mdsref.bounds import Doubles

MAX_BYTES = 256 << 20


def folder() -> Path:
    import platformdirs

    return Path(os.environ.get("MDSCHECK_CACHE") or platformdirs.user_cache_dir("mdscheck"))


def key(algorithm: str, content: Doubles) -> str:
    digest = hashlib.sha256(f"{algorithm} {content.shape}".encode())
    digest.update(np.ascontiguousarray(content).data)
    return digest.hexdigest()


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def fetch(name: str) -> Doubles | None:
    try:
        stored = (folder() / f"{name}.doubles").read_bytes()
    except OSError:
        return None
    return np.frombuffer(stored[32:], "<f8") if stored[:32] == _checksum(name, stored[32:]) else None


def store(name: str, values: Doubles) -> None:
    """Add an entry, and drop the oldest ones past `MAX_BYTES`."""
    data = values.astype("<f8").tobytes()
    with contextlib.suppress(OSError, MdscheckError):
        write(folder() / f"{name}.doubles", _checksum(name, data) + data)
        room = MAX_BYTES
        entries = [(path.stat(), path) for path in folder().glob("*.doubles")]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0:
                path.unlink()
