"""What each act does to the uses around it, in the sample and among all occurrences."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensedrift.senses.assigning import Assigner
from sensedrift.senses.corrections.joining import in_force
from sensedrift.senses.corrections.labels import Act, Label
from sensedrift.senses.corrections.locating import RESHAPED, VOID
from sensedrift.senses.corrections.naming import CROSSED
from sensedrift.senses.corrections.replaying import Replay

# Four kinds of use, of which the model has joined the first two.
KINDS, CLUSTERS = np.repeat([0, 1, 2, 3], 30), np.repeat([0, 0, 1, 2], 30)
CENTRES = np.eye(32)[:5] + np.outer([1, 1, 0, 0, 0], np.eye(32)[5])
EVERY = np.concatenate([KINDS, np.repeat([0, 1, 2, 3], 50)])  # the sample comes first


class Word:
    """A use's id is its row."""

    def __init__(self, clusters=CLUSTERS, noise=0.09, seed=0):
        self.clusters, self.rng = clusters, np.random.default_rng(seed)
        self.points, self.masked = CENTRES[EVERY] + self.rng.normal(0, noise, (2, len(EVERY), 32))

    def run(self, labels, written=()):
        """Each occurrence's sense, and the header. `written` has each example's kind."""
        labels = in_force(labels, set(), "word", [])
        rows = sorted({*range(120), *(int(one.id) for one in labels if one.is_use)})
        ids = [*map(str, rows), *(one.id for one in labels if one.act == Act.EXAMPLE)]
        texts = CENTRES[list(written)] + self.rng.normal(0, 0.09, (len(written), 32))
        vectors = tuple(np.vstack([own[rows], texts]) for own in (self.points, self.masked))
        sample, header = Replay(labels, ids, vectors, self.clusters, 0.3).outcome("")
        fixed = header.own.labelled | dict.fromkeys(header.own.excluded, -1)
        settled = [*sample, *(fixed.get(str(row)) for row in range(120, len(EVERY)))]
        assign = Assigner(*vectors, self.clusters, header.steps)
        return assign(self.points, self.masked, settled).senses, header

    def names(self, labels, written=()):
        """An unnamed sense is a dash."""
        senses, header = self.run(labels, written)
        return [header.own.names[sense] or "-" for sense in senses]


def typed(labels, act=Act.LABEL):
    return [Label(act, name, str(row), table="t", holders=(0,)) for row, name in labels.items()]


def saved(header, act, rows=("",), **cells):
    """An act as a page writes it, after the typical uses of the senses that it shows."""
    typical = [
        Label(Act.TYPICAL, text=use, goal=key, act_id=key.partition(".")[0])
        for key, uses in header.keys.typical.items()
        for use in uses
    ]
    return typical + [Label(act, text=str(row), holders=(0,), **cells) for row in rows]


def key_of(header, sense):
    return next(key for key, number in header.keys.senses.items() if number == sense)


def by_kind(names):
    return [names[kind] for kind in EVERY]


@pytest.mark.parametrize(
    ("labels", "examples", "expected"),
    [
        ({0: "a"}, [], "aa--"),  # names
        ({60: "a", 90: "a"}, [], "--aa"),  # merges
        ({0: "a", 1: "a", 30: "b", 31: "b"}, [], "ab--"),  # splits
        ({120: "a", 121: "a", 170: "b", 171: "b"}, [], "ab--"),  # beyond the sample too
        (dict.fromkeys(range(30, 45), "a"), [], "-a--"),  # names a sub-sense
        ({}, [(1, "a"), (0, "b"), (4, "c")], "ba--"),  # is a dictionary
        ({0: "b", 1: "b"}, [(1, "a")], "ba--"),
    ],
)
def test_labels_name_merge_and_split(labels, examples, expected):
    written = [Label(Act.EXAMPLE, name, name, table="t") for _, name in examples]
    kinds = [kind for kind, _ in examples]
    assert Word().names(written + typed(labels), kinds) == by_kind(expected)


