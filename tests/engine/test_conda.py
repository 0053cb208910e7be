"""The locked environment, for `--sdm conda` and `--containerize`. Nothing is downloaded.

A stand-in for conda makes environments that borrow the libraries of the tests' own.
"""

import os
import platform
import re
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import distributions

import pytest
import yaml
from packaging.requirements import Requirement
from projects import SVD, small_project, write_files

from sensedrift.engine import conda, guest
from sensedrift.engine.flags import uses_conda
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.store import code, conda_lock, versions

LOCK = conda_lock.read_lock(conda_lock.SHIPPED)
SNAKEMAKE = ["snakemake", "-c1", "-s", PIPELINE / "Snakefile", "--configfile", "config.yaml"]
CONDA = f"""#!{sys.executable}
import json, pathlib, sys, venv
match sys.argv[1:]:
    case ["info", *_]:
        base = pathlib.Path(__file__).parents[1]
        print(json.dumps(dict(conda_prefix=str(base), platform="linux-64")))
    case ["--version"]:
        print("conda 26.1.0")
    case ["config", *_]:
        print(json.dumps(dict(get=dict(channel_priority="strict"))))
    case ["env", "create", *_, prefix]:
        venv.create(prefix, symlinks=True)
        (packages,) = pathlib.Path(prefix).glob("lib/*/site-packages")
        (packages / "libraries.pth").write_text({sysconfig.get_path("purelib")!r})
        (packages / "ftfy-99.dist-info").mkdir()
        (packages / "ftfy-99.dist-info/METADATA").write_text("Name: ftfy\\nVersion: 99\\n")
"""
OWN_LOCK = f"""dependencies:
  - python={platform.python_version()}
  - pytorch={versions.version_of("torch").partition("+")[0]}
  - pip:
      - ftfy==99
"""


def with_conda(folder, **variables):
    """A small project whose commands find the stand-in."""
    files = {"bin/conda": CONDA, "bin/activate": 'export CONDA_PREFIX="$1"'}
    (write_files(folder / "conda", files) / "bin/conda").chmod(0o755)
    project = small_project(folder / "study", models={"svd": SVD})
    variables["PATH"] = f"{folder}/conda/bin:{os.environ['PATH']}"
    project.prefix = ["env", *(f"{name}={value}" for name, value in variables.items())]
    return project


def test_the_lock_agrees_with_the_constraints():
    lines = (PIPELINE / "envs/constraints.txt").read_text().splitlines()
    tested = dict(line.lower().split("==") for line in lines if not line.startswith("#"))
    tested = {conda_lock.canonical(name): pin for name, pin in tested.items()}
    both = tested.keys() & LOCK.pins.keys()
    assert {name: LOCK.pins[name] for name in both} == {name: tested[name] for name in both}


def test_every_library_and_checking_tool_is_pinned():
    """A new release, even of type stubs, could otherwise fail the checks of the same code."""
    project = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]
    needs = project["dependencies"] + project["optional-dependencies"]["dev"]
    lines = (PIPELINE / "envs/constraints.txt").read_text().splitlines()
    pinned = {conda_lock.canonical(line.partition("==")[0]) for line in lines}
    assert {conda_lock.canonical(Requirement(need).name) for need in needs} <= pinned


def test_the_lock_holds_all_that_sensedrift_and_its_libraries_need():
    """Conda answers for what torch needs."""
    needs = tomllib.loads((PIPELINE / "pyproject.toml").read_text())["project"]["dependencies"]
    for own in distributions():
        if own.name != "torch" and LOCK.pins.get(conda_lock.canonical(own.name)) == own.version:
            needs += own.requires or []
    there = {
        "python_version": LOCK.pins["python"].rpartition(".")[0],
        "python_full_version": LOCK.pins["python"],
        "sys_platform": "linux",
        "platform_system": "Linux",
        "platform_machine": "x86_64",
        "extra": "",
    }
    for need in map(Requirement, needs):
        if not need.marker or need.marker.evaluate(there):
            assert LOCK.pins[conda_lock.canonical(need.name)] in need.specifier, need


def test_the_lock_names_exact_builds_and_no_other_file():
    *packages, _ = yaml.safe_load(text := conda_lock.SHIPPED.read_text())["dependencies"]
    assert all(re.fullmatch(r"conda-forge::[^=]+=[^=]+=[^=]+", line) for line in packages)
    assert "/" not in text.partition("\n")[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OWN_LOCK.replace("==99", ">=6"), '"ftfy>=6" is not locked'),
        (OWN_LOCK.replace("pytorch", "other"), "is no lock"),
        ("", "is no lock"),
        ("dependencies: [", "is no lock"),
    ],
)
def test_a_loose_lock_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        conda_lock.read_lock(write_files(tmp_path, {"lock.yaml": text}) / "lock.yaml")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--sdm conda", True),
        ("-n --software-deployment-method=conda", True),
        ("--sdm apptainer conda -k", True),
        ("--use-conda", True),
        ("--sdm apptainer --conda-prefix conda", False),
        ("--containerize", False),
    ],
)
def test_the_flags_that_ask_for_conda(flags, expected):
    assert uses_conda(flags.split()) == expected


