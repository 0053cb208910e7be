"""Whatever was edited, forced, damaged or killed, the results are those of one fresh run."""

import json
import os
import random
import shutil

import pytest
from projects import SVD, documents, small_project, start_until, write_csv, write_files

import sensedrift
from sensedrift.store.tsv import write_tsv

SEQUENCES = int(os.environ.get("SENSEDRIFT_SEQUENCES", 3))
PLUGIN = {
    "mine.py": """
from pathlib import Path
import numpy as np

def model():
    rng = np.random.default_rng(0)
    if Path("mode.txt").read_text() == "noise":
        return lambda uses: rng.normal(size=(len(uses), 8))
    return lambda uses: [np.bincount([ord(c) % 32 for c in u.text], minlength=32) for u in uses]
""",
    "mine-1.dist-info/METADATA": "Name: mine\nVersion: 1\n",
    "mine-1.dist-info/entry_points.txt": "[sensedrift.models]\nmine = mine:model\n",
}
EDITS = [
    ("targets", ["tree", "hammer", "plant"]),
    ("targets", "discover"),
    ("discovery", {"count": 2, "min_uses": 4}),
    ("planted", []),
    ("periods.late", [1950, 1996]),
    ("uses_per_period", 7),
    ("random_words", 3),
    ("gold", {}),
    ("data.metadata", ["genre"]),
    ("models.other", SVD | {"window": 2, "standardize": True}),
    ("models.svd.alpha", 0.5),
    ("clustering.max_senses", 3),
    ("change.measure", "samd"),
    ("experiments", ["graded_change"]),
    ("experiments", []),
    ("compute.shards", 2),
    ("compute.count_jobs", 2),
    ("seed", 1),
]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("consistency") / "project"
    return small_project(folder, models={"svd": SVD}).run()


def published(project):
    results = project.folder / "results"
    pages = {str(p.relative_to(results)): p.read_bytes() for p in results.glob("report/**/*.html")}
    return project.tables | pages


def fresh(project, folder):
    other = project.copy(folder)
    other.path = project.path
    for name in ("results", ".snakemake"):
        shutil.rmtree(folder / name)
    return other.run()


