"""The wheel, outside the checkout."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

from projects import small_project
from serving import served

from sensedrift.store.versions import versions

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_runs_elsewhere_and_writes_nothing_into_itself(small, tmp_path):
    """Its environment borrows the libraries of this one, but not its sensedrift.

    Unlike `small`, it has two cores, and its processes each hash strings in their own way.
    """
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, CHECKOUT], check=True)
    venv.create(environment := tmp_path / "environment")
    pip += ["--python", environment / "bin" / "python", "install", "--no-deps"]
    subprocess.run([*pip, *tmp_path.glob("*.whl")], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    assert os.access(packages / "sensedrift/engine/guest.sh", os.X_OK)
    assert (packages / "sensedrift/pipeline/envs/sensedrift.lock.yaml").exists()
    for place in "sensedrift/pipeline", "sensedrift-*.dist-info/licenses":
        (notice,) = packages.glob(f"{place}/NOTICE")
        assert "WordNet 3.0 Copyright 2006 by Princeton University." in notice.read_text()
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def files():
        return {path: path.stat().st_mtime_ns for path in environment.rglob("*")}

    before, project = files(), small_project(tmp_path / "meine Wörter")
    project.warm, project.prefix = False, ["env", "--unset=NUMBA_CACHE_DIR"]
    command = [environment / "bin" / "sensedrift", "run", "--cores", "2"]
    result = project.call(program=command)
    assert result.returncode == 0, result.stderr
    where = "from sensedrift.layout import PIPELINE; print(PIPELINE)"
    found = project.call(program=[environment / "bin" / "python", "-c", where]).stdout
    assert found == f"{packages}/sensedrift/pipeline\n"
    assert project.tables == small.tables
    with served(project, program=command[0]) as server:
        assert 'id="tools"' in server.get("words/senses", word="plant").text
        assert "48 occurrences" in server.get("concordance", word="hammer").text
        assert server.get("static/correcting.js").ok
    assert files() == before


def test_every_imported_library_is_a_declared_dependency():
    imported = set()
    for file in [*CHECKOUT.glob("src/**/*.py"), *CHECKOUT.glob("scripts/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add(getattr(node, "module", node.names[0].name).split(".")[0])
    providers = packages_distributions()
    foreign = imported - sys.stdlib_module_names - {"sensedrift", "backports", "compression"}
    needed = {re.sub("_", "-", providers[name][0].lower()) for name in foreign}
    assert needed <= versions().keys()
