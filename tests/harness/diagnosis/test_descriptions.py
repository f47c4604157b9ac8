"""Diagnosis on faults that it has no model of: no wrong cause, a true rule, and a reproducer that fails."""

import numpy as np
import pytest

import mdscheck
from blind import BUGS, cmds, eigenpairs, embed, gram, one_axis_crash, three_axis_buffer
from mdscheck.adapters import exemplary
from mdscheck.diagnosis.faults import FAULTS
from mdscheck.protocol.messages import Crash
from mdscheck.results.saved import merge
from support import Inline

TRUE_CAUSES = {
    "kilometres": "stretched",
    "first_point_at_origin": "off-centre",
    "skips_first_axis": "other-axes",
    "rows_sorted": "row-order",
    "rounded_output": "rounded-output",
    "normalised_and_not_restored": "normalised-table",
    "silently_corrected": "silent-correction",
    "output_in_input_type": "integer-arithmetic",
    "fitted_values_left_sorted": "sorted-output",
    "hop_counts": "hop-counts",
    "diagonal_shortcut": "values-sorted-alone",
}
"""Model-labelled. For every other bug, any cause that is named is wrong."""

DESCRIBED = {
    "kilometres": ("every input", "times 0.001"),
    "last_row_unfilled": ("almost every input", "only these are wrong, and zero"),
    "three_axis_buffer": ("min(k, rank) ≥ 4", "the right one for k = 3"),
    "blocks_of_sixteen": ("n > 16", "wrong, and zero: 17"),
    "duplicates_dropped": ("a zero off the diagonal", "shape"),
    "crashes_on_rank_one": ("rank = 1", "IndexError"),
    "one_axis_crash": ("k = 1", "IndexError"),
    "small_second_axis": ("min(k, rank) ≥ 2", "times 1, 0.5"),
    "skips_first_axis": ("", "true principal axes"),
    "landmarks_above_twenty": ("n > 20", ""),
    "even_sizes_only": ("odd n", ""),
    "wide_data_transposed": ("more columns than rows", "shape"),
    "own_start_is_zero": ("no init given", "one point"),
}
"""What the rule and the relation must say, where the bug's own condition is a trait."""


def judged(function, operation="classical", largest_n=24, conventions=None, **options):
    session = Inline(function, operation, {"largest_n": largest_n} | (conventions or {}))
    return mdscheck.run(session.target, jobs=1, **options)


def binding(report):
    return [finding for finding in report.targets[0].findings if finding.level == "MUST"]


def named(findings):
    return {id for finding in findings if not (id := finding.cause.split("/")[1]).startswith("unexplained-")}


def test_there_are_thirty_bugs():
    assert len(BUGS) == 30


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_gets_no_wrong_cause_and_a_reproducer_that_tells_it_from_a_right_function(name):
    operation, function = BUGS[name]
    # A part of the suite is quicker, and gives less to go on.
    sized = {"largest_n": 8} if operation == "metric" else {}
    findings = binding(
        judged(function, operation, shard="1/6" if operation in ("classical", "metric") else None, **sized)
    )
    assert findings
    assert named(findings) <= {TRUE_CAUSES.get(name)}
    when, how = DESCRIBED.get(name, ("", ""))
    assert when in findings[0].when
    assert how in findings[0].how
    for finding in findings:
        assert finding.when
        assert finding.reproducer.splitlines()[-1].startswith("assert ")
        with pytest.raises(Exception if finding.impact == "no-answer" else AssertionError):
            exec(finding.reproducer, {operation: function})
        exec(finding.reproducer, {operation: getattr(exemplary, operation)})


def second_axis_twice(D, k):
    return cmds(D, k)[:, np.minimum(np.arange(min(k, len(D))), 1)]


def keeps_95_percent(D, k):
    shares = np.cumsum(eigenpairs(gram(D))[0].clip(0))
    return cmds(D, min(k, np.searchsorted(shares, 0.95 * shares[-1]) + 1))


def divides_by_each_range(X, k):
    return exemplary.features(X, k) * (1 if np.ptp(X, axis=0).all() else np.nan)


