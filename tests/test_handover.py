"""An archive has no running text, opens, and is repeated with another copy of the corpus."""

import html
import io
import re
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from projects import SVD, Project, documents, small_project, write_csv, write_files

import sensedrift
from sensedrift.handover.blanking import is_long
from sensedrift.handover.unpacking import located
from sensedrift.stored.files import write_json


def runs_of_five(text):
    words = re.findall(r"[a-z]+", text.lower())
    return {" ".join(words[at : at + 5]) for at in range(len(words) - 4)}


def quoted(archive, corpus):
    """By file, the corpus's runs of five words that it holds."""
    found = {}
    with zipfile.ZipFile(archive) as packed:
        for name in packed.namelist():
            if name.endswith(".parquet"):
                table = pq.read_table(io.BytesIO(packed.read(name)))
                text = f"{table.to_pylist()} {table.schema.metadata}"
            else:
                text = packed.read(name).decode()
                text += html.unescape(re.sub(r'<[^>]*>|" data-\w+="', " ", text))
            found[name] = runs_of_five(text) & corpus
    return {name: own for name, own in found.items() if own}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """It has all that can hold a sentence: picked uses, examples, attestations and a metadatum."""
    project = small_project(
        tmp_path_factory.mktemp("handover") / "p",
        models={"svd": SVD, "wide": SVD | {"context": 2}},
        occurrences={"model": "svd"},
        plots=["plant"],
        targets="targets.txt",
    )
    write_files(project.folder, {"targets.txt": "plant\nriver\n"})
    project.set("data.metadata", ["genre", "opening"])
    write_csv(project.folder / "texts.csv", [r | {"opening": r["text"][:50]} for r in documents()])
    project.run().call(program=["sensedrift", "export", "-o", "mine.csv"])
    table = pd.read_csv(project.folder / "mine.csv", dtype=str)
    table.loc[table.query("sampled == '0' and target == 'plant'").index[:2], "sense"] = "herb"
    table.to_csv(project.folder / "mine.csv", index=False)
    project.set("senses", "mine.csv")
    write_files(project.run().folder, {"results/report/notes.txt": documents()[0]["text"]})
    for options in (["bare.zip"], ["full.zip", "--with-text"]):
        result = project.call(program=["sensedrift", "archive", *options])
        assert result.returncode == 0, result.stderr
    return project


def test_no_five_running_words_are_in_an_archive_unless_they_are_asked_for(study):
    corpus = set().union(*(runs_of_five(row["text"]) for row in documents()))
    assert quoted(study.folder / "bare.zip", corpus) == {}
    full = " ".join(quoted(study.folder / "full.zip", corpus))
    assert all(
        name in full for name in ("uses/0", "all0", "described", "counted", "words/", ".tsv")
    )
    assert "notes.txt" not in full
    assert "already there" in study.call(program=["sensedrift", "archive", "bare.zip"]).stderr


def test_an_archive_opens_and_its_scores_follow_from_its_vectors(study, tmp_path):
    shutil.unpack_archive(study.folder / "bare.zip", tmp_path)
    run, original = sensedrift.load(tmp_path), sensedrift.load(study.folder)
    columns = ["use_id", "period", "sense", "sense_name", "genre"]
    for table in (run.uses, run.occurrences):
        assert table("plant")[columns].equals(getattr(original, table.__name__)("plant")[columns])
    assert (
        run.vectors("plant", "wide")[:40].tolist()
        == original.vectors("plant", "wide")[:40].tolist()
    )
    both = run.table("scores").merge(again := run.rescore(), on=list(again)[:6], validate="1:1")
    assert len(both) == len(run.table("scores"))
    assert both["score_x"].tolist() == pytest.approx(both["score_y"].tolist(), abs=1e-5)
    assert str(study.folder) not in (tmp_path / "config.yaml").read_text()
    project = Project(tmp_path)
    project.save = lambda: None
    assert "Sense 0" in project.call(program=["sensedrift", "show", "plant"]).stdout
    assert "is an unpacked archive" in project.call().stderr


def test_a_colleague_repeats_it_and_is_told_if_their_copy_differs(study, tmp_path):
    (colleague := Project(tmp_path / "theirs")).save = lambda: None
    archive = shutil.copy(study.folder / "bare.zip", colleague.folder)

    def repeat(*copies):
        return colleague.call(program=["sensedrift", "repeat", archive, *map(str, copies)]).stderr

    assert "does not hold texts.csv. Name your copy" in repeat()
    copy = shutil.copy(study.folder / "texts.csv", tmp_path / "renamed.csv")
    said = repeat(copy)
    assert ("are the archive's" in said, "no exact repeat" in said) == (True, False)
    assert colleague.tables == study.tables

    (tmp_path / "other").mkdir()
    pd.read_csv(copy)[1:].to_csv(tmp_path / "other/texts.csv", index=False)
    said = repeat(tmp_path / "other")
    assert "the checksum of texts.csv differs" in said
    assert "These differ from the archive's: scores.tsv" in said


@pytest.mark.parametrize(
    "copies",
    [["."], ["old", "new"], ["new/c.txt", "old/c.txt"], ["old/c.txt=a.txt", "new/c.txt=b.txt"]],
)
def test_copies_are_told_apart_by_their_paths_and_keep_the_recorded_names(tmp_path, copies):
    texts = {"old/c.txt": "early", "new/c.txt": "late", "a.txt": "early", "b.txt": "late"}
    paths = {"early": "inputs/old/c.txt", "late": "inputs/new/c.txt"}
    config = {"data": {"paths": paths}, "compute": {}}
    write_json({"config": config}, tmp_path / "archive/results/run.json")
    with chdir(write_files(tmp_path / "mine", texts)):
        found = located(tmp_path / "archive", copies)["data"]["paths"]
    assert [(Path(p).name, Path(p).read_text()) for p in found.values()] == [
        ("c.txt", n) for n in paths
    ]


def test_a_sentence_without_spaces_counts_as_running_text():
    assert list(map(is_long, ["这是一个完整的句子", "新闻", "Charles John Huffam Dickens"])) == [
        True,
        False,
        False,
    ]
