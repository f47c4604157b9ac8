"""Named families of inputs. Each takes the case keys that its parameters name.

n is the number of objects, and the same ``seed`` gives the same numbers everywhere. A family in `POINTS` returns
a row for each object, and one in `TABLES` an n × n table.
"""

import math
from collections.abc import Callable

import numpy as np

from mdscheck.cases import everyday, seeded
from mdsref.bounds import Doubles
from mdsref.numbers import context
from mdsref.stress import square

Axes = tuple[float, ...]

_DIGITS = 20
"""Sines come from mpmath, to be the same on every machine, with a few more digits than a double holds."""

_GRID_POINTS = 5000
"""A grid grows as the product of its axes, so a short entry could otherwise ask for a huge table."""

_GRID_AXES = 12
"""The most axes of two points each that fit in `_GRID_POINTS`."""

_PEAK_COUNT = 40
"""The bound on a species' count at its home. Any value would do that gives counts of varied sizes."""

_FALL_OFF = 2.5
"""A species dies out 1 / 2.5 of the gradient away from its home, so that many counts are zero."""

_HALF_TURNS = 3
"""The spiral makes one and a half turns, so that it overlaps itself."""

_SHORTEST_BRANCH = 0.25
"""Added to each random length in a tree, so that no two objects nearly coincide."""

_RISE = 3
"""A series rises by this many standard deviations of its noise: a clear trend, with values out of order."""


def cloud(n: int, axes: Axes, seed: int) -> Doubles:
    """n random points, with the standard deviations ``axes`` along the axes."""
    return seeded.bell(f"cloud {seed}", n, len(axes)) * axes


def polygon(n: int) -> Doubles:
    """The n corners of a regular polygon on the unit circle."""
    ctx = context(_DIGITS)
    corners = (ctx.expjpi(ctx.mpf(2 * i) / n) for i in range(n))
    return np.array([[float(z.real), float(z.imag)] for z in corners])


def grid(axes: Axes) -> Doubles:
    """Whole-number points, this many along each axis."""
    if (
        not axes
        or any(size < 1 or size % 1 for size in axes)
        or math.prod(axes) > _GRID_POINTS
        or len(axes) > _GRID_AXES
    ):
        raise ValueError(f"a grid takes up to {_GRID_AXES} whole, positive axes, and at most {_GRID_POINTS:,} points")
    return np.indices([int(size) for size in axes], dtype=float).reshape(len(axes), -1).T


def counts(n: int, levels: int, seed: int) -> Doubles:
    """Counts of ``levels`` species at n sites along a gradient. The first is found at every site."""
    site, home = seeded.uniform(f"sites {seed}", n, 1), seeded.uniform(f"species {seed}", 1, levels)
    chance = seeded.uniform(f"counts {seed}", n, levels)
    table = np.floor(_PEAK_COUNT * chance * chance * np.maximum(0, 1 - _FALL_OFF * abs(site - home)))
    table[:, 0] += 1
    return np.asarray(table)


def spiral(n: int, seed: int) -> Doubles:
    """n random points on a strip rolled up in three dimensions."""
    ctx = context(_DIGITS)
    along = (np.arange(n) + seeded.uniform(f"spiral {seed}", n)) / n
    turns = np.array([complex(ctx.expjpi(_HALF_TURNS * t)) for t in along.tolist()])
    height = seeded.uniform(f"height {seed}", n)
    return np.column_stack([turns.real * (1 + 2 * along), turns.imag * (1 + 2 * along), height])


def ramp(n: int) -> Doubles:
    """The points (i, i) for i from 0 to n − 1."""
    return np.arange(n, dtype=float)[:, None] * np.ones(2)


def simplex(n: int) -> Doubles:
    """The table of n objects that are all at distance 1 from each other."""
    return 1 - np.eye(n)


def cycle(n: int) -> Doubles:
    """Hop counts around a ring of n objects."""
    steps = abs(np.arange(n, dtype=float)[:, None] - np.arange(n))
    return np.asarray(np.minimum(steps, n - steps))


def star(n: int) -> Doubles:
    """Hop counts among n objects, of which the first is joined to all others and no others are joined."""
    return _two_sided(n, 1)


def bipartite(n: int) -> Doubles:
    """Hop counts in the complete bipartite graph with equal sides, or sides that differ by one."""
    return _two_sided(n, n // 2)


def _two_sided(n: int, first: int) -> Doubles:
    side = np.arange(n) < first
    hops = np.where(side[:, None] == side, 2, 1)
    return np.asarray(hops * simplex(n))


def tree(n: int, seed: int) -> Doubles:
    """Path lengths in a random tree of n objects."""
    D = np.zeros((n, n))
    for i, (choice, length) in enumerate(seeded.uniform(f"tree {seed}", n - 1, 2), 1):
        D[i, :i] = D[:i, i] = D[int(choice * i), :i] + (_SHORTEST_BRANCH + length)
    return D


def ratings(n: int, levels: int, seed: int) -> Doubles:
    """A table of n objects whose entries are independent whole numbers from 1 to ``levels``."""
    return square(1 + np.floor(levels * seeded.uniform(f"ratings {seed}", n * (n - 1) // 2)), n)


def spectrum(n: int, spectrum: Axes, rest: float, seed: int) -> Doubles:
    """A table whose Gram matrix has these eigenvalues, one zero, and ``rest`` for all the others."""
    if len(spectrum) >= n:
        raise ValueError(f"{n} points have room for only {n - 1} chosen eigenvalues")
    E = 2 * rest * simplex(n)
    vectors = seeded.orthonormal(f"spectrum {seed}", n, len(spectrum), centred=True)
    for value, vector in zip(spectrum, vectors.T, strict=True):
        difference = vector[:, None] - vector
        E += (value - rest) * (difference * difference)
    if (E < 0).any():
        raise ValueError("these eigenvalues make a squared distance negative; raise rest or n")
    return np.sqrt(E)


def series(n: int, levels: int, seed: int) -> Doubles:
    """Columns x and y: unsorted x on ``levels`` possible values, and a noisy rising y."""
    x = np.floor(levels * seeded.uniform(f"series {seed}", n))
    return np.column_stack([x, _RISE * x / levels + seeded.bell(f"scatter {seed}", n)])


POINTS: dict[str, Callable[..., Doubles]] = {
    f.__name__: f for f in (cloud, polygon, grid, counts, spiral, ramp, series, everyday.genotypes, everyday.returns)
}
TABLES: dict[str, Callable[..., Doubles]] = {
    f.__name__: f
    for f in (simplex, cycle, star, bipartite, tree, ratings, spectrum, everyday.roads, everyday.judgements)
}
