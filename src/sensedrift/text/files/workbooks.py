"""A sheet is read as a full rectangle, so one stray cell far away would cost gigabytes."""

import re
import zipfile
from typing import IO

from sensedrift.errors import InputError
from sensedrift.text.files.opening import File, refuse_bomb

_MOST_EMPTY = 5_000_000  # cells, unless a tenth of all are filled
_MOST_BYTES = 4 * 2**30
_FILLED = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def refuse_stray_cells(path: File, file: IO[bytes]) -> None:
    """Refuse a huge, nearly empty sheet. Only `.xlsx` can be that large and sparse."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as book:
            refuse_bomb(path, book, _MOST_BYTES)
            for name in (n for n in book.namelist() if re.match(r"xl/worksheets/[^/]+$", n)):
                _check(path, book.read(name))
    file.seek(0)


def _check(path: File, sheet: bytes) -> None:
    filled, rows, columns = 0, 0, set()
    for cell in _FILLED.finditer(sheet):
        filled, rows = filled + 1, max(rows, int(cell[2]))
        columns.add(cell[1].decode())
    last = max(columns, key=lambda name: (len(name), name), default="")
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if rows * width > max(_MOST_EMPTY, 10 * filled):
        raise InputError(
            f"{path} has only {filled:,} filled cells, but they reach to column {last} and row "
            f"{rows:,}. Delete the stray ones, or save the table as CSV."
        )
