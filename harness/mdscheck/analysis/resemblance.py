"""Whether a table that is no metric looks like something else than distances."""

import math
from typing import Literal

import numpy as np

from mdscheck.analysis.remedies import root_has_few_dimensions
from mdscheck.analysis.scaled import Scaled
from mdsref.bounds import Doubles

Resemblance = Literal["squared", "similarities"]

_OBJECTS = 80
"""All triples of so many evenly spaced objects are looked at."""

_MANY_BROKEN = 0.25
"""Dissimilarities such as Bray–Curtis break the triangle inequality in far fewer triples than this share."""

_FAR_FEWER = 0.2
"""Turned round, similarities break it in at most this share of the triples that they did."""

_FEWEST = 6
"""With fewer objects there are too few triples to go by."""


def resemblance(table: Scaled, *, root_is_euclidean: bool) -> Resemblance | None:
    """What a table that breaks the triangle inequality looks like, if not like distances."""
    if len(table) < _FEWEST:
        return None
    step = math.ceil(len(table) / _OBJECTS)
    sample = Scaled.of(table.table.among(range(0, len(table), step)))
    if root_is_euclidean:
        return "squared" if root_has_few_dimensions(sample) else None
    D = sample[:]
    broken = _broken_share(D)
    turned = D.max() - D
    np.fill_diagonal(turned, 0)
    return "similarities" if broken >= _MANY_BROKEN and _broken_share(turned) <= _FAR_FEWER * broken else None


def _broken_share(D: Doubles) -> float:
    """The share of the triples in which one side is longer than the other two together."""
    n = len(D)
    return int((D[:, None, :] > D[:, :, None] + D[None, :, :]).sum()) / 2 / math.comb(n, 3)
