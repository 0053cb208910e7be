"""Append acts to the table of senses beside the config, in the form in which a page saves them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from sensedrift.config.sources import TextFile
from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.senses.corrections.labels import COLUMNS, DECIDING, VERSION, Act, Label, Quote
from sensedrift.senses.corrections.tables import read_senses
from sensedrift.spelling import fold, tidy
from sensedrift.study.editing.files import Edits, Rows, as_table
from sensedrift.study.planning.edits import saved_rows, senses_file
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.senses import settle_labels
from sensedrift.study.word import Word
from sensedrift.text.files.sheets import Sheet

_BATCH = "the study's labels"


def with_acts(config: Path, plan: Plan, target: str, acts: Rows) -> Edits:
    """Append the acts, unless the table has them.

    Copies of other tables' acts come first, so that the new ones hold after all that the user saw.
    """
    rows = list(saved_rows(path := senses_file(config)).values())
    held = {
        (row.get("act table", ""), row.get("act id"), row.get("use id", ""))
        for row in rows
        if row["target"] == target
    }
    last = max((int(n) for row in rows if (n := row.get("act row", "")).isdecimal()), default=0)
    places = map(str, count(1 + max(last, len(rows) + 1)))
    for row in [*(label.cells() for label in plan.labels.get(target, [])), *acts]:
        if (row.get("act_table", ""), row.get("act_id"), row.get("use_id", "")) not in held:
            rows.append(
                row | {"target": target, "act_row": next(places), "act_version": str(VERSION)}
            )
    return as_table(path, COLUMNS, rows)


def labelling(word: Word, senses: dict[str, str | None], act: Act) -> Rows:
    """Give the rows for an act on some uses. A sense of `None` takes back all acts on its use.

    Plain labels that follow each other form a batch, which acts together. There, a label replaces
    an earlier one of its use.
    """
    holding = word.labelled.in_force() if word.labelled else []
    earlier = [label for label in holding if label.act != Act.TYPICAL]
    named = {use: sense for use, sense in senses.items() if sense is not None}
    if unknown := senses.keys() - named.keys() - {label.id for label in earlier}:
        raise InputError(f'the study has no label of "{min(unknown)}" to take back.')
    batch = earlier[-1].table if earlier and earlier[-1].table.startswith(_BATCH) else ""
    gone = [
        label
        for label in earlier
        if label.id in senses
        and (label.id not in named or (batch and label.table == batch and act == Act.LABEL))
    ]
    undoing = [
        Label(Act.UNDO, "", label.id, label.quote, goal=label.act_id, act_id=f"s{uuid4().hex[:10]}")
        for label in gone
    ]
    decided = {label.id for label in earlier if label.act in DECIDING and label not in gone}
    acts = _acts(word, named, act, decided, batch or f"{_BATCH} {uuid4().hex[:6]}")
    return [label.cells() for label in [*undoing, *acts]]


def _acts(
    word: Word, senses: dict[str, str], act: Act, decided: set[str], batch: str
) -> list[Label]:
    """Give each its sentence, by which a run finds its use though the text has changed."""
    uses = {use.id: use for use in word.sample.read()}
    for file in word.beyond_sample if senses.keys() - uses.keys() else []:
        uses |= {use.id: use for use in file.read() if use.id in senses}
    names, call, labels = set(map(fold, word.profile().names.values())), uuid4(), []
    for use, sense in senses.items():
        if use not in uses:
            raise InputError(
                f'"{word.name.target}" has no use with the id "{use}". See its `uses`.'
            )
        if not isinstance(sense, str) or not (name := tidy(sense)) or name.isdecimal():
            raise InputError(f'"{use}": give its sense a name, and not {sense!r}. Numbers change.')
        if act == Act.DRAW and fold(name) not in names:
            raise InputError(f'no sense is called "{name}", so none can draw. Name one first.')
        changes = {Act.MERGE: Act.RENAME, Act.LABEL: Act.MOVE if use in decided else act}
        does = Act.EXCLUDE if fold(name) == Act.EXCLUDE else changes.get(act, act)
        quote = Quote(*(" ".join(cell.split()) for cell in Quote.of(uses[use])))
        act_id, table = f"s{digest(call, does, name)[:10]}", batch * (does == Act.LABEL)
        labels.append(Label(does, name, use, quote, act_id=act_id, table=table))
    return sorted(labels, key=lambda label: (bool(label.table), label.act, label.sense))


def refuse_unread(target: str, acts: Rows) -> None:
    """Refuse rows from a page that a run would not read as acts."""
    if odd := {column for row in acts for column in row} - set(COLUMNS):
        raise InputError(f'a table of senses has no column "{min(odd):.40}".')
    if not (acts and all(row.get("act_id") for row in acts)):
        raise InputError("each row of an act needs its act_id.")
    rows, warnings = [row | {"target": target} for row in acts], list[str]()
    with _aside(as_table(Path("acts.tsv"), COLUMNS, rows)) as path:
        read_senses(Sheet(path, None, "senses"), "the correction", str, warnings)
    if warnings:
        raise InputError(warnings[0])


def with_draft(config: Path, plan: Plan, target: str, acts: Rows) -> Plan:
    """Give the plan as it would be if these acts were saved."""
    others = [table for table in plan.config.senses if table.path != senses_file(config)]
    with _aside(with_acts(config, plan, target, acts)) as path:
        drafted = plan.config.model_copy(update={"senses": [*others, TextFile(path=path)]})
        words, inputs = [*plan.labels, target], Inputs(path.parent, remember=False)
        labels = settle_labels(drafted, list(dict.fromkeys(words)), path.parent, inputs, [])
    return plan.model_copy(update={"labels": labels})


@contextmanager
def _aside(edit: Edits) -> Iterator[Path]:
    """Write an edit's one file into a temporary folder."""
    ((path, content),) = edit.items()
    with TemporaryDirectory() as folder:
        (draft := Path(folder, path.name)).write_bytes(content or b"")
        yield draft
