"""Compressed files and zips are read in place, and public sets are fetched once."""

import hashlib
import json
import shutil
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from projects import Project, documents, ready_made, sentences_of, write_csv, write_files, write_wug
from smart_open import open as open_packed

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.layout import DATASETS
from sensedrift.study.planning import making as planning

TEXT = "\n\n".join(row["text"] for row in documents())
SUFFIXES = ["gz", "bz2", "xz", "zst", "zip"]


def packed(folder, suffix):
    path = folder / f"1850.txt.{suffix}"
    if suffix == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("inner/a.txt", TEXT)
            archive.writestr("__MACOSX/inner/._a.txt", b"\xff")
    else:
        with open_packed(path, "wb") as file:
            file.write(TEXT.encode())
    return path


def read(path):
    return [(s.origin.date, s.text) for s in sentences_of(Source(format="text", path=path))]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_packed_file_gives_the_plain_ones_sentences(tmp_path, suffix):
    assert read(packed(tmp_path, suffix)) == read(
        write_files(tmp_path / "plain", {"1850.txt": TEXT})
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("damage", ["empty", "half", "last byte", "flipped"])
def test_a_damaged_archive_is_an_error_and_not_a_shorter_corpus(tmp_path, suffix, damage):
    path = packed(tmp_path, suffix)
    whole = path.read_bytes()
    half = len(whole) // 2
    flipped = whole[:40] + bytes(255 - byte for byte in whole[40:half]) + whole[half:]
    path.write_bytes(
        {"empty": b"", "half": whole[:half], "last byte": whole[:-1], "flipped": flipped}[damage]
    )
    with pytest.raises(InputError, match=r"1850\.txt.* is (cut short, damaged|not UTF-8)"):
        read(path)


def test_tables_in_a_zip_keep_their_documents_apart(tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        write_csv(tmp_path / "in" / f"{name}.csv", [{"id": 1, "year": 1850, "text": name}])
    source = Source(
        format="table", path=shutil.make_archive(tmp_path / "t", "zip", tmp_path / "in")
    )
    assert [sentence.origin.document for sentence in sentences_of(source)] == [
        "t.zip/a.csv/1",
        "t.zip/b.csv/1",
    ]


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local server with a WUG set, packed as its publishers pack theirs. It is Zenodo too."""
    write_wug(tmp_path / "site" / "dwug_de")
    shutil.make_archive(tmp_path / "site" / "set", "zip", tmp_path / "site", "dwug_de")
    (tmp_path / "site" / "login.zip").write_text("<html>Please log in</html>")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        registry = DATASETS.read_text().replace(
            "https://zenodo.org", f"http://127.0.0.1:{http.server_port}"
        )
        monkeypatch.setattr(
            planning, "DATASETS", write_files(tmp_path, {"sets": registry}) / "sets"
        )
        yield http
        http.shutdown()


def project_for(tmp_path, server, file="set.zip", **data):
    data = {"dataset": "dwug_de", "url": f"http://127.0.0.1:{server.server_port}/{file}"} | data
    return Project(tmp_path / "p", language="en", data=data, models={"svd": {"kind": "ppmi_svd"}})


def test_a_dataset_is_fetched_once_and_its_checksum_recorded(tmp_path, server):
    project = project_for(tmp_path, server, version="2.3.0")
    project.plan()
    project.run("config.yaml", "download")
    (record,) = json.loads((project.folder / "results/downloads.json").read_text())["datasets"]
    assert record["sha256"] == hashlib.sha256((tmp_path / "site/set.zip").read_bytes()).hexdigest()
    assert record["path"] == "downloads/dwug_de-2.3.0.zip"

    (tmp_path / "site/set.zip").unlink()
    plan = project.plan()
    assert (plan.config.language, [gold.name for gold in plan.golds]) == ("en", ["dwug_de-2.3.0"])
    assert ready_made(plan.config.data) == ready_made(
        Source(format="wug", path=tmp_path / "site/dwug_de")
    )


@pytest.mark.parametrize("file", ["missing.zip", "login.zip", "offline"])
def test_a_failed_download_says_which_file_to_put_where(tmp_path, server, file):
    project = project_for(tmp_path, server, file)
    if file == "offline":
        server.shutdown()
        server.server_close()
    with pytest.raises(
        InputError, match=rf"cannot download http.*{file}.*save it as .*dwug_de-3\.0\.0\.zip"
    ):
        project.plan()
    assert not list((project.folder / "downloads").iterdir())
    shutil.copy(tmp_path / "site/set.zip", project.folder / "downloads/dwug_de-3.0.0.zip")
    assert len(project.plan().config.targets) == 5


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"dataset": "dwug-en"}, 'Did you mean "dwug_en"'),
        ({"version": "9"}, r"has the versions 3\.0\.0"),
    ],
)
def test_an_unknown_dataset_is_named(tmp_path, server, data, message):
    with pytest.raises(InputError, match=message):
        project_for(tmp_path, server, **data).plan()


@pytest.mark.parametrize(("name", "prefix"), [("key", "md5:"), ("filename", "")])
def test_a_download_must_have_the_checksum_in_zenodos_record(tmp_path, server, name, prefix):
    def publish(content):
        entry = {name: "dwug_de.zip", "checksum": prefix + hashlib.md5(content).hexdigest()}
        write_files(tmp_path, {"site/api/records/14028509": json.dumps({"files": [entry]})})

    project = project_for(tmp_path, server)
    publish(b"another file")
    with pytest.raises(InputError, match="its publisher gives"):
        project.plan()
    assert not list((project.folder / "downloads").iterdir())
    publish((tmp_path / "site/set.zip").read_bytes())
    assert project.plan().warnings == []
    shutil.rmtree(tmp_path / "site/api")
    (project.folder / "downloads/dwug_de-3.0.0.zip").unlink()
    assert project.plan().warnings == []  # The checksum was noted.


def test_without_a_published_checksum_the_first_copy_sets_it(tmp_path, server):
    project = project_for(tmp_path, server)
    assert "checked only against its first copy" in project.plan().warnings[0]
    with zipfile.ZipFile(project.folder / "downloads/dwug_de-3.0.0.zip", "a") as archive:
        archive.writestr("more.txt", "")
    with pytest.raises(InputError, match="has for the first copy"):
        project.plan()


def test_a_set_brings_its_language(tmp_path, server):
    project = project_for(tmp_path, server)
    del project.config["language"]
    assert project.plan().config.language == "de"
