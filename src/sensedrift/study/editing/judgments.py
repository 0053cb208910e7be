"""Add blind judgments to the table beside the config, or take one back."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sensedrift.audit.judgments import COLUMNS, Judgment, read_judgments
from sensedrift.errors import InputError
from sensedrift.spelling import fold
from sensedrift.study.editing.files import Edits, Rows, as_table
from sensedrift.study.planning.edits import judgments_file, saved_rows
from sensedrift.text.files.sheets import Sheet

_SHEETS = (".xlsx", ".xls", ".ods", ".csv", ".tsv", ".txt")


def judgments_in(name: str, content: bytes) -> list[Judgment]:
    """Read a batch that the user has handed in, and that must have some answer."""
    if (ending := Path(name).suffix.lower()) not in _SHEETS:
        raise InputError(f"{name:.100} is no spreadsheet. Save it as .xlsx or .csv.")
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"batch{ending}")).write_bytes(content)
        try:
            judgments = read_judgments(Sheet(path, None, "judgments"), name)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    if not any(judgment.answer for judgment in judgments):
        raise InputError(f"{name:.100} has no answer yet.")
    return judgments


def with_judgments(config: Path, judgments: list[Judgment]) -> Edits:
    """Append them. An answer takes the place of an earlier one to the same question."""
    rows = _rows_without(config, [judgment for judgment in judgments if judgment.answer])
    known = set(map(_key, _held(config)))
    new = (judgment for judgment in judgments if judgment.answer or _key(judgment) not in known)
    return as_table(judgments_file(config), COLUMNS, [*rows, *map(Judgment.cells, new)])


def without_judgments(config: Path, judgments: list[Judgment]) -> Edits:
    return as_table(judgments_file(config), COLUMNS, _rows_without(config, judgments))


def _rows_without(config: Path, judgments: list[Judgment]) -> Rows:
    keys = set(map(_key, judgments))
    gone = {judgment.row for judgment in _held(config) if _key(judgment) in keys}
    return [row for number, row in saved_rows(judgments_file(config)).items() if number not in gone]


def _held(config: Path) -> list[Judgment]:
    path = judgments_file(config)
    return read_judgments(Sheet(path, None, "judgments"), path.name) if path.exists() else []


def _key(judgment: Judgment) -> tuple[object, ...]:
    """What makes two rows answers to one question."""
    target, item, annotator, _, is_ruling, choices, *_ = judgment
    return target, item, fold(annotator), is_ruling, choices
