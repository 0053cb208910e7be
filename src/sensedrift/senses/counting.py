"""How often each sense occurs in each year, and which occurrences may be its first and last."""

from collections.abc import Iterator

import pandas as pd

from sensedrift.senses.stored import Tally
from sensedrift.store.frames import typed

# A row for each occurrence. One without a sense has -1.
ROWS = typed(
    [],
    {"document": "uint64", "year": "float32", "last_year": "float32"}
    | {"sense": "int16", "confidence": "float32"},
)

_LEVELS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)  # of confidence


def tallies(rows: pd.DataFrame) -> list[Tally]:
    """Uses come in bursts, so the variance takes the documents for what is drawn."""
    own = rows[rows["sense"] >= 0].groupby(["sense", "year", "document"], dropna=False).size()
    sums = pd.DataFrame({"uses": own, "variance": own**2}).groupby(level=[0, 1], dropna=False).sum()
    return [
        Tally(sense=sense, year=None if pd.isna(year) else year, uses=uses, variance=variance)
        for (sense, year), uses, variance in sums.itertuples()
    ]


def candidates(rows: pd.DataFrame) -> Iterator[tuple[str, int]]:
    """The earliest of a sense are likeliest to be errors, so each next one has to be surer."""
    dated = rows[(rows["sense"] >= 0) & rows["year"].notna()]
    for _, own in dated.groupby("sense"):
        for kind, column in ("first", "year"), ("last", "last_year"):
            left = own.sort_values([column, "confidence"], ascending=[kind == "first", False])
            chosen: list[int] = []
            for level in _LEVELS:
                sure = left[(left["confidence"] >= level) & ~left.index.isin(chosen)]
                chosen += sure.index[:1].tolist()
            yield from ((kind, row) for row in left.index[left.index.isin(chosen)])