def flattened_at_the_end(D, k, init, max_iter):
    return exemplary.metric(D, k, init, max_iter)[0] * (np.arange(k) < 2)


@pytest.mark.parametrize(
    ("function", "operation", "when"),
    [
        (second_axis_twice, "classical", "k ≥ 3"),
        (keeps_95_percent, "classical", "smallest kept eigenvalue / λ₁ ≤"),
        (divides_by_each_range, "features", "a constant column"),
        (flattened_at_the_end, "metric", "k ≥ 3"),
    ],
)
def test_a_fault_that_leaves_the_mark_of_another_is_not_given_its_name(function, operation, when):
    findings = binding(judged(function, operation, largest_n=12, shard="1/3" if operation == "classical" else None))
    assert not named(findings)
    assert when in findings[0].when


def one_vector_for_a_tie(D, k):
    values, vectors = eigenpairs(gram(D))
    first = [int(np.argmax(values <= value + 1e-9 * values[0])) for value in values[:k]]
    return vectors[:, first] * np.sqrt(values[:k].clip(0))


def drops_the_sign_of_two(B):
    return np.linalg.eigh(np.where(np.eye(2), B, abs(B)) if len(B) == 2 else B.astype(float))


def no_grand_mean_on_a_sphere(D, k):
    sums = np.square(D / (D.max() or 1)).sum(axis=1)
    return embed(gram(D) + (np.ptp(sums) < 1e-13) * np.square(D, dtype=float).mean() / 2, k)


@pytest.mark.parametrize(
    ("function", "operation"),
    [(one_vector_for_a_tie, "classical"), (drops_the_sign_of_two, "eigen"), (no_grand_mean_on_a_sphere, "classical")],
)
def test_a_mark_that_only_symmetric_inputs_show_names_no_cause(function, operation):
    findings = binding(judged(function, operation, largest_n=9, shard="1/2" if operation == "classical" else None))
    assert findings
    assert not named(findings)


def test_a_crash_on_every_tie_is_not_a_solver_that_loses_pairs():
    def warns_badly(D, k):
        values = eigenpairs(gram(D))[0]
        if k < len(D) and values[k] > max(1e-8 * values[0], 0.99 * values[k - 1]):
            raise TypeError("not enough arguments for format string")
        return cmds(D, k)

    (finding,) = binding(judged(warns_badly, largest_n=20, shard="1/2"))
    assert not named([finding])
    assert "eigenvalues k and k + 1 tied" in finding.when


@pytest.mark.parametrize(("columns", "advised"), [(range(100), True), ([2], False)])
def test_a_convention_that_holds_only_at_times_is_not_advised(columns, advised):
    model = next(fault.model for fault in FAULTS if fault.id == "no-reflections")
    (finding,) = binding(
        judged(lambda A, B: (model if A.shape[1] in columns else exemplary.procrustes)(A, B), "procrustes")
    )
    assert finding.cause == "procrustes/no-reflections/must"
    assert ("declare reflections" in finding.fix) == advised


def test_a_map_of_zeros_is_described_and_not_put_down_to_a_fault_that_also_gives_zeros():
    def empty_slice(D, k):
        values = eigenpairs(gram(D))[0]
        return cmds(D, k) * (values[-1] < -1e-9 * values[0])

    (finding,) = binding(judged(empty_slice, largest_n=8, shard="1/3"))
    assert finding.title in ("the map is wrong", "all the objects are mapped to one point")
    assert "no negative eigenvalue" in finding.when


