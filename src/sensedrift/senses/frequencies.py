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

_MOST_STEPS = 40


@dataclass
class Frequencies:
    counted: CountedHeader
    senses: int

    @cached_property
    def by_year(self) -> pd.DataFrame:
        """Every sense in every year that has text. Undated text has no year."""
        types = dict.fromkeys(["sense", "year", "uses", "variance"], "Int64")
        tallies = typed(map(dict, self.counted.tallies), types)
        years = typed(self.counted.tokens, {"year": "Int64", "tokens": "Int64"})
        years = years.merge(tallies[["year"]].drop_duplicates(), how="outer")
        grid = pd.DataFrame({"sense": range(self.senses)}).merge(years, how="cross")
        return _with_rates(grid.merge(tallies, how="left").fillna({"uses": 0, "variance": 0}))

    def rows(self) -> list[Row]:
        return list(self.by_year.to_dict("records"))

    def total(self, sense: int | None = None) -> int:
        return sum(tally.uses for tally in self.counted.tallies if sense in (None, tally.sense))

    def curves(self) -> tuple[int, pd.DataFrame]:
        """The years in a step, and each step's rates with their 95% intervals.

        Those are Poisson's, for uses that come in bursts of their typical number in a document.
        """
        dated = self.by_year.dropna().astype(float)
        span = dated["year"].max() - dated["year"].min()
        step = next(step for step in (1, 10, 100, 1000) if not span > _MOST_STEPS * step)
        sums = dated.assign(year=dated["year"] // step * step).groupby(["sense", "year"]).sum()
        uses, variance, scale = sums["uses"], sums["variance"], 1e6 / sums["tokens"]
        burst = (variance / uses).fillna(1)
        low = np.nan_to_num(gammaincinv(uses / burst, 0.025)) * burst
        high = gammaincinv(uses / burst + 1, 0.975) * burst
        return step, _with_rates(sums).assign(low=low * scale, high=high * scale).reset_index()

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


def _with_rates(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(per_million=(1e6 * table["uses"] / table["tokens"]).astype(float))
