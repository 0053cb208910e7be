"""Uses as rows of a table, with the user's own columns."""

import json
from collections.abc import Iterable

import pandas as pd

SENSE_COLUMNS = ["model", "clustering", "target", "use_id", "document", "period", "sense"]


def use_rows(uses: pd.DataFrame, metadata: list[str], **columns: object) -> pd.DataFrame:
    """Some rows of `senses.tsv`, with the metadata that the user asked to carry along."""
    rows = uses.assign(**columns)[[*SENSE_COLUMNS, "role", "year"]]
    rows["note"] = pd.Series("the use has no vector", rows.index, "str").where(rows["sense"].isna())
    rows = rows.astype({"sense": "Int64", "year": "Int64"})
    return with_metadata(rows, uses["metadata"], metadata)


def with_metadata(rows: pd.DataFrame, stored: Iterable[str], names: list[str]) -> pd.DataFrame:
    """From each use's JSON. A column of the user's never takes the place of one of ours."""
    values = list(map(json.loads, stored)) if names else []
    for name in names:
        header = f"data_{name}" if name in rows else name
        rows[header] = pd.Series([own[name] for own in values], dtype="str")
    return rows
