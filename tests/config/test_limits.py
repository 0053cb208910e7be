"""Input past a limit gets a quick refusal that names its cause."""

import pytest
import xlsxwriter
from projects import SVD, small_project, write_files

from sensedrift.config.loading import load_config
from sensedrift.errors import InputError
from sensedrift.models.checkpoints import fetch
from sensedrift.text.files.sheets import Sheet


@pytest.mark.parametrize("targets", [["a" * 101], "long.txt"])
def test_a_target_has_a_limit_of_length(tmp_path, targets):
    write_files(tmp_path, {"long.txt": "plant\n" + "a" * 1_000_000})
    with pytest.raises(InputError, match="a word at most 100") as refusal:
        small_project(tmp_path, targets=targets, models={"svd": SVD}).plan()
    assert len(str(refusal.value)) < 400


def workbook(path, cells):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, text in cells.items():
            sheet.write(place, text, book.add_format({"bold": True}))
    return Sheet(path, None, "data")


def test_a_stray_cell_is_refused_and_a_formatted_empty_one_is_not(tmp_path):
    cells = {"C3": "text", "C4": "A plant."}
    with pytest.raises(InputError, match="column CA and row 1,048,576"):
        list(workbook(tmp_path / "a.xlsx", cells | {"CA1048576": "x"}).records(["text"]))
    found = workbook(tmp_path / "b.xlsx", cells | {"CA1048576": None}).records(["text"])
    assert list(found) == [(4, {"text": "A plant."})]


@pytest.mark.parametrize("depth", [400, 50_000])
def test_deep_nesting_is_named(tmp_path, depth):
    deep = "[" * depth + "]" * depth
    write_files(tmp_path, {"c.yaml": f"data: {deep}"})
    with pytest.raises(InputError, match=r"c\.yaml"):
        load_config(tmp_path / "c.yaml")
    write_files(tmp_path, {"a.jsonl": f'{{"text": {"[" * 2 * depth}{"]" * 2 * depth}}}'})
    with pytest.raises(InputError, match="row 1: its brackets go too deep"):
        list(Sheet(tmp_path / "a.jsonl", None, "data").records(["text"]))


def test_an_empty_text_column_is_named(tmp_path):
    project = small_project(tmp_path, models={"svd": SVD})
    write_files(tmp_path, {"texts.csv": "year,text,body\n1850,,A plant.\n1990,,A tree."})
    with pytest.raises(InputError, match='the column "text" is empty in every row'):
        project.plan()


def test_offline_mode_is_named_and_not_the_network(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="HF_HUB_OFFLINE forbids"):
        fetch("someone/something", None)
