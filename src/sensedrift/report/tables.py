"""The `.tsv` files."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from sensedrift.storage import replacing

RANKING_COLUMNS = [
    *("target", "period_a", "period_b", "score", "changed", "rule", "n_a", "n_b"),
    *("p", "q", "ci_low", "ci_high", "percentile", "warnings", "note"),
]
SENSE_COLUMNS = ["model", "clustering", "target", "use_id", "document", "period", "sense"]
FORMULA = r"['\s]*[=+\-@]"  # how such a cell starts, or one that was already guarded


def ranking(scores: pd.DataFrame, model: str, measure: str, verdict: str) -> pd.DataFrame:
    """Most changed first, and the targets without a score last. Another measure can decide."""
    own = scores[(scores["model"] == model) & (scores["role"] == "target")]
    keys, decision = ["target", "period_a", "period_b"], ["changed", "rule"]
    verdict = measure if verdict == "significance" else verdict
    ranked = own[own["measure"] == measure].drop(columns=decision)
    ranked = ranked.merge(own.loc[own["measure"] == verdict, keys + decision], on=keys)
    return ranked.sort_values(["score", "target"], ascending=[False, True])[RANKING_COLUMNS]


def by_word(ranked: pd.DataFrame) -> pd.DataFrame:
    """Each target's highest row of the ranking, among those in which it changed if it has any."""
    best = ranked.sort_values("changed", ascending=False, kind="stable").drop_duplicates("target")
    return ranked[ranked.index.isin(best.index)]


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


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(FORMULA), "'" + cells)
