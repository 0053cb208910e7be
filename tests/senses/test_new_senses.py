"""Senses from both of a use's vectors, and those that the model does not know."""

from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import chi2_contingency
from stories import page_of

from sensedrift.config.schema import Config
from sensedrift.marked import Marked
from sensedrift.models.vectors import unit
from sensedrift.report.stored import Wording
from sensedrift.senses.clusterings.average import senses, settled, without_strays
from sensedrift.senses.definitions import likeliest
from sensedrift.senses.describing import Describer
from sensedrift.senses.profile import UNKNOWN, Profile
from sensedrift.senses.refining import refined
from sensedrift.senses.unknown import Dating, _lopsidedness, unknown_sense
from sensedrift.store.folders import Name
from sensedrift.text.records import Date, Origin, Use

USUAL, OTHER = np.eye(32)[:2]
CUT = 0.5


def word(odd, rng, own=USUAL, masked=OTHER):
    """The `odd` uses point at `own` and `masked`, and the others at the usual sense."""

    def near(direction, noise):
        centres = np.where(odd[:, None], direction, USUAL)
        return unit(centres + noise * rng.normal(size=centres.shape))

    return near(own, 0.05), near(masked, 0.12)


def unknown(own, masked, *rest):
    """Search among uses that the model files under one sense."""
    return unknown_sense(own, masked, np.zeros(len(own), int), *rest)


