"""The table that ``inspect`` and ``verify`` work on: as it was given, or computed from raw data."""

from typing import get_args

import numpy as np

from mdscheck.cases.format import Metric
from mdscheck.cases.metrics import dissimilarities, euclidean_table
from mdscheck.errors import MdscheckError
from mdscheck.files import Reading, Rounding, Source, Table, read_table
from mdscheck.files.blocks import check_room
from mdscheck.files.labels import name_of, some
from mdscheck.files.maps import read_variables
from mdscheck.files.options import check_choice
from mdscheck.files.sources import named
from mdscheck.support.output import plural


def table_of(source: "Source | Table", reading: Reading, metric: Metric | None, *, transpose: bool = False) -> Table:
    """The table in ``source``; or, with a ``metric``, that of its rows, or of its columns if ``transpose``."""
    check_choice("metric", metric, get_args(Metric))
    if metric is None or isinstance(source, Table):
        if transpose:
            raise MdscheckError("only raw data can be transposed. Name a metric.")
        return read_table(source, reading)
    if reading.similarity:
        raise MdscheckError("give a metric for raw data or a conversion for similarities, and not both.")
    with named(source, "the table") as name:
        block = read_variables(source, reading)
        X, labels = (block.values.T, block.columns) if transpose else (block.values, block.rows)
        if len(X) < 2:
            raise MdscheckError("a table needs at least two objects.")
        check_room(len(X))
        if metric == "bray-curtis" and X.min() < 0:
            raise MdscheckError(f"Bray–Curtis needs amounts that are not negative, but one is {X.min():g}.")
        if metric == "correlation" and (flat := np.flatnonzero(np.ptp(X, axis=1) == 0).tolist()):
            raise MdscheckError(
                f"no correlation is defined for the constant {some([name_of(labels, i) for i in flat])}."
            )
        with np.errstate(all="ignore"):
            D = euclidean_table(X, None) if metric == "euclidean" else dissimilarities(X, metric)
        if not np.isfinite(D).all():
            raise MdscheckError("its distances are too large for a double.")
    note = (
        f"The table holds the {metric} distances of {plural(len(X), 'object')} over {plural(X.shape[1], 'variable')}."
    )
    return Table(name, D, labels, Rounding(), (*block.notes, note), float(D.max()))
