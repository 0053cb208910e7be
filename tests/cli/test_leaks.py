"""What people publish names none of their folders, and no file of theirs runs as code."""

import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from projects import Project, documents, small_project, write_csv, write_files

from sensedrift.errors import InputError
from sensedrift.models.type_vectors.pickles import load_gensim
from sensedrift.study.planning.run_record import Places, public, public_path


def test_published_files_have_no_absolute_path_and_no_name_of_an_unread_file(tmp_path, tiny_bert):
    home = tmp_path / "private_name"
    write_files(home, {"texts/informant_real_names.docx": "x", "vectors.txt": "leaf 1 0\nsoil 0 1"})
    write_csv(home / "texts/a.csv", [*documents(), {"year": 1850, "text": "", "genre": "news"}])
    shutil.copytree(tiny_bert, home / "bert")
    models = {
        "bert": {"kind": "transformer", "path": str(home / "bert")},
        "w2v": {"kind": "word2vec", "path": "../vectors.txt"},
    }
    data = {"format": "table", "path": str(home / "texts")}
    project = small_project(home / "study", data=data, models=models).run()
    assert "informant_real_names" in project.output
    assert project.record["config"]["data"]["path"] == "../texts"
    tables, results = project.tables, project.folder / "results"
    assert "left out 1 files" in (results / "report/index.html").read_text()

    home = home.rename(tmp_path / "other_private_name")
    write_csv(home / "texts/b.csv", [{"year": 1700, "text": "Old."}])
    project.folder, results = home / "study", home / "study/results"
    assert "b.csv is new" in project.run("results/run.json").output
    assert project.tables["ranking.tsv"] == tables["ranking.tsv"]
    for file in [*results.glob("*.*"), *results.glob("report/**/*.html")]:
        for secret in ("private_name", "informant", str(tmp_path)) if file.is_file() else ():
            assert secret not in file.read_text(), file


def test_a_study_that_has_moved_without_its_corpus_is_repeated(small, tmp_path):
    data = {"format": "table", "path": str(small.folder / "texts.csv")}
    project = small_project(
        tmp_path / "p", data=data, models={"svd": small.config["models"]["svd"]}
    )
    tables = project.run().tables
    (tmp_path / "deeper").mkdir()
    moved = Project(project.folder.rename(tmp_path / "deeper/p"))
    assert moved.run("results/run.json").tables == tables


@pytest.mark.parametrize(
    ("path", "directory", "shown"),
    [
        ("/home/me/study/texts", "/home/me/study", "texts"),
        ("/home/me/texts", "/home/me/study", "../texts"),
        ("/home/me/texts", "/scratch/study", "~/texts"),
        ("/scratch/me/texts", "/home/me/study", "../../../scratch/$USER/texts"),
    ],
)
def test_a_recorded_path_names_no_account_and_leads_back(monkeypatch, path, directory, shown):
    monkeypatch.setenv("HOME", "/home/me")
    assert public_path(Path(path), Path(directory)) == shown
    assert Places(Path(directory, "results/run.json"), {})(shown) == Path(path).resolve()


def test_a_mirrors_password_is_not_recorded():
    given = {"data": {"url": "https://me:secret@example.org/a.zip?token=secret"}}
    assert public(given, Path()) == {"data": {"url": "https://example.org/a.zip"}}


class Call:
    def __init__(self, function, *arguments):
        self.reduced = function, arguments

    def __reduce__(self):
        return self.reduced


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_vector_file_runs_no_code(tmp_path, protocol):
    mark, path = tmp_path / "ran", tmp_path / "v.model"
    for payload in (
        Call(os.mkdir, str(mark)),
        Call(np.save, str(mark), 1),
        Call(Word2Vec, None, str(mark)),
        Call(np.ndarray, 1, np.dtype(object), b"a pointer"),
    ):
        vectors = KeyedVectors(2)
        vectors.extra = payload
        path.write_bytes(pickle.dumps(vectors, protocol))
        with pytest.raises(InputError, match="save_word2vec_format"):
            load_gensim(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["v.model", "v.model.gz"])
@pytest.mark.parametrize("kind", [Word2Vec, FastText])
def test_gensims_own_models_load_with_their_arrays_beside_them(tmp_path, kind, name):
    small = {"bucket": 50} if kind is FastText else {}
    model = kind([["a", "leaf", "grows"]] * 5, vector_size=4, hs=1, negative=0, **small)
    model.save(str(tmp_path / name), sep_limit=2)
    np.testing.assert_allclose(load_gensim(tmp_path / name).wv["leaf"], model.wv["leaf"], 1e-6)


@pytest.mark.parametrize("name", ["word2vec_3.3", "old_keyedvectors_320.dat"])
def test_files_of_an_older_gensim_load(name):
    saved = load_gensim(Path(datapath(name)))
    assert len(getattr(saved, "wv", saved).index_to_key) >= 4
