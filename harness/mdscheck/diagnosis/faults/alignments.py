"""Faulty implementations of Procrustes alignment."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, get_args

import msgspec
import numpy as np

from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults.fault import Fault
from mdscheck.diagnosis.symptoms import Lab, Sign, Symptom
from mdscheck.operations.arrays import normalised
from mdscheck.operations.procrustes import PROPER, RESIDUAL, SCALE, Procrustes, Residual
from mdscheck.operations.rules import OPTIMAL, ORTHOGONAL, Rule
from mdscheck.operations.rulings import failed
from mdsref.bounds import norm
from mdsref.numbers import Array

_ALIKE = 1e-6
"""Values this close, relative to their size, are taken for the same when a cause is named."""

_SIMILARITY: dict[str, Any] = {"scaling": True, "centres": True}


def _rotation(A: Array, B: Array, **options: bool) -> Array:
    return np.asarray(exemplary.procrustes(A, B, **options)["R"])


def _fitted_maps(symptom: Symptom) -> tuple[Array, Array]:
    """A and B as the target says that it fits them."""
    problem = symptom.problem
    assert isinstance(problem, Procrustes)
    A, B = (problem.args[name].astype(float) for name in problem.scalable)
    return (A - A.mean(axis=0), B - B.mean(axis=0)) if problem.conventions.centres else (A, B)


def _right_if_declared(rule: Rule, convention: str, options: Sequence[object]) -> Sign:
    """The sign that a failure of this rule goes away under one of these values of a convention."""

    def sign(symptom: Symptom, lab: Lab) -> str | None:
        problem, answer = symptom.problem, symptom.trial.answer
        if answer is None or symptom.rule is not rule:
            return None
        for option in options:
            declared = msgspec.structs.replace(problem.conventions, **{convention: option})
            if not failed(replace(problem, conventions=declared).judge(answer)):
                return f"The answer is right if declared as {convention}={str(option).lower()}."
        return None

    return sign


def _reflects(symptom: Symptom, lab: Lab) -> str | None:
    return "R is orthogonal, and its determinant is −1." if symptom.rule is PROPER else None


def _reflects_when_flat(symptom: Symptom, lab: Lab) -> str | None:
    if symptom.rule is not PROPER:
        return None
    A, B = map(normalised, _fitted_maps(symptom))
    values = np.linalg.svd(B.T @ A, compute_uv=False)
    return "det R is −1, and BᵀA is singular or nearly so." if values[-1] <= _ALIKE * values[0] else None


def _sign_from_product(A: Array, B: Array) -> Array:
    M = exemplary.checked(B)[0].T @ exemplary.checked(A)[0]
    W, _, Zt = np.linalg.svd(M)
    W[:, -1] *= -1 if np.linalg.det(M) < 0 else 1
    return np.asarray(W @ Zt)


def _within_the_span(A: Array, B: Array) -> Array:
    W, values, Zt = np.linalg.svd(exemplary.checked(B)[0].T @ exemplary.checked(A)[0])
    return np.asarray(W * (values > len(values) * np.spacing(values[0])) @ Zt)


def _is_singular(symptom: Symptom, lab: Lab) -> str | None:
    if symptom.rule is not ORTHOGONAL or symptom.trial.answer is None:
        return None
    values = np.linalg.svd(symptom.trial.answer.values["R"], compute_uv=False)
    partial = values[-1] < _ALIKE and (np.minimum(values, abs(values - 1)) < _ALIKE).all()
    return "R keeps the lengths of some directions, and sends the others to zero." if partial else None


def _reporting(name: str, value: Callable[[Array, Array, dict[str, Array]], Any]) -> Callable[[Array, Array], Any]:
    """A right fit with scaling that reports one wrong ``value``, which is computed from A, B and the right fit."""

    def model(A: Array, B: Array) -> dict[str, Array]:
        right = exemplary.procrustes(A, B, **_SIMILARITY)
        return {"R": right["R"], name: value(A, B, right)}

    return model


def _is_ratio_of_sizes(symptom: Symptom, lab: Lab) -> str | None:
    answer = symptom.trial.answer
    if symptom.rule is not SCALE or answer is None or answer.values["scale"].size != 1:
        return None
    A, B = _fitted_maps(symptom)
    same = math.isclose(answer.values["scale"].real.item() * norm(B), norm(A), rel_tol=_ALIKE)
    return "The reported scale is ‖A‖ / ‖B‖." if same else None


FAULTS = [
    Fault(
        id="transposed-rotation",
        operation="procrustes",
        title="R is transposed: it takes A to B",
        fix="Take the SVD of BᵀA.",
        model=lambda A, B: _rotation(B, A),
    ),
    Fault(
        id="no-reflections",
        operation="procrustes",
        title="no reflection is returned where one fits best",
        fix="Take R = WZᵀ from the SVD of BᵀA as it stands, whatever its determinant.",
        declarable="reflections",
        model=lambda A, B: _rotation(A, B, reflections=False),
        sign=_right_if_declared(OPTIMAL, "reflections", [False]),
        either=True,
    ),
    Fault(
        id="centred-first",
        operation="procrustes",
        title="the maps are centred first",
        fix="Do not centre, or declare centres.",
        model=lambda A, B: _rotation(A, B, centres=True),
    ),
    Fault(
        id="least-squares",
        operation="procrustes",
        title="R is the unconstrained least-squares solution",
        fix="Use WZᵀ from the SVD BᵀA = WΣZᵀ.",
        model=lambda A, B: np.linalg.pinv(np.asarray_chkfinite(B)) @ A,
    ),
    Fault(
        id="singular-when-flat",
        operation="procrustes",
        title="R is singular for flat points",
        fix="Use all the columns of W and Z, also those of a singular value of zero.",
        model=_within_the_span,
        sign=_is_singular,
    ),
    Fault(
        id="reflects-when-flat",
        operation="procrustes",
        title="the rotation reflects for flat points",
        fix="Take the sign from det(WZᵀ), and not from det(BᵀA), which is then zero.",
        model=_sign_from_product,
        sign=_reflects_when_flat,
        wanders=True,
        conventions={"reflections": False},
    ),
    Fault(
        id="reflects",
        operation="procrustes",
        title="a reflection is returned where none is allowed",
        fix="If det(WZᵀ) is −1, change the sign of the column of W with the smallest singular value.",
        model=_rotation,
        sign=_reflects,
        conventions={"reflections": False},
    ),
    Fault(
        id="wrong-axis-flipped",
        operation="procrustes",
        title="a reflection is mended in R's last column, and not along the weakest direction",
        fix="Change the sign of the column of W with the smallest singular value, before forming WZᵀ.",
        model=lambda A, B: (R := _rotation(A, B)) * np.append(np.ones(len(R) - 1), np.sign(np.linalg.det(R))),
        conventions={"reflections": False},
    ),
    Fault(
        id="ratio-of-sizes",
        operation="procrustes",
        title="the scale is the ratio of the maps' sizes, and not the least-squares one",
        fix="Use tr(RᵀBᵀA) / ‖B‖².",
        model=_reporting("scale", lambda A, B, fit: np.sqrt(A.var(axis=0).sum() / B.var(axis=0).sum())),
        sign=_is_ratio_of_sizes,
        conventions=_SIMILARITY,
    ),
    Fault(
        id="undeclared-scaling",
        operation="procrustes",
        title="a scale is fitted, and that is not declared",
        fix="Declare scaling.",
        model=lambda A, B: exemplary.procrustes(A, B, scaling=True),
        sign=_right_if_declared(SCALE, "scaling", [True]),
    ),
    Fault(
        id="shift-unturned",
        operation="procrustes",
        title="the shift is the difference of the means, before B is turned and scaled",
        fix="Use mean(A) − s · mean(B) · R.",
        model=_reporting("shift", lambda A, B, fit: A.mean(axis=0) - B.mean(axis=0)),
        conventions=_SIMILARITY,
    ),
    Fault(
        id="residual-convention",
        operation="procrustes",
        title="the residual has another form than is declared",
        fix="Declare its form: squared, norm or standardised.",
        model=_reporting("residual", lambda A, B, fit: np.sqrt(fit["residual"])),
        sign=_right_if_declared(RESIDUAL, "residual", get_args(Residual)),
        conventions=_SIMILARITY,
    ),
]
