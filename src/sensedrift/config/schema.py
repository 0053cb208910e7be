"""The whole config: the one source of keys and defaults."""

from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from sensedrift.config.change import (
    CONFIRMED,
    MEASURES,
    SENSE_MEASURES,
    Change,
    Clustering,
    Discovery,
    Occurrences,
)
from sensedrift.config.compounds import Compounds
from sensedrift.config.compute import Compute
from sensedrift.config.experiments import Experiment, Layers, Plot, Pseudowords
from sensedrift.config.formats import FORMATS
from sensedrift.config.kinds.concatenation import Concatenation
from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.config.kinds.registry import Model
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.periods import PeriodBins, Periods
from sensedrift.config.rivals import Rivals
from sensedrift.config.section import OneOrMore, Section, Word
from sensedrift.config.sources import (
    Background,
    GoldFiles,
    LanguageSettings,
    Planted,
    Reference,
    Source,
    Target,
    TargetFile,
    TextFile,
    tables_in,
)
from sensedrift.config.sweeps import Sweep, expanded
from sensedrift.errors import suggestion
from sensedrift.spelling import column_key

USES_PER_PERIOD = 100  # from a corpus, unless the config says otherwise
MAX_USES = 10_000  # of one target; clustering holds all pairwise distances
COLUMN_KEYS = ("groups", "balance", "deal_by")  # Each names a metadata column.
_WITHOUT_FIGURES = ("thresholds", "gold_senses", "plots", "ratings", "adaptation", "compounds")


Targets = Annotated[
    Annotated[list[Target], Tag("<list>")] | Annotated[TargetFile, Tag("<file>")],
    Discriminator(lambda given: "<list>" if isinstance(given, list) else "<file>"),
]


