"""A word's senses over time, for `shares.tsv`, `timing.tsv` and its page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sensedrift.change.binary import absent_and_established

Row = dict[str, Any]


@dataclass
class Timeline:
    """A period in which a word has under `min_uses` is a gap for it."""

    periods: list[str]
    min_uses: int
    sense_limits: Sequence[int] | None = None
    grouped: bool = False  # Groups have no order, so nothing is gained or lost.

    def counts(self, senses: list[Row]) -> np.ndarray:
        """A row for each period, a column for each sense."""
        by_period = [dict(sense["periods"]) for sense in senses]
        return np.array([[own.get(period, 0) for own in by_period] for period in self.periods], int)

    def shares(self, counts: np.ndarray, sizes: np.ndarray | None = None) -> Iterator[Row]:
        sizes = counts.sum(axis=1) if sizes is None else sizes
        for sense, own in enumerate(counts.T):
            for period, uses, size in zip(self.periods, own, sizes, strict=True):
                share = uses / size if size >= self.min_uses else None
                yield {"sense": sense, "period": period, "uses": uses, "share": share}

    def timing(self, counts: np.ndarray, likeliest: Row, names: Mapping[int, str] = {}) -> Row:
        known, periods = counts.sum(axis=1) >= self.min_uses, np.array(self.periods, object)
        row: Row = likeliest | {"gaps": ", ".join(periods[~known]) or None}
        if known.any() and not self.grouped:
            absent, established = absent_and_established(counts[known], self.sense_limits)
            for name, way, word in ("gained", 1, "from"), ("lost", -1, "until"):
                first = periods[known][::way][established[::way].argmax(axis=0)]
                senses = np.flatnonzero(absent[::way][0] & established[::way][1:].any(0)).tolist()
                called = {
                    s: f"sense {s}" + (f" ({names[s]})" if s in names else "") for s in senses
                }
                row[name] = ", ".join(f"{called[s]} {word} {first[s]}" for s in senses) or None
        return row
