"""Several studies on one cache."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from projects import SVD, small_project, write_files

import sensedrift
from sensedrift.errors import InputError

CLEAN = {"program": ["sensedrift", "clean"]}


@pytest.fixture(params=["the same disk", "another disk"])
def cache(request, tmp_path):
    if request.param == "the same disk":
        yield tmp_path / "cache"
        return
    if not Path("/dev/shm").is_dir() or Path("/dev/shm").stat().st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with TemporaryDirectory(dir="/dev/shm") as name:
        yield Path(name, "cache")


def test_two_studies_share_their_work_and_keep_it_through_a_clean_and_a_purge(tmp_path, cache):
    one, two = (small_project(tmp_path / name, models={"svd": SVD}) for name in "ab")
    one.set("compute.cache", str(cache))
    two.prefix = ["env", f"SENSEDRIFT_CACHE={cache}"]
    for run in [one.start(), two.start()]:
        assert (run.communicate(timeout=300)[1], run.returncode)[1] == 0
    assert one.tables == two.tables
    for stage in ("ingest", "cooccurrence", "svd"):
        assert sum(project.computed.get(stage, 0) for project in (one, two)) == 1
    assert str(cache) not in (one.folder / "results/run.json").read_text()

    for project in one, two:
        project.set("models.svd.dimensions", 4)
    assert "svd" in one.run().computed
    one.call(**CLEAN)
    assert len(list(cache.glob("svd/*"))) == 2
    assert "From cache  SVD" in two.run("--dry-run").output
    assert two.run().computed == {}
    two.call(**CLEAN)
    assert len(list(cache.glob("svd/*"))) == 1
    shutil.rmtree(one.folder / "results/work")
    assert one.run().computed == {}

    shutil.rmtree(cache)
    assert sensedrift.load(one.folder).vectors("plant").shape == (40, 4)
    assert one.run().tables == two.tables


def test_a_link_to_another_studys_own_cache_is_shared_as_safely(tmp_path):
    one, two = (small_project(tmp_path / name, models={"svd": SVD}) for name in "ab")
    (two.folder / "results/.sensedrift").mkdir(parents=True)
    (two.folder / "results/cache").symlink_to(one.run().folder / "results/cache")
    two.set("models.svd.dimensions", 4)
    assert "ingest" not in two.run().computed
    one.run("--forcerun", "record")
    for project in two, one:
        assert "Dropped 0 " in project.call(**CLEAN).stderr


def test_a_folder_with_other_files_is_no_cache(tmp_path):
    project = small_project(
        write_files(tmp_path, {"mine/notes.txt": ""}), compute={"cache": "mine"}
    )
    with pytest.raises(InputError, match="holds other files"):
        project.plan()