Task = Literal["graded", "binary", "senses"]
SampleSize = Annotated[
    Annotated[int, Field(ge=1, le=MAX_USES // 2), Tag("<number>")]
    | Annotated[Literal["all"], BeforeValidator(str.lower), Tag("<all>")],
    Discriminator(lambda given: "<all>" if str(given).lower() == "all" else "<number>"),
]


class Config(Section):
    """Only `data` is required, and for a corpus `targets`."""

    data: Source
    """The text to study: a dated corpus, or ready-made uses."""
    language: str = "en"
    """A code such as `de` or `no`. It picks the lemmatiser and the default checkpoint. By default
    it is [detected](formats.md#language)."""
    lemmatize: bool = True
    """`false` takes words as written, for languages that simplemma lacks."""
    periods: Periods = {}
    """The periods to compare, as `name: [first year, last year]`, with both years included. Each is
    compared with the next, and the first with the last. By default they are the data's own, or else
    two: on either side of a long gap in the years, or with equally many documents."""
    period_bins: PeriodBins | None = None
    """Periods of equal length, in place of `periods`."""
    groups: Word | None = None
    """A metadata column whose values are [compared](own-corpus.md#groups), in place of periods."""
    balance: Word | None = None
    """A metadata column of which all periods' samples have [one mix](own-corpus.md#balance)."""
    deal_by: Word | None = None
    """A metadata column, such as the author. The test [keeps together](own-corpus.md#authors)
    the documents that share a value, since they are no independent evidence."""
    targets: Targets = []
    """The words to study: a list, the path of a [file](formats.md#other-files), or `discover`. By
    default they are the data's own."""
    discovery: Discovery | None = None
    """Settings for finding words. Beside a list of `targets`, it adds the words that it finds."""
    planted: list[Planted] = []
    """A list of words with an artificial change of a known size, to test the models."""
    uses_per_period: SampleSize | None = None
    """How many uses of each target are sampled in a period. The default is 100 from a corpus, and
    all of any ready-made uses. A target can have 10,000 uses in total, so `all` is for ready-made
    uses only."""
    random_words: int | None = Field(None, ge=0, le=10_000)
    """How many [random words](methods.md#binary-change) show what ordinary drift is. Each costs as
    much as a target. By default 40, but none for a single model whose verdict does without them,
    as the default one's does."""
    corpus: Background | None = None
    """The text for random words and pseudowords, with the keys of `data`. By default `data`, if
    that is a corpus."""
    reference: Reference | None = None
    """The corpus for type vectors and IDF, with the keys of `data`. It needs no dates. By default
    the text of `data`."""
    gold: dict[str, GoldFiles] = {}
    """Known answers to evaluate against, by name, beside any that the data brings."""
    models: dict[str, Model] = Field(
        default_factory=lambda: dict[str, Model](sense_tuned=SenseTuned()), min_length=1
    )
    """The models to run, each under a name of your choice. The default is the [recommended
    one](../resources/adapters/README.md). Each can have a [`sweep`](papers.md#sweeps)."""
    sweeps: dict[str, Sweep] = Field({}, repr=False)  # from the models that had a `sweep`
    tasks: Annotated[list[Task], OneOrMore] = []
    """What is [computed](papers.md#sweeps) for the models other than the primary one. By
    default everything, but for a sweep's cells only what a gold can score."""
    primary: str | None = None
    """The model that is tested, and that is behind `ranking.tsv` and the tables of senses. By
    default the first."""
    clustering: Clustering = Clustering()
    senses: Annotated[list[TextFile], OneOrMore, AfterValidator(tables_in)] = []
    """One or more tables of [your own senses](senses.md#your-own-senses). Each is a path, or a
    `path` and an `encoding`. A folder stands for its tables, in the order of their names."""
    judgments: Annotated[list[TextFile], OneOrMore, AfterValidator(tables_in)] = []
    """One or more [batches](senses.md#audit-a-word) that annotators have filled in, or a folder
    of them."""
    rivals: dict[Word, Rivals] = {}
    """[Comparisons](senses.md#rival-words) by name. Each gives some targets, with their senses'
    names or `all`."""
    occurrences: Occurrences | None = None
    """`all` gives [every occurrence](senses.md#every-occurrence) of a target a sense."""
    change: Change = Change()
    experiments: Annotated[list[Experiment], OneOrMore] = []
    """The [experiments](papers.md#experiments) to run, beside those with settings of their own."""
    pseudowords: Pseudowords | None = None
    layers: Layers | None = None
    plots: Annotated[list[Plot], OneOrMore] = []
    """A list of words to [draw](papers.md#experiments)."""
    compounds: Compounds | None = None
    published: dict[Experiment, dict[str, dict[str, float]]] = {}
    """Published figures to show beside yours, as `{experiment: {row: {model: value}}}`."""
    published_by: str | None = None
    """Whose figures those are, and against which gold."""
    compute: Compute = Compute()
    seed: int = Field(0, ge=0, lt=2**32)
    """The random seed for sampling, training, clustering and intervals."""

    @model_validator(mode="before")
    @classmethod
    def _discover(cls, given: Any) -> Any:
        if isinstance(given, dict) and str(given.get("targets")).lower() == "discover":
            return given | {"targets": [], "discovery": given.get("discovery") or {}}
        return given

    @model_validator(mode="before")
    @classmethod
    def _cells(cls, given: Any) -> Any:
        has_models = isinstance(given, dict) and isinstance(given.get("models"), dict)
        return expanded(given) if has_models else given

    @field_validator("occurrences", mode="before")
    @classmethod
    def _all(cls, given: Any) -> Any:
        if isinstance(given, str) and given.lower() != "all":
            raise ValueError('write "all", or name a model as in "{model: base}".')
        return {} if isinstance(given, str) else given

    @field_validator("language", mode="before")
    @classmethod
    def _language_code(cls, given: Any) -> str:
        code = "no" if given is False else str(given).lower()  # Other YAML tools write false.
        return code.replace("_", "-").split("-")[0]

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        deviations = self.change.deviations
        named: dict[str, Sequence[str | None]] = {
            "primary": [self.primary],
            "change.deviations": list(deviations) if isinstance(deviations, dict) else [],
            "occurrences.model": [self.occurrences.model] if self.occurrences else [],
            "sweeps": self.cells,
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
        if self.layers and self.models[self.layers.model].name_of_kind != "transformer":
            raise ValueError(f'layers.model: "{self.layers.model}" is no transformer.')
        if "baseline" in self.models:
            raise ValueError('models: "baseline" names the trivial baselines. Use another name.')
        return self

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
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
        needs_senses = self.senses or self.judgments or self.rivals or self.occurrences
        with_senses = [self.primary_model] if needs_senses else []
        for name in filter(None, [*with_senses, (self.occurrences or Occurrences()).model]):
            if not self.models[name].testable:
                raise ValueError(f'the model "{name}" has no senses to correct or to count.')
        if self.groups and self.given_periods:
            raise ValueError("groups are compared in place of periods. Give only one of them.")
        columns = {key: getattr(self, key) for key in COLUMN_KEYS if getattr(self, key)}
        for (a, first), (b, second) in combinations(columns.items(), 2):
            if column_key(first) == column_key(second):
                raise ValueError(f"{b}: name another column than that of {a}.")
        if self.discovery and self.compounds:
            raise ValueError("compounds: list them under targets. They cannot be discovered.")
        if self.verdict == "significance" and not self.is_testable:
            raise ValueError(f'change.verdict: the model "{self.primary_model}" cannot be tested.')
        if self.verdict == "probability" and not self.is_sense_tuned:
            raise ValueError(
                "change.verdict: only a model of the kind sense_tuned has a probability."
            )
        return self

    def seed_of(self, model: Model) -> int:
        return self.seed if model.seed is None else model.seed

    def lacks(self, name: str) -> str | None:
        """Why an experiment cannot run."""
        if name in ("pseudowords", "layers", "plots", "compounds") and not getattr(self, name):
            return f'experiments: {name} needs its settings, under the key "{name}".'
        return None

    @property
    def language_settings(self) -> LanguageSettings:
        return LanguageSettings(self.language, self.lemmatize)

    @property
    def given_periods(self) -> dict[str, tuple[int, int]]:
        return self.period_bins.periods if self.period_bins else self.periods

    @property
    def unit(self) -> str:
        """The reader's word for what is compared: "group" or "period"."""
        return "group" if self.groups else "period"

    @property
    def sample_size(self) -> int | None:
        return None if self.uses_per_period == "all" else self.uses_per_period

    @property
    def sources(self) -> list[Source]:
        return list(filter(None, [self.data, self.corpus, self.reference]))

    @property
    def ready_made(self) -> bool:
        """Whether the data is uses, and not running text. A data set's format comes later."""
        return self.data.format not in FORMATS or FORMATS[self.data.format].ready_made

    @property
    def primary_model(self) -> str:
        return self.primary or next(iter(self.models))

    @property
    def is_calibrated(self) -> bool:
        """Whether the primary model brings the distance at which two senses part."""
        return self.models[self.primary_model].has_cut

    @property
    def is_testable(self) -> bool:
        """Whether each use has a vector of its own under the primary model."""
        return self.models[self.primary_model].testable

    @property
    def has_transformer(self) -> bool:
        """A study without one may be in a language that none knows, or have no network."""
        return any(isinstance(model, Pretrained) for model in self.models.values())

    @property
    def is_sense_tuned(self) -> bool:
        """Whether the primary model gives a probability, and near words."""
        return isinstance(self.models[self.primary_model], SenseTuned)

    @property
    def method(self) -> str:
        """The clustering behind `senses.tsv`."""
        return self.clustering.method or ("average" if self.is_calibrated else "ward")

    @property
    def measure(self) -> str:
        return self.change.measure or self.models[self.primary_model].measure

    @property
    def added_measures(self) -> list[str]:
        """A plugin's measure, if one is asked for. Only then is it scored."""
        return [] if self.measure in MEASURES else [self.measure]

    @property
    def verdict(self) -> str:
        """What decides `changed`. A verdict's own key picks it; only such a key skips the test."""
        change = self.change
        if change.verdict or self.deviations[self.primary_model]:
            return change.verdict or self.measure
        if self.measure in SENSE_MEASURES:
            return CONFIRMED
        if self.is_sense_tuned and "percentile" not in change.model_fields_set:
            return "probability"
        return "significance" if self.is_testable and not self.ready_made else CONFIRMED

    @property
    def second_condition(self) -> str:
        """What a word must meet apart from the test: the verdict, or the measure it confirms."""
        return self.measure if self.verdict == CONFIRMED else self.verdict

    @property
    def random_count(self) -> int:
        """The number of random words, which the plan settles."""
        return self.random_words or 0

    @property
    def percentiles_by_vocabulary(self) -> bool:
        """Whether percentiles are among the vocabulary: never if the verdict needs random words."""
        if not self.discovery or self.verdict == "significance":
            return False
        return self.discovery.by == "meaning" or not self.random_count

    @property
    def cells(self) -> list[str]:
        """The models that sweeps made."""
        return [cell for sweep in self.sweeps.values() for cell in sweep.cells]

    @property
    def main_models(self) -> dict[str, Model]:
        """All models but those that the comparison of layers adds."""
        variants = self.layers.variants if self.layers else {}
        return {name: model for name, model in self.models.items() if name not in variants}

    def models_for(self, experiment: str) -> list[str]:
        if experiment == "layers":
            return list(self.layers.variants) if self.layers else []
        if experiment == "plots":
            return sorted({plot.model or self.primary_model for plot in self.plots})
        return list(self.main_models)

    @property
    def pseudoword_models(self) -> list[str]:
        names = (self.pseudowords.models or list(self.main_models)) if self.pseudowords else []
        if self.layers and self.layers.model in names:
            return [*names, *self.layers.variants]
        return names

    @property
    def deviations(self) -> dict[str, float]:
        """`change.deviations` for each model."""
        given = self.change.deviations
        return {
            name: given.get(name, 0) if isinstance(given, dict) else given for name in self.models
        }
