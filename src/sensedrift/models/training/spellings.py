"""Texts in a modern and an old spelling, and the words that are the same in both."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import regex

from sensedrift.models.training.aligning import links
from sensedrift.models.training.labels import LeftOut, lemma_in
from sensedrift.models.training.tables import rows_with_language
from sensedrift.store.files import read_table, write_table
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.language.letters import plain
from sensedrift.text.language.text import Language, has_dictionary

COLUMNS = ["language", "modern", "old"]
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LONGEST = 100  # words. Aligning takes their square.


class Respelled(NamedTuple):
    modern: str
    old: str
    links: list[list[tuple[int, int]]]  # a word's span in each


def read_spellings(sheet: Sheet) -> list[tuple[str, str, str]]:
    """Each row's language and its two texts."""
    rows = []
    for number, code, record in rows_with_language(sheet, COLUMNS):
        modern, old = record["modern"].strip(), record["old"].strip()
        if not all(0 < len(_WORD.findall(text)) <= _LONGEST for text in (modern, old)):
            raise sheet.error(number, f"give 1 to {_LONGEST} words each under modern and old.")
        rows.append((code, plain(modern), plain(old)))
    return rows


def aligned(rows: list[tuple[str, str, str]], left_out: LeftOut) -> list[Respelled]:
    """Link the words of each row's texts, but for those whose lemma is left out."""
    languages = {code: Language(code, has_dictionary(code)) for code in {row[0] for row in rows}}
    words = [[list(_WORD.finditer(text)) for text in texts] for _, *texts in rows]
    found = links([([w[0] for w in modern], [w[0] for w in old]) for modern, old in words])
    pairs = []
    for (code, modern, old), (these, those), places in zip(rows, words, found, strict=True):
        kept = [
            [these[i].span(), those[j].span()]
            for i, j in places
            if not any(lemma in left_out for lemma in _lemmas(these[i][0], languages[code]))
        ]
        pairs += [Respelled(modern, old, kept)] if kept else []
    return pairs


def _lemmas(word: str, language: Language) -> list[str]:
    """All that a word may stand for. A normalised text need not give nouns their capitals."""
    found = word, *(language.token(form).lemma for form in (word, word.capitalize()))
    return [lemma_in(language.code, lemma) for lemma in found]


def write_respelled(pairs: list[Respelled], path: Path) -> None:
    write_table(pa.Table.from_pylist([pair._asdict() for pair in pairs]), path)


def read_respelled(path: Path) -> list[Respelled]:
    return [Respelled(**row) for row in read_table(path).to_pylist()]
