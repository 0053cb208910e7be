"""The material of training: alignment, variation, the loss, and users' tables."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from projects import write_files
from scipy.special import log_softmax

from sensedrift.errors import InputError
from sensedrift.models.training.aligning import links
from sensedrift.models.training.exercises import Exercise, Posed, Sense, Task, Twin, varied
from sensedrift.models.training.glossed import read_glossed
from sensedrift.models.training.labels import LeftOut
from sensedrift.models.training.losses import loss
from sensedrift.models.training.misspelling import misspelled
from sensedrift.models.training.spellings import aligned, read_spellings
from sensedrift.models.vectors import unit
from sensedrift.text.files.sheets import Sheet

WORDS = [
    "wenn",
    "man",
    "safran",
    "in",
    "wein",
    "trinkt",
    "so",
    "macht",
    "er",
    "die",
    "leute",
    "lachen",
]


def sheet(folder, text):
    write_files(folder, {"table.csv": text})
    return Sheet(folder / "table.csv", None, "train", trim=False)


def test_links_find_a_cipher_despite_added_and_exchanged_words():
    rng, pairs = np.random.default_rng(0), []
    for _ in range(300):
        modern = [f"m{n}" for n in rng.choice(60, 8, replace=False)]
        old = [f"o{word[1:]}" for word in modern]
        old[2:4] = old[3], old[2]
        old.insert(rng.integers(8), "also")
        pairs.append((modern, old))
    found = [
        a[i][1:] == b[j][1:] for (a, b), ls in zip(pairs, links(pairs), strict=True) for i, j in ls
    ]
    assert np.mean(found) > 0.99
    assert len(found) > 0.95 * 8 * 300


@pytest.mark.parametrize("seed", range(20))
def test_a_varied_text_keeps_each_task_on_its_word(seed):
    text, rng = " ".join(WORDS), np.random.default_rng(seed)
    starts = np.cumsum([0, *(len(word) + 1 for word in WORDS)]).tolist()
    tasks = [Task((starts[n], starts[n + 1] - 1), Sense(n, [n]), 1) for n in range(0, 12, 2)]
    recipe = SimpleNamespace(misspelled=1, masked=0.5)
    new, asked = varied(Exercise(text, tasks), recipe, rng)
    assert {task.aim.row for task in asked} == set(range(0, 12, 2))
    for task in asked:
        assert new[slice(*task.span)] == new.split()[task.aim.row]
    assert sum(not task.masked for task in asked) == 6


def test_misspelling_changes_some_words_and_leaves_most():
    rng = np.random.default_rng(0)
    changed = [np.array(misspelled(WORDS, rng)) != WORDS for _ in range(200)]
    assert 0.2 < np.mean(changed) < 0.5


def test_the_loss_equals_its_formula_and_a_twin_follows_only_its_own_lead():
    rng = np.random.default_rng(0)
    goals, points, (taught,) = (unit(rng.normal(size=(n, 6))) for n in (5, 5, 1))
    aims = [[Sense(3, [1, 3]), Twin(0)], [Twin(0), taught], [Twin(0)]]
    first, second, third = (Posed(None, [Task((0, 1), aim, 0.5) for aim in of]) for of in aims)
    vectors = torch.tensor(points, dtype=torch.float32, requires_grad=True)
    total, weight = loss(vectors, [[first, second], [third]], torch.tensor(goals).float())
    logits = 15 * goals @ points[0]
    expected = -log_softmax(logits[[1, 3]])[1] - 0.3 * log_softmax(logits)[3]
    expected += 4 * (1 - points[2] @ points[1]) + 4 * (1 - points[3] @ taught)
    assert (total.item(), weight) == pytest.approx((expected / 2, 1.5), rel=1e-5)
    total.backward()
    assert vectors.grad.any(dim=1).tolist() == [True, False, True, True, False]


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
    ("read", "text", "message"),
    [
        (read_glossed, "language,lemma,gloss,text,start,end\nde,Zug,,Zug,0,3", 'row 2: .*"gloss"'),
        (read_glossed, "language,lemma,gloss,text,start,end\nde,Zug,a,Zug,7,9", "row 2: .*span"),
        (read_spellings, "language,modern,old\nde,und,", 'row 2: .*"old"'),
        (read_spellings, "language,modern,old\nGerman,und,vnd", "row 2: .*two letters"),
        (read_spellings, "language,modern,old", "has no rows"),
        (read_spellings, f"language,modern,old\nde,und,{'vnd ' * 101}", "1 to 100 words"),
    ],
)
def test_a_bad_row_is_named(tmp_path, read, text, message):
    with pytest.raises(InputError, match=message):
        read(sheet(tmp_path, text))


def test_no_form_of_a_word_that_is_left_out_gets_a_twin():
    texts = ["die Kinder und das Feuer", "das Feuer und die Erde", "Erde und kinder"]
    rows = [("de", text, text.replace("u", "v").replace("i", "y")) for text in texts]
    pairs = aligned(rows, LeftOut(["de:Kind"]))
    found = {(p.modern[slice(*a)], p.old[slice(*b)]) for p in pairs for a, b in p.links}
    assert ("Feuer", "Fever") in found
    assert not any(modern.lower() == "kinder" for modern, _ in found)
