"""What labels do to the uses around them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensedrift.clustering.following import Taught, followed

# Four kinds of use, of which the model has joined the first two.
KINDS, CLUSTERS = np.repeat([0, 1, 2, 3], 30), np.repeat([0, 0, 1, 2], 30)
CENTRES = np.eye(32)[:5] + np.outer([1, 1, 0, 0, 0], np.eye(32)[5])


def follow(labels, examples=(), seed=0):
    """The user's sense of each use, or else a negative number. `examples` are (kind, sense)."""
    kinds = [*KINDS, *(kind for kind, _ in examples)]
    points = CENTRES[kinds] + np.random.default_rng(seed).normal(0, 0.09, (len(kinds), 32))
    senses = np.array([*(labels.get(row, -1) for row in range(120)), *(s for _, s in examples)])
    taught = Taught(senses, np.arange(len(kinds)) >= 120, count := senses.max() + 1)
    groups = followed(points, None, CLUSTERS, taught, 0.3)
    return np.where(groups < count, groups, count - 1 - groups)


@pytest.mark.parametrize(
    ("labels", "examples", "expected"),
    [
        ({0: 0}, [], [0, 0, -2, -3]),  # names
        ({60: 0, 90: 0}, [], [-1, -1, 0, 0]),  # merges
        ({0: 0, 1: 0, 30: 1, 31: 1}, [], [0, 1, -2, -3]),  # splits
        (dict.fromkeys(range(30, 45), 0), [], [-1, 0, -2, -3]),  # names a sub-sense
        ({}, [(1, 0), (0, 1), (4, 2)], [1, 0, -2, -3]),  # is a dictionary
        ({0: 1, 1: 1}, [(1, 0)], [1, 0, -2, -3]),
    ],
)
def test_one_mechanism_names_merges_and_splits(labels, examples, expected):
    assert follow(labels, examples).tolist() == np.repeat(expected, 30).tolist()


def test_a_lone_label_moves_its_use_and_not_its_whole_sense():
    found = follow({60: 0, 61: 0, 62: 0, 90: 0})
    assert (found[60:91] == 0).all()
    assert (found[91:] == 0).mean() < 0.2


@given(st.dictionaries(st.integers(0, 119), st.integers(0, 4), min_size=1), st.integers(0, 9))
def test_a_labelled_use_has_its_sense_whatever_the_vectors_say(labels, seed):
    assert follow(labels, seed=seed)[list(labels)].tolist() == list(labels.values())
