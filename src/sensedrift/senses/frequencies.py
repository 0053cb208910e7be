"""A word's senses among all its occurrences: how often, and from when to when."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import gammaincinv, ndtri, stdtrit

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


def rates(uses: pd.Series, text: pd.DataFrame) -> pd.DataFrame:
    """Give each bin's uses per million tokens with a 95% interval, from `uses` by bin and unit.

    `text` has each bin's `tokens` and `documents`. The interval is Poisson's, widened by how much
    the documents' counts vary. Where that is unknown, a document's uses count as one burst.
    """
    sums = pd.DataFrame({"uses": uses, "squares": uses**2}).groupby(level=0).sum()
    count, squares = sums.reindex(text.index, fill_value=0).to_numpy(float).T
    tokens, documents = text[["tokens", "documents"]].astype(float).to_numpy().T
    documents = np.nan_to_num(documents, nan=1e9)
    tells, freedom = (count > 0) & (documents > 1), np.maximum(documents - 1, 1)
    variance = (squares - count**2 / documents.clip(1)) * documents / freedom
    usual = squares.sum() / count.sum() if count.any() else 1.0
    own = variance / count.clip(1) * (stdtrit(freedom, 0.975) / ndtri(0.975)) ** 2
    burst = np.where(tells, own.clip(1), np.maximum(usual, squares / count.clip(1)))
    low = np.nan_to_num(gammaincinv(count / burst, 0.025)) * burst
    high = gammaincinv(count / burst + 1, 0.975) * burst
    table = pd.DataFrame({"per_million": count, "ci_low": low, "ci_high": high}, text.index)
    return table.mul(1e6 / np.where(tokens > 0, tokens, np.nan), axis="index").assign(
        uses=count.astype(int)
    )
