"""The distances in a map, and their errors against a table."""

from itertools import combinations
from typing import Any, NamedTuple

from mdsref.inputs import positive_integer, read_matrix, read_table
from mdsref.numbers import context
from mdsref.outputs import Matrix, Number, plain, plain_matrix, rounded


class DistanceErrors(NamedTuple):
    """The errors |dᵢⱼ − ‖yᵢ − yⱼ‖| over i < j."""

    mean: Number
    largest: Number
    pair: tuple[int, int]
    """The first (i, j) with the largest error, counting from 0."""


def distances(Y: Any, digits: int = 50) -> Matrix:
    """The table of ‖yᵢ − yⱼ‖ between the rows of Y, to ``digits`` digits."""
    digits = positive_integer(digits, "digits")
    squares = rounded(read_matrix(Y, "Y").squared_distances(), digits)
    return plain_matrix(map(context(digits).sqrt, row) for row in squares)


def distance_errors(D: Any, Y: Any, digits: int = 50) -> DistanceErrors:
    """How far the distances between the rows of Y are from the table D, to ``digits`` digits.

    An error |d − δ| is computed as |d² − δ²| / (d + δ). The numerator is exact, so no digit is lost to
    cancellation.
    """
    digits = positive_integer(digits, "digits")
    table, points = read_table(D), read_matrix(Y, "Y")
    if len(points) != len(table):
        raise ValueError(f"Y must have a row for each of the {len(table)} points, but has {len(points)}")
    ctx = context(digits)
    squares = points.squared_distances()
    given, mapped, excess = (rounded(M, digits) for M in (table, squares, table.squared() - squares))
    errors = {
        pair: abs(excess[pair]) / (given[pair] + ctx.sqrt(mapped[pair])) if excess[pair] else ctx.zero
        for pair in combinations(range(len(table)), 2)
    }
    worst = max(errors, key=errors.__getitem__)
    return DistanceErrors(plain(ctx.fsum(errors.values()) / len(errors)), plain(errors[worst]), worst)
