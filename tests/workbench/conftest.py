import pytest
from editing import plant_project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    return plant_project(tmp_path_factory.mktemp("workbench") / "p").run()


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "p")
