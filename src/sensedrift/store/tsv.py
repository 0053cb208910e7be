"""Tables that are safe to open in a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from sensedrift.store.files import replacing

FORMULA = r"['\s]*[=+\-@]"  # how such a cell starts, or one that was already guarded


def write_tsv(frames: Iterable[pd.DataFrame], path: Path, separator: str = "\t") -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    encoding = "utf-8" if separator == "\t" else "utf-8-sig"  # Excel needs the mark in a CSV file.
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        for number, frame in enumerate(frames):
            text = frame.select_dtypes("str")
            safe = frame.assign(**{name: _as_text(column) for name, column in text.items()})
            safe.to_csv(
                file,
                sep=separator,
                index=False,
                header=False if number else list(_as_text(pd.Series(frame.columns))),
                float_format="%.6g",
                lineterminator="\n",
            )


def read_tsv(path: Path, numbers: dict[str, str]) -> pd.DataFrame:
    """As it was before `write_tsv`. All columns but the `numbers` are text."""
    types = defaultdict(lambda: "str", numbers)
    frame = pd.read_csv(path, sep="\t", dtype=types, keep_default_na=False, na_values=[""])
    for name, cells in frame.select_dtypes("str").items():
        frame[name] = cells.mask(cells.str.match(f"'{FORMULA}"), cells.str[1:])
    return frame


def unguarded(cell: str) -> str:
    """As it was before `write_tsv`."""
    return cell[1:] if re.match(f"'{FORMULA}", cell) else cell


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(FORMULA), "'" + cells)
