"""`repeat` checks what it finds, and an archive chooses neither places nor code."""

import errno
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from archiving import SAME, archive, in_folder, repeat
from projects import SVD, TESTS, documents, small_project, write_csv, write_files

import sensedrift
from sensedrift.cli.archives import unpacking
from sensedrift.cli.archives.repeating import Repeat
from sensedrift.cli.archives.unpacking import opened
from sensedrift.errors import InputError

# Commit 6e06ea2 wrote it, from `documents()` with four uses of "plant" labelled by their ids.
FORMER = TESTS / "stored" / "archive_1.zip"
RECORD, INDEX = "results/run.json", "results/.sensedrift/archive.json"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = small_project(
        tmp_path_factory.mktemp("repeat") / "p", models={"svd": SVD}, planted=[]
    )
    use_id = project.run().table("senses").query("target == 'plant'")["use_id"].iloc[0]
    write_csv(project.folder / "s.csv", [{"target": "plant", "sense": "herb", "use_id": use_id}])
    project.set("senses", "s.csv")
    project.zip, project.corpus = archive(project.run()), project.folder / "texts.csv"
    return project


@pytest.fixture
def corpus(tmp_path):
    return write_csv(tmp_path / "copy.csv", documents())


def members(path):
    with zipfile.ZipFile(path) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return path


def with_config(path, **changes):
    """Layout 1 has no checksum of its record."""
    record = json.loads((files := members(FORMER))[RECORD])
    record["config"] |= changes
    return zipped(path, files | {RECORD: json.dumps(record)})


def prepared(path, corpus, trust=False):
    """The record that the run would start from."""
    directory = corpus.parent / "theirs"
    ready = Repeat(opened(path, directory), [str(corpus)], directory, trust=trust)
    return json.loads(ready.write_record().read_text())


def test_an_archive_of_the_former_layout_opens_and_repeats(corpus, tmp_path):
    shutil.unpack_archive(FORMER, tmp_path / "open")
    run = sensedrift.load(tmp_path / "open")
    keys = ["model", "target", "role", "period_a", "period_b", "measure"]
    both = (
        run.table("scores").merge(run.rescore(), on=keys, validate="1:1").dropna(subset="score_x")
    )
    assert len(both) > 10
    assert both["score_x"].tolist() == pytest.approx(both["score_y"].tolist(), abs=1e-5)

    said = repeat(colleague := in_folder(tmp_path / "theirs"), FORMER, corpus)
    assert SAME in said or "Another version of sensedrift made the archive" in said
    assert "checksum" not in said
    again = sensedrift.load(colleague.folder)
    both = run.table("scores").merge(again.table("scores"), on=keys, validate="1:1")
    assert both["raw_x"].tolist() == pytest.approx(both["raw_y"].tolist(), abs=1e-4, nan_ok=True)
    columns = ["use_id", "sense", "sense_name", "source"]
    assert again.uses("plant")[columns].equals(run.uses("plant")[columns])
    assert (again.uses("plant")["source"] == "user").sum() == 4


def test_other_figures_are_put_down_to_another_version(corpus, tmp_path):
    files = members(FORMER)
    shutil.unpack_archive(FORMER, tmp_path / "run")
    header, first, *rest = files["results/shares.tsv"].decode().splitlines()
    cells = dict(zip(header.split("\t"), first.split("\t"), strict=True)) | {"share": "0.123"}
    other = "\n".join([header, *rest, "\t".join(cells.values())])
    write_files(tmp_path / "run", {"results/shares.tsv": other})
    ready = Repeat(opened(FORMER, tmp_path), [str(corpus)], tmp_path, trust=False)
    assert ready.outcome(tmp_path / "run").startswith(
        "These differ from the archive's: shares.tsv (share). Another version of sensedrift made"
    )


def test_a_half_written_file_is_not_taken_for_the_archives(study, tmp_path):
    colleague = in_folder(tmp_path)
    (table,) = opened(study.zip, tmp_path).folder.glob("inputs/*/senses.tsv")
    table.write_text(half := table.read_text().splitlines()[0])
    assert SAME in repeat(colleague, study.zip, study.corpus)
    assert colleague.tables == study.tables
    assert table.read_text() == half  # It may be an edit.
    with pytest.raises(InputError, match=r"senses\.tsv is damaged"):
        prepared(table.parents[2], study.corpus)


