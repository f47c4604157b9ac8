"""Opening a source: an array with its labels, or a sheet of text cells."""

import os
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mdscheck.errors import MdscheckError
from mdscheck.files.arrays import NPY_START, from_array, from_npy
from mdscheck.files.blocks import Block, check_size
from mdscheck.files.cells import could_be_labels, is_word
from mdscheck.files.labels import Labels, quote
from mdscheck.files.options import Reading
from mdscheck.files.sheets import Sheet, TextSheet
from mdscheck.files.streams import STDIN, Content, open_content
from mdscheck.files.workbooks import open_workbook
from mdscheck.support.output import one_line

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | ArrayLike | pd.DataFrame"

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How a zip archive begins, and how the container of an old .xls file does."""

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods")
"""Not .xls: many programs give that suffix to tab-separated text."""


@contextmanager
def named(source: Source, default: str) -> Iterator[str]:
    """Give the source's path, or ``default`` if it has none, and put that before any error in reading it."""
    name = one_line(os.fspath(source)) if isinstance(source, str | os.PathLike) else default
    name = "standard input" if name == STDIN else name
    try:
        yield name
    except MdscheckError as error:
        raise MdscheckError(f"{name}: {error}") from None
    except (OSError, zipfile.BadZipFile) as error:
        raise MdscheckError(f"{name}: cannot read: {getattr(error, 'strerror', None) or error}") from None
    except UnicodeError as error:
        tried = getattr(error, "encoding", "such")
        raise MdscheckError(f"{name}: not {tried} text. Name its encoding with --encoding.") from None
    except MemoryError:
        raise MdscheckError(f"{name}: there is not enough memory to read it.") from None


def is_frame(source: object) -> bool:
    """Whether this is a DataFrame. Whoever made one has imported pandas."""
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


@contextmanager
def open_source(source: Source, reading: Reading) -> Iterator[Block | Sheet]:
    """Arrays, DataFrames and .npy files give a block. Text and workbooks give a sheet, to be read in the context."""
    if isinstance(source, str | os.PathLike):
        with open_content(os.fspath(source)) as content:
            yield _from_file(content, Path(source).suffix.lower(), reading)
    else:
        yield from_frame(source) if is_frame(source) else _from_object(source)


def _from_object(source: Any) -> Block:
    ids = getattr(source, "ids", None)  # scikit-bio's DistanceMatrix
    try:
        array = np.asanyarray(getattr(source, "data", source) if isinstance(ids, tuple) else source)
    except (TypeError, ValueError):
        raise MdscheckError("not an array of numbers: its rows must all have the same length.") from None
    block = from_array(array)
    if (mask := getattr(array, "mask", None)) is not None:
        block.writable()[mask] = np.nan
    if isinstance(ids, tuple):
        block.rows = _labels(ids)
    return block


def _from_file(content: Content, suffix: str, reading: Reading) -> Block | Sheet:
    start = content.head(len(NPY_START))
    if start.startswith(_WORKBOOK_STARTS) or suffix in _WORKBOOK_SUFFIXES:
        return open_workbook(content, reading)
    if reading.sheet is not None:
        raise MdscheckError(f"not a workbook, so it has no sheet {quote(reading.sheet)}.")
    if start == NPY_START or suffix == ".npy":
        return from_npy(content)
    return TextSheet(content, reading)


def from_frame(frame: Any) -> Block:
    """A DataFrame that holds nothing but numbers and their labels."""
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
    block = from_array(frame.to_numpy(dtype=float, na_value=np.nan))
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
