"""Commands that only read work on a study that cannot be written to."""

import os
import subprocess
import sys

import pytest
from projects import SVD, small_project

from sensedrift.layout import LOCK
from sensedrift.running.lock import lock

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
from sensedrift.running.lock import reading
with reading(Path()), reading(Path()): print("read")
"""
    assert python(code, study).stdout == "read\n"
    (study / LOCK).chmod(0o644)
    with lock(study):
        assert "another run is using" in python(code, study).stderr
