"""Arrays and .npy files as doubles, without a copy where they are doubles already."""

import math
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import DOUBLE, Block, check_size
from mdscheck.files.rounding import Floats
from mdscheck.files.streams import Content
from mdscheck.support.memory import require_memory
from mdscheck.support.output import one_line

NPY_START = npy.MAGIC_PREFIX

_MAPPED_FROM = 32 << 20
"""A file of so many bytes is mapped into memory. A smaller one is read, so that it is free to change or to go."""

_CHUNK = 1 << 17
"""The numbers that are read and converted at once."""


def from_array(array: NDArray[Any]) -> Block:
    """The array as doubles. If it needs no conversion, this is a read-only view of it."""
    _check(array.shape, array.dtype)
    if array.dtype == np.float64 and array.flags.aligned and (array.flags.c_contiguous or array.flags.f_contiguous):
        values = np.asarray(array).view()
        values.flags.writeable = False
        return _block(values, array.dtype)
    require_memory(DOUBLE * array.size, "a copy of it in double precision")
    try:
        return _block(np.array(array, dtype=float, order="C"), array.dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise MdscheckError(f"expected real numbers: {one_line(str(error))}") from None


def from_npy(content: Content) -> Block:
    """The array in a .npy file. Changing it never changes the file."""
    try:
        with content.open() as stream:
            read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
            shape, by_column, dtype = read_header(stream)
            _check(shape, dtype)
            if dtype.hasobject:
                raise ValueError("it holds Python objects")
            count = math.prod(shape)
            require_memory(DOUBLE * count, f"an array of {' × '.join(f'{side:,}' for side in shape)} numbers")
            if (
                dtype == np.float64
                and DOUBLE * count >= _MAPPED_FROM
                and content.path
                and _is_plain(content.path, count)
            ):
                return _block(np.asarray(np.load(content.path, mmap_mode="c")), dtype)
            return _block(_read(stream, count, dtype).reshape(shape, order="F" if by_column else "C"), dtype)
    except (MdscheckError, OSError, MemoryError):
        raise
    except Exception as error:
        # A damaged header surfaces as one of several errors of Python's parser.
        raise MdscheckError(f"not a .npy file of numbers: {one_line(str(error))}") from None


def _is_plain(path: Path, count: int) -> bool:
    """Whether the file is neither compressed nor too short for ``count`` doubles."""
    with path.open("rb") as file:
        return file.read(len(NPY_START)) == NPY_START and path.stat().st_size > DOUBLE * count


def _read(stream: IO[bytes], count: int, dtype: np.dtype[Any]) -> Floats:
    values = np.empty(count)
    for start in range(0, count, _CHUNK):
        part = values[start : start + _CHUNK]
        data = stream.read(len(part) * dtype.itemsize)
        if len(data) < len(part) * dtype.itemsize:
            raise ValueError(f"it ends after {start + len(data) // dtype.itemsize:,} of its {count:,} numbers")
        part[:] = np.frombuffer(data, dtype)
    return values


def _check(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if len(shape) not in (1, 2):
        raise MdscheckError(f"expected rows and columns of numbers, not an array of shape {shape}.")
    if dtype.kind not in "fiubO":
        raise MdscheckError(f"expected real numbers, not an array of {dtype.name}.")
    check_size(max(shape) if len(shape) == 2 else round((2 * shape[0]) ** 0.5))


def _block(values: Floats, dtype: np.dtype[Any]) -> Block:
    return Block(values, notes=[f"Read an array of {dtype.name}."], dtype=dtype)
