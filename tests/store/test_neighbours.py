"""Other people's files, locks and accounts, in the folders that we share with them."""

import os
import subprocess
import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from projects import SVD, small_project, write_files
from safetensors.numpy import load_file, save_file

from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.store.cache import Cache
from sensedrift.store.checksums import checksums
from sensedrift.store.manifests import Checksums

HEX, GROUP = "0123456789abcdef" * 2, 54320
USERS_FILES = {
    "jobs/ukwac.json": '{"entries": []}',
    f"jobs/{HEX}.json": '{"entries": []}',
    f"texts/{HEX}": "named after its MD5",
    f"texts/{HEX}-{HEX}/manifest.json": "[]",
    f"texts/01/{HEX}/letter.txt": "",
    f"svd/{HEX}.parquet": "cut short",
    "studies/pilot/claims.txt": "Wörter",
    "survey/answers.json": "{}",
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("neighbours") / "study", models={"svd": SVD})
    project.set("compute.cache", "lab")
    return project.run()


@pytest.mark.parametrize("name", [*USERS_FILES, "checksums.json"])
def test_a_users_folder_is_no_cache_whatever_its_files_are_called(tmp_path, name):
    write_files(tmp_path / "mine", {name: USERS_FILES.get(name, '{"a.txt": "ff"}')})
    with pytest.raises(InputError, match="holds other files"):
        small_project(tmp_path, compute={"cache": "mine"}).plan()


def test_clean_drops_only_what_bears_our_mark(study):
    cache = write_files(study.folder / "lab", USERS_FILES)
    pd.DataFrame({"year": [1850]}).to_parquet(table := cache / f"texts/{HEX}-{HEX}.parquet")
    save_file({"w": np.ones(1)}, weights := cache / f"texts/{HEX}.safetensors")
    theirs = [table, weights, *(cache / name for name in USERS_FILES)]
    (former,) = cache.glob("svd/*-*")
    study.set("models.svd.dimensions", 4)
    result = study.run().call(program=["sensedrift", "clean"])
    assert (result.returncode, former.exists()) == (0, False), result.stderr
    assert [path for path in theirs if not path.exists()] == []


@pytest.mark.parametrize("as_module", [False, True])
def test_a_dead_runs_locks_go_and_another_workflows_stay(study, as_module):
    theirs = {"0.input.lock": "reads/a.fq\n", "0.output.lock": "results/mapped/a.bam\n"}
    dead = {"1.input.lock": "results/work/uses/0\n", "1.output.lock": "results/work/record\n"}
    locks = write_files(study.folder / ".snakemake/locks", theirs | dead)
    snakefile = f"""configfile: "config.yaml"
module sd:
    snakefile: "{PIPELINE / "workflow/Snakefile"}"
    config: config
use rule * from sd
"""
    write_files(study.folder, {"Snakefile": snakefile})
    program = ["snakemake", "-c1", "all"] if as_module else ["sensedrift", "run"]
    result = study.call("--forcerun", "record", program=program)
    assert result.returncode == 0, result.stderr
    assert {file.name: file.read_text() for file in locks.iterdir()} == theirs


def as_account(uid, umask, work):
    """Whether it succeeds, in a process of a member of the group."""
    if not (child := os.fork()):
        try:
            os.setgroups([GROUP])
            os.setgid(uid)
            os.setuid(uid)
            os.umask(umask)
            work()
            os._exit(0)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(os.getuid() != 0, reason="acting as two accounts needs root")
@pytest.mark.parametrize("umask", [0o002, 0o022, 0o077], ids=oct)
def test_two_accounts_share_trained_weights_whatever_their_umask(umask):
    def train(folder):
        (folder / "inner").mkdir(parents=True)
        save_file({"w": np.ones(2)}, folder / "inner/model.safetensors")

    def first():
        checksums([Path(os.devnull)], shared)
        cache = Cache(shared.parent / "one", shared)
        with cache.alone_with(key, print):
            assert cache.find(key, Checksums()) is None
            cache.store(key, "", train, Checksums())

    def second():
        cache = Cache(shared.parent / "two", shared)
        with cache.alone_with(key, print):
            entry = cache.find(key, Checksums())
        assert load_file(entry / "inner/model.safetensors")["w"].sum() == 2
        cache.store(key.with_name("f" * 32), "", train, Checksums())
        assert os.umask(0) == umask

    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        (shared := Path(name, "cache")).mkdir()
        os.chown(shared, 0, GROUP)
        subprocess.run(["chmod", "g+ws", shared], check=True)
        key = shared / "tune" / HEX
        assert as_account(GROUP + 1, umask, first)
        assert as_account(GROUP + 2, umask, second)
        made = [path for path in shared.rglob("*") if path.stat().st_mode & 0o060 != 0o060]
        assert made == []

        next(shared.glob(f"tune/{HEX}-*/inner/*")).chmod(0o600)  # It is then trained again.
        assert as_account(GROUP + 2, umask, first)
