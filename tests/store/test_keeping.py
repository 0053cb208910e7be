"""No run loses a file of the user's, or another study."""

import shutil
import tarfile
from pathlib import Path

import pytest
import yaml
from projects import (
    SVD,
    TESTS,
    Project,
    documents,
    small_project,
    start_until,
    write_csv,
    write_files,
)

import sensedrift
from sensedrift.errors import InputError
from sensedrift.layout import DEMO, PIPELINE
from sensedrift.store.files import sha256
from sensedrift.store.publishing import Publisher
from sensedrift.study import results_folder
from sensedrift.study.results_folder import Identity

SNAKEMAKE = ["snakemake", "-c1", "-s", PIPELINE / "Snakefile"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keeping") / "project"
    return small_project(folder, models={"svd": SVD}, experiments=["graded_change"]).run()


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def kept(project):
    found = contents(project.folder / "results/kept")
    return {Path(*path.parts[1:]).as_posix(): content for path, content in found.items()}


def former_studies(project):
    return sorted(project.folder.glob("results_*"))


@pytest.mark.parametrize("name", ["scores.tsv", "run.json", "report/words/notes.docx", "cache/a"])
def test_a_results_folder_of_the_users_own_is_refused_untouched(tmp_path, name):
    project = small_project(write_files(tmp_path, {f"results/{name}": '{"config": 1}'}))
    compare = [
        "sensedrift",
        "compare",
        "texts.csv",
        shutil.copy(tmp_path / "texts.csv", tmp_path / "b.csv"),
    ]
    commands = [["sensedrift", word] for word in ("run", "check", "clean")] + [compare, SNAKEMAKE]
    for program in commands if name == "scores.tsv" else commands[:1]:
        result = project.call(program=program)
        assert result.returncode == 1
        assert "sensedrift did not make it" in result.stderr
        assert contents(tmp_path / "results") == {Path(name): b'{"config": 1}'}


def test_saved_and_edited_files_are_kept_and_the_results_made_anew(base, tmp_path):
    project, results = base.copy(tmp_path / "p"), tmp_path / "p/results"
    (page,) = results.glob("report/words/tree-*")
    edited = [
        "senses.tsv",
        "report/index.html",
        f"report/words/{page.name}",
        "experiments/graded_change.tsv",
    ]
    saved = ["report/words/chart.svg", "report/words/mine.html", "experiments/notes.txt"]
    write_files(results, {name: name for name in edited + saved})
    project.config |= {"targets": ["plant", "river"], "experiments": []}
    assert "Kept results/" in project.run().output
    assert kept(project) == {name: name.encode() for name in edited}
    assert all((results / name).read_text() == name for name in saved)
    assert len(list(results.glob("report/words/*-*.html"))) == 2
    assert len(sensedrift.load(project.folder).table("senses")) == 120
    assert not former_studies(project)


def test_an_edit_made_while_the_run_is_under_way_is_kept(base, tmp_path):
    project = base.copy(tmp_path / "p", seed=1)
    run = start_until(project, "uses")
    write_files(project.folder, {"results/senses.tsv": "mine"})
    assert run.wait() == 0
    assert kept(project) == {"senses.tsv": b"mine"}


def test_a_damaged_table_and_a_missing_page_are_made_again(base, tmp_path):
    project = base.copy(tmp_path / "p").run()
    (page,) = project.folder.glob("results/report/words/tree-*")
    page.unlink()
    assert project.run() and page.exists()
    write_files(project.folder, {"results/senses.tsv": "model"})
    assert project.run().tables["senses.tsv"] == base.tables["senses.tsv"]
    assert "Nothing to be done" in project.run().output


def test_a_trained_adapter_is_never_discarded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adapter, said = Path("results/adapters/mine.safetensors"), []
    for weights in "first", "second", "third":
        file = (
            write_files(Path("job"), {"adapters/mine.safetensors": weights})
            / "adapters/mine.safetensors"
        )
        Publisher(Path(), said.append).publish(
            Path("job"), Path("job"), {str(adapter): sha256(file)}
        )
    assert adapter.read_text() == "third"
    assert sorted(contents(tmp_path / "results/kept").values()) == [b"first", b"second"]
    assert len(said) == 2


def test_another_corpus_moves_the_study_aside_whole(base, tmp_path):
    project = base.copy(tmp_path / "p", data={"format": "table", "path": "other.csv"})
    write_csv(project.folder / "other.csv", documents(seed=1))
    write_files(project.folder, {"results/report/words/chart.svg": "mine"})
    project.run("--dry-run").call(program=["sensedrift", "check"])
    assert not former_studies(project)
    project.run()
    (former,) = former_studies(project)
    assert f"That is now in {former}" in project.output
    assert (former / "report/words/chart.svg").read_text() == "mine"
    assert all((former / name).read_bytes() == text for name, text in base.tables.items())
    assert sensedrift.load(former).uses("plant").equals(sensedrift.load(base.folder).uses("plant"))
    assert project.tables != base.tables
    assert Project(tmp_path / "again").run(str(former / "run.json")).tables == base.tables


def test_compare_keeps_the_former_comparison_and_its_config(tmp_path, monkeypatch):
    from sensedrift.cli.configs import comparison
    from sensedrift.cli.running import planned_comparison
    from sensedrift.config.loading import load_config

    def compare(old, new):
        settings = comparison(tmp_path / old, tmp_path / new, ["plant"], None)
        planned_comparison(settings | {"models": {"svd": SVD}}, tmp_path)

    write_files(
        tmp_path, {f"{name}/1.txt": f"A plant {name}." for name in "abc"} | {"d.txt": b"\xff"}
    )
    compare("a", "b")
    write_files(tmp_path, {"results/ranking.tsv": "first", "b/2.txt": "More."})
    compare("a", "b")
    first = (config := tmp_path / "results/compare.yaml").read_text()
    assert yaml.safe_load(first)["data"]["paths"] == {"old": "a", "new": "b"}
    with pytest.raises(InputError):
        compare("a", "d.txt")
    assert (config.read_text(), list(tmp_path.glob("results_*"))) == (first, [])
    compare("a", "c")
    (former,) = tmp_path.glob("results_*")
    assert contents(former) == {Path("ranking.tsv"): b"first", Path("compare.yaml"): first.encode()}
    for file, new in (former / "compare.yaml", "b"), (shutil.copy(config, tmp_path), "c"):
        assert load_config(Path(file)).data.paths["new"] == tmp_path / new


@pytest.mark.parametrize(
    ("files", "same"),
    [
        ({"t/1": "a", "t/2": "b", "t/3": "c", "t/4": "new"}, True),
        ({"t/1": "x", "t/2": "y", "t/3": "z"}, True),
        ({"moved/1": "a", "moved/2": "b", "moved/3": "c"}, True),
        ({"t/1": "a", "t/2": "b"}, True),
        ({"t/7": "x", "t/8": "y", "t/3": "c"}, False),
        ({"other/1": "x", "other/2": "y", "other/3": "z"}, False),
    ],
)
def test_edited_added_and_moved_text_is_the_same_study(files, same):
    def study(files, demo=False):
        data = {"path": Path(next(iter(files))).parent, "paths": {}}
        return Identity.of(data, files, Path(), demo=demo)

    former = study({"t/1": "a", "t/2": "b", "t/3": "c"})
    assert study(files).continues(former) == same
    assert not study(files, demo=True).continues(former)


def test_plain_snakemake_runs_the_config_beside_it(base, tmp_path):
    project = base.copy(tmp_path / "p", targets=["plant", "hammer"])
    assert project.call(program=SNAKEMAKE).returncode == 0
    assert set(project.table("ranking")["target"]) == {"plant", "hammer"}


def test_the_demo_runs_only_where_there_is_no_config_and_no_other_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert results_folder.usual_configs(tmp_path, PIPELINE, {}) == [DEMO]
    plan = Project(tmp_path, data={"format": "sotu"}, targets=["war"], models={"s": SVD}).plan()
    (tmp_path / "config.yaml").rename(own := tmp_path / "Config.yml")
    assert results_folder.usual_configs(tmp_path, PIPELINE, {}) == [own]
    own.unlink()
    results_folder.begin(plan.model_copy(update={"demo": True}), Publisher(tmp_path, print))
    assert results_folder.usual_configs(tmp_path, PIPELINE, {}) == [DEMO]
    results_folder.begin(plan, Publisher(tmp_path, print))
    with pytest.raises(InputError, match="the demo would replace"):
        results_folder.usual_configs(tmp_path, PIPELINE, {})


def unpacked(name, folder):
    with tarfile.open(TESTS / "stored" / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return Project(folder, **yaml.safe_load((folder / "config.yaml").read_text()))


@pytest.fixture
def format_1(tmp_path):
    """A study as the commit 33ee39b stored it, without its cache."""
    return unpacked("format_1", tmp_path / "p")


def test_a_study_of_release_0_2_opens_whole_and_is_computed_anew_once(tmp_path):
    """The commit 6e06ea2 stored it. Its jobs' folders were Snakemake's own outputs."""
    project = unpacked("format_2", tmp_path / "p")
    run, senses = sensedrift.load(project.folder), project.table("senses")
    assert run.record["versions"]["sensedrift"] == "0.2.0"
    assert (len(run.occurrences("plant")), run.vectors("plant").shape) == (48, (20, 6))
    assert "mine" in set(run.uses("plant")["sense_name"])
    assert run.rescore()["score"].notna().all()
    assert "computed anew, once" in project.run().output
    assert project.table("senses")["use_id"].equals(senses["use_id"])
    assert "mine" in set(project.table("senses")["sense_name"])
    assert not (
        kept(project) or former_studies(project) or [*tmp_path.glob("p/results/work/**/.snake*")]
    )
    assert "computed anew" not in project.run("--forcerun", "tables").output


def test_a_study_of_format_1_opens_whole(format_1):
    run = sensedrift.load(format_1.folder)
    assert run.record["versions"]["sensedrift"] == "0.1.0"
    assert run.table("scores")["chance"].dtype == float
    assert run.table("ranking")["target"].tolist() == run.targets == ["plant", "river", "tree"]
    assert (len(run.uses("plant")), run.vectors("plant").shape) == (24, (24, 6))
    assert "Sense 1" in format_1.call(program=["sensedrift", "show", "plant"]).stdout
    assert "72 uses" in format_1.call(program=["sensedrift", "export"]).stderr


def test_a_study_of_format_1_is_ours_and_is_repeated_without_loss(format_1):
    before = format_1.tables
    senses = format_1.table("senses")
    assert format_1.run("results/run.json").table("senses")[list(senses)].equals(senses)
    assert "checksum" not in format_1.output
    (former,) = former_studies(format_1)
    assert f"computed anew. That study is kept in {former}" in format_1.output
    assert all((former / name).read_bytes() == text for name, text in before.items())
    assert sensedrift.load(former).vectors("plant").shape == (24, 6)
    assert not kept(format_1)


def test_a_rerun_of_format_1_drops_its_stale_pages_and_keeps_a_saved_chart(format_1):
    words = write_files(format_1.folder / "results/report/words", {"chart.svg": "mine"})
    format_1.config["targets"].remove("tree")
    format_1.run()
    assert sorted(file.name[:5] for file in words.glob("[!.]*")) == ["chart", "plant", "river"]


FAILING_CLUSTER = """
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True, job_deploy_sources=False, implies_no_shared_fs=False
)

class Executor(RemoteExecutor):
    def run_job(self, job):
        self.report_job_error(SubmittedJobInfo(job), msg="cancelled in the queue")

    async def check_active_jobs(self, active_jobs):
        return
        yield

    def cancel_jobs(self, active_jobs):
        pass
"""


def test_a_job_that_fails_on_a_cluster_deletes_no_edited_table(base, tmp_path):
    project = base.copy(tmp_path / "p").run()
    write_files(project.folder, {"results/ranking.tsv": "mine"})
    plugin = {"snakemake_executor_plugin_failing/__init__.py": FAILING_CLUSTER}
    project.warm, project.prefix = (
        False,
        ["env", f"PYTHONPATH={PIPELINE / 'src'}:{write_files(tmp_path / 'site', plugin)}"],
    )
    assert project.call("--executor", "failing", "--jobs", "2").returncode == 1
    assert "cancelled in the queue" in (project.folder / "results/logs/snakemake.log").read_text()
    assert project.tables == base.tables | {"ranking.tsv": b"mine"}