def test_keys_follow_the_lock_and_not_the_installation(monkeypatch):
    keys = []
    for lock in (None, LOCK, LOCK._replace(digest="another")):
        monkeypatch.setattr(versions, "_lock", lock)
        keys.append(code.module_digest("text.formats.table"))
    assert len(set(keys)) == 3
    monkeypatch.setattr(code, "version_of", lambda name: "0")
    assert code.module_digest("text.formats.table") == keys[-1]


def test_a_job_borrows_sensedrift_and_plugins_and_nothing_beside_them(tmp_path, monkeypatch):
    files = {"mine/__init__.py": "", "mine/sub.py": "", "neighbour.py": ""}
    files["my_own-1.dist-info/METADATA"] = "Name: my-own\nVersion: 1\n"
    files["my_own-1.dist-info/entry_points.txt"] = "[sensedrift.models]\nmine = mine.sub:model\n"
    monkeypatch.syspath_prepend(write_files(tmp_path, files))
    job = f"""
import runpy, sys
from importlib import metadata, util
sys.meta_path.insert(0, runpy.run_path({guest.__file__!r})["Lender"]({conda.loan(LOCK)!r}))
import mine.sub, sensedrift.layout
assert str(sensedrift.layout.PIPELINE) == {str(PIPELINE)!r}
assert metadata.requires("sensedrift")
assert metadata.entry_points(group="sensedrift.models").names == {{"mine"}}
assert not util.find_spec("neighbour") and not util.find_spec("numpy")
"""
    subprocess.run([sys.executable, "-IS", "-c", job], check=True)


def test_jobs_run_in_the_environment_and_the_record_says_so(tmp_path):
    file = write_files(tmp_path, {"own.yaml": OWN_LOCK}) / "own.yaml"
    project = with_conda(tmp_path, **{conda_lock.VARIABLE: file}).run()
    tables, computed = project.tables, project.computed
    assert "conda-lock" not in project.record["versions"]
    assert not any(project.folder.glob(".snakemake/conda/*"))

    project.run("--sdm", "conda")
    assert (project.tables, project.computed) == (tables, computed)
    there = {"ftfy": "99"} | conda_lock.read_lock(file).identity
    assert project.record["versions"].items() >= there.items()
    assert "Nothing to be done" in project.call("--sdm", "conda", program=SNAKEMAKE).stderr
    again = project.call("results/run.json", "-n", "--sdm", "conda")
    assert "no exact repeat" not in again.stderr
    assert "and was 99" in project.call("results/run.json", "-n").stderr

    (metadata,) = project.folder.glob(".snakemake/conda/*/lib/*/*/ftfy-99.dist-info/METADATA")
    metadata.write_text("Name: ftfy\nVersion: 100\n")
    result = project.call("--sdm", "conda", "--forcerun", "tables")
    assert "has left its lock (ftfy is 100, not 99)" in result.stderr

    assert not project.run().computed
    assert "conda-lock" not in project.record["versions"]


@pytest.mark.parametrize("program", [["sensedrift", "run"], SNAKEMAKE])
def test_the_dockerfile_is_all_of_the_output_and_copies_from_its_own_folder(tmp_path, program):
    project = with_conda(tmp_path)
    result = project.call("--containerize", program=program)
    lines = result.stdout.splitlines()
    assert all(re.match(r"(FROM|LABEL|RUN|COPY|#| {4}conda) |$", line) for line in lines)
    assert lines[0].startswith("FROM "), result.stderr
    (copied,) = re.findall(r"(?m)^COPY (\S+)", result.stdout)
    assert copied == "envs/sensedrift.lock.yaml"
    assert (project.folder / copied).read_bytes() == conda_lock.SHIPPED.read_bytes()
    assert not (project.folder / "results").exists()

    (project.folder / copied).write_text("mine")
    assert "Move it" in project.call("--containerize", program=program).stderr
    assert (project.folder / copied).read_text() == "mine"


def test_a_users_own_rules_keep_their_environment(tmp_path):
    project = with_conda(tmp_path)
    snakefile = f"""
configfile: "config.yaml"
rule mine:
    output: "mine.txt"
    shell: "touch {{output}}"
module sd:
    snakefile: "{PIPELINE / "workflow/Snakefile"}"
    config: config
use rule * from sd as sd_*
print(sorted(rule.name for rule in workflow.rules if not rule.conda_env))
"""
    write_files(project.folder, {"Snakefile": snakefile})
    result = project.call("-n", "--sdm", "conda", program=["snakemake"])
    assert "['mine', 'sd_all', 'sd_study']" in result.stdout, result.stderr


def test_a_gpu_is_refused_with_the_cpu_build(tmp_path):
    project = with_conda(tmp_path)
    project.set("compute.device", "cuda")
    assert "has torch's CPU build" in project.call("--sdm", "conda").stderr
