"""The whole config: the one source of keys and defaults."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from sensedrift.config.models import Model, recommended_model
from sensedrift.config.section import Section
from sensedrift.config.sources import GoldFiles, Planted, Reference, Source, Target, TargetFile
from sensedrift.errors import suggestion

MAX_USES = 10_000  # of one target; clustering holds all pairwise distances


class Clustering(Section):
    method: Literal["ward", "kmeans"] = "ward"
    max_senses: int = Field(10, ge=2, le=100)


class Change(Section):
    measure: Literal["apd", "prt", "jsd_kmeans", "jsd_ward"] = "apd"
    deviations: float = 0
    min_uses: int = Field(5, ge=1)


class Compute(Section):
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    shards: int = Field(2, ge=1, le=1000)
    count_jobs: int = Field(1, ge=1, le=1000)
    memory_mb: int = Field(2000, ge=1)


Targets = Annotated[
    Annotated[list[Target], Tag("<list>")] | Annotated[TargetFile, Tag("<file>")],
    Discriminator(lambda given: "<list>" if isinstance(given, list) else "<file>"),
]


class Config(Section):
    data: Source
    language: str = "en"
    lemmatize: bool = True
    periods: dict[str, tuple[int, int]] = {}
    targets: Targets = []
    planted: list[Planted] = []
    uses_per_period: int | None = Field(None, ge=1, le=MAX_USES // 2)
    reference: Reference | None = None
    gold: dict[str, GoldFiles] = {}
    models: dict[str, Model] = Field(default_factory=recommended_model, min_length=1)
    primary: str | None = None
    clustering: Clustering = Clustering()
    change: Change = Change()
    compute: Compute = Compute()
    seed: int = Field(0, ge=0, lt=2**32)

    @field_validator("language", mode="before")
    @classmethod
    def _language_code(cls, given: Any) -> str:
        code = "no" if given is False else str(given).lower()  # Other YAML tools write false.
        return code.replace("_", "-").split("-")[0]

    @field_validator("periods")
    @classmethod
    def _in_order(cls, periods: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        if len(periods) == 1:
            raise ValueError("name at least two periods.")
        ordered = dict(sorted(periods.items(), key=lambda period: period[1]))
        for name, (first, last) in ordered.items():
            if first > last:
                raise ValueError(f'"{name}" ends before it starts. Write [{last}, {first}].')
        for a, b in pairwise(ordered):
            if ordered[a][1] >= ordered[b][0]:
                raise ValueError(f'"{a}" and "{b}" overlap. Both years of a period belong to it.')
        return ordered

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if self.primary and self.primary not in self.models:
            hint = suggestion(self.primary, self.models)
            raise ValueError(f'primary: there is no model "{self.primary}". {hint}')
        if "baseline" in self.models:
            raise ValueError('models: "baseline" names the trivial baselines. Use another name.')
        return self

    @property
    def language_settings(self) -> dict[str, Any]:
        return {"code": self.language, "lemmatize": self.lemmatize}

    @property
    def primary_model(self) -> str:
        return self.primary or next(iter(self.models))
