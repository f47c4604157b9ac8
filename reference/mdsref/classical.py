"""Classical MDS of a table of dissimilarities D.

Every function reads D at its exact value and works to ``digits`` digits. k is the number of axes in the map.
"""

from typing import Any

from mdsref.eigen import Spectrum, Strain, decompose
from mdsref.inputs import positive_integer, read_table
from mdsref.outputs import Matrix, Number, plain_matrix, rounded


def gram(D: Any, digits: int = 50) -> Matrix:
    """The Gram matrix B = −½HEH of the table D, with Eᵢⱼ = dᵢⱼ² and H = I − 11ᵀ/n.

    Each entry is computed exactly and rounded once, to ``digits`` digits.
    """
    return plain_matrix(rounded(read_table(D).gram(), positive_integer(digits, "digits")))


def spectrum(D: Any, digits: int = 50) -> Spectrum:
    """All eigenvalues and eigenvectors of the exact Gram matrix of D, with a radius proven to ``digits`` digits."""
    return decompose(read_table(D).gram(), digits)


def embedding(D: Any, k: int, digits: int = 50) -> Matrix:
    """The n × k map Y = Q_k max(Λ_k, 0)^½, from the k algebraically largest eigenvalues of the Gram matrix of D."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).embedding(k)


def strain(D: Any, k: int, digits: int = 50) -> Strain:
    """The least ‖B − YYᵀ‖²_F of a map of D in k dimensions, split into its positive and negative eigenvalues."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).strain(k)


def mardia(D: Any, k: int, digits: int = 50) -> Number | None:
    """Mardia's fraction Σ_{i≤k} max(λᵢ, 0) / Σ |λᵢ| for the table D, or None when all points coincide."""
    k = positive_integer(k, "k")
    return spectrum(D, digits).mardia(k)
