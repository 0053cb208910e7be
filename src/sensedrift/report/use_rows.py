"""Uses as rows of a table, with the user's own columns."""

import json
from collections.abc import Iterable, Iterator

import pandas as pd

from sensedrift.senses.profile import Profile, Row
from sensedrift.spelling import column_key
from sensedrift.store.frames import typed

_COLUMNS = "model clustering target use_id document period sense role year note sense_name source"
_TYPES = dict.fromkeys([*_COLUMNS.split(), "subsense"], "str") | {"sense": "Int64", "year": "Int64"}


def use_rows(word: Profile) -> Iterator[Row]:
    """The sample, and then the uses that were picked by hand."""
    names = word.names
    for use, row, sense, subsense, labelled, _ in word.all_uses:
        note = "the use has no vector" if sense is None else None
        yield word.name._asdict() | {
            "use_id": use.id,
            "document": use.origin.document,
            "period": use.period,
            "year": use.origin.date.year,
            "sense": sense,
            "sense_name": None if sense is None else names.get(sense),
            "source": "user" if labelled else "model",
            "subsense": subsense,
            "note": "picked by hand, and not in the tested sample" if row is None else note,
            "sampled": row is not None,
            "metadata": use.origin.metadata,
            **use.token._asdict(),
        }


def senses_table(rows: list[Row], metadata: list[str], **columns: str) -> pd.DataFrame:
    """Some of `senses.tsv`, with the metadata that the user asked to carry along."""
    table = typed(rows, _TYPES).assign(**columns).astype(_TYPES)
    return with_metadata(table, (row["metadata"] for row in rows), metadata)


def with_metadata(rows: pd.DataFrame, stored: Iterable[str], names: list[str]) -> pd.DataFrame:
    """From each use's JSON. A column of the user's never takes the place of one of ours."""
    values, ours = list(map(json.loads, stored)) if names else [], set(map(column_key, rows))
    for name in names:
        header = f"data_{name}" if column_key(name) in ours else name
        rows[header] = pd.Series([own[name] for own in values], rows.index, "str")
    return rows
