"""The file that has a word's rows of the tables, and its page, and what that is told."""

from typing import Self

from pydantic import BaseModel

from sensedrift.config.schema import Config
from sensedrift.report.audits import AuditSummary
from sensedrift.store.folders import File, Header
from sensedrift.store.settings import Settings

PAGE = "page"  # the column beside those of the tables
RIVALS = "rivals.json"  # by comparison, the overview's section and the words compared


class SenseSummary(BaseModel):
    """What an event tells of its sense."""

    name: str | None  # the user's
    label: str
    shares: list[float | None]  # by period, of the uses that are not set aside
    examples: dict[str, tuple[str, str, str]]  # by period, a typical use's text, source and id


class Summary(Header):
    """What the ranking and the overview say of a word."""

    senses: list[SenseSummary]
    gaps: list[str]  # the periods in which it has too few uses
    matches: dict[str, int]  # by period, before they were sampled
    copies: dict[str, int]  # near ones that the sample passed over, by period
    following: list[str]  # the metadata columns that only follow the periods
    cut: float | None  # the model's distance between senses
    excluded: int  # uses
    effects: list[tuple[int, int]]  # for each corrected sense, the uses decided and followed
    audit: AuditSummary | None = None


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

    @property
    def columns(self) -> list[str]:
        """The metadata by which senses are charted and filtered."""
        return [column for column in self.metadata if column != self.groups]

    @classmethod
    def of(cls, config: Config) -> Self:
        of_data = {"title": config.data.title, "metadata": config.data.metadata}
        of_config = {key: getattr(config, key) for key in cls.model_fields if key not in of_data}
        return cls(**of_config, **of_data)
