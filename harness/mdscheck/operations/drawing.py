"""Parts of fuzzing strategies. Each shrinks towards few points and small whole numbers.

A strategy draws through `Draw`, so that an operation does not import Hypothesis.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

Drawn = dict[str, Any]
"""Keys of a case, as they would be written in a file."""

_FEW = 8
"""Half of all sizes are at most this, since small failures are the easiest to read."""
_DIGITS = 16
"""Powers of ten go down to the last digit of a double."""


class Draw(Protocol):
    """A source of choices that can be shrunk."""

    def integer(self, low: int, high: int) -> int:
        """A whole number between these bounds, inclusive. It shrinks towards 0."""

    def choice(self, options: Sequence[T]) -> T:
        """One of the options. It shrinks towards the first."""

    def several(self, item: Callable[["Draw"], T], least: int, most: int) -> list[T]:
        """From ``least`` to ``most`` results of ``item``."""


def maybe(draw: Draw, one_in: int = 4, **keys: Callable[[Draw], Any]) -> Drawn:
    """Each of these keys with a chance of one in so many, and a value that its function draws."""
    return {key: value(draw) for key, value in keys.items() if draw.integer(1, one_in) == one_in}


def seed(draw: Draw) -> int:
    """A value for the key seed."""
    return draw.integer(0, 10**6)


def whole(draw: Draw) -> int:
    """A small whole number of either sign."""
    return draw.integer(-12, 12)


def tiny(draw: Draw) -> str:
    """A negative power of ten."""
    return f"1e-{draw.integer(1, _DIGITS)}"


def thin(draw: Draw) -> int | str:
    """The length of an axis: a small whole number, or a tiny one."""
    return tiny(draw) if draw.integer(0, 1) else draw.integer(1, 5)


def near_one(draw: Draw) -> str:
    """A number that nearly ties with 1."""
    return f"1+{tiny(draw)}"


def scale(draw: Draw) -> Drawn:
    """Now and then, the key scale."""

    def power(draw: Draw) -> str:
        return f"1e{draw.integer(-20, 20)}" if draw.integer(0, 1) else f"2^{draw.integer(-80, 80)}"

    return maybe(draw, 3, scale=power)


def axes(draw: Draw, n: int) -> Drawn:
    """The key k for n objects, most often up to 3."""
    return {"k": draw.integer(1, draw.choice([min(3, n - 1), n - 1]))}


def rows(draw: Draw, n: int, width: int) -> list[list[int]]:
    """An n × width matrix of small whole numbers."""
    return [[whole(draw) for _ in range(width)] for _ in range(n)]


def points(draw: Draw, least: int = 2, most: int = 40) -> tuple[Drawn, int]:
    """The keys of some points, and how many there are."""
    if not draw.integer(0, 1):
        n = draw.integer(least, _FEW)
        return {"points": rows(draw, n, draw.integer(1, 4))}, n

    def far(draw: Draw) -> str:
        return f"1e{draw.integer(1, 8)}"

    n = _size(draw, least, most)
    keys = {"family": "cloud", "n": n, "axes": draw.several(thin, 1, 5), "seed": seed(draw)}
    return keys | maybe(draw, turn=lambda _: "rotation", outlier=far, offset=far), n


def table(draw: Draw) -> tuple[Drawn, int]:
    """The keys of a table of dissimilarities, and its number of objects before any copies."""
    kind = draw.choice(["distances", "points", "spectrum", "shape", "ratings", "counts"])
    if kind == "distances":
        n = draw.integer(2, 7)
        return {"distances": [draw.integer(0, 20) for _ in range(n * (n - 1) // 2)]}, n
    if kind == "points":
        keys, n = points(draw)
        changes = maybe(draw, metric=lambda d: d.choice(["manhattan", "chebyshev"]), power=lambda d: d.integer(2, 3))
        return keys | changes, n
    n = _size(draw, 3, 40)
    if kind == "spectrum":
        values = draw.several(lambda d: d.choice([thin, near_one])(d), 1, min(n - 1, 6))
        keys = {"family": "spectrum", "spectrum": values} | maybe(draw, rest=thin)
    elif kind == "shape":
        keys = {"family": draw.choice(["simplex", "cycle", "polygon", "star", "bipartite", "tree"])}
    elif kind == "ratings":
        keys = {"family": "ratings", "levels": draw.integer(2, 9)}
    else:
        metric = draw.choice(["bray-curtis", "jaccard", "correlation"])
        keys = {"family": "counts", "levels": draw.integer(3, 20), "metric": metric}
    return keys | {"n": n, "seed": seed(draw)} | maybe(draw, noise=tiny, copies=lambda d: d.integer(1, 3)), n


def _size(draw: Draw, least: int, most: int) -> int:
    return draw.integer(least, draw.choice([_FEW, most]))