def test_a_lone_label_moves_its_use_and_not_its_whole_sense():
    names = Word().names(typed(dict.fromkeys([60, 61, 62, 90], "a")))
    assert set(names[60:91]) == {"a"}
    assert names.count("a") == 81


def test_one_label_takes_no_sense_into_another_that_was_only_named():
    word = Word(noise=0.3)
    before, header = word.run([])
    named = saved(header, Act.RENAME, sense="a", source=key_of(header, 2), act_id="a1")
    assert word.names(named + typed({0: "a"})).count("a") <= (before == 2).sum() + 3


@pytest.mark.parametrize("rows", [[90], range(90, 120), range(120, 320)])
def test_a_name_in_a_table_moves_no_use_however_alike_the_senses_are(rows):
    word = Word(noise=0.4)
    before, _ = word.run([])
    names = word.names(typed({row: "a" for row in rows if before[row] == 2}))
    assert [name == "a" for name in names] == (before == 2).tolist()


def test_a_table_can_name_a_sense_without_deciding_a_use_and_split_it_later():
    word, named = Word(), typed({0: "a", 60: "b", 90: "b"}, Act.RENAME)
    assert word.names(named) == by_kind("aabb")
    assert not word.run(named)[1].own.labelled
    assert word.names(named + typed({30: "c", 31: "c", 32: "c"})) == by_kind("acbb")


def test_only_a_draw_takes_from_other_senses():
    word = Word(np.repeat([0, 0, 1, 1, 2, 2], [30, 15, 15, 30, 15, 15]))
    _, header = word.run([])
    split = saved(header, Act.SPLIT, [30, 31, 32], sense="x", goal="a1", act_id="a1")
    assert word.names(split)[:120] == ["-"] * 30 + ["x"] * 15 + ["-"] * 75
    draw = [Label(Act.DRAW, goal="a1", act_id="a2")]
    assert word.names(split + draw) == by_kind("-x--")


@pytest.mark.parametrize(
    ("clusters", "is_reshaped"),
    [(np.repeat([2, 2, 0, 1], 30), False), (KINDS, True), (np.repeat([0, 0, 0, 1], 30), True)],
)
def test_a_name_outlasts_another_grouping(clusters, is_reshaped):
    _, header = Word().run([])
    act = saved(header, Act.RENAME, sense="a", source=key_of(header, 0), act_id="a1")
    other = Word(clusters, seed=1)
    assert other.names(act) == by_kind("aa--")
    _, header = other.run(act)
    assert not header.own.labelled
    assert [text for _, text in header.notes] == [RESHAPED] * is_reshaped


def test_a_split_keeps_its_share_in_a_sample_that_lacks_its_uses():
    word = Word(noise=0.5)
    cells = {"sense": "x", "goal": "a1", "act_id": "a1", "source": key_of(word.run([])[1], 0)}
    split = saved(word.run([])[1], Act.SPLIT, range(120, 160), share=0.5, **cells)
    names = word.names(split)
    assert names[:60].count("x") == names[:120].count("x") == 30
    assert names[:30].count("x") > 24


@pytest.mark.parametrize(
    ("first", "second", "warning"),
    [
        ((Act.RENAME, "a", 0), (Act.RENAME, "b", 0), 'a name, "a" or "b", and "b" counts'),
        ((Act.RENAME, "a", 0), (Act.RENAME, "A", 1), 'two senses are called "a"'),
        ((Act.MERGE, "", 1), (Act.RENAME, "b", 1), CROSSED),
        ((Act.RENAME, "b", 1), (Act.MERGE, "", 1), CROSSED),
    ],
)
def test_acts_on_one_sense_that_knew_nothing_of_each_other_are_reported(first, second, warning):
    word, labels = Word(), []
    header = word.run([])[1]
    for table, (act, name, sense) in enumerate([first, second]):
        keys = {"source": key_of(header, sense), "goal": key_of(header, 2) * (act == Act.MERGE)}
        labels.append(Label(act, name, act_id=f"a{table}", holders=(table,), **keys))
    ((rows, text),) = word.run(labels)[1].notes
    assert (rows, warning in text) == ([0, 1], True)
    knowing = [labels[0]._replace(holders=(0, 1)), labels[1]]
    assert len(word.run(knowing)[1].notes) == warning.startswith("two senses")


