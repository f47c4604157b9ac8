"""Named families of inputs. Each takes the case keys that its parameters name."""

import math
from collections.abc import Callable

import numpy as np

from mdscheck.cases import seeded
from mdsref.bounds import Doubles
from mdsref.numbers import context
from mdsref.stress import square

Axes = tuple[float, ...]


def cloud(n: int, axes: Axes, seed: int) -> Doubles:
    """Random points with these standard deviations along the axes."""
    return seeded.bell(f"cloud {seed}", n, len(axes)) * axes


def polygon(n: int) -> Doubles:
    """A regular polygon on the unit circle."""
    ctx = context(20)
    corners = (ctx.expjpi(ctx.mpf(2 * i) / n) for i in range(n))
    return np.array([[float(z.real), float(z.imag)] for z in corners])


def grid(axes: Axes) -> Doubles:
    """Whole-number points, this many along each axis."""
    if not axes or any(size < 1 or size % 1 for size in axes) or math.prod(axes) > 5000 or len(axes) > 12:
        raise ValueError("a grid takes up to 12 whole, positive axes, and at most 5,000 points")
    return np.indices([int(size) for size in axes], dtype=float).reshape(len(axes), -1).T


def counts(n: int, levels: int, seed: int) -> Doubles:
    """Counts of ``levels`` species at n sites along a gradient. The first is found at every site."""
    site, home = seeded.uniform(f"sites {seed}", n, 1), seeded.uniform(f"species {seed}", 1, levels)
    chance = seeded.uniform(f"counts {seed}", n, levels)
    table = np.floor(40 * chance * chance * np.maximum(0, 1 - 2.5 * abs(site - home)))
    table[:, 0] += 1
    return np.asarray(table)


def spiral(n: int, seed: int) -> Doubles:
    """A strip rolled up in three dimensions."""
    ctx = context(20)
    along = (np.arange(n) + seeded.uniform(f"spiral {seed}", n)) / n
    turns = np.array([complex(ctx.expjpi(3 * t)) for t in along.tolist()])
    height = seeded.uniform(f"height {seed}", n)
    return np.column_stack([turns.real * (1 + 2 * along), turns.imag * (1 + 2 * along), height])


def simplex(n: int) -> Doubles:
    return 1 - np.eye(n)


def cycle(n: int) -> Doubles:
    """Hop counts around a ring."""
    steps = abs(np.arange(n, dtype=float)[:, None] - np.arange(n))
    return np.asarray(np.minimum(steps, n - steps))


def star(n: int) -> Doubles:
    return _two_sided(n, 1)


def bipartite(n: int) -> Doubles:
    """Hop counts in the complete bipartite graph with equal sides, or sides that differ by one."""
    return _two_sided(n, n // 2)


def _two_sided(n: int, first: int) -> Doubles:
    side = np.arange(n) < first
    return np.asarray((1 + (side[:, None] == side)) * simplex(n))


def tree(n: int, seed: int) -> Doubles:
    """Path lengths in a random tree."""
    D = np.zeros((n, n))
    for i, (choice, length) in enumerate(seeded.uniform(f"tree {seed}", n - 1, 2), 1):
        D[i, :i] = D[:i, i] = D[int(choice * i), :i] + (0.25 + length)
    return D


def ratings(n: int, levels: int, seed: int) -> Doubles:
    """Independent whole numbers from 1 to ``levels``."""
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
    return np.column_stack([x, 3 * x / levels + seeded.bell(f"scatter {seed}", n)])


POINTS: dict[str, Callable[..., Doubles]] = {f.__name__: f for f in (cloud, polygon, grid, counts, spiral, series)}
TABLES: dict[str, Callable[..., Doubles]] = {
    f.__name__: f for f in (simplex, cycle, star, bipartite, tree, ratings, spectrum)
}