def dating(size, periods=2, per_document=1):
    return Dating(np.arange(size) * periods // size, np.arange(size) // per_document)


@pytest.mark.parametrize(
    ("size", "periods", "odd"),
    [
        (100, 2, range(85, 100)),
        (100, 2, range(10)),
        (120, 6, range(81, 120, 2)),
        (2400, 2, range(2300, 2400)),
    ],
)
def test_misread_uses_on_one_side_of_a_time_are_a_sense(size, periods, odd):
    odd = np.isin(np.arange(size), odd)
    found = unknown(*word(odd, np.random.default_rng(0)), dating(size, periods), CUT, 0)
    assert found.tolist() == odd.tolist()


def test_a_new_topic_is_no_sense_and_nor_are_misread_uses_of_all_times_or_of_one_document():
    rng, rows = np.random.default_rng(0), np.arange(100)
    topic = unit(USUAL + OTHER)
    assert not unknown(*word(rows >= 80, rng, topic, topic), dating(100), CUT, 0).any()
    assert not unknown(*word(rows % 5 == 0, rng), dating(100), CUT, 0).any()
    assert not unknown(*word(rows >= 90, rng), dating(100, per_document=10), CUT, 0).any()


def test_a_phrase_whose_contexts_suggest_much_the_same_word_is_no_sense():
    phrase = word(np.arange(100) >= 80, np.random.default_rng(0), masked=unit(USUAL + 1.1 * OTHER))
    assert not unknown(*phrase, dating(100), CUT, 0).any()
    assert unknown(*phrase, dating(100), CUT / 2, 0)[80:].mean() > 0.8


def test_uses_that_the_model_reads_apart_are_unknown_only_if_it_files_them_with_the_others():
    odd = np.arange(100) >= 80
    vectors = word(odd, np.random.default_rng(0), own=OTHER)
    assert unknown(*vectors, dating(100), CUT, 0).tolist() == odd.tolist()
    assert not unknown_sense(*vectors, odd.astype(int), dating(100), CUT, 0).any()


def test_documents_dealt_at_random_seldom_give_one():
    rng, found = np.random.default_rng(0), []
    for seed in range(100):
        odd = np.repeat(rng.random(30) < 0.2, 2)
        found.append(unknown(*word(odd, rng), dating(60, per_document=2), CUT, seed).any())
    assert np.mean(found) <= 0.1  # 5% and two standard errors, since every word here is misread


def test_lopsidedness_is_half_the_g_statistic():
    rows = np.arange(50)
    groups, late = np.array([rows >= 30, rows >= 20]), rows >= 31
    expected = chi2_contingency([[19, 1], [0, 30]], False, "log-likelihood").statistic / 2
    assert _lopsidedness(groups, late[None])[0] == pytest.approx([expected, 0], rel=1e-4)


def test_the_sense_is_numbered_by_its_size_and_a_use_without_a_vector_keeps_none():
    odd = np.arange(100) >= 80
    own, masked = word(odd, np.random.default_rng(0))
    own[3] = masked[3] = np.nan
    before = pa.table({"average": pa.array([0] * 100, pa.int32(), np.arange(100) == 3)})
    table, numbers = refined(before, (own, masked), np.zeros(100, bool), dating(100), CUT, 0)
    assert numbers == {"average": 1}
    assert table["average"].to_pylist() == [0, 0, 0, None] + [0] * 76 + [1] * 20
    assert refined(before, (own, None), np.zeros(100, bool), dating(100), CUT, 0) == (before, {})


@pytest.mark.parametrize(("lean", "is_sense"), [(1.1, True), (0.5, False)])
def test_a_part_of_one_period_is_a_sense_if_the_word_itself_reads_otherwise(lean, is_sense):
    odd, phrased = np.arange(100) >= 70, np.arange(100) < 8
    vectors = word(odd, np.random.default_rng(0), *[unit(USUAL + lean * OTHER)] * 2)
    before = pa.table({"average": pa.array([0] * 100, pa.int32())})
    table, _ = refined(before, vectors, phrased, dating(100), CUT, 0)
    assert table["average"].to_pylist() == [1 + is_sense] * 8 + [0] * 62 + [is_sense] * 30


@pytest.mark.parametrize("others", [0, 10])
def test_a_nearer_part_that_takes_over_is_a_sense_in_a_word_that_has_others(others):
    rows = np.arange(100)
    vectors = word(rows >= 70, np.random.default_rng(0), *[unit(USUAL + 0.7 * OTHER)] * 2)
    before = pa.table({"average": pa.array(1 * (rows % 50 < others), pa.int32())})
    table, _ = refined(before, vectors, np.zeros(100, bool), dating(100), CUT, 0)
    assert len(set(table["average"].to_pylist())) == (3 if others else 1)


def test_misread_uses_that_do_not_keep_to_one_time_are_no_sense():
    rows, phrase = np.arange(200), unit(USUAL + 1.4 * OTHER)
    for odd, is_sense in (rows >= 160, True), ((rows >= 160) | (rows < 8), False):
        vectors = word(odd, np.random.default_rng(0), masked=phrase)
        assert unknown(*vectors, dating(200), CUT, 0).any() == is_sense


@pytest.mark.parametrize("group", range(3))
def test_a_groups_unknown_sense_is_found_wherever_its_name_sorts(group):
    when = dating(120, 3)
    odd = (when.times == group) & (np.arange(120) % 2 == 0)
    grouped = Dating(when.times, when.documents, grouped=True)
    assert unknown(*word(odd, np.random.default_rng(0)), grouped, CUT, 0).tolist() == odd.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_settling_lowers_the_loss_until_no_move_to_another_sense_would(seed):
    rng, cut = np.random.default_rng(seed), 0.6
    points, start = unit(rng.normal(size=(20, 3))), rng.integers(4, size=20)

    def loss(labels):
        pairs = (p for p in combinations(range(20), 2) if labels[p[0]] == labels[p[1]])
        return sum(1 - points[a] @ points[b] - cut for a, b in pairs)

    found = settled(points, start, cut)
    assert loss(found) < loss(start)
    moves = (np.where(np.arange(20) == row, to, found) for row in range(20) for to in set(found))
    assert min(map(loss, moves)) == pytest.approx(loss(found))


def test_strays_join_the_nearest_sense_unless_the_uses_are_few():
    points = unit(np.array([USUAL] * 20 + [OTHER] * 10 + [OTHER + 0.5 * USUAL] * 2))
    labels = np.repeat([0, 1, 2], [20, 10, 2])
    assert without_strays(points, labels).tolist() == [0] * 20 + [1] * 12
    assert without_strays(points[-8:], labels[-8:]).tolist() == labels[-8:].tolist()


@pytest.mark.parametrize("size", [0, 1, 2])
def test_very_few_uses_have_senses(size):
    own, masked = word(np.zeros(size, bool), np.random.default_rng(0))
    assert senses(own, cut=0.5, masked=masked).tolist() == [0] * size
    assert not unknown(own, masked, dating(size), CUT, 0).any()


@pytest.mark.parametrize(
    ("cosines", "shown"),
    [([0.3, 0.5], "b"), ([0.48, 0.5], None), ([0.5], "a"), ([0.1], None), ([0.0, 0.2], None)],
)
def test_a_definition_is_shown_only_if_it_fits_and_no_other_does(cosines, shown):
    assert likeliest(["a", "b"], np.array(cosines)) == shown


def test_the_page_and_the_table_mark_an_unknown_sense_and_give_it_no_definition():
    marked, periods = Marked("the plant", 4, 9), ["a", "b"]
    uses = [
        Use(str(n), Origin("d", Date(period=periods[n // 6])), marked, marked) for n in range(12)
    ]
    labels = np.array([0] * 9 + [1] * 3)
    senses = Describer(
        uses, np.eye(2)[labels], labels, periods, "en", lambda _: "a herb", 1
    ).table()
    word = Profile(Name("plant", "target"), {"a": 6, "b": 6}, uses, senses.to_pylist())
    rows = [(row["guessed_definition"], row["unknown_to_model"]) for row in word.name_rows()]
    assert rows == [("a herb", False), (None, True)]
    config = Config.model_validate({"data": {"format": "sotu"}})
    page = page_of(Wording.of(config), periods, word)
    known, unknown = page.split("Sense 1: <bdi>")
    assert ("a herb" in known, UNKNOWN in known) == (True, False)
    assert ("a herb" in unknown, UNKNOWN in unknown) == (False, True)
