"""The text's language is found, and a clearly wrong one is refused."""

import pytest
from projects import SVD, Project, write_files

import sensedrift
from sensedrift.errors import InputError

ENGLISH = "The old woman had not yet left the house, and she looked at him for a long time. "
GERMAN = "Die alte Frau war noch nicht aus dem Hause gegangen, und sie sah ihn lange an. "
OLD_SPELLING = "Die alte Fraw war noch nit auß dem Hauß gangen, vnd sahe jhn lang an, biß er kam. "
DIALECT = "Di alt Frau isch no nöd us em Huus gange, und si hät en lang aagluegt, bis er cho isch. "
MADE_UP = "The abood ecood idood ofood ugood yhood ajood ekood. "
THAI = "หญิงชรา ยง ไม ออก จาก บาน และ เธอ มอง เขา นาน "


def planned(folder, old, new, **config):
    write_files(folder, {"old/a.txt": old * 5, "new/a.txt": new * 5})
    data = {"format": "text", "paths": {"old": "old", "new": "new"}}
    return Project(folder, data=data, targets=["Frau"], models={"svd": SVD}, **config).plan()


@pytest.mark.parametrize(
    ("old", "new", "code", "lemmatize"),
    [
        (ENGLISH, ENGLISH, "en", True),
        (GERMAN, GERMAN, "de", True),
        (OLD_SPELLING, GERMAN, "de", True),
        (THAI, THAI, "th", False),
        ("Ja. ", "Nein. ", "en", True),
        (MADE_UP, MADE_UP, "en", True),
    ],
)
def test_without_a_language_the_texts_is_taken(tmp_path, old, new, code, lemmatize):
    plan = planned(tmp_path, old, new)
    assert (plan.config.language, plan.config.lemmatize) == (code, lemmatize)
    assert any(f'is taken: "{code}"' in warning for warning in plan.warnings) == (code != "en")


@pytest.mark.parametrize(
    ("old", "new", "given", "message"),
    [
        (GERMAN, GERMAN, {"language": "en"}, 'Give "language: de"'),
        (ENGLISH, ENGLISH, {"language": "de"}, 'Give "language: en"'),
        (THAI, THAI, {"language": "en"}, '"language: th", and "lemmatize: false"'),
        (ENGLISH, GERMAN, {"language": "en"}, 'the text of "new" is in the language "de"'),
        (ENGLISH, GERMAN, {}, "All periods must be in one language"),
    ],
)
def test_a_clear_mismatch_is_refused(tmp_path, old, new, given, message):
    with pytest.raises(InputError, match=message):
        planned(tmp_path, old, new, **given)


@pytest.mark.parametrize("old", [OLD_SPELLING, DIALECT])
def test_old_spelling_and_dialects_pass(tmp_path, old):
    (warning,) = planned(tmp_path, old, GERMAN, language="de").warnings
    assert "many words of old are not known" in warning


def test_a_long_english_preface_does_not_hide_the_language(tmp_path):
    lines = [f"{n} {ENGLISH if n < 300 else GERMAN}\n" for n in range(3000)]
    assert planned(tmp_path, "".join(lines), GERMAN).config.language == "de"


def test_a_reference_corpus_and_ready_made_uses_are_looked_at_too(tmp_path):
    write_files(tmp_path, {"ref.txt": ENGLISH * 5})
    with pytest.raises(InputError, match='reference: the text is in the language "en"'):
        planned(tmp_path, GERMAN, GERMAN, reference={"format": "text", "path": "ref.txt"})
    rows = "".join(f"Frau\t{n} {GERMAN}\n" for n in range(5))
    write_files(tmp_path, {"uses.tsv": f"target\tsentence\n{rows}"})
    project = Project(tmp_path, data={"format": "uses", "path": "uses.tsv"}, models={"svd": SVD})
    assert project.plan().config.language == "de"


def test_two_lists_of_sentences_are_checked_too():
    sentences = [f"{n} {GERMAN}" for n in range(3)]
    with pytest.raises(InputError, match='old: the text is in the language "de"'):
        sensedrift.compare(sentences, sentences, "Frau", language="en")
