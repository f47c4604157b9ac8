"""Each kind of map in neutral words: what it is, and what that means for reading its distances."""

from collections.abc import Iterator

from mdscheck.analysis.causes import Geometry
from mdscheck.analysis.methods import Asked, Method
from mdscheck.analysis.scalings import Scaling
from mdscheck.analysis.verdicts import Verification

NOUNS: dict[Asked, str] = {
    "classical": "classical map (PCoA)",
    "lingoes": "PCoA with Lingoes' correction",
    "cailliez": "PCoA with Cailliez's correction",
    "sqrt": "PCoA of the square roots",
    "scaled": "PCoA with rescaled axes",
    "weighted": "weighted PCoA",
    "metric": "metric stress map (SMACOF)",
    "sammon": "Sammon map",
    "nonmetric": "non-metric map (NMDS)",
    "any": "known kind of map",
}

_AUTHORS = {"lingoes": "Lingoes'", "cailliez": "Cailliez's"}

_SCALINGS = {
    Scaling.VEGAN_SPECIES: "in vegan's default scaling (2, species)",
    Scaling.VEGAN_SITES: "in vegan's scaling 1 (sites)",
    Scaling.VEGAN_SYMMETRIC: "in vegan's scaling 3 (symmetric)",
    Scaling.UNIT: "with axes of length 1 (the bare eigenvectors)",
    Scaling.NORMED: "with axes of mean square 1 (ade4's l1)",
    Scaling.WHITENED: "with axes of variance 1 (whitened)",
}

_EQUAL_AXES = "Every axis has the same length, however little it explains, so later axes are exaggerated."
_SCALING_MEANS = {
    Scaling.VEGAN_SITES: "All axes are multiplied by one factor, so distances keep only their proportions.",
    Scaling.VEGAN_SYMMETRIC: "The axes' lengths are evened out in part, so later axes are exaggerated.",
}

_MEANS = {
    "lingoes": "Its distances stand for √(δ² + 2c), and not for the table's δ. Short ones are lengthened most, and "
    "each axis explains a smaller share than without the correction.",
    "cailliez": "Its distances stand for δ + c, and not for the table's δ. Short ones are lengthened most in "
    "proportion, and each axis explains a smaller share than without the correction.",
    "sqrt": "Its distances stand for √δ, and not for the table's δ, so long ones are compressed.",
    "weighted": "Its distances are in the table's units. Heavy samples have more say in the centre and the axes.",
    "metric": "Its distances are fitted to the table's directly. Its axes mean nothing, and explain no shares. "
    "scikit-learn's MDS makes such maps, and so does mothur's nmds.",
    "sammon": "Its distances are fitted to the table's, the short ones most closely. Its axes mean nothing.",
    "nonmetric": "Only the order of its distances is fitted to the table's. Its size and its axes mean nothing.",
}


def eigenmap(method: Method, constant: float | None, table: str) -> str:
    """A noun for a classical map of this kind of a ``table``, with its constant."""
    if constant is None:
        return f"{NOUNS[method]} of {table}"
    return f"PCoA of {table} with {_AUTHORS[method]} correction, c = {constant:.6g}"


def what_it_is(result: Verification, table: str) -> str:
    """What follows "it is", for a map whose method is known."""
    assert result.method
    if result.looks_like_stress and (state := result.convergence):
        noun = f"{NOUNS[result.method]} of {table}"
        if state.converged:
            return f"a converged {noun}{', but it has collapsed' if state.collapsed else ''}"
        return f"a {noun} that {'stopped at its start' if state.at_start else 'has not converged'}"
    if result.scaling:
        base = eigenmap(result.correction, result.constant, table) if result.correction else f"PCoA of {table}"
        said = f"a right {base}, {_SCALINGS[result.scaling]}"
    else:
        said = f"a right {eigenmap(result.method, result.constant, table)}"
    if sorted(result.axes) != list(range(1, result.k + 1)):
        *first, last = map(str, result.axes)
        said += f", on axes {', '.join(first)} and {last}" if first else f", on axis {last}"
    return said


def how_to_read(result: Verification) -> Iterator[str]:
    """What the map's method means for its distances. A plain classical map needs no word."""
    if result.scaling:
        yield f"{_SCALING_MEANS.get(result.scaling, _EQUAL_AXES)} Do not read its distances as the table's."
    if means := _MEANS.get(result.correction or result.method or ""):
        yield means
    if result.method and sorted(result.axes) != list(range(1, result.k + 1)):
        yield "It leaves out an axis that explains more, so samples that look close may be far apart."
    if weights := result.weights:
        span = f"The heaviest sample weighs {weights.greatest / weights.least:.4g} times the lightest."
        yield f"{span} The weights were recovered from the map; --weights checks yours." if weights.recovered else span
    if result.convergence and result.convergence.normalised:
        yield "It fits the table after that is scaled to a mean square of 1, as R's smacof scales it."


def convergence(result: Verification) -> Iterator[str]:
    """Whether a stress map has converged, and what more steps reach."""
    state = result.convergence
    if state is None:
        return
    sample = f" on a sample of {state.objects:,}" if state.objects < result.n else ""
    figures = f"its stress is {state.stress:.4g}{sample}, and more steps reach {state.further:.4g}"
    subject = "It" if result.method == state.objective else f"As a {NOUNS[state.objective]}, it"
    if state.converged:
        yield f"{subject} has converged: {figures}. That is a local minimum, and another start may find a lower one."
    else:
        yield f"{subject} has not converged: {figures}."
    if state.at_start and result.looks_like_stress:
        yield "It is still the classical map that it started from. Try a smaller tolerance, or other starts."
    elif result.cause_id == Geometry.NOT_CONVERGED:
        yield f"{result.fix} It may also be a map of another table: vegan's metaMDS may transform abundances unasked."
    if state.collapsed:
        yield (
            "It has collapsed: samples that differ lie on top of each other, or an axis is empty. A low stress then "
            "says little. Look for an outlier or for groups with nothing in common, and map them apart."
        )
