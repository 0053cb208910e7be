"""Write a run's uses with their senses and sources, for a spreadsheet or for annotation."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.naming import safe_name
from sensedrift.report.workbooks import workbook
from sensedrift.spelling import column_key, nfc
from sensedrift.store.files import replacing
from sensedrift.store.tsv import FORMULA, write_tsv
from sensedrift.study.run import Run

_DUREL_CONTEXT, _DUREL_NOTE = 5000, 200  # characters
_PLAIN_NAME = re.compile(r"\w[\w -]{0,60}(?<! )")


def export(run: Run, words: list[str], kind: str, path: Path) -> int:
    """Write the uses, and count them."""
    refuse_existing(path)
    named = dict.fromkeys(run.profile(word).name.target for word in words)
    if not (tables := {target: _concordance(run, target) for target in named or run.targets}):
        raise InputError("this run has no targets. Name the planted words to export.")
    if kind == "wug":
        _write_wug(tables, path)
    else:
        write_uses(list(tables.values()), path, kind)
    return sum(map(len, tables.values()))


def refuse_existing(path: Path) -> None:
    """No file is overwritten: a user may have worked in it."""
    if path.exists():
        raise InputError(f"{path} is already there. Move it, or name another --output.")


def write_uses(
    tables: list[pd.DataFrame], path: Path, kind: str, answers: Sequence[str] = ()
) -> None:
    """Write a spreadsheet. A workbook offers the `answers`."""
    if kind == "xlsx":
        content = workbook(pd.concat(tables), answers)
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    else:
        write_tsv(tables, path, {"csv": ",", "tsv": "\t"}[kind])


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
