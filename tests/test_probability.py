"""The probability that a sense was gained or lost."""

from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from sensedrift.change.probability import LIKELY, novelty
from sensedrift.change.probability import probability as of_size

LATE, ALONE, NONE = np.arange(80) >= 40, np.arange(80), np.zeros(80, bool)
probability = partial(of_size, size="base")


def uses(senses, seed=0):
    return np.eye(24)[senses] + 0.1 * np.random.default_rng(seed).normal(size=(len(senses), 24))


@pytest.mark.parametrize("seed", range(5))
def test_novelty_is_what_loops_give(seed):
    rng = np.random.default_rng(seed)
    vectors, documents = rng.normal(size=(80, 4)), rng.integers(8, size=80) + 8 * LATE

    def near(row, side):
        others = np.flatnonzero((side == LATE) & (documents != documents[row]))
        return np.mean(sorted(cosine(vectors[row], vectors[other]) for other in others)[:3])

    gaps = np.array([near(row, not LATE[row]) - near(row, LATE[row]) for row in range(80)])
    expected = max(np.mean(sorted(gaps[side])[-4:]) for side in (LATE, ~LATE))
    assert novelty(vectors, LATE, documents) == pytest.approx(expected)
    assert novelty(vectors, ~LATE, documents) == pytest.approx(expected)


def test_a_gained_or_lost_sense_is_likely_and_a_shift_among_senses_is_not():
    gained, shifted = [0] * 72 + [1] * 8, [0] * 30 + [1] * 10 + [0] * 10 + [1] * 30
    assert probability(uses(gained), LATE, ALONE, NONE) > 0.9
    assert probability(uses(gained[::-1]), LATE, ALONE, NONE) > 0.9
    assert probability(uses(shifted), LATE, ALONE, NONE) < 0.3
    assert probability(uses([0] * 80), LATE, ALONE, NONE) < 0.3


def test_what_one_document_alone_has_is_no_sense():
    one_book = np.minimum(ALONE, 72)
    assert probability(uses([0] * 72 + [1] * 8), LATE, one_book, NONE) < LIKELY


def test_an_unknown_sense_counts_only_where_one_of_the_two_periods_lacks_it():
    assert probability(uses([0] * 80), LATE, ALONE, ALONE >= 70) == LIKELY
    assert probability(uses([0] * 80), LATE, ALONE, ALONE % 8 == 0) < LIKELY


def test_a_use_a_period_has_a_probability():
    assert 0 < probability(uses([0, 1]), LATE[39:41], ALONE[:2], NONE[:2]) < LIKELY
