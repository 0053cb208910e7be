"""Sense-labelled uses, and the folder that holds them with their senses' goals."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sensedrift.marked import Marked
from sensedrift.models.adapters import read_card
from sensedrift.models.vectors import UseVectors, Vectors, vectors_table
from sensedrift.naming import stable_seed
from sensedrift.spelling import bare, loose
from sensedrift.store.files import read_header, read_table, write_table

_ONE_IN = 25  # of the lemmas is held out


class Labelled(NamedTuple):
    marked: Marked
    lemma: str  # in lower case, with spaces, and outside English as `de:zug`
    sense: str
    rivals: tuple[str, ...]  # all senses of the lemma in this part of speech, the commonest first
    coarse: str  # such as noun.artifact


def lemma_in(language: str, word: str) -> str:
    """Name a lemma as a card lists it."""
    return f"{language}:{loose(word)}".removeprefix("en:")


class LeftOut:
    """Lemmas that are not trained on: `Zug` in any language, or `de:Zug` in one."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(map(bare, words))

    def __contains__(self, lemma: str) -> bool:
        spellings = lemma, lemma.rpartition(":")[2], f"en:{lemma}"
        return not self._words.isdisjoint(map(bare, spellings))


def divide(
    public: list[Labelled], custom: list[Labelled], left_out: LeftOut
) -> tuple[list[Labelled], list[Labelled]]:
    """The uses to train on, and those of held-out lemmas. Neither has a word that is left out."""
    lemmas = {lemma for lemma in {use.lemma for use in public + custom} if lemma not in left_out}
    held_out = {lemma for lemma in lemmas if stable_seed(lemma) % _ONE_IN == 0}
    held_out -= {use.lemma for use in custom}
    trained = lemmas - held_out
    training = [use for use in public + custom if use.lemma in trained]
    return training, [use for use in public if use.lemma in held_out]


def write_labelled(uses: list[Labelled], path: Path) -> None:
    columns = zip(*((*use.marked, *use[1:]) for use in uses), strict=True)
    names = [*Marked._fields, *Labelled._fields[1:]]
    write_table(pa.table(dict(zip(names, columns, strict=False))), path)


def read_labelled(path: Path) -> list[Labelled]:
    rows = zip(*read_table(path).to_pydict().values(), strict=True)
    return [Labelled(Marked(*row[:3]), row[3], row[4], tuple(row[5]), row[6]) for row in rows]


def trained_on(path: Path, earlier: list[Path]) -> tuple[int, list[str]]:
    """Count the uses that were trained on, and list their lemmas with `earlier` adapters'."""
    uses = read_labelled(path)
    inherited = (lemma for adapter in earlier for lemma in read_card(adapter).lemmas)
    return len(uses), sorted({*(use.lemma for use in uses), *inherited})


def write_goals(senses: list[str], goals: Vectors, centre: Vectors, path: Path) -> None:
    write_table(vectors_table(senses, goals, ""), path, centre=centre.tolist())


def read_goals(path: Path) -> tuple[dict[str, Vectors], Vectors]:
    """Each sense's goal, and the centre that was subtracted from the definitions' vectors."""
    senses = read_table(path, ["use_id"])["use_id"].to_pylist()
    centre = np.array(read_header(path)["centre"], np.float32)
    return dict(zip(senses, UseVectors(path).read(), strict=True)), centre