def test_a_later_export_can_give_a_sense_its_former_name():
    word, labels = Word(), []
    header = word.run([])[1]
    for table, name in enumerate("aba"):
        cells = {"sense": name, "table": f"t{table}", "exported": True}
        labels.append(Label(Act.RENAME, source=key_of(header, 0), **cells))
    assert word.names(labels) == by_kind("aa--")


def test_an_act_on_a_sense_that_is_gone_is_reported():
    _, header = Word().run([Label(Act.RENAME, "a", source="n0", act_id="a1")])
    assert (header.notes, header.own.names) == ([([0], VOID)], [None] * 3)


@given(st.dictionaries(st.integers(0, 319), st.sampled_from("abcde"), min_size=1))
def test_a_label_holds_and_nothing_leaves_a_sense_that_has_none(labels):
    word = Word(noise=0.3)
    (before, _), names = word.run([]), word.names(typed(labels))
    assert [names[row] for row in labels] == list(labels.values())
    if max(labels) < 120:
        for name, sense in zip(names, before, strict=True):
            assert name in {"-", *(labels[row] for row in labels if before[row] == sense)}


def partition(senses):
    return {frozenset(np.flatnonzero(senses == sense)) for sense in set(senses) - {-1}}


@pytest.mark.parametrize("seed", range(12))
def test_random_acts_do_what_they_say_and_no_more_and_can_be_undone(seed):
    """The senses overlap, so that any rule which reaches too far would move a use."""
    rng, word, labels, states = random.Random(seed), Word(noise=0.3, seed=seed), [], []
    before, header = word.run([])
    for turn in range(10):
        act = rng.choice([Act.RENAME, Act.MERGE, Act.SPLIT, Act.SPLIT, Act.MOVE, Act.EXCLUDE])
        source, goal = (rng.choice(sorted(set(before) - {-1})) for _ in range(2))
        members, act_id = np.flatnonzero(before == source).tolist(), f"a{turn}"
        rows = rng.sample(members, min(len(members), rng.randint(1, 6)))
        cells = {
            Act.RENAME: {"source": key_of(header, source), "sense": act_id},
            Act.MERGE: {"source": key_of(header, source), "goal": key_of(header, goal)},
            Act.SPLIT: {"source": key_of(header, source), "goal": act_id, "sense": act_id},
            Act.MOVE: {"goal": key_of(header, goal)},
            Act.EXCLUDE: {},
        }[act]
        rows = [] if act in (Act.RENAME, Act.MERGE) else rows
        states.append((before, header.own))
        labels += saved(header, act, rows or [""], act_id=act_id, **cells)
        after, header = word.run(labels)

        expected = np.where((before == source) & (act == Act.MERGE), goal, before)
        expected[rows] = {Act.MOVE: goal, Act.EXCLUDE: -1}.get(act, 99)
        if act == Act.SPLIT:
            is_free = ~np.isin(np.arange(len(EVERY)).astype(str), list(states[-1][1].labelled))
            expected[(before == source) & (after == after[rows[0]]) & is_free] = 99
        assert partition(after) == partition(expected)
        decided = {*states[-1][1].labelled, *map(str, rows)} - set(header.own.excluded)
        assert header.own.labelled.keys() == decided
        if act in (Act.RENAME, Act.SPLIT):
            assert header.own.names[after[(rows or members)[0]]] == act_id
        before = after
    for turn, (senses, own) in reversed(list(enumerate(states))):
        labels.append(Label(Act.UNDO, goal=f"a{turn}", act_id=f"u{turn}"))
        after, header = word.run(labels)
        assert (after.tolist(), header.own) == (senses.tolist(), own)
