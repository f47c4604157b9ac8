"""Right corrections, weighted maps and placings. Each takes another road than the reference and the others."""

import numpy as np
import scipy.linalg
import scipy.optimize

from right.maps import classical, gram_by_means, gram_by_products, gram_in_two_passes, in_random_basis, rotated
from support import Inline

EPS = 2.0**-52
SMALL = {"largest_n": 260}


def in_units_near_one(function):
    def scaled(D, k):
        unit = 2.0 ** np.frexp(float(D.max()))[1]
        return function(D.astype(float) / unit, k, unit)

    return scaled


def off_diagonal(D):
    return 1 - np.eye(len(D))


def lingoes_by_table(D, k):
    c = max(-scipy.linalg.eigvalsh(gram_by_products(D), driver="ev")[0], 0)
    return {"Y": classical()(np.sqrt(np.square(D, dtype=float) + 2 * c * off_diagonal(D)), k), "constant": c}


def lingoes_by_shifted_spectrum(D, k):
    """One decomposition, among the centred vectors."""
    Q = scipy.linalg.helmert(len(D)).T
    values, vectors = np.linalg.eigh(Q.T @ np.square(D, dtype=float) @ Q / -2)
    values = (values - min(values[0], 0))[::-1]
    return {"Y": (Q @ vectors[:, ::-1] * np.sqrt(values))[:, :k], "eigenvalues": np.append(values, 0)}


def lingoes_rotated(D, k):
    B = gram_in_two_passes(D)
    B = B - in_random_basis(B)[0][0] * (np.eye(len(D)) - 1 / len(D))
    return classical(lambda D: B, in_random_basis, rotated)(D, k)


def companion(D):
    H = np.eye(len(D)) - 1 / len(D)
    return np.block([[0 * H, 2 * gram_by_means(D)], [-np.eye(len(D)), 2 * H @ D @ H]])


def cailliez_by_companion(D, k):
    """As R does it. On a Euclidean table the constant is noise of about 1e-8, of either sign."""
    c = np.linalg.eigvals(companion(D.astype(float))).real.max()
    return {"Y": classical()(D + c * off_diagonal(D), k), "constant": c}


@in_units_near_one
def cailliez_unreported(D, k, unit):
    c = scipy.linalg.eigvals(companion(D).T, np.eye(2 * len(D))).real.max()
    return classical(gram_by_products, finish=rotated)(D + c * off_diagonal(D), k) * unit


@in_units_near_one
def cailliez_by_bracketing(D, k, unit):
    Q = scipy.linalg.helmert(len(D)).T

    def lowest(c):
        return np.linalg.eigvalsh(Q.T @ (D + c * off_diagonal(D)) ** 2 @ Q / -2)[0]

    c = scipy.optimize.brentq(lowest, 0, 4 * len(D), xtol=EPS, maxiter=500) if lowest(0) < 0 else 0
    return {"Y": classical(gram_in_two_passes)(D + c * off_diagonal(D), k) * unit, "constant": c * unit}


def weighted_gram(D, w):
    J = np.eye(len(D)) - w
    return J @ np.square(D, dtype=float) @ J.T / -2


def weighted_by_products(D, k, w):
    roots = np.sqrt(w)[:, None]
    return classical(lambda D: roots * weighted_gram(D, w) * roots.T, in_random_basis, rotated)(D, k) / roots


def weighted_by_pencil(D, k, w):
    """WBW y = λ W y, whose vectors have yᵀWy = 1."""
    values, vectors = scipy.linalg.eigh(w[:, None] * weighted_gram(D, w) * w, np.diag(w))
    return {"Y": (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :k], "eigenvalues": values[::-1]}


def weighted_by_projection(D, k, w):
    """The centring is a projection away from √w. Here the weights sum to n."""
    roots = np.sqrt(w * len(w))[:, None]
    Q = scipy.linalg.null_space(roots.T)
    A = Q.T @ (roots * np.square(D, dtype=float) * roots.T) @ Q / -2
    return Q @ classical(lambda D: A)(D, k) / roots


def real_axes(D, Y):
    return Y[:, (Y * Y).sum(axis=0) > 16 * np.sqrt(len(D)) * EPS * np.linalg.norm(np.square(D, dtype=float))]


def products(D, new):
    return (np.square(D, dtype=float).mean(axis=0) - np.square(new, dtype=float)) / 2


def place_by_gower(D, k, new):
    """The formula as it is printed, with products that are not centred, and without the empty columns."""
    Y = real_axes(D, classical()(D, k))
    return Y, products(D, new) @ Y / (Y * Y).sum(axis=0)


def place_by_least_squares(D, k, new):
    Y = rotated(real_axes(D, classical(gram_by_products, in_random_basis)(D, k)), None)
    b = products(D, new)
    return Y, np.linalg.lstsq(Y, (b - b.mean(axis=1, keepdims=True)).T)[0].T


def place_by_kernel(D, k, new):
    """The old objects are placed as the new ones are, and the empty columns are kept."""
    Y = classical(gram_in_two_passes)(D, k)
    real = real_axes(D, Y)
    dual = np.pad(real / (real * real).sum(axis=0), [(0, 0), (0, Y.shape[1] - real.shape[1])])
    b = products(D, np.vstack([D, new]))
    both = (b - b.mean(axis=1, keepdims=True)) @ dual
    return both[: len(D)], both[len(D) :]


RIGHT = {
    "lingoes-table": Inline(lingoes_by_table, "lingoes", SMALL),
    "lingoes-spectrum": Inline(lingoes_by_shifted_spectrum, "lingoes", SMALL),
    "lingoes-rotated": Inline(lingoes_rotated, "lingoes", SMALL),
    "cailliez-companion": Inline(cailliez_by_companion, "cailliez", SMALL),
    "cailliez-unreported": Inline(cailliez_unreported, "cailliez", SMALL),
    "cailliez-bracketing": Inline(cailliez_by_bracketing, "cailliez", SMALL),
    "weighted-products": Inline(weighted_by_products, "weighted", SMALL),
    "weighted-pencil": Inline(weighted_by_pencil, "weighted", SMALL),
    "weighted-projection": Inline(weighted_by_projection, "weighted", SMALL),
    "place-gower": Inline(place_by_gower, "place", SMALL),
    "place-least-squares": Inline(place_by_least_squares, "place", SMALL),
    "place-kernel": Inline(place_by_kernel, "place", SMALL),
}