def test_a_full_disk_leaves_nothing_half_unpacked(study, tmp_path, monkeypatch):
    def filling(packed, member, path):
        yield packed.read(member)[:10]
        if member.filename.endswith("senses.tsv"):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(unpacking, "_blocks", filling)
    with pytest.raises(OSError, match="No space"):
        opened(study.zip, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_flipped_bit_is_refused_or_harmless(study, tmp_path):
    whole, files, refused = study.zip.read_bytes(), members(study.zip), 0
    places = [*range(0, len(whole), len(whole) // 60), *range(len(whole) - 4000, len(whole), 13)]
    for place in [*places, *range(len(whole) - 22, len(whole))]:
        flipped = bytearray(whole)
        flipped[place] ^= 1 << place % 8
        (path := tmp_path / "a.zip").write_bytes(flipped)
        try:
            folder = opened(path, tmp_path / "theirs").folder
        except InputError:
            refused += 1
            assert not any((tmp_path / "theirs").glob(".*"))
        else:
            # A member that the zip's directory has lost is missed only if it is needed.
            held = [name for name in files if (folder / name).exists()]
            assert [name for name in held if (folder / name).read_bytes() != files[name]] == []
            shutil.rmtree(folder)
    assert refused > 60


@pytest.mark.parametrize("layout", [1, 2])
def test_a_missing_or_empty_member_is_named_if_it_is_needed(study, corpus, tmp_path, layout):
    files = members(FORMER if layout == 1 else study.zip)
    tables = [f"results/{name}.tsv" for name in ("scores", "ranking", "shares", "evaluation")]
    for name in [RECORD, INDEX, *tables, *(name for name in files if name.startswith("inputs"))]:
        rest = {other: content for other, content in files.items() if other != name}
        for changed in rest, rest | {name: ""}:
            with pytest.raises(InputError, match=name):
                prepared(zipped(tmp_path / "a.zip", changed), corpus)


def test_a_missing_or_wrong_key_gives_no_traceback(corpus, tmp_path):
    shutil.unpack_archive(FORMER, folder := tmp_path / "open")
    record, refused = json.loads((folder / RECORD).read_text()), set()
    for holder in record, record["config"], record["config"]["data"]:
        for key, value in list(holder.items()):
            for wrong in {}, {key: None}, {key: [1]}, {key: {"a": 1}}:
                holder.pop(key, None)
                holder |= wrong
                (folder / RECORD).write_text(json.dumps(record))
                try:
                    prepared(folder, corpus)
                except InputError:
                    refused.add(key)
            holder[key] = value
    assert refused > {"config", "checksums", "versions", "format_version", "data", "models", "path"}


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_would_unpack_to_a_huge_size_is_refused(tmp_path, method):
    files = members(FORMER) | {f"results/{n}.tsv": bytes(10**7) for n in range(6)}
    path = zipped(tmp_path / "a.zip", files, method)
    for outer in path, zipped(tmp_path / "b.zip", {"a.zip": path.read_bytes()}):
        with pytest.raises(InputError, match="would unpack to 60 MB"):
            opened(outer, tmp_path / "theirs")
    assert not (tmp_path / "theirs").exists()


def test_no_member_lands_outside_the_folder(tmp_path):
    with pytest.raises(InputError, match="outside its folder"):
        opened(zipped(tmp_path / "a.zip", members(FORMER) | {"../../x": ""}), tmp_path / "theirs")


def test_an_archive_that_was_zipped_again_is_found(study, corpus, tmp_path):
    inside = {f"my study/{name}": content for name, content in members(study.zip).items()}
    for path in (
        zipped(tmp_path / "a.zip", inside | {f"__MACOSX/my study/{RECORD}": ""}),
        zipped(tmp_path / "b.zip", {"my study/bare.zip": study.zip.read_bytes()}),
        write_files(tmp_path / "folder", inside),
    ):
        assert prepared(path, corpus)["config"]["data"]["path"] == str(corpus)


def test_an_archive_chooses_no_place_to_write_to_or_to_fetch_from(corpus, tmp_path):
    compute = {"cache": str(tmp_path / "public"), "device": "cuda:7"}
    path = with_config(tmp_path / "a.zip", compute=compute)
    assert "Error" not in repeat(in_folder(tmp_path / "theirs"), path, corpus)
    assert not (tmp_path / "public").exists()
    reference = {"dataset": "dwug_en", "url": "https://mirror.example/a.zip", "path": "/a.zip"}
    config = prepared(with_config(tmp_path / "b.zip", reference=reference), corpus)["config"]
    assert (config["reference"]["url"], config["reference"]["path"]) == (None, None)


@pytest.mark.parametrize(
    "keys",
    [
        lambda path: {"senses": path},
        lambda path: {"targets": path},
        lambda path: {"gold": {"g": {"graded": path}}},
        lambda path: {"reference": {"format": "text", "paths": {"a": path}}},
        lambda path: {"models": {"svd": {"kind": "word2vec", "path": path}}},
        lambda path: {"models": {"svd": {"kind": "sense_tuned", "train": {"leave_out": [path]}}}},
    ],
)
def test_an_archive_chooses_no_file_to_read(corpus, tmp_path, keys):
    (secret := tmp_path / "secret.txt").write_text("plant\t1")
    climb = "../" * 30 + str(secret)[1:]
    for path in str(secret), climb, f"inputs/{climb}", f"sensedrift:resources/{climb}":
        with pytest.raises(InputError, match=r"(does not hold|lacks) \S*secret.txt"):
            prepared(with_config(tmp_path / "a.zip", **keys(path)), corpus)


def test_an_archive_has_no_other_file_hashed(corpus, tmp_path):
    record = json.loads((files := members(FORMER))[RECORD])
    record["checksums"] |= dict.fromkeys([__file__, "texts.csv/../../a", "~/a"], "0")
    path = zipped(tmp_path / "a.zip", files | {RECORD: json.dumps(record)})
    places = prepared(path, corpus)["checksums"]
    assert all(Path(place).resolve().is_relative_to(tmp_path / "theirs") for place in places)


def test_plugins_run_only_when_they_are_trusted(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("sensedrift.plugins.names", lambda _: ["mine"])
    plugin = {"kind": "plugin", "name": "mine", "options": {"log": "a.txt"}}
    for changes in {"models": {"svd": plugin}}, {"change": {"measure": "mine"}}:
        path = with_config(tmp_path / "a.zip", **changes)
        with pytest.raises(InputError, match=r"would run plugins: mine.*--trust"):
            prepared(path, corpus)
        assert "mine" in str(prepared(path, corpus, trust=True)["config"][next(iter(changes))])


def test_a_newer_layout_is_refused(tmp_path):
    index = json.dumps({"format_version": 2, "layout": 99, "with_text": False})
    with pytest.raises(InputError, match="newer sensedrift"):
        opened(zipped(tmp_path / "a.zip", members(FORMER) | {INDEX: index}), tmp_path)
