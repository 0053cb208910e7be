"""Ratings of how far a compound means what its parts mean."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensedrift.errors import InputError
from sensedrift.spelling import bare
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import filled_rows, number_in

# The columns of Reddy et al. (2011), and of Cordeiro et al. (2019).
_REDDY = ["cpdmean", "word1mean", "word2mean"]
_CORDEIRO = ["compositionality", "avgmodifier", "avghead"]
_TAG = re.compile(r"-[nj](?= |$)", re.IGNORECASE)


class Compositionality(NamedTuple):
    compound: float
    modifier: float
    head: float


def read_compositionality(sheet: Sheet) -> dict[str, Compositionality]:
    """Read the ratings, by the compound's bare name."""
    ratings: dict[str, Compositionality] = {}
    for number, name, cells in _rows(sheet):
        values = [value for cell in cells if (value := number_in([cell])) is not None]
        if len(values) < len(cells) or not bare(name):
            raise sheet.error(number, "expected a compound and its three mean ratings.")
        if ratings.setdefault(bare(name), Compositionality(*values)) != tuple(values):
            raise sheet.error(number, f'"{name}" already has other ratings.')
    if not ratings:
        raise InputError(f"{sheet.path} lists no ratings.")
    return ratings


def _rows(sheet: Sheet) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's number, compound and ratings. Spaces part Reddy's numbers, and the two words."""
    rows = [(number, " ".join(cells).split()) for number, cells in filled_rows(sheet)]
    for top, (_, words) in enumerate(rows):
        header = list(map(bare, words))
        if set(_CORDEIRO) <= set(header):
            columns = ["compound lemma", "compositionality", "avgmodifier", "avghead"]
            for number, record in sheet.records(columns):
                by_name = {bare(key): value for key, value in record.items()}
                yield number, record.get(columns[0], ""), [by_name.get(c, "") for c in _CORDEIRO]
            return
        if set(_REDDY) <= set(header):
            at = next((i for i, name in enumerate(header) if name.lstrip("#") == "word"), 0)
            for number, words in rows[top + 1 :]:
                if len(words) != len(header) + 1:
                    raise sheet.error(number, f"expected two words and {len(header) - 1} numbers.")
                words[at : at + 2] = [_TAG.sub("", " ".join(words[at : at + 2]))]
                yield number, words[at], [words[header.index(column)] for column in _REDDY]
            return
    raise InputError(
        f"{sheet.path}: no header has Reddy's columns (Word1_mean, Word2_mean, Cpd_mean) or "
        "Cordeiro's (compound_lemma, compositionality, avgModifier, avgHead)."
    )
