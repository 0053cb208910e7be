"""The files that have a word's scores and its test, and the table of all scores."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from sensedrift.store.files import read_header
from sensedrift.store.folders import File, Folder, Header
from sensedrift.store.frames import read_frame, typed

SCORES, TIMINGS = "scores.parquet", "timings.parquet"
SCORE_COLUMNS = {
    **dict.fromkeys(["model", "target", "role", "period_a", "period_b", "measure"], "str"),
    **{"score": "float64", "changed": "Int64", "rule": "str", "threshold": "float64"},
    **dict.fromkeys(["n_a", "n_b"], "Int64"),
    **dict.fromkeys(["p", "q", "ci_low", "ci_high", "percentile", "chance"], "float64"),
    **{"frequency": "Int64", "warnings": "str", "note": "str"},
    **dict.fromkeys(["raw", "probability"], "float64"),
}
TESTED_COLUMNS = {
    **dict.fromkeys(["target", "role", "period_a", "period_b", "warnings", "note"], "str"),
    **dict.fromkeys(["p", "least_p", "margin"], "float64"),
}
TIMING_COLUMNS = dict.fromkeys(["target", "period_a", "period_b"], "str") | {"support": "float64"}
NO_TABLE = pa.table({})  # A few rows are quicker to read from a header.


class Scores(Folder):
    def read(self) -> pd.DataFrame:
        return read_frame(self / SCORES).astype(SCORE_COLUMNS)

    def timings(self) -> defaultdict[str, dict[str, Any]]:
        """Give the likeliest time of change of each word that has one."""
        rows = read_frame(self / TIMINGS).set_index("target")
        return defaultdict(dict, rows.to_dict("index"))

    @property
    def masked(self) -> bool:
        """Whether the tested model has a masked view."""
        return bool(read_header(self / SCORES)["masked"])


class ScoredHeader(Header):
    rows: list[dict[str, Any]]  # for each model, period pair and measure


class Scored(File[ScoredHeader]):
    header_type = ScoredHeader


class Tested(BaseModel):
    """A period pair that has a score."""

    period_a: str
    period_b: str
    warnings: str | None  # its confounds, `as_cell`
    note: str | None = None
    p: float | None = None
    least_p: float | None = None
    margin: float | None = None  # half the score's interval


class AssessedHeader(Header):
    rows: list[Tested]
    timing: dict[str, Any]  # from `likeliest_time`
    masked: bool  # whether the model has a masked view


class Assessed(File[AssessedHeader]):
    header_type = AssessedHeader


def all_scores(files: Iterable[Scored]) -> pd.DataFrame:
    return typed((f.name._asdict() | row for f in files for row in f.header.rows), SCORE_COLUMNS)


def all_tests(files: Iterable[Assessed]) -> pd.DataFrame:
    rows = (file.name._asdict() | vars(row) for file in files for row in file.header.rows)
    return typed(rows, TESTED_COLUMNS)


def pairs_in(scores: pd.DataFrame) -> list[tuple[str, str]]:
    return sorted(set(zip(scores["period_a"], scores["period_b"], strict=True)))
