"""A rule is believed only where luck could not give it."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from mdscheck.diagnosis.survey import Survey, Tried, _surprise
from mdscheck.diagnosis.traits import N, Trait

FLAGS = [Trait(f"flag {i}", "flag", f"flag {i}", f"no flag {i}") for i in range(20)]
AMOUNTS = [Trait(f"amount {i}", "amount", f"amount {i}", power=1) for i in range(10)]


def inputs(rng, count):
    return [
        {N: float(rng.integers(2, 100))}
        | {flag: float(rng.random() < 0.5) for flag in FLAGS}
        | {amount: rng.normal() for amount in AMOUNTS}
        for _ in range(count)
    ]


@pytest.mark.parametrize(("failures", "inside", "beyond"), [(1, 0, 30), (3, 7, 100), (40, 5, 2), (6, 3, 0)])
def test_surprise_is_that_of_fishers_test(failures, inside, beyond):
    p = fisher_exact([[failures, inside], [0, beyond]], alternative="greater").pvalue
    assert _surprise(failures, inside, beyond) == pytest.approx(-np.log(p), abs=1e-9)


def test_failures_at_random_seldom_get_a_rule():
    rng = np.random.default_rng(0)
    samples = [Tried(inputs(rng, 2 + turn % 5), inputs(rng, 200)) for turn in range(40)]
    trusting, testing = (sum(bool(Survey(one, weight=w).region().conditions) for one in samples) for w in (None, 1))
    assert testing <= 4 < 20 <= trusting


def test_a_real_rule_is_found_among_many_traits():
    tried = inputs(np.random.default_rng(1), 300)
    failing = [one for one in tried if one[N] > 60 and one[FLAGS[7]]]
    region = Survey(Tried(failing, [one for one in tried if one not in failing]), weight=1).region()
    assert str(region) == f"n > {min(one[N] for one in failing) - 1:.0f} and flag 7"


def test_variations_can_confirm_what_one_case_cannot():
    cases = Tried([{N: 50}], [{N: n} for n in range(2, 30)])
    assert not Survey(cases, weight=1).region().conditions
    variations = Tried([{N: n} for n in range(41, 47)], [{N: n} for n in range(35, 41)])
    assert str(Survey(cases, variations, weight=1).region()) == "n > 40"
