"""Uses as an Excel workbook, in which text stays text."""

import traceback
from collections.abc import Sequence
from io import BytesIO
from tempfile import TemporaryDirectory

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from sensedrift.errors import InputError

_ROWS, _CHARACTERS, _LIST = 2**20 - 1, 2**15 - 1, 255  # Excel's limits
_WIDTHS = dict.fromkeys(["before", "after", "guessed_definition"], 40)
_WIDTHS |= {"left": 70, "right": 70, "citation": 30, "answers": 30}


def workbook(table: pd.DataFrame, answers: Sequence[str] = ()) -> bytes:
    """One with `answers` is for reading through: its lines wrap, and a menu offers those."""
    longest = table[["left", "right"]].map(len).to_numpy().max(initial=0)
    if len(table) > _ROWS or longest > _CHARACTERS:
        raise InputError(
            f"Excel holds {_ROWS:,} rows, and {_CHARACTERS:,} characters in a cell. "
            "Name fewer words, or use --format csv."
        )
    # After a failure, XlsxWriter leaves its zip open and its temporary files behind.
    packed = BytesIO()
    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder}
        try:
            with Workbook(packed, options) as book:
                _fill_sheet(book, table, answers)
        except FileCreateError as error:
            (cause,) = error.args  # the OSError
            traceback.clear_frames(cause.__traceback__)  # The zip must close before `packed` does.
            raise cause from None
    return packed.getvalue()


def _fill_sheet(book: Workbook, table: pd.DataFrame, answers: Sequence[str]) -> None:
    sheet, bold = book.add_worksheet("uses"), book.add_format({"bold": True})
    wrapped, answer = {"text_wrap": bool(answers)}, {"num_format": "@"} if answers else {}
    styles = {"left": wrapped | {"align": "right"}, "word": {"bold": True}, "right": wrapped}
    styles |= {"sense": answer, "ruling": answer}
    has_menu = 0 < len(",".join(answers)) <= _LIST and not any({*',"'} & {*a} for a in answers)
    for column, name in enumerate(table):
        width = _WIDTHS.get(name, 14) - 20 * (bool(answers) and name in ("left", "right"))
        sheet.set_column(column, column, width, book.add_format(styles.get(name)))
        sheet.write_string(0, column, name, bold)
        if has_menu and name in ("sense", "ruling"):
            menu = {"validate": "list", "source": list(answers), "show_error": False}
            sheet.data_validation(1, column, len(table), column, menu)
    for row, cells in enumerate(table.itertuples(index=False), 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):  # As a string, it is never a formula or a link.
                sheet.write_string(row, column, cell)
            elif pd.notna(cell):
                sheet.write_number(row, column, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
