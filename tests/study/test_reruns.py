"""The same config gives the same results, however the run came to it."""

import json
import shutil

from projects import BERT, SVD, Project, documents, small_project, write_csv, write_wug

CLEAN = ("sensedrift", "clean")


def test_cores_shards_and_target_order_change_no_byte(small, tmp_path):
    project = small_project(tmp_path, targets=small.config["targets"][::-1])
    project.config["compute"] |= {"shards": 2, "count_jobs": 2}
    assert project.run("--cores", "2").tables == small.tables
    assert len(small.tables) == 11


def test_going_back_to_a_former_config_is_free(small, tmp_path):
    project = small.copy(tmp_path / "edited", uses_per_period=7, primary="svd", seed=1)
    project.set("models.bert.layers", [1])
    assert project.run().tables != small.tables
    project.config = small.config
    assert "From cache  Clustering" in project.run("--dry-run").output
    assert project.run().computed == {}
    assert project.tables == small.tables
    assert not [*project.folder.glob("results_*"), *project.folder.glob("results/kept")]


def test_what_is_removed_leaves_the_results(small, tmp_path):
    project = small.copy(tmp_path / "p", experiments=["graded_change"]).run()
    project.config |= {"experiments": [], "targets": ["plant", "river"], "models": {"svd": SVD}}
    assert project.run().computed.keys() == {"describe", "assess", "score", "present"}
    assert project.tables.keys() == small.tables.keys()
    report = (project.folder / "results/report/index.html").read_bytes()
    assert not any(
        w in text for w in (b"tree", b"w2v") for text in [report, *project.tables.values()]
    )


def test_a_changed_file_recomputes_what_depends_on_it(small, tmp_path):
    project = small.copy(tmp_path / "p")
    (project.folder / "graded.txt").write_text("plant\t0\nriver\t1\nteacher\t2\n")
    assert project.run().computed == {}
    assert [name for name, text in project.tables.items() if text != small.tables[name]] == [
        "evaluation.tsv"
    ]
    write_csv(project.folder / "texts.csv", documents(seed=1))
    assert "Reading data: changed on disk: texts.csv" in project.run("--dry-run").output
    assert project.run().computed == small.computed


def test_results_without_snakemakes_records_are_not_taken_as_current(small, tmp_path):
    project = small.copy(tmp_path / "p").run()
    shutil.rmtree(project.folder / ".snakemake")
    project.set("clustering.max_senses", 2)
    files = set(project.folder.glob("results/work/**/*.parquet"))
    assert "Clustering" in project.run("--dry-run").output
    assert all(file.exists() for file in files)
    assert project.run().computed == {"cluster": 5, "score": 5} | dict.fromkeys(
        ["assess", "describe", "present"], 2
    )
    assert project.table("senses")["sense"].max() == 1


def test_a_dry_run_says_what_and_why_and_computes_nothing(small, tmp_path):
    project = small.copy(tmp_path / "p").run()
    assert project.run("--dry-run").output == "Nothing to be done.\n"
    record = project.record
    project.set("models.svd.window", 3)
    project.set("targets", ["plant", "river", "teacher", "hammer"])
    lines = project.run("--dry-run").output.splitlines()
    assert "Compute     Counting co-occurrences: window: 20 → 3" in lines
    assert "Compute     Finding uses, targets: targets: added hammer, removed tree" in lines
    assert 'Compute     SVD for svd: follows "Counting co-occurrences"' in lines
    assert not any("Reading data" in line or "Training" in line for line in lines)
    assert project.record == record


def test_the_record_repeats_the_run_and_names_what_differs(small, tmp_path):
    elsewhere = Project(tmp_path / "elsewhere", nonsense=1)
    assert elsewhere.run(str(small.folder / "results/run.json")).tables == small.tables
    assert "Warning" not in elsewhere.output

    moved = small.copy(tmp_path / "moved", nonsense=1)
    (moved.folder / "graded.txt").write_text("plant\t0\nriver\t1\n")
    record = moved.record
    record["versions"]["numpy"] = "0.1"
    (moved.folder / "results/run.json").write_text(json.dumps(record))
    assert moved.run("results/run.json").computed == {}
    checksum, version = moved.record["warnings"]
    assert "the checksum of graded.txt differs" in checksum
    assert "numpy" in version
    assert checksum in moved.output

    (moved.folder / "results/run.json").unlink()  # as by a kill while it is written
    assert checksum in moved.run("results/run.json").output


def test_the_record_holds_every_setting(tmp_path):
    from sensedrift.study.planning.from_record import plan_from

    project = Project(
        tmp_path,
        data={"format": "wug", "path": "graphs"},
        lemmatize=False,
        models={"null": BERT | {"layers": [-1]}},
        layers={"model": "null", "sets": [[0], [1, -1]]},
        pseudowords={"pairs": "data"},
    )
    write_wug(tmp_path / "graphs")
    recorded = plan_from([project.run().folder / "results/run.json"], tmp_path)
    # The record names the precision that the config left to the machine.
    assert recorded == project.plan().model_copy(update={"auto_precision": False})


def test_clean_drops_unused_cache_entries_and_nothing_else(small, tmp_path):
    project = small.copy(tmp_path / "p", clustering={"max_senses": 2})
    project.set("models.svd.gamma", 0.5)
    project.run()
    results = project.folder / "results"
    (results / "cache" / "svd" / "notes.txt").write_text("mine")

    def files():
        return {p: p.stat().st_mtime_ns for p in project.folder.rglob("*") if p.is_file()}

    before = files()
    assert "Would drop" in project.call("--dry-run", program=CLEAN).stderr
    assert files().keys() == before.keys()
    assert project.call(program=CLEAN).returncode == 0
    gone = {path.relative_to(results).parts[:2] for path in before.keys() - files().keys()}
    assert gone == {
        ("cache", stage)
        for stage in "assess cluster context_sums describe svd jobs score present".split()  # noqa: SIM905
    }
    assert (results / "cache" / "svd" / "notes.txt").exists()
    assert len(list(results.glob("cache/cluster/*"))) == 15

    shutil.rmtree(results / "work")
    assert "not known" in project.call(program=CLEAN).stderr
    assert project.run().computed == {}
    assert project.stage("cluster")["jobs"] == 3


def test_one_more_word_leaves_the_other_words_files_alone(small, tmp_path):
    project = small.copy(tmp_path / "p").run()
    files = list(project.folder.glob("results/work/**/tree-*.parquet"))
    before = [file.stat().st_ctime_ns for file in files]
    project.config["targets"].append("hammer")
    assert set(project.run().computed.values()) == {1}
    assert len(files) > 10 and [file.stat().st_ctime_ns for file in files] == before
    (page,) = project.folder.glob("results/report/words/plant-*")
    assert "Its score is number 1 of 5." in page.read_text("utf-8")
