"""Corrections, weights, placing and superposition, each against an identity that its code does not use."""

import mpmath
import numpy as np
import pytest

import mdsref
from mdsref.numbers import precise

D = np.array([[0, 3, 9, 2, 7], [3, 0, 4, 8, 1], [9, 4, 0, 5, 6], [2, 8, 5, 0, 2], [7, 1, 6, 2, 0]])


def gap(A, B):
    return abs(precise(A, 60) - precise(B, 60)).max()


@pytest.mark.parametrize("correct", [mdsref.lingoes, mdsref.cailliez])
def test_a_corrected_table_is_only_just_euclidean(correct):
    found = correct(D)
    values = mdsref.spectrum(found.table).values
    assert found.constant > 1 and values[2] > 1
    assert max(map(abs, values[3:])) < 1e-47
    assert correct([[0, 3, 4], [3, 0, 5], [4, 5, 0]]).constant == 0


def test_cailliez_is_the_largest_eigenvalue_of_his_matrix():
    with mpmath.workdps(70):
        H = np.eye(5, dtype=object) - mpmath.mpf(1) / 5
        Z = np.block([[0 * H, -H @ (D * D) @ H], [-np.eye(5, dtype=int), 2 * H @ D @ H]])
        largest = max(root.real for root in mpmath.eig(mpmath.matrix(Z.tolist()), right=False))
        assert abs(mdsref.cailliez(D).constant - largest) < 1e-49


def test_whole_weights_are_repeated_objects():
    counts = [3, 1, 2, 1, 1]
    rows = np.repeat(np.arange(5), counts)
    found, repeated = mdsref.weighted(D, 2, counts), mdsref.spectrum(D[np.ix_(rows, rows)])
    assert gap(precise(found.embedding, 60)[rows], repeated.embedding(2)) < 1e-48
    assert gap(precise(found.spectrum.values[:2], 60) * 8, repeated.values[:2]) < 1e-47


def test_old_objects_are_placed_on_themselves():
    found = mdsref.place(D, 5, D)
    assert gap(found.placed, found.embedding) < 1e-48 < abs(found.placed[0, 0])


def test_a_similarity_is_undone():
    B = np.array([[1, 1], [4, 1], [1, 3]])
    found = mdsref.superimpose(2 * B @ [[0, 1], [-1, 0]] + [7, -1], B, reflections=False, scaling=True, centres=True)
    assert gap(found.rotation, [[0, 1], [-1, 0]]) < 1e-50
    assert gap([found.scale, *found.shift, found.residual], [2, 7, -1, 0]) < 1e-50


@pytest.mark.parametrize("weights", [[1, 2], [1, 1, 1, 1, 0], [1, 1, 1, 1, -1], [1, 1, 1, 1, np.nan], [[1] * 5], 3])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights must"):
        mdsref.weighted(D, 2, weights)


@pytest.mark.parametrize("new", [[[1, 2]], [[1, 1, 1, 1, -1]], [1, 1, 1, 1, 1]])
def test_bad_new_objects_are_refused(new):
    with pytest.raises(ValueError, match="new must"):
        mdsref.place(D, 2, new)
