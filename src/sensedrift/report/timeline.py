"""Each word's senses over time, for `shares.tsv`, `timing.tsv` and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.binary import absent_and_established
from sensedrift.storage import read_label, read_table

Row = dict[str, Any]

_WORD = {"target": "str", "role": "str"}
_SHARES = _WORD | {"sense": "Int64", "period": "str", "uses": "Int64", "share": "float64"}
_TIMING = _WORD | {"period_a": "str", "period_b": "str", "support": "float64"}
_TIMING |= dict.fromkeys(["gained", "lost", "gaps"], "str")


@dataclass
class Timeline:
    """A period in which a word has under `min_uses` is a gap for it."""

    periods: list[str]
    min_uses: int
    sense_limits: Sequence[int] | None = None

    def shares(self, described: list[Path]) -> pd.DataFrame:
        return _frame([row for file in described for row in self._shares(file)], _SHARES)

    def timing(self, described: list[Path], assessed: list[Path]) -> pd.DataFrame:
        files = zip(described, assessed, strict=True)
        return _frame([self._timing(*both) for both in files], _TIMING)

    def _shares(self, file: Path) -> Iterator[Row]:
        label, counts = read_label(file), self._counts(file)
        sizes = counts.sum(axis=1)
        for sense, own in enumerate(counts.T):
            for period, uses, size in zip(self.periods, own, sizes, strict=True):
                share = uses / size if size >= self.min_uses else None
                yield label | {"sense": sense, "period": period, "uses": uses, "share": share}

    def _timing(self, described: Path, assessed: Path) -> Row:
        label, counts = read_label(assessed), self._counts(described)
        known, periods = counts.sum(axis=1) >= self.min_uses, np.array(self.periods, object)
        row = label | label["timing"] | {"gaps": ", ".join(periods[~known]) or None}
        if known.any():
            absent, established = absent_and_established(counts[known], self.sense_limits)
            for name, way, word in ("gained", 1, "from"), ("lost", -1, "until"):
                first = periods[known][::way][established[::way].argmax(axis=0)]
                senses = np.flatnonzero(absent[::way][0] & established[::way][1:].any(axis=0))
                row[name] = ", ".join(f"sense {s} {word} {first[s]}" for s in senses) or None
        return row

    def _counts(self, described: Path) -> np.ndarray:
        """A row for each period, a column for each sense."""
        senses = list(map(dict, read_table(described, ["periods"])["periods"].to_pylist()))
        return np.array([[own.get(period, 0) for own in senses] for period in self.periods], int)


def _frame(rows: list[Row], columns: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(columns), dtype=object).astype(columns)
