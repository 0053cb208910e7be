import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import (
    PERIODS,
    documents,
    ingest_text,
    read_source,
    stored,
    uses_in,
    with_copies,
    write_csv,
)

from sensedrift.config.sources import Planted, Source, Target
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.naming import safe_name
from sensedrift.store.files import read_header, read_table, write_table
from sensedrift.text import sentences
from sensedrift.text.language.alignment import align
from sensedrift.text.language.tokens import token_spans, tokenize
from sensedrift.text.records import Origin
from sensedrift.uses.planting import Disguise, plant
from sensedrift.uses.search import find_uses
from sensedrift.uses.tables import Uses, uses_table


def ingest_rows(folder, rows):
    folder.mkdir(exist_ok=True)
    return stored(
        folder, read_source(Source(format="table", path=write_csv(folder / "t.csv", rows)))
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return ingest_rows(tmp_path_factory.mktemp("corpus"), documents())


@pytest.mark.parametrize(
    ("text", "target", "words"),
    [
        ("It was agreeable, she said.", "agreeable", ["agreeable"]),
        ("Mice saw the MICE and a mouse.", "mouse", ["Mice", "MICE", "mouse"]),
        ("In war--and _war_ or *war*, not in postwar times.", "war", ["war"] * 3),
        ("Two gold\nmines. Much gold. Mine is gold", "gold mine", ["gold mines"]),
        (
            "Labor or labours.",
            {"name": "labour", "forms": ["labour", "labor"]},
            ["Labor", "labours"],
        ),
        ("A bush, a Bush, two bushes.", {"name": "Bush", "case_sensitive": True}, ["Bush"]),
        (
            "A bush, a Bush, two bushes.",
            {"name": "bush", "case_sensitive": True},
            ["bush", "bushes"],
        ),
        ("At six o’clock.", "o'clock", ["o’clock"]),
        (unicodedata.normalize("NFD", "A café."), "café", ["café"]),
        ("A gov-\nernment, a gov\xadernment, a government².", "government", ["government"] * 3),
        ("The trans-\r\nport to a port.", "port", ["port"]),
        ("A well-\nknown and well\u2011known fact.", "well-known", ["well-known"] * 2),
        ("The ﬁrſt.", "first", ["first"]),
        ("The first government.", "ﬁrst gov\xadernment", ["first government"]),
        ("L'avion, d’avion.", "avion", ["avion"] * 2),
        ("The U.S. army.", "U.S.", ["U.S."]),
    ],
)
def test_a_span_covers_the_form_as_written(tmp_path, text, target, words):
    assert [use.token.word for use in uses_in(ingest_text(tmp_path, text), target)] == words


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("Würde", ["Würde", "WÜRDE"]),
        ("würde", ["würde", "Würde", "WÜRDE"]),
        ("Macht", ["Mächte"]),
        ("Zug", ["zug"]),
        ("Toll", ["toll"]),
    ],
)
def test_a_german_noun_leaves_out_the_verb_that_looks_like_it(tmp_path, target, words):
    parts = ingest_text(tmp_path, "Er würde Würde, WÜRDE, Mächte; das macht der zug toll.", "de")
    assert [use.token.word for use in uses_in(parts, target, language="de")] == words


def test_the_three_views_mark_the_same_occurrence(tmp_path):
    _, use = uses_in(
        ingest_text(tmp_path, "Plants were planted near plants."),
        {"name": "plant", "case_sensitive": True},
    )
    assert use.view("token") == Marked.join("Plants were planted near ", "plants", ".")
    assert use.view("lemma") == Marked.join("plant be plant near ", "plant", " .")
    assert use.view("toklem") == Marked.join("Plants were planted near ", "plant", ".")


@given(
    st.text(
        st.sampled_from(list("ab -_*.,'’é😀\x00\n1$")) | st.characters(codec="utf-8"), max_size=40
    )
)
def test_tokens_are_slices_of_any_text(text):
    forms = tokenize(text)
    spans = token_spans(text, forms)
    assert [text[start:end] for start, end in spans] == forms
    assert sum(map(str.isalpha, "".join(forms))) == sum(map(str.isalpha, text))


@pytest.mark.parametrize("marks", ['""', "“”", "»«", "()", "''"])
def test_sentences_end_inside_quotes_and_keep_their_marks(english, marks):
    expected = [
        f"{marks[0]}It's late.",
        f"We go.{marks[1]}",
        f"{marks[0]}Why now?{marks[1]}",
        "Nobody knew.",
    ]
    assert [s.text for s in english.sentences(" ".join(expected), Origin("d"))] == expected


