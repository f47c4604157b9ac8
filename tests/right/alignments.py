"""Right Procrustes alignments."""

import scipy.linalg

from support import Inline


def polar_factor(A, B):
    return scipy.linalg.polar(B.T @ A)[0]


RIGHT = {
    "procrustes-polar": Inline(polar_factor, "procrustes"),
}
