"""After an accident, the same command ends with the right results."""

import random

import pytest
from filelock import FileLock, Timeout
from projects import SVD, documents, small_project, start_until, wait_for, write_csv

from sensedrift.engine import failures, journal
from sensedrift.layout import LOCK, PIPELINE
from sensedrift.study.lock import lock


def test_a_run_survives_being_killed_in_one_stage_after_another(small, tmp_path):
    project = small_project(tmp_path)
    for stage in ("ingest", "word2vec", "svd", "cluster", "score", "report"):
        start_until(project, stage).kill()
    assert project.run().tables == small.tables
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_killed_job_keeps_its_finished_targets_and_does_not_outlive_the_command(tmp_path):
    project = small_project(tmp_path, models={"svd": SVD}, uses_per_period=500)
    write_csv(tmp_path / "texts.csv", documents(per_period=30) * 8)
    run = project.start()

    def finished():
        return len(list(tmp_path.glob("results/cache/cluster/*.parquet")))

    wait_for(finished)
    run.kill()
    with FileLock(tmp_path / LOCK, timeout=60):  # Only the dead run's end frees it.
        kept = finished()
    assert 0 < kept < 5
    computed = project.run().computed
    assert computed.pop("assess", 0) <= 5  # These can come before the clustering, or after.
    assert computed.pop("condition", 0) <= 1
    assert computed == {"cluster": 5 - kept, "describe": 5, "present": 5, "score": 5}


def test_deleted_and_truncated_files_are_made_again(small, tmp_path):
    project, rng = small.copy(tmp_path / "p").run(), random.Random(0)
    for folder in ("cache", "work"):
        for file in rng.sample(sorted((project.folder / "results" / folder).rglob("*.*")), 30):
            if rng.random() < 0.5:
                file.unlink()
            else:
                file.write_bytes(file.read_bytes()[: rng.choice([0, 40])])
    assert project.run().tables == small.tables


def test_a_truncated_cache_file_costs_one_target(small, tmp_path):
    project = small_project(tmp_path, models={"svd": SVD}).run()
    tables, entry = project.tables, next(tmp_path.glob("results/cache/context_sums/*"))
    entry.write_bytes(entry.read_bytes()[:100])  # Its links in work/ are cut short with it.
    assert project.run().computed == {"context_sums": 1}
    assert project.tables == tables


def test_a_full_disk_is_named_and_loses_nothing(small, tmp_path, small_disk):
    project = small_project(tmp_path)
    for kilobytes in (40, 300, 600, 900, 1200):
        small_disk(kilobytes)
        result = project.call()
        assert result.returncode == 1
        assert "the disk or your quota is full" in result.stderr.splitlines()[-1]
        assert "Traceback" not in result.stderr
    small_disk(100_000)
    assert project.run().tables == small.tables
    assert "ingest" not in project.computed


def test_a_second_run_is_refused(tmp_path):
    project = small_project(tmp_path)
    snakemake = ["snakemake", "-c1", "-s", PIPELINE / "Snakefile", "--configfile", "config.yaml"]
    with lock(tmp_path):
        for program in (["sensedrift", "run"], ["sensedrift", "clean"], snakemake):
            result = project.call(program=program)
            assert result.returncode == 1
            assert result.stderr.startswith(f"Error: another run is using {tmp_path}.")


def test_a_run_holds_its_folder_and_ignores_edits_of_its_config(small, tmp_path):
    project = small_project(tmp_path)
    run = start_until(project, "ingest")
    project.set("clustering.max_senses", 2)
    project.save()
    with pytest.raises(Timeout):
        FileLock(tmp_path / LOCK).acquire(blocking=False)
    assert run.wait() == 0
    assert project.tables == small.tables


def test_a_file_that_changes_during_a_run_poisons_no_cache(tmp_path):
    project = small_project(tmp_path, models={"svd": SVD})
    project.plan().write(plan := tmp_path / "plan.json")
    write_csv(tmp_path / "texts.csv", documents(seed=1))
    snakemake = ["snakemake", "-c1", "-s", PIPELINE / "Snakefile", "--config", f"plan={plan}"]
    assert "texts.csv has changed since this run began" in project.call(program=snakemake).stderr
    assert not list(tmp_path.glob("results/cache/ingest/*"))