def flip_a_bit(file, *, unnoticed=False):
    status, content = file.stat(), bytearray(file.read_bytes())
    content[len(content) // 3] ^= 1
    file.write_bytes(content)
    if unnoticed:
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def everything(folder):
    """But for the note that Snakemake leaves for itself after any dry run."""
    return {
        path: path.is_file() and (path.stat().st_mtime_ns, path.stat().st_size)
        for path in folder.rglob("*")
        if path.name not in ("latest.pkl", "locks")
    }


@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_random_edits_and_accidents_end_in_a_fresh_runs_bytes(base, tmp_path, seed):
    project, rng = base.copy(tmp_path / "p"), random.Random(seed)
    results = project.folder / "results"

    def edit_config():
        key, value = rng.choice(EDITS)
        project.set(key, value)
        if value == "discover":
            project.set("discovery", {"count": 2, "min_uses": 4})

    def edit_input():
        write_csv(project.folder / "texts.csv", documents(rng.randint(10, 13), rng.randrange(2)))

    def delete():
        paths = [p for p in sorted(results.rglob("*")) if ".sensedrift" not in p.parts]
        for path in rng.sample(paths, 6):
            shutil.rmtree(path, True) if path.is_dir() else path.unlink(missing_ok=True)

    def damage():
        files = sorted(results.glob("[cw]*/**/*.parquet"))
        for file in rng.sample(files, min(3, len(files))):
            flip_a_bit(file)

    def edit_study(study):
        target = rng.choice(study.targets)
        ids = list(study.word(target).uses["use_id"])
        listed = project.config["targets"]
        if (choice := rng.random()) < 0.5:
            senses = {use: rng.choice(["a", "b", "exclude"]) for use in rng.sample(ids, 3)}
            study.label(target, senses, act=rng.choice(["label", "split", "move"]))
        elif choice < 0.75 and isinstance(listed, list) and target in listed and study.targets[1:]:
            study.remove(target)
        else:
            study.add(rng.choice(["hammer", "leaf", "steel", "boat"]))
        return study.ranking

    def edit_live():
        return edit_study(sensedrift.open(project.save()))

    for _ in range(3):
        for action in rng.choices(
            [edit_config, edit_input, delete, damage, edit_live], [4, 1, 2, 1, 3], k=3
        ):
            action()
        forced = ["--forcerun", rng.choice(["ingest", "uses", "svd", "cluster", "score"])]
        project.run(*rng.choice([[], [], forced, ["--until", "cluster"]]))
    write_tsv([edit_live()], tmp_path / "ranking.tsv")
    assert project.run().tables["ranking.tsv"] == (tmp_path / "ranking.tsv").read_bytes()
    assert published(project) == published(fresh(project, tmp_path / "fresh"))


def test_all_that_follows_a_forced_stage_with_other_vectors_follows_them(tmp_path):
    project = small_project(tmp_path / "p", models={"m": {"kind": "plugin", "name": "mine"}})
    project.path = write_files(tmp_path / "site", PLUGIN)
    write_files(project.folder, {"mode.txt": "noise"})
    noise = project.run().table("ranking").set_index("target").loc["plant", "p"]
    write_files(project.folder, {"mode.txt": "letters"})
    project.run("--forcerun", "plugin_vectors")
    assert project.table("ranking").set_index("target").loc["plant", "p"] < 0.001 < noise
    assert published(project) == published(fresh(project, tmp_path / "fresh"))
    project.run("--forcerun", "plugin_vectors")
    assert project.computed == {"plugin_vectors": 5}  # Equal content stops there.


def test_a_new_metadata_column_embeds_and_counts_nothing(small, tmp_path):
    project = small.copy(tmp_path / "p")
    project.set("data.metadata", ["genre"])
    assert set(project.run().computed) == {
        *("ingest", "condition", "vocabulary", "text_sample", "uses", "describe", "assess"),
        *("score", "present"),
    }


def test_a_file_and_its_folder_name_documents_differently(tmp_path):
    project = small_project(tmp_path / "p", models={"svd": SVD})
    (project.folder / "texts").mkdir()
    shutil.move(project.folder / "texts.csv", project.folder / "texts/a.csv")
    project.set("data.path", "texts/a.csv")
    first = project.run().tables
    project.set("data.path", "texts")
    assert first != project.run().tables == fresh(project, tmp_path / "fresh").tables


def test_a_dry_run_changes_nothing_and_needs_no_lock(base, tmp_path):
    from sensedrift.study.lock import lock

    new = small_project(tmp_path / "new", models={"svd": SVD})
    project = base.copy(tmp_path / "p").run()
    project.set("targets", ["plant", "hammer"])
    flip_a_bit(next(project.folder.glob("results/work/svd/*/vectors.npy")))
    with lock(project.folder):
        for own in new, project:
            own.save()
            own.save = lambda: None
            before = everything(own.folder)
            assert "Compute     SVD for svd" in own.run("--dry-run").output.replace(
                "From cache", "Compute   "
            )
            assert everything(own.folder) == before


def test_a_dry_run_in_a_renamed_folder_blames_no_file(base, tmp_path):
    output = base.copy(tmp_path / "renamed").run("--dry-run").output
    assert "From cache  Reading data: its files have moved" in output
    assert "changed on disk" not in output


@pytest.mark.parametrize("pattern", ["context_sums/*.parquet", "svd/*/vectors.npy"])
@pytest.mark.parametrize("unnoticed", [False, True])
def test_a_flipped_bit_in_the_cache_is_noticed_and_made_again(base, tmp_path, pattern, unnoticed):
    project = small_project(tmp_path, models={"svd": SVD}).run()
    flip_a_bit(next(tmp_path.glob(f"results/cache/{pattern}")), unnoticed=unnoticed)
    project.run(*["--forcerun", "vectors" if "sums" in pattern else "context_sums"] * unnoticed)
    assert project.computed[pattern.partition("/")[0]] == 1
    assert ("A working file was damaged" in project.output) == unnoticed
    assert project.tables == base.tables


def test_python_reads_no_damaged_vectors(base, tmp_path):
    folder = base.copy(tmp_path / "p").folder
    flip_a_bit(next(folder.glob("results/work/vectors/*/0/plant-*")), unnoticed=True)
    with pytest.raises(sensedrift.InputError, match=r"plant-.* is damaged"):
        sensedrift.load(folder).vectors("plant")


def test_a_study_that_a_killed_run_has_begun_to_change_is_unfinished(base, tmp_path):
    project = base.copy(tmp_path / "p", targets=["plant", "hammer"])
    start_until(project, "tables").kill()
    assert "is unfinished" in project.call(program=["sensedrift", "show", "plant"]).stderr
    assert project.run().record["config"]["targets"][1]["name"] == "hammer"
    assert not list(project.folder.glob("results/former*"))


def test_an_experiment_of_its_own_leaves_a_finished_study_finished(base, tmp_path):
    project = base.copy(tmp_path / "p").run().run("config.yaml", "graded_change")
    assert len(sensedrift.load(project.folder).targets) == 4
    assert "experiments/graded_change.tsv" in project.run("--forcerun", "tables").tables
    project.set("seed", 1)
    assert project.run().tables.keys() == base.tables.keys()


def test_an_input_that_is_edited_after_it_was_read_stops_the_run(base, tmp_path):
    project = base.copy(tmp_path / "p", seed=1)
    run = start_until(project, "cluster")
    write_csv(project.folder / "texts.csv", documents(seed=1))
    assert "texts.csv has changed since this run began" in run.communicate()[1]
    assert not (project.folder / "results/run.json").exists()


def test_an_idle_run_starts_no_snakemake_and_old_settings_do_not_pile_up(base, tmp_path):
    project = base.copy(tmp_path / "p").run()
    before = everything(project.folder / ".snakemake")
    assert "1 of 4 words changed" in project.run().output
    assert everything(project.folder / ".snakemake") == before
    settings = len(list(project.folder.glob("results/work/settings/*")))
    project.set("seed", 1)
    assert len(list(project.run().folder.glob("results/work/settings/*"))) == settings


def test_the_record_and_the_command_name_the_code(base):
    from sensedrift.store.code import source_digest

    record = json.loads((base.folder / "results/run.json").read_text())
    assert record["code"]["digest"] == source_digest()
    words = base.call(program=["sensedrift", "--version"]).stdout.split()
    assert words[:2] == ["sensedrift", record["versions"]["sensedrift"]]
    assert words[2:] == list(filter(None, [record["code"]["commit"]]))
