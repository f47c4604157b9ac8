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
"""256 MiB for all entries together, so that the cache cannot fill a disk."""

_CHECKSUM_BYTES = 32
"""The length of a SHA-256 digest."""


def folder() -> Path:
    """Where the entries are kept: ``MDSCHECK_CACHE`` if it is set, or else the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("MDSCHECK_CACHE") or platformdirs.user_cache_dir("mdscheck"))


def key(algorithm: str, content: Doubles) -> str:
    """The name for the result of ``algorithm`` on the array ``content``: a hash of both, the shape included."""
    digest = hashlib.sha256(f"{algorithm} {content.shape}".encode())
    digest.update(np.ascontiguousarray(content).data)
    return digest.hexdigest()


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def fetch(name: str) -> Doubles | None:
    """The doubles stored under ``name`` as a flat, read-only array; None if they are absent or damaged."""
    try:
        stored = (folder() / f"{name}.doubles").read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return np.frombuffer(data, "<f8") if checksum == _checksum(name, data) else None


def store(name: str, values: Doubles) -> None:
    """Save ``values`` under ``name``, and drop the oldest entries past `MAX_BYTES`. A failure to write is ignored."""
    data = values.astype("<f8").tobytes()
    with contextlib.suppress(OSError, MdscheckError):
        write(folder() / f"{name}.doubles", _checksum(name, data) + data)
        room = MAX_BYTES
        entries = [(path.stat(), path) for path in folder().glob("*.doubles")]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0:
                path.unlink()
