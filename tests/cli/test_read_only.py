"""Commands that only read work on a study that cannot be written to."""

import os
import subprocess
import sys

import pytest
from projects import SVD, small_project

from sensedrift.layout import LOCK
from sensedrift.study.lock import lock

# Without these rights, root is bound by the files' modes like anyone else.
BOUND = ["setpriv", "--inh-caps=-all", "--bounding-set=-all"] * (os.getuid() == 0)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A finished study, whose cache beside it is read-only too."""
    top = tmp_path_factory.mktemp("read_only")
    project = small_project(top / "study", models={"svd": SVD})
    project.set("compute.cache", str(top / "cache"))
    project.run()
    subprocess.run(["chmod", "-R", "a-w", top], check=True)
    yield project.folder
    subprocess.run(["chmod", "-R", "u+w", top], check=True)


def python(code, folder):
    command = [*BOUND, sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_reader_is_kept_out_by_a_run(study):
    code = """
from pathlib import Path
from sensedrift.study.lock import reading
with reading(Path()), reading(Path()): print("read")
"""
    assert python(code, study).stdout == "read\n"
    (study / LOCK).chmod(0o644)
    with lock(study):
        assert "another run is using" in python(code, study).stderr
    (study / LOCK).chmod(0o444)


def test_commands_that_only_read_need_no_right_to_write(study, tmp_path):
    commands = {
        "run --dry-run": "Nothing to be done.",
        "run --dry-run --config uses_per_period=10": "per_period: 20 → 10",
        "run --summary": "results/scores.tsv",
        "check": "The config is valid.",
        "clean --dry-run": "Would drop 0 cache entries",
        "show plant": "plant",
        f"export --output {tmp_path}/uses.csv": "uses.csv",
        f"figures plant --format svg --output {tmp_path}/figures": "Wrote",
        f"archive {tmp_path}/study.zip": "study.zip",
        "run": "Error: you cannot write to",
        "export": f"Error: you cannot write to {study}. Name",
    }
    code = f"""
import os, sys, sensedrift
from sensedrift.cli import app
os.dup2(1, 2)
for command in {list(commands)!r}:
    app(command.split(), standalone_mode=False)
    print("\\0", flush=True)
print(len(sensedrift.load(".").uses("plant")))
"""
    *outputs, loaded = python(code, study).stdout.split("\0\n")
    assert loaded == "40\n", loaded
    for (command, expected), output in zip(commands.items(), outputs, strict=True):
        assert expected in output, command
        assert ("Error" in output) == expected.startswith("Error"), output
