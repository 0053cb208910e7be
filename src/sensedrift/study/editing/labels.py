"""Write acts into the study's own table of senses, in the form in which a page saves them.

So each act holds after those before it. Plain labels that follow each other act together.
"""

import re
from itertools import count
from pathlib import Path
from uuid import uuid4

from sensedrift.config.loading import parsed
from sensedrift.config.rewriting import with_value
from sensedrift.config.sources import TextFile
from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.senses.corrections.labels import DECIDING, VERSION, Act, Label, Quote
from sensedrift.spelling import column_key, fold, tidy
from sensedrift.store.tsv import header_line, tsv_lines, unguarded
from sensedrift.study.editing.files import Edits, first_right, lines_of, text_of
from sensedrift.study.word import Word
from sensedrift.text.files.sheets import Sheet

_OURS = re.compile(r"study_labels(_\d+)?\.tsv")  # It has a number if the name was taken.
_COLUMNS = ["target", "sense", "sense_act", "use_id", *Quote._fields]
_COLUMNS += ["act_id", "act_table", "act_version"]


def with_labels(
    config: Path, tables: list[TextFile], word: Word, senses: dict[str, str | None], act: Act
) -> Edits:
    """Add the acts, and take out those on the uses whose sense is `None`."""
    file = next((table for table in tables[::-1] if _OURS.fullmatch(table.path.name)), None)
    every = word.labelled.every if word.labelled and file else []
    earlier = [label for label in every if file and Path(label.file).name == file.path.name]
    named = {use: sense for use, sense in senses.items() if sense is not None}
    if unknown := senses.keys() - named.keys() - {label.id for label in earlier}:
        raise InputError(f'the study has no label of "{min(unknown)}" to take back.')

    # A new label joins the last batch, and replaces one of its use there. Typed rows are no batch.
    batch = earlier[-1].table if earlier and not earlier[-1].typed else ""
    replaced = [label for label in earlier if batch and label.table == batch and act == Act.LABEL]
    gone = {
        label.row
        for label in earlier
        if label.id in senses and (label in replaced or label.id not in named)
    }
    decided = {label.id for label in earlier if label.act in DECIDING and label.row not in gone}
    acts = _acts(word, named, act, decided, batch or f"the study's labels {uuid4().hex[:6]}")
    rows = [
        label.cells() | {"target": word.name.target, "act_version": str(VERSION)} for label in acts
    ]

    text, written = text_of(config), parsed(text_of(config)).get("senses")
    listed = (
        written if isinstance(written, list) else [written] * (written not in (None, "null", "~"))
    )
    if not file:
        names = (f"study_labels{f'_{number}' * (number > 1)}.tsv" for number in count(1))
        path = next(path for name in names if not (path := config.with_name(name)).exists())
        content = header_line(_COLUMNS) + tsv_lines(rows, dict.fromkeys(_COLUMNS, "str"))
        return {
            path: content.encode(),
            config: with_value(text, "senses", [*listed, path.name], config).encode(),
        }
    lines = [line for number, line in enumerate(lines_of(file), 1) if number not in gone]
    if not (rows or lines[1:]) and file.path.name in listed:
        listed.remove(file.path.name)
        return {config: with_value(text, "senses", listed, config).encode(), file.path: None}
    return _table_edits(file, lines, gone, rows)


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


def _table_edits(
    file: TextFile, lines: list[str], gone: set[int], rows: list[dict[str, str]]
) -> Edits:
    """The `lines` that are left keep their bytes, since the user may have typed some."""
    former = Sheet(file.path, file.encoding, "senses").records(["target"])
    kept = [row for number, row in former if number not in gone]
    new = [{column_key(name): cell for name, cell in row.items()} for row in rows]
    columns = dict.fromkeys(map(column_key, lines[0].rstrip().split("\t")), "str")

    def is_right(sheet: Sheet) -> bool:
        read = [row for _, row in sheet.records(["target"])]
        added = [{key: unguarded(c) for key, c in row.items() if c} for row in read[len(kept) :]]
        return (read[: len(kept)], added) == (kept, new)

    if edits := first_right(file, [[*lines, tsv_lines(new, columns)]], is_right):
        return edits
    raise InputError(
        f"{file.path} needs tabs, a line for each row, and the columns {' '.join(_COLUMNS)}. "
        "Rename it, in the config too, and the study starts another."
    )