@given(st.text(st.sampled_from(list("Aa .!?\"'»«()\n😀é")), max_size=60))
def test_splitting_into_sentences_loses_no_character(english, text):
    found = "".join(sentence.text for sentence in english.sentences(text, Origin("d")))
    assert "".join(found.split()) == "".join(text.split())


def test_text_without_punctuation_is_cut_and_loses_nothing(tmp_path):
    with with_copies():
        uses = uses_in(ingest_text(tmp_path, "green plants " * 1200), "plant", per_period=5000)
    assert len({use.id for use in uses}) == 1200
    assert {use.token.word for use in uses} == {"plants"}
    assert max(len(use.token.text.split()) for use in uses) == 1000


@given(
    st.lists(st.sampled_from(["cats", "was", ",", "the", "."])),
    st.lists(st.sampled_from(["cat", "be", "the", "x"])),
)
def test_aligning_keeps_both_versions_whole(english, forms, lemmas):
    pairs = align(forms, lemmas, english)
    assert [form for form, _ in pairs if form] == forms
    assert [lemma for _, lemma in pairs if lemma] == lemmas


def test_a_sample_ignores_row_order_part_size_and_other_targets(
    corpus, english, tmp_path, monkeypatch
):
    expected = uses_in(corpus, "plant", PERIODS, per_period=7)
    assert [use.period for use in expected] == ["early"] * 7 + ["late"] * 7
    monkeypatch.setattr(sentences, "PART_TOKENS", 150)
    shuffled = ingest_rows(tmp_path, random.Random(1).sample(documents(), 24))
    targets = [Target(name="river"), Target(name="plant")]
    assert len(shuffled) > 10
    found = dict(find_uses(shuffled, targets, PERIODS, english, per_period=7, seed=0))
    assert set(found["plant"].uses) == set(expected)


def test_every_use_has_the_same_chance(corpus):
    drawn = [u.id for seed in range(100) for u in uses_in(corpus, "plant", PERIODS, 12, seed)]
    counts = [drawn.count(use.id) for use in uses_in(corpus, "plant", PERIODS)]
    assert len(counts) == 48
    assert 30 < min(counts) <= max(counts) < 70


@pytest.mark.parametrize(
    ("share", "donors", "late"), [(0, 24, 24), (0.25, 24, 24), (1, 24, 24), (0.5, 3, 6)]
)
def test_a_planted_word_has_its_share_and_no_trace_of_the_donor(
    corpus, english, share, donors, late
):
    with with_copies():
        host = uses_in(corpus, "river", PERIODS)
        donor = uses_in(corpus, "teacher", PERIODS, donors)
    word = Planted(host="river", donor="teacher" if share else None, share=share)
    uses = plant(word, host, donor, english, periods=["late"], seed=0)
    assert [use.gold_sense for use in uses if use.period == "early"] == ["host"] * 24
    senses = [use.gold_sense for use in uses if use.period == "late"]
    assert (len(senses), senses.count("donor")) == (late, share * late)
    assert {use.token.word for use in uses} == {"river", "rivers"}
    assert not any("teacher" in use.token.text + use.lemma.text for use in uses)


def test_rewriting_keeps_number_and_case_for_every_occurrence(tmp_path, english):
    parts = ingest_text(tmp_path, "Cities and a city. A river, two rivers.")
    donor = uses_in(parts, "city")
    use = Disguise(uses_in(parts, "river"), donor, english)(donor[1], mark=True)
    assert use.token == Marked.join("Rivers and a ", "river", ".")
    assert use.lemma == Marked.join("river and a ", "river", " .")


def test_uses_survive_parquet_and_a_newer_format_is_refused(corpus, tmp_path):
    uses, path = uses_in(corpus, "plant", PERIODS), tmp_path / "u.parquet"
    write_table(uses_table(uses), path, target="plant")
    assert set(Uses(path).read()) == set(uses)
    assert read_header(path) == {"format_version": 2, "target": "plant"}
    write_table(uses_table(uses), path, format_version=99)
    with pytest.raises(InputError, match="newer sensedrift"):
        read_table(path)


def test_file_names_are_safe_and_distinct_without_case():
    names = [
        safe_name(word) for word in ["us", "US", "../a", "a/b", "a b", "a_b", "日本", "x" * 999]
    ]
    assert len({name.lower() for name in names}) == len(names)
    assert all(name.replace("-", "_").isidentifier() and len(name) < 60 for name in names)
