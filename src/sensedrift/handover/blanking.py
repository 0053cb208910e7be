"""A study's working files without the corpus's sentences."""

import json
from collections import defaultdict
from itertools import count
from pathlib import Path

import pyarrow as pa

from sensedrift.clustering.stored import Counted
from sensedrift.language.tokens import is_unspaced
from sensedrift.records import Marked, Use
from sensedrift.stored.files import read_header, read_table, write_table
from sensedrift.uses.tables import USE_SCHEMA, uses_from, uses_table

_RUNNING = 5  # words, or characters of a script without spaces


def is_long(text: str) -> bool:
    """Whether it may quote the corpus."""
    return len(text if is_unspaced(text) else text.split()) >= _RUNNING


class Blanker:
    """Equal texts get equal numbers in their place, since chance may deal whole sentences."""

    def __init__(self) -> None:
        self._values = defaultdict[str, int](count(1).__next__)
        self.long_names: set[str] = set()  # of documents

    def copy(self, stage: str, file: Path, place: Path) -> None:
        table, header = read_table(file), read_header(file)
        if table.schema.names == USE_SCHEMA.names:
            table = uses_table(self._uses(uses_from(table)))
        elif stage == "described":
            picked = (pa.Table.from_pylist(own, USE_SCHEMA) for own in table["picked"].to_pylist())
            blank = [uses_table(self._uses(uses_from(own))).to_pylist() for own in picked]
            field = table.schema.field("picked")
            table = table.drop_columns("picked").append_column(field, pa.array(blank, field.type))
        elif stage == "counted":
            uses = self._uses([own.use for own in Counted(file).header.attestations])
            for attestation, use in zip(header["attestations"], uses, strict=True):
                attestation["use"] = use
        write_table(table, place, **header)

    def _uses(self, uses: list[Use]) -> list[Use]:
        self.long_names.update(filter(is_long, {use.origin.document for use in uses}))
        texts = defaultdict[str, int](count(1).__next__)
        return [
            use._replace(
                origin=use.origin._replace(metadata=self._metadata(use.origin.metadata)),
                token=Marked.join(f"(text {texts[use.token.text]}) ", use.lemma.word, ""),
                lemma=Marked.join("", use.lemma.word, ""),
            )
            for use in uses
        ]

    def _metadata(self, stored: str) -> str:
        return json.dumps(
            {
                column: f"(value {self._values[value]})" if is_long(value) else value
                for column, value in json.loads(stored).items()
            }
        )
