"""A word's senses over time, for `shares.tsv`, `timing.tsv` and its page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sensedrift.change.binary import absent_and_established
from sensedrift.senses.profile import Row

_RARE = 0.1  # of the uses before a sense comes or after it goes, at most


class Turn(NamedTuple):
    sense: int
    gained: bool  # or else lost
    period: str  # the first in which it is common, or the last
    lasting: bool  # whether it is common in all beyond that


@dataclass
class Timeline:
    """A study's periods. One in which a word has under `min_uses` is a gap for that word."""

    periods: list[str]
    min_uses: int
    sense_limits: Sequence[int] | None = None
    grouped: bool = False  # Groups have no order, so nothing is gained or lost.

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

    def turns(self, counts: np.ndarray) -> Iterator[Turn]:
        """The senses that are almost absent at one end of the time, and established at some other.

        In small samples a large share can go unestablished, so the sense must be rare until then.
        """
        known = counts.sum(axis=1) >= self.min_uses
        if self.grouped or not known.any():
            return
        absent, common = absent_and_established(counts[known], self.sense_limits)
        periods = np.array(self.periods, object)[known]
        for way in 1, -1:
            for sense in np.flatnonzero(absent[::way][0] & common[::way][1:].any(axis=0)).tolist():
                first = (is_common := common[::way, sense]).argmax()
                before = counts[known][::way][:first]
                if self.sense_limits or before[:, sense].sum() <= _RARE * before.sum():
                    lasting = bool(is_common[first:].all())
                    yield Turn(sense, way == 1, periods[::way][first], lasting)

    def timing(self, counts: np.ndarray, names: Mapping[int, str] = {}) -> Row:
        """Name the word's gaps, and the senses that it gained and lost."""
        gaps = np.array(self.periods, object)[counts.sum(axis=1) < self.min_uses]
        phrases: dict[str, list[str]] = {"gaps": list(gaps), "gained": [], "lost": []}
        for sense, gained, period, _ in self.turns(counts):
            called = f"sense {sense}" + (f" ({names[sense]})" if sense in names else "")
            kind, word = ("gained", "from") if gained else ("lost", "until")
            phrases[kind].append(f"{called} {word} {period}")
        return {kind: ", ".join(texts) or None for kind, texts in phrases.items()}
