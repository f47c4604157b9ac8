"""Faulty implementations of the corrections, of weighted classical scaling and of placing."""

from collections.abc import Callable

import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.adapters.exemplary import centred
from mdscheck.diagnosis.faults.fault import Fault
from mdscheck.diagnosis.symptoms import Lab, Symptom
from mdscheck.operations import classical
from mdscheck.operations.arrays import columns
from mdscheck.operations.gram.tolerance import MapConventions
from mdscheck.operations.place import EMPTY_AXES
from mdscheck.operations.rules import FINITE
from mdscheck.operations.rulings import failed
from mdscheck.protocol.messages import Answer
from mdsref.numbers import Array

Model = Callable[[Array, int], Array]

_CORRECTIONS = {"lingoes": exemplary.lingoes, "cailliez": exemplary.cailliez}


def _map(B: Array, k: int) -> Array:
    return np.asarray(exemplary.mapped(B, k, 1)["Y"])


def _squares(D: Array) -> Array:
    return np.asarray(np.square(D, dtype=float))


def _corrected(operation: str, squares: Callable[[Array, float], Array], *, on_diagonal: bool = False) -> Model:
    """``squares`` gets the table and the right constant, and gives the squares of the corrected table."""

    def model(D: Array, k: int) -> Array:
        E = squares(D.astype(float), _CORRECTIONS[operation](D, k)["constant"])
        return _map(centred(E if on_diagonal else E - np.diag(E.diagonal())) / -2, k)

    return model


def _from_first_object(operation: str) -> Model:
    def model(D: Array, k: int) -> Array:
        Y = _CORRECTIONS[operation](D, k)["Y"]
        return np.asarray(Y - Y[0])

    return model


def _off_centre(symptom: Symptom, lab: Lab) -> str | None:
    answer = symptom.trial.answer
    if answer is None or symptom.rule is FINITE:
        return None
    Y = columns(answer.values["Y"])
    as_given, moved = (failed(symptom.problem.judge(Answer({"Y": A}))) for A in (Y, Y - Y.mean(axis=0)))
    return "Moved to the origin, the map is right." if as_given and not moved else None


def _uncorrected(symptom: Symptom, lab: Lab) -> str | None:
    problem, answer = symptom.problem, symptom.trial.answer
    if answer is None or symptom.rule is FINITE:
        return None
    plain = classical.Classical(problem.signature, problem.args, MapConventions())
    corrected, uncorrected = (not failed(one.judge(Answer({"Y": answer.values["Y"]}))) for one in (problem, plain))
    return "The map is that of the table as it was given." if uncorrected and not corrected else None


def _diagonal_shift(D: Array, k: int) -> Array:
    return _map(centred(_squares(D)) / -2 + exemplary.lingoes(D, k)["constant"] * np.eye(len(D)), k)


def _largest_modulus(D: Array, k: int) -> Array:
    B, identity = centred(_squares(D)) / -2, np.eye(len(D))
    roots = np.linalg.eigvals(np.block([[0 * B, 2 * B], [-identity, 2 * centred(D.astype(float))]]))
    return _map(centred((D + abs(roots).max() * (1 - identity)) ** 2) / -2, k)


def _plain_centring(D: Array, k: int, w: Array) -> Array:
    roots = np.sqrt(w)[:, None]
    return np.asarray(_map(centred(_squares(D)) / -2 * roots * roots.T, k) / roots)


def _placing(products: Callable[[Array, Array], Array]) -> Callable[[Array, int, Array], tuple[Array, Array]]:
    """``products`` gets the squares of D and of ``new``, and gives the new objects' inner products with the old."""

    def model(D: Array, k: int, new: Array) -> tuple[Array, Array]:
        Y = exemplary.place(D, k, new)[0]
        values = (Y * Y).sum(axis=0)
        divisors = np.where(values > exemplary.noise(D.astype(float)), values, np.inf)
        return Y, products(_squares(D), _squares(new)) @ Y / divisors

    return model


def _unguarded(D: Array, k: int, new: Array) -> tuple[Array, Array]:
    Y = exemplary.place(D, k, new)[0]
    return Y, (_squares(D).mean(axis=1) - _squares(new)) / 2 @ Y / (Y * Y).sum(axis=0)


def _only_on_empty_axes(symptom: Symptom, lab: Lab) -> str | None:
    answer = symptom.trial.answer
    if answer is None or not np.isfinite(answer.values["Y"]).all() or not symptom.problem.may_refuse():
        return None
    stray = any(ruling.rule in (FINITE, EMPTY_AXES) for ruling in symptom.rulings)
    return "k exceeds the number of axes, and Z is too large or not finite while Y is finite." if stray else None


