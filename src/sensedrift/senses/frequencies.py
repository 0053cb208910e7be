"""A word's senses among all its occurrences: how often, and from when to when."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from sensedrift.senses.profile import Example, Row
from sensedrift.senses.stored import CountedHeader
from sensedrift.store.frames import typed


@dataclass
class Frequencies:
    counted: CountedHeader
    senses: int

    @cached_property
    def by_year(self) -> pd.DataFrame:
        """Every sense in every year that has text. Undated text has no year."""
        types = dict.fromkeys(["sense", "year", "uses"], "Int64")
        tallies = typed(map(dict, self.counted.tallies), types)
        years = typed(self.counted.tokens, {"year": "Int64", "tokens": "Int64"})
        years = years.merge(tallies[["year"]].drop_duplicates(), how="outer")
        grid = pd.DataFrame({"sense": range(self.senses)}).merge(years, how="cross")
        table = grid.merge(tallies, how="left").fillna({"uses": 0})
        return table.assign(per_million=(1e6 * table["uses"] / table["tokens"]).astype(float))

    def rows(self) -> list[Row]:
        return list(self.by_year.to_dict("records"))

    def total(self, sense: int | None = None) -> int:
        return sum(tally.uses for tally in self.counted.tallies if sense in (None, tally.sense))

    def attestations(self, sense: int | None = None, kind: str | None = None) -> Iterator[Row]:
        for entry in self.counted.attestations:
            if sense in (None, entry.sense) and kind in (None, entry.kind):
                (first, last, _), example = entry.use.origin.date, Example.of(entry.use)
                yield dict(entry) | {
                    "year": first if entry.kind == "first" else last,
                    "use_id": entry.use.id,
                    "document": entry.use.origin.document,
                    "citation": entry.use.origin.citation,
                    "text": entry.use.token.text,
                    "example": example,
                }


def rates(uses: pd.Series, tokens: pd.Series) -> pd.DataFrame:
    """Give each bin's uses per million `tokens` with a 95% interval, from `uses` by bin and unit.

    The interval is Poisson's, for uses that come in bursts of their typical number in a unit. A bin
    without any is taken to be as bursty as the others.
    """
    sums = pd.DataFrame({"uses": uses, "squares": uses**2}).groupby(level=0).sum()
    count, squares = sums.reindex(tokens.index, fill_value=0).to_numpy(float).T
    usual = squares.sum() / count.sum() if count.any() else 1.0
    burst = np.divide(squares, count, out=np.full(len(count), usual), where=count > 0)
    low = np.nan_to_num(gammaincinv(count / burst, 0.025)) * burst
    high = gammaincinv(count / burst + 1, 0.975) * burst
    table = pd.DataFrame({"per_million": count, "ci_low": low, "ci_high": high}, tokens.index)
    return table.mul(1e6 / tokens.where(tokens > 0), axis="index").assign(uses=count.astype(int))
