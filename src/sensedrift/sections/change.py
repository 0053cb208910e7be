"""The keys for finding words, their senses and their change."""

from typing import Annotated, Literal, Self

from pydantic import (
    Discriminator,
    Field,
    NonNegativeInt,
    PositiveInt,
    Tag,
    field_validator,
    model_validator,
)

from sensedrift import plugins
from sensedrift.errors import suggestion
from sensedrift.sections.clusterings import CLUSTERINGS
from sensedrift.sections.section import ExistingPath, OneOrMore, Section

SENSE_MEASURES = tuple(f"jsd_{name}" for name in sorted(CLUSTERINGS))
MEASURES = ("apd", "prt", "amd", "samd", *SENSE_MEASURES)
TESTED = ("probability", "significance")  # the verdicts that rest on the test
Deviations = Annotated[
    Annotated[float, Tag("<all>")] | Annotated[dict[str, float], Tag("<by model>")],
    Discriminator(lambda given: "<by model>" if isinstance(given, dict) else "<all>"),
]


class Discovery(Section):
    """How [discovery](discovery.md) picks its words."""

    by: Literal["meaning", "counts"] | None = None
    """By default `meaning`, unless none of the `models` is a transformer. Counts of neighbours take
    seconds and need no download, but miss more."""
    count: int | None = Field(None, ge=0, le=10_000)
    """How many words are then studied: by default 30, or 100 by `counts`. Each costs as much as a
    target. With 0, listed targets merely get their percentile."""
    min_uses: int = Field(40, ge=4)
    """In each of at least two periods. The 20,000 commonest such words are ranked."""
    keep: Annotated[list[Literal["function_words", "numbers", "names"]], OneOrMore] = []
    """The kinds of word that are otherwise left out."""
    most_words: int = Field(3000, ge=2, le=20_000)
    """How many are read for their meaning. In a larger vocabulary, the counts choose them."""
    size: Literal["base", "small"] = "small"
    """Of the shipped model that reads them. Base takes five to seven times as long."""
    path: ExistingPath | None = None
    """A local copy of that model's [checkpoint](methods.md#models), in place of a download."""


class Clustering(Section):
    """How uses are grouped into [senses](methods.md#senses)."""

    method: Literal[*CLUSTERINGS] | None = None  # type: ignore[valid-type]
    """The one in `senses.tsv`; all are evaluated. By default `average` for a primary model of
    the kind `sense_tuned` or `marker`, else `ward`."""
    cut: float | None = Field(None, gt=0, lt=2)
    """The cosine distance at which `average` parts two senses. Lower gives more senses. Only
    those two kinds bring their own."""
    max_senses: int = Field(10, ge=2, le=100)
    """For `ward` and `kmeans`, the silhouette chooses from 2 up to this."""


class Occurrences(Section):
    """`occurrences: all` stands for these defaults."""

    model: str | None = None
    """Which of the `models` reads them. By default the shipped small one."""


class Change(Section):
    """How change is measured and decided."""

    measure: str | None = None
    """The [measure](methods.md#graded-change) in `ranking.tsv`, or a
    [plugin's](extending.md#a-measure). By default `samd` for a primary model of the kind
    `sense_tuned`, else `apd`."""
    verdict: str | None = None
    """What gives `changed` in `ranking.tsv`: [`probability` or
    `significance`](significance.md#the-verdict), or a measure, by its
    [rule](methods.md#binary-change). The first of those pages has the defaults."""
    fdr: float = Field(0.05, gt=0, lt=1)
    """For `probability` and `significance`: the bound on `q`."""
    percentile: float = Field(75, gt=0, le=100)
    """For `significance`: the share of random words to beat. On a corpus, setting it picks that
    verdict."""
    withhold: bool = True
    """Whether to call no word changed between periods whose [texts are
    unlike](significance.md#dirty-text)."""
    deviations: Deviations = 0.0
    """How many standard deviations above the mean count as changed. One number, or one for each
    model: `{bert: 3}`."""
    sense_limits: tuple[NonNegativeInt, PositiveInt] | None = None
    """`[k, n]` of the rule for senses. By default they grow with the sample."""
    min_uses: int = Field(5, ge=1)
    """With fewer uses in a period, a target gets a note in place of a score."""

    @field_validator("measure")
    @classmethod
    def _known_measure(cls, name: str) -> str:
        if name not in MEASURES and name not in (added := plugins.names("measures")):
            raise ValueError(f'unknown measure "{name}". {suggestion(name, [*MEASURES, *added])}')
        return name

    @model_validator(mode="after")
    def _known_verdict(self) -> Self:
        known = [*MEASURES, *TESTED, *filter(None, [self.measure])]
        if self.verdict and self.verdict not in known:
            raise ValueError(f'unknown verdict "{self.verdict}". {suggestion(self.verdict, known)}')
        return self
