"""The judges of corrections, weights, placing and Procrustes' variants: what they allow, and where that ends."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import mdsref
from mdscheck.adapters import exemplary
from mdscheck.catalogue.export import reference_values
from mdscheck.judging.trial import judge_reply
from mdscheck.operations import OPERATIONS
from mdscheck.operations.gram.tolerance import Slack
from mdscheck.protocol.messages import Answer, Refusal
from right import classical
from right.variants import companion, place_by_kernel
from support import arguments, cailliez_constant, case_of, lingoes_constant, suite

RECTANGLE = {"points": [[0, 0], [3, 0], [3, 4], [0, 4]]}
RATED = {"family": "ratings", "levels": 9, "n": 8}
MIRRORED = {"points": [[0, 0], [4, 0], [0, 1]], "other": [[0, 0], [4, 0], [0, -1]]}
MOVED = {"family": "cloud", "axes": [3, 2, 1], "n": 9, "noise": 1, "turn": "rotation", "stretch": 3, "move": 5}


def problem_of(operation, entry, **conventions):
    record = OPERATIONS[operation]
    return record.problem_of(case_of(operation=operation, **entry), record.conventions(**conventions))


def statuses(problem, **values):
    answer = Answer({name: np.asarray(value) for name, value in values.items()})
    return {ruling.rule.name: ruling.status for ruling in judge_reply(problem, answer)}


def failing(problem, **values):
    return {name for name, status in statuses(problem, **values).items() if status == "fail"}


def added(problem, constant):
    return classical()(problem.main + constant * (1 - np.eye(problem.n)), problem.k)


def test_the_constant_of_european_roads():
    (case,) = [case for case in suite() if case.id == "public/european-roads[k=2]"]
    D = OPERATIONS["classical"].problem_of(case).main
    assert round(cailliez_constant(D), 7) == round(float(mdsref.cailliez(D, 15).constant), 7) == 2132.6784952


def test_the_constants_of_a_table_that_is_large_enough_for_lanczos():
    """Each object of a small table comes 80 times, so the right constants need no large eigenproblem."""
    D = arguments(**RATED)["D"]
    large = np.kron(D, np.ones((80, 80)))
    assert lingoes_constant(large) == pytest.approx(80 * float(mdsref.lingoes(D).constant), rel=1e-12)
    Z = companion(D)
    Z[:, 8:] *= 80
    assert cailliez_constant(large) == pytest.approx(np.linalg.eigvals(Z).real.max(), rel=1e-12)
    euclidean = squareform(pdist(np.random.default_rng(0).random((640, 3))))
    assert lingoes_constant(euclidean) == cailliez_constant(euclidean) == 0


@pytest.mark.parametrize(
    ("constant", "right"), [(0, True), (4.9e-8, True), (-4.9e-8, True), (1e-4, False), (-1, False)]
)
def test_cailliez_has_half_the_digits_on_a_euclidean_table(constant, right):
    problem = problem_of("cailliez", RECTANGLE)
    Y = added(problem, constant)
    assert (not failing(problem, Y=Y)) == right
    assert (statuses(problem, Y=Y, constant=constant)["constant"] == "pass") == right


def test_cailliez_has_all_the_digits_on_any_other():
    problem = problem_of("cailliez", RATED)
    close = problem.constant + 4.9e-8
    assert "spectrum" in failing(problem, Y=added(problem, close))
    assert failing(problem, Y=added(problem, problem.constant), constant=close) == {"constant"}


def test_another_root_is_not_the_constant():
    problem = problem_of("cailliez", RATED)
    roots = np.linalg.eigvals(companion(problem.main))
    others = np.sort(roots[roots.imag == 0].real)[:-1]
    assert len(others) > 1
    for root in others:
        assert "constant" in failing(problem, Y=added(problem, root), constant=root)


@pytest.mark.parametrize("operation", ["lingoes", "cailliez"])
@pytest.mark.parametrize("constant", [math.nan, math.inf, 1e300, -1e300, 1j, [1.0, 2.0], []])
def test_an_absurd_constant_fails_alone(operation, constant):
    problem = problem_of(operation, RATED)
    Y = getattr(exemplary, operation)(problem.main, 2)["Y"]
    assert failing(problem, Y=Y, constant=constant) == {"constant"}


@pytest.mark.parametrize("operation", ["lingoes", "cailliez"])
def test_a_declared_cutoff_may_leave_a_table_uncorrected(operation):
    entry = {"family": "cloud", "axes": [3, 2], "n": 8, "noise": "1e-6"}
    Y = classical()(arguments(**entry)["D"], 2)
    assert not failing(problem_of(operation, entry, rank_cutoff=1e-5), Y=Y)
    assert failing(problem_of(operation, entry, rank_cutoff=1e-9), Y=Y)


@pytest.mark.parametrize("operation", ["lingoes", "cailliez", "weighted"])
def test_a_saved_map_is_allowed_its_rounding_and_no_more(operation):
    problem = problem_of(operation, RATED)
    Y = getattr(exemplary, operation)(*problem.args.values())["Y"]
    saved = problem.allowing(Slack(whole=5e-5 * math.sqrt(Y.size), row=5e-5 * math.sqrt(2)))
    assert failing(problem, Y=Y.round(4))
    assert set(statuses(saved, Y=Y.round(4)).values()) == {"pass"}
    assert failing(saved, Y=Y * 1.001)


def test_a_light_object_is_still_held_to_its_place():
    problem = problem_of("weighted", {**RECTANGLE, "weights": [1, 2, 3, "1e-8"]})
    Y = exemplary.weighted(*problem.args.values())["Y"]
    assert not failing(problem, Y=Y)
    Y[3] += 1e-5
    assert "subspace" in failing(problem, Y=Y)


def test_a_weighted_ratio_near_the_limit_is_decided_in_high_precision():
    problem = problem_of("weighted", {**RATED, "k": 1})
    Y, top = exemplary.weighted(*problem.args.values())["Y"], problem.truth.leading().values[0]
    for ratio, status in ((1021.5, "pass"), (1026.5, "fail")):
        assert statuses(problem, Y=Y * math.sqrt(1 + ratio * problem.tolerance.unit / top))["spectrum"] == status


def test_new_objects_must_share_the_axes_of_the_map():
    problem = problem_of("place", {"family": "polygon", "n": 5, "copies": 2, "held_out": 2})
    Y, Z = exemplary.place(*problem.args.values())
    turn = np.array([[0.6, 0.8], [0.8, -0.6]])
    assert statuses(problem, Y=Y @ turn, Z=Z @ turn)["placed"] == "pass"
    for wrong in (Z @ turn, -Z, Z[::-1], Z * (1 + 1e-9), Z * 1e200, 0 * Z):
        assert failing(problem, Y=Y, Z=wrong) == {"placed"}
    assert failing(problem, Y=Y, Z=Z[:, :1]) == failing(problem, Y=Y) == {"shape"}


@pytest.mark.parametrize(("stray", "status"), [(0, "pass"), (1e-8, "pass"), (1e-3, "fail"), (1e8, "fail")])
def test_an_empty_axis_may_hold_only_noise(stray, status):
    problem = problem_of("place", {**RECTANGLE, "new": [[3, 3, 4, 4]], "k": 3})
    Y, Z = exemplary.place(*problem.args.values())
    assert statuses(problem, Y=Y, Z=Z + np.array([0, 0, stray]))["empty-axes"] == status


def test_the_same_rotation_is_right_or_wrong_by_what_is_declared():
    either, proper = problem_of("procrustes", MIRRORED), problem_of("procrustes", MIRRORED, reflections=False)
    mirror = np.diag([1.0, -1.0])
    assert (failing(either, R=mirror, residual=0), failing(proper, R=mirror)) == (set(), {"proper"})
    assert (failing(either, R=np.eye(2)), failing(proper, R=np.eye(2), residual=4)) == ({"optimal"}, set())
    assert failing(proper, R=-np.eye(2)) == {"optimal"}
    assert failing(proper, R=np.eye(2), residual=0) == {"residual"}


@pytest.mark.parametrize("name", ["scale", "shift", "residual"])
def test_each_reported_value_is_judged_by_itself_and_from_edition_2(name):
    problem = problem_of("procrustes", MOVED, scaling=True, centres=True)
    fit = exemplary.procrustes(*problem.args.values(), scaling=True, centres=True)
    assert statuses(problem, **fit)[name] == "pass"
    for wrong in (fit[name] * (1 + 1e-7), -fit[name], math.nan, 1e300, [1.0, 2.0]):
        answer = Answer({key: np.asarray(value) for key, value in (fit | {name: wrong}).items()})
        found = [(one.rule.name, one.edition) for one in judge_reply(problem, answer) if one.status == "fail"]
        assert found == [(name, 2)]


@pytest.mark.parametrize("declared", ["squared", "norm", "standardised"])
def test_the_residual_is_held_to_its_declared_form(declared):
    entry = {**RECTANGLE, "other": [[0, 0], [1, 0], [1, 1], [0, 1]]}
    problem = problem_of("procrustes", entry, scaling=True, centres=True, residual=declared)
    forms = {"squared": 0.5, "norm": math.sqrt(0.5), "standardised": 0.02}
    assert [form for form, value in forms.items() if not failing(problem, R=np.eye(2), residual=value)] == [declared]
    assert reference_values(problem)["residual"] == pytest.approx(forms[declared])


def test_only_a_scale_that_is_undefined_may_be_refused():
    point = {**RECTANGLE, "other": [[1, 1]] * 4}
    for conventions, status in (({"scaling": True, "centres": True}, "pass"), ({"scaling": True}, "fail")):
        assert judge_reply(problem_of("procrustes", point, **conventions), Refusal("no"))[0].status == status


def test_the_map_may_come_from_placing_the_old_objects():
    problem = problem_of("place", {"family": "tree", "n": 9, "seed": 1849, "noise": "1e-10", "k": 3, "held_out": 3})
    Y, Z = place_by_kernel(*problem.args.values())
    assert failing(problem, Y=Y, Z=Z) <= {"axes"}  # a SHOULD: rounding tilts the thin column towards the long ones
    assert "subspace" in failing(problem, Y=Y[::-1], Z=Z)
