"""Data frames with fixed columns, and their Parquet files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from sensedrift.store.files import read_table, write_table


def typed(rows: Iterable[Any], columns: dict[str, str]) -> pd.DataFrame:
    """Make a frame of dictionaries or tuples. Its columns have their types even without rows."""
    return pd.DataFrame(list(rows), columns=list(columns), dtype=object).astype(columns)


def write_frame(frame: pd.DataFrame, path: Path, **header: Any) -> None:
    write_table(pa.Table.from_pandas(frame, preserve_index=False), path, **header)


def read_frame(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    return read_table(path, columns).to_pandas()
