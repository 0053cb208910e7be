"""The whole config: the one source of keys and defaults."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Discriminator,
    Field,
    NonNegativeInt,
    PositiveInt,
    Tag,
    field_validator,
    model_validator,
)

from sensedrift.config.compounds import Compounds
from sensedrift.config.experiments import Experiment, Layers, Plot, Pseudowords
from sensedrift.config.models import (
    Concatenation,
    Marker,
    Model,
    Procrustes,
    SenseTuned,
    recommended_model,
)
from sensedrift.config.section import OneOrMore, Periods, Section
from sensedrift.config.sources import (
    Background,
    GoldFiles,
    Planted,
    Reference,
    Source,
    Target,
    TargetFile,
)
from sensedrift.corpora.dates import period_name
from sensedrift.corpora.formats import FORMATS
from sensedrift.errors import suggestion

USES_PER_PERIOD = 100  # from a corpus, unless the config says otherwise
MAX_USES = 10_000  # of one target; clustering holds all pairwise distances
MAX_PERIODS = 1000
_WITHOUT_FIGURES = ("thresholds", "gold_senses", "plots", "ratings", "adaptation", "compounds")

Measure = Literal["apd", "prt", "amd", "samd", "jsd_average", "jsd_kmeans", "jsd_ward"]
Deviations = Annotated[
    Annotated[float, Tag("<all>")] | Annotated[dict[str, float], Tag("<by model>")],
    Discriminator(lambda given: "<by model>" if isinstance(given, dict) else "<all>"),
]


class Clustering(Section):
    method: Literal["average", "ward", "kmeans"] | None = None  # by the primary model
    cut: float | None = Field(None, gt=0, lt=2)
    max_senses: int = Field(10, ge=2, le=100)


class PeriodBins(Section):
    """Periods of equal length. The last one ends with `to`, and may be shorter."""

    start: int = Field(alias="from")
    to: int
    every: PositiveInt

    @model_validator(mode="after")
    def _several(self) -> Self:
        if not self.every <= self.to - self.start < self.every * MAX_PERIODS:
            raise ValueError(f'"from", "to" and "every" must make 2 to {MAX_PERIODS} periods.')
        return self

    @property
    def periods(self) -> dict[str, tuple[int, int]]:
        starts = range(self.start, self.to + 1, self.every)
        spans = [(first, min(first + self.every - 1, self.to)) for first in starts]
        return {period_name(*span): span for span in spans}


class Discovery(Section):
    count: int = Field(100, ge=1, le=10_000)
    min_uses: int = Field(40, ge=4)
    keep: Annotated[list[Literal["function_words", "numbers", "names"]], OneOrMore] = []


class Change(Section):
    measure: Measure | None = None  # by the primary model
    verdict: Literal[Measure, "significance"] | None = None  # what decides in the ranking
    fdr: float = Field(0.05, gt=0, lt=1)
    percentile: float = Field(75, gt=0, le=100)
    deviations: Deviations = 0.0
    sense_limits: tuple[NonNegativeInt, PositiveInt] | None = None
    min_uses: int = Field(5, ge=1)


class Compute(Section):
    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    shards: int = Field(1, ge=1, le=1000)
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
    periods: Periods = {}
    period_bins: PeriodBins | None = None
    targets: Targets = []
    discovery: Discovery | None = None
    planted: list[Planted] = []
    uses_per_period: int | None = Field(None, ge=1, le=MAX_USES // 2)
    random_words: int = Field(40, ge=0, le=10_000)
    corpus: Background | None = None
    reference: Reference | None = None
    gold: dict[str, GoldFiles] = {}
    models: dict[str, Model] = Field(default_factory=recommended_model, min_length=1)
    primary: str | None = None
    clustering: Clustering = Clustering()
    change: Change = Change()
    experiments: Annotated[list[Experiment], OneOrMore] = []
    pseudowords: Pseudowords | None = None
    layers: Layers | None = None
    plots: Annotated[list[Plot], OneOrMore] = []
    compounds: Compounds | None = None
    published: dict[Experiment, dict[str, dict[str, float]]] = {}
    published_by: str | None = None
    compute: Compute = Compute()
    seed: int = Field(0, ge=0, lt=2**32)

    @model_validator(mode="before")
    @classmethod
    def _discover(cls, given: Any) -> Any:
        if isinstance(given, dict) and str(given.get("targets")).lower() == "discover":
            return given | {"targets": [], "discovery": given.get("discovery") or {}}
        return given

    @field_validator("language", mode="before")
    @classmethod
    def _language_code(cls, given: Any) -> str:
        code = "no" if given is False else str(given).lower()  # Other YAML tools write false.
        return code.replace("_", "-").split("-")[0]

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        deviations = self.change.deviations
        named: dict[str, Sequence[str | None]] = {
            "primary": [self.primary],
            "change.deviations": list(deviations) if isinstance(deviations, dict) else [],
            "pseudowords.models": self.pseudowords.models if self.pseudowords else [],
            "layers.model": [self.layers.model] if self.layers else [],
            "plots": [plot.model for plot in self.plots],
            "compounds.models": self.compounds.models if self.compounds else [],
        }
        joined = {n: m.parts for n, m in self.models.items() if isinstance(m, Concatenation)}
        for name, parts in joined.items():
            named[f"models.{name}.parts"] = parts
            if any(isinstance(self.models.get(p), Concatenation | Procrustes) for p in parts):
                raise ValueError(
                    f"models.{name}.parts: a part cannot be a concatenation itself, or procrustes."
                )
        for key, names in named.items():
            for name in filter(None, names):
                if name not in self.models:
                    raise ValueError(
                        f'{key}: there is no model "{name}". {suggestion(name, self.models)}'
                    )
        if self.layers and self.models[self.layers.model].kind != "transformer":
            raise ValueError(f'layers.model: "{self.layers.model}" is no transformer.')
        by_cut = "jsd_average" in (f"jsd_{self.method}", self.measure, self.verdict)
        if by_cut and not (self.clustering.cut or self.is_calibrated):
            raise ValueError(
                f'clustering.cut: average linkage needs one for the model "{self.primary_model}". '
                "Give the cosine distance at which two senses part."
            )
        if lacking := next(filter(None, map(self.lacks, self.experiments)), None):
            raise ValueError(lacking)
        if plain := self.published.keys() & {*_WITHOUT_FIGURES}:
            raise ValueError(f"published: {min(plain)} has no table of figures.")
        if self.periods and self.period_bins:
            raise ValueError("give either periods or period_bins.")
        if self.discovery and self.compounds:
            raise ValueError("compounds: list them under targets. They cannot be discovered.")
        if self.verdict == "significance" and not self.is_testable:
            raise ValueError(f'change.verdict: the model "{self.primary_model}" cannot be tested.')
        if "baseline" in self.models:
            raise ValueError('models: "baseline" names the trivial baselines. Use another name.')
        return self

    def lacks(self, name: str) -> str | None:
        """Why an experiment cannot run."""
        if name in ("pseudowords", "layers", "plots", "compounds") and not getattr(self, name):
            return f'experiments: {name} needs its settings, under the key "{name}".'
        return None

    @property
    def language_settings(self) -> dict[str, Any]:
        return {"code": self.language, "lemmatize": self.lemmatize}

    @property
    def given_periods(self) -> dict[str, tuple[int, int]]:
        return self.period_bins.periods if self.period_bins else self.periods

    @property
    def sources(self) -> list[Source]:
        return list(filter(None, [self.data, self.corpus, self.reference]))

    @property
    def primary_model(self) -> str:
        return self.primary or next(iter(self.models))

    @property
    def is_calibrated(self) -> bool:
        """Whether the primary model brings the distance at which two senses part."""
        return isinstance(self.models[self.primary_model], SenseTuned | Marker)

    @property
    def is_testable(self) -> bool:
        """Whether each use has a vector of its own under the primary model."""
        return not isinstance(self.models[self.primary_model], Procrustes)

    @property
    def method(self) -> str:
        """The clustering behind `senses.tsv`."""
        return self.clustering.method or ("average" if self.is_calibrated else "ward")

    @property
    def measure(self) -> str:
        tuned = isinstance(self.models[self.primary_model], SenseTuned)
        return self.change.measure or ("samd" if tuned else "apd")

    @property
    def verdict(self) -> str:
        """Significance needs a corpus, and random words have no senses to compare with."""
        change, kind = self.change, FORMATS.get(self.data.format)
        if change.verdict or change.deviations or self.measure.startswith("jsd"):
            return change.verdict or self.measure
        if kind and not kind.ready_made and self.is_testable:
            return "significance"
        tuned = isinstance(self.models[self.primary_model], SenseTuned)
        by_senses = tuned and self.language == "en" and not change.measure  # See docs/accuracy.md.
        return f"jsd_{self.method}" if by_senses else self.measure

    @property
    def main_models(self) -> dict[str, Model]:
        """All but those that the comparison of layers adds."""
        variants = self.layers.variants if self.layers else {}
        return {name: model for name, model in self.models.items() if name not in variants}

    @property
    def pseudoword_models(self) -> list[str]:
        names = (self.pseudowords.models or list(self.main_models)) if self.pseudowords else []
        return (
            [*names, *self.layers.variants] if self.layers and self.layers.model in names else names
        )

    @property
    def deviations(self) -> dict[str, float]:
        """By model."""
        given = self.change.deviations
        return {
            name: given.get(name, 0) if isinstance(given, dict) else given for name in self.models
        }
