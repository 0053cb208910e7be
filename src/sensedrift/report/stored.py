"""The file that has a word's rows of the tables, and its page, and what that is told."""

from typing import Self

from sensedrift.config.schema import Config
from sensedrift.store.folders import File, Header
from sensedrift.store.settings import Settings

PAGE = "page"  # the column beside those of the tables


class Summary(Header):
    """What the ranking and the overview say of a word."""

    counts: list[list[int]]  # its uses by period and sense
    timing: dict[str, str | None]  # its gaps, and the senses that it gained and lost
    matches: dict[str, int]  # by period, before they were sampled
    copies: dict[str, int]  # near ones that the sample passed over, by period
    following: list[str]  # the metadata columns that only follow the periods
    cut: float | None  # the model's distance between senses
    excluded: int  # uses
    effects: list[tuple[int, int]]  # for each corrected sense, the uses decided and followed


class Presented(File[Summary]):
    """One row of text. The page lacks the verdict, which depends on the other words."""

    header_type = Summary


class Wording(Settings):
    """What a word's page says of its study."""

    title: str
    language: str
    groups: str | None
    unit: str
    metadata: list[str]
    percentiles_by_vocabulary: bool

    @classmethod
    def of(cls, config: Config) -> Self:
        of_data = {"title": config.data.title, "metadata": config.data.metadata}
        of_config = {key: getattr(config, key) for key in cls.model_fields if key not in of_data}
        return cls(**of_config, **of_data)
