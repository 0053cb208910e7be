"""The files that have a target's senses."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from sensedrift.store.folders import File, Header
from sensedrift.text.records import Use

OWN = "own"  # the column of the senses that follow the user's labels
COMMON_WORDS = "words.json"
MOST_SENSES = 12  # of the model's that are shown


class Own(BaseModel):
    """What the user's acts made of the senses. A study of format 2 may have only the first four."""

    clustering: str  # the one that they correct
    names: list[str | None]  # by sense
    labelled: dict[str, int]  # by id, the uses that the user gave a sense, in the sample or not
    excluded: list[str]
    followed: list[int] = []  # the rows of the sample that a split took along
    touched: list[int] = []  # the senses that an act was about
    origins: list[int] = []  # by sense, how many of the model's it has whole
    namings: list[list[tuple[str, str]]] = []  # by sense, each act that named it, and the name

    @property
    def made(self) -> list[int]:
        """The senses that are the user's: those that they named, merged or split off."""
        origins = self.origins or [1] * len(self.names)
        return [sense for sense, name in enumerate(self.names) if name or origins[sense] != 1]


class Division(BaseModel):
    """Where a sense's uses went. One that went whole has a single goal, and needs no rows."""

    source: int
    rows: list[int]  # of the sample, and then of the further uses that were read
    goals: list[int]
    follows: bool  # whether uses that leave were taken along, and not merged


class Keys(BaseModel):
    """How a table points at the senses."""

    senses: dict[str, int] = {}  # by key. A sense's first key is the one to use.
    typical: dict[str, list[str]] = {}  # by key, the uses that stand for a sense of the model's


class SensesHeader(Header):
    unknown: dict[str, int] = {}  # by clustering, a sense that the model does not know
    own: Own | None = None
    keys: Keys | None = None
    read: list[str] = []  # the ids of the texts beyond the sample that have a vector
    steps: list[list[Division]] = []  # from the model's senses to the user's
    notes: list[tuple[list[int], str]] = []  # labels' places among those in force, and what to say


class Senses(File[SensesHeader]):
    """A column for each clustering. The rows are those of the target's uses."""

    header_type = SensesHeader

    def labels(self, clustering: str) -> np.ndarray:
        """Read each use's sense, with the user's corrections. A use without a sense has -1."""
        corrected = self.header.own
        return self._column(OWN if corrected and corrected.clustering == clustering else clustering)

    def clusterings(self) -> pd.DataFrame:
        """Read all the clusterings, with the user's corrections."""
        table = self.table().to_pandas()
        if corrected := self.header.own:
            table[corrected.clustering] = table.pop(OWN)
        return table

    def unknown(self, clustering: str) -> np.ndarray:
        """Which uses have a sense that the model does not know."""
        return np.asarray(self._column(clustering) == self.header.unknown.get(clustering))

    def counterparts(self, clustering: str) -> dict[int, int]:
        """Give each sense the model's that has most of its uses, if it has most of that one's."""
        pairs = pd.DataFrame({"sense": self.labels(clustering), "model": self._column(clustering)})
        pairs = pairs[(pairs >= 0).all(axis="columns")]
        sizes = {side: pairs[side].value_counts() for side in pairs}
        return {
            sense: model
            for (sense, model), shared in pairs.value_counts().to_dict().items()
            if 2 * shared > max(sizes["sense"][sense], sizes["model"][model])
        }

    def _column(self, name: str) -> np.ndarray:
        return np.asarray(self.table([name])[name].fill_null(-1))


class NearWordsHeader(Header):
    near: list[list[tuple[str, float]]]  # by sense, the best first, with their distances in cuts


class NearWords(File[NearWordsHeader]):
    header_type = NearWordsHeader


class DescribedHeader(Header):
    excluded: list[str] = []  # ids
    cut: float | None = None  # the model's distance between senses
    own: Own | None = None
    keys: Keys = Keys()


class Described(File[DescribedHeader]):
    """A row for each sense."""

    header_type = DescribedHeader


class Tally(BaseModel):
    sense: int
    year: int | None
    uses: int


class Attestation(BaseModel):
    sense: int
    kind: str  # `first` or `last`
    confidence: float  # that the use has this sense
    use: Use
    assigned_sense: int | None = None  # in which it is counted, if that is another
    turn: int = 0  # in which it is best decided


class CountedHeader(Header):
    tokens: list[tuple[int | None, int]]  # by year. Ready-made uses have none.
    tallies: list[Tally]
    attestations: list[Attestation]
    followed: dict[int, int] = {}  # by sense, the occurrences that a split took along
    collocates: list[list[dict[str, Any]]] = []  # by sense, among all its occurrences


class Counted(File[CountedHeader]):
    """A `sense`, a `confidence` and a `guess` for each occurrence, block after block.

    The guess is the sense, but for a use that the user decided: there it knows nothing of that.
    """

    header_type = CountedHeader
