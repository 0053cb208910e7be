"""A word's senses over time, for `shares.tsv` and its page."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sensedrift.senses.profile import Row


@dataclass
class Timeline:
    """A study's periods. One in which a word has under `min_uses` is a gap for that word."""

    periods: list[str]
    min_uses: int

    def in_key(self) -> object:
        return vars(self)

    def counts(self, senses: list[Row]) -> np.ndarray:
        """Count the uses, with a row for each period and a column for each sense."""
        by_period = [dict(sense["periods"]) for sense in senses]
        return np.array([[uses.get(p, 0) for uses in by_period] for p in self.periods], int)

    def shares(self, counts: np.ndarray, sizes: np.ndarray | None = None) -> Iterator[Row]:
        sizes = counts.sum(axis=1) if sizes is None else sizes
        for sense, by_period in enumerate(counts.T):
            for period, uses, size in zip(self.periods, by_period, sizes, strict=True):
                share = uses / size if size >= self.min_uses else None
                yield {"sense": sense, "period": period, "uses": uses, "share": share}

    def gaps(self, counts: np.ndarray) -> list[str]:
        return list(np.array(self.periods, object)[counts.sum(axis=1) < self.min_uses])
