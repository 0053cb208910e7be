import os
from pathlib import Path

import pytest
from hypothesis import settings
from projects import TINY_BERT

from sensedrift.corpora.language import Language
from sensedrift.models.checkpoints import fetch

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests themselves run side by side.


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SENSEDRIFT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SENSEDRIFT_DATA does not name a folder of real data; see docs/development.md")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def tiny_bert():
    return fetch(TINY_BERT, None)


@pytest.fixture(scope="session")
def english():
    return Language("en")


@pytest.fixture(scope="session", autouse=True)
def compile_once(tmp_path_factory):
    """Let all runs of the workflow share numba's compiled code."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(tmp_path_factory.mktemp("numba")))
