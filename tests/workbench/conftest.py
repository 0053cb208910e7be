import pytest
from editing import write_corpus
from projects import SVD, Project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A study of *plant*, whose 48 uses have four topics."""
    project = Project(
        tmp_path_factory.mktemp("workbench") / "p",
        data={"format": "text", "path": "texts"},
        periods={"early": [1800, 1899], "late": [1950, 2020]},
        targets=["plant"],
        uses_per_period=18,
        random_words=0,
        models={"svd": SVD},
    )
    write_corpus(project.folder)
    return project.run()


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "p")
