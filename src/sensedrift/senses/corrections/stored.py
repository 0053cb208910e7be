"""The files that have a word's labels as the run found them, and what it has to say of them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pyarrow as pa
from pydantic import TypeAdapter

from sensedrift.senses.corrections.labels import DECIDING, Act, Label
from sensedrift.store.files import read_json, write_json
from sensedrift.store.folders import File, Folder, Header

PICKED, LABELS = "picked", "labels"  # subfolders of a shard's
_NOTES = "notes/labels.json"
_MOST_NAMED = 50
_LABEL = TypeAdapter(Label)


class LabelledHeader(Header):
    warnings: list[str]
    excluded: int  # uses
    refound: int  # labelled uses that have other ids than they had


class Labelled(File[LabelledHeader]):
    """A row for each of a word's labels, in order. A use has its present id and words."""

    header_type = LabelledHeader

    @cached_property
    def every(self) -> list[Label]:
        return [_LABEL.validate_json(text) for text in self.column("label")]

    def in_force(self) -> list[Label]:
        flags = self.column("in_force")
        return [label for label, holds in zip(self.every, flags, strict=True) if holds]

    def excluded(self) -> list[str]:
        return excluded_by(self.in_force())


def labels_table(labels: list[Label], in_force: set[Label]) -> pa.Table:
    texts = [_LABEL.dump_json(label).decode() for label in labels]
    return pa.table({"label": texts, "in_force": [label in in_force for label in labels]})


def excluded_by(labels: Iterable[Label]) -> list[str]:
    """The ids of the uses that no later label has given a sense."""
    last = {label.id: label.act for label in labels if label.act in DECIDING}
    return sorted(use for use, act in last.items() if act == Act.EXCLUDE)


def write_notes(folder: Path, warnings: list[str], **counts: int) -> None:
    write_json({"unmatched": warnings, **counts}, folder / _NOTES)


def noted_warnings(folders: list[Folder]) -> list[str]:
    return first_warnings([text for f in folders for text in read_json(f / _NOTES)["unmatched"]])


def first_warnings(warnings: list[str]) -> list[str]:
    """Keep the first ones, and count the rest."""
    more = len(warnings) - _MOST_NAMED
    return warnings[:_MOST_NAMED] + [f"{more:,} more about your tables."] * (more > 0)


def noted_counts(folders: list[Folder]) -> dict[str, int]:
    """How many uses were `excluded`, and how many labelled ones were `refound` under other ids."""
    counts = Counter(excluded=0, refound=0)
    for notes in (read_json(folder / _NOTES) for folder in folders):
        counts.update({name: notes.get(name, 0) for name in counts})
    return dict(counts)
