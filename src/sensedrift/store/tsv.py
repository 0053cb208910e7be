"""Tables that are safe to open in a spreadsheet."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd

from sensedrift.store.files import replacing

FORMULA = re.compile(r"['\s]*[=+\-@]")  # how such a cell starts, or one that was already guarded


def write_tsv(frames: Iterable[pd.DataFrame], path: Path, separator: str = "\t") -> None:
    """Write frames below one header."""
    encoding = "utf-8" if separator == "\t" else "utf-8-sig"  # Excel needs the mark in a CSV file.
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        for number, frame in enumerate(frames):
            file.write(as_tsv(frame, separator, header=not number))


def as_tsv(frame: pd.DataFrame, separator: str = "\t", *, header: bool = True) -> str:
    columns = [_cells(cells.tolist(), str(cells.dtype)) for _, cells in frame.items()]
    rows = _lines(zip(*columns, strict=True), separator)
    return header_line(frame.columns, separator) * header + rows


def header_line(columns: Iterable[str], separator: str = "\t") -> str:
    return _lines([_cells(list(columns), "str")], separator)


def tsv_lines(rows: Sequence[Mapping[str, Any]], columns: dict[str, str]) -> str:
    """Spell out some rows of a table, given its columns' types."""
    cells = [_cells([row.get(name) for row in rows], dtype) for name, dtype in columns.items()]
    return _lines(zip(*cells, strict=True), "\t")


def read_tsv(path: Path, numbers: dict[str, str]) -> pd.DataFrame:
    """Read a table as it was before `write_tsv`. All columns but the `numbers` are text."""
    types = defaultdict(lambda: "str", numbers)
    frame = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    for name, cells in frame.select_dtypes("str").items():
        guarded = cells[cells.str.startswith("'")]
        frame.loc[guarded.index, name] = guarded.map(unguarded)
    return frame


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell


def _cells(values: list[Any], dtype: str) -> list[str]:
    """Format a column, with an apostrophe before text that a spreadsheet would run as a formula."""
    spec = {"Int64": ".0f"}.get(dtype, ".6g" * dtype.startswith("float"))
    cells = ["" if v is None or v is pd.NA or v != v else format(v, spec) for v in values]
    return [f"'{c}" if FORMULA.match(c) else c for c in cells] if dtype == "str" else cells


def _lines(rows: Iterable[Iterable[str]], separator: str) -> str:
    csv.writer(text := StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()
