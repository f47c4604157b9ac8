"""The Gram matrix of a table: its products and proven eigenvalues. A large one is formed only if it must be."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

import mdsref
from mdscheck.operations.gram.lengths import Lengths
from mdscheck.support import cache
from mdscheck.support.memory import require_memory
from mdsref import bounds
from mdsref.bounds import EPS, Doubles, Enclosure, norm
from mdsref.implicit import ImplicitGram, tiled_product
from mdsref.krylov import Search

CHEAP_UP_TO = 1100
"""Up to this n the matrix is kept, and all its eigenvalues cost little more than the leading ones."""

_STORE_FROM = 150
"""From this n on, reading the cache is quicker than computing."""
_STORE_REFINED_FROM = 21
"""The same for the high-precision spectrum."""
_REFINED_DIGITS = 25
"""Well past what a double holds, so that only the rounding to doubles is left in doubt."""
_MATRICES_FOR_LEADING, _MATRICES_FOR_ALL = 2, 6
"""How many n × n matrices the Cholesky test and the full decomposition hold at once."""
_IN_SPAN = 32 * EPS
"""A column that is this near to a span lies in it, but for the rounding of the projection."""


class Gram:
    """The Gram matrix B of these lengths, whose squares are E.

    ``noise`` bounds the relative error of squared distances that were computed and not given. With ``weights``
    that sum to 1, the centring is weighted, and W^½BW^½ and W^½EW^½ take the places of B and E.
    """

    def __init__(self, lengths: Lengths, noise: float = 0.0, weights: Doubles | None = None) -> None:
        self._lengths, self._noise, self._weights = lengths, noise, weights
        self.n = len(lengths)
        self.implicit = ImplicitGram(lengths.tile, self.n, weights) if self.n > CHEAP_UP_TO else None
        self._found: dict[tuple[int, bool], Enclosure] = {}
        self._multiplied: list[tuple[Doubles, Doubles]] = []
        self._search: Search | None = None

    @cached_property
    def _kept(self) -> tuple[Doubles, float]:
        """A small table's B, and its `size`."""
        return self._formed()

    @cached_property
    def size(self) -> float:
        """‖E‖_F."""
        return self.implicit.size if self.implicit else self._kept[1]

    @cached_property
    def trace(self) -> float:
        """The sum of the eigenvalues."""
        return self.implicit.operator.measures().trace if self.implicit else float(self._kept[0].trace())

    @cached_property
    def error(self) -> float:
        """A bound on the error of B."""
        # Each weighted mean is a sum of n positive terms, and three such means go into an entry.
        centring = bounds.GRAM_ERROR if self._weights is None else 2 * bounds.GRAM_ERROR + self.n * EPS
        return (centring + self._noise / 2) * self.size

    def _formed(self) -> tuple[Doubles, float]:
        E = self._lengths.tile()
        E *= E
        if self._weights is None:
            size = norm(E)
            return bounds.centre(E), size
        size = math.sqrt(np.einsum("ij,ij,j->i", E, E, self._weights) @ self._weights)
        return _centre_with(E, self._weights), size

    def _whole(self, *, complete: bool) -> Doubles:
        """B itself, for a decomposition."""
        if not self.implicit:
            return self._kept[0]
        matrices = _MATRICES_FOR_ALL if complete else _MATRICES_FOR_LEADING
        wanted = "all eigenvalues" if complete else "eigenvalues that do not stand out from the rest"
        require_memory(matrices * self._lengths.given.nbytes, f"finding {wanted} for {self.n:,} objects")
        return self._formed()[0]

    @cached_property
    def roots(self) -> Doubles:
        """The column of √wᵢ, which takes a map to the one that B belongs to. Without weights it holds ones."""
        return np.ones((self.n, 1)) if self._weights is None else np.sqrt(self._weights)[:, None]

    def unit(self, eps: float) -> float:
        """u = √n · ε · ‖E‖_F."""
        return math.sqrt(self.n) * eps * self.size

    def times(self, X: Doubles) -> Doubles:
        """BX, with each column right to `product_error` times its length.

        One map is asked about in many forms. So a large table is passed over only for columns in a new span.
        """
        if not self.implicit:
            return self._kept[0] @ X
        for Q, BQ in self._multiplied:
            parts = Q.T @ X
            if (np.linalg.norm(X - Q @ parts, axis=0) <= _IN_SPAN * np.linalg.norm(X, axis=0)).all():
                return np.asarray(BQ @ parts)
        Q, parts = np.linalg.qr(X)
        self._multiplied.append((Q, self.implicit.operator.times(Q)))
        return np.asarray(self._multiplied[-1][1] @ parts)

    @property
    def product_error(self) -> float:
        """See `times`."""
        if not self.implicit:
            return self.error + self.n * EPS * self.size / 4
        widest = max((Q.shape[1] for Q, _ in self._multiplied), default=1)
        return self.error + self.implicit.operator.measures().error * math.sqrt(widest) + _IN_SPAN * self.size

    def sizes_times(self, X: Doubles, power: int = 1) -> Doubles:
        """The matrix of the |bᵢⱼ| to this power, times X."""

        def tile(rows: slice, columns: slice) -> Doubles:
            B = abs(self.implicit.tile(rows, columns) if self.implicit else self._kept[0][rows, columns])
            return B if power == 1 else B**power

        return tiled_product(tile, X)

    @cached_property
    def row_norms(self) -> Doubles:
        """The length of each row of B."""
        return np.sqrt(self.sizes_times(np.ones(self.n), power=2))

    def search(self, k: int, guess: Doubles | None = None) -> Search:
        """The search for k leading eigenpairs of a large table. One that has begun goes on, and needs no guess."""
        assert self.implicit
        if not self._search or not self._search.turn_to(k):
            guesses = [] if guess is None else [guess]
            self._search = Search(self.implicit.operator, k, np.column_stack([*guesses, self.implicit.centre]))
        return self._search

    def enclosure(self, k: int, *, complete: bool, guess: Doubles | None = None) -> Enclosure:
        """At least k eigenvectors, and either all eigenvalues or at least the leading k."""
        k = self.n if self.n < _STORE_FROM else min(k, self.n)
        complete = complete or self.n < _STORE_FROM
        if found := self._found.get((k, True)) or self._found.get((k, complete)):
            return found
        if self.implicit and not complete:
            found = self.leading_by(self.search(k, guess))
        else:
            found = self._decomposed(k, guess, complete=complete)
        return self._found.setdefault((k, complete), found)

    def leading_by(self, search: Search) -> Enclosure:
        """The leading eigenpairs from this `search`, or by the slower route if that fails."""
        found = search.leading()
        if not search.steps:
            return self._decomposed(search.count, None, complete=False)
        self._multiplied.append(search.first_block())
        if found:
            return found.widened(self.error)
        found = self._decomposed(search.count, search.pairs(slice(search.count))[0], complete=False)
        return replace(found, following=float(search.values[min(len(found.values), len(search.values) - 1)]))

    def _decomposed(self, k: int, guess: Doubles | None, *, complete: bool) -> Enclosure:
        B = self._whole(complete=complete or not bounds.suits_lanczos(self.n, k))

        def compute() -> Enclosure:
            return bounds.enclose(B, None if complete else k, self.error, guess)

        return compute() if self.n < _STORE_FROM else self._stored(f"{complete} {self.error}", k, B, compute)

    def lowest(self, guess: Doubles | None = None) -> tuple[float, Doubles, float]:
        """The smallest eigenvalue among centred vectors, its vector as a column, and its error. Without weights."""
        # The constant vector's eigenvalue goes from 0 to the mean of the others, out of the way.
        found, level = None, self.trace / (self.n - 1)
        if self.implicit and self.size:
            search = Search(self.implicit.upside_down(level), 1, np.empty((self.n, 0)) if guess is None else guess)
            found = search.leading()
            guess = search.pairs(slice(1))[0]
        if found is None:
            B = self._whole(complete=False) if self.implicit else self._kept[0].copy()
            found = bounds.enclose(np.subtract(-level / self.n, B, out=B), 1, guess=guess)
        return -float(found.values[0]), found.vectors[:, :1], found.radius + EPS * self.size

    @cached_property
    def refined(self) -> Enclosure:
        """The spectrum from the high-precision reference, rounded to doubles."""
        D = self._lengths.tile()

        def compute() -> Enclosure:
            if self._weights is None:
                exact = mdsref.spectrum(D, _REFINED_DIGITS)
            else:
                exact = mdsref.weighted(D, 1, self._weights, _REFINED_DIGITS).spectrum
            values = np.array(exact.values, dtype=float)
            radius = EPS * abs(values).max() + self._noise / 2 * self.size
            vectors = np.array(exact.vectors.tolist(), dtype=float)
            return Enclosure(values, vectors, radius, -math.inf, values[-1] - radius)

        if self.n < _STORE_REFINED_FROM or self._weights is not None:
            return compute()
        return self._stored(f"refined {self._noise}", self.n, D, compute)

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


def _centre_with(E: Doubles, weights: Doubles) -> Doubles:
    """Overwrite the squared distances E with W^½BW^½, and return that same array."""
    means, roots = E @ weights, np.sqrt(weights)
    half = means - means @ weights / 2
    for rows in bounds.row_blocks(len(E)):
        E[rows] = 0.5 * ((half[rows, None] + half) - E[rows]) * (roots[rows, None] * roots)
    return E
