"""Snakemake's own ways work: modules, merged configs, reports and lints."""

import re
import zipfile

import pytest
from projects import SVD, Project, small_project, write_files

import sensedrift
from sensedrift.layout import PIPELINE

SNAKEMAKE = ["snakemake", "-c1"]
OURS = [*SNAKEMAKE, "-s", PIPELINE / "Snakefile"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snakemake") / "project"
    return small_project(folder, models={"svd": SVD}, experiments=["graded_change"]).run()


@pytest.mark.parametrize("prefix", ["", "studies/one/"])
def test_it_runs_as_a_module_of_a_users_workflow(base, tmp_path, prefix):
    project = small_project(tmp_path, **base.config)
    snakefile = f"""
configfile: "config.yaml"
module sd:
    snakefile: "{PIPELINE / "workflow/Snakefile"}"
    config: config
    {f'prefix: "{prefix}"' * bool(prefix)}
use rule * from sd as sd_*
rule mine:
    default_target: True
    input: "{prefix}results/ranking.tsv", rules.sd_all.input
    output: "top.txt"
    shell: "head -n 2 {{input[0]}} > {{output}}"
onstart:
    print("mine")
"""
    write_files(tmp_path, {"Snakefile": snakefile, "scripts/__init__.py": ""})
    result = project.call("--quiet", "all", program=SNAKEMAKE)
    assert result.returncode == 0, result.stderr
    assert "\nplant\t" in (tmp_path / "top.txt").read_text()
    assert Project(tmp_path / prefix).tables == base.tables
    assert len(sensedrift.load(tmp_path / prefix).uses("plant")) == 40
    assert (tmp_path / "results").exists() != bool(prefix)
    assert "Nothing to be done" in project.call(program=SNAKEMAKE).stderr


@pytest.mark.parametrize("program", [OURS, ["sensedrift", "run"]])
def test_config_files_and_nested_overrides_merge(base, tmp_path, program):
    project = base.copy(tmp_path / "p")
    write_files(project.folder, {"cluster.yaml": "compute: {shards: 2}\ntargets: [plant, no]"})
    flags = ["--configfile", "config.yaml", "cluster.yaml", "--config", "models={svd: {window: 3}}"]
    result = project.call(*flags, program=program)
    assert result.returncode == 0, result.stderr
    config = project.record["config"]
    assert config["compute"].items() >= {"shards": 2, "precision": "float32"}.items()
    assert [target["name"] for target in config["targets"]] == ["plant", "no"]
    assert {n: (m["window"], m["dimensions"]) for n, m in config["models"].items()} == {
        "svd": (3, 6)
    }


def test_the_demo_does_not_leak_into_a_config_on_the_command_line(tmp_path):
    project = small_project(tmp_path)
    project.save = lambda: None
    given = [
        "data={format: table, path: texts.csv}",
        "targets=[plant]",
        "models={s: {kind: ppmi_svd}}",
    ]
    result = project.call("-n", "--config", *given, program=OURS)
    assert result.returncode == 0, result.stderr
    assert set(re.findall(r"Clustering for (\w+)", result.stdout + result.stderr)) == {"s"}


def test_snakemakes_report_holds_the_results(base, tmp_path):
    project = base.copy(tmp_path / "p").run().run("--report", "report.zip")
    names = " ".join(zipfile.ZipFile(project.folder / "report.zip").namelist())
    for name in (
        "ranking.tsv",
        "evaluation.tsv",
        "graded_change.tsv",
        "index.html",
        "words/plant-",
    ):
        assert name in names


def test_no_lint_is_left(base):
    result = base.call("--lint", program=OURS)
    assert result.returncode == 0, result.stderr
