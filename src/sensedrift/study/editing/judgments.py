"""Add blind judgments to the table beside the config, or take one back."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sensedrift.audit.judgments import COLUMNS, Judgment, read_judgments
from sensedrift.errors import InputError
from sensedrift.spelling import fold
from sensedrift.study.editing.files import Edits, as_table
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
            judgments = read_judgments(Sheet(path, None, ""), name)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    if not any(judgment.answer for judgment in judgments):
        raise InputError(f"{name:.100} has no answer yet.")
    return judgments


def with_judgments(config: Path, judgments: list[Judgment]) -> Edits:
    """Append those that change what the table says. No earlier answer is lost."""
    said = {_question(judgment): fold(judgment.answer) for judgment in _held(config)}
    new = [
        judgment.cells()
        for judgment in judgments
        if _question(judgment) not in said
        or fold(judgment.answer) not in ("", said[_question(judgment)])
    ]
    return as_table(path := judgments_file(config), COLUMNS, [*saved_rows(path).values(), *new])


def without_judgments(config: Path, judgments: list[Judgment]) -> Edits:
    """Drop the last answer to each of their questions."""
    last = {_question(judgment): judgment.row for judgment in _held(config)}
    gone, path = set(map(last.get, map(_question, judgments))), judgments_file(config)
    return as_table(path, COLUMNS, [row for n, row in saved_rows(path).items() if n not in gone])


def _held(config: Path) -> list[Judgment]:
    path = judgments_file(config)
    return read_judgments(Sheet(path, None, "judgments"), path.name) if path.exists() else []


def _question(judgment: Judgment) -> tuple[object, ...]:
    target, item, annotator, _, is_ruling, choices, *_ = judgment
    return target, item, fold(annotator), is_ruling, choices
