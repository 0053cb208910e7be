"""What sensedrift runs on, and what it says of the rest."""

import subprocess
import sys
import tomllib

import pytest
import typer
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from projects import BERT, small_project
from typer.testing import CliRunner

from sensedrift.cli import app
from sensedrift.engine import conda
from sensedrift.layout import PIPELINE
from sensedrift.store import conda_lock
from sensedrift.store.versions import version_of
from sensedrift.study.planning.inputs import Inputs

PROJECT = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]


def test_only_the_snakemake_that_is_tested_is_admitted():
    needs = [Requirement(line) for line in PROJECT["dependencies"] if line.startswith("snakemake")]
    assert len(needs) == 4
    assert [str(need.specifier) for need in needs] == [f"=={version_of(n.name)}" for n in needs]


def test_no_python_is_admitted_that_the_libraries_have_no_wheels_for():
    admitted = SpecifierSet(PROJECT["requires-python"])
    assert list(admitted.filter(f"3.{n}.1" for n in range(10, 16))) == [
        "3.11.1",
        "3.12.1",
        "3.13.1",
    ]


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_every_command_names_wsl_on_windows(command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sensedrift.errors.sys", type("System", (), {"platform": "win32"}))
        result = CliRunner().invoke(app, [command])
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "Install WSL" in result.output


def test_the_command_and_the_snakefile_load_without_unixs_modules():
    code = """import sys, filelock
sys.modules.update(resource=None, fcntl=None)
import sensedrift.cli, sensedrift.engine.driving
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("asked", "torch", "expected"),
    [
        ("auto", "pytorch-cpu", "float32"),
        ("auto", "pytorch-gpu", "float32"),
        ("bfloat16", "pytorch-cpu", "bfloat16"),
    ],
)
def test_our_gpu_does_not_choose_the_precision_of_a_locked_environment(
    tmp_path, monkeypatch, tiny_bert, asked, torch, expected
):
    best = {"auto": "bfloat16", "cpu": "float32"}
    monkeypatch.setattr(Inputs, "precision", staticmethod(lambda device, _: best[device]))
    (file := tmp_path / "lock.yaml").write_text(
        conda_lock.SHIPPED.read_text().replace("pytorch-cpu", torch)
    )
    monkeypatch.setenv(conda_lock.VARIABLE, str(file))
    plan = small_project(tmp_path, models={"bert": BERT}, compute={"precision": asked}).plan()
    assert plan.config.compute.precision == "bfloat16"
    conda.settle_precision(plan)
    assert plan.hardware.precision == expected
