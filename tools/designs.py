"""The factors that the covering cases of each operation combine. See covering.py."""

from typing import Any

from covering import Choice, Design, Keys

Factors = dict[str, list[Any]]

SIZES = [6, 20, 129, 257, 501]
"""Small enough to read; ordinary; and past the round sizes at which libraries change method or start a new batch."""
AXES = [1, 2, 3, 4, 11]
SCALES = {"unit": {}, "small": {"scale": "1e-6"}, "big": {"scale": "1e6"}}
SHAPES = ["graded", "steep", "tied-cut", "thin-tie", "flat"]

_FULL_RUN_UP_TO = 129
"""Larger stress cases take only a few steps, which keeps the suite quick."""
_FAMILY_UP_TO = 20
"""Up to this n, a case from a random or an own start is a family of five runs."""


def lengths(shape: str, k: int) -> list[str]:
    """The k + 2 leading eigenvalues or axis lengths of a spectrum of this shape, the first about 1."""
    count = k + 2
    if shape == "steep":
        return [f"3^-{j}" for j in range(count)]
    if shape == "flat":
        return [f"1-{j}/100" for j in range(count)]
    graded = [f"1/{j + 1}" for j in range(count)]
    if shape == "tied-cut":
        return [*graded[:k], graded[k - 1], graded[k + 1]]
    return [*["1"] * max(k - 1, 1), "1e-7", "1e-9"] if shape == "thin-tie" else graded


def table(choice: Choice) -> Keys | None:
    """A table with a chosen spectrum. A dominant negative eigenvalue needs a floor under all the others."""
    n, k = choice["n"], choice.get("k", 3)
    spectrum = lengths(choice["spectrum"], k)
    keys: Keys = {"family": "spectrum", "n": n, "spectrum": spectrum}
    if choice["sign"] == "negative":
        keys |= {"spectrum": [f"({value})+20/n" for value in spectrum] + ["-3/2"], "rest": "20/n"}
    elif choice["sign"] == "noisy":
        keys["noise"] = "1e-10"
    if choice["ties"] == "copies":
        keys["copies"] = 2
    return keys | SCALES[choice["scale"]] if len(keys["spectrum"]) < n else None


def classical(choice: Choice) -> Keys | None:
    """The table, and k."""
    keys = table(choice)
    return keys and keys | {"k": choice["k"]}


def weighted(choice: Choice) -> Keys | None:
    """The table, k, and weights that differ by a factor of up to 4 or up to a million."""
    keys = classical(choice)
    return keys and keys | {"halvings": {"similar": 1, "uneven": 19}[choice["weights"]]}


def place(choice: Choice) -> Keys | None:
    """The last objects of the table are the new ones. Where they are copies, old objects are placed again."""
    keys = classical(choice)
    return keys and keys | {"held_out": choice["new"]}


def _offset(choice: Choice) -> Keys:
    return {"centred": {}, "positive": {"offset": 9}, "negative": {"offset": -9}}[choice["sign"]]


def points(choice: Choice) -> Keys | None:
    """A turned cloud. For a tie, which random points never have exactly, a grid."""
    n, k = choice["n"], choice["k"]
    keys: Keys = {"family": "cloud", "n": n, "axes": lengths(choice["spectrum"], k), "turn": "rotation"}
    if choice["spectrum"] == "tied":
        grids = {6: [2, 2, 2], 20: [3, 3, 2], 129: [3, 3, 2, 2, 2, 2], 257: [3, 3, 2, 2, 2, 2, 2], 501: [2] * 9}
        keys = {"family": "grid", "axes": grids[n], "turn": "rotation"}
    if choice["ties"] == "copies":
        keys["copies"] = 2
    return keys | _offset(choice) | SCALES[choice["scale"]] if k < n and k <= len(keys["axes"]) else None


def features(choice: Choice) -> Keys | None:
    """The points, and k."""
    keys = points(choice)
    return keys and keys | {"k": choice["k"]}


def isomap(choice: Choice) -> Keys | None:
    """Enough neighbours to join the graph."""
    keys = features(choice)
    return keys and keys | {"neighbours": min(choice["n"] - 2, 12)}


def procrustes(choice: Choice) -> Keys | None:
    """Maps of k axes, so that a thin or missing axis leaves the alignment nearly free."""
    keys = points(choice)
    if keys is None:
        return None
    noise = {} if choice["fit"] == "exact" else {"noise": "1/10"}
    return keys | {"axes": keys["axes"][: choice["k"]], "turn": choice["turn"]} | noise


