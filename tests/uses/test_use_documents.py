"""Which ready-made uses have documents, and which are tested on single sentences."""

import re

import pytest
from projects import SVD, Project, ready_made, write_csv, write_files, write_wug

from sensedrift.config.sources import Source
from sensedrift.senses.documents import BY_SENTENCE
from sensedrift.uses.suppliers import ReadyMade

PERIODS = {"1": None, "2": None}


def documents_of(source, periods=PERIODS):
    return ReadyMade(ready_made(source), periods).documents()


@pytest.mark.parametrize(
    ("name", "date", "is_book"),
    [
        ("old_corpus_spanish-{n}-337", "1850", False),
        ("old_spanish-31232{n}-337", "1850", False),
        ("old-{n}-3", "185{n}", False),
        ("old-{n}-3", "1810-1906", False),
        ("old-{n}-3", "", False),
        ("use{n}", "1850", False),
        ("melville_moby_dick-{n}-3", "1851", True),
        ("middlemarch-{n}-3", "1871-72", True),
    ],
)
def test_a_periods_one_file_is_a_corpus_unless_it_can_be_a_book(tmp_path, name, date, is_book):
    rows = ["date\tgrouping\tidentifier\tcontext\tindexes_target_token"]
    for n in range(5):
        rows.append(f"{date.format(n=n)}\t1\t{name.format(n=n)}\tcat {n}\t0:3")
        rows.append(f"1990\t2\tnovel{n}-1-1\tcat {n}\t0:3")
    folder = write_files(tmp_path, {"data/cat/uses.csv": "\n".join(rows)})
    few, by_sentence = documents_of(Source(format="wug", path=folder))
    assert by_sentence == ([] if is_book else ["1"])
    assert few["1"] == 1 or not is_book


@pytest.mark.parametrize(
    ("columns", "by_sentence"),
    [
        ({}, ["1", "2"]),
        ({"id": "old_corpus_spanish-{p}{n}-337"}, ["1", "2"]),
        ({"id": "{n}"}, ["1", "2"]),
        ({"document": ""}, ["1", "2"]),
        ({"document": "corpus{p}.txt"}, ["1", "2"]),
        ({"document": "corpus_text_{p}{n}"}, []),
        ({"document": "Habeas Corpus Act {p}"}, []),
        ({"id": "Emma {p}"}, []),
    ],
)
def test_a_table_of_uses_may_name_no_documents(tmp_path, columns, by_sentence):
    rows = [
        {"target": "cat", "sentence": f"cat {p} {n}", "period": p}
        | {column: value.format(p=p, n=n) for column, value in columns.items()}
        for p in PERIODS
        for n in range(5)
    ]
    source = Source(format="uses", path=write_csv(tmp_path / "uses.csv", rows))
    assert documents_of(source)[1] == by_sentence


@pytest.mark.parametrize(
    ("name", "document"),
    [("dwug_de_compounds", "eschstruth_katz_1886"), ("dwug_en", "fic_1849_7218.txt")],
)
def test_real_usage_graphs_keep_their_documents(real_data, name, document):
    uses = ReadyMade(ready_made(Source(format="wug", path=real_data / name)), PERIODS)
    assert uses.documents() == ({}, [])
    assert document in {origin.document for origin in uses.origins()}


def test_ids_like_those_of_dwug_es_are_tested_on_sentences(tmp_path):
    folder = write_wug(tmp_path / "wug", per_period=12)
    for file in folder.rglob("*_nn*"):
        table = file / "uses.csv" if file.is_dir() else file
        text = re.sub(r"\w+-0-(\d+)", r"old_corpus_spanish-\1-337", table.read_text())
        table.write_text(re.sub(r"[a-z]+-1-(\d+)(?!-|\d)", r"modern_corpus_spanish-\1-692", text))
    data = {"format": "wug", "path": "wug"}
    ranking = Project(tmp_path, data=data, models={"svd": SVD}).run().table("ranking")
    assert ranking["note"].str.contains(BY_SENTENCE).all()
    assert ranking.set_index("target").loc["plant_nn", "p"] < 0.05
