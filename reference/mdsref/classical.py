"""Classical MDS of a table of dissimilarities D."""

from typing import Any

from mdsref.eigen import Spectrum, Strain, decompose
from mdsref.inputs import positive_integer, read_table
from mdsref.outputs import Matrix, Number, plain_matrix, rounded


def gram(D: Any, digits: int = 50) -> Matrix:
    """B = −½HEH, with Eᵢⱼ = dᵢⱼ² and H = I − 11ᵀ/n. Each entry is computed exactly and rounded once."""
    return plain_matrix(rounded(read_table(D).gram(), positive_integer(digits, "digits")))


def spectrum(D: Any, digits: int = 50) -> Spectrum:
    """All eigenvalues and eigenvectors of the exact Gram matrix, with a proven radius."""
    return decompose(read_table(D).gram(), digits)


def embedding(D: Any, k: int, digits: int = 50) -> Matrix:
    """Y = Q_k max(Λ_k, 0)^½, from the k algebraically largest eigenvalues of the Gram matrix."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).embedding(k)


def strain(D: Any, k: int, digits: int = 50) -> Strain:
    """The least ‖B − YYᵀ‖²_F in k dimensions, split into its positive and negative eigenvalues."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).strain(k)


def mardia(D: Any, k: int, digits: int = 50) -> Number | None:
    """Mardia's fraction Σ_{i≤k} max(λᵢ, 0) / Σ |λᵢ|, or None when all points coincide."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).mardia(k)
