"""A label stays on its sentence when the text changes, or else it is reported."""

import random

import pytest
from projects import SVD, TOPICS, Project, small_project, write_csv, write_files

import sensedrift
from sensedrift.marked import Marked
from sensedrift.senses.corrections.anchoring import Reference, Search
from sensedrift.senses.corrections.labels import Quote
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Use

SENTENCE = "In 1850 the nation’s [power] over all commerce with foreign ports was never in doubt."


def use_of(text, use_id="b#9", document="a", year=1850):
    token = Marked.join(*text.replace("]", "[").split("["))
    return Use(use_id, Origin(document, Date(year, year)), token, token)


def found(*uses):
    search = Search([reference := Reference("a#1", Quote.of(use_of(SENTENCE)))], Language("en"))
    search.by_id(uses)
    search.by_words(uses)
    return [use.id for use in search.candidates(reference)]


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("’s", " 's", True),
        ("commerce", "com- merce", True),
        ("commerce with", "comerce vvith", True),
        ("ports was", "portſ waſ", True),
        ("In", "CHAPTER ONE In", True),
        ("foreign", "foreign 212", True),
        (" in doubt", "", True),
        ("ports", "p0rts", True),
        ("with", "wit", True),
        ("never", "not never", False),
        ("ports", "forts", False),
        ("doubt", "debt", False),
        ("1850", "1851", False),
        ("foreign", "our", False),
        ("doubt", "force", False),
        (" with foreign ports was never in doubt", " grew", False),
    ],
)
def test_cleaning_keeps_a_sentence_and_another_word_makes_another(old, new, is_same):
    for use_id in "a#1", "a#2":
        assert found(use_of(SENTENCE.replace(old, new), use_id)) == [use_id] * is_same


def test_copies_of_a_sentence_are_told_apart_by_their_places():
    renamed, reprint = use_of(SENTENCE, "c#1", "c"), use_of(SENTENCE, "d#1", "d", 1900)
    assert found(reprint) == []
    assert found(reprint, renamed) == ["c#1"]
    assert found(renamed, use_of(SENTENCE)) == ["b#9"]
    assert found(use_of(SENTENCE), use_of(SENTENCE, "a#1")) == ["a#1"]
    assert found(use_of(SENTENCE), use_of(SENTENCE, "b#20")) == ["b#9", "b#20"]


def rows(seed=0):
    rng = random.Random(seed)
    return [
        {"target": "plant", "year": year + number}
        | {"sentence": "The {} {} plant, {} {} and {}.".format(*rng.sample(TOPICS[topic], 5))}
        for year, topic in ((1850, "garden"), (1990, "factory"))
        for number in range(12)
    ]


def decided(project):
    uses = sensedrift.load(project.folder).uses("plant").query("source == 'user'")
    return dict(zip(uses["text"], uses["sense_name"], strict=True))


def write_uses(project, uses):
    write_csv(project.folder / "u.csv", [use | {"id": n} for n, use in enumerate(uses)])


@pytest.mark.parametrize("has_run", [False, True])
def test_a_study_remembers_what_the_ids_of_a_bare_table_meant(tmp_path, has_run):
    project = Project(tmp_path, data={"format": "uses", "path": "u.csv"}, models={"svd": SVD})
    project.config["periods"] = {"early": [1800, 1899], "late": [1950, 2020]}
    write_uses(project, uses := rows())
    names = {number: "abc"[number % 3] for number in (0, 1, 2, 13, 23)}
    table = [{"target": "plant", "sense": name, "use_id": n} for n, name in names.items()]
    write_csv(tmp_path / "s.csv", table)
    project.config["senses"] = ["s.csv"] * has_run
    project.run().set("senses", "s.csv")

    write_uses(project, uses[1:])
    expected = {uses[number]["sentence"]: name for number, name in names.items() if number}
    for output in project.call(program=["sensedrift", "check"]).stdout, project.run().output:
        assert 's.csv, row 2: not used. The id "0" of "plant" stood for “The' in output
    assert decided(project) == expected
    assert "under new ids: 4." in project.output

    write_csv(tmp_path / "s.csv", [*table[1:], table[0] | {"use_id": 5}])
    write_uses(project, uses[::-1])
    assert decided(project.run()) == expected | {uses[6]["sentence"]: "a"}

    write_csv(tmp_path / "s.csv", [table[1] | {"sense": "z"}])
    assert "has stood for several sentences" in project.run().output
    assert decided(project) == {}


def test_an_export_follows_its_sentences_into_a_new_study_and_no_other_corpus(tmp_path):
    def study(name, uses, heading="", **config):
        data = {"format": "text", "path": "texts"}
        project = small_project(
            tmp_path / name, data=data, models={"svd": SVD}, planted=[], gold={}
        )
        project.config |= {"targets": ["plant"], "uses_per_period": 6, **config}
        texts = {f"texts/{use['year']}.txt": heading + use["sentence"] for use in uses}
        write_files(project.folder, texts)
        return project.run()

    study("first", rows()).call(program=["sensedrift", "export", "-o", "../uses.csv"])
    table = sensedrift.load(tmp_path / "first").uses("plant")
    export = (tmp_path / "uses.csv").read_text("utf-8-sig")
    (tmp_path / "uses.csv").write_text(
        export.replace(".txt,0,", ".txt,a,").replace(".txt,1,", ".txt,b,")
    )
    shifted = study("second", rows(), "A heading\n\n", senses="../uses.csv")
    assert decided(shifted) == dict(
        zip(table["text"], table["sense"].map("ab".__getitem__), strict=True)
    )
    assert not shifted.record["unmatched"]
    other = study("third", rows(seed=1), senses="../uses.csv")
    assert (decided(other), len(other.record["unmatched"])) == ({}, 12)
