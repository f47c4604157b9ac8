"""Opening a source: an array with its labels, or a sheet of text cells."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdscheck.errors import MdscheckError
from mdscheck.files.cells import could_be_labels, is_word
from mdscheck.files.labels import Labels, quote
from mdscheck.files.rounding import Floats
from mdscheck.files.sheets import Sheet, TextSheet, open_workbook
from mdscheck.support.output import one_line

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | ArrayLike | pd.DataFrame"

MAX_OBJECTS = 20_000
"""A table is held in memory as doubles, and one of this many objects takes 3.2 GB."""


@dataclass
class Block:
    """Numbers as they were found, not yet validated. ``values`` is a private copy; NaN is a missing cell."""

    values: Floats
    rows: Labels | None = None
    columns: Labels | None = None
    notes: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    """Some of the numbers as they were typed."""
    dtype: np.dtype[Any] = field(default_factory=lambda: np.dtype(float))


@contextmanager
def named(source: Source, default: str) -> Iterator[str]:
    """Give the source's path, or ``default`` if it has none, and put that before any error in reading it."""
    name = one_line(os.fspath(source)) if isinstance(source, str | os.PathLike) else default
    try:
        yield name
    except MdscheckError as error:
        raise MdscheckError(f"{name}: {error}") from None
    except OSError as error:
        raise MdscheckError(f"{name}: cannot read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise MdscheckError(f"{name}: not UTF-8 text. Save it as UTF-8 CSV, .xlsx or .npy.") from None
    except MemoryError:
        raise MdscheckError(f"{name}: there is not enough memory to read it.") from None


def check_size(objects: int) -> None:
    """Refuse a number of objects past `MAX_OBJECTS`. Call it before allocating."""
    if objects > MAX_OBJECTS:
        raise MdscheckError(f"too large: {objects:,} objects or more, and the limit is {MAX_OBJECTS:,}.")


def open_source(source: Source) -> Block | Sheet:
    """Arrays, DataFrames and .npy files give a block. Text and workbooks give a sheet."""
    if isinstance(source, str | os.PathLike):
        return _open_file(Path(source))
    # Whoever made a DataFrame has imported pandas.
    if "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        return _from_frame(source)
    # scikit-bio's DistanceMatrix
    ids = getattr(source, "ids", None)
    try:
        array = np.asanyarray(getattr(source, "data", source) if isinstance(ids, tuple) else source)
    except (TypeError, ValueError):
        raise MdscheckError("not an array of numbers: its rows must all have the same length.") from None
    _check_array(array)
    block = _from_array(array, copy=True)
    if (mask := getattr(array, "mask", None)) is not None:
        block.values[mask] = np.nan
    if isinstance(ids, tuple):
        block.rows = _labels(ids)
    return block


def _open_file(path: Path) -> Block | Sheet:
    if not path.is_file():
        raise MdscheckError("not a regular file." if path.exists() else "no such file.")
    if path.stat().st_size == 0:
        raise MdscheckError("the file is empty.")
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return open_workbook(path)
    if suffix != ".npy":
        return TextSheet(path)
    try:
        _check_array(np.lib.format.open_memmap(path, mode="r"))
        array = np.load(path, allow_pickle=False)
    except (MdscheckError, OSError, MemoryError):
        raise
    except Exception as error:
        # A damaged header surfaces as one of several errors of Python's parser.
        raise MdscheckError(f"not a .npy file of numbers: {one_line(str(error))}") from None
    return _from_array(array, copy=None)


def _check_array(array: NDArray[Any]) -> None:
    if array.ndim not in (1, 2):
        raise MdscheckError(f"expected rows and columns of numbers, not an array of shape {array.shape}.")
    if array.dtype.kind not in "fiubO":
        raise MdscheckError(f"expected real numbers, not an array of {array.dtype.name}.")
    check_size(max(array.shape) if array.ndim == 2 else round((2 * array.size) ** 0.5))


def _from_array(array: NDArray[Any], *, copy: bool | None) -> Block:
    try:
        values = np.array(array, dtype=float, order="C", copy=copy)
    except (TypeError, ValueError, OverflowError) as error:
        raise MdscheckError(f"expected real numbers: {one_line(str(error))}") from None
    return Block(values, notes=[f"Read an array of {array.dtype.name}."], dtype=array.dtype)


def _from_frame(frame: "pd.DataFrame") -> Block:
    import pandas as pd

    check_size(max(frame.shape) - 1)
    if frame.shape[1] > 1 and _is_label_column(frame.iloc[:, 0]):
        frame = frame.iloc[:, 1:].set_axis(pd.Index(frame.iloc[:, 0]))
    for column, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "fiub":
            cells = frame.iloc[:, column]
            wrong = cells[pd.to_numeric(cells, errors="coerce").isna() & cells.notna()]
            if len(wrong) or dtype.kind != "O":
                example = f", such as {quote(wrong.iloc[0])} in row {quote(wrong.index[0])}" if len(wrong) else ""
                raise MdscheckError(f"column {quote(cells.name)} holds other things than real numbers{example}.")
    block = _from_array(frame.to_numpy(dtype=float, na_value=np.nan), copy=True)
    block.rows, block.columns = (
        None if isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis))) else _labels(axis)
        for axis in (frame.index, frame.columns)
    )
    block.notes = ["Read a DataFrame."]
    if any(dtype == np.float32 for dtype in frame.dtypes):
        block.dtype = np.dtype(np.float32)
    return block


def _is_label_column(column: "pd.Series[Any]") -> bool:
    """Whether a DataFrame's first column is an index that was not made one."""
    if column.name == "Unnamed: 0":
        return True
    cells = column.tolist()
    if not all(isinstance(cell, str) for cell in cells):
        return False
    return 2 * sum(map(is_word, cells)) > len(cells) or could_be_labels(cells)


def _labels(names: Any) -> Labels:
    return tuple(str(name).strip() for name in names)
