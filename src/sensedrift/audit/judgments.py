"""Read a table of blind judgments: a filled batch, or the one that the workbench saves."""

import re
from typing import NamedTuple

from sensedrift.audit.drawing import first_item
from sensedrift.errors import InputError
from sensedrift.senses.corrections.labels import QUOTED
from sensedrift.spelling import fold, tidy, whole
from sensedrift.store.tsv import unguarded
from sensedrift.text.files.sheets import Sheet

VERSION = 1
OTHER, UNCLEAR = "other", "?"  # the answers beside the senses' names
COLUMNS = ["target", "item", "annotator", "sense", "ruling", "choices", "sentence", "version"]
MAX_JUDGMENTS = 10_000  # of one word
MAX_NAME = 100  # characters

_ITEM = re.compile("u[0-9a-f]{16}")


class Judgment(NamedTuple):
    target: str
    item: str  # the occurrence's lot
    annotator: str
    answer: str  # A row that was left blank has none.
    is_ruling: bool = False
    choices: str = ""  # the answers that were offered, if that is known
    file: str = ""
    row: int = 0
    sentence: str = ""  # for the table's reader alone

    def offered(self, name: str) -> bool:
        return not self.choices or f"|{_packed(name)}|" in f"|{_packed(self.choices)}|"

    def cells(self) -> dict[str, str]:
        about = {"target": self.target, "item": self.item, "annotator": self.annotator}
        answer = {"ruling" if self.is_ruling else "sense": self.answer}
        beside = {"choices": self.choices, "sentence": self.sentence, "version": str(VERSION)}
        return about | answer | beside


def read_judgments(sheet: Sheet, name: str) -> list[Judgment]:
    """Read a table that is known by `name`. An annotator who is named once stands for all rows."""
    rows, quoted = [], {}
    for number, record in sheet.records(["item"], COLUMNS):
        if lacking := _lacking(record):
            raise InputError(
                f'{sheet.path}: no column is called "{lacking}". Keep those of a batch.'
            )
        row = {column: tidy(unguarded(record.get(column, ""))) for column in COLUMNS}
        if "word" in record:
            left, word, right = (
                unguarded(record.get(side, "")) for side in ("left", "word", "right")
            )
            row["sentence"] = tidy(f"{left[-QUOTED:]}[{word}]{right[:QUOTED]}")
            quoted[row["item"].lower()] = number, first_item(left, word + right)
        if any(row[column] for column in ("item", "sense", "ruling")):
            if fault := _fault(row):
                raise sheet.error(number, fault)
            rows.append((number, row))
    for item, (number, owner) in quoted.items():
        if owner != item and quoted.get(owner, (0, owner))[1] != owner:
            raise sheet.error(number, "its sentence is another row's. Sort only whole rows.")
    spellings = {fold(row["annotator"]): row["annotator"] for _, row in rows if row["annotator"]}
    sole = next(iter(spellings.values())) if len(spellings) == 1 else ""
    judgments = []
    for number, row in rows:
        if not (annotator := row["annotator"] or sole):
            raise sheet.error(number, 'say who decided it, under "annotator".')
        about = row["target"], row["item"].lower(), annotator
        answers = {False: row["sense"], True: row["ruling"]}
        judgments += [
            Judgment(
                *about, whole(answer), is_ruling, row["choices"], name, number, row["sentence"]
            )
            for is_ruling, answer in answers.items()
            if answer or not (is_ruling or row["ruling"])
        ]
    return judgments


def _lacking(record: dict[str, str]) -> str:
    needed = ["target"] if "ruling" in record else ["target", "sense"]
    return next((column for column in needed if column not in record), "")


def _fault(row: dict[str, str]) -> str:
    if whole(row["version"]) not in ("", str(VERSION)):
        return "a newer sensedrift wrote it. Upgrade to read it."
    if not _ITEM.fullmatch(row["item"].lower()):
        return f'"{row["item"]:.40}" is no item of a batch. Leave that column as it was.'
    if not row["target"]:
        return "it names no target. Leave that column as it was."
    if len(row["annotator"]) > MAX_NAME:
        return f"an annotator's name can have {MAX_NAME} characters."
    return ""


def _packed(text: str) -> str:
    return re.sub(r" ?\| ?", "|", fold(text))
