"""The files that have a word's scores and its test, and the table of all scores."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from sensedrift.change.kinds import ChangeKind
from sensedrift.store.files import read_header
from sensedrift.store.folders import File, Folder, Header
from sensedrift.store.frames import read_frame, typed

SCORES, EVENTS = "scores.parquet", "events.parquet"
KEYS = ["target", "role", "period_a", "period_b"]  # of a comparison
SCORE_COLUMNS = {
    **dict.fromkeys(["model", "target", "role", "period_a", "period_b", "measure"], "str"),
    **{"score": "float64", "changed": "Int64", "rule": "str", "threshold": "float64"},
    **dict.fromkeys(["n_a", "n_b"], "Int64"),
    **dict.fromkeys(["p", "q", "ci_low", "ci_high", "percentile", "chance"], "float64"),
    **{"frequency": "Int64", "warnings": "str", "note": "str"},
    **dict.fromkeys(["raw", "probability"], "float64"),
    "reused": "Int64",
}
TESTED_COLUMNS = {
    **dict.fromkeys([*KEYS, "warnings", "note", "uncompared"], "str"),
    **dict.fromkeys(["p", "senses_p", "reach", "least_p", "margin", "probability"], "float64"),
    **dict.fromkeys(["judged_a", "judged_b", "reused"], "Int64"),
    "by_user": "boolean",
}
EVENT_COLUMNS = {
    **dict.fromkeys(KEYS, "str"),
    **{"sense": "Int64", "kind": "str"},
    **dict.fromkeys(["share_a", "share_b", "ci_low", "ci_high"], "float64"),
    **dict.fromkeys(["uses_a", "n_a", "uses_b", "n_b"], "Int64"),
    **dict.fromkeys(["until", "since"], "str"),
    **dict.fromkeys(["support", "p", "q"], "float64"),
    "source": "str",
}
NO_TABLE = pa.table({})  # A few rows are quicker to read from a header.


class Scores(Folder):
    def read(self) -> pd.DataFrame:
        return read_frame(self / SCORES).astype(SCORE_COLUMNS)

    def events(self) -> pd.DataFrame:
        return read_frame(self / EVENTS).astype(EVENT_COLUMNS)

    @property
    def masked(self) -> bool:
        """Whether the tested model has a masked view."""
        return bool(read_header(self / SCORES)["masked"])


class ScoredHeader(Header):
    rows: list[dict[str, Any]]  # for each model, period pair and measure


class Scored(File[ScoredHeader]):
    header_type = ScoredHeader


class Move(BaseModel):
    """A sense that came, went or moved by a large share. In a word that changed, it is an event."""

    sense: int
    kind: ChangeKind
    share_a: float
    share_b: float
    ci_low: float  # of the second share less the first
    ci_high: float
    uses_a: int
    n_a: int
    uses_b: int
    n_b: int
    until: str | None = None  # the last period before its step
    since: str | None = None
    support: float | None = None  # the share of resamples with that step
    p: float | None
    source: str


class Tested(BaseModel):
    """A period pair that has a score."""

    period_a: str
    period_b: str
    warnings: str | None  # its confounds, `as_cell`
    note: str | None = None
    p: float | None = None
    least_p: float | None = None
    margin: float | None = None  # half the score's interval
    reused: int | None = None  # the uses that discovery read too, if it chose the word
    # The rest is without the uses that are set aside.
    judged_a: int = 0
    judged_b: int = 0
    probability: float | None = None
    moves: list[Move] = []
    senses_p: float | None = None  # the least among the moves, or without any, among the senses
    reach: float | None = None  # the most that any share can have moved, by its interval
    uncompared: str | None = None  # a move between two periods that are no pair, in words
    by_user: bool = False  # whether the senses are all the user's


class AssessedHeader(Header):
    rows: list[Tested]
    masked: bool  # whether the model has a masked view


class Assessed(File[AssessedHeader]):
    header_type = AssessedHeader


def all_scores(files: Iterable[Scored]) -> pd.DataFrame:
    return typed((f.name._asdict() | row for f in files for row in f.header.rows), SCORE_COLUMNS)


def all_tests(files: Iterable[Assessed]) -> pd.DataFrame:
    rows = (file.name._asdict() | vars(row) for file in files for row in file.header.rows)
    return typed(rows, TESTED_COLUMNS)


def all_moves(files: Iterable[Assessed]) -> pd.DataFrame:
    rows = (
        (file.name._asdict() | vars(row), row.moves) for file in files for row in file.header.rows
    )
    return typed((row | vars(move) for row, moves in rows for move in moves), EVENT_COLUMNS)


def pairs_in(scores: pd.DataFrame) -> list[tuple[str, str]]:
    return sorted(set(zip(scores["period_a"], scores["period_b"], strict=True)))
