"""The `.tsv` files."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from sensedrift.storage import replacing

RANKING_COLUMNS = [
    *("target", "period_a", "period_b", "score", "changed", "rule", "n_a", "n_b"),
    *("p", "q", "ci_low", "ci_high", "percentile", "warnings", "note"),
]
SENSE_COLUMNS = ["model", "clustering", "target", "use_id", "document", "period", "sense"]


def ranking(scores: pd.DataFrame, *, model: str, measure: str, verdict: str) -> pd.DataFrame:
    """Most changed first, and the targets without a score last. Another measure can decide."""
    own = scores[(scores["model"] == model) & (scores["role"] == "target")]
    keys, decision = ["target", "period_a", "period_b"], ["changed", "rule"]
    verdict = measure if verdict == "significance" else verdict
    ranked = own[own["measure"] == measure].drop(columns=decision)
    ranked = ranked.merge(own.loc[own["measure"] == verdict, keys + decision], on=keys)
    return ranked.sort_values(["score", "target"], ascending=[False, True])[RANKING_COLUMNS]


def use_rows(uses: pd.DataFrame, metadata: list[str], **columns: object) -> pd.DataFrame:
    """Some rows of `senses.tsv`, with the metadata that the user asked to carry along."""
    rows = uses.assign(**columns)[[*SENSE_COLUMNS, "role", "year"]]
    rows["note"] = pd.Series("the use has no vector", rows.index, "str").where(rows["sense"].isna())
    carried = [json.loads(text) for text in uses["metadata"]] if metadata else []
    for name in metadata:
        header = f"data_{name}" if name in rows else name
        rows[header] = pd.Series([values[name] for values in carried], dtype="str")
    return rows.astype({"sense": "Int64", "year": "Int64"})


def write_tsv(frames: Iterable[pd.DataFrame], path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for number, frame in enumerate(frames):
            text = frame.select_dtypes("str")
            safe = frame.assign(**{name: _as_text(column) for name, column in text.items()})
            safe.to_csv(
                file,
                sep="\t",
                index=False,
                header=False if number else list(_as_text(pd.Series(frame.columns))),
                float_format="%.6g",
                lineterminator="\n",
            )


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.str.match(r"[=+\-@]"), "'" + cells)
