"""The files that have a target's senses."""

import numpy as np
import pandas as pd
from pydantic import BaseModel

from sensedrift.records import Use
from sensedrift.stored.shards import File, Header

OWN = "own"  # the column of the senses that follow the user's labels


class Own(BaseModel):
    clustering: str  # the one that they correct
    names: list[str | None]  # by sense
    labelled: dict[str, int]  # by id, the uses that the user gave a sense, in the sample or not
    taught: dict[str, int]  # by id, the texts outside the sample that have a vector
    excluded: list[str]


class SensesHeader(Header):
    unknown: dict[str, int] = {}  # by clustering, a sense that the model does not know
    own: Own | None = None


class Senses(File[SensesHeader]):
    """A column for each clustering. The rows are those of the target's uses."""

    header_type = SensesHeader

    def labels(self, clustering: str) -> np.ndarray:
        """With the user's corrections. A use without a sense has -1."""
        own = self.header.own
        return self._column(OWN if own and own.clustering == clustering else clustering)

    def clusterings(self) -> pd.DataFrame:
        """All of them, with the user's corrections."""
        table = self.table().to_pandas()
        if own := self.header.own:
            table[own.clustering] = table.pop(OWN)
        return table

    def unknown(self, clustering: str) -> np.ndarray:
        """Which uses have a sense that the model does not know."""
        return np.asarray(self._column(clustering) == self.header.unknown.get(clustering))

    def _column(self, name: str) -> np.ndarray:
        return np.asarray(self.table([name])[name].fill_null(-1))


class DescribedHeader(Header):
    excluded: list[str] = []  # ids
    cut: float | None = None  # the model's distance between senses


class Described(File[DescribedHeader]):
    """A row for each sense."""

    header_type = DescribedHeader


class Tally(BaseModel):
    sense: int
    year: int | None
    uses: int
    variance: int  # of `uses`: the sum of their squares by document


class Attestation(BaseModel):
    sense: int
    kind: str  # `first` or `last`
    confidence: float
    use: Use


class CountedHeader(Header):
    tokens: list[tuple[int | None, int]]  # by year. Ready-made uses have none.
    tallies: list[Tally]
    attestations: list[Attestation]


class Counted(File[CountedHeader]):
    """A `sense` and a `confidence` for each occurrence, block after block."""

    header_type = CountedHeader
