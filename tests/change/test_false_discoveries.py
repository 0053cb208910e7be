"""q bounds the share of false words, however many pairs of periods each is tested in."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, norm

from sensedrift.change.false_discoveries import highest_passing_p, q_values

p_values = st.floats(1e-6, 1)
families = st.lists(st.lists(p_values, min_size=1, max_size=5), min_size=1, max_size=8)


def flattened(by_word):
    words = [word for word, p in enumerate(by_word) for _ in p]
    return pd.Series(np.concatenate(by_word)), pd.Series(words)


def step_up(p, rate):
    passing = [value for n, value in enumerate(sorted(p), 1) if value <= rate * n / len(p)]
    return [value <= max(passing, default=0) for value in p]


@given(st.lists(p_values, min_size=1), st.integers(0, 50))
def test_with_one_test_a_word_q_is_scipys_with_a_one_for_each_untested_word(p, untested):
    expected = false_discovery_control(p + [1] * untested)[: len(p)]
    assert q_values(*flattened([[value] for value in p]), untested).tolist() == pytest.approx(
        expected
    )


@given(families, st.integers(0, 5), st.sampled_from([0.0513, 0.2117, 0.6131]))
def test_q_is_below_a_rate_where_the_two_steps_select_the_test(by_word, untested, rate):
    simes = [min(v * len(p) / n for n, v in enumerate(sorted(p), 1)) for p in by_word]
    selected = step_up(simes + [1] * untested, rate)
    expected = [
        passes and is_selected
        for p, is_selected in zip(by_word, selected, strict=False)
        for passes in step_up(p, rate * np.mean(selected))
    ]
    assert (q_values(*flattened(by_word), untested) <= rate).tolist() == expected


@pytest.mark.parametrize("groups", [2, 3, 5])
def test_at_most_seven_in_a_hundred_words_that_pass_are_false(groups):
    rng, ours, pooled = np.random.default_rng(0), [], []
    a, b = np.array(list(combinations(range(groups), 2))).T
    for _ in range(150):
        means = rng.normal(size=(30, groups))
        means[:4, -1] += 8
        p, words = flattened(2 * norm.sf(abs(means[:, a] - means[:, b]) / 2**0.5))
        for shares, q in (ours, q_values(p, words)), (pooled, false_discovery_control(p)):
            shares.append(np.mean(words[q < 0.05].unique() >= 4))
    assert np.mean(ours) < 0.07
    assert groups < 5 or np.mean(pooled) > 0.1


def test_the_highest_passing_p_is_where_a_failed_test_starts_to_pass():
    p, words = flattened([[1e-6, 1e-6], [0.9, 0.8, 0.7], [0.6]])
    bounds = highest_passing_p(q_values(p, words, 2), words, 2, 0.05)
    for row in 2, 5:
        for factor, passes in (0.99, True), (1.01, False):
            moved = p.mask(p.index == row, factor * bounds[row])
            assert (q_values(moved, words, 2)[row] < 0.05) == passes
