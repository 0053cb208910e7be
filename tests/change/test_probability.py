"""The probability that a sense came, went or moved."""

import numpy as np
import pytest
from scipy.spatial.distance import cosine

from sensedrift.change.probability import Signs, novelty
from sensedrift.change.settings import LIKELY
from sensedrift.models.adapters import LOG_ODDS, read_card
from sensedrift.senses.comparing import with_masked
from sensedrift.study.planning.sense_models import SHIPPED

LATE, ALONE = np.arange(80) >= 40, np.arange(80)


def probability(vectors, late, documents, own=None, log_odds=LOG_ODDS):
    own = vectors if own is None else own
    return Signs.of(vectors, own, own[:, :4].argmax(axis=1), late, documents, 0.5).probability(
        log_odds
    )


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


def test_a_gained_or_lost_sense_is_likely_and_many_steady_senses_are_not():
    gained, steady = [0] * 72 + [1] * 8, [0, 1, 2, 3] * 20
    assert probability(uses(gained), LATE, ALONE) > 0.65
    assert probability(uses(gained[::-1]), LATE, ALONE) > 0.65
    assert probability(uses(steady), LATE, ALONE) < 0.3
    assert probability(uses([0] * 80), LATE, ALONE) < 0.3


def test_what_one_document_alone_has_is_no_sense():
    one_book = np.minimum(ALONE, 72)
    assert probability(uses([0] * 72 + [1] * 8), LATE, one_book) < LIKELY


@pytest.mark.parametrize("encoder", ["bert-base-uncased", "all-MiniLM-L6-v2"])
def test_new_contexts_are_likely_to_be_a_sense_only_if_the_words_own_vectors_move(encoder):
    log_odds = read_card(SHIPPED[encoder]).log_odds
    contexts = uses([0] * 50 + [1] * 30)
    contexts[50:, 0] += 0.7
    still, moved = uses([0] * 80) + np.eye(24)[0], uses([0] * 50 + [1] * 30)
    compared = with_masked(still, contexts)
    assert novelty(compared, LATE, ALONE) > 0.15
    assert probability(compared, LATE, ALONE, still, log_odds) < LIKELY
    assert probability(compared, LATE, ALONE, moved, log_odds) > LIKELY


def test_a_large_shift_between_distinct_senses_is_likely():
    assert probability(uses([0] * 30 + [1] * 10 + [0] * 8 + [1] * 32), LATE, ALONE) > 0.8


def test_it_has_no_floor():
    assert probability(np.ones((80, 4)), LATE, ALONE) < 1e-6


def test_a_use_a_period_has_a_probability():
    assert 0 < probability(uses([0, 0]), LATE[39:41], ALONE[:2]) < LIKELY


def test_the_evidence_is_measured_in_cuts():
    vectors = uses([0] * 60 + [1] * 20)
    wide, narrow = (
        Signs.of(vectors, vectors, 0 * ALONE, LATE, ALONE, cut).strength for cut in (0.5, 0.25)
    )
    assert narrow - wide == pytest.approx(np.log(2))
