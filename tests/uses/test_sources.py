"""Where a use comes from: its author and title, the sentences around it, and who is dealt."""

import csv
import shutil

import numpy as np
import pandas as pd
import pytest
from archiving import MARK, SAME, archive, in_folder, marked, repeat
from browsing import opened, page_of
from projects import SVD, Project, documents, read_source, stored, uses_in, write_files

import sensedrift
from sensedrift.config.sources import Source
from sensedrift.marked import Marked
from sensedrift.senses.documents import document_numbers, stratum_numbers
from sensedrift.text import sentences
from sensedrift.text.records import Date, Origin, Use

BEFORE, AFTER = f"It was {MARK} then.", f"And {MARK} came."


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """Each period has twelve books by three authors."""
    folder, lines = tmp_path_factory.mktemp("books"), ["file;year;author;title"]
    for number, row in enumerate(documents()):
        text = row["text"].replace(". ", f". {AFTER} {BEFORE} ")
        write_files(folder, {f"t/b{number}.txt": f"{BEFORE} {text} {AFTER}"})
        lines.append(f"b{number};{row['year']};{MARK} {number // 4};Book {MARK} {number}")
    write_files(folder, {"t/metadata.csv": "\r\n".join(lines)})
    config = {"language": "en", "targets": ["plant", "river"], "random_words": 0}
    return Project(
        folder, data={"format": "text", "path": "t"}, models={"svd": SVD}, **config
    ).run()


def test_a_use_is_cited_and_has_the_sentences_around_it(books, tmp_path):
    uses = sensedrift.load(books.folder).uses("plant")
    assert set(zip(uses["before"], uses["after"], strict=True)) == {(BEFORE, AFTER)}
    cited = f"{MARK} 0: Book {MARK} 0"
    assert set(uses.loc[uses["document"] == "b0.txt", "citation"]) == {cited}
    with opened(page_of(books, "plant")) as page:
        first = page.locator("#lines li").first
        assert first.locator(".around").all_text_contents() == [BEFORE, AFTER]
        assert f"{cited}, 1850 ·" in first.inner_text()
        assert ".txt" not in page.inner_text("body")
        page.check("[name=alone]")
        assert not page.locator(".around").count()

    for kind in "csv", "wug":
        options = "plant", "--format", kind, "--output", tmp_path / kind
        assert not books.call(*options, program=["sensedrift", "export"]).returncode
    table = pd.read_csv(tmp_path / "csv")
    assert set(table["before"] + table["after"]) == {BEFORE + AFTER}
    assert cited in set(table["citation"])
    wug = pd.read_csv(tmp_path / "wug/data/plant/uses.csv", sep="\t", quoting=csv.QUOTE_NONE)
    marks = [
        Marked.from_span(*row, "") for row in wug[["context", "indexes_target_sentence"]].values
    ]
    assert {(m.left, m.right) for m in marks} == {(f"{BEFORE} ", f" {AFTER}")}
    assert sorted(m.word for m in marks) == sorted(uses["text"])


def test_an_archive_without_text_has_neither_and_can_be_repeated(books, tmp_path):
    project = books.copy(tmp_path / "p", deal_by="author").run()
    assert marked(bare := archive(project)) == {}
    shutil.copytree(project.folder / "t", tmp_path / "mine")
    assert SAME in repeat(in_folder(tmp_path / "again"), bare, tmp_path / "mine")


def test_the_books_of_one_author_are_no_independent_evidence(books, tmp_path):
    assert books.table("ranking").set_index("target").loc["plant", "p"] < 0.001
    project = books.copy(tmp_path / "p", deal_by="author").run()
    plant = project.table("ranking").set_index("target").loc["plant"]
    assert np.isnan(plant["p"])
    assert "3 in 1850-1861 and 3 in 1990-2001; 4 are needed, counted by author" in plant[
        "note"
    ].replace("–", "-")

    rows = pd.read_csv(file := project.folder / "t/metadata.csv", sep=";")
    rows.assign(author=rows.index // 3).to_csv(file, index=False)
    assert project.run().table("ranking").set_index("target").loc["plant", "p"] == pytest.approx(
        2 / 70, abs=1e-4
    )
    assert (
        "had the same author counted as one"
        in (project.folder / "results/report/index.html").read_text()
    )


def test_who_is_dealt_together_and_among_whom():
    def use(document, period, author, genre):
        about = f'{{"author": "{author}", "genre": "{genre}"}}'
        return Use("", Origin(document, Date(period=period), about), *[Marked("a", 0, 1)] * 2)

    rows = ["a e Ann tale", "b e ANN news", "c l Ann tale", "d e  tale", "f e  news"]
    uses = [use(*row.split(" ")) for row in rows]
    numbers = document_numbers(uses, deal_by="author")
    assert numbers.tolist() == [0, 0, 1, 2, 3]
    assert stratum_numbers(uses, numbers, "genre").tolist() == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("part_tokens", [1, 1000])
@pytest.mark.parametrize(
    ("kind", "files", "expected"),
    [
        ("text", {"a.txt": "One. A cat. Two.", "b.txt": "My cat."}, [("One.", "Two."), ("", "")]),
        ("table", {"a.csv": "text\nOne.\nA cat. Two.\nThree."}, [("", "Two.")]),
        ("table", {"a.csv": "id,text\na,One.\na,A cat.\nb,Two."}, [("One.", "")]),
        ("coha", {"a.txt": "One . Two @ @ @ a cat . Three ."}, [("", "Three .")]),
        ("ukwac", {"a.vrt": "<text>\n<s>\nA\n</s>\n<s>\ncat\n</s>\n<text>\n<s>\nB\n"}, [("A", "")]),
    ],
)
def test_no_neighbour_lies_beyond_a_document_or_a_gap(
    tmp_path, monkeypatch, part_tokens, kind, files, expected
):
    monkeypatch.setattr(sentences, "PART_TOKENS", part_tokens)
    source = Source(format=kind, path=write_files(tmp_path / "t", files), undated="keep")
    uses = uses_in(stored(tmp_path / "stored", read_source(source)), "cat")
    assert [(use.before, use.after) for use in uses] == expected
