"""Users' tables to train on, each of whose rows names its language."""

import re
from collections.abc import Iterator

from sensedrift.errors import InputError
from sensedrift.text.files.sheets import Sheet


def rows_with_language(
    sheet: Sheet, columns: list[str]
) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each row's number, its language's code, and its cells. All the `columns` must be filled."""
    number = 0
    for number, record in sheet.records(columns):
        if empty := [column for column in columns if not record.get(column, "").strip()]:
            raise sheet.error(number, f'nothing stands under "{empty[0]}".')
        if not (code := re.fullmatch(r"([a-z]{2})([-_].*)?", record["language"].strip().lower())):
            raise sheet.error(
                number,
                f'"{record["language"]}" is no language code of two letters, such as de. '
                "For an old stage of a language, give today's.",
            )
        yield number, code[1], record
    if not number:
        raise InputError(f"{sheet.setting}: {sheet.path} has no rows.")