def test_a_model_that_fits_only_a_part_of_a_fault_is_not_named():
    def in_pairs(D, k):
        Y = cmds(D, k)
        return Y * (np.arange(Y.shape[1]) < max(k // 2 * 2, 1))

    assert not named(binding(judged(in_pairs, largest_n=20, shard="1/2")))


def test_a_stale_answer_is_put_down_to_earlier_calls_and_not_to_the_order_of_its_rows():
    last = {}

    def cached_by_its_values(D, k):
        key = np.sort(D, axis=None).tobytes(), k
        if last.get("key") != key:
            last.update(key=key, Y=cmds(D, k))
        return last["Y"]

    (finding,) = binding(judged(cached_by_its_values, largest_n=12, pattern="relations/"))
    assert finding.cause == "classical/history/must"
    assert finding.when.endswith("depending on chance or earlier calls")


def halves_an_odd_exponent(D, k):
    return cmds(D, k) * (0.5 if np.frexp(float(D.max()))[1] % 2 else 1)


def pads_rows_to_four(D, k):
    return cmds(D, k) * np.where(np.arange(len(D)) < len(D) // 4 * 4, 1, 0)[:, None]


def centres_on_medians(D, k):
    E = np.square(D, dtype=float)
    middle = np.median(E, axis=0)
    return embed((middle + middle[:, None] - E - np.median(middle)) / 2, k)


def sixteen_columns(X, k):
    return exemplary.features(X[:, :16], k)


@pytest.mark.parametrize(
    ("function", "operation", "when"),
    [
        (halves_an_odd_exponent, "classical", "inputs, depending on the units"),
        (pads_rows_to_four, "classical", "n not a multiple of 4"),
        (centres_on_medians, "classical", "no tied entries and n > 2; or others"),
        (sixteen_columns, "features", "columns ≥ 17"),
    ],
)
def test_every_finding_says_when(function, operation, when):
    (finding,) = binding(judged(function, operation, largest_n=12 if operation == "classical" else 40))
    assert finding.when.endswith(when)


def test_a_trait_that_the_cases_share_by_design_is_refuted_on_random_inputs():
    def whole_weights(D, k, w):
        counts = np.round(w / w.min())
        return exemplary.weighted(D, k, counts / counts.sum())

    (finding,) = binding(judged(whole_weights, "weighted", largest_n=130))
    assert "gap" not in finding.when


def test_a_cause_that_is_outnumbered_and_cannot_be_tested_is_not_named(monkeypatch):
    monkeypatch.setattr("mdscheck.diagnosis.relations.shared", lambda *_: 1 / 0)
    assert not named(binding(judged(divides_by_each_range, "features")))


def test_each_error_message_is_one_finding():
    def fussy(X, k):
        if k == 1 or len(X) > 20:
            raise ValueError(f"{len(X)} points are too many" if k > 1 else "one axis")
        return exemplary.features(X, k)

    findings = binding(judged(fussy, "features", largest_n=40))
    assert len({finding.cause for finding in findings}) == 2
    assert sorted(("one axis" in finding.how, finding.when) for finding in findings) == [
        (False, "n > 20"),
        (True, "k = 1"),
    ]


def test_a_factor_that_varies_is_said_of_the_example_alone():
    (finding,) = binding(judged(lambda D, k: cmds(D, k) * (1 + 1 / len(D)), pattern="documented/"))
    assert finding.how == "On the simplest input, the map is the right one times 1.5."


def test_thresholds_are_found_by_asking_again():
    def above_170(D, k):
        return cmds(D, k) * np.where(np.arange(min(k, len(D))) >= 2, 0.5 if len(D) > 170 else 1, 1)

    (finding,) = binding(judged(above_170, largest_n=300, pattern="covering/", shard="1/2"))
    assert finding.when in ("n > 170 and k ≥ 3", "n > 170 and min(k, rank) ≥ 3")
    with pytest.raises(AssertionError):
        exec(finding.reproducer, {"classical": above_170})


def test_an_absolute_cutoff_gets_its_value_and_an_input_of_two_objects():
    def cut(D, k):
        Y = cmds(D, k)
        return Y * (np.square(Y).sum(axis=0) > 1e-8)

    (finding,) = binding(judged(cut, largest_n=4))
    assert finding.cause == "classical/units/must"
    assert finding.when.endswith("smallest kept eigenvalue ≤ 1e-8")
    assert finding.example.startswith("D = [[0, 2e-06], [2e-06, 0]], k = 1")


def test_two_unknown_faults_are_two_findings():
    def both(D, k):
        return three_axis_buffer(D, k) * (-1 if k > 1 else np.arange(len(D))[:, None] > 0)

    findings = binding(judged(both, largest_n=8))
    assert not named(findings)
    assert sorted(finding.when.split("with ")[-1] for finding in findings) == ["k = 1", "min(k, rank) ≥ 4"]
    assert {finding.cause.rpartition("/")[0] for finding in findings} == {"classical/unexplained-values"}


def test_a_known_fault_is_named_beside_an_unknown_one():
    findings = binding(judged(lambda D, k: one_axis_crash(D, k).astype(D.dtype), largest_n=8))
    assert {finding.cause.split("/")[1]: finding.when.split("with ")[-1] for finding in findings} == {
        "integer-arithmetic": "an integer type",
        "unexplained-answers": "k = 1",
    }


def test_shards_give_one_finding_with_a_rule():
    (finding,) = binding(merge([judged(one_axis_crash, largest_n=8, shard=f"{part}/2") for part in (1, 2)]))
    assert (finding.when, finding.among) == ("k = 1", finding.count)


def counts_rank_absolutely(D, k):
    """Other units turn rounding noise into a second axis, and so happen to avoid the crash."""
    if (eigenpairs(gram(D / 2.0 ** np.frexp(D.max())[1].clip(None, 0)))[0] > 1e-8).sum() == 1:
        raise IndexError("one axis")
    return cmds(D, k)


def test_a_lucky_rescaling_is_not_a_dependence_on_units():
    findings = binding(judged(counts_rank_absolutely, pattern="documented/collinear"))
    assert findings
    assert not named(findings)


def test_a_solver_that_fails_only_on_large_tables_is_named():
    model = next(fault.model for fault in FAULTS if fault.id == "displaced-by-negative")
    report = judged(lambda D, k: (model if len(D) > 200 else cmds)(D, k), largest_n=260, pattern="dominant-negative")
    (finding,) = binding(report)
    assert finding.cause == "classical/displaced-by-negative/must"
    assert "n > 200" in finding.when


@pytest.mark.parametrize(("declared", "advised"), [({}, True), ({"rank_cutoff": 1e-12}, False)])
def test_a_convention_is_advised_only_if_it_is_not_declared(declared, advised):
    model = next(fault.model for fault in FAULTS if fault.id == "undeclared-cutoff")
    (finding,) = binding(judged(model, conventions=declared, pattern="spectra/thin"))
    assert ("declare rank_cutoff" in finding.fix) == advised


def test_a_convention_that_would_make_other_answers_wrong_is_not_the_cause():
    def inconsistent(D, k):
        values = eigenpairs(gram(D))[0][:k]
        return {"Y": embed(gram(D), k), "eigenvalues": values / (len(D) if k == 2 else 1)}

    (finding,) = binding(judged(inconsistent, largest_n=8))
    assert (finding.cause, finding.when.split("with ")[-1]) == ("classical/unexplained-eigenvalues/must", "k = 2")


@pytest.mark.parametrize(("late", "most"), [(True, 1), (False, 4)])
def test_a_target_that_is_lost_on_new_inputs_is_soon_left_alone(late, most):
    class Fragile(Inline):
        """It answers each case once, and is lost on every further question."""

        lost, seen = 0, set()

        def ask(self, request):
            if request.origin and request.origin not in self.seen:
                self.seen.add(request.origin)
                return super().ask(request)
            self.lost += 1
            return Crash("gone", fatal=True, late=late)

    session = Fragile(BUGS["kilometres"][1])
    (finding,) = binding(mdscheck.run(session.target, jobs=1, pattern="documented/"))
    assert session.lost == most
    assert finding.cause == "classical/stretched/must"
    assert finding.reproducer


def test_a_replay_is_described_without_a_target(tmp_path):
    judged(one_axis_crash, pattern="documented/", record=tmp_path / "answers.jsonl")
    (finding,) = binding(mdscheck.run(f"replay:{tmp_path / 'answers.jsonl'}", pattern="documented/"))
    assert finding.when == "k = 1"
    assert finding.reproducer.splitlines()[-1].startswith("assert ")
