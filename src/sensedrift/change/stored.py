"""The files that have a target's test, and the table of all scores."""

from typing import Any

import pandas as pd
import pyarrow as pa

from sensedrift.store.folders import File, Folder, Header
from sensedrift.store.frames import read_frame

SCORES = "scores.parquet"
SCORE_COLUMNS = {
    **dict.fromkeys(["model", "target", "role", "period_a", "period_b", "measure"], "str"),
    **{"score": "float64", "changed": "Int64", "rule": "str", "threshold": "float64"},
    **dict.fromkeys(["n_a", "n_b"], "Int64"),
    **dict.fromkeys(["p", "q", "ci_low", "ci_high", "percentile", "chance"], "float64"),
    **{"frequency": "Int64", "warnings": "str", "note": "str"},
    **dict.fromkeys(["raw", "probability"], "float64"),
}
ASSESSED = pa.schema(
    dict.fromkeys(["period_a", "period_b", "warnings", "note"], pa.string())
    | dict.fromkeys(["p", "least_p", "margin"], pa.float64())
)


class Scores(Folder):
    def read(self) -> pd.DataFrame:
        return read_frame(self / SCORES).astype(SCORE_COLUMNS)

    def period_pairs(self) -> list[tuple[str, str]]:
        pairs = read_frame(self / SCORES, ["period_a", "period_b"]).drop_duplicates()
        return sorted(pairs.itertuples(index=False, name=None))


class AssessedHeader(Header):
    timing: dict[str, Any]  # from `likeliest_time`
    masked: bool  # whether the model has a masked view


class Assessed(File[AssessedHeader]):
    """A row for each period pair that has a score."""

    header_type = AssessedHeader
