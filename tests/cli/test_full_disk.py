"""`export` and `figures` where there is no room."""

import pytest
from projects import SVD, small_project


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return small_project(tmp_path_factory.mktemp("study"), models={"svd": SVD}).run()


@pytest.mark.parametrize(
    ("command", "kind", "temporary"),
    [
        *(("export", kind, False) for kind in ("xlsx", "csv", "tsv", "wug")),
        ("export", "xlsx", True),
        *(("figures", kind, False) for kind in ("svg", "png", "pdf")),
    ],
)
def test_a_full_disk_is_named_and_nothing_is_left(
    study, tmp_path, small_disk, monkeypatch, command, kind, temporary
):
    (former := tmp_path / "former").write_text("my notes")
    monkeypatch.setattr(study, "warm", kind != "xlsx")  # It also speaks up as Python exits.
    if temporary:
        monkeypatch.setattr(study, "prefix", ("env", f"TMPDIR={tmp_path}"))

    def call():
        options = "--format", kind, "--output", str(tmp_path / "out")
        return study.call(*options, program=["sensedrift", command])

    for kilobytes in (8, 16):
        small_disk(kilobytes)
        result = call()
        assert result.returncode == 1
        assert result.stderr.startswith("Error: the disk or your quota is full")
        assert len(result.stderr.splitlines()) == 1
        assert [path for path in tmp_path.rglob("*") if path.is_file()] == [former]
    small_disk(100_000)
    assert call().returncode == 0
    assert former.read_text() == "my notes"
