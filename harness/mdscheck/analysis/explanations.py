"""Each cause of a wrong map in an analyst's words, for the ``cause``, ``evidence`` and ``fix`` of a verdict."""

from dataclasses import dataclass

from mdscheck.analysis.causes import NEGATIVE_AXIS, Geometry


@dataclass(frozen=True)
class Explanation:
    """What is wrong, what shows it, and what to do."""

    cause: str = ""
    evidence: str = ""
    fix: str = ""


_AGAIN = "Make the map again with a PCoA function, such as R's cmdscale or scikit-bio's pcoa."
_REPRODUCED = "Making that mistake on this table gives this map."
_FEWER = "Keep only axes whose eigenvalues are positive."


def _mistake(cause: str, fix: str = _AGAIN) -> Explanation:
    return Explanation(cause, _REPRODUCED, fix)


_NEGATIVE_AXIS = Explanation(
    "an axis belongs to a negative eigenvalue", "Such an axis shows how the table departs from any map.", _FEWER
)

_EXPLANATIONS: dict[str, Explanation] = {
    Geometry.MISPLACED: Explanation(
        "some samples are out of place",
        "The other samples are where they should be.",
        "Check how labels and rows were joined, sorted or edited.",
    ),
    Geometry.AXIS_LENGTHS: Explanation(
        "an axis has the wrong length",
        "Every axis has the right direction, but no known convention gives these lengths.",
        "Save the coordinates as the tool returns them, before any rescaling.",
    ),
    Geometry.STRETCHED: Explanation(
        "the map is right but for a constant factor",
        "No known convention gives that factor.",
        "Check that the table and the map are in the same units.",
    ),
    Geometry.OTHER_AXES: Explanation(
        "the axes are true principal axes, but not the leading ones",
        "Nothing in the file says that it skips an axis.",
        "Save the leading axes, or name the ones that you meant.",
    ),
    Geometry.OTHER_METHOD: Explanation("it is a map of another method"),
    Geometry.OTHER_TABLE: Explanation(
        "it may be a map of another table",
        "Its axes are centred and uncorrelated, as a PCoA's are, but they are not this table's.",
        "Check the dissimilarity, and any transformation or filtering before it. vegan's metaMDS may transform "
        "abundances unasked.",
    ),
    Geometry.NEAR: Explanation(
        "it is near a right map, but further off than its digits explain",
        "An approximate solver can do that, and so can a slightly different table.",
        "Use an exact solver, and check that this is the table that the map was made from.",
    ),
    Geometry.APPROXIMATE: Explanation(
        "it seems to come from an approximate solver",
        "Its axes have the lengths that a randomised solver gives them on this table, and are not the true axes.",
        "Use an exact solver, such as method 'eigh' in place of 'fsvd', or ask for more axes than you keep.",
    ),
    Geometry.REPORTED: Explanation(
        "the file reports wrong eigenvalues or shares",
        "The coordinates themselves are right.",
        "Take the eigenvalues and shares from 'mdscheck inspect'.",
    ),
    Geometry.NOT_CONVERGED: Explanation(
        "it has not converged", "More steps lower its stress.", "Allow more iterations, and try several starts."
    ),
    Geometry.UNKNOWN: Explanation(
        "it is no map of this table that is known",
        "No method, convention or common mistake gives it.",
        "Check that the two files belong together.",
    ),
    "root-of-negative": Explanation(
        "an axis has no values, since its eigenvalue is negative", "It is all NaN.", _FEWER
    ),
    **dict.fromkeys(NEGATIVE_AXIS, _NEGATIVE_AXIS),
    "matrix-square": _mistake("the table was multiplied by itself as a matrix, and not cell by cell"),
    "squared-twice": _mistake("it is a map of the squared distances", "Give the tool the distances themselves."),
    "pca-of-rows": _mistake("it is a PCA of the table's rows", "Tell the tool that its input is a table of distances."),
    "wrong-sign": _mistake("the table was treated as similarities"),
    "smallest-first": _mistake("it has the least important axes"),
    "rows-for-columns": _mistake("rows and columns of the eigenvectors were mixed up"),
    "uncentred": _mistake("it is centred on the first sample, and not on the mean of all"),
    "off-centre": Explanation(
        "the map is right but for a shift", "It is right once it is centred.", "Subtract each axis's mean."
    ),
    "row-order": Explanation(
        "the rows of the map are in another order than the table's",
        "With its rows reordered, the map is right.",
        "Save both files with their labels, and check how the labels were attached.",
    ),
    "undeclared-cutoff": Explanation(
        "short axes were set to zero", "The longer axes are right.", "Leave those axes out."
    ),
    "rounded-output": Explanation(
        "the coordinates were rounded more coarsely than the file shows", "", "Save the map with all its digits."
    ),
}

_TOOL_FAULT = Explanation(
    "the tool that made the map seems to have a fault",
    "The map shows a fault that is known from other tools.",
    "Make the map with another tool, or test this one with 'mdscheck run'.",
)


def explain(cause_id: str) -> Explanation:
    """The words for a `Geometry` or for the id of one of the suite's faults. An empty id has none."""
    return _EXPLANATIONS.get(cause_id, _TOOL_FAULT) if cause_id else Explanation()
