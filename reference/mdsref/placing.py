"""New objects in an existing classical map, by Gower's formula. With landmarks as the old ones, it is landmark MDS."""

from typing import Any, NamedTuple

import numpy as np

from mdsref.classical import embedding
from mdsref.inputs import read_matrix, read_table
from mdsref.numbers import precise
from mdsref.outputs import Matrix, plain_matrix, rounded


class Placement(NamedTuple):
    """The map of the old objects, and the new ones on the same axes."""

    embedding: Matrix
    placed: Matrix


def place(D: Any, k: int, new: Any, digits: int = 50) -> Placement:
    """The map Y of the table D with k axes, and the new objects in it, working to ``digits`` digits.

    Each row of ``new`` holds one object's dissimilarities to the old ones, and e their squares. It lands at
    z = ½(YᵀY)⁺Yᵀ(r − e), where r holds the row means of the squared table. An axis whose eigenvalue is not
    proven positive gives 0.
    """
    table, others = read_table(D), read_matrix(new, "new")
    if others.numerators.shape[1] != len(table) or others.numerators.min() < 0:
        raise ValueError(f"new must have a column for each of the {len(table)} points, and no negative entry")
    found = embedding(D, k, digits)
    Y = precise(found, digits)
    products = (rounded(table.squared(), digits).sum(axis=1) / len(table) - rounded(others.squared(), digits)) / 2
    products -= products.sum(axis=1, keepdims=True) / len(table)
    values = (Y * Y).sum(axis=0)
    return Placement(found, plain_matrix(products @ Y / np.where(values > 0, values, 1)))
