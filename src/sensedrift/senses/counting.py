"""How often each sense occurs in each year, and which occurrences may be its first and last."""

from collections.abc import Iterator

import pandas as pd

from sensedrift.senses.stored import Tally
from sensedrift.store.frames import typed

# A row for each occurrence. One without a sense has -1.
_TYPES = {"document": "uint64", "year": "float32", "last_year": "float32"}
ROWS = typed([], _TYPES | {"sense": "int16", "confidence": "float32"})

_LEVELS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)  # of confidence


def tallies(rows: pd.DataFrame) -> list[Tally]:
    """Count each sense's uses by year. They come in bursts, so the variance goes by documents."""
    counts = rows[rows["sense"] >= 0].groupby(["sense", "year", "document"], dropna=False).size()
    table = pd.DataFrame({"uses": counts, "variance": counts**2})
    sums = table.groupby(level=[0, 1], dropna=False).sum()
    return [
        Tally(sense=sense, year=None if pd.isna(year) else year, uses=uses, variance=variance)
        for (sense, year), uses, variance in sums.itertuples()
    ]


def candidates(rows: pd.DataFrame) -> Iterator[tuple[str, int]]:
    """Yield possible first and last uses. The outermost are often errors, so each next is surer."""
    dated = rows[(rows["sense"] >= 0) & rows["year"].notna()]
    for _, group in dated.groupby("sense"):
        for kind, column in ("first", "year"), ("last", "last_year"):
            ranked = group.sort_values([column, "confidence"], ascending=[kind == "first", False])
            chosen: list[int] = []
            for level in _LEVELS:
                sure = ranked[(ranked["confidence"] >= level) & ~ranked.index.isin(chosen)]
                chosen += sure.index[:1].tolist()
            yield from ((kind, row) for row in ranked.index[ranked.index.isin(chosen)])
