import html
import os
import socket
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nltk
import pytest
from hypothesis import settings
from projects import HOSTILE, SVD, TINY_BERT, TOPICS, WARM, documents, small_project, write_csv
from tiny_wordnet import write_nltk_data

from sensedrift.models.checkpoints import fetch
from sensedrift.text.language.text import Language

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests themselves run side by side.


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.stem not in ("test_slurm", "test_installed"))


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SENSEDRIFT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SENSEDRIFT_DATA does not name a folder of real data; see docs/development.md")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def tiny_bert():
    return fetch(TINY_BERT, None)


@pytest.fixture(scope="session", autouse=True)
def tiny_nltk(tmp_path_factory):
    os.environ["NLTK_DATA"] = str(folder := write_nltk_data(tmp_path_factory.mktemp("nltk")))
    nltk.data.path[:] = [str(folder)]  # NLTK reads the variable only when it is imported.
    return folder


@pytest.fixture(scope="session")
def english():
    return Language("en")


@pytest.fixture(scope="session", autouse=True)
def quick_starts(tmp_path_factory, tiny_nltk):
    """Let the runs of the workflow share numba's compiled code, and their imports."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(tmp_path_factory.mktemp("numba")))
    warm = Path(__file__).with_name("warm")
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen()
        command = [sys.executable, warm / "server.py", str(listener.fileno())]
        server = subprocess.Popen(command, pass_fds=[listener.fileno()])
        WARM.update(WARM_SOCKET=f"{folder}/socket", PYTHONPATH=str(warm))
        yield
        server.kill()


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A finished run with every kind of model, to compare other runs with."""
    return small_project(tmp_path_factory.mktemp("small") / "project").run()


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """A finished run whose text and names would do harm if they were taken for code."""
    project = small_project(
        tmp_path_factory.mktemp("hostile"),
        models={"<script>": SVD, "wide": SVD | {"context": 1}},
        experiments=["graded_change"],
    )
    project.config["targets"] += ["<script>", "=1+1", "zebra"]
    project.set("data.metadata", ["genre"])
    harmful = html.escape(f"<script> {HOSTILE}")  # As tags, it would be cleaned away.
    words = [word for topic in TOPICS.values() for word in topic]
    fillers = (" ".join(words[at : at + 5]) for at in range(0, 30, 5))
    odd = " ".join(f"=1+1 {own} \x1b[2J {own} {harmful} {own}.\n\n" for own in fillers)
    rows = [{"year": year, "text": odd, "genre": "=<b>"} for year in (1800, 1920, 2000)]
    write_csv(project.folder / "texts.csv", documents() + rows)
    return project.run()


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "disk", tmp_path], capture_output=True).returncode:
        pytest.skip("filling a disk needs the right to mount one")
    yield lambda kb: subprocess.run(["mount", "-o", f"remount,size={kb}k", tmp_path], check=True)
    subprocess.run(["umount", "--lazy", tmp_path], check=True)
