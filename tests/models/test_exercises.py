"""The material of training: exercises, the loss, and users' tables."""

import numpy as np
import pytest
import torch
from projects import write_files
from scipy.special import log_softmax

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.training.exercises import Exercise, Sense, Task, in_other_spelling, of_labels
from sensedrift.models.training.glossed import read_glossed
from sensedrift.models.training.labels import Labelled, LeftOut
from sensedrift.models.training.lessons import draw_lessons, read_spellings
from sensedrift.models.training.losses import loss
from sensedrift.models.vectors import unit
from sensedrift.text.files.sheets import Sheet


def sheet(folder, text):
    write_files(folder, {"table.csv": text})
    return Sheet(folder / "table.csv", None, "train", trim=False)


def test_the_loss_equals_its_formula():
    rng = np.random.default_rng(0)
    goals, points, (taught,) = (unit(rng.normal(size=(n, 6))) for n in (5, 2, 1))
    tasks = [Task((0, 1), taught, 0.5), Task((0, 1), Sense(3, [1, 3]), 0.25)]
    total, weight = loss(torch.tensor(points), tasks, torch.tensor(goals))
    logits = 15 * goals @ points[1]
    missed = -log_softmax(logits[[1, 3]])[1] - 0.3 * log_softmax(logits)[3]
    expected = 0.25 * missed + 0.5 * 4 * (1 - points[0] @ taught)
    assert (total.item(), weight) == pytest.approx((expected, 0.75), rel=1e-5)


def test_uses_share_their_text_and_a_long_one_is_cut_around_each():
    short, long = "a bank of a river", "word " * 200 + "bank" + " more" * 200
    places = [(short, 2, 6), (short, 12, 17), (long, 1000, 1004)]
    uses = [Labelled(Marked(*place), "bank", "a", ("a", "b"), "") for place in places]
    found = of_labels(uses, {"a": 0, "b": 1})
    words = [[text[slice(*task.span)] for task in tasks] for text, tasks in found]
    assert (words, len(found[1].text)) == ([["bank", "river"], ["bank"]], 404)


def test_a_word_is_left_out_in_its_language_or_in_all():
    left_out = LeftOut(["de:Wind", "Gift_nn", "en:rat"])
    lemmas = ["de:wind", "wind", "nl:wind", "gift", "de:gift", "rat", "de:rat"]
    assert [lemma for lemma in lemmas if lemma in left_out] == ["de:wind", "gift", "de:gift", "rat"]


def test_senses_are_rivals_within_a_language_and_lemma(tmp_path):
    rows = ["de;Zug;Bahn; der Zug;5;8", "DE-at;zug;Marsch;ein Zug;4.0;7", "lb;Zug;Bahn;en Zug;3;6"]
    text = "\n".join(["Our uses", "Language;Lemma;Gloss;Text;Start;End", *rows])
    uses = read_glossed(sheet(tmp_path, text))
    assert [(use.marked.word, use.lemma, len(use.rivals)) for use in uses] == [
        ("Zug", "de:zug", 2),
        ("Zug", "de:zug", 2),
        ("Zug", "lb:zug", 1),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("de,Zug,,Zug,0,3", 'row 2: .*"gloss"'),
        ("de,Zug,a,Zug,7,9", "row 2: .*span"),
        ("German,Zug,a,Zug,0,3", "row 2: .*two letters"),
        ("", "has no rows"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_glossed(sheet(tmp_path, f"language,lemma,gloss,text,start,end\n{row}"))


@pytest.mark.parametrize("seed", range(20))
def test_misspelling_keeps_each_task_on_its_word(seed):
    text = "Und sie wissen, dass Wasser still ist, und viel kostet."
    spans = [(4, 7), (21, 27), (21, 27), (48, 54)]
    exercise = Exercise(text, [Task(span, Sense(0, [0]), 1) for span in spans])
    old, tasks = in_other_spelling(exercise, np.random.default_rng(seed))
    words = [word.strip(",./") for word in old.split()]
    assert [old[slice(*task.span)] for task in tasks] == [words[n] for n in (1, 4, 4, 9)]


def test_most_texts_are_misspelled_and_each_in_its_own_way():
    rng, text = np.random.default_rng(0), "Und sie wissen, dass Wasser still ist."
    assert len({in_other_spelling(Exercise(text, []), rng).text for _ in range(50)}) > 40


def test_a_long_line_makes_lessons_with_the_same_words_in_each_spelling():
    modern, old = "Und ihm, 7 Teile " * 30 + "wahr!", "vnnd jm / vij. " * 30 + "war."
    lessons = draw_lessons([(modern, old)], 1000, seed=0)
    assert " ".join(first.text for first, _ in lessons) == modern
    assert len(lessons) == 2
    twins = {
        (first.text[slice(*here)], second.text[slice(*there)])
        for first, second in lessons
        for here, there in zip(first.spans, second.spans, strict=True)
    }
    assert twins == {("Und", "vnnd"), ("ihm", "jm"), ("Teile", "vij"), ("wahr", "war")}


def test_two_spellings_must_have_the_same_words(tmp_path):
    rows = read_spellings(sheet(tmp_path, "Old;Modern\nſo iſt;so ist\nwirstu;wirst du"))
    assert next(rows) == ("so ist", "so ist")
    with pytest.raises(InputError, match=r'row 3: "modern" has 2 words, and "old" has 1'):
        next(rows)
