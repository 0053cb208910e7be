"""Uses in any language whose senses have glosses, and those senses' goals."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.goals import Meaning, goal_vectors
from sensedrift.models.training.labels import Labelled, lemma_in
from sensedrift.models.vectors import Vectors, unit
from sensedrift.text.files.sheets import Sheet

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder

COLUMNS = ["language", "lemma", "gloss", "text", "start", "end"]
_ANCHORS = 10_000  # WordNet's definitions, at most, by which two models' spaces are matched
_RIDGE = 1


def read_glossed(sheet: Sheet) -> list[Labelled]:
    """A table's uses. A sense's name is its lemma, a tab and its gloss."""
    rows, senses = [], defaultdict(set)
    for number, record in sheet.records(COLUMNS):
        if empty := [column for column in COLUMNS if not record.get(column, "").strip()]:
            raise sheet.error(number, f'nothing stands under "{empty[0]}".')
        if not (code := re.fullmatch(r"([a-z]{2})([-_].*)?", record["language"].strip().lower())):
            raise sheet.error(
                number,
                f'"{record["language"]}" is no language code of two letters, such as de. '
                "For an old stage of a language, give today's.",
            )
        span = ":".join(record[edge].strip().removesuffix(".0") for edge in ("start", "end"))
        marked = Marked.from_span(record["text"], span, f"{sheet.path}, row {number}")
        lemma = lemma_in(code[1], record["lemma"].strip())
        rows.append((marked, lemma, sense := f"{lemma}\t{' '.join(record['gloss'].split())}"))
        senses[lemma].add(sense)
    if not rows:
        raise InputError(f"{sheet.setting}: {sheet.path} has no rows.")
    rivals = {lemma: tuple(sorted(of_lemma)) for lemma, of_lemma in senses.items()}
    return [Labelled(marked, lemma, sense, rivals[lemma], sense) for marked, lemma, sense in rows]


def gloss_goals(
    senses: list[str], reader: "Encoder", known: list[Meaning], their_goals: Vectors
) -> Vectors:
    """Read the glosses with a multilingual model, and carry them into the space of other goals.

    The map is a ridge regression from its vectors of the `known` definitions to `their_goals`.
    """
    anchors = slice(None, None, 1 + len(known) // _ANCHORS)
    source, _ = goal_vectors([Meaning(meaning.texts, []) for meaning in known[anchors]], reader)
    covariance = source.T @ source + _RIDGE * np.eye(source.shape[1])
    carried = np.linalg.solve(covariance, source.T @ their_goals[anchors])
    glosses, _ = goal_vectors([Meaning([s.partition("\t")[2]], []) for s in senses], reader)
    return unit((glosses @ carried).astype(np.float32))
