"""Lists of targets, of pairs for pseudowords, and of gold."""

import math
import re
import unicodedata
from collections.abc import Iterator

from pydantic import ValidationError

from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.spelling import column_key, tidy
from sensedrift.text.files.sheets import Row, Sheet
from sensedrift.text.gold.records import Pair
from sensedrift.text.language.tags import part_of_speech

_NAME_COLUMNS = ("target", "targets", "lemma", "lemmas", "word", "words", "name", "compound")
_TITLES = """wort wörter zielwort zielwörter lemmata begriff stichwort ord målord mot mots palabra
palabras parola parole palavra woord woorden słowo slovo sana слово слова 词 単語"""
_OPTION_COLUMNS = {
    "forms": "forms",
    "pos": "pos",
    "case sensitive": "case_sensitive",
    "exact lemma": "exact_lemma",
    "cut": "cut",
    "modifier": "modifier",
    "head": "head",
}
_BAD_VALUE = re.compile(r"\d[.,]\d|(?<!\S)\d|^(#|(na|n/a|nan|-?inf|infinity|\W+)$)", re.IGNORECASE)
_SPACED = re.compile(r".* -?\d,\d+")
_POS_NAMES = ("noun", "verb", "adjective", "adverb")
_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


def read_targets(sheet: Sheet, warnings: list[str]) -> list[Target]:
    """A target a line, or a table with the column target and any of a target's keys."""
    rows = list(filled_rows(sheet))
    top = next((i for i, (_, cells) in enumerate(rows[:10]) if _is_header(cells)), None)
    if top and any(len(cells) == len(rows[top][1]) > 1 for _, cells in rows[:top]):
        top = None  # Rows like it come before it, so it is one of them.
    if top is None and rows[1:] and _is_title(rows[0][1], rows[1:]):
        warnings.append(f'{_skipped(sheet, rows[:1])} To study it, write "target" above it.')
        del rows[0]
    header = ["target"] if top is None else list(map(column_key, rows[top][1]))
    if top:
        warnings.append(_skipped(sheet, rows[:top]))
    if unread := [key for key in header if key and key not in (*_NAME_COLUMNS, *_OPTION_COLUMNS)]:
        warnings.append(f"{sheet.path.name}: ignored the columns {', '.join(unread)}.")
    name_column = next(key for key in _NAME_COLUMNS if key in header)
    targets = []
    for number, cells in rows[0 if top is None else top + 1 :]:
        if len(cells) > len(header):
            advice = 'Write one target a line, or add the header "target".'
            raise sheet.error(number, f"more cells than columns. {advice}")
        targets.append(
            target_in(dict(zip(header, cells, strict=False)), name_column, sheet, number)
        )
    if not targets:
        raise InputError(f"{sheet.path} lists no targets.")
    return targets


def target_in(record: dict[str, str], name_column: str, sheet: Sheet, number: int) -> Target:
    """Read a row's word, with any of a target's keys."""
    given: dict[str, object] = {"name": record.get(name_column, "")}
    for column, key in _OPTION_COLUMNS.items():
        if value := tidy(record.get(column, "")):
            given[key] = value if key in ("forms", "modifier", "head") else value.lower()
    if "cut" in given:
        given["cut"] = record["cut"].replace(",", ".")
    try:
        return Target.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise sheet.error(number, f"{problem['loc'][0]}: {problem['msg']}") from None


def _is_header(cells: list[str]) -> bool:
    # Alone on its line, "word" or "name" is more likely a target than a header.
    names = _NAME_COLUMNS if len(cells) > 1 else ("target", "targets")
    return any(column_key(cell) in names for cell in cells)


def _is_title(cells: list[str], others: list[Row]) -> bool:
    """Tell a title from a target. An English title is a word too, unless it alone has a capital."""
    if column_key(cells[0]) in _NAME_COLUMNS:
        return cells[0][0].isupper() and not any(row[0][:1].isupper() for _, row in others)
    return column_key(cells[0]) in _TITLES.split()


def read_pairs(sheet: Sheet) -> list[Pair]:
    """A table with the columns word1, word2 and, optionally, pos as a name or a Penn tag."""
    pairs = {}
    for number, record in sheet.records(["word1", "word2"]):
        first, second, tag = (tidy(record.get(column, "")) for column in ("word1", "word2", "pos"))
        pos = tag.lower() if tag.lower() in _POS_NAMES else part_of_speech(tag, "penn")
        if not (first and second) or first.lower() == second.lower():
            raise sheet.error(number, "word1 and word2 must be two different words.")
        if tag and not pos:
            raise sheet.error(number, f'unknown pos "{tag}". Use one of {", ".join(_POS_NAMES)}.')
        pairs[first, second] = Pair(first, second, pos)
    if not pairs:
        raise InputError(f"{sheet.path} lists no pairs.")
    return list(pairs.values())


def read_gold(sheet: Sheet, task: str, warnings: list[str]) -> dict[str, float]:
    """A target and its value on each line. `task` is "graded" or "binary"."""
    rows = list(filled_rows(sheet))
    if all(len(cells) == 1 or _SPACED.fullmatch(",".join(cells)) for _, cells in rows):
        # Spaces separate the columns, so any comma is a decimal one.
        rows = [(number, ",".join(cells).rsplit(maxsplit=1)) for number, cells in rows]
    if not any(number_in(cells[1:]) is not None for _, cells in rows):
        raise InputError(f"{sheet.path}: no line has just a target and a number.")
    first = next(i for i, (_, cells) in enumerate(rows) if not _is_heading(cells))
    if first:
        warnings.append(_skipped(sheet, rows[:first]))
    gold: dict[str, float] = {}
    for number, (target, *cells) in rows[first:]:
        value = number_in(cells)
        if value is None or not target:
            line = " ".join([target, *cells])
            raise sheet.error(number, f'expected a target and one number, not "{line:.80}".')
        if task == "binary" and value not in (0, 1):
            raise sheet.error(number, f"binary gold is 0 or 1, not {cells[0]}.")
        if gold.setdefault(target, value) != value:
            raise sheet.error(number, f'"{target}" already has another value.')
    return gold


def _is_heading(cells: list[str]) -> bool:
    """A title, or column names; but not a target whose value is missing or mistyped."""
    return len(cells) != 2 or (number_in(cells[1:]) is None and not _BAD_VALUE.search(cells[1]))


def filled_rows(sheet: Sheet) -> Iterator[Row]:
    for number, cells in sheet.rows(lambda top: sum(len(cells) > 1 for cells in top)):
        cells = list(map(tidy, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith(("# ", "sep=")):
            yield number, cells


def number_in(cells: list[str]) -> float | None:
    if len(cells) != 1:
        return None
    text = unicodedata.normalize("NFKC", cells[0]).lower().replace(",", ".").replace("−", "-")
    try:
        value = _TRUTH[text] if text in _TRUTH else float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _skipped(sheet: Sheet, rows: list[Row]) -> str:
    lines = "; ".join(" ".join(cells) for _, cells in rows)
    return f'{sheet.path.name}: took "{lines:.200}" at the top for a heading.'
