"""Large arrays go to a target in files. As text they would cost it more time and memory than its library does."""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.protocol.host import pack
from mdscheck.protocol.messages import Request
from mdsref.numbers import Array

_BULKY_BYTES = 1 << 20
"""Below this, a table of 362 objects, the text is small beside any interpreter."""


def is_bulky(request: Request) -> bool:
    """Whether a request is worth sending in files."""
    return any(isinstance(a, np.ndarray) and a.nbytes >= _BULKY_BYTES for a in request.args.values())


@contextlib.contextmanager
def parcels(request: Request) -> Iterator[dict[str, Any]]:
    """The request's message, with its doubles in files that only this user can read, until the block ends."""
    numbers = itertools.count()
    with tempfile.TemporaryDirectory(prefix="mdscheck-", ignore_cleanup_errors=True) as folder:

        def packed(array: Array) -> dict[str, Any]:
            if array.dtype != np.float64 or not array.size:
                return pack(array)
            path = Path(folder, f"{next(numbers)}.doubles")
            try:
                array.astype("<f8", copy=False).tofile(path)
            except OSError as error:
                raise MdscheckError(f"{path}: cannot write: {error}. Set TMPDIR to a folder with more room") from None
            return {"shape": array.shape, "dtype": "float64", "file": path.as_posix()}

        yield request.message(packed)