def test_a_failed_job_shows_its_cause_and_its_log(tmp_path):
    project = small_project(tmp_path, models={"w2v": {"kind": "word2vec", "path": "vectors.txt"}})
    (tmp_path / "vectors.txt").write_bytes(b"2 2\nleaf 1 0\nro\xfft 0 1\n")
    result = project.call()
    assert result.returncode == 1
    (line,) = (line for line in result.stderr.splitlines() if not line.startswith("["))
    assert "vectors.txt" in line
    assert "unicode_errors" in line
    assert "unicode_errors" in (tmp_path / line.split("The log is ")[1]).read_text()


@pytest.mark.parametrize(
    ("message", "log", "expected"),
    [
        ("None", "", '"Clustering" was killed'),
        ("None", "Traceback\nImportError: torch", '"Clustering" failed with ImportError: torch'),
        ("SLURM status is: 'TIMEOUT'.", "", '"Clustering" ended in Slurm with TIMEOUT'),
        ("SLURM sbatch failed. The error message was 'a\nb'.", "", "was refused by Slurm: a b"),
    ],
)
def test_a_job_that_dies_silently_has_a_cause_too(tmp_path, message, log, expected):
    (tmp_path / "b.log").write_text(log)
    events = [
        {"log": "a.log", "time": 2, "event": "done"},
        {"log": "a.log", "time": 1, "event": "failed", "text": "A retry has mended this."},
        {"log": "b.log", "time": 3, "event": "start", "title": "Clustering"},
    ]
    chatter = "".join(
        f"Error in rule cluster:\n    message: {text}\n    jobid: 1\n    log: {name}.log (check)\n"
        for name, text in [("a", "None"), ("b", message)]
    )
    assert expected in failures.cause(events, chatter, tmp_path)
    assert failures.cause(events, chatter, tmp_path).endswith("b.log")


def test_the_step_of_a_batch_that_ran_out_of_time_is_named(tmp_path):
    events = [
        {"log": "a.log", "time": 1, "event": "done"},
        {"log": "c.log", "time": 2, "event": "start", "title": "Clustering"},
    ]
    chatter = "Error in group batch0\n    message: SLURM status is: 'TIMEOUT'.\n    jobs:\n"
    chatter += "".join(f"        rule x:\n            log: {name}.log (check)\n" for name in "abc")
    assert '"Clustering" ended in Slurm with TIMEOUT' in failures.cause(events, chatter, tmp_path)


def test_a_new_journal_is_empty_and_keeps_the_folder_that_readers_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    journal.begin(tmp_path)
    journal.Writer("embed", "Embedding", tmp_path / "log").write("start")
    monkeypatch.setattr("os.rmdir", lambda *_, **options: pytest.fail("the folder was removed"))
    journal.begin(tmp_path)
    assert not list(journal.Reader().news())


def test_a_reader_that_has_read_the_last_runs_journal_gets_all_of_the_next(tmp_path):
    reader = journal.Reader(tmp_path)
    for texts in ["a long line"] * 3, ["b"], ["c"] * 9:
        journal.begin(tmp_path)
        for text in texts:
            journal.Writer("embed", "Reading", tmp_path / "log", tmp_path).tell(text)
        assert [event["text"] for event in reader.news()] == texts
        assert not list(reader.news())


@pytest.mark.parametrize("damaged", ["run.json", "work/described/*/0/plant*"])
def test_a_damaged_study_is_refused_in_a_line_that_names_the_file(small, tmp_path, damaged):
    project = small.copy(tmp_path / "copy")
    (file,) = (project.folder / "results").glob(damaged)
    file.write_text("{}")
    (file.parent / ".manifest.json").unlink(missing_ok=True)
    result = project.call("plant", program=("sensedrift", "show"))
    assert result.returncode == 1 and f"{file.name} is damaged" in result.stderr
    assert "Traceback" not in result.stderr
