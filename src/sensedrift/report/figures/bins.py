"""The steps along a figure's axis: periods, groups, or runs of years."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from sensedrift.errors import InputError
from sensedrift.report.figures.layout import BY_PERIOD

_USUAL, MAX_BINS = 40, 400
_UNITS = {1: "year", 10: "decade", 100: "century"}


class Bins(NamedTuple):
    labels: list[str]
    unit: str  # the reader's word for one
    starts: Sequence[int] = ()  # their first years, unless they are periods
    years: int = BY_PERIOD  # in each

    @classmethod
    def over(cls, years: pd.Series, size: int | None, periods: list[str], unit: str) -> Self:
        """Cover the `years`. By default a bin has 1, 10 or 100, or is a period if none is known."""
        years = years.dropna()
        if size == BY_PERIOD or not (size or len(years)):
            return cls(periods, unit)
        if not len(years):
            raise InputError(f'bins: this text has no years. Give "{unit}".')
        first, last = int(years.min()), int(years.max())
        size = size or next(n for n in (1, 10, 100, 1000, 10_000) if last - first <= _USUAL * n)
        if len(starts := range(first // size * size, last + 1, size)) > MAX_BINS:
            raise InputError(f"bins: a figure can have {MAX_BINS}, and not {len(starts):,}.")
        labels = [f"{year}–{year + size - 1}" if size > 1 else str(year) for year in starts]
        return cls(labels, _UNITS.get(size, f"{size}-year step"), starts, size)

    @property
    def column(self) -> str:
        return "years" if self.years else self.unit

    def of(self, rows: pd.DataFrame) -> pd.Series:
        """Give the label of each row, by its `year` or its `period`. One outside has none."""
        if not self.years:
            return rows["period"].where(rows["period"].isin(self.labels))
        starts = rows["year"].astype(float) // self.years * self.years
        return starts.map(dict(zip(self.starts, self.labels, strict=True))).astype("str")

    def sizes(self, text: pd.DataFrame) -> pd.DataFrame:
        """Sum a census's text by bin. Documents that are partly unknown are unknown."""
        by_bin = text[["documents", "tokens"]].astype(float).groupby(self.of(text))
        sums = by_bin.sum(skipna=False).reindex(self.labels, fill_value=0 if len(text) else np.nan)
        return sums.astype("Int64").rename_axis("bin")
