"""The Gram matrix of a table and its proven eigenvalues, computed only as far as a verdict needs."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

import mdsref
from mdscheck.support import cache
from mdsref import bounds
from mdsref.bounds import Doubles, Enclosure

REFINE_UP_TO = 400
"""The largest n at which an undecided check is tried again in high precision."""

_REMEMBER_UP_TO = 64
_STORE_FROM = 150


class GramTruth:
    """All values are for the table divided by 2^shift.

    ``noise`` bounds the relative error of squared distances that were computed and not given.
    """

    def __init__(self, D: Doubles, shift: int, noise: float = 0.0) -> None:
        self._table, self._shift, self._noise = D, shift, noise
        self.n = len(D)
        E = np.ldexp(D, -shift)
        E *= E
        self.size = bounds.norm(E)
        self.error = (bounds.GRAM_ERROR + noise / 2) * self.size
        self.B = bounds.centre(E)
        self._found: dict[tuple[int, bool], Enclosure] = {}

    def unit(self, eps: float) -> float:
        """u = √n · ε · ‖E‖_F."""
        return math.sqrt(self.n) * eps * self.size

    def enclosure(self, k: int, complete: bool = True, guess: Doubles | None = None) -> Enclosure:
        """At least k eigenvectors, and either all eigenvalues or at least the leading k."""
        k = self.n if self.n < _STORE_FROM else min(k, self.n)
        complete = complete or self.n < _STORE_FROM
        if found := self._found.get((k, True)) or self._found.get((k, complete)):
            return found

        def compute() -> Enclosure:
            return bounds.enclose(self.B, None if complete else k, self.error, guess)

        found = compute() if self.n < _STORE_FROM else self._stored(f"{complete} {self.error}", k, self.B, compute)
        return self._found.setdefault((k, complete), found)

    @cached_property
    def refined(self) -> Enclosure:
        """The spectrum from the high-precision reference, rounded to doubles."""
        D = np.ldexp(self._table, -self._shift)

        def compute() -> Enclosure:
            exact = mdsref.spectrum(D, digits=25)
            values = np.array(exact.values, dtype=float)
            radius = bounds.EPS * abs(values).max() + self._noise / 2 * self.size
            vectors = np.array(exact.vectors.tolist(), dtype=float)
            return Enclosure(values, vectors, radius, -math.inf, values[-1] - radius)

        return compute() if self.n <= 20 else self._stored(f"refined {self._noise}", self.n, D, compute)

    def _stored(self, kind: str, k: int, content: Doubles, compute: Callable[[], Enclosure]) -> Enclosure:
        name = cache.key(f"enclosure {bounds.VERSION} {kind} {k}", content)
        flat = cache.fetch(name)
        if flat is None:
            found = compute()
            parts = [found.radius, found.ceiling, found.floor], found.vectors[:, :k].ravel(), found.values
            flat = np.concatenate(parts)
            cache.store(name, flat)
        end = 3 + self.n * k
        return Enclosure(flat[end:], flat[3:end].reshape(self.n, k), *flat[:3].tolist())


def gram_truth(D: Doubles, shift: int, noise: float = 0.0) -> GramTruth:
    """Small tables are remembered, since a sweep over k or scale asks about the same one many times."""
    if len(D) > _REMEMBER_UP_TO:
        return GramTruth(D, shift, noise)
    return _remembered(np.ldexp(D, -shift).tobytes(), len(D), noise)


@lru_cache(maxsize=128)
def _remembered(data: bytes, n: int, noise: float) -> GramTruth:
    return GramTruth(np.frombuffer(data).reshape(n, n), 0, noise)