def isotonic(choice: Choice) -> Keys | None:
    """x runs from 0 to ``levels``, so half of that as an offset gives both signs."""
    levels = {"few": 4, "many": 40, "rare": 1000}[choice["ties"]]
    offset = {"positive": 5, "mixed": -levels // 2, "negative": -levels - 9}[choice["sign"]]
    return {"family": "series", "n": choice["n"], "levels": levels, "offset": offset} | SCALES[choice["scale"]]


def stress(choice: Choice) -> Keys | None:
    """A cloud in k dimensions, whose own points are the best map known."""
    n, k, start = choice["n"], choice["k"], choice["start"]
    # Few points fit too many orders, and on a line any start is near another minimum.
    if n < 2 * k + 2 or (k == 1 and start == "near"):
        return None
    axes = [1] * k if choice["spectrum"] == "round" else [f"1-{j}/{2 * k}" for j in range(k)]
    keys: Keys = {"family": "cloud", "n": n, "axes": axes, "k": k} | SCALES[choice["scale"]]
    optional = {
        "noise": (choice["sign"] == "noisy", "1/5"),
        "grain": (choice["ties"] == "tied", "1/2"),
        "weights": (choice["weights"] == "weighted", "random"),
        "missing": (choice["missing"] == "gaps", "1/8"),
        "max_iter": (n > _FULL_RUN_UP_TO, 2),
        "relation": (start != "near" and n <= _FAMILY_UP_TO, "restarted"),
    }
    starts: dict[str, Keys] = {
        "near": {"best": "points", "init": "best", "jitter": "0.3"},
        "random": {"init": "random"},
        "own": {},
    }
    return keys | starts[start] | {key: value for key, (wanted, value) in optional.items() if wanted}


def ordinal(choice: Choice) -> Keys | None:
    """Where a map is nearly perfect, some isotonic fits take n⁴ steps. That is slow and not wrong."""
    return None if choice["n"] > _FULL_RUN_UP_TO and choice["sign"] == "euclidean" else stress(choice)


_SHARED: Factors = {"scale": list(SCALES), "ties": ["distinct", "copies"]}
TABLE: Factors = {"n": SIZES, "k": AXES, "spectrum": SHAPES, "sign": ["euclidean", "noisy", "negative"], **_SHARED}
_VARIANTS: Factors = TABLE | {"n": SIZES[:3], "k": [1, 2, 3, 11], "spectrum": ["graded", "tied-cut", "thin-tie"]}
"""Fewer levels, since these operations solve the same eigenproblem as classical MDS does."""
POINTS: Factors = {
    "n": SIZES,
    "k": AXES,
    "spectrum": ["graded", "steep", "tied"],
    "sign": ["centred", "positive", "negative"],
}
POINTS |= _SHARED
_STRESS: Factors = {
    "n": SIZES,
    "k": AXES,
    "spectrum": ["round", "graded"],
    "scale": list(SCALES),
    "sign": ["euclidean", "noisy"],
    "ties": ["distinct", "tied"],
    "start": ["near", "random", "own"],
    "weights": ["even", "weighted"],
    "missing": ["full", "gaps"],
}

DESIGNS = [
    Design("classical", TABLE, classical),
    Design("lingoes", _VARIANTS, classical),
    Design("cailliez", _VARIANTS, classical),
    Design("weighted", _VARIANTS | {"weights": ["similar", "uneven"]}, weighted),
    Design("place", _VARIANTS | {"new": [1, 2]}, place),
    Design("eigen", {name: levels for name, levels in TABLE.items() if name != "k"}, table),
    Design("features", POINTS, features),
    Design("isomap", POINTS | {"spectrum": ["graded", "flat"], "ties": ["distinct"]}, isomap),
    Design("procrustes", POINTS | {"turn": ["rotation", "reflection"], "fit": ["exact", "noisy"]}, procrustes),
    Design(
        "isotonic",
        {"n": SIZES, "ties": ["few", "many", "rare"], "sign": ["positive", "mixed", "negative"], "scale": list(SCALES)},
        isotonic,
    ),
    Design("metric", _STRESS, stress, optional=("weights", "missing")),
    Design("nonmetric", _STRESS, ordinal, optional=("weights", "missing")),
]
