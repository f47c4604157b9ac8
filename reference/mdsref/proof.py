"""Proven error bounds for an approximate eigendecomposition, however it was found (see docs/proof.md)."""

from fractions import Fraction

import numpy as np

from mdsref.limbs import Fixed, product, product_error


def orthogonality_bound(X: Fixed, places: int) -> Fraction:
    """An upper bound on ‖XᵀX − I‖₂, from a product to ``places`` places: n times a bound on its largest entry."""
    defect = product(X.transposed(), X, places) - Fixed.identity(len(X))
    return len(X) * (defect.entry_bound() + product_error(X.transposed(), places))


def residual_bound(A: Fixed, values: Fixed, X: Fixed, places: int) -> Fraction:
    """An upper bound on ‖AX − XΛ‖₂, from products to ``places`` places. Λ has the row ``values`` on its diagonal."""
    residual = product(A, X, places) - product(X, values, places, np.multiply)
    return len(X) * (residual.entry_bound() + product_error(A, places) + product_error(X, places))


def eigenvalue_radius(residual: Fraction, orthogonality: Fraction) -> Fraction:
    """A bound on the distance from each sorted value to the eigenvalue of the same rank.

    ``residual`` and ``orthogonality`` are the results of `residual_bound` and `orthogonality_bound`.
    For symmetric A it is ‖AX − XΛ‖₂ / σ_min(X), and σ_min(X) ≥ 1 − ‖XᵀX − I‖₂ when that norm is below 1.
    """
    return residual / (1 - orthogonality)