FAULTS = [
    *(
        Fault(
            id="off-centre",
            operation=operation,
            title="the corrected map is off centre",
            fix="Correct the table first, and then centre it.",
            model=_from_first_object(operation),
            sign=_off_centre,
        )
        for operation in _CORRECTIONS
    ),
    *(
        Fault(
            id="uncorrected",
            operation=operation,
            title="the table is left uncorrected",
            fix="Correct it, off the diagonal alone, whenever λₙ is negative beyond rounding relative to λ₁.",
            model=lambda D, k: exemplary.classical(D, k)["Y"],
            sign=_uncorrected,
        )
        for operation in _CORRECTIONS
    ),
    Fault(
        id="constant-vector-gains",
        operation="lingoes",
        title="the constant is added to B's diagonal, so that the constant vector becomes an axis",
        fix="Add c times the centring matrix, and not c times the identity.",
        model=_diagonal_shift,
    ),
    Fault(
        id="constant-doubled",
        operation="lingoes",
        title="the constant is twice too large",
        fix="Add 2c to the squares, with c = −λₙ of B = −½HEH.",
        model=_corrected("lingoes", lambda D, c: D * D + 4 * c),
    ),
    Fault(
        id="constant-halved",
        operation="lingoes",
        title="c is added to the squares, and not 2c",
        fix="Add 2c to the squares.",
        model=_corrected("lingoes", lambda D, c: D * D + c),
    ),
    Fault(
        id="added-to-lengths",
        operation="lingoes",
        title="the constant is added to the dissimilarities, and not to their squares",
        fix="Add 2c to the squares.",
        model=_corrected("lingoes", lambda D, c: (D + c) ** 2),
    ),
    Fault(
        id="largest-modulus",
        operation="cailliez",
        title="the constant is too large: it is the eigenvalue of the largest size",
        fix="Take the largest real eigenvalue, with its sign.",
        model=_largest_modulus,
    ),
    Fault(
        id="added-to-squares",
        operation="cailliez",
        title="the constant is added to the squares, and not to the dissimilarities",
        fix="Add c to each dissimilarity, and then square.",
        model=_corrected("cailliez", lambda D, c: D * D + 2 * c),
    ),
    Fault(
        id="added-on-diagonal",
        operation="cailliez",
        title="the constant is added on the diagonal too",
        fix="Leave the diagonal at zero.",
        model=_corrected("cailliez", lambda D, c: (D + c) ** 2, on_diagonal=True),
    ),
    Fault(
        id="plain-centring",
        operation="weighted",
        title="the weights are left out of the centring",
        fix="Subtract the weighted means of the rows and of the columns.",
        model=_plain_centring,
    ),
    Fault(
        id="weights-ignored",
        operation="weighted",
        title="the weights are ignored",
        fix="Centre with the weights, decompose W^½BW^½, and divide row i by √wᵢ.",
        model=lambda D, k, w: exemplary.classical(D, k)["Y"],
    ),
    Fault(
        id="rows-still-weighted",
        operation="weighted",
        title="the rows are not divided by the roots of their weights",
        fix="Divide row i of the map by √wᵢ.",
        model=lambda D, k, w: exemplary.weighted(D, k, w)["Y"] * np.sqrt(w)[:, None],
    ),
    Fault(
        id="own-means",
        operation="place",
        title="the new objects are centred on their own means",
        fix="Subtract the column means of the old squared table, and not those of the new rows.",
        model=_placing(lambda E, squares: (squares.mean(axis=0) - squares) / 2),
    ),
    Fault(
        id="new-uncentred",
        operation="place",
        title="the old table's means are not subtracted from the new rows",
        fix="Subtract the column means of the old squared table.",
        model=_placing(lambda E, squares: -squares / 2),
    ),
    Fault(
        id="new-unsquared",
        operation="place",
        title="the new dissimilarities are not squared",
        fix="Square them, as the old ones are.",
        model=_placing(lambda E, squares: (E.mean(axis=1) - np.sqrt(squares)) / 2),
    ),
    Fault(
        id="divided-by-zero",
        operation="place",
        title="an eigenvalue that is zero, or rounding noise, is divided by",
        fix="Put new objects at 0 on every axis whose eigenvalue is not positive beyond rounding.",
        model=_unguarded,
        sign=_only_on_empty_axes,
        wanders=True,
    ),
]
