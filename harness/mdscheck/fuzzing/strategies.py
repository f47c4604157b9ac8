"""Hypothesis strategies for entries of a case file. Each shrinks towards few points and small whole numbers."""

from typing import Any

from hypothesis import strategies as st

Entry = dict[str, Any]
Draw = st.DrawFn

_SEEDS = st.integers(0, 10**6)
_WHOLE = st.integers(-12, 12)
_THIN = st.one_of(st.integers(1, 5), st.integers(1, 16).map("1e-{}".format))
_NEAR_ONE = st.integers(1, 16).map("1+1e-{}".format)


def _maybe(draw: Draw, one_in: int = 4, **choices: st.SearchStrategy[Any]) -> Entry:
    return {key: draw(values) for key, values in choices.items() if draw(st.integers(1, one_in)) == one_in}


def _size(draw: Draw, least: int = 2, most: int = 40) -> int:
    return draw(st.one_of(st.integers(least, 8), st.integers(least, most)))


def _scale(draw: Draw) -> Entry:
    powers = st.one_of(st.integers(-80, 80).map("2^{}".format), st.integers(-20, 20).map("1e{}".format))
    return _maybe(draw, 3, scale=powers)


def _rows(draw: Draw, n: int, width: int) -> list[list[int]]:
    return draw(st.lists(st.lists(_WHOLE, min_size=width, max_size=width), min_size=n, max_size=n))


def _points(draw: Draw, least: int = 2, most: int = 40) -> tuple[Entry, int]:
    if not draw(st.booleans()):
        n = draw(st.integers(least, 8))
        return {"points": _rows(draw, n, draw(st.integers(1, 4)))}, n
    n = _size(draw, least, most)
    entry = {
        "family": "cloud",
        "n": n,
        "axes": draw(st.lists(_THIN, min_size=1, max_size=5)),
        "seed": draw(_SEEDS),
    }
    far = st.integers(1, 8).map("1e{}".format)
    return entry | _maybe(draw, turn=st.just("rotation"), outlier=far, offset=far), n


def _table(draw: Draw) -> tuple[Entry, int]:
    kind = draw(st.sampled_from(["distances", "points", "spectrum", "shape", "ratings", "counts"]))
    if kind == "distances":
        n = draw(st.integers(2, 7))
        count = n * (n - 1) // 2
        return {"distances": draw(st.lists(st.integers(0, 20), min_size=count, max_size=count))}, n
    if kind == "points":
        entry, n = _points(draw)
        return entry | _maybe(draw, metric=st.sampled_from(["manhattan", "chebyshev"]), power=st.integers(2, 3)), n
    n, seed = _size(draw, 3), draw(_SEEDS)
    if kind == "spectrum":
        values = draw(st.lists(st.one_of(_THIN, _NEAR_ONE), min_size=1, max_size=min(n - 1, 6)))
        entry = {"family": "spectrum", "spectrum": values} | _maybe(draw, rest=_THIN)
    elif kind == "shape":
        entry = {"family": draw(st.sampled_from(["simplex", "cycle", "polygon", "star", "bipartite", "tree"]))}
    elif kind == "ratings":
        entry = {"family": "ratings", "levels": draw(st.integers(2, 9))}
    else:
        metric = draw(st.sampled_from(["bray-curtis", "jaccard", "correlation"]))
        entry = {"family": "counts", "levels": draw(st.integers(3, 20)), "metric": metric}
    noise = st.integers(1, 16).map("1e-{}".format)
    return entry | {"n": n, "seed": seed} | _maybe(draw, noise=noise, copies=st.integers(1, 3)), n


def _k(draw: Draw, n: int) -> Entry:
    return {"k": draw(st.one_of(st.integers(1, min(3, n - 1)), st.integers(1, n - 1)))}


@st.composite
def _classical(draw: Draw) -> Entry:
    entry, n = _table(draw)
    return entry | _k(draw, n) | _scale(draw)


@st.composite
def _features(draw: Draw) -> Entry:
    entry, n = _points(draw)
    return entry | _k(draw, n) | _scale(draw)


@st.composite
def _eigen(draw: Draw) -> Entry:
    if draw(st.booleans()):
        return _table(draw)[0] | _scale(draw)
    n = draw(st.integers(1, 6))
    A = _rows(draw, n, n)
    return {"matrix": [[A[min(i, j)][max(i, j)] for j in range(n)] for i in range(n)]} | _scale(draw)


@st.composite
def _stress(draw: Draw) -> Entry:
    """Starts are random, since at a special one rounding can decide which way a right method goes."""
    family: Entry = draw(
        st.sampled_from(
            [
                {"family": "cloud", "axes": [3, 2]},
                {"family": "tree"},
                {"family": "ratings", "levels": 4},
                {"family": "cycle"},
            ]
        )
    )
    entry = family | {
        "n": draw(st.integers(5, 12)),
        "seed": draw(_SEEDS),
        "k": draw(st.integers(2, 3)),
        "init": "random",
    }
    relation = draw(st.sampled_from([None, "relabelled", "rescaled", "steps"]))
    if relation is None:
        return entry | {"max_iter": draw(st.integers(1, 30))} | _scale(draw)
    entry |= {"max_iter": draw(st.integers(2, 3)), "relation": relation}
    return entry | ({"factor": f"2^{draw(st.integers(-60, 60))}"} if relation == "rescaled" else {})


@st.composite
def _isotonic(draw: Draw) -> Entry:
    pairs = draw(st.lists(st.tuples(st.integers(0, 8), st.one_of(_WHOLE, _THIN, _NEAR_ONE)), min_size=1, max_size=25))
    return {"x": [x for x, _ in pairs], "y": [y for _, y in pairs]} | _scale(draw)


@st.composite
def _procrustes(draw: Draw) -> Entry:
    entry, n = _points(draw)
    if "points" in entry:
        return entry | {"other": _rows(draw, n, len(entry["points"][0]))} | _scale(draw)
    return (
        entry
        | {"turn": draw(st.sampled_from(["rotation", "reflection"]))}
        | _maybe(draw, 2, noise=_THIN)
        | _scale(draw)
    )


@st.composite
def _isomap(draw: Draw) -> Entry:
    entry, n = _points(draw, 3, 20)
    return entry | _k(draw, n) | {"neighbours": draw(st.integers(1, n - 1))} | _scale(draw)


ENTRIES: dict[str, st.SearchStrategy[Entry]] = {
    "classical": _classical(),
    "features": _features(),
    "eigen": _eigen(),
    "metric": _stress(),
    "nonmetric": _stress(),
    "isotonic": _isotonic(),
    "procrustes": _procrustes(),
    "isomap": _isomap(),
}
