"""The uses that an annotator gets. Their rows tell no guess, no date and no source."""

from typing import NamedTuple

import pandas as pd

from sensedrift.audit.judgments import MAX_NAME, VERSION
from sensedrift.errors import InputError
from sensedrift.spelling import tidy
from sensedrift.store.frames import typed
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.audit import design_of
from sensedrift.study.word import Word
from sensedrift.uses.occurrences import uses_at

MAX_BATCH = 2000  # uses


class Batch(NamedTuple):
    table: pd.DataFrame
    choices: list[str]
    note: str  # if it has uses that others have decided


def batch_of(word: Word, plan: Plan, annotator: str, size: int, *, rulings: bool) -> Batch:
    """Draw uses to decide, or list the disputed ones with their annotators' `answers`."""
    target, shuffled, records = word.name.target, word.sample.header.shuffled, []
    if not 0 < len(annotator := tidy(annotator)) <= MAX_NAME:
        raise InputError(f"give the annotator's name, in up to {MAX_NAME} characters.")
    if not 0 < size <= MAX_BATCH:
        raise InputError(f"a batch has from 1 to {MAX_BATCH:,} uses.")
    if not word.is_counted:
        raise InputError(f'an audit of "{target}" needs its every occurrence counted.')
    if not (design := design_of(word, plan.judgments.get(target, []))).senses:
        raise InputError(f'name the senses of "{target}" first. An annotator chooses among those.')
    rows = design.disputes()[:MAX_BATCH] if rulings else design.batch(annotator, size)
    for row, use in zip(rows, uses_at(word.blocks, rows), strict=True):
        answers = (f"{by}: {design.name_of(s)}" for by, s in design.answers.get(row, {}).items())
        records.append(
            {
                side: getattr(use, side) * (use.period not in shuffled)
                for side in ("before", "after")
            }
            | {side: getattr(use.token, side) for side in ("left", "word", "right")}
            | {"sense": "", "ruling": "", "answers": "; ".join(answers)}
            | {"choices": " | ".join(design.choices), "annotator": annotator, "target": target}
            | {"item": str(design.items[row]), "version": str(VERSION)}
        )
    asked = "answers ruling" if rulings else "sense"
    columns = f"left word right {asked} before after choices annotator target item version"
    others = dict.fromkeys(by for row in rows if not rulings for by in design.answers.get(row, {}))
    note = (
        f"{annotator} counts as another annotator than {' and '.join(others)}, and gets their uses "
        "first. If that is the same person, use that spelling."
    )
    table = typed(records, dict.fromkeys(columns.split(), "str"))
    return Batch(table, design.choices, note * bool(others))


def nothing_left(target: str, annotator: str, *, rulings: bool) -> str:
    if rulings:
        return f'no use of "{target}" waits for a ruling.'
    return f'{annotator} has decided every occurrence of "{target}" in the study.'
