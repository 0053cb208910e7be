"""Write a run's uses with their senses and sources, for a spreadsheet or for annotation."""

import re
import shutil
import traceback
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.naming import safe_name
from sensedrift.spelling import column_key, nfc
from sensedrift.store.files import replacing
from sensedrift.store.tsv import FORMULA, write_tsv
from sensedrift.study.run import Run

_EXCEL_ROWS, _EXCEL_CHARACTERS = 2**20 - 1, 2**15 - 1
_DUREL_CONTEXT, _DUREL_NOTE = 5000, 200  # characters
_WIDTHS = {
    "left": 70,
    "right": 70,
    "before": 40,
    "after": 40,
    "citation": 30,
    "guessed_definition": 40,
}
_PLAIN_NAME = re.compile(r"\w[\w -]{0,60}(?<! )")


def export(run: Run, words: list[str], kind: str, path: Path) -> int:
    """Write the uses, and count them. No file is overwritten: a user may have worked in it."""
    if path.exists():
        raise InputError(f"{path} is already there. Move it, or name another --output.")
    named = dict.fromkeys(run.profile(word).name.target for word in words)
    if not (tables := {target: _concordance(run, target) for target in named or run.targets}):
        raise InputError("this run has no targets. Name the planted words to export.")
    if kind == "wug":
        _write_wug(tables, path)
    elif kind == "xlsx":
        _write_workbook(pd.concat(tables.values()), path)
    else:
        write_tsv(tables.values(), path, {"csv": ",", "tsv": "\t"}[kind])
    return sum(map(len, tables.values()))


def _concordance(run: Run, target: str) -> pd.DataFrame:
    """Tabulate a target's uses. `model_sense` tells which of `sense` the user left alone."""
    word = run.profile(target)
    uses = run.occurrences(target) if run.word(target).is_counted else run.uses(target)
    guesses = {sense["sense"]: sense["guessed_definition"] for sense in word.senses}
    table = uses[["period", "year", "document", "sense"]].copy()
    table.insert(0, "target", target)
    marked = list(map(Marked, uses["text"], uses["start"], uses["end"]))
    table["before"] = uses["before"]
    for side in ("left", "word", "right"):
        table[side] = pd.Series([getattr(use, side) for use in marked], dtype="str")
    table[["after", "citation"]] = uses[["after", "citation"]]
    table["guessed_definition"] = uses["sense"].map(guesses).astype("str")
    table[["use_id", "model_sense"]] = uses[["use_id", "sense"]]
    further = (
        uses.loc[:, "sense_name":]
        .drop(columns=["citation", "before", "after"])
        .astype({"sampled": int})
    )
    for name, column in further.items():
        taken = column_key(name) in map(column_key, [*table, "example", "definition"])
        table[f"data_{name}" if taken else name] = column
    places = {period: place for place, period in enumerate(run.periods)}
    order = table.assign(period=uses["period"].map(places))
    return table.loc[order.sort_values(["period", "sense", "year"], kind="stable").index]


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    longest = table[["left", "right"]].map(len).to_numpy().max(initial=0)
    if len(table) > _EXCEL_ROWS or longest > _EXCEL_CHARACTERS:
        raise InputError(
            f"Excel holds {_EXCEL_ROWS:,} rows, and {_EXCEL_CHARACTERS:,} characters in a cell. "
            "Name fewer words, or use --format csv."
        )
    # After a failure, XlsxWriter leaves its zip open and its temporary files behind.
    packed = BytesIO()
    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder}
        try:
            with Workbook(packed, options) as book:
                _fill_sheet(book, table)
        except FileCreateError as error:
            (cause,) = error.args  # the OSError
            traceback.clear_frames(cause.__traceback__)  # The zip must close before `packed` does.
            raise cause from None
    with replacing(path) as scratch:
        scratch.write_bytes(packed.getbuffer())


def _fill_sheet(book: Workbook, table: pd.DataFrame) -> None:
    sheet, bold = book.add_worksheet("uses"), book.add_format({"bold": True})
    styles = {"left": book.add_format({"align": "right"}), "word": bold}
    for column, name in enumerate(table):
        sheet.set_column(column, column, _WIDTHS.get(name, 14), styles.get(name))
        sheet.write_string(0, column, name, bold)
    for row, cells in enumerate(table.itertuples(index=False), 1):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):  # As a string, it is never a formula or a link.
                sheet.write_string(row, column, cell)
            elif pd.notna(cell):
                sheet.write_number(row, column, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)


def _write_wug(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    """Write a WUG folder. Senses go into descriptions: as clusters, they would seem people's."""
    namesakes = Counter(map(str.casefold, tables))
    folder.mkdir(parents=True)
    try:
        for target, table in tables.items():
            plain = _PLAIN_NAME.fullmatch(target) and namesakes[target.casefold()] == 1
            if len(table):
                file = folder / "data" / (target if plain else safe_name(target)) / "uses.csv"
                file.parent.mkdir(parents=True)
                lines = ("\t".join(map(_wug_cell, cells)) + "\n" for cells in _wug_rows(table))
                file.write_text("".join(lines), encoding="utf-8", newline="")
    except BaseException:
        shutil.rmtree(folder)
        raise


def _wug_rows(table: pd.DataFrame) -> Iterator[list[str]]:
    """Give the header and the rows. DURel wants identifiers that are unique across words."""
    yield [
        *("lemma", "pos", "date", "grouping", "identifier", "description", "context"),
        *("indexes_target_token", "indexes_target_sentence"),
    ]
    for use in table.itertuples():
        left, word, right = map(_as_durel_stores, (use.left, use.word, use.right))
        if len(left + word + right) >= _DUREL_CONTEXT:
            side = (_DUREL_CONTEXT - len(word) - 1) // 2
            left, right = left[-side:], right[:side]
        before, after = _as_durel_stores(use.before), _as_durel_stores(use.after)
        before, after = f"{before} " * bool(before), f" {after}" * bool(after)
        if len(before + (sentence := left + word + right) + after) >= _DUREL_CONTEXT:
            before = after = ""
        context = _wug_cell(text := before + sentence + after)
        first = len(context) - len(text) + len(before)
        start, extent = first + len(left), f"{first * bool(before)}:{first + len(sentence)}"
        sense = "" if pd.isna(use.sense) else f"the {use.source}'s sense {use.sense}, "
        sense += "" if pd.isna(use.sense_name) else f"{use.sense_name}, "
        yield [
            *(use.target, "", "" if pd.isna(use.year) else str(use.year)),
            "" if pd.isna(use.period) else use.period,
            *(
                f"{use.target}:{use.use_id}",
                f"{sense}from {use.citation or use.document}"[:_DUREL_NOTE],
                context,
            ),
            *(f"{start}:{start + len(word)}", extent),
        ]


def _as_durel_stores(text: str) -> str:
    """Rewrite the letters that DURel rewrites on upload without moving the spans."""
    text = re.sub("(?<=[aouAOU])\u0364", "\u0308", text).replace("m\u0303", "mm")
    return nfc(text).translate({ord("æ"): "ae", ord("Æ"): "Ae", ord("ſ"): "s", ord("ꝛ"): "r"})


def _wug_cell(text: str) -> str:
    """Format a cell without quoting. A space stands for nothing, and in front stops a formula."""
    text = re.sub(r"\s", " ", text)
    return f" {text}" if not text or (re.match(FORMULA, text) and text[0] != " ") else text
